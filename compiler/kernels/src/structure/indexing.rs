//! How a structured op walks through its operands.

use mlirc_dialects::linalg::Structured;
use mlirc_ir::{AffineMap, Ir, Value, traits};

/// Whether the iterations of `op` can be reordered and its addresses worked out.
pub(crate) fn is_regular(ir: &Ir, op: &Structured) -> bool {
    let is_quiet = |inner| ir.has_trait(inner, traits::PURE | traits::NO_EFFECT) && ir.regions(inner).is_empty();
    let is_scalar = |value: &Value| {
        let ty = ir.ty(*value);
        ty.is_int_or_index() || ty.is_float()
    };
    let scalar_only = |inner| ir.operands(inner).iter().chain(ir.results(inner)).all(is_scalar);
    let writes_once = |map: &AffineMap| {
        let varying = map.results.iter().filter(|index| index.as_const().is_none()).copied().collect();
        let dims = AffineMap::new(map.dims, 0, varying).as_projection();
        dims.is_some_and(|dims| (0..op.loops()).all(|dim| dims.contains(&dim) != op.reductions[dim]))
    };
    !op.outputs.is_empty()
        && op.output_maps().iter().all(writes_once)
        && ir.args(op.body).iter().all(is_scalar)
        && ir.ops(op.body).all(|inner| is_quiet(inner) && scalar_only(inner))
}

/// The value that `op` sets all of its one output to, if that is all it does.
pub(crate) fn fill_value(ir: &Ir, op: &Structured) -> Option<Value> {
    let &[value] = op.yielded(ir) else { return None };
    (op.inputs.is_empty()
        && !ir.is_defined_inside(value, op.op)
        && ir.ops(op.body).count() == 1
        && !op.reads_output(ir, 0))
    .then_some(value)
}

/// Whether all that `op` does is to repeat its one input along further dimensions, as for a bias.
pub(crate) fn is_broadcast(ir: &Ir, op: &Structured) -> bool {
    let (&[input], [read, written]) = (&op.inputs[..], &op.maps[..]) else { return false };
    ir.ty(input).is_tensor()
        && op.yielded(ir) == &ir.args(op.body)[..1]
        && ir.ops(op.body).count() == 1
        && written.is_permutation()
        && read.as_projection().is_some_and(|dims| dims.len() < op.loops())
}
