//! The memory, aggregate and control ops of the `llvm` dialect.

use llvm_sys::LLVMAtomicOrdering::{self, *};
use llvm_sys::LLVMAtomicRMWBinOp::*;
use llvm_sys::LLVMInlineAsmDialect::{LLVMInlineAsmDialectATT, LLVMInlineAsmDialectIntel};
use mlirc_dialects::cf::Cf;
use mlirc_dialects::llvm::{self, AtomicOp, Llvm, Ordering};
use mlirc_ir::{Attr, Mixed, Op, Type, TypeKind, Value};

use super::function::not_core;
use super::{Lowering, Refusable};
use crate::llvm::{Ty, Val, on_argument};

fn atomic_ordering(ordering: Ordering) -> LLVMAtomicOrdering {
    match ordering {
        Ordering::NotAtomic => LLVMAtomicOrderingNotAtomic,
        Ordering::Unordered => LLVMAtomicOrderingUnordered,
        Ordering::Monotonic => LLVMAtomicOrderingMonotonic,
        Ordering::Consume | Ordering::Acquire => LLVMAtomicOrderingAcquire,
        Ordering::Release => LLVMAtomicOrderingRelease,
        Ordering::AcqRel => LLVMAtomicOrderingAcquireRelease,
        Ordering::SeqCst => LLVMAtomicOrderingSequentiallyConsistent,
    }
}

/// LLVM's verifier does not count the constraints of inline assembly, and its code generator trusts them.
fn require_constraints_fit(constraints: &[u8], operands: usize, result: Option<Type>) -> Refusable<()> {
    let (mut outputs, mut inputs) = (0, 0);
    for constraint in constraints.split(|&byte| byte == b',') {
        match constraint {
            [] | [b'~', ..] => {}
            [b'=', rest @ ..] if !rest.starts_with(b"*") => outputs += 1,
            _ => inputs += 1,
        }
    }
    let results = match result.map(Type::kind) {
        None => 0,
        Some(TypeKind::Struct { fields: Some(fields), .. }) => fields.len(),
        Some(_) => 1,
    };
    if (inputs, outputs) == (operands, results) {
        return Ok(());
    }
    Err(format!("has constraints for {inputs} operands and {outputs} results, but is given {operands} and {results}"))
}

