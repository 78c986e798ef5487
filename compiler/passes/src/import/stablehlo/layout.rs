//! The ops that make or move elements without computing.

use mlirc_analysis::sizes::{Polynomial, Regrouping};
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::stablehlo::attributes::{dim, dims};
use mlirc_dialects::stablehlo::{self, Concatenate, DynamicBroadcastInDim, Pad, Reverse, SetDimensionSize, Transpose};
use mlirc_dialects::tensor::{self, FromElements, TensorBuild};
use mlirc_dialects::views::{Slice, plus};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, DYNAMIC, Mixed, Type, Value};
use mlirc_transform::index::ceil_div_value;
use mlirc_transform::sizes::regroup;

use super::Source;
use super::build::{
    compute, element_at, filled, from_elements, is_single, listed_sizes, literal, parallel, scalar, static_sizes,
    tabulate, uniform_value,
};
use super::elementwise::convert;

/// Integer tensors up to this size are likely lists of sizes or indices, which are wanted as scalars.
const LONGEST_LIST: i64 = 16;

pub(super) fn constant(builder: &mut Builder<'_>, source: &Source) -> Value {
    let element = source.ty(builder).element();
    let Some(dense) = builder.attr(source.op, "value").and_then(Attr::as_dense) else {
        let zero = builder.zero(element);
        return from_elements(builder, &[zero], &[]);
    };
    let ty = Type::tensor(dense.ty().shape(), element);
    if dense.is_splat() {
        let value = literal(builder, dense.get(0), element);
        return filled(builder, value, &static_sizes(ty.shape()));
    }
    builder.literal(Attr::dense(dense.reshaped(ty)))
}

/// The sizes of the result: from its type, and where that does not say from operand number `list`.
fn result_sizes(builder: &mut Builder<'_>, source: &Source, list: usize) -> Vec<Mixed> {
    let ty = source.ty(builder);
    if ty.has_static_shape() {
        return static_sizes(ty.shape());
    }
    let listed = listed_sizes(builder, source.operands[list], source.operand_elements[list]);
    builder.sizes_as(&listed, ty)
}

pub(super) fn iota(builder: &mut Builder<'_>, source: &Source) -> Value {
    let along = dim(builder.attr(source.op, "iota_dimension").expect("the attribute is required"));
    let (sizes, ty) = (result_sizes(builder, source, 0), source.ty(builder));
    tabulate(builder, &sizes, ty, |builder, indices| {
        // Vectors convert 32 bits to floats much faster than 64.
        let is_short = (0..=i32::MAX.into()).contains(&ty.shape()[along]);
        let counted = if is_short && !ty.element().is_int_or_index() { Type::i32() } else { Type::index() };
        let position = builder.convert(indices[along], counted, true);
        convert(builder, position, counted, source.result_elements[0])
    })
}

pub(super) fn broadcast(builder: &mut Builder<'_>, source: &Source) -> Value {
    let (operand, ty) = (source.operands[0], source.ty(builder));
    let (own, rank) = (builder.tensor_sizes(operand), ty.rank());
    let targets =
        builder.attr(source.op, "broadcast_dimensions").map_or((rank - own.len().min(rank)..rank).collect(), dims);
    let sizes = match builder.attr(source.op, "broadcast_sizes") {
        Some(leading) => [static_sizes(leading.ints()), own.clone()].concat(),
        None if source.operands.len() == 2 => result_sizes(builder, source, 1),
        None => {
            let mut sizes = static_sizes(ty.shape());
            targets
                .iter()
                .zip(&own)
                .filter(|pair| ty.shape()[*pair.0] == DYNAMIC)
                .for_each(|(&at, &size)| sizes[at] = size);
            sizes
        }
    };
    if let Some(value) =
        if is_single(builder.ty(operand)) { Some(scalar(builder, operand)) } else { uniform_value(builder, operand) }
    {
        return filled(builder, value, &sizes);
    }
    let kept = DynamicBroadcastInDim::of(builder, source.op)
        .and_then(|op| op.known_nonexpanding_dimensions(builder))
        .map_or(Vec::new(), dims);
    let may_expand =
        |dim: usize| matches!(own[dim], Mixed::Dynamic(_)) && own[dim] != sizes[targets[dim]] && !kept.contains(&dim);
    if (0..own.len()).any(may_expand) {
        let (zero, one) = (builder.index(0), builder.index(1));
        let is_unit = |dim: usize| {
            let size = builder.materialize(own[dim]);
            (may_expand(dim) || own[dim] == Mixed::Static(1)).then(|| builder.cmpi(IntPredicate::Eq, size, one))
        };
        let units: Vec<Option<Value>> = (0..own.len()).map(is_unit).collect();
        return tabulate(builder, &sizes, ty.with_shape(&Mixed::statics(&sizes)), |builder, indices| {
            let index = |(unit, &at): (&Option<Value>, &usize)| {
                unit.map_or(indices[at], |unit| builder.select(unit, zero, indices[at]))
            };
            let indices: Vec<Value> = units.iter().zip(&targets).map(index).collect();
            builder.tensor_extract(operand, &indices)
        });
    }
    let expands = |dim: usize| own[dim] == Mixed::Static(1) && sizes[targets[dim]] != own[dim];
    if own.len() == rank && targets.is_sorted() && !(0..rank).any(expands) {
        return operand;
    }
    let indices =
        (0..own.len()).map(|dim| if expands(dim) { AffineExpr::constant(0) } else { AffineExpr::dim(targets[dim]) });
    parallel(builder, &[operand], vec![AffineMap::new(rank, 0, indices.collect())], &sizes, ty.element(), |_, x| x[0])
}

