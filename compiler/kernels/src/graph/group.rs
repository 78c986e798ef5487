//! Groups generics into kernels. A group has one last op, and nothing outside it reads the others.

use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Destination, Kernel, KernelKind, KernelYield, Structured};
use mlirc_dialects::tensor::Empty;
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, FxHashSet, Ir, Mapping, Op, Result, Value};
use mlirc_transform::Context;
use mlirc_transform::simplify::dce;

use super::edit::{fresh_root, renumber_loops};
use super::{generics, is_on_tensors, view};
use crate::Tuning;
use crate::structure::{Contraction, LARGEST_WINDOW, fill_value, is_broadcast, is_regular};

/// A row of each temporary should stay in cache.
const ROW_ELEMENTS: std::ops::RangeInclusive<i64> = 8..=65536;
const ROW_TEMPORARY_ELEMENTS: i64 = 16384;
const MOST_STAGES: usize = 24;

pub fn form_kernels(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    for function in ir.functions(root) {
        let ops = generics(ir, function);
        if !ops.is_empty() {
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
        let sum = view(ir, op);
        if Contraction::of(ir, &sum, tuning).is_some() {
            if let Some(epilogue) = epilogue_of(ir, op) {
                context.remark(ir.loc(epilogue), || "fused into the contraction before it, as its epilogue".into());
                wrap(ir, &[op, epilogue], KernelKind::Contraction, None);
            } else if starts_from_fill(ir, &sum) {
                wrap(ir, &[op], KernelKind::Contraction, None);
            }
        } else if is_small_window(ir, &sum)
            && let Some(epilogue) = epilogue_of(ir, op)
            && keeps_order(ir, epilogue)
        {
            context.remark(ir.loc(epilogue), || "fused into the windowed sum before it, as its epilogue".into());
            wrap(ir, &[op, epilogue], KernelKind::Window, None);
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
        let last = view(ir, op);
        if let Some((members, rows)) =
            (1..=last.loops()).rev().find_map(|rows| Some((row_group(ir, &last, rows, tuning)?, rows)))
        {
            context.remark(ir.loc(op), || format!("fused with the {} ops before it, row by row", members.len() - 1));
            wrap(ir, &members, KernelKind::Rows, Some(rows));
        } else if starts_from_fill(ir, &last) && is_linear(ir, &last) {
            wrap(ir, &[op], KernelKind::Single, None);
        }
    }
}

/// In a kernel already, or in the body of a structured op, where it stays plain loops.
pub(super) fn is_nested(ir: &Ir, op: Op) -> bool {
    ir.ancestors(op).any(|outer| Destination::of(ir, outer).is_some())
}

fn is_linear(ir: &Ir, op: &Structured) -> bool {
    is_regular(ir, op) && op.maps.iter().flat_map(|map| &map.results).all(|index| index.linear(op.loops(), 0).is_some())
}

fn has_window(op: &Structured) -> bool {
    let slides = |index: &AffineExpr| {
        index.as_dim().is_none() && (0..op.loops()).any(|dim| op.reductions[dim] && index.uses_dim(dim))
    };
    op.maps.iter().flat_map(|map| &map.results).any(slides)
}

/// Whether an epilogue has one output, along which the vectors of its sum run too.
fn keeps_order(ir: &Ir, epilogue: Op) -> bool {
    let epilogue = view(ir, epilogue);
    matches!(epilogue.output_maps(), [map] if map.results.last().and_then(|index| index.as_dim()) == epilogue.loops().checked_sub(1))
}

/// Such as a depthwise convolution or a pooling, whose sums stay in registers.
fn is_small_window(ir: &Ir, op: &Structured) -> bool {
    let mut summed = op.static_extents(ir).into_iter().zip(&op.reductions).filter(|pair| *pair.1).map(|pair| pair.0);
    let is_small =
        summed.try_fold(1i64, |all, extent| all.checked_mul(extent).filter(|all| (1..=LARGEST_WINDOW).contains(all)));
    is_small.is_some() && op.outputs.len() == 1 && has_window(op) && is_linear(ir, op)
}

/// Whether every element of every output is written.
fn spans_outputs(op: &Structured) -> bool {
    op.output_maps().iter().all(|map| map.as_projection().is_some())
}

/// The op that fills a fresh tensor, with one value or by repeating a smaller tensor, to give `value`.
fn fill_of(ir: &Ir, value: Value) -> Option<Op> {
    let fill = view(ir, ir.defining_op(value).filter(|&op| is_on_tensors(ir, op))?);
    ((fill_value(ir, &fill).is_some() || is_broadcast(ir, &fill)) && Empty::defining(ir, fill.outputs[0]).is_some())
        .then_some(fill.op)
}

fn starts_from_fill(ir: &Ir, op: &Structured) -> bool {
    spans_outputs(op) && op.outputs.iter().all(|&output| fill_of(ir, output).is_some())
}

fn writes_fresh_tensors(ir: &Ir, op: &Structured) -> bool {
    spans_outputs(op)
        && op.outputs.iter().all(|&output| Empty::defining(ir, output).is_some() || fill_of(ir, output).is_some())
}

pub(super) fn can_be_kernel(ir: &Ir, op: &Structured) -> bool {
    is_linear(ir, op) && writes_fresh_tensors(ir, op)
}

/// The one elementwise user of a sum, with its loops put in the order of the sum's dimensions.
fn epilogue_of(ir: &mut Ir, sum: Op) -> Option<Op> {
    let (total, slot) = (ir.result(sum), *ir.uses(ir.result(sum)).first()?);
    let user = view(ir, Some(slot.op).filter(|&op| is_on_tensors(ir, op) && ir.block_of(op) == ir.block_of(sum))?);
    let map = &user.maps[slot.index as usize];
    let suits = ir.uses(total).len() == 1
        && map.is_permutation()
        && !user.reductions.contains(&true)
        && can_be_kernel(ir, &user);
    let order = map.as_projection().filter(|_| suits && spans_outputs(&view(ir, sum)))?;
    renumber_loops(ir, user.op, &order);
    Some(user.op)
}

/// `last` and the producers that only it needs, if they share their first `rows` loops and some reduce.
fn row_group(ir: &Ir, last: &Structured, rows: usize, tuning: Tuning<'_>) -> Option<Vec<Op>> {
    let mut longest = row_length(ir, last, rows, tuning)?;
    let (mut members, mut held) = (vec![last.clone()], 0);
    let mut candidates: Vec<Op> = Vec::new();
    let mut newest = Some(last.clone());
    while members.len() < MOST_STAGES {
        let producers =
            newest.take().into_iter().flat_map(|member| member.inputs).filter_map(|input| ir.defining_op(input));
        for op in producers.filter(|&op| is_on_tensors(ir, op) && ir.block_of(op) == ir.block_of(last.op)) {
            if !candidates.contains(&op) {
                candidates.insert(candidates.partition_point(|&other| ir.is_before(other, op)), op);
            }
        }
        // Latest first, so that all users of a candidate have been decided.
        let Some(candidate) = candidates.pop().map(|op| view(ir, op)) else { break };
        let reads_by_row = |slot: &mlirc_ir::Use| {
            members.iter().any(|member| {
                member.op == slot.op
                    && (slot.index as usize) < member.inputs.len()
                    && starts_with_rows(&member.maps[slot.index as usize], rows)
            })
        };
        if !ir.results(candidate.op).iter().flat_map(|&result| ir.uses(result)).all(reads_by_row) {
            continue;
        }
        let Some(length) = row_length(ir, &candidate, rows, tuning) else { continue };
        let row_size = |&output: &Value| {
            ir.ty(output).shape()[rows..].iter().try_fold(1i64, |all, &size| all.checked_mul(size).filter(|_| size > 0))
        };
        let stored = candidate.outputs.iter().try_fold(0i64, |all, output| all.checked_add(row_size(output)?));
        let Some(stored) = stored.filter(|&stored| stored <= ROW_TEMPORARY_ELEMENTS - held) else { continue };
        (longest, held, newest) = (longest.max(length), held + stored, Some(candidate.clone()));
        members.push(candidate);
    }
    let pays = members.len() > 1
        && ROW_ELEMENTS.contains(&longest)
        && members.iter().any(|member| member.reductions.contains(&true));
    pays.then(|| members.iter().rev().map(|member| member.op).collect())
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
    if !suits || Contraction::of(ir, op, tuning).is_some() {
        return None;
    }
    let extents = op.static_extents(ir);
    (rows..op.loops())
        .filter(|&dim| !(has_window && op.reductions[dim]))
        .map(|dim| extents[dim])
        .try_fold(1i64, |length, extent| {
            length.checked_mul(extent).filter(|length| extent > 0 && length <= ROW_ELEMENTS.end())
        })
}

/// Replaces `members`, which are in source order, by a kernel where the last one was. Their empty and
/// filled destinations are copied into it, so they take no memory.
pub(super) fn wrap(ir: &mut Ir, members: &[Op], kind: KernelKind, rows: Option<usize>) {
    let last = members[members.len() - 1];
    let (mut inner, mut seen) = (Vec::new(), FxHashSet::default());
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
        .map(|&output| fresh_root(ir, output).expect("the last op writes fresh tensors"))
        .collect();
    let (types, results, loc) =
        (ir.types(&[&inputs[..], &outputs].concat()), ir.result_types(last), ir.loc(members[0]));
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
