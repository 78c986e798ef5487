//! Sorts, and the several spellings of top-k.

use mlirc_analysis::effects::is_dead;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::stablehlo::{self, CustomCall, Sort};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, func};
use mlirc_ir::{Attr, Builder, DYNAMIC, InsertPoint, Mixed, Result, Symbols, Type, Value, check};

use super::Source;
use super::build::{apply, call_on_scalars, is_signed, is_single, scalar, tabulate, to_size};
use super::elementwise::{compare, total_order_key};
use super::signless::signless;
use crate::import::routines::require;
use crate::import::routines::sort::{self, Comparator};

/// `goes_first` takes the left and the right element of each operand in turn.
fn sort_by(
    builder: &mut Builder<'_>,
    source: &Source,
    operands: &[Value],
    (dim, keep): (usize, Option<Mixed>),
    goes_first: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
) -> Vec<Value> {
    let name = builder.name(source.op);
    if let Some(keep) = keep {
        let length = builder.tensor_dim(operands[0], dim);
        require(builder, keep, IntPredicate::Ule, length, &format!("'{name}' cannot take {{}} elements out of {{}}"));
    }
    let pairs: Vec<Type> = builder.types(operands).into_iter().flat_map(|ty| [ty.element(); 2]).collect();
    let block = builder.new_block(&pairs);
    builder.at(InsertPoint::End(block), |builder| {
        let arguments = builder.args(block).to_vec();
        let answer = goes_first(builder, &arguments);
        builder.yield_values(&[answer]);
    });
    // The tensors that the scalars were put in would count as uses.
    for op in builder.ops(block).collect::<Vec<_>>().into_iter().rev() {
        if is_dead(builder, op) {
            builder.erase(op);
        }
    }
    let results = sort::sort(builder, name, operands, dim, keep, Comparator { block, is_strict: true });
    builder.erase_block(block);
    results
}

pub(super) fn sort(builder: &mut Builder<'_>, source: &Source) -> Vec<Value> {
    let rank = builder.ty(source.operands[0]).rank() as i64;
    let dim = Sort(source.op).dimension(builder).and_then(Attr::as_i64).unwrap_or(-1).rem_euclid(rank) as usize;
    let body = builder.body(source.op);
    let keep = used_length(builder, source, dim);
    if let Some(keep) = keep {
        for result in builder.results(source.op).to_vec() {
            let mut shape = builder.ty(result).shape().to_vec();
            shape[dim] = keep;
            let ty = builder.ty(result).with_shape(&shape);
            builder.set_type(result, ty);
        }
    }
    sort_by(builder, source, &source.operands, (dim, keep.map(Mixed::Static)), |builder, x| apply(builder, body, x)[0])
}

/// How far along `dim` the results are read, if only slices read them and that is not to the end.
fn used_length(builder: &Builder<'_>, source: &Source, dim: usize) -> Option<i64> {
    let mut length = 0;
    for user in builder.results(source.op).iter().flat_map(|&result| builder.uses(result)) {
        length = length.max(stablehlo::Slice::of(builder, user.op)?.limit_indices(builder).ints()[dim]);
    }
    Some(length).filter(|&length| length < builder.ty(source.operands[0]).shape()[dim])
}

/// Whether [`top_k`] can take this operand, and has as many results.
pub(super) fn suits_top_k(operand: Type, results: &[Type]) -> bool {
    let element = operand.element();
    operand.is_tensor()
        && operand.rank() > 0
        && !element.is_complex()
        && element == signless(element)
        && results.len() == 2
}

pub(super) fn top_k(builder: &mut Builder<'_>, source: &Source, k: Mixed) -> Vec<Value> {
    let (values, written) = (source.operands[0], source.operand_elements[0]);
    let (ty, sizes) = (builder.ty(values), builder.tensor_sizes(values));
    let dim = ty.rank() - 1;
    let positions = tabulate(builder, &sizes, ty.with_element(Type::i32()), |builder, at| {
        builder.convert(at[dim], Type::i32(), true)
    });
    sort_by(builder, source, &[values, positions], (dim, Some(k)), |builder, x| {
        let keys = [x[0], x[1]].map(|value| if written.is_float() { total_order_key(builder, value) } else { value });
        compare(builder, "GT", &keys, is_signed(written))
    })
}

/// Operand number `number`, if it is one integer.
fn count(builder: &mut Builder<'_>, source: &Source, number: usize) -> Option<Mixed> {
    let &operand = source.operands.get(number)?;
    (is_single(builder.ty(operand)) && builder.ty(operand).element().is_int()).then(|| {
        let count = scalar(builder, operand);
        match to_size(builder, count, is_signed(source.operand_elements[number])) {
            // A negative one fails when it runs.
            Mixed::Static(..0) => builder.convert(count, Type::index(), true).into(),
            size => size,
        }
    })
}

pub(super) fn dynamic_top_k(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let k = count(builder, source, 1)
        .filter(|_| suits_top_k(builder.ty(source.operands[0]), &builder.result_types(source.op)));
    let k = k.ok_or_else(|| builder.error(source.op, "needs real numbers and a count for @stablehlo.dynamic_top_k"))?;
    Ok(top_k(builder, source, k))
}

/// The exact answer is a valid one. The operands are the inputs, an initial value for each, and perhaps the count.
pub(super) fn approximate_top_k(builder: &mut Builder<'_>, source: &Source, symbols: &Symbols) -> Result<Vec<Value>> {
    let (op, results) = (source.op, builder.result_types(source.op));
    let inputs = source.operands.get(..results.len()).filter(|inputs| !inputs.is_empty()).unwrap_or_default();
    let config = builder.attr(op, "mhlo.backend_config").or(builder.attr(op, "backend_config"));
    let option = |name| config?.get(name)?.as_i64().filter(|&number| number >= 0);
    let types = builder.types(inputs);
    let fit = |&dim: &usize| {
        let fits = |ty: &Type| ty.is_tensor() && dim < ty.rank() && ty.rank() == types[0].rank();
        !types.is_empty() && types.iter().chain(&results).all(fits)
    };
    let Some(dim) = option("reduction_dim").map(|dim| dim as usize).filter(fit) else {
        return Err(builder.error(op, "needs an input for each result, all with the dimension 'reduction_dim'"));
    };
    // Without aggregation, the result has room for more.
    let stated = Some(results[0].shape()[dim]).filter(|&size| size != DYNAMIC).or(option("top_k")).map(Mixed::Static);
    let k = stated.or_else(|| count(builder, source, 2 * inputs.len()));
    check!(builder, op, k.is_some(), "needs 'top_k', or an operand that gives it");
    let Some(&[callee]) = CustomCall(op).called_computations(builder).and_then(Attr::as_array) else {
        return Err(builder.error(op, "needs one called computation"));
    };
    let written = &source.operand_elements[..inputs.len()];
    let parameters: Vec<Type> = written.iter().flat_map(|&element| [Type::tensor(&[], element); 2]).collect();
    let answer = [Type::tensor(&[], Type::i1())];
    func::verify_callee(builder, op, symbols, callee, &parameters, &answer)?;
    Ok(sort_by(builder, source, inputs, (dim, k), |builder, x| {
        call_on_scalars(builder, callee, x, [&parameters, &answer])[0]
    }))
}
