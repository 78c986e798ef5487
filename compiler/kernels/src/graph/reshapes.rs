//! Reshape propagation: moves static reshapes out from between generics, by splitting the loops on their flatter side.
//!
//! ```text
//! %c = matmul(collapse %a : 2x3x8 into 6x8, %w)   =>   %c = collapse (generic over 2x3 rows (%a, %w))
//! ```
//!
//! A batch is often flattened for a matrix product and unflattened after it. Once the product runs
//! over the split loops, the transposes before it and the elementwise ops after it can join it.

use mlirc_dialects::Build;
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Generic, Structured, build_generic};
use mlirc_dialects::tensor::{CollapseShape, Empty, ExpandShape, TensorBuild};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Ir, Mixed, Op, Value};

use super::edit::{empty_origin, operands_of, set_operands_of};
use super::{as_structured, is_tensor_generic};
use crate::structure::{Contraction, fill_value, innermost_loop};

/// For each loop, the lengths of the loops that it becomes.
type LoopSplit = Vec<Vec<i64>>;

/// Returns the producers whose loops were split; they may now have more to absorb.
pub(super) fn move_reshapes(ir: &mut Ir, op: Op) -> Vec<Op> {
    let mut changed = Vec::new();
    for at in 0..ir.operand_group(op, 0).len() {
        let consumer = as_structured(ir, op);
        let input = ir.operand(op, at);
        let is_contraction = Contraction::matches(ir, &consumer);
        if let Some(collapse) = CollapseShape::defining(ir, input)
            && let Some(producer) = producer_of(ir, collapse.source(ir))
        {
            let only_moves = ir.ops(producer.body).count() == 1;
            let gains =
                only_moves || (!is_contraction && ir.uses(input).len() == 1 && ir.uses(collapse.source(ir)).len() == 1);
            if gains && let Some(split) = split_for(ir, &consumer, &consumer.maps[at], collapse.0) {
                split_loops(ir, op, &split);
            }
        } else if !is_contraction {
            hoist_expansion(ir, input, &mut changed);
            cancel_reshapes(ir, input);
        }
    }
    changed
}

/// Takes the constants, empty tensors and fills that are split for `op`, as for a grouped convolution, in their new shape.
pub(super) fn rematerialize_expanded(ir: &mut Ir, op: Op) {
    for (at, operand) in ir.operands(op).to_vec().into_iter().enumerate() {
        let Some(expand) = ExpandShape::defining(ir, operand) else { continue };
        if !ir.ty(operand).has_static_shape() {
            continue;
        }
        let source = expand.source(ir);
        let shape = ir.ty(operand).shape();
        if let Some(remade) = rematerialize(&mut Builder::before(ir, op), source, shape) {
            ir.set_operand(op, at, remade);
        }
    }
}

/// The generic whose one result is `value`.
pub(super) fn producer_of(ir: &Ir, value: Value) -> Option<Structured> {
    ir.defining_op(value)
        .filter(|&op| is_tensor_generic(ir, op) && ir.results(op).len() == 1)
        .map(|op| as_structured(ir, op))
}

/// Splits the producer of an expansion, and the contraction whose epilogue it is, if nothing else reads them.
fn hoist_expansion(ir: &mut Ir, expanded: Value, changed: &mut Vec<Op>) -> Option<()> {
    let expand = ExpandShape::defining(ir, expanded)?;
    if ir.uses(expand.source(ir)).len() != 1 || ir.uses(expanded).len() != 1 {
        return None;
    }
    let producer = producer_of(ir, expand.source(ir))?;
    let split = split_for(ir, &producer, &producer.output_maps()[0], expand.0)?;
    let checkpoint = ir.checkpoint();
    let count = changed.len();
    let is_sole_contraction = |input| {
        producer_of(ir, input).is_some_and(|earlier| Contraction::matches(ir, &earlier)) && ir.uses(input).len() == 1
    };
    let is_elementwise = !producer.reductions.contains(&true);
    let product =
        if is_elementwise { producer.inputs.iter().position(|&input| is_sole_contraction(input)) } else { None };
    split_loops(ir, producer.op, &split);
    if let Some(at) = product
        && ir.operand(producer.op, at) != producer.inputs[at]
    {
        let input = ir.operand(producer.op, at);
        if hoist_expansion(ir, input, changed).is_none() {
            changed.truncate(count);
            ir.rollback(checkpoint);
            return None;
        }
        cancel_reshapes(ir, input);
    }
    ir.commit(checkpoint);
    changed.push(producer.op);
    Some(())
}

/// How to split the loops of `op` so that it sees, through `map`, the finer side of `reshape`.
fn split_for(ir: &Ir, op: &Structured, map: &AffineMap, reshape: Op) -> Option<LoopSplit> {
    let fine_side = if ExpandShape::of(ir, reshape).is_some() { ir.result(reshape) } else { ir.operand(reshape, 0) };
    let fine = ir.ty(fine_side).shape();
    let is_plain = op.maps.iter().all(|map| map.as_projection().is_some())
        && op.operands().all(|operand| ir.ty(operand).element_count() > Some(0));
    if !is_plain
        || fine.iter().any(|&size| size < 1)
        || op.uses_index(ir)
        || op.outputs.iter().any(|&output| empty_origin(ir, output).is_none())
    {
        return None;
    }
    let mut split: LoopSplit = op.static_extents(ir).into_iter().map(|extent| vec![extent]).collect();
    for (dim, group) in map.as_projection()?.into_iter().zip(ir.attr(reshape, "reassociation")?.as_array()?) {
        split[dim] = group.to_ints()?.into_iter().map(|at| fine[at as usize]).filter(|&size| size != 1).collect();
    }
    // The loop that the vectors of a contraction run along stays whole.
    let innermost = innermost_loop(&op.output_maps()[0]);
    let narrows = Contraction::matches(ir, op) && innermost.is_some_and(|dim| split[dim].len() > 1);
    (!narrows && split.iter().all(|parts| !parts.is_empty()) && split.iter().any(|parts| parts.len() > 1))
        .then_some(split)
}

