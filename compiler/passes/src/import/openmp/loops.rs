//! Loops and sections. The iterations of the collapsed loops are numbered from 0, and the runtime hands each thread
//! runs of those numbers. A run is walked row by row, so that the innermost loop divides nothing and can be vectorised.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::omp::{self, Omp};
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Attr, Builder, NewOp, Op, Type, Value};

use super::{Lowering, inline};

/// As `openmp.h` has them.
const SCHEDULES: [&str; 5] = ["static", "dynamic", "guided", "auto", "runtime"];
/// The size of `struct loop` in `i64`s. It starts with the two ends of the current run.
const LOOP_WORDS: u64 = 8;

struct Schedule {
    kind: &'static str,
    chunk: Option<Value>,
    is_ordered: bool,
}

struct Dimension {
    lower: Value,
    step: Value,
    /// An `i64`.
    trips: Value,
}

/// A variable that is `start + step * n` in iteration `n`.
struct Linear {
    original: Value,
    slot: Value,
    start: Value,
    step: Value,
}

impl Lowering {
    pub(super) fn wrapped_loop(&mut self, builder: &mut Builder<'_>, op: Op) {
        let inner = |&op: &Op| builder.first_op(builder.body(op)).filter(|_| omp::LoopNest::of(builder, op).is_none());
        let mut wrappers: Vec<Op> = std::iter::successors(Some(op), inner).collect();
        let nest = omp::LoopNest(wrappers.pop().expect("a wrapper holds a loop"));
        let space = Space::of(builder, nest);
        if let Some(simd) = wrappers.iter().find_map(|&wrapper| omp::Simd::of(builder, wrapper)) {
            super::simd::relax_reductions(builder, simd);
        }
        if let Some(taskloop) = omp::Taskloop::of(builder, op) {
            return self.task_loop(builder, taskloop, space.count, |this, builder, begin, end| {
                this.with_wrappers(builder, &wrappers[1..], nest, |_, builder, linears| {
                    space.run(builder, linears, begin, end);
                });
            });
        }
        let Some(wsloop) = omp::Wsloop::of(builder, op) else {
            return self.with_wrappers(builder, &wrappers, nest, |_, builder, linears| {
                let zero = builder.zero(Type::i64());
                space.run(builder, linears, zero, space.count);
            });
        };
        self.with_wrappers(builder, &wrappers, nest, |this, builder, linears| {
            // The last iteration writes to variables that the other threads have yet to read.
            if !linears.is_empty() || wrappers.iter().any(|&own| builder.attr(own, "private_needs_barrier").is_some()) {
                this.wait(builder, "barrier", &[]);
            }
            let schedule = Schedule {
                kind: wsloop.schedule_kind(builder).map_or("static", omp::choice),
                chunk: wsloop.schedule_chunk(builder),
                is_ordered: wsloop.ordered(builder).is_some(),
            };
            this.share(builder, space.count, &schedule, |builder, begin, end| space.run(builder, linears, begin, end));
        });
        self.closing_barrier(builder, op);
    }

