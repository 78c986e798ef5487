//! The custom forms of structured ops.

use mlirc_ir::{
    AffineMap, Attr, Block, Builder, InsertPoint, Ir, Loc, NewOp, Op, OpDef, Parsed, Parser, Printer, Region, Result,
    Type, Value, bail, ensure,
};

use super::named::{Definition, NamedOp};
use super::structured::{ITERATOR, element_of, input_count, kind_name};
use super::{Broadcast, Generic, Map, Reduce, Transpose, Yield, scalar};

const OPERANDS: &str = "(? ins ( $inputs : type($inputs) ) )? (? outs ( $outputs : type($outputs) ) )?";

fn operand_types(parsed: &mut Parsed) -> Vec<Type> {
    [parsed.types("inputs").clone(), parsed.types("outputs").clone()].concat()
}

fn new_body(ir: &mut Ir, operands: &[Type]) -> (Region, Block, Vec<Value>) {
    let region = ir.new_region();
    let block = ir.add_block(region, &operands.iter().map(|&ty| element_of(ty)).collect::<Vec<_>>());
    (region, block, ir.args(block).to_vec())
}

pub(super) fn parse_generic(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let traits = parser.attr()?;
    let Some(entries) = traits.as_dict() else {
        bail!(parsed.loc, "'linalg.generic' starts with a dictionary of its indexing maps and iterator types")
    };
    parsed.attrs.extend(entries);
    if let Some(kinds) = parsed.attr("iterator_types").and_then(Attr::as_array) {
        parsed.set_attr(
            "iterator_types",
            Attr::array(kinds.iter().map(|&kind| kind.as_str().map_or(kind, |name| Attr::dialect(ITERATOR, name)))),
        );
    }
    parser.syntax(parsed, OPERANDS)?;
    parser.syntax(parsed, "(? attrs = attr-dict )? $body arrow($results)")
}

pub(super) fn print_generic(printer: &mut Printer<'_>, op: Op) {
    let (ir, generic) = (printer.ir, Generic(op));
    let kinds = generic
        .iterator_types(ir)
        .as_array()
        .unwrap_or_default()
        .iter()
        .map(|&kind| kind.dialect_body(ITERATOR).map_or(kind, Attr::string));
    let mut entries: Vec<_> = ir
        .attrs(op)
        .iter()
        .copied()
        .filter(|entry| !["iterator_types", "operandSegmentSizes"].contains(&entry.0))
        .collect();
    entries.push(("iterator_types", Attr::array(kinds)));
    printer.word(Attr::dict(entries));
    printer.syntax(op, OPERANDS);
    printer.syntax(op, "$body arrow($results)");
}

pub fn parse_named(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    for name in ["kind", "indexing_maps"] {
        if parsed.def.attr_def(name).is_some() && parser.eat(name) {
            parser.expect("=")?;
            parsed.set_attr(name, parser.attr()?);
        }
    }
    if parser.at("<") {
        parsed.attrs.extend(parser.properties(parsed.def)?);
    }
    for piece in ["attr-dict", OPERANDS, "attr-dict arrow($results)"] {
        parser.syntax(parsed, piece)?;
    }
    ensure!(parsed.types("outputs").len() == 1, parsed.loc, "'{}' needs one output", parsed.def.name);
    let operands = operand_types(parsed);
    if let Some(maps) = default_maps(parsed.def, &operands).filter(|_| parsed.attr("indexing_maps").is_none()) {
        parsed.set_attr("indexing_maps", maps);
    }
    let body = add_named_body(parser.ir, parsed.def, &parsed.attrs, &operands, parsed.loc)?;
    parsed.regions.push(body);
    Ok(())
}

/// For the ops whose generic form spells out the maps that their custom form may leave out.
fn default_maps(def: &'static OpDef, operands: &[Type]) -> Option<Attr> {
    let rank = operands.last()?.rank();
    let maps = match NamedOp::ALL.get(def.index).filter(|kind| kind.def() == def)? {
        NamedOp::Elementwise => {
            operands.iter().map(|ty| AffineMap::projection(rank, 0..if ty.rank() == 0 { 0 } else { rank })).collect()
        }
        NamedOp::Matmul | NamedOp::BatchMatmul | NamedOp::BatchReduceMatmul => {
            def.interface::<Definition>()?.maps(None, None).ok()?
        }
        _ => return None,
    };
    Some(Attr::array(maps.into_iter().map(Attr::map)))
}

