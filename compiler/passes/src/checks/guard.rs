//! Builds the tests that go before one op.

use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::{Build, eh, memref, tensor};
use mlirc_ir::{Attr, Builder, DYNAMIC, Mixed, Op, Type, Value};

pub(super) struct Guard<'ir> {
    pub op: Op,
    pub builder: Builder<'ir>,
}

impl Guard<'_> {
    /// `message` follows the op's name, and has a `{}` for each of `details`.
    pub fn fail_if(&mut self, condition: Value, message: &str, details: &[Value]) {
        let message = Attr::string(format!("'{}' {message}", self.builder.name(self.op)));
        self.builder.if_then(condition, |builder| _ = eh::Fail::build(builder, details, message));
    }

    /// Fails if `a` and `b`, the two details of the message, are so related and `only_if` holds.
    pub fn forbid(&mut self, a: Mixed, relation: IntPredicate, b: Mixed, only_if: Option<Value>, message: &str) {
        let never = match (relation, a.known(&self.builder).zip(b.known(&self.builder))) {
            (IntPredicate::Ne, known) => a == b || known.is_some_and(|(a, b)| a == b),
            (IntPredicate::Uge, Some((a, b))) => (0..b).contains(&a),
            (IntPredicate::Slt, Some((a, b))) => a >= b,
            _ => false,
        };
        if !never {
            let (a, b) = (self.builder.materialize(a), self.builder.materialize(b));
            let holds = self.builder.cmpi(relation, a, b);
            let fails = only_if.map_or(holds, |condition| self.builder.andi(holds, condition));
            self.fail_if(fails, message, &[a, b][..message.matches("{}").count()]);
        }
    }

    pub fn require_equal(&mut self, a: Mixed, b: Mixed, message: &str) {
        self.forbid(a, IntPredicate::Ne, b, None, message);
    }

    /// Compared without sign, a negative index is too large.
    pub fn require_inside(&mut self, index: impl Into<Mixed>, array: Value, dim: usize, only_if: Option<Value>) {
        let (size, message) =
            (self.size(array, dim), format!("is out of bounds: index {{}} in dimension {dim}, whose size is {{}}"));
        self.forbid(index.into(), IntPredicate::Uge, size, only_if, &message);
    }

    /// Of a memref or a tensor, ranked or not.
    pub fn size(&mut self, array: Value, dim: usize) -> Mixed {
        let ty = self.builder.ty(array);
        match ty.shape().get(dim) {
            Some(&size) if size != DYNAMIC => Mixed::Static(size),
            _ => {
                let (def, dim) = (
                    if ty.is_memref() { memref::Dim::def() } else { tensor::Dim::def() },
                    self.builder.index(dim as i64),
                );
                self.builder.simple(def, &[array, dim], Type::index()).into()
            }
        }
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

    pub fn product(&mut self, factors: impl IntoIterator<Item = Mixed>) -> Mixed {
        let one = self.builder.index(1);
        let product = factors.into_iter().fold(one, |product, factor| {
            let factor = self.builder.materialize(factor);
            self.builder.muli(product, factor)
        });
        product.into()
    }

    /// Whether none of `sizes` is zero; `None` if that is certain.
    pub fn none_is_zero(&mut self, sizes: &[Mixed]) -> Option<Value> {
        let mut all = None;
        for &size in sizes {
            if size.known(&self.builder).is_none_or(|size| size == 0) {
                let (size, zero) = (self.builder.materialize(size), self.builder.index(0));
                let is_set = self.builder.cmpi(IntPredicate::Ne, size, zero);
                all = Some(all.map_or(is_set, |all| self.builder.andi(all, is_set)));
            }
        }
        all
    }

    /// The position of the last of `count` elements that begin at `start` and lie `step` apart.
    pub fn last_of(&mut self, start: Mixed, count: Mixed, step: Mixed) -> Value {
        let [start, count, step, one] =
            [start, count, step, Mixed::Static(1)].map(|number| self.builder.materialize(number));
        let gaps = self.builder.subi(count, one);
        let span = self.builder.muli(gaps, step);
        self.builder.addi(start, span)
    }
}
