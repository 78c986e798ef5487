//! The `func` dialect, and the syntax that every kind of function shares.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{FUNCTION, ISOLATED, PURE, RETURN_LIKE, SYMBOL, TERMINATOR};
use mlirc_ir::{
    Argument, Attr, Block, Builder, Ir, Op, Parsed, Parser, Printer, Result, Symbols, Type, check, ensure, ops,
};

pub const FUNCTION_TYPE: AttrRule =
    AttrRule::Is(|attr| attr.as_type().is_some_and(|ty| ty.as_function().is_some()), "a function type");
/// The custom form of a terminator whose one group is called `values`.
pub const YIELD_SYNTAX: &str = "attr-dict (? $values : type($values) )?";

/// On a declaration: it is called through its wrapper. On a private definition: it gets one.
pub const C_INTERFACE: &str = "llvm.emit_c_interface";

ops! {
    FuncOp;
    /// A function; without a body, the declaration of one.
    Func = "func.func" => () -> ()
        [sym_name: SYMBOL_NAME, function_type: FUNCTION_TYPE, sym_visibility? VISIBILITY, arg_attrs? DICTS, res_attrs? DICTS, no_inline? UNIT]
        { regions: &["body"], parse: parse_function, print: print_function, verify: verify_function, traits: FUNCTION | ISOLATED | SYMBOL }
    Return = "func.return" => (values* ANY) -> () []
        { syntax: YIELD_SYNTAX, parents: &["func.func"], verify: verify_return, traits: PURE | TERMINATOR | RETURN_LIKE }
    Call = "func.call" => (arguments* ANY) -> (results* ANY) [callee: FLAT_SYMBOL]
        { syntax: "$callee ( $arguments ) attr-dict : signature($arguments,$results)", verify_symbols: verify_call }
    CallIndirect = "func.call_indirect" => (callee: ANY, arguments* ANY) -> (results* ANY) [] {
        parse: parse_call_indirect, print: |printer, op| printer.syntax(op, CALL_INDIRECT),
        verify: |ir, op| require_signature(ir, op, ir.ty(ir.operand(op, 0)), &ir.types(&ir.operands(op)[1..]), &ir.result_types(op)),
    }
    /// A function as a value.
    Constant = "func.constant" => () -> (result: ANY) [value: FLAT_SYMBOL]
        { syntax: "attr-dict $value : type($result)", verify_symbols: verify_constant, traits: PURE }
}

impl Func {
    /// A private function without a body.
    pub fn declare(builder: &mut Builder<'_>, name: &str, inputs: &[Type], results: &[Type]) -> Func {
        Func::build(
            builder,
            Attr::string(name),
            Attr::of_type(Type::function(inputs, results)),
            Some(Attr::string("private")),
            None,
            None,
            None,
        )
    }

    pub fn inputs(self, ir: &Ir) -> &'static [Type] {
        signature(ir, self.0).0
    }

    pub fn results(self, ir: &Ir) -> &'static [Type] {
        signature(ir, self.0).1
    }

    pub fn entry(self, ir: &Ir) -> Option<Block> {
        ir.entry(ir.region(self.0, 0))
    }

    pub fn argument_attr(self, ir: &Ir, argument: usize, name: &str) -> Option<Attr> {
        self.arg_attrs(ir)?.as_array()?.get(argument)?.get(name)
    }
}

/// `arg_attrs`, for one more argument of which nothing is said.
pub fn with_plain_argument(arg_attrs: Option<Attr>) -> Option<Attr> {
    arg_attrs.and_then(Attr::as_array).map(|attrs| Attr::array([attrs, &[Attr::dict(Vec::new())]].concat()))
}

/// The inputs and results of an op whose `function_type` is a builtin function type.
pub fn signature(ir: &Ir, function: Op) -> (&'static [Type], &'static [Type]) {
    ir.attr(function, "function_type").and_then(Attr::as_type).and_then(Type::as_function).unwrap_or_default()
}

/// `(%a: i32 {attrs}, ...) -> (f32 {attrs})` as it was read.
#[derive(Default)]
pub struct Signature {
    pub named: Vec<Argument>,
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    pub variadic: bool,
}

/// `i8 {llvm.signext}`
pub fn type_with_attrs(parser: &mut Parser<'_>) -> Result<(Type, Attr)> {
    Ok((parser.ty()?, Attr::dict(if parser.at("{") { parser.dictionary()? } else { Vec::new() })))
}

