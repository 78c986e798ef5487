//! Packs an operand at run time, as `[batch..., panel, summed loops..., lane]`. Zeros fill the last panel.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Value};
use mlirc_transform::index::{ceil_div_value, delinearize, product};

use crate::Tuning;
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Nest, Source, in_chunks, piece_length};
use crate::structure::Contraction;

/// Where the first panel is, and how far apart panels are.
pub(super) struct Panels {
    pub access: Access,
    pub stride: Value,
}

/// Copies the panel operand into panels along `column`, with its side of the body applied.
pub(super) fn pack(
    builder: &mut Builder<'_>,
    nest: &Nest,
    contraction: &Contraction,
    column: usize,
    width: i64,
    tuning: Tuning<'_>,
) -> Panels {
    let source = &nest.inputs[contraction.panel.input].access;
    let summed = nest.dims(builder, true);
    let batch: Vec<usize> =
        nest.dims(builder, false).into_iter().filter(|&dim| dim != column && source.varies(builder, dim)).collect();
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
    access.source = Source::Memory(Buffer::temporary(builder, size, contraction.element));

    let extents =
        (0..nest.extents.len()).map(|dim| if summed.contains(&dim) { nest.extents[dim] } else { one }).collect();
    let copy = Nest::map(
        builder,
        extents,
        nest.inputs.clone(),
        contraction.panel.ops.clone(),
        contraction.panel.value,
        access.clone(),
    );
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
    Panels { access, stride }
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
