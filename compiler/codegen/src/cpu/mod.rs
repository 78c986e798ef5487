//! The CPUs that a build without `--cpu` has code for, and the routine that tells which of them it runs on.
//!
//! The routine goes into the object, not the runtime, so that an object which needs no runtime still links alone.

use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use mlirc_dialects::internal::CPU_LEVEL;
use mlirc_ir::Variant;

use crate::Machine;
use crate::llvm::Code;

/// A CPU that has all that the level before it has. The first is level 1.
struct Level {
    name: &'static str,
    cpu: Option<&'static str>,
    features: &'static str,
    adds_only_integer_products: bool,
}

const X86_64: &[Level] = &[
    Level { name: "avx2", cpu: Some("x86-64-v3"), features: "", adds_only_integer_products: false },
    Level { name: "avx512", cpu: Some("x86-64-v4"), features: "", adds_only_integer_products: false },
    Level { name: "vnni", cpu: Some("x86-64-v4"), features: "+avx512vnni", adds_only_integer_products: true },
];
const AARCH64: &[Level] =
    &[Level { name: "dotprod", cpu: None, features: "+dotprod", adds_only_integer_products: true }];

/// The levels, and the source of their `@detect`.
fn levels(machine: &Machine) -> (&'static [Level], &'static str) {
    match machine.architecture() {
        "x86_64" if !machine.is_bare_metal() => (X86_64, include_str!("x86_64.ll")),
        "aarch64" if machine.is_linux() => (AARCH64, include_str!("aarch64.ll")),
        _ => (&[], ""),
    }
}

impl Machine {
    /// For a machine that is the baseline of its triple.
    pub fn add_variants(&mut self) -> Result<(), String> {
        for (level, &Level { name, cpu, features, adds_only_integer_products }) in (1..).zip(levels(self).0) {
            let target = Machine::new(Some(&self.target.triple), cpu, features)?.target;
            self.target.variants.push(Variant { level, name, target, adds_only_integer_products });
        }
        Ok(())
    }
}

/// Defines the function that gives the CPU's level, if `module` calls it.
pub fn define_level<'c>(
    code: &Code<'_>,
    context: &'c Context,
    module: &Module<'c>,
    machine: &Machine,
) -> Result<(), String> {
    let (levels, detection) = levels(machine);
    if module.get_function(CPU_LEVEL).is_none() || levels.is_empty() {
        return Ok(());
    }
    let names = std::iter::once("baseline").chain(levels.iter().map(|level| level.name));
    let names: String = names.map(|name| format!("{name}{}", "\\00".repeat(16 - name.len()))).collect();
    let table = format!("@names = private constant [{} x i8] c\"{names}\"\n", 16 * (levels.len() + 1));
    let source = [include_str!("level.ll"), detection, &table, "\0"].concat();
    // LLVM reads no text while it drops names.
    let kept_names = code.keeps_names();
    code.keep_names(true);
    let routine = context
        .create_module_from_ir(MemoryBuffer::create_from_memory_range_copy(source.as_bytes(), "cpu"))
        .map_err(|error| error.to_string())?;
    code.keep_names(kept_names);
    routine.set_triple(&module.get_triple());
    routine.set_data_layout(&module.get_data_layout());
    module.link_in_module(routine).map_err(|error| error.to_string())?;
    module.get_function(CPU_LEVEL).expect("it was just linked in").set_linkage(Linkage::Internal);
    Ok(())
}
