//! The `mlirc` command.

mod arguments;
mod cc;
mod progress;
mod signals;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};

use arguments::{Cli, Command, Compile};
use mlirc::{Diagnostic, DiagnosticFormat, Emit, Error, Options, Scratch, Timing};
use progress::Progress;
use signals::clean_up_on_sudden_end;

fn main() -> ExitCode {
    let Cli { command, diagnostics } = arguments::parse();
    match execute(command, diagnostics) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            let text: String = match diagnostics {
                DiagnosticFormat::Text => error.to_string(),
                DiagnosticFormat::Json => error.diagnostics().iter().map(Diagnostic::json).collect(),
            };
            _ = io::stderr().write_all(text.as_bytes());
            ExitCode::FAILURE
        }
    }
}

/// Returns the exit status.
fn execute(command: Command, diagnostics: DiagnosticFormat) -> Result<i32, Error> {
    let options_of = |compile: Compile| {
        let mut options = Options::from(compile);
        options.diagnostics = diagnostics;
        options
    };
    match command {
        Command::Build { compile, output, emit, object, assembly, shared } => {
            let mut options = options_of(compile);
            options.output = output;
            options.emit = if object {
                Emit::Obj
            } else if assembly {
                Emit::Asm
            } else if shared {
                Emit::Shared
            } else {
                emit
            };
            clean_up_on_sudden_end();
            build(&options)?;
        }
        Command::Run { compile, input, interpret: true, .. } => {
            let numbers: Vec<String> = input.iter().map(|word| word.to_string_lossy().into_owned()).collect();
            return mlirc::interpret(&options_of(compile), &numbers, &mut progress::show_message);
        }
        Command::Run { compile, input, output, arguments, .. } => {
            return run(options_of(compile), input, output, arguments);
        }
        Command::Bench { compile, input, profile } => {
            let mut options = options_of(compile);
            options.timing = if profile { Timing::Profile } else { Timing::Benchmark };
            return run(options, input, Vec::new(), Vec::new());
        }
        Command::Check { inputs, target, allow_unregistered_dialect } => {
            let mut options = Options::default();
            (options.target, options.diagnostics) = (target, diagnostics);
            (options.inputs, options.allow_unregistered_dialect) = (inputs, allow_unregistered_dialect);
            mlirc::check(&options, &mut progress::show_message)?;
        }
        Command::Opt { compile, passes, output, generic, print_locations, allow_unregistered_dialect } => {
            let mut options = options_of(compile);
            options.print_locations = print_locations;
            (options.output, options.generic, options.allow_unregistered_dialect) =
                (output, generic, allow_unregistered_dialect);
            clean_up_on_sudden_end();
            mlirc::transform(&options, &passes, &mut progress::show_message)?;
        }
        Command::Targets => {
            let mut list = Vec::new();
            for target in mlirc::TARGETS {
                let linker = target.linker.and_then(|linker| linker.split(' ').next());
                _ = writeln!(
                    list,
                    "{:32}{}",
                    target.triple,
                    linker.map_or("objects and assembly".into(), |linker| format!("links with {linker}"))
                );
            }
            print(&list)?;
        }
        Command::Runtime { out } => mlirc::write_runtime_sources(&out)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut arguments::definition(), "mlirc", &mut script);
            print(&script)?;
        }
        Command::Man => {
            let mut page = Vec::new();
            write_man_page(&mut page).map_err(Error::new)?;
            print(&page)?;
        }
    }
    Ok(0)
}

/// A reader that has left, such as `head`, is no error.
fn print(text: &[u8]) -> Result<(), Error> {
    match io::stdout().write_all(text).and_then(|()| io::stdout().flush()) {
        Err(reason) if reason.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("write", Path::new("-"), reason)),
        _ => Ok(()),
    }
}

fn build(options: &Options) -> Result<PathBuf, Error> {
    let progress = Progress::start(options.diagnostics == DiagnosticFormat::Text);
    mlirc::build_observed(options, &mut |event| progress.show(event))
}

