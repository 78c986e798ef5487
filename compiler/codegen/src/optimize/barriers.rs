//! Keeps two wrong transformations of LLVM 22 from finding what they look for, by passing it through a `freeze`.

use inkwell::module::Module;
use inkwell::values::{AsValueRef, InstructionOpcode as Opcode, InstructionValue};
use llvm_sys::LLVMIntPredicate::LLVMIntULT;
use mlirc_ir::FxHashMap;

use super::instructions;
use crate::llvm::{Code, Val};

/// InstCombine merges a masked load with a `select` on the same mask where the `select` is, past any store between them.
pub(super) fn pin_masked_loads(code: &Code<'_>, module: &Module<'_>) {
    let loads = mlirc_ir::FxHashSet::from_iter(code.calls_of("llvm.masked.load."));
    if !loads.is_empty() {
        let all = module.get_functions().flat_map(instructions);
        all.filter(|call| loads.contains(&call.as_value_ref())).for_each(|load| freeze(code, load));
    }
}

/// The loop vectoriser may assume that a narrow subscript such as `i % 4` does not wrap round, and then leave out the
/// test for that because it tests a wider counter. It assumes nothing of a subscript that it cannot read.
pub(super) fn hide_wrapping_subscripts(code: &Code<'_>, module: &Module<'_>) {
    for function in module.get_functions() {
        let all = instructions(function);
        let mut unseen: FxHashMap<Val, InstructionValue<'_>> =
            all.iter().map(|&own| (own.as_value_ref(), own)).collect();
        let mut pending: Vec<_> = all.into_iter().filter(|own| own.get_opcode() == Opcode::GetElementPtr).collect();
        while let Some(user) = pending.pop() {
            for at in 0..user.get_num_operands() {
                let Some(part) = unseen.remove(&code.operand(user.as_value_ref(), at)) else { continue };
                if wraps_early(code, part) {
                    freeze(code, part);
                } else if is_arithmetic(part) {
                    pending.push(part);
                }
            }
        }
    }
}

fn is_arithmetic(instruction: InstructionValue<'_>) -> bool {
    use Opcode::*;
    matches!(instruction.get_opcode(), Add | Sub | Mul | Shl | LShr | UDiv | And | Or | Xor | ZExt | SExt | Trunc | Phi)
}

/// Whether LLVM may read `instruction` as the extension of an integer of under 32 bits.
fn wraps_early(code: &Code<'_>, instruction: InstructionValue<'_>) -> bool {
    let operand = |at| code.operand(instruction.as_value_ref(), at);
    match instruction.get_opcode() {
        Opcode::ZExt | Opcode::SExt => code.width_of(operand(0)) < 32,
        Opcode::And | Opcode::URem if code.width_of(operand(1)) < 32 => code.is_constant(operand(1)),
        // A comparison of numbers folds. One of other constants, such as addresses, would be built.
        Opcode::And | Opcode::URem if code.is_number(operand(1)) => {
            let bound = code.const_int(code.type_of(operand(1)), 1 << 31);
            code.icmp(LLVMIntULT, operand(1), bound) == code.const_int(code.int(1), 1)
        }
        Opcode::AShr if code.is_number(operand(1)) => {
            let bound = code.const_int(code.type_of(operand(1)), (i64::from(code.width_of(operand(1))) - 32).max(0));
            code.icmp(LLVMIntULT, bound, operand(1)) == code.const_int(code.int(1), 1)
        }
        _ => false,
    }
}

fn freeze(code: &Code<'_>, instruction: InstructionValue<'_>) {
    let after = || instruction.get_next_instruction().expect("a block ends with a terminator");
    code.go_before(after().as_value_ref());
    let frozen = code.freeze(instruction.as_value_ref());
    instruction.replace_all_uses_with(&after());
    code.set_operand(frozen, 0, instruction.as_value_ref());
}
