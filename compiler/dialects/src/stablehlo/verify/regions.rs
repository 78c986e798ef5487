//! Reductions, windows and control flow.

use mlirc_ir::{Ir, Op, Result, Type, check};

use super::{
    all_compatible, operand_type, real_part, require_dims, require_length, require_type, result_type, share_a_shape,
};
use crate::stablehlo::attributes::{Sliding, dims, other_dims, window_sizes};
use crate::stablehlo::{If, Map, Reduce, Sort, Stablehlo};

fn require_region(ir: &Ir, op: Op, region: usize, takes: &[Type], returns: &[Type]) -> Result {
    let Some(block) = ir.entry(ir.region(op, region)) else {
        return Err(ir.error(op, format!("region #{region} needs a block")));
    };
    let (arguments, returned) = (ir.types(ir.args(block)), ir.types(ir.operands(ir.terminator(block))));
    check!(ir, op, all_compatible(&arguments, takes), "region #{region} must take {takes:?}, but takes {arguments:?}");
    check!(
        ir,
        op,
        all_compatible(&returned, returns),
        "region #{region} must return {returns:?}, but returns {returned:?}"
    );
    Ok(())
}

fn scalars(types: &[Type]) -> Vec<Type> {
    types.iter().map(|ty| ty.with_shape(&[])).collect()
}

fn predicate() -> Type {
    Type::tensor(&[], Type::i1())
}

/// The region combines two of each result's elements, which may be wider than the inputs'. The results have `shape`.
pub(super) fn require_reducer(ir: &Ir, op: Op, region: usize, inputs: &[Type], shape: &[i64]) -> Result {
    let results = ir.result_types(op);
    require_length(ir, op, "results", results.len(), inputs.len())?;
    for (input, &result) in inputs.iter().zip(&results) {
        let (from, to) = (input.element(), result.element());
        let is_alike = from.is_float() == to.is_float() && from.is_complex() == to.is_complex();
        let widens = is_alike && real_part(from).bits() <= real_part(to).bits();
        require_type(ir, op, "result", result, Type::tensor(shape, if widens { to } else { from }))?;
    }
    let elements = scalars(&results);
    require_region(ir, op, region, &elements.repeat(2), &elements)
}

/// The types of the inputs of a `reduce` or a `reduce_window`.
fn reduced_inputs(ir: &Ir, op: Op) -> Result<Vec<Type>> {
    let inputs = ir.types(ir.operand_group(op, 0));
    check!(ir, op, !inputs.is_empty() && share_a_shape(&inputs), "needs one or more inputs of one shape");
    for (input, init) in scalars(&inputs).into_iter().zip(ir.types(ir.operand_group(op, 1))) {
        require_type(ir, op, "an initial value", init, input)?;
    }
    Ok(inputs)
}

pub fn reduce(ir: &Ir, op: Op) -> Result {
    let (inputs, reduced) = (reduced_inputs(ir, op)?, dims(Reduce(op).dimensions(ir)));
    require_dims(ir, op, "dimensions", &reduced, inputs[0].rank())?;
    let kept = other_dims(inputs[0].rank(), &[&reduced]);
    inputs.iter().try_for_each(|input| {
        require_reducer(ir, op, 0, &inputs, &kept.iter().map(|&dim| input.shape()[dim]).collect::<Vec<_>>())
    })
}

pub(super) fn slidings(ir: &Ir, op: Op, count: usize) -> Result<Vec<Sliding>> {
    let Some(all) = Sliding::all(ir, op, count) else {
        return Err(ir.error(op, format!("needs strides, dilations and padding for {count} dimensions")));
    };
    for sliding in &all {
        let steps = [sliding.stride, sliding.base_dilation, sliding.window_dilation];
        check!(ir, op, steps.iter().all(|&step| step > 0), "strides and dilations must be positive");
        let is_modest = steps.iter().chain(&[sliding.low, sliding.high]).all(|number| number.unsigned_abs() < 1 << 31);
        check!(ir, op, is_modest, "strides, dilations and padding must fit in 32 bits");
    }
    Ok(all)
}

