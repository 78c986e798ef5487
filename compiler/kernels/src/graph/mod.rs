//! Fusion on tensors.
//!
//! In source order, each generic is tidied and absorbs the elementwise producers of its inputs. Then
//! channels go last, constant weights are laid out for the register tiles, and what remains is grouped
//! into kernels: a contraction or a window with its epilogue, or reductions with the ops around them that
//! work on the same rows. Last, pads move into the kernels that read them.

mod absorb;
mod edit;
mod generalize;
mod group;
mod layouts;
mod padded_constants;
mod pads;
mod powers;
mod reshapes;
mod tidy;
mod unit_dims;
mod weights;

pub use generalize::generalize;
use mlirc_dialects::func::Return;
use mlirc_dialects::internal::LEAVES;
use mlirc_dialects::linalg::{Destination, Generic, Structured};
use mlirc_dialects::tensor::Dim;
use mlirc_ir::{Attr, Ir, Op, Result};
use mlirc_transform::Context;
use mlirc_transform::simplify::{cse, dce, fold_ops};

use crate::Tuning;

pub fn fuse(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let tuning = Tuning::of(context);
    let functions: Vec<Op> =
        ir.functions(root).into_iter().filter(|&function| !generics(ir, function).is_empty()).collect();
    padded_constants::pad_constants(ir, root);
    for &function in &functions {
        // Sizes and destinations first: they would keep producers alive and count as second users.
        for op in ir.walk(function) {
            if Dim::of(ir, op).is_some()
                && let Some(empty) = edit::fresh_root(ir, ir.operand(op, 0))
            {
                ir.set_operand(op, 0, empty);
            } else if is_on_tensors(ir, op) {
                tidy::use_fresh_outputs(ir, op);
            }
        }
        fold_ops(ir, function, context.target);
        dce(ir, function);
        for op in generics(ir, function) {
            tidy::drop_dead_results(ir, op);
            unit_dims::drop_unit_dims(ir, op);
        }
        dce(ir, function);
        for op in generics(ir, function) {
            // Where blocks are out of order, a consumer has had its turn before its producer.
            if ir.is_erased(op) {
                continue;
            }
            reshapes::remake_expanded(ir, op);
            for op in reshapes::move_reshapes(ir, op).into_iter().chain([op]) {
                absorb::absorb_producers(ir, op, context);
            }
        }
        fold_ops(ir, function, context.target);
        powers::multiply_out(ir, function, tuning);
        dce(ir, function);
        cse(ir, function);
    }
    let sole_constants =
        weights::holders(ir, root).into_iter().filter(|holders| holders.len() == 1).flatten().collect();
    for &function in &functions {
        layouts::move_channels_last(ir, function, &sole_constants, context);
        dce(ir, function);
    }
    weights::pack_weights(ir, root, tuning);
    for function in functions {
        group::form_kernels(ir, function, context);
        dce(ir, function);
        pads::fold_pads(ir, function, context);
        dce(ir, function);

        if ir.is_public(function) {
            mark_leaving(ir, function);
        }
    }
    Ok(())
}

fn mark_leaving(ir: &mut Ir, function: Op) {
    for exit in ir.walk(function).into_iter().filter(|&op| Return::of(ir, op).is_some()).collect::<Vec<_>>() {
        for value in ir.operands(exit).to_vec() {
            let origin = reshapes::origins(ir, value).take_while(|&value| ir.uses(value).len() == 1).last();
            if let Some(op) =
                origin.and_then(|origin| ir.defining_op(origin)).filter(|&op| Destination::of(ir, op).is_some())
            {
                ir.set_attr(op, LEAVES, Attr::unit());
            }
        }
    }
}

fn is_on_tensors(ir: &Ir, op: Op) -> bool {
    Generic::of(ir, op).is_some() && !ir.results(op).is_empty()
}

fn generics(ir: &Ir, root: Op) -> Vec<Op> {
    ir.walk(root).into_iter().filter(|&op| is_on_tensors(ir, op)).collect()
}

fn view(ir: &Ir, op: Op) -> Structured {
    Structured::of(ir, op).expect("a generic is structured")
}
