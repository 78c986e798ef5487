//! `reduce_window` and `select_and_scatter`. A window that covers all that lies on one side is a scan, in linear time.

use mlirc_dialects::arith::{AddF, IntPredicate};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::stablehlo::attributes::{Sliding, window_sizes};
use mlirc_dialects::stablehlo::{Add, CustomCall};
use mlirc_dialects::tensor::{Extract, TensorBuild};
use mlirc_dialects::{Build, func, linalg};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Block, Builder, Ir, Mixed, Result, Symbols, Type, Value, check};
use mlirc_transform::index::delinearize;

use super::Source;
use super::build::{
    apply, call_on_scalars, carry_through_nest, cast_all, compute, counter, filled, listed_sizes, scalar, shared_sizes,
    uniform_value,
};
use super::elementwise::convert;
use super::layout::{Overcut, Padding, pad};
use super::reductions::{inputs_and_inits, promoted};
use crate::import::scans::{Reducer, Sweep, is_summed_in_f32};

/// A window along one dimension. Its padding may be dynamic, and takes the place of that in `sliding`.
#[derive(Clone, Copy)]
struct Window {
    size: Mixed,
    padding: Padding,
    sliding: Sliding,
}

impl Window {
    fn all(builder: &Builder<'_>, source: &Source) -> Vec<Window> {
        let sizes = window_sizes(builder, source.op);
        let slidings = Sliding::all(builder, source.op, sizes.len()).expect("the op is verified");
        let window = |(size, sliding): (i64, Sliding)| {
            Window::new(size.into(), [sliding.low.into(), sliding.high.into()], sliding)
        };
        sizes.into_iter().zip(slidings).map(window).collect()
    }

    fn new(size: Mixed, [low, high]: [Mixed; 2], sliding: Sliding) -> Window {
        Window { size, padding: Padding { low, high, interior: (sliding.base_dilation - 1).into() }, sliding }
    }

    fn is_dense(&self) -> bool {
        [self.sliding.stride, self.sliding.base_dilation, self.sliding.window_dilation] == [1; 3]
    }

    fn is_trivial(&self) -> bool {
        self.is_dense() && [self.size, self.padding.low, self.padding.high] == [1, 0, 0].map(Mixed::Static)
    }
}

/// How many places a window has along an input whose padding and dilation are written out.
pub(super) fn places(builder: &mut Builder<'_>, input: Mixed, window: Mixed, sliding: &Sliding) -> Mixed {
    if let (Mixed::Static(input), Mixed::Static(window)) = (input, window) {
        return Sliding { low: 0, high: 0, base_dilation: 1, ..*sliding }.places(input, window).into();
    }
    let gaps = compute(builder, window, Build::subi, 1);
    let reach = compute(builder, gaps, Build::muli, sliding.window_dilation);
    // An empty window reaches one element less than the shortest, but has no place in an empty input.
    let least = if matches!(window, Mixed::Static(1..)) {
        0.into()
    } else {
        let has_input = compute(builder, input, Build::minsi, 1);
        compute(builder, has_input, Build::muli, -1)
    };
    let reach = compute(builder, reach, Build::maxsi, least);
    let room = compute(builder, input, Build::subi, reach);
    let room = compute(builder, room, Build::addi, sliding.stride - 1);
    let room = compute(builder, room, Build::maxsi, 0);
    compute(builder, room, Build::divsi, sliding.stride)
}

pub(super) fn reduce_window(builder: &mut Builder<'_>, source: &Source, may_reorder_sums: bool) -> Vec<Value> {
    let (inputs, inits) = inputs_and_inits(builder, source);
    let (windows, body) = (Window::all(builder, source), builder.body(source.op));
    let is_sum = may_reorder_sums && is_float_sum(builder, body);
    reduce_windows(builder, source, &inputs, &inits, &windows, &|builder, values| apply(builder, body, values), is_sum)
}

