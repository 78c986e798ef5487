//! Raises structured ops on a block's own buffers to tensors, as `mem2reg` does for scalars, so that fusion, weight
//! packing and layout assignment serve input that is already bufferized.
//!
//! ```text
//! %a = memref.alloc()                   %t = bufferization.to_tensor %x
//! generic ins(%x) outs(%a)              %u = generic ins(%t) outs(%empty)
//! %b = memref.alloc()              =>   %v = generic ins(%u) outs(%empty)
//! generic ins(%a) outs(%b)              %b = memref.alloc()
//! memref.dealloc %a                     bufferization.materialize_in_destination %v in %b
//! return %b                             return %b
//! ```
//!
//! A buffer is a tensor from its allocation to the first use that cannot be raised. There it is *settled*: allocated
//! and given its contents, by a copy that `forward-copies` removes. No other name can reach it before that. All other
//! memory is read through `to_tensor`, which bufferization copies if fusion moves the read past a write. An op that
//! writes such memory stays as it is, since its operands may overlap.

mod contents;
mod globals;
mod slices;

use mlirc_analysis::effects::{Effects, may_write};
use mlirc_dialects::bufferization::{Materialize, ToTensor};
use mlirc_dialects::cf;
use mlirc_dialects::internal::{DISJOINT, OWNED};
use mlirc_dialects::linalg::{Generic, Structured};
use mlirc_dialects::memref::{self, MemRef};
use mlirc_dialects::tensor::{self, TensorBuild};
use mlirc_ir::{AffineMap, Attr, Block, Builder, InsertPoint, Ir, Op, Result, Type, Value};
use mlirc_transform::{Context, simplify};

use self::contents::{Contents, can_be_tensor, is_raisable_view, tensor_type};
use super::forward::has_usual_alignment;

pub fn raise_buffers(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let mut changed = Vec::new();
    for function in ir.functions(root) {
        // A tensor of dynamic size may need a temporary, for which an arena has no place.
        if !context.target.has_heap && uses_dynamic_buffer(ir, function) {
            continue;
        }
        if ir.walk(function).into_iter().any(|op| claims_buffer(ir, op)) {
            continue;
        }
        let is_on_buffers = |&op: &Op| Generic::of(ir, op).is_some() && ir.results(op).is_empty();
        let mut blocks: Vec<Block> =
            ir.walk(function).into_iter().filter(is_on_buffers).filter_map(|op| ir.block_of(op)).collect();
        blocks.sort();
        blocks.dedup();
        blocks.retain(|&block| ir.ops(block).any(|op| is_candidate(ir, op)));
        if !blocks.is_empty() {
            blocks.into_iter().for_each(|block| raise_block(ir, block));
            simplify::dce(ir, function);
            changed.push(function);
        }
    }
    if !changed.is_empty() {
        globals::raise_constants(ir, root);
        simplify::symbol_dce(ir, root);
    }
    for function in changed.into_iter().filter(|&function| !ir.is_erased(function)).collect::<Vec<_>>() {
        simplify::fold_ops(ir, function, context.target);
        simplify::cse(ir, function);
        simplify::dce(ir, function);
    }
    Ok(())
}

/// Whether `op` lets tensors be computed in a memref, on the promise that no other tensor is made from it. A raised
/// read would break that promise.
fn claims_buffer(ir: &Ir, op: Op) -> bool {
    ToTensor::of(ir, op).is_some_and(|conversion| conversion.writable(ir).is_some())
        || Materialize::of(ir, op).is_some_and(|store| store.restrict(ir).is_some())
}

fn uses_dynamic_buffer(ir: &Ir, function: Op) -> bool {
    let is_dynamic = |&value: &Value| can_be_tensor(ir.ty(value)) && !ir.ty(value).has_static_shape();
    ir.walk(function).into_iter().any(|op| ir.operands(op).iter().any(is_dynamic))
}

