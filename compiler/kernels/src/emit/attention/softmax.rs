//! The running softmax of Milakov and Gimelshein, on vectors in scratch memory.
//!
//! While every logit so far is -inf, the powers are taken from 0 instead of from the maximum, and so are 0 and not NaN.
//! The maximum passes over a NaN, which reaches the total and the result through its power.
//! Each power is divided by the number of keys, so that a sum of weighted values cannot outgrow the largest value.

use std::ops::Range;

use mlirc_dialects::Build;
use mlirc_dialects::arith::{FloatPredicate, IntPredicate};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::index::offset;

use crate::Tuning;
use crate::math::exp_of_negative;

#[derive(Clone, Copy)]
pub(super) struct Softmax<'t> {
    pub tuning: Tuning<'t>,
    pub element: Type,
    pub lanes: i64,
    pub is_safe: bool,
    pub key_count: Value,
}

/// What the keys so far have given. Each has a vector for each of those that lie side by side in a block.
pub(super) struct Running {
    pub maxima: Vec<Value>,
    pub totals: Vec<Value>,
}

/// The outcome of one block.
pub(super) struct Absorbed {
    pub running: Running,
    /// By these the earlier sums shrink.
    pub factors: Vec<Value>,
    /// The sums of the block's own powers.
    pub sums: Vec<Value>,
}

/// What the lanes of a vector of logits run along.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Along {
    Queries,
    Keys,
}

impl Softmax<'_> {
    pub fn vector(self) -> Type {
        Type::vector(&[self.lanes], self.element)
    }

    pub fn start(self, builder: &mut Builder<'_>, vectors: usize) -> Running {
        let [lowest, zero] = [f64::NEG_INFINITY, 0.0].map(|number| builder.float(number, self.vector()));
        Running { maxima: vec![lowest; vectors], totals: vec![zero; vectors] }
    }

    /// Turns the logits in `block` up to `end` into powers.
    pub fn absorb(
        self,
        builder: &mut Builder<'_>,
        block: Value,
        end: Value,
        along: Along,
        before: &Running,
    ) -> Absorbed {
        let range = builder.index(0)..end;
        let mut maxima = self.sweep(builder, range.clone(), &before.maxima, |builder, at, _, maximum| {
            let logit = builder.vector_load(block, &[at], self.vector());
            let is_greater = builder.cmpf(FloatPredicate::Ogt, logit, maximum);
            builder.select(is_greater, logit, maximum)
        });
        let [lowest, zero] = [f64::NEG_INFINITY, 0.0].map(|number| builder.float(number, self.vector()));
        let mut shifts = Vec::new();
        let mut factors = Vec::new();
        let mut totals = Vec::new();
        for (number, maximum) in maxima.iter_mut().enumerate() {
            if along == Along::Keys {
                *maximum = self.across_lanes(builder, CombiningKind::MaxNumF, *maximum);
            }
            let is_masked = builder.cmpf(FloatPredicate::Oeq, *maximum, lowest);
            let shift = builder.select(is_masked, zero, *maximum);
            let factor = self.power(builder, before.maxima[number], shift);
            totals.push(builder.mulf(before.totals[number], factor));
            shifts.push(shift);
            factors.push(factor);
        }
        let share = self.share_of_one_key(builder);
        // The block has a sum of its own, so that rounding errors do not grow with the number of keys.
        let sums = self.sweep(builder, range, &vec![zero; totals.len()], |builder, at, number, sum| {
            let logit = builder.vector_load(block, &[at], self.vector());
            let power = self.power(builder, logit, shifts[number]);
            let power = builder.mulf(power, share);
            builder.vector_store(power, block, &[at]);
            builder.addf(sum, power)
        });
        let totals = totals.into_iter().zip(&sums).map(|(total, &sum)| builder.addf(total, sum)).collect();
        Absorbed { running: Running { maxima, totals }, factors, sums }
    }

    fn share_of_one_key(self, builder: &mut Builder<'_>) -> Value {
        let count = builder.convert(self.key_count, self.element, true);
        let one = builder.float(1.0, self.element);
        let share = builder.divf(one, count);
        builder.broadcast(share, self.vector())
    }

    fn power(self, builder: &mut Builder<'_>, logit: Value, shift: Value) -> Value {
        let difference = builder.subf(logit, shift);
        exp_of_negative(builder, difference, self.tuning.target)
    }

    /// An `i1` that says whether every power of a block is 0. Then the earlier sums need not shrink either.
    pub fn is_all_masked(self, builder: &mut Builder<'_>, block: &Absorbed) -> Value {
        let sum = block.sums.iter().copied().reduce(|a, b| builder.addf(a, b)).expect("a block has vectors");
        let sum = builder.reduction(CombiningKind::Add, sum, None, true);
        let zero = builder.zero(self.element);
        builder.cmpf(FloatPredicate::Oeq, sum, zero)
    }

    /// All lanes combined, in each lane.
    pub fn across_lanes(self, builder: &mut Builder<'_>, kind: CombiningKind, vector: Value) -> Value {
        let combined = builder.reduction(kind, vector, None, true);
        builder.broadcast(combined, self.vector())
    }

    /// What turns a finished sum into the result. The total is 0 only if all keys are masked, or there are none.
    pub fn normaliser(self, builder: &mut Builder<'_>, total: Value) -> Value {
        let [zero, one] = [0.0, 1.0].map(|number| builder.float(number, self.vector()));
        let is_kept = if self.is_safe {
            builder.cmpf(FloatPredicate::Oeq, total, zero)
        } else {
            let none = builder.index(0);
            builder.cmpi(IntPredicate::Eq, self.key_count, none)
        };
        let reciprocal = builder.divf(one, total);
        builder.select(is_kept, one, reciprocal)
    }

    /// Multiplies the vectors of `memory` by each of `factors` in turn.
    pub fn scale(self, builder: &mut Builder<'_>, memory: Value, range: Range<Value>, factors: &[Value]) {
        self.sweep(builder, range, factors, |builder, at, _, factor| {
            let sum = builder.vector_load(memory, &[at], self.vector());
            let scaled = builder.mulf(sum, factor);
            builder.vector_store(scaled, memory, &[at]);
            factor
        });
    }

    pub fn fill(self, builder: &mut Builder<'_>, memory: Value, end: Value, number: f64) {
        let [zero, step] = [0, self.lanes].map(|value| builder.index(value));
        let vector = builder.float(number, self.vector());
        builder.for_range(zero, end, step, |builder, at| builder.vector_store(vector, memory, &[at]));
    }

    /// Visits the vectors of `range`, as many at a time as there are `carried` values. `step` is given the offset of
    /// one, its number among those, and the value that it updates.
    fn sweep(
        self,
        builder: &mut Builder<'_>,
        range: Range<Value>,
        carried: &[Value],
        step: impl Fn(&mut Builder<'_>, Value, usize, Value) -> Value,
    ) -> Vec<Value> {
        let width = builder.index(self.lanes * carried.len() as i64);
        builder.for_loop(range.start, range.end, width, carried, |builder, first, carried| {
            let update = |(number, &value): (usize, &Value)| {
                let at = offset(builder, first, number as i64 * self.lanes);
                step(builder, at, number, value)
            };
            carried.iter().enumerate().map(update).collect()
        })
    }
}
