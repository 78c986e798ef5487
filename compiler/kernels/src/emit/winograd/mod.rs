//! Emits a 3x3 convolution of stride 1 by Winograd's F(2x2, 3x3), with 16 products for four outputs in place of 36.
//!
//! ```text
//! for each block of 2x2 tiles, on threads:
//!   v[point, tile, c] = Bᵀ image B
//!   for each panel of filters:
//!     u[point, c, f] = G filters Gᵀ                    // once for all blocks, if it is small
//!     m[point, tile, f] = Σ v[point, tile, c] * u[point, c, f]
//!     y = Aᵀ m A; epilogue
//! ```
//!
//! Filters are transformed at run time even if they are constant. That is a few percent of the work, and they take
//! 9/16 of the room and of the memory traffic.
//!
//! Only sums and products lead from a term to its output, so a NaN, an infinity or an overflow on the way leaves that
//! output not finite. A block with such an output is computed again, directly.

mod blocks;
mod convolution;
mod plan;
mod products;
mod transforms;

use blocks::WinogradEmitter;
use convolution::Convolution;
use mlirc_ir::Builder;
use plan::WinogradPlan;

use super::stages::Stages;
use crate::Tuning;

/// The elements of a transformed tile.
const POINTS: i64 = 16;

/// Returns what was done, in words. With `None`, nothing that has an effect was emitted.
pub(super) fn emit(builder: &mut Builder<'_>, stages: &Stages, tuning: Tuning<'_>) -> Option<String> {
    if !tuning.relaxed {
        return None;
    }
    let mut convolution = Convolution::of(builder, stages, tuning)?;
    let plan = WinogradPlan::choose(builder, &convolution, tuning)?;
    convolution.make_filters_contiguous(builder, tuning);
    let threaded = WinogradEmitter { convolution, plan, tuning }.emit(builder);
    let threads = if threaded { "threaded" } else { "too small for threads" };
    Some(format!("Winograd F(2, 3), with register tiles of {}x{}; {threads}", plan.rows, plan.width()))
}
