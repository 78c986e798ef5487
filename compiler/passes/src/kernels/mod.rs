//! Structured ops: fused into kernels on tensors, then tiled, vectorised and threaded on buffers.

mod buffer;
mod contraction;
mod copies;
mod fuse;
mod generalize;
mod lower;
mod math;
mod nest;
mod outline;
mod place;
mod plain;
mod rows;
mod stages;

use mlirc_ir::{Ir, Op, Target, Type};
pub(crate) use outline::KERNEL;

use crate::pipeline::Pass;
use crate::{Context, FloatMode};

pub const GENERALIZE: &[Pass] = &[
    Pass { name: "generalize", from_level: 0, run: generalize::generalize },
    Pass { name: "allow-polynomials", from_level: 2, run: math::allow_polynomials },
];
pub const FUSE: &[Pass] = &[Pass { name: "fuse", from_level: 2, run: fuse::fuse }];
pub const LOWER: &[Pass] = &[
    Pass { name: "copies-to-kernels", from_level: 2, run: copies::copies_to_kernels },
    Pass { name: "outline-kernels", from_level: 0, run: outline::outline_kernels },
    Pass { name: "lower-kernels", from_level: 0, run: lower::lower_kernels },
];
pub const MATH: &[Pass] = &[Pass { name: "approximate", from_level: 2, run: math::approximate }];

/// On a structured op that began on tensors: an output overlaps no operand but an identical input.
const DISJOINT: &str = "mlirc.disjoint";
/// On a structured op or kernel whose results are only returned.
const LEAVES: &str = "mlirc.leaves";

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
    ir.attr(op, crate::tensors::EXACT).is_some() || ir.attr(op, "roundingmode").is_some()
}

fn ceil_div(a: i64, b: i64) -> i64 {
    a.saturating_add(b - 1) / b
}
