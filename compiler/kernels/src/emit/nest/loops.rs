//! Loops over the dimensions of a nest, and the division of work among threads.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Value};
use mlirc_transform::index::{ceil_div_value, delinearize};

use super::Nest;
use crate::cost::VECTOR_TASK_WORK;
use crate::{Tuning, ceil_div};

/// More tasks would balance no better.
const MOST_TASKS: i64 = 64;

/// Calls `body` with the start and length of pieces of `0..extent`, as tasks of the pool if `cost` pays
/// for that. Pieces are multiples of `granule` and depend on sizes alone. Returns whether there are tasks.
pub(crate) fn in_chunks(
    builder: &mut Builder<'_>,
    tuning: Tuning<'_>,
    extent: Value,
    granule: i64,
    cost: Value,
    body: &mut dyn FnMut(&mut Builder<'_>, Value, Value),
) -> bool {
    let cut = TaskSplit { repeats: builder.index(1), extent, granule };
    cut.share(builder, tuning, cost, &mut |builder, _, first, count| body(builder, first, count))
}

/// A loop of `extent` that runs a constant number of times, `repeats`, and may be cut at multiples of `granule`.
#[derive(Clone, Copy)]
pub(super) struct TaskSplit {
    pub repeats: Value,
    pub extent: Value,
    pub granule: i64,
}

impl TaskSplit {
    /// As [`in_chunks`], with the number of the repeat first.
    pub fn share(
        &self,
        builder: &mut Builder<'_>,
        tuning: Tuning<'_>,
        cost: Value,
        body: &mut dyn FnMut(&mut Builder<'_>, Value, Value, Value),
    ) -> bool {
        let zero = builder.index(0);
        let one = builder.index(1);
        let TaskSplit { repeats, extent, granule } = *self;
        let times = builder.constant_int(repeats).expect("the repeats are a constant").max(1);
        let known = builder.constant_int(extent).zip(builder.constant_int(cost));
        // A power of two shares out evenly among the usual numbers of threads.
        let known_tasks = known.map(|(extent, cost)| {
            1 << (cost / VECTOR_TASK_WORK).min((extent / granule).saturating_mul(times)).clamp(1, MOST_TASKS).ilog2()
        });
        if !tuning.target.has_threads || known_tasks == Some(1) {
            in_pieces(builder, repeats, 1, &mut |builder, repeat, _| body(builder, repeat, zero, extent));
            return false;
        }
        let chunk = if let Some(((extent, _), tasks)) = known.zip(known_tasks) {
            let unit = granule.min(64);
            builder.index(ceil_div(ceil_div(extent, ceil_div(tasks, times)), unit) * unit)
        } else {
            let [task_cost, most, granule] =
                [VECTOR_TASK_WORK, ceil_div(MOST_TASKS, times), granule].map(|value| builder.index(value));
            // In two steps, since the product of the divisors may not fit a narrow `index`.
            let tasks = builder.divsi(cost, task_cost);
            let times = builder.index(times);
            let tasks = builder.divsi(tasks, times);
            let tasks = builder.minsi(tasks, most);
            let tasks = builder.maxsi(tasks, one);
            let share = builder.muli(tasks, granule);
            let granules = ceil_div_value(builder, extent, share);
            let granules = builder.maxsi(granules, one);
            builder.muli(granules, granule)
        };
        let chunks = ceil_div_value(builder, extent, chunk);
        let tasks = builder.muli(repeats, chunks);
        // Little work, of a size known only now, is one task.
        let step = if known.is_some() || times == 1 {
            one
        } else {
            let least = builder.index(2 * VECTOR_TASK_WORK);
            let is_small = builder.cmpi(IntPredicate::Slt, cost, least);
            builder.select(is_small, repeats, one)
        };
        builder.threaded(zero, tasks, step, |builder, task| {
            let end = builder.addi(task, step);
            let mut run = |builder: &mut Builder<'_>, task| {
                let position = delinearize(builder, task, &[repeats, chunks]);
                let first = builder.muli(position[1], chunk);
                let count = piece_length(builder, extent, first, chunk);
                body(builder, position[0], first, count);
            };
            if step == one { run(builder, task) } else { builder.for_range(task, end, one, run) }
        });
        true
    }
}

/// The length of the piece at `first`, when `extent` is cut into pieces of `step`.
pub(crate) fn piece_length(builder: &mut Builder<'_>, extent: Value, first: Value, step: Value) -> Value {
    match builder.constant_int(extent).zip(builder.constant_int(step)) {
        Some((whole, piece)) if whole <= piece => extent,
        Some((whole, piece)) if whole % piece == 0 => step,
        _ => {
            let left = builder.subi(extent, first);
            builder.minsi(left, step)
        }
    }
}

/// Calls `body` with the start and length of each piece of `0..extent`.
pub(crate) fn in_pieces(
    builder: &mut Builder<'_>,
    extent: Value,
    step: i64,
    body: &mut dyn FnMut(&mut Builder<'_>, Value, Value),
) {
    let zero = builder.index(0);
    if builder.constant_int(extent).is_some_and(|extent| (1..=step).contains(&extent)) {
        return body(builder, zero, extent);
    }
    let step = builder.index(step);
    builder.for_range(zero, extent, step, |builder, first| {
        let count = piece_length(builder, extent, first, step);
        body(builder, first, count);
    });
}

/// Loops over `dims`, outermost first, and calls `body` with the nest at each point.
pub(super) fn for_each_point(
    builder: &mut Builder<'_>,
    nest: &Nest,
    dims: &[usize],
    body: &mut dyn FnMut(&mut Builder<'_>, &Nest),
) {
    sum_loops(builder, nest, dims, 1, Vec::new(), &mut |builder, nest, nothing| {
        body(builder, nest);
        nothing
    });
}

pub(crate) type Step<'a> = &'a mut dyn FnMut(&mut Builder<'_>, &Nest, Vec<Value>) -> Vec<Value>;

/// Runs through `dims` in order, carrying values. The body is repeated at most `unroll` times.
pub(crate) fn sum_loops(
    builder: &mut Builder<'_>,
    nest: &Nest,
    dims: &[usize],
    unroll: i64,
    carried: Vec<Value>,
    body: Step<'_>,
) -> Vec<Value> {
    let Some((&dim, inner)) = dims.split_first() else { return body(builder, nest, carried) };
    let copies = inner
        .iter()
        .try_fold(1i64, |copies, &dim| copies.checked_mul(nest.extent(builder, dim)?))
        .filter(|&copies| copies > 0);
    let room = copies.map_or(0, |copies| unroll / copies);
    let extent = nest.extent(builder, dim);
    let mut repeat = |builder: &mut Builder<'_>, from: &Nest, count: i64, carried| {
        (0..count).fold(carried, |carried, step| {
            let step = builder.index(step);
            let point = from.at(builder, dim, step);
            sum_loops(builder, &point, inner, unroll, carried, body)
        })
    };
    if let Some(count) = extent.filter(|&count| count <= room) {
        return repeat(builder, nest, count, carried);
    }
    let factor =
        extent.and_then(|extent| (1..=(room / 2).min(4)).rev().find(|factor| extent % factor == 0)).unwrap_or(1);
    let zero = builder.index(0);
    let step = builder.index(factor);
    builder.for_loop(zero, nest.extents[dim], step, &carried, |builder, counter, carried| {
        let from = nest.at(builder, dim, counter);
        repeat(builder, &from, factor, carried.to_vec())
    })
}
