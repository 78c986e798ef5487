//! Polyphase decomposition: a transposed convolution without the zeros that spread its image out.
//!
//! ```text
//! out[y] += spread[y + k] * w[k]   =>   out[i, p] += x[i + a + shift(p)] * w[first_tap(p) + s * a]
//! ```
//!
//! With `spread[o + s * m] = x[m]`, the outputs `y = s * i + p` of one *phase* `p` meet the image at every `s`-th tap.
//! Neighbouring phases with as many taps share one op. A skipped term is `0 * w`, which is NaN if the weight is not
//! finite and else has its sign, so the sums start from the total of those.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{AddF, AddI, IntPredicate};
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Structured, build_generic};
use mlirc_dialects::tensor::{CollapseShape, Concat, InsertSlice, TensorBuild, known_size};
use mlirc_dialects::views::Slice;
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, DYNAMIC, Dense, Ir, Mapping, Mixed, Op, Result, Type, Value};
use mlirc_transform::Context;

use super::edit::{empty_origin, position_value};
use super::evaluate::{dense_of, evaluate};
use super::reshapes::{producer_of, reshape_chain};
use super::unit_dims::{groups, squeezed};
use super::{as_structured, canonicalize_generics, fold_constants, generics};
use crate::structure::Contraction;
use crate::{Tuning, ceil_div};

/// Bounds the ops that one convolution becomes, and the work on the skipped terms.
const MOST_PHASES: i64 = 256;

/// A dimension in which the image is spread out.
struct Axis {
    /// The loop `y`.
    pixel: usize,
    /// Its place in the image, the weights and the output.
    image_dim: usize,
    weight_dim: usize,
    output_dim: usize,
    stride: i64,
    offset: i64,
    /// The outputs of one phase, rounded up.
    steps: i64,
    runs: Vec<Run>,
}

/// Neighbouring phases with as many taps, whose first tap and shift are `[first, step]` in the phase.
#[derive(Clone, Copy)]
struct Run {
    first_phase: i64,
    phases: i64,
    taps: i64,
    first_tap: [i64; 2],
    shift: [i64; 2],
}

struct Transposed {
    op: Structured,
    /// The numbers of the two inputs.
    image: usize,
    weights: usize,
    /// The weights are finite, and the sign of a sum of zeros cannot show.
    can_ignore_skipped: bool,
    spread: InsertSlice,
    axes: Vec<Axis>,
    /// The zeros before and after the image that the sums still read.
    low: Vec<i64>,
    high: Vec<i64>,
}

pub fn split_phases(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let relaxed = Tuning::of(context).relaxed;
    if generics(ir, root).into_iter().all(|op| Transposed::of(ir, as_structured(ir, op), relaxed).is_none()) {
        return Ok(());
    }
    // Exporters flip constant weights with an op.
    fold_constants(ir, root);
    for op in generics(ir, root) {
        if let Some(transposed) = Transposed::of(ir, as_structured(ir, op), relaxed) {
            context.remark(ir.loc(op), || "split into phases, which skip the zeros in its image".into());
            let result = transposed.rewrite(&mut Builder::before(ir, op));
            ir.replace_op(op, &[result]);
        }
    }
    canonicalize_generics(ir, root, context)
}

/// The insertion that makes `image`, as it is or without its dimensions of size one.
fn insertion_of(ir: &Ir, image: Value) -> Option<InsertSlice> {
    let whole = CollapseShape::defining(ir, image).map(|collapse| collapse.source(ir));
    let whole = whole.filter(|&whole| squeezed(ir.ty(whole)) == ir.ty(image).shape());
    InsertSlice::defining(ir, whole.unwrap_or(image))
}

/// The constant, a number or a tensor, that all the elements of `tensor` come from.
fn repeated_constant(ir: &Ir, tensor: Value) -> Option<Attr> {
    ir.constant(tensor).or_else(|| {
        let fill = reshape_chain(ir, tensor).find_map(|value| producer_of(ir, value));
        let fill = fill.filter(|fill| fill.output_maps()[0].is_permutation())?;
        let yielded = fill.yielded(ir)[0];
        let input = fill.inputs.iter().zip(ir.args(fill.body)).find(|pair| *pair.1 == yielded);
        ir.constant(input.map_or(yielded, |pair| *pair.0))
    })
}

