//! The conversion driver: rewrites illegal ops with patterns until none is left.
//!
//! Each attempt of a pattern runs under a checkpoint of the IR's journal. If it gives up, the IR is
//! rolled back to what it found and the next pattern is tried. If it succeeds, its delayed
//! replacements are committed at once, so the journal stays small and the cost linear.
//!
//! A value whose type changes is bridged by a cast, which later patterns look through.

mod casts;
mod rewriter;

pub use casts::remove_casts;
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Builder, Diagnostic, Ir, Op, Result, Type};
pub use rewriter::Rewriter;

/// Why a pattern did not finish. Either way, all that it did is undone.
#[derive(Debug)]
pub enum Failure {
    /// The next pattern may try.
    GaveUp,
    /// The program cannot be compiled.
    Error(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure::Error(error)
    }
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// Gets a rewriter that builds before the op. It must replace or erase the op, or make it legal.
pub type Pattern<'a> = &'a dyn Fn(&mut Rewriter<'_>, Op) -> Outcome;

/// The types that a value of some type becomes: none, one or several. The error says why it cannot.
pub type TypeConverter<'a> = &'a dyn Fn(Type) -> Result<Vec<Type>, String>;

/// Patterns that keep making illegal ops from illegal ops this many times over are going in circles.
const GENERATIONS: u32 = 2 * mlirc_ir::limits::NESTING;

pub struct Conversion<'a> {
    is_legal: &'a dyn Fn(&Ir, Op) -> bool,
    patterns: &'a [Pattern<'a>],
    types: TypeConverter<'a>,
    last_to_first: bool,
}

impl<'a> Conversion<'a> {
    /// Patterns are tried in the order given. Bridging casts are always legal.
    pub fn new(is_legal: &'a dyn Fn(&Ir, Op) -> bool, patterns: &'a [Pattern<'a>]) -> Self {
        Conversion { is_legal, patterns, types: &|ty| Ok(vec![ty]), last_to_first: false }
    }

    pub fn with_types(self, types: TypeConverter<'a>) -> Self {
        Conversion { types, ..self }
    }

    /// Visits later and inner ops first, which keeps patterns that split blocks linear.
    pub fn last_to_first(self) -> Self {
        Conversion { last_to_first: true, ..self }
    }

    /// Converts `root` and the ops in it, in source order. Ops that a pattern makes are converted next.
    /// Casts are left for [`remove_casts`].
    pub fn run(&self, ir: &mut Ir, root: Op) -> Result {
        let mut pending: Vec<(Op, u32)> = ir.walk(root).into_iter().map(|op| (op, 0)).collect();
        if !self.last_to_first {
            pending.reverse();
        }
        while let Some((op, generation)) = pending.pop() {
            if ir.is_erased(op) || ir.block_of(op).is_none() || Cast::of(ir, op).is_some() || (self.is_legal)(ir, op) {
                continue;
            }
            let first_new = ir.op_count();
            if generation > GENERATIONS || !self.rewrite(ir, op)? {
                return Err(left_illegal(ir, op));
            }
            let start = pending.len();
            pending.extend(ir.ops_since(first_new).map(|made| (made, generation + 1)));
            if !self.last_to_first {
                pending[start..].reverse();
            }
            pending.insert(start, (op, generation + 1));
        }
        Ok(())
    }

    /// Whether some pattern went through.
    fn rewrite(&self, ir: &mut Ir, op: Op) -> Result<bool> {
        for pattern in self.patterns {
            let mut rewriter = Rewriter::new(Builder::before(ir, op), self.types);
            match pattern(&mut rewriter, op) {
                Ok(()) => {
                    rewriter.commit();
                    return Ok(true);
                }
                Err(Failure::GaveUp) => rewriter.rollback(),
                Err(Failure::Error(error)) => {
                    rewriter.rollback();
                    return Err(error);
                }
            }
        }
        Ok(false)
    }
}

fn left_illegal(ir: &Ir, op: Op) -> Diagnostic {
    let signature = Type::function(&ir.types(ir.operands(op)), &ir.result_types(op));
    ir.error(op, format!("cannot be compiled with the type {signature}"))
}
