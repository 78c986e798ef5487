//! Keeps a loop from allocating the next value of a tensor on each trip, where that cannot be computed in place.
//!
//! ```text
//! for (%x) { %y = f(%x) into empty; yield %y }   =>   for (%x, %spare) { %y = f(%x) into %spare; yield %y, %x }
//! ```
//!
//! That is double buffering. A small tensor is copied back instead, so that both buffers can lie on the stack.

use mlirc_dialects::bufferizable::{self, Access};
use mlirc_dialects::scf::{For, While};
use mlirc_dialects::tensor::{CollapseShape, Empty, ExpandShape, TensorBuild};
use mlirc_dialects::views::{Slice, reassociation};
use mlirc_ir::{Block, Builder, Dense, Ir, Mixed, Op, Use, Value};

use crate::bufferize::order::{tensor_operands, tensors};

/// What fits a buffer on the stack.
const MOST_COPIED_BYTES: i64 = 1024;
/// The most ops that are searched back from a yielded tensor, so that the pass stays linear.
const LONGEST_CHAIN: usize = 64;

pub(super) fn reuse_buffers(ir: &mut Ir, ops: &[Op]) {
    for &op in ops.iter().rev() {
        let Some((body, first)) = loop_body(ir, op) else { continue };
        let end = ir.terminator(body);
        for at in 0..ir.operands(end).len() {
            let (old, new) = (ir.args(body)[first + at], ir.operand(end, at));
            let ty = ir.ty(new);
            let bytes = ty
                .element_count()
                .zip(Dense::element_bytes(ty.element()))
                .map(|(count, size)| count.saturating_mul(size as i64));
            let Some(bytes) = bytes.filter(|&bytes| bytes > 0 && ty.is_tensor() && ir.ty(old) == ty) else { continue };
            let Some((empty, reshapes)) = fresh_origin(ir, new, body).filter(|_| is_only_read(ir, old)) else {
                continue;
            };
            let sizes = Mixed::merge(ty.shape(), &[]);
            if bytes <= MOST_COPIED_BYTES {
                let whole = Slice::dense(&vec![0.into(); sizes.len()], &sizes);
                let copied = Builder::before(ir, end).insert_slice(new, old, &whole);
                ir.set_operand(end, at, copied);
            } else {
                let spare = carry_spare(ir, op, body, old);
                let builder = &mut Builder::before(ir, empty);
                let spare = reshapes.into_iter().fold(spare, |spare, reshape| undo(builder, reshape, spare));
                ir.replace_op(empty, &[spare]);
            }
        }
    }
}

/// The block that yields the next values, and the position of its first argument for them.
fn loop_body(ir: &Ir, op: Op) -> Option<(Block, usize)> {
    if ir.is_erased(op) {
        return None;
    }
    if For::of(ir, op).is_some() {
        return Some((ir.body(op), 1));
    }
    While::of(ir, op)?;
    let test = ir.body(op);
    let only_forwards = ir.operands(ir.terminator(test))[1..] == *ir.args(test);
    Some((ir.entry(ir.region(op, 1)).filter(|_| only_forwards)?, 0))
}

/// The empty tensor of `body` in whose buffer `tensor` is computed, and the reshapes on the way, last first.
fn fresh_origin(ir: &Ir, mut tensor: Value, body: Block) -> Option<(Op, Vec<Op>)> {
    let mut reshapes = Vec::new();
    for _ in 0..LONGEST_CHAIN {
        let op =
            ir.defining_op(tensor).filter(|&op| ir.block_of(op) == Some(body) && ir.ty(tensor).has_static_shape())?;
        if Empty::of(ir, op).is_some() {
            return Some((op, reshapes));
        }
        tensor = if ExpandShape::of(ir, op).is_some() || CollapseShape::of(ir, op).is_some() {
            reshapes.push(op);
            ir.operand(op, 0)
        } else if let Some(inner) = For::of(ir, op) {
            inner.inits(ir)[ir.results(op).iter().position(|&result| result == tensor)?]
        } else {
            let accesses = (bufferizable::of(ir, op)?.accesses)(ir, op);
            let mut written = tensor_operands(ir, op).filter(|entry| matches!(accesses[entry.0], Access::Write { .. }));
            written.nth(tensors(ir, ir.results(op)).position(|result| result == tensor)?)?.1
        };
    }
    None
}

/// Whether no op would take the buffer of `tensor` for a result.
fn is_only_read(ir: &Ir, tensor: Value) -> bool {
    let only_reads = |slot: &Use| {
        let access =
            bufferizable::of(ir, slot.op).map(|interface| (interface.accesses)(ir, slot.op)[slot.index as usize]);
        access.is_some_and(|access| !matches!(access, Access::Write { .. }))
    };
    ir.uses(tensor).iter().all(only_reads)
}

/// Makes the loop carry one more tensor, which on the next trip is `old`.
fn carry_spare(ir: &mut Ir, op: Op, body: Block, old: Value) -> Value {
    let append = |ir: &mut Ir, user: Op, value: Value| ir.set_operands(user, &[ir.operands(user), &[value]].concat());
    let ty = ir.ty(old);
    let first = Builder::before(ir, op).tensor_empty_as(&Mixed::merge(ty.shape(), &[]), ty);
    append(ir, op, first);
    ir.add_result(op, ty);
    let test = ir.body(op);
    if test != body {
        let passed = ir.add_arg(test, ty);
        append(ir, ir.terminator(test), passed);
    }
    append(ir, ir.terminator(body), old);
    ir.add_arg(body, ty)
}

/// `tensor` in the shape of the source of `reshape`.
fn undo(builder: &mut Builder<'_>, reshape: Op, tensor: Value) -> Value {
    let groups = reassociation(builder.attr(reshape, "reassociation").expect("a reshape has it"));
    if ExpandShape::of(builder, reshape).is_some() {
        return builder.tensor_collapse(tensor, &groups);
    }
    let sizes = Mixed::merge(builder.ty(builder.operand(reshape, 0)).shape(), &[]);
    builder.tensor_expand(tensor, &groups, &sizes)
}
