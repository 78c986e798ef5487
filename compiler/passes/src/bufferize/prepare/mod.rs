//! Brings tensor code into the form in which the analysis finds the most to do in place.

mod assemble;
mod destinations;
mod edges;

use mlirc_ir::{Ir, Op, Result};

use super::outline::{Outline, touches_tensors};
use crate::Context;

pub(super) fn prepare(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    edges::wrap_public_functions(ir, root);
    for function in ir.functions(root) {
        if !ir.walk(function).into_iter().any(|op| touches_tensors(ir, op)) {
            continue;
        }
        edges::erase_unreachable_blocks(ir, function);
        for op in Outline::new(ir, function).ops {
            assemble::expand(ir, op);
            edges::isolate(ir, op);
        }
        destinations::separate(ir, &Outline::new(ir, function).ops);
        destinations::compute_in_slices(ir, &Outline::new(ir, function).ops);
        destinations::reuse_carried(ir, &Outline::new(ir, function).ops);
    }
    Ok(())
}
