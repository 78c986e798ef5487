//! What to build, and how.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::{Dependencies, DiagnosticFormat, FloatMode, Timing};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// An executable
    #[default]
    Exe,
    /// An object file
    Obj,
    /// Assembly
    Asm,
    /// LLVM IR as text
    LlvmIr,
    /// LLVM bitcode
    LlvmBc,
    /// A shared library, with the runtime in it
    Shared,
    /// A static library, with the runtime in it
    Static,
    /// A C and C++ header for a library or an object
    Header,
    /// A JavaScript loader for a WebAssembly module without WASI
    Js,
    /// The lowered MLIR that the back end is given
    Mlir,
}

impl Emit {
    pub(crate) fn is_linked(self) -> bool {
        matches!(self, Emit::Exe | Emit::Shared | Emit::Static)
    }
}

/// One `-Wl,` of `cc`, with its place among the files and libraries that are linked.
#[derive(Clone, Debug)]
pub struct LinkerArgument {
    /// With commas between them.
    pub words: String,
    pub inputs_before: usize,
    pub libraries_before: usize,
}

/// The flags of the command line. Start from [`Options::new`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// MLIR files, and C, C++, object and library files to link with them. `-` is standard input.
    pub inputs: Vec<PathBuf>,
    /// The MLIR inputs that are in memory, by name.
    pub contents: BTreeMap<PathBuf, Arc<Vec<u8>>>,
    /// `-` is standard output. The default is named after the first input, in the current folder.
    pub output: Option<PathBuf>,
    pub emit: Emit,
    /// From 0 to 3.
    pub opt_level: u8,
    /// Makes code for one CPU, and asks LLVM to keep it small.
    pub optimise_size: bool,
    pub debug_info: bool,
    /// A triple; the default is the host's.
    pub target: Option<String>,
    /// A CPU's name or `native`; by default there is code for the baseline and for better CPUs, chosen at run time.
    pub cpu: Option<String>,
    /// In LLVM's spelling: `+avx2,-fma`.
    pub features: String,
    /// These four are `cc`'s `-march`, `-mcpu`, `-mabi` and `-mcmodel`.
    pub march: Option<String>,
    pub mcpu: Option<String>,
    pub abi: Option<String>,
    pub code_model: Option<String>,
    /// Makes position-independent code for a bare machine too.
    pub pic: bool,
    /// For C and C++ inputs.
    pub include_paths: Vec<PathBuf>,
    /// `NAME` or `NAME=VALUE`, for C and C++ inputs.
    pub defines: Vec<String>,
    pub linker_arguments: Vec<LinkerArgument>,
    /// Links an executable with no shared library.
    pub is_static: bool,
    pub dependencies: Option<Dependencies>,
    /// That of the messages of a build. An [`Error`](crate::Error) has both forms.
    pub diagnostics: DiagnosticFormat,
    /// The C compiler that links, with any arguments of its own.
    pub linker: Option<String>,
    pub sysroot: Option<PathBuf>,
    pub libraries: Vec<String>,
    pub library_paths: Vec<PathBuf>,
    /// The function that an executable starts at; the default is `main`, or the only public one.
    pub entry: Option<String>,
    /// The positions, from 0, of the tensors that the entry may overwrite.
    pub donate: Vec<usize>,
    /// Put before every exported symbol.
    pub prefix: String,
    /// Passes a static, identity-layout memref as one pointer.
    pub bare_ptr: bool,
    /// Uses no heap and no threads: each `NAME_try` takes a block from its caller, whose size the header gives.
    pub arena: bool,
    /// Checks the bounds, shapes and casts of memrefs, and divisions, at run time.
    pub checks: bool,
    /// Leaves out the checks of tensors, which are there by default. `checks` overrides it.
    pub no_checks: bool,
    pub float_mode: FloatMode,
    /// Makes an executable time its entry instead of running it once.
    pub timing: Timing,
    /// Reports what was copied, fused, vectorised and threaded.
    pub remarks: bool,
    pub time_passes: bool,
    /// Passes, or `all`, after which the IR is reported.
    pub print_after: Vec<String>,
    /// Prints MLIR in its generic form.
    pub generic: bool,
    /// Prints MLIR with a `loc(...)` after each op.
    pub print_locations: bool,
    /// Lets `check` and `transform` carry ops of unknown dialects.
    pub allow_unregistered_dialect: bool,
}

impl Options {
    /// Builds an executable from one file at `-O2`.
    pub fn new(input: impl Into<PathBuf>) -> Options {
        Options { inputs: vec![input.into()], opt_level: 2, ..Options::default() }
    }

    /// The same for text or bytecode in memory. Messages call it `name`, which should end in `.mlir`.
    pub fn from_source(name: impl Into<PathBuf>, source: impl Into<Vec<u8>>) -> Options {
        let name = name.into();
        Options { contents: BTreeMap::from([(name.clone(), Arc::new(source.into()))]), ..Options::new(name) }
    }

    /// Whether the build is for one CPU, and not for any of its kind.
    pub fn names_cpu(&self) -> bool {
        self.cpu.is_some() || self.march.is_some() || self.mcpu.is_some()
    }
}