/// What follows `->`. A result can have attributes only between parentheses.
pub fn parse_results(parser: &mut Parser<'_>) -> Result<Vec<(Type, Attr)>> {
    if parser.at("(") {
        parser.list("(", ")", type_with_attrs)
    } else {
        Ok(vec![(parser.ty()?, Attr::dict(Vec::new()))])
    }
}

/// Puts the attributes, if there are any, in the op's list `name`, and returns the types.
pub fn take_attrs(parsed: &mut Parsed, name: &'static str, list: Vec<(Type, Attr)>) -> Vec<Type> {
    if list.iter().any(|entry| entry.1.as_dict() != Some(&[])) {
        parsed.set_attr(name, Attr::array(list.iter().map(|entry| entry.1)));
    }
    list.into_iter().map(|entry| entry.0).collect()
}

/// Each type as text, with its entry of the op's list `name`.
pub fn types_with_attrs(ir: &Ir, op: Op, name: &str, types: &[Type]) -> Vec<String> {
    let all = ir.attr(op, name).and_then(Attr::as_array).unwrap_or_default();
    let spell = |(at, ty): (usize, &Type)| match all.get(at) {
        Some(attrs) if attrs.as_dict() != Some(&[]) => format!("{ty} {attrs}"),
        _ => ty.to_string(),
    };
    types.iter().enumerate().map(spell).collect()
}

