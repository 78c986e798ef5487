//! Groups generics into kernels, and decides the kind of each: epilogue fusion, then row-wise reduction fusion.
//!
//! ```text
//! %m = max(%x); %e = exp(%x - %m)        %y = mlirc.kernel rows ins(%x) {
//! %s = sum(%e); %y = %e / %s        =>          the same four ops
//!                                             }
//! ```
//!
//! A group has one last op, and nothing outside it reads the others.

use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Destination, Kernel, KernelKind, KernelYield, Structured};
use mlirc_dialects::tensor::Empty;
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, DYNAMIC, FxHashSet, Ir, Mapping, Op, Result, Use, Value};
use mlirc_transform::Context;
use mlirc_transform::simplify::dce;

use super::edit::{empty_origin, renumber_loops};
use super::fields::separate_fields;
use super::reshapes::producer_of;
use super::{as_structured, generics, is_tensor_generic};
use crate::Tuning;
use crate::cost::GUESSED_ARRAY_DIMENSION;
use crate::structure::{
    Contraction, LARGEST_WINDOW, fill_value, has_window, innermost_loop, is_broadcast, is_linear_map, is_regular,
    static_product,
};

/// A row of each temporary should stay in cache.
const ROW_ELEMENTS: std::ops::RangeInclusive<i64> = 8..=65536;
const ROW_TEMPORARY_ELEMENTS: i64 = 16384;
const MOST_STAGES: usize = 24;

pub fn form_kernels(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    for function in ir.functions(root) {
        let ops = generics(ir, function);
        if !ops.is_empty() {
            ops.iter().for_each(|&op| separate_fields(ir, op));
            group_epilogues(ir, &ops, context);
            group_rows(ir, &ops, context);
            dce(ir, function);
        }
    }
    Ok(())
}

fn group_epilogues(ir: &mut Ir, ops: &[Op], context: &mut Context<'_>) {
    let tuning = Tuning::of(context);
    for &op in ops {
        if ir.is_erased(op) || is_nested(ir, op) {
            continue;
        }
        let sum = as_structured(ir, op);
        if Contraction::for_tiling(ir, &sum, tuning).is_some() {
            if let Some(epilogue) = epilogue_of(ir, op) {
                context.remark(ir.loc(epilogue), || "fused into the contraction before it, as its epilogue".into());
                wrap_in_kernel(ir, &[op, epilogue], KernelKind::Contraction, None);
            } else if starts_from_fill(ir, &sum) {
                wrap_in_kernel(ir, &[op], KernelKind::Contraction, None);
            }
        } else if (is_small_window(ir, &sum) || Contraction::across_batch(ir, &sum, tuning).is_some())
            && let Some(epilogue) = epilogue_of(ir, op)
            && keeps_order(ir, epilogue)
        {
            context.remark(ir.loc(epilogue), || "fused into the windowed sum before it, as its epilogue".into());
            wrap_in_kernel(ir, &[op, epilogue], KernelKind::Window, None);
        }
    }
}

/// Last op first, so that each group is as long as it can be.
fn group_rows(ir: &mut Ir, ops: &[Op], context: &mut Context<'_>) {
    let tuning = Tuning::of(context);
    for &op in ops.iter().rev() {
        if ir.is_erased(op) || is_nested(ir, op) {
            continue;
        }
        let last = as_structured(ir, op);
        if let Some((members, rows)) =
            (1..=last.loops()).rev().find_map(|rows| Some((row_group(ir, &last, rows, tuning)?, rows)))
        {
            context.remark(ir.loc(op), || format!("fused with the {} ops before it, row by row", members.len() - 1));
            wrap_in_kernel(ir, &members, KernelKind::Rows, Some(rows));
        } else if starts_from_fill(ir, &last) && is_linear(ir, &last) {
            wrap_in_kernel(ir, &[op], KernelKind::Single, None);
        }
    }
}

/// In a kernel already, or in the body of a structured op, where it stays plain loops.
pub(super) fn is_nested(ir: &Ir, op: Op) -> bool {
    ir.ancestors(op).any(|outer| Destination::of(ir, outer).is_some())
}

fn is_linear(ir: &Ir, op: &Structured) -> bool {
    is_regular(ir, op) && op.maps.iter().all(is_linear_map)
}

/// Whether an epilogue has one output, along which the vectors of its sum run too.
fn keeps_order(ir: &Ir, epilogue: Op) -> bool {
    let epilogue = as_structured(ir, epilogue);
    matches!(epilogue.output_maps(), [map] if innermost_loop(map) == epilogue.loops().checked_sub(1))
}

