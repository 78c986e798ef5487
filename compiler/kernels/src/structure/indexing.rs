//! How a structured op walks through its operands.

use mlirc_analysis::sizes::{Interval, of_expr};
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::memref::Load;
use mlirc_dialects::tensor::Extract;
use mlirc_ir::{AffineExpr, AffineMap, DYNAMIC, Ir, Op, Type, Value, traits};

use super::is_lane_type;

/// Whether the parallel iterations of `op` are independent: its body is scalar and has no effects, and each of them
/// writes elements of its own.
pub(crate) fn is_regular(ir: &Ir, op: &Structured) -> bool {
    is_regular_but_for(ir, op, is_real, |_| false)
}

/// The same, but its body may also compute with complex numbers. Such an op becomes plain loops.
pub(crate) fn is_regular_with_complex(ir: &Ir, op: &Structured) -> bool {
    is_regular_but_for(ir, op, |ty| is_real(ty) || ty.is_complex(), |_| false)
}

fn is_real(ty: Type) -> bool {
    ty.is_int_or_index() || ty.is_float()
}

/// The same, but its body may also look up elements of other arrays. Such an op is never part of a kernel.
pub(crate) fn is_regular_with_gathers(ir: &Ir, op: &Structured) -> bool {
    let is_gather = |inner| {
        (Extract::of(ir, inner).is_some() || (Load::of(ir, inner).is_some() && ir.results(op.op).is_empty()))
            && !ir.is_defined_inside(ir.operand(inner, 0), op.op)
            && is_lane_type(ir.ty(ir.result(inner)))
    };
    let is_disjoint = DISJOINT.is_on(ir, op.op);
    is_regular_but_for(ir, op, is_real, |inner| is_disjoint && is_gather(inner))
}

fn is_regular_but_for(ir: &Ir, op: &Structured, is_number: fn(Type) -> bool, is_excused: impl Fn(Op) -> bool) -> bool {
    let has_no_effects = |inner| ir.has_trait(inner, traits::PURE | traits::NO_EFFECT) && ir.regions(inner).is_empty();
    let is_scalar = |&value: &Value| is_number(ir.ty(value));
    let scalar_only = |inner| ir.operands(inner).iter().chain(ir.results(inner)).all(is_scalar);
    let writes_once = |map: &AffineMap| {
        let varying = map.results.iter().filter(|index| index.as_const().is_none()).copied().collect();
        let dims = AffineMap::new(map.dims, 0, varying).as_projection();
        dims.is_some_and(|dims| (0..op.loops()).all(|dim| dims.contains(&dim) != op.reductions[dim]))
    };
    !op.outputs.is_empty()
        && op.output_maps().iter().all(writes_once)
        && ir.args(op.body).iter().all(is_scalar)
        && ir.ops(op.body).all(|inner| (has_no_effects(inner) && scalar_only(inner)) || is_excused(inner))
}

/// The value that `op` sets all of its one output to, if that is all it does.
pub(crate) fn fill_value(ir: &Ir, op: &Structured) -> Option<Value> {
    let &[value] = op.yielded(ir) else { return None };
    let only_yields = op.inputs.is_empty() && ir.ops(op.body).count() == 1;
    if !only_yields || ir.is_defined_inside(value, op.op) || op.reads_output(ir, 0) {
        return None;
    }
    Some(value)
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

/// Whether each index is a sum of multiples of loop counters, so that addresses move by constant strides.
pub(crate) fn is_linear_map(map: &AffineMap) -> bool {
    map.results.iter().all(|index| index.linear(map.dims, 0).is_some())
}

/// Whether an index is computed from loop counters, as a convolution's `2 * y + ky` is.
pub(crate) fn is_window_index(index: AffineExpr) -> bool {
    index.as_dim().is_none() && index.as_const().is_none()
}

/// Whether the loop `dim` is a reduction that runs over a window of the operand that `map` indexes.
pub(crate) fn is_window_loop(op: &Structured, map: &AffineMap, dim: usize) -> bool {
    op.reductions[dim] && map.results.iter().any(|&index| is_window_index(index) && index.uses_dim(dim))
}

/// Whether `op` reduces over a window of some operand.
pub(crate) fn has_window(op: &Structured) -> bool {
    op.maps.iter().any(|map| (0..op.loops()).any(|dim| is_window_loop(op, map, dim)))
}

/// The loop that indexes the last dimension, and so steps through neighbouring elements.
pub(crate) fn innermost_loop(map: &AffineMap) -> Option<usize> {
    map.results.last()?.as_dim()
}

/// `None` if an extent is dynamic, or the product overflows.
pub(crate) fn static_product(extents: impl IntoIterator<Item = i64>) -> Option<i64> {
    extents.into_iter().try_fold(1i64, |product, extent| if extent < 0 { None } else { product.checked_mul(extent) })
}

/// Whether each index is a loop's counter or, as the types show, inside its operand whatever the dynamic extents are.
pub(crate) fn is_always_inside(ir: &Ir, op: &Structured) -> bool {
    let last = |extent: i64| if extent == DYNAMIC { i64::MAX } else { (extent - 1).max(0) };
    let counters: Vec<Interval> =
        op.static_extents(ir).into_iter().map(|extent| Interval::new(0, last(extent))).collect();
    let is_inside = |(&index, &size): (&AffineExpr, &i64)| {
        let fits = |reach: Interval| size != DYNAMIC && reach.low >= 0 && reach.high < size.into();
        index.as_dim().is_some() || of_expr(index, &counters, &[], 64).is_some_and(fits)
    };
    let shaped = op.operands().zip(&op.maps).filter(|(_, map)| !map.results.is_empty());
    shaped.into_iter().all(|(operand, map)| map.results.iter().zip(ir.ty(operand).shape()).all(is_inside))
}
