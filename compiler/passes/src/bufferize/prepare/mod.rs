//! Brings tensor code into the form in which the analysis finds the most to do in place.

mod arguments;
mod assemble;
mod destinations;
mod edges;

use mlirc_ir::{Ir, Op, Result};
use mlirc_transform::Context;

use super::order::{ops_in_order, touches_tensors};

pub fn prepare_buffers(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    edges::wrap_public_functions(ir, root);
    arguments::apply_layouts(ir, root)?;
    for function in ir.functions(root) {
        if !ir.walk(function).into_iter().any(|op| touches_tensors(ir, op)) {
            continue;
        }
        mlirc_transform::simplify::erase_unreachable_blocks(ir, function);
        for op in ops_in_order(ir, function) {
            assemble::expand(ir, op);
            edges::isolate(ir, op);
        }
        for step in [
            destinations::separate,
            destinations::compute_in_slices,
            destinations::compute_in_memrefs,
            destinations::reuse_carried,
        ] {
            step(ir, &ops_in_order(ir, function));
        }
    }
    Ok(())
}
