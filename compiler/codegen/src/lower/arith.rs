//! The `arith` ops.

use llvm_sys::LLVMIntPredicate::*;
use llvm_sys::LLVMOpcode::{self, *};
use llvm_sys::LLVMRealPredicate::*;
use mlirc_dialects::arith::{self, Arith, FloatPredicate, IntPredicate, Rounding};
use mlirc_ir::{Attr, Op};

use super::{Lowering, Refusable};
use crate::llvm::Val;

impl Lowering<'_> {
    /// Calls an intrinsic whose result has the type of its first argument.
    pub(super) fn like_first(&self, name: &str, arguments: &[Val]) -> Refusable<Val> {
        if matches!(name, "llvm.maximum" | "llvm.minimum") && self.lacks_maximum(arguments[0]) {
            return Ok(self.extremum(arguments[0], arguments[1], name == "llvm.maximum"));
        }
        self.code.intrinsic(name, arguments, self.code.type_of(arguments[0]))
    }

    /// Serves the `llvm` instructions of the same meaning too, which have the same operands.
    pub(super) fn arith(&self, op: Op, kind: Arith) -> Refusable<Val> {
        use Arith::*;
        let (ir, code) = (self.ir, self.code);
        if kind == Constant {
            return self.constant(arith::Constant(op).value(ir), ir.ty(ir.result(op)));
        }
        let (a, result_type, result) = (self.operand(op, 0), ir.ty(ir.result(op)), self.result_type(op)?);
        let b = || self.operand(op, 1);
        let integer = |opcode| self.integer_op(op, opcode);
        let float = |opcode| self.float_op(op, |operands| Ok(code.binary(opcode, operands[0], operands[1])));
        let float_intrinsic = |name| self.float_op(op, |operands| self.like_first(name, operands));
        let predicate = || ir.attr(op, "predicate").expect("a comparison has a predicate");
        Ok(match kind {
            Constant | ScalingExtF | ScalingTruncF => return super::function::not_core(),
            SubUIExtended => self.tuple(&[code.binary(LLVMSub, a, b()), code.icmp(LLVMIntULT, a, b())]),
            AddI => integer(LLVMAdd),
            SubI => integer(LLVMSub),
            MulI => integer(LLVMMul),
            ShlI => integer(LLVMShl),
            AndI => integer(LLVMAnd),
            OrI => integer(LLVMOr),
            XorI => integer(LLVMXor),
            ShrSI => integer(LLVMAShr),
            ShrUI => integer(LLVMLShr),
            DivSI => integer(LLVMSDiv),
            DivUI => integer(LLVMUDiv),
            RemSI => integer(LLVMSRem),
            RemUI => integer(LLVMURem),
            MaxSI => self.like_first("llvm.smax", &[a, b()])?,
            MaxUI => self.like_first("llvm.umax", &[a, b()])?,
            MinSI => self.like_first("llvm.smin", &[a, b()])?,
            MinUI => self.like_first("llvm.umin", &[a, b()])?,
            CeilDivSI | CeilDivUI | FloorDivSI => self.rounded_quotient(kind, a, b()),
            AddUIExtended => {
                let sum = code.binary(LLVMAdd, a, b());
                self.tuple(&[sum, code.icmp(LLVMIntULT, sum, a)])
            }
            MulSIExtended | MulUIExtended => {
                let (width, signed) = (code.width_of(a), kind == MulSIExtended);
                let double = code.shaped_like(code.int(2 * width), a);
                let product = code.binary(LLVMMul, code.resize(a, double, signed), code.resize(b(), double, signed));
                let high = code.binary(LLVMLShr, product, code.const_int(double, width.into()));
                self.tuple(&[product, high].map(|half| code.resize(half, result, false)))
            }
            AddF | SubF | MulF | DivF if let Some(mode) = self.directed_rounding(op) => {
                self.rounded_toward(op, kind, mode)?
            }
            AddF => float(LLVMFAdd)?,
            SubF => float(LLVMFSub)?,
            MulF => float(LLVMFMul)?,
            DivF => float(LLVMFDiv)?,
            RemF => float(LLVMFRem)?,
            NegF if result_type.element().bits() < Some(32) => self.with_sign_of(a, self.flip_bits(a)),
            NegF => self.float_op(op, |operands| Ok(code.fneg(operands[0])))?,
            MaximumF => float_intrinsic("llvm.maximum")?,
            MinimumF => float_intrinsic("llvm.minimum")?,
            MaxNumF => float_intrinsic("llvm.maxnum")?,
            MinNumF => float_intrinsic("llvm.minnum")?,
            CmpI => {
                let predicates = [
                    LLVMIntEQ, LLVMIntNE, LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, LLVMIntULT, LLVMIntULE,
                    LLVMIntUGT, LLVMIntUGE,
                ];
                code.icmp(predicates[IntPredicate::from_attr(predicate()) as usize], a, b())
            }
            CmpF => {
                let predicates = [
                    LLVMRealPredicateFalse,
                    LLVMRealOEQ,
                    LLVMRealOGT,
                    LLVMRealOGE,
                    LLVMRealOLT,
                    LLVMRealOLE,
                    LLVMRealONE,
                    LLVMRealORD,
                    LLVMRealUEQ,
                    LLVMRealUGT,
                    LLVMRealUGE,
                    LLVMRealULT,
                    LLVMRealULE,
                    LLVMRealUNE,
                    LLVMRealUNO,
                    LLVMRealPredicateTrue,
                ];
                let operands = self.widened_operands(op)?;
                self.flagged(
                    op,
                    code.fcmp(predicates[FloatPredicate::from_attr(predicate()) as usize], operands[0], operands[1]),
                )
            }
            Select => code.select(a, b(), self.operand(op, 2)),
            ExtSI | IndexCast => code.resize(a, result, true),
            ExtUI | TruncI | IndexCastUI => code.resize(a, result, false),
            ExtF | TruncF => {
                let mode = ir.attr(op, "roundingmode").map_or(Rounding::NearestEven, Rounding::from_attr);
                let value = self.widened_operands(op)?[0];
                if mode == Rounding::NearestEven {
                    self.narrow(value, result_type)?
                } else {
                    self.narrow_toward(value, result_type, mode)?
                }
            }
            SIToFP | UIToFP => self.int_to_float(a, result_type, kind == SIToFP)?,
            FPToSI | FPToUI => {
                self.float_to_int(self.widened_operands(op)?[0], ir.ty(ir.operand(op, 0)), result, kind == FPToSI)
            }
            Bitcast => code.cast(LLVMBitCast, a, result),
        })
    }

    fn integer_op(&self, op: Op, opcode: LLVMOpcode) -> Val {
        let code = self.code;
        let value = code.binary(opcode, self.operand(op, 0), self.operand(op, 1));
        if self.ir.attrs(op).is_empty() || !code.is_instruction(value) {
            return value;
        }
        // The `llvm` dialect holds the overflow flags as bits.
        let overflow =
            self.ir.attr(op, "overflowFlags").filter(|_| matches!(opcode, LLVMAdd | LLVMSub | LLVMMul | LLVMShl));
        let has = |name, bit| {
            overflow
                .is_some_and(|flags: Attr| flags.has_flag(name) || flags.as_i64().is_some_and(|bits| bits & bit != 0))
        };
        if has("nsw", 1) {
            code.set_no_signed_wrap(value);
        }
        if has("nuw", 2) {
            code.set_no_unsigned_wrap(value);
        }
        if self.ir.attr(op, "isExact").is_some() && matches!(opcode, LLVMSDiv | LLVMUDiv | LLVMAShr | LLVMLShr) {
            code.set_exact(value);
        }
        value
    }

    /// Corrects the truncated quotient by one, which cannot overflow as biasing the dividend would.
    fn rounded_quotient(&self, kind: Arith, a: Val, b: Val) -> Val {
        let (code, ty) = (self.code, self.code.type_of(a));
        let quotient = code.binary(if kind == Arith::CeilDivUI { LLVMUDiv } else { LLVMSDiv }, a, b);
        let mut corrects = code.icmp(LLVMIntNE, code.binary(LLVMMul, quotient, b), a);
        if kind != Arith::CeilDivUI {
            let sign_test = if kind == Arith::CeilDivSI { LLVMIntSGE } else { LLVMIntSLT };
            corrects = code.binary(LLVMAnd, corrects, code.icmp(sign_test, code.binary(LLVMXor, a, b), code.zero(ty)));
        }
        code.binary(
            if kind == Arith::FloorDivSI { LLVMSub } else { LLVMAdd },
            quotient,
            code.resize(corrects, ty, false),
        )
    }
}
