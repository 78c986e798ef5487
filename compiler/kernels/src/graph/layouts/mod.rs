//! Layout assignment: stores the tensors between convolutions with their channels last (NHWC), whatever the source's order.
//!
//! ```text
//! conv -> 16x5x6 -> relu -> 16x5x6 -> conv   =>   conv -> 5x6x16 -> relu -> 5x6x16 -> conv
//! ```
//!
//! A register tile's vectors run along the channels of its output, and the next convolution sums over them. With the
//! channels last, both walk through memory in order, and a depthwise convolution or a pooling fills its vectors however
//! small the image is. Only values that the function makes and uses itself are affected.

mod rewrite;

use std::ops::Range;

use mlirc_dialects::linalg::Structured;
use mlirc_dialects::tensor::{Pad, Tensor};
use mlirc_dialects::views::{self, Slice};
use mlirc_ir::{AffineMap, FxHashMap, FxHashSet, Ir, Op, Result, Use, Value};
use mlirc_transform::Context;
use mlirc_transform::simplify::dce;

use super::constants::ops_by_blob;
use super::{as_structured, is_tensor_generic, unfused_ops};
use crate::Tuning;
use crate::structure::{Contraction, is_regular, is_window_index, static_product};

/// The neighbouring dimensions of a tensor that are moved to its end.
type Channels = Range<usize>;

pub fn move_channels_last(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    // A constant whose bytes no other op holds may be stored in another order instead.
    let sole_constants: FxHashSet<Op> =
        ops_by_blob(ir, root).into_iter().filter(|ops| ops.len() == 1).flatten().collect();
    for function in ir.functions(root) {
        let ops = unfused_ops(ir, function);
        let chosen = choose(ir, &ops, Tuning::of(context));
        if !chosen.is_empty() {
            rewrite::apply(ir, &ops, chosen, &sole_constants, context);
            dce(ir, function);
        }
    }
    Ok(())
}

/// Propagates forwards from each convolution: the results that could have their channels last.
fn find_candidates(ir: &Ir, ops: &[Op], tuning: Tuning<'_>) -> FxHashMap<Value, Channels> {
    let mut candidates = FxHashMap::default();
    for &op in ops {
        let &[result] = ir.results(op) else { continue };
        let Some(channels) = channels_of(ir, op, &candidates, tuning) else { continue };
        let ty = ir.ty(result);
        // An encoding may speak of the dimensions in their order.
        let has_encoding = ty.with_shape(ty.shape()) != ty;
        if !channels.is_empty() && !has_encoding && ty.shape()[channels.end..].iter().any(|&size| size != 1) {
            candidates.insert(result, channels);
        }
    }
    candidates
}

/// Propagates backwards from each user that gains: the candidates that will have their channels last.
fn choose(ir: &Ir, ops: &[Op], tuning: Tuning<'_>) -> FxHashMap<Value, Channels> {
    let mut candidates = find_candidates(ir, ops, tuning);
    let mut chosen: FxHashMap<Value, Channels> = FxHashMap::default();
    for value in ops.iter().rev().filter_map(|&op| ir.results(op).first()) {
        if let Some(channels) = candidates.get(value)
            && ir.uses(*value).iter().any(|&slot| gains(ir, slot, channels, &chosen))
        {
            chosen.extend(candidates.remove_entry(value));
        }
    }
    // Only an elementwise op or a contraction transposes well as it goes.
    for &op in ops.iter().filter(|&&op| is_tensor_generic(ir, op)) {
        let generic = as_structured(ir, op);
        let result = ir.results(op)[0];
        if generic.reductions.contains(&true)
            && generic.inputs.iter().any(|input| chosen.contains_key(input))
            && weights_of(ir, &generic, tuning).is_none()
        {
            chosen.extend(candidates.remove_entry(&result));
        }
    }
    chosen
}

