//! Clean-ups that are simplest while ops are whole and have no destinations: inlining, common subexpressions,
//! loop-invariant code motion and unrolling.
//!
//! JAX puts the body of each loop in a function, and carries the weights that it reads as loop values.

use mlirc_dialects::stablehlo::attributes::keyword;
use mlirc_dialects::stablehlo::{Compare, Stablehlo, While};
use mlirc_ir::{Attr, Builder, Dense, InsertPoint, Ir, Mapping, Op, Value, traits};
use mlirc_transform::simplify::{cse, dce, inline_tensor_functions, symbol_dce};

use super::elementwise::is_elementwise;
use super::is_hlo;

/// A result up to this size stays in the cache, so it is hoisted even if it is larger than its operands. A guess.
const SMALL_BYTES: i64 = 1 << 14;
/// Bounds on an unrolled loop. They admit the five trips of Threefry, with which JAX draws random numbers.
const MOST_UNROLLED_TRIPS: i64 = 8;
const MOST_UNROLLED_OPS: i64 = 512;
/// A loop on smaller tensors is not worth more code. A guess.
const LEAST_UNROLLED_ELEMENTS: i64 = 512;

pub(super) fn simplify(ir: &mut Ir, root: Op) {
    inline_tensor_functions(ir, root);
    symbol_dce(ir, root);
    // Inner loops come first, so that one sweep lifts an op out of a whole nest.
    for op in ir.walk(root).into_iter().rev() {
        if While::of(ir, op).is_none() {
            continue;
        }
        drop_invariant_values(ir, op);
        match trip_count(ir, op) {
            Some(trips) if pays_to_unroll(ir, op, trips) => unroll(ir, op, trips),
            _ => hoist_invariant_ops(ir, op),
        }
    }
    cse(ir, root);
    dce(ir, root);
}

/// Stops carrying the values that the body returns as it got them.
fn drop_invariant_values(ir: &mut Ir, op: Op) {
    let [test, body] = [0, 1].map(|at| ir.entry(ir.region(op, at)).expect("the region is verified"));
    let end = ir.terminator(body);
    let mut kept = Vec::new();
    for (at, init) in ir.operands(op).to_vec().into_iter().enumerate() {
        let places = [ir.args(test)[at], ir.args(body)[at], ir.results(op)[at]];
        if ir.operand(end, at) == places[1] && places.iter().all(|&value| ir.ty(value) == ir.ty(init)) {
            places.into_iter().for_each(|value| ir.replace_uses(value, init));
        } else {
            kept.push(at);
        }
    }
    let rest = |values: &[Value]| kept.iter().map(|&at| values[at]).collect::<Vec<_>>();
    [op, end].into_iter().for_each(|user| ir.set_operands(user, &rest(ir.operands(user))));
    [test, body].into_iter().for_each(|block| ir.set_args(block, &rest(ir.args(block))));
    ir.set_results(op, &rest(ir.results(op)));
}

/// `None` unless all are tensors of static shape.
fn total_bytes(ir: &Ir, values: &[Value]) -> Option<i64> {
    values.iter().try_fold(0i64, |total, &value| {
        let ty = ir.ty(value);
        total.checked_add(ty.element_count()?.checked_mul(Dense::element_bytes(ty.element())? as i64)?)
    })
}

/// A pure op on static shapes cannot fail unless it gathers from nothing, so it may run though the loop does not. One
/// that inflates its operands, such as a broadcast, stays: it fuses into its users, and costs less than a read.
fn hoist_invariant_ops(ir: &mut Ir, op: Op) {
    let blocks = ir.regions(op).iter().filter_map(|&region| ir.entry(region));
    for inner in blocks.flat_map(|block| ir.ops(block)).collect::<Vec<_>>() {
        let is_invariant = is_hlo(ir, inner)
            && ir.has_trait(inner, traits::PURE)
            && !ir.has_trait(inner, traits::TERMINATOR)
            && ir.operands(inner).iter().all(|&operand| !ir.is_defined_inside(operand, op))
            && ir.operands(inner).iter().all(|&operand| ir.ty(operand).element_count() != Some(0));
        let bytes = total_bytes(ir, ir.operands(inner)).zip(total_bytes(ir, ir.results(inner)));
        if is_invariant && bytes.is_some_and(|(read, made)| made <= read.max(SMALL_BYTES)) {
            ir.move_op(inner, InsertPoint::Before(op));
        }
    }
}

