//! Chooses the loop of a nest to vectorise and the one to spread over threads.

use mlirc_dialects::Build;
use mlirc_dialects::math::Math;
use mlirc_dialects::memref::Load;
use mlirc_ir::{Builder, Ir, Op, Value};
use mlirc_transform::index::{delinearize, product};

use super::body::has_vector_form;
use super::lanes::SHUFFLED_STRIDE;
use super::loops::TaskSplit;
use super::unroll::output_order;
use super::{Access, Combiner, Input, Nest, Source, search, split_reduction, sweep, transpose};
use crate::cost::GUESSED_EXTENT;
use crate::structure::is_lane_type;
use crate::{Tuning, ceil_div};

/// Threads that split the vectorised loop get at least this many elements each, so that they stream.
const STREAMED_RUN: i64 = 1024;
/// What they get at least of the other loop of a transposition.
const TRANSPOSED_RUN: i64 = 64;

#[derive(Clone, Copy)]
pub(super) struct VectorPlan {
    /// The loop along the lanes.
    pub dim: usize,
    /// Lanes in one register, for the widest type in the body.
    pub lanes: i64,
    /// A loop along which some inputs are contiguous instead; they are transposed in tiles.
    pub across: Option<usize>,
    /// A short loop over neighbouring elements, such as the colours of a pixel, whose iterations run side by side.
    pub fields: Option<usize>,
    /// Whether the nest is one transposed tile.
    pub is_tile: bool,
}

struct Candidate {
    plan: VectorPlan,
    /// Of one iteration, in operations.
    cost: f64,
}

impl Nest {
    /// Roughly the scalar operations of the whole nest.
    pub fn cost(&self, builder: &mut Builder<'_>) -> Value {
        let each = builder.index(self.body_cost(builder) + (self.inputs.len() + self.outputs.len()) as i64);
        product(builder, &[&self.extents[..], &[each]].concat())
    }

    pub fn body_cost(&self, ir: &Ir) -> i64 {
        self.ops.iter().map(|&op| if Math::of(ir, op).is_some() { 12 } else { 1 }).sum()
    }

    /// Emits the nest, on several threads if it is large. Returns what was done, in words.
    pub fn emit(&self, builder: &mut Builder<'_>, tuning: Tuning<'_>) -> String {
        let mut nest = self.simplified(builder);
        let plan = nest.plan(builder, tuning);
        if let Ok(plan @ VectorPlan { across: None, .. }) = plan
            && !nest.has_long_sum(builder)
        {
            sweep::fetch_ahead(builder, &mut nest, plan, tuning);
        }
        let threaded = if let Ok(plan) = plan
            && let Some(length) = split_reduction::row_length(builder, &nest, plan, tuning)
        {
            split_reduction::emit(builder, &nest, plan, length, tuning)
        } else {
            nest.in_tasks(builder, plan.ok(), tuning)
        };
        let vectors = plan.map_or_else(
            |reason| format!("not vectorised, since {reason}"),
            |plan| format!("vectorised by {}", plan.lanes),
        );
        format!("{vectors}; {}", if threaded { "threaded" } else { "too small for threads" })
    }

