//! Tests that the sizes of operands agree, and that casts tell the truth.

use mlirc_dialects::affine::AffineBuild;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::bufferization::Materialize;
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::linalg::relayout::Softmax;
use mlirc_dialects::memref::{self, MemRef, MemRefBuild};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::{self, Tensor, TensorBuild};
use mlirc_dialects::views::{self, Slice};
use mlirc_dialects::{Build, eh};
use mlirc_ir::{Attr, DYNAMIC, Ir, Mixed, Op, Type, Value, traits};

use super::Guard;

pub(super) fn check(guard: &mut Guard<'_>) {
    let (ir, op) = (&*guard.builder, guard.op);
    let operands = ir.operands(op).to_vec();
    match (MemRef::of(ir, op), Tensor::of(ir, op)) {
        (Some(MemRef::Cast), _) | (_, Some(Tensor::Cast)) => cast(guard, operands[0], ir.ty(ir.result(op))),
        (Some(MemRef::Alloc | MemRef::Alloca), _) | (_, Some(Tensor::Empty | Tensor::Generate)) => {
            for size in ir.operand_group(op, 0).to_vec() {
                guard.forbid(size.into(), IntPredicate::Slt, Mixed::Static(0), None, "is given the negative size {}");
            }
        }
        (Some(MemRef::CopyOp), _) => same_sizes(guard, &operands, None),
        (Some(MemRef::ExpandShape), _) | (_, Some(Tensor::ExpandShape)) => expansion(guard, operands[0]),
        (Some(MemRef::Reshape), _) | (_, Some(Tensor::Reshape)) => reshape(guard, operands[0], operands[1]),
        (_, Some(Tensor::Concat)) => concatenation(guard, &operands),
        (_, Some(Tensor::Pad)) => padding(guard, operands[0]),
        (_, Some(Tensor::InsertSlice | Tensor::ParallelInsertSlice)) => inserted_part(guard, operands[0]),
        _ if let Some(structured) = Structured::of(ir, op) => loop_nest(guard, &structured),
        _ if needs_one_shape(ir, op) => same_sizes(guard, &operands, None),
        _ => {}
    }
}

/// A choice between two whole tensors, by one `i1`, takes any sizes.
fn needs_one_shape(ir: &Ir, op: Op) -> bool {
    let is_array = |&value: &Value| ir.ty(value).is_tensor() || ir.ty(value).is_memref();
    (ir.has_trait(op, traits::ELEMENTWISE) || Materialize::of(ir, op).is_some() || Softmax::of(ir, op).is_some())
        && ir.operands(op).first().is_some_and(is_array)
}

fn same_sizes(guard: &mut Guard<'_>, arrays: &[Value], except: Option<i64>) {
    let Some(&first) = arrays.iter().find(|&&array| !guard.builder.ty(array).is_unranked()) else {
        return arrays.windows(2).for_each(|pair| same_unranked_sizes(guard, [pair[0], pair[1]]));
    };
    for &other in arrays.iter().filter(|&&other| other != first) {
        let (rank, other_rank) = (guard.rank(first), guard.rank(other));
        guard.require_equal(rank, other_rank, "has operands of the ranks {} and {}");
        for dim in (0..guard.builder.ty(first).rank()).filter(|&dim| except != Some(dim as i64)) {
            let (size, other_size) = (guard.size(first, dim), guard.size(other, dim));
            guard.require_equal(
                size,
                other_size,
                &format!("has operands of the sizes {{}} and {{}} in dimension {dim}"),
            );
        }
    }
}

fn same_unranked_sizes(guard: &mut Guard<'_>, arrays: [Value; 2]) {
    let [rank, other_rank] = arrays.map(|array| guard.rank(array));
    guard.require_equal(rank, other_rank, "has operands of the ranks {} and {}");
    let builder = &mut guard.builder;
    let message = Attr::string(format!("'{}' has operands of the sizes {{}} and {{}}", builder.name(guard.op)));
    let (zero, rank, one) = (builder.index(0), builder.materialize(rank), builder.index(1));
    builder.for_range(zero, rank, one, |builder, dim| {
        let sizes = arrays.map(|array| {
            let def = if builder.ty(array).is_memref() { memref::Dim::def() } else { tensor::Dim::def() };
            builder.simple(def, &[array, dim], Type::index())
        });
        let differ = builder.cmpi(IntPredicate::Ne, sizes[0], sizes[1]);
        builder.if_then(differ, |builder| _ = eh::Fail::build(builder, &sizes, message));
    });
}

