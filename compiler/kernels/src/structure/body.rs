//! The scalar body of a structured op.

use mlirc_ir::{FxHashSet, Ir, Op, Type, Value};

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

/// Whether a vector of this type lies in memory as its elements would.
pub(crate) fn is_lane_type(ty: Type) -> bool {
    ty.is_index()
        || (ty.is_signless_int() && matches!(ty.bits(), Some(8 | 16 | 32 | 64)))
        || [Type::f32(), Type::f64(), Type::f16(), Type::bf16()].contains(&ty)
}
