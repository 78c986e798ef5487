//! The `async` dialect: tasks that run beside the code that starts them, and handles to wait on.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{FUNCTION, ISOLATED, PARALLEL, PURE, RETURN_LIKE, SINGLE_BLOCK, SYMBOL, TERMINATOR};
use mlirc_ir::{
    Dialect, Ir, Op, Parsed, Parser, Point, Printer, RegionBranch, Registry, Result, Symbols, Type, check, ensure, ops,
};

pub use crate::internal::{AT_ONCE, FREES};
use crate::{eh, func, scf};

const TOKEN: TypeRule = TypeRule::Exactly(token_type);
const GROUP: TypeRule = TypeRule::Exactly(|| Type::named("async.group", &[]));
const VALUE: TypeRule = TypeRule::Is(|ty| payload(ty).is_some(), "an !async.value");
const AWAITABLE: TypeRule = TypeRule::Is(is_awaitable, "an !async.token or an !async.value");
const HANDLE: TypeRule = TypeRule::Is(is_handle, "an !async.token, an !async.value or an !async.group");
const ERROR: TypeRule = TypeRule::Exactly(eh::error_type);
const AWAIT: &str = "$operand : type($operand) attr-dict";

pub fn token_type() -> Type {
    Type::named("async.token", &[])
}

/// What an `!async.value` holds.
pub fn payload(ty: Type) -> Option<Type> {
    ty.as_named("async.value")?.first().copied()
}

fn is_awaitable(ty: Type) -> bool {
    ty == token_type() || payload(ty).is_some()
}

/// Whether values of this type refer to a task or a group.
pub fn is_handle(ty: Type) -> bool {
    is_awaitable(ty) || ty.as_named("async.group").is_some()
}

const EDGES: RegionBranch = RegionBranch {
    entry_operands: |ir, op, _| ir.operand_range(op, 1),
    produced: |_, _, to| usize::from(to == Point::Parent),
    choose: None,
    ..scf::RUNS_ONCE
};

ops! {
    Async;
    /// Runs its region as a task, once the dependencies and the inputs are ready.
    Execute = "async.execute" => (dependencies* TOKEN, inputs* VALUE) -> (token: TOKEN, values* VALUE) [] {
        regions: &["body"], traits: PARALLEL | SINGLE_BLOCK, terminator: Yield::def, region_branch: &EDGES,
        are_types_compatible: |from, to| payload(from) == Some(to) || payload(to) == Some(from),
        parse: parse_execute, print: print_execute, verify: verify_execute,
    }
    /// Ends a task and gives its values.
    Yield = "async.yield" => (values* ANY) -> () []
        { syntax: "(? $values : type($values) )? attr-dict", parents: &["async.execute"], traits: PURE | TERMINATOR | RETURN_LIKE }
    /// Waits for a task, and gives its value or raises its error.
    Await = "async.await" => (operand: AWAITABLE) -> (result? ANY) [] { syntax: AWAIT, parse: parse_await, verify: verify_await }
    /// A group that is ready once `size` tasks were added to it and have ended.
    CreateGroup = "async.create_group" => (size: INDEX) -> (group: GROUP) [] { syntax: "$size : type($group) attr-dict" }
    /// Adds a task to a group, and gives how many were there before.
    AddToGroup = "async.add_to_group" => (operand: AWAITABLE, group: GROUP) -> (rank: INDEX) []
        { syntax: "$operand , $group : type($operand) attr-dict" }
    /// Waits for a group, and raises the error of its first task that failed.
    AwaitAll = "async.await_all" => (group: GROUP) -> () [] { syntax: "$group attr-dict" }
    /// A function whose results are awaited.
    Func = "async.func" => () -> ()
        [sym_name: SYMBOL_NAME, function_type: func::FUNCTION_TYPE, sym_visibility? VISIBILITY, arg_attrs? DICTS, res_attrs? DICTS]
        { regions: &["body"], parse: func::parse_function, print: func::print_function, verify: verify_function, traits: FUNCTION | ISOLATED | SYMBOL }
    /// Ends an `async.func` and gives its values.
    Return = "async.return" => (values* ANY) -> () []
        { syntax: func::YIELD_SYNTAX, parents: &["async.func"], verify: verify_return, traits: PURE | TERMINATOR | RETURN_LIKE }
    /// Calls an `async.func`.
    Call = "async.call" => (arguments* ANY) -> (results* AWAITABLE) [callee: FLAT_SYMBOL]
        { syntax: "$callee ( $arguments ) attr-dict : signature($arguments,$results)", verify_symbols: verify_call }
    /// Made by the compiler: calls `callee(begin, end, captures...)` on the pool for runs of at least `grain` of the
    /// numbers below `count`, and waits. Gives the error of the lowest run that failed.
    Launch = "async.launch" => (count: INDEX, grain: INDEX, captures* ANY) -> (error: ERROR) [callee: FLAT_SYMBOL, fallible? UNIT]
        { syntax: "$callee [ $count , $grain ] (? ( $captures : type($captures) ) )? attr-dict" }
    /// Made by the compiler: calls `callee` as a task. With `at_once` it has ended when the op does.
    Spawn = "async.spawn" => (captures* ANY) -> (token: TOKEN, values* VALUE) [callee: FLAT_SYMBOL, fallible? UNIT, at_once? UNIT]
        { syntax: "$callee ( $captures ) attr-dict : signature($captures,$results)" }
    /// Made by the compiler: waits for a task or a group, and gives its error.
    Join = "async.join" => (handle: HANDLE) -> (error: ERROR) [] { syntax: "$handle attr-dict : type($handle)" }
    /// The value of a task that has ended.
    Load = "async.runtime.load" => (storage: VALUE) -> (result: TypeRule::From("storage", payload)) []
        { syntax: "$storage attr-dict : type($storage)" }
    /// Made by the compiler: counts one more reference to a task or a group.
    Retain = "async.retain",
    /// Made by the compiler: counts one reference less, and frees with the last.
    Release = "async.release" => (handle: HANDLE) -> () [] { syntax: "$handle attr-dict : type($handle)" }
}

