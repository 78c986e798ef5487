//! Spells out the `memref` ops that need a loop or a condition, while those can still be regions.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::{self, AtomicKind, MemRef, MemRefBuild, layouts};
use mlirc_dialects::scf::{self, ScfBuild};
use mlirc_dialects::views::Slice;
use mlirc_ir::{Builder, DYNAMIC, InsertPoint, Ir, Mapping, Mixed, Op, Result, Type, Value};
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Failure, Outcome, Rewriter};

use super::held_handles;

/// A row of fewer elements is copied faster in place than by a call to `memmove`.
const LONG_ROW: i64 = 64;

pub fn expand_buffer_ops(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let owns_handles = held_handles::are_all_known(ir, root);
    if owns_handles {
        held_handles::release_with_stack_buffers(ir, root);
    }
    Conversion::new(&is_legal, &[&expand]).run(ir, root)?;
    if owns_handles {
        held_handles::release_with_elements(ir, root);
    }
    Ok(())
}

fn is_legal(ir: &Ir, op: Op) -> bool {
    match MemRef::of(ir, op) {
        Some(MemRef::CopyOp) => {
            let types = ir.types(ir.operands(op));
            types.iter().all(|&ty| layouts::is_contiguous(ty)) || types.iter().all(|ty| ty.is_unranked())
        }
        Some(MemRef::AtomicRmw) => {
            !matches!(AtomicKind::from_attr(memref::AtomicRmw(op).kind(ir)), AtomicKind::MulF | AtomicKind::MulI)
        }
        Some(MemRef::Realloc | MemRef::GenericAtomicRmw | MemRef::AllocaScope | MemRef::DmaStart | MemRef::DmaWait) => {
            false
        }
        _ => true,
    }
}

fn expand(rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
    let operands = rewriter.operands(op).to_vec();
    let results = match MemRef::of(rewriter, op).ok_or(Failure::GaveUp)? {
        MemRef::CopyOp => {
            copy(rewriter, operands[0], operands[1]);
            Vec::new()
        }
        MemRef::Realloc => vec![realloc(rewriter, memref::Realloc(op))],
        MemRef::AllocaScope => scope(rewriter, op),
        MemRef::DmaStart => {
            transfer(rewriter, memref::DmaStart(op))?;
            Vec::new()
        }
        MemRef::GenericAtomicRmw => {
            let body = rewriter.body(op);
            vec![update_atomically(rewriter, &operands, |builder, old| {
                builder.clone_body(body, &mut Mapping::of(builder.args(body), &[old]))[0]
            })]
        }
        MemRef::AtomicRmw => {
            let multiply = if rewriter.ty(operands[0]).is_float() { arith::MulF::def() } else { arith::MulI::def() };
            vec![update_atomically(rewriter, &operands[1..], |builder, old| builder.binary(multiply, old, operands[0]))]
        }
        // Every transfer has ended by the time anything waits for it.
        _ => Vec::new(),
    };
    rewriter.replace(op, &results);
    Ok(())
}

fn copy(builder: &mut Builder<'_>, source: Value, target: Value) {
    let ranked = builder.ty(if builder.ty(source).is_unranked() { target } else { source });
    let [source, target] = [source, target].map(|side| match builder.ty(side) {
        ty if ty.is_unranked() => builder
            .memref_cast(side, ty.with_shape(ranked.shape()).with_strides(&vec![DYNAMIC; ranked.rank()], DYNAMIC)),
        _ => side,
    });
    let sizes = builder.memref_dims(source);
    let has_dense_rows =
        |side| builder.ty(side).strides_and_offset().is_some_and(|(strides, _)| strides.last() == Some(&1));
    let by_row = has_dense_rows(source)
        && has_dense_rows(target)
        && sizes.last().is_some_and(|size| size.known(builder).is_none_or(|size| size >= LONG_ROW));
    let looped = sizes.len() - usize::from(by_row);
    let bounds: Vec<Value> = sizes[..looped].iter().map(|&size| builder.materialize(size)).collect();
    builder.for_nest(&bounds, |builder, indices| {
        if by_row {
            let offsets: Vec<Mixed> = indices.iter().map(|&index| index.into()).chain([0.into()]).collect();
            let row = Slice::dense(&offsets, &[&vec![1.into(); looped], &sizes[looped..]].concat());
            let dropped: Vec<bool> = (0..sizes.len()).map(|dim| dim < looped).collect();
            let [from, to] = [source, target].map(|side| builder.reduced_subview(side, &row, &dropped));
            builder.copy(from, to);
        } else {
            let element = builder.load(source, indices);
            builder.store(element, target, indices);
        }
    });
}

