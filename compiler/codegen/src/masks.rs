//! Hides the masks of loads and stores from LLVM's back end for AVX and AVX2.
//!
//! When LLVM 22 splits a wide masked load and only then finds one register's share of the mask to be constant, it can
//! load that share in full. An empty piece of assembly keeps it from finding out.

use llvm_sys::{LLVMIntPredicate, LLVMOpcode};

use crate::Machine;
use crate::llvm::{Code, Val};

const REGISTER_BITS: u32 = 256;

/// Runs after optimisation, which may have made or changed such accesses.
pub fn hide_masks(code: &Code<'_>, machine: &Machine) {
    let loads = code.calls_of("llvm.masked.load.").into_iter().map(|load| (load, load, 1));
    let stores = code.calls_of("llvm.masked.store.").into_iter().map(|store| (store, code.operand(store, 0), 2));
    for (access, value, position) in loads.chain(stores) {
        let mask = code.operand(access, position);
        // Narrower lanes are moved one by one.
        let bits = code.size_in_bits(code.scalar_of(code.type_of(value))) as u32;
        if !code.is_constant(mask) && matches!(bits, 32 | 64) && masks_with_vectors(code, access, machine) {
            code.go_before(access);
            code.set_operand(access, position, hidden(code, mask, bits));
        }
    }
}

/// Whether the function that holds `access` is for a CPU with AVX but without the mask registers of AVX-512.
fn masks_with_vectors(code: &Code<'_>, access: Val, machine: &Machine) -> bool {
    let cpu = code.text_attribute(code.function_of(access), "target-cpu");
    let mut targets = machine.target.variants.iter().map(|variant| &variant.target);
    let target = targets.find(|target| cpu.as_ref() == Some(&target.cpu)).unwrap_or(&machine.target);
    machine.architecture() == "x86_64" && target.vector_bits == 256
}

fn hidden(code: &Code<'_>, mask: Val, bits: u32) -> Val {
    let wide = code.cast(LLVMOpcode::LLVMSExt, mask, code.shaped_like(code.int(bits), mask));
    let (lanes, each) = (i64::from(code.lanes(code.type_of(mask)).unwrap_or(1)), i64::from(REGISTER_BITS / bits));
    let mut whole = wide;
    for first in (0..lanes).step_by(each as usize) {
        let part = code.shuffle(wide, wide, &(first..first + each).map(|lane| lane.min(lanes - 1)).collect::<Vec<_>>());
        let part = code.opaque(part, b"=x,0");
        let spread = code.shuffle(part, part, &(0..lanes).map(|lane| lane % each).collect::<Vec<_>>());
        let pick = |lane| if (first..first + each).contains(&lane) { lanes + lane } else { lane };
        whole = code.shuffle(whole, spread, &(0..lanes).map(pick).collect::<Vec<_>>());
    }
    code.icmp(LLVMIntPredicate::LLVMIntSLT, whole, code.zero(code.type_of(whole)))
}
