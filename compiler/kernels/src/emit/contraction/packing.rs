//! Packs an operand at run time, as `[batch..., panel, summed loops..., lane]`. Zeros fill the last panel.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Ir, Value};
use mlirc_transform::index::{ceil_div_value, delinearize, product};

use super::panels::Panels;
use super::plan::BlockPlan;
use crate::Tuning;
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Nest, Source, in_chunks, piece_length};
use crate::structure::Factor;

/// The factor, where `strides` says which inputs of `nest` are in panels.
pub(super) fn panels_of(ir: &Ir, nest: &Nest, factor: &Factor, strides: &[Option<Value>], plan: &BlockPlan) -> Panels {
    let others = (0..nest.inputs.len()).filter(|&at| at != factor.input && factor.reads(ir, nest.inputs[at].value));
    let (inputs, strides) =
        std::iter::once(factor.input).chain(others).map(|at| (nest.inputs[at].clone(), strides[at])).unzip();
    Panels {
        inputs,
        strides,
        width: plan.panel_width,
        column: plan.column,
        ops: factor.ops.clone(),
        value: factor.value,
    }
}

/// Copies the factor into panels. If each task will convert them, they hold the operand's own elements.
pub(super) fn pack(
    builder: &mut Builder<'_>,
    nest: &Nest,
    factor: &Factor,
    plan: &BlockPlan,
    tuning: Tuning<'_>,
) -> Panels {
    if !plan.converts_panels {
        let (access, stride) = copy_to_panels(builder, nest, factor, plan, tuning);
        return Panels::plain(factor.value, access, stride, plan.column, plan.panel_width);
    }
    let elements = Factor { ops: Vec::new(), value: factor.element, ..factor.clone() };
    let (access, stride) = copy_to_panels(builder, nest, &elements, plan, tuning);
    let mut panels = panels_of(builder, nest, factor, &vec![None; nest.inputs.len()], plan);
    panels.inputs[0].access = access;
    panels.strides[0] = Some(stride);
    panels
}

/// Returns where the first panel is, and how far apart panels are.
fn copy_to_panels(
    builder: &mut Builder<'_>,
    nest: &Nest,
    factor: &Factor,
    plan: &BlockPlan,
    tuning: Tuning<'_>,
) -> (Access, Value) {
    let (column, width) = (plan.column, plan.panel_width);
    let element = builder.ty(factor.value);
    let read: Vec<_> = nest.inputs.iter().filter(|input| factor.reads(builder, input.value)).collect();
    let is_batch = |&dim: &usize| dim != column && read.iter().any(|input| input.access.varies(builder, dim));
    let summed = nest.dims(builder, true);
    let batch: Vec<usize> = nest.dims(builder, false).into_iter().filter(is_batch).collect();
    let one = builder.index(1);
    let width = builder.index(width);
    let mut access = Access::fixed(builder, Source::Undefined, nest.extents.len());
    access.strides[column] = one;
    let mut lay_out = |builder: &mut Builder<'_>, dims: &[usize], inner: Value| {
        dims.iter().rev().fold(inner, |stride, &dim| {
            access.strides[dim] = stride;
            product(builder, &[stride, nest.extents[dim]])
        })
    };
    let stride = lay_out(builder, &summed, width);
    let count = ceil_div_value(builder, nest.extents[column], width);
    let all_panels = product(builder, &[stride, count]);
    let size = lay_out(builder, &batch, all_panels);
    access.source = Source::Memory(Buffer::temporary(builder, size, element));

    let extents =
        (0..nest.extents.len()).map(|dim| if summed.contains(&dim) { nest.extents[dim] } else { one }).collect();
    let copy = Nest::map(builder, extents, nest.inputs.clone(), factor.ops.clone(), factor.value, access.clone());
    let counts: Vec<Value> = batch.iter().map(|&dim| nest.extents[dim]).chain([count]).collect();
    let total = product(builder, &counts);
    in_chunks(builder, tuning, total, 1, size, &mut |builder, first, count| {
        let end = builder.addi(first, count);
        builder.for_range(first, end, one, |builder, task| {
            let position = delinearize(builder, task, &counts);
            let mut panel =
                batch.iter().zip(&position).fold(copy.clone(), |nest, (&dim, &index)| nest.at(builder, dim, index));
            let first = builder.muli(position[batch.len()], width);
            let skipped = builder.muli(position[batch.len()], stride);
            panel.inputs.iter_mut().for_each(|input| input.access.advance(builder, column, first));
            panel.outputs[0].access.advance(builder, column, skipped);
            panel.extents[column] = piece_length(builder, nest.extents[column], first, width);
            panel.emit_serial(builder, tuning);
            pad(builder, &panel, column, width, tuning);
        });
    });
    (access, stride)
}

/// Idle lanes are never stored, but stray subnormal numbers in them would be slow.
fn pad(builder: &mut Builder<'_>, panel: &Nest, column: usize, width: Value, tuning: Tuning<'_>) {
    let used = panel.extents[column];
    let element = builder.ty(panel.outputs[0].yielded);
    let idle = builder.subi(width, used);
    if builder.constant_int(idle) == Some(0) {
        return;
    }
    let zero = builder.zero(element);
    let rest = panel.window(builder, column, used, idle);
    let zeros = Access::fixed(builder, Source::Scalar(zero), panel.extents.len());
    let is_short = builder.cmpi(IntPredicate::Slt, used, width);
    builder.if_then(is_short, |builder| {
        Nest::copy(builder, rest.extents, zeros, rest.outputs[0].access.clone(), element).emit_serial(builder, tuning)
    });
}