fn is_candidate(ir: &Ir, op: Op) -> bool {
    memref::Alloc::of(ir, op).is_some_and(|alloc| {
        let ty = ir.ty(alloc.result(ir));
        can_be_tensor(ty) && ty.layout().is_none() && has_usual_alignment(ir, alloc)
    })
}

fn raise_block(ir: &mut Ir, block: Block) {
    let mut contents = Contents::default();
    for op in ir.ops(block).collect::<Vec<_>>() {
        if ir.is_erased(op) {
            continue;
        }
        if is_candidate(ir, op) {
            contents.add_buffer(ir.result(op));
            continue;
        }
        let builder = &mut Builder::before(ir, op);
        if contents.add_view(builder, op) || raise(builder, &mut contents, op) {
            continue;
        }
        let inner = builder.walk(op);
        let operands = inner.iter().flat_map(|&inner| builder.operands(inner));
        let mut needed: Vec<Value> = operands.filter_map(|&value| contents.buffer_of(value)).collect();
        // Another thread may wait for such an op before it writes what has been read so far.
        let may_signal = |&inner: &Op| Effects::own(builder, inner).unknown && cf::Assert::of(builder, inner).is_none();
        if builder.next(op).is_none() || inner.iter().any(may_signal) {
            needed.extend(contents.take_written());
        }
        let mut dead = Vec::new();
        needed.into_iter().for_each(|buffer| dead.extend(settle(builder, &mut contents, buffer)));
        dead.into_iter().for_each(|dealloc| ir.erase(dealloc));
        if !ir.is_erased(op) && may_write(ir, op) {
            contents.forget_outside();
        }
    }
}

/// Replaces `op` by its like on tensors, if it can.
fn raise(builder: &mut Builder<'_>, contents: &mut Contents, op: Op) -> bool {
    if Generic::of(builder, op).is_some() {
        let generic = Structured::of(builder, op).expect("a generic is structured");
        let raises = can_raise(builder, contents, &generic);
        if raises {
            raise_generic(builder, contents, &generic);
        }
        return raises;
    }
    let operands = builder.operands(op).to_vec();
    match MemRef::of(builder, op) {
        Some(MemRef::CopyOp) => {
            let (source, target) = (operands[0], operands[1]);
            let buffer = contents.buffer_of(target);
            if buffer.is_none() || buffer == contents.buffer_of(source) || !can_be_tensor(builder.ty(source)) {
                return false;
            }
            let tensor = contents.read(builder, source);
            let tensor = builder.tensor_cast(tensor, tensor_type(builder.ty(target)));
            contents.write(builder, target, tensor);
            builder.erase(op);
        }
        Some(MemRef::Load | MemRef::Dim) if contents.buffer_of(operands[0]).is_some() => {
            let tensor = contents.read(builder, operands[0]);
            raise_query(builder, op, tensor);
        }
        _ => return false,
    }
    true
}

fn is_query(ir: &Ir, op: Op) -> bool {
    matches!(MemRef::of(ir, op), Some(MemRef::Load | MemRef::Dim))
}

fn raise_query(ir: &mut Ir, op: Op, tensor: Value) {
    let builder = &mut Builder::before(ir, op);
    let indices = builder.operands(op)[1..].to_vec();
    let value = if memref::Load::of(builder, op).is_some() {
        builder.tensor_extract(tensor, &indices)
    } else {
        builder.simple(tensor::Dim::def(), &[tensor, indices[0]], Type::index())
    };
    ir.replace_op(op, &[value]);
}

fn body_ops(ir: &Ir, generic: &Structured) -> Vec<Op> {
    ir.ops(generic.body).flat_map(|op| ir.walk(op)).collect()
}