fn integer(ir: &Ir, value: Value) -> Option<i64> {
    let op = ir.defining_op(value).filter(|&op| Stablehlo::of(ir, op) == Some(Stablehlo::Constant))?;
    let dense = ir.attr(op, "value").and_then(Attr::as_dense).filter(|dense| dense.has_data())?;
    dense.get(0).as_i64().filter(|&number| number >= 0)
}

/// Of `while (i < n) { ...; i += 1 }` between constants, whose test does nothing else.
fn trip_count(ir: &Ir, op: Op) -> Option<i64> {
    let [test, body] = [0, 1].map(|at| ir.entry(ir.region(op, at)).expect("the region is verified"));
    let comparison = Compare::defining(ir, ir.operand(ir.terminator(test), 0))?;
    let at = ir.args(test).iter().position(|&argument| argument == ir.operand(comparison.0, 0))?;
    let increment = ir.defining_op(ir.operand(ir.terminator(body), at))?;
    let is_counted = keyword(comparison.comparison_direction(ir)) == "LT"
        && ir.ty(ir.args(test)[at]).element().bits() >= Some(8)
        && Stablehlo::of(ir, increment) == Some(Stablehlo::Add)
        && ir.operand(increment, 0) == ir.args(body)[at]
        && integer(ir, ir.operand(increment, 1)) == Some(1)
        && ir.ops(test).all(|inner| ir.has_trait(inner, traits::PURE | traits::TERMINATOR));
    if !is_counted {
        return None;
    }
    Some(integer(ir, ir.operand(comparison.0, 1))? - integer(ir, ir.operand(op, at))?)
}

/// Whether a short loop is elementwise on all its large tensors, so that its trips fuse into one pass over them.
fn pays_to_unroll(ir: &Ir, op: Op, trips: i64) -> bool {
    let body = ir.entry(ir.region(op, 1)).expect("the region is verified");
    let is_large = |&value: &Value| ir.ty(value).element_count().is_none_or(|count| count >= LEAST_UNROLLED_ELEMENTS);
    let fuses = |inner: Op| {
        Stablehlo::of(ir, inner).is_some_and(|kind| {
            let is_free = matches!(kind, Stablehlo::Return | Stablehlo::BroadcastInDim | Stablehlo::Constant);
            let is_small = !ir.operands(inner).iter().chain(ir.results(inner)).any(is_large);
            ir.regions(inner).is_empty() && (is_free || is_small || is_elementwise(kind))
        })
    };
    let types = ir.types(ir.operands(op));
    (1..=MOST_UNROLLED_TRIPS).contains(&trips)
        && ir.ops(body).count() as i64 * trips <= MOST_UNROLLED_OPS
        && ir.operands(op).iter().any(is_large)
        && [ir.args(body), ir.operands(ir.terminator(body)), ir.results(op)]
            .iter()
            .all(|values| ir.types(values) == types)
        && ir.ops(body).all(fuses)
}

fn unroll(ir: &mut Ir, op: Op, trips: i64) {
    let body = ir.entry(ir.region(op, 1)).expect("the region is verified");
    let mut values = ir.operands(op).to_vec();
    for _ in 0..trips {
        let mut mapping = Mapping::of(ir.args(body), &values);
        values = Builder::before(ir, op).clone_body(body, &mut mapping);
    }
    ir.replace_op(op, &values);
}
