//! Gathers, scatters and scans.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::{Gather, Scatter, TensorBuild};
use mlirc_dialects::tm_tensor::Scan;
use mlirc_dialects::vector::{self, VectorBuild};
use mlirc_ir::{Builder, Mapping, Mixed, Op, Type, Value};
use mlirc_transform::index::linearize;

use super::build::{carry_through_nest, tabulate};

/// Where in a tensor of rank `rank` the element at `indices` of its slices lies. `coordinates` gives
/// its dimensions `dims`, which the slices keep with size 1 or leave out.
fn position(builder: &mut Builder<'_>, rank: usize, coordinates: Value, dims: &[i64], indices: &[Value]) -> Vec<Value> {
    let (batch, within) = indices.split_at(builder.ty(coordinates).rank() - 1);
    let index = |dim: usize| match dims.binary_search(&(dim as i64)) {
        Ok(number) => {
            let number = builder.index(number as i64);
            let coordinate = builder.tensor_extract(coordinates, &[batch, &[number]].concat());
            builder.convert(coordinate, Type::index(), true)
        }
        Err(skipped) => within[if within.len() == rank { dim } else { dim - skipped }],
    };
    (0..rank).map(index).collect()
}

pub(super) fn gather(builder: &mut Builder<'_>, gather: Gather) -> Value {
    let source = gather.source(builder);
    let coordinates = gather.indices(builder);
    let dims = gather.gather_dims(builder).ints();
    let ty = builder.ty(gather.result(builder));
    let whole = builder.tensor_sizes(source);
    let mut sizes = builder.tensor_sizes(coordinates);
    sizes.pop();
    let kept = (sizes.len() + whole.len() == ty.rank()).then_some(Mixed::Static(1));
    sizes.extend((0..).zip(&whole).filter_map(|(dim, &size)| if dims.contains(&dim) { kept } else { Some(size) }));
    tabulate(builder, &sizes, ty, |builder, indices| {
        let position = position(builder, whole.len(), coordinates, dims, indices);
        builder.tensor_extract(source, &position)
    })
}

pub(super) fn scatter(builder: &mut Builder<'_>, scatter: Scatter) -> Value {
    let source = scatter.source(builder);
    let dest = scatter.dest(builder);
    let coordinates = scatter.indices(builder);
    let sizes = builder.tensor_sizes(source);
    let dims = scatter.scatter_dims(builder).ints();
    let rank = builder.ty(dest).rank();
    carry_through_nest(builder, &sizes, &[], &[dest], &mut |builder, indices, dest| {
        let element = builder.tensor_extract(source, indices);
        let position = position(builder, rank, coordinates, dims, indices);
        vec![builder.tensor_insert(element, dest[0], &position)]
    })[0]
}

pub(super) fn scan(builder: &mut Builder<'_>, scan: Scan) -> Vec<Value> {
    let input = scan.inputs(builder)[0];
    let outputs = scan.outputs(builder);
    let body = builder.body(scan.0);
    let dim = scan.dimension(builder).as_i64().unwrap_or(0) as usize;
    let is_inclusive = scan.inclusive(builder).as_bool() == Some(true);
    let mut rows = builder.tensor_sizes(input);
    let length = builder.materialize(rows.remove(dim));
    let zero = builder.index(0);
    let one = builder.index(1);
    let has_elements = builder.cmpi(IntPredicate::Sgt, length, zero);
    let scan_row = &mut |builder: &mut Builder<'_>, row: &[Value], outputs: &[Value]| {
        let at = |index: Value| [&row[..dim], &[index], &row[dim..]].concat();
        let first = if is_inclusive {
            builder.tensor_extract(input, &at(zero))
        } else {
            builder.tensor_extract(outputs[1], row)
        };
        let started = builder.tensor_insert(first, outputs[0], &at(zero));
        let ended = builder.for_loop(one, length, one, &[started, first], |builder, index, carried| {
            let from = if is_inclusive { index } else { builder.subi(index, one) };
            let element = builder.tensor_extract(input, &at(from));
            let next = builder.clone_body(body, &mut Mapping::of(builder.args(body), &[carried[1], element]))[0];
            vec![builder.tensor_insert(next, carried[0], &at(index)), next]
        });
        vec![ended[0], builder.tensor_insert(ended[1], outputs[1], row)]
    };
    builder.if_else(
        has_elements,
        |builder| carry_through_nest(builder, &rows, &[], &outputs, scan_row),
        |_| outputs.clone(),
    )
}

/// The offsets of a `vector.gather` or `vector.scatter` count in row-major order, but the buffer of a tensor with
/// several dimensions may have gaps between its rows.
pub(super) fn flatten_lanes(builder: &mut Builder<'_>, op: Op) -> Option<Value> {
    let operands = builder.operands(op).to_vec();
    let [base, ref indices @ .., offsets, mask, lanes] = operands[..] else { return None };
    if !builder.ty(base).is_tensor() || indices.len() < 2 {
        return None;
    }
    let (sizes, groups) = (builder.tensor_sizes(base), [Vec::from_iter(0..indices.len())]);
    let inner_sizes: Vec<Value> = sizes[1..].iter().map(|&size| builder.materialize(size)).collect();
    let start = linearize(builder, indices, &inner_sizes);
    let flat = builder.tensor_collapse(base, &groups);
    if vector::Gather::of(builder, op).is_some() {
        return Some(builder.gather(flat, &[start], offsets, mask, lanes));
    }
    let ty = builder.ty(flat);
    let scatter = vector::Scatter::build(builder, flat, &[start], offsets, mask, lanes, Some(ty), None);
    let written = builder.result(scatter.0);
    Some(builder.tensor_expand(written, &groups, &sizes))
}