/// Builds a temporary executable and becomes it, so that its signals and its status are ours.
fn run(
    mut options: Options,
    inputs: Vec<OsString>,
    outputs: Vec<OsString>,
    arguments: Vec<OsString>,
) -> Result<i32, Error> {
    if options.target.is_some() {
        return Err(
            Error::new("a program for another target cannot be run here").help("make it with `mlirc build --target`")
        );
    }
    if inputs.iter().any(|input| input == "-") && options.inputs.iter().any(|input| input == Path::new("-")) {
        return Err(Error::new("standard input cannot hold both the program and an --input"));
    }
    // The program itself keeps its outputs from replacing an --input.
    outputs.iter().try_for_each(|output| mlirc::check_not_an_input(Path::new(output), &options))?;
    clean_up_on_sudden_end();
    let scratch = Scratch::new()?;
    let name = options.inputs[0].clone();
    // The temporary folder is gone when the program starts, so it cannot find a library relative to itself.
    for library in options.inputs.iter_mut().filter(|input| mlirc::is_shared_library(input)) {
        *library = std::path::absolute(&library).map_err(|reason| Error::io("read", library, reason))?;
    }
    options.output = Some(scratch.path().join("program"));
    if !options.names_cpu() {
        options.cpu = Some("native".into());
    }
    options.dependencies = None;
    let path = build(&options)?;
    let failed = |reason| Error::io("run", &path, reason);
    // Linux can start an open file whose name is gone.
    let program = File::open(&path).map_err(failed)?;
    let by_descriptor =
        Some(PathBuf::from(format!("/proc/self/fd/{}", program.as_raw_fd()))).filter(|path| path.exists());
    let mut command = process::Command::new(by_descriptor.as_ref().unwrap_or(&path));
    for (flag, words) in [("--input", inputs), ("--output", outputs)] {
        command.args(words.into_iter().flat_map(|word| [flag.into(), word]));
    }
    command.args(arguments);
    if !options.library_paths.is_empty() {
        let inherited = std::env::var_os("LD_LIBRARY_PATH")
            .into_iter()
            .flat_map(|paths| std::env::split_paths(&paths).collect::<Vec<_>>());
        command.env(
            "LD_LIBRARY_PATH",
            std::env::join_paths(options.library_paths.iter().cloned().chain(inherited)).map_err(Error::new)?,
        );
    }
    if by_descriptor.is_some() {
        drop(scratch);
        return Err(failed(command.arg0(name).exec()));
    }
    let status = command.status().map_err(failed)?;
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1))
}

/// One page: the overview, then the options of `build`, which the other commands share.
fn write_man_page(out: &mut dyn Write) -> io::Result<()> {
    let definition = arguments::definition();
    let page = clap_mangen::Man::new(definition.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    for command in definition.get_subcommands() {
        let mut section = Vec::new();
        let is_own = |argument: &clap::Arg| command.get_name() == "build" || argument.get_help_heading().is_none();
        let arguments = command
            .get_arguments()
            .filter(|argument| is_own(argument))
            .map(|argument| argument.clone().help_heading(None));
        clap_mangen::Man::new(
            clap::Command::new("mlirc")
                .disable_help_flag(true)
                .args(arguments.map(|argument| argument.conflicts_with(clap::builder::Resettable::Reset))),
        )
        .render_options_section(&mut section)?;
        writeln!(
            out,
            ".SH \"MLIRC {}\"\n{}.",
            command.get_name().to_uppercase(),
            command.get_about().unwrap_or_default()
        )?;
        let options = String::from_utf8_lossy(&section);
        out.write_all(options.split_once(".SH OPTIONS\n").map_or("", |(_, rest)| rest).as_bytes())?;
    }
    writeln!(
        out,
        ".SH EXAMPLES\n.nf\n{}\n.fi",
        definition
            .get_after_help()
            .unwrap_or_default()
            .to_string()
            .trim_start_matches("Examples:\n")
            .replace('-', "\\-")
    )
}
