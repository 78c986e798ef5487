//! Diagnostics as data, for editors and front ends.

use mlirc_ir::{Loc, Position, Sources};
use serde::Serialize;

/// How the diagnostics of a build are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DiagnosticFormat {
    /// For people, with the source line
    #[default]
    Text,
    /// One JSON object on each line
    Json,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// `error`, `warning`, `remark`, `note` or `help`.
    pub severity: &'static str,
    pub message: String,
    /// In the front end's source if a `loc(...)` names one, or else in the input.
    #[serde(flatten)]
    pub place: Option<Place>,
    pub notes: Vec<Diagnostic>,
}

/// The line and the column, which is in bytes, count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl Diagnostic {
    pub(crate) fn new(severity: &'static str, message: &str, at: Option<Position<'_>>) -> Diagnostic {
        let place = at.map(|at| Place { file: at.file.to_owned(), line: at.line, column: at.column });
        Diagnostic { severity, message: mlirc_ir::printable(message.trim_end()), place, notes: Vec::new() }
    }

    pub(crate) fn resolve(sources: &Sources, found: &mlirc_ir::Diagnostic) -> Diagnostic {
        let mut own = Diagnostic::new(found.severity.name(), &found.message, sources.position(found.loc));
        let note = |message, at| Diagnostic::new("note", message, Some(at));
        own.notes.extend(sources.callers(found.loc).into_iter().map(|at| note("called from here", at)));
        let in_text = sources.position_in_text(found.loc).map(|at| note("the op is here", at));
        own.notes.extend(in_text.filter(|note| note.place != own.place));
        own.notes.extend(found.notes.iter().map(|(loc, message)| {
            Diagnostic::new(if *loc == Loc::UNKNOWN { "help" } else { "note" }, message, sources.position(*loc))
        }));
        own
    }

    /// With a newline after it, and none in it.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("strings and numbers have a JSON form") + "\n"
    }
}

impl DiagnosticFormat {
    pub(crate) fn write(self, sources: &Sources, found: &mlirc_ir::Diagnostic) -> String {
        match self {
            DiagnosticFormat::Text => sources.render(found),
            DiagnosticFormat::Json => Diagnostic::resolve(sources, found).json(),
        }
    }

    /// For text that has no structure, such as a listing or what the C compiler said.
    pub(crate) fn wrap(self, severity: &'static str, text: String) -> String {
        match self {
            DiagnosticFormat::Text => text,
            DiagnosticFormat::Json => Diagnostic::new(severity, &text, None).json(),
        }
    }
}
