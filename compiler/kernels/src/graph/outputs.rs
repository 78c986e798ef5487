//! Multi-output fusion: an elementwise op that has several users joins the first of them, which then has both results.
//!
//! ```text
//! %m = generic ins(%g)
//! %p = generic ins(%m, %w)   =>   %p, %m = generic ins(%g, %w)
//! ```
//!
//! No work is repeated, and a result that has lost its last user is dropped. So a chain of diamonds, such as the rounds of
//! a hash or the stages of an integrator, becomes one loop.

use mlirc_dialects::arith::RemF;
use mlirc_dialects::bufferizable::{self, Access};
use mlirc_dialects::linalg::{Index, Structured};
use mlirc_dialects::tensor::Empty;
use mlirc_ir::{InsertPoint, Ir, Op, Result, Use, Value, traits};
use mlirc_transform::Context;
use mlirc_transform::simplify::{cse, dce};

use super::canonicalize::prune_inputs;
use super::edit::{operands_of, set_operands_of};
use super::kernels::is_nested;
use super::{as_structured, generics, is_tensor_generic};
use crate::structure::{is_lane_type, is_regular};

/// Bounds on a fused op, which keep its addresses in registers and the pass linear. Guesses.
const MOST_OPS: usize = 256;
const MOST_OPERANDS: usize = 12;
/// The most uses of an input that are searched for a write, so that the pass stays linear. To miss one costs a copy.
const MOST_SEARCHED_USES: usize = 32;

pub fn fuse_outputs(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    for function in ir.functions(root) {
        let mut changed = false;
        for op in generics(ir, function) {
            if let Some((producer, consumer)) = plan(ir, op) {
                context.remark(ir.loc(op), || "fused into the first op that reads its result".into());
                merge(ir, &producer, &consumer);
                changed = true;
            }
        }
        if changed {
            cse(ir, function);
            dce(ir, function);
        }
    }
    Ok(())
}

/// An op that sets each element of new tensors, and is sure to vectorise.
fn as_elementwise(ir: &Ir, op: Op) -> Option<Structured> {
    if !is_tensor_generic(ir, op) || is_nested(ir, op) {
        return None;
    }
    let generic = as_structured(ir, op);
    let is_new = |(number, &output): (usize, &Value)| {
        Empty::defining(ir, output).is_some()
            && generic.output_maps()[number].is_identity()
            && !generic.reads_output(ir, number)
    };
    let has_vectors = |inner: Op| {
        let cannot_trap = ir.has_trait(inner, traits::PURE | traits::TERMINATOR) || Index::of(ir, inner).is_some();
        cannot_trap && RemF::of(ir, inner).is_none()
    };
    let suits = is_regular(ir, &generic)
        && generic.outputs.iter().enumerate().all(is_new)
        && generic.maps.iter().all(|map| map.as_projection().is_some())
        && generic.operands().all(|operand| is_lane_type(ir.ty(operand).element()))
        && ir.ops(generic.body).all(has_vectors);
    suits.then_some(generic)
}

/// `op` and its first user, if they can be one op.
fn plan(ir: &Ir, op: Op) -> Option<(Structured, Structured)> {
    let producer = as_elementwise(ir, op)?;
    let block = ir.block_of(op);
    let in_block =
        |user: Op| std::iter::once(user).chain(ir.ancestors(user)).find(|&outer| ir.block_of(outer) == block);
    let uses: Vec<Use> = ir.results(op).iter().flat_map(|&result| ir.uses(result)).copied().collect();
    let first =
        uses.iter().filter_map(|slot| in_block(slot.op)).reduce(|a, b| if ir.is_before(b, a) { b } else { a })?;
    let consumer = as_elementwise(ir, first)?;
    let reads_in_step = |slot: &Use| slot.op != first || consumer.maps[slot.index as usize].is_identity();
    // Reading an input after that would take a copy of it.
    let overwrites_between = |slot: &Use| {
        let access =
            bufferizable::of(ir, slot.op).map(|interface| (interface.accesses)(ir, slot.op)[slot.index as usize]);
        matches!(access, Some(Access::Write { .. }))
            && in_block(slot.op).is_some_and(|user| ir.is_before(op, user) && ir.is_before(user, first))
    };
    let is_overwritten = |&input: &Value| {
        ir.ty(input).is_tensor() && ir.uses(input).iter().take(MOST_SEARCHED_USES).any(overwrites_between)
    };
    let suits = uses.iter().all(reads_in_step)
        && ir.ty(producer.outputs[0]).shape() == ir.ty(consumer.outputs[0]).shape()
        && producer.maps.len() + consumer.maps.len()
            <= MOST_OPERANDS + uses.iter().filter(|slot| slot.op == first).count()
        && ir.ops(producer.body).count() + ir.ops(consumer.body).count() <= MOST_OPS
        && !producer.inputs.iter().any(is_overwritten);
    suits.then_some((producer, consumer))
}

fn merge(ir: &mut Ir, producer: &Structured, consumer: &Structured) {
    let (mut inputs, produced) = operands_of(ir, producer);
    let (own_inputs, mut outputs) = operands_of(ir, consumer);
    for input in &mut inputs {
        let argument = ir.new_value(ir.ty(input.argument));
        ir.replace_uses(std::mem::replace(&mut input.argument, argument), argument);
    }
    let (results, values) = (ir.results(producer.op).to_vec(), producer.yielded(ir).to_vec());
    let start = ir.first_op(consumer.body).expect("a body has a terminator");
    for inner in ir.ops(producer.body).filter(|&inner| ir.next(inner).is_some()).collect::<Vec<_>>() {
        ir.move_op(inner, InsertPoint::Before(start));
    }
    for input in own_inputs {
        match results.iter().position(|&result| result == input.value) {
            Some(number) => ir.replace_uses(input.argument, values[number]),
            None => inputs.push(input),
        }
    }
    let mut yielded = consumer.yielded(ir).to_vec();
    for ((result, value), mut output) in results.into_iter().zip(values).zip(produced) {
        if ir.uses(result).iter().any(|slot| slot.op != consumer.op) {
            let kept = ir.add_result(consumer.op, ir.ty(result));
            ir.replace_uses(result, kept);
            output.argument = ir.new_value(ir.ty(output.argument));
            outputs.push(output);
            yielded.push(value);
        }
    }
    ir.set_operands(ir.terminator(consumer.body), &yielded);
    prune_inputs(ir, consumer.loops(), &mut inputs, &outputs);
    set_operands_of(ir, consumer.op, &inputs, &outputs);
    ir.erase(producer.op);
}
