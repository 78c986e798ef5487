//! Conversions between float types, and the narrow ones that are held as integers.
//!
//! Arithmetic on a float of under 32 bits is done in `f32` and rounded back, which gives the
//! correctly rounded result because `f32` has more than twice the precision.

mod rounding;

use llvm_sys::LLVMIntPredicate::*;
use llvm_sys::LLVMOpcode::*;
use llvm_sys::LLVMRealPredicate::*;
use llvm_sys::*;
use mlirc_dialects::arith::Rounding;
use mlirc_dialects::internal::TUNED;
use mlirc_ir::{FloatKind, Op, Type};

use super::{Lowering, Refusable};
use crate::llvm::{Ty, Val};

const F32_INFINITY: i64 = 0x7F80_0000;

/// The exponent and mantissa widths of the narrow types that follow IEEE 754's rules.
fn fields(kind: FloatKind) -> Refusable<(i64, i64)> {
    match kind.name() {
        "bf16" => Ok((8, 7)),
        "f16" => Ok((5, 10)),
        "f8E5M2" => Ok((5, 2)),
        "f8E4M3" => Ok((4, 3)),
        "f8E3M4" => Ok((3, 4)),
        name => Err(format!("computes with {name}, which can only be stored, moved and bitcast")),
    }
}

fn kind_of(ty: Type) -> FloatKind {
    ty.element().float_kind().expect("a float type")
}

