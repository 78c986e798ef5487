//! The MLIR of one compilation: loading it, and running passes on it.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mlirc_dialects::bytecode;
use mlirc_ir::{Diagnostic, Ir, Loc, Op, PrintOptions, Sources, Target, nearest_name, traits};
use mlirc_passes::pipeline::{self, Pass};
use mlirc_passes::{Checks, Context, boundary};

use crate::input::{self, Kind, Text};
use crate::{DiagnosticFormat, Error, Event, Observer, Options, targets};

pub struct Program<'a> {
    pub ir: Ir,
    pub root: Op,
    pub sources: Sources,
    pub options: &'a Options,
    pub stages: Stages<'a>,
}

/// Reports and times the steps of a compilation.
pub struct Stages<'a> {
    observer: Observer<'a>,
    format: DiagnosticFormat,
    times: Vec<(&'static str, Duration)>,
}

impl<'a> Stages<'a> {
    pub fn new(options: &Options, observer: Observer<'a>) -> Self {
        Stages { observer, format: options.diagnostics, times: Vec::new() }
    }

    pub fn report(&mut self, sources: &Sources, diagnostic: &Diagnostic) {
        (self.observer)(Event::Message(&self.format.write(sources, diagnostic)));
    }

    pub fn say(&mut self, severity: &'static str, text: String) {
        (self.observer)(Event::Message(&self.format.wrap(severity, text)));
    }

    pub fn run<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        (self.observer)(Event::Stage(name));
        let (start, result) = (Instant::now(), work());
        match self.times.iter_mut().find(|(own, _)| *own == name) {
            Some((_, time)) => *time += start.elapsed(),
            None => self.times.push((name, start.elapsed())),
        }
        result
    }

    pub fn report_times(&mut self) {
        let total: Duration = self.times.iter().map(|&(_, time)| time).sum();
        let mut table = String::new();
        for (name, time) in self.times.iter().chain(&[("total", total)]) {
            _ = writeln!(
                table,
                "{:10.2} ms {:5.1}%  {name}",
                time.as_secs_f64() * 1e3,
                100.0 * time.div_duration_f64(total)
            );
        }
        self.say("note", table);
    }
}

pub fn find_pass(name: &str) -> Result<&'static Pass, Error> {
    pipeline::passes().find(|pass| pass.name == name).ok_or_else(|| {
        let mut names: Vec<&str> = Vec::new();
        pipeline::passes().for_each(|pass| names.extend((!names.contains(&pass.name)).then_some(pass.name)));
        let near = nearest_name(name, names.iter().copied()).map(|near| format!("did you mean '{near}'?"));
        Error::new(format!("there is no pass '{name}'"))
            .help(near.unwrap_or_else(|| format!("the passes are: {}", names.join(", "))))
    })
}

