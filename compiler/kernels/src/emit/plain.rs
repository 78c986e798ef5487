//! The reference lowering: a structured op as the loops that define it, and a kernel as its ops in turn.
//!
//! This is all that `-O0` does, and what any op or kernel falls back on.

use mlirc_dialects::Build;
use mlirc_dialects::affine::AffineBuild;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::linalg::{Index, Kernel, Structured};
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::{Empty, Pad};
use mlirc_ir::{AffineMap, Builder, Mapping, Mixed, Value};

pub(super) fn emit_loops(builder: &mut Builder<'_>, op: &Structured) {
    emit_mapped_loops(builder, op, &Mapping::default());
}

/// Gives each tensor of the body a whole buffer of its own, and writes the outputs last.
/// `None` if the body does something to a tensor that fusion never puts in a kernel.
pub(super) fn emit_kernel(builder: &mut Builder<'_>, kernel: Kernel) -> Option<()> {
    let body = builder.body(kernel.0);
    let terminator = builder.terminator(body);
    let mut mapping = Mapping::of(builder.args(body), builder.operands(kernel.0));
    for op in builder.ops(body).filter(|&op| op != terminator).collect::<Vec<_>>() {
        if builder.captures(op).into_iter().any(|value| builder.ty(value).is_tensor()) {
            return None;
        }
        if let Some(empty) = Empty::of(builder, op) {
            let ty = builder.ty(builder.result(op));
            let sizes = Mixed::merge(ty.shape(), &mapping.get_all(&empty.sizes(builder)));
            let buffer = builder.owned_alloc(&sizes, ty.element());
            mapping.set(builder.result(op), buffer);
        } else if let Some(pad) = Pad::of(builder, op) {
            let buffer = emit_pad(builder, pad, &mapping)?;
            mapping.set(builder.result(op), buffer);
        } else if let Some(stage) = Structured::of(builder, op) {
            emit_stage(builder, stage, &mut mapping)?;
        } else if builder.operands(op).iter().chain(builder.results(op)).any(|&value| builder.ty(value).is_tensor()) {
            return None;
        } else {
            builder.clone_op(op, &mut mapping);
        }
    }
    // An operand that is yielded as it is could be overwritten before it is read.
    if builder.operands(terminator).iter().any(|value| builder.args(body).contains(value)) {
        return None;
    }
    for (result, output) in mapping.get_all(builder.operands(terminator)).into_iter().zip(kernel.outputs(builder)) {
        copy_elements(builder, result, output);
    }
    Some(())
}

fn emit_stage(builder: &mut Builder<'_>, stage: Structured, mapping: &mut Mapping) -> Option<()> {
    let inputs = mapping.get_all(&stage.inputs);
    let starts = mapping.get_all(&stage.outputs);
    if inputs.iter().chain(&starts).any(|&value| builder.ty(value).is_tensor()) {
        return None;
    }
    if builder.results(stage.op).is_empty() {
        emit_mapped_loops(builder, &Structured { inputs, outputs: starts, ..stage }, mapping);
        return Some(());
    }
    let mut outputs = Vec::new();
    for (number, &start) in starts.iter().enumerate() {
        let sizes = builder.memref_dims(start);
        let element = builder.ty(start).element();
        let output = builder.owned_alloc(&sizes, element);
        if stage.reads_output(builder, number) {
            copy_elements(builder, start, output);
        }
        outputs.push(output);
    }
    mapping.set_all(builder.results(stage.op), &outputs);
    emit_mapped_loops(builder, &Structured { inputs, outputs, ..stage }, mapping);
    Some(())
}

/// Tests each index, since a negative width crops the source.
fn emit_pad(builder: &mut Builder<'_>, pad: Pad, mapping: &Mapping) -> Option<Value> {
    let source = mapping.get(pad.source(builder));
    let padding = mapping.get(pad.uniform_value_here(builder)?);
    if !builder.ty(source).is_memref() {
        return None;
    }
    let [low, high] = [pad.low_padding(builder), pad.high_padding(builder)].map(|widths| -> Vec<Value> {
        widths.into_iter().map(|width| mapping.get(builder.materialize(width))).collect()
    });
    let source_sizes = size_values(builder, source);
    let mut sizes = Vec::new();
    for dim in 0..source_sizes.len() {
        let widths = builder.addi(low[dim], high[dim]);
        sizes.push(builder.addi(source_sizes[dim], widths));
    }
    let element = builder.ty(source).element();
    let mixed = |&size: &Value| builder.constant_int(size).filter(|&size| size >= 0).map_or(size.into(), Mixed::Static);
    let shape: Vec<Mixed> = sizes.iter().map(mixed).collect();
    let padded = builder.owned_alloc(&shape, element);
    builder.for_nest(&sizes, |builder, position| {
        let mut is_inside = builder.bool(true);
        let mut indices = Vec::new();
        for dim in 0..position.len() {
            let index = builder.subi(position[dim], low[dim]);
            let is_in_range = builder.cmpi(IntPredicate::Ult, index, source_sizes[dim]);
            is_inside = builder.andi(is_inside, is_in_range);
            indices.push(index);
        }
        builder.store(padding, padded, position);
        builder.if_then(is_inside, |builder| {
            let value = builder.load(source, &indices);
            builder.store(value, padded, position);
        });
    });
    Some(padded)
}

fn size_values(builder: &mut Builder<'_>, memref: Value) -> Vec<Value> {
    builder.memref_dims(memref).into_iter().map(|size| builder.materialize(size)).collect()
}

fn copy_elements(builder: &mut Builder<'_>, from: Value, to: Value) {
    let sizes = size_values(builder, to);
    builder.for_nest(&sizes, |builder, position| {
        let value = builder.load(from, position);
        builder.store(value, to, position);
    });
}

/// `captured` gives the values that the body uses from outside.
fn emit_mapped_loops(builder: &mut Builder<'_>, op: &Structured, captured: &Mapping) {
    let extent = |dim| {
        let (operand, at) = op.extent_source(builder, dim);
        let size = builder.memref_dim(operand, at);
        builder.materialize(size)
    };
    let extents: Vec<Value> = (0..op.loops()).map(extent).collect();
    builder.for_nest(&extents, |builder, counters| {
        let indices = |builder: &mut Builder<'_>, map: &AffineMap| -> Vec<Value> {
            map.results.iter().map(|&index| builder.affine_expr(index, counters, &[])).collect()
        };
        let mut mapping = captured.clone();
        for ((operand, map), argument) in op.operands().zip(&op.maps).zip(builder.args(op.body).to_vec()) {
            if !builder.ty(operand).is_memref() {
                mapping.set(argument, operand);
            } else if builder.is_used(argument) {
                let at = indices(builder, map);
                mapping.set(argument, builder.load(operand, &at));
            }
        }
        let terminator = builder.terminator(op.body);
        for inner in builder.ops(op.body).filter(|&inner| inner != terminator).collect::<Vec<_>>() {
            match Index::of(builder, inner) {
                Some(index) => mapping.set(index.result(builder), counters[index.position(builder)]),
                None => _ = builder.clone_op(inner, &mut mapping),
            }
        }
        for ((&output, map), value) in op.outputs.iter().zip(op.output_maps()).zip(mapping.get_all(op.yielded(builder)))
        {
            let at = indices(builder, map);
            builder.store(value, output, &at);
        }
    });
}
