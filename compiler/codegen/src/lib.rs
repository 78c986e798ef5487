//! Core IR to machine code. The only crate that sees LLVM.
//!
//! Internal to mlirc: this API may change in any release.

mod arena;
mod cc_flags;
mod cpu;
mod join;
mod llvm;
mod lower;
mod machine;
mod masks;
mod metadata;
mod note;
mod optimize;
mod partition;
mod routines;
mod weights;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use arena::{StackBound, stack_bounds};
pub use cc_flags::cpu_and_features;
use inkwell::context::Context;
use inkwell::targets::FileType;
pub use llvm::{llvm_version, on_fatal_error};
pub use lower::{
    check_conventions, check_intrinsics, check_passthrough, check_signatures, is_library_name, unexported_names,
};
pub use machine::{Machine, host_triple, knows_triple};
use mlirc_ir::{Diagnostic, Ir, Loc, Op, Result, Sources, limits};

use crate::partition::Partition;

/// Where the tools of the LLVM that this was built with are, such as `ld.lld`.
pub const LLVM_TOOLS: &str = env!("MLIRC_LLVM_TOOLS");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Object,
    Assembly,
    LlvmIr,
    LlvmBitcode,
}

/// One module of core IR, and how to compile it.
pub struct Job<'a> {
    pub ir: &'a Ir,
    pub root: Op,
    pub sources: &'a Sources,
    pub machine: &'a Machine,
    pub format: Format,
    pub opt_level: u8,
    pub debug_info: bool,
    /// Lets LLVM reassociate, contract and approximate every float operation.
    pub relaxed_floats: bool,
    /// Whether the result may be several objects.
    pub may_split: bool,
    /// The text of an ELF note.
    pub note: Option<&'a str>,
}

/// Writes the code into `folder` and returns its files. They depend only on the job, not on the
/// number of cores.
pub fn compile(job: &Job<'_>, folder: &Path) -> Result<Vec<PathBuf>> {
    let joins = !job.may_split && job.format == Format::Object && join::can_join(job);
    // The bound on an arena's stack is read from one object, whose code must be the library's.
    let splits = (job.may_split || joins) && job.machine.target.has_heap;
    let paths = compile_units(job, &Partition::new(job.ir, job.root, job.machine, splits), folder)?;
    if !joins || paths.len() == 1 {
        return Ok(paths);
    }
    let joined = folder.join("joined.o");
    let is_joined = join::join(&paths, &joined)
        .map_err(|reason| Diagnostic::error(Loc::UNKNOWN, format!("cannot write the object: {reason}")))?;
    if is_joined {
        Ok(vec![joined])
    } else {
        compile_units(job, &Partition::new(job.ir, job.root, job.machine, false), folder)
    }
}

fn compile_units(job: &Job<'_>, partition: &Partition, folder: &Path) -> Result<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = (0..partition.units.len()).map(|unit| folder.join(format!("unit{unit}.o"))).collect();
    let (next, errors) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for unit in claimed.take_while(|&unit| unit < paths.len()) {
            if let Err(error) = compile_unit(job, partition, unit, &paths[unit]) {
                errors.lock().expect("no worker panicked").push((unit, error));
            }
        }
    };
    std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        for _ in 1..cores.min(paths.len()) {
            // If no thread can start, this one does the work.
            _ = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work);
        }
        work();
    });
    let first = errors.into_inner().expect("no worker panicked").into_iter().min_by_key(|(unit, _)| *unit);
    first.map_or(Ok(paths), |(_, error)| Err(error))
}

/// Whether the globals should stay out of the 2 GB that the code and data of all a program's objects share.
fn has_far_data(job: &Job<'_>) -> bool {
    const NEAR_BYTES: u64 = 16 << 20;
    let types = job.ir.ops(job.ir.body(job.root)).filter_map(|op| job.ir.attr(op, "global_type")?.as_type());
    types.filter_map(|ty| job.machine.target.layout.size_of(ty)).fold(0, u64::saturating_add) > NEAR_BYTES
}

fn compile_unit(job: &Job<'_>, partition: &Partition, unit: usize, path: &Path) -> Result {
    let failure = |message: String| Diagnostic::error(Loc::UNKNOWN, message);
    let context = Context::create();
    let module = context.create_module("mlirc");
    let machine = job.machine.instantiate(job.opt_level, has_far_data(job)).map_err(failure)?;
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    let code = llvm::Code::new(&module, job.format == Format::LlvmIr);
    let (efforts, weights) = lower::lower(job, partition, unit, &code)?;
    cpu::define_level(&code, &context, &module, job.machine).map_err(failure)?;
    arena::define_message(&code, &context, &module).map_err(failure)?;
    let optimize = || optimize::optimize(&code, &module, &machine, job, &efforts);
    weights.while_opaque(&module, &machine, optimize).map_err(failure)?;
    masks::hide_masks(&code, job.machine);
    masks::select_passed_lanes(&code, job.machine);
    if let Some(text) = job.note.filter(|_| unit == 0) {
        note::add_note(&code, text);
    }
    let written = match job.format {
        Format::Object => code.emit(&machine, FileType::Object, path),
        Format::Assembly => code.emit(&machine, FileType::Assembly, path),
        Format::LlvmIr => std::fs::write(path, module.print_to_string().to_bytes()).map_err(|error| error.to_string()),
        Format::LlvmBitcode => {
            module.write_bitcode_to_path(path).then_some(()).ok_or("cannot write the bitcode".into())
        }
    };
    written.and_then(|()| weights.fill_in(path).map_err(|error| error.to_string())).map_err(failure)
}
