//! Tasks, task loops and task groups.
//!
//! ```text
//! omp.task private(%x -> %own) depend(...) { work }   =>   %task = call @__mlirc_omp_task(bytes of %own)
//!                                                          copy %x into %task; call @__mlirc_omp_depend(%task, ...)
//!                                                          omp.deferred %task, %may_defer { work }
//! ```
//!
//! The creator fills the private copies, so they live in the runtime's record of the task and not on a stack.

use mlirc_dialects::Build;
use mlirc_dialects::arith;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::omp::{self, Omp};
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Attr, Builder, Ir, Op, Type, Value};

use super::sharing::Room;
use super::{Lowering, size_in_bytes};

/// How many tasks a loop that says nothing is cut into, for each thread of the team.
const TASKS_PER_THREAD: i64 = 10;

/// Whether tasks inside `op` may take part in a reduction of its.
pub(super) fn reduces_over_tasks(ir: &Ir, op: Op) -> bool {
    ir.attr(op, "reduction_mod").is_some_and(|modifier| omp::choice(modifier) == "task")
        || !omp::group(ir, op, "task_reduction_vars").is_empty()
        || (Omp::of(ir, op) == Some(Omp::Taskloop) && !omp::group(ir, op, "reduction_vars").is_empty())
}

/// A tensor has no life beyond its uses, so a task that takes one from outside cannot be put off.
fn uses_outer_tensor(ir: &Ir, op: Op) -> bool {
    ir.captures(op).into_iter().any(|value| ir.ty(value).is_tensor())
}

impl Lowering {
    /// Makes a task with the clauses of `op`.
    pub(super) fn task(&mut self, builder: &mut Builder<'_>, op: Op, body: impl FnOnce(&mut Self, &mut Builder<'_>)) {
        let clause = |builder: &mut Builder<'_>, name, default| {
            omp::group(builder, op, name).pop().unwrap_or_else(|| builder.bool(default))
        };
        // Without these it runs at once, and has its copies on its own stack.
        let fields = self.private_room(builder, op).filter(|_| !uses_outer_tensor(builder, op));
        let bytes = size_in_bytes(builder, fields.unwrap_or(Type::structure(&[])));
        let is_final = clause(builder, "final_expr", false);
        let is_final = builder.convert(is_final, Type::i32(), false);
        let record = self.call_for(builder, "task", &[bytes, is_final], Type::ptr());
        let room = fields.map(|fields| Room { address: record, fields, taken: 0 });
        let filled = room.map(|room| self.make_privates(builder, op, Some(room)));
        self.add_dependences(builder, op, record);
        let may_defer = if filled.is_some() { clause(builder, "if_expr", true) } else { builder.bool(false) };
        let deferred = omp::Deferred::build(builder, record, may_defer);
        builder.fill_region(deferred.0, 0, &[], |builder, _| {
            let creator_takes_stack = self.takes_stack;
            let mut copies = filled.unwrap_or_else(|| self.make_privates(builder, op, None));
            copies.extend(self.start_reductions(builder, op));
            body(self, builder);
            self.end_copies(builder, op, &copies);
            omp::Terminator::build(builder);
            self.takes_stack = creator_takes_stack;
        });
    }

    /// Any kind but `in` counts as a write, and all variables that are no pointers count as one. Both only add order.
    fn add_dependences(&mut self, builder: &mut Builder<'_>, op: Op, record: Value) {
        let kinds = builder.attr(op, "depend_kinds").and_then(Attr::as_array).unwrap_or_default();
        let writes = |at: usize| kinds.get(at).is_none_or(|&kind| omp::choice(kind) != "taskdependin");
        let mut accesses: Vec<(Value, bool)> =
            omp::group(builder, op, "depend_vars").into_iter().zip((0..).map(writes)).collect();
        accesses.sort_by_key(|&(_, writes)| !writes);
        for (variable, writes) in accesses {
            let address = if builder.ty(variable) == Type::ptr() { variable } else { builder.llvm_zero(Type::ptr()) };
            let writes = builder.int(writes.into(), Type::i32());
            self.call(builder, "depend", &[record, address, writes]);
        }
    }

    /// Waits after `body` for the tasks that it has made, and their descendants.
    pub(super) fn in_group(&mut self, builder: &mut Builder<'_>, body: impl FnOnce(&mut Self, &mut Builder<'_>)) {
        let group = self.call_for(builder, "begin_group", &[], Type::ptr());
        body(self, builder);
        self.wait(builder, "end_group", &[group]);
    }

    /// Does `run(begin, end)` in a task for each part of the numbers below `count`.
    pub(super) fn task_loop(
        &mut self,
        builder: &mut Builder<'_>,
        op: omp::Taskloop,
        count: Value,
        run: impl FnOnce(&mut Self, &mut Builder<'_>, Value, Value),
    ) {
        let make_tasks = |this: &mut Self, builder: &mut Builder<'_>| {
            let Parts { tasks, length, longer } = this.parts(builder, op, count);
            let [zero, one] = [0, 1].map(|number| builder.int(number, Type::i64()));
            builder.for_range(zero, tasks, one, |builder, number| {
                let next = builder.addi(number, one);
                let [begin, end] = [number, next].map(|number| {
                    let even = builder.muli(number, length);
                    let extra = builder.minsi(number, longer);
                    let start = builder.addi(even, extra);
                    builder.minsi(start, count)
                });
                this.task(builder, op.0, |this, builder| run(this, builder, begin, end));
            });
        };
        if op.nogroup(builder).is_some() { make_tasks(self, builder) } else { self.in_group(builder, make_tasks) }
    }

    fn parts(&mut self, builder: &mut Builder<'_>, op: omp::Taskloop, count: Value) -> Parts {
        let [zero, one] = [0, 1].map(|number| builder.int(number, Type::i64()));
        let positive = |builder: &mut Builder<'_>, number| {
            let number = builder.convert(number, Type::i64(), true);
            builder.maxsi(number, one)
        };
        let wanted = match (op.grainsize(builder), op.num_tasks(builder)) {
            (Some(grain), _) if op.grainsize_mod(builder).is_some() => {
                let length = positive(builder, grain);
                let tasks = builder.binary(arith::CeilDivSI::def(), count, length);
                return Parts { tasks, length, longer: zero };
            }
            (Some(grain), _) => {
                let grain = positive(builder, grain);
                builder.divsi(count, grain)
            }
            (None, Some(tasks)) => tasks,
            (None, None) => {
                let threads = self.call_for(builder, "threads", &[], Type::i64());
                let each = builder.int(TASKS_PER_THREAD, Type::i64());
                builder.muli(threads, each)
            }
        };
        let wanted = positive(builder, wanted);

        let tasks = builder.minsi(wanted, count);
        Parts { tasks, length: builder.divsi(count, wanted), longer: builder.remsi(count, wanted) }
    }
}

/// A loop as `tasks` parts of `length` iterations, of which the first `longer` have one more.
struct Parts {
    tasks: Value,
    length: Value,
    longer: Value,
}
