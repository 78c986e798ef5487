//! Which LLVM passes run on which function.

mod barriers;
mod subnormals;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use inkwell::values::{FunctionValue, InstructionValue};
use mlirc_dialects::internal::TUNED as IS_TUNED;
use mlirc_ir::{FxHashSet, Ir, Op, Type, traits};

pub use subnormals::must_avoid_float_vectors;

use crate::Job;
use crate::llvm::{Code, ON_FUNCTION, Val};
use crate::partition::size;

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
/// A C front end's function of short blocks may be this much longer. The loop of an interpreter is such a one, and the
/// hottest in its program: SQLite's has some 30,000 ops.
const BRANCHING_ALLOWANCE: usize = 8;
const HUGE_BLOCK_ARGUMENTS: usize = 1_000;
/// The same for the results of one call or return, in a function that leaves the arithmetic to others.
const HUGE_RESULTS: usize = 128;
/// The same for calls without results, such as those of kernels. The constants that they share slow the register allocator.
const HUGE_CALLS: usize = 512;

impl Effort {
    /// `ops` are those of `function`. `None` means the full pipeline.
    pub fn of(ir: &Ir, function: Op, ops: &[Op]) -> Option<Effort> {
        if IS_TUNED.is_on(ir, function) {
            return Some(Effort::Tuned);
        }
        let has_short_blocks = || ir.blocks(ir.region(function, 0)).all(|block| ir.ops(block).count() < HUGE_OPS);
        let is_branching = mlirc_dialects::llvm::Func::of(ir, function).is_some() && has_short_blocks();
        let is_long = size(ir, ops) >= if is_branching { BRANCHING_ALLOWANCE * HUGE_OPS } else { HUGE_OPS };
        let is_wide = ir.blocks(ir.region(function, 0)).any(|block| ir.args(block).len() >= HUGE_BLOCK_ARGUMENTS);
        let passes_many = |&op: &Op| {
            let returned = if ir.has_trait(op, traits::RETURN_LIKE) { ir.operands(op) } else { ir.results(op) };
            returned.len() >= HUGE_RESULTS
        };
        let computes = |&op: &Op| {
            let is_number = |ty: Type| ty.is_float() || ty.is_vector();
            ir.has_trait(op, traits::ELEMENTWISE) && ir.result_types(op).into_iter().any(is_number)
        };
        let is_bare_call = |&&op: &&Op| mlirc_dialects::func::Call::of(ir, op).is_some() && ir.results(op).is_empty();
        let calls_many = ops.iter().filter(is_bare_call).count() >= HUGE_CALLS;
        let only_delegates = (calls_many || ops.iter().any(passes_many)) && !ops.iter().any(computes);
        (is_long || is_wide || only_delegates).then_some(Effort::Huge)
    }
}

const TUNED: &str = "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),early-cse<memssa>,simplifycfg,adce";
const HUGE: &str = "sroa,early-cse,dce";

/// The second half of LLVM's `default<O2>`, in two parts, since [`barriers`] must go in on both sides of the vectoriser.
const TO_VECTORS: &str = "elim-avail-extern,rpo-function-attrs,recompute-globalsaa,function(drop-unnecessary-assumes,\
    float2int,lower-constant-intrinsics,loop(loop-rotate,loop-deletion),loop-distribute,inject-tli-mappings,loop-vectorize)";
const AFTER_VECTORS: &str = "recompute-globalsaa,function(drop-unnecessary-assumes,infer-alignment,loop-load-elim,\
    instcombine<no-verify-fixpoint>,simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;\
    switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>,slp-vectorizer,vector-combine,\
    instcombine<no-verify-fixpoint>,loop-unroll<LEVEL>,sroa<preserve-cfg>,infer-alignment,instcombine<no-verify-fixpoint>,\
    loop-mssa(licm<allowspeculation>),alignment-from-assumptions,loop-sink,instsimplify,div-rem-pairs,tailcallelim,\
    simplifycfg<switch-range-to-icmp;switch-to-arithmetic;speculate-unpredictables>),globaldce,constmerge,\
    rel-lookup-table-converter";

/// `special` names the functions that stay out of the full pipeline.
pub fn optimize(
    code: &Code<'_>,
    module: &Module<'_>,
    machine: &TargetMachine,
    job: &Job<'_>,
    special: &[(Val, Effort)],
) -> Result<(), String> {
    if job.machine.prefers_small_code {
        prefer_small_code(code, module, special);
    }
    if !code.calls_of("llvm.coro.").is_empty() {
        let passes = "coro-early,always-inline,function(sroa),cgscc(coro-split),coro-cleanup";
        module.run_passes(passes, machine, PassBuilderOptions::create()).map_err(|error| error.to_string())?;
    }
    if !code.calls_of("llvm.matrix.").is_empty() {
        let passes = "function(lower-matrix-intrinsics<minimal>)";
        module.run_passes(passes, machine, PassBuilderOptions::create()).map_err(|error| error.to_string())?;
    }
    if job.opt_level > 0 {
        run_pipelines(code, module, machine, job.opt_level, special)?;
    } else {
        // A body that is `available_externally` and `always_inline` may exist nowhere else.
        module.run_passes("always-inline", machine, PassBuilderOptions::create()).map_err(|error| error.to_string())?;
    }
    if job.machine.prefers_small_code {
        // The tuned functions can have it now, for the code generator's sake.
        prefer_small_code(code, module, &[]);
    }
    if must_avoid_float_vectors(job) {
        subnormals::scalarize_floats(code, module, machine);
    }
    Ok(())
}

/// LLVM's passes read this from each function. It cannot go with `optnone`.
fn prefer_small_code(code: &Code<'_>, module: &Module<'_>, special: &[(Val, Effort)]) {
    let left_out: FxHashSet<String> = special.iter().map(|&(function, _)| code.name_of(function)).collect();
    let kind = Attribute::get_named_enum_kind_id;
    for function in module.get_functions().filter(|function| function.count_basic_blocks() > 0) {
        if function.get_enum_attribute(AttributeLoc::Function, kind("optnone")).is_none()
            && !left_out.contains(&*function.get_name().to_string_lossy())
        {
            function
                .add_attribute(AttributeLoc::Function, module.get_context().create_enum_attribute(kind("optsize"), 0));
        }
    }
}

fn instructions(function: FunctionValue<'_>) -> Vec<InstructionValue<'_>> {
    function.get_basic_block_iter().flat_map(|block| block.get_instructions()).collect()
}

fn run_pipelines(
    code: &Code<'_>,
    module: &Module<'_>,
    machine: &TargetMachine,
    level: u8,
    special: &[(Val, Effort)],
) -> Result<(), String> {
    barriers::pin_masked_loads(code, module);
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
    let run = |passes: &str| {
        let options = PassBuilderOptions::create();
        options.set_loop_vectorization(level >= 2);
        options.set_loop_slp_vectorization(level >= 2);
        module.run_passes(passes, machine, options).map_err(|error| error.to_string())
    };
    if level == 1 {
        run("default<O1>")?;
    } else {
        run(&format!("thinlto-pre-link<O{level}>"))?;
        barriers::hide_wrapping_subscripts(code, module);
        run(TO_VECTORS)?;
        barriers::pin_masked_loads(code, module);
        run(&AFTER_VECTORS.replace("LEVEL", &format!("O{level}")))?;
    }
    tuned
        .iter()
        .filter_map(|name| code.find_function(name))
        .for_each(|function| code.remove_attribute(function, "optnone"));
    Ok(())
}