/// After the inputs and the initial values come the sizes, strides, base and window dilations, and padding.
pub(super) fn dynamic_reduce_window(
    builder: &mut Builder<'_>,
    source: &Source,
    symbols: &Symbols,
    may_reorder_sums: bool,
) -> Result<Vec<Value>> {
    let (op, types, results) = (source.op, builder.types(&source.operands), builder.result_types(source.op));
    let count = results.len();
    check!(
        builder,
        op,
        count > 0 && types.len() == 2 * count + 5,
        "needs an input and an initial value for each result, and five lists"
    );
    let rank = types[0].rank();
    let elements: Vec<Type> = results.iter().map(|ty| ty.with_shape(&[])).collect();
    let inputs_fit =
        (0..count).all(|at| types[at].shape() == types[0].shape() && types[at].element() == results[at].element());
    let is_list = |(at, ty): (usize, &Type)| {
        ty.element().is_int() && ty.element_count() == Some(if at == 4 { 2 * rank } else { rank } as i64)
    };
    let is_valid =
        inputs_fit && types[count..2 * count] == elements && types[2 * count..].iter().enumerate().all(is_list);
    check!(builder, op, is_valid, "has operands that do not fit @stablehlo.dynamic_reduce_window");
    let Some(&[callee]) = CustomCall(op).called_computations(builder).and_then(Attr::as_array) else {
        return Err(builder.error(op, "needs one called computation"));
    };
    let written: Vec<Type> = source.result_elements.iter().map(|&element| Type::tensor(&[], element)).collect();
    let parameters = written.repeat(2);
    func::verify_callee(builder, op, symbols, callee, &parameters, &written)?;

    let [sizes, strides, base, dilations, edges] = [0, 1, 2, 3, 4]
        .map(|at| listed_sizes(builder, source.operands[2 * count + at], source.operand_elements[2 * count + at]));
    let mut windows = Vec::new();
    for dim in 0..rank {
        let steps = Mixed::statics(&[strides[dim], base[dim], dilations[dim]]);
        check!(
            builder,
            op,
            steps.iter().all(|step| (1..1 << 31).contains(step)),
            "needs strides and dilations that are positive constants"
        );
        check!(builder, op, !matches!(sizes[dim], Mixed::Static(..1)), "needs positive window sizes");
        let sliding = Sliding { stride: steps[0], low: 0, high: 0, base_dilation: steps[1], window_dilation: steps[2] };
        windows.push(Window::new(sizes[dim], [edges[2 * dim], edges[2 * dim + 1]], sliding));
    }
    let (inputs, inits) = inputs_and_inits(builder, source);
    let call =
        |builder: &mut Builder<'_>, values: &[Value]| call_on_scalars(builder, callee, values, [&parameters, &written]);
    let body = symbols.resolve(builder, op, callee).and_then(|function| builder.entry(builder.region(function, 0)));
    let is_sum = may_reorder_sums && body.is_some_and(|body| is_float_sum(builder, body));
    Ok(reduce_windows(builder, source, &inputs, &inits, &windows, &call, is_sum))
}

/// Whether a reducer, imported or not, only adds two floats of at most 32 bits.
fn is_float_sum(ir: &Ir, reducer: Block) -> bool {
    let (&[a, b], &[result]) = (ir.args(reducer), ir.operands(ir.terminator(reducer))) else { return false };
    let Some(sum) = ir.defining_op(uniform_value(ir, result).unwrap_or(result)) else { return false };
    let origin = |&term: &Value| Extract::defining(ir, term).map_or(term, |extract| extract.source(ir));
    let terms: Vec<Value> = ir.operands(sum).iter().map(origin).collect();
    is_summed_in_f32(ir.ty(a).element())
        && (AddF::of(ir, sum).is_some() || Add::of(ir, sum).is_some())
        && (terms == [a, b] || terms == [b, a])
}

