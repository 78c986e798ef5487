//! The scalar body of a structured op.

use mlirc_ir::{FxHashSet, Ir, Op, Type, Value};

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
