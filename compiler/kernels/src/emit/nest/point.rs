//! The code for one element or one vector of each output of a nest.

use mlirc_dialects::Build;
use mlirc_dialects::memref::Load;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Attr, Builder, Mapping, Value};

use super::body::spread;
use super::extremes::Extreme;
use super::lanes::Lanes;
use super::{Access, Combiner, Nest, Source, evaluate, sum_loops};
use crate::Tuning;

/// A small window, such as 3 by 3, is written out.
const UNROLLED_WINDOW: i64 = 9;
/// Bodies of up to this many ops may be repeated.
pub(super) const SMALL_BODY: usize = 4;

/// Iterations of an outer loop that run side by side, so that they share what they load.
#[derive(Clone, Copy)]
pub(super) struct Jam {
    pub dim: usize,
    pub count: i64,
}

/// Runs all reductions for one element or vector of each output, and stores them.
pub(super) fn compute_outputs(
    builder: &mut Builder<'_>,
    point: &Nest,
    lanes: Lanes,
    jam: Option<Jam>,
    tuning: Tuning<'_>,
) {
    let point = &with_fields_loaded(builder, point, lanes, jam);
    let side_by_side = |builder: &mut Builder<'_>, point: &Nest| match jam {
        None => vec![point.clone()],
        Some(Jam { dim, count }) => (0..count)
            .map(|at| {
                let at = builder.index(at);
                point.at(builder, dim, at)
            })
            .collect(),
    };
    let reductions = point.dims(builder, true);
    let points = side_by_side(builder, point);
    points.iter().for_each(|point| point.prefetch(builder, lanes));
    let outputs = || points.iter().flat_map(|point| &point.outputs);
    let extremes = extremes_of(builder, point, lanes.count > 1 && !reductions.is_empty(), tuning);
    let starts = outputs().zip(extremes.iter().cycle()).map(|(output, extreme)| {
        let start = lanes.read(builder, &output.start.access, builder.ty(output.yielded));
        let start = extreme.map_or(start, |extreme| extreme.key(builder, start));
        if reductions.is_empty() { start } else { spread(builder, start, lanes.count) }
    });
    let starts = starts.collect();
    let unroll = if point.ops.len() <= SMALL_BODY { UNROLLED_WINDOW } else { 1 };
    let results = sum_loops(builder, point, &reductions, unroll, starts, &mut |builder, point, last| {
        let points = side_by_side(builder, point);
        points
            .iter()
            .zip(last.chunks(point.outputs.len()))
            .flat_map(|(point, last)| step(builder, point, lanes, last, &extremes, tuning))
            .collect()
    });
    let results = results
        .into_iter()
        .zip(extremes.iter().cycle())
        .map(|(result, extreme)| extreme.map_or(result, |extreme| extreme.value(builder, result)));
    let mut results: Vec<Value> = results.collect();
    for (result, point) in results.iter_mut().zip(&points) {
        *result = finished(builder, point, lanes, *result);
    }
    let mut writes: Vec<(&Access, Value)> = outputs().map(|output| &output.access).zip(results).collect();
    let mut lanes = lanes;
    if lanes.count > 1 && point.outputs[0].access.stride(builder, lanes.dim) != Some(1) {
        let each = point.outputs.len();
        let of_output = |at: usize| writes[at..].iter().step_by(each).map(|write| write.1).collect::<Vec<_>>();
        writes = (0..each).map(|at| (writes[at].0, lanes.interleave(builder, &of_output(at)))).collect();
        lanes = lanes.times(builder, points.len() as i64);
    }
    match point.streaming {
        Some(streaming) => streaming.write(builder, lanes, &writes),
        None => writes.into_iter().for_each(|(access, result)| lanes.write(builder, access, result)),
    }
}

/// Such as the colours of a pixel or the terms of a short row: neighbours in memory that one unrolled loop runs over.
fn with_fields_loaded(builder: &mut Builder<'_>, point: &Nest, lanes: Lanes, jam: Option<Jam>) -> Nest {
    let mut point = point.clone();
    let unrolled = match (&point.dims(builder, true)[..], jam) {
        ([], Some(jam)) => Some((jam.dim, jam.count)),
        (&[dim], None) if point.ops.len() <= SMALL_BODY => {
            point.extent(builder, dim).filter(|&count| count <= UNROLLED_WINDOW).map(|count| (dim, count))
        }
        _ => None,
    };
    if let Some((dim, count)) = unrolled {
        point.inputs.iter_mut().for_each(|input| lanes.load_fields(builder, input, dim, count));
    }
    point
}

