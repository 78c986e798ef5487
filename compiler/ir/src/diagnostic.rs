//! Source locations, diagnostics, and how they are shown.

use std::fmt::Write;
use std::sync::OnceLock;

use crate::location::Locations;

/// A byte in one of the [`Sources`], or nowhere. That of an op is also its key in the file's [`Locations`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loc(u64);

impl Loc {
    pub const UNKNOWN: Loc = Loc(0);

    pub fn new(file: usize, offset: usize) -> Loc {
        Loc((file as u64 + 1) << 40 | offset as u64)
    }

    /// The file's number and the byte offset.
    pub fn split(self) -> Option<(usize, usize)> {
        Some((((self.0 >> 40) as usize).checked_sub(1)?, (self.0 & ((1 << 40) - 1)) as usize))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
    Remark,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["error", "warning", "note", "remark"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub loc: Loc,
    pub message: String,
    /// A note without a location is shown as help.
    pub notes: Vec<(Loc, String)>,
}

pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

impl Diagnostic {
    pub fn new(severity: Severity, loc: Loc, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity, loc, message: message.into(), notes: Vec::new() }
    }

    pub fn error(loc: Loc, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, loc, message)
    }

    pub fn note(mut self, loc: Loc, message: impl Into<String>) -> Diagnostic {
        self.notes.push((loc, message.into()));
        self
    }

    pub fn help(self, message: impl Into<String>) -> Diagnostic {
        self.note(Loc::UNKNOWN, message)
    }
}

/// Returns an error at a location.
#[macro_export]
macro_rules! bail {
    ($loc:expr, $($message:tt)+) => { return Err($crate::Diagnostic::error($loc, format!($($message)+)).into()) };
}

/// Returns an error at a location unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $loc:expr, $($message:tt)+) => { if !$condition { $crate::bail!($loc, $($message)+); } };
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest_name<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = abridge(name, 100);
    let scored = candidates.into_iter().map(|candidate| (strsim::damerau_levenshtein(&name, candidate), candidate));
    scored.min().filter(|&(distance, _)| distance <= (name.len() / 3).max(2)).map(|(_, candidate)| candidate)
}

fn abridge(text: &str, limit: usize) -> String {
    if text.len() <= limit { text.to_owned() } else { format!("{}...", &text[..text.floor_char_boundary(limit)]) }
}

/// Whether a terminal would act on the character, or reorder the text around it.
fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text with every control character but the newline escaped as in an MLIR string: `\1B`.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unprintable(letter) && letter != '\n' {
            letter.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(out, "\\{byte:02X}"));
        } else {
            out.push(letter);
        }
    }
    out
}

/// Like [`printable`], and escapes newlines too.
pub(crate) fn printable_line(text: &str) -> String {
    printable(text).replace('\n', "\\0A")
}

/// The line and the column, which is in bytes, count from 1.
#[derive(Clone, Copy, Debug)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
}

impl std::fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

struct SourceFile {
    name: String,
    text: Box<dyn AsRef<[u8]> + Send + Sync>,
    line_starts: OnceLock<Vec<usize>>,
    locations: Locations,
}

/// The text of the input files, which locations point into.
#[derive(Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// Returns the file's number. The name is kept in printable form, since run-time messages show it too.
    pub fn add(&mut self, name: impl Into<String>, text: impl AsRef<[u8]> + Send + Sync + 'static) -> usize {
        let name = printable_line(&name.into());
        self.files.push(SourceFile {
            name,
            text: Box::new(text),
            line_starts: OnceLock::new(),
            locations: Locations::default(),
        });
        self.files.len() - 1
    }

    pub fn name(&self, file: usize) -> &str {
        &self.files[file].name
    }

    pub fn text(&self, file: usize) -> &[u8] {
        (*self.files[file].text).as_ref()
    }

    pub fn locations(&self, file: usize) -> &Locations {
        &self.files[file].locations
    }

    pub fn set_locations(&mut self, file: usize, locations: Locations) {
        self.files[file].locations = locations;
    }

    fn table_of(&self, loc: Loc) -> Option<&Locations> {
        Some(&self.files.get(loc.split()?.0)?.locations)
    }

    /// The place to show for `loc`: in the front end's source if a `loc(...)` names one, or else in the input.
    pub fn position(&self, loc: Loc) -> Option<Position<'_>> {
        self.table_of(loc)?.position(loc).or_else(|| self.position_in_text(loc))
    }

    /// The calls in the front end's source that the op at `loc` was inlined through, innermost first.
    pub fn callers(&self, loc: Loc) -> Vec<Position<'_>> {
        self.table_of(loc).into_iter().flat_map(|table| table.frames(loc)).skip(1).collect()
    }

    /// The place in the input, whatever a `loc(...)` says.
    pub fn position_in_text(&self, loc: Loc) -> Option<Position<'_>> {
        let (number, offset) = loc.split()?;
        let file = self.files.get(number)?;
        let starts = file.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text(number)).map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        Some(Position { file: &file.name, line, column: offset - starts[line - 1] + 1 })
    }

    /// `file:line:col: error: message`, the source line and a caret; then the same for each note.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        let mut out = String::new();
        self.render_part(&mut out, diagnostic.loc, diagnostic.severity.name(), &diagnostic.message);
        for (loc, message) in &diagnostic.notes {
            self.render_part(&mut out, *loc, if *loc == Loc::UNKNOWN { "help" } else { "note" }, message);
        }
        out
    }

    fn render_part(&self, out: &mut String, loc: Loc, label: &str, message: &str) {
        // Further lines are indented, so that none passes for a diagnostic of its own.
        let message = printable(&abridge(message, 2000)).replace('\n', "\n  ");
        let Some(origin) = self.table_of(loc).and_then(|table| table.position(loc)) else {
            return self.render_in_text(out, loc, label, &message);
        };
        _ = writeln!(out, "{origin}: {label}: {message}");
        for caller in self.callers(loc) {
            _ = writeln!(out, "{caller}: note: called from here");
        }
        self.render_in_text(out, loc, "note", "the op is here");
    }

    fn render_in_text(&self, out: &mut String, loc: Loc, label: &str, message: &str) {
        // A line can hold hundreds of megabytes of weights: show a window around the column.
        const WINDOW: usize = 100;
        let (Some((file, offset)), Some(at)) = (loc.split(), self.position_in_text(loc)) else {
            let _ = writeln!(out, "{label}: {message}");
            return;
        };
        let text = self.text(file);
        let rest = &text[offset..text.len().min(offset + WINDOW)];
        let length = rest.iter().position(|byte| b"\r\n".contains(byte));
        let blanked = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(is_unprintable, " ");
        let dots = |cut: bool| if cut { "..." } else { "" };
        let before =
            dots(at.column > WINDOW + 1).to_owned() + &blanked(&text[offset - (at.column - 1).min(WINDOW)..offset]);
        let after =
            blanked(&rest[..length.unwrap_or(rest.len())]) + dots(length.is_none() && offset + WINDOW < text.len());
        let gutter = at.line.to_string().len().max(5);
        let _ = writeln!(out, "{at}: {label}: {message}");
        let _ = writeln!(
            out,
            "{:>gutter$} | {before}{after}\n{:gutter$} | {}^",
            at.line,
            "",
            " ".repeat(before.chars().count())
        );
    }
}
