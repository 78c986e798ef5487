//! For the emitters that sum a convolution's float products apart from its start.

use mlirc_dialects::Build;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Value};

use super::nest::{Access, Input, Nest, Source};
use super::stages::Stages;
use crate::Tuning;
use crate::structure::Combiner;

/// Adds its one input, which is yet to be given a place, to the sum's start, and applies the epilogue. It is in the loops
/// of the first stage.
pub(super) fn ending_of(builder: &mut Builder<'_>, stages: &Stages) -> Option<Nest> {
    let epilogue = stages.epilogue(builder).filter(|epilogue| epilogue.outputs.len() == 1)?;
    let sum = &stages.nests[0];
    let output = &sum.outputs[0];
    let term = Combiner::of(builder, output.start.value, output.yielded)?.term;
    let products = Input { value: term, access: Access::fixed(builder, Source::Undefined, sum.extents.len()) };
    let addition = Nest {
        extents: epilogue.extents.clone(),
        reductions: epilogue.reductions.clone(),
        inputs: vec![products],
        ops: vec![builder.defining_op(output.yielded)?],
        ..sum.clone()
    };
    let ending = addition.finished_by(epilogue);
    let has_border = ending.accesses().any(|access| access.border.is_some());
    (!has_border).then_some(ending)
}

pub(super) fn multiply_add(builder: &mut Builder<'_>, a: Value, b: Value, sum: Value, tuning: Tuning<'_>) -> Value {
    if tuning.fuses(builder.ty(sum).element()) {
        return builder.fma(a, b, sum);
    }
    let product = builder.mulf(a, b);
    builder.addf(sum, product)
}