/// Those that the one result of `op` could best have last.
fn channels_of(ir: &Ir, op: Op, known: &FxHashMap<Value, Channels>, tuning: Tuning<'_>) -> Option<Channels> {
    if is_tensor_generic(ir, op) {
        let generic = as_structured(ir, op);
        if !is_regular(ir, &generic) {
            return None;
        }
        let written = &generic.output_maps()[0];
        if let Some(weights) = weights_of(ir, &generic, tuning) {
            // The phases of a transposed convolution index its weights too, but stand apart from the filters.
            let extents = generic.static_extents(ir);
            let loops = written.as_projection()?;
            let runs = loops.split(|&dim| !generic.maps[weights].uses_dim(dim)).filter(|run| !run.is_empty());
            let longest = runs.max_by_key(|run| static_product(run.iter().map(|&dim| extents[dim])))?;
            return positions(written, longest);
        }
        if Contraction::for_tiling(ir, &generic, tuning).is_some() {
            return None;
        }
        let mut inputs = generic.inputs.iter().zip(&generic.maps);
        return inputs.find_map(|(input, map)| positions(written, &loops_along(map, known.get(input)?)?));
    }
    let kind = Tensor::of(ir, op)?;
    let channels = ir.operands(op).iter().find_map(|operand| known.get(operand))?.clone();
    let groups = || ir.attr(op, "reassociation").map(views::reassociation);
    match kind {
        Tensor::Pad => (Pad(op).uniform_value(ir).is_some() && Pad(op).nofold(ir).is_none()).then_some(channels),
        Tensor::Concat => Some(channels),
        Tensor::ExtractSlice => (Slice::of(ir, op).sizes.len() == ir.ty(ir.result(op)).rank()).then_some(channels),
        Tensor::ExpandShape => groups().map(|groups| groups[channels.start][0]..groups[..channels.end].concat().len()),
        Tensor::CollapseShape => {
            let groups = groups()?;
            let first = groups.iter().position(|group| group[0] == channels.start)?;
            Some(first..groups.iter().position(|group| group[0] == channels.end)?)
        }
        _ => None,
    }
}

/// The input that will be laid out in panels, if that does not depend on how the output is stored.
fn weights_of(ir: &Ir, op: &Structured, tuning: Tuning<'_>) -> Option<usize> {
    let is_constant = |input: usize| ir.constant(op.inputs[input]).is_some();
    let packed = Contraction::orientations(ir, op)?.into_iter().find(|contraction| {
        is_constant(contraction.panel.input)
            && !is_constant(contraction.rows.input)
            && contraction.fills_vectors(ir, op, tuning)
    });
    let windowed = || {
        Contraction::for_tiling(ir, op, tuning)
            .filter(|contraction| op.maps[contraction.rows.input].as_projection().is_none())
    };
    packed.or_else(windowed).map(|contraction| contraction.panel.input)
}

/// The loops that index these dimensions, if nothing else does.
fn loops_along(map: &AffineMap, channels: &Channels) -> Option<Vec<usize>> {
    map.results[channels.clone()]
        .iter()
        .filter(|index| index.as_const().is_none())
        .map(|index| index.as_dim())
        .collect()
}

/// Where `loops` stand side by side in `map`.
fn positions(map: &AffineMap, loops: &[usize]) -> Option<Channels> {
    let all = map.as_projection()?;
    let start = all.iter().position(|dim| Some(dim) == loops.first())?;
    all[start..].starts_with(loops).then_some(start..start + loops.len())
}

/// Whether a user runs faster with the channels last, or hands them on to one that does.
fn gains(ir: &Ir, slot: Use, channels: &Channels, chosen: &FxHashMap<Value, Channels>) -> bool {
    let hands_on = ir.results(slot.op).iter().any(|result| chosen.contains_key(result));
    if !is_tensor_generic(ir, slot.op) {
        return hands_on;
    }
    let user = as_structured(ir, slot.op);
    let map = &user.maps[slot.index as usize];
    let Some(loops) = loops_along(map, channels) else { return false };
    let is_summed = loops.last().is_some_and(|&dim| user.reductions[dim]);
    let has_window = map.results.iter().any(|&index| is_window_index(index));
    // A sum over the image whose terms are needed again, as in a normalisation, is better taken row by row.
    let is_pooling = user.reductions.contains(&true) && ir.uses(ir.operand(slot.op, slot.index as usize)).len() == 1;
    if Contraction::matches(ir, &user) { is_summed || has_window } else { hands_on || has_window || is_pooling }
}
