//! Builds the tests that go before one op.

use mlirc_analysis::sizes::{Facts, Polynomial, Prover, Size};
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::{Build, eh, memref, tensor};
use mlirc_ir::{Attr, Block, Builder, FxHashSet, Mixed, Op, Type, Value};
use mlirc_transform::index::saturating_product;
use mlirc_transform::sizes::SizeValues;

use super::origins;

pub(super) struct Guard<'a> {
    pub op: Op,
    pub function: Op,
    pub builder: Builder<'a>,
    pub facts: &'a mut Facts,
    pub values: &'a mut SizeValues,
    /// The ops in which the source does something that an earlier failure would hide.
    pub has_effects: &'a FxHashSet<Op>,
}

pub(super) fn fail_if(builder: &mut Builder<'_>, condition: Value, message: Attr, details: &[Value]) {
    builder.if_then(condition, |builder| _ = eh::Fail::build(builder, details, message));
}

impl Guard<'_> {
    /// `text` follows the op's name.
    pub fn message(&self, text: &str) -> Attr {
        Attr::string(format!("'{}' {text}", self.builder.name(self.op)))
    }

    /// `message` has a `{}` for each of `details`.
    pub fn fail_if(&mut self, condition: Value, message: &str, details: &[Value]) {
        let message = self.message(message);
        fail_if(&mut self.builder, condition, message, details);
    }

    fn block(&self) -> Block {
        self.builder.point.block(&self.builder)
    }

    pub fn prover(&mut self) -> Prover<'_> {
        let block = self.block();
        Prover::new(&self.builder, self.facts, block)
    }

    pub fn traced(&mut self, size: Mixed) -> Size {
        self.facts.sizes.of(&self.builder, size)
    }

    pub fn materialize(&mut self, size: Size) -> Mixed {
        self.values.of(&mut self.builder, &mut self.facts.sizes, size)
    }

    /// Whether two lists of sizes have the same product.
    pub fn have_equal_products(&mut self, a: &[Mixed], b: &[Mixed]) -> bool {
        let block = self.block();
        let [a, b] = [a, b].map(|sizes| {
            let factors = sizes.iter().map(|&size| {
                let size = self.traced(size);
                self.facts.polynomial(&self.builder, block, size)
            });
            Polynomial::product(&factors.collect::<Vec<_>>())
        });
        // A product of other numbers may have wrapped around.
        a == b && a.is_some_and(|product| product.is_of_dims())
    }

    pub fn value_of(&mut self, size: Size) -> Value {
        let size = self.materialize(size);
        self.builder.materialize(size)
    }

    /// Fails if `a` and `b`, the two details of the message, are so related and `only_if` holds.
    pub fn forbid(&mut self, a: Mixed, relation: IntPredicate, b: Mixed, only_if: Option<Value>, message: &str) {
        let (left, right, block) = (self.traced(a), self.traced(b), self.block());
        let (never, otherwise) = match relation {
            IntPredicate::Ne => (self.facts.are_equal(&self.builder, block, left, right), IntPredicate::Eq),
            IntPredicate::Uge => (self.prover().is_inside(left, right), IntPredicate::Ult),
            _ => {
                debug_assert!(relation == IntPredicate::Slt);
                (self.prover().interval(left).low >= self.prover().interval(right).high, IntPredicate::Sge)
            }
        };
        if never {
            return;
        }
        let details = [a, b].map(|side| self.builder.materialize(side));
        let holds = self.builder.cmpi(relation, details[0], details[1]);
        let fails = self.and_then(only_if, holds);
        let origin = origins::describe(&self.builder, self.function, &[left, right]);
        self.fail_if(fails, &format!("{message}{origin}"), &details[..message.matches("{}").count()]);
        if only_if.is_none() {
            self.facts.record(&self.builder, block, left, otherwise, right);
        }
    }

    pub fn require_equal(&mut self, a: Mixed, b: Mixed, message: &str) {
        self.forbid(a, IntPredicate::Ne, b, None, message);
    }

    pub fn require_not_negative(&mut self, size: Mixed, message: &str) {
        self.forbid(size, IntPredicate::Slt, Mixed::Static(0), None, message);
    }

    /// Compared without sign, a negative index is too large.
    pub fn require_inside(&mut self, index: impl Into<Mixed>, array: Value, dim: usize, only_if: Option<Value>) {
        let (index, size) = (index.into(), self.facts.sizes.of_dim(&self.builder, array, dim));
        let subject = match index {
            Mixed::Static(number) => Size::Static(number),
            Mixed::Dynamic(value) => self.facts.subject(&self.builder, value),
        };
        if self.prover().is_inside(subject, size) {
            return;
        }
        let origin = origins::describe(&self.builder, self.function, &[subject, size]);
        let message = format!("is out of bounds: index {{}} in dimension {dim}, whose size is {{}}{origin}");
        let index = self.builder.materialize(index);
        let is_hoisted =
            only_if.is_none() && self.builder.ty(array).is_tensor() && self.hoist_test(index, size, &message);
        if !is_hoisted {
            self.test_index(index, size, only_if, &message);
        }
        if only_if.is_none() {
            let block = self.block();
            self.facts.record(&self.builder, block, subject, IntPredicate::Ult, size);
        }
    }

    pub fn test_index(&mut self, index: Value, size: Size, only_if: Option<Value>, message: &str) {
        let size = self.value_of(size);
        let is_outside = self.builder.cmpi(IntPredicate::Uge, index, size);
        let fails = self.and_then(only_if, is_outside);
        self.fail_if(fails, message, &[index, size]);
    }

    /// Whether both hold. `second` may be poison where `first` does not.
    pub(super) fn and_then(&mut self, first: Option<Value>, second: Value) -> Value {
        let Some(first) = first else { return second };
        let no = self.builder.bool(false);
        self.builder.select(first, second, no)
    }

    /// Of a memref, a tensor or a vector, ranked or not.
    pub fn size(&mut self, array: Value, dim: usize) -> Mixed {
        let size = self.facts.sizes.of_dim(&self.builder, array, dim);
        self.materialize(size)
    }

    pub fn sizes(&mut self, array: Value) -> Vec<Mixed> {
        (0..self.builder.ty(array).rank()).map(|dim| self.size(array, dim)).collect()
    }

    pub fn rank(&mut self, array: Value) -> Mixed {
        let ty = self.builder.ty(array);
        if !ty.is_unranked() {
            return Mixed::Static(ty.rank() as i64);
        }
        self.builder
            .simple(if ty.is_memref() { memref::Rank::def() } else { tensor::Rank::def() }, &[array], Type::index())
            .into()
    }

    /// Of sizes that are not negative. One that overflows is the largest `index`, which no array has.
    pub fn product(&mut self, factors: impl IntoIterator<Item = Mixed>) -> Mixed {
        let mut product = Mixed::Static(1);
        for factor in factors {
            product = match (product, factor) {
                (Mixed::Static(1), other) | (other, Mixed::Static(1)) => other,
                _ => {
                    let [a, b] = [product, factor].map(|side| self.builder.materialize(side));
                    self.saturating_product(a, b).into()
                }
            };
        }
        product
    }

    pub fn saturating_product(&mut self, a: Value, b: Value) -> Value {
        saturating_product(&mut self.builder, a, b, self.facts.index_bits)
    }

    /// Whether none of `sizes` is zero; `None` if that is certain.
    pub fn none_is_zero(&mut self, sizes: &[Mixed]) -> Option<Value> {
        let mut all = None;
        for &size in sizes {
            let traced = self.traced(size);
            if self.prover().interval(traced).low <= 0 {
                let (size, zero) = (self.builder.materialize(size), self.builder.index(0));
                let is_set = self.builder.cmpi(IntPredicate::Ne, size, zero);
                all = Some(all.map_or(is_set, |all| self.builder.andi(all, is_set)));
            }
        }
        all
    }

    /// The position of the last of `count` elements that begin at `start` and lie `step` apart. If `start` is inside
    /// an array and the true position is not, neither is this.
    pub fn last_of(&mut self, start: Mixed, count: Mixed, step: Mixed) -> Value {
        let is_unit = step.known(&self.builder) == Some(1);
        let [start, count, step, zero, one] =
            [start, count, step, 0.into(), 1.into()].map(|number| self.builder.materialize(number));
        let gaps = self.builder.subi(count, one);
        if is_unit {
            return self.builder.addi(start, gaps);
        }
        if self.builder.constant_int(step).is_some_and(|step| (0..=i32::MAX.into()).contains(&step)) {
            let span = self.saturating_product(gaps, step);
            return self.builder.addi(start, span);
        }
        let (falls, negated) = (self.builder.cmpi(IntPredicate::Slt, step, zero), self.builder.subi(zero, step));
        let magnitude = self.builder.select(falls, negated, step);
        let span = self.saturating_product(gaps, magnitude);
        let (below, above) = (self.builder.subi(start, span), self.builder.addi(start, span));
        self.builder.select(falls, below, above)
    }
}
