//! Emits the innermost loops of a nest: vectors along an output, vectors along a reduction, or scalars.
//!
//! ```text
//! for i in 0..n { y[i] = f(x[i]) }   =>   for i in 0..n/w*w step w { y[i:w] = f(x[i:w]) }; the rest under a mask
//! ```
//!
//! A vector here is a few registers wide. LLVM splits it, which interleaves independent work.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Value};

use super::body::spread;
use super::lanes::Lanes;
use super::loops::{for_each_point, in_pieces};
use super::plan::VectorPlan;
use super::point::{Jam, compute_outputs, extremes_of, finished, step};
use super::unroll::{MOST_JAMMED, OutputLoops, ROWS_AT_ONCE, output_order, tail_width, vector_width};
use super::{Access, Combiner, Nest, Source, sum_loops};
use crate::Tuning;

/// Memory serves this many long streams faster than one, or than many short ones.
const STREAMS: i64 = 4;

pub(super) fn scalar(builder: &mut Builder<'_>, nest: &Nest, tuning: Tuning<'_>) {
    for_each_point(builder, nest, &output_order(builder, nest, None), &mut |builder, point| {
        point.version_on_border(builder, &[], &|builder, point| {
            compute_outputs(builder, point, Lanes::SCALAR, None, tuning)
        })
    });
}

/// Each lane is an element of the output, so sums keep their order.
pub(super) fn along_output(builder: &mut Builder<'_>, nest: &Nest, plan: VectorPlan, tuning: Tuning<'_>) {
    let loops = OutputLoops::choose(builder, nest, plan, tuning);
    for_each_point(builder, nest, &loops.outer, &mut |builder, rows| {
        let Some(Jam { dim, count }) = loops.jam else { return reduce_row(builder, rows, &loops, tuning) };
        in_pieces(builder, rows.extents[dim], count, &mut |builder, first, length| {
            // A last group that would be short is moved back, over part of the one before.
            let count = builder.index(count);
            let last = builder.subi(rows.extents[dim], count);
            let first = if builder.constant_int(length).is_some() { first } else { builder.minsi(first, last) };
            let group = rows.window(builder, dim, first, count);
            reduce_row(builder, &group, &loops, tuning);
        });
    });
}

/// Runs all reductions for a row of the outputs. A blocked one keeps its partial results in the outputs.
fn reduce_row(builder: &mut Builder<'_>, row: &Nest, loops: &OutputLoops, tuning: Tuning<'_>) {
    let pass = |builder: &mut Builder<'_>, row: &Nest| pass_over_row(builder, row, loops, tuning);
    let Some(dim) = loops.blocked else { return pass(builder, row) };
    // A pass with no steps stores the initial values.
    let zero = builder.index(0);
    let start = row.window(builder, dim, zero, zero);
    pass(builder, &start);
    let mut resumed = row.clone();
    for output in &mut resumed.outputs {
        output.start.access = output.access.clone();
    }
    if row.may_reassociate(builder, tuning.relaxed) {
        return in_streams(builder, &resumed, dim, &|builder, rows| {
            let mut rows = rows.clone();
            rows.fetch_rows_ahead(builder, row, dim, loops.dim, tuning);
            pass(builder, &rows)
        });
    }
    in_pieces(builder, row.extents[dim], ROWS_AT_ONCE, &mut |builder, first, count| {
        let block = resumed.window(builder, dim, first, count);
        pass(builder, &block);
    });
}

fn pass_over_row(builder: &mut Builder<'_>, row: &Nest, loops: &OutputLoops, tuning: Tuning<'_>) {
    let vectors =
        |builder: &mut Builder<'_>, row: &Nest| row_of_vectors(builder, row, loops.dim, loops.width, loops.jam, tuning);
    let row = with_constants_loaded(builder, row);
    match loops.peeled {
        Some(streaming) => streaming.cut_at_line(builder, &row, loops.dim, &vectors),
        None => vectors(builder, &row),
    }
}

fn row_of_vectors(builder: &mut Builder<'_>, row: &Nest, dim: usize, width: i64, jam: Option<Jam>, tuning: Tuning<'_>) {
    let jammed = Vec::from_iter(jam.map(|jam| (jam.dim, builder.index(jam.count))));
    let tail = tail_width(builder, row, dim, width, tuning);
    let each_vector = |builder: &mut Builder<'_>, row: &Nest, body: &dyn Fn(&mut Builder<'_>, &Nest, Lanes)| {
        in_vectors(builder, row, dim, width, tail, Vec::new(), &mut |builder, point, lanes, nothing| {
            body(builder, point, lanes);
            nothing
        });
    };
    let compute = |builder: &mut Builder<'_>, point: &Nest, lanes| compute_outputs(builder, point, lanes, jam, tuning);
    if !row.crosses_border(builder, dim) {
        return row.version_on_border(builder, &jammed, &|builder, row| each_vector(builder, row, &compute));
    }
    each_vector(builder, row, &|builder, point, lanes| {
        let used = (dim, lanes.active.unwrap_or_else(|| builder.index(lanes.count)));
        point.version_on_border(builder, &[&jammed[..], &[used]].concat(), &|builder, point| {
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
pub(super) fn fetch_ahead(builder: &mut Builder<'_>, nest: &mut Nest, plan: VectorPlan, tuning: Tuning<'_>) {
    let has_window = !nest.dims(builder, true).is_empty();
    let outer = if has_window { output_order(builder, nest, Some(plan.dim)).pop() } else { None };
    nest.fetch_ahead(builder, plan.dim, outer.map(|dim| (dim, 2 * MOST_JAMMED)), tuning);
}

/// Each lane sums its own share, and the lanes are combined at the end.
pub(super) fn along_reduction(builder: &mut Builder<'_>, nest: &Nest, plan: VectorPlan, tuning: Tuning<'_>) {
    let combiners: Vec<Combiner> = nest
        .outputs
        .iter()
        .map(|output| Combiner::of(builder, output.start.value, output.yielded).expect("the plan checked this"))
        .collect();
    let others: Vec<usize> = nest.dims(builder, true).into_iter().filter(|&dim| dim != plan.dim).collect();
    let width = vector_width(builder, nest, plan, 4);
    for_each_point(builder, nest, &output_order(builder, nest, None), &mut |builder, point| {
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
            in_vectors(builder, row, plan.dim, width, width, sums, &mut |builder, point, lanes, sums| {
                point.prefetch(builder, lanes);
                let next = step(builder, point, lanes, &sums, &extremes, tuning);
                let mask = lanes.mask(builder);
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

/// Reads the inputs that no remaining loop moves, which LLVM cannot know to be safe.
fn with_constants_loaded(builder: &mut Builder<'_>, nest: &Nest) -> Nest {
    let mut loaded = nest.clone();
    let dims = [nest.dims(builder, false), nest.dims(builder, true)].concat();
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
    width: i64,
    tail: i64,
    mut carried: Vec<Value>,
    body: VectorStep<'_>,
) -> Vec<Value> {
    let zero = builder.index(0);
    let step = builder.index(width);
    let full = Lanes { count: width, dim, active: None };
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
            let active = if count == rest { None } else { partial.active };
            run(builder, end, Lanes { count, dim, active }, &[])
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
