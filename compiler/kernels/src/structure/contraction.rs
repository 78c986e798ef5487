//! Recognises contractions: sums of products of two operands, as in matrix products and convolutions.
//!
//! ```text
//! out[m, n] += f(a[m, k]) * g(b[k, n])
//! ```
//!
//! One factor gives the *rows* of a register tile, and is read in place. The other, the *panel* factor, gives its
//! columns, and is packed. Either factor can take either role.

use std::cmp::Reverse;

use mlirc_dialects::arith::{MulF, MulI};
use mlirc_dialects::internal::PACKED;
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::vector::CombiningKind;
use mlirc_ir::{AffineMap, DYNAMIC, Ir, Op, Type, Value, traits};

use super::{
    Combiner, Packing, backward_slice, innermost_loop, is_lane_type, is_lanewise, is_linear_map, is_regular,
    is_window_loop, static_product,
};
use crate::cost::GUESSED_CONTRACTION_EXTENT;
use crate::{Tuning, is_exact};

/// With fewer rows than this, packing at run time costs more than it saves.
const ROWS_THAT_PAY_FOR_PACKING: i64 = 4;

/// Smaller weights stay in the cache however they are read.
const LEAST_THIN_WEIGHTS: i64 = 1 << 14;
/// The multiply-adds of one product of a batch.
pub(crate) const MOST_TINY_WORK: i64 = 125;

/// The terms of a sum that fills a few vectors at most, and how many such sums repay a panel that is mostly padding.
const SHORT_ROW: std::ops::RangeInclusive<i64> = 9..=64;
const MANY_SHORT_ROWS: i64 = 1024;

/// Panels hold an element of an image once for each window that it is in. So either must be small.
const LARGEST_COPIED_WINDOW: i64 = 16;
const MOST_COPIED_ELEMENTS: i64 = 1 << 25;

/// One side of the product: `value`, which `ops` make from the elements of one input.
#[derive(Clone)]
pub(crate) struct Factor {
    pub input: usize,
    /// The body's argument for `input`.
    pub element: Value,
    /// The other inputs that it reads, such as scales and zero points, except those of rank 0. No parallel loop moves
    /// them that does not move `input`. Only a panel factor can have any.
    pub scales: Vec<usize>,
    pub ops: Vec<Op>,
    pub value: Value,
}

#[derive(Clone)]
pub(crate) struct Contraction {
    pub rows: Factor,
    pub panel: Factor,
    pub element: Type,
}

impl Factor {
    /// `None` unless `value` comes from one input, beside scales.
    fn of(ir: &Ir, op: &Structured, value: Value) -> Option<Factor> {
        let body: Vec<Op> = ir.ops(op.body).collect();
        let slice = backward_slice(ir, &body, value);
        // Panels are packed even if there are no rows, so that must not trap.
        if !slice.ops.iter().all(|&op| ir.has_trait(op, traits::PURE)) {
            return None;
        }
        let is_read = |&at: &usize| slice.values.contains(&ir.args(op.body)[at]) && !op.maps[at].results.is_empty();
        let inputs: Vec<usize> = (0..op.inputs.len()).filter(is_read).collect();
        let is_packed = |at: usize| PACKED.get(ir, op.op) == Some(at as i64);
        let input = inputs.iter().copied().min_by_key(|&at| Reverse((is_packed(at), op.maps[at].results.len())))?;
        let scales: Vec<usize> = inputs.into_iter().filter(|&at| at != input).collect();
        let follows = |&at: &usize| {
            (0..op.loops()).all(|dim| op.reductions[dim] || !op.maps[at].uses_dim(dim) || op.maps[input].uses_dim(dim))
        };
        let element = ir.args(op.body)[input];
        let is_narrow = ir.ty(element).is_int() || ir.ty(element).bits() < ir.ty(value).bits();
        let suits = scales.is_empty() || (is_narrow && scales.iter().all(follows));
        suits.then_some(Factor { input, element, scales, ops: slice.ops, value })
    }

    pub fn reads(&self, ir: &Ir, value: Value) -> bool {
        value == self.value || self.ops.iter().any(|&op| ir.operands(op).contains(&value))
    }

    pub fn depends_on_element(&self, ir: &Ir, value: Value) -> bool {
        backward_slice(ir, &self.ops, value).values.contains(&self.element)
    }

