//! Lowers structured ops and kernels on buffers to loops.
//!
//! A kernel goes to the emitter for its kind. A lone structured op, which fusion did not wrap or never saw, is tried
//! as a contraction and then as a vectorised nest. These emitters build addresses before they know that the op suits
//! them, and are rolled back if it does not. What they refuse becomes plain loops.

use std::cell::RefCell;

use mlirc_dialects::Build;
use mlirc_dialects::internal::{DISJOINT, KERNEL, TUNED};
use mlirc_dialects::linalg::{Destination, Kernel, KernelKind, Structured};
use mlirc_dialects::memref::Alloc;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Attr, Builder, Ir, Op, Result, traits};
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Failure, Outcome, Rewriter};
use mlirc_transform::simplify::{cse, dce};

use super::high_halves::split_high_halves;
use super::lookups::lower_lookups;
use super::stages::Stages;
use super::{attention, complex, contraction, few_filters, plain, rows, winograd};
use crate::Tuning;

/// Emits the stages, and says how for `--remarks`.
type Emitter = fn(&mut Builder<'_>, Stages, Tuning<'_>) -> Option<String>;

pub fn lower_kernels(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let tuning = Tuning::of(context);
    let (optimised, is_small) = (context.options.opt_level >= 2, context.options.optimise_size);
    let reports = RefCell::new(Vec::new());
    let tuned = |rewriter: &mut Rewriter<'_>, op: Op, emit: Emitter| -> Outcome {
        let function = rewriter.parent_op(op).ok_or(Failure::GaveUp)?;
        let is_outlined = KERNEL.is_on(rewriter, function);
        if !optimised || !is_outlined {
            return Err(Failure::GaveUp);
        }
        let report = guarded(rewriter, op, |builder, stages| emit(builder, stages, tuning)).ok_or(Failure::GaveUp)?;
        if !tuning.target.has_heap && has_dynamic_buffer(rewriter, function) {
            return Err(Failure::GaveUp);
        }
        TUNED.mark(rewriter, function);
        rewriter.set_attr(function, "no_inline", Attr::unit());
        rewriter.erase_op(op);
        reports.borrow_mut().push((rewriter.loc, report));
        Ok(())
    };
    let by_kind = |rewriter: &mut Rewriter<'_>, op| {
        let emitter: Emitter = match Kernel::of(rewriter, op).map(|kernel| kernel.kernel_kind(rewriter)) {
            // Plain loops are smaller, but would give a kernel of several ops a buffer between each two.
            Some(KernelKind::Single) if is_small => return Err(Failure::GaveUp),
            Some(KernelKind::Contraction) | None if is_small => emit_direct_contraction,
            Some(KernelKind::Contraction) | None => emit_contraction,
            Some(KernelKind::Window) => emit_short_sum,
            Some(KernelKind::Attention) => attention::emit,
            Some(KernelKind::Rows) => rows::emit,
            Some(KernelKind::Single) => emit_nest,
        };
        tuned(rewriter, op, emitter)
    };
    let lone_nest = |rewriter: &mut Rewriter<'_>, op| match Kernel::of(rewriter, op) {
        None if !is_small => tuned(rewriter, op, emit_nest),
        _ => Err(Failure::GaveUp),
    };
    let complex_loop = |rewriter: &mut Rewriter<'_>, op| {
        let structured = Structured::of(rewriter, op).filter(|_| optimised).ok_or(Failure::GaveUp)?;
        complex::emit(rewriter, &structured).ok_or(Failure::GaveUp)?;
        rewriter.erase_op(op);
        Ok(())
    };
    let loops = |rewriter: &mut Rewriter<'_>, op| {
        if !rewriter.results(op).is_empty() {
            return Err(Failure::GaveUp);
        }
        emit_plain(rewriter, op).ok_or(Failure::GaveUp)?;
        rewriter.erase_op(op);
        if optimised && !is_small {
            reports.borrow_mut().push((
                rewriter.loc,
                "left as plain loops: it is tiny, has effects, or is not indexed linearly".to_owned(),
            ));
        }
        Ok(())
    };
    Conversion::new(&|ir, op| Destination::of(ir, op).is_none(), &[&by_kind, &lone_nest, &complex_loop, &loops])
        .run(ir, root)?;
    for function in ir.functions(root) {
        lower_lookups(ir, function, tuning.target);
        if TUNED.is_on(ir, function) && ir.has_trait(function, traits::FUNCTION) {
            split_high_halves(ir, function, tuning.target);
            dce(ir, function);
            cse(ir, function);
        }
    }
    for (loc, report) in reports.into_inner() {
        context.remark(loc, || report);
    }
    Ok(())
}

fn has_dynamic_buffer(ir: &Ir, function: Op) -> bool {
    ir.walk(function).into_iter().any(|op| Alloc::of(ir, op).is_some() && !ir.ty(ir.result(op)).has_static_shape())
}

fn emit_contraction(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    winograd::emit(builder, &stages, tuning).or_else(|| emit_direct_contraction(builder, stages, tuning))
}

fn emit_direct_contraction(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    few_filters::emit(builder, &stages, tuning).or_else(|| contraction::emit(builder, stages, tuning))
}

fn emit_short_sum(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    contraction::tiny::emit(builder, &stages, tuning).or_else(|| rows::emit_window(builder, stages, tuning))
}

fn emit_nest(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    contraction::tiny::emit(builder, &stages, tuning).or_else(|| rows::emit(builder, stages, tuning))
}

/// Only the plain loops are right if the user's memrefs overlap, or if an op with untested indices runs no iteration.
fn guarded(
    builder: &mut Builder<'_>,
    op: Op,
    emit: impl FnOnce(&mut Builder<'_>, Stages) -> Option<String>,
) -> Option<String> {
    let stages = Stages::of(builder, op)?;
    // Plans divide by extents. A dynamic size can turn out to be a constant zero.
    if stages.nests.iter().flat_map(|nest| &nest.extents).any(|&extent| builder.constant_int(extent) == Some(0)) {
        return None;
    }
    let (is_disjoint, structured) = (DISJOINT.is_on(builder, op), Structured::of(builder, op));
    let mut conditions = stages.none_strays(builder);
    if !is_disjoint {
        // A kernel without that mark was not made by fusion, so nothing says that its ops fit together.
        conditions.push(stages.are_apart(builder, structured.as_ref()?)?);
    }
    let Some(suits) = conditions.into_iter().reduce(|all, condition| builder.andi(all, condition)) else {
        return emit(builder, stages);
    };
    let (mut report, mut fallback) = (None, Some(()));
    builder.if_else(
        suits,
        |builder| {
            report = emit(builder, stages);
            Vec::new()
        },
        |builder| {
            fallback = emit_plain(builder, op);
            Vec::new()
        },
    );
    fallback.and(report).map(|report| if is_disjoint { report } else { report + ", if the operands do not overlap" })
}

fn emit_plain(builder: &mut Builder<'_>, op: Op) -> Option<()> {
    match Structured::of(builder, op) {
        Some(structured) => plain::emit_loops(builder, &structured),
        None => plain::emit_kernel(builder, Kernel(op))?,
    }
    Some(())
}
