//! Moves each structured op on buffers into a function of its own, and makes equal ones share it.
//!
//! Small functions keep LLVM quick, spread over cores, and show up by name in a profile.

use mlirc_analysis::effects::is_effect_free;
use mlirc_dialects::Build;
use mlirc_dialects::func::Func;
use mlirc_dialects::internal::KERNEL;
use mlirc_dialects::linalg::{Destination, Kernel, KernelKind, Structured};
use mlirc_dialects::memref::MemRefBuild;
use mlirc_ir::{
    Attr, Builder, DYNAMIC, FxHashMap, InsertPoint, Ir, Mapping, Op, PrintOptions, Result, Symbols, print, traits,
};
use mlirc_transform::Context;
use mlirc_transform::outline::{Outlined, inherit_cpu, outline_op};

use crate::structure::{Contraction, has_window, is_regular_with_gathers};

/// So few iterations cost less than the call.
const TRIVIAL_ITERATIONS: i64 = 16;

pub fn outline_kernels(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let mut candidates = Vec::new();
    ir.visit(root, &mut |op| {
        let is_kernel = Destination::of(ir, op).is_some();
        if is_kernel && ir.results(op).is_empty() && is_worth_a_function(ir, op, context.options.opt_level) {
            candidates.push(op);
        }
        !is_kernel
    });
    let mut symbols = Symbols::new(ir, root);
    let mut known: FxHashMap<(Op, String), &str> = FxHashMap::default();
    for op in candidates {
        let Some((caller, module)) = ir.enclosing(op, traits::FUNCTION).zip(ir.enclosing(op, traits::SYMBOL_TABLE))
        else {
            continue;
        };
        hide_offsets(ir, op);
        let loc = ir.loc(op);
        let place = InsertPoint::after(ir, op);
        let kind = kind_in_words(ir, op);
        let Outlined { function: Func(function), captures } = outline_op(ir, op, "kernel");
        KERNEL.set(ir, function, kind);
        if captures.iter().any(|&value| ir.ty(value).is_vector()) {
            inherit_cpu(ir, function, caller);
        }
        let text = print(ir, function, PrintOptions { generic: true });
        let name = match known.get(&(module, text.clone())) {
            Some(&name) => {
                ir.erase(function);
                name
            }
            None => {
                let line = context.sources.position(loc).map_or(0, |at| at.line);
                let name = symbols
                    .unique_name(module, &format!("{}.kernel.{line}", ir.symbol_name(caller).unwrap_or_default()));
                ir.set_attr(function, "sym_name", Attr::string(name));
                symbols.add(ir, function);
                *known.entry((module, text)).or_insert(name)
            }
        };
        Builder::new(ir, place, loc).call(name, &captures, &[]);
    }
    Ok(())
}

/// Makes the offsets of slices arguments, so that the steps of an unrolled loop share one function.
fn hide_offsets(ir: &mut Ir, op: Op) {
    let captures = ir.captures(op);
    let builder = &mut Builder::before(ir, op);
    let mut casts = Mapping::default();
    let operands = builder.operands(op).to_vec();
    for &operand in operands.iter().filter(|operand| !captures.contains(operand)) {
        let ty = builder.ty(operand);
        if ty.layout().is_some()
            && casts.lookup(operand).is_none()
            && let Some((strides, _)) = ty.strides_and_offset()
        {
            casts.set(operand, builder.memref_cast(operand, ty.with_strides(&strides, DYNAMIC)));
        }
    }
    builder.set_operands(op, &casts.get_all(&operands));
}

/// What `--profile` totals it under.
fn kind_in_words(ir: &Ir, op: Op) -> &'static str {
    let kind = Kernel::of(ir, op).map(|kernel| kernel.kernel_kind(ir));
    let stages: Vec<Structured> = ir.walk(op).into_iter().filter_map(|inner| Structured::of(ir, inner)).collect();
    let reduction = stages.iter().find(|stage| stage.reductions.contains(&true));
    let only_moves = |stage: &Structured| ir.ops(stage.body).count() == 1;
    match (kind, reduction) {
        (Some(KernelKind::Rows), _) => "normalisation and softmax",
        (Some(KernelKind::Contraction | KernelKind::Single | KernelKind::Window) | None, Some(stage)) => {
            match (Contraction::matches(ir, stage), has_window(stage)) {
                (true, true) => "convolution",
                (true, false) => "matrix product",
                (false, true) => "pooling",
                (false, false) => "reduction",
            }
        }
        (Some(KernelKind::Single) | None, None) if stages.iter().all(only_moves) => "copy and fill",
        (Some(KernelKind::Single) | None, None) => "elementwise",
        (Some(other), _) => other.keyword(),
    }
}

/// A body with effects stays, since its errors name its own line.
fn is_worth_a_function(ir: &Ir, op: Op, level: u8) -> bool {
    let Some(structured) = Structured::of(ir, op) else { return true };
    let iterations = structured
        .static_extents(ir)
        .iter()
        .try_fold(1i64, |count, &extent| count.checked_mul(extent).filter(|_| extent >= 0));
    (ir.ops(structured.body).all(|inner| is_effect_free(ir, inner)) || is_regular_with_gathers(ir, &structured))
        && (level == 0 || iterations.is_none_or(|count| count > TRIVIAL_ITERATIONS))
}
