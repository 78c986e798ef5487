//! The ops that move elements without computing.

use mlirc_ir::{DYNAMIC, Ir, Op, Result, check};

use super::{operand_type, require_dims, require_length, require_result, require_type, result_type};
use crate::stablehlo::attributes::{dim, dims};
use crate::stablehlo::{
    Broadcast, Concatenate, DynamicPad, DynamicSlice, Pad, Reverse, SetDimensionSize, Slice, Transpose,
};
use crate::views::{may_equal, plus};

/// The result's shape is static, unless operand number `index` gives it.
fn require_shape_source(ir: &Ir, op: Op, index: usize) -> Result {
    let result = result_type(ir, op);
    let Some(&sizes) = ir.operands(op).get(index) else {
        check!(ir, op, result.has_static_shape(), "result must have a static shape, but is {result}");
        return Ok(());
    };
    require_length(ir, op, "sizes", ir.ty(sizes).shape()[0] as usize, result.rank())
}

pub fn iota(ir: &Ir, op: Op) -> Result {
    let along = dim(ir.attr(op, "iota_dimension").expect("the attribute is required"));
    require_dims(ir, op, "iota_dimension", &[along], result_type(ir, op).rank())?;
    require_shape_source(ir, op, 0)
}

pub fn broadcast(ir: &Ir, op: Op) -> Result {
    let sizes = Broadcast(op).broadcast_sizes(ir).ints();
    check!(ir, op, sizes.iter().all(|&size| size >= 0), "cannot have a negative size");
    require_result(ir, op, &[sizes, operand_type(ir, op, 0).shape()].concat())
}

pub fn broadcast_in_dim(ir: &Ir, op: Op) -> Result {
    let (from, to) = (operand_type(ir, op, 0), result_type(ir, op));
    let targets = dims(ir.attr(op, "broadcast_dimensions").expect("the attribute is required"));
    require_length(ir, op, "broadcast_dimensions", targets.len(), from.rank())?;
    require_dims(ir, op, "broadcast_dimensions", &targets, to.rank())?;
    for (&size, &target) in from.shape().iter().zip(&targets) {
        let wanted = to.shape()[target];
        check!(ir, op, size == 1 || may_equal(size, wanted), "cannot broadcast a size of {size} to {wanted}");
    }
    require_result(ir, op, to.shape())?;
    let is_sized = |target: usize| to.shape()[target] != DYNAMIC || targets.contains(&target);
    if ir.operands(op).len() == 1 && (0..to.rank()).all(is_sized) { Ok(()) } else { require_shape_source(ir, op, 1) }
}

pub fn reshape(ir: &Ir, op: Op) -> Result {
    let (from, to) = (operand_type(ir, op, 0), result_type(ir, op));
    let is_static = from.has_static_shape() && to.has_static_shape();
    let is_kept = from.element_count().is_some() && from.element_count() == to.element_count();
    check!(ir, op, !is_static || is_kept, "cannot change the number of elements: {from} to {to}");
    require_result(ir, op, to.shape())?;
    require_shape_source(ir, op, 1)
}

pub fn transpose(ir: &Ir, op: Op) -> Result {
    let (from, order) = (operand_type(ir, op, 0), dims(Transpose(op).permutation(ir)));
    require_length(ir, op, "dimensions in its permutation", order.len(), from.rank())?;
    require_dims(ir, op, "permutation", &order, from.rank())?;
    require_result(ir, op, &order.iter().map(|&dim| from.shape()[dim]).collect::<Vec<_>>())
}

pub fn reverse(ir: &Ir, op: Op) -> Result {
    let from = operand_type(ir, op, 0);
    require_dims(ir, op, "dimensions", &dims(Reverse(op).dimensions(ir)), from.rank())?;
    require_result(ir, op, from.shape())
}

pub fn concatenate(ir: &Ir, op: Op) -> Result {
    let (parts, along) = (ir.types(ir.operands(op)), dim(Concatenate(op).dimension(ir)));
    check!(ir, op, !parts.is_empty(), "needs an input");
    require_dims(ir, op, "dimension", &[along], parts[0].rank())?;
    let (mut shape, mut length) = (parts[0].shape().to_vec(), 0);
    for &part in &parts {
        shape[along] = DYNAMIC;
        require_type(ir, op, "each input", part, parts[0].with_shape(&shape))?;
        shape.iter_mut().zip(part.shape()).for_each(|(size, &own)| *size = own.max(*size));
        length = plus(length, part.shape()[along]);
    }
    shape[along] = length;
    require_result(ir, op, &shape)
}