impl Lowering<'_> {
    pub(super) fn llvm_op(&mut self, op: Op, kind: Llvm) -> Refusable<Val> {
        let (ir, code) = (self.ir, self.code);
        let attr = |name| ir.attr(op, name).expect("the op's entry requires this attribute");
        let element = || attr("elem_type").as_type().expect("a type attribute");
        Ok(match kind {
            Llvm::Constant => self.constant(attr("value"), ir.ty(ir.result(op)))?,
            Llvm::Undef => code.undef(self.result_type(op)?),
            Llvm::Poison => code.poison(self.result_type(op)?),
            Llvm::Zero | Llvm::NoneToken => code.zero(self.result_type(op)?),
            Llvm::BlockAddress => self.block_address(op)?,
            Llvm::BlockTag => code.poison(code.int(1)),
            Llvm::IndirectBr => code.indirect_br(self.operand(op, 0), &self.edges(op)),
            Llvm::AddressOf | Llvm::DsoLocalEquivalent => {
                let name = attr(ir.def(op).attrs[0].name);
                let symbol = self.named_symbol(name)?;
                self.require_callable_by_address(self.partition.symbols[name.as_symbol().unwrap_or_default()])?;
                code.cast(llvm_sys::LLVMOpcode::LLVMAddrSpaceCast, symbol, self.result_type(op)?)
            }
            Llvm::Return => self.leave(op),
            Llvm::Call | Llvm::Invoke => self.call(op)?,
            Llvm::LandingPad => {
                let pad = code.landing_pad(self.result_type(op)?);
                code.set_cleanup(pad, ir.attr(op, "cleanup").is_some());
                for clause in self.operands(op) {
                    code.add_clause(
                        pad,
                        code.is_constant(clause).then_some(clause).ok_or("needs clauses that are constants")?,
                    );
                }
                pad
            }
            Llvm::Resume => code.resume(self.operand(op, 0)),
            Llvm::CallIntrinsic => self.call_intrinsic(op, attr("intrin").as_str().unwrap_or_default())?,
            Llvm::InlineAsm => {
                let arguments = self.operands(op);
                let returned = self.returned_type(&ir.result_types(op))?;
                let signature = code.signature_for(&arguments, returned);
                let (text, has) =
                    (|name| attr(name).as_bytes().unwrap_or_default(), |name| ir.attr(op, name).is_some());
                require_constraints_fit(text("constraints"), arguments.len(), ir.result_types(op).first().copied())?;
                code.check_constraints(text("constraints"), &arguments, returned)
                    .map_err(|reason| format!("has constraints that LLVM rejects: {reason}"))?;
                let is_intel = ir.attr(op, "asm_dialect").and_then(Attr::as_i64) == Some(1);
                let dialect = if is_intel { LLVMInlineAsmDialectIntel } else { LLVMInlineAsmDialectATT };
                let callee = code.inline_asm(
                    signature,
                    text("asm_string"),
                    text("constraints"),
                    has("has_side_effects"),
                    has("is_align_stack"),
                    dialect,
                );
                let call = code.call(signature, callee, &arguments);
                let listed = ir.attr(op, "operand_attrs").and_then(Attr::as_array).unwrap_or_default();
                for (at, attrs) in listed.iter().enumerate().take(arguments.len()) {
                    let entry = attrs.as_dict().unwrap_or_default().iter().find(|entry| entry.0 == "elementtype");
                    if let Some(pointee) = entry.and_then(|entry| entry.1.as_type()) {
                        code.add_type_attribute(call, on_argument(at), "elementtype", self.ty(pointee)?);
                    }
                }
                call
            }
            Llvm::Unreachable => code.unreachable(),
            Llvm::Br => self.branch(op, Cf::Br)?,
            Llvm::CondBr => self.branch(op, Cf::CondBr)?,
            Llvm::Switch => self.branch(op, Cf::Switch)?,
            Llvm::Alloca => {
                let slot = self.access(op, code.alloca(self.ty(element())?, self.operand(op, 0)));
                code.cast(llvm_sys::LLVMOpcode::LLVMAddrSpaceCast, slot, self.result_type(op)?)
            }
            Llvm::Gep => self.element_pointer(llvm::Gep(op), element())?,
            Llvm::Load | Llvm::Store => {
                let first = self.operand(op, 0);
                let access = if kind == Llvm::Load {
                    code.load(self.result_type(op)?, first)
                } else {
                    code.store(first, self.operand(op, 1))
                };
                code.set_ordering(access, atomic_ordering(Ordering::of(ir, op)));
                if ir.attr(op, "nontemporal").is_some() {
                    code.set_metadata(access, "nontemporal", &[code.i32(1)]);
                }
                self.access(op, access)
            }
            Llvm::AtomicRmw => self.access(op, self.atomic_update(op)?),
            Llvm::CmpXchg => {
                let [success, failure] = ["success_ordering", "failure_ordering"]
                    .map(|name| atomic_ordering(Ordering::from_attr(attr(name))));
                self.access(
                    op,
                    code.cmpxchg(self.operand(op, 0), self.operand(op, 1), self.operand(op, 2), success, failure),
                )
            }
            Llvm::Fence => code.fence(atomic_ordering(Ordering::of(ir, op))),
            Llvm::ExtractValue => self.member(ir.operand(op, 0), attr("position").ints()),
            Llvm::InsertValue => self.with_member(self.operand(op, 0), self.operand(op, 1), attr("position").ints()),
            Llvm::ExtractElement => code.extract_lane(self.operand(op, 0), self.operand(op, 1)),
            Llvm::InsertElement => code.insert_lane(self.operand(op, 0), self.operand(op, 1), self.operand(op, 2)),
            Llvm::ShuffleVector => code.shuffle(self.operand(op, 0), self.operand(op, 1), attr("mask").ints()),
            Llvm::VaArg => code.va_arg(self.operand(op, 0), self.result_type(op)?),
            Llvm::Freeze => code.freeze(self.operand(op, 0)),
            Llvm::Global | Llvm::GlobalCtors | Llvm::GlobalDtors | Llvm::Func | Llvm::ModuleFlags => return not_core(),
            Llvm::Alias | Llvm::IFunc | Llvm::Comdat | Llvm::ComdatSelector | Llvm::LinkerOptions => return not_core(),
        })
    }

    pub(super) fn call_intrinsic(&self, op: Op, name: &str) -> Refusable<Val> {
        let (inputs, results) = (self.ir.types(self.ir.operand_group(op, 0)), self.ir.result_types(op));
        let fills_register = |ty: &Type| {
            let bits = ty.element_count().zip(ty.element().bits()).map(|(lanes, bits)| lanes * i64::from(bits));
            ty.is_vector() && bits == Some(self.job.machine.target.vector_bits.into())
        };
        if ["llvm.aarch64.sve.sdot", "llvm.aarch64.sve.smmla"].contains(&name)
            && results.len() == 1
            && inputs.iter().chain(&results).all(fills_register)
        {
            return self.call_sve_intrinsic(name, &self.operands(op)[..inputs.len()], self.ty(results[0])?);
        }
        let call = self.code.intrinsic(name, &self.operands(op)[..inputs.len()], self.returned_type(&results)?)?;
        self.note_coroutine(name);
        self.describe_parameters(op, call, (&inputs, &results), 0, |_, _, _| None)?;
        Ok(self.flagged(op, call))
    }

    /// SVE's products take scalable vectors, and ours are of a fixed length that fills the same registers.
    fn call_sve_intrinsic(&self, name: &str, arguments: &[Val], result: Ty) -> Refusable<Val> {
        let code = self.code;
        let start = code.const_int(code.int(64), 0);
        let scalable = |fixed: Ty| {
            let element = code.scalar_of(fixed);
            code.scalable_vector(element, 128 / code.size_in_bits(element) as u32)
        };
        let widen = |&argument: &Val| {
            let ty = scalable(code.type_of(argument));
            code.intrinsic("llvm.vector.insert", &[code.poison(ty), argument, start], ty)
        };
        let arguments = arguments.iter().map(widen).collect::<Result<Vec<Val>, _>>()?;
        let whole = code.intrinsic(name, &arguments, scalable(result))?;
        code.intrinsic("llvm.vector.extract", &[whole, start], result)
    }

    fn access(&self, op: Op, instruction: Val) -> Val {
        if llvm::Alloca::of(self.ir, op).is_none() {
            self.metadata.attach(self.job, op, instruction, self.code);
        }
        if let Some(bytes) = self.ir.attr(op, "alignment").and_then(Attr::as_i64).filter(|&bytes| bytes > 0) {
            self.code.set_alignment(instruction, bytes as u64);
        }
        if self.ir.attr(op, "volatile_").is_some() && llvm::Alloca::of(self.ir, op).is_none() {
            self.code.set_volatile(instruction);
        }
        instruction
    }

    fn element_pointer(&self, gep: llvm::Gep, element: Type) -> Refusable<Val> {
        let (ir, code) = (self.ir, self.code);
        let (mut indices, mut within) = (Vec::new(), None::<Type>);
        for index in gep.indices(ir) {
            let mut value = match index {
                Mixed::Static(index) => code.i32(index),
                Mixed::Dynamic(value) => self.values[&value],
            };
            within = match within.map(Type::kind) {
                None => Some(element),
                Some(TypeKind::Array(_, inner) | TypeKind::Vector { element: inner, .. }) => Some(*inner),
                Some(_) => {
                    // LLVM takes only an `i32` constant as the number of a field.
                    let field = llvm::Gep::field(ir, index).ok_or("needs a constant to select a field")?;
                    value = code.i32(field);
                    within.and_then(|structure| llvm::member_type(structure, &[field]))
                }
            };
            indices.push(value);
        }
        let flags = gep.noWrapFlags(ir).and_then(Attr::as_i64).unwrap_or(0) as u32 & 7;
        Ok(code.gep(self.ty(element)?, self.operand(gep.0, 0), &indices, flags))
    }

    fn atomic_update(&self, op: Op) -> Refusable<Val> {
        let operations = [
            LLVMAtomicRMWBinOpXchg,
            LLVMAtomicRMWBinOpAdd,
            LLVMAtomicRMWBinOpSub,
            LLVMAtomicRMWBinOpAnd,
            LLVMAtomicRMWBinOpNand,
            LLVMAtomicRMWBinOpOr,
            LLVMAtomicRMWBinOpXor,
            LLVMAtomicRMWBinOpMax,
            LLVMAtomicRMWBinOpMin,
            LLVMAtomicRMWBinOpUMax,
            LLVMAtomicRMWBinOpUMin,
            LLVMAtomicRMWBinOpFAdd,
            LLVMAtomicRMWBinOpFSub,
            LLVMAtomicRMWBinOpFMax,
            LLVMAtomicRMWBinOpFMin,
            LLVMAtomicRMWBinOpUIncWrap,
            LLVMAtomicRMWBinOpUDecWrap,
            LLVMAtomicRMWBinOpUSubCond,
            LLVMAtomicRMWBinOpUSubSat,
            LLVMAtomicRMWBinOpFMaximum,
            LLVMAtomicRMWBinOpFMinimum,
        ];
        let (kind, ty) = (AtomicOp::from_attr(llvm::AtomicRmw(op).bin_op(self.ir)), self.ir.ty(self.ir.result(op)));
        if kind != AtomicOp::Xchg && ty.float_kind().is_some_and(|float| self.is_emulated(float)) {
            return Err(format!("cannot update a {ty} in one step on this target"));
        }
        let ordering = atomic_ordering(Ordering::of(self.ir, op));
        Ok(self.code.atomic_rmw(operations[kind as usize], self.operand(op, 0), self.operand(op, 1), ordering))
    }

    fn member(&self, container: Value, position: &[i64]) -> Val {
        position.iter().fold(self.values[&container], |whole, &at| self.code.extract_member(whole, at))
    }

    fn with_member(&self, whole: Val, member: Val, position: &[i64]) -> Val {
        let Some((&at, rest)) = position.split_first() else { return member };
        let inner =
            if rest.is_empty() { member } else { self.with_member(self.code.extract_member(whole, at), member, rest) };
        self.code.insert_member(whole, inner, at)
    }
}
