//! Pad fusion: moves a `tensor.pad` into the kernels that read it, where it becomes a test on indices and takes no memory.
//!
//! ```text
//! %p = tensor.pad %x; mlirc.kernel ins(%p) { ... }   =>   mlirc.kernel ins(%x) { tensor.pad; ... }
//! ```
//!
//! A register tile reads each element of its rows many times, so for a contraction a padded copy costs less than tests.

use mlirc_dialects::Build;
use mlirc_dialects::linalg::{Destination, Kernel, KernelKind};
use mlirc_dialects::tensor::{CollapseShape, Dim, ExpandShape, Pad, TensorBuild};
use mlirc_dialects::views::Slice;
use mlirc_ir::{Builder, InsertPoint, Ir, Mixed, Op, Result, Use, Value};
use mlirc_transform::Context;
use mlirc_transform::index::add;
use mlirc_transform::simplify::dce;

use super::kernels::{can_be_kernel, is_nested, wrap_in_kernel};
use super::reshapes::sole_producer;
use super::unit_dims::{groups, squeezed};
use super::{as_structured, is_tensor_generic, unfused_ops};
use crate::Tuning;
use crate::structure::Contraction;

pub fn fold_pads(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let tuning = Tuning::of(context);
    for function in ir.functions(root) {
        let ops = unfused_ops(ir, function);
        if !ops.iter().any(|&op| is_tensor_generic(ir, op) || Kernel::of(ir, op).is_some()) {
            continue;
        }
        let pads: Vec<Pad> = ops.into_iter().filter_map(|op| Pad::of(ir, op)).collect();
        for &pad in &pads {
            if should_fold(ir, pad, tuning) {
                fold_into_readers(ir, pad);
                context.remark(ir.loc(pad.0), || "folded into the indexing of the ops that read it".into());
            } else if let Some(origin) = shared_origin(ir, pad) {
                read_from_padded(ir, pad, origin);
            }
        }
        if !pads.is_empty() {
            dce(ir, function);
        }
    }
    Ok(())
}

fn should_fold(ir: &Ir, pad: Pad, tuning: Tuning<'_>) -> bool {
    let all_can_test = |readers: Vec<Use>| readers.into_iter().all(|slot| can_test_indices(ir, slot, tuning));
    pad.nofold(ir).is_none()
        && pad.uniform_value(ir).is_some()
        && has_cheap_tests(ir, pad, tuning)
        && !is_computed_in_place(ir, pad)
        && readers(ir, pad).is_some_and(all_can_test)
}

fn fold_into_readers(ir: &mut Ir, pad: Pad) {
    fold_dim_ops(ir, pad);
    while let Some(slot) = readers(ir, pad).and_then(|readers| readers.first().copied()) {
        match Kernel::of(ir, slot.op) {
            Some(_) => move_inside(ir, pad, slot),
            None => wrap_in_kernel(ir, &[slot.op], KernelKind::Single, None),
        }
    }
}

/// The result that `pad` surrounds, give or take dimensions of size one, if other kernels read it too.
fn shared_origin(ir: &Ir, pad: Pad) -> Option<Value> {
    let source = pad.source(ir);
    let ty = ir.ty(source);
    let adds_ones = |&origin: &Value| ir.ty(origin).shape() == squeezed(ty) && ir.uses(source).len() == 1;
    let origin = ExpandShape::defining(ir, source).map(|expand| expand.source(ir)).filter(adds_ones).unwrap_or(source);
    let producer = Destination::of(ir, ir.defining_op(origin)?)?.op;
    let widths = [pad.low_padding(ir), pad.high_padding(ir)].concat();
    let is_kernel_input =
        |slot: &&Use| Destination::of(ir, slot.op).is_some_and(|reader| (slot.index as usize) < reader.inputs.len());
    let readers = ir.uses(origin).iter().filter(is_kernel_input).count();
    let suits = pad.nofold(ir).is_none()
        && ir.constant(pad.uniform_value(ir)?).is_some()
        && ty.has_static_shape()
        && widths.iter().all(|width| width.known(ir) >= Some(0))
        && ir.block_of(producer) == ir.block_of(pad.0)
        && readers > 0
        && readers + 1 == ir.uses(origin).len();
    suits.then_some(origin)
}