impl Lowering<'_> {
    /// The value in a type that LLVM computes with: `f32` for a narrow one, else its own.
    pub(super) fn widen(&self, value: Val, ty: Type) -> Refusable<Val> {
        let (code, kind) = (self.code, kind_of(ty));
        let (floats, ints) = (code.shaped_like(code.float(), value), code.shaped_like(code.int(32), value));
        if !self.is_emulated(kind) {
            return Ok(if kind.bits() < 32 { code.float_cast(value, floats) } else { value });
        }
        let (exponent, mantissa) = fields(kind)?;
        let with = |opcode, value, number| code.binary(opcode, value, code.const_int(ints, number));
        let bits = code.resize(value, ints, false);
        if exponent == 8 {
            return Ok(code.cast(LLVMBitCast, with(LLVMShl, bits, 23 - mantissa), floats));
        }
        let (bias, sign_bit) = ((1 << (exponent - 1)) - 1, 1 << (exponent + mantissa));
        let magnitude = with(LLVMAnd, bits, sign_bit - 1);
        let is_below = |bound| code.icmp(LLVMIntULT, magnitude, code.const_int(ints, bound));
        let aligned = with(LLVMShl, magnitude, 23 - mantissa);
        let unit = code.const_real(floats, 2f64.powi((1 - bias - mantissa) as i32));
        let subnormal =
            code.cast(LLVMBitCast, code.binary(LLVMFMul, code.cast(LLVMSIToFP, magnitude, floats), unit), ints);
        let finite = code.select(is_below(1 << mantissa), subnormal, with(LLVMAdd, aligned, (127 - bias) << 23));
        let unsigned = code.select(is_below(sign_bit - (1 << mantissa)), finite, with(LLVMOr, aligned, F32_INFINITY));
        let sign = with(LLVMShl, with(LLVMAnd, bits, sign_bit), 31 - exponent - mantissa);
        Ok(code.cast(LLVMBitCast, code.binary(LLVMOr, unsigned, sign), floats))
    }

    /// An `f32` in the class of `value`, which is emulated. Widening would make a subnormal number normal.
    pub(super) fn with_same_class(&self, value: Val, ty: Type) -> Refusable<Val> {
        let (code, (exponent, mantissa)) = (self.code, fields(kind_of(ty))?);
        let (wide, ints) = (self.widen(value, ty)?, code.shaped_like(code.int(32), value));
        let with = |opcode, value, number| code.binary(opcode, value, code.const_int(ints, number));
        let magnitude = with(LLVMAnd, code.resize(value, ints, false), (1 << (exponent + mantissa)) - 1);
        let sign = with(LLVMAnd, code.cast(LLVMBitCast, wide, ints), i32::MIN.into());
        let subnormal = code.cast(LLVMBitCast, code.binary(LLVMOr, sign, magnitude), code.type_of(wide));
        Ok(code.select(code.icmp(LLVMIntULT, magnitude, code.const_int(ints, 1 << mantissa)), subnormal, wide))
    }

    /// Rounds a value of any type that LLVM computes with to the nearest `ty`.
    pub(super) fn narrow(&self, value: Val, ty: Type) -> Refusable<Val> {
        let (code, kind) = (self.code, kind_of(ty));
        let result = code.shaped_like(self.ty(ty.element())?, value);
        if kind.bits() >= 32 {
            return Ok(code.float_cast(value, result));
        }
        let value = self.round_to_odd(value);
        if !self.is_emulated(kind) {
            return Ok(code.float_cast(value, result));
        }
        let (exponent, mantissa) = fields(kind)?;
        let (floats, ints) = (code.type_of(value), code.shaped_like(code.int(32), value));
        let with = |opcode, value, number| code.binary(opcode, value, code.const_int(ints, number));
        let (bias, dropped, infinity) = ((1 << (exponent - 1)) - 1, 23 - mantissa, ((1 << exponent) - 1) << mantissa);
        let bits = code.cast(LLVMBitCast, value, ints);
        let magnitude = with(LLVMAnd, bits, 0x7FFF_FFFF);
        let is_below = |bound| code.icmp(LLVMIntULT, magnitude, code.const_int(ints, bound));
        // Adding just under half a unit, and one more if the result is odd, rounds ties to even.
        let tie_breaker = with(LLVMAnd, with(LLVMLShr, magnitude, dropped), 1);
        let rebiased = with(LLVMAdd, magnitude, ((bias - 127) << 23) + (1 << (dropped - 1)) - 1);
        let mut rounded = with(LLVMLShr, code.binary(LLVMAdd, rebiased, tie_breaker), dropped);
        if exponent < 8 {
            // A float addition that pushes the bits to the bottom of the mantissa rounds a subnormal.
            let anchor = code.const_int(ints, (128 - bias + dropped) << 23);
            let sum = code.binary(
                LLVMFAdd,
                code.cast(LLVMBitCast, magnitude, floats),
                code.cast(LLVMBitCast, anchor, floats),
            );
            let subnormal = code.binary(LLVMSub, code.cast(LLVMBitCast, sum, ints), anchor);
            rounded = code.select(is_below((128 - bias) << 23), subnormal, rounded);
            rounded = code.select(is_below((128 + bias) << 23), rounded, code.const_int(ints, infinity));
        }
        let unsigned =
            code.select(is_below(F32_INFINITY + 1), rounded, code.const_int(ints, infinity | 1 << (mantissa - 1)));
        let sign = with(LLVMShl, with(LLVMLShr, bits, 31), exponent + mantissa);
        Ok(code.resize(code.binary(LLVMOr, unsigned, sign), result, false))
    }

    /// The value as an `f32` whose last bit is set if it is inexact, so that rounding it again is right.
    fn round_to_odd(&self, value: Val) -> Val {
        let code = self.code;
        let (floats, ints) = (code.shaped_like(code.float(), value), code.shaped_like(code.int(32), value));
        if code.type_of(value) == floats {
            return value;
        }
        let nearest = code.float_cast(value, floats);
        let (back, bits) = (code.float_cast(nearest, code.type_of(value)), code.cast(LLVMBitCast, nearest, ints));
        let truncated = code.binary(LLVMSub, bits, code.resize(self.is_further_from_zero(back, value), ints, false));
        code.cast(
            LLVMBitCast,
            code.binary(LLVMOr, truncated, code.resize(code.fcmp(LLVMRealONE, back, value), ints, false)),
            floats,
        )
    }

    /// For two values of one sign.
    fn is_further_from_zero(&self, a: Val, b: Val) -> Val {
        let code = self.code;
        let is_negative = code.fcmp(LLVMRealOLT, b, code.zero(code.type_of(b)));
        code.select(is_negative, code.fcmp(LLVMRealOLT, a, b), code.fcmp(LLVMRealOGT, a, b))
    }

    /// Narrows a widened `value` in a direction, by stepping from the nearest result to its neighbour.
    pub(super) fn narrow_toward(&self, value: Val, ty: Type, mode: Rounding) -> Refusable<Val> {
        let (code, nearest) = (self.code, self.narrow(value, ty)?);
        let (wide, ints) = (code.type_of(value), code.shaped_like(code.int(kind_of(ty).bits()), value));
        let exactly = |narrow| self.widen(narrow, ty).map(|widened| code.float_cast(widened, wide));
        let step = |by| {
            code.cast(
                LLVMBitCast,
                code.binary(LLVMAdd, code.cast(LLVMBitCast, nearest, ints), code.const_int(ints, by)),
                code.type_of(nearest),
            )
        };
        let back = exactly(nearest)?;
        let overshoots = self.is_further_from_zero(back, value);
        let neighbour = code.select(overshoots, step(-1), step(1));
        let is_wrong = match mode {
            Rounding::NearestEven => return Ok(nearest),
            Rounding::Downward => code.fcmp(LLVMRealOGT, back, value),
            Rounding::Upward => code.fcmp(LLVMRealOLT, back, value),
            Rounding::TowardZero => overshoots,
            Rounding::NearestAway => {
                let is_tie = code.fcmp(
                    LLVMRealOEQ,
                    code.binary(LLVMFSub, value, back),
                    code.binary(LLVMFSub, exactly(step(1))?, value),
                );
                code.binary(LLVMAnd, is_tie, self.is_further_from_zero(value, back))
            }
        };
        Ok(code.select(is_wrong, neighbour, nearest))
    }

    /// Whether LLVM can convert an integer of this width on every system of the target.
    fn converts_directly(&self, width: u32) -> bool {
        width <= 2 * self.job.machine.target.layout.pointer_bits.max(32)
    }

    pub(super) fn int_to_float(&self, value: Val, ty: Type, signed: bool) -> Refusable<Val> {
        let (code, width, bits) = (self.code, self.code.width_of(value), kind_of(ty).bits());
        let direct =
            |float| code.cast(if signed { LLVMSIToFP } else { LLVMUIToFP }, value, code.shaped_like(float, value));
        let converted = match bits {
            ..32 if width <= 24 => direct(code.float()),
            ..32 if width <= 53 => direct(code.double()),
            32.. if bits > 64 || self.converts_directly(width) => direct(self.ty(ty.element())?),
            _ => self.wide_int_to_double(value, signed, if bits == 64 { 64 } else { 53 })?,
        };
        self.narrow(converted, ty)
    }

    /// Converts the top `kept` bits, with the lowest set if any below it is, so that rounding is right.
    fn wide_int_to_double(&self, value: Val, signed: bool, kept: i64) -> Refusable<Val> {
        let (code, ints, no) = (self.code, self.code.type_of(value), self.code.zero(self.code.int(1)));
        let (words, doubles) = (code.shaped_like(code.int(64), value), code.shaped_like(code.double(), value));
        let magnitude = if signed { self.like_first("llvm.abs", &[value, no])? } else { value };
        let leading_zeros = self.like_first("llvm.ctlz", &[magnitude, no])?;
        let dropped = self.like_first(
            "llvm.usub.sat",
            &[code.const_int(ints, i64::from(code.width_of(value)) - kept), leading_zeros],
        )?;
        let top = code.binary(LLVMLShr, magnitude, dropped);
        let is_inexact = code.icmp(LLVMIntNE, code.binary(LLVMShl, top, dropped), magnitude);
        let sticky = code.binary(LLVMOr, code.resize(top, words, false), code.resize(is_inexact, words, false));
        let power = self.like_first("llvm.umin", &[code.resize(dropped, words, false), code.const_int(words, 1023)])?;
        let scale =
            code.binary(LLVMShl, code.binary(LLVMAdd, power, code.const_int(words, 1023)), code.const_int(words, 52));
        let scaled =
            code.binary(LLVMFMul, code.cast(LLVMUIToFP, sticky, doubles), code.cast(LLVMBitCast, scale, doubles));
        Ok(if signed {
            code.select(code.icmp(LLVMIntSLT, value, code.zero(ints)), code.fneg(scaled), scaled)
        } else {
            scaled
        })
    }

    /// `value` is widened from `from`.
    pub(super) fn float_to_int(&self, value: Val, from: Type, result: Ty, signed: bool) -> Val {
        let code = self.code;
        if kind_of(from).bits() > 64 || self.converts_directly(code.width_of(code.zero(result))) {
            return code.cast(if signed { LLVMFPToSI } else { LLVMFPToUI }, value, result);
        }
        let words = code.shaped_like(code.int(64), value);
        let with = |opcode, value, number| code.binary(opcode, value, code.const_int(words, number));
        let is_below = |value, bound| code.icmp(LLVMIntSLT, value, code.const_int(words, bound));
        let bits = code.cast(LLVMBitCast, code.float_cast(value, code.shaped_like(code.double(), value)), words);
        let mantissa = with(LLVMOr, with(LLVMAnd, bits, (1 << 52) - 1), 1 << 52);
        let power = with(LLVMSub, with(LLVMAnd, with(LLVMLShr, bits, 52), 0x7FF), 1023 + 52);
        let shifted_down = code.binary(LLVMLShr, mantissa, code.binary(LLVMSub, code.zero(words), power));
        let small = code.resize(code.select(is_below(power, -52), code.zero(words), shifted_down), result, false);
        let large = code.binary(LLVMShl, code.resize(mantissa, result, false), code.resize(power, result, false));
        let magnitude = code.select(is_below(power, 0), small, large);
        code.select(is_below(bits, 0), code.binary(LLVMSub, code.zero(result), magnitude), magnitude)
    }

    /// LLVM cannot select `llvm.maximum` or `llvm.minimum` of every type on 32-bit Arm, nor of `f80` and `f128`.
    /// For soft floats it calls `fmaximum`, which few C libraries have.
    pub(super) fn lacks_maximum(&self, value: Val) -> bool {
        let machine = self.job.machine;
        self.float_width(value) > 64
            || (machine.target.layout.pointer_bits < 64 && !machine.is_wasm())
            || (machine.is_riscv() && !machine.target.has_feature("d"))
    }

    /// For a widened value.
    fn float_width(&self, value: Val) -> u32 {
        let (code, scalar) = (self.code, self.code.scalar_of(self.code.type_of(value)));
        [(code.float(), 32), (code.double(), 64), (code.x87(), 80)]
            .iter()
            .find(|own| own.0 == scalar)
            .map_or(128, |own| own.1)
    }

    /// The larger or the smaller of two floats, with NaN before all and -0 below +0.
    pub(super) fn extremum(&self, a: Val, b: Val, is_maximum: bool) -> Val {
        let (code, ty) = (self.code, self.code.type_of(a));
        let ints = code.shaped_like(code.int(self.float_width(a)), a);
        let [a_bits, b_bits] = [a, b].map(|value| code.cast(LLVMBitCast, value, ints));
        let tie = code.cast(LLVMBitCast, code.binary(if is_maximum { LLVMAnd } else { LLVMOr }, a_bits, b_bits), ty);
        let distinct = code.select(code.fcmp(if is_maximum { LLVMRealOGT } else { LLVMRealOLT }, a, b), a, b);
        let ordered = code.select(code.fcmp(LLVMRealOEQ, a, b), tie, distinct);
        code.select(code.fcmp(LLVMRealUNO, a, b), code.binary(LLVMFAdd, a, b), ordered)
    }

    fn bits_of(&self, float: Val) -> Val {
        let code = self.code;
        let width = code.size_in_bits(code.scalar_of(code.type_of(float))) as u32;
        code.cast(LLVMBitCast, float, code.shaped_like(code.int(width), float))
    }

    /// An integer whose top bit is the opposite of the float's sign.
    pub(super) fn flip_bits(&self, float: Val) -> Val {
        let bits = self.bits_of(float);
        self.code.binary(LLVMXor, bits, self.code.const_int(self.code.type_of(bits), -1))
    }

    /// Changes the sign bit of a narrow float and no other, where widening it would change a NaN.
    pub(super) fn with_sign_of(&self, value: Val, sign: Val) -> Val {
        let (code, bits) = (self.code, self.bits_of(value));
        let top = -1 << (code.width_of(bits) - 1);
        let part = |bits, mask| code.binary(LLVMAnd, bits, code.const_int(code.type_of(bits), mask));
        let joined = code.binary(LLVMOr, part(bits, !top), part(self.bits_of(sign), top));
        code.cast(LLVMBitCast, joined, code.type_of(value))
    }

    /// The operands of `op`, with each float widened.
    pub(super) fn widened_operands(&self, op: Op) -> Refusable<Vec<Val>> {
        let widened = |operand: &mlirc_ir::Value| {
            let (value, ty) = (self.values[operand], self.ir.ty(*operand));
            if ty.element().is_float() { self.widen(value, ty) } else { Ok(value) }
        };
        self.ir.operands(op).iter().map(widened).collect()
    }

    /// Gives `value`, which was just built for `op`, the op's fast-math flags.
    pub(super) fn flagged(&self, op: Op, value: Val) -> Val {
        const RELAXED: LLVMFastMathFlags =
            LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal | LLVMFastMathAllowContract | LLVMFastMathApproxFunc;
        const FLAGS: [(&str, LLVMFastMathFlags); 8] = [
            ("fast", LLVMFastMathAll),
            ("reassoc", LLVMFastMathAllowReassoc),
            ("nnan", LLVMFastMathNoNaNs),
            ("ninf", LLVMFastMathNoInfs),
            ("nsz", LLVMFastMathNoSignedZeros),
            ("arcp", LLVMFastMathAllowReciprocal),
            ("contract", LLVMFastMathAllowContract),
            ("afn", LLVMFastMathApproxFunc),
        ];
        let stated = self.ir.attr(op, "fastmath").or(self.ir.attr(op, "fastmathFlags"));
        let listed = stated.into_iter().flat_map(|attr| FLAGS.iter().filter(move |(name, _)| attr.has_flag(name)));
        // A tuned function's polynomials depend on their order of operations.
        let relaxed =
            self.job.relaxed_floats && self.ir.parent_op(op).is_some_and(|function| !TUNED.is_on(self.ir, function));
        self.code.set_fast_math(value, listed.fold(if relaxed { RELAXED } else { 0 }, |all, (_, flag)| all | flag));
        value
    }

    /// Computes the one float result of `op` from its widened operands.
    pub(super) fn float_op(&self, op: Op, compute: impl FnOnce(&[Val]) -> Refusable<Val>) -> Refusable<Val> {
        let computed = compute(&self.widened_operands(op)?)?;
        self.narrow(self.flagged(op, computed), self.ir.ty(self.ir.result(op)))
    }
}
