//! Counts the equal terms of long integer sums, as unrolling leaves them.
//!
//! LLVM does this too, but at a cost that a very long function cannot afford.

use mlirc_dialects::Build;
use mlirc_dialects::arith::AddI;
use mlirc_ir::{Builder, FxHashMap, Ir, Op, Value};

/// A sum is rewritten if it has this many more terms than different ones.
const LEAST_REPEATS: i64 = 16;

pub fn count_equal_terms(ir: &mut Ir, root: Op) {
    for op in ir.walk(root) {
        let Some(total) = AddI::of(ir, op).map(|_| ir.result(op)).filter(|&total| !is_partial_sum(ir, total)) else {
            continue;
        };
        let (terms, ty) = (terms_of(ir, op), ir.ty(total));
        if ty.is_shaped() || terms.iter().map(|term| term.1 - 1).sum::<i64>() < LEAST_REPEATS {
            continue;
        }
        let builder = &mut Builder::before(ir, op);
        let zero = builder.zero(ty);
        let sum = terms.into_iter().fold(zero, |sum, (term, count)| {
            let count = builder.int(count, ty);
            let multiple = builder.muli(term, count);
            builder.addi(sum, multiple)
        });
        ir.replace_op(op, &[sum]);
    }
}

/// Whether `value` is a sum that only feeds another in its block.
fn is_partial_sum(ir: &Ir, value: Value) -> bool {
    AddI::defining(ir, value).is_some_and(|sum| {
        matches!(ir.uses(value), [only] if AddI::of(ir, only.op).is_some() && ir.block_of(only.op) == ir.block_of(sum.0))
    })
}

/// Each different term, with how often it is added.
fn terms_of(ir: &Ir, sum: Op) -> Vec<(Value, i64)> {
    let (mut terms, mut places, mut pending) = (Vec::new(), FxHashMap::default(), ir.operands(sum).to_vec());
    while let Some(value) = pending.pop() {
        match ir.defining_op(value).filter(|_| is_partial_sum(ir, value)) {
            Some(partial) => pending.extend(ir.operands(partial)),
            None => {
                let place = *places.entry(value).or_insert_with(|| {
                    terms.push((value, 0));
                    terms.len() - 1
                });
                terms[place].1 += 1;
            }
        }
    }
    terms
}
