//! The command line's definition, from which the help, the completions and the man page are made.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand};
use mlirc::{DiagnosticFormat, Emit, FloatMode, Options};

use crate::cc;

const EXAMPLES: &str = "Examples:
  mlirc run hello.mlir                                   build for this CPU and run
  mlirc hello.mlir -o hello                              make an executable (`build` may be left out)
  mlirc run model.mlir --input x.npy --output y.npy      run a model on an array
  mlirc model.mlir --emit shared                         make libmodel.so
  mlirc model.mlir --emit header                         make model.h for it
  mlirc model.mlir --target aarch64-linux-gnu -o model   cross-compile
  mlirc bench model.mlir --profile                       see where the time goes

MLIRC_THREADS sets how many threads a compiled program uses.";

/// Compiles MLIR to fast native executables, objects and libraries
#[derive(Parser)]
#[command(name = "mlirc", after_help = EXAMPLES, arg_required_else_help = true, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How errors, warnings and remarks are written
    #[arg(long, global = true, value_enum, default_value = "text", value_name = "FORMAT")]
    pub diagnostics: DiagnosticFormat,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile and link
    #[command(after_help = EXAMPLES)]
    Build {
        #[command(flatten)]
        compile: Compile,
        /// Where to write; `-` is standard output [default: named after the first input]
        #[arg(short, value_name = "OUT")]
        output: Option<PathBuf>,
        /// What to write
        #[arg(long, value_enum, default_value = "exe", value_name = "KIND")]
        emit: Emit,
        /// The same as `--emit obj`
        #[arg(short = 'c', conflicts_with_all = ["emit", "assembly"])]
        object: bool,
        /// The same as `--emit asm`
        #[arg(short = 'S', conflicts_with = "emit")]
        assembly: bool,
        /// The same as `--emit shared`; one dash is enough
        #[arg(long, conflicts_with_all = ["emit", "object", "assembly"])]
        shared: bool,
    },
    /// Build for this CPU in a temporary folder, and run
    Run {
        #[command(flatten)]
        compile: Compile,
        /// An .npy file or a number, for each argument of the entry; `-` is standard input
        #[arg(long, value_name = "FILE|NUMBER", allow_hyphen_values = true)]
        input: Vec<OsString>,
        /// An .npy file for each result; `-` is standard output; without any, the results are printed
        #[arg(long, value_name = "FILE")]
        output: Vec<OsString>,
        /// Use the reference interpreter, which reports undefined behaviour
        #[arg(long, conflicts_with = "output")]
        interpret: bool,
        /// For a `main` that takes `argc` and `argv`
        #[arg(last = true, value_name = "ARGS", conflicts_with = "interpret")]
        arguments: Vec<OsString>,
    },
    /// Parse and verify
    Check {
        /// MLIR files; `-` is standard input
        #[arg(required = true, value_name = "FILE")]
        inputs: Vec<PathBuf>,
        /// The triple to check for [default: this machine's]
        #[arg(long, value_name = "TRIPLE")]
        target: Option<String>,
        /// Accept ops of unknown dialects, in generic form
        #[arg(long)]
        allow_unregistered_dialect: bool,
    },
    /// Run chosen passes and print the MLIR
    Opt {
        #[command(flatten)]
        compile: Compile,
        /// The passes to run, in order; `all` is the whole pipeline
        #[arg(long, value_delimiter = ',', value_name = "A,B")]
        passes: Vec<String>,
        /// Where to write [default: standard output]
        #[arg(short, value_name = "OUT")]
        output: Option<PathBuf>,
        /// Print every op in generic form
        #[arg(long)]
        generic: bool,
        /// Print each op's location
        #[arg(long)]
        print_locations: bool,
        /// Carry ops of unknown dialects, in generic form
        #[arg(long)]
        allow_unregistered_dialect: bool,
    },
    /// Time the entry
    Bench {
        #[command(flatten)]
        compile: Compile,
        /// An .npy file or a number, for each argument of the entry; without any, they are made up
        #[arg(long, value_name = "FILE|NUMBER", allow_hyphen_values = true)]
        input: Vec<OsString>,
        /// Show the time of each source op
        #[arg(long)]
        profile: bool,
    },
    /// List the tested target triples
    Targets,
    /// Write out the C sources of the runtime
    Runtime {
        /// The folder to write into
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Args)]
pub struct Compile {
    /// .mlir files, and .c, .cpp, .o and .a files to link with them; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Optimisation level; `s` is 2 with small code, for one CPU
    #[arg(short = 'O', default_value = "2", value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "s"], help_heading = CODE)]
    level: String,
    /// Add line tables for debuggers and profilers
    #[arg(short = 'g', help_heading = CODE)]
    debug_info: bool,
    /// Let the entry overwrite these arguments, counted from 0
    #[arg(long, value_name = "N,M", value_delimiter = ',', help_heading = CODE)]
    donate: Vec<usize>,
    /// Check memrefs and divisions at run time, as well as tensors
    #[arg(long, help_heading = CODE)]
    checks: bool,
    /// Do not check the sizes and indices of tensors
    #[arg(long, conflicts_with = "checks", help_heading = CODE)]
    no_checks: bool,
    /// Allow reassociation, fused multiply-adds and approximations everywhere
    #[arg(long, conflicts_with = "strict_fp", help_heading = CODE)]
    fast_math: bool,
    /// Forbid them in linalg ops too
    #[arg(long, help_heading = CODE)]
    strict_fp: bool,
    /// The triple to compile for [default: this machine's]
    #[arg(long, value_name = "TRIPLE", help_heading = TARGET)]
    target: Option<String>,
    /// A CPU's name, or `native` [default: any CPU of the target, each at its own speed; `native` for run and bench]
    #[arg(long, value_name = "NAME", help_heading = TARGET)]
    cpu: Option<String>,
    /// CPU features to turn on or off, as in `+avx2,-fma`
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = TARGET)]
    features: Option<String>,
    /// The function to start at [default: `main`, or the only public function]
    #[arg(long, value_name = "NAME", help_heading = LINKING)]
    entry: Option<String>,
    /// Put this before every exported symbol
    #[arg(long, value_name = "NAME", help_heading = LINKING)]
    prefix: Option<String>,
    /// Pass a static, identity-layout memref as one pointer
    #[arg(long, help_heading = LINKING)]
    bare_ptr: bool,
    /// Use no heap: each NAME_try takes a block from its caller, whose size the header gives
    #[arg(long, help_heading = LINKING)]
    arena: bool,
    /// Link with this library
    #[arg(short = 'l', value_name = "NAME", help_heading = LINKING)]
    libraries: Vec<String>,
    /// Look for libraries in this folder
    #[arg(short = 'L', value_name = "DIR", help_heading = LINKING)]
    library_paths: Vec<PathBuf>,
    /// The C compiler that links, with any arguments
    #[arg(long, value_name = "COMMAND", help_heading = LINKING)]
    linker: Option<String>,
    /// Where the target's headers and libraries are
    #[arg(long, value_name = "DIR", help_heading = LINKING)]
    sysroot: Option<PathBuf>,
    /// Say what was copied, fused, vectorised or threaded, and why not
    #[arg(long, help_heading = INSIGHT)]
    remarks: bool,
    /// Show where the compile time went
    #[arg(long, help_heading = INSIGHT)]
    time_passes: bool,
    /// Show the IR after this pass, or after `all`
    #[arg(long, value_name = "PASS", value_delimiter = ',', help_heading = INSIGHT)]
    print_after: Vec<String>,
    #[command(flatten)]
    cc: cc::Flags,
}

