//! The mlirc compiler as a library: [`Options`] in, an [`Artifact`] or an [`Error`] out.
//!
//! ```no_run
//! let mut options = mlirc::Options::new("model.mlir");
//! options.emit = mlirc::Emit::Static;
//! options.output = Some("libmodel.a".into());
//! match mlirc::build(&options) {
//!     Ok(artifact) => println!("wrote {}", artifact.path.display()),
//!     Err(error) => eprint!("{error}"),
//! }
//! ```

mod arena;
mod build;
mod dependencies;
mod diagnostic;
mod error;
mod header;
mod input;
mod libraries;
mod loader;
mod options;
mod output;
mod program;
mod runtime;
mod signatures;
mod targets;
mod toolchain;

use std::path::PathBuf;

pub use dependencies::Dependencies;
pub use diagnostic::{Diagnostic, DiagnosticFormat, Place};
pub use error::Error;
pub use input::is_shared_library;
pub use mlirc_codegen::llvm_version;
pub use mlirc_passes::FloatMode;
pub use mlirc_passes::boundary::Timing;
pub use options::{Emit, LinkerArgument, Options};
pub use output::{Scratch, check_not_an_input, remove_temporaries};
pub use runtime::write_runtime_sources;
pub use targets::{KnownTarget, TARGETS};

use crate::program::Program;

/// What a build wrote.
#[derive(Clone, Debug)]
pub struct Artifact {
    pub path: PathBuf,
    /// Notes, remarks and whatever else was asked for, as text to show.
    pub messages: Vec<String>,
}

/// What the compiler reports while it works.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A pass or another step has begun.
    Stage(&'a str),
    /// Text to show, which ends in a newline.
    Message(&'a str),
    /// Advice that only a person at a terminal wants.
    Hint(&'a str),
}

/// Receives each [`Event`].
pub type Observer<'a> = &'a mut (dyn FnMut(Event<'_>) + Send);

/// Compiles and links. An existing output is replaced only by a complete new one.
pub fn build(options: &Options) -> Result<Artifact, Error> {
    let mut messages = Vec::new();
    let path = build_observed(options, &mut |event| {
        if let Event::Message(text) = event {
            messages.push(text.to_owned());
        }
    })?;
    Ok(Artifact { path, messages })
}

/// Like [`build`], but reports as it goes. Returns the path of the output.
pub fn build_observed(options: &Options, observer: Observer<'_>) -> Result<PathBuf, Error> {
    on_deep_stack(|| build::build(options, observer))
}

/// Parses and verifies the inputs, and refuses a triple, a data layout or an attribute that the target cannot honour.
pub fn check(options: &Options, observer: Observer<'_>) -> Result<(), Error> {
    on_deep_stack(|| build::check(options, observer))
}

/// Runs the passes of these names, or `all` for the whole pipeline, and writes the MLIR that results.
pub fn transform(options: &Options, passes: &[String], observer: Observer<'_>) -> Result<(), Error> {
    on_deep_stack(|| build::transform(options, passes, observer))
}

/// Runs the entry in the reference interpreter, with numbers as its arguments. Returns its exit status.
pub fn interpret(options: &Options, arguments: &[String], observer: Observer<'_>) -> Result<i32, Error> {
    on_deep_stack(|| Program::load(options, observer)?.interpret(arguments))
}

/// Parsing and passes recurse on nesting, which the limits bound by more than a default stack holds.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("mlirc".into()).stack_size(mlirc_ir::limits::STACK_BYTES);
        let running = thread
            .spawn_scoped(scope, || mlirc_ir::Blob::scope(work))
            .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        running.join().unwrap_or_else(|_| Err(Error::bug("mlirc panicked")))
    })
}
