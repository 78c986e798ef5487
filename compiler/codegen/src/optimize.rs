//! Which LLVM passes run on which function.

use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use mlirc_dialects::func;
use mlirc_ir::{Ir, Op, traits};

use crate::llvm::{Code, ON_FUNCTION, Val};

/// Why a function stays out of the full pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Already tiled, unrolled and vectorised, so it only needs tidying.
    Tuned,
    /// So long that only passes of linear cost can be afforded, in the code generator too.
    Huge,
}

/// From these sizes, LLVM's passes of more than linear cost would take too long on a function.
const HUGE_OPS: usize = 15_000;
const HUGE_BLOCK_ARGUMENTS: usize = 1_000;

impl Effort {
    /// `ops` are those of `function`. `None` means the full pipeline.
    pub fn of(ir: &Ir, function: Op, ops: &[Op]) -> Option<Effort> {
        if ir.attr(function, func::TUNED).is_some() {
            return Some(Effort::Tuned);
        }
        let is_long = ops.iter().filter(|&&op| !ir.has_trait(op, traits::CONSTANT)).count() >= HUGE_OPS;
        let is_wide = ir.blocks(ir.region(function, 0)).any(|block| ir.args(block).len() >= HUGE_BLOCK_ARGUMENTS);
        (is_long || is_wide).then_some(Effort::Huge)
    }
}

const TUNED: &str = "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),early-cse<memssa>,simplifycfg,adce";
const HUGE: &str = "sroa,early-cse,dce";

/// `special` names the functions that stay out of the full pipeline.
pub fn optimize(
    code: &Code<'_>,
    module: &Module<'_>,
    machine: &TargetMachine,
    level: u8,
    special: &[(Val, Effort)],
) -> Result<(), String> {
    if level == 0 {
        return Ok(());
    }
    let mut tuned = Vec::new();
    for &(function, effort) in special {
        code.optimize_function(function, if effort == Effort::Tuned { TUNED } else { HUGE }, machine);
        // The module's pipeline skips an `optnone` function.
        code.add_attribute(function, ON_FUNCTION, "noinline", 0);
        code.add_attribute(function, ON_FUNCTION, "optnone", 0);
        match effort {
            Effort::Tuned => tuned.push(code.name_of(function)),
            // Or LLVM would make a copy for constant arguments.
            Effort::Huge => code.add_attribute(function, ON_FUNCTION, "noduplicate", 0),
        }
    }
    let options = PassBuilderOptions::create();
    options.set_loop_vectorization(level >= 2);
    options.set_loop_slp_vectorization(level >= 2);
    module.run_passes(&format!("default<O{level}>"), machine, options).map_err(|error| error.to_string())?;
    tuned
        .iter()
        .filter_map(|name| code.find_function(name))
        .for_each(|function| code.remove_attribute(function, "optnone"));
    Ok(())
}
