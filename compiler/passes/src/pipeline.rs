//! The passes, in the order in which they run.

use mlirc_ir::{Ir, Op, Result};

use crate::{Context, bufferize, checks, control, expand, kernels, loops, simplify, tensors, to_core};

pub struct Pass {
    pub name: &'static str,
    /// The lowest `-O` level at which it runs.
    pub from_level: u8,
    /// Takes the root module, and leaves it valid.
    pub run: fn(&mut Ir, Op, &mut Context<'_>) -> Result,
}

const STAGES: &[&[Pass]] = &[
    tensors::EARLY,
    expand::EARLY,
    // Checks go in first, while the ops are still those that the user wrote.
    checks::PASSES,
    simplify::PASSES,
    // Rare tensor ops become common ones, and every structured op a `linalg.generic`.
    tensors::PASSES,
    kernels::GENERALIZE,
    // Fusion needs value semantics.
    kernels::FUSE,
    bufferize::BUFFERIZE,
    kernels::LOWER,
    expand::AFFINE,
    // The loop optimiser reads scf alone.
    loops::PASSES,
    expand::VECTORS,
    kernels::MATH,
    // Hoisting needs loops as regions, and parallel regions still in place.
    bufferize::HOIST,
    control::OUTLINE,
    control::FLATTEN,
    // On blocks with explicit error edges, so that every exit is seen.
    bufferize::FREE,
    to_core::PASSES,
];

pub fn passes() -> impl Iterator<Item = &'static Pass> {
    STAGES.iter().copied().flatten()
}
