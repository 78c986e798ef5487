//! The `omp` dialect: OpenMP's constructs for the host.

mod clauses;
mod syntax;
mod verify;

pub use clauses::{Binding, IN_REDUCTION, PRIVATE, REDUCTION, bindings, choice, group};
use mlirc_ir::constraint::*;
use mlirc_ir::traits::{EQUAL_GROUPS, GRAPH, ISOLATED, PARALLEL, PURE, RETURN_LIKE, SINGLE_BLOCK, SYMBOL, TERMINATOR};
use mlirc_ir::{Dialect, Ir, Op, Point, RegionBranch, Registry, ops};

use crate::llvm::PTR;
use crate::scf;

macro_rules! one_of {
    ($($case:literal)+) => { AttrRule::Is(|attr| matches!(choice(attr), $($case)|+), concat!("one of:", $(" ", $case),+)) };
}

const SYMBOLS: AttrRule =
    AttrRule::Is(|attr| all_items(attr, |item| item.as_symbol().is_some()), "an array of symbols");
const TYPES: AttrRule = AttrRule::Is(|attr| all_items(attr, |item| item.as_type().is_some()), "an array of types");
const FLAGS: AttrRule = AttrRule::Ints(mlirc_ir::Type::i1);
const MODIFIER: AttrRule = one_of!("defaultmod" "task");
const SCHEDULE: AttrRule = one_of!("static" "dynamic" "guided" "auto" "runtime");
const MEMORY_ORDER: AttrRule = one_of!("seq_cst" "acq_rel" "acquire" "release" "relaxed");
const SHARING: AttrRule = one_of!("private" "firstprivate");
const CONSTRUCT: AttrRule = one_of!("parallel" "loop" "sections" "taskgroup");
const BODY: &[&str] = &["body"];
/// The one block of a loop wrapper holds one op, and no terminator.
const WRAPPER: u32 = GRAPH | SINGLE_BLOCK;

/// The region of a team runs many times, as that of a parallel loop does.
const TEAM_EDGES: RegionBranch = RegionBranch {
    successors: |_, _, from| match from {
        Point::Parent => vec![Point::Region(0)],
        Point::Region(_) => vec![Point::Region(0), Point::Parent],
    },
    choose: None,
    ..scf::RUNS_ONCE
};

