//! Products, convolutions, batch norms, solvers and transforms.

use mlirc_ir::{Attr, DYNAMIC, Ir, Op, Result, Type, check};

use super::regions::slidings;
use super::{operand_type, real_part, require_dims, require_length, require_result, require_type, result_type};
use crate::stablehlo::attributes::{Contraction, ConvLayout, DotDims, dim, keyword};
use crate::stablehlo::{Fft, TriangularSolve};
use crate::views::may_equal;

fn require_contraction(ir: &Ir, op: Op, contraction: &Contraction) -> Result {
    let mut extents = vec![DYNAMIC; contraction.loops];
    for (loops, ty) in contraction.operands.iter().zip(ir.types(ir.operands(op))) {
        check!(ir, op, loops.len() == ty.rank(), "names {} dimensions of {ty}", loops.len());
        for (&number, &size) in loops.iter().zip(ty.shape()) {
            check!(
                ir,
                op,
                may_equal(extents[number], size),
                "pairs dimensions of sizes {} and {size}",
                extents[number]
            );
            extents[number] = extents[number].max(size);
        }
    }
    let result = result_type(ir, op);
    require_type(ir, op, "result", result, result.with_shape(&extents[..contraction.result_rank]))
}

pub fn dot(ir: &Ir, op: Op) -> Result {
    let (dims, ranks) = (DotDims::of(ir, op), [0, 1].map(|side| operand_type(ir, op, side).rank()));
    require_length(ir, op, "batching dimensions on the right", dims.batch[1].len(), dims.batch[0].len())?;
    require_length(
        ir,
        op,
        "contracting dimensions on the right",
        dims.contracting[1].len(),
        dims.contracting[0].len(),
    )?;
    for (side, rank) in ranks.into_iter().enumerate() {
        let named = [&dims.batch[side][..], &dims.contracting[side]].concat();
        require_dims(ir, op, "the batching and contracting dimensions", &named, rank)?;
    }
    require_contraction(ir, op, &dims.contraction(ranks))
}

pub fn einsum(ir: &Ir, op: Op) -> Result {
    match ir.attr(op, "einsum_config").and_then(Attr::as_str).and_then(Contraction::of_einsum) {
        Some(contraction) if contraction.operands.len() == ir.operands(op).len() => {
            require_contraction(ir, op, &contraction)
        }
        _ => Err(ir.error(op, "needs a config such as \"ab,bc->ac\", with a word for each operand")),
    }
}

pub fn convolution(ir: &Ir, op: Op) -> Result {
    let (lhs, rhs, result) = (operand_type(ir, op, 0), operand_type(ir, op, 1), result_type(ir, op));
    let layouts = ConvLayout::all(ir, op);
    for (layout, ty) in layouts.iter().zip([lhs, rhs, result]) {
        check!(
            ir,
            op,
            ty.rank() == lhs.rank() && layout.dims().len() == ty.rank(),
            "dimension_numbers do not fit the rank of {ty}"
        );
        require_dims(ir, op, "dimension_numbers", &layout.dims(), ty.rank())?;
    }
    let [input, kernel, output] = &layouts;
    let count = input.spatial.len();
    let slidings = slidings(ir, op, count)?;
    let reversals = ir.attr(op, "window_reversal").map_or(0, |flags| flags.ints().len());
    check!(ir, op, reversals == 0 || reversals == count, "needs window_reversal for {count} dimensions");
    let padding = ir.operands(op).get(2).map(|&padding| ir.ty(padding));
    check!(ir, op, padding.is_none_or(|ty| ty.shape() == [count as i64, 2]), "padding must have the shape {count}x2");
    let [features, batches] = ["feature_group_count", "batch_group_count"]
        .map(|name| ir.attr(op, name).and_then(Attr::as_i64).expect("an i64"));
    check!(ir, op, features.min(batches) == 1, "needs positive group counts, one of which is 1");
    let share = |size: i64, groups: i64| -> Result<i64> {
        check!(ir, op, size == DYNAMIC || size % groups == 0, "cannot divide a size of {size} into {groups} groups");
        Ok(if size == DYNAMIC { size } else { size / groups })
    };
    let (depth, filters) = (share(lhs.shape()[input.feature], features)?, rhs.shape()[kernel.feature]);
    let taken = rhs.shape()[kernel.batch];
    check!(ir, op, may_equal(depth, taken), "has {depth} input features in a group, but its kernel takes {taken}");
    share(filters, features * batches)?;
    let mut shape = vec![DYNAMIC; result.rank()];
    shape[output.batch] = share(lhs.shape()[input.batch], batches)?;
    shape[output.feature] = filters;
    for at in (0..count).filter(|_| padding.is_none()) {
        shape[output.spatial[at]] =
            slidings[at].places(lhs.shape()[input.spatial[at]], rhs.shape()[kernel.spatial[at]]);
    }
    require_type(ir, op, "result", result, result.with_shape(&shape))
}

