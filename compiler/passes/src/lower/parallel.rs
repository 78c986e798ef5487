//! Lowers `scf.parallel` and `scf.forall`: to the thread pool where that pays, and else to `scf.for`.
//!
//! A loop on the pool becomes a function of a run of iterations and an `async.launch` of it. Loops that
//! print stay in order, and so do reductions whose result would depend on how they are cut.

use mlirc_analysis::layout;
use mlirc_dialects::internal::{ITERATION_WORK, SEQUENTIAL, THREADED};
use mlirc_kernels::cost::SCALAR_TASK_WORK;
use mlirc_kernels::work;
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Failure, Outcome, Rewriter};
use mlirc_transform::index::trip_count;
use mlirc_transform::outline::Outliner;
use std::cell::RefCell;

use mlirc_dialects::arith::Arith;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::{self, Parallel, Scf, ScfBuild};
use mlirc_dialects::{Build, asynchronous, eh, vector};
use mlirc_ir::{Attr, Block, Builder, Ir, Mapping, Op, Result, Type, Value, traits};

/// Leading dimensions are joined until they have this many iterations to share out.
const ENOUGH_TASKS: i64 = 32;
/// A reduction is cut into this many parts, whatever the number of threads.
const PARTS: i64 = 64;

pub fn lower_parallel_loops(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let outliner = RefCell::new(Outliner::new(ir, root));
    let context = RefCell::new(context);
    let on_pool = |rewriter: &mut Rewriter<'_>, op| {
        let context = &mut context.borrow_mut();
        let wanted = THREADED.is_on(rewriter, op) || context.options.opt_level >= 2;
        if !wanted || !context.target.has_threads || SEQUENTIAL.is_on(rewriter, op) {
            return Err(Failure::GaveUp);
        }
        let op = Parallel::of(rewriter, op).ok_or(Failure::GaveUp)?;
        to_pool(rewriter, op, &mut outliner.borrow_mut(), context)
    };
    let is_legal = |ir: &Ir, op| !matches!(Scf::of(ir, op), Some(Scf::Parallel | Scf::Forall));
    Conversion::new(&is_legal, &[&from_forall, &on_pool, &to_loops]).run(ir, root)
}

fn from_forall(rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
    let forall = scf::Forall::of(rewriter, op).ok_or(Failure::GaveUp)?;
    if !rewriter.results(op).is_empty() {
        return Err(Failure::GaveUp);
    }
    let bounds = [(forall.lowers(rewriter), 0), (forall.uppers(rewriter), 1), (forall.steps(rewriter), 1)];
    let [lowers, uppers, steps] = bounds.map(|(list, once)| {
        let list = if list.is_empty() { vec![once.into()] } else { list };
        list.into_iter().map(|bound| rewriter.materialize(bound)).collect::<Vec<_>>()
    });
    let body = rewriter.body(op);
    let rank = forall.rank(rewriter);
    let parallel =
        rewriter.parallel(&lowers, &uppers, &steps, |builder, counters| _ = inline(builder, body, &counters[..rank]));
    SEQUENTIAL.copy(rewriter, op, parallel.0);
    rewriter.erase_op(op);
    Ok(())
}

/// Moves the ops of `block` to the builder's point, and returns what its terminator passed on.
fn inline(builder: &mut Builder<'_>, block: Block, arguments: &[Value]) -> Vec<Value> {
    let end = builder.terminator(block);
    builder.ir.inline_block(block, arguments, builder.point);
    let passed = builder.operands(end).to_vec();
    builder.erase(end);
    passed
}

fn to_loops(rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
    let op = Parallel::of(rewriter, op).ok_or(Failure::GaveUp)?;
    let dimensions = work::dimensions(rewriter, op);
    let inits = op.inits(rewriter);
    let results = nest(rewriter, op, &dimensions, &[], &inits);
    rewriter.replace(op.0, &results);
    Ok(())
}

/// Loops over the `rest` of the dimensions around the body of `op`, which is moved.
fn nest(
    builder: &mut Builder<'_>,
    op: Parallel,
    rest: &[[Value; 3]],
    counters: &[Value],
    partial: &[Value],
) -> Vec<Value> {
    if let Some((&[lower, upper, step], rest)) = rest.split_first() {
        return builder.for_loop(lower, upper, step, partial, |builder, counter, partial| {
            nest(builder, op, rest, &[counters, &[counter]].concat(), partial)
        });
    }
    let body = builder.body(op.0);
    let reduce = builder.terminator(body);
    builder.ir.inline_block(body, counters, builder.point);
    let combine = |(at, &so_far): (usize, &Value)| {
        let block = builder.entry(builder.region(reduce, at)).expect("a reduction has a block");
        builder.clone_body(block, &mut Mapping::of(builder.args(block), &[so_far, builder.operand(reduce, at)]))[0]
    };
    let combined = partial.iter().enumerate().map(combine).collect();
    builder.erase(reduce);
    combined
}

