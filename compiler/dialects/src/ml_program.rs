//! The `ml_program` dialect: a model's functions and its global state.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{FUNCTION, GRAPH, ISOLATED, PURE, RETURN_LIKE, SINGLE_BLOCK, SYMBOL, TERMINATOR};
use mlirc_ir::{Attr, Dialect, Ir, Op, Parsed, Parser, Printer, Registry, Result, Symbols, Type, check, ops};

use crate::func::{self, FUNCTION_TYPE, YIELD_SYNTAX};

pub fn token_type() -> Type {
    Type::named("ml_program.token", &[])
}

const TOKEN: TypeRule = TypeRule::Exactly(token_type);
const RETURNS: u32 = PURE | TERMINATOR | RETURN_LIKE;

ops! {
    MlProgram;
    /// A function.
    Func = "ml_program.func" => () -> () [sym_name: SYMBOL_NAME, function_type: FUNCTION_TYPE, sym_visibility? VISIBILITY, arg_attrs? DICTS, res_attrs? DICTS] {
        regions: &["body"], parse: func::parse_function, print: func::print_function, verify: verify_function, traits: FUNCTION | ISOLATED | SYMBOL,
    }
    /// A function whose ops run in the order that their values and tokens give.
    Subgraph = "ml_program.subgraph" => () -> () [sym_name: SYMBOL_NAME, function_type: FUNCTION_TYPE, sym_visibility? VISIBILITY, arg_attrs? DICTS, res_attrs? DICTS] {
        regions: &["body"], parse: func::parse_function, print: func::print_function, verify: verify_function,
        traits: FUNCTION | ISOLATED | SYMBOL | GRAPH | SINGLE_BLOCK,
    }
    Return = "ml_program.return" => (values* ANY) -> () [] { syntax: YIELD_SYNTAX, parents: &["ml_program.func"], verify: verify_return, traits: RETURNS }
    Output = "ml_program.output" => (values* ANY) -> () [] { syntax: YIELD_SYNTAX, parents: &["ml_program.subgraph"], verify: verify_return, traits: RETURNS }
    /// A value that outlives calls.
    Global = "ml_program.global" => () -> () [sym_name: SYMBOL_NAME, r#type: TYPE, is_mutable? UNIT, value? ATTR, sym_visibility? VISIBILITY]
        { parse: parse_global, print: print_global, verify: verify_global, traits: SYMBOL }
    GlobalLoad = "ml_program.global_load" => () -> (result: ANY) [global: SYMBOL_REF]
        { syntax: "$global : type($result) attr-dict", verify_symbols: verify_access }
    /// Reads a global that is not mutable.
    GlobalLoadConst = "ml_program.global_load_const" => () -> (result: ANY) [global: SYMBOL_REF]
        { syntax: "$global : type($result) attr-dict", verify_symbols: verify_access, traits: PURE }
    GlobalLoadGraph = "ml_program.global_load_graph" => (after* TOKEN) -> (result: ANY, done: TOKEN) [global: SYMBOL_REF] {
        parse: |parser, parsed| { parser.syntax(parsed, "$global")?; parse_ordering(parser, parsed)?; parser.syntax(parsed, ": type($result) attr-dict") },
        print: |printer, op| { printer.syntax(op, "$global"); printer.syntax(op, ORDERING); printer.syntax(op, ": type($result) attr-dict") },
        verify_symbols: verify_access,
    }
    GlobalStore = "ml_program.global_store" => (value: ANY) -> () [global: SYMBOL_REF]
        { syntax: "$global = $value : type($value) attr-dict", verify_symbols: verify_access }
    GlobalStoreGraph = "ml_program.global_store_graph" => (value: ANY, after* TOKEN) -> (done: TOKEN) [global: SYMBOL_REF] {
        parse: |parser, parsed| { parser.syntax(parsed, "$global = $value")?; parse_ordering(parser, parsed)?; parser.syntax(parsed, ": type($value) attr-dict") },
        print: |printer, op| { printer.syntax(op, "$global = $value"); printer.syntax(op, ORDERING); printer.syntax(op, ": type($value) attr-dict") },
        verify_symbols: verify_access,
    }
    /// A token that orders nothing yet.
    Token = "ml_program.token" => () -> (result: TOKEN) [] { syntax: "attr-dict", traits: PURE }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect { types: &[("ml_program.token", 0)], ..Dialect::new("ml_program", MlProgram::defs()) });
}

impl Global {
    pub fn value_type(self, ir: &Ir) -> Type {
        self.r#type(ir).as_type().expect("a verified global")
    }
}

const ORDERING: &str = "ordering ( (? $after | ( ) )? -> type($done) )";

fn parse_ordering(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "ordering ( (? ( ) | $after )? -> type($done) )")
}

fn parse_global(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];
    parsed.set_attr("sym_visibility", Attr::string(VISIBILITIES[parser.one_of(&VISIBILITIES)?]));
    parser.syntax(parsed, "(? mutable $is_mutable )? $sym_name (? ( $value ) )? : $type attr-dict")
}

fn print_global(printer: &mut Printer<'_>, op: Op) {
    printer.word(Global(op).sym_visibility(printer.ir).and_then(Attr::as_str).unwrap_or("public"));
    printer.elide(&["sym_visibility"]);
    printer.syntax(op, "(? mutable $is_mutable )? $sym_name (? ( $value ) )? : $type attr-dict");
}

fn verify_global(ir: &Ir, op: Op) -> Result {
    check!(ir, op, Global(op).is_mutable(ir).or(Global(op).value(ir)).is_some(), "is not mutable, so it needs a value");
    Ok(())
}

fn verify_function(ir: &Ir, op: Op) -> Result {
    let (inputs, results) = func::signature(ir, op);
    func::verify_signature(ir, op, inputs, results)
}

pub(crate) fn verify_return(ir: &Ir, op: Op) -> Result {
    let wanted = ir.parent_op(op).map_or(&[][..], |function| func::signature(ir, function).1);
    let found = ir.types(ir.operands(op));
    check!(ir, op, found == wanted, "returns {found:?}, but the function's results are {wanted:?}");
    Ok(())
}

/// The global that a load or store names, in its own module or one around it.
pub fn accessed_global(ir: &Ir, op: Op, symbols: &Symbols) -> Option<Global> {
    let name = ir.attr(op, "global")?;
    std::iter::once(op).chain(ir.ancestors(op)).find_map(|user| Global::of(ir, symbols.resolve(ir, user, name)?))
}

fn verify_access(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let Some(global) = accessed_global(ir, op, symbols) else { return Err(ir.error(op, "names no ml_program.global")) };
    let (kind, is_mutable) = (MlProgram::of(ir, op), global.is_mutable(ir).is_some());
    let stores = matches!(kind, Some(MlProgram::GlobalStore | MlProgram::GlobalStoreGraph));
    let (wanted, found) = (global.value_type(ir), ir.ty(if stores { ir.operand(op, 0) } else { ir.result(op) }));
    check!(ir, op, is_mutable || !stores, "cannot store to a global that is not mutable");
    check!(ir, op, !is_mutable || kind != Some(MlProgram::GlobalLoadConst), "cannot read a mutable global");
    check!(ir, op, wanted == found, "has the type {found}, but the global has the type {wanted}");
    Ok(())
}