    /// Shares out the parallel loop that makes the most pieces. Returns whether there are tasks.
    fn in_tasks(&self, builder: &mut Builder<'_>, plan: Option<VectorPlan>, tuning: Tuning<'_>) -> bool {
        let by_input_rows = plan.is_some_and(|plan| transpose::follows_input(builder, self, plan));
        let granule = |dim| match plan {
            Some(plan) if plan.dim == dim && by_input_rows => TRANSPOSED_RUN,
            Some(plan) if plan.dim == dim => STREAMED_RUN,
            Some(plan) if plan.across == Some(dim) && by_input_rows => STREAMED_RUN,
            Some(plan) if plan.across == Some(dim) => TRANSPOSED_RUN,
            _ => 1,
        };
        let pieces = |&dim: &usize| {
            (self.extent(builder, dim).map_or(GUESSED_EXTENT, |extent| extent / granule(dim)).min(8), usize::MAX - dim)
        };
        let fields = plan.and_then(|plan| plan.fields);
        let Some(dim) = self.dims(builder, false).into_iter().filter(|&dim| fields != Some(dim)).max_by_key(pieces)
        else {
            self.emit_with_plan(builder, plan, tuning);
            return false;
        };
        // Short loops around it join the tasks, so that these follow one another in memory.
        let is_short = |&outer: &usize| {
            outer != dim && granule(outer) == 1 && fields != Some(outer) && self.extent(builder, outer).is_some()
        };
        let outer: Vec<usize> = output_order(builder, self, None).into_iter().take_while(is_short).collect();
        let extents: Vec<Value> = outer.iter().map(|&dim| self.extents[dim]).collect();
        let cost = self.cost(builder);
        let cut = TaskSplit { repeats: product(builder, &extents), extent: self.extents[dim], granule: granule(dim) };
        cut.share(builder, tuning, cost, &mut |builder, repeat, first, count| {
            let position = delinearize(builder, repeat, &extents);
            let part =
                outer.iter().zip(position).fold(self.clone(), |nest, (&dim, index)| nest.at(builder, dim, index));
            part.window(builder, dim, first, count).emit_with_plan(builder, plan, tuning)
        })
    }

    pub fn emit_serial(&self, builder: &mut Builder<'_>, tuning: Tuning<'_>) {
        let nest = self.simplified(builder);
        nest.emit_with_plan(builder, nest.plan(builder, tuning).ok(), tuning);
    }

    pub(super) fn emit_with_plan(&self, builder: &mut Builder<'_>, plan: Option<VectorPlan>, tuning: Tuning<'_>) {
        match plan {
            None => sweep::scalar(builder, self, tuning),
            Some(plan) if self.reductions[plan.dim] && !self.may_reassociate(builder, tuning.relaxed) => {
                search::emit(builder, self, plan, tuning)
            }
            Some(plan) if self.reductions[plan.dim] => sweep::along_reduction(builder, self, plan, tuning),
            Some(plan @ VectorPlan { across: Some(across), .. }) => {
                transpose::in_tiles(builder, self, plan, across, tuning)
            }
            Some(plan) => sweep::along_output(builder, self, plan, tuning),
        }
    }

