//! What every pass is given besides the IR.

use mlirc_ir::{Diagnostic, Loc, Severity, Sources, Target};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatMode {
    /// Every result is what the source's order of operations gives.
    Strict,
    /// From `-O2`, `linalg` ops may reassociate, fuse multiplies and adds, and use polynomials.
    #[default]
    Default,
    /// Those liberties apply everywhere.
    Fast,
}

/// What a program tests as it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checks {
    None,
    /// The sizes and indices of tensors.
    #[default]
    Tensors,
    /// Those of memrefs and vectors too, and divisors.
    All,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub opt_level: u8,
    /// Small code counts for more than fast code.
    pub optimise_size: bool,
    pub float_mode: FloatMode,
    pub bare_ptr: bool,
    pub checks: Checks,
    pub remarks: bool,
}

pub struct Context<'a> {
    pub options: &'a Options,
    pub target: &'a Target,
    pub sources: &'a Sources,
    /// Remarks, notes and warnings so far, for the driver to show.
    pub messages: Vec<Diagnostic>,
}

impl Context<'_> {
    /// Says what was done to an op, or why not, if `--remarks` was given.
    pub fn remark(&mut self, loc: Loc, message: impl FnOnce() -> String) {
        if self.options.remarks {
            self.messages.push(Diagnostic::new(Severity::Remark, loc, message()));
        }
    }
}