impl<'a> Program<'a> {
    /// Parses, verifies and merges the MLIR inputs, and refuses attributes that would not be honoured.
    pub fn load(options: &'a Options, observer: Observer<'a>) -> Result<Program<'a>, Error> {
        Program::read(options, observer, mlirc_dialects::attributes::admit)
    }

    /// Like `load`, but keeps every attribute, those that passes set too.
    pub fn load_as_written(options: &'a Options, observer: Observer<'a>) -> Result<Program<'a>, Error> {
        Program::read(options, observer, |_, _| Ok(()))
    }

    fn read(
        options: &'a Options,
        observer: Observer<'a>,
        admit: fn(&mut Ir, Op) -> mlirc_ir::Result,
    ) -> Result<Program<'a>, Error> {
        options.print_after.iter().filter(|name| *name != "all").try_for_each(|name| find_pass(name).map(drop))?;
        let (mut ir, mut sources, mut stages, mut files) =
            (Ir::new(), Sources::default(), Stages::new(options, observer), Vec::new());
        for path in options.inputs.iter().filter(|path| input::kind(path) == Kind::Mlir) {
            let text =
                options.contents.get(path).map_or_else(|| Text::read(path), |own| Ok(Text::Read(own.clone())))?;
            let name = if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy() };
            let written_out =
                bytecode::is_bytecode(text.as_ref()).then(|| bytecode::to_text(text.as_ref())).transpose();
            let written_out = written_out.map_err(|reason| Error::new(format!("cannot read '{name}': {reason}")))?;
            let is_bytecode = written_out.is_some();
            let file = sources.add(name, written_out.map_or(text.clone(), |own| Text::Read(Arc::new(own.into()))));
            let part = |range| text.part(range);
            let parse = || {
                if let Text::Mapped(_) = text {
                    // Finding the lines reads the whole text, which later would keep all of it in memory.
                    sources.position_in_text(Loc::new(file, 0));
                }
                mlirc_dialects::parse_with_data(
                    &mut ir,
                    file,
                    sources.text(file),
                    is_bytecode.then_some(&part),
                    options.allow_unregistered_dialect,
                )
            };
            let parsed = stages.run("parse", || text.scan(parse));
            sources.set_locations(file, std::mem::take(&mut ir.locations));
            let fail = |diagnostics: &[Diagnostic]| Error::in_source(&sources, diagnostics);
            let module = parsed.map_err(|error| fail(&[error]))?;
            ir.notes.drain(..).for_each(|note| stages.report(&sources, &note));
            stages.run("verify", || mlirc_ir::verify(&ir, module)).map_err(|errors| fail(&errors))?;
            admit(&mut ir, module).map_err(|error| fail(&[error]))?;
            files.push(module);
        }
        if files.is_empty() {
            return Err(Error::new("none of the inputs is an MLIR file"));
        }
        let root = boundary::merge(&mut ir, &files).map_err(|error| Error::in_source(&sources, &[error]))?;
        Ok(Program { ir, root, sources, options, stages })
    }

    pub fn error(&self, diagnostic: Diagnostic) -> Error {
        Error::in_source(&self.sources, &[diagnostic])
    }

    pub fn text(&self) -> String {
        let options = PrintOptions { generic: self.options.generic };
        if self.options.print_locations {
            mlirc_ir::print_with_locations(&self.ir, self.root, options, &self.sources)
        } else {
            mlirc_ir::print(&self.ir, self.root, options)
        }
    }

    pub fn report_times(&mut self) {
        if self.options.time_passes {
            self.stages.report_times();
        }
    }

    /// Runs those of `passes` that the optimisation level calls for.
    pub fn run_passes<'p>(&mut self, passes: impl IntoIterator<Item = &'p Pass>, target: &Target) -> Result<(), Error> {
        let level = self.options.opt_level;
        passes.into_iter().filter(|pass| pass.from_level <= level).try_for_each(|pass| self.run_pass(pass, target))
    }

    pub fn run_pass(&mut self, pass: &Pass, target: &Target) -> Result<(), Error> {
        let Options { opt_level, optimise_size, float_mode, bare_ptr, remarks, .. } = *self.options;
        let checks = match (self.options.checks, self.options.no_checks) {
            (true, _) => Checks::All,
            (false, false) => Checks::Tensors,
            (false, true) => Checks::None,
        };
        let options = mlirc_passes::Options { opt_level, optimise_size, float_mode, bare_ptr, checks, remarks };
        let mut messages = Vec::new();
        let outcome = self.step(pass.name, |ir, root, sources| {
            let mut context = Context { options: &options, target, sources, messages: Vec::new() };
            let outcome = (pass.run)(ir, root, &mut context);
            messages = context.messages;
            outcome
        });
        messages.iter().for_each(|message| self.stages.report(&self.sources, message));
        outcome
    }

    /// Runs one change to the IR. A panic becomes a report of where it happened, and a debug build
    /// verifies the result.
    pub fn step(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&mut Ir, Op, &Sources) -> mlirc_ir::Result,
    ) -> Result<(), Error> {
        let Program { ir, root, sources, .. } = self;
        let outcome = self.stages.run(name, || catch_unwind(AssertUnwindSafe(|| work(ir, *root, sources))));
        outcome
            .map_err(|_| Error::bug(format!("the pass '{name}' panicked{}", whereabouts(ir))))?
            .map_err(|error| self.error(error))?;
        self.ir.notes.drain(..).for_each(|note| self.stages.report(&self.sources, &note));
        if cfg!(debug_assertions)
            && let Err(errors) = mlirc_ir::verify(&self.ir, self.root)
        {
            return Err(Error::bug(format!("the pass '{name}' left invalid IR"))
                .followed_by(&Error::in_source(&self.sources, &errors).to_string()));
        }
        if self.options.print_after.iter().any(|wanted| wanted == name || wanted == "all") {
            let listing = format!("// after {name}\n{}", self.text());
            self.stages.say("note", mlirc_ir::printable(&listing));
        }
        Ok(())
    }

    pub fn interpret(&self, arguments: &[String]) -> Result<i32, Error> {
        let (machine, mut out) = (targets::machine(self.options)?, std::io::stdout());
        let entry = boundary::find_entry(&self.ir, self.root, self.options.entry.as_deref())
            .map_err(|error| self.error(error))?;
        let status =
            mlirc_interp::run_entry(&self.ir, self.root, entry, arguments, &machine.target, &self.sources, &mut out);
        let flushed = std::io::Write::flush(&mut out);
        let status = status.map_err(|error| self.error(error))?;
        flushed.map(|()| status).map_err(|reason| Error::io("write", Path::new("-"), reason))
    }
}

/// The function that a pass last turned to.
pub fn whereabouts(ir: &Ir) -> String {
    let around = ir.focus().into_iter().flat_map(|op| std::iter::once(op).chain(ir.ancestors(op)));
    let function = around.filter(|&op| ir.has_trait(op, traits::FUNCTION)).find_map(|op| ir.symbol_name(op));
    function.map(|name| format!(" in the function @{name}")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_names_the_pass_and_the_function() {
        let options = Options::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/inputs/lookup.mlir"));
        let mut observer = |_: Event<'_>| {};
        let mut program = Program::load(&options, &mut observer).unwrap();
        let outcome = program.step("faulty", |ir, root, _| {
            let first = ir.first_op(ir.body(ir.functions(root)[0])).unwrap();
            mlirc_dialects::Build::index(&mut mlirc_ir::Builder::before(ir, first), 0);
            panic!("on purpose")
        });
        let report = outcome.unwrap_err().to_string();
        assert!(
            ["the pass 'faulty'", "@table", "please report it"].iter().all(|phrase| report.contains(phrase)),
            "{report}"
        );
    }
}