/// Pads `origin` as soon as it is made, and has its other readers take a slice. It is then computed inside its border.
fn read_from_padded(ir: &mut Ir, pad: Pad, origin: Value) {
    let source = pad.source(ir);
    let link = if source == origin { pad.0 } else { ir.defining_op(source).expect("it expands the origin") };
    let readers: Vec<Use> = ir.uses(origin).iter().copied().filter(|slot| slot.op != link).collect();
    let known = |widths: Vec<Mixed>| -> Vec<Mixed> {
        widths.iter().map(|width| Mixed::Static(width.known(ir).expect("it was checked"))).collect()
    };
    let [low, high] = [pad.low_padding(ir), pad.high_padding(ir)].map(known);
    let padding = pad.uniform_value(ir).and_then(|value| ir.constant(value)).expect("it was checked");
    let producer = ir.defining_op(origin).expect("it was checked");
    let [inner, outer, whole] = [origin, source, pad.result(ir)].map(|value| ir.ty(value));
    let sizes = Mixed::merge(outer.shape(), &[]);

    let builder = &mut Builder::after(ir, producer);
    let expanded = if inner == outer { origin } else { builder.tensor_expand(origin, &groups(outer), &sizes) };
    let padding = builder.literal(padding);
    let padded = builder.tensor_pad(expanded, &low, &high, padding);
    let inside = builder.extract_slice_as(padded, &Slice::dense(&low, &sizes), inner);
    let padded = builder.tensor_cast(padded, whole);
    readers.into_iter().for_each(|slot| ir.set_operand(slot.op, slot.index as usize, inside));
    ir.replace_op(pad.0, &[padded]);
}

/// Along the last dimension some lanes of a vector are padding, which takes a masked load.
fn has_cheap_tests(ir: &Ir, pad: Pad, tuning: Tuning<'_>) -> bool {
    let is_zero = |widths: Vec<Mixed>| widths.last().is_none_or(|width| width.known(ir) == Some(0));
    (is_zero(pad.low_padding(ir)) && is_zero(pad.high_padding(ir)))
        || tuning.can_mask(ir.ty(pad.result(ir)).element().bits().unwrap_or(32))
}

/// The ops that read the elements of a padded tensor, as it is or without its dimensions of size one.
fn readers(ir: &Ir, pad: Pad) -> Option<Vec<Use>> {
    let mut found = Vec::new();
    for &slot in ir.uses(pad.result(ir)) {
        if Destination::of(ir, slot.op).is_some() {
            found.push(slot);
        } else if let Some(collapse) =
            CollapseShape::of(ir, slot.op).filter(|&collapse| only_drops_ones(ir, pad, collapse))
        {
            found.extend(ir.uses(collapse.result(ir)));
        } else if measured_dim(ir, slot.op).is_none() {
            return None;
        }
    }
    Some(found)
}

fn only_drops_ones(ir: &Ir, pad: Pad, collapse: CollapseShape) -> bool {
    let whole = ir.ty(pad.result(ir));
    let source = ir.ty(pad.source(ir));
    let low = pad.low_padding(ir);
    // A dimension of size one may also be all padding, or what cropping left.
    let is_unpadded = |dim: usize| source.shape()[dim] == 1 && low[dim].known(ir) == Some(0);
    ir.ty(collapse.result(ir)).shape() == squeezed(whole)
        && (0..whole.rank()).all(|dim| whole.shape()[dim] != 1 || is_unpadded(dim))
}