/// With `is_sum`, the reducer is a sum that a scan may reorder and keep in `f32`.
fn reduce_windows(
    builder: &mut Builder<'_>,
    source: &Source,
    inputs: &[Value],
    inits: &[Value],
    windows: &[Window],
    reducer: Reducer<'_>,
    is_sum: bool,
) -> Vec<Value> {
    let direct = |builder: &mut Builder<'_>| slide(builder, inputs, inits, windows, reducer);
    let moving: Vec<usize> = (0..windows.len()).filter(|&dim| !windows[dim].is_trivial()).collect();
    let &[dim] = &moving[..] else { return direct(builder) };
    let window = windows[dim];
    let is_backwards = window.padding.low == Mixed::Static(0);
    let (behind, ahead) = if is_backwards {
        (window.padding.high, window.padding.low)
    } else {
        (window.padding.low, window.padding.high)
    };
    if !window.is_dense() || ahead != Mixed::Static(0) || behind == Mixed::Static(0) {
        return direct(builder);
    }
    let scanned = |builder: &mut Builder<'_>| {
        let sweep = Sweep { sizes: shared_sizes(builder, inputs), dim, is_backwards };
        if is_sum { vec![sweep.sum(builder, inputs[0], inits[0])] } else { sweep.scan(builder, inputs, inits, reducer) }
    };
    let length = shared_sizes(builder, inputs)[dim];
    if let [Mixed::Static(size), Mixed::Static(behind), Mixed::Static(length)] = [window.size, behind, length] {
        return if behind == size - 1 && size >= length { scanned(builder) } else { direct(builder) };
    }
    let reach = compute(builder, behind, Build::addi, 1);
    let [size, reach, length] = [window.size, reach, length].map(|number| builder.materialize(number));
    let ends_here = builder.cmpi(IntPredicate::Eq, reach, size);
    let covers_all = builder.cmpi(IntPredicate::Sge, size, length);
    let is_cumulative = builder.andi(ends_here, covers_all);
    // Either may have a static size that the result's type lacks, or the reverse.
    let loosened = |builder: &mut Builder<'_>, values: Vec<Value>| -> Vec<Value> {
        let loose =
            |value| builder.tensor_cast(value, builder.ty(value).with_shape(&vec![mlirc_ir::DYNAMIC; windows.len()]));
        let values: Vec<Value> = values.into_iter().map(loose).collect();
        cast_all(builder, &values, source.op).unwrap_or(values)
    };
    builder.if_else(
        is_cumulative,
        |builder| {
            let values = scanned(builder);
            loosened(builder, values)
        },
        |builder| {
            let values = direct(builder);
            loosened(builder, values)
        },
    )
}

/// The operands of a generic op over the places of a window, then over the dimensions in which it is longer than 1.
struct WindowNest {
    /// The padded inputs, and an empty tensor that gives the window's sizes.
    inputs: Vec<Value>,
    maps: Vec<AffineMap>,
    reductions: Vec<bool>,
    places: Vec<Mixed>,
    spanned: Vec<usize>,
}

impl WindowNest {
    fn new(builder: &mut Builder<'_>, inputs: &[Value], fills: &[Value], windows: &[Window]) -> WindowNest {
        let widths: Vec<Padding> = windows.iter().map(|window| window.padding).collect();
        let mut inputs: Vec<Value> = inputs
            .iter()
            .zip(fills)
            .map(|(&input, &fill)| pad(builder, input, fill, &widths, Overcut::LeavesNothing))
            .collect();
        let padded = shared_sizes(builder, &inputs);
        let places = padded
            .iter()
            .zip(windows)
            .map(|(&size, window)| places(builder, size, window.size, &window.sliding))
            .collect();
        let rank = windows.len();
        let spanned: Vec<usize> = (0..rank).filter(|&dim| windows[dim].size != Mixed::Static(1)).collect();
        let loops = rank + spanned.len();
        let mut indices: Vec<AffineExpr> =
            (0..rank).map(|dim| AffineExpr::dim(dim) * windows[dim].sliding.stride).collect();
        for (&dim, tap) in spanned.iter().zip(rank..) {
            indices[dim] = indices[dim] + AffineExpr::dim(tap) * windows[dim].sliding.window_dilation;
        }
        let mut maps = vec![AffineMap::new(loops, 0, indices); inputs.len()];
        let sizes: Vec<Mixed> = spanned.iter().map(|&dim| windows[dim].size).collect();
        inputs.push(builder.tensor_empty(&sizes, builder.ty(fills[0])));
        maps.push(AffineMap::projection(loops, rank..loops));
        WindowNest { inputs, maps, reductions: (0..loops).map(|dim| dim >= rank).collect(), places, spanned }
    }

