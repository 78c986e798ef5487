//! Finds attention, and makes it one kernel.
//!
//! ```text
//! %s = q kᵀ; %l = %s * scale + mask          %r = mlirc.kernel attention ins(q, k, mask, v) {
//! %p = softmax(%l); %r = %p v           =>          the same, in the form of `structure/attention.rs`
//!                                                 }
//! ```
//!
//! Exporters cut the formula into ops in many ways. So the ops between the products are first read as one expression
//! for a single element (`trace`), and the softmax is looked for in that (`pattern`). The kernel is then built anew from
//! the parts (`rebuild`). Nothing else may read the scores or the weights, since these will never be stored.

mod pattern;
mod rebuild;
mod trace;

use mlirc_dialects::linalg::Structured;
use mlirc_dialects::math::Math;
use mlirc_ir::{Ir, Op, Result};
use mlirc_transform::Context;
use mlirc_transform::simplify::dce;

use super::kernels::is_nested;
use super::{as_structured, generics, is_tensor_generic};
use crate::Tuning;
use crate::structure::Contraction;
use trace::is_view;

/// How many ops are searched for the first product. It keeps the pass linear.
const MOST_SEARCHED_OPS: usize = 64;

pub fn fuse_attention(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let tuning = Tuning::of(context);
    if !tuning.relaxed || tuning.lanes(64) < 2 {
        return Ok(());
    }
    for function in ir.functions(root) {
        let mut has_changed = false;
        for op in generics(ir, function) {
            if ir.is_erased(op) || is_nested(ir, op) || !is_contraction(ir, op) {
                continue;
            }
            let second = as_structured(ir, op);
            let upstream = ops_before(ir, &second);
            let found = upstream
                .iter()
                .filter(|&&first| is_contraction(ir, first))
                .find_map(|&first| pattern::Attention::of(ir, &second, &ops_between(ir, first, &upstream, op)?));
            if let Some(attention) = found {
                context.remark(ir.loc(op), || "fused with the softmax and the product before it, as attention".into());
                rebuild::replace(ir, &second, &attention);
                has_changed = true;
            }
        }
        if has_changed {
            dce(ir, function);
        }
    }
    Ok(())
}

fn is_contraction(ir: &Ir, op: Op) -> bool {
    is_tensor_generic(ir, op) && Contraction::matches(ir, &as_structured(ir, op))
}

/// The generics and views of the same block that lead to `last`, back to the nearest contractions, in source order.
fn ops_before(ir: &Ir, last: &Structured) -> Vec<Op> {
    let mut found = vec![last.op];
    let mut next = 0;
    while next < found.len() && found.len() < MOST_SEARCHED_OPS {
        let op = found[next];
        next += 1;
        if op != last.op && is_contraction(ir, op) {
            continue;
        }
        let inputs = if is_view(ir, op) { &ir.operands(op)[..1] } else { ir.operand_group(op, 0) };
        for producer in inputs.iter().filter_map(|&input| ir.defining_op(input)) {
            let is_known = is_tensor_generic(ir, producer) || is_view(ir, producer);
            if is_known && ir.block_of(producer) == ir.block_of(last.op) && !found.contains(&producer) {
                found.push(producer);
            }
        }
    }
    found.remove(0);
    found.sort_by(|&a, &b| ir.is_before(b, a).cmp(&ir.is_before(a, b)));
    found
}

/// `first` and those of `upstream` that depend on it, if they have an exponential, and serve only `second`.
fn ops_between(ir: &Ir, first: Op, upstream: &[Op], second: Op) -> Option<Vec<Op>> {
    let mut between = vec![first];
    for &op in upstream {
        if ir.operands(op).iter().any(|&operand| ir.defining_op(operand).is_some_and(|op| between.contains(&op))) {
            between.push(op);
        }
    }
    let has_exp =
        |&op: &Op| !is_view(ir, op) && ir.ops(ir.body(op)).any(|inner| Math::of(ir, inner) == Some(Math::Exp));
    let mut uses = between.iter().flat_map(|&op| ir.results(op)).flat_map(|&result| ir.uses(result));
    let is_private = uses.all(|slot| slot.op == second || between.contains(&slot.op));
    (is_private && between.iter().any(has_exp)).then_some(between)
}
