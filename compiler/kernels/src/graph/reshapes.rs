//! Reshape propagation: moves reshapes out from between generics, by splitting the loops on their flatter side.
//!
//! ```text
//! %c = matmul(collapse %a : 2x3x8 into 6x8, %w)   =>   %c = collapse (generic over 2x3 rows (%a, %w))
//! ```
//!
//! A batch is often flattened for a matrix product and unflattened after it. Once the product runs
//! over the split loops, the transposes before it and the elementwise ops after it can join it.

use mlirc_analysis::sizes::{Facts, Regrouping, Size, Sizes};
use mlirc_dialects::Build;
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Generic, Structured, build_generic};
use mlirc_dialects::tensor::{CollapseShape, Empty, ExpandShape, TensorBuild};
use mlirc_dialects::views::{collapsed_shape, reassociation};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, DYNAMIC, Dominance, InsertPoint, Ir, Mixed, Op, Value};
use mlirc_transform::sizes::{regroup, traced_size};

use super::edit::{empty_origin, operands_of, set_operands_of};
use super::{as_structured, is_tensor_generic};
use crate::structure::{Contraction, fill_value, innermost_loop};

/// The most reshapes in a row that are looked through.
const LONGEST_CHAIN: usize = 8;

/// For each loop, the lengths of the loops that it becomes.
type LoopSplit = Vec<Vec<Length>>;

/// A dimension of the finer side of a reshape, or a whole loop.
#[derive(Clone, Copy)]
enum Length {
    Part(Value, usize),
    Whole,
}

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

/// Makes each chain of reshapes before an input of `op` one reshape, or none, where that does the same.
pub(super) fn shorten_reshapes(ir: &mut Ir, op: Op, facts: &mut Facts) {
    for input in ir.operand_group(op, 0).to_vec() {
        let origins: Vec<Value> = reshape_chain(ir, input).skip(2).take(LONGEST_CHAIN).collect();
        let Some(last) = ir.defining_op(input).filter(|_| !origins.is_empty()) else { continue };
        let (block, ty) = (ir.block_of(last).expect("the op is in a function"), ir.ty(input));
        let new = facts.shape(ir, block, input);
        let shortcut = origins.into_iter().rev().find_map(|origin| {
            let groups = Regrouping::of(&facts.shape(ir, block, origin), &new)?;
            let is_one_step = groups.merged.len() == ir.ty(origin).rank().min(ty.rank());
            let types_agree =
                collapsed_shape(ir.ty(origin).shape(), &groups.merged) == collapsed_shape(ty.shape(), &groups.split);
            (is_one_step && types_agree).then_some((origin, groups))
        });
        if let Some((origin, groups)) = shortcut {
            let builder = &mut Builder::before(ir, last);
            let sizes: Vec<Mixed> = (0..ty.rank()).map(|dim| traced_size(builder, input, dim)).collect();
            // A size that had to be measured comes after the old reshape.
            builder.point = InsertPoint::Before(op);
            let shorter = regroup(builder, origin, &groups, &sizes);
            ir.replace_uses_if(input, shorter, |_, slot| slot.op == op);
        }
    }
}