fn is_zeros(ir: &Ir, tensor: Value) -> bool {
    let element = ir.ty(tensor).element();
    let zero = if element.is_float() { Attr::float(0.0, element) } else { Attr::int(0, element) };
    repeated_constant(ir, tensor).is_some_and(|constant| constant.splat_value().unwrap_or(constant) == zero)
}

fn all_f32(dense: Option<&Dense>, test: impl Fn(f32) -> bool) -> bool {
    let Some(dense) = dense.filter(|dense| dense.ty().element() == Type::f32() && dense.has_data()) else {
        return false;
    };
    dense.bytes().as_chunks().0.iter().all(|&bytes| test(f32::from_le_bytes(bytes)))
}

fn lacks_negative_zero(ir: &Ir, tensor: Value) -> bool {
    let dense = repeated_constant(ir, tensor).and_then(Attr::as_dense);
    is_zeros(ir, tensor) || all_f32(dense, |number| number != 0.0 || number.is_sign_positive())
}

fn runs_of(stride: i64, offset: i64, all_taps: i64) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for phase in 0..stride {
        let first_tap = (offset - phase).rem_euclid(stride);
        let shift = (phase + first_tap - offset) / stride;
        let taps = ceil_div((all_taps - first_tap).max(0), stride);
        if let Some(run) = runs.last_mut().filter(|run| run.taps == taps) {
            if run.phases == 1 {
                run.first_tap[1] = first_tap - run.first_tap[0];
                run.shift[1] = shift - run.shift[0];
            }
            if [run.first_tap, run.shift].map(|[first, step]| first + step * run.phases) == [first_tap, shift] {
                run.phases += 1;
                continue;
            }
        }
        runs.push(Run { first_phase: phase, phases: 1, taps, first_tap: [first_tap, 0], shift: [shift, 0] });
    }
    runs
}

impl Transposed {
    fn of(ir: &Ir, op: Structured, relaxed: bool) -> Option<Transposed> {
        let is_spread = |input: usize| insertion_of(ir, op.inputs[input]);
        if op.inputs.len() != 2 || (0..2).all(|input| is_spread(input).is_none()) {
            return None;
        }
        let (contraction, spread) = Contraction::orientations(ir, &op)?
            .into_iter()
            .find_map(|each| is_spread(each.rows.input).map(|s| (each, s)))?;
        let [image, weights] = [contraction.rows.input, contraction.panel.input];
        let [source, whole] = [0, 1].map(|at| ir.ty(ir.operand(spread.0, at)));
        let is_plain = image != weights
            && op
                .operands()
                .all(|operand| ir.ty(operand).is_tensor() && ir.ty(operand).element() == contraction.element)
            && contraction.rows.ops.is_empty()
            && contraction.panel.ops.is_empty()
            && ir.ty(op.inputs[weights]).element_count() > Some(0)
            && op.static_extents(ir).iter().zip(&op.reductions).all(|(&extent, &reduces)| !reduces || extent > 0)
            && source.rank() == whole.rank();
        if !is_plain || (contraction.element.is_float() && !relaxed) || !is_zeros(ir, ir.operand(spread.0, 1)) {
            return None;
        }

        let slice = Slice::of(ir, spread.0);
        let can_ignore_skipped = all_f32(dense_of(ir, op.inputs[weights]).as_ref(), f32::is_finite)
            && lacks_negative_zero(ir, op.outputs[0]);
        let mut transposed = Transposed {
            op,
            image,
            weights,
            can_ignore_skipped,
            spread,
            axes: Vec::new(),
            low: Vec::new(),
            high: Vec::new(),
        };
        let is_squeezed = ir.ty(transposed.op.inputs[image]).rank() < whole.rank();
        for dim in 0..whole.rank() {
            let offset = slice.offsets[dim].known(ir)?;
            let stride = slice.strides[dim].known(ir)?;
            let [size, whole_size] = [source, whole].map(|ty| ty.shape()[dim]);
            if is_squeezed && [size, whole_size] == [1, 1] {
                continue;
            }
            let [low, high] = if size == DYNAMIC || whole_size == DYNAMIC {
                let fills = whole_size != 1 && offset == 0 && stride == 1 && spans_whole(ir, spread, &slice, dim);
                fills.then_some([0, 0])?
            } else if size < 1 || (is_squeezed && whole_size == 1) || offset < 0 || !(1..=MOST_PHASES).contains(&stride)
            {
                return None;
            } else if stride == 1 {
                [offset, whole_size - offset - size]
            } else {
                let axis = transposed.axis(ir, transposed.low.len(), stride, offset)?;
                let margins = axis.margins(size);
                transposed.axes.push(axis);
                margins
            };
            transposed.low.push(low);
            transposed.high.push(high);
        }
        let phases = transposed.axes.iter().fold(1, |all, axis| axis.stride.saturating_mul(all));
        (2..=MOST_PHASES).contains(&phases).then_some(transposed)
    }

