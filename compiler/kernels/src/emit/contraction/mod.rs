//! Emits contractions as a BLIS-style GEMM: packed panels, cache blocks, and a register-tiled microkernel.
//!
//! ```text
//! for m, n, k:                     pack b into panels
//!   c[m, n] += a[m, k] * b[k, n]   for each block of rows and panels, on threads:
//!                            =>      for each tile:
//!                                      for k: tile += broadcast(a[m.., k]) * panel[k, ..]
//!                                    epilogue
//! ```
//!
//! Only one operand is packed, at compile time if it is constant. The other is read in place, one element at a time,
//! so it may be indexed in any linear way: a convolution is direct, with no im2col. Each sum takes its terms in the
//! order of its loops.

mod blocks;
mod microkernel;
mod packing;
mod plan;
mod short_sums;

use blocks::BlockEmitter;
use mlirc_ir::Builder;
use packing::{Panels, pack};
use plan::BlockPlan;

use super::nest::{Input, Nest};
use super::stages::Stages;
use crate::Tuning;
use crate::structure::Contraction;

/// Returns what was done, in words, or `None` if the stages do not suit register tiles.
pub(super) fn emit(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    let contraction = Contraction::for_tiling(builder, stages.ops.first()?, tuning)?;
    if stages.nests.iter().any(Nest::has_border) {
        return None;
    }
    let mut nest = stages.nests[0].clone();
    let mut epilogue = stages.epilogue(builder)?;
    if stages.packed.is_none() {
        coalesce_together(builder, &mut nest, &mut epilogue);
    }
    let plan = BlockPlan::choose(builder, &stages, &contraction, &nest, &epilogue, tuning)?;
    let tile = plan.tile;
    let panels = match &stages.packed {
        Some(packed) => {
            Panels { access: nest.inputs[contraction.panel.input].access.clone(), stride: packed.panel_stride }
        }
        None => pack(builder, &nest, &contraction, plan.column, tile.width(), tuning),
    };
    let threaded = BlockEmitter { contraction, plan, tuning, nest, epilogue, panels }.emit(builder);

    let when = if stages.packed.is_some() { "compile" } else { "run" };
    let threads = if threaded { "threaded" } else { "too small for threads" };
    Some(format!("register tiles of {}x{}, packed at {when} time; {threads}", tile.rows, tile.width()))
}

/// Merges the parallel loops that both the sum and its epilogue step through evenly.
fn coalesce_together(builder: &mut Builder<'_>, nest: &mut Nest, epilogue: &mut Nest) {
    let mut both = nest.clone();
    both.inputs
        .extend(epilogue.accesses().map(|access| Input { value: nest.outputs[0].yielded, access: access.clone() }));
    both.coalesce(builder, false);
    for dim in (0..nest.extents.len()).filter(|&dim| !both.reductions[dim]) {
        nest.extents[dim] = both.extents[dim];
        epilogue.extents[dim] = both.extents[dim];
    }
}
