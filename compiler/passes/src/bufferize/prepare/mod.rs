//! Brings tensor code into the form in which the analysis finds the most to do in place.

mod arguments;
mod assemble;
mod carried;
mod destinations;
mod edges;

use mlirc_dialects::tensor::{Concat, Pad};
use mlirc_ir::{Ir, Op, Result};
use mlirc_transform::Context;

use super::order::{ops_in_order, touches_tensors};

pub fn prepare_buffers(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    edges::wrap_public_functions(ir, root);
    arguments::apply_layouts(ir, root)?;
    for function in ir.functions(root) {
        if !ir.walk(function).into_iter().any(|op| touches_tensors(ir, op)) {
            continue;
        }
        mlirc_transform::simplify::erase_unreachable_blocks(ir, function);
        let ops = ops_in_order(ir, function);
        let joins_tensors = ops.iter().any(|&op| Concat::of(ir, op).is_some() || Pad::of(ir, op).is_some());
        for op in ops {
            assemble::expand(ir, op);
            edges::isolate(ir, op);
        }
        // A part can be computed in its place only if nothing measures it, and the size of the whole is known before.
        if joins_tensors && context.options.opt_level >= 2 {
            mlirc_transform::simplify::unify_sizes(ir, function, context.target);
        }
        for step in [
            destinations::separate,
            destinations::compute_in_slices,
            destinations::compute_in_memrefs,
            destinations::reuse_carried,
        ] {
            step(ir, &ops_in_order(ir, function));
        }
        if context.options.opt_level >= 2 {
            carried::reuse_buffers(ir, &ops_in_order(ir, function));
        }
    }
    Ok(())
}