pub fn batch_norm(ir: &Ir, op: Op) -> Result {
    let (operand, feature) = (operand_type(ir, op, 0), dim(ir.attr(op, "feature_index").expect("it is required")));
    require_dims(ir, op, "feature_index", &[feature], operand.rank())?;
    let groups = ir.def(op).operands.iter().chain(ir.def(op).results);
    for (group, &value) in groups.zip(ir.operands(op).iter().chain(ir.results(op))) {
        let is_whole = ["operand", "result", "output", "grad_output", "grad_operand"].contains(&group.name);
        let wanted = if is_whole { operand } else { operand.with_shape(&[operand.shape()[feature]]) };
        require_type(ir, op, group.name, ir.ty(value), wanted)?;
    }
    Ok(())
}

/// The order of the matrices in the first operand.
fn require_square(ir: &Ir, op: Op) -> Result<i64> {
    match *operand_type(ir, op, 0).shape() {
        [.., rows, columns] if may_equal(rows, columns) => Ok(rows.max(columns)),
        _ => Err(ir.error(op, format!("needs square matrices, but has {}", operand_type(ir, op, 0)))),
    }
}

pub fn cholesky(ir: &Ir, op: Op) -> Result {
    require_square(ir, op)?;
    require_result(ir, op, operand_type(ir, op, 0).shape())
}

pub fn triangular_solve(ir: &Ir, op: Op) -> Result {
    let (order, a, b) = (require_square(ir, op)?, operand_type(ir, op, 0), operand_type(ir, op, 1));
    let matrix =
        if TriangularSolve(op).left_side(ir) == Attr::bool(true) { [order, DYNAMIC] } else { [DYNAMIC, order] };
    require_type(ir, op, "b", b, a.with_shape(&[&a.shape()[..a.rank() - 2], &matrix].concat()))?;
    require_result(ir, op, b.shape())
}

pub fn fft(ir: &Ir, op: Op) -> Result {
    let (from, lengths) = (operand_type(ir, op, 0), Fft(op).fft_length(ir).ints());
    check!(
        ir,
        op,
        (1..=from.rank().min(3)).contains(&lengths.len()),
        "needs one to three lengths, and a dimension for each"
    );
    check!(ir, op, lengths.iter().all(|&length| length >= 0), "cannot have a negative length");
    let whole = [&from.shape()[..from.rank() - lengths.len()], lengths].concat();
    let mut halved = whole.clone();
    halved.last_mut().into_iter().filter(|length| **length > 0).for_each(|length| *length = *length / 2 + 1);
    let part = real_part(from.element());
    let (real, spectrum) = (Type::tensor(&whole, part), Type::tensor(&halved, Type::complex(part)));
    let (operand, result) = match keyword(Fft(op).fft_type(ir)) {
        "RFFT" => (real, spectrum),
        "IRFFT" => (spectrum, real),
        _ => (spectrum.with_shape(&whole), spectrum.with_shape(&whole)),
    };
    require_type(ir, op, "operand", from, operand)?;
    require_type(ir, op, "result", result_type(ir, op), result)
}
