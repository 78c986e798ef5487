//! Erases ops whose results are unused and whose effects nobody can see.

use mlirc_analysis::effects::is_dead;
use mlirc_ir::{Ir, Op};

/// Works on the ops inside `root`; `root` itself and whatever is outside it stay.
pub fn dce(ir: &mut Ir, root: Op) {
    // Taken from the end, users come before definitions, except among blocks that are out of order.
    let mut pending = ir.walk(root).split_off(1);
    let mut was_kept = mlirc_ir::FxHashSet::default();
    while let Some(op) = pending.pop() {
        if ir.is_erased(op) {
            continue;
        }
        if !is_dead(ir, op) {
            if ir.block_of(op).is_some_and(|block| !ir.is_entry(block)) {
                was_kept.insert(op);
            }
            continue;
        }
        if !was_kept.is_empty() {
            let operands = ir.walk(op).into_iter().flat_map(|inner| ir.operands(inner));
            pending.extend(operands.filter_map(|&value| ir.defining_op(value)).filter(|def| was_kept.remove(def)));
        }
        ir.erase(op);
    }
}
