//! Canonicalises generics for fusion: removes false dependences, dead results, duplicate inputs and unit dimensions.
//!
//! ```text
//! %b = generic ins(%x) outs(%a)   =>   %b = generic ins(%x) outs(%empty)   // if it reads nothing of %a
//! ```

use mlirc_analysis::effects::is_effect_free;
use mlirc_analysis::layout;
use mlirc_analysis::sizes::Facts;
use mlirc_dialects::tensor::Dim;
use mlirc_ir::{Ir, Op, Result, Value};
use mlirc_transform::Context;
use mlirc_transform::simplify::{cse, dce, fold_ops};

use super::assertions::hoist_assertions;
use super::edit::{Operand, empty_origin, gives_every_extent, operands_of, set_operands_of};
use super::gathers::index_affine_gathers;
use super::reshapes::shorten_reshapes;
use super::unit_dims::drop_unit_dims;
use super::{as_structured, generics, is_tensor_generic, unfused_ops};
use crate::structure::backward_slice;

pub fn canonicalize_generics(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    for function in ir.functions(root) {
        if generics(ir, function).is_empty() {
            continue;
        }
        let index_bits = layout::index_bits(ir, function, context.target);
        let mut facts = Facts::new(index_bits);
        for op in generics(ir, function) {
            hoist_assertions(ir, op);
            index_affine_gathers(ir, op, &mut facts);
        }
        // Sizes and destinations first: they would keep producers alive and count as second users.
        for op in unfused_ops(ir, function) {
            if Dim::of(ir, op).is_some()
                && let Some(empty) = empty_origin(ir, ir.operand(op, 0))
            {
                ir.set_operand(op, 0, empty);
            } else if is_tensor_generic(ir, op) {
                use_empty_outputs(ir, op);
            }
        }
        fold_ops(ir, function, context.target);
        dce(ir, function);
        for op in generics(ir, function) {
            drop_dead_results(ir, op);
            drop_unit_dims(ir, op);
        }
        let mut facts = Facts::new(index_bits);
        for op in generics(ir, function) {
            shorten_reshapes(ir, op, &mut facts);
        }
        cse(ir, function);
        dce(ir, function);
    }
    Ok(())
}

/// An output that is some other op's result becomes an empty tensor, and an input if it is read.
fn use_empty_outputs(ir: &mut Ir, op: Op) {
    let generic = as_structured(ir, op);
    let (mut inputs, mut outputs) = operands_of(ir, &generic);
    for (number, output) in outputs.iter_mut().enumerate() {
        let Some(empty) = empty_origin(ir, output.value).filter(|&empty| empty != output.value) else { continue };
        if generic.reads_output(ir, number) {
            if !output.map.is_permutation() {
                continue;
            }
            inputs.push(output.clone());
            output.argument = ir.new_value(ir.ty(output.argument));
        }
        output.value = empty;
    }
    set_operands_of(ir, op, &inputs, &outputs);
}

/// Drops the results that nothing uses, such as the position beside a maximum, which would keep the maximum from vectorising.
fn drop_dead_results(ir: &mut Ir, op: Op) {
    for number in (0..ir.results(op).len()).rev() {
        if ir.results(op).len() == 1 || ir.is_used(ir.results(op)[number]) {
            continue;
        }
        let generic = as_structured(ir, op);
        let (inputs, mut outputs) = operands_of(ir, &generic);
        let body = ir.ops(generic.body).collect::<Vec<_>>();
        let mut yielded = generic.yielded(ir).to_vec();
        let mut results = ir.results(op).to_vec();
        let dead = outputs.remove(number);
        yielded.remove(number);
        results.remove(number);
        let feeds = |&value: &Value| backward_slice(ir, &body, value).values.contains(&dead.argument);
        let is_plain = |&inner: &Op| is_effect_free(ir, inner) && ir.regions(inner).is_empty();
        if yielded.iter().any(feeds)
            || !body.iter().all(is_plain)
            || !gives_every_extent(generic.loops(), inputs.iter().chain(&outputs))
        {
            continue;
        }
        ir.set_operands(ir.terminator(generic.body), &yielded);
        dce(ir, op);
        set_operands_of(ir, op, &inputs, &outputs);
        ir.set_results(op, &results);
    }
}

/// Merges inputs that are read alike, and drops those that are not read.
pub(super) fn prune_inputs(ir: &mut Ir, loops: usize, inputs: &mut Vec<Operand>, outputs: &[Operand]) {
    for at in (0..inputs.len()).rev() {
        let operand = inputs.remove(at);
        if let Some(twin) = inputs[..at].iter().find(|other| other.value == operand.value && other.map == operand.map) {
            ir.replace_uses(operand.argument, twin.argument);
        }
        if ir.is_used(operand.argument) || !gives_every_extent(loops, inputs.iter().chain(outputs)) {
            inputs.insert(at, operand);
        }
    }
}