pub fn slice(ir: &Ir, op: Op) -> Result {
    let from = operand_type(ir, op, 0);
    let [starts, limits, strides] =
        [Slice(op).start_indices(ir), Slice(op).limit_indices(ir), Slice(op).strides(ir)].map(|list| list.ints());
    [starts, limits, strides].iter().try_for_each(|list| require_length(ir, op, "ranges", list.len(), from.rank()))?;
    let mut shape = Vec::new();
    for (dim, &size) in from.shape().iter().enumerate() {
        let (start, limit, stride) = (starts[dim], limits[dim], strides[dim]);
        let is_inside = 0 <= start && start <= limit && (size == DYNAMIC || limit <= size);
        check!(ir, op, is_inside, "range {start}:{limit} does not lie in dimension {dim} of {from}");
        check!(ir, op, stride > 0, "strides must be positive");
        shape.push(((limit - start) as u64).div_ceil(stride as u64) as i64);
    }
    require_result(ir, op, &shape)
}

fn require_window_fits(ir: &Ir, op: Op, sizes: &[i64], starts: usize) -> Result {
    let whole = operand_type(ir, op, 0);
    require_length(ir, op, "start indices", starts, whole.rank())?;
    require_length(ir, op, "sizes", sizes.len(), whole.rank())?;
    let fits = sizes.iter().zip(whole.shape()).all(|(&size, &room)| room == DYNAMIC || size <= room);
    check!(ir, op, fits, "cannot fit {} in {whole}", whole.with_shape(sizes));
    Ok(())
}

pub fn dynamic_slice(ir: &Ir, op: Op) -> Result {
    let sizes = DynamicSlice(op).slice_sizes(ir).ints();
    check!(ir, op, sizes.iter().all(|&size| size >= 0), "cannot have a negative size");
    require_window_fits(ir, op, sizes, ir.operands(op).len() - 1)?;
    require_result(ir, op, sizes)
}

pub fn dynamic_update_slice(ir: &Ir, op: Op) -> Result {
    let (whole, update) = (operand_type(ir, op, 0), operand_type(ir, op, 1));
    require_type(ir, op, "update", update, update.with_element(whole.element()))?;
    require_window_fits(ir, op, update.shape(), ir.operands(op).len() - 2)?;
    require_result(ir, op, whole.shape())
}

pub fn pad(ir: &Ir, op: Op) -> Result {
    let from = operand_type(ir, op, 0);
    require_type(ir, op, "padding_value", operand_type(ir, op, 1), from.with_shape(&[]))?;
    let widths = [Pad(op).edge_padding_low(ir), Pad(op).edge_padding_high(ir), Pad(op).interior_padding(ir)]
        .map(|list| list.ints());
    widths.iter().try_for_each(|list| require_length(ir, op, "widths of each kind", list.len(), from.rank()))?;
    let mut shape = Vec::new();
    for (dim, &size) in from.shape().iter().enumerate() {
        let [low, high, interior] = widths.map(|list| i128::from(list[dim]));
        check!(ir, op, interior >= 0, "interior padding cannot be negative");
        check!(
            ir,
            op,
            [low, high, interior].iter().all(|width| width.abs() < 1 << 48),
            "has a width that is too large"
        );
        let padded =
            i64::try_from(low + high + i128::from(size) + i128::from(size.max(1) - 1) * interior).unwrap_or(-1);
        check!(ir, op, size == DYNAMIC || padded >= 0, "leaves dimension {dim} with a size out of range");
        shape.push(if size == DYNAMIC { DYNAMIC } else { padded });
    }
    require_result(ir, op, &shape)
}

pub fn lists_for_each_dimension(ir: &Ir, op: Op) -> Result {
    let from = operand_type(ir, op, 0);
    if DynamicPad::of(ir, op).is_some() {
        require_type(ir, op, "padding_value", operand_type(ir, op, 1), from.with_shape(&[]))?;
    }
    for &list in ir.operands(op).iter().rev().take(3) {
        require_length(ir, op, "entries in each list", ir.ty(list).shape()[0] as usize, from.rank())?;
    }
    require_result(ir, op, &vec![DYNAMIC; from.rank()])
}

pub fn dimension_size(ir: &Ir, op: Op) -> Result {
    let (from, along) = (operand_type(ir, op, 0), dim(ir.attr(op, "dimension").expect("the attribute is required")));
    require_dims(ir, op, "dimension", &[along], from.rank())?;
    if SetDimensionSize::of(ir, op).is_none() {
        return Ok(());
    }
    let mut shape = from.shape().to_vec();
    shape[along] = DYNAMIC;
    require_result(ir, op, &shape)
}
