//! Refuses what code generation would, without generating any.

use inkwell::intrinsics::Intrinsic;
use mlirc_analysis::linkage::{is_definition, is_local};
use mlirc_dialects::llvm::{self, function_attr};
use mlirc_ir::{Attr, Ir, Op, Result, traits};

use super::conventions::convention;
use super::function_attributes::classify;
use crate::Machine;

/// What no target has: some entries of `passthrough`, and intrinsics that LLVM does not know.
pub fn check_names(ir: &Ir, root: Op) -> Result {
    for op in ir.walk(root) {
        if ir.has_trait(op, traits::FUNCTION) {
            for (name, value) in function_attr(ir, op, "passthrough").and_then(llvm::passthrough).unwrap_or_default() {
                classify(name, value).map_err(|refusal| ir.error(op, refusal))?;
            }
        } else if llvm::CallIntrinsic::of(ir, op).is_some() {
            let name = ir.attr(op, "intrin").and_then(Attr::as_str).unwrap_or_default();
            let is_known = name.starts_with("llvm.") && Intrinsic::find(name).is_some();
            mlirc_ir::check!(ir, op, is_known, "calls {}, which is no intrinsic of LLVM's", Attr::string(name));
        }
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
