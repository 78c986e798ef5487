//! Proves that an index is in bounds, so that it needs no test: interval arithmetic for sizes that are numbers,
//! and a chain of comparisons for those that are not.

use mlirc_dialects::affine::{Affine, Applied};
use mlirc_dialects::arith::{Arith, IntPredicate};
use mlirc_ir::{AffineExpr, AffineKind, AffineOp, Block, Ir, Op, Value};

use super::facts::{Facts, negated};
use super::loops::{Counter, counter_of, counters};
use super::trace::Size;

/// The most values that are looked at for one question.
const BUDGET: u32 = 96;

/// The signed values from `low` to `high`, both included.
#[derive(Clone, Copy)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn new(low: impl Into<i128>, high: impl Into<i128>) -> Interval {
        Interval { low: low.into(), high: high.into() }
    }

    fn of_width(bits: u32) -> Interval {
        Interval::new(-1i128 << (bits - 1), (1i128 << (bits - 1)) - 1)
    }

    fn contains(self, inner: Interval) -> bool {
        self.low <= inner.low && inner.high <= self.high
    }

    /// Of an operation that is monotone in each operand.
    fn corners(self, other: Interval, apply: fn(i128, i128) -> i128) -> Interval {
        let ends = [self.low, self.high].map(|a| [apply(a, other.low), apply(a, other.high)]);
        let ends = ends.as_flattened().iter().copied();
        Interval::new(ends.clone().fold(i128::MAX, i128::min), ends.fold(i128::MIN, i128::max))
    }
}

pub struct Prover<'a> {
    ir: &'a Ir,
    facts: &'a mut Facts,
    block: Block,
    budget: u32,
}

