//! The innermost loops of a nest: vectors along an output, vectors along a reduction, or scalars.
//!
//! A vector here is a few registers wide. LLVM splits it, which interleaves independent work.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Value};

use super::body::spread;
use super::lanes::{Lanes, SHUFFLED_STRIDE};
use super::loops::{each, in_pieces};
use super::plan::Plan;
use super::point::{Jam, SMALL_BODY, compute_outputs, extremes_of, finished, step};
use super::{Access, Combiner, Nest, Source, sum_loops};
use crate::{Tuning, ceil_div};

const MOST_JAMMED: i64 = 7;
/// A long sum of rows takes this many at a time, so that each is read from start to end.
const ROWS_AT_ONCE: i64 = 8;
/// Memory serves this many long streams faster than one, or than many short ones.
const STREAMS: i64 = 4;
/// LLVM's time grows with the square of the lanes that it must test one by one.
const MOST_TESTED_LANES: i64 = 16;

pub(super) fn scalar(builder: &mut Builder<'_>, nest: &Nest, tuning: Tuning<'_>) {
    each(builder, nest, &output_order(builder, nest, None), &mut |builder, point| {
        point.apart_from_border(builder, &[], &|builder, point| {
            compute_outputs(builder, point, Lanes::SCALAR, None, tuning)
        })
    });
}

/// Each lane is an element of the output, so sums keep their order.
pub(super) fn along_output(builder: &mut Builder<'_>, nest: &Nest, plan: Plan, tuning: Tuning<'_>) {
    let (reductions, mut outer) = (nest.dims(builder, true), output_order(builder, nest, Some(plan.dim)));
    let is_long = |dim, limit| nest.extent(builder, dim).is_none_or(|extent| extent > limit);
    // A vector that is streamed covers a cache line.
    let streaming = nest.streaming.filter(|streaming| {
        streaming.line <= 4 * plan.lanes && nest.extent(builder, plan.dim).is_none_or(|extent| extent >= streaming.line)
    });
    let least_width = streaming.map_or(0, |streaming| streaming.line);
    let most_jammed =
        MOST_JAMMED.min(i64::from(tuning.target.vector_registers) / 2 / (least_width / plan.lanes).max(1));
    let windows = || {
        outer
            .last()
            .filter(|_| !reductions.is_empty())
            .and_then(|&dim| jam_along(builder, nest, dim, plan, most_jammed))
    };
    let jam = plan.fields.and_then(|dim| Some(Jam { dim, count: nest.extent(builder, dim)? })).or_else(windows);
    let registers = if jam.is_some() {
        1
    } else if reductions.is_empty() || (nest.has_long_sum(builder) && is_long(plan.dim, 8 * plan.lanes)) {
        2
    } else {
        4
    };
    let width = vector_width(builder, nest, plan, registers).max(least_width);
    let vectors = |builder: &mut Builder<'_>, row: &Nest| row_of_vectors(builder, row, plan.dim, width, jam, tuning);
    let uneven = streaming
        .filter(|streaming| jam.is_none() && !plan.is_tile && !streaming.has_even_rows(builder, nest, plan.dim));
    let whole_row = |builder: &mut Builder<'_>, row: &Nest| {
        let row = with_constants_loaded(builder, row);
        match uneven {
            Some(streaming) => streaming.cut_at_line(builder, &row, plan.dim, &vectors),
            None => vectors(builder, &row),
        }
    };
    let blocked =
        reductions.first().copied().filter(|&dim| is_long(dim, 8 * ROWS_AT_ONCE) && is_long(plan.dim, 2 * width));
    let all_sums =
        |builder: &mut Builder<'_>, row: &Nest| {
            let Some(dim) = blocked else { return whole_row(builder, row) };
            let (mut resumed, zero) = (row.clone(), builder.index(0));
            let start = row.window(builder, dim, zero, zero);
            whole_row(builder, &start);
            resumed.outputs.iter_mut().for_each(|output| output.start.access = output.access.clone());
            if row.outputs.iter().all(|output| {
                Combiner::in_any_order(builder, output.start.value, output.yielded, tuning.relaxed).is_some()
            }) {
                return in_streams(builder, &resumed, dim, &whole_row);
            }
            in_pieces(builder, row.extents[dim], ROWS_AT_ONCE, &mut |builder, first, count| {
                let block = resumed.window(builder, dim, first, count);
                whole_row(builder, &block);
            });
        };
    outer.retain(|&dim| jam.is_none_or(|jam| jam.dim != dim));
    each(builder, nest, &outer, &mut |builder, rows| match jam {
        None => all_sums(builder, rows),
        Some(Jam { dim, count }) => in_pieces(builder, rows.extents[dim], count, &mut |builder, first, own| {
            let count = builder.index(count);
            let last = builder.subi(rows.extents[dim], count);
            let first = if builder.constant_int(own).is_some() { first } else { builder.minsi(first, last) };
            let rows = rows.window(builder, dim, first, count);
            all_sums(builder, &rows);
        }),
    });
}