    fn plan(&self, ir: &Ir, tuning: Tuning<'_>) -> Result<VectorPlan, &'static str> {
        if tuning.target.vector_bits == 0 {
            return Err("the target has no vectors");
        }
        let finish = self.finish.as_ref();
        let has_gathers = self.inputs.iter().any(Input::is_gathered);
        let mut ops = self.ops.iter().chain(finish.iter().flat_map(|finish| &finish.ops));
        if !has_gathers && !ops.all(|&op| has_vector_form(ir, op, tuning.relaxed)) {
            return Err("an op of its body has no vector form");
        }
        let lanes = |dim| {
            // The index of a row is as wide as it may be, but stays a scalar.
            let reads =
                self.reads().filter(|input| !has_gathers || input.is_gathered() || input.access.varies(ir, dim));
            let values = reads.map(|input| input.value).chain(finish.map(|finish| finish.yielded));
            tuning.lanes(values.map(|value| ir.ty(value).bits().unwrap_or(32)).max().unwrap_or(32).max(16))
        };
        let scalar_cost = (self.body_cost(ir) + (self.inputs.len() + self.outputs.len()) as i64) as f64;
        let candidates = [self.dims(ir, false), self.dims(ir, true)]
            .concat()
            .into_iter()
            .filter_map(|dim| self.price(ir, dim, lanes(dim), tuning.relaxed));
        let best = candidates
            .filter(|candidate| candidate.cost < scalar_cost)
            .reduce(|best, next| if next.cost <= best.cost { next } else { best });
        best.map(|best| best.plan).ok_or("no loop is contiguous and free to be reordered")
    }

    /// What the gathered inputs cost for one vector along `dim`. `None` if an op that varies along it has no vector form.
    fn gather_cost(&self, ir: &Ir, dim: usize, lanes: i64, relaxed: bool) -> Option<i64> {
        if !self.inputs.iter().any(Input::is_gathered) {
            return Some(0);
        }
        let varying = self.varying_values(ir, dim);
        let suits = |&op: &Op| match Load::of(ir, op) {
            _ if !ir.results(op).iter().any(|result| varying.contains(result)) => true,
            Some(load) => is_lane_type(ir.ty(load.result(ir))),
            None => has_vector_form(ir, op, relaxed),
        };
        let cost = |input: &Input| match input.access.stride(ir, dim) {
            Some(stride @ 0..=SHUFFLED_STRIDE) if !varying.contains(&input.computed_offset(ir)) => stride.max(1),
            _ => 2 * lanes,
        };
        self.ops.iter().all(suits).then(|| self.inputs.iter().filter(|input| input.is_gathered()).map(cost).sum())
    }

    /// The cost of one iteration if the lanes run along `dim`.
    fn price(&self, ir: &Ir, dim: usize, lanes: i64, relaxed: bool) -> Option<Candidate> {
        let length = |dim| self.extent(ir, dim).unwrap_or(GUESSED_EXTENT).max(1);
        let reductions = self.dims(ir, true);
        let has_fields = |access: &Access, other: usize| {
            let count = self.extent(ir, other).filter(|count| (2..=SHUFFLED_STRIDE).contains(count));
            count.is_some() && access.stride(ir, other) == Some(1) && access.stride(ir, dim) == count
        };
        let others = || self.dims(ir, false).into_iter().filter(|&other| other != dim && reductions.is_empty());
        let written_fields =
            others().find(|&other| self.outputs.iter().all(|output| has_fields(&output.access, other)));
        let fields = written_fields
            .or_else(|| others().find(|&other| self.inputs.iter().any(|input| has_fields(&input.access, other))));
        let allowed = self.outputs.iter().all(|output| {
            let ty = ir.ty(self.finish.as_ref().map_or(output.yielded, |finish| finish.yielded));
            if !self.reductions[dim] {
                return (written_fields.is_some() || output.access.stride(ir, dim) == Some(1)) && is_lane_type(ty);
            }
            Combiner::in_any_order(ir, output.start.value, output.yielded, relaxed).is_some()
                || search::is_search(ir, self, dim)
        });
        let in_memory =
            |input: &&Input| matches!(input.access.source, Source::Memory(_)) && input.access.varies(ir, dim);
        if !allowed || !self.reads().filter(in_memory).all(|input| is_lane_type(ir.ty(input.value))) {
            return None;
        }
        let scattered = |access: &Access| !matches!(access.stride(ir, dim), Some(1..=SHUFFLED_STRIDE));
        let is_transposed = |access: &Access, other: usize| scattered(access) && access.stride(ir, other) == Some(1);
        let across = others()
            .filter(|&other| fields.is_none() && length(other) >= 4)
            .find(|&other| self.inputs.iter().filter(in_memory).any(|input| is_transposed(&input.access, other)));
        let loads: i64 = self
            .reads()
            .filter(in_memory)
            .map(|input| match input.access.stride(ir, dim) {
                _ if across.is_some_and(|other| is_transposed(&input.access, other)) => 6,
                Some(stride @ 1..=SHUFFLED_STRIDE) => stride.min(2 * lanes),
                _ => 2 * lanes,
            })
            .sum();
        let stores = self.outputs.len() as i64 * written_fields.map_or(1, length);
        let per_vector = (self.body_cost(ir) + loads + self.gather_cost(ir, dim, lanes, relaxed)? + stores) as f64;
        let summed: f64 = reductions.iter().map(|&dim| length(dim) as f64).product();
        let horizontal = if self.reductions[dim] { 12.0 / summed } else { 0.0 };
        let cost = per_vector * ceil_div(length(dim), lanes) as f64 / length(dim) as f64 + horizontal;
        Some(Candidate { plan: VectorPlan { dim, lanes, across, fields, is_tile: false }, cost })
    }
}
