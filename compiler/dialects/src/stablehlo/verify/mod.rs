//! The constraints of the specification. Most checks infer the result's type and compare it with the stated one.
//!
//! Sizes need only be compatible: a dynamic one may stand for any other.

pub(super) mod algebra;
pub(super) mod indexing;
pub(super) mod layout;
pub(super) mod regions;

use mlirc_ir::{Ir, Op, Result, Symbols, Type, TypeKind, check};

use super::attributes::keyword;
use super::{Compare, Composite, Constant, CustomCall, GetTupleElement, ReducePrecision, Rng, Stablehlo};
use crate::func;

fn operand_type(ir: &Ir, op: Op, index: usize) -> Type {
    ir.ty(ir.operand(op, index))
}

fn result_type(ir: &Ir, op: Op) -> Type {
    ir.ty(ir.result(op))
}

/// Whether two values can have one type at run time.
fn are_compatible(a: Type, b: Type) -> bool {
    match (a.kind(), b.kind()) {
        (TypeKind::Tuple(a), TypeKind::Tuple(b)) => all_compatible(a, b),
        _ => a == b || (a.is_tensor() && b.is_tensor() && a.element() == b.element() && a.shape_is_compatible(b)),
    }
}

fn all_compatible(a: &[Type], b: &[Type]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| are_compatible(a, b))
}

/// Whether all the tensors can have one shape. It is not enough that each fits the first.
fn share_a_shape(types: &[Type]) -> bool {
    types.iter().enumerate().all(|(at, ty)| types[..at].iter().all(|other| ty.shape_is_compatible(*other)))
}

fn require_type(ir: &Ir, op: Op, what: &str, found: Type, wanted: Type) -> Result {
    check!(ir, op, are_compatible(found, wanted), "{what} must be {wanted}, but is {found}");
    Ok(())
}

/// The result has this shape, and the element type of the first operand.
fn require_result(ir: &Ir, op: Op, shape: &[i64]) -> Result {
    require_type(ir, op, "result", result_type(ir, op), operand_type(ir, op, 0).with_shape(shape))
}

fn require_dims(ir: &Ir, op: Op, what: &str, dims: &[usize], rank: usize) -> Result {
    let is_valid = dims.iter().enumerate().all(|(at, dim)| *dim < rank && !dims[..at].contains(dim));
    check!(ir, op, is_valid, "{what} must be below the rank, {rank}, with none repeated");
    Ok(())
}

fn require_length(ir: &Ir, op: Op, what: &str, found: usize, wanted: usize) -> Result {
    check!(ir, op, found == wanted, "needs {wanted} {what}, but has {found}");
    Ok(())
}

fn real_part(element: Type) -> Type {
    element.complex_part().unwrap_or(element)
}

pub(super) fn constant(ir: &Ir, op: Op) -> Result {
    let ty = Constant(op).value(ir).ty().expect("elements have a type");
    require_type(ir, op, "result", result_type(ir, op), ty)
}

