//! The `async` dialect: tasks that run beside the code that starts them, and handles to wait on.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{FUNCTION, ISOLATED, PARALLEL, PURE, RETURN_LIKE, SINGLE_BLOCK, SYMBOL, TERMINATOR};
use mlirc_ir::{
    Dialect, Ir, Op, Parsed, Parser, Point, Printer, RegionBranch, Registry, Result, Symbols, Type, check, ensure, ops,
};

pub use crate::internal::{AT_ONCE, FREES};
use crate::{eh, func, omp, scf};

const TOKEN: TypeRule = TypeRule::Exactly(token_type);
const GROUP: TypeRule = TypeRule::Exactly(|| Type::named("async.group", &[]));
const VALUE: TypeRule = TypeRule::Is(|ty| payload(ty).is_some(), "an !async.value");
const AWAITABLE: TypeRule = TypeRule::Is(is_awaitable, "an !async.token or an !async.value");
const HANDLE: TypeRule = TypeRule::Is(is_handle, "an !async.token, an !async.value or an !async.group");
const ERROR: TypeRule = TypeRule::Exactly(eh::error_type);
const COROUTINE: TypeRule = TypeRule::Exactly(|| Type::named("async.coro.handle", &[]));
const COROUTINE_ID: TypeRule = TypeRule::Exactly(|| Type::named("async.coro.id", &[]));
const COROUTINE_STATE: TypeRule = TypeRule::Exactly(|| Type::named("async.coro.state", &[]));
const ON_HANDLE: &str = "$operand attr-dict : type($operand)";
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
    /// numbers below `count`, and waits. Gives the error of the lowest run that failed. With `openmp = "team"`, each
    /// thread of a team of `count` calls it once. With `"task"` it is called once, perhaps later unless `count` is 0.
    Launch = "async.launch" => (count: INDEX, grain: INDEX, captures* ANY) -> (error: ERROR) [callee: FLAT_SYMBOL, fallible? UNIT, openmp? STRING]
        { syntax: "$callee [ $count , $grain ] (? ( $captures : type($captures) ) )? attr-dict" }
    /// Made by the compiler: calls `callee` as a task. With `at_once` it has ended when the op does.
    Spawn = "async.spawn" => (captures* ANY) -> (token: TOKEN, values* VALUE) [callee: FLAT_SYMBOL, fallible? UNIT, at_once? UNIT]
        { syntax: "$callee ( $captures ) attr-dict : signature($captures,$results)" }
    /// Made by the compiler: waits for a task or a group, and gives its error.
    Join = "async.join" => (handle: HANDLE) -> (error: ERROR) [] { syntax: "$handle attr-dict : type($handle)" }
    /// The value of a task that has ended.
    Load = "async.runtime.load" => (storage: VALUE) -> (result: TypeRule::From("storage", payload)) []
        { syntax: "$storage attr-dict : type($storage)", parse: parse_access }
    /// A token or a value that is not yet available.
    Create = "async.runtime.create" => () -> (result: AWAITABLE) [] { syntax: "attr-dict : type($result)" }
    /// As `async.create_group`.
    RuntimeCreateGroup = "async.runtime.create_group" => (size: INDEX) -> (group: GROUP) [] { syntax: "$size : type($group) attr-dict" }
    /// As `async.add_to_group`.
    RuntimeAddToGroup = "async.runtime.add_to_group" => (operand: AWAITABLE, group: GROUP) -> (rank: INDEX) []
        { syntax: "$operand , $group attr-dict : type($operand)" }
    /// Ends the wait for what `runtime.create` made.
    SetAvailable = "async.runtime.set_available",
    /// Ends that wait with an error.
    SetError = "async.runtime.set_error" => (operand: AWAITABLE) -> () [] { syntax: ON_HANDLE }
    IsError = "async.runtime.is_error" => (operand: HANDLE) -> (result: BOOL) [] { syntax: ON_HANDLE }
    /// Waits, and raises no error.
    RuntimeAwait = "async.runtime.await" => (operand: HANDLE) -> () [] { syntax: ON_HANDLE }
    Store = "async.runtime.store" => (value: TypeRule::From("storage", payload), storage: VALUE) -> () []
        { syntax: "$value , $storage attr-dict : type($storage)", parse: parse_access, verify: verify_store }
    /// Does nothing: mlirc counts references itself.
    AddRef = "async.runtime.add_ref",
    /// Does nothing: mlirc counts references itself.
    DropRef = "async.runtime.drop_ref" => (operand: HANDLE) -> () [count: I64] { syntax: ON_HANDLE }
    NumWorkerThreads = "async.runtime.num_worker_threads" => () -> (result: INDEX) [] { syntax: "attr-dict : type($result)" }
    /// Has the `coro.suspend` after it resume at once.
    Resume = "async.runtime.resume" => (handle: COROUTINE) -> () [] { syntax: "$handle attr-dict", verify: verify_resume }
    /// Has the `coro.suspend` after it resume when the operand is ready.
    AwaitAndResume = "async.runtime.await_and_resume" => (operand: HANDLE, handle: COROUTINE) -> () []
        { syntax: "$operand , $handle attr-dict : type($operand)", verify: verify_resume }
    CoroId = "async.coro.id" => () -> (id: COROUTINE_ID) [] { syntax: "attr-dict", verify: verify_stays_here }
    CoroBegin = "async.coro.begin" => (id: COROUTINE_ID) -> (handle: COROUTINE) [] { syntax: "$id attr-dict", verify: verify_stays_here }
    CoroFree = "async.coro.free" => (id: COROUTINE_ID, handle: COROUTINE) -> () [] { syntax: "$id , $handle attr-dict" }
    CoroEnd = "async.coro.end" => (handle: COROUTINE) -> () [] { syntax: "$handle attr-dict" }
    CoroSave = "async.coro.save" => (handle: COROUTINE) -> (state: COROUTINE_STATE) [] { syntax: "$handle attr-dict", verify: verify_stays_here }
    CoroSuspend = "async.coro.suspend" => (state: COROUTINE_STATE) -> () [] {
        successors: &["suspend", "resume", "cleanup"], syntax: "$state , $suspend , $resume , $cleanup attr-dict",
        traits: TERMINATOR, verify: verify_suspend,
    }
    /// Made by the compiler: says which task will make a token or a value available, and whether it may wait after that.
    Bind = "async.bind" => (promise: AWAITABLE, task: TOKEN) -> () [waits_later? UNIT] { syntax: "$promise , $task attr-dict : type($promise)" }
    /// Made by the compiler: counts one more reference to a task or a group.
    Retain = "async.retain",
    /// Made by the compiler: counts one reference less, and frees with the last.
    Release = "async.release" => (handle: HANDLE) -> () [] { syntax: "$handle attr-dict : type($handle)" }
}