pub(super) fn reshape_op(builder: &mut Builder<'_>, source: &Source) -> Value {
    let sizes = result_sizes(builder, source, 1);
    reshape(builder, source.operands[0], &sizes)
}

/// The same elements, in row-major order, in a tensor of `sizes`.
pub(super) fn reshape(builder: &mut Builder<'_>, tensor: Value, sizes: &[Mixed]) -> Value {
    let from = builder.ty(tensor);
    let to = from.with_shape(&Mixed::statics(sizes));
    if !from.has_static_shape() || !to.has_static_shape() {
        let sizes: Vec<Value> = sizes.iter().map(|&size| builder.materialize(size)).collect();
        let list = builder.simple(FromElements::def(), &sizes, Type::tensor(&[sizes.len() as i64], Type::index()));
        return builder.simple(tensor::Reshape::def(), &[tensor, list], to);
    }
    if from == to {
        return tensor;
    }
    if to.element_count() == Some(0) {
        return builder.tensor_empty(sizes, to.element());
    }
    if let Some(value) = if is_single(from) { Some(scalar(builder, tensor)) } else { uniform_value(builder, tensor) } {
        return filled(builder, value, sizes);
    }
    if let Some(listed) = FromElements::defining(builder, tensor) {
        return from_elements(builder, &listed.elements(builder), to.shape());
    }
    let [old, new] = [from, to].map(|ty| ty.shape().iter().map(|&size| Polynomial::constant(size)).collect::<Vec<_>>());
    let groups = Regrouping::of(&old, &new).expect("both shapes have as many elements");
    regroup(builder, tensor, &groups, sizes)
}

pub(super) fn transpose_op(builder: &mut Builder<'_>, source: &Source) -> Value {
    transpose(builder, source.operands[0], &dims(Transpose(source.op).permutation(builder)))
}

/// Dimension `i` of the result is dimension `order[i]` of `tensor`.
pub(super) fn transpose(builder: &mut Builder<'_>, tensor: Value, order: &[usize]) -> Value {
    if order.is_sorted() {
        return tensor;
    }
    let sizes: Vec<Mixed> = order.iter().map(|&dim| builder.tensor_dim(tensor, dim)).collect();
    let loops = (0..order.len()).map(|dim| order.iter().position(|&own| own == dim).expect("a permutation"));
    let element = builder.ty(tensor).element();
    parallel(builder, &[tensor], vec![AffineMap::projection(order.len(), loops)], &sizes, element, |_, x| x[0])
}

pub(super) fn reverse_op(builder: &mut Builder<'_>, source: &Source) -> Value {
    reverse(builder, source.operands[0], &dims(Reverse(source.op).dimensions(builder)))
}

pub(super) fn reverse(builder: &mut Builder<'_>, tensor: Value, dims: &[usize]) -> Value {
    let (sizes, ty) = (builder.tensor_sizes(tensor), builder.ty(tensor));
    if dims.iter().all(|&dim| ty.shape()[dim] == 1) {
        return tensor;
    }
    let lasts: Vec<Mixed> = dims.iter().map(|&dim| compute(builder, sizes[dim], Build::subi, 1)).collect();
    tabulate(builder, &sizes, ty, |builder, indices| {
        let mut indices = indices.to_vec();
        for (&dim, &last) in dims.iter().zip(&lasts) {
            let last = builder.materialize(last);
            indices[dim] = builder.subi(last, indices[dim]);
        }
        builder.tensor_extract(tensor, &indices)
    })
}

