//! Lowers the ops that make and read error values.

use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::eh::{self, Eh};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_ir::{Builder, Loc, Op, Type, Value};
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};

use super::runtime::spill;
use super::{Lowering, error_struct};

const SITE: i64 = 0;
const CODE: i64 = 1;
const DETAILS: i64 = 2;

impl Lowering<'_> {
    pub(super) fn lower_error(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: Eh) -> Outcome {
        let operand = rewriter.operands(op).first().copied().ok_or(Failure::GaveUp)?;
        let result = match kind {
            Eh::Make => Some(self.make_error(rewriter, eh::Make(op))),
            Eh::Code => Some(rewriter.extract_value(operand, &[CODE])),
            Eh::IsSet => {
                let site = rewriter.extract_value(operand, &[SITE]);
                let null = rewriter.llvm_zero(Type::ptr());
                Some(rewriter.llvm_icmp(IntPredicate::Ne, site, null))
            }
            Eh::Print | Eh::Message => {
                let (name, result) = if kind == Eh::Print {
                    ("__mlirc_error_print", None)
                } else {
                    ("__mlirc_error_message", Some(Type::ptr()))
                };
                let error = spill(rewriter, operand);
                self.runtime.call(rewriter, name, &[error], result)
            }
            _ => return Err(Failure::GaveUp),
        };
        rewriter.replace(op, result.as_slice());
        Ok(())
    }

    pub(super) fn location(&self, loc: Loc) -> String {
        self.sources.position(loc).map_or("<unknown>".into(), |at| at.to_string())
    }

    /// The site is the digit for the number of details, the location, a line for each caller, a zero, and the message.
    fn make_error(&self, builder: &mut Builder<'_>, op: eh::Make) -> Value {
        let details = op.details(builder);
        let location = self.location(builder.loc);
        let callers = self.sources.callers(builder.loc);
        let notes: String = callers.iter().map(|caller| format!("\n{caller}: note: called from here")).collect();
        let head = format!("{}{location}{notes}\0", details.len());
        let site = self
            .runtime
            .string(builder, &[head.as_bytes(), op.message(builder).as_bytes().unwrap_or_default()].concat());
        let mut error = builder.llvm_zero(error_struct());
        error = builder.insert_value(error, site, &[SITE]);
        error = builder.insert_value(error, op.code(builder), &[CODE]);
        details
            .into_iter()
            .zip(0..)
            .fold(error, |error, (detail, at)| builder.insert_value(error, detail, &[DETAILS, at]))
    }
}
