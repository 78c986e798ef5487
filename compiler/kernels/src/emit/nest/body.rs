//! The scalar body of a nest, copied for one element or for a vector of them.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, MulF};
use mlirc_dialects::math::Math;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Attr, BigInt, Builder, FxHashSet, Ir, Mapping, Op, OpDef, Type, Value, traits};

use super::Output;
use crate::math::is_approximated;
use crate::{Tuning, is_exact};

/// Copies `ops`. An op with a vector among its mapped operands works on vectors; any other stays scalar.
pub(crate) fn evaluate(builder: &mut Builder<'_>, ops: &[Op], mapping: &mut Mapping) {
    for &op in ops {
        let (mut parts, def) = (builder.parts(op), builder.def(op));
        parts.operands = mapping.get_all(&parts.operands);
        if let Some(vector) = builder.types(&parts.operands).into_iter().find(|ty| ty.is_vector()) {
            parts.operands =
                parts.operands.iter().map(|&operand| spread(builder, operand, vector.shape()[0])).collect();
            parts.results = parts.results.iter().map(|&element| vector.with_element(element)).collect();
        }
        let copy = builder.ir.new_op(def, builder.ir.loc(op), parts);
        builder.ir.move_op(copy, builder.point);
        drop_promises(builder, copy);
        mapping.set_all(builder.results(op), builder.results(copy));
    }
}

/// A reduction starts its lanes from an infinity or a NaN, which the source's `ninf` and `nnan` knew nothing of.
fn drop_promises(ir: &mut Ir, op: Op) {
    let Some(flags) = ir.attr(op, "fastmath") else { return };
    let mut kept = vec!["reassoc", "nsz", "arcp", "contract", "afn"];
    kept.retain(|flag| flags.has_flag(flag) || flags.has_flag("fast"));
    ir.set_attr(op, "fastmath", (!kept.is_empty()).then(|| Attr::dialect("arith.fastmath", &kept.join(","))));
}

/// `value` in each of `lanes` lanes, unless it is a vector already or there is one lane.
pub(crate) fn spread(builder: &mut Builder<'_>, value: Value, lanes: i64) -> Value {
    let ty = builder.ty(value);
    if ty.is_vector() || lanes == 1 {
        return value;
    }
    let vector = Type::vector(&[lanes], ty);
    match builder.constant(value).and_then(Attr::splat_value) {
        Some(number) => builder.splat_literal(number, vector),
        None => builder.broadcast(value, vector),
    }
}

/// Those of `ops` that `value` depends on, and everything that they and it use.
pub(crate) fn slice_of(ir: &Ir, ops: &[Op], value: Value) -> (Vec<Op>, FxHashSet<Value>) {
    let (mut slice, mut needed) = (Vec::new(), FxHashSet::from_iter([value]));
    for &op in ops.iter().rev() {
        if ir.results(op).iter().any(|result| needed.contains(result)) {
            needed.extend(ir.operands(op));
            slice.push(op);
        }
    }
    slice.reverse();
    (slice, needed)
}

/// Whether `op` is safe on idle lanes and no slower on a vector than lane by lane.
pub(super) fn has_vector_form(ir: &Ir, op: Op, relaxed: bool) -> bool {
    let is_plain = |&value: &Value| is_lane_type(ir.ty(value)) || ir.ty(value) == Type::i1();
    let known = match Math::of(ir, op) {
        Some(
            Math::AbsF
            | Math::AbsI
            | Math::Ceil
            | Math::Floor
            | Math::Trunc
            | Math::Round
            | Math::RoundEven
            | Math::Sqrt
            | Math::Rsqrt
            | Math::CopySign
            | Math::Ctpop
            | Math::ClampF
            | Math::IsNan
            | Math::IsInf
            | Math::IsFinite
            | Math::Fma,
        ) => true,
        Some(_) => relaxed && is_approximated(ir, op),
        None => Arith::of(ir, op).is_some_and(|kind| kind != Arith::RemF),
    };
    known
        && ir.has_trait(op, traits::PURE)
        && ir.has_trait(op, traits::ELEMENTWISE | traits::CONSTANT)
        && ir.operands(op).iter().chain(ir.results(op)).all(is_plain)
}

/// Whether a vector of this type lies in memory as its elements would.
pub(crate) fn is_lane_type(ty: Type) -> bool {
    ty.is_index()
        || (ty.is_signless_int() && matches!(ty.bits(), Some(8 | 16 | 32 | 64)))
        || [Type::f32(), Type::f64(), Type::f16(), Type::bf16()].contains(&ty)
}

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
        let op = ir.defining_op(yielded).filter(|&op| ir.attr(op, "roundingmode").is_none())?;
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

    /// That of `output`, if its terms may be combined in any order.
    pub fn in_any_order(ir: &Ir, output: &Output, relaxed: bool) -> Option<Combiner> {
        let ty = ir.ty(output.yielded);
        // Part of a product may overflow where the whole does not.
        let is_free = |combiner: &Combiner| combiner.is_exact(ty) || (relaxed && combiner.kind != CombiningKind::Mul);
        Combiner::of(ir, output.start.value, output.yielded)
            .filter(|combiner| is_free(combiner) && combiner.identity(ty).is_some())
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
            Kind::MaximumF => Attr::float(f64::NEG_INFINITY, ty),
            Kind::MinimumF => Attr::float(f64::INFINITY, ty),
            Kind::MaxNumF | Kind::MinNumF => Attr::float(f64::NAN, ty),
            Kind::Add | Kind::Or | Kind::Xor | Kind::MaxUI => Attr::int(0, ty),
            Kind::Mul => Attr::int(1, ty),
            Kind::And | Kind::MinUI => Attr::int(-1, ty),
            Kind::MaxSI => Attr::int(sign_bit()?, ty),
            Kind::MinSI => Attr::int(sign_bit()? - 1, ty),
        })
    }
}
