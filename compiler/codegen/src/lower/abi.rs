//! The parts of C's calling convention that LLVM leaves to a front end: narrow integers, 16-bit floats and complex
//! numbers. Every function follows it, since any may reach C as a pointer.

use llvm_sys::LLVMOpcode::LLVMBitCast;
use mlirc_dialects::internal::SOURCE_TYPE;
use mlirc_ir::{Attr, Op, Result, Type, TypeKind, check};

use super::parameters::listed;
use super::{Lowering, Refusable};
use crate::llvm::{Ty, Val, on_argument};

/// The registers for floating-point arguments on x86-64 and RISC-V.
const FLOAT_REGISTERS: usize = 8;
/// No target has registers for more results than these, so LLVM would return them by reference too. They are moved one
/// by one, since building a struct takes LLVM time in the square of its size.
const MOST_JOINED_RESULTS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Direct,
    /// As a value of this type with the same bytes.
    As(Ty),
    /// As the address of a copy that the caller makes; a result, through a pointer that comes first.
    ByReference,
    /// As bytes on the stack, which LLVM copies from an address.
    OnStack,
}

/// How each argument and the result cross a call, with the type that each has inside a function.
pub(super) struct CSignature {
    inputs: Vec<(Passing, Ty)>,
    result: (Passing, Ty),
}

pub(super) fn are_many<T>(results: &[T]) -> bool {
    results.len() > MOST_JOINED_RESULTS
}

impl CSignature {
    /// How many parameters come before the first argument.
    pub fn hidden_parameters(&self) -> usize {
        usize::from(self.result.0 == Passing::ByReference)
    }

    pub fn returns_directly(&self) -> bool {
        self.result.0 == Passing::Direct
    }
}

