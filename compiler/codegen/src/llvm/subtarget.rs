//! The calls of `subtarget.cpp`. Each takes a target machine that inkwell keeps alive.

use std::ffi::{CStr, c_char};

use inkwell::targets::TargetMachine;
use llvm_sys::target_machine::LLVMTargetMachineRef;

type Lister = unsafe extern "C" fn(LLVMTargetMachineRef, usize) -> *const c_char;

unsafe extern "C" {
    fn mlirc_cpu_name(machine: LLVMTargetMachineRef, number: usize) -> *const c_char;
    fn mlirc_feature_name(machine: LLVMTargetMachineRef, number: usize) -> *const c_char;
    fn mlirc_has_feature(machine: LLVMTargetMachineRef, number: usize) -> bool;
    fn mlirc_separate_sections(machine: LLVMTargetMachineRef);
    fn mlirc_list_stack_sizes(machine: LLVMTargetMachineRef);
}

fn names(machine: &TargetMachine, list: Lister) -> Vec<&'static str> {
    let names = (0..).map(|number| unsafe { list(machine.as_mut_ptr(), number) }).take_while(|name| !name.is_null());
    // They lie in LLVM's constant tables.
    names.map(|name| unsafe { CStr::from_ptr(name) }.to_str().expect("LLVM's names are ASCII")).collect()
}

/// All that the machine's back end has.
pub fn cpu_names(machine: &TargetMachine) -> Vec<&'static str> {
    names(machine, mlirc_cpu_name)
}

pub fn feature_names(machine: &TargetMachine) -> Vec<&'static str> {
    names(machine, mlirc_feature_name)
}

/// Those that the triple, the CPU's name and the list of features turn on, directly or through one another.
pub fn enabled_features(machine: &TargetMachine) -> Vec<&'static str> {
    let numbered = feature_names(machine).into_iter().enumerate();
    numbered
        .filter(|&(number, _)| unsafe { mlirc_has_feature(machine.as_mut_ptr(), number) })
        .map(|own| own.1)
        .collect()
}

/// Gives each function and global a section of its own, which the linker drops if nothing uses it.
pub fn separate_sections(machine: &TargetMachine) {
    unsafe { mlirc_separate_sections(machine.as_mut_ptr()) }
}

/// Has an ELF object say how large each function's frame is, in sections that take no room in a program.
pub fn list_stack_sizes(machine: &TargetMachine) {
    unsafe { mlirc_list_stack_sizes(machine.as_mut_ptr()) }
}
