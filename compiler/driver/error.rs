//! Why a build failed.

use std::fmt;
use std::path::Path;

use mlirc_ir::printable;

/// Diagnostics as the command line shows them: `file:line:col: error: ...` with the source line.
#[derive(Clone)]
pub struct Error {
    text: String,
}

impl Error {
    pub fn new(message: impl fmt::Display) -> Error {
        Error { text: printable(&format!("error: {message}\n")) }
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

    pub(crate) fn rendered(text: String) -> Error {
        Error { text }
    }

    /// A fault of the compiler, not of its input.
    pub(crate) fn bug(message: impl fmt::Display) -> Error {
        Error::new(format!("internal error: {message}")).help(format!(
            "this is a bug in mlirc {}; please report it to the project with the input file and the command line",
            env!("CARGO_PKG_VERSION")
        ))
    }

    pub fn help(self, advice: impl fmt::Display) -> Error {
        self.followed_by(&format!("help: {advice}\n"))
    }

    pub(crate) fn followed_by(self, more: &str) -> Error {
        Error { text: self.text + &printable(more) }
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