fn realloc(builder: &mut Builder<'_>, op: memref::Realloc) -> Value {
    let source = op.source(builder);
    let ty = builder.ty(op.result(builder));
    let old = builder.memref_dim(source, 0);
    let new = Mixed::merge(ty.shape(), op.size(builder).as_slice())[0];
    let [old_size, new_size] = [old, new].map(|size| builder.materialize(size));
    let grows = builder.cmpi(IntPredicate::Ult, old_size, new_size);
    let grow = |builder: &mut Builder<'_>| {
        let grown =
            memref::Alloc::build(builder, op.size(builder).as_slice(), &[], ty, op.alignment(builder)).result(builder);
        let front = builder.reinterpret_cast(grown, 0.into(), &[old], &[1.into()]);
        builder.copy(source, front);
        memref::Dealloc::build(builder, source);
        vec![grown]
    };
    builder.if_else(grows, grow, |builder| vec![builder.reinterpret_cast(source, 0.into(), &[new], &[1.into()])])[0]
}

fn scope(builder: &mut Builder<'_>, op: Op) -> Vec<Value> {
    // The descriptor of an unranked result may lie on the stack that the scope took.
    let saved = (!builder.result_types(op).iter().any(|ty| ty.is_unranked())).then(|| builder.stack_save());
    let body = builder.body(op);
    let end = builder.terminator(body);
    let results = builder.operands(end).to_vec();
    builder.erase(end);
    builder.ir.inline_block(body, &[], InsertPoint::Before(op));
    if let Some(saved) = saved {
        builder.stack_restore(saved);
    }
    results
}

/// Retries until no other thread came between the read and the write. `place` is a memref and indices.
fn update_atomically(
    builder: &mut Builder<'_>,
    place: &[Value],
    update: impl FnOnce(&mut Builder<'_>, Value) -> Value,
) -> Value {
    let first = builder.load(place[0], &place[1..]);
    let ty = builder.ty(first);
    let retry = scf::While::build(builder, &[first], &[ty]);
    builder.fill_region(retry.0, 0, &[ty], |builder, seen| {
        let new = update(builder, seen[0]);
        let exchange = memref::CompareExchange::build(builder, seen[0], new, place[0], &place[1..], ty, Type::i1());
        let yes = builder.bool(true);
        let failed = builder.xori(exchange.stored(builder), yes);
        scf::Condition::build(builder, failed, &[exchange.old(builder)]);
    });
    builder.fill_region(retry.0, 1, &[ty], |builder, seen| builder.yield_values(seen));
    builder.result(retry.0)
}

fn transfer(builder: &mut Builder<'_>, op: memref::DmaStart) -> Outcome {
    let transfer = op.transfer(builder).ok_or(Failure::GaveUp)?;
    let [source, target] = [transfer.source, transfer.target].map(<[Value]>::to_vec);
    let count = transfer.count;
    let is_dense = |place: &[Value]| layouts::is_contiguous(builder.ty(place[0]));
    if !(transfer.stride.is_empty() && is_dense(&source) && is_dense(&target))
        || builder.ty(source[0]).element() != builder.ty(target[0]).element()
    {
        return Err(builder
            .error(op.0, "can be compiled only without a stride, between contiguous buffers of one element type")
            .into());
    }
    let [from, to] = [source, target].map(|place| {
        let ty = builder.ty(place[0]);
        let index = Type::index();
        let per_dim = vec![index; ty.rank()];
        let parts =
            memref::ExtractStridedMetadata::build(builder, place[0], ty.with_shape(&[]), index, &per_dim, &per_dim);
        let mut start = parts.offset(builder);
        for (&at, stride) in place[1..].iter().zip(parts.strides(builder)) {
            let step = builder.muli(at, stride);
            start = builder.addi(start, step);
        }
        builder.reinterpret_cast(place[0], start.into(), &[count.into()], &[1.into()])
    });
    builder.copy(from, to);
    Ok(())
}
