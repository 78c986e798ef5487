//! `linalg.pack`, `linalg.unpack` and `linalg.softmax`, as generic ops and reshapes.

use mlirc_dialects::bufferization::{Materialize, ToTensor};
use mlirc_dialects::linalg::relayout::{Pack, Relayout, Softmax, Tiling};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::vector::CombiningKind;
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, arith, linalg, math};
use mlirc_ir::{AffineMap, Attr, Builder, Mixed, Op, Type, Value};
use mlirc_transform::tensors::fill;

pub(super) fn decompose(builder: &mut Builder<'_>, op: Op, kind: Relayout) -> Vec<Value> {
    let buffer = Some(builder.operand(op, 1)).filter(|&dest| builder.ty(dest).is_memref());
    let [source, dest] = [0, 1].map(|index| as_tensor(builder, builder.operand(op, index)));
    let result = match kind {
        Relayout::Pack => pack(builder, Pack(op), source, dest),
        Relayout::Unpack => unpack(builder, &Tiling::of(builder, op), source, dest),
        Relayout::Softmax => {
            softmax(builder, source, dest, Softmax(op).dimension(builder).as_i64().unwrap_or(0) as usize)
        }
    };
    let Some(buffer) = buffer else { return vec![result] };
    Materialize::build(builder, result, buffer, None, None, Some(Attr::unit()));
    Vec::new()
}

fn as_tensor(builder: &mut Builder<'_>, value: Value) -> Value {
    let ty = builder.ty(value);
    if ty.is_tensor() {
        value
    } else {
        builder.simple(ToTensor::def(), &[value], Type::tensor(ty.shape(), ty.element()))
    }
}

/// The plain tensor with each tiled dimension split in two, in the plain tensor's order.
struct Split {
    groups: Vec<Vec<usize>>,
    sizes: Vec<Mixed>,
    /// For each of its dimensions, the one of the tiled tensor.
    order: AffineMap,
}

fn split(builder: &mut Builder<'_>, tiling: &Tiling, tiled: Value) -> Split {
    let rank = tiling.outer.len();
    let tiled_sizes = builder.tensor_sizes(tiled);
    let mut groups = Vec::new();
    let mut order = Vec::new();
    for dim in 0..rank {
        let start = order.len();
        order.extend(tiling.outer.iter().position(|&own| own == dim));
        order.extend(tiling.tile_of(dim).map(|tile| rank + tile.0));
        groups.push((start..order.len()).collect());
    }
    Split {
        groups,
        sizes: order.iter().map(|&dim| tiled_sizes[dim]).collect(),
        order: AffineMap::projection(order.len(), order),
    }
}

fn copy(builder: &mut Builder<'_>, source: Value, dest: Value, maps: [AffineMap; 2]) -> Value {
    let parallel = vec![false; maps[0].dims];
    let generic =
        linalg::build_generic(builder, &[source], &[dest], maps.to_vec(), &parallel, |_, elements| vec![elements[0]]);
    builder.result(generic)
}

fn pack(builder: &mut Builder<'_>, pack: Pack, mut source: Value, dest: Value) -> Value {
    let split = split(builder, &Tiling::of(builder, pack.0), dest);
    if let Some(value) = pack.padding_value(builder) {
        let sizes = builder.tensor_sizes(source);
        let shortfall = |(group, &size): (&Vec<usize>, &Mixed)| match (
            &group.iter().map(|&dim| split.sizes[dim]).collect::<Vec<_>>()[..],
            size,
        ) {
            (&[Mixed::Static(count), Mixed::Static(tile)], Mixed::Static(size)) => Mixed::Static(count * tile - size),
            (&[count, tile], size) => {
                let [count, tile, size] = [count, tile, size].map(|size| builder.materialize(size));
                let padded = builder.muli(count, tile);
                builder.subi(padded, size).into()
            }
            _ => Mixed::Static(0),
        };
        let high: Vec<Mixed> = split.groups.iter().zip(&sizes).map(shortfall).collect();
        if high.iter().any(|&width| width != Mixed::Static(0)) {
            source = builder.tensor_pad(source, &vec![Mixed::Static(0); high.len()], &high, value);
        }
    }
    let collapsed = mlirc_dialects::views::collapsed_shape(&Mixed::statics(&split.sizes), &split.groups);
    let source = builder.tensor_cast(source, builder.ty(source).with_shape(&collapsed));
    let expanded = builder.tensor_expand(source, &split.groups, &split.sizes);
    copy(builder, expanded, dest, [split.order, AffineMap::identity(split.sizes.len())])
}

fn unpack(builder: &mut Builder<'_>, tiling: &Tiling, source: Value, dest: Value) -> Value {
    let split = split(builder, tiling, source);
    let empty = builder.tensor_empty(&split.sizes, builder.ty(dest).element());
    let ordered = copy(builder, source, empty, [AffineMap::identity(split.sizes.len()), split.order]);
    let padded = builder.tensor_collapse(ordered, &split.groups);
    if builder.ty(padded) == builder.ty(dest) && builder.ty(dest).has_static_shape() {
        return padded;
    }
    let sizes = builder.tensor_sizes(dest);
    builder.extract_slice(padded, &Slice::dense(&vec![Mixed::Static(0); sizes.len()], &sizes))
}

fn softmax(builder: &mut Builder<'_>, source: Value, dest: Value, dim: usize) -> Value {
    let mut row_sizes = builder.tensor_sizes(source);
    let element = builder.ty(source).element();
    let rank = row_sizes.len();
    row_sizes.remove(dim);
    let each = AffineMap::identity(rank);
    let row = AffineMap::projection(rank, (0..rank).filter(|&other| other != dim));
    let reduce = |builder: &mut Builder<'_>, input: Value, initial: f64, combine| {
        let empty = builder.tensor_empty(&row_sizes, element);
        let initial = builder.float(initial, element);
        let start = fill(builder, initial, empty);
        let reductions = (0..rank).map(|other| other == dim).collect::<Vec<_>>();
        let generic = linalg::build_generic(
            builder,
            &[input],
            &[start],
            vec![each.clone(), row.clone()],
            &reductions,
            |builder, elements| vec![builder.binary(combine, elements[0], elements[1])],
        );
        builder.result(generic)
    };
    let by_row = |builder: &mut Builder<'_>,
                  inputs: [Value; 2],
                  output: Value,
                  apply: fn(&mut Builder<'_>, Value, Value) -> Value| {
        let maps = vec![each.clone(), row.clone(), each.clone()];
        let generic =
            linalg::build_generic(builder, &inputs, &[output], maps, &vec![false; rank], |builder, elements| {
                vec![apply(builder, elements[0], elements[1])]
            });
        builder.result(generic)
    };
    let largest = reduce(builder, source, CombiningKind::MaximumF.neutral_extreme(element), arith::MaximumF::def());
    let sizes = builder.tensor_sizes(source);
    let scratch = builder.tensor_empty(&sizes, element);
    let exponentials = by_row(builder, [source, largest], scratch, |builder, value, largest| {
        let shifted = builder.subf(value, largest);
        builder.unary(math::Exp::def(), shifted)
    });
    let sums = reduce(builder, exponentials, 0.0, arith::AddF::def());
    by_row(builder, [exponentials, sums], dest, |builder, value, sum| builder.divf(value, sum))
}