fn split_loops(ir: &mut Ir, op: Op, split: &LoopSplit) {
    let generic = as_structured(ir, op);
    let starts: Vec<usize> =
        split.iter().scan(0, |next, parts| Some(std::mem::replace(next, *next + parts.len()))).collect();
    let loops = split.iter().map(Vec::len).sum();
    let (mut inputs, mut outputs) = operands_of(ir, &generic);
    let mut groupings = Vec::new();
    for operand in inputs.iter_mut().chain(&mut outputs) {
        let dims = operand.map.as_projection().expect("only projections are split");
        let mut groups = Vec::new();
        let mut results = Vec::new();
        for &dim in &dims {
            groups.push((results.len()..results.len() + split[dim].len()).collect::<Vec<_>>());
            results.extend((0..split[dim].len()).map(|part| AffineExpr::dim(starts[dim] + part)));
        }
        let shape: Vec<i64> = dims.iter().flat_map(|&dim| split[dim].clone()).collect();
        if shape.len() > dims.len() {
            operand.value = expanded(&mut Builder::before(ir, op), operand.value, &groups, &shape);
        }
        operand.map = AffineMap::new(loops, 0, results);
        groupings.push(groups);
    }
    let kinds = Generic(op).iterator_types(ir).as_array().expect("the verifier checked it");
    ir.set_attr(
        op,
        "iterator_types",
        Attr::array(kinds.iter().zip(split).flat_map(|(&kind, parts)| vec![kind; parts.len()])),
    );
    set_operands_of(ir, op, &inputs, &outputs);
    for ((result, output), groups) in ir.results(op).to_vec().into_iter().zip(&outputs).zip(&groupings[inputs.len()..])
    {
        if ir.ty(result) == ir.ty(output.value) {
            continue;
        }
        let uses = ir.uses(result).to_vec();
        ir.set_type(result, ir.ty(output.value));
        let collapsed = Builder::after(ir, op).tensor_collapse(result, groups);
        for slot in uses {
            ir.set_operand(slot.op, slot.index as usize, collapsed);
        }
    }
    for &operand in &generic.inputs {
        erase_unused_reshapes(ir, operand);
    }
}

/// `value` with a finer shape. Constants, empty tensors and fills are made again rather than reshaped.
fn expanded(builder: &mut Builder<'_>, value: Value, groups: &[Vec<usize>], shape: &[i64]) -> Value {
    let ty = builder.ty(value).with_shape(shape);
    let sizes = Mixed::merge(shape, &[]);
    let known = rematerialize(builder, value, shape)
        .or_else(|| reshape_chain(builder, value).find(|&origin| builder.ty(origin) == ty));
    known.unwrap_or_else(|| builder.tensor_expand(value, groups, &sizes))
}

fn rematerialize(builder: &mut Builder<'_>, value: Value, shape: &[i64]) -> Option<Value> {
    let ty = builder.ty(value).with_shape(shape);
    let sizes = Mixed::merge(shape, &[]);
    let fill = producer_of(builder, value).and_then(|producer| fill_value(builder, &producer));
    if let Some(dense) = builder.constant(value).and_then(Attr::as_dense) {
        return Some(builder.literal(Attr::dense(dense.reshaped(ty))));
    }
    if fill.is_some() || Empty::defining(builder, value).is_some() {
        let empty = builder.tensor_empty_as(&sizes, ty);
        let Some(fill) = fill else { return Some(empty) };
        let filled = build_generic(
            builder,
            &[],
            &[empty],
            vec![AffineMap::identity(shape.len())],
            &vec![false; shape.len()],
            |_, _| vec![fill],
        );
        DISJOINT.mark(builder, filled);
        return Some(builder.result(filled));
    }
    None
}

/// `value` and what it is a reshape of, nearest first.
pub(super) fn reshape_chain(ir: &Ir, value: Value) -> impl Iterator<Item = Value> {
    let is_reshape = |&op: &Op| ExpandShape::of(ir, op).is_some() || CollapseShape::of(ir, op).is_some();
    std::iter::successors(Some(value), move |&value| {
        ir.defining_op(value).filter(is_reshape).map(|op| ir.operand(op, 0))
    })
}

/// The op that makes `value`, seen through reshapes, as far back as each value on the way has one use.
pub(super) fn sole_producer(ir: &Ir, value: Value) -> Option<Op> {
    let origin = reshape_chain(ir, value).take_while(|&value| ir.uses(value).len() == 1).last()?;
    ir.defining_op(origin)
}

/// Skips reshapes that come back to the same static type, and erases those that nothing else needs.
fn cancel_reshapes(ir: &mut Ir, value: Value) {
    let origin = reshape_chain(ir, value)
        .filter(|&origin| ir.ty(origin) == ir.ty(value) && ir.ty(value).has_static_shape())
        .last()
        .unwrap_or(value);
    if origin != value {
        ir.replace_uses(value, origin);
        erase_unused_reshapes(ir, value);
    }
}

/// Unused reshapes would count as users of the producer.
fn erase_unused_reshapes(ir: &mut Ir, value: Value) {
    let chain: Vec<Value> = reshape_chain(ir, value).collect();
    for &reshaped in &chain[..chain.len() - 1] {
        if let Some(op) = ir.defining_op(reshaped).filter(|&op| !ir.is_used(reshaped) && !ir.is_erased(op)) {
            ir.erase(op);
        }
    }
}
