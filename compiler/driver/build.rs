//! One build, from the inputs to the finished output.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use mlirc_codegen::{Format, Job, Machine};
use mlirc_dialects::llvm::{Llvm, function_attr};
use mlirc_ir::{Attr, Severity};
use mlirc_passes::boundary::{self, Boundary};
use mlirc_passes::pipeline;

use crate::input::{self, Kind};
use crate::output::{self, Output, default_output};
use crate::program::{Program, Stages, find_pass, whereabouts};
use crate::toolchain::{LinkJob, Toolchain};
use crate::{Emit, Error, FloatMode, Observer, Options, arena, header, loader, signatures, targets};

pub fn build(options: &Options, observer: Observer<'_>) -> Result<PathBuf, Error> {
    let machine = targets::machine(options)?;
    let options = &targets::suited_to(&machine, options)?;
    let foreign: Vec<&Path> =
        options.inputs.iter().map(PathBuf::as_path).filter(|path| input::kind(path) != Kind::Mlir).collect();
    check_options(options, &foreign)?;
    let path = options.output.clone().unwrap_or_else(|| default_output(options, &machine));
    let output = Output::prepare(&path, options)?;
    let toolchain = options.emit.is_linked().then(|| Toolchain::find(options, &machine)).transpose()?;
    let list_dependencies = || {
        let headers = toolchain.as_ref().map(Toolchain::take_headers).unwrap_or_default();
        options.dependencies.iter().try_for_each(|wanted| wanted.write(&path, &headers, options)).map(|()| path.clone())
    };

    let mut returns_memory = !foreign.is_empty();
    let (mut stages, objects) = if foreign.len() == options.inputs.len() && toolchain.is_some() {
        (Stages::new(options, observer), Vec::new())
    } else {
        let mut program = Program::load(options, observer)?;
        // Other kinds of function become `func.func`, which is what the boundary knows.
        program.run_passes(pipeline::SIGNATURES, &machine.target)?;
        if !options.donate.is_empty() {
            program.step("donate", |ir, root, _| {
                let entry = boundary::find_entry(ir, root, options.entry.as_deref())?;
                boundary::donate(ir, entry, &options.donate)
            })?;
        }
        returns_memory = header::returns_memory(&program);
        if options.emit == Emit::Header {
            let mut header = header::header(&program, &machine);
            if options.arena {
                lower(&mut program, &machine, !foreign.is_empty())?;
                let objects = generate(&mut program, &machine, None, output.scratch.path())?;
                header.append(&arena::memory_needs(&program, &machine, &objects[0])?);
            } else if header.plain_names().any(mlirc_codegen::is_library_name) {
                // Only lowering shows whether an op calls the C routine that a function is named like.
                lower(&mut program, &machine, !foreign.is_empty())?;
                header.remove_plain(&mlirc_codegen::unexported_names(&program.ir, program.root, &machine));
            }
            return output.deliver_text(&header.text).and_then(|()| list_dependencies());
        }
        // Whoever reads the note would pass no arena.
        let is_described = options.emit == Emit::Shared && machine.is_linux() && !options.arena;
        let note = is_described.then(|| signatures::describe(&program, &machine.target));
        if options.emit == Emit::Js {
            return output.deliver_text(&loader::loader(&program, &machine)?).and_then(|()| list_dependencies());
        }
        lower(&mut program, &machine, !foreign.is_empty())?;
        if options.emit == Emit::Mlir {
            program.report_times();
            return output.deliver_text(&program.text()).and_then(|()| list_dependencies());
        }
        let objects = generate(&mut program, &machine, note.as_deref(), output.scratch.path())?;
        (program.stages, objects)
    };
    let finished = match &toolchain {
        Some(toolchain) => {
            let destination = output.file().map_or_else(|| default_output(options, &machine), Path::to_owned);
            let scratch = output.scratch.path();
            let job =
                LinkJob { objects: &objects, foreign: &foreign, scratch, destination: &destination, returns_memory };
            let linked = stages.run("link", || toolchain.link(&job));
            toolchain.take_warnings().into_iter().for_each(|warning| stages.say("warning", warning));
            let linked = linked?;
            if let Some((staged, library)) = linked.import_library.zip(output.file()) {
                Output::prepare(&output::import_library_of(library, &machine), options)?.deliver(&staged)?;
            }
            linked.file
        }
        None => objects[0].clone(),
    };
    if options.time_passes {
        stages.report_times();
    }
    output.deliver(&finished).and_then(|()| list_dependencies())
}

pub fn check(options: &Options, observer: Observer<'_>) -> Result<(), Error> {
    let machine = targets::machine(options)?;
    let mut program = Program::load(options, observer)?;
    let stated = program.ir.attr(program.root, "llvm.target_triple").and_then(Attr::as_str);
    let is_for_other_cpu = stated.is_some_and(|triple| !triple.starts_with(machine.architecture()));
    let layout = mlirc_analysis::layout::check(&program.ir, program.root, &machine.target);
    let conventions = mlirc_codegen::check_conventions(&program.ir, program.root, &machine);
    let intrinsics = mlirc_codegen::check_intrinsics(&program.ir, program.root);
    // Without a triple, a calling convention or an intrinsic is all that shows a module to be for another CPU.
    let may_be_for_other_cpu = is_for_other_cpu || stated.is_none();
    let findings =
        [(layout, is_for_other_cpu), (conventions, may_be_for_other_cpu), (intrinsics, may_be_for_other_cpu)];
    for (outcome, may_be_foreign) in findings {
        match outcome {
            // Nobody asked for this machine, and the module may be valid for its own.
            Err(mut error) if may_be_foreign && options.target.is_none() => {
                error.severity = Severity::Warning;
                program.stages.report(&program.sources, &error);
            }
            outcome => outcome.map_err(|error| program.error(error))?,
        }
    }
    mlirc_codegen::check_passthrough(&program.ir, program.root).map_err(|error| program.error(error))?;
    // Only the import knows which custom calls it can compile.
    for name in ["drop-unreachable", "import-stablehlo"] {
        program.run_pass(find_pass(name)?, &machine.target)?;
    }
    mlirc_codegen::check_signatures(&program.ir, program.root, &machine).map_err(|error| program.error(error))?;
    program.report_times();
    Ok(())
}

