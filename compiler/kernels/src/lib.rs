//! The kernel compiler: structured ops are fused into kernels on tensors, then tiled, vectorised and threaded on
//! buffers. The loop optimiser does the like for loop nests.
//!
//! Internal to mlirc: this API may change in any release.

pub mod emit;
pub mod graph;
pub mod loops;
pub mod math;
mod structure;

use mlirc_ir::{Ir, Op, Target, Type};
use mlirc_transform::{Context, FloatMode};

const CACHE_LINE_BYTES: i64 = 64;

/// What the generators of kernels may count on.
#[derive(Clone, Copy)]
struct Tuning<'a> {
    target: &'a Target,
    /// Sums may be reassociated and fused, and functions approximated.
    relaxed: bool,
}

impl<'a> Tuning<'a> {
    fn of(context: &Context<'a>) -> Self {
        Tuning { target: context.target, relaxed: context.options.float_mode != FloatMode::Strict }
    }

    /// Whether the hardware loads and stores only some lanes of this width. Otherwise LLVM tests each lane in turn.
    fn can_mask(&self, bits: u32) -> bool {
        self.target.has_masked_memory && (bits >= 32 || self.target.vector_bits >= 512)
    }

    /// Whether a sum of this type takes in a product with one instruction, which rounds once.
    fn fuses(&self, element: Type) -> bool {
        self.relaxed && self.target.has_fma && [Type::f32(), Type::f64()].contains(&element)
    }

    /// How many elements of this width fill a register.
    fn lanes(&self, bits: u32) -> i64 {
        i64::from(self.target.vector_bits / bits.max(8)).max(1)
    }
}

/// Whether a scalar op has none of the liberties of the `linalg` op that it is now in.
fn is_exact(ir: &Ir, op: Op) -> bool {
    ir.attr(op, mlirc_dialects::internal::EXACT).is_some() || ir.attr(op, "roundingmode").is_some()
}

fn ceil_div(a: i64, b: i64) -> i64 {
    a.saturating_add(b - 1) / b
}
