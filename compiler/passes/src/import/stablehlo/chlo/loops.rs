//! Scans and ragged dot products, as loops over slices.

use mlirc_dialects::chlo::{Groups, Ragged, RaggedDot, Scan};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::stablehlo::Stablehlo;
use mlirc_dialects::stablehlo::attributes::dim;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, arith, linalg};
use mlirc_ir::{AffineMap, Attr, Builder, DYNAMIC, Mixed, Result, Type, Value, check};

use super::super::Source;
use super::super::build::{carry_through_nest, cast_to, filled, is_signed, map, number};
use super::super::elementwise::{arithmetic, at_least_f32, convert};
use super::super::signless::signless;
use crate::import::build::take_block;
use crate::import::routines::{require_equal, require_sizes};

/// An offset and a size.
type Range = [Mixed; 2];

fn slice_of(ranges: &[Range]) -> Slice {
    let [offsets, sizes] = [0, 1].map(|at| ranges.iter().map(|range| range[at]).collect());
    Slice { offsets, sizes, strides: vec![1.into(); ranges.len()] }
}

/// The slice that has the `ranges`, and in a further dimension `dim` only the element `at`.
fn layer(ranges: &[Range], dim: usize, at: Value) -> Slice {
    slice_of(&[&ranges[..dim], &[[at.into(), 1.into()]], &ranges[dim..]].concat())
}

fn extract(builder: &mut Builder<'_>, tensor: Value, ranges: &[Range], layer_at: Option<(usize, Value)>) -> Value {
    let ty = builder.ty(tensor).with_shape(&slice_of(ranges).shape());
    let slice = layer_at.map_or_else(|| slice_of(ranges), |(dim, at)| layer(ranges, dim, at));
    builder.extract_slice_as(tensor, &slice, ty)
}

fn whole_but(builder: &mut Builder<'_>, tensor: Value, dim: usize) -> Vec<Range> {
    let mut ranges: Vec<Range> = builder.tensor_sizes(tensor).into_iter().map(|size| [0.into(), size]).collect();
    ranges.remove(dim);
    ranges
}

pub(super) fn scan(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let (op, scan) = (source.op, Scan(source.op));
    let (inputs, inits, along) = (scan.inputs(builder), scan.inits(builder), dim(scan.dimension(builder)));
    let mut types = builder.result_types(op);
    types.truncate(types.len() - inits.len());
    let stated = types.iter().map(|ty| ty.shape()[along]).chain(scan.scan_dim_size(builder).and_then(Attr::as_i64));
    let length = match stated.max().filter(|&length| length != DYNAMIC) {
        Some(length) => length.into(),
        None => builder.tensor_dim(inputs[0], along),
    };
    for &input in &inputs {
        let own = builder.tensor_dim(input, along);
        require_equal(builder, own, length, "'chlo.scan' has an input of length {}, where it needs {}");
    }
    let mut carried = Vec::new();
    for &ty in &types {
        // The body's sizes are not known before it runs. Those of an input are a guess, which the insertion tests.
        let like = inputs.iter().copied().find(|&input| builder.ty(input).shape() == ty.shape());
        let mut sizes = like.map_or_else(
            || Vec::from_iter(ty.shape().iter().map(|&size| size.into())),
            |like| builder.tensor_sizes(like),
        );
        sizes[along] = length;
        check!(
            builder,
            op,
            !sizes.contains(&Mixed::Static(DYNAMIC)),
            "needs outputs that are static or shaped like an input"
        );
        carried.push(builder.tensor_empty(&sizes, ty.element()));
    }
    carried.extend(inits);

    let is_reverse = scan.is_reverse(builder).and_then(Attr::as_bool) == Some(true);
    let [zero, length, one] = [0.into(), length, 1.into()].map(|bound| builder.materialize(bound));
    let mut outcome = Ok(());
    let results = builder.for_loop(zero, length, one, &carried, |builder, step, carried| {
        let last = builder.subi(length, one);
        let at = if is_reverse { builder.subi(last, step) } else { step };
        scan_step(builder, scan, at, carried, types.len()).unwrap_or_else(|error| {
            outcome = Err(error);
            carried.to_vec()
        })
    });
    outcome.map(|()| results)
}

/// The first `outputs` of the `carried` tensors are being stacked.
fn scan_step(
    builder: &mut Builder<'_>,
    scan: Scan,
    at: Value,
    carried: &[Value],
    outputs: usize,
) -> Result<Vec<Value>> {
    let (body, along) = (builder.body(scan.0), dim(scan.dimension(builder)));
    let mut arguments = Vec::new();
    for input in scan.inputs(builder) {
        let ranges = whole_but(builder, input, along);
        arguments.push(extract(builder, input, &ranges, Some((along, at))));
    }
    arguments.extend(&carried[outputs..]);
    let arguments = cast_to(builder, &arguments, &builder.types(builder.args(body)), scan.0)?;
    let mut next = take_block(builder, body, &arguments);
    for (part, &stack) in next.iter_mut().zip(&carried[..outputs]) {
        let ranges = whole_but(builder, stack, along);
        let ty = builder.ty(stack).with_shape(&slice_of(&ranges).shape());
        let cast = builder.tensor_cast(*part, ty);
        *part = builder.insert_slice(cast, stack, &layer(&ranges, along, at));
    }
    cast_to(builder, &next, &builder.types(carried), scan.0)
}

