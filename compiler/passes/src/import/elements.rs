//! Ops that compute each element of a tensor on its own.

use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_dialects::internal::EXACT;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::{self, Generate, Pad, Splat, TensorBuild};
use mlirc_dialects::{Build, linalg};
use mlirc_ir::builtin;
use mlirc_ir::{AffineMap, Attr, Builder, DYNAMIC, Ir, Mixed, Op, Type, Value, traits};
use mlirc_transform::index::add;
use mlirc_transform::tensors::fill;

use super::build::{product, tabulate, take_body};
use super::shapes::shape_of;

/// A selection of one whole tensor is not elementwise: it needs no new buffer.
pub(super) fn is_elementwise(ir: &Ir, op: Op) -> bool {
    (ir.has_trait(op, traits::ELEMENTWISE) && ir.ty(ir.operand(op, 0)).is_tensor()) || changes_signedness(ir, op)
}

/// Whether `op` is a cast between tensors of integers of one width.
fn changes_signedness(ir: &Ir, op: Op) -> bool {
    let (Some(_), &[input], &[output]) = (builtin::Cast::of(ir, op), ir.operands(op), ir.results(op)) else {
        return false;
    };
    let (from, to) = (ir.ty(input), ir.ty(output));
    [from, to].iter().all(|ty| ty.is_tensor() && ty.element().is_int())
        && from.element().bits() == to.element().bits()
        && from.shape_is_compatible(to)
}

pub(super) fn map(builder: &mut Builder<'_>, op: Op) -> Vec<Value> {
    let mut inputs = builder.operands(op).to_vec();
    let results = builder.result_types(op);
    let ranked = builder
        .types(&inputs)
        .into_iter()
        .chain(results.iter().copied())
        .find(|ty| ty.is_tensor() && !ty.is_unranked());
    let unranked_shape = ranked.is_none().then(|| shape_of(builder, inputs[0]));
    let count = unranked_shape.map(|shape| product(builder, shape));
    for input in inputs.iter_mut().filter(|input| builder.ty(**input).is_unranked()).collect::<Vec<_>>() {
        let ty = Type::tensor(ranked.map_or(&[DYNAMIC], Type::shape), builder.ty(*input).element());
        *input = match count {
            Some(count) => {
                let flat = builder.simple(tensor::FromElements::def(), &[count], Type::tensor(&[1], Type::index()));
                builder.simple(tensor::Reshape::def(), &[*input, flat], ty)
            }
            None => builder.tensor_cast(*input, ty),
        };
    }
    let sizes = builder.tensor_sizes(inputs[0]);
    let outputs: Vec<Value> = results.iter().map(|ty| builder.tensor_empty(&sizes, ty.element())).collect();
    let rank = |value| if builder.ty(value).is_tensor() { sizes.len() } else { 0 };
    let maps = inputs.iter().chain(&outputs).map(|&value| AffineMap::projection(sizes.len(), 0..rank(value))).collect();
    let generic =
        linalg::build_generic(builder, &inputs, &outputs, maps, &vec![false; sizes.len()], |builder, elements| {
            on_scalars(builder, op, &elements[..inputs.len()])
        });
    let values = builder.results(generic).to_vec();
    let Some(shape) = unranked_shape else { return values };
    values
        .into_iter()
        .zip(results)
        .map(|(flat, ty)| builder.simple(tensor::Reshape::def(), &[flat, shape], ty))
        .collect()
}

fn on_scalars(builder: &mut Builder<'_>, op: Op, elements: &[Value]) -> Vec<Value> {
    let mut scalar = builder.parts(op);
    scalar.operands = elements.to_vec();
    scalar.results.iter_mut().for_each(|ty| *ty = ty.element());
    if tensor::Bitcast::of(builder, op).is_some() {
        return vec![bitcast(builder, elements[0], scalar.results[0])];
    }
    let is_float = builder.ty(elements[0]).is_float() || builder.ty(elements[0]).is_complex();
    let scalar = builder.insert(builder.def(op), scalar.attr(EXACT.name, is_float.then(Attr::unit)));
    builder.results(scalar).to_vec()
}

/// `arith` knows no signedness, so that is changed apart.
fn bitcast(builder: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    let signless = |ty: Type| match ty.bits() {
        Some(bits) if ty.is_int() => Type::int(bits),
        _ => ty,
    };
    let steps = [
        (builtin::Cast::def(), signless(builder.ty(value))),
        (arith::Bitcast::def(), signless(ty)),
        (builtin::Cast::def(), ty),
    ];
    steps
        .into_iter()
        .fold(value, |value, (def, ty)| if builder.ty(value) == ty { value } else { builder.simple(def, &[value], ty) })
}

pub(super) fn splat(builder: &mut Builder<'_>, splat: Splat) -> Value {
    let sizes = splat.sizes(builder);
    let ty = builder.ty(splat.result(builder));
    let empty = builder.simple(tensor::Empty::def(), &sizes, ty);
    fill(builder, splat.input(builder), empty)
}

pub(super) fn generate(builder: &mut Builder<'_>, generate: Generate) -> Value {
    let ty = builder.ty(generate.result(builder));
    let sizes = Mixed::merge(ty.shape(), &generate.sizes(builder));
    tabulate(builder, &sizes, ty, |builder, indices| take_body(builder, generate.0, indices)[0])
}

/// `None` for a border of one value, which fusion or the bufferizer does better.
pub(super) fn pad(builder: &mut Builder<'_>, pad: Pad) -> Option<Value> {
    let source = pad.source(builder);
    let low = pad.low_padding(builder);
    let high = pad.high_padding(builder);
    if pad.uniform_value(builder).is_some() {
        return None;
    }
    let inner = builder.tensor_sizes(source);
    let padded =
        |dim: usize| [low[dim], high[dim]].into_iter().fold(inner[dim], |size, width| add(builder, size, width));
    let sizes: Vec<Mixed> = (0..inner.len()).map(padded).collect();
    Some(tabulate(builder, &sizes, builder.ty(pad.result(builder)), |builder, indices| {
        let mut is_inside = builder.bool(true);
        let mut shifted = Vec::new();
        for (dim, &index) in indices.iter().enumerate() {
            let (low, size) = (builder.materialize(low[dim]), builder.materialize(inner[dim]));
            shifted.push(builder.subi(index, low));
            let fits = builder.cmpi(IntPredicate::Ult, shifted[dim], size);
            is_inside = builder.andi(is_inside, fits);
        }
        builder.if_else(
            is_inside,
            |builder| vec![builder.tensor_extract(source, &shifted)],
            |builder| take_body(builder, pad.0, indices),
        )[0]
    }))
}