impl<'a> Prover<'a> {
    pub fn new(ir: &'a Ir, facts: &'a mut Facts, block: Block) -> Prover<'a> {
        Prover { ir, facts, block, budget: BUDGET }
    }

    pub fn is_inside(&mut self, index: Size, size: Size) -> bool {
        let is_tested = self.facts.about(self.ir, self.block, index).contains(&(IntPredicate::Ult, size));
        is_tested || (self.interval(index).low >= 0 && self.is_ordered(index, size, true))
    }

    /// Whether `a` and `b`, which are as wide as `index`, are so related, if that is known.
    pub fn decide(&mut self, a: Size, relation: IntPredicate, b: Size) -> Option<bool> {
        [(relation, true), (negated(relation), false)].into_iter().find_map(|(relation, answer)| {
            self.budget = BUDGET;
            self.proves(a, relation, b).then_some(answer)
        })
    }

    fn proves(&mut self, a: Size, relation: IntPredicate, b: Size) -> bool {
        use IntPredicate::*;
        if self.facts.about(self.ir, self.block, a).contains(&(relation, b)) {
            return true;
        }
        match relation {
            Eq => self.facts.are_equal(self.ir, self.block, a, b),
            Ne => self.is_ordered(a, b, true) || self.is_ordered(b, a, true),
            Slt | Sle => self.is_ordered(a, b, relation == Slt),
            Sgt | Sge => self.is_ordered(b, a, relation == Sgt),
            Ult | Ule => self.interval(a).low >= 0 && self.is_ordered(a, b, relation == Ult),
            Ugt | Uge => self.interval(b).low >= 0 && self.is_ordered(b, a, relation == Ugt),
        }
    }

    fn spend(&mut self) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.budget > 0
    }

    fn operand(&mut self, op: Op, position: usize) -> Size {
        self.facts.subject(self.ir, self.ir.operand(op, position))
    }

    fn counter(&mut self, value: Value) -> Option<Counter> {
        let (owner, number) = counter_of(self.ir, value)?;
        Some(counters(self.ir, &mut self.facts.sizes, owner)?[number])
    }

    /// Whether `a < b`, or if not `strictly`, `a <= b`.
    fn is_ordered(&mut self, a: Size, b: Size, strictly: bool) -> bool {
        if self.facts.are_equal(self.ir, self.block, a, b) {
            return !strictly;
        }
        if !self.spend() {
            return false;
        }
        let mut limits: Vec<(Size, bool)> = Vec::new();
        for (relation, other) in self.facts.about(self.ir, self.block, a) {
            limits.extend(
                matches!(relation, IntPredicate::Slt | IntPredicate::Sle)
                    .then_some((other, relation == IntPredicate::Slt)),
            );
        }
        if let Size::Value(value) = a {
            limits.extend(self.counter(value).map(|counter| (counter.upper, true)));
            limits.extend(self.ir.defining_op(value).map(|op| self.upper_limits(op)).unwrap_or_default());
        }
        limits.into_iter().any(|(limit, is_above)| self.is_ordered(limit, b, strictly && !is_above))
            || self.interval(a).high + i128::from(strictly) <= self.interval(b).low
    }

    /// What the result of `op` cannot exceed, each with whether it cannot equal it either.
    fn upper_limits(&mut self, op: Op) -> Vec<(Size, bool)> {
        let Some(kind @ (Arith::MinSI | Arith::SubI | Arith::RemSI | Arith::RemUI | Arith::DivSI | Arith::DivUI)) =
            Arith::of(self.ir, op)
        else {
            return Vec::new();
        };
        let (a, b) = (self.operand(op, 0), self.operand(op, 1));
        let (left, right) = (self.interval(a), self.interval(b));
        match kind {
            Arith::MinSI => vec![(a, false), (b, false)],
            _ if right.low < 0 => Vec::new(),
            Arith::RemSI | Arith::RemUI if right.low > 0 => vec![(b, true)],
            Arith::RemSI | Arith::RemUI => Vec::new(),
            _ if left.low < 0 => Vec::new(),
            _ => vec![(a, kind == Arith::SubI && right.low > 0)],
        }
    }

    pub fn interval(&mut self, size: Size) -> Interval {
        let mut interval = match size {
            Size::Static(number) => return Interval::new(number, number),
            Size::Dim(..) => Interval { low: 0, ..Interval::of_width(self.facts.index_bits) },
            Size::Value(value) => match self.width(value) {
                bits @ 1..=64 => {
                    let whole = Interval::of_width(bits);
                    self.computed(value).filter(|&found| whole.contains(found)).unwrap_or(whole)
                }
                // Nothing is known, and a product of two still fits.
                _ => return Interval::new(i64::MIN as i128 - 1, i64::MAX as i128 + 1),
            },
        };
        for (relation, other) in self.facts.about(self.ir, self.block, size) {
            let Size::Static(number) = other else { continue };
            let (low, high) = match (relation, i128::from(number)) {
                (IntPredicate::Eq, number) => (number, number),
                (IntPredicate::Slt, number) => (interval.low, number - 1),
                (IntPredicate::Sle, number) => (interval.low, number),
                (IntPredicate::Sgt, number) => (number + 1, interval.high),
                (IntPredicate::Sge, number) => (number, interval.high),
                (IntPredicate::Ult, number @ 0..) => (0, number - 1),
                _ => continue,
            };
            let narrowed = Interval::new(interval.low.max(low), interval.high.min(high));
            // Facts contradict each other only in code that never runs.
            if narrowed.low <= narrowed.high {
                interval = narrowed;
            }
        }
        interval
    }

    fn width(&self, value: Value) -> u32 {
        let ty = self.ir.ty(value);
        // The sign of a constant `i1` is a matter of opinion.
        if ty.is_index() {
            self.facts.index_bits
        } else {
            ty.bits().filter(|&bits| ty.is_int() && bits > 1).unwrap_or(0)
        }
    }

    /// As if nothing wrapped around.
    fn computed(&mut self, value: Value) -> Option<Interval> {
        if !self.spend() {
            return None;
        }
        if let Some(Counter { lower, upper, step }) = self.counter(value) {
            let (lower, last) = (self.interval(lower), self.interval(upper).high - 1);
            let unreached = if lower.low == lower.high { (last - lower.low).rem_euclid(step.into()) } else { 0 };
            return Some(Interval::new(lower.low, (last - unreached).max(lower.low)));
        }
        let op = self.ir.defining_op(value)?;
        if let Some(applied) = Applied::of(self.ir, op) {
            return self.of_map(op, &applied);
        }
        let kind = Arith::of(self.ir, op)?;
        let skipped = usize::from(kind == Arith::Select);
        let operands = self.ir.operands(op).get(skipped..)?;
        let source_bits = Some(self.width(*operands.first()?)).filter(|bits| (1..=64).contains(bits))?;
        let mut operands = (skipped..self.ir.operands(op).len()).map(|position| {
            let operand = self.operand(op, position);
            self.interval(operand)
        });
        let a = operands.next()?;
        let b = operands.next().unwrap_or(a);
        let is_natural = a.low >= 0 && b.low >= 0;
        Some(match kind {
            Arith::IndexCast | Arith::ExtSI | Arith::TruncI => a,
            Arith::IndexCastUI | Arith::ExtUI if is_natural => a,
            Arith::IndexCastUI | Arith::ExtUI => Interval::new(0, (1i128 << source_bits) - 1),
            Arith::Select => Interval::new(a.low.min(b.low), a.high.max(b.high)),
            Arith::AddI => a.corners(b, |a, b| a + b),
            Arith::SubI => a.corners(b, |a, b| a - b),
            Arith::MulI => a.corners(b, |a, b| a * b),
            Arith::MinSI => a.corners(b, i128::min),
            Arith::MaxSI => a.corners(b, i128::max),
            Arith::DivSI | Arith::DivUI | Arith::FloorDivSI if is_natural && b.low > 0 => a.corners(b, |a, b| a / b),
            Arith::ShrSI | Arith::ShrUI if is_natural && b.high < source_bits.into() => a.corners(b, |a, b| a >> b),
            Arith::RemSI if is_natural && b.low > 0 => Interval::new(0, a.high.min(b.high - 1)),
            Arith::RemUI if b.low > 0 => Interval::new(0, b.high - 1),
            Arith::AndI | Arith::MinUI => {
                Interval::new(0, [a, b].into_iter().filter(|side| side.low >= 0).map(|side| side.high).min()?)
            }
            _ => return None,
        })
    }

    fn of_map(&mut self, op: Op, applied: &Applied) -> Option<Interval> {
        let inputs: Vec<Interval> = (0..applied.operands.len())
            .map(|position| {
                let operand = self.operand(op, position);
                self.interval(operand)
            })
            .collect();
        let (dims, symbols) = inputs.split_at(applied.map.dims);
        let pick = if Affine::of(self.ir, op) == Some(Affine::Max) { i128::max } else { i128::min };
        let results = applied.map.results.iter().map(|&expr| of_expr(expr, dims, symbols, self.facts.index_bits));
        results.reduce(|a, b| Some(a?.corners(b?, pick)))?
    }
}

/// `None` if the expression may wrap around.
pub fn of_expr(expr: AffineExpr, dims: &[Interval], symbols: &[Interval], bits: u32) -> Option<Interval> {
    let interval = match *expr.kind() {
        AffineKind::Dim(position) => dims[position],
        AffineKind::Symbol(position) => symbols[position],
        AffineKind::Const(number) => Interval::new(number, number),
        AffineKind::Binary(kind, left, right) => {
            let (a, b) = (of_expr(left, dims, symbols, bits)?, of_expr(right, dims, symbols, bits)?);
            match kind {
                AffineOp::Add => a.corners(b, |a, b| a + b),
                AffineOp::Mul => a.corners(b, |a, b| a * b),
                _ if b.low <= 0 => return None,
                AffineOp::FloorDiv => a.corners(b, i128::div_euclid),
                AffineOp::CeilDiv => a.corners(b, |a, b| -(-a).div_euclid(b)),
                AffineOp::Mod if a.low >= 0 => Interval::new(0, a.high.min(b.high - 1)),
                AffineOp::Mod => Interval::new(0, b.high - 1),
            }
        }
    };
    Interval::of_width(bits).contains(interval).then_some(interval)
}
