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
mod convert;
mod dot;
mod microkernel;
mod packing;
mod panels;
mod plan;
mod short_sums;
mod thin;
pub(super) mod tiny;

use blocks::BlockEmitter;
use convert::convert_rows;
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Value};
use mlirc_transform::index::product;
use packing::{pack, panels_of};
use plan::{BlockPlan, Product};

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
    let whole = Product { stages: &stages, contraction, nest, epilogue, tuning };
    let plan = whole.plan(builder, None)?;
    if stages.packed.is_none() && whole.contraction.is_thin(builder, &stages.ops[0], tuning) {
        return Some(thin::emit(builder, &whole, plan.column));
    }
    let Some((row_loops, most_rows)) = whole.thin_rows(builder, &plan) else {
        return Some(emit_tiles(builder, &whole, plan));
    };
    let extents: Vec<Value> = row_loops.iter().map(|&dim| whole.nest.extents[dim]).collect();
    let rows = product(builder, &extents);
    let most_rows = builder.index(most_rows);
    let is_thin = builder.cmpi(IntPredicate::Sle, rows, most_rows);
    let thin_plan = whole.plan(builder, Some(1))?;
    let mut report = String::new();
    builder.if_else(
        is_thin,
        |builder| {
            if stages.packed.is_some() {
                emit_tiles(builder, &whole, thin_plan);
            } else {
                thin::emit(builder, &whole, thin_plan.column);
            }
            Vec::new()
        },
        |builder| {
            report = emit_tiles(builder, &whole, plan);
            Vec::new()
        },
    );
    Some(report + "; with a version for few rows")
}

fn emit_tiles(builder: &mut Builder<'_>, whole: &Product<'_>, plan: BlockPlan) -> String {
    let Product { stages, tuning, .. } = *whole;
    let mut nest = whole.nest.clone();
    let mut contraction = whole.contraction.clone();
    let panels = match &stages.packed {
        Some(packed) => panels_of(builder, &nest, &contraction.panel, &packed.panel_strides, &plan),
        None => pack(builder, &nest, &contraction.panel, &plan, tuning),
    };
    let mut row_origin = None;
    if plan.converts_rows {
        let dot = plan.dot.map(|dot| (dot.step, dot.rows));
        row_origin = convert_rows(builder, &mut nest, &mut contraction, dot, tuning);
    }
    let tile = plan.tile;
    let how = match plan.dot {
        Some(dot) => format!(", {} terms a step", dot.step.terms),
        None if panels.ops.is_empty() => String::new(),
        None => format!(", widened {}", if plan.converts_panels { "panel by panel" } else { "in registers" }),
    };
    let epilogue = whole.epilogue.clone();
    let threaded = BlockEmitter { contraction, plan, tuning, nest, epilogue, panels, row_origin }.emit(builder);

    let when = if stages.packed.is_some() { "compile" } else { "run" };
    let threads = if threaded { "threaded" } else { "too small for threads" };
    format!("register tiles of {}x{}, packed at {when} time{how}; {threads}", tile.rows, tile.width())
}

/// Merges the parallel loops that both the sum and its epilogue step through evenly.
fn coalesce_together(builder: &mut Builder<'_>, nest: &mut Nest, epilogue: &mut Nest) {
    let mut both = nest.clone();
    both.inputs.extend(epilogue.accesses().map(|access| Input { access: access.clone(), ..nest.inputs[0] }));
    both.coalesce(builder, false);
    for dim in (0..nest.extents.len()).filter(|&dim| !both.reductions[dim]) {
        nest.extents[dim] = both.extents[dim];
        epilogue.extents[dim] = both.extents[dim];
    }
}
