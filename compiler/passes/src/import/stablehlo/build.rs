//! Pieces that the import of several ops builds. They look through what was imported before, so that scalars and sizes
//! never go through memory.

use mlirc_dialects::arith::{ExtSI, IndexCast};
use mlirc_dialects::linalg::{self, Generic};
use mlirc_dialects::tensor::{Extract, FromElements, TensorBuild};
use mlirc_dialects::{Build, complex};
use mlirc_ir::builtin::Cast;
use mlirc_ir::{AffineMap, Attr, Block, Builder, InsertPoint, Ir, Mapping, Mixed, Op, Result, Type, Value, check};
use mlirc_transform::tensors::fill;

pub(super) use super::super::build::{carry_through_nest, tabulate};
use super::signless::signless;

/// Whether an element type of the source is read with a sign. Booleans are not.
pub(super) fn is_signed(element: Type) -> bool {
    !element.is_unsigned() && element != Type::i1()
}

pub(super) fn static_sizes(shape: &[i64]) -> Vec<Mixed> {
    shape.iter().map(|&size| Mixed::Static(size)).collect()
}

pub(super) fn is_single(ty: Type) -> bool {
    ty.element_count() == Some(1)
}

/// `values` with the types of the results of `op`.
pub(super) fn cast_all(builder: &mut Builder<'_>, values: &[Value], op: Op) -> Result<Vec<Value>> {
    cast_to(builder, values, &builder.result_types(op), op)
}

pub(super) fn cast_to(builder: &mut Builder<'_>, values: &[Value], types: &[Type], op: Op) -> Result<Vec<Value>> {
    let found = builder.types(values);
    let fits = |(a, b): (&Type, &Type)| a == b || (a.element() == b.element() && a.shape_is_compatible(*b));
    check!(
        builder,
        op,
        found.len() == types.len() && found.iter().zip(types).all(fits),
        "gives {found:?} where {types:?} is needed"
    );
    Ok(values.iter().zip(types).map(|(&value, &ty)| builder.tensor_cast(value, ty)).collect())
}

/// A number, or the two parts of a complex one, as a constant of the signless type `ty`.
pub(super) fn literal(builder: &mut Builder<'_>, number: Attr, ty: Type) -> Value {
    match number.as_int() {
        _ if ty.is_complex() => complex::Constant::build(builder, ty, number).result(builder),
        Some(integer) => builder.literal(Attr::int(integer.clone(), ty)),
        None => builder.literal(number),
    }
}

/// Of any element type, complex ones too.
pub(super) fn number(builder: &mut Builder<'_>, value: i64, ty: Type) -> Value {
    match ty.complex_part() {
        Some(part) => literal(builder, Attr::array([value as f64, 0.0].map(|half| Attr::float(half, part))), ty),
        None if ty.is_float() => builder.float(value as f64, ty),
        None => builder.int(value, ty),
    }
}

/// The one value of every element, if that is known without reading the tensor.
pub(super) fn uniform_value(ir: &Ir, tensor: Value) -> Option<Value> {
    if let Some(listed) = FromElements::defining(ir, tensor) {
        return if let &[only] = ir.operands(listed.0) { Some(only) } else { None };
    }
    let generic = Generic::defining(ir, tensor).filter(|generic| ir.operands(generic.0).len() == 1)?;
    let end = ir.terminator(ir.body(generic.0));
    let is_plain = ir.prev(end).is_none() && generic.indexing_maps(ir).as_array()?[0].as_map()?.is_identity();
    Some(ir.operand(end, 0)).filter(|&value| is_plain && !ir.is_defined_inside(value, generic.0))
}

/// The element at a row-major position of a tensor of static shape.
pub(super) fn element_at(builder: &mut Builder<'_>, tensor: Value, position: usize) -> Value {
    let ty = builder.ty(tensor);
    if let Some(value) = uniform_value(builder, tensor) {
        return value;
    }
    if let Some(listed) = FromElements::defining(builder, tensor) {
        return builder.operand(listed.0, position);
    }
    if let Some(dense) = builder.constant(tensor).and_then(Attr::as_dense).filter(|dense| dense.has_data()) {
        return literal(builder, dense.get(position), ty.element());
    }
    // Beside the definition, the read is outside every region and loop that needs it.
    builder.at(InsertPoint::after_value(builder, tensor), |builder| {
        let strides = Type::row_major_strides(ty.shape());
        let index = |(stride, size): (&i64, &i64)| builder.index(position as i64 / stride % size);
        let indices: Vec<Value> = strides.iter().zip(ty.shape()).map(index).collect();
        builder.tensor_extract(tensor, &indices)
    })
}