/// Takes the constants, empty tensors and fills that are split for `op`, as for a grouped convolution, in their new shape.
pub(super) fn rematerialize_expanded(ir: &mut Ir, op: Op) {
    for (at, operand) in ir.operands(op).to_vec().into_iter().enumerate() {
        let Some(expand) = ExpandShape::defining(ir, operand) else { continue };
        let source = expand.source(ir);
        let sizes = expand.result_sizes(ir);
        if Mixed::statics(&sizes) != ir.ty(operand).shape() {
            continue;
        }
        if let Some(remade) = rematerialize(&mut Builder::before(ir, op), source, &sizes) {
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
        && op.operands().all(|operand| !ir.ty(operand).shape().contains(&0));
    if !is_plain
        || fine.contains(&0)
        || op.uses_index(ir)
        || op.outputs.iter().any(|&output| empty_origin(ir, output).is_none())
    {
        return None;
    }
    let mut split: LoopSplit = vec![vec![Length::Whole]; op.loops()];
    for (dim, group) in map.as_projection()?.into_iter().zip(reassociation(ir.attr(reshape, "reassociation")?)) {
        let parts: Vec<usize> = group.into_iter().filter(|&at| fine[at] != 1).collect();
        if parts.len() > 1 && !can_split(ir, op, dim, fine_side, &parts) {
            return None;
        }
        split[dim] = parts.into_iter().map(|at| Length::Part(fine_side, at)).collect();
    }
    // The loop that the vectors of a contraction run along stays whole.
    let innermost = innermost_loop(&op.output_maps()[0]);
    let narrows = Contraction::matches(ir, op) && innermost.is_some_and(|dim| split[dim].len() > 1);
    (!narrows && split.iter().all(|parts| !parts.is_empty()) && split.iter().any(|parts| parts.len() > 1))
        .then_some(split)
}

/// Whether the sizes `parts` of `fine` are known before `op`, and the type of each operand lets them stand for the loop `dim`.
fn can_split(ir: &Ir, op: &Structured, dim: usize, fine: Value, parts: &[usize]) -> bool {
    let is_dynamic = parts.iter().any(|&at| ir.ty(fine).shape()[at] == DYNAMIC);
    let agrees = |(operand, map): (Value, &AffineMap)| {
        let mut sizes = map.results.iter().zip(ir.ty(operand).shape());
        sizes.all(|(index, &size)| index.as_dim() != Some(dim) || (size == DYNAMIC) == is_dynamic)
    };
    let dominance = Dominance::default();
    let is_ready = |&at: &usize| match Sizes::default().of_dim(ir, fine, at) {
        Size::Static(_) => true,
        Size::Value(value) | Size::Dim(value, _) => dominance.properly_dominates(ir, value, op.op),
    };
    op.operands().zip(&op.maps).all(agrees) && parts.iter().all(is_ready)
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
        if results.len() > dims.len() {
            let builder = &mut Builder::before(ir, op);
            let mut sizes = Vec::new();
            for (own, &dim) in dims.iter().enumerate() {
                for &length in &split[dim] {
                    sizes.push(match length {
                        Length::Part(fine, at) if split[dim].len() > 1 => traced_size(builder, fine, at),
                        _ => traced_size(builder, operand.value, own),
                    });
                }
            }
            operand.value = expanded(builder, operand.value, &groups, &sizes);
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
fn expanded(builder: &mut Builder<'_>, value: Value, groups: &[Vec<usize>], sizes: &[Mixed]) -> Value {
    let ty = builder.ty(value).with_shape(&Mixed::statics(sizes));
    let wanted: Vec<Size> = sizes.iter().map(|&size| Sizes::default().of(builder, size)).collect();
    let known = rematerialize(builder, value, sizes).or_else(|| {
        reshape_chain(builder, value).find(|&origin| builder.ty(origin) == ty && has_sizes(builder, origin, &wanted))
    });
    known.unwrap_or_else(|| builder.tensor_expand(value, groups, sizes))
}

/// Whether `tensor` has the sizes `wanted`, given that it has as many elements and the same static sizes.
fn has_sizes(ir: &Ir, tensor: Value, wanted: &[Size]) -> bool {
    let ty = ir.ty(tensor);
    let mut sizes = Sizes::default();
    let is_forced = ty.has_static_shape() || (ty.dynamic_dims() == 1 && !ty.shape().contains(&0));
    is_forced || wanted.iter().enumerate().all(|(dim, &size)| sizes.of_dim(ir, tensor, dim) == size)
}

fn rematerialize(builder: &mut Builder<'_>, value: Value, sizes: &[Mixed]) -> Option<Value> {
    let shape = Mixed::statics(sizes);
    let ty = builder.ty(value).with_shape(&shape);
    let fill = producer_of(builder, value).and_then(|producer| fill_value(builder, &producer));
    if let Some(dense) = builder.constant(value).and_then(Attr::as_dense).filter(|_| ty.has_static_shape()) {
        return Some(builder.literal(Attr::dense(dense.reshaped(ty))));
    }
    if fill.is_some() || Empty::defining(builder, value).is_some() {
        let empty = builder.tensor_empty_as(sizes, ty);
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

/// Skips reshapes that come back to the same shape, and erases those that nothing else needs.
fn cancel_reshapes(ir: &mut Ir, value: Value) {
    let sizes = || (0..ir.ty(value).rank()).map(|dim| Sizes::default().of_dim(ir, value, dim)).collect::<Vec<_>>();
    let origin = reshape_chain(ir, value)
        .skip(1)
        .filter(|&origin| ir.ty(origin) == ir.ty(value) && has_sizes(ir, origin, &sizes()))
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
