//! Elementwise (producer-consumer) fusion: computes a producer inside the body of its consumer.
//!
//! ```text
//! %e = generic ins(%x) { exp }
//! %s = generic ins(%e) { sum += e }   =>   %s = generic ins(%x) { sum += exp(x) }
//! ```
//!
//! A producer that only moves data (a transpose, a broadcast, a fill) is absorbed by every consumer.
//! One that computes is absorbed if that repeats no work, or less than it would take to store its result.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, MulF};
use mlirc_dialects::internal::EXACT;
use mlirc_dialects::linalg::{Index, Structured};
use mlirc_dialects::tensor::Empty;
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, InsertPoint, Ir, Mapping, Op, Result, Use};
use mlirc_transform::Context;
use mlirc_transform::simplify::{cse, dce, fold_ops};

use super::canonicalize::prune_inputs;
use super::edit::{Operand, gives_every_extent, keeps_sizes, operands_of, position_value, set_operands_of};
use super::gathers::may_repeat_elements;
use super::powers::multiply_out;
use super::reshapes::{move_reshapes, producer_of, rematerialize_expanded, reshape_chain};
use super::{as_structured, generics, is_tensor_generic};
use crate::Tuning;
use crate::structure::{Contraction, is_regular, is_regular_with_complex, is_regular_with_gathers};

/// Bounds on a fused body, which keep its values in registers and fusion linear.
const MOST_OPS: usize = 96;
const MOST_INPUTS: usize = 12;
const MOST_REPEATED_OPS: usize = 2;
const MOST_REPEATS: usize = 3;

pub fn fuse_elementwise(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    for function in ir.functions(root) {
        let consumers = generics(ir, function);
        if consumers.is_empty() {
            continue;
        }
        for consumer in consumers {
            // Where blocks are out of order, a consumer has had its turn before its producer.
            if ir.is_erased(consumer) {
                continue;
            }
            rematerialize_expanded(ir, consumer);
            for split_producer in move_reshapes(ir, consumer) {
                absorb_producers(ir, split_producer, context);
            }
            absorb_producers(ir, consumer, context);
        }
        fold_ops(ir, function, context.target);
        multiply_out(ir, function, Tuning::of(context));
        dce(ir, function);
        cse(ir, function);
    }
    Ok(())
}

/// Goes on to the producers' own producers, since one that fed two of them may now have one user.
pub(super) fn absorb_producers(ir: &mut Ir, op: Op, context: &mut Context<'_>) {
    while absorb_nearest(ir, op, context) && !ir.is_erased(op) {}
}

/// Absorbs the direct producers of `op`. Returns whether there were any.
fn absorb_nearest(ir: &mut Ir, op: Op, context: &mut Context<'_>) -> bool {
    let consumer = as_structured(ir, op);
    let (mut inputs, outputs) = operands_of(ir, &consumer);
    let loops = consumer.loops();
    let is_contraction = Contraction::matches(ir, &consumer);
    let mut absorbed = Vec::new();
    prune_inputs(ir, loops, &mut inputs, &outputs);
    for at in (0..inputs.len()).rev() {
        let operand = inputs[at].clone();
        let stays_covered = |new: &[Operand]| {
            gives_every_extent(loops, inputs[..at].iter().chain(&inputs[at + 1..]).chain(new).chain(&outputs))
        };
        if let Some(number) = ir.constant(operand.value).and_then(Attr::splat_value)
            && number.ty() == Some(ir.ty(operand.argument))
        {
            let scalar = Builder::before(ir, op).literal(number);
            ir.replace_uses(operand.argument, scalar);
        } else if !ir.ty(operand.value).is_shaped() {
            ir.replace_uses(operand.argument, operand.value);
        } else if let Some(producer) = absorbable(ir, &consumer, &operand, is_contraction)
            && inputs.len() + producer.inputs.len() <= MOST_INPUTS
        {
            let position = producer_position(&producer, &operand.map);
            let (producer_inputs, _) = operands_of(ir, &producer);
            let new: Vec<Operand> = producer_inputs
                .into_iter()
                .map(|input| Operand {
                    value: input.value,
                    map: input.map.after(&position),
                    argument: ir.new_value(ir.ty(input.argument)),
                })
                .collect();
            let extents = consumer.static_extents(ir);
            let fits =
                |(old, new): (&AffineMap, &Operand)| keeps_sizes(old, &new.map, ir.ty(new.value).shape(), &extents);
            if !stays_covered(&new) || !producer.maps.iter().zip(&new).all(fits) {
                continue;
            }
            let is_read_twice = inputs.iter().filter(|input| input.value == operand.value).count() > 1;
            if is_read_twice || ir.uses(operand.value).iter().any(|user| user.op != op) {
                keep_products_rounded(ir, &producer);
            }
            compute_inside(ir, &producer, &consumer, &operand, &new, &position);
            inputs.splice(at..=at, new);
            absorbed.push(producer.op);
        }
    }
    set_operands_of(ir, op, &inputs, &outputs);
    dce(ir, op);
    prune_inputs(ir, loops, &mut inputs, &outputs);
    set_operands_of(ir, op, &inputs, &outputs);
    for &producer in &absorbed {
        context.remark(ir.loc(producer), || "fused into the op that reads its result".into());
        if !ir.is_erased(producer) && !ir.is_used(ir.result(producer)) {
            ir.erase(producer);
        }
    }
    if let ([input], [output]) = (inputs.as_slice(), outputs.as_slice())
        && is_identity_copy(ir, &consumer, input, output)
    {
        ir.replace_op(op, &[input.value]);
    }
    !absorbed.is_empty()
}