    fn axis(&self, ir: &Ir, image_dim: usize, stride: i64, offset: i64) -> Option<Axis> {
        let op = &self.op;
        let read = &op.maps[self.image].results;
        let linear = read[image_dim].linear(op.loops(), 0)?;
        let mut dims: Vec<usize> = (0..op.loops()).filter(|&dim| linear.coefficients[dim] != 0).collect();
        dims.sort_by_key(|&dim| op.reductions[dim]);
        let [pixel, tap] = dims[..] else { return None };
        let extents = op.static_extents(ir);
        let slides = |&dim: &usize| {
            linear.coefficients[dim] == 1 && extents[dim] > 0 && read.iter().filter(|at| at.uses_dim(dim)).count() == 1
        };
        if linear.constant != 0
            || !dims.iter().all(slides)
            || !op.reductions[tap]
            || op.maps[self.weights].uses_dim(pixel)
        {
            return None;
        }
        let weight_dim = op.maps[self.weights].as_projection()?.iter().position(|&dim| dim == tap)?;
        let output_dim = op.output_maps()[0].as_projection()?.iter().position(|&dim| dim == pixel)?;
        let steps = ceil_div(extents[pixel], stride);
        let runs = runs_of(stride, offset, extents[tap]);
        Some(Axis { pixel, image_dim, weight_dim, output_dim, stride, offset, steps, runs })
    }

    fn rewrite(&self, builder: &mut Builder<'_>) -> Value {
        let output = self.op.outputs[0];
        let element = builder.ty(output).element();
        let mut image = builder.operand(self.spread.0, 0);
        if self.low.len() < builder.ty(image).rank() {
            let groups = groups(builder.ty(builder.result(self.spread.0)));
            image = builder.tensor_collapse(image, &groups);
        }
        if self.low.iter().chain(&self.high).any(|&width| width != 0) {
            let zero = builder.zero(element);
            image = builder.tensor_pad(image, &statics(&self.low), &statics(&self.high), zero);
        }
        let phases = self.joined(builder, image, &[]);
        let mut next = 0..;
        let groups: Vec<Vec<usize>> = (0..builder.ty(output).rank())
            .map(|dim| {
                next.by_ref().take(1 + usize::from(self.axes.iter().any(|axis| axis.output_dim == dim))).collect()
            })
            .collect();
        let mut sums = builder.tensor_collapse(phases, &groups);
        let sizes = builder.tensor_sizes(output);
        if builder.ty(sums).shape() != builder.ty(output).shape() {
            sums = builder.extract_slice(sums, &Slice::dense(&vec![Mixed::Static(0); sizes.len()], &sizes));
        }
        let empty = builder.tensor_empty_as(&sizes, builder.ty(output));
        let maps = vec![AffineMap::identity(sizes.len()); 3];
        let add = if element.is_float() { AddF::def() } else { AddI::def() };
        generic(builder, &[sums, output], empty, maps, &vec![false; sizes.len()], |builder, each| {
            builder.binary(add, each[1], each[0])
        })
    }

    /// The sums for the `chosen` runs of the first axes, and all runs of the others.
    fn joined(&self, builder: &mut Builder<'_>, image: Value, chosen: &[Run]) -> Value {
        let Some(axis) = self.axes.get(chosen.len()) else { return self.sums(builder, image, chosen) };
        let parts: Vec<Value> =
            axis.runs.iter().map(|&run| self.joined(builder, image, &[chosen, &[run]].concat())).collect();
        if let [part] = parts[..] {
            return part;
        }
        let dim = axis.output_dim + self.axes.iter().filter(|other| other.output_dim <= axis.output_dim).count();
        let mut shape = builder.ty(parts[0]).shape().to_vec();
        shape[dim] = axis.stride;
        let ty = builder.ty(parts[0]).with_shape(&shape);
        Concat::build(builder, &parts, ty, Attr::i64(dim as i64)).result(builder)
    }

