//! Keeps subnormal numbers on 32-bit Arm, whose vector unit flushes them to zero while its scalar unit does not.

use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use inkwell::targets::TargetMachine;
use inkwell::values::{AsValueRef, InstructionOpcode as Opcode, InstructionValue};

use super::instructions;
use crate::Job;
use crate::llvm::Code;

/// Reductions must then be written lane by lane, since LLVM's scalarizer leaves them alone.
pub fn must_avoid_float_vectors(job: &Job<'_>) -> bool {
    let name = job.machine.architecture();
    (name.starts_with("thumb") || (name.starts_with("arm") && !name.contains("64"))) && !job.relaxed_floats
}

/// Runs after optimisation, which makes vectors of its own. A function that computes only with integers keeps its vectors.
pub(super) fn scalarize_floats(code: &Code<'_>, module: &Module<'_>, machine: &TargetMachine) {
    for function in module.get_functions() {
        if instructions(function).into_iter().any(|instruction| computes_with_float_vectors(code, instruction)) {
            // LLVM would skip a function that is not to be optimised.
            let optnone = function.get_enum_attribute(AttributeLoc::Function, code.attribute_kind("optnone"));
            code.remove_attribute(function.as_value_ref(), "optnone");
            code.optimize_function(function.as_value_ref(), "scalarizer<load-store>", machine);
            if let Some(optnone) = optnone {
                function.add_attribute(AttributeLoc::Function, optnone);
            }
        }
    }
}

fn computes_with_float_vectors(code: &Code<'_>, instruction: InstructionValue<'_>) -> bool {
    use Opcode::*;
    let mut types =
        (0..instruction.get_num_operands()).map(|at| code.type_of(code.operand(instruction.as_value_ref(), at)));
    matches!(instruction.get_opcode(), FAdd | FSub | FMul | FDiv | FCmp | FPTrunc | Call)
        && types.any(|ty| code.lanes(ty).is_some() && code.scalar_of(ty) == code.float())
}
