//! Products of a few rows with weights that are not packed. Packing would cost more than the product, so the weights
//! are read where they lie, by an ordinary nest.

use mlirc_dialects::Build;
use mlirc_ir::Builder;
use mlirc_transform::index::product;

use crate::Tuning;
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Nest, Source};

/// `column` is a loop of the weights alone.
pub(super) fn emit(builder: &mut Builder<'_>, nest: &Nest, epilogue: Option<&Nest>, column: usize, tuning: Tuning<'_>) {
    let Some(epilogue) = epilogue else {
        nest.emit(builder, tuning);
        return;
    };
    let mut sums = Access::fixed(builder, Source::Undefined, nest.extents.len());
    let others = nest.dims(builder, false).into_iter().filter(|&dim| dim != column).rev();
    let size = std::iter::once(column).chain(others).fold(builder.index(1), |stride, dim| {
        sums.strides[dim] = stride;
        product(builder, &[stride, nest.extents[dim]])
    });
    let element = builder.ty(nest.outputs[0].yielded);
    sums.source = Source::Memory(Buffer::temporary(builder, size, element));
    let mut nest = nest.clone();
    nest.outputs[0].access = sums.clone();
    nest.emit(builder, tuning);
    let mut epilogue = epilogue.clone();
    for access in epilogue.accesses_mut().filter(|access| matches!(access.source, Source::Temporary(_))) {
        *access = sums.clone();
    }
    epilogue.emit(builder, tuning);
}
