//! The `complex` dialect.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::PURE;
use mlirc_ir::{Dialect, Ir, Op, Registry, Result, Type, check, ops};

use crate::arith::{BINARY_FLOAT, FASTMATH, UNARY_FLOAT};

const COMPLEX: TypeRule =
    TypeRule::Is(|ty| ty.complex_part().is_some_and(Type::is_float), "a complex number of floats");
const RESULT: TypeRule = same("result");

const fn part_of(other: &'static str) -> TypeRule {
    TypeRule::From(other, Type::complex_part)
}

ops! {
    Complex;
    /// The number whose parts are the two items of `value`.
    Constant = "complex.constant" => () -> (result: TypeRule::Is(Type::is_complex, "a complex number")) [value: ARRAY]
        { syntax: "$value attr-dict : type($result)", verify: verify_constant, traits: PURE }
    Create = "complex.create" => (real: part_of("result"), imaginary: part_of("result")) -> (result: COMPLEX) []
        { syntax: "$real , $imaginary attr-dict : type($result)", traits: PURE }
    Re = "complex.re", Im = "complex.im", Abs = "complex.abs", Angle = "complex.angle"
        => (operand: COMPLEX) -> (result: part_of("operand")) [fastmath? FASTMATH]
        { syntax: "$operand (? fastmath $fastmath )? attr-dict : type($operand)", traits: PURE }
    Conj = "complex.conj", Cos = "complex.cos", Exp = "complex.exp", ExpM1 = "complex.expm1", Log = "complex.log",
    Log1p = "complex.log1p", Neg = "complex.neg", Rsqrt = "complex.rsqrt", Sign = "complex.sign", Sin = "complex.sin",
    Sqrt = "complex.sqrt", Tan = "complex.tan", Tanh = "complex.tanh"
        => (operand: RESULT) -> (result: COMPLEX) [fastmath? FASTMATH] { syntax: UNARY_FLOAT, traits: PURE }
    Add = "complex.add", Sub = "complex.sub", Mul = "complex.mul", Div = "complex.div", Pow = "complex.pow", Atan2 = "complex.atan2"
        => (lhs: RESULT, rhs: RESULT) -> (result: COMPLEX) [fastmath? FASTMATH] { syntax: BINARY_FLOAT, traits: PURE }
    PowI = "complex.powi" => (lhs: RESULT, rhs: TypeRule::Is(Type::is_signless_int, "a signless integer")) -> (result: COMPLEX) [fastmath? FASTMATH]
        { syntax: "$lhs , $rhs (? fastmath $fastmath )? attr-dict : type($result) , type($rhs)", traits: PURE }
    Equal = "complex.eq", NotEqual = "complex.neq" => (lhs: COMPLEX, rhs: same("lhs")) -> (result: BOOL) []
        { syntax: "$lhs , $rhs attr-dict : type($lhs)", traits: PURE }
    /// Between a complex number and an integer or float with the bits of both parts.
    Bitcast = "complex.bitcast" => (operand: ANY) -> (result: ANY) []
        { syntax: "$operand attr-dict : type($operand) to type($result)", verify: verify_bitcast, traits: PURE }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("complex", Complex::defs()));
}

fn verify_constant(ir: &Ir, op: Op) -> Result {
    let (parts, ty) = (Constant(op).value(ir).as_array().unwrap_or_default(), ir.ty(ir.result(op)));
    check!(
        ir,
        op,
        parts.len() == 2 && parts.iter().all(|part| part.ty() == ty.complex_part()),
        "value must be the two parts of a {ty}"
    );
    Ok(())
}

fn verify_bitcast(ir: &Ir, op: Op) -> Result {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let fits = |pair: Type, whole: Type| {
        pair.complex_part().and_then(Type::bits).is_some_and(|half| whole.bits() == Some(2 * half))
    };
    check!(
        ir,
        op,
        from == to || fits(from, to) || fits(to, from),
        "cannot cast {from} to {to}: one must be complex and the other a number of its width"
    );
    Ok(())
}