/// Whether `op` sums over a window small enough to stay in registers, as a depthwise convolution or a pooling does.
fn is_small_window(ir: &Ir, op: &Structured) -> bool {
    let extents = op.static_extents(ir);
    let terms = static_product((0..op.loops()).filter(|&dim| op.reductions[dim]).map(|dim| extents[dim]));
    let is_small = terms.is_some_and(|terms| (1..=LARGEST_WINDOW).contains(&terms));
    is_small && op.outputs.len() == 1 && has_window(op) && is_linear(ir, op)
}

/// Whether every element of every output is written.
fn spans_outputs(op: &Structured) -> bool {
    op.output_maps().iter().all(|map| map.as_projection().is_some())
}

/// The op that fills an empty tensor, with one value or by repeating a smaller tensor, to give `value`.
fn fill_of(ir: &Ir, value: Value) -> Option<Op> {
    let fill = producer_of(ir, value)?;
    let is_fill = fill_value(ir, &fill).is_some() || is_broadcast(ir, &fill);
    (is_fill && Empty::defining(ir, fill.outputs[0]).is_some()).then_some(fill.op)
}

fn starts_from_fill(ir: &Ir, op: &Structured) -> bool {
    spans_outputs(op) && op.outputs.iter().all(|&output| fill_of(ir, output).is_some())
}

fn writes_empty_tensors(ir: &Ir, op: &Structured) -> bool {
    spans_outputs(op)
        && op.outputs.iter().all(|&output| Empty::defining(ir, output).is_some() || fill_of(ir, output).is_some())
}

pub(super) fn can_be_kernel(ir: &Ir, op: &Structured) -> bool {
    is_linear(ir, op) && writes_empty_tensors(ir, op)
}

/// The one elementwise user of a sum, with its loops put in the order of the sum's dimensions.
fn epilogue_of(ir: &mut Ir, sum: Op) -> Option<Op> {
    let &[slot] = ir.uses(ir.result(sum)) else { return None };
    if !is_tensor_generic(ir, slot.op)
        || ir.block_of(slot.op) != ir.block_of(sum)
        || !spans_outputs(&as_structured(ir, sum))
    {
        return None;
    }
    let user = as_structured(ir, slot.op);
    let map = &user.maps[slot.index as usize];
    if !map.is_permutation() || user.reductions.contains(&true) || !can_be_kernel(ir, &user) {
        return None;
    }
    renumber_loops(ir, user.op, &map.as_projection()?);
    Some(user.op)
}

/// `last` and the producers that only it needs, if they share their first `rows` loops and some reduce.
fn row_group(ir: &Ir, last: &Structured, rows: usize, tuning: Tuning<'_>) -> Option<Vec<Op>> {
    let mut longest_row = row_length(ir, last, rows, tuning)?;
    let mut members = vec![last.clone()];
    let mut temporary_elements = 0;
    let mut candidates = Vec::new();
    add_producers(ir, last, &mut candidates);
    // Latest first, so that all users of a candidate have been decided.
    while members.len() < MOST_STAGES
        && let Some(candidate) = candidates.pop()
    {
        let mut uses = ir.results(candidate).iter().flat_map(|&result| ir.uses(result));
        if !uses.all(|&slot| is_read_by_row(&members, slot, rows)) {
            continue;
        }
        let candidate = as_structured(ir, candidate);
        let Some(length) = row_length(ir, &candidate, rows, tuning) else { continue };
        let Some(stored) = stored_elements(ir, &candidate, rows) else { continue };
        if stored > ROW_TEMPORARY_ELEMENTS - temporary_elements {
            continue;
        }
        longest_row = longest_row.max(length);
        temporary_elements += stored;
        add_producers(ir, &candidate, &mut candidates);
        members.push(candidate);
    }
    let pays = members.len() > 1
        && ROW_ELEMENTS.contains(&longest_row)
        && members.iter().any(|member| member.reductions.contains(&true));
    pays.then(|| members.iter().rev().map(|member| member.op).collect())
}

/// Adds the generics of the same block that make the inputs of `op`. `sorted` stays in source order.
fn add_producers(ir: &Ir, op: &Structured, sorted: &mut Vec<Op>) {
    for producer in op.inputs.iter().filter_map(|&input| ir.defining_op(input)) {
        if is_tensor_generic(ir, producer) && ir.block_of(producer) == ir.block_of(op.op) && !sorted.contains(&producer)
        {
            sorted.insert(sorted.partition_point(|&other| ir.is_before(other, producer)), producer);
        }
    }
}

/// Whether `slot` is an input of one of `members`, which reads only the row that it is in.
fn is_read_by_row(members: &[Structured], slot: Use, rows: usize) -> bool {
    let Some(member) = members.iter().find(|member| member.op == slot.op) else { return false };
    let at = slot.index as usize;
    at < member.inputs.len() && starts_with_rows(&member.maps[at], rows)
}

