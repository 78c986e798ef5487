//! Tests that elements, slices and vectors lie inside the arrays they are taken from.

use mlirc_dialects::affine::{self, Access, AffineBuild};
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::MemRef;
use mlirc_dialects::tensor::Tensor;
use mlirc_dialects::vector::{CombiningKind, Transfer, Vector, VectorBuild, is_scalable};
use mlirc_dialects::views::{Slice, mixed_list};
use mlirc_dialects::{Build, scf};
use mlirc_ir::{Mixed, Type, Value, ValueDef};

use super::Guard;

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

fn slice(guard: &mut Guard<'_>, mut whole: Value) {
    // The argument that stands for a shared output has the sizes of that output.
    if let ValueDef::Argument(block, at) = guard.builder.value_def(whole)
        && let Some(forall) = guard.builder.owner(block).and_then(|owner| scf::Forall::of(&guard.builder, owner))
    {
        whole = forall.outputs(&guard.builder)[at - forall.rank(&guard.builder)];
    }
    let Slice { offsets, sizes, strides } = Slice::of(&guard.builder, guard.op);
    let has_elements = guard.none_is_zero(&sizes);
    for dim in 0..sizes.len() {
        guard.forbid(
            sizes[dim],
            IntPredicate::Slt,
            Mixed::Static(0),
            None,
            &format!("has the negative size {{}} in dimension {dim}"),
        );
        guard.require_inside(offsets[dim], whole, dim, has_elements);
        let last = guard.last_of(offsets[dim], sizes[dim], strides[dim]);
        guard.require_inside(last, whole, dim, has_elements);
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

/// A transfer pads or skips what is out of bounds, unless it promises that nothing is.
fn transfer(guard: &mut Guard<'_>) {
    let Some(transfer) = Transfer::of(&guard.builder, guard.op).filter(|transfer| transfer.mask.is_none()) else {
        return;
    };
    for (dim, &start) in transfer.indices.iter().enumerate() {
        match transfer.map.results.iter().position(|result| result.as_dim() == Some(dim)) {
            Some(lane_dim) if transfer.in_bounds[lane_dim] => {
                let count = guard.builder.ty(transfer.vector).shape()[lane_dim];
                let last = guard.last_of(start.into(), count.into(), 1.into());
                [start, last].into_iter().for_each(|index| guard.require_inside(index, transfer.base, dim, None));
            }
            Some(_) => {}
            None => guard.require_inside(start, transfer.base, dim, None),
        }
    }
}

/// The operands are the array, its index, maybe offsets, the mask and a vector. Covers one dimension.
fn masked_lanes(guard: &mut Guard<'_>, operands: &[Value], has_offsets: bool) {
    let (builder, mask) = (&mut guard.builder, operands[operands.len() - 2]);
    let ty = builder.ty(mask).with_element(Type::index());
    if builder.ty(operands[0]).rank() != 1 || ty.rank() != 1 || is_scalable(ty) {
        return;
    }
    let offsets =
        if has_offsets { builder.convert(operands[2], Type::index(), true) } else { builder.step(ty.shape()[0]) };
    let (start, zero) = (builder.broadcast(operands[1], ty), builder.zero(ty));
    let positions = builder.addi(start, offsets);
    let enabled = builder.select(mask, positions, zero);
    let (furthest, any) = (
        builder.reduction(CombiningKind::MaxUI, enabled, None, false),
        builder.reduction(CombiningKind::Or, mask, None, false),
    );
    guard.require_inside(furthest, operands[0], 0, Some(any));
}
