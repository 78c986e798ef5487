//! Rewrites the rarer ops on tensors in terms of common ones: where possible as `linalg.generic`,
//! which fusion sees through.

use mlirc_dialects::bufferization::{CloneBuffer, Dealloc};
use mlirc_dialects::linalg::relayout::Relayout;
use mlirc_dialects::tensor::{self, Tensor, TensorBuild};
use mlirc_dialects::tm_tensor::Scan;
use mlirc_dialects::vector::Vector;
use mlirc_ir::{Builder, Ir, Op, Result, Value};
use mlirc_transform::Context;

use super::{elements, indexed, ownership, regions, relayout};

pub fn decompose_tensors(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    for op in ir.walk(root) {
        if ir.is_erased(op) || regions::adapt(ir, op) {
            continue;
        }
        let mut builder = Builder::before(ir, op);
        if let Some(values) = decomposition(&mut builder, op) {
            let typed =
                values.into_iter().zip(builder.result_types(op)).map(|(value, ty)| builder.tensor_cast(value, ty));
            let values: Vec<Value> = typed.collect();
            ir.replace_op(op, &values);
        }
    }
    Ok(())
}

/// What replaces the results of `op`, up to a cast.
fn decomposition(builder: &mut Builder<'_>, op: Op) -> Option<Vec<Value>> {
    Some(match Tensor::of(builder, op) {
        Some(Tensor::Bitcast) => elements::map(builder, op),
        Some(Tensor::Splat) => vec![elements::splat(builder, tensor::Splat(op))],
        Some(Tensor::Generate) => vec![elements::generate(builder, tensor::Generate(op))],
        Some(Tensor::Pad) => vec![elements::pad(builder, tensor::Pad(op))?],
        Some(Tensor::Gather) => vec![indexed::gather(builder, tensor::Gather(op))],
        Some(Tensor::Scatter) => vec![indexed::scatter(builder, tensor::Scatter(op))],
        _ if matches!(Vector::of(builder, op), Some(Vector::Gather | Vector::Scatter)) => {
            vec![indexed::flatten_lanes(builder, op)?]
        }
        _ if elements::is_elementwise(builder, op) => elements::map(builder, op),
        _ if let Some(kind) = Relayout::of(builder, op) => relayout::decompose(builder, op, kind),
        _ if let Some(scan) = Scan::of(builder, op) => indexed::scan(builder, scan),
        _ if let Some(clone) = CloneBuffer::of(builder, op) => vec![ownership::clone(builder, clone)?],
        _ => ownership::dealloc(builder, Dealloc::of(builder, op)?),
    })
}