ops! {
    Omp;
    /// Runs its region on each thread of a new team.
    Parallel = "omp.parallel"
        => (allocate_vars* ANY, allocator_vars* ANY, if_expr? BOOL, num_threads? INT_OR_INDEX, private_vars* ANY, reduction_vars* PTR) -> ()
        [private_syms? SYMBOLS, private_needs_barrier? UNIT, proc_bind_kind? ATTR, reduction_mod? MODIFIER, reduction_byref? FLAGS, reduction_syms? SYMBOLS]
        { regions: BODY, traits: PARALLEL, parse: syntax::parse, print: syntax::print, verify: verify::construct, verify_symbols: verify::recipes }
    /// Shares the iterations of a loop among the team.
    Wsloop = "omp.wsloop"
        => (allocate_vars* ANY, allocator_vars* ANY, linear_vars* PTR, linear_step_vars* INT, private_vars* ANY, reduction_vars* PTR, schedule_chunk? INT_OR_INDEX) -> () [
        linear_var_types? TYPES, nowait? UNIT, order? ATTR, order_mod? ATTR, ordered? I64, private_syms? SYMBOLS, private_needs_barrier? UNIT,
        reduction_mod? MODIFIER, reduction_byref? FLAGS, reduction_syms? SYMBOLS, schedule_kind? SCHEDULE, schedule_mod? ATTR, schedule_simd? UNIT,
    ] { regions: BODY, traits: WRAPPER, parse: syntax::parse, print: syntax::print, verify: verify::construct, verify_symbols: verify::recipes }
    /// A loop whose iterations may share vector instructions.
    Simd = "omp.simd"
        => (aligned_vars* ANY, if_expr? BOOL, linear_vars* PTR, linear_step_vars* INT, nontemporal_vars* ANY, private_vars* ANY, reduction_vars* PTR) -> () [
        alignments? INT_ARRAY, linear_var_types? TYPES, order? ATTR, order_mod? ATTR, private_syms? SYMBOLS, private_needs_barrier? UNIT,
        reduction_mod? MODIFIER, reduction_byref? FLAGS, reduction_syms? SYMBOLS, safelen? I64, simdlen? I64,
    ] { regions: BODY, traits: WRAPPER, parse: syntax::parse, print: syntax::print, verify: verify::construct, verify_symbols: verify::recipes }
    /// The loops of the `wsloop`, `simd` or `taskloop` around it.
    LoopNest = "omp.loop_nest" => (lowers* INT_OR_INDEX, uppers* same("lowers"), steps* same("lowers")) -> ()
        [collapse_num_loops? I64, loop_inclusive? UNIT] {
        regions: BODY, traits: EQUAL_GROUPS, parents: &["omp.wsloop", "omp.simd", "omp.taskloop"],
        parse: syntax::parse_loop_nest, print: syntax::print_loop_nest, verify: verify::loop_nest,
    }
    /// Shares the `section` ops in it among the team.
    Sections = "omp.sections" => (allocate_vars* ANY, allocator_vars* ANY, private_vars* ANY, reduction_vars* PTR) -> ()
        [nowait? UNIT, private_syms? SYMBOLS, private_needs_barrier? UNIT, reduction_mod? MODIFIER, reduction_byref? FLAGS, reduction_syms? SYMBOLS]
        { regions: BODY, traits: SINGLE_BLOCK, parse: syntax::parse, print: syntax::print, verify: verify::construct, verify_symbols: verify::recipes }
    Section = "omp.section" => () -> () []
        { regions: BODY, parents: &["omp.sections"], syntax: "$body attr-dict", verify: verify::section }
    /// Runs on one thread of the team.
    Single = "omp.single" => (allocate_vars* ANY, allocator_vars* ANY, copyprivate_vars* PTR, private_vars* ANY) -> ()
        [copyprivate_syms? SYMBOLS, nowait? UNIT, private_syms? SYMBOLS, private_needs_barrier? UNIT]
        { regions: BODY, parse: syntax::parse, print: syntax::print, verify: verify::construct, verify_symbols: verify::recipes }
    /// Runs on thread 0.
    Master = "omp.master" => () -> () [] { regions: BODY, syntax: "$body attr-dict", verify: verify::construct }
    /// Runs on the thread of this number, or on thread 0.
    Masked = "omp.masked" => (filtered_thread_id? INT_OR_INDEX) -> () []
        { regions: BODY, parse: syntax::parse, print: syntax::print, verify: verify::construct }
    /// Runs while no other critical region of its name does.
    Critical = "omp.critical" => () -> () [name? FLAT_SYMBOL]
        { regions: BODY, syntax: "(? ( $name ) )? $body attr-dict", verify: verify::construct, verify_symbols: verify::critical }
    CriticalDeclare = "omp.critical.declare" => () -> () [sym_name: SYMBOL_NAME, hint? I64]
        { traits: SYMBOL, parse: syntax::parse, print: syntax::print }
    /// Runs in the order of the iterations of its `ordered` loop.
    OrderedRegion = "omp.ordered.region" => () -> () [par_level_simd? UNIT]
        { regions: BODY, parse: syntax::parse, print: syntax::print, verify: verify::construct }
    /// Work that any thread of the team may do later.
    Task = "omp.task" => (
        allocate_vars* ANY, allocator_vars* ANY, depend_vars* ANY, final_expr? BOOL, if_expr? BOOL, in_reduction_vars* ANY, priority? INT,
        private_vars* ANY, event_handle? ANY,
    ) -> () [
        depend_kinds? ARRAY, in_reduction_byref? FLAGS, in_reduction_syms? SYMBOLS, mergeable? UNIT, private_syms? SYMBOLS,
        private_needs_barrier? UNIT, untied? UNIT,
    ] { regions: BODY, parse: syntax::parse, print: syntax::print, verify: verify::construct, verify_symbols: verify::recipes }
    /// A loop that is cut into tasks.
    Taskloop = "omp.taskloop" => (
        allocate_vars* ANY, allocator_vars* ANY, final_expr? BOOL, grainsize? INT_OR_INDEX, if_expr? BOOL, in_reduction_vars* ANY,
        num_tasks? INT_OR_INDEX, priority? INT, private_vars* ANY, reduction_vars* PTR,
    ) -> () [
        grainsize_mod? ATTR, in_reduction_byref? FLAGS, in_reduction_syms? SYMBOLS, mergeable? UNIT, nogroup? UNIT, num_tasks_mod? ATTR,
        private_syms? SYMBOLS, private_needs_barrier? UNIT, reduction_mod? MODIFIER, reduction_byref? FLAGS, reduction_syms? SYMBOLS, untied? UNIT,
    ] { regions: BODY, traits: WRAPPER, parse: syntax::parse, print: syntax::print, verify: verify::construct, verify_symbols: verify::recipes }
    Taskgroup = "omp.taskgroup" => (allocate_vars* ANY, allocator_vars* ANY, task_reduction_vars* ANY) -> ()
        [task_reduction_byref? FLAGS, task_reduction_syms? SYMBOLS]
        { regions: BODY, parse: syntax::parse, print: syntax::print, verify: verify::construct }
    Taskwait = "omp.taskwait" => (depend_vars* ANY) -> () [depend_kinds? ARRAY, nowait? UNIT]
        { parse: syntax::parse, print: syntax::print }
    Taskyield = "omp.taskyield", Barrier = "omp.barrier" => () -> () [] { syntax: "attr-dict" }
    /// Does nothing, as OpenMP has it while cancellation is off.
    Cancel = "omp.cancel" => (if_expr? BOOL) -> () [cancel_directive: CONSTRUCT] { parse: syntax::parse, print: syntax::print }
    CancellationPoint = "omp.cancellation_point" => () -> () [cancel_directive: CONSTRUCT] { parse: syntax::parse, print: syntax::print }
    Flush = "omp.flush" => (variables* ANY) -> () [] { syntax: "(? ( $variables : type($variables) ) )? attr-dict" }
    /// Copies `x` to `v`.
    AtomicRead = "omp.atomic.read" => (x: PTR, v: PTR) -> () [element_type: TYPE, hint? I64, memory_order? MEMORY_ORDER]
        { parse: syntax::parse, print: syntax::print, verify: verify::atomic }
    AtomicWrite = "omp.atomic.write" => (x: PTR, expr: ANY) -> () [hint? I64, memory_order? MEMORY_ORDER]
        { parse: syntax::parse, print: syntax::print, verify: verify::atomic }
    /// Replaces `x` by what the region makes of it.
    AtomicUpdate = "omp.atomic.update" => (x: PTR) -> () [atomic_control? ATTR, hint? I64, memory_order? MEMORY_ORDER]
        { regions: BODY, traits: SINGLE_BLOCK, parse: syntax::parse, print: syntax::print, verify: verify::atomic }
    /// Does the read and the update or write in it as one step.
    AtomicCapture = "omp.atomic.capture" => () -> () [hint? I64, memory_order? MEMORY_ORDER]
        { regions: BODY, traits: SINGLE_BLOCK, terminator: Terminator::def, parse: syntax::parse, print: syntax::print, verify: verify::capture }
    /// The address of this thread's copy of a global.
    Threadprivate = "omp.threadprivate" => (sym_addr: PTR) -> (tls_addr: same("sym_addr")) []
        { syntax: "$sym_addr : type($sym_addr) -> type($tls_addr) attr-dict", verify_symbols: verify::threadprivate }
    /// How to make, fill and end a private copy.
    Private = "omp.private" => () -> () [sym_name: SYMBOL_NAME, r#type: TYPE, data_sharing_type: SHARING] {
        regions: &["init", "copy", "dealloc"], traits: ISOLATED | SYMBOL, parse: syntax::parse_private, print: syntax::print_private,
    }
    /// How to start and combine the partial results of a reduction.
    DeclareReduction = "omp.declare_reduction" => () -> () [sym_name: SYMBOL_NAME, r#type: TYPE, byref_element_type? TYPE] {
        regions: &["alloc", "init", "combiner", "atomic", "cleanup", "data_ptr_ptr"], traits: ISOLATED | SYMBOL,
        parse: syntax::parse_reduction, print: syntax::print_reduction,
    }
    Yield = "omp.yield" => (values* ANY) -> () [] {
        syntax: "(? ( $values : type($values) ) )? attr-dict", traits: PURE | TERMINATOR | RETURN_LIKE,
        parents: &["omp.loop_nest", "omp.atomic.update", "omp.private", "omp.declare_reduction"],
    }
    Terminator = "omp.terminator" => () -> () []
        { syntax: "attr-dict", traits: PURE | TERMINATOR | RETURN_LIKE, verify: verify::terminator }
    /// Made by the compiler: an `omp.parallel` without clauses. A size of 0 stands for the default.
    Team = "omp.team" => (size: INDEX) -> () [] {
        regions: BODY, syntax: "$size $body attr-dict", traits: PARALLEL | SINGLE_BLOCK, terminator: Terminator::def,
        region_branch: &TEAM_EDGES,
    }
    /// Made by the compiler: an `omp.task` without clauses, for which the runtime has made a record.
    Deferred = "omp.deferred" => (record: PTR, may_defer: BOOL) -> () [] {
        regions: BODY, syntax: "$record , $may_defer : type($record) $body attr-dict", traits: PARALLEL | SINGLE_BLOCK,
        terminator: Terminator::def, region_branch: &TEAM_EDGES,
    }
}