/// The element of a tensor that has only one.
pub(super) fn scalar(builder: &mut Builder<'_>, tensor: Value) -> Value {
    element_at(builder, tensor, 0)
}

/// The element at `indices`, without a read if that is known.
pub(super) fn read(builder: &mut Builder<'_>, tensor: Value, indices: &[Value]) -> Value {
    let shape = builder.ty(tensor).shape();
    let position = indices.iter().zip(shape).try_fold(0, |position: i64, (&index, &size)| {
        position.checked_mul(size)?.checked_add(builder.constant_int(index).filter(|index| (0..size).contains(index))?)
    });
    match position {
        Some(position) => element_at(builder, tensor, position as usize),
        None => uniform_value(builder, tensor).unwrap_or_else(|| builder.tensor_extract(tensor, indices)),
    }
}

pub(super) fn from_elements(builder: &mut Builder<'_>, elements: &[Value], shape: &[i64]) -> Value {
    let ty = Type::tensor(shape, builder.ty(elements[0]));
    builder.simple(FromElements::def(), elements, ty)
}

/// A tensor with `value` in every element.
pub(super) fn filled(builder: &mut Builder<'_>, value: Value, sizes: &[Mixed]) -> Value {
    if sizes.iter().all(|&size| size == Mixed::Static(1)) {
        return from_elements(builder, &[value], &Mixed::statics(sizes));
    }
    let empty = builder.tensor_empty(sizes, builder.ty(value));
    fill(builder, value, empty)
}

/// An integer of the source as a size. One that came from a size is that size again.
pub(super) fn to_size(builder: &mut Builder<'_>, integer: Value, signed: bool) -> Mixed {
    let widened = ExtSI::defining(builder, integer).map_or(integer, |extension| extension.input(builder));
    let holds_a_size = builder.ty(widened).bits() >= Some(32);
    let origin = IndexCast::defining(builder, widened).filter(|_| holds_a_size).map(|cast| cast.input(builder));
    match builder.constant_int(integer) {
        Some(known) if known.unsigned_abs() < 1 << 48 && (signed || known >= 0) => known.into(),
        _ if let Some(origin) = origin.filter(|&origin| builder.ty(origin).is_index()) => origin.into(),
        _ => builder.convert(integer, Type::index(), signed).into(),
    }
}

/// The elements of an integer tensor of static shape, as sizes.
pub(super) fn listed_sizes(builder: &mut Builder<'_>, list: Value, written: Type) -> Vec<Mixed> {
    let count = builder.ty(list).element_count().expect("a list has a static shape") as usize;
    let size = |position| {
        let integer = element_at(builder, list, position);
        to_size(builder, integer, is_signed(written))
    };
    (0..count).map(size).collect()
}

/// An `index` value as a size, which is static if it is a constant that could be one.
pub(super) fn as_size(ir: &Ir, value: Value) -> Mixed {
    ir.constant_int(value).filter(|&known| known >= 0).map_or(value.into(), Mixed::Static)
}

/// Arithmetic on two sizes.
pub(super) fn compute<'ir>(
    builder: &mut Builder<'ir>,
    a: impl Into<Mixed>,
    operator: fn(&mut Builder<'ir>, Value, Value) -> Value,
    b: impl Into<Mixed>,
) -> Mixed {
    let [a, b] = [a.into(), b.into()].map(|size| builder.materialize(size));
    let value = operator(builder, a, b);
    as_size(builder, value)
}

/// The sizes that all the tensors share; static where any of them says.
pub(super) fn shared_sizes(builder: &mut Builder<'_>, tensors: &[Value]) -> Vec<Mixed> {
    let rank = builder.ty(tensors[0]).rank();
    let size = |dim: usize| {
        let best = tensors.iter().copied().rev().max_by_key(|&tensor| builder.ty(tensor).shape()[dim]);
        let best = best.expect("there is a tensor");
        builder.tensor_dim(best, dim)
    };
    (0..rank).map(size).collect()
}