/// Whether `generic` writes only raised buffers, and never reads what an earlier iteration wrote through another operand.
fn can_raise(ir: &Ir, contents: &Contents, generic: &Structured) -> bool {
    let Some(written) = generic.outputs.iter().map(|&output| contents.buffer_of(output)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let writer = |memref: Value| written.iter().position(|&buffer| Some(buffer) == contents.buffer_of(memref));
    let is_safe_input = |(&input, map): (&Value, &AffineMap)| match writer(input) {
        Some(at) => {
            input == generic.outputs[at]
                && generic.output_maps()[at] == *map
                && generic.output_maps()[at].is_permutation()
        }
        None => !ir.ty(input).is_memref() || can_be_tensor(ir.ty(input)),
    };
    let is_safe_inside = |op: Op| {
        if is_query(ir, op) {
            let memref = ir.operand(op, 0);
            return can_be_tensor(ir.ty(memref))
                && !ir.is_defined_inside(memref, generic.op)
                && writer(memref).is_none();
        }
        let is_plain = Effects::own(ir, op) == Effects::default() || cf::Assert::of(ir, op).is_some();
        is_plain && !ir.operands(op).iter().any(|&value| ir.ty(value).is_memref())
    };
    !written.is_empty()
        && generic.outputs.iter().enumerate().all(|(at, &output)| writer(output) == Some(at))
        && generic.inputs.iter().zip(&generic.maps).all(is_safe_input)
        && body_ops(ir, generic).into_iter().all(is_safe_inside)
}

fn raise_generic(builder: &mut Builder<'_>, contents: &mut Contents, generic: &Structured) {
    let op = generic.op;
    for inner in body_ops(builder, generic) {
        if is_query(builder, inner) {
            let tensor = contents.read(builder, builder.operand(inner, 0));
            raise_query(builder, inner, tensor);
        }
    }
    let mut operands = Vec::new();
    for &input in &generic.inputs {
        operands.push(if builder.ty(input).is_memref() { contents.read(builder, input) } else { input });
    }
    for (number, &output) in generic.outputs.iter().enumerate() {
        let is_read = generic.reads_output(builder, number);
        operands.push(if is_read { contents.read(builder, output) } else { contents.empty_like(builder, output) });
    }
    builder.set_operands(op, &operands);
    DISJOINT.mark(builder, op);
    builder.point = InsertPoint::after(builder, op);
    for &output in &generic.outputs {
        let ty = tensor_type(builder.ty(output));
        let result = builder.add_result(op, ty);
        contents.write(builder, output, result);
    }
}

/// Makes `buffer` memory again, at the builder's point. Returns the deallocations that are no longer wanted.
fn settle(builder: &mut Builder<'_>, contents: &mut Contents, buffer: Value) -> Vec<Op> {
    let Some((views, tensor)) = contents.remove(buffer) else { return Vec::new() };
    let (deallocs, others): (Vec<Op>, Vec<Op>) =
        users(builder, buffer).into_iter().partition(|&op| memref::Dealloc::of(builder, op).is_some());
    if others.is_empty() {
        return deallocs;
    }
    let Some(tensor) = tensor else { return Vec::new() };
    let alloc = builder.defining_op(buffer).expect("an allocation");
    let point = builder.point;
    builder.move_op(alloc, point);
    Materialize::build(builder, tensor, buffer, None, None, Some(Attr::unit()));
    views.into_iter().for_each(|view| builder.move_op(view, point));
    let only_accesses = |&op: &Op| {
        let is_access = matches!(MemRef::of(builder, op), Some(MemRef::CopyOp | MemRef::Load | MemRef::Dim));
        (is_access || Generic::of(builder, op).is_some()) && builder.block_of(op) == builder.block_of(alloc)
    };
    if !others.iter().all(only_accesses) {
        return Vec::new();
    }
    OWNED.mark(builder, alloc);
    deallocs
}

/// The ops that use `buffer` or one of the views that can be raised, without those views.
fn users(ir: &Ir, buffer: Value) -> Vec<Op> {
    let mut users = Vec::new();
    let mut pending = vec![buffer];
    while let Some(value) = pending.pop() {
        for slot in ir.uses(value) {
            if is_raisable_view(ir, slot.op) {
                pending.push(ir.result(slot.op));
            } else {
                users.push(slot.op);
            }
        }
    }
    users
}