    fn reduce(
        &self,
        builder: &mut Builder<'_>,
        inits: &[Value],
        body: impl FnOnce(&mut Builder<'_>, &[Value], &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let outputs: Vec<Value> = inits.iter().map(|&init| filled(builder, init, &self.places)).collect();
        let mut maps = self.maps.clone();
        maps.extend(vec![AffineMap::projection(self.reductions.len(), 0..self.places.len()); inits.len()]);
        let generic =
            linalg::build_generic(builder, &self.inputs, &outputs, maps, &self.reductions, |builder, elements| {
                body(builder, &elements[self.inputs.len()..], &elements[..self.inputs.len() - 1])
            });
        builder.results(generic).to_vec()
    }
}

fn slide(
    builder: &mut Builder<'_>,
    inputs: &[Value],
    inits: &[Value],
    windows: &[Window],
    reducer: Reducer<'_>,
) -> Vec<Value> {
    WindowNest::new(builder, inputs, inits, windows)
        .reduce(builder, inits, |builder, so_far, next| reducer(builder, &[so_far, next].concat()))
}

/// First finds, for each place of the window, the number of the tap that is selected. Padding never is.
pub(super) fn select_and_scatter(builder: &mut Builder<'_>, source: &Source) -> Value {
    let (operand, windows) = (source.operands[0], Window::all(builder, source));
    let [select, scatter] =
        [0, 1].map(|at| builder.entry(builder.region(source.op, at)).expect("the region is verified"));
    let sizes = builder.tensor_sizes(operand);
    let init = scalar(builder, source.operands[2]);
    let nest = WindowNest::new(builder, &[operand], &[init], &windows);
    let taps: Vec<Value> = nest.spanned.iter().map(|&dim| builder.materialize(windows[dim].size)).collect();
    let position = |builder: &mut Builder<'_>, place: &[Value], tap: &[Value]| -> Vec<Value> {
        let index = |dim: usize| {
            let start = compute(builder, place[dim], Build::muli, windows[dim].sliding.stride);
            let start = compute(builder, start, Build::subi, windows[dim].padding.low);
            let start = builder.materialize(start);
            nest.spanned.iter().position(|&own| own == dim).map_or(start, |at| builder.addi(start, tap[at]))
        };
        (0..sizes.len()).map(index).collect()
    };

    let none = builder.int(-1, Type::i32());
    let selected = nest.reduce(builder, &[init, none], |builder, so_far, next| {
        let counters: Vec<Value> = (0..nest.reductions.len()).map(|dim| counter(builder, dim)).collect();
        let (place, tap) = counters.split_at(sizes.len());
        let mut number = builder.index(0);
        for (&index, &count) in tap.iter().zip(&taps) {
            let skipped = builder.muli(number, count);
            number = builder.addi(skipped, index);
        }
        let keeps = apply(builder, select, &[so_far[0], next[0]])[0];
        let has_one = builder.cmpi(IntPredicate::Ne, so_far[1], none);
        let mut keeps = builder.andi(keeps, has_one);
        for (dim, index) in position(builder, place, tap).into_iter().enumerate() {
            if windows[dim].sliding.low > 0 || windows[dim].sliding.high > 0 {
                let size = builder.materialize(sizes[dim]);
                let is_padding = builder.cmpi(IntPredicate::Uge, index, size);
                keeps = builder.ori(keeps, is_padding);
            }
        }
        let number = builder.convert(number, Type::i32(), true);
        vec![builder.select(keeps, so_far[0], next[0]), builder.select(keeps, so_far[1], number)]
    })[1];

    let values = promoted(builder, source, 1, 0);
    let init = convert(builder, init, source.operand_elements[2], source.result_elements[0]);
    let result = filled(builder, init, &sizes);
    carry_through_nest(builder, &nest.places, &[], &[result], &mut |builder, place, result| {
        let number = builder.tensor_extract(selected, place);
        let has_one = builder.cmpi(IntPredicate::Ne, number, none);
        let update = |builder: &mut Builder<'_>| {
            let number = builder.convert(number, Type::index(), true);
            let tap = delinearize(builder, number, &taps);
            let at = position(builder, place, &tap);
            let pair = [builder.tensor_extract(result[0], &at), builder.tensor_extract(values, place)];
            let combined = apply(builder, scatter, &pair)[0];
            vec![builder.tensor_insert(combined, result[0], &at)]
        };
        builder.if_else(has_one, update, |_| result.to_vec())
    })[0]
}