/// What is left of two transposes that cancel.
fn is_identity_copy(ir: &Ir, op: &Structured, input: &Operand, output: &Operand) -> bool {
    op.yielded(ir) == [input.argument]
        && ir.ops(op.body).count() == 1
        && input.map == output.map
        && input.map.is_permutation()
        && ir.ty(input.value) == ir.ty(output.value)
        && Empty::defining(ir, output.value).is_some()
        && !may_repeat_elements(ir, input.value)
}

/// The producer of `input`, if it can be computed inside `consumer` and that pays.
fn absorbable(ir: &Ir, consumer: &Structured, input: &Operand, is_contraction: bool) -> Option<Structured> {
    let producer = producer_of(ir, input.value)?;
    if !producer.output_maps()[0].is_permutation() || producer.reads_output(ir, 0) {
        return None;
    }
    // Neither side of a complex value has vectors to lose.
    let is_complex = ir.ty(input.value).element().is_complex() && is_regular_with_complex(ir, consumer);
    let may_absorb = is_regular(ir, &producer)
        || (is_complex && is_regular_with_complex(ir, &producer))
        || (is_regular_with_gathers(ir, &producer) && may_gather(ir, consumer));
    if !may_absorb {
        return None;
    }
    let body: Vec<Op> = ir.ops(producer.body).filter(|&op| ir.next(op).is_some()).collect();
    if is_contraction {
        // It reads each element many times, and needs both its factors in memory.
        let only_moves_data = body.is_empty() && !producer.inputs.is_empty();
        return only_moves_data.then_some(producer);
    }
    let is_free = match body[..] {
        [] => true,
        [op] => matches!(Arith::of(ir, op), Some(Arith::ExtF | Arith::ExtSI | Arith::ExtUI)),
        _ => false,
    };
    if is_free {
        return Some(producer);
    }
    let reads_each_once = input.map.is_permutation() && ir.block_of(producer.op) == ir.block_of(consumer.op);
    let fits = body.len() + ir.ops(consumer.body).count() <= MOST_OPS;
    if !reads_each_once || !fits || !(is_complex || is_regular_with_gathers(ir, consumer)) {
        return None;
    }
    // An op that gathers is no epilogue, so the producer had better stay one.
    if !is_regular(ir, consumer) && follows_reduction(ir, &producer) {
        return None;
    }
    if consumer.reductions.contains(&true) && narrows_integer_sum(ir, &producer) {
        return None;
    }
    let is_sole_user = ir.uses(input.value).iter().all(|slot| slot.op == consumer.op);
    (is_sole_user || is_cheaper_than_memory(ir, &producer, &body)).then_some(producer)
}

/// Whether `op` loses nothing by taking in a gather, which keeps it out of every kernel.
fn may_gather(ir: &Ir, op: &Structured) -> bool {
    !follows_reduction(ir, op) && (op.inputs.len() == 1 || !op.reductions.contains(&true))
}