    /// Does `body` between the start and the end of the private and linear variables of `wrappers`.
    fn with_wrappers(
        &mut self,
        builder: &mut Builder<'_>,
        wrappers: &[Op],
        nest: omp::LoopNest,
        body: impl FnOnce(&mut Self, &mut Builder<'_>, &[Linear]),
    ) {
        let copies: Vec<_> = wrappers.iter().map(|&wrapper| self.make_copies(builder, wrapper)).collect();
        let linears: Vec<Linear> = wrappers.iter().flat_map(|&wrapper| self.linears(builder, wrapper, nest)).collect();
        body(self, builder, &linears);
        for (&wrapper, copies) in wrappers.iter().zip(&copies).rev() {
            self.end_copies(builder, wrapper, copies);
        }
    }

    pub(super) fn sections(&mut self, builder: &mut Builder<'_>, op: Op) {
        let body = builder.body(op);
        let sections: Vec<Op> =
            builder.ops(body).filter(|&inner| Omp::of(builder, inner) == Some(Omp::Section)).collect();
        for &section in &sections {
            for (own, outer) in
                builder.args(builder.body(section)).to_vec().into_iter().zip(builder.args(body).to_vec())
            {
                builder.replace_uses(own, outer);
            }
        }
        let copies = self.make_copies(builder, op);
        if builder.attr(op, "private_needs_barrier").is_some() {
            self.wait(builder, "barrier", &[]);
        }
        let count = builder.int(sections.len() as i64, Type::i64());
        let schedule = Schedule { kind: "dynamic", chunk: None, is_ordered: false };
        self.share(builder, count, &schedule, |builder, begin, _| {
            for (&section, number) in sections.iter().zip(0..) {
                let number = builder.int(number, Type::i64());
                let is_chosen = builder.cmpi(IntPredicate::Eq, begin, number);
                builder.if_then(is_chosen, |builder| super::inline_body(builder, section));
            }
        });
        self.end_copies(builder, op, &copies);
        self.closing_barrier(builder, op);
    }

    /// Does `run(begin, end)` for each run of the numbers below `count` that falls to this thread.
    fn share(
        &mut self,
        builder: &mut Builder<'_>,
        count: Value,
        schedule: &Schedule,
        run: impl FnOnce(&mut Builder<'_>, Value, Value),
    ) {
        let state = self.slot(builder, Type::array(LOOP_WORDS, Type::i64()));
        let kind = SCHEDULES.iter().position(|&kind| kind == schedule.kind).expect("a verified schedule");
        let [kind, is_ordered] =
            [kind as i64, schedule.is_ordered.into()].map(|number| builder.int(number, Type::i32()));
        let chunk = schedule.chunk.unwrap_or_else(|| builder.zero(Type::i64()));
        let chunk = builder.convert(chunk, Type::i64(), true);
        self.call(builder, "loop", &[state, count, chunk, kind, is_ordered]);
        let has_run = |builder: &mut Builder<'_>, _: &[Value]| {
            let found = self.call_for(builder, "next", &[state], Type::i32());
            let zero = builder.zero(Type::i32());
            builder.cmpi(IntPredicate::Ne, found, zero)
        };
        builder.while_loop(&[], has_run, |builder, _| {
            let second = builder.gep(state, Type::i64(), &[1.into()], true);
            let [begin, end] = [state, second].map(|address| builder.llvm_load(address, Type::i64(), None));
            run(builder, begin, end);
            Vec::new()
        });
    }

    fn linears(&mut self, builder: &mut Builder<'_>, wrapper: Op, nest: omp::LoopNest) -> Vec<Linear> {
        let types = builder.attr(wrapper, "linear_var_types").and_then(Attr::as_array).unwrap_or_default();
        let [variables, steps] = ["linear_vars", "linear_step_vars"].map(|name| omp::group(builder, wrapper, name));
        let mut linears = Vec::new();
        for ((original, step), ty) in variables.into_iter().zip(steps).zip(types.iter().filter_map(|ty| ty.as_type())) {
            let slot = self.slot(builder, ty);
            builder.replace_uses_if(original, slot, |ir, user| ir.contains(nest.0, user.op));
            let start = builder.llvm_load(original, ty, None);
            let step = builder.convert(step, ty, true);
            linears.push(Linear { original, slot, start, step });
        }
        linears
    }
}

/// The iterations of a nest.
struct Space {
    nest: omp::LoopNest,
    dimensions: Vec<Dimension>,
    collapsed: usize,
    /// The product of the trips of the collapsed loops.
    count: Value,
}

impl Space {
    fn of(builder: &mut Builder<'_>, nest: omp::LoopNest) -> Space {
        let dimensions = dimensions(builder, nest);
        let collapsed = nest.collapse_num_loops(builder).and_then(Attr::as_i64).unwrap_or(1) as usize;
        let count =
            dimensions[1..collapsed].iter().fold(dimensions[0].trips, |count, own| builder.muli(count, own.trips));
        Space { nest, dimensions, collapsed, count }
    }

    fn run(&self, builder: &mut Builder<'_>, linears: &[Linear], begin: Value, end: Value) {
        let (shared, rest) = self.dimensions.split_at(self.collapsed);
        walk_run(builder, shared, begin, end, &mut |builder, number, counters| {
            linears.iter().for_each(|linear| linear.set(builder, number));
            walk_all(builder, rest, counters, self.nest);
        });
        if !linears.is_empty() {
            let reaches_end = builder.cmpi(IntPredicate::Eq, end, self.count);
            let has_run = builder.cmpi(IntPredicate::Slt, begin, end);
            let ran_last = builder.andi(reaches_end, has_run);
            builder.if_then(ran_last, |builder| linears.iter().for_each(|linear| linear.copy_out(builder)));
        }
    }
}

impl Linear {
    fn set(&self, builder: &mut Builder<'_>, number: Value) {
        let value = advance(builder, self.start, self.step, number);
        builder.llvm_store(value, self.slot, None);
    }

