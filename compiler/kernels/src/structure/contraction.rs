//! Recognises contractions: sums of products of two operands, as in matrix products and convolutions.

use mlirc_dialects::arith::{MulF, MulI};
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::vector::CombiningKind;
use mlirc_ir::{DYNAMIC, Ir, Op, Type, Value, traits};

use super::{Combiner, Packing, is_lane_type, is_regular, slice_of, tile};
use crate::{Tuning, is_exact};

/// With fewer rows than this, packing at run time costs more than it saves.
const ROWS_THAT_PAY_FOR_PACKING: i64 = 4;

/// Panels hold an element of an image once for each window that it is in. So either must be small.
const LARGEST_COPIED_WINDOW: i64 = 16;
const MOST_COPIED_ELEMENTS: i64 = 1 << 25;

/// One side of the product: `value`, which `ops` make from one input.
#[derive(Clone)]
pub(crate) struct Factor {
    pub input: usize,
    pub ops: Vec<Op>,
    pub value: Value,
}

#[derive(Clone)]
pub(crate) struct Contraction {
    pub rows: Factor,
    pub panel: Factor,
    pub element: Type,
}

impl Contraction {
    /// Both ways to read `op` as a contraction, if it is one.
    pub fn readings(ir: &Ir, op: &Structured) -> Option<[Contraction; 2]> {
        let (&[yielded], arguments) = (op.yielded(ir), ir.args(op.body)) else { return None };
        let sum = Combiner::of(ir, *arguments.last()?, yielded).filter(|sum| sum.kind == CombiningKind::Add)?;
        let product = ir
            .defining_op(sum.term)
            .filter(|&product| ir.def(product) == MulF::def() || ir.def(product) == MulI::def())?;
        let element = ir.ty(yielded);
        if is_exact(ir, product)
            || !is_lane_type(element)
            || element.is_index()
            || !op.reductions.contains(&true)
            || op.uses_index(ir)
            || !is_regular(ir, op)
        {
            return None;
        }
        let body: Vec<Op> = ir.ops(op.body).collect();
        let factor = |value| {
            let (ops, needed) = slice_of(ir, &body, value);
            let mut inputs =
                (0..op.inputs.len()).filter(|&at| needed.contains(&arguments[at]) && !op.maps[at].results.is_empty());
            // Panels are packed even if there are no rows, so that must not trap.
            let is_safe = ops.iter().all(|&op| ir.has_trait(op, traits::PURE));
            inputs.next().filter(|_| is_safe && inputs.next().is_none()).map(|input| Factor { input, ops, value })
        };
        let (left, right) = (factor(ir.operand(product, 0))?, factor(ir.operand(product, 1))?);
        let is_linear = |at: usize| op.maps[at].results.iter().all(|index| index.linear(op.loops(), 0).is_some());
        if !(0..op.maps.len()).all(|at| is_linear(at) || Packing::of(ir, op, at).is_some()) {
            return None;
        }
        Some([
            Contraction { rows: left.clone(), panel: right.clone(), element },
            Contraction { rows: right, panel: left, element },
        ])
    }

    /// The reading that runs fastest as the operands are now, unless a plain vector loop would beat it.
    pub fn of(ir: &Ir, op: &Structured, tuning: Tuning<'_>) -> Option<Contraction> {
        let readings = Contraction::readings(ir, op)?;
        if let Some(packed) = readings.iter().find(|reading| Packing::of(ir, op, reading.panel.input).is_some()) {
            return Some(packed.clone());
        }
        let innermost = op.output_maps()[0].results.last().and_then(|index| index.as_dim());
        let merit = |reading: &Contraction| {
            let wide = reading.columns(ir, op) >= reading.lanes(tuning);
            (
                wide,
                op.maps[reading.panel.input].as_projection().is_some(),
                innermost.is_some_and(|dim| reading.panel_loops(op).contains(&dim)),
            )
        };
        readings
            .into_iter()
            .filter(|reading| {
                reading.fills_vectors(ir, op, tuning) && reading.row_count(ir, op) >= ROWS_THAT_PAY_FOR_PACKING
            })
            .filter(|reading| reading.has_modest_panels(ir, op))
            .max_by_key(merit)
    }

    fn has_modest_panels(&self, ir: &Ir, op: &Structured) -> bool {
        let (map, extents) = (&op.maps[self.panel.input], op.static_extents(ir));
        let is_within = |most: i64, is_counted: &dyn Fn(usize) -> bool| {
            let mut counted = (0..op.loops()).filter(|&dim| is_counted(dim)).map(|dim| extents[dim]);
            counted
                .try_fold(1i64, |all, extent| all.checked_mul(extent).filter(|_| extent != DYNAMIC))
                .is_some_and(|all| all <= most)
        };
        let slides =
            |dim| op.reductions[dim] && map.results.iter().any(|index| index.as_dim().is_none() && index.uses_dim(dim));
        is_within(LARGEST_COPIED_WINDOW, &slides) || is_within(MOST_COPIED_ELEMENTS, &|dim| map.uses_dim(dim))
    }

    pub fn lanes(&self, tuning: Tuning<'_>) -> i64 {
        tuning.lanes(self.element.bits().unwrap_or(64))
    }

    pub fn fills_vectors(&self, ir: &Ir, op: &Structured, tuning: Tuning<'_>) -> bool {
        self.lanes(tuning) > 1
            && self.columns(ir, op) >= (self.lanes(tuning) / 4).max(2)
            && !op.static_extents(ir).contains(&0)
    }

    /// The parallel loops that move the panel operand alone.
    pub fn panel_loops(&self, op: &Structured) -> Vec<usize> {
        own_loops(op, self.panel.input, self.rows.input)
    }

    /// The length of the longest panel loop.
    pub fn columns(&self, ir: &Ir, op: &Structured) -> i64 {
        lengths(ir, op, self.panel_loops(op)).max().unwrap_or(0)
    }

    pub fn row_count(&self, ir: &Ir, op: &Structured) -> i64 {
        lengths(ir, op, own_loops(op, self.rows.input, self.panel.input)).fold(1, i64::saturating_mul)
    }
}

fn own_loops(op: &Structured, own: usize, other: usize) -> Vec<usize> {
    (0..op.loops())
        .filter(|&dim| !op.reductions[dim] && op.maps[own].uses_dim(dim) && !op.maps[other].uses_dim(dim))
        .collect()
}

/// A length that is known only at run time counts as long, and as a multiple of every tile.
fn lengths(ir: &Ir, op: &Structured, dims: Vec<usize>) -> impl Iterator<Item = i64> {
    let extents = op.static_extents(ir);
    dims.into_iter().map(move |dim| if extents[dim] == DYNAMIC { tile::UNKNOWN_LENGTH } else { extents[dim] })
}