fn cast(guard: &mut Guard<'_>, source: Value, to: Type) {
    if to.is_unranked() {
        return;
    }
    let rank = guard.rank(source);
    guard.require_equal(rank, Mixed::Static(to.rank() as i64), "is given something of rank {}, but its type says {}");
    let sizes: Vec<Mixed> = (0..to.rank()).map(|dim| guard.size(source, dim)).collect();
    for (dim, &promised) in to.shape().iter().enumerate().filter(|entry| *entry.1 != DYNAMIC) {
        guard.require_equal(
            sizes[dim],
            promised.into(),
            &format!("is given the size {{}} in dimension {dim}, but its type says {{}}"),
        );
    }
    let from = guard.builder.ty(source);
    let keeps_layout = !from.is_unranked() && from.layout() == to.layout();
    if let Some((strides, offset)) =
        to.strides_and_offset().filter(|_| !keeps_layout && (from.is_unranked() || from.strides_and_offset().is_some()))
    {
        layout(guard, source, to, &sizes, &strides, offset);
    }
}

fn layout(guard: &mut Guard<'_>, source: Value, to: Type, sizes: &[Mixed], strides: &[i64], offset: i64) {
    let (rank, unknown) = (to.rank(), vec![DYNAMIC; to.rank()]);
    let general = guard.builder.memref_cast(source, to.with_shape(&unknown).with_strides(&unknown, DYNAMIC));
    let indices = vec![Type::index(); rank];
    let metadata = memref::ExtractStridedMetadata::build(
        &mut guard.builder,
        general,
        to.with_shape(&[]),
        Type::index(),
        &indices,
        &indices,
    );
    let (found, has_elements) = (guard.builder.results(metadata.0).to_vec(), guard.none_is_zero(sizes));
    if offset != DYNAMIC {
        guard.forbid(
            found[1].into(),
            IntPredicate::Ne,
            offset.into(),
            has_elements,
            "is given the offset {}, but its type says {}",
        );
    }
    for dim in (0..rank).filter(|&dim| strides[dim] != DYNAMIC || to.layout().is_none()) {
        let promised =
            if to.layout().is_none() { guard.product(sizes[dim + 1..].iter().copied()) } else { strides[dim].into() };
        // The stride of a dimension with one element is never used.
        let gaps = guard.last_of(0.into(), sizes[dim], 1.into());
        let matters = guard.none_is_zero(&[sizes, &[gaps.into()]].concat());
        let message = format!("is given the stride {{}} in dimension {dim}, but its type says {{}}");
        guard.forbid(found[2 + rank + dim].into(), IntPredicate::Ne, promised, matters, &message);
    }
}

/// The sum of `parts` is the size of the result in `dim`, which its type may state.
fn result_size(guard: &mut Guard<'_>, dim: usize, parts: &[Mixed]) {
    let stated = guard.builder.ty(guard.builder.result(guard.op)).shape()[dim];
    if stated == DYNAMIC {
        return;
    }
    let mut size = guard.builder.index(0);
    for &part in parts {
        let part = guard.builder.materialize(part);
        size = guard.builder.addi(size, part);
    }
    let message = format!("makes the size {{}} in dimension {dim}, but its type says {{}}");
    guard.require_equal(size.into(), stated.into(), &message);
}

fn concatenation(guard: &mut Guard<'_>, inputs: &[Value]) {
    let joined = tensor::Concat(guard.op).dim(&guard.builder).as_i64();
    same_sizes(guard, inputs, joined);
    for dim in 0..guard.builder.ty(inputs[0]).rank() {
        let counted = if joined == Some(dim as i64) { inputs } else { &inputs[..1] };
        let parts: Vec<Mixed> = counted.iter().map(|&input| guard.size(input, dim)).collect();
        result_size(guard, dim, &parts);
    }
}

