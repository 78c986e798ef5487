//! `func.call`, `llvm.call` and `llvm.invoke`.

use llvm_sys::LLVMTailCallKind::{LLVMTailCallKindMustTail, LLVMTailCallKindNoTail, LLVMTailCallKindTail};
use mlirc_analysis::linkage::is_definition;
use mlirc_dialects::llvm;
use mlirc_ir::{Attr, Op, Value, traits};

use super::abi::are_many;
use super::conventions::guarantees_tail_calls;
use super::parameters::states_extension;
use super::{Lowering, Refusable};
use crate::llvm::{ON_FUNCTION, Val};

impl Lowering<'_> {
    pub(super) fn call(&mut self, op: Op) -> Refusable<Val> {
        let (ir, code) = (self.ir, self.code);
        let (pointer, arguments) = llvm::callee_and_arguments(ir, op);
        let intrinsic = ir.attr(op, "callee").and_then(Attr::as_symbol).filter(|name| name.starts_with("llvm."));
        if let Some(name) = intrinsic.filter(|name| !is_definition(ir, self.partition.symbols[name]))
            && ir.successors(op).is_empty()
        {
            return self.call_intrinsic(op, name);
        }
        let (callee, declaration) = match (pointer, ir.attr(op, "callee")) {
            (None, Some(name)) => {
                (self.named_symbol(name)?, name.as_symbol().and_then(|name| self.partition.symbols.get(name).copied()))
            }
            _ => (self.operand(op, 0), None),
        };
        // An alias or an ifunc says nothing of how it is called.
        let declaration = declaration.filter(|&symbol| ir.has_trait(symbol, traits::FUNCTION));
        let convention = declaration.map_or_else(|| self.convention(op), |callee| self.convention_of_callee(callee))?;
        let declared =
            declaration.map_or(ir.attr(op, "var_callee_type"), |function| ir.attr(function, "function_type"));
        let variadic =
            declared.and_then(Attr::as_type).and_then(llvm::c_signature).filter(|declared| declared.variadic);
        let (inputs, results, described) = (ir.types(arguments), ir.result_types(op), declaration.unwrap_or(op));
        let passing = self.c_signature(described, (&inputs, &results))?;
        let signature = self.function_type(&passing, variadic.map(|declared| declared.inputs.len()));

        let values: Vec<Val> = arguments.iter().map(|argument| self.values[argument]).collect();
        let (sent, edges) = (self.send_arguments(&passing, &values), self.edges(op));
        let bundle = |(tag, values): (_, &[Value])| (tag, values.iter().map(|value| self.values[value]).collect());
        let bundles: Vec<_> = llvm::bundles(ir, op).into_iter().map(bundle).collect();
        let call = code.call_with_bundles((signature, callee), &sent, &edges, &bundles);
        if self.is_strict {
            code.add_attribute(call, ON_FUNCTION, "strictfp", 0);
        }
        code.set_convention(call, convention);
        self.metadata.attach(self.job, op, call, code);
        self.add_stated_flags(op, call);
        let tail_kind = llvm::tail_call_kind(ir, op).filter(|_| llvm::Call::of(ir, op).is_some());
        match tail_kind {
            Some("musttail") => code.set_tail_call(call, LLVMTailCallKindMustTail),
            Some("tail") if guarantees_tail_calls(convention) => code.set_tail_call(call, LLVMTailCallKindTail),
            Some("notail") => code.set_tail_call(call, LLVMTailCallKindNoTail),
            _ => {}
        }
        let is_ours = declaration.is_some_and(|function| self.is_local(function));
        self.describe_memory(call, &passing);
        self.describe_parameters(op, call, (&inputs, &results), passing.hidden_parameters(), |list, at, ty| {
            // A caller can pass a result straight on only if it knows it to be widened.
            let applies = if list == "arg_attrs" { !is_ours } else { is_ours || tail_kind == Some("musttail") };
            self.extension(described, list, at, ty).filter(|_| applies && !states_extension(ir, described, list, at))
        })?;

        if passing.returns_directly() {
            return Ok(call);
        }
        if are_many(&results) {
            for (&result, at) in ir.results(op).iter().zip(0..).filter(|entry| ir.is_used(*entry.0)) {
                let value = code.load(self.ty(ir.ty(result))?, self.result_address(&passing, sent[0], at));
                self.values.insert(result, value);
            }
            return Ok(call);
        }
        if let Some(&normal) = edges.first() {
            if !ir.is_used(ir.result(op)) {
                return Ok(call);
            }
            // A block that uses the result has no other way in, and is still to be filled.
            code.go_to(normal);
        }
        Ok(self.receive_result(&passing, call, &sent))
    }
}
