//! What the table of the `tensor` dialect cannot say.

use mlirc_ir::{DYNAMIC, Ir, Op, Result, Type, check};

use super::{Concat, Gather, Pad, Reshape, Scatter};
use crate::views::{self, may_equal};

fn source_and_result(ir: &Ir, op: Op) -> (Type, Type) {
    (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)))
}

pub(super) fn bitcast(ir: &Ir, op: Op) -> Result {
    let (from, to) = source_and_result(ir, op);
    let fits = from.element().bits() == to.element().bits() && from.shape_is_compatible(to);
    check!(ir, op, fits, "cannot cast {from} to {to}: the shapes and the widths of the elements must agree");
    Ok(())
}

pub(super) fn cast(ir: &Ir, op: Op) -> Result {
    let (from, to) = source_and_result(ir, op);
    let fits = from.element() == to.element() && from.shape_is_compatible(to);
    check!(ir, op, fits, "cannot cast {from} to {to}: the shapes and the elements must agree");
    Ok(())
}

pub(super) fn concat(ir: &Ir, op: Op) -> Result {
    let (inputs, result) = (ir.types(ir.operands(op)), ir.ty(ir.result(op)));
    let joined = Concat(op).dim(ir).as_i64().unwrap_or(-1) as usize;
    check!(ir, op, !inputs.is_empty(), "needs at least one input");
    for input in &inputs {
        let fits = input.rank() == result.rank() && input.element() == result.element();
        check!(ir, op, fits, "needs inputs of the rank and element type of {result}, but has {input}");
    }
    check!(ir, op, joined < result.rank(), "dim must be below the rank of {result}");
    for (dim, &size) in result.shape().iter().enumerate() {
        let sizes = inputs.iter().map(|input| input.shape()[dim]);
        if dim == joined {
            let sum = sizes.fold(0, views::plus);
            check!(
                ir,
                op,
                may_equal(sum, size),
                "has inputs that add up to {sum} in dimension {dim}, but its result is {result}"
            );
        } else {
            let known: Vec<i64> = sizes.chain([size]).filter(|&size| size != DYNAMIC).collect();
            check!(ir, op, known.iter().all(|&size| size == known[0]), "needs one size in dimension {dim}");
        }
    }
    Ok(())
}

pub(super) fn dim(ir: &Ir, op: Op) -> Result {
    let ty = ir.ty(ir.operand(op, 0));
    check!(ir, op, ty.is_unranked() || ty.rank() > 0, "needs a tensor with at least one dimension, not {ty}");
    Ok(())
}

fn dynamic_sizes(ir: &Ir, op: Op, given: usize) -> Result {
    let ty = ir.ty(ir.result(op));
    check!(ir, op, given == ty.dynamic_dims(), "needs {} dynamic sizes for {ty}, but has {given}", ty.dynamic_dims());
    Ok(())
}

pub(super) fn empty(ir: &Ir, op: Op) -> Result {
    dynamic_sizes(ir, op, ir.operands(op).len())
}

pub(super) fn splat(ir: &Ir, op: Op) -> Result {
    dynamic_sizes(ir, op, ir.operands(op).len() - 1)
}

/// The indices follow operand number `tensor`.
fn indices(ir: &Ir, op: Op, tensor: usize) -> Result {
    let (rank, given) = (ir.ty(ir.operand(op, tensor)).rank(), ir.operands(op).len() - tensor - 1);
    check!(ir, op, given == rank, "needs {rank} indices, but has {given}");
    Ok(())
}

pub(super) fn extract(ir: &Ir, op: Op) -> Result {
    indices(ir, op, 0)
}

pub(super) fn insert(ir: &Ir, op: Op) -> Result {
    indices(ir, op, 1)
}

pub(super) fn extract_slice(ir: &Ir, op: Op) -> Result {
    let (whole, part) = source_and_result(ir, op);
    views::verify_slice(ir, op, whole, part)
}

pub(super) fn insert_slice(ir: &Ir, op: Op) -> Result {
    views::verify_slice(ir, op, ir.ty(ir.operand(op, 1)), ir.ty(ir.operand(op, 0)))
}

pub(super) fn from_elements(ir: &Ir, op: Op) -> Result {
    let (ty, given) = (ir.ty(ir.result(op)), ir.operands(op).len());
    check!(ir, op, ty.element_count() == Some(given as i64), "has {given} operands, which do not fill {ty}");
    Ok(())
}

