//! Why a build failed.

use std::fmt;
use std::path::Path;

use mlirc_ir::{Sources, limits, printable};

use crate::Diagnostic;

/// Diagnostics as the command line shows them: `file:line:col: error: ...` with the source line.
#[derive(Clone)]
pub struct Error {
    text: String,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub fn new(message: impl fmt::Display) -> Error {
        Error {
            text: printable(&format!("error: {message}\n")),
            diagnostics: vec![Diagnostic::new("error", &message.to_string(), None)],
        }
    }

    /// The same as data. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// "cannot `action` 'path'", with the system's reason.
    pub fn io(action: &str, path: &Path, reason: std::io::Error) -> Error {
        let reason = reason.to_string();
        Error::new(format!(
            "cannot {action} '{}': {}",
            path.display(),
            reason.split(" (os error").next().unwrap_or_default()
        ))
    }

    pub(crate) fn in_source(sources: &Sources, found: &[mlirc_ir::Diagnostic]) -> Error {
        let shown = || found.iter().take(limits::ERRORS);
        Error {
            text: shown().map(|one| sources.render(one)).collect(),
            diagnostics: shown().map(|one| Diagnostic::resolve(sources, one)).collect(),
        }
    }

    /// A fault of the compiler, not of its input.
    pub(crate) fn bug(message: impl fmt::Display) -> Error {
        Error::new(format!("internal error: {message}")).help(format!(
            "this is a bug in mlirc {}; please report it to the project with the input file and the command line",
            env!("CARGO_PKG_VERSION")
        ))
    }

    pub fn help(self, advice: impl fmt::Display) -> Error {
        self.with_note(&format!("help: {advice}\n"), Diagnostic::new("help", &advice.to_string(), None))
    }

    pub(crate) fn followed_by(self, more: &str) -> Error {
        self.with_note(more, Diagnostic::new("note", more, None))
    }

    fn with_note(mut self, text: &str, note: Diagnostic) -> Error {
        self.text += &printable(text);
        if let Some(last) = self.diagnostics.last_mut() {
            last.notes.push(note);
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The same as `Display`, so that `expect` in a build script shows a readable diagnostic.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Error {}