fn follows_reduction(ir: &Ir, op: &Structured) -> bool {
    let origins = op.inputs.iter().filter_map(|&input| reshape_chain(ir, input).last());
    origins.filter_map(|origin| producer_of(ir, origin)).any(|producer| producer.reductions.contains(&true))
}

/// Whether `op` requantizes a sum of products. As that sum's epilogue, it keeps the wide sums out of memory.
fn narrows_integer_sum(ir: &Ir, op: &Structured) -> bool {
    let result = ir.ty(op.outputs[0]).element();
    let origins = op.inputs.iter().filter_map(|&input| reshape_chain(ir, input).last());
    origins.filter_map(|origin| producer_of(ir, origin)).any(|sum| {
        let element = ir.ty(sum.outputs[0]).element();
        element.is_int() && result.bits() < element.bits() && Contraction::matches(ir, &sum)
    })
}

/// Each copy of a product that is read several times seems to have one user, but no sum may fuse it.
/// That goes for every product in the body, since folding may yet make any of them the result.
fn keep_products_rounded(ir: &mut Ir, producer: &Structured) {
    let products: Vec<Op> = ir.ops(producer.body).filter(|&op| MulF::of(ir, op).is_some()).collect();
    for product in products {
        EXACT.mark(ir, product);
    }
}

/// Whether all users had better recompute the result than load it: it is a step or two on one array that is in memory
/// anyway, such as a difference from a mean.
fn is_cheaper_than_memory(ir: &Ir, producer: &Structured, body: &[Op]) -> bool {
    let mut whole =
        producer.inputs.iter().zip(&producer.maps).filter(|input| input.1.results.len() == producer.loops());
    let (Some((&source, map)), None) = (whole.next(), whole.next()) else { return false };
    let is_contraction = |op| is_tensor_generic(ir, op) && Contraction::matches(ir, &as_structured(ir, op));
    let can_absorb = |slot: &Use| {
        is_tensor_generic(ir, slot.op) && !is_contraction(slot.op) && {
            let user = as_structured(ir, slot.op);
            let at = slot.index as usize;
            at < user.inputs.len() && user.maps[at].is_permutation() && is_regular(ir, &user)
        }
    };
    let is_cheap = |&op: &Op| {
        Arith::of(ir, op).is_some_and(|kind| {
            !matches!(kind, Arith::RemF | Arith::DivSI | Arith::DivUI | Arith::RemSI | Arith::RemUI)
        })
    };
    let uses = ir.uses(ir.result(producer.op));
    body.len() <= MOST_REPEATED_OPS
        && body.iter().all(is_cheap)
        && *map == producer.output_maps()[0]
        && uses.len() <= MOST_REPEATS
        && uses.iter().all(can_absorb)
        && !reshape_chain(ir, source).filter_map(|value| ir.defining_op(value)).any(is_contraction)
}

/// The producer's loops in terms of the consumer's, given the map through which the consumer reads it.
fn producer_position(producer: &Structured, read: &AffineMap) -> AffineMap {
    let written = &producer.output_maps()[0].results;
    let position =
        |dim| read.results[written.iter().position(|&index| index == AffineExpr::dim(dim)).expect("a permutation")];
    AffineMap::new(read.dims, 0, (0..producer.loops()).map(position).collect())
}

fn compute_inside(
    ir: &mut Ir,
    producer: &Structured,
    consumer: &Structured,
    operand: &Operand,
    inputs: &[Operand],
    position: &AffineMap,
) {
    let mut mapping =
        Mapping::of(ir.args(producer.body), &inputs.iter().map(|input| input.argument).collect::<Vec<_>>());
    let start = InsertPoint::start(ir, consumer.body);
    let loc = ir.loc(producer.op);
    let mut builder = Builder::new(ir, start, loc);
    for op in builder.ops(producer.body).filter(|&op| builder.next(op).is_some()).collect::<Vec<_>>() {
        match Index::of(&builder, op) {
            Some(index) => {
                let old = index.result(&builder);
                let expr = position.results[index.position(&builder)];
                mapping.set(old, position_value(&mut builder, expr, consumer.loops()));
            }
            None => _ = builder.clone_op(op, &mut mapping),
        }
    }
    let value = mapping.get(producer.yielded(ir)[0]);
    ir.replace_uses(operand.argument, value);
}
