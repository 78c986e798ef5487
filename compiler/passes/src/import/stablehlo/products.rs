//! Dot products and convolutions, as generic ops that the kernel compiler knows for contractions.

use mlirc_dialects::stablehlo::attributes::{ALGORITHM, Contraction, ConvLayout, DotDims, Sliding};
use mlirc_dialects::stablehlo::{DynamicConv, Stablehlo, Transpose};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, linalg};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, DYNAMIC, Ir, Mixed, Type, Value};

use super::Source;
use super::build::{compute, filled, listed_sizes, map, number};
use super::elementwise::{arithmetic, at_least_f32, convert};
use super::layout::{Overcut, Padding, pad, reverse, transpose};
use super::signless::signless;
use super::windows::places;

/// The widest of the types involved. Floats of fewer than 32 bits sum in `f32`, and round once.
fn accumulator(builder: &Builder<'_>, source: &Source) -> Type {
    let algorithm = builder.attr(source.op, "algorithm").and_then(|attr| ALGORITHM.of_attr(attr));
    let asked = algorithm.and_then(|algorithm| algorithm.required("accumulation_type").as_type());
    let result = source.result_elements[0];
    let floats =
        source.operand_elements.iter().copied().chain(asked).filter(|ty| ty.is_float() && !result.is_complex());
    at_least_f32(
        floats.fold(result, |widest, ty| if !widest.is_float() || ty.bits() > widest.bits() { ty } else { widest }),
    )
}

/// Sums the products of `factors` over the loops after those of `sizes`.
fn sum_products(
    builder: &mut Builder<'_>,
    source: &Source,
    factors: &[Value],
    mut maps: Vec<AffineMap>,
    sizes: &[Mixed],
) -> Value {
    let (wide, result, loops) = (accumulator(builder, source), source.result_elements[0], maps[0].dims);
    let zero = number(builder, 0, signless(wide));
    let zeros = filled(builder, zero, sizes);
    maps.push(AffineMap::projection(loops, 0..sizes.len()));
    let reductions: Vec<bool> = (0..loops).map(|dim| dim >= sizes.len()).collect();
    let sums = linalg::build_generic(builder, factors, &[zeros], maps, &reductions, |builder, x| {
        let widened: Vec<Value> =
            (0..factors.len()).map(|at| convert(builder, x[at], source.operand_elements[at], wide)).collect();
        let term =
            if let [only] = widened[..] { only } else { arithmetic(builder, Stablehlo::Multiply, &widened, wide) };
        vec![arithmetic(builder, Stablehlo::Add, &[x[factors.len()], term], wide)]
    });
    let sums = builder.result(sums);
    if wide == result {
        sums
    } else {
        map(builder, &[sums], signless(result), |builder, x| convert(builder, x[0], wide, result))
    }
}

pub(super) fn contraction(builder: &mut Builder<'_>, source: &Source) -> Value {
    let mut contraction = match builder.attr(source.op, "einsum_config").and_then(Attr::as_str) {
        Some(config) => Contraction::of_einsum(config).expect("the op is verified"),
        None => {
            DotDims::of(builder, source.op).contraction([0, 1].map(|side| builder.ty(source.operands[side]).rank()))
        }
    };
    let is_flipped = contraction.result_rank == 2 && is_only_transposed(builder, source, &contraction);
    if is_flipped {
        contraction
            .operands
            .iter_mut()
            .flatten()
            .filter(|number| **number < 2)
            .for_each(|number| *number = 1 - *number);
    }
    let mut sizes: Vec<Option<Mixed>> = vec![None; contraction.loops];
    for (loops, &operand) in contraction.operands.iter().zip(&source.operands) {
        for (&number, size) in loops.iter().zip(builder.tensor_sizes(operand)) {
            if sizes[number].is_none() || matches!(size, Mixed::Static(_)) {
                sizes[number] = Some(size);
            }
        }
    }
    let sizes: Vec<Mixed> = sizes.into_iter().flatten().take(contraction.result_rank).collect();
    let maps = contraction.operands.into_iter().map(|loops| AffineMap::projection(contraction.loops, loops)).collect();
    let sums = sum_products(builder, source, &source.operands, maps, &sizes);
    if is_flipped { transpose(builder, sums, &[1, 0]) } else { sums }
}

/// Whether a product of matrices is only wanted transposed, as the gradient of a weight is. It is then computed in that
/// order, and fusion cancels the two transposes.
fn is_only_transposed(ir: &Ir, source: &Source, contraction: &Contraction) -> bool {
    let has_batch = contraction.operands.iter().any(|loops| loops.contains(&0) && loops.contains(&1));
    let &[slot] = ir.uses(ir.result(source.op)) else { return false };
    !has_batch && Transpose::of(ir, slot.op).is_some_and(|op| op.permutation(ir).ints() == [1, 0])
}