fn padding(guard: &mut Guard<'_>, source: Value) {
    let pad = tensor::Pad(guard.op);
    let (low, high) = (pad.low_padding(&guard.builder), pad.high_padding(&guard.builder));
    for dim in 0..low.len() {
        let inner = guard.size(source, dim);
        result_size(guard, dim, &[low[dim], inner, high[dim]]);
    }
}

fn expansion(guard: &mut Guard<'_>, source: Value) {
    let sizes = views::mixed_list(&guard.builder, guard.op, "output_shape", "static_output_shape");
    for (dim, group) in
        guard.builder.attr(guard.op, "reassociation").map(views::reassociation).unwrap_or_default().iter().enumerate()
    {
        let (size, product) = (guard.size(source, dim), guard.product(group.iter().map(|&part| sizes[part])));
        guard.require_equal(size, product, &format!("splits dimension {dim}, of size {{}}, into {{}} elements"));
    }
}

fn reshape(guard: &mut Guard<'_>, source: Value, list: Value) {
    let (from, to) = (guard.builder.ty(source), guard.builder.ty(guard.builder.result(guard.op)));
    if from.is_unranked() || to.is_unranked() {
        return;
    }
    let listed = |dim: usize| {
        let at = [guard.builder.index(dim as i64)];
        let size =
            if from.is_memref() { guard.builder.load(list, &at) } else { guard.builder.tensor_extract(list, &at) };
        Mixed::from(guard.builder.convert(size, Type::index(), true))
    };
    let new: Vec<Mixed> = (0..to.rank()).map(listed).collect();
    for (dim, &size) in new.iter().enumerate() {
        result_size(guard, dim, &[size]);
    }
    let old: Vec<Mixed> = (0..from.rank()).map(|dim| guard.size(source, dim)).collect();
    let (old, new) = (guard.product(old), guard.product(new));
    guard.require_equal(old, new, "reshapes {} elements into {}");
}

fn inserted_part(guard: &mut Guard<'_>, part: Value) {
    let slice = Slice::of(&guard.builder, guard.op);
    let Some(dropped) = views::dropped_dims(&slice.shape(), guard.builder.ty(part).shape()) else { return };
    for (dim, room) in views::without_dropped(&slice.sizes, &dropped).into_iter().enumerate() {
        let size = guard.size(part, dim);
        guard.require_equal(size, room, &format!("puts {{}} elements of dimension {dim} into a slice of {{}}"));
    }
}

/// An index that is no plain loop is tested where it is least and greatest; if it is not linear, in the
/// first and the last iteration.
fn loop_nest(guard: &mut Guard<'_>, nest: &Structured) {
    let sources: Vec<_> = (0..nest.loops()).map(|dim| nest.extent_source(&guard.builder, dim)).collect();
    let extents: Vec<Mixed> = sources.iter().map(|&(operand, dim)| guard.size(operand, dim)).collect();
    for (number, (operand, map)) in nest.operands().zip(&nest.maps).enumerate() {
        for (dim, &index) in map.results.iter().enumerate() {
            let Some(own) = index.as_dim() else {
                let (runs, first) = (guard.none_is_zero(&extents), vec![guard.builder.index(0); extents.len()]);
                let last: Vec<Value> =
                    extents.iter().map(|&extent| guard.last_of(0.into(), extent, 1.into())).collect();
                let mut corners = [first, last];
                let [least, greatest] = &mut corners;
                let factors = index.linear(extents.len(), 0).map(|sum| sum.coefficients).unwrap_or_default();
                for at in (0..factors.len()).filter(|&at| factors[at] < 0) {
                    std::mem::swap(&mut least[at], &mut greatest[at]);
                }
                for corner in corners {
                    let index = guard.builder.affine_expr(index, &corner, &[]);
                    guard.require_inside(index, operand, dim, runs);
                }
                continue;
            };
            if sources[own] != (operand, dim) {
                let size = guard.size(operand, dim);
                let message = format!(
                    "has the size {{}} in dimension {dim} of operand #{number}, but another operand has {{}} there"
                );
                guard.require_equal(size, extents[own], &message);
            }
        }
    }
}