    /// Whether it is plain arithmetic, which works on vectors as well.
    pub fn is_lanewise(&self, ir: &Ir) -> bool {
        self.ops.iter().all(|&op| is_lanewise(ir, op))
    }
}

impl Contraction {
    /// Whether `op` is a sum of products, whether or not register tiles would pay for it.
    pub fn matches(ir: &Ir, op: &Structured) -> bool {
        Contraction::orientations(ir, op).is_some()
    }

    /// Both ways to give the factors of `op` their roles, if it is a contraction.
    pub fn orientations(ir: &Ir, op: &Structured) -> Option<[Contraction; 2]> {
        let &[yielded] = op.yielded(ir) else { return None };
        let sum = Combiner::of(ir, *ir.args(op.body).last()?, yielded)?;
        let product = ir.defining_op(sum.term)?;
        let is_product = MulF::of(ir, product).is_some() || MulI::of(ir, product).is_some();
        if sum.kind != CombiningKind::Add || !is_product || is_exact(ir, product) {
            return None;
        }
        let element = ir.ty(yielded);
        if !is_lane_type(element) || element.is_index() {
            return None;
        }
        if !op.reductions.contains(&true) || op.uses_index(ir) || !is_regular(ir, op) {
            return None;
        }
        let left = Factor::of(ir, op, ir.operand(product, 0))?;
        let right = Factor::of(ir, op, ir.operand(product, 1))?;
        if !left.scales.is_empty() && !right.scales.is_empty() {
            return None;
        }
        if !(0..op.maps.len()).all(|at| is_linear_map(&op.maps[at]) || Packing::of(ir, op, at).is_some()) {
            return None;
        }
        Some([
            Contraction { rows: left.clone(), panel: right.clone(), element },
            Contraction { rows: right, panel: left, element },
        ])
    }

    /// The orientation that runs fastest as the operands are now, unless a plain vector loop would beat it.
    pub fn for_tiling(ir: &Ir, op: &Structured, tuning: Tuning<'_>) -> Option<Contraction> {
        let orientations = Contraction::orientations(ir, op)?;
        if let Some(packed) = PACKED.get(ir, op.op) {
            return orientations
                .into_iter()
                .find(|each| each.panel.input as i64 == packed && each.rows.scales.is_empty());
        }
        if orientations.iter().any(|each| each.is_tiny(ir, op)) || Contraction::across_batch(ir, op, tuning).is_some() {
            return None;
        }
        let pays = |each: &Contraction| {
            each.rows.scales.is_empty()
                && each.fills_vectors(ir, op, tuning)
                && (each.row_count(ir, op) >= ROWS_THAT_PAY_FOR_PACKING || each.is_thin(ir, op, tuning))
                && each.has_modest_panels(ir, op)
        };
        let innermost = innermost_loop(&op.output_maps()[0]);
        let merit = |each: &Contraction| {
            let fills_a_vector = each.columns(ir, op) >= each.lanes(tuning);
            let copies_no_window = op.maps[each.panel.input].as_projection().is_some();
            let runs_along_output = innermost.is_some_and(|dim| each.panel_loops(op).contains(&dim));
            [fills_a_vector, copies_no_window, runs_along_output]
        };
        orientations.into_iter().filter(pays).max_by_key(merit)
    }

    /// If `op` is a batch of tiny products of floats, whose rows would not fill a vector.
    pub fn across_batch(ir: &Ir, op: &Structured, tuning: Tuning<'_>) -> Option<Contraction> {
        let [contraction, _] = Contraction::orientations(ir, op)?;
        let factors = [&contraction.rows, &contraction.panel];
        if !tuning.fuses(contraction.element) || factors.iter().any(|factor| !factor.ops.is_empty()) {
            return None;
        }
        let extents = op.static_extents(ir);
        let moving =
            |map: &AffineMap| Some(map.as_projection()?.into_iter().filter(|&dim| extents[dim] != 1).collect());
        let [left, right, output]: [Option<Vec<usize>>; 3] =
            [&op.maps[factors[0].input], &op.maps[factors[1].input], &op.output_maps()[0]].map(moving);
        let (left, right, output) = (left?, right?, output?);
        let leading =
            (0..output.len()).take_while(|&at| [&left, &right].iter().all(|dims| dims.get(at) == output.get(at)));
        let (batch, own) = output.split_at(leading.count());
        let work = static_product((0..op.loops()).filter(|dim| !batch.contains(dim)).map(|dim| extents[dim]))?;
        let lanes = contraction.lanes(tuning);
        let suits = (1..=MOST_TINY_WORK).contains(&work)
            && extents[*own.last()?] < lanes
            && static_product(batch.iter().map(|&dim| extents[dim])).is_none_or(|products| products >= lanes)
            && PACKED.get(ir, op.op).is_none();
        suits.then_some(contraction)
    }