fn element_region(ir: &Ir, op: Op) -> Result {
    let ty = ir.ty(ir.result(op));
    let takes_indices = |body| ir.types(ir.args(body)) == vec![Type::index(); ty.rank()];
    check!(ir, op, ir.entry(ir.region(op, 0)).is_some_and(takes_indices), "region must take {} indices", ty.rank());
    check!(
        ir,
        op,
        ir.types(ir.operands(ir.terminator(ir.body(op)))) == [ty.element()],
        "region must yield {}",
        ty.element()
    );
    Ok(())
}

pub(super) fn generate(ir: &Ir, op: Op) -> Result {
    empty(ir, op)?;
    element_region(ir, op)
}

pub(super) fn pad(ir: &Ir, op: Op) -> Result {
    let (source, result) = source_and_result(ir, op);
    views::verify_mixed_list(ir, op, "low", "static_low", source.rank())?;
    views::verify_mixed_list(ir, op, "high", "static_high", source.rank())?;
    let (low, high) = (Pad(op).static_low(ir).ints(), Pad(op).static_high(ir).ints());
    let padded = |dim: usize| [low[dim], high[dim]].into_iter().fold(source.shape()[dim], views::plus);
    let shape: Vec<i64> = (0..source.rank()).map(padded).collect();
    let agree = shape.iter().zip(result.shape()).all(|(&wanted, &size)| wanted == size || wanted == DYNAMIC);
    let fits = agree && source.rank() == result.rank() && source.element() == result.element();
    check!(ir, op, fits, "makes {}, not {result}", source.with_shape(&shape));
    element_region(ir, op)
}

pub(super) fn reshape(ir: &Ir, op: Op) -> Result {
    let ((source, result), shape) = (source_and_result(ir, op), ir.ty(Reshape(op).shape(ir)));
    check!(ir, op, shape.rank() == 1, "shape must have one dimension, but is {shape}");
    check!(ir, op, source.element() == result.element(), "cannot change the element type");
    check!(
        ir,
        op,
        result.is_unranked() || shape.shape() == [result.rank() as i64],
        "needs {} sizes for {result}, but has {shape}",
        result.rank()
    );
    let counts = source.element_count().zip(result.element_count());
    check!(
        ir,
        op,
        counts.is_none_or(|(from, to)| from == to),
        "cannot change the number of elements: {source} and {result}"
    );
    Ok(())
}

pub(super) fn expand_shape(ir: &Ir, op: Op) -> Result {
    let (collapsed, expanded) = source_and_result(ir, op);
    views::verify_reassociation(ir, op, expanded, collapsed)?;
    views::verify_output_shape(ir, op)
}

pub(super) fn collapse_shape(ir: &Ir, op: Op) -> Result {
    let (expanded, collapsed) = source_and_result(ir, op);
    views::verify_reassociation(ir, op, expanded, collapsed)
}

/// Checks that `parts` holds one slice of `whole` for each list of coordinates in `positions`.
fn slices_at(ir: &Ir, op: Op, whole: Type, positions: Type, dims: &[i64], parts: Type) -> Result {
    let in_order = dims.is_sorted_by(|a, b| a < b) && dims.iter().all(|&dim| (dim as usize) < whole.rank());
    check!(ir, op, in_order && !dims.is_empty(), "needs one or more dimensions of {whole}, in increasing order");
    let (batch, coordinates) = positions.shape().split_at(positions.rank() - 1);
    check!(
        ir,
        op,
        coordinates == [dims.len() as i64],
        "needs {} coordinates in the last dimension of {positions}",
        dims.len()
    );
    let with_indexed_as = |size: Option<i64>| {
        let slice =
            (0..).zip(whole.shape()).filter_map(|(dim, &own)| if dims.contains(&dim) { size } else { Some(own) });
        whole.with_shape(&batch.iter().copied().chain(slice).collect::<Vec<_>>())
    };
    let (full, reduced) = (with_indexed_as(Some(1)), with_indexed_as(None));
    check!(ir, op, parts == full || parts == reduced, "needs slices of type {full} or {reduced}, but has {parts}");
    Ok(())
}

pub(super) fn gather(ir: &Ir, op: Op) -> Result {
    let (whole, parts) = source_and_result(ir, op);
    slices_at(ir, op, whole, ir.ty(Gather(op).indices(ir)), Gather(op).gather_dims(ir).ints(), parts)
}

pub(super) fn scatter(ir: &Ir, op: Op) -> Result {
    let (parts, whole) = source_and_result(ir, op);
    check!(ir, op, Scatter(op).unique(ir).is_some(), "needs 'unique'");
    slices_at(ir, op, whole, ir.ty(Scatter(op).indices(ir)), Scatter(op).scatter_dims(ir).ints(), parts)
}