    fn copy_out(&self, builder: &mut Builder<'_>) {
        let value = builder.llvm_load(self.slot, builder.ty(self.start), None);
        builder.llvm_store(value, self.original, None);
    }
}

/// `start + step * times`, in the type of `start`.
fn advance(builder: &mut Builder<'_>, start: Value, step: Value, times: Value) -> Value {
    let times = builder.convert(times, builder.ty(start), true);
    let distance = builder.muli(times, step);
    builder.addi(start, distance)
}

fn dimensions(builder: &mut Builder<'_>, nest: omp::LoopNest) -> Vec<Dimension> {
    let is_inclusive = nest.loop_inclusive(builder).is_some();
    let bounds = nest.lowers(builder).into_iter().zip(nest.uppers(builder)).zip(nest.steps(builder));
    let dimension = |((lower, upper), step)| {
        let trips = trip_count(builder, [lower, upper, step], is_inclusive);
        Dimension { lower, step, trips }
    };
    bounds.map(dimension).collect()
}

/// Bounds are signed, and a step may be negative. The distance between the bounds is unsigned, so it cannot overflow.
fn trip_count(builder: &mut Builder<'_>, bounds: [Value; 3], is_inclusive: bool) -> Value {
    let [lower, upper, step] = bounds.map(|bound| builder.convert(bound, Type::i64(), true));
    let [zero, one] = [0, 1].map(|number| builder.int(number, Type::i64()));
    let descends = builder.cmpi(IntPredicate::Slt, step, zero);
    let negated = builder.subi(zero, step);
    let stride = builder.select(descends, negated, step);
    let low = builder.select(descends, upper, lower);
    let high = builder.select(descends, lower, upper);
    let runs = builder.cmpi(if is_inclusive { IntPredicate::Sle } else { IntPredicate::Slt }, low, high);
    let distance = builder.subi(high, low);
    let reach = if is_inclusive { distance } else { builder.subi(distance, one) };
    let further = builder.binary(arith::DivUI::def(), reach, stride);
    let trips = builder.addi(further, one);
    builder.select(runs, trips, zero)
}

type Body<'a> = &'a mut dyn FnMut(&mut Builder<'_>, Value, &[Value]);

/// Does `body(number, counters)` for the iterations from `begin` up to `end`.
fn walk_run(builder: &mut Builder<'_>, dimensions: &[Dimension], begin: Value, end: Value, body: Body<'_>) {
    let (last, outer) = dimensions.split_last().expect("a nest has a loop");
    if outer.is_empty() {
        return walk_row(builder, last, begin, end, |builder, number, counter| body(builder, number, &[counter]));
    }
    let is_unfinished = |builder: &mut Builder<'_>, at: &[Value]| builder.cmpi(IntPredicate::Slt, at[0], end);
    builder.while_loop(&[begin], is_unfinished, |builder, at| {
        let first = builder.remsi(at[0], last.trips);
        let row_start = builder.subi(at[0], first);
        let left = builder.subi(end, row_start);
        let stop = builder.minsi(left, last.trips);
        let mut row = builder.divsi(at[0], last.trips);
        let mut counters = Vec::new();
        for dimension in outer.iter().rev() {
            let position = builder.remsi(row, dimension.trips);
            counters.insert(0, advance(builder, dimension.lower, dimension.step, position));
            row = builder.divsi(row, dimension.trips);
        }
        walk_row(builder, last, first, stop, |builder, position, counter| {
            let number = builder.addi(row_start, position);
            body(builder, number, &[&counters[..], &[counter]].concat());
        });
        vec![builder.addi(row_start, stop)]
    });
}

/// Does `body(position, counter)` for the positions of one loop from `begin` up to `end`.
fn walk_row(
    builder: &mut Builder<'_>,
    dimension: &Dimension,
    begin: Value,
    end: Value,
    body: impl FnOnce(&mut Builder<'_>, Value, Value),
) {
    let one = builder.int(1, Type::i64());
    let first = advance(builder, dimension.lower, dimension.step, begin);
    builder.for_loop(begin, end, one, &[first], |builder, position, counter| {
        body(builder, position, counter[0]);
        // Only the step after the last iteration can overflow, and nothing uses that. LLVM needs to know, to vectorise.
        let parts = NewOp::new(&[counter[0], dimension.step], &[builder.ty(first)]);
        let next =
            builder.insert(arith::AddI::def(), parts.attr("overflowFlags", Attr::dialect("arith.overflow", "nsw")));
        vec![builder.result(next)]
    });
}

/// The loops that are not collapsed, around the body of `nest`.
fn walk_all(builder: &mut Builder<'_>, dimensions: &[Dimension], counters: &[Value], nest: omp::LoopNest) {
    let Some((dimension, rest)) = dimensions.split_first() else {
        inline(builder, builder.region(nest.0, 0), counters, &[]);
        return;
    };
    let zero = builder.zero(Type::i64());
    walk_row(builder, dimension, zero, dimension.trips, |builder, _, counter| {
        walk_all(builder, rest, &[counters, &[counter]].concat(), nest);
    });
}