/// The op of each reduction, if all give the same result however they are grouped.
fn exact_reductions(ir: &Ir, op: Parallel) -> Option<Vec<Arith>> {
    use Arith::*;
    let kind = |&region| {
        let block = ir.entry(region)?;
        if ir.ops(block).count() != 2 {
            return None;
        }
        let combine = ir.defining_op(ir.operand(ir.terminator(block), 0))?;
        let takes_both = ir.args(block).iter().all(|argument| ir.operands(combine).contains(argument));
        Arith::of(ir, combine).filter(|kind| {
            takes_both && matches!(kind, AddI | MulI | XorI | AndI | OrI | MinSI | MaxSI | MinUI | MaxUI)
        })
    };
    ir.regions(ir.terminator(ir.body(op.0))).iter().map(kind).collect()
}

fn to_pool(rewriter: &mut Rewriter<'_>, op: Parallel, outliner: &mut Outliner, context: &mut Context<'_>) -> Outcome {
    let forced = THREADED.is_on(rewriter, op.0);
    let inside = rewriter.walk(op.0);
    let (loc, is_narrow) = (rewriter.loc, layout::index_bits(rewriter, op.0, context.target) < 64);
    let mut refuse = |reason: &str| {
        context.remark(loc, || format!("this parallel loop stays on one thread: {reason}"));
        Failure::GaveUp
    };
    if inside
        .iter()
        .any(|&inner| vector::Print::of(rewriter, inner).is_some() || eh::Print::of(rewriter, inner).is_some())
    {
        return Err(refuse("it prints"));
    }
    let reductions = exact_reductions(rewriter, op)
        .ok_or_else(|| refuse("its result would depend on the order of the reduction"))?;
    let lower = work::dimensions(rewriter, op)[0][0];
    if is_narrow && !forced && rewriter.constant_int(lower).is_none_or(|lower| lower < 0) {
        return Err(refuse("it may have more trips than an index can count"));
    }
    let space = Space::of(rewriter, op, is_narrow);
    let grain = if forced { rewriter.index(1) } else { space.grain(rewriter, op) };
    if rewriter
        .constant_int(space.count)
        .zip(rewriter.constant_int(grain))
        .is_some_and(|(count, grain)| count < 2 * grain)
    {
        return Err(if forced { Failure::GaveUp } else { refuse("it is too small") });
    }
    for &inner in &inside[1..] {
        if rewriter.has_trait(inner, traits::PARALLEL) {
            SEQUENTIAL.mark(rewriter, inner);
        }
    }
    // A partial result may overflow where the whole does not.
    for combine in rewriter.walk(rewriter.terminator(rewriter.body(op.0))) {
        rewriter.set_attr(combine, "overflowFlags", None);
    }
    if !forced {
        context.remark(loc, || "this parallel loop runs on the thread pool".into());
    }
    let results = if reductions.is_empty() {
        launch(rewriter, outliner, space.count, grain, |builder, begin, end| {
            _ = space.run(builder, op, begin, end, &[])
        });
        Vec::new()
    } else {
        reduce_in_parts(rewriter, outliner, op, &space, grain, &reductions)
    };
    rewriter.replace(op.0, &results);
    Ok(())
}

/// The iterations of a loop, with its leading dimensions numbered as one.
struct Space {
    dimensions: Vec<[Value; 3]>,
    /// Of the leading dimensions.
    trips: Vec<Value>,
    count: Value,
}

impl Space {
    fn of(builder: &mut Builder<'_>, op: Parallel, is_narrow: bool) -> Space {
        let dimensions = work::dimensions(builder, op);
        let mut trips = Vec::new();
        let mut count = builder.index(1);
        for &[lower, upper, step] in &dimensions[..(dimensions.len() - 1).max(1)] {
            if builder.constant_int(count).is_some_and(|count| count >= ENOUGH_TASKS) {
                break;
            }
            let own = trip_count(builder, lower, upper, step);
            let factors = builder.constant_int(count).zip(builder.constant_int(own));
            let fits = factors.is_some_and(|(count, own)| own >= 0 && count.saturating_mul(own) <= i32::MAX.into());
            if is_narrow && !trips.is_empty() && !fits {
                break;
            }
            trips.push(own);
            count = builder.muli(count, own);
        }
        Space { dimensions, trips, count }
    }

