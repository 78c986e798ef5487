//! Chooses how wide the vectors of a nest are, and which loops around them are unrolled or blocked.

use mlirc_ir::Ir;

use super::lanes::SHUFFLED_STRIDE;
use super::plan::VectorPlan;
use super::point::{Jam, SMALL_BODY};
use super::{Access, Nest, Source, Streaming};
use crate::{Tuning, ceil_div};

/// The most iterations that are unrolled and jammed.
pub(super) const MOST_JAMMED: i64 = 7;
/// A long sum of rows takes this many at a time, so that each is read from start to end.
pub(super) const ROWS_AT_ONCE: i64 = 8;
/// The processor cannot look past a body of so many operations, so it is given more independent vectors at once.
const LONG_BODY: i64 = 128;
/// LLVM's time grows with the square of the lanes that it must test one by one.
const MOST_TESTED_LANES: i64 = 16;

/// The loops of a nest whose vectors run along its outputs.
pub(super) struct OutputLoops {
    /// The plain loops, outermost first.
    pub outer: Vec<usize>,
    /// The loop inside those, which is unrolled and jammed.
    pub jam: Option<Jam>,
    /// A long reduction that is strip-mined around the vector loop.
    pub blocked: Option<usize>,
    /// Set if each row is peeled up to a cache line, so that the rest can be streamed.
    pub peeled: Option<Streaming>,
    /// The loop along the vectors, and their lanes.
    pub dim: usize,
    pub width: i64,
}

impl OutputLoops {
    pub fn choose(ir: &Ir, nest: &Nest, plan: VectorPlan, tuning: Tuning<'_>) -> OutputLoops {
        let reductions = nest.dims(ir, true);
        let mut outer = output_order(ir, nest, Some(plan.dim));
        let is_longer = |dim, limit| nest.extent(ir, dim).is_none_or(|extent| extent > limit);
        // A vector that is streamed covers a cache line.
        let streaming = nest
            .streaming
            .filter(|streaming| streaming.line <= 4 * plan.lanes && is_longer(plan.dim, streaming.line - 1));
        let least_width = streaming.map_or(0, |streaming| streaming.line);

        let mut jam = plan.fields.and_then(|dim| Some(Jam { dim, count: nest.extent(ir, dim)? }));
        if jam.is_none()
            && !reductions.is_empty()
            && let Some(&dim) = outer.last()
        {
            let registers_each = (least_width / plan.lanes).max(1);
            let most = MOST_JAMMED.min(i64::from(tuning.target.vector_registers) / 2 / registers_each);
            jam = jam_along(ir, nest, dim, plan, most);
        }
        outer.retain(|&dim| jam.is_none_or(|jam| jam.dim != dim));

        let is_resampled = nest.inputs.iter().any(|input| nest.is_resampled(ir, input, plan.dim, tuning));
        let registers = if jam.is_some() || is_resampled {
            1
        } else if reductions.is_empty() && nest.body_cost(ir) >= LONG_BODY && is_longer(plan.dim, 16 * plan.lanes) {
            4
        } else if reductions.is_empty() || (nest.has_long_sum(ir) && is_longer(plan.dim, 8 * plan.lanes)) {
            2
        } else {
            4
        };
        let width = vector_width(ir, nest, plan, registers).max(least_width);
        let peeled = match streaming {
            Some(streaming) if jam.is_none() && !plan.is_tile && !streaming.has_even_rows(ir, nest, plan.dim) => {
                Some(streaming)
            }
            _ => None,
        };
        let blocked = match reductions.first() {
            Some(&dim) if is_longer(dim, 8 * ROWS_AT_ONCE) && is_longer(plan.dim, 2 * width) => Some(dim),
            _ => None,
        };
        OutputLoops { outer, jam, blocked, peeled, dim: plan.dim, width }
    }
}

/// Unroll-and-jam of the loop `dim`, if its iterations share an input.
fn jam_along(ir: &Ir, nest: &Nest, dim: usize, plan: VectorPlan, most: i64) -> Option<Jam> {
    let is_shared = |access: &Access| access.varies(ir, plan.dim) && !access.varies(ir, dim);
    if nest.ops.len() > SMALL_BODY || !nest.inputs.iter().any(|input| is_shared(&input.access)) {
        return None;
    }
    let extent = nest.extent(ir, dim)?;
    // The last group may go over part of the one before, if computing an element again gives the same.
    let may_repeat =
        nest.reads().all(|input| nest.outputs.iter().all(|output| output.access.source != input.access.source));
    let counts = (2..=most.min(extent)).filter(|count| may_repeat || extent % count == 0);
    // A group loads about two steps more than it computes.
    counts.min_by_key(|count| ceil_div(extent, *count) * (count + 2)).map(|count| Jam { dim, count })
}

/// The parallel loops but `except`, so ordered that the first output is written from start to end.
pub(super) fn output_order(ir: &Ir, nest: &Nest, except: Option<usize>) -> Vec<usize> {
    let mut dims: Vec<usize> = nest.dims(ir, false).into_iter().filter(|&dim| Some(dim) != except).collect();
    dims.sort_by_key(|&dim| std::cmp::Reverse(nest.outputs[0].access.stride(ir, dim).unwrap_or(i64::MAX)));
    dims
}

/// Up to `registers` wide; narrower if that wastes fewer lanes.
pub(super) fn vector_width(ir: &Ir, nest: &Nest, plan: VectorPlan, registers: i64) -> i64 {
    let Some(extent) = nest.extent(ir, plan.dim) else { return plan.lanes * (registers / 2).max(1) };
    (plan.lanes * registers).min((extent.max(2) as u64).next_power_of_two() as i64)
}

/// Narrow enough that no masked access is taken apart into more than [`MOST_TESTED_LANES`].
pub(super) fn tail_width(ir: &Ir, nest: &Nest, dim: usize, width: i64, tuning: Tuning<'_>) -> i64 {
    let is_tested = |access: &&Access| match access.source {
        Source::Memory(memory) => !tuning.can_mask(ir.ty(memory).element().bits().unwrap_or(32)),
        _ => false,
    };
    let strides = nest.accesses().filter(is_tested).filter_map(|access| access.stride(ir, dim));
    let widest = strides.filter(|stride| (2..=SHUFFLED_STRIDE).contains(stride)).max();
    widest.map_or(width, |stride| width.min(1 << (MOST_TESTED_LANES / stride).ilog2()))
}