/// The elements that `op` writes for one row, if no output is empty.
fn stored_elements(ir: &Ir, op: &Structured, rows: usize) -> Option<i64> {
    op.outputs.iter().try_fold(0i64, |total, &output| {
        let elements = guessed_product(ir.ty(output).shape()[rows..].iter().copied())?;
        if elements == 0 { None } else { total.checked_add(elements) }
    })
}

/// `None` if it overflows.
fn guessed_product(extents: impl Iterator<Item = i64>) -> Option<i64> {
    static_product(extents.map(|extent| if extent == DYNAMIC { GUESSED_ARRAY_DIMENSION } else { extent }))
}

fn starts_with_rows(map: &AffineMap, rows: usize) -> bool {
    (0..rows).all(|dim| map.results.get(dim) == Some(&AffineExpr::dim(dim)))
}

/// The iterations in one row, if `op` can run row by row without striding through memory.
fn row_length(ir: &Ir, op: &Structured, rows: usize, tuning: Tuning<'_>) -> Option<i64> {
    let is_across_rows = |map: &AffineMap| {
        map.results.last().is_some_and(|index| (0..rows).any(|dim| index.uses_dim(dim)))
            && (rows..op.loops()).any(|dim| map.uses_dim(dim))
    };
    // Neighbouring windows share their loads, so a row has a loop for them beside the one for the vectors.
    let has_window = has_window(op);
    let is_too_narrow =
        has_window && rows > 1 && op.reductions.iter().skip(rows).filter(|&&summed| !summed).count() < 2;
    let suits = !is_too_narrow
        && op.output_maps().iter().all(|map| starts_with_rows(map, rows))
        && !op.maps.iter().any(is_across_rows)
        && can_be_kernel(ir, op);
    if !suits || Contraction::for_tiling(ir, op, tuning).or_else(|| Contraction::across_batch(ir, op, tuning)).is_some()
    {
        return None;
    }
    let extents = op.static_extents(ir);
    let counted = (rows..op.loops()).filter(|&dim| !(has_window && op.reductions[dim]));
    let length = guessed_product(counted.map(|dim| extents[dim]))?;
    (1..=*ROW_ELEMENTS.end()).contains(&length).then_some(length)
}

/// Replaces `members`, which are in source order, by a kernel where the last one was. Their empty and
/// filled destinations are copied into it, so they take no memory.
pub(super) fn wrap_in_kernel(ir: &mut Ir, members: &[Op], kind: KernelKind, rows: Option<usize>) {
    let last = members[members.len() - 1];
    let mut inner = Vec::new();
    let mut seen = FxHashSet::default();
    for &member in members {
        for &output in ir.operand_group(member, 1) {
            let fill = fill_of(ir, output);
            let empty = Empty::defining(ir, fill.map_or(output, |fill| ir.operand_group(fill, 1)[0]));
            inner.extend(empty.map(|empty| empty.0).into_iter().chain(fill).filter(|&op| seen.insert(op)));
        }
        inner.push(member);
    }
    let mut inputs = Vec::new();
    for (at, &op) in inner.iter().enumerate() {
        for &operand in ir.operands(op) {
            let is_outside = ir.ty(operand).is_tensor()
                && !ir.defining_op(operand).is_some_and(|producer| inner[..at].contains(&producer));
            if is_outside && !inputs.contains(&operand) {
                inputs.push(operand);
            }
        }
    }
    let outputs: Vec<Value> = ir
        .operand_group(last, 1)
        .iter()
        .map(|&output| empty_origin(ir, output).expect("the last op writes empty tensors"))
        .collect();
    let types = ir.types(&[&inputs[..], &outputs].concat());
    let results = ir.result_types(last);
    let loc = ir.loc(members[0]);
    let mut builder = Builder { loc, ..Builder::before(ir, last) };
    let rows = rows.map(|rows| Attr::i64(rows as i64));
    let kernel = Kernel::build(&mut builder, &inputs, &outputs, &results, kind.attr(), rows);
    DISJOINT.mark(&mut builder, kernel.0);
    builder.fill_region(kernel.0, 0, &types, |builder, arguments| {
        let mut mapping = Mapping::of(&inputs, arguments);
        for &op in &inner {
            builder.clone_op(op, &mut mapping);
        }
        let yielded = mapping.get_all(builder.results(last));
        KernelYield::build(builder, &yielded);
    });
    ir.replace_op(last, &kernel.results(ir));
    members[..members.len() - 1].iter().for_each(|&member| ir.erase(member));
}