/// A tensor of `element`s, each of which `body` computes from those of `operands`. An operand of rank 0 is repeated.
pub(super) fn map(
    builder: &mut Builder<'_>,
    operands: &[Value],
    element: Type,
    body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
) -> Value {
    let rank = operands.iter().map(|&operand| builder.ty(operand).rank()).max().expect("there is an operand");
    let shaped: Vec<Value> = operands.iter().copied().filter(|&operand| builder.ty(operand).rank() == rank).collect();
    let sizes = shared_sizes(builder, &shaped);
    let known = |&operand: &Value| {
        if is_single(builder.ty(operand)) { Some(scalar(builder, operand)) } else { uniform_value(builder, operand) }
    };
    let known: Vec<Option<Value>> = operands.iter().map(known).collect();
    let inputs: Vec<Value> = operands.iter().zip(&known).filter(|pair| pair.1.is_none()).map(|pair| *pair.0).collect();
    let merged = |elements: &[Value]| -> Vec<Value> {
        let mut elements = elements.iter().copied();
        known.iter().map(|known| known.or_else(|| elements.next()).expect("an element of each input")).collect()
    };
    if inputs.is_empty() {
        let value = body(builder, &merged(&[]));
        return filled(builder, value, &sizes);
    }
    let maps = vec![AffineMap::identity(rank); inputs.len()];
    parallel(builder, &inputs, maps, &sizes, element, |builder, elements| body(builder, &merged(elements)))
}

/// A generic op with a loop for each of `sizes`, which reads `inputs` through `maps`.
pub(super) fn parallel(
    builder: &mut Builder<'_>,
    inputs: &[Value],
    mut maps: Vec<AffineMap>,
    sizes: &[Mixed],
    element: Type,
    body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
) -> Value {
    let empty = builder.tensor_empty(sizes, element);
    maps.push(AffineMap::identity(sizes.len()));
    let generic =
        linalg::build_generic(builder, inputs, &[empty], maps, &vec![false; sizes.len()], |builder, elements| {
            vec![body(builder, &elements[..inputs.len()])]
        });
    builder.result(generic)
}

/// In the body of a generic op, the counter of a loop.
pub(super) fn counter(builder: &mut Builder<'_>, dim: usize) -> Value {
    linalg::Index::build(builder, Type::index(), Attr::i64(dim as i64)).result(builder)
}

/// Calls one of a custom call's computations on scalars. Its parameters and results are tensors of rank 0 with their signs.
pub(super) fn call_on_scalars(
    builder: &mut Builder<'_>,
    callee: Attr,
    scalars: &[Value],
    [parameters, results]: [&[Type]; 2],
) -> Vec<Value> {
    let cast = |builder: &mut Builder<'_>, tensor: Value, ty: Type| {
        if builder.ty(tensor) == ty { tensor } else { builder.simple(Cast::def(), &[tensor], ty) }
    };
    let boxed = |(&value, &ty): (&Value, &Type)| {
        let boxed = from_elements(builder, &[value], &[]);
        cast(builder, boxed, ty)
    };
    let arguments: Vec<Value> = scalars.iter().zip(parameters).map(boxed).collect();
    let returned = builder.call(callee.as_symbol().expect("the attribute is verified"), &arguments, results);
    let unboxed = |(tensor, &ty): (Value, &Type)| {
        let tensor = cast(builder, tensor, signless(ty));
        scalar(builder, tensor)
    };
    returned.into_iter().zip(results).map(unboxed).collect()
}

/// Runs an imported block, whose arguments and results are tensors of rank 0, on scalars.
pub(super) fn apply(builder: &mut Builder<'_>, block: Block, scalars: &[Value]) -> Vec<Value> {
    let boxed: Vec<Value> = scalars.iter().map(|&value| from_elements(builder, &[value], &[])).collect();
    let mut mapping = Mapping::of(builder.args(block), &boxed);
    let end = builder.terminator(block);
    for op in builder.ops(block).filter(|&op| op != end).collect::<Vec<_>>() {
        let known =
            Extract::of(builder, op).and_then(|extract| uniform_value(builder, mapping.get(extract.source(builder))));
        match known {
            Some(value) => mapping.set(builder.result(op), value),
            None => _ = builder.clone_op(op, &mut mapping),
        }
    }
    mapping.get_all(builder.operands(end)).into_iter().map(|result| scalar(builder, result)).collect()
}