/// What is stored for `sum`.
pub(super) fn finished(builder: &mut Builder<'_>, point: &Nest, lanes: Lanes, sum: Value) -> Value {
    let Some(finish) = &point.finish else { return sum };
    let mut mapping = Mapping::default();
    for input in &finish.inputs {
        let is_sum = matches!(input.access.source, Source::Temporary(_));
        mapping
            .set(input.value, if is_sum { sum } else { lanes.read(builder, &input.access, builder.ty(input.value)) });
    }
    evaluate(builder, &finish.ops, &mut mapping);
    spread(builder, mapping.get(finish.yielded), lanes.count)
}

/// The outputs that are carried as keys, if the nest `sums_vectors`.
pub(super) fn extremes_of(
    builder: &Builder<'_>,
    nest: &Nest,
    sums_vectors: bool,
    tuning: Tuning<'_>,
) -> Vec<Option<Extreme>> {
    nest.outputs.iter().map(|output| if sums_vectors { Extreme::of(builder, output, tuning) } else { None }).collect()
}

/// Copies the body, for outputs that hold `previous`.
pub(super) fn run_body(
    builder: &mut Builder<'_>,
    point: &Nest,
    lanes: Lanes,
    previous: &[Value],
    tuning: Tuning<'_>,
) -> Mapping {
    let mut mapping = Mapping::default();
    for input in point.inputs.iter().filter(|input| !input.is_gathered()) {
        mapping.set(input.value, lanes.read(builder, &input.access, builder.ty(input.value)));
    }
    for (output, &previous) in point.outputs.iter().zip(previous) {
        mapping.set(output.start.value, previous);
    }
    let first_new = builder.op_count();
    for &op in &point.ops {
        if Load::of(builder, op).is_none() {
            evaluate(builder, &[op], &mut mapping);
        } else if let Some(input) = point.inputs.iter().find(|input| input.value == builder.result(op)) {
            let offset = mapping.get(input.computed_offset(builder));
            let may_be_close = lanes.count == tuning.lanes(32) && point.is_resampled(builder, input, lanes.dim, tuning);
            mapping.set(input.value, lanes.read_gathered(builder, input, offset, may_be_close));
        }
    }
    // A sum in another order may wrap where the source's did not.
    for op in builder.ops_since(first_new) {
        builder.set_attr(op, "overflowFlags", None::<Attr>);
    }
    mapping
}

/// One run of the body, with what the outputs carry on.
pub(super) fn step(
    builder: &mut Builder<'_>,
    point: &Nest,
    lanes: Lanes,
    last: &[Value],
    extremes: &[Option<Extreme>],
    tuning: Tuning<'_>,
) -> Vec<Value> {
    let previous =
        last.iter().zip(extremes).map(|(&last, extreme)| extreme.map_or(last, |extreme| extreme.value(builder, last)));
    let previous: Vec<Value> = previous.collect();
    let mapping = run_body(builder, point, lanes, &previous, tuning);
    let is_reduction = point.reductions.contains(&true);
    let next = point.outputs.iter().zip(last).zip(extremes).map(|((output, &last), extreme)| {
        if is_reduction
            && let Some(sum) = Combiner::of(builder, output.start.value, output.yielded)
            && let Some(product) = sum.fused_product(builder, &point.ops, tuning)
        {
            let factors = mapping.get_all(builder.operands(product));
            let [a, b, last] = [factors[0], factors[1], last].map(|value| spread(builder, value, lanes.count));
            return builder.fma(a, b, last);
        }
        let Some(extreme) = extreme else { return spread(builder, mapping.get(output.yielded), lanes.count) };
        let key = extreme.key(builder, mapping.get(extreme.term));
        let key = spread(builder, key, lanes.count);
        builder.binary(extreme.kind().0.def(), last, key)
    });
    next.collect()
}
