//! Tests that elements, slices and vectors lie inside the arrays they are taken from.

use mlirc_dialects::Build;
use mlirc_dialects::affine::{self, Access, AffineBuild};
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::MemRef;
use mlirc_dialects::tensor::Tensor;
use mlirc_dialects::vector::{CombiningKind, ShapeCast, Transfer, Vector, VectorBuild, is_scalable};
use mlirc_dialects::views::{Slice, mixed_list};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Dense, Mixed, Type, Value};

use super::Guard;
use super::hoist::largest_index;

pub(super) fn check(guard: &mut Guard<'_>) {
    let (ir, op) = (&*guard.builder, guard.op);
    let operands = ir.operands(op).to_vec();
    match (MemRef::of(ir, op), Tensor::of(ir, op), Vector::of(ir, op)) {
        (Some(MemRef::Load | MemRef::GenericAtomicRmw), ..) | (_, Some(Tensor::Extract), _) => {
            element(guard, operands[0], &operands[1..])
        }
        (Some(MemRef::Store | MemRef::AtomicRmw), ..) | (_, Some(Tensor::Insert), _) => {
            element(guard, operands[1], &operands[2..])
        }
        (Some(MemRef::SubView), ..) | (_, Some(Tensor::ExtractSlice), _) => slice(guard, operands[0]),
        (_, Some(Tensor::InsertSlice | Tensor::ParallelInsertSlice), _) => slice(guard, operands[1]),
        (_, Some(Tensor::Gather), _) => coordinates(guard, operands[0], operands[1], "gather_dims"),
        (_, Some(Tensor::Scatter), _) => coordinates(guard, operands[1], operands[2], "scatter_dims"),
        (Some(MemRef::Dim), ..) | (_, Some(Tensor::Dim), _) => {
            let rank = guard.rank(operands[0]);
            guard.forbid(
                operands[1].into(),
                IntPredicate::Uge,
                rank,
                None,
                "asks for dimension {} of something of rank {}",
            );
        }
        (.., Some(kind @ (Vector::Extract | Vector::Insert))) => {
            position(guard, operands[usize::from(kind == Vector::Insert)])
        }
        (.., Some(Vector::Load)) => lanes(guard, operands[0], &operands[1..], ir.ty(ir.result(op))),
        (.., Some(Vector::Store)) => lanes(guard, operands[1], &operands[2..], ir.ty(operands[0])),
        (.., Some(Vector::TransferRead | Vector::TransferWrite)) => transfer(guard),
        (.., Some(kind @ (Vector::MaskedLoad | Vector::MaskedStore | Vector::Gather | Vector::Scatter))) => {
            masked_lanes(guard, &operands, matches!(kind, Vector::Gather | Vector::Scatter));
        }
        _ if affine::Prefetch::of(ir, op).is_none()
            && let Some(access) = Access::of(ir, op) =>
        {
            let moved = ir.ty(ir.results(op).first().copied().unwrap_or(operands[0]));
            let indices = guard.builder.affine_results(&access.indices);
            lanes(guard, access.memref, &indices, moved);
        }
        _ => {}
    }
}

fn element(guard: &mut Guard<'_>, array: Value, indices: &[Value]) {
    indices.iter().enumerate().for_each(|(dim, &index)| guard.require_inside(index, array, dim, None));
}

/// A position of -1 asks for poison.
fn position(guard: &mut Guard<'_>, vector: Value) {
    if is_scalable(guard.builder.ty(vector)) {
        return;
    }
    for (dim, index) in
        mixed_list(&guard.builder, guard.op, "dynamic_position", "static_position").into_iter().enumerate()
    {
        if let Mixed::Dynamic(index) = index {
            let poison = guard.builder.index(-1);
            let is_meant = guard.builder.cmpi(IntPredicate::Ne, index, poison);
            guard.require_inside(index, vector, dim, Some(is_meant));
        }
    }
}

fn slice(guard: &mut Guard<'_>, whole: Value) {
    let Slice { offsets, sizes, strides } = Slice::of(&guard.builder, guard.op);
    let has_elements = guard.none_is_zero(&sizes);
    for dim in 0..sizes.len() {
        let (length, all) = (guard.traced(sizes[dim]), guard.facts.sizes.of_dim(&guard.builder, whole, dim));
        let known = [offsets[dim], strides[dim]].map(|number| number.known(&guard.builder));
        if known == [Some(0), Some(1)] && length == all {
            continue;
        }
        guard.require_not_negative(sizes[dim], &format!("has the negative size {{}} in dimension {dim}"));
        guard.require_inside(offsets[dim], whole, dim, has_elements);
        let last = guard.last_of(offsets[dim], sizes[dim], strides[dim]);
        guard.require_inside(last, whole, dim, has_elements);
    }
}

/// The last dimension of `list` holds a coordinate for each dimension of `array` that the attribute names.
fn coordinates(guard: &mut Guard<'_>, array: Value, list: Value, attr: &str) {
    let (dims, mut batch) =
        (guard.builder.attr(guard.op, attr).expect("a required attribute").ints(), guard.sizes(list));
    let given = batch.pop().expect("the list has a dimension");
    guard.require_equal(given, (dims.len() as i64).into(), "has lists of {} coordinates for {} dimensions");
    let (has_any, loops) = (guard.none_is_zero(&batch), batch.len());
    for (number, &dim) in (0..).zip(dims) {
        let position = (0..loops).map(AffineExpr::dim).chain([AffineExpr::constant(number)]);
        let operand = (list, AffineMap::new(loops, 0, position.collect()));
        let largest = largest_index(&mut guard.builder, vec![operand], loops, |builder, elements| {
            builder.convert(elements[0], Type::index(), true)
        });
        let size = guard.size(array, dim as usize);
        let message = format!("is out of bounds: index {{}} in dimension {dim}, whose size is {{}}");
        guard.forbid(largest.into(), IntPredicate::Uge, size, has_any, &message);
    }
}

