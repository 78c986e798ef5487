//! The kernel compiler: structured ops are fused into kernels on tensors, then tiled, vectorised and threaded on
//! buffers. The loop optimiser does the like for loop nests.
//!
//! Internal to mlirc: this API may change in any release.

pub mod cost;
pub mod emit;
pub mod graph;
pub mod loops;
pub mod math;
mod structure;
pub mod variants;
pub mod work;

use cost::{CACHE_LINE_BYTES, Tuning};
use mlirc_dialects::internal::EXACT;
use mlirc_ir::{Ir, Op};

/// Whether a scalar op has none of the liberties of the `linalg` op that it is now in.
fn is_exact(ir: &Ir, op: Op) -> bool {
    EXACT.is_on(ir, op) || ir.attr(op, "roundingmode").is_some()
}

fn ceil_div(a: i64, b: i64) -> i64 {
    a.saturating_add(b - 1) / b
}