pub(super) fn concatenate(builder: &mut Builder<'_>, source: &Source) -> Value {
    let (along, ty) = (dim(Concatenate(source.op).dimension(builder)), source.ty(builder));
    let parts: Vec<Value> =
        source.operands.iter().copied().filter(|&part| builder.ty(part).shape()[along] != 0).collect();
    let types = builder.types(&parts);
    if parts.len() < 2 {
        return parts.first().copied().unwrap_or(source.operands[0]);
    }
    let is_list = ty.element().is_int_or_index() && ty.element_count().is_some_and(|count| count <= LONGEST_LIST);
    if is_list && ty.shape()[..along].iter().all(|&size| size == 1) && types.iter().all(|ty| ty.has_static_shape()) {
        let places = parts
            .iter()
            .zip(&types)
            .flat_map(|(&part, ty)| (0..ty.element_count().unwrap_or(0)).map(move |at| (part, at)));
        let elements: Vec<Value> = places.map(|(part, at)| element_at(builder, part, at as usize)).collect();
        return from_elements(builder, &elements, ty.shape());
    }
    let mut shape: Vec<i64> =
        (0..ty.rank()).map(|dim| types.iter().map(|ty| ty.shape()[dim]).max().expect("there are parts")).collect();
    shape[along] = types.iter().map(|ty| ty.shape()[along]).fold(0, plus);
    tensor::Concat::build(builder, &parts, ty.with_shape(&shape), Attr::i64(along as i64)).result(builder)
}

/// The widths before, after and between the elements of one dimension. The first two may be negative.
#[derive(Clone, Copy)]
pub(super) struct Padding {
    pub low: Mixed,
    pub high: Mixed,
    pub interior: Mixed,
}

pub(super) fn pad_op(builder: &mut Builder<'_>, source: &Source) -> Value {
    let [low, high, interior] = match Pad::of(builder, source.op) {
        Some(op) => [op.edge_padding_low(builder), op.edge_padding_high(builder), op.interior_padding(builder)]
            .map(|list| static_sizes(list.ints())),
        None => [2, 3, 4].map(|at| listed_sizes(builder, source.operands[at], source.operand_elements[at])),
    };
    let widths: Vec<Padding> =
        (0..low.len()).map(|dim| Padding { low: low[dim], high: high[dim], interior: interior[dim] }).collect();
    let value = scalar(builder, source.operands[1]);
    pad(builder, source.operands[0], value, &widths, Overcut::Fails)
}

/// What comes of negative edges that cut off more than there is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overcut {
    Fails,
    LeavesNothing,
}

/// Pads by the positive widths, then cuts off the negative ones.
pub(super) fn pad(
    builder: &mut Builder<'_>,
    tensor: Value,
    value: Value,
    widths: &[Padding],
    overcut: Overcut,
) -> Value {
    let may_cut = |width: &Padding| [width.low, width.high].iter().any(|edge| !matches!(edge, Mixed::Static(0..)));
    let own = builder.tensor_sizes(tensor);
    let (mut lows, mut highs, mut strides, mut grown) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut cuts, mut kept) = (Vec::new(), Vec::new());
    for (&size, width) in own.iter().zip(widths) {
        let [low, high] = [width.low, width.high].map(|edge| compute(builder, edge, Build::maxsi, 0));
        let gaps = compute(builder, size, Build::subi, 1);
        let gaps = compute(builder, gaps, Build::maxsi, 0);
        let holes = if width.interior == Mixed::Static(0) {
            0.into()
        } else {
            compute(builder, gaps, Build::muli, width.interior)
        };
        let mut total = |edges: [Mixed; 2]| {
            [holes, edges[0], edges[1]].into_iter().fold(size, |sum, term| compute(builder, sum, Build::addi, term))
        };
        let (whole, mut rest) = (total([low, high]), total([width.low, width.high]));
        let mut cut = compute(builder, low, Build::subi, width.low);
        if overcut == Overcut::LeavesNothing && may_cut(width) {
            rest = compute(builder, rest, Build::maxsi, 0);
            if cut != Mixed::Static(0) {
                cut = compute(builder, cut, Build::minsi, whole);
            }
        }
        grown.push(whole);
        kept.push(rest);
        cuts.push(cut);
        strides.push(compute(builder, width.interior, Build::addi, 1));
        lows.push(low);
        highs.push(high);
    }
    let is_zero = |width: &Mixed| *width == Mixed::Static(0);
    let padded = if own.iter().any(is_zero) {
        filled(builder, value, &grown)
    } else if widths.iter().any(|width| !is_zero(&width.interior)) {
        let background = filled(builder, value, &grown);
        builder.insert_slice(tensor, background, &Slice { offsets: lows, sizes: own, strides })
    } else if lows.iter().chain(&highs).all(is_zero) {
        tensor
    } else {
        builder.tensor_pad(tensor, &lows, &highs, value)
    };
    if widths.iter().any(may_cut) {
        return take_slice(builder, padded, Slice::dense(&cuts, &kept));
    }
    padded
}

