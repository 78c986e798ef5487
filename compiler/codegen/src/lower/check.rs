//! Refuses what code generation would, without generating any.

use inkwell::intrinsics::Intrinsic;
use mlirc_analysis::linkage::{is_definition, is_local};
use mlirc_dialects::llvm::{self, function_attr};
use mlirc_ir::{Attr, Ir, Op, Result, traits};

use super::conventions::convention;
use super::function_attributes::classify;
use crate::Machine;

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
