//! Arithmetic that rounds in a direction or only once, whatever the processor's mode and instructions.
//!
//! It works in `f64` with error-free transformations: the nearest result and the sign of its error say whether a
//! neighbour is wanted instead. A narrower type is rounded to odd first, so that rounding it again is right.

use llvm_sys::LLVMIntPredicate::LLVMIntSLT;
use llvm_sys::LLVMOpcode::*;
use llvm_sys::LLVMRealPredicate::*;
use mlirc_dialects::arith::{Arith, Rounding};
use mlirc_ir::Op;

use crate::llvm::Val;
use crate::lower::{Lowering, Refusable};

/// A result that was rounded to the nearest `f64`.
struct Nearest {
    value: Val,
    /// Has the sign of the exact result less `value`. It is zero or NaN if there is no error.
    error: Val,
    /// Whether the exact result lies halfway to the next number away from zero.
    is_tie: Val,
}

impl Lowering<'_> {
    pub(in crate::lower) fn directed_rounding(&self, op: Op) -> Option<Rounding> {
        self.ir.attr(op, "roundingmode").map(Rounding::from_attr).filter(|&mode| mode != Rounding::NearestEven)
    }

    /// For a sum, a difference, a product or a quotient.
    pub(in crate::lower) fn rounded_toward(&self, op: Op, kind: Arith, mode: Rounding) -> Refusable<Val> {
        let (code, ty) = (self.code, self.ir.ty(self.ir.result(op)));
        if ty.element().bits() > Some(64) {
            return Err(format!("can round to {} only with to_nearest_even", ty.element()));
        }
        let operands = self.doubles(op)?;
        let (a, b) = (operands[0], if kind == Arith::SubF { code.fneg(operands[1]) } else { operands[1] });
        if ty.element().bits() < Some(64) {
            // A product is exact in `f64`, and a quotient is never so near a narrow number or a tie that it rounds to it.
            let wide = match kind {
                Arith::MulF => code.binary(LLVMFMul, a, b),
                Arith::DivF => code.binary(LLVMFDiv, a, b),
                _ => self.to_odd(&self.sum(a, b, mode)?),
            };
            return self.narrow_toward(wide, ty, mode);
        }
        self.each_lane(&[a, b], |lane| {
            let nearest = match kind {
                Arith::MulF | Arith::DivF => self.product_or_quotient(lane[0], lane[1], kind == Arith::DivF)?,
                _ => self.sum(lane[0], lane[1], mode)?,
            };
            Ok(self.toward(&nearest, mode))
        })
    }

    /// `a * b + c`, rounded once.
    pub(in crate::lower) fn fused_multiply_add(&self, op: Op) -> Refusable<Val> {
        let (ty, mode) = (self.ir.ty(self.ir.result(op)), self.directed_rounding(op));
        if mode.is_none() && ty.element().bits() >= Some(32) {
            return self.float_op(op, |operands| self.like_first("llvm.fma", operands));
        }
        if ty.element().bits() > Some(32) {
            return Err(format!("can round to {} only with to_nearest_even", ty.element()));
        }
        let (operands, mode) = (self.doubles(op)?, mode.unwrap_or(Rounding::NearestEven));
        let exact_product = self.code.binary(LLVMFMul, operands[0], operands[1]);
        self.narrow_toward(self.to_odd(&self.sum(exact_product, operands[2], mode)?), ty, mode)
    }

    fn doubles(&self, op: Op) -> Refusable<Vec<Val>> {
        let code = self.code;
        let extend = |value| code.float_cast(value, code.shaped_like(code.double(), value));
        Ok(self.widened_operands(op)?.into_iter().map(extend).collect())
    }

    /// Dekker's Fast2Sum. `mode` decides only the sign of a zero.
    fn sum(&self, a: Val, b: Val, mode: Rounding) -> Refusable<Nearest> {
        let code = self.code;
        let mut value = code.binary(LLVMFAdd, a, b);
        if mode == Rounding::Downward {
            let either_sign =
                code.cast(LLVMBitCast, code.binary(LLVMOr, self.bits_of(a), self.bits_of(b)), code.type_of(a));
            let is_zero = code.fcmp(LLVMRealOEQ, value, code.zero(code.type_of(a)));
            value = code.select(is_zero, self.like_first("llvm.copysign", &[value, either_sign])?, value);
        }
        let is_larger =
            code.fcmp(LLVMRealOGT, self.like_first("llvm.fabs", &[a])?, self.like_first("llvm.fabs", &[b])?);
        let (large, small) = (code.select(is_larger, a, b), code.select(is_larger, b, a));
        let error = code.binary(LLVMFSub, small, code.binary(LLVMFSub, value, large));
        let gap = code.binary(LLVMFSub, self.stepped(value, 1), value);
        Ok(Nearest { value, error, is_tie: code.fcmp(LLVMRealOEQ, code.binary(LLVMFAdd, error, error), gap) })
    }

    /// The error is found for operands that are scaled to near 1, where it cannot underflow. Takes scalars.
    fn product_or_quotient(&self, a: Val, b: Val, divides: bool) -> Refusable<Nearest> {
        let (code, ty) = (self.code, self.code.double());
        let split = |value| -> Refusable<(Val, Val)> {
            let parts = code.intrinsic("llvm.frexp", &[value], code.structure(&[ty, code.int(32)], false))?;
            Ok((code.extract_member(parts, 0), code.extract_member(parts, 1)))
        };
        let fma = |a, b, c| self.like_first("llvm.fma", &[a, b, c]);
        let subtract = |a, b| code.binary(LLVMFSub, a, b);
        let equal = |a, b| code.fcmp(LLVMRealOEQ, a, b);
        let value = code.binary(if divides { LLVMFDiv } else { LLVMFMul }, a, b);
        let ((a, a_exponent), (b, b_exponent)) = (split(a)?, split(b)?);
        let exponent = code.binary(if divides { LLVMSub } else { LLVMAdd }, a_exponent, b_exponent);
        let scale = |value| self.like_first("llvm.ldexp", &[value, code.binary(LLVMSub, code.i32(0), exponent)]);
        let (scaled, next) = (scale(value)?, scale(self.stepped(value, 1))?);
        let half_gap = code.binary(LLVMFMul, subtract(next, scaled), code.const_real(ty, 0.5));
        // What is left of the exact result less `scaled`, and of that less `half_gap`, times the divisor.
        let (rest, rest_at_tie) = if divides {
            let rest = fma(code.fneg(scaled), b, a)?;
            (rest, code.binary(LLVMFMul, half_gap, b))
        } else {
            (fma(a, b, code.fneg(scaled))?, half_gap)
        };
        // `rest` is rounded if the result is subnormal, but then the point halfway is a number to test against.
        let halfway = code.binary(LLVMFAdd, scaled, half_gap);
        let miss = if divides { fma(code.fneg(halfway), b, a)? } else { fma(a, b, code.fneg(halfway))? };
        let has_halfway = equal(subtract(halfway, scaled), half_gap);
        let is_tie = code.select(has_halfway, equal(miss, code.zero(ty)), equal(rest, rest_at_tie));
        let error = if divides { code.binary(LLVMFMul, rest, b) } else { rest };
        Ok(Nearest { value, error, is_tie })
    }

    /// So many numbers further from zero.
    fn stepped(&self, value: Val, steps: i64) -> Val {
        let (code, bits) = (self.code, self.bits_of(value));
        code.cast(
            LLVMBitCast,
            code.binary(LLVMAdd, bits, code.const_int(code.type_of(bits), steps)),
            code.type_of(value),
        )
    }

    fn toward(&self, &Nearest { value, error, is_tie }: &Nearest, mode: Rounding) -> Val {
        let (code, zero, bits) = (self.code, self.code.zero(self.code.type_of(value)), self.bits_of(value));
        let is_negative = code.icmp(LLVMIntSLT, bits, code.zero(code.type_of(bits)));
        let (is_high, is_low) = (code.fcmp(LLVMRealOLT, error, zero), code.fcmp(LLVMRealOGT, error, zero));
        let (overshoots, falls_short) =
            (code.select(is_negative, is_low, is_high), code.select(is_negative, is_high, is_low));
        let is_wrong = match mode {
            Rounding::NearestEven => return value,
            Rounding::Downward => is_high,
            Rounding::Upward => is_low,
            Rounding::TowardZero => overshoots,
            Rounding::NearestAway => code.binary(LLVMAnd, is_tie, falls_short),
        };
        code.select(is_wrong, code.select(overshoots, self.stepped(value, -1), self.stepped(value, 1)), value)
    }

    fn to_odd(&self, nearest: &Nearest) -> Val {
        let (code, ty) = (self.code, self.code.type_of(nearest.value));
        let truncated = self.bits_of(self.toward(nearest, Rounding::TowardZero));
        let is_inexact = code.fcmp(LLVMRealONE, nearest.error, code.zero(ty));
        let odd = code.binary(LLVMOr, truncated, code.resize(is_inexact, code.type_of(truncated), false));
        code.cast(LLVMBitCast, odd, ty)
    }
}