/// What the `openmp` attribute of an `async.launch` can be.
pub const TEAM: &str = "team";
pub const TASK: &str = "task";
/// How the names of the runtime's functions for OpenMP start.
pub const RUNTIME: &str = "__mlirc_omp_";
/// Those that wait for other threads. As `openmp.h` says, each takes `can_leave` last and returns whether to go on.
pub const WAITS: [&str; 6] = ["barrier", "ordered", "await_turn", "enter", "taskwait", "end_group"];

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("omp", Omp::defs()));
}

/// The ops of a region that leave it for the op that holds it.
pub fn exits(ir: &Ir, region: mlirc_ir::Region) -> Vec<Op> {
    let ends = ir.blocks(region).filter_map(|block| ir.last_op(block));
    ends.filter(|&end| ir.has_trait(end, RETURN_LIKE)).collect()
}

/// The type of the variable that an atomic read, write or update works on.
pub fn atomic_type(ir: &Ir, op: Op) -> Option<mlirc_ir::Type> {
    match Omp::of(ir, op)? {
        Omp::AtomicRead => AtomicRead(op).element_type(ir).as_type(),
        Omp::AtomicWrite => Some(ir.ty(AtomicWrite(op).expr(ir))),
        Omp::AtomicUpdate => Some(ir.ty(*ir.args(ir.entry(ir.region(op, 0))?).first()?)),
        _ => None,
    }
}
