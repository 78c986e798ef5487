//! Marks the ops whose results a public function only returns, so that the emitter knows no later kernel reads them.

use mlirc_dialects::func::Return;
use mlirc_dialects::internal::LEAVES;
use mlirc_dialects::linalg::Destination;
use mlirc_ir::{Ir, Op, Value};

use super::reshapes::sole_producer;

pub fn mark_returned_results(ir: &mut Ir, root: Op) {
    for function in ir.functions(root) {
        if !ir.is_public(function) {
            continue;
        }
        let terminators = ir.blocks(ir.region(function, 0)).filter_map(|block| ir.ops(block).last());
        let returns = terminators.filter(|&op| Return::of(ir, op).is_some());
        let returned: Vec<Value> = returns.flat_map(|op| ir.operands(op)).copied().collect();
        for value in returned {
            if let Some(producer) = sole_producer(ir, value)
                && Destination::of(ir, producer).is_some()
            {
                LEAVES.mark(ir, producer);
            }
        }
    }
}