/// An `extract_slice`. What is sure to be out of bounds is left for the run-time test, since it would not verify.
pub(super) fn take_slice(builder: &mut Builder<'_>, tensor: Value, mut slice: Slice) -> Value {
    let ty = builder.ty(tensor);
    if slice.shape().contains(&0) {
        return builder.tensor_empty(&slice.sizes, ty.element());
    }
    let is_dense = slice.offsets.iter().all(|&offset| offset == 0.into())
        && slice.strides.iter().all(|&stride| stride == 1.into());
    if is_dense && ty.has_static_shape() && slice.shape() == ty.shape() {
        return tensor;
    }
    for (dim, &room) in ty.shape().iter().enumerate() {
        let [offset, size, stride] =
            [slice.offsets[dim], slice.sizes[dim], slice.strides[dim]].map(|number| Mixed::statics(&[number])[0]);
        let last = i128::from(offset) + i128::from(size.max(1) - 1) * i128::from(stride.max(1));
        if offset < 0 || stride < 1 || (room != DYNAMIC && last >= room.into()) {
            slice.offsets[dim] = builder.materialize(slice.offsets[dim]).into();
        }
    }
    builder.extract_slice(tensor, &slice)
}

pub(super) fn slice(builder: &mut Builder<'_>, source: &Source) -> Value {
    let operand = source.operands[0];
    let rank = builder.ty(operand).rank();
    if let Some(op) = SetDimensionSize::of(builder, source.op) {
        let mut sizes = builder.tensor_sizes(operand);
        let size = listed_sizes(builder, source.operands[1], source.operand_elements[1])[0];
        sizes[dim(op.dimension(builder))] = builder.materialize(size).into();
        return take_slice(builder, operand, Slice::dense(&vec![0.into(); rank], &sizes));
    }
    let [offsets, limits, strides] = match stablehlo::Slice::of(builder, source.op) {
        Some(op) => [op.start_indices(builder), op.limit_indices(builder), op.strides(builder)]
            .map(|list| static_sizes(list.ints())),
        None => [1, 2, 3].map(|at| listed_sizes(builder, source.operands[at], source.operand_elements[at])),
    };
    let ty = source.ty(builder);
    let size = |dim: usize| {
        if ty.shape()[dim] != DYNAMIC {
            return ty.shape()[dim].into();
        }
        let length = compute(builder, limits[dim], Build::subi, offsets[dim]);
        let stride = compute(builder, strides[dim], Build::maxsi, 1);
        compute(builder, length, ceil_div_value, stride)
    };
    let sizes: Vec<Mixed> = (0..rank).map(size).collect();
    if let Some(value) = uniform_value(builder, operand) {
        return filled(builder, value, &sizes);
    }
    if is_single(ty) {
        let indices: Vec<Value> = offsets.iter().map(|&offset| builder.materialize(offset)).collect();
        let value = super::build::read(builder, operand, &indices);
        return filled(builder, value, &sizes);
    }
    take_slice(builder, operand, Slice { offsets, sizes, strides })
}

pub(super) fn dimension_size(builder: &mut Builder<'_>, source: &Source) -> Value {
    let (along, element) =
        (dim(builder.attr(source.op, "dimension").expect("it is required")), source.ty(builder).element());
    let size = match builder.tensor_dim(source.operands[0], along) {
        Mixed::Static(size) => builder.int(size, element),
        Mixed::Dynamic(size) => builder.convert(size, element, true),
    };
    from_elements(builder, &[size], &[])
}
