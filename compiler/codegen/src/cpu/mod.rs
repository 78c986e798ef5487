//! The CPUs that a build without `--cpu` has code for, and the routine that tells which of them it runs on.
//!
//! The routine goes into the object, not the runtime, so that an object which needs no runtime still links alone.

use inkwell::context::Context;
use inkwell::module::Module;
use mlirc_dialects::internal::CPU_LEVEL;
use mlirc_ir::Variant;

use crate::Machine;
use crate::llvm::Code;
use crate::routines::link_routine;

/// A CPU that has all that the level before it has. The first is level 1.
struct Level {
    name: &'static str,
    cpu: Option<&'static str>,
    features: &'static str,
    adds_only_integer_products: bool,
}

/// The one CPU with AVX2 that does not list `prfchw`, Haswell, ignores the instruction.
const X86_64: &[Level] = &[
    Level { name: "avx2", cpu: Some("x86-64-v3"), features: "+prfchw", adds_only_integer_products: false },
    Level { name: "avx512", cpu: Some("x86-64-v4"), features: "+prfchw", adds_only_integer_products: false },
    Level { name: "vnni", cpu: Some("x86-64-v4"), features: "+prfchw,+avx512vnni", adds_only_integer_products: true },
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
            let mut target = Machine::new(Some(&self.target.triple), cpu, features)?.target;
            (target.has_heap, target.has_threads) = (self.target.has_heap, self.target.has_threads);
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
    link_routine(code, context, module, CPU_LEVEL, &[include_str!("level.ll"), detection, &table].concat())
}