fn row_of_vectors(builder: &mut Builder<'_>, row: &Nest, dim: usize, width: i64, jam: Option<Jam>, tuning: Tuning<'_>) {
    let jammed = Vec::from_iter(jam.map(|jam| (jam.dim, builder.index(jam.count))));
    let tail = tail_width(builder, row, dim, width, tuning);
    let each_vector = |builder: &mut Builder<'_>, row: &Nest, body: &dyn Fn(&mut Builder<'_>, &Nest, Lanes)| {
        in_vectors(builder, row, dim, (width, tail), Vec::new(), &mut |builder, point, lanes, nothing| {
            body(builder, point, lanes);
            nothing
        });
    };
    let compute = |builder: &mut Builder<'_>, point: &Nest, lanes| compute_outputs(builder, point, lanes, jam, tuning);
    if !row.crosses_border(builder, dim) {
        return row.apart_from_border(builder, &jammed, &|builder, row| each_vector(builder, row, &compute));
    }
    each_vector(builder, row, &|builder, point, lanes| {
        let used = (dim, lanes.active.unwrap_or_else(|| builder.index(lanes.count)));
        point.apart_from_border(builder, &[&jammed[..], &[used]].concat(), &|builder, point| {
            compute(builder, point, lanes)
        });
    });
}

/// Calls `body` with one step from each of a few equal runs of the loop `dim` at a time, and then with the rest.
fn in_streams(builder: &mut Builder<'_>, nest: &Nest, dim: usize, body: &dyn Fn(&mut Builder<'_>, &Nest)) {
    let [zero, one, streams] = [0, 1, STREAMS].map(|value| builder.index(value));
    let length = builder.divsi(nest.extents[dim], streams);
    builder.for_range(zero, length, one, |builder, step| {
        let mut apart = nest.window(builder, dim, step, streams);
        apart.accesses_mut().for_each(|access| access.stretch(builder, dim, length));
        body(builder, &apart);
    });
    let done = builder.muli(length, streams);
    let left = builder.subi(nest.extents[dim], done);
    if builder.constant_int(left) != Some(0) {
        let rest = nest.window(builder, dim, done, left);
        body(builder, &rest);
    }
}

/// Windows are computed side by side, so they fetch for the group after the next.
pub(super) fn fetch_ahead(builder: &mut Builder<'_>, nest: &mut Nest, plan: Plan, tuning: Tuning<'_>) {
    let outer = output_order(builder, nest, Some(plan.dim)).pop().filter(|_| !nest.dims(builder, true).is_empty());
    nest.fetch_ahead(builder, plan.dim, outer.map(|dim| (dim, 2 * MOST_JAMMED)), tuning);
}

fn jam_along(builder: &Builder<'_>, nest: &Nest, dim: usize, plan: Plan, most: i64) -> Option<Jam> {
    let is_shared = |access: &Access| access.varies(builder, plan.dim) && !access.varies(builder, dim);
    let extent = nest
        .extent(builder, dim)
        .filter(|_| nest.ops.len() <= SMALL_BODY && nest.inputs.iter().any(|input| is_shared(&input.access)))?;
    // The last group may go over part of the one before, if computing an element again gives the same.
    let may_repeat =
        nest.reads().all(|input| nest.outputs.iter().all(|output| output.access.source != input.access.source));
    let counts = (2..=most.min(extent)).filter(|count| may_repeat || extent % count == 0);
    // A group loads about two steps more than it computes.
    counts.min_by_key(|count| ceil_div(extent, *count) * (count + 2)).map(|count| Jam { dim, count })
}

/// Each lane sums its own share, and the lanes are combined at the end.
pub(super) fn along_reduction(builder: &mut Builder<'_>, nest: &Nest, plan: Plan, tuning: Tuning<'_>) {
    let combiners: Vec<Combiner> =
        nest.outputs.iter().filter_map(|output| Combiner::of(builder, output.start.value, output.yielded)).collect();
    let others: Vec<usize> = nest.dims(builder, true).into_iter().filter(|&dim| dim != plan.dim).collect();
    let width = vector_width(builder, nest, plan, 4);
    each(builder, nest, &output_order(builder, nest, None), &mut |builder, point| {
        let point = with_constants_loaded(builder, point);
        let extremes = extremes_of(builder, &point, true, tuning);
        let identities = combiners.iter().zip(&extremes).map(|(combiner, extreme)| {
            let identity =
                builder.literal(combiner.identity(builder.ty(combiner.term)).expect("the plan checked this"));
            let identity = extreme.map_or(identity, |extreme| extreme.key(builder, identity));

            spread(builder, identity, width)
        });
        let identities = identities.collect();
        let sums = sum_loops(builder, &point, &others, 1, identities, &mut |builder, row, sums| {
            in_vectors(builder, row, plan.dim, (width, width), sums, &mut |builder, point, lanes, sums| {
                point.prefetch(builder, lanes);
                let (next, mask) = (step(builder, point, lanes, &sums, &extremes, tuning), lanes.mask(builder));
                next.into_iter()
                    .zip(sums)
                    .map(|(next, last)| mask.map_or(next, |mask| builder.select(mask, next, last)))
                    .collect()
            })
        });
        for (((output, combiner), extreme), sum) in point.outputs.iter().zip(&combiners).zip(extremes).zip(sums) {
            let start = Lanes::SCALAR.read(builder, &output.start.access, builder.ty(output.yielded));
            let sum = builder.reduction(extreme.map_or(combiner.kind, |extreme| extreme.kind().1), sum, None, true);
            let sum = extreme.map_or(sum, |extreme| extreme.value(builder, sum));
            let total = builder.binary(combiner.def, start, sum);
            let total = finished(builder, &point, Lanes::SCALAR, total);
            Lanes::SCALAR.write(builder, &output.access, total);
        }
    });
}

