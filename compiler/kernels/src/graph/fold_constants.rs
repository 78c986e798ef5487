//! Constant folding on tensors, and the sharing of equal constants.
//!
//! ```text
//! %s = generic ins(%variance) { rsqrt(v + eps) }   =>   %s = arith.constant dense<...>
//! ```
//!
//! An op is folded unless the program would grow: its result must be no larger than the constants that it frees, or
//! else small. So narrow weights stay narrow, and tied ones are stored once.

use mlirc_dialects::Build;
use mlirc_dialects::tensor::{CollapseShape, ExpandShape};
use mlirc_ir::{Attr, Blob, Builder, Dense, FxHashMap, FxHashSet, Ir, Op, Value};
use mlirc_transform::simplify::dce;

use super::constants::{RELEASED_BYTES, ops_by_blob};
use super::evaluate::{dense_of, evaluate};
use super::{is_tensor_generic, unfused_ops};

/// A result of up to this size may be stored beside its operands, if it is no larger than they are.
const SMALL_BYTES: usize = 16 << 10;
/// Constants are compared whole only if so many bytes at their starts are equal.
const COMPARED_PREFIX: usize = 256;

pub fn fold_constants(ir: &mut Ir, root: Op) {
    share_equal_constants(ir, root);
    let shared = ops_by_blob(ir, root).into_iter().filter(|holders| holders.len() > 1);
    let mut shared: FxHashSet<Op> = shared.flatten().collect();
    for function in ir.functions(root) {
        let ops = unfused_ops(ir, function);
        if !ops.iter().any(|&op| is_tensor_generic(ir, op)) {
            continue;
        }
        for op in ops {
            if !ir.is_erased(op) && fold(ir, op, &mut shared).is_some_and(|bytes| bytes >= RELEASED_BYTES) {
                ir.release_unused_constants(root);
            }
        }
        dce(ir, function);
    }
}

/// `shared` holds the constants whose bytes others have too. Returns how many bytes are no longer needed.
fn fold(ir: &mut Ir, op: Op, shared: &mut FxHashSet<Op>) -> Option<usize> {
    let &[result] = ir.results(op) else { return None };
    let ty = ir.ty(result);
    if !ty.is_tensor() || !ir.is_used(result) {
        return None;
    }
    let bytes = (ty.element_count()? as usize).checked_mul(Dense::element_bytes(ty.element())?)?;
    let mut constants: Vec<Value> = ir.operands(op).to_vec();
    constants.retain(|&operand| dense_of(ir, operand).is_some_and(|dense| !dense.is_splat()));
    constants.sort_unstable();
    constants.dedup();
    let is_freed = |value: &Value| {
        ir.uses(*value).iter().all(|slot| slot.op == op)
            && ir.defining_op(*value).is_some_and(|own| !shared.contains(&own))
    };
    let size = |&value: &Value| dense_of(ir, value).map_or(0, |dense| dense.bytes().len());
    let freed: Vec<Value> = constants.iter().copied().filter(is_freed).collect();
    let freed_bytes: usize = freed.iter().map(size).sum();
    let is_small = bytes <= SMALL_BYTES && bytes <= constants.iter().map(size).sum();
    if bytes > freed_bytes && !is_small {
        return None;
    }
    let dense = evaluate(ir, op, &|operand| dense_of(ir, operand))?;
    let is_reshape = ExpandShape::of(ir, op).is_some() || CollapseShape::of(ir, op).is_some();
    let value = Builder::before(ir, op).literal(Attr::dense(dense));
    if is_reshape && freed.is_empty() {
        shared.extend(constants.iter().chain([&value]).filter_map(|&value| ir.defining_op(value)));
    }
    ir.replace_op(op, &[value]);
    for constant in freed {
        ir.erase(ir.defining_op(constant).expect("a constant is an op's result"));
    }
    Some(if is_reshape { 0 } else { freed_bytes })
}

/// Gives large constants with equal bytes, as several input files have them, one blob. Small ones have that already.
pub(super) fn share_equal_constants(ir: &mut Ir, root: Op) {
    let mut originals: FxHashMap<_, Vec<Dense>> = FxHashMap::default();
    for holders in ops_by_blob(ir, root) {
        let value_of = |ir: &Ir, op: Op| dense_of(ir, *ir.results(op).first()?).filter(|_| ir.operands(op).is_empty());
        let Some(dense) = value_of(ir, holders[0]).filter(|dense| matches!(dense.blob(), Blob::Large(_))) else {
            continue;
        };
        let bytes = dense.bytes();
        let prefix = bytes[..bytes.len().min(COMPARED_PREFIX)].to_vec();
        let alike = originals.entry((bytes.len(), prefix)).or_default();
        let Some(original) =
            alike.iter().find(|other| other.ty().element() == dense.ty().element() && other.bytes() == bytes)
        else {
            alike.push(dense);
            continue;
        };
        for op in holders {
            if let Some(own) = value_of(ir, op).filter(|own| own.ty().element() == dense.ty().element()) {
                ir.set_attr(op, "value", Attr::dense(original.reshaped(own.ty())));
            }
        }
    }
}
