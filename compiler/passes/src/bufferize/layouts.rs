//! The memref type of each tensor: as static as all that flows into it allows.

use mlirc_dialects::bufferizable::{self, Access};
use mlirc_dialects::bufferization::{AllocTensor, ToTensor};
use mlirc_dialects::memref::layouts::{collapsed_type, expanded_type, strided, subview_type};
use mlirc_dialects::scf::Forall;
use mlirc_dialects::tensor::Tensor;
use mlirc_dialects::views::{self, Slice};
use mlirc_ir::{DYNAMIC, FxHashMap, Ir, Op, Result, Type, Value};

use super::order::{OpOrder, slot, tensor_operands, tensors};

/// `ty` with a buffer of the identity layout in place of each tensor in it.
pub(super) fn plain(ty: Type) -> Type {
    ty.map_through_functions(&|ty| if ty.is_tensor() { ty.dense_memref(None) } else { ty })
}

/// An unranked buffer always has the identity layout.
pub(super) fn cast_type(source: Type, shaped_like: Type) -> Type {
    let dense = shaped_like.dense_memref(source.memory_space());
    if source.layout().is_none() || dense.is_unranked() {
        return dense;
    }
    let (strides, offset) = strided(source);
    dense.with_strides(&strides, offset)
}

/// Which dimensions a slice that is shaped like `part` leaves out.
pub(super) fn dropped(slice: &Slice, part: Type) -> Vec<bool> {
    views::dropped_dims(&slice.shape(), part.shape()).expect("a verified slice")
}

/// The type of a collapsed view, if its groups are known to be contiguous.
pub(super) fn collapsed_view(source: Type, groups: &[Vec<usize>]) -> Option<Type> {
    let strides = strided(source).0;
    let shape = source.shape();
    let is_contiguous = |group: &Vec<usize>| {
        let moving: Vec<usize> = group.iter().copied().filter(|&dim| shape[dim] != 1).collect();
        moving.windows(2).all(|pair| {
            strides[pair[0]] != DYNAMIC && strides[pair[0]] == views::times(strides[pair[1]], shape[pair[1]])
        })
    };
    let is_view = source.layout().is_none() || groups.iter().all(is_contiguous);
    if is_view { collapsed_type(source, groups) } else { None }
}

pub(super) fn groups(ir: &Ir, op: Op) -> Vec<Vec<usize>> {
    ir.attr(op, "reassociation").map(views::reassociation).expect("a reshape has groups")
}

/// The most static type that both can be cast to. `op` is blamed if there is none.
pub(super) fn join(ir: &Ir, op: Op, a: Type, b: Type) -> Result<Type> {
    if a == b {
        return Ok(a);
    }
    if a.memory_space() != b.memory_space() {
        return Err(ir.error(op, format!("joins tensors in different memory spaces: {a} and {b}")));
    }
    let common = |a: i64, b: i64| if a == b { a } else { DYNAMIC };
    let (a_layout, b_layout) = (strided(a), strided(b));
    let strides: Vec<i64> = a_layout.0.iter().zip(&b_layout.0).map(|(&a, &b)| common(a, b)).collect();
    Ok(a.with_strides(&strides, common(a_layout.1, b_layout.1)))
}

/// The types that the rewrite will give. Each block argument and result of a region op takes its
/// type from what is passed to it, which for a loop takes a few rounds.
pub(super) fn infer(ir: &Ir, order: &OpOrder) -> Result<FxHashMap<Value, Type>> {
    let mut types = FxHashMap::<Value, Type>::default();
    let mut changed = order.flows.inputs.iter().any(|&input| ir.ty(input).is_tensor());
    while std::mem::take(&mut changed) {
        for &op in &order.ops {
            for (index, value) in tensor_operands(ir, op) {
                let Some(inputs) = order.targets.get(&slot(op, index)) else { continue };
                let blamed = ir.defining_op(inputs[0]).unwrap_or(op);
                let arriving = type_of(ir, &types, value);
                let joined = inputs
                    .iter()
                    .filter_map(|input| types.get(input))
                    .try_fold(arriving, |a, &b| join(ir, blamed, a, b))?;
                inputs.iter().for_each(|&input| changed |= types.insert(input, joined) != Some(joined));
            }
            infer_results(ir, op, &mut types)?;
        }
    }
    Ok(types)
}

pub(super) fn type_of(ir: &Ir, types: &FxHashMap<Value, Type>, value: Value) -> Type {
    types.get(&value).copied().unwrap_or_else(|| plain(ir.ty(value)))
}

fn infer_results(ir: &Ir, op: Op, types: &mut FxHashMap<Value, Type>) -> Result {
    let Some(result) = tensors(ir, ir.results(op)).next() else { return Ok(()) };
    let Some(interface) = bufferizable::of(ir, op) else { return Ok(()) };
    let accesses = (interface.accesses)(ir, op);
    let shaped_like = ir.ty(result);
    let operands = |wanted: fn(Access) -> bool| -> Vec<Type> {
        tensor_operands(ir, op)
            .filter(|entry| wanted(accesses[entry.0]))
            .map(|entry| type_of(ir, types, entry.1))
            .collect()
    };
    let written = operands(|access| matches!(access, Access::Write { .. }));
    let viewed = operands(|access| access == Access::View);
    if let Some((&source, others)) = viewed.split_first() {
        let dense = shaped_like.dense_memref(source.memory_space());
        let ty = match Tensor::of(ir, op) {
            Some(Tensor::Cast) => cast_type(source, shaped_like),
            Some(Tensor::ExtractSlice) => {
                subview_type(source, &Slice::of(ir, op), &dropped(&Slice::of(ir, op), shaped_like))
            }
            Some(Tensor::ExpandShape) => expanded_type(source, shaped_like.shape(), &groups(ir, op)),
            Some(Tensor::CollapseShape) => collapsed_view(source, &groups(ir, op)).unwrap_or(dense),
            Some(_) => dense,
            None => others.iter().try_fold(source, |a, &b| join(ir, op, a, b))?,
        };
        types.insert(result, ty);
    } else if let Some(alloc) = AllocTensor::of(ir, op) {
        let inherited = alloc.copy(ir).and_then(|source| type_of(ir, types, source).memory_space());
        types.insert(result, shaped_like.dense_memref(alloc.memory_space(ir).or(inherited)));
    } else if let Some(conversion) = ToTensor::of(ir, op) {
        let buffer = ir.ty(conversion.buffer(ir));
        types.insert(
            result,
            if buffer.strides_and_offset().is_some() { buffer } else { buffer.dense_memref(buffer.memory_space()) },
        );
    }
    types.extend(
        Forall::of(ir, op).map_or(&[][..], |forall| forall.shared(ir)).iter().copied().zip(written.iter().copied()),
    );
    types.extend(tensors(ir, ir.results(op)).zip(written));
    Ok(())
}