/// In a memref of several dimensions, a row of lanes may run on into the next row.
fn lanes(guard: &mut Guard<'_>, array: Value, indices: &[Value], moved: Type) {
    element(guard, array, indices);
    if let (&[start], &[count]) = (indices, moved.shape())
        && guard.builder.ty(array).element() != moved
    {
        let last = guard.last_of(start.into(), count.into(), 1.into());
        guard.require_inside(last, array, 0, None);
    }
}

/// A transfer pads or skips what lies past the end, unless it promises that nothing does.
fn transfer(guard: &mut Guard<'_>) {
    let Some(transfer) = Transfer::of(&guard.builder, guard.op) else { return };
    let mask = transfer.mask;
    if mask.is_some_and(|mask| is_scalable(guard.builder.ty(mask))) {
        return;
    }
    let enabled = mask.map(|mask| any_lane(&mut guard.builder, mask));
    for (dim, &start) in transfer.indices.iter().enumerate() {
        let Some(lane_dim) = transfer.map.results.iter().position(|result| result.as_dim() == Some(dim)) else {
            guard.require_inside(start, transfer.base, dim, enabled);
            continue;
        };
        if !transfer.in_bounds[lane_dim] {
            if guard.builder.ty(transfer.base).is_tensor() {
                let message = format!("is out of bounds: index {{}} in dimension {dim}");
                guard.forbid(start.into(), IntPredicate::Slt, Mixed::Static(0), enabled, &message);
            }
            continue;
        }
        let last = match mask.zip(transfer.mask_dims().iter().position(|&own| own == lane_dim)) {
            Some((mask, mask_dim)) => {
                let lane = last_enabled(&mut guard.builder, mask, mask_dim);
                guard.builder.addi(start, lane)
            }
            None => guard.last_of(start.into(), guard.builder.ty(transfer.vector).shape()[lane_dim].into(), 1.into()),
        };
        [start, last].into_iter().for_each(|index| guard.require_inside(index, transfer.base, dim, enabled));
    }
}

/// The lanes in one dimension.
fn flattened(builder: &mut Builder<'_>, vector: Value) -> Value {
    let ty = builder.ty(vector);
    let flat = Type::vector(&[ty.element_count().expect("a vector has a static shape")], ty.element());
    if ty == flat { vector } else { builder.simple(ShapeCast::def(), &[vector], flat) }
}

fn any_lane(builder: &mut Builder<'_>, mask: Value) -> Value {
    let mask = flattened(builder, mask);
    builder.reduction(CombiningKind::Or, mask, None, false)
}

/// The largest, without sign, of the `numbers` that `mask` enables, or 0.
fn largest_enabled(builder: &mut Builder<'_>, mask: Value, numbers: Value) -> Value {
    let (mask, zero) = (flattened(builder, mask), builder.zero(builder.ty(numbers)));
    let enabled = builder.select(mask, numbers, zero);
    builder.reduction(CombiningKind::MaxUI, enabled, None, false)
}

/// The last position along `dim` at which `mask` enables a lane.
fn last_enabled(builder: &mut Builder<'_>, mask: Value, dim: usize) -> Value {
    let shape = builder.ty(mask).shape();
    let (count, inner): (i64, i64) = (shape.iter().product(), shape[dim + 1..].iter().product());
    let positions: Vec<i64> = (0..count).map(|lane| lane / inner % shape[dim]).collect();
    let positions = builder.literal(Attr::dense(Dense::from_ints(Type::vector(&[count], Type::index()), &positions)));
    largest_enabled(builder, mask, positions)
}

/// The operands are the array, its indices, maybe offsets, the mask and a vector. The lanes count in row-major
/// order from the indices, so of a memref, whose rows may have gaps, only one dimension is covered.
fn masked_lanes(guard: &mut Guard<'_>, operands: &[Value], has_offsets: bool) {
    let (array, mut mask) = (operands[0], operands[operands.len() - 2]);
    let (ty, rank) = (guard.builder.ty(mask), guard.builder.ty(array).rank());
    if (rank != 1 && guard.builder.ty(array).is_memref()) || is_scalable(ty) {
        return;
    }
    let (sizes, mut start) = (guard.sizes(array), guard.builder.index(0));
    let builder = &mut guard.builder;
    for (&size, &index) in sizes.iter().zip(&operands[1..]) {
        let size = builder.materialize(size);
        let skipped = builder.muli(start, size);
        start = builder.addi(skipped, index);
    }
    mask = flattened(builder, mask);
    let lanes = builder.ty(mask).with_element(Type::index());
    let offsets = if has_offsets {
        let offsets = flattened(builder, operands[1 + rank]);
        builder.convert(offsets, Type::index(), true)
    } else {
        builder.step(lanes.shape()[0])
    };
    let starts = builder.broadcast(start, lanes);
    let positions = builder.addi(starts, offsets);
    let (furthest, any) = (largest_enabled(builder, mask, positions), any_lane(builder, mask));
    if rank == 1 {
        return guard.require_inside(furthest, array, 0, Some(any));
    }
    let count = guard.product(sizes);
    guard.forbid(furthest.into(), IntPredicate::Uge, count, Some(any), "is out of bounds: element {} of {}");
}
