//! Folds unit-extent dimensions out of generics.
//!
//! ```text
//! generic ins(%x : 1x8x1)   =>   expand_shape (generic ins(collapse_shape %x : 8))
//! ```
//!
//! Exporters reshape to add and drop them between most ops, and once both sides are without them, those reshapes cancel.

use mlirc_dialects::Build;
use mlirc_dialects::tensor::{Empty, TensorBuild};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Ir, Mixed, Op, Type, Value};

use super::as_structured;
use super::edit::{
    Operand, empty_origin, gives_every_extent, keeps_sizes, operands_of, renumber_loops, set_operands_of,
};
use super::reshapes::reshape_chain;

pub(super) fn squeezed(ty: Type) -> Vec<i64> {
    ty.shape().iter().copied().filter(|&size| size != 1).collect()
}

/// The reassociation that drops unit dimensions: each other dimension, with the unit ones next to it.
pub(super) fn groups(ty: Type) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = vec![Vec::new(); squeezed(ty).len()];
    let mut seen = 0usize;
    for (dim, &size) in ty.shape().iter().enumerate() {
        seen += usize::from(size != 1);
        if let Some(group) = groups.get_mut(seen.saturating_sub(1)) {
            group.push(dim);
        }
    }
    groups
}

fn reshape_source(ir: &Ir, value: Value) -> Option<Value> {
    reshape_chain(ir, value).nth(1)
}

fn without_unit_reshapes(ir: &Ir, mut value: Value) -> Value {
    while let Some(source) =
        reshape_source(ir, value).filter(|&source| squeezed(ir.ty(source)) == squeezed(ir.ty(value)))
    {
        value = source;
    }
    value
}

pub(super) fn squeeze(builder: &mut Builder<'_>, value: Value) -> Value {
    if !builder.ty(value).is_tensor() {
        return value;
    }
    let value = without_unit_reshapes(builder, value);
    let ty = builder.ty(value);
    let origin = reshape_source(builder, value).unwrap_or(value);
    let wanted = ty.with_shape(&squeezed(ty));
    if let Some(dense) = builder.constant(origin).and_then(Attr::as_dense)
        && wanted.has_static_shape()
        && builder.ty(origin) != wanted
    {
        return builder.literal(Attr::dense(dense.reshaped(wanted)));
    }
    match Empty::defining(builder, value) {
        _ if wanted.rank() == ty.rank() => value,
        Some(empty) => {
            let sizes = empty.sizes(builder);
            builder.simple(Empty::def(), &sizes, wanted)
        }
        None => builder.tensor_collapse(value, &groups(ty)),
    }
}

/// Outputs that the user chose are left alone: through a reshape they might not be written in place.
pub(super) fn drop_unit_dims(ir: &mut Ir, op: Op) {
    let generic = as_structured(ir, op);
    let roots: Option<Vec<Value>> =
        generic.outputs.iter().map(|&output| empty_origin(ir, without_unit_reshapes(ir, output))).collect();
    let Some(roots) = roots else { return };
    let extents = generic.static_extents(ir);
    let kept: Vec<usize> = (0..generic.loops()).filter(|&dim| extents[dim] != 1).collect();
    let (mut inputs, mut outputs) = operands_of(ir, &generic);
    let loops =
        (0..extents.len()).map(|dim| if extents[dim] == 1 { AffineExpr::constant(0) } else { AffineExpr::dim(dim) });
    let fixed = AffineMap::new(extents.len(), 0, loops.collect());
    if !inputs
        .iter()
        .chain(&outputs)
        .all(|operand| keeps_sizes(&operand.map, &operand.map.after(&fixed), ir.ty(operand.value).shape(), &extents))
    {
        return;
    }
    for operand in inputs.iter_mut().chain(&mut outputs) {
        let mut sizes = ir.ty(operand.value).shape().iter();
        operand.map.results.retain(|_| sizes.next() != Some(&1));
    }
    let unit_loops = Operand {
        map: AffineMap::projection(extents.len(), (0..extents.len()).filter(|dim| !kept.contains(dim))),
        ..outputs[0].clone()
    };
    if !gives_every_extent(extents.len(), inputs.iter().chain(&outputs).chain([&unit_loops])) {
        return;
    }
    let mut builder = Builder::before(ir, op);
    for operand in inputs.iter_mut().chain(&mut outputs) {
        operand.value = squeeze(&mut builder, operand.value);
    }
    set_operands_of(ir, op, &inputs, &outputs);
    renumber_loops(ir, op, &kept);
    for (number, root) in roots.into_iter().enumerate() {
        let result = ir.results(op)[number];
        let new = ir.ty(outputs[number].value);
        let old = ir.ty(result);
        if old == new {
            continue;
        }
        let uses = ir.uses(result).to_vec();
        let sizes = Mixed::merge(old.shape(), ir.defining_op(root).map_or(&[], |empty| ir.operands(empty)));
        ir.set_type(result, new);
        let expanded = Builder::after(ir, op).tensor_expand(result, &groups(old), &sizes);
        for slot in uses {
            ir.set_operand(slot.op, slot.index as usize, expanded);
        }
    }
}
