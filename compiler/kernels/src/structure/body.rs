//! The scalar body of a structured op.

use mlirc_dialects::arith::Arith;
use mlirc_ir::{FxHashSet, Ir, Op, Type, Value, traits};

/// What a value is computed from.
pub(crate) struct BackwardSlice {
    /// In their order in the body.
    pub ops: Vec<Op>,
    /// The value itself, and the operands of `ops`.
    pub values: FxHashSet<Value>,
}

/// The part of `body` that `value` depends on.
pub(crate) fn backward_slice(ir: &Ir, body: &[Op], value: Value) -> BackwardSlice {
    let mut ops = Vec::new();
    let mut values = FxHashSet::from_iter([value]);
    for &op in body.iter().rev() {
        if ir.results(op).iter().any(|result| values.contains(result)) {
            values.extend(ir.operands(op));
            ops.push(op);
        }
    }
    ops.reverse();
    BackwardSlice { ops, values }
}

/// Whether a vector of this type lies in memory as its elements would.
pub(crate) fn is_lane_type(ty: Type) -> bool {
    ty.is_index()
        || (ty.is_signless_int() && matches!(ty.bits(), Some(8 | 16 | 32 | 64)))
        || [Type::f32(), Type::f64(), Type::f16(), Type::bf16()].contains(&ty)
}

/// Whether `op` is arithmetic that cannot trap, and is as cheap on a vector as on one element.
pub(crate) fn is_lanewise(ir: &Ir, op: Op) -> bool {
    let is_plain = |&value: &Value| is_lane_type(ir.ty(value)) && !ir.ty(value).is_index();
    Arith::of(ir, op).is_some_and(|kind| kind != Arith::RemF)
        && ir.has_trait(op, traits::PURE)
        && ir.has_trait(op, traits::ELEMENTWISE | traits::CONSTANT)
        && ir.attr(op, "roundingmode").is_none()
        && ir.operands(op).iter().chain(ir.results(op)).all(is_plain)
}

/// The size of a lane type other than `index`.
pub(crate) fn bytes_of(ty: Type) -> i64 {
    i64::from(ty.bits().expect("the type has a fixed width") / 8)
}
