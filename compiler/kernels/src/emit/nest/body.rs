//! The scalar body of a nest, copied for one element or for a vector of them.

use mlirc_analysis::effects::has_safe_divisor;
use mlirc_dialects::Build;
use mlirc_dialects::arith::Arith;
use mlirc_dialects::internal::Lookup;
use mlirc_dialects::math::Math;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Attr, Builder, Ir, Mapping, Op, Type, Value, traits};

use crate::math::is_approximated;
use crate::structure::is_lane_type;

/// Copies `ops`. An op with a vector among its mapped operands works on vectors; any other stays scalar.
pub(crate) fn evaluate(builder: &mut Builder<'_>, ops: &[Op], mapping: &mut Mapping) {
    for &op in ops {
        let mut parts = builder.parts(op);
        let def = builder.def(op);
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
        None => Arith::of(ir, op).is_some_and(|kind| kind != Arith::RemF) || Lookup::of(ir, op).is_some(),
    };
    known
        && (ir.has_trait(op, traits::PURE) || has_safe_divisor(ir, op))
        && ir.has_trait(op, traits::ELEMENTWISE | traits::CONSTANT)
        && ir.operands(op).iter().chain(ir.results(op)).all(is_plain)
}
