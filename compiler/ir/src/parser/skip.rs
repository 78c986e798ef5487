//! Passing over the ops of dialects that say how to compile a program, and not what it does.

use super::Parser;
use crate::{Diagnostic, Loc, Result, Severity, bail};

impl Parser<'_> {
    /// Passes over the op whose name comes next, if its dialect is skipped.
    pub(super) fn skip_op(&mut self, loc: Loc) -> Result<bool> {
        let name = self.rest().strip_prefix(b"\"").unwrap_or(self.rest());
        let is_its = |dialect: &&&str| name.strip_prefix(dialect.as_bytes()).is_some_and(|rest| rest.starts_with(b"."));
        let Some(dialect) = self.registry.skipped_dialects.iter().find(is_its) else { return Ok(false) };
        if self.skipped == 0 {
            let message = format!("this {dialect} script is skipped: mlirc chooses its own transformations");
            self.ir.notes.push(Diagnostic::new(Severity::Note, loc, message));
        }
        self.skipped += 1;
        let mut depth = 0usize;
        loop {
            match self.peek() {
                _ if self.rest().is_empty() && depth > 0 => bail!(loc, "this op has a bracket that is never closed"),
                _ if self.rest().is_empty() => return Ok(true),
                b')' | b']' | b'}' if depth == 0 => return Ok(true),
                b'"' => _ = self.raw_string()?,
                byte => {
                    depth = depth + usize::from(b"([{".contains(&byte)) - usize::from(b")]}".contains(&byte));
                    self.advance(1);
                }
            }
            let unfinished =
                ["->", ":", ","].iter().any(|token| self.text[..self.token_end].ends_with(token.as_bytes()));
            let continues =
                ["{", "(", ":", "->", "attributes", "failures"].iter().any(|token| self.at(token)) && !self.at("{-#");
            if depth == 0 && self.at_line_start() && !unfinished && !continues {
                return Ok(true);
            }
        }
    }
}