    /// The convolution for one run of each axis. Its loops are the old ones, and then the phases.
    fn sums(&self, builder: &mut Builder<'_>, image: Value, runs: &[Run]) -> Value {
        let op = &self.op;
        let loops = op.loops() + runs.len();
        let phase_loops = op.loops()..loops;
        let mut read = op.maps[self.image].results.clone();
        for ((axis, run), phase) in self.axes.iter().zip(runs).zip(phase_loops.clone()) {
            let shift = AffineExpr::dim(phase) * run.shift[1] + (run.shift[0] + self.low[axis.image_dim]);
            read[axis.image_dim] = read[axis.image_dim] + shift;
        }
        let mut written = Vec::new();
        let mut sizes = Vec::new();
        for (dim, size) in loops_of(&op.output_maps()[0]).into_iter().zip(builder.tensor_sizes(op.outputs[0])) {
            written.push(dim);
            match self.axes.iter().position(|axis| axis.pixel == dim) {
                Some(at) => {
                    written.push(op.loops() + at);
                    sizes.extend(statics(&[self.axes[at].steps, runs[at].phases]));
                }
                None => sizes.push(size),
            }
        }
        let weight_loops: Vec<usize> = phase_loops.chain(loops_of(&op.maps[self.weights])).collect();

        let element = builder.ty(image).element();
        let start = if element.is_float() && !self.can_ignore_skipped {
            let skipped = self.skipped_terms(builder, runs);
            let kept = weight_loops.iter().filter_map(|dim| written.iter().position(|own| own == dim));
            let maps = vec![AffineMap::projection(sizes.len(), kept), AffineMap::identity(sizes.len())];
            let empty = builder.tensor_empty(&sizes, element);
            generic(builder, &[skipped], empty, maps, &vec![false; sizes.len()], |_, each| each[0])
        } else {
            let zero = builder.zero(element);
            filled(builder, &sizes, zero)
        };
        if runs.iter().any(|run| run.taps == 0) {
            return start;
        }

        let mut inputs = [image; 2];
        inputs[self.weights] = self.weights_of(builder, runs);
        let mut maps = vec![AffineMap::new(loops, 0, read); 2];
        maps[self.weights] = AffineMap::projection(loops, weight_loops);
        maps.push(AffineMap::projection(loops, written));
        let reductions = [op.reductions.clone(), vec![false; runs.len()]].concat();
        generic(builder, &inputs, start, maps, &reductions, |builder, each| {
            let mut mapping = Mapping::of(builder.args(op.body), each);
            builder.clone_body(op.body, &mut mapping)[0]
        })
    }

    /// The taps that meet the image, with a leading dimension for the phases of each run.
    fn weights_of(&self, builder: &mut Builder<'_>, runs: &[Run]) -> Value {
        let weights = self.op.inputs[self.weights];
        let ty = builder.ty(weights);
        let mut shape: Vec<i64> = runs.iter().map(|run| run.phases).chain(ty.shape().iter().copied()).collect();
        let mut read: Vec<AffineExpr> = (runs.len()..shape.len()).map(AffineExpr::dim).collect();
        for (phase, (axis, run)) in self.axes.iter().zip(runs).enumerate() {
            shape[runs.len() + axis.weight_dim] = run.taps;
            let first_tap = AffineExpr::dim(phase) * run.first_tap[1] + run.first_tap[0];
            read[axis.weight_dim] = read[axis.weight_dim] * axis.stride + first_tap;
        }
        let maps = vec![AffineMap::new(shape.len(), 0, read), AffineMap::identity(shape.len())];
        let empty = builder.tensor_empty(&statics(&shape), ty.element());
        let picked = generic(builder, &[weights], empty, maps, &vec![false; shape.len()], |_, each| each[0]);
        // Together the runs take each weight once, so constant ones do not grow.
        let pick = builder.defining_op(picked).expect("it was just built");
        match evaluate(builder, pick, &|operand| dense_of(builder, operand)) {
            Some(dense) => builder.literal(Attr::dense(dense)),
            None => picked,
        }
    }

