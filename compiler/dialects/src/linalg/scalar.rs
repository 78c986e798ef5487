//! The scalar bodies of named ops.

use mlirc_ir::{Builder, Diagnostic, OpDef, Result, Type, Value, ensure};

use super::named::Body;
use crate::arith::{self, Arith};
use crate::math::Math;
use crate::{Build, complex};

/// How many inputs the function of this name takes.
pub(super) fn arity(function: &str) -> usize {
    match function {
        "select" => 3,
        "add" | "sub" | "mul" | "div" | "div_unsigned" | "max_signed" | "min_signed" | "max_unsigned"
        | "min_unsigned" | "powf" => 2,
        _ => 1,
    }
}

/// Builds the value that the body yields; the last of `arguments` is the output's element.
pub(super) fn build(
    builder: &mut Builder<'_>,
    body: Body,
    kind: &str,
    arguments: &[Value],
    signed: bool,
) -> Result<Value> {
    let (&out, inputs) = arguments.split_last().expect("a named op has an output");
    let ty = builder.ty(out);
    match body {
        Body::Copy => cast(builder, inputs[0], ty, signed),
        Body::Apply(function) => apply(builder, function, inputs),
        Body::ByKind => apply(builder, kind, inputs),
        Body::Pool(function) => {
            let input = cast(builder, inputs[0], ty, !function.ends_with("unsigned"))?;
            apply(builder, function, &[out, input])
        }
        Body::Product => {
            let mut factors = Vec::new();
            for side in 0..2 {
                let mut factor = cast(builder, inputs[side], ty, signed)?;
                if let Some(&zero_point) = inputs.get(2 + side) {
                    let zero_point = cast(builder, zero_point, ty, signed)?;
                    factor = apply(builder, "sub", &[factor, zero_point])?;
                }
                factors.push(factor);
            }
            let product = apply(builder, "mul", &factors)?;
            apply(builder, "add", &[out, product])
        }
        Body::Random => random(builder, inputs, ty),
    }
}

fn cast(builder: &mut Builder<'_>, value: Value, to: Type, signed: bool) -> Result<Value> {
    let (from, is_number) = (builder.ty(value), |ty: Type| ty.is_signless_int() || ty.is_index() || ty.is_float());
    if let Some(part) = to.complex_part().filter(|part| from != to && part.is_float()) {
        let [real, imaginary] = match from.complex_part() {
            Some(own) => [complex::Re::def(), complex::Im::def()].map(|def| builder.simple(def, &[value], own)),
            None => [value, builder.zero(part)],
        };
        let parts = [cast(builder, real, part, signed)?, cast(builder, imaginary, part, signed)?];
        return Ok(builder.simple(complex::Create::def(), &parts, to));
    }
    ensure!(from == to || (is_number(from) && is_number(to)), builder.loc, "this op cannot convert {from} to {to}");
    Ok(if from == to { value } else { builder.convert(value, to, signed) })
}

fn apply(builder: &mut Builder<'_>, function: &str, operands: &[Value]) -> Result<Value> {
    let (last, loc) = (operands[operands.len() - 1], builder.loc);
    let ty = builder.ty(last);
    let def = match function {
        "square" => return apply(builder, "mul", &[last, last]),
        "reciprocal" if ty.is_float() => {
            let one = builder.float(1.0, ty);
            return Ok(builder.divf(one, last));
        }
        "select" => Some(arith::Select::def()),
        _ if ty.is_complex() => complex_op(function),
        _ if ty.is_float() => float_op(function),
        _ => integer_op(function, ty == Type::i1()).map(Arith::def),
    };
    let def = def.ok_or_else(|| Diagnostic::error(loc, format!("the function '{function}' does not apply to {ty}")))?;
    Ok(builder.simple(def, operands, ty))
}

fn complex_op(function: &str) -> Option<&'static OpDef> {
    crate::standard_registry()
        .op(&format!("complex.{function}"))
        .filter(|_| ["add", "sub", "mul", "div"].contains(&function))
}

fn float_op(function: &str) -> Option<&'static OpDef> {
    let kind = match function {
        "add" => Arith::AddF,
        "sub" => Arith::SubF,
        "mul" => Arith::MulF,
        "div" => Arith::DivF,
        "negf" => Arith::NegF,
        "max_signed" | "max_unsigned" => Arith::MaximumF,
        "min_signed" | "min_unsigned" => Arith::MinimumF,
        "abs" => return Some(Math::AbsF.def()),
        _ => return Math::defs().into_iter().find(|def| def.name.strip_prefix("math.") == Some(function)),
    };
    Some(kind.def())
}

fn integer_op(function: &str, boolean: bool) -> Option<Arith> {
    Some(match function {
        "add" if boolean => Arith::OrI,
        "mul" if boolean => Arith::AndI,
        "sub" | "div" | "div_unsigned" if boolean => return None,
        "add" => Arith::AddI,
        "sub" => Arith::SubI,
        "mul" => Arith::MulI,
        "div" => Arith::DivSI,
        "div_unsigned" => Arith::DivUI,
        "max_signed" => Arith::MaxSI,
        "min_signed" => Arith::MinSI,
        "max_unsigned" => Arith::MaxUI,
        "min_unsigned" => Arith::MinUI,
        _ => return None,
    })
}

/// Two rounds of a linear congruential generator over the position, scaled to the range.
fn random(builder: &mut Builder<'_>, inputs: &[Value], ty: Type) -> Result<Value> {
    ensure!(
        builder.types(inputs) == [Type::f64(), Type::f64(), Type::i32()],
        builder.loc,
        "this op takes an f64 minimum, an f64 maximum and an i32 seed"
    );
    let (minimum, maximum, mut state) = (inputs[0], inputs[1], inputs[2]);
    let (multiplier, increment) = (builder.int(1_103_515_245, Type::i32()), builder.int(12345, Type::i32()));
    for dim in 0..2 {
        let position = super::Index::build(builder, Type::index(), mlirc_ir::Attr::i64(dim)).result(builder);
        let position = builder.convert(position, Type::i32(), true);
        state = builder.addi(position, state);
        state = builder.muli(state, multiplier);
        state = builder.addi(state, increment);
    }
    let (offset, inverse_range) =
        (builder.float(2_147_483_647.0, Type::f64()), builder.float(2.328_306_4e-10, Type::f64()));
    let (range, state) = (builder.subf(maximum, minimum), builder.convert(state, Type::f64(), true));
    let (scale, shifted) = (builder.mulf(range, inverse_range), builder.addf(offset, state));
    let scaled = builder.mulf(shifted, scale);
    let value = builder.addf(scaled, minimum);
    cast(builder, value, ty, true)
}
