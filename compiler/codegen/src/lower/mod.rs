//! Translates one unit of core IR to an LLVM module.

mod abi;
mod arith;
mod calls;
mod check;
mod constants;
mod conventions;
mod debug;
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

pub use check::{check_conventions, check_intrinsics, check_passthrough, check_signatures};
pub use libm::unexported_names;
pub use math::{is_leaf_routine, is_library_name};
use mlirc_analysis::linkage::{is_definition, is_note};
use mlirc_dialects::llvm::{Intrinsic, Llvm, function_attr, tail_call_kind};
use mlirc_ir::{Attr, Diagnostic, FxHashMap, FxHashSet, Ir, Loc, Op, Result, Type, Value, traits};

use crate::Job;
use crate::llvm::{Code, DebugInfo, Label, Ty, Val};
use crate::metadata::Metadata;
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
    debug_state: debug::DebugState,
    metadata: Metadata,
    types: RefCell<FxHashMap<Type, Ty>>,
    /// The functions and globals declared so far.
    symbols: FxHashMap<Op, Val>,
    weights: Weights,
    catches_exceptions: bool,
    /// Public definitions that must not be exported, because an op calls the maths library by their names.
    libm_namesakes: FxHashSet<Op>,
    /// The blocks of the functions that are not yet defined, but whose blocks have had their addresses taken.
    early_blocks: FxHashMap<Op, FxHashMap<mlirc_ir::Block, Label>>,
    /// For each function that has its blocks, those with tags.
    tagged_blocks: FxHashMap<Op, FxHashMap<Attr, Label>>,
    /// Of the current function.
    values: FxHashMap<Value, Val>,
    blocks: FxHashMap<mlirc_ir::Block, Label>,
    passing: Option<abi::CSignature>,
    /// Whether it heeds the floating-point environment.
    is_strict: bool,
}

impl<'a> Lowering<'a> {
    fn new(job: &'a Job<'a>, partition: &'a Partition, unit: usize, code: &'a Code<'a>, metadata: Metadata) -> Self {
        let ir = job.ir;
        let main_file = || job.sources.position(ir.loc(job.root)).map_or("input.mlir", |at| at.file);
        Lowering {
            job,
            ir,
            code,
            partition,
            unit,
            debug: job.debug_info.then(|| DebugInfo::new(code, main_file(), job.opt_level > 0)),
            debug_state: debug::DebugState::default(),
            metadata,
            early_blocks: FxHashMap::default(),
            tagged_blocks: FxHashMap::default(),
            types: RefCell::default(),
            symbols: FxHashMap::default(),
            weights: Weights::default(),
            catches_exceptions: ir.ops(ir.body(job.root)).any(|op| function_attr(ir, op, "personality").is_some()),
            libm_namesakes: libm::namesakes(ir, job.root, job.machine, &partition.symbols),
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            passing: None,
            is_strict: false,
        }
    }
}

/// Returns the functions that must stay out of LLVM's full pipeline, and the constants that it has not seen.
pub fn lower<'a>(
    job: &'a Job<'a>,
    partition: &'a Partition,
    unit: usize,
    code: &'a Code<'a>,
) -> Result<(Vec<(Val, Effort)>, Weights)> {
    let ir = job.ir;
    let mut lowering = Lowering::new(job, partition, unit, code, Metadata::of(job, &partition.units[unit], code)?);
    if let Some(debug) = &lowering.debug {
        lowering.metadata.compile_units.iter().for_each(|&unit| debug.add_compile_unit(unit));
    }
    // A module with assembly is one unit.
    let assembly = mlirc_analysis::assembly::module_lines(ir, job.root);
    assembly.iter().filter_map(|line| line.as_bytes()).for_each(|line| code.add_module_asm(line));
    let is_in_assembly = |symbol| partition.in_assembly.contains(&symbol);
    let capturing = libm::capturing(ir, job.root, job.machine, &partition.symbols, is_in_assembly);
    let (mut special, mut unchecked, mut structors, mut notes) = (Vec::new(), None, Vec::new(), Vec::new());
    for &op in &partition.units[unit] {
        match Llvm::of(ir, op) {
            Some(Llvm::GlobalCtors | Llvm::GlobalDtors) => structors.push(op),
            Some(Llvm::LinkerOptions) => lowering.add_linker_options(op),
            _ if capturing.contains(&op) => {
                let message = "is named like a routine that the module needs, and assembly has that word";
                return Err(ir.error(op, message).help("rename it"));
            }
            _ if !is_definition(ir, op) => lowering.check_declaration(op)?,
            Some(Llvm::Global) if is_note(ir, op) => notes.push(op),
            Some(Llvm::Global) => lowering.define_global(op)?,
            Some(Llvm::Alias | Llvm::IFunc) => {
                lowering.define_global(op)?;
                unchecked = unchecked.or(Some(op));
            }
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
    lowering.define_used(&notes)?;
    let unchecked = unchecked.or(lowering.metadata.first_user);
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
        Some(Llvm::CallIntrinsic | Llvm::InlineAsm | Llvm::Invoke | Llvm::LandingPad | Llvm::Resume | Llvm::IndirectBr)
    ) || ir.attr(op, "callee").and_then(Attr::as_symbol).is_some_and(|name| name.starts_with("llvm."))
        || ir.attr(op, "op_bundle_tags").is_some()
        || ir.attr(op, "CConv").is_some()
        || tail_call_kind(ir, op) == Some("musttail")
        || Intrinsic::of(ir, op)
            .is_some_and(|kind| !matches!(kind, Memcpy | Memmove | Memset | Assume | StackSave | StackRestore))
}