const CODE: &str = "Code";
const TARGET: &str = "Target";
const LINKING: &str = "Linking";
const INSIGHT: &str = "Looking inside";

impl From<Compile> for Options {
    fn from(flags: Compile) -> Options {
        let mut options = Options::default();
        options.inputs = flags.inputs;
        (options.opt_level, options.optimise_size) = (flags.level.parse().unwrap_or(2), flags.level == "s");
        options.debug_info = flags.debug_info;
        options.donate = flags.donate;
        options.checks = flags.checks;
        options.no_checks = flags.no_checks;
        options.float_mode = match (flags.fast_math, flags.strict_fp) {
            (true, _) => FloatMode::Fast,
            (_, true) => FloatMode::Strict,
            _ => FloatMode::Default,
        };
        options.target = flags.target;
        options.cpu = flags.cpu;
        options.features = flags.features.unwrap_or_default();
        options.entry = flags.entry;
        options.prefix = flags.prefix.unwrap_or_default();
        options.bare_ptr = flags.bare_ptr;
        options.arena = flags.arena;
        options.libraries = flags.libraries;
        options.library_paths = flags.library_paths;
        options.linker = flags.linker;
        options.sysroot = flags.sysroot;
        options.remarks = flags.remarks;
        options.time_passes = flags.time_passes;
        options.print_after = flags.print_after;
        flags.cc.apply(&mut options);
        options
    }
}

pub fn definition() -> clap::Command {
    let version = format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), mlirc::llvm_version());
    Cli::command().version(&*version.leak())
}

/// Whether a file or a flag of `build` stands where the subcommand would. Any other word is a misspelt subcommand.
fn lacks_subcommand(definition: &clap::Command, words: &[OsString]) -> bool {
    let Err(error) = definition.clone().try_get_matches_from(words) else { return false };
    let partial = definition.clone().ignore_errors(true).try_get_matches_from(words);
    let names_file = |word: String| word.contains(['.', '/', '-']) || Path::new(&word).is_file();
    partial.is_ok_and(|matches| matches.subcommand().is_none())
        && match error.get(ContextKind::InvalidSubcommand) {
            _ if error.kind() == ErrorKind::UnknownArgument => true,
            Some(word) => error.kind() == ErrorKind::InvalidSubcommand && names_file(word.to_string()),
            None => false,
        }
}

/// Reads the process's arguments; without a subcommand, they are those of `build`.
pub fn parse() -> Cli {
    let mut definition = definition();
    let mut words = cc::expand(std::env::args_os()).unwrap_or_else(|error| {
        eprint!("{error}");
        std::process::exit(2)
    });
    if lacks_subcommand(&definition, &words) {
        words.insert(1, "build".into());
    }
    let is_printable = words.iter().map(|word| word.to_string_lossy()).all(|word| mlirc_ir::printable(&word) == word);
    let matches = definition.try_get_matches_from_mut(words).unwrap_or_else(|error| {
        if is_printable || !error.use_stderr() {
            error.exit();
        }
        // clap quotes a wrong argument as it is.
        eprint!("{}", mlirc_ir::printable(&error.to_string()));
        std::process::exit(error.exit_code())
    });
    let mut cli = <Cli as clap::FromArgMatches>::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Command::Build { compile, .. } | Command::Run { compile, .. } | Command::Bench { compile, .. } =
        &mut cli.command
        && let Some((_, own)) = matches.subcommand()
    {
        compile.cc.place_linker_arguments(own);
    }
    cli
}