    /// How many of the numbered iterations make a task.
    fn grain(&self, builder: &mut Builder<'_>, op: Parallel) -> Value {
        let mut each = match ITERATION_WORK.get(builder, op.0) {
            Some(work) => builder.index(work.min(SCALAR_TASK_WORK)),
            None => work::estimate(builder, builder.body(op.0), op.0),
        };
        for &[lower, upper, step] in &self.dimensions[self.trips.len()..] {
            let trips = trip_count(builder, lower, upper, step);
            each = work::saturating_product(builder, each, trips);
        }
        let one = builder.index(1);
        let task = builder.index(SCALAR_TASK_WORK);
        let each = builder.maxsi(each, one);
        let grain = builder.divsi(task, each);
        builder.maxsi(grain, one)
    }

    fn run(&self, builder: &mut Builder<'_>, op: Parallel, begin: Value, end: Value, inits: &[Value]) -> Vec<Value> {
        let one = builder.index(1);
        builder.for_loop(begin, end, one, inits, |builder, mut number, partial| {
            let mut counters = vec![number; self.trips.len()];
            for (dim, &trips) in self.trips.iter().enumerate().rev() {
                let position = if dim == 0 { number } else { builder.remsi(number, trips) };
                if dim > 0 {
                    number = builder.divsi(number, trips);
                }
                let [lower, _, step] = self.dimensions[dim];
                let distance = builder.muli(position, step);
                counters[dim] = builder.addi(lower, distance);
            }
            nest(builder, op, &self.dimensions[self.trips.len()..], &counters, partial)
        })
    }
}

/// Has the pool call `body(begin, end)` for runs of the numbers below `count`.
fn launch(
    builder: &mut Builder<'_>,
    outliner: &mut Outliner,
    count: Value,
    grain: Value,
    body: impl FnOnce(&mut Builder<'_>, Value, Value),
) {
    let holder = scf::ExecuteRegion::build(builder, &[], None).0;
    builder.fill_region(holder, 0, &[Type::index(); 2], |builder, run| {
        body(builder, run[0], run[1]);
        builder.yield_values(&[]);
    });
    let task = outliner.outline(builder, holder, "parallel");
    builder.erase(holder);
    let callee = Attr::symbol(builder.symbol_name(task.function.0).expect("an outlined function has a name"));
    let error =
        asynchronous::Launch::build(builder, count, grain, &task.captures, eh::error_type(), callee, None, None)
            .error(builder);
    eh::Propagate::build(builder, error);
}

fn reduce_in_parts(
    builder: &mut Builder<'_>,
    outliner: &mut Outliner,
    op: Parallel,
    space: &Space,
    grain: Value,
    kinds: &[Arith],
) -> Vec<Value> {
    let inits = op.inits(builder);
    let [zero, one, parts] = [0, 1, PARTS].map(|n| builder.index(n));
    let slots: Vec<Value> = inits.iter().map(|&init| builder.owned_alloc(&[PARTS.into()], builder.ty(init))).collect();
    let even = builder.divsi(space.count, parts);
    let length = builder.addi(even, one);
    let parts_in_task = builder.divsi(grain, length);
    launch(builder, outliner, parts, parts_in_task, |builder, first, last| {
        builder.for_range(first, last, one, |builder, part| {
            let begin = builder.muli(part, length);
            let rest = builder.subi(space.count, begin);
            let own_length = builder.minsi(length, rest);
            let end = builder.addi(begin, own_length);
            let neutral = |(&init, kind): (&Value, &Arith)| match kind {
                Arith::AddI | Arith::XorI => builder.zero(builder.ty(init)),
                Arith::MulI => builder.int(1, builder.ty(init)),
                _ => init,
            };
            let neutrals: Vec<Value> = inits.iter().zip(kinds).map(neutral).collect();
            for (value, &slot) in space.run(builder, op, begin, end, &neutrals).into_iter().zip(&slots) {
                builder.store(value, slot, &[part]);
            }
        })
    });
    builder.for_loop(zero, parts, one, &inits, |builder, part, totals| {
        let add_part = |at: usize| {
            let value = builder.load(slots[at], &[part]);
            builder.binary(kinds[at].def(), totals[at], value)
        };
        (0..kinds.len()).map(add_part).collect()
    })
}
