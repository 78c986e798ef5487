//! Emits an elementwise op on complex numbers as one parallel loop, which LLVM vectorises. Given a nest instead, it
//! would first unroll a short outer loop, and then take seconds over the copies of the inner one.

use mlirc_dialects::Build;
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{AffineMap, Builder, Mapping, Type, Value};

use crate::structure::is_regular_with_complex;

/// `None`, with nothing built, unless all operands are contiguous buffers of one static shape.
pub(super) fn emit(builder: &mut Builder<'_>, op: &Structured) -> Option<()> {
    let operands: Vec<Value> = op.operands().collect();
    let types = builder.types(&operands);
    let is_contiguous = |ty: &Type| {
        ty.is_memref()
            && ty.has_static_shape()
            && ty.strides_and_offset().is_some_and(|(strides, _)| strides == Type::row_major_strides(ty.shape()))
    };
    let suits = op.loops() > 0
        && types.iter().any(|ty| ty.element().is_complex())
        && types.iter().all(is_contiguous)
        && op.maps.iter().all(AffineMap::is_identity)
        && DISJOINT.is_on(builder, op.op)
        && is_regular_with_complex(builder, op)
        && !op.uses_index(builder);
    let count = types.first().filter(|_| suits)?.element_count()?;

    let all_dims = [Vec::from_iter(0..op.loops())];
    let flatten = |operand| if op.loops() == 1 { operand } else { builder.collapse_memref(operand, &all_dims) };
    let flat: Vec<Value> = operands.into_iter().map(flatten).collect();
    let [zero, count, one] = [0, count, 1].map(|bound| builder.index(bound));
    builder.parallel(&[zero], &[count], &[one], |builder, at| {
        let elements: Vec<Value> = flat.iter().map(|&buffer| builder.load(buffer, at)).collect();
        let mut mapping = Mapping::of(builder.args(op.body), &elements);
        for (value, &output) in builder.clone_body(op.body, &mut mapping).into_iter().zip(&flat[op.inputs.len()..]) {
            builder.store(value, output, at);
        }
    });
    Some(())
}
