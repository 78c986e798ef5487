//! Which LLVM passes run on which function.

use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;

use crate::llvm::{Code, ON_FUNCTION, Val};

/// Why a function stays out of the full pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Already tiled, unrolled and vectorised, so it only needs tidying.
    Tuned,
    /// So long that only passes of linear cost can be afforded, in the code generator too.
    Huge,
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
        tuned.extend((effort == Effort::Tuned).then(|| code.name_of(function)));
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
