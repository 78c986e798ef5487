//! The custom forms. Nearly all ops share one, which takes the attributes as any release spells them:
//!
//! ```text
//! tosa.argmax %x {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x4xf32>) -> tensor<2xi32>
//! tosa.argmax %x axis(1) nan_mode<IGNORE> : (tensor<2x4xf32>) -> tensor<2xi32>
//! ```

use mlirc_ir::constraint::AttrRule;
use mlirc_ir::{Attr, AttrDef, AttrKind, DYNAMIC, Dense, Op, Operand, Parsed, Parser, Printer, Result, Type, ensure};

const SIGNATURE: &str = ": signature($operands,$results)";

pub(super) fn parse(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    // Releases differ in the number of operands, so they are told apart only after the upgrade.
    if let Some(first) = parsed.def.operands.first() {
        *parsed.operands(first.name) = parser.operands()?;
    }
    while let Some(attr) = parser.peek_keyword().and_then(|name| parsed.def.attr_def(name)) {
        parser.keyword()?;
        let (open, close) = if parser.at("<") { ("<", ">") } else { ("(", ")") };
        let value = parser.between(open, close, |parser| inline_value(parser, attr))?;
        parsed.set_attr(attr.name, value);
    }
    if parser.at("<{") {
        parser.properties(parsed.def)?.into_iter().for_each(|(name, attr)| parsed.set_attr(name, attr));
    }
    if parser.at("{") {
        dictionary(parser, parsed)?;
    }
    parser.syntax(parsed, SIGNATURE)
}

fn inline_value(parser: &mut Parser<'_>, attr: &AttrDef) -> Result<Attr> {
    match attr.rule {
        AttrRule::Int(ty) => parser.number_of(ty()),
        AttrRule::Ints(ty) => Ok(Attr::new(AttrKind::DenseArray(ty(), parser.list("[", "]", Parser::integer)?))),
        AttrRule::Enum(name, cases) if !parser.at("#") => Ok(Attr::dialect(name, cases[parser.one_of(cases)?])),
        _ => parser.attr(),
    }
}

/// An enumeration's case is a bare word in it.
fn dictionary(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let entry = |parser: &mut Parser<'_>| {
        let (loc, name) = (parser.loc(), parser.name()?);
        ensure!(!name.is_empty(), loc, "an attribute needs a name");
        ensure!(parsed.attr(name).is_none(), loc, "the key '{name}' is in this dictionary twice");
        let value = match parsed.def.attr_def(name) {
            _ if !parser.eat("=") => Attr::unit(),
            Some(attr @ AttrDef { rule: AttrRule::Enum(..), .. }) => inline_value(parser, attr)?,
            _ => parser.attr()?,
        };
        parsed.set_attr(name, value);
        Ok(())
    };
    parser.list("{", "}", entry).map(drop)
}

pub(super) fn print(printer: &mut Printer<'_>, op: Op) {
    printer.word(printer.names(printer.ir.operands(op)));
    printer.syntax(op, "attr-dict : signature($operands,$results)");
}

/// `(%name = %value, ...)`, if it is there. Returns the names.
fn bindings(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result<Vec<Operand>> {
    if !parser.at("(") {
        return Ok(Vec::new());
    }
    parser.list("(", ")", |parser| {
        let name = parser.operand()?;
        parser.expect("=")?;
        parsed.operands("inputs").push(parser.operand()?);
        Ok(name)
    })
}

/// Each region names its own arguments.
pub(super) fn parse_if(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$condition")?;
    bindings(parser, parsed)?;
    // Before release 21 the condition's type was left out.
    if parser.eat(":") {
        parser.syntax(parsed, "type($condition)")?;
    }
    parser.syntax(parsed, if parser.at("(") { "signature($inputs,$outputs)" } else { "arrow($outputs)" })?;
    parser.syntax(parsed, "$then else $else attr-dict")
}

pub(super) fn parse_while(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let names = bindings(parser, parsed)?;
    parser.syntax(parsed, ": signature($inputs,$outputs)")?;
    let arguments: Vec<_> = names.into_iter().zip(parsed.types("inputs").iter().copied()).collect();
    parser.region(parsed, &arguments)?;
    parser.syntax(parsed, "do $body attr-dict-with-keyword")
}

/// `@name = dense<...> : type` or `@name : type`.
pub(super) fn parse_variable(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$sym_name attr-dict")?;
    let loc = parser.loc();
    let ty = if parser.eat("=") {
        let value = parser.attr()?;
        parsed.set_attr("initial_value", value);
        value.ty()
    } else {
        Some(parser.colon_type()?)
    };
    let ty = ty.filter(|ty| ty.is_tensor() && !ty.is_unranked());
    let Some(ty) = ty else { mlirc_ir::bail!(loc, "a variable is a ranked tensor") };
    parsed.set_attr("var_shape", variable_shape(ty));
    parsed.set_attr("type", Attr::of_type(ty.element()));
    Ok(())
}

pub(super) fn variable_shape(ty: Type) -> Attr {
    indices(&ty.shape().iter().map(|&size| if size == DYNAMIC { -1 } else { size }).collect::<Vec<_>>())
}

pub(super) fn indices(sizes: &[i64]) -> Attr {
    Attr::dense(Dense::from_ints(Type::tensor(&[sizes.len() as i64], Type::index()), sizes))
}