/// The body that the named op `def` has, given its attributes and the types of its operands.
pub fn add_named_body(
    ir: &mut Ir,
    def: &'static OpDef,
    attrs: &[(&'static str, Attr)],
    operands: &[Type],
    loc: Loc,
) -> Result<Region> {
    let Some(definition) = def.interface::<Definition>() else { bail!(loc, "'{}' is not a named op", def.name) };
    let attr = |name: &str| def.attr_def(name).and(attrs.iter().find(|entry| entry.0 == name)).map(|entry| entry.1);
    let kind = kind_name(attr("kind"));
    ensure!(
        operands.len() == input_count(definition, kind) + 1,
        loc,
        "'{}' needs {} inputs and one output",
        def.name,
        input_count(definition, kind)
    );
    let (region, block, arguments) = new_body(ir, operands);
    let mut builder = Builder::new(ir, InsertPoint::End(block), loc);
    let signed = !attr("cast").is_some_and(|cast| cast.has_flag("cast_unsigned"));
    let value = scalar::build(&mut builder, definition.body, kind, &arguments, signed)?;
    Yield::build(&mut builder, &[value]);
    Ok(region)
}

pub(super) fn print_named(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    if ir.own_attr(op, "kind").is_some() {
        printer.syntax(op, "kind = $kind");
    }
    if let Some(maps) = ir.own_attr(op, "indexing_maps") {
        if Some(maps) != default_maps(ir.def(op), &ir.types(ir.operands(op))) {
            printer.syntax(op, "indexing_maps = $indexing_maps");
        }
        printer.elide(&["indexing_maps"]);
    }
    for piece in ["attr-dict", OPERANDS, "arrow($results)"] {
        printer.syntax(op, piece);
    }
}

fn dimension_list(def: &OpDef) -> &'static str {
    if def == Map::def() {
        ""
    } else if def == Transpose::def() {
        "permutation = $permutation"
    } else {
        "dimensions = $dimensions"
    }
}

/// `map`, `reduce`, `transpose` and `broadcast`, whose results follow from their outputs.
pub(super) fn parse_short(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let (def, copies) = (parsed.def, parsed.def == Transpose::def() || parsed.def == Broadcast::def());
    let payload = if !copies && parser.at("{") {
        Some(parser.between("{", "}", |parser| {
            Ok((parser.loc(), parser.keyword()?, if parser.at("{") { parser.dictionary()? } else { Vec::new() }))
        })?)
    } else {
        None
    };
    for piece in ["attr-dict", OPERANDS, dimension_list(def), "attr-dict"] {
        parser.syntax(parsed, piece)?;
    }
    let (operands, outputs) = (operand_types(parsed), parsed.types("outputs").clone());
    ensure!(!outputs.is_empty(), parsed.loc, "'{}' needs an output", def.name);
    parsed.types("results").extend(outputs.iter().filter(|ty| ty.is_tensor()));
    if !copies && payload.is_none() {
        let arguments = parser.list("(", ")", Parser::argument)?;
        let body = parser.region(parsed, &arguments)?;
        // Before release 22, the body of a map did not take the output's element.
        if let Some(block) =
            parser.ir.entry(body).filter(|_| def == Map::def() && arguments.len() + 1 == operands.len())
        {
            parser.ir.add_arg(block, outputs[0].element());
        }
        return Ok(());
    }
    let (region, block, mut arguments) = new_body(parser.ir, &operands);
    let mut builder = Builder::new(parser.ir, InsertPoint::End(block), parsed.loc);
    if let Some((loc, name, attrs)) = payload {
        let Some(scalar_op) = crate::standard_registry().op(name) else { bail!(loc, "unknown op '{name}'") };
        if def == Reduce::def() {
            arguments.rotate_right(1);
        } else {
            arguments.pop();
        }
        let op = builder.insert(scalar_op, NewOp { attrs, ..NewOp::new(&arguments, &[outputs[0].element()]) });
        arguments = vec![builder.result(op)];
    }
    Yield::build(&mut builder, &arguments[..1]);
    parsed.regions.push(region);
    Ok(())
}

pub(super) fn print_short(printer: &mut Printer<'_>, op: Op) {
    let (ir, def) = (printer.ir, printer.ir.def(op));
    for piece in [OPERANDS, dimension_list(def), "attr-dict"] {
        printer.syntax(op, piece);
    }
    if def == Map::def() || def == Reduce::def() {
        printer.text(format!(" ({})", printer.arguments(ir.args(ir.body(op)))));
        printer.region(ir.region(op, 0), false);
    }
}
