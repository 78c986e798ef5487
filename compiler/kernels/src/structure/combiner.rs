//! The op with which a reduction takes in each term.

use mlirc_dialects::arith::{Arith, MulF};
use mlirc_dialects::vector::CombiningKind;
use mlirc_ir::{Attr, BigInt, Ir, Op, OpDef, Type, Value};

use crate::{Tuning, is_exact};

/// An output that is `def(previous, term)`, where nothing else uses the previous value.
#[derive(Clone, Copy)]
pub(crate) struct Combiner {
    pub def: &'static OpDef,
    pub kind: CombiningKind,
    pub term: Value,
}

impl Combiner {
    pub fn of(ir: &Ir, previous: Value, yielded: Value) -> Option<Combiner> {
        use CombiningKind as Kind;
        let op = ir.defining_op(yielded)?;
        if ir.attr(op, "roundingmode").is_some() {
            return None;
        }
        let kind = match Arith::of(ir, op)? {
            Arith::AddF | Arith::AddI => Kind::Add,
            Arith::MulF | Arith::MulI => Kind::Mul,
            Arith::AndI => Kind::And,
            Arith::OrI => Kind::Or,
            Arith::XorI => Kind::Xor,
            Arith::MaxSI => Kind::MaxSI,
            Arith::MinSI => Kind::MinSI,
            Arith::MaxUI => Kind::MaxUI,
            Arith::MinUI => Kind::MinUI,
            Arith::MaximumF => Kind::MaximumF,
            Arith::MinimumF => Kind::MinimumF,
            Arith::MaxNumF => Kind::MaxNumF,
            Arith::MinNumF => Kind::MinNumF,
            _ => return None,
        };
        let &[previous] = ir.uses(previous) else { return None };
        (previous.op == op && ir.uses(yielded).len() == 1).then(|| Combiner {
            def: ir.def(op),
            kind,
            term: ir.operand(op, 1 - previous.index as usize),
        })
    }

    /// The same, if the terms may be combined in any order.
    pub fn in_any_order(ir: &Ir, previous: Value, yielded: Value, relaxed: bool) -> Option<Combiner> {
        let ty = ir.ty(yielded);
        // Part of a product may overflow where the whole does not.
        let is_free = |combiner: &Combiner| combiner.is_exact(ty) || (relaxed && combiner.kind != CombiningKind::Mul);
        Combiner::of(ir, previous, yielded).filter(|combiner| is_free(combiner) && combiner.identity(ty).is_some())
    }

    /// The one of `ops` that makes the term, if it is a product that feeds this sum alone and can be fused into it.
    pub fn fused_product(self, ir: &Ir, ops: &[Op], tuning: Tuning<'_>) -> Option<Op> {
        let product = MulF::defining(ir, self.term)?.0;
        let fuses = self.kind == CombiningKind::Add
            && tuning.fuses(ir.ty(self.term))
            && ir.uses(self.term).len() == 1
            && ops.contains(&product)
            && !is_exact(ir, product);
        fuses.then_some(product)
    }

    /// Whether any order of combining gives the same bits.
    fn is_exact(self, ty: Type) -> bool {
        !ty.is_float() || matches!(self.kind, CombiningKind::MaximumF | CombiningKind::MinimumF)
    }

    /// `None` for the extremes of `index`, whose width is not known here.
    pub fn identity(self, ty: Type) -> Option<Attr> {
        use CombiningKind as Kind;
        let sign_bit = || ty.bits().map(|bits| BigInt::from(1) << (bits - 1));
        Some(match self.kind {
            Kind::Add if ty.is_float() => Attr::float(-0.0, ty),
            Kind::Mul if ty.is_float() => Attr::float(1.0, ty),
            Kind::MaximumF | Kind::MinimumF | Kind::MaxNumF | Kind::MinNumF => {
                Attr::float(self.kind.neutral_extreme(ty), ty)
            }
            Kind::Add | Kind::Or | Kind::Xor | Kind::MaxUI => Attr::int(0, ty),
            Kind::Mul => Attr::int(1, ty),
            Kind::And | Kind::MinUI => Attr::int(-1, ty),
            Kind::MaxSI => Attr::int(sign_bit()?, ty),
            Kind::MinSI => Attr::int(sign_bit()? - 1, ty),
        })
    }
}