/// The groups that merge dimensions `dim` and `dim + 1` into a tensor of `rank`.
fn pair_at(dim: usize, rank: usize) -> Vec<Vec<usize>> {
    (0..rank).map(|own| if own == dim { vec![own, own + 1] } else { vec![own + usize::from(own > dim)] }).collect()
}

/// Splits `dim` into `groups` and the share of each.
fn split_groups(builder: &mut Builder<'_>, tensor: Value, dim: usize, groups: i64) -> Value {
    let mut sizes = builder.tensor_sizes(tensor);
    let (share, rank) = (compute(builder, sizes[dim], Build::divsi, groups), sizes.len());
    // A size that the type does not state stays dynamic, even if it is known.
    let share = if builder.ty(tensor).shape()[dim] == DYNAMIC { builder.materialize(share).into() } else { share };
    sizes.splice(dim..=dim, [groups.into(), share]);
    builder.tensor_expand(tensor, &pair_at(dim, rank), &sizes)
}

/// The input with its dilation and padding written out.
fn padded_input(builder: &mut Builder<'_>, source: &Source, layout: &ConvLayout, slidings: &[Sliding]) -> Value {
    let edges: Vec<Mixed> = match DynamicConv::of(builder, source.op) {
        Some(_) => listed_sizes(builder, source.operands[2], source.operand_elements[2]),
        None => slidings.iter().flat_map(|sliding| [sliding.low.into(), sliding.high.into()]).collect(),
    };
    let mut widths = vec![Padding { low: 0.into(), high: 0.into(), interior: 0.into() }; slidings.len() + 2];
    for (at, &dim) in layout.spatial.iter().enumerate() {
        widths[dim] =
            Padding { low: edges[2 * at], high: edges[2 * at + 1], interior: (slidings[at].base_dilation - 1).into() };
    }
    let zero = number(builder, 0, signless(source.operand_elements[0]));
    pad(builder, source.operands[0], zero, &widths, Overcut::LeavesNothing)
}

/// The loops are the result's dimensions, with the group before the feature, then the kernel's others in its order.
pub(super) fn convolution(builder: &mut Builder<'_>, source: &Source) -> Value {
    let op = source.op;
    let [input, kernel, output] = ConvLayout::all(builder, op);
    let slidings = Sliding::all(builder, op, input.spatial.len()).expect("the op is verified");
    let rank = slidings.len() + 2;
    let mut image = padded_input(builder, source, &input, &slidings);
    let flags = builder.attr(op, "window_reversal").map_or(&[][..], Attr::ints);
    let reversed: Vec<usize> =
        kernel.spatial.iter().zip(flags).filter(|pair| *pair.1 != 0).map(|pair| *pair.0).collect();
    let mut weights = reverse(builder, source.operands[1], &reversed);

    let [feature_groups, batch_groups] = ["feature_group_count", "batch_group_count"]
        .map(|name| builder.attr(op, name).and_then(Attr::as_i64).expect("an i64"));
    let groups = feature_groups * batch_groups;
    let grouped = usize::from(groups > 1);
    let of_output = |dim: usize| AffineExpr::dim(dim + if dim >= output.feature { grouped } else { 0 });
    let of_kernel = |dim: usize| AffineExpr::dim(rank + grouped + dim - usize::from(dim > kernel.feature));
    let (image_sizes, weight_sizes) = (builder.tensor_sizes(image), builder.tensor_sizes(weights));
    let mut sizes = vec![Mixed::Static(0); rank];
    sizes[output.batch] = compute(builder, image_sizes[input.batch], Build::divsi, batch_groups);
    sizes[output.feature] = compute(builder, weight_sizes[kernel.feature], Build::divsi, groups);
    let mut weight_indices: Vec<AffineExpr> = (0..rank).map(of_kernel).collect();
    weight_indices[kernel.feature] = of_output(output.feature);
    let mut image_indices = vec![of_output(output.batch); rank];
    image_indices[input.feature] = of_kernel(kernel.batch);
    for (at, sliding) in slidings.iter().enumerate() {
        let (from, tap, to) = (input.spatial[at], kernel.spatial[at], output.spatial[at]);
        image_indices[from] = of_output(to) * sliding.stride + of_kernel(tap) * sliding.window_dilation;
        sizes[to] = places(builder, image_sizes[from], weight_sizes[tap], sliding);
    }
    if groups > 1 {
        let (group, split) =
            (AffineExpr::dim(output.feature), if batch_groups > 1 { input.batch } else { input.feature });
        image = split_groups(builder, image, split, groups);
        image_indices.insert(split, group);
        weights = split_groups(builder, weights, kernel.feature, groups);
        weight_indices.insert(kernel.feature, group);
        sizes.insert(output.feature, groups.into());
    }
    let maps = [image_indices, weight_indices].map(|indices| AffineMap::new(2 * rank - 1 + grouped, 0, indices));
    let sums = sum_products(builder, source, &[image, weights], maps.into(), &sizes);
    if groups > 1 { builder.tensor_collapse(sums, &pair_at(output.feature, rank)) } else { sums }
}