impl Launch {
    pub fn is_openmp_task(self, ir: &Ir) -> bool {
        self.openmp(ir).and_then(|role| role.as_str()) == Some(omp::TASK)
    }
}

pub(crate) fn register(registry: &mut Registry) {
    let types = &[
        ("async.token", 0),
        ("async.value", 1),
        ("async.group", 0),
        ("async.coro.id", 0),
        ("async.coro.handle", 0),
        ("async.coro.state", 0),
    ];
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

/// A load or a store, whose type upstream shortens from `!async.value<i32>` to `<i32>`.
fn parse_access(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if parsed.def == Store::def() {
        parser.syntax(parsed, "$value ,")?;
    }
    parser.syntax(parsed, "$storage attr-dict :")?;
    let ty = match parser.at("<") {
        true => Type::named("async.value", &[parser.between("<", ">", Parser::ty)?]),
        false => parser.ty()?,
    };
    parsed.types("storage").push(ty);
    Ok(())
}

fn verify_await(ir: &Ir, op: Op) -> Result {
    let (awaited, found) = (ir.ty(ir.operand(op, 0)), ir.result_types(op));
    check!(ir, op, found == payload(awaited).as_slice(), "cannot get {found:?} from {awaited}");
    Ok(())
}

fn verify_store(ir: &Ir, op: Op) -> Result {
    check!(
        ir,
        op,
        !ir.ty(ir.operand(op, 0)).is_tensor(),
        "stores a tensor, which mlirc supports only in 'async.yield'"
    );
    Ok(())
}

fn verify_stays_here(ir: &Ir, op: Op) -> Result {
    let is_own = |user| ir.def(user).dialect() == "async" && !ir.has_trait(user, RETURN_LIKE);
    let stays = ir.uses(ir.result(op)).iter().all(|slot| is_own(slot.op));
    check!(ir, op, stays, "gives a value that is passed on, but mlirc resumes a coroutine only from inside it");
    Ok(())
}

fn verify_resume(ir: &Ir, op: Op) -> Result {
    let mut rest = std::iter::successors(ir.next(op), |&next| ir.next(next));
    let next = rest.find(|&next| !matches!(Async::of(ir, next), Some(Async::AddRef | Async::DropRef)));
    check!(
        ir,
        op,
        next.is_some_and(|next| CoroSuspend::of(ir, next).is_some()),
        "must come just before 'async.coro.suspend'"
    );
    Ok(())
}

fn verify_suspend(ir: &Ir, op: Op) -> Result {
    let mut earlier = std::iter::successors(ir.prev(op), |&previous| ir.prev(previous));
    let resumes = earlier.any(|other| matches!(Async::of(ir, other), Some(Async::Resume | Async::AwaitAndResume)));
    check!(ir, op, resumes, "must follow 'async.runtime.resume' or 'async.runtime.await_and_resume'");
    check!(ir, op, ir.successors(op).iter().all(|&block| ir.args(block).is_empty()), "passes no block arguments");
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