impl Lowering<'_> {
    fn source_type(&self, op: Op, list: &str, at: usize) -> Option<Type> {
        listed(self.ir, op, list, at).iter().find(|entry| entry.0 == SOURCE_TYPE)?.1.as_type()
    }

    /// How the side that gives an integer widens it. The side that takes one counts on nothing, since a signless
    /// type does not say which of C's types the other side has.
    pub(super) fn extension(&self, op: Op, list: &str, at: usize, ty: Type) -> Option<&'static str> {
        let machine = self.job.machine;
        let is_unsigned = self.source_type(op, list, at).is_some_and(Type::is_unsigned);
        let keeps_sign = ["s390x", "powerpc64"].iter().any(|name| machine.architecture().starts_with(name));
        match ty.bits()? {
            1 => Some("zeroext"),
            8 | 16 if is_unsigned => Some("zeroext"),
            8 | 16 => Some("signext"),
            32 if is_unsigned && keeps_sign => Some("zeroext"),
            32 if machine.extends_i32() => Some("signext"),
            _ => None,
        }
    }

    /// Other code defines a declared function, so each of its complex numbers must cross as C has it.
    pub(super) fn check_declaration(&self, op: Op) -> Result {
        for list in ["arg_attrs", "res_attrs"] {
            let count = self.ir.attr(op, list).and_then(Attr::as_array).map_or(0, <[Attr]>::len);
            for ty in (0..count).filter_map(|at| self.source_type(op, list, at)) {
                let is_known = ty.complex_part().is_none_or(|part| self.complex_result(part).is_some());
                let triple = &self.job.machine.target.triple;
                check!(self.ir, op, is_known, "passes {ty} by value, which mlirc cannot do as C does on {triple}");
            }
        }
        Ok(())
    }

    /// `described` is the function or the call whose attributes give the source's types.
    pub(super) fn c_signature(&self, described: Op, (inputs, results): (&[Type], &[Type])) -> Refusable<CSignature> {
        let complex_part = |list, at, ty: Type| {
            self.source_type(described, list, at)?
                .complex_part()
                .filter(|_| matches!(ty.kind(), TypeKind::Struct { .. }))
        };
        let (mut free_registers, mut passed) = (FLOAT_REGISTERS, Vec::new());
        for (at, &ty) in inputs.iter().enumerate() {
            let passing = match complex_part("arg_attrs", at, ty) {
                Some(part) => self.complex_argument(part, &mut free_registers).unwrap_or(Passing::Direct),
                None => {
                    free_registers = free_registers.saturating_sub(self.float_registers(ty));
                    self.with_halves(ty)?
                }
            };
            passed.push((passing, self.ty(ty)?));
        }
        let result = match *results {
            [] => Passing::Direct,
            [ty] if let Some(part) = complex_part("res_attrs", 0, ty) => {
                self.complex_result(part).unwrap_or(Passing::Direct)
            }
            [ty] => self.with_halves(ty)?,
            _ if are_many(results) => Passing::ByReference,
            _ => self.with_halves(Type::structure(results))?,
        };
        Ok(CSignature { inputs: passed, result: (result, self.returned_type(results)?) })
    }

    fn float_registers(&self, ty: Type) -> usize {
        let is_x86 = self.job.machine.architecture() == "x86_64";
        match ty.kind() {
            TypeKind::Float(kind) => usize::from(matches!(kind.bits(), 16 | 32 | 64) || (is_x86 && kind.bits() == 128)),
            TypeKind::Vector { .. } => usize::from(is_x86),
            TypeKind::Struct { fields: Some(fields), .. } => {
                fields.iter().map(|&field| self.float_registers(field)).sum()
            }
            _ => 0,
        }
    }

    /// A `bf16` travels as an `f16` does, and either may be held as an integer.
    fn with_halves(&self, ty: Type) -> Refusable<Passing> {
        let carrier = self.carrier(ty)?;
        Ok(if carrier == self.ty(ty)? { Passing::Direct } else { Passing::As(carrier) })
    }

    fn carrier(&self, ty: Type) -> Refusable<Ty> {
        let machine = self.job.machine;
        let has_both =
            machine.has_half() || machine.is_arm32() || machine.is_riscv() || machine.target.has_feature("sse2");
        Ok(match ty.kind() {
            _ if ty == Type::f16() && (has_both || machine.architecture() == "s390x") => self.code.half(),
            _ if ty == Type::bf16() && has_both => self.code.half(),
            TypeKind::Array(length, element) => self.code.array(self.carrier(*element)?, *length),
            TypeKind::Struct { fields: Some(fields), packed, .. } => {
                let fields = fields.iter().map(|&field| self.carrier(field)).collect::<Refusable<Vec<_>>>()?;
                self.code.structure(&fields, *packed)
            }
            _ => self.ty(ty)?,
        })
    }

    /// The convention for complex numbers with these parts, if it is one that is known here.
    fn complex_convention(&self, part: Type) -> Option<&str> {
        let (machine, triple) = (self.job.machine, &self.job.machine.target.triple);
        let name = match machine.architecture() {
            _ if part != Type::f32() && part != Type::f64() => return None,
            "x86_64" if triple.contains("windows") => "win64",
            "arm64" => "aarch64",
            "riscv64" if machine.abi != Some("lp64d") => return None,
            _ if machine.is_arm32() && triple.ends_with("hf") => "armhf",
            other => other,
        };
        Some(name)
    }

    fn complex_argument(&self, part: Type, free_registers: &mut usize) -> Option<Passing> {
        let (code, is_single) = (self.code, part == Type::f32());
        let mut takes = |count| free_registers.checked_sub(count).map(|left| *free_registers = left).is_some();
        Some(match self.complex_convention(part)? {
            "x86_64" if is_single => {
                takes(1);
                Passing::As(code.double())
            }
            "x86_64" | "riscv64" if takes(2) => Passing::Direct,
            "riscv64" | "win64" if is_single => Passing::As(code.int(64)),
            "riscv64" => Passing::As(code.array(code.int(64), 2)),
            "aarch64" => Passing::As(code.array(if is_single { code.float() } else { code.double() }, 2)),
            "armhf" | "powerpc64le" => Passing::Direct,
            "s390x" | "win64" => Passing::ByReference,
            "x86_64" | "wasm32" | "i686" => Passing::OnStack,
            _ => return None,
        })
    }

    fn complex_result(&self, part: Type) -> Option<Passing> {
        let is_single = part == Type::f32();
        Some(match self.complex_convention(part)? {
            "x86_64" if is_single => Passing::As(self.code.double()),
            "win64" | "i686" if is_single => Passing::As(self.code.int(64)),
            "x86_64" | "aarch64" | "riscv64" | "armhf" | "powerpc64le" => Passing::Direct,
            "s390x" | "wasm32" | "win64" | "i686" => Passing::ByReference,
            _ => return None,
        })
    }

    /// `fixed` is the number of arguments before the `...`, if there is one.
    pub(super) fn function_type(&self, signature: &CSignature, fixed: Option<usize>) -> Ty {
        let code = self.code;
        let outside = |&(passing, own): &(Passing, Ty)| match passing {
            Passing::Direct => own,
            Passing::As(carrier) => carrier,
            Passing::ByReference | Passing::OnStack => code.pointer(0),
        };
        let (hidden, inputs) =
            (signature.hidden_parameters(), signature.inputs.iter().take(fixed.unwrap_or(usize::MAX)));
        let parameters: Vec<Ty> = std::iter::repeat_n(&signature.result, hidden).chain(inputs).map(outside).collect();
        code.signature(&parameters, if hidden > 0 { code.void() } else { outside(&signature.result) }, fixed.is_some())
    }

    /// Marks the parameters of a function or a call that stand for memory.
    pub(super) fn describe_memory(&self, holder: Val, signature: &CSignature) {
        let hidden = signature.hidden_parameters();
        if hidden > 0 {
            self.code.add_type_attribute(holder, on_argument(0), "sret", signature.result.1);
        }
        for (at, &(passing, own)) in signature.inputs.iter().enumerate() {
            if passing == Passing::OnStack {
                self.code.add_type_attribute(holder, on_argument(hidden + at), "byval", own);
            }
        }
    }

    fn spilled(&self, value: Val) -> Val {
        let slot = self.code.frame_slot(self.code.type_of(value));
        self.code.store(value, slot);
        slot
    }

    fn reinterpreted(&self, value: Val, ty: Ty) -> Val {
        let code = self.code;
        if [ty, code.type_of(value)].contains(&code.half()) {
            return match self.job.machine.has_half() {
                true => code.cast(LLVMBitCast, value, ty),
                false => code.cast(LLVMBitCast, self.hidden_bits(code.cast(LLVMBitCast, value, code.int(16))), ty),
            };
        }
        let loaded = code.load(ty, self.spilled(value));
        code.set_alignment(loaded, 1);
        loaded
    }

    /// The same `i16`. Or LLVM would make ops on `half` of those around it, which call helpers that the system may lack.
    fn hidden_bits(&self, bits: Val) -> Val {
        let code = self.code;
        code.resize(code.opaque(code.resize(bits, code.int(32), false), b"=r,0"), code.int(16), false)
    }

    fn send(&self, passing: Passing, value: Val) -> Val {
        match passing {
            Passing::Direct => value,
            Passing::As(carrier) => self.reinterpreted(value, carrier),
            Passing::ByReference | Passing::OnStack => self.spilled(value),
        }
    }

    fn receive(&self, (passing, own): (Passing, Ty), value: Val) -> Val {
        match passing {
            Passing::Direct => value,
            Passing::As(_) => self.reinterpreted(value, own),
            Passing::ByReference | Passing::OnStack => self.code.load(own, value),
        }
    }

    /// The arguments of the function that is being defined.
    pub(super) fn receive_arguments(&self, signature: &CSignature) -> Vec<Val> {
        let parameter = |at| self.code.parameter(self.code.current_function(), signature.hidden_parameters() + at);
        signature.inputs.iter().enumerate().map(|(at, &input)| self.receive(input, parameter(at))).collect()
    }

    /// What the function that is being defined gives its `ret`.
    pub(super) fn send_result(&self, signature: &CSignature, value: Val) -> Option<Val> {
        if signature.hidden_parameters() == 0 {
            return Some(self.send(signature.result.0, value));
        }
        self.code.store(value, self.code.parameter(self.code.current_function(), 0));
        None
    }

    /// Where result `at` lies in `room`, for a function whose results [`are_many`].
    pub(super) fn result_address(&self, signature: &CSignature, room: Val, at: i64) -> Val {
        self.code.gep(signature.result.1, room, &[self.code.i32(0), self.code.i32(at)], 0)
    }

    pub(super) fn send_arguments(&self, signature: &CSignature, values: &[Val]) -> Vec<Val> {
        let room = (signature.hidden_parameters() > 0).then(|| self.code.frame_slot(signature.result.1));
        room.into_iter()
            .chain(signature.inputs.iter().zip(values).map(|(input, &value)| self.send(input.0, value)))
            .collect()
    }

    pub(super) fn receive_result(&self, signature: &CSignature, call: Val, sent: &[Val]) -> Val {
        self.receive(signature.result, if signature.hidden_parameters() > 0 { sent[0] } else { call })
    }
}