/// Reads from the name to the result types, and sets `sym_name`, `arg_attrs` and `res_attrs`.
pub fn parse_signature(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result<Signature> {
    parser.syntax(parsed, "$sym_name")?;
    let mut signature = Signature::default();
    let inputs = parser.list("(", ")", |parser| {
        ensure!(!signature.variadic, parser.loc(), "'...' must come last");
        if parser.eat("...") {
            signature.variadic = true;
            return Ok(None);
        }
        let start = parser.loc();
        let name = if parser.at("%") { Some(parser.operand()?) } else { None };
        if name.is_some() {
            parser.expect(":")?;
        }
        let (ty, attrs) = type_with_attrs(parser)?;
        signature.named.extend(name.map(|name| (name, ty)));
        parser.argument_location(parsed.loc, start).map(|()| Some((ty, attrs)))
    })?;
    let results = if parser.eat("->") { parse_results(parser)? } else { Vec::new() };
    signature.inputs = take_attrs(parsed, "arg_attrs", inputs.into_iter().flatten().collect());
    signature.results = take_attrs(parsed, "res_attrs", results);
    ensure!(
        [0, signature.inputs.len()].contains(&signature.named.len()),
        parsed.loc,
        "either all arguments have names or none has"
    );
    Ok(signature)
}

/// Reads the attributes and the body, if there is one.
pub fn parse_body(parser: &mut Parser<'_>, parsed: &mut Parsed, signature: &Signature) -> Result {
    parser.syntax(parsed, "attr-dict-with-keyword")?;
    if parser.at("{") && !parser.at("{-#") {
        let (loc, body) = (parser.loc(), parser.region(parsed, &signature.named)?);
        ensure!(parser.ir.entry(body).is_some(), loc, "the body of a function cannot be empty");
    }
    Ok(())
}

pub fn parse_function(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if let Some(visibility) = ["private", "public", "nested"].into_iter().find(|word| parser.eat(word)) {
        parsed.set_attr("sym_visibility", Attr::string(visibility));
    }
    let signature = parse_signature(parser, parsed)?;
    ensure!(!signature.variadic, parsed.loc, "only an llvm.func can take '...'");
    parsed.set_attr("function_type", Attr::of_type(Type::function(&signature.inputs, &signature.results)));
    parse_body(parser, parsed, &signature)
}

/// The counterpart of [`parse_signature`].
pub fn print_signature(printer: &mut Printer<'_>, op: Op, inputs: &[Type], results: &[Type], variadic: bool) {
    let ir = printer.ir;
    let label = |at: usize| {
        ir.entry(ir.region(op, 0)).map(|entry| format!("{}: ", printer.name(ir.args(entry)[at]))).unwrap_or_default()
    };
    let inputs: Vec<String> = types_with_attrs(ir, op, "arg_attrs", inputs)
        .iter()
        .enumerate()
        .map(|(at, typed)| label(at) + typed)
        .chain(variadic.then(|| "...".into()))
        .collect();
    printer.syntax(op, "$sym_name");
    printer.text(format!("({})", inputs.join(", ")));
    if ir.attr(op, "res_attrs").is_some() {
        printer.word(format!("-> ({})", types_with_attrs(ir, op, "res_attrs", results).join(", ")));
    } else {
        printer.arrow(results);
    }
    printer.elide(&["function_type", "arg_attrs", "res_attrs"]);
}

/// The counterpart of [`parse_body`].
pub fn print_body(printer: &mut Printer<'_>, op: Op) {
    printer.syntax(op, "attr-dict-with-keyword");
    let body = printer.ir.region(op, 0);
    if printer.ir.entry(body).is_some() {
        printer.region(body, false);
    }
}

pub fn print_function(printer: &mut Printer<'_>, op: Op) {
    let (inputs, results) = signature(printer.ir, op);
    printer.word(printer.ir.attr(op, "sym_visibility").and_then(Attr::as_str).unwrap_or(""));
    printer.elide(&["sym_visibility"]);
    print_signature(printer, op, inputs, results, false);
    print_body(printer, op);
}

pub fn verify_function(ir: &Ir, op: Op) -> Result {
    let (inputs, results) = signature(ir, op);
    check!(
        ir,
        op,
        ir.entry(ir.region(op, 0)).is_some() || !ir.is_public(op),
        "has no body, so it must be declared 'private'"
    );
    verify_signature(ir, op, inputs, results)
}

/// Checks the entry block and the lists of attributes against a function's type.
pub fn verify_signature(ir: &Ir, op: Op, inputs: &[Type], results: &[Type]) -> Result {
    for (name, types) in [("arg_attrs", inputs), ("res_attrs", results)] {
        let Some(list) = ir.attr(op, name).and_then(Attr::as_array) else { continue };
        check!(ir, op, list.len() == types.len(), "needs {} entries in '{name}'", types.len());
        for (key, _) in list.iter().filter_map(|attrs| attrs.as_dict()).flatten() {
            check!(ir, op, key.contains('.'), "needs a dialect prefix on '{key}'");
        }
    }
    let Some(entry) = ir.entry(ir.region(op, 0)) else { return Ok(()) };
    let found = ir.types(ir.args(entry));
    check!(ir, op, found == inputs, "takes {inputs:?}, but its entry block takes {found:?}");
    Ok(())
}

fn verify_return(ir: &Ir, op: Op) -> Result {
    let (wanted, found) =
        (ir.parent_op(op).map_or(&[][..], |function| signature(ir, function).1), ir.types(ir.operands(op)));
    check!(ir, op, found == wanted, "returns {found:?}, but the function's results are {wanted:?}");
    Ok(())
}

fn require_signature(ir: &Ir, op: Op, callee: Type, inputs: &[Type], results: &[Type]) -> Result {
    check!(
        ir,
        op,
        callee.as_function() == Some((inputs, results)),
        "has the type {}, but the function has the type {callee}",
        Type::function(inputs, results)
    );
    Ok(())
}

/// Checks that `reference` names a `func.func` of this signature.
pub fn verify_callee(ir: &Ir, op: Op, symbols: &Symbols, reference: Attr, inputs: &[Type], results: &[Type]) -> Result {
    let Some(callee) = symbols.resolve(ir, op, reference).and_then(|callee| Func::of(ir, callee)) else {
        return Err(ir.error(op, format!("names {reference}, but no func.func of that name is defined or declared")));
    };
    require_signature(ir, op, Type::function(callee.inputs(ir), callee.results(ir)), inputs, results)
        .map_err(|error| error.note(ir.loc(callee.0), "it is declared here"))
}

fn verify_call(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    verify_callee(ir, op, symbols, Call(op).callee(ir), &ir.types(ir.operands(op)), &ir.result_types(op))
}

fn verify_constant(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let Some((inputs, results)) = ir.ty(ir.result(op)).as_function() else {
        return Err(ir.error(op, "must have a function type"));
    };
    verify_callee(ir, op, symbols, Constant(op).value(ir), inputs, results)
}

const CALL_INDIRECT: &str = "$callee ( $arguments ) attr-dict : signature($arguments,$results)";

fn parse_call_indirect(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, CALL_INDIRECT)?;
    let callee = Type::function(&parsed.types("arguments").clone(), parsed.types("results"));
    parsed.types("callee").push(callee);
    Ok(())
}
