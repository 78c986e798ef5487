//! Where buffers come from, and what uses them.

use mlirc_ir::{Ir, Op, Value, ValueDef, traits};

/// The memref that `buffer` is a view of, through any number of views.
pub fn viewed_root(ir: &Ir, mut buffer: Value) -> Value {
    while let Some(view) = ir.defining_op(buffer).filter(|&op| ir.has_trait(op, traits::VIEW)) {
        buffer = ir.operand(view, 0);
    }
    buffer
}

/// Whether `value` is an argument of a function.
pub fn is_parameter(ir: &Ir, value: Value) -> bool {
    let ValueDef::Argument(block, _) = ir.value_def(value) else { return false };
    ir.is_entry(block) && ir.owner(block).is_some_and(|owner| ir.has_trait(owner, traits::FUNCTION))
}

/// The ops that use `buffer` or a view of it, each with the value that it uses. Views are left out.
pub fn users_through_views(ir: &Ir, buffer: Value) -> Vec<(Op, usize)> {
    let mut users = Vec::new();
    let mut pending = vec![buffer];
    while let Some(value) = pending.pop() {
        for slot in ir.uses(value) {
            if ir.has_trait(slot.op, traits::VIEW) && slot.index == 0 {
                pending.push(ir.result(slot.op));
            } else {
                users.push((slot.op, slot.index as usize));
            }
        }
    }
    users
}