pub(super) fn elementwise(ir: &Ir, op: Op) -> Result {
    let kind = Stablehlo::of(ir, op).expect("the op is in the table");
    let (operands, result) = (ir.types(ir.operands(op)), result_type(ir, op));
    let may_be_scalar = |at: usize| matches!((kind, at), (Stablehlo::Select, 0) | (Stablehlo::Clamp, 0 | 2));
    let mut shaped: Vec<Type> = (0..operands.len())
        .filter(|&at| !may_be_scalar(at) || operands[at].rank() > 0)
        .map(|at| operands[at])
        .collect();
    shaped.push(result);
    check!(
        ir,
        op,
        share_a_shape(&shaped),
        "needs operands and a result of one shape, but has {operands:?} and {result}"
    );
    let values = &operands[usize::from(kind == Stablehlo::Select)..];
    let element = values[0].element();
    check!(
        ir,
        op,
        values.iter().all(|ty| ty.element() == element),
        "needs operands of one element type, but has {values:?}"
    );
    let wanted = match kind {
        Stablehlo::Convert => result.element(),
        Stablehlo::Compare | Stablehlo::IsFinite => Type::i1(),
        Stablehlo::Abs | Stablehlo::Real | Stablehlo::Imag => real_part(element),
        Stablehlo::Complex => Type::complex(element),
        _ => element,
    };
    require_type(ir, op, "result", result, result.with_element(wanted))?;
    match kind {
        Stablehlo::Remainder => check!(ir, op, !element.is_complex(), "is not defined for complex numbers"),
        Stablehlo::ReducePrecision => {
            check!(ir, op, element.bits() <= Some(64), "is not supported on {element}");
            let (exponent, mantissa) = (ReducePrecision(op).exponent_bits(ir), ReducePrecision(op).mantissa_bits(ir));
            check!(
                ir,
                op,
                exponent.as_i64() >= Some(1) && mantissa.as_i64() >= Some(0),
                "needs at least 1 exponent bit and 0 mantissa bits"
            );
        }
        Stablehlo::Compare => {
            let order = Compare(op).compare_type(ir).map_or("NOTYPE", keyword);
            let fits = match order {
                "SIGNED" | "UNSIGNED" => element.is_int_or_index(),
                "TOTALORDER" => element.is_float(),
                "FLOAT" => !element.is_int_or_index(),
                _ => true,
            };
            check!(ir, op, fits, "cannot compare {element} as {order}");
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn bitcast(ir: &Ir, op: Op) -> Result {
    let (from, to) = (operand_type(ir, op, 0), result_type(ir, op));
    check!(
        ir,
        op,
        from.element().is_complex() == to.element().is_complex(),
        "cannot cast between complex and real numbers"
    );
    let [Some(from_bits), Some(to_bits)] = [from, to].map(|ty| real_part(ty.element()).bits()) else {
        return Err(ir.error(op, "cannot cast index"));
    };
    let (wide, narrow) = if from_bits < to_bits { (to, from) } else { (from, to) };
    let (most, least) = (from_bits.max(to_bits), from_bits.min(to_bits));
    let parts = (most != least).then_some(i64::from(most / least));
    let shape: Vec<i64> = wide.shape().iter().copied().chain(parts).collect();
    check!(
        ir,
        op,
        most % least == 0 && narrow.shape_is_compatible(narrow.with_shape(&shape)),
        "cannot cast {from} to {to}: their bits do not match up"
    );
    Ok(())
}

pub(super) fn rng(ir: &Ir, op: Op) -> Result {
    let result = result_type(ir, op);
    for (index, name) in ["a", "b"].into_iter().enumerate() {
        require_type(ir, op, name, operand_type(ir, op, index), result.with_shape(&[]))?;
    }
    let is_uniform = keyword(Rng(op).rng_distribution(ir)) == "UNIFORM";
    check!(
        ir,
        op,
        result.element().is_float() || (is_uniform && result.element().is_int()),
        "cannot draw {} from this distribution",
        result.element()
    );
    require_length(ir, op, "sizes", operand_type(ir, op, 2).shape()[0] as usize, result.rank())
}

pub(super) fn rng_bit_generator(ir: &Ir, op: Op) -> Result {
    let (state, output) = (operand_type(ir, op, 0), ir.ty(ir.results(op)[1]));
    let bits =
        state.element().bits().zip(state.element_count()).map(|(bits, count)| i64::from(bits).saturating_mul(count));
    let is_state =
        state.rank() == 1 && matches!(state.element().bits(), Some(32 | 64)) && matches!(bits, Some(128 | 192));
    check!(ir, op, is_state, "needs a state of two or three 64-bit words, but has {state}");
    let is_output = output.has_static_shape() && matches!(output.element().bits(), Some(8 | 16 | 32 | 64));
    check!(ir, op, is_output, "needs an output of static shape with elements of 8 to 64 bits, but has {output}");
    Ok(())
}

pub(super) fn tuple(ir: &Ir, op: Op) -> Result {
    let wanted = Type::new(TypeKind::Tuple(ir.types(ir.operands(op))));
    require_type(ir, op, "result", result_type(ir, op), wanted)
}

pub(super) fn get_tuple_element(ir: &Ir, op: Op) -> Result {
    let (tuple, index) = (operand_type(ir, op, 0), super::attributes::dim(GetTupleElement(op).index(ir)));
    match tuple.kind() {
        TypeKind::Tuple(items) if index < items.len() => {
            require_type(ir, op, "result", result_type(ir, op), items[index])
        }
        _ => Err(ir.error(op, format!("index is out of range for {tuple}"))),
    }
}

pub(super) fn composite(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    func::verify_callee(
        ir,
        op,
        symbols,
        Composite(op).decomposition(ir),
        &ir.types(ir.operands(op)),
        &ir.result_types(op),
    )
}

pub(super) fn custom_call(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    for &name in CustomCall(op).called_computations(ir).and_then(|names| names.as_array()).unwrap_or_default() {
        let is_function = symbols.resolve(ir, op, name).is_some_and(|callee| func::Func::of(ir, callee).is_some());
        check!(ir, op, is_function, "names {name}, but no func.func of that name is defined");
    }
    Ok(())
}
