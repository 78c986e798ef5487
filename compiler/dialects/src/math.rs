//! The `math` dialect: the functions of a maths library, on scalars, vectors and tensors.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{ELEMENTWISE, NO_EFFECT, PURE};
use mlirc_ir::{check, ops};

use crate::arith::{self, BINARY, BINARY_FLOAT, FASTMATH, ROUNDING, UNARY_FLOAT};

const RESULT: TypeRule = same("result");
const MAPS_ELEMENTS: u32 = PURE | ELEMENTWISE;
const TYPED_BY_OPERAND: &str = "$operand (? fastmath $fastmath )? attr-dict : type($operand)";

ops! {
    Math;
    AbsF = "math.absf", Acos = "math.acos", Acosh = "math.acosh", Asin = "math.asin", Asinh = "math.asinh",
    Atan = "math.atan", Atanh = "math.atanh", Cbrt = "math.cbrt", Ceil = "math.ceil", Cos = "math.cos",
    Cosh = "math.cosh", Erf = "math.erf", Erfc = "math.erfc", Exp = "math.exp", Exp2 = "math.exp2",
    ExpM1 = "math.expm1", Floor = "math.floor", Log = "math.log", Log10 = "math.log10", Log1p = "math.log1p",
    Log2 = "math.log2", Round = "math.round", RoundEven = "math.roundeven", Rsqrt = "math.rsqrt", Sin = "math.sin",
    Sinh = "math.sinh", Sqrt = "math.sqrt", Tan = "math.tan", Tanh = "math.tanh", Trunc = "math.trunc"
        => (operand: RESULT) -> (result: FLOAT_LIKE) [fastmath? FASTMATH] { syntax: UNARY_FLOAT, traits: MAPS_ELEMENTS }
    Atan2 = "math.atan2", CopySign = "math.copysign", PowF = "math.powf"
        => (lhs: RESULT, rhs: RESULT) -> (result: FLOAT_LIKE) [fastmath? FASTMATH] { syntax: BINARY_FLOAT, traits: MAPS_ELEMENTS }
    AbsI = "math.absi", Ctlz = "math.ctlz", Ctpop = "math.ctpop", Cttz = "math.cttz"
        => (operand: RESULT) -> (result: INT_LIKE) [] { syntax: "$operand attr-dict : type($result)", traits: MAPS_ELEMENTS }
    IsFinite = "math.isfinite", IsInf = "math.isinf", IsNan = "math.isnan", IsNormal = "math.isnormal"
        => (operand: FLOAT_LIKE) -> (result: bool_like("operand")) [fastmath? FASTMATH] { syntax: TYPED_BY_OPERAND, traits: MAPS_ELEMENTS }
    SinCos = "math.sincos" => (operand: FLOAT_LIKE) -> (sin: same("operand"), cos: same("operand")) [fastmath? FASTMATH]
        { syntax: TYPED_BY_OPERAND, traits: MAPS_ELEMENTS }
    /// `a * b + c`, rounded once.
    Fma = "math.fma" => (a: RESULT, b: RESULT, c: RESULT) -> (result: FLOAT_LIKE) [roundingmode? ROUNDING, fastmath? FASTMATH]
        { parse: arith::parse_rounded, print: arith::print_rounded, verify: arith::verify_rounding, traits: MAPS_ELEMENTS }
    ClampF = "math.clampf" => (value: RESULT, min: RESULT, max: RESULT) -> (result: FLOAT_LIKE) [fastmath? FASTMATH]
        { syntax: "$value to [ $min , $max ] (? fastmath $fastmath )? attr-dict : type($result)", traits: MAPS_ELEMENTS }
    IPowI = "math.ipowi" => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE) [] { syntax: BINARY, traits: NO_EFFECT | ELEMENTWISE }
    FPowI = "math.fpowi" => (lhs: FLOAT_LIKE, rhs: INT_LIKE) -> (result: same("lhs")) [fastmath? FASTMATH] {
        syntax: "$lhs , $rhs (? fastmath $fastmath )? attr-dict : type($lhs) , type($rhs)", traits: MAPS_ELEMENTS,
        verify: |ir, op| {
            let (base, power) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)));
            check!(ir, op, base.with_element(power.element()) == power || (base.is_tensor() && power.is_tensor() && base.shape_is_compatible(power)), "needs a base and a power of one shape");
            Ok(())
        },
    }
}