/// How many places the window has along each dimension of the first operand.
fn window_places(ir: &Ir, op: Op) -> Result<Vec<i64>> {
    let (input, sizes) = (operand_type(ir, op, 0), window_sizes(ir, op));
    require_length(ir, op, "window_dimensions", sizes.len(), input.rank())?;
    check!(ir, op, sizes.iter().all(|&size| size > 0), "window_dimensions must be positive");
    let slidings = slidings(ir, op, input.rank())?;
    Ok((0..input.rank()).map(|dim| slidings[dim].places(input.shape()[dim], sizes[dim])).collect())
}

pub fn reduce_window(ir: &Ir, op: Op) -> Result {
    let inputs = reduced_inputs(ir, op)?;
    require_reducer(ir, op, 0, &inputs, &window_places(ir, op)?)
}

pub fn select_and_scatter(ir: &Ir, op: Op) -> Result {
    let operand = operand_type(ir, op, 0);
    require_type(ir, op, "source", operand_type(ir, op, 1), operand.with_shape(&window_places(ir, op)?))?;
    require_type(ir, op, "init_value", operand_type(ir, op, 2), operand.with_shape(&[]))?;
    require_region(ir, op, 0, &scalars(&[operand; 2]), &[predicate()])?;
    require_reducer(ir, op, 1, &[operand], operand.shape())
}

pub fn map(ir: &Ir, op: Op) -> Result {
    let (inputs, result) = (ir.types(ir.operands(op)), result_type(ir, op));
    check!(
        ir,
        op,
        !inputs.is_empty() && share_a_shape(&[&inputs[..], &[result]].concat()),
        "needs inputs and a result of one shape"
    );
    check!(ir, op, dims(Map(op).dimensions(ir)).into_iter().eq(0..result.rank()), "needs every dimension, in order");
    require_region(ir, op, 0, &scalars(&inputs), &scalars(&[result]))
}

pub fn sort(ir: &Ir, op: Op) -> Result {
    let inputs = ir.types(ir.operands(op));
    check!(ir, op, !inputs.is_empty() && share_a_shape(&inputs), "needs one or more inputs of one shape");
    check!(ir, op, all_compatible(&inputs, &ir.result_types(op)), "results must be {inputs:?}");
    let (along, rank) = (Sort(op).dimension(ir).and_then(|attr| attr.as_i64()).unwrap_or(-1), inputs[0].rank() as i64);
    check!(ir, op, (-rank..rank).contains(&along), "dimension {along} is out of range for {}", inputs[0]);
    let pairs: Vec<Type> = scalars(&inputs).into_iter().flat_map(|ty| [ty; 2]).collect();
    require_region(ir, op, 0, &pairs, &[predicate()])
}

pub fn branches(ir: &Ir, op: Op) -> Result {
    let selector = if If::of(ir, op).is_some() { predicate() } else { Type::tensor(&[], Type::i32()) };
    require_type(ir, op, "operand", operand_type(ir, op, 0), selector)?;
    check!(ir, op, !ir.regions(op).is_empty(), "needs a branch");
    (0..ir.regions(op).len()).try_for_each(|region| require_region(ir, op, region, &[], &ir.result_types(op)))
}

pub fn while_loop(ir: &Ir, op: Op) -> Result {
    let carried = ir.types(ir.operands(op));
    check!(ir, op, all_compatible(&carried, &ir.result_types(op)), "results must be {carried:?}");
    for types in [carried, ir.result_types(op)] {
        require_region(ir, op, 0, &types, &[predicate()])?;
        require_region(ir, op, 1, &types, &types)?;
    }
    Ok(())
}

pub fn parent(ir: &Ir, op: Op) -> Result {
    let is_hlo = |parent| Stablehlo::of(ir, parent).is_some() || ir.def(parent).dialect() == "chlo";
    check!(ir, op, ir.parent_op(op).is_some_and(is_hlo), "must end a region of a StableHLO op");
    Ok(())
}