pub fn transform(options: &Options, passes: &[String], observer: Observer<'_>) -> Result<(), Error> {
    let machine = targets::machine(options)?;
    let output = Output::prepare(options.output.as_deref().unwrap_or(Path::new("-")), options)?;
    let mut program = Program::load_as_written(options, observer)?;
    for name in passes {
        if name == "all" {
            program.run_passes(pipeline::passes(), &machine.target)?
        } else {
            program.run_pass(find_pass(name)?, &machine.target)?
        }
    }
    program.report_times();
    output.deliver_text(&program.text())
}

fn check_options(options: &Options, foreign: &[&Path]) -> Result<(), Error> {
    if options.inputs.is_empty() || options.opt_level > 3 {
        return Err(Error::new("a build needs an input, and an optimisation level from 0 to 3"));
    }
    if !options.prefix.is_empty() && !header::is_identifier(&options.prefix) {
        return Err(Error::new(format!("the prefix '{}' cannot start a C identifier", options.prefix)));
    }
    for path in foreign {
        std::fs::File::open(path).map_err(|reason| Error::io("read", path, reason))?;
        if !options.emit.is_linked() && options.emit != Emit::Header {
            return Err(Error::new(format!("'{}' can only be linked, and this build does not link", path.display())));
        }
    }
    Ok(())
}

/// Decides what the module exports, and whether it gets C's `main`.
fn plan_boundary(program: &Program<'_>, has_foreign_code: bool) -> Result<Boundary, Error> {
    let (options, ir) = (program.options, &program.ir);
    let found = boundary::find_entry(ir, program.root, options.entry.as_deref());
    let is_named = options.entry.as_deref().is_some_and(|name| name != "main");
    let is_program = |&entry: &mlirc_ir::Op| ir.symbol_name(entry) == Some("main") && !boundary::takes_data(ir, entry);
    let entry = match options.emit {
        Emit::Shared | Emit::Static => None,
        Emit::Header if options.arena => None,
        Emit::Exe if has_foreign_code && !is_named => found.ok(),
        Emit::Exe => Some(found.map_err(|error| program.error(error))?),
        _ if is_named => Some(found.map_err(|error| program.error(error))?),
        _ => found.ok().filter(|entry| options.prefix.is_empty() && (options.entry.is_some() || is_program(entry))),
    };
    Ok(Boundary {
        entry,
        timing: options.timing,
        is_standalone: options.emit == Emit::Exe
            && !has_foreign_code
            && options.libraries.is_empty()
            && options.linker_arguments.is_empty(),
        main_is_weak: has_foreign_code,
        has_checked_functions: if options.emit == Emit::Exe { has_foreign_code } else { true },
        prefix: options.prefix.clone(),
    })
}

fn lower(program: &mut Program<'_>, machine: &Machine, has_foreign_code: bool) -> Result<(), Error> {
    let plan = plan_boundary(program, has_foreign_code)?;
    if program.options.debug_info && program.options.emit != Emit::Mlir {
        let is_optimized = program.options.opt_level > 0;
        program.step("name-values", |ir, root, sources| {
            boundary::name_values(ir, root, sources, is_optimized);
            Ok(())
        })?;
    }
    program.step("open-boundary", |ir, root, _| plan.open(ir, root, &machine.target))?;
    program.run_passes(pipeline::BODIES, &machine.target)?;
    program.step("close-boundary", |ir, root, sources| {
        plan.close(ir, root, sources);
        ir.release_unused_constants(root);
        Ok(())
    })
}

/// A linker takes from an archive only the objects whose symbols are named, and nothing need name a constructor or the
/// contents of a section.
fn must_link_whole(program: &Program<'_>) -> bool {
    let ir = &program.ir;
    ir.ops(ir.body(program.root)).any(|op| {
        matches!(Llvm::of(ir, op), Some(Llvm::GlobalCtors | Llvm::GlobalDtors))
            || function_attr(ir, op, "section").is_some()
    })
}

fn generate(
    program: &mut Program<'_>,
    machine: &Machine,
    note: Option<&str>,
    folder: &Path,
) -> Result<Vec<PathBuf>, Error> {
    let options = program.options;
    let job = Job {
        ir: &program.ir,
        root: program.root,
        sources: &program.sources,
        machine,
        format: match options.emit {
            Emit::Asm => Format::Assembly,
            Emit::LlvmIr => Format::LlvmIr,
            Emit::LlvmBc => Format::LlvmBitcode,
            _ => Format::Object,
        },
        opt_level: options.opt_level,
        debug_info: options.debug_info,
        relaxed_floats: options.float_mode == FloatMode::Fast,
        may_split: options.emit.is_linked() && (options.emit != Emit::Static || !must_link_whole(program)),
        note,
    };
    let outcome =
        program.stages.run("llvm", || catch_unwind(AssertUnwindSafe(|| mlirc_codegen::compile(&job, folder))));
    outcome
        .map_err(|_| Error::bug(format!("the back end panicked{}", whereabouts(&program.ir))))?
        .map_err(|error| program.error(error))
}