/// The parallel loops but `except`, so ordered that the first output is written from start to end.
pub(super) fn output_order(builder: &Builder<'_>, nest: &Nest, except: Option<usize>) -> Vec<usize> {
    let mut dims: Vec<usize> = nest.dims(builder, false).into_iter().filter(|&dim| Some(dim) != except).collect();
    dims.sort_by_key(|&dim| std::cmp::Reverse(nest.outputs[0].access.stride(builder, dim).unwrap_or(i64::MAX)));
    dims
}

/// Up to `registers` wide; narrower if that wastes fewer lanes.
fn vector_width(builder: &Builder<'_>, nest: &Nest, plan: Plan, registers: i64) -> i64 {
    let Some(extent) = nest.extent(builder, plan.dim) else { return plan.lanes * (registers / 2).max(1) };
    (plan.lanes * registers).min((extent.max(2) as u64).next_power_of_two() as i64)
}

/// Narrow enough that no masked access is taken apart into more than [`MOST_TESTED_LANES`].
fn tail_width(builder: &Builder<'_>, nest: &Nest, dim: usize, width: i64, tuning: Tuning<'_>) -> i64 {
    let is_tested = |access: &&Access| matches!(access.source, Source::Memory(memory) if !tuning.can_mask(builder.ty(memory).element().bits().unwrap_or(32)));
    let strides = nest.accesses().filter(is_tested).filter_map(|access| access.stride(builder, dim));
    let widest = strides.filter(|stride| (2..=SHUFFLED_STRIDE).contains(stride)).max();
    widest.map_or(width, |stride| width.min(1 << (MOST_TESTED_LANES / stride).ilog2()))
}

/// Reads the inputs that no remaining loop moves, which LLVM cannot know to be safe.
fn with_constants_loaded(builder: &mut Builder<'_>, nest: &Nest) -> Nest {
    let (mut loaded, dims) = (nest.clone(), [nest.dims(builder, false), nest.dims(builder, true)].concat());
    for input in &mut loaded.inputs {
        if matches!(input.access.source, Source::Memory(_))
            && !dims.iter().any(|&dim| input.access.varies(builder, dim))
        {
            let value = Lanes::SCALAR.read(builder, &input.access, builder.ty(input.value));
            input.access = Access::fixed(builder, Source::Scalar(value), nest.extents.len());
        }
    }
    loaded
}

type VectorStep<'a> = &'a mut dyn FnMut(&mut Builder<'_>, &Nest, Lanes, Vec<Value>) -> Vec<Value>;

/// Whole vectors along `dim`, then masked ones for the rest: as narrow as `tail`, if its length is unknown.
fn in_vectors(
    builder: &mut Builder<'_>,
    nest: &Nest,
    dim: usize,
    (width, tail): (i64, i64),
    mut carried: Vec<Value>,
    body: VectorStep<'_>,
) -> Vec<Value> {
    let (zero, step, full) = (builder.index(0), builder.index(width), Lanes { count: width, dim, active: None });
    let vectors = builder.divsi(nest.extents[dim], step);
    let end = builder.muli(vectors, step);
    let rest = builder.subi(nest.extents[dim], end);
    let mut run = |builder: &mut Builder<'_>, first: Value, lanes, carried: &[Value]| {
        let point = nest.at(builder, dim, first);
        body(builder, &point, lanes, carried.to_vec())
    };
    match builder.constant_int(vectors) {
        Some(0) => {}
        Some(1) => carried = run(builder, zero, full, &carried),
        _ => {
            carried = builder
                .for_loop(zero, end, step, &carried, |builder, first, carried| run(builder, first, full, carried))
        }
    }
    let partial = Lanes { active: Some(rest), ..full };
    match builder.constant_int(rest) {
        Some(0) => carried,
        Some(rest) if carried.is_empty() => {
            let count = (rest as u64).next_power_of_two().max(2) as i64;
            run(builder, end, Lanes { count, dim, active: partial.active.filter(|_| count != rest) }, &[])
        }
        Some(_) => run(builder, end, partial, &carried),
        None => {
            let step = builder.index(tail);
            builder.for_loop(end, nest.extents[dim], step, &carried, |builder, first, carried| {
                let left = builder.subi(nest.extents[dim], first);
                let active = if tail == width { rest } else { builder.minsi(left, step) };
                run(builder, first, Lanes { count: tail, dim, active: Some(active) }, carried)
            })
        }
    }
}
