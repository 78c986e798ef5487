//! Translates one unit of core IR to an LLVM module.

mod abi;
mod arith;
mod calls;
mod constants;
mod floats;
mod function;
mod function_attributes;
mod instructions;
mod libm;
mod llvm_ops;
mod math;
mod parameters;
mod symbols;
mod types;
mod vectors;

use std::cell::RefCell;

pub use function_attributes::check_passthrough;
pub use libm::unexported_names;
pub use math::is_library_name;
use mlirc_analysis::linkage::is_definition;
use mlirc_dialects::llvm::{Intrinsic, Llvm, function_attr, tail_call_kind};
use mlirc_ir::{Diagnostic, FxHashMap, FxHashSet, Ir, Loc, Op, Result, Type, Value, traits};

use crate::Job;
use crate::llvm::{Code, DebugInfo, Label, Ty, Val};
use crate::optimize::Effort;
use crate::partition::Partition;
use crate::weights::Weights;

/// What cannot be compiled, as a sentence that follows an op's name.
type Refusable<T> = std::result::Result<T, String>;

struct Lowering<'a> {
    job: &'a Job<'a>,
    ir: &'a Ir,
    code: &'a Code<'a>,
    partition: &'a Partition,
    unit: usize,
    debug: Option<DebugInfo<'a>>,
    types: RefCell<FxHashMap<Type, Ty>>,
    /// The functions and globals declared so far.
    symbols: FxHashMap<Op, Val>,
    weights: Weights,
    catches_exceptions: bool,
    /// Public definitions that must not be exported, because an op calls the maths library by their names.
    libm_namesakes: FxHashSet<Op>,
    /// Of the current function.
    values: FxHashMap<Value, Val>,
    blocks: FxHashMap<mlirc_ir::Block, Label>,
    passing: Option<abi::CSignature>,
}

/// Returns the functions that must stay out of LLVM's full pipeline, and the constants that it has not seen.
pub fn lower<'a>(
    job: &'a Job<'a>,
    partition: &'a Partition,
    unit: usize,
    code: &'a Code<'a>,
) -> Result<(Vec<(Val, Effort)>, Weights)> {
    let ir = job.ir;
    let main_file = job.sources.position(ir.loc(job.root)).map_or("input.mlir", |at| at.file);
    let mut lowering = Lowering {
        job,
        ir,
        code,
        partition,
        unit,
        debug: job.debug_info.then(|| DebugInfo::new(code, main_file, job.opt_level > 0)),
        types: RefCell::default(),
        symbols: FxHashMap::default(),
        weights: Weights::default(),
        catches_exceptions: ir.ops(ir.body(job.root)).any(|op| function_attr(ir, op, "personality").is_some()),
        libm_namesakes: libm::namesakes(ir, job.root, job.machine, &partition.symbols),
        values: FxHashMap::default(),
        blocks: FxHashMap::default(),
        passing: None,
    };
    let (mut special, mut unchecked, mut structors) = (Vec::new(), None, Vec::new());
    for &op in &partition.units[unit] {
        match Llvm::of(ir, op) {
            Some(Llvm::GlobalCtors | Llvm::GlobalDtors) => structors.push(op),
            _ if !is_definition(ir, op) => lowering.check_declaration(op)?,
            Some(Llvm::Global) => lowering.define_global(op)?,
            _ if ir.has_trait(op, traits::FUNCTION) => {
                let ops = ir.walk(op);
                let effort = Effort::of(ir, op, &ops);
                let function = lowering.define_function(op, effort == Some(Effort::Huge))?;
                special.extend(effort.map(|effort| (function, effort)));
                unchecked = unchecked.or(ops.into_iter().find(|&inner| only_llvm_can_check(ir, inner)));
            }
            _ => {}
        }
    }
    lowering.define_structors(&structors)?;
    let weights = std::mem::take(&mut lowering.weights);
    drop(lowering);
    if (unchecked.is_some() || cfg!(debug_assertions))
        && let Err(message) = code.verify()
    {
        let loc = unchecked.map_or(Loc::UNKNOWN, |op| ir.loc(op));
        return Err(Diagnostic::error(loc, format!("LLVM rejects this code, or code near it: {}", message.trim_end())));
    }
    Ok((special, weights))
}

/// Whether the op has rules that our verifier does not know, such as which operands must be constants.
fn only_llvm_can_check(ir: &Ir, op: Op) -> bool {
    use Intrinsic::{Assume, Memcpy, Memmove, Memset, StackRestore, StackSave};
    matches!(
        Llvm::of(ir, op),
        Some(Llvm::CallIntrinsic | Llvm::InlineAsm | Llvm::Invoke | Llvm::LandingPad | Llvm::Resume)
    ) || tail_call_kind(ir, op) == Some("musttail")
        || Intrinsic::of(ir, op)
            .is_some_and(|kind| !matches!(kind, Memcpy | Memmove | Memset | Assume | StackSave | StackRestore))
}
