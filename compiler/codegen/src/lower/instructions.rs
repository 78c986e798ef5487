//! The arithmetic and the intrinsics of the `llvm` dialect.

use llvm_sys::LLVMOpcode::*;
use mlirc_dialects::arith::Arith;
use mlirc_dialects::llvm::{EXCEPTION_BEHAVIORS, Instruction, Intrinsic, ROUNDING_MODES};
use mlirc_dialects::math::Math;
use mlirc_ir::{Attr, Op, traits};

use super::{Lowering, Refusable};
use crate::llvm::{ON_FUNCTION, Val, on_argument};

impl Lowering<'_> {
    pub(super) fn instruction(&self, op: Op, kind: Instruction) -> Refusable<Val> {
        use Instruction::*;
        let cast = |opcode| Ok(self.code.cast(opcode, self.operand(op, 0), self.result_type(op)?));
        let equivalent = match kind {
            PtrToInt => return cast(LLVMPtrToInt),
            IntToPtr => return cast(LLVMIntToPtr),
            AddrSpaceCast => return cast(LLVMAddrSpaceCast),
            Bitcast => Arith::Bitcast,
            Add => Arith::AddI,
            Sub => Arith::SubI,
            Mul => Arith::MulI,
            Shl => Arith::ShlI,
            UDiv => Arith::DivUI,
            SDiv => Arith::DivSI,
            LShr => Arith::ShrUI,
            AShr => Arith::ShrSI,
            URem => Arith::RemUI,
            SRem => Arith::RemSI,
            And => Arith::AndI,
            Xor => Arith::XorI,
            Or => Arith::OrI,
            FAdd => Arith::AddF,
            FSub => Arith::SubF,
            FMul => Arith::MulF,
            FDiv => Arith::DivF,
            FRem => Arith::RemF,
            FNeg => Arith::NegF,
            ICmp => Arith::CmpI,
            FCmp => Arith::CmpF,
            Select => Arith::Select,
            Trunc => Arith::TruncI,
            SExt => Arith::ExtSI,
            ZExt => Arith::ExtUI,
            UIToFP => Arith::UIToFP,
            SIToFP => Arith::SIToFP,
            FPToSI => Arith::FPToSI,
            FPToUI => Arith::FPToUI,
            FPExt => Arith::ExtF,
            FPTrunc => Arith::TruncF,
        };
        let value = self.arith(op, equivalent)?;
        match kind {
            _ if !self.code.is_instruction(value) => {}
            Or if self.ir.attr(op, "isDisjoint").is_some() => self.code.set_disjoint(value),
            ZExt if self.ir.attr(op, "nonNeg").is_some() => self.code.set_non_negative(value),
            _ => {}
        }
        Ok(value)
    }

    pub(super) fn intrinsic_op(&self, op: Op, kind: Intrinsic) -> Refusable<Val> {
        use Intrinsic::*;
        let (ir, code) = (self.ir, self.code);
        // Widening a narrow float would round twice, or change a NaN.
        match kind {
            Fma => return self.math(op, Math::Fma),
            Fabs => return self.math(op, Math::AbsF),
            CopySign => return self.math(op, Math::CopySign),
            SsaCopy => return Ok(self.operand(op, 0)),
            VScale => return Ok(code.const_int(self.result_type(op)?, 1)),
            VpStridedLoad | VpStridedStore => return self.strided_access(op, kind == VpStridedStore),
            NoAliasScopeDecl => return self.declare_scope(op),
            ConstrainedSIToFP | ConstrainedUIToFP | ConstrainedFPTrunc | ConstrainedFPExt => {
                return self.constrained(op);
            }
            CoroEnd => return self.end_coroutine(op),
            _ => {}
        }
        let mut name = ir.name(op).replacen("intr.", "", 1);
        if matches!(kind, VaStart | VaEnd | VaCopy) {
            name.insert("llvm.va".len(), '_');
        }
        let result = ir.results(op).first().map(|&result| ir.ty(result));
        // Only an op that computes needs narrow floats widened; one that moves them takes them as held.
        // Widening would change the class of a subnormal `half`, and how each step of a reduction rounds.
        let mut types = ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.ty(value).element());
        let emulated = types.find(|ty| ty.float_kind().is_some_and(|float| self.is_emulated(float)));
        let rounds_once =
            matches!(kind, VpFma | VpFPExt | VpFPTrunc | VpSIToFP | VpUIToFP | VpReduceFAdd | VpReduceFMul);
        if let Some(ty) = emulated.filter(|_| rounds_once) {
            return Err(format!("cannot be compiled for {ty} on this target; use the op without 'vp'"));
        }
        let is_native = emulated.is_none()
            && (rounds_once || matches!(kind, IsFpClass | ReduceFAdd | ReduceFMul | Frexp | Sincos | MatrixMultiply));
        let moves = matches!(
            kind,
            IsConstant
                | VectorInsert
                | VectorExtract
                | Interleave
                | Deinterleave
                | MatrixTranspose
                | VpSelect
                | VpMerge
        );
        let computes = ir.has_trait(op, traits::PURE | traits::NO_EFFECT) && !is_native && !moves;
        let mut arguments = if computes { self.widened_operands(op)? } else { self.operands(op) };
        if kind == IsFpClass && computes {
            arguments[0] = self.with_same_class(self.operand(op, 0), ir.ty(ir.operand(op, 0)))?;
        }
        let narrow_result = result.filter(|ty| computes && ty.element().is_float() && ty.element().bits() < Some(32));
        let returned =
            self.returned_type(narrow_result.map(|ty| ty.with_element(mlirc_ir::Type::f32())).or(result).as_slice())?;
        if matches!(kind, MaskedLoad | Gather) && arguments.len() == 2 {
            arguments.push(code.poison(returned));
        }
        // The attributes of an entry are the intrinsic's last arguments, in order.
        for attr in ir
            .def(op)
            .attrs
            .iter()
            .filter(|attr| !attr.optional && attr.name != "alignment")
            .filter_map(|attr| ir.attr(op, attr.name))
        {
            arguments.push(self.constant(attr, attr.ty().ok_or("has an attribute that is no number")?)?);
        }
        if matches!(kind, InvariantStart | InvariantEnd) {
            // The size comes before the address.
            let count = arguments.len();
            arguments.swap(count - 2, count - 1);
        }
        let call = self.flagged(op, code.intrinsic(&name, &arguments, returned)?);
        self.note_coroutine(&name);
        if matches!(kind, Memcpy | Memmove | Memset | MemcpyInline | MemsetInline) {
            self.describe_parameters(op, call, (&ir.types(ir.operands(op)), &[]), 0, |_, _, _| None)?;
            self.metadata.attach(self.job, op, call, code);
        }
        if let Some(alignment) =
            ir.attr(op, "alignment").and_then(Attr::as_i64).filter(|&bytes| bytes > 0 && bytes.count_ones() == 1)
        {
            code.add_attribute(
                call,
                on_argument(usize::from(matches!(kind, MaskedStore | Scatter))),
                "align",
                alignment as u64,
            );
        }
        if matches!(kind, VpLoad | VpStore) {
            // LLVM would count on the alignment of the whole vector, which MLIR does not keep when it imports these.
            code.add_attribute(call, on_argument(usize::from(kind == VpStore)), "align", 1);
        }
        narrow_result.map_or(Ok(call), |ty| self.narrow(call, ty))
    }

    fn constrained(&self, op: Op) -> Refusable<Val> {
        let (ir, code) = (self.ir, self.code);
        let [to, from] = [ir.result(op), ir.operand(op, 0)].map(|value| ir.ty(value));
        if [to, from].iter().any(|ty| ty.element().float_kind().is_some_and(|float| self.is_emulated(float))) {
            return Err(format!("cannot convert {from} to {to} in the floating-point environment of this target"));
        }
        let mut arguments = self.operands(op);
        for (key, prefix, cases) in
            [("roundingmode", "round", ROUNDING_MODES), ("fpExceptionBehavior", "fpexcept", EXCEPTION_BEHAVIORS)]
        {
            let case = ir.attr(op, key).and_then(Attr::as_i64).map(|number| cases[number as usize]);
            arguments.extend(case.map(|case| code.metadata_text(&format!("{prefix}.{case}"))));
        }
        let callee = code.overloaded_intrinsic(&ir.name(op).replacen("intr.", "", 1), &self.type_list(&[to, from])?);
        let call = code.call(code.signature_of(callee), callee, &arguments);
        code.add_attribute(call, ON_FUNCTION, "strictfp", 0);
        Ok(call)
    }

    /// LLVM splits only the functions that are marked, and one that calls `llvm.coro.id` cannot be compiled whole.
    pub(super) fn note_coroutine(&self, intrinsic: &str) {
        if intrinsic == "llvm.coro.id" {
            self.code.add_attribute(self.code.current_function(), ON_FUNCTION, "presplitcoroutine", 0);
        }
    }

    /// The op's result says whether the coroutine has been resumed. LLVM now has a second intrinsic for that.
    fn end_coroutine(&self, op: Op) -> Refusable<Val> {
        let code = self.code;
        let is_in_ramp = code.intrinsic("llvm.coro.is_in_ramp", &[], code.int(1))?;
        let is_resumed = code.binary(LLVMXor, is_in_ramp, code.const_int(code.int(1), 1));
        code.intrinsic("llvm.coro.end", &self.operands(op), code.void())?;
        Ok(is_resumed)
    }

    /// As a gather or a scatter, which LLVM can compile for any target.
    fn strided_access(&self, op: Op, is_store: bool) -> Refusable<Val> {
        let (code, operands) = (self.code, self.operands(op));
        let (stored, types) = (usize::from(is_store), self.ir.types(self.ir.operands(op)));
        let lanes = match types.get(stored..) {
            Some(&[base, stride, mask, _]) if base.is_ptr() && stride.is_int() && mask.is_vector() => mask.shape()[0],
            _ => return Err("needs a pointer, a stride, a mask and a length".into()),
        };
        let (base, stride) = (operands[stored], code.resize(operands[stored + 1], code.int(64), true));
        let steps = code.const_vector(&(0..lanes).map(|lane| code.const_int(code.int(64), lane)).collect::<Vec<_>>());
        let first = code.insert_lane(code.poison(code.type_of(steps)), stride, code.i32(0));
        let offsets = code.binary(LLVMMul, code.shuffle(first, first, &vec![0; lanes as usize]), steps);
        let addresses = code.gep(code.int(8), base, &[offsets], 0);
        let arguments = [&operands[..stored], &[addresses], &operands[stored + 2..]].concat();
        let name = if is_store { "llvm.vp.scatter" } else { "llvm.vp.gather" };
        code.intrinsic(name, &arguments, self.returned_type(&self.ir.result_types(op))?)
    }

    fn declare_scope(&self, op: Op) -> Refusable<Val> {
        const NAME: &str = "llvm.experimental.noalias.scope.decl";
        let code = self.code;
        let scopes = Attr::array(self.ir.attr(op, "scope"));
        let scopes = self.metadata.node(scopes).ok_or("has a scope without a domain")?;
        let signature = code.signature_for(&[scopes], code.void());
        Ok(code.call(
            signature,
            code.find_function(NAME).unwrap_or_else(|| code.add_function(NAME, signature)),
            &[scopes],
        ))
    }
}
