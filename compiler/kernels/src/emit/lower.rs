//! Lowers structured ops and kernels on buffers to loops.
//!
//! Three patterns are tried in turn: the register-tiled contraction, the vectorised nest, and plain
//! loops. The first two build addresses before they know that the op suits them, and are rolled back
//! if it does not.

use std::cell::RefCell;

use mlirc_dialects::func::TUNED;
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::internal::KERNEL;
use mlirc_dialects::linalg::{Destination, Structured};
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Attr, Builder, Ir, Op, Result, traits};
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Failure, Outcome, Rewriter};
use mlirc_transform::simplify::{cse, dce};

use super::stages::Stages;
use super::{contraction, plain, rows};
use crate::Tuning;

/// Emits the stages, and says how for `--remarks`.
type Emitter = fn(&mut Builder<'_>, Stages, Tuning<'_>) -> Option<String>;

pub fn lower_kernels(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let (tuning, optimised, reports) = (Tuning::of(context), context.options.opt_level >= 2, RefCell::new(Vec::new()));
    let tuned = |rewriter: &mut Rewriter<'_>, op: Op, emit: Emitter| -> Outcome {
        let function = rewriter
            .parent_op(op)
            .filter(|&function| optimised && rewriter.attr(function, KERNEL).is_some())
            .ok_or(Failure::GaveUp)?;
        let report = guarded(rewriter, op, |builder, stages| emit(builder, stages, tuning)).ok_or(Failure::GaveUp)?;
        rewriter.set_attr(function, TUNED, Attr::unit());
        rewriter.set_attr(function, "no_inline", Attr::unit());
        rewriter.erase_op(op);
        reports.borrow_mut().push((rewriter.loc, report));
        Ok(())
    };
    let tiled = |rewriter: &mut Rewriter<'_>, op| tuned(rewriter, op, contraction::emit);
    let vectorised = |rewriter: &mut Rewriter<'_>, op| tuned(rewriter, op, rows::emit);
    let loops = |rewriter: &mut Rewriter<'_>, op| {
        let structured =
            Structured::of(rewriter, op).filter(|_| rewriter.results(op).is_empty()).ok_or(Failure::GaveUp)?;
        plain::emit_loops(rewriter, &structured);
        rewriter.erase_op(op);
        if optimised {
            reports.borrow_mut().push((
                rewriter.loc,
                "left as plain loops: it is tiny, has effects, or is not indexed linearly".to_owned(),
            ));
        }
        Ok(())
    };
    Conversion::new(&|ir, op| Destination::of(ir, op).is_none(), &[&tiled, &vectorised, &loops]).run(ir, root)?;
    for function in ir.functions(root) {
        if ir.attr(function, TUNED).is_some() && ir.has_trait(function, traits::FUNCTION) {
            dce(ir, function);
            cse(ir, function);
        }
    }
    for (loc, report) in reports.into_inner() {
        context.remark(loc, || report);
    }
    Ok(())
}

/// The user's memrefs may overlap, and then only the plain loops are right.
fn guarded(
    builder: &mut Builder<'_>,
    op: Op,
    emit: impl FnOnce(&mut Builder<'_>, Stages) -> Option<String>,
) -> Option<String> {
    let stages = Stages::of(builder, op)?;
    let Some(structured) = Structured::of(builder, op).filter(|_| builder.attr(op, DISJOINT).is_none()) else {
        return emit(builder, stages);
    };
    let (apart, mut report) = (stages.are_apart(builder, &structured)?, None);
    builder.if_else(
        apart,
        |builder| {
            report = emit(builder, stages);
            Vec::new()
        },
        |builder| {
            plain::emit_loops(builder, &structured);
            Vec::new()
        },
    );
    report.map(|report| report + ", if the operands do not overlap")
}
