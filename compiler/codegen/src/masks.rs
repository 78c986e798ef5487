//! Keeps two faults of LLVM 22's back ends away from masked loads and stores. Both steps run after optimisation, which
//! may have made or changed such accesses.

use llvm_sys::{LLVMIntPredicate, LLVMOpcode};

use crate::Machine;
use crate::llvm::{Code, Val};

const REGISTER_BITS: u32 = 256;

/// With MVE and SVE, LLVM merges a sign extension into a masked load, but does not extend the lanes that pass through.
/// So those become zeros, and a `select` brings in their values.
pub fn select_passed_lanes(code: &Code<'_>, machine: &Machine) {
    if !machine.target.has_feature("mve") && !machine.target.has_feature("sve") {
        return;
    }
    for load in [code.calls_of("llvm.masked.load."), code.calls_of("llvm.masked.gather.")].concat() {
        let (mask, passed, zero) = (code.operand(load, 1), code.operand(load, 2), code.zero(code.type_of(load)));
        if passed != zero && !code.is_undefined(passed) {
            code.set_operand(load, 2, zero);
            code.go_after(load);
            let merged = code.select(mask, load, passed);
            code.replace_uses(load, merged);
            code.set_operand(merged, 1, load);
        }
    }
}

/// With AVX and AVX2, when LLVM splits a wide masked load and only then finds one register's share of the mask to be
/// constant, it can load that share in full. An empty piece of assembly keeps it from finding out.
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
