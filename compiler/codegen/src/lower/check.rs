//! Refuses what code generation would, without generating any.

use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use mlirc_analysis::linkage::{is_definition, is_local};
use mlirc_dialects::llvm::{self, Llvm, function_attr};
use mlirc_ir::{Attr, Ir, Op, Result, Sources, Symbols, traits};

use super::conventions::convention;
use super::function_attributes::classify;
use super::{Lowering, Refusable};
use crate::llvm::Code;
use crate::metadata::Metadata;
use crate::partition::Partition;
use crate::{Format, Job, Machine};

/// The entries of `passthrough` that no target has.
pub fn check_passthrough(ir: &Ir, root: Op) -> Result {
    for function in ir.walk(root).into_iter().filter(|&op| ir.has_trait(op, traits::FUNCTION)) {
        let entries = function_attr(ir, function, "passthrough").and_then(llvm::passthrough);
        for (name, value) in entries.unwrap_or_default() {
            classify(name, value).map_err(|refusal| ir.error(function, refusal))?;
        }
    }
    Ok(())
}

/// The intrinsics that are called by name.
pub fn check_intrinsics(ir: &Ir, root: Op) -> Result {
    for call in ir.walk(root).into_iter().filter(|&op| llvm::CallIntrinsic::of(ir, op).is_some()) {
        let name = ir.attr(call, "intrin").and_then(Attr::as_str).unwrap_or_default();
        let is_known = name.starts_with("llvm.") && Intrinsic::find(name).is_some();
        mlirc_ir::check!(ir, call, is_known, "calls {}, which is no intrinsic of LLVM's", Attr::string(name));
    }
    Ok(())
}

/// The calling conventions of the functions that the module exports.
pub fn check_conventions(ir: &Ir, root: Op, machine: &Machine) -> Result {
    let is_exported = |&op: &Op| ir.has_trait(op, traits::FUNCTION) && is_definition(ir, op) && !is_local(ir, op);
    for function in ir.ops(ir.body(root)).filter(is_exported) {
        convention(ir, function, machine).map_err(|refusal| ir.error(function, refusal))?;
    }
    Ok(())
}

/// The types in each call of an intrinsic that LLVM knows, and the constraints of inline assembly.
pub fn check_signatures(ir: &Ir, root: Op, machine: &Machine) -> Result {
    let symbols = Symbols::new(ir, root);
    let mut calls = Vec::new();
    for op in ir.walk(root) {
        let intrinsic = called_intrinsic(ir, op, &symbols);
        // An op that is in no function is never compiled.
        if (intrinsic.is_some() || llvm::InlineAsm::of(ir, op).is_some())
            && ir.enclosing(op, traits::FUNCTION).is_some()
        {
            calls.push((op, intrinsic));
        }
    }
    if calls.is_empty() {
        return Ok(());
    }
    let sources = Sources::default();
    let job = Job {
        ir,
        root,
        sources: &sources,
        machine,
        format: Format::Object,
        opt_level: 0,
        debug_info: false,
        relaxed_floats: false,
        may_split: false,
        note: None,
    };
    let partition = Partition::new(ir, root, machine, false);
    let context = Context::create();
    let module = context.create_module("mlirc");
    let code = Code::new(&module, false);
    let mut lowering = Lowering::new(&job, &partition, 0, &code, Metadata::default());
    for (op, intrinsic) in calls {
        lowering.lower_alone(op, intrinsic).map_err(|refusal| ir.error(op, refusal))?;
    }
    Ok(())
}

/// The name of the intrinsic that `op` calls, if LLVM has one.
fn called_intrinsic(ir: &Ir, op: Op, symbols: &Symbols) -> Option<&'static str> {
    let name = if llvm::CallIntrinsic::of(ir, op).is_some() {
        ir.attr(op, "intrin")?.as_str()?
    } else {
        let is_declared = |&name: &Attr| symbols.resolve(ir, op, name).is_some_and(|callee| !is_definition(ir, callee));
        ir.attr(op, "callee").filter(is_declared)?.as_symbol()?
    };
    (name.starts_with("llvm.") && ir.successors(op).is_empty() && Intrinsic::find(name).is_some()).then_some(name)
}

impl Lowering<'_> {
    /// Translates a call of `intrinsic`, or else inline assembly, in a function of its own with poison for its operands.
    fn lower_alone(&mut self, op: Op, intrinsic: Option<&str>) -> Refusable<()> {
        let (ir, code) = (self.ir, self.code);
        // Passes turn other types, such as scalable vectors, into those that LLVM is given.
        let mut types = ir.types(ir.operands(op)).into_iter().chain(ir.result_types(op));
        if !types.all(|ty| llvm::is_value_type(ty) && self.ty(ty).is_ok()) {
            return Ok(());
        }
        for &operand in ir.operands(op) {
            let poison = code.poison(self.ty(ir.ty(operand))?);
            self.values.insert(operand, poison);
        }
        let scratch = code.add_function("", code.signature(&[], code.void(), false));
        code.go_to(code.add_block(scratch));
        if let Some(name) = intrinsic {
            // LLVM's verifier would want constants for some operands, and passes may yet make them so.
            self.call_intrinsic(op, name)?;
        } else {
            self.llvm_op(op, Llvm::InlineAsm)?;
            code.unreachable();
            code.verify().map_err(|message| {
                format!("has constraints that LLVM rejects: {}", message.lines().next().unwrap_or_default())
            })?;
        }
        code.delete_function(scratch);
        Ok(())
    }
}