pub(crate) fn register(registry: &mut Registry) {
    let types = &[("async.token", 0), ("async.value", 1), ("async.group", 0)];
    registry.add(Dialect { types, ..Dialect::new("async", Async::defs()) });
}

fn parse_execute(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "(? [ $dependencies ] )?")?;
    let input = |parser: &mut Parser<'_>| {
        parsed.operands("inputs").push(parser.operand()?);
        parser.expect("as")?;
        let (loc, (name, ty)) = (parser.loc(), parser.argument()?);
        ensure!(payload(ty).is_some(), loc, "expected an !async.value, found {ty}");
        parsed.types("inputs").push(ty);
        Ok((name, payload(ty).unwrap_or(ty)))
    };
    let arguments = if parser.at("(") { parser.list("(", ")", input)? } else { Vec::new() };
    parser.syntax(parsed, "arrow($values) attr-dict-with-keyword")?;
    parser.region(parsed, &arguments).map(drop)
}

fn print_execute(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.syntax(op, "(? [ $dependencies ] )?");
    let input = |(&outer, &inner)| format!("{} as {}: {}", printer.name(outer), printer.name(inner), ir.ty(outer));
    let inputs: Vec<String> = ir.operand_group(op, 1).iter().zip(ir.args(ir.body(op))).map(input).collect();
    if !inputs.is_empty() {
        printer.text(format!(" ({})", inputs.join(", ")));
    }
    printer.syntax(op, "arrow($values) attr-dict-with-keyword");
    printer.region(ir.region(op, 0), false);
}

fn verify_execute(ir: &Ir, op: Op) -> Result {
    check!(ir, op, ir.entry(ir.region(op, 0)).is_some(), "needs a body");
    Ok(())
}

fn parse_await(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, AWAIT)?;
    let value = payload(parsed.types("operand")[0]);
    parsed.types("result").extend(value);
    Ok(())
}

fn verify_await(ir: &Ir, op: Op) -> Result {
    let (awaited, found) = (ir.ty(ir.operand(op, 0)), ir.result_types(op));
    check!(ir, op, found == payload(awaited).as_slice(), "cannot get {found:?} from {awaited}");
    Ok(())
}

fn verify_function(ir: &Ir, op: Op) -> Result {
    let results = func::signature(ir, op).1;
    let fits = results
        .split_first()
        .is_some_and(|(&first, rest)| is_awaitable(first) && rest.iter().all(|&ty| payload(ty).is_some()));
    check!(ir, op, fits, "must return an !async.token, !async.value types, or the one and then the others");
    func::verify_function(ir, op)
}

fn verify_return(ir: &Ir, op: Op) -> Result {
    let results = ir.parent_op(op).map_or(&[][..], |function| func::signature(ir, function).1);
    let (wanted, found) = (results.iter().filter_map(|&ty| payload(ty)).collect::<Vec<_>>(), ir.types(ir.operands(op)));
    check!(ir, op, found == wanted, "returns {found:?}, but the function's values hold {wanted:?}");
    Ok(())
}

fn verify_call(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let (name, own) = (Call(op).callee(ir), Type::function(&ir.types(ir.operands(op)), &ir.result_types(op)));
    let callee = symbols.resolve(ir, op, name).and_then(|callee| Func::of(ir, callee));
    check!(
        ir,
        op,
        callee.is_some_and(|callee| callee.function_type(ir).as_type() == Some(own)),
        "needs an async.func {name} of type {own}"
    );
    Ok(())
}