/// Which dimension `op` asks for, if it is a `tensor.dim`.
fn measured_dim(ir: &Ir, op: Op) -> Option<usize> {
    let dim = Dim::of(ir, op)?;
    usize::try_from(ir.constant_int(dim.index(ir))?).ok().filter(|&number| number < ir.ty(dim.source(ir)).rank())
}

/// Then the bufferizer has the source written inside its border, and nothing is copied.
fn is_computed_in_place(ir: &Ir, pad: Pad) -> bool {
    let producer = sole_producer(ir, pad.source(ir));
    producer.is_some_and(|op| Destination::of(ir, op).is_some() && ir.block_of(op) == ir.block_of(pad.0))
}

fn can_test_indices(ir: &Ir, reader: Use, tuning: Tuning<'_>) -> bool {
    let is_input = |slot: &Use| (slot.index as usize) < ir.operand_group(slot.op, 0).len();
    if let Some(kernel) = Kernel::of(ir, reader.op) {
        let inner_uses = ir.uses(ir.args(ir.body(reader.op))[reader.index as usize]);
        return !matches!(kernel.kernel_kind(ir), KernelKind::Contraction | KernelKind::Attention)
            && is_input(&reader)
            && inner_uses.iter().all(|slot| is_tensor_generic(ir, slot.op) && is_input(slot));
    }
    if !is_tensor_generic(ir, reader.op) || is_nested(ir, reader.op) || !is_input(&reader) {
        return false;
    }
    // As a kernel, a broadcast would no longer be a fresh start for the sum that writes to it.
    let starts_a_sum =
        |&result: &Value| ir.uses(result).iter().any(|slot| is_tensor_generic(ir, slot.op) && !is_input(slot));
    let generic = as_structured(ir, reader.op);
    !ir.results(reader.op).iter().any(starts_a_sum)
        && can_be_kernel(ir, &generic)
        && Contraction::for_tiling(ir, &generic, tuning).is_none()
}

/// A `tensor.dim` would keep the pad alive.
fn fold_dim_ops(ir: &mut Ir, pad: Pad) {
    for slot in ir.uses(pad.result(ir)).to_vec() {
        let Some(dim) = measured_dim(ir, slot.op) else { continue };
        let source = pad.source(ir);
        let widths = [pad.low_padding(ir)[dim], pad.high_padding(ir)[dim]];
        let builder = &mut Builder::before(ir, pad.0);
        let size = builder.tensor_dim(source, dim);
        let size = widths.into_iter().fold(size, |size, width| add(builder, size, width));
        let size = builder.materialize(size);
        ir.replace_op(slot.op, &[size]);
    }
}

/// The kernel takes the source instead, and pads it first.
fn move_inside(ir: &mut Ir, pad: Pad, slot: Use) {
    let body = ir.body(slot.op);
    let whole = ir.ty(pad.result(ir));
    let argument = ir.args(body)[slot.index as usize];
    let mut source = pad.source(ir);
    let padded = ir.ty(argument);
    let uses = ir.uses(argument).to_vec();
    let [mut low, mut high] = [pad.low_padding(ir), pad.high_padding(ir)];
    if padded != whole {
        source = Builder::before(ir, slot.op).tensor_collapse(source, &groups(whole));
        for widths in [&mut low, &mut high] {
            let mut sizes = whole.shape().iter();
            widths.retain(|_| sizes.next() != Some(&1));
        }
    }
    ir.set_operand(slot.op, slot.index as usize, source);
    ir.set_type(argument, ir.ty(source));
    let start = InsertPoint::start(ir, body);
    let loc = ir.loc(pad.0);
    let builder = &mut Builder::new(ir, start, loc);
    let value = pad.uniform_value_here(builder).expect("it was checked");
    let inner = builder.tensor_pad(argument, &low, &high, value);
    ir.set_type(inner, padded);
    uses.into_iter().for_each(|slot| ir.set_operand(slot.op, slot.index as usize, inner));
}