    /// For each phase and filter, the sum of `0 * w` over the taps that meet only zeros.
    fn skipped_terms(&self, builder: &mut Builder<'_>, runs: &[Run]) -> Value {
        let op = &self.op;
        let weights = op.inputs[self.weights];
        let ty = builder.ty(weights);
        let loops = loops_of(&op.maps[self.weights]);
        let filter_dims: Vec<usize> = (0..loops.len()).filter(|&dim| !op.reductions[loops[dim]]).collect();
        let sizes_of = |dims: &[usize]| dims.iter().map(|&dim| ty.shape()[dim]).collect::<Vec<_>>();

        // First over the channels alone, which is the same for all phases.
        let mut kept = filter_dims.clone();
        kept.extend(self.axes.iter().map(|axis| axis.weight_dim));
        kept.sort_unstable();
        let [zero, identity] = [0.0, -0.0].map(|number| builder.float(number, ty.element()));
        let start = filled(builder, &statics(&sizes_of(&kept)), identity);
        let maps = vec![AffineMap::identity(ty.rank()), AffineMap::projection(ty.rank(), kept.clone())];
        let reductions: Vec<bool> = (0..ty.rank()).map(|dim| !kept.contains(&dim)).collect();
        let by_tap = generic(builder, &[weights], start, maps, &reductions, |builder, each| {
            let term = builder.mulf(zero, each[0]);
            builder.addf(each[1], term)
        });

        let count = runs.len() + kept.len();
        let loop_of = |dim: usize| runs.len() + kept.iter().position(|&own| own == dim).expect("it was kept");
        let written: Vec<usize> = (0..runs.len()).chain(filter_dims.iter().map(|&dim| loop_of(dim))).collect();
        let shape: Vec<i64> = runs.iter().map(|run| run.phases).chain(sizes_of(&filter_dims)).collect();
        let start = filled(builder, &statics(&shape), identity);
        let reductions: Vec<bool> = (0..count).map(|dim| !written.contains(&dim)).collect();
        let maps = vec![AffineMap::projection(count, runs.len()..count), AffineMap::projection(count, written)];
        generic(builder, &[by_tap], start, maps, &reductions, |builder, each| {
            let mut meets_image = builder.bool(true);
            for (phase, (axis, run)) in self.axes.iter().zip(runs).enumerate() {
                let position = AffineExpr::dim(phase) + AffineExpr::dim(loop_of(axis.weight_dim)) + run.first_phase;
                let position = position_value(builder, position, count);
                let [stride, wanted] = [axis.stride, axis.offset % axis.stride].map(|value| builder.index(value));
                let remainder = builder.remsi(position, stride);
                let meets = builder.cmpi(IntPredicate::Eq, remainder, wanted);
                meets_image = builder.andi(meets_image, meets);
            }
            let term = builder.select(meets_image, identity, each[0]);
            builder.addf(each[1], term)
        })
    }
}

impl Axis {
    /// How far the sums reach before and after an image of this `size`.
    fn margins(&self, size: i64) -> [i64; 2] {
        let mut margins = [0, 0];
        for run in self.runs.iter().filter(|run| run.taps > 0) {
            for shift in [run.shift[0], run.shift[0] + run.shift[1] * (run.phases - 1)] {
                margins[0] = margins[0].max(-shift);
                margins[1] = margins[1].max(shift + self.steps + run.taps - 1 - size);
            }
        }
        margins
    }
}

/// Whether the slice is known to be as long as the tensor that it goes into.
fn spans_whole(ir: &Ir, spread: InsertSlice, slice: &Slice, dim: usize) -> bool {
    let whole = ir.operand(spread.0, 1);
    let origin = empty_origin(ir, whole).unwrap_or(whole);
    known_size(ir, origin, dim) == Some(slice.sizes[dim])
}

fn loops_of(map: &AffineMap) -> Vec<usize> {
    map.as_projection().expect("an axis was found in it")
}

fn statics(sizes: &[i64]) -> Vec<Mixed> {
    sizes.iter().copied().map(Mixed::Static).collect()
}

fn filled(builder: &mut Builder<'_>, sizes: &[Mixed], value: Value) -> Value {
    let element = builder.ty(value);
    let empty = builder.tensor_empty(sizes, element);
    generic(builder, &[], empty, vec![AffineMap::identity(sizes.len())], &vec![false; sizes.len()], |_, _| value)
}

fn generic(
    builder: &mut Builder<'_>,
    inputs: &[Value],
    output: Value,
    maps: Vec<AffineMap>,
    reductions: &[bool],
    body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
) -> Value {
    let op = build_generic(builder, inputs, &[output], maps, reductions, |builder, each| vec![body(builder, each)]);
    DISJOINT.mark(builder, op);
    builder.result(op)
}