    /// Whether a few rows, or one, are multiplied by one large matrix whose terms are neighbours.
    pub fn is_thin(&self, ir: &Ir, op: &Structured, tuning: Tuning<'_>) -> bool {
        let Some(&[column, term]) = op.maps[self.panel.input].as_projection().as_deref() else { return false };
        let elements = ir.ty(op.inputs[self.panel.input]).element_count();
        self.row_count(ir, op) < ROWS_THAT_PAY_FOR_PACKING
            && self.panel_loops(op) == [column]
            && op.reductions[term]
            && innermost_loop(&op.maps[self.rows.input]) == Some(term)
            && elements.is_some_and(|elements| elements >= LEAST_THIN_WEIGHTS)
            && (tuning.relaxed || self.element.is_int())
    }

    /// Whether it is a batch of products so small that packing each costs as much as computing it.
    fn is_tiny(&self, ir: &Ir, op: &Structured) -> bool {
        let extents = op.static_extents(ir);
        let is_batch = |&dim: &usize| {
            !op.reductions[dim] && [&self.rows, &self.panel].iter().all(|factor| op.maps[factor.input].uses_dim(dim))
        };
        let (batch, own): (Vec<usize>, Vec<usize>) = (0..op.loops()).partition(is_batch);
        let work = static_product(own.into_iter().map(|dim| extents[dim]));
        let runs_along_output = innermost_loop(&op.maps[self.panel.input]) == innermost_loop(&op.output_maps()[0]);
        !batch.is_empty() && runs_along_output && work.is_some_and(|work| work <= MOST_TINY_WORK)
    }

    fn has_modest_panels(&self, ir: &Ir, op: &Structured) -> bool {
        let map = &op.maps[self.panel.input];
        let extents = op.static_extents(ir);
        let iterations = |is_counted: &dyn Fn(usize) -> bool| {
            static_product((0..op.loops()).filter(|&dim| is_counted(dim)).map(|dim| extents[dim]))
        };
        iterations(&|dim| is_window_loop(op, map, dim)).is_some_and(|window| window <= LARGEST_COPIED_WINDOW)
            || iterations(&|dim| map.uses_dim(dim)).is_some_and(|elements| elements <= MOST_COPIED_ELEMENTS)
    }

    pub fn element_bytes(&self) -> i64 {
        i64::from(self.element.bits().expect("a contraction's elements have a fixed width") / 8)
    }

    pub fn lanes(&self, tuning: Tuning<'_>) -> i64 {
        tuning.lanes(8 * self.element_bytes() as u32)
    }

    pub fn fills_vectors(&self, ir: &Ir, op: &Structured, tuning: Tuning<'_>) -> bool {
        let least_columns = if self.has_many_short_rows(ir, op) { 2 } else { (self.lanes(tuning) / 4).max(2) };
        self.lanes(tuning) > 1 && self.columns(ir, op) >= least_columns && !op.static_extents(ir).contains(&0)
    }

    /// Then vectors along the sums would spend their time on adding up lanes, as in a network's last 1x1 convolution.
    fn has_many_short_rows(&self, ir: &Ir, op: &Structured) -> bool {
        let extents = op.static_extents(ir);
        let terms = static_product((0..op.loops()).filter(|&dim| op.reductions[dim]).map(|dim| extents[dim]));
        innermost_loop(&op.maps[self.rows.input]).is_some_and(|dim| op.reductions[dim])
            && terms.is_some_and(|terms| SHORT_ROW.contains(&terms))
            && self.row_count(ir, op) >= MANY_SHORT_ROWS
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
    dims.into_iter().map(move |dim| if extents[dim] == DYNAMIC { GUESSED_CONTRACTION_EXTENT } else { extents[dim] })
}