/// What no group covers stays zero, and a group that reaches past the end is cut there.
pub(super) fn ragged_dot(builder: &mut Builder<'_>, source: &Source) -> Result<Value> {
    let ragged = RaggedDot(source.op).ragged(builder)?;
    let [lhs, rhs, group_sizes] = [0, 1, 2].map(|number| source.operands[number]);
    let count = builder.tensor_dim(group_sizes, ragged.size_loops.len());
    let mut rhs_sizes = builder.tensor_sizes(rhs);
    if let Groups::InRhs(dim) = ragged.groups {
        rhs_sizes.remove(dim);
    }
    let mut whole: Vec<Range> = vec![[0.into(); 2]; ragged.contraction.loops];
    let own_sizes = [builder.tensor_sizes(lhs), rhs_sizes].concat();
    ragged.contraction.operands.concat().into_iter().zip(own_sizes).for_each(|(number, size)| whole[number][1] = size);
    let extents = |loops: &[usize]| Vec::from_iter(loops.iter().map(|&number| whole[number][1]));
    let mut rhs_sizes = extents(&ragged.contraction.operands[1]);
    if let Groups::InRhs(dim) = ragged.groups {
        rhs_sizes.insert(dim, count);
    }
    for (operand, sizes) in
        [(lhs, extents(&ragged.contraction.operands[0])), (rhs, rhs_sizes), (group_sizes, extents(&ragged.size_loops))]
    {
        require_sizes(builder, RaggedDot::def().name, operand, &sizes);
    }

    let (result, wide) = (source.result_elements[0], at_least_f32(source.result_elements[0]));
    let mut sizes = extents(&Vec::from_iter(0..ragged.contraction.result_rank));
    if ragged.groups == Groups::InResult {
        sizes.insert(0, count);
    }
    let zero = number(builder, 0, signless(wide));
    let zeros = filled(builder, zero, &sizes);
    let [zero, count, one, length] =
        [0.into(), count, 1.into(), whole[ragged.ragged_loop][1]].map(|size| builder.materialize(size));
    let sums = if ragged.groups == Groups::Nowhere {
        add_group(builder, source, &ragged, &whole, zero, zeros)
    } else {
        carry_through_nest(builder, &extents(&ragged.size_loops), &[], &[zeros], &mut |builder, outer, sums| {
            let ended = builder.for_loop(zero, count, one, &[sums[0], zero], |builder, group, carried| {
                let (sums, start) = (carried[0], carried[1]);
                let size = builder.tensor_extract(group_sizes, &[outer, &[group]].concat());
                let size = builder.convert(size, Type::index(), is_signed(source.operand_elements[2]));
                let (size, left) = (builder.maxsi(size, zero), builder.subi(length, start));
                let size = builder.binary(arith::MinUI::def(), size, left);
                let mut ranges = whole.clone();
                ragged.size_loops.iter().zip(outer).for_each(|(&number, &at)| ranges[number] = [at.into(), 1.into()]);
                ranges[ragged.ragged_loop] = [start.into(), size.into()];
                vec![add_group(builder, source, &ragged, &ranges, group, sums), builder.addi(start, size)]
            });
            vec![ended[0]]
        })[0]
    };
    Ok(map(builder, &[sums], signless(result), |builder, x| convert(builder, x[0], wide, result)))
}

/// Adds the products within `ranges`, one for each loop, to `sums`.
fn add_group(
    builder: &mut Builder<'_>,
    source: &Source,
    ragged: &Ragged,
    ranges: &[Range],
    group: Value,
    sums: Value,
) -> Value {
    let contraction = &ragged.contraction;
    let rhs_layer = if let Groups::InRhs(dim) = ragged.groups { Some((dim, group)) } else { None };
    let factors = [(0, None), (1, rhs_layer)].map(|(side, layer_at): (usize, _)| {
        let ranges: Vec<Range> = contraction.operands[side].iter().map(|&number| ranges[number]).collect();
        extract(builder, source.operands[side], &ranges, layer_at)
    });
    let (own, has_layer) = (&ranges[..contraction.result_rank], ragged.groups == Groups::InResult);
    let part = extract(builder, sums, own, has_layer.then_some((0, group)));
    let loops = contraction.operands.iter().cloned().chain([Vec::from_iter(0..own.len())]);
    let maps = loops.map(|loops| AffineMap::projection(contraction.loops, loops)).collect();
    let reductions: Vec<bool> = (0..contraction.loops).map(|number| number >= own.len()).collect();
    let wide = at_least_f32(source.result_elements[0]);
    let generic = linalg::build_generic(builder, &factors, &[part], maps, &reductions, |builder, x| {
        let widened = [0, 1].map(|side| convert(builder, x[side], source.operand_elements[side], wide));
        let term = arithmetic(builder, Stablehlo::Multiply, &widened, wide);
        vec![arithmetic(builder, Stablehlo::Add, &[x[2], term], wide)]
    });
    let part = builder.result(generic);
    builder.insert_slice(part, sums, &if has_layer { layer(own, 0, group) } else { slice_of(own) })
}
