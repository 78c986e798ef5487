//! The loop optimiser: reorders `scf` nests for caches, vectors and threads, and keeps every bit.
//!
//! A nest is read as statements, [`scheduler`] finds an order that respects their dependences, and
//! [`emit`] writes it out. No sum is reassociated and no multiplication fused. The source loops stay as
//! the other branch of a test for memrefs that overlap, or for too little work.

mod blocking;
mod emit;
mod expansion;
mod forms;
mod guard;
mod schedule;
mod scheduler;
mod skew;
mod tile;
mod unroll;
mod values;

use mlirc_analysis::dependence::{AffineNest, Expr};
use mlirc_analysis::layout;
use mlirc_dialects::internal::{THREADED, TUNED};
use mlirc_dialects::memref;
use mlirc_dialects::scf::{self, Scf, ScfBuild};
use mlirc_ir::{Builder, FxHashSet, InsertPoint, Ir, Op, Result, traits};
use mlirc_transform::Context;

/// Neighbouring nests are scheduled together, so that they can be fused, but no more than this many.
const MOST_NEIGHBOURS: usize = 4;

pub fn optimise_loops(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    // Nearly every transformation here copies a loop's body.
    if context.options.optimise_size {
        return Ok(());
    }
    for function in ir.functions(root) {
        let index_bits = layout::index_bits(ir, function, context.target);
        if !TUNED.is_on(ir, function) && index_bits >= guard::LEAST_INDEX_BITS {
            optimise_inside(ir, function, context);
        }
    }
    Ok(())
}

fn optimise_inside(ir: &mut Ir, holder: Op, context: &mut Context<'_>) {
    for block in ir.regions(holder).iter().flat_map(|&region| ir.blocks(region)).collect::<Vec<_>>() {
        let mut run: Vec<Op> = Vec::new();
        for op in ir.ops(block).collect::<Vec<_>>() {
            let is_described = is_nest(ir, op) && prepare(ir, op, context);
            let is_harmless =
                ir.has_trait(op, traits::PURE) && !ir.has_trait(op, traits::TERMINATOR) && ir.regions(op).is_empty();
            if !is_harmless && (!is_described || run.len() == MOST_NEIGHBOURS) {
                optimise_run(ir, &std::mem::take(&mut run), context);
            }
            if is_described {
                run.push(op);
            } else if !ir.regions(op).is_empty() {
                optimise_inside(ir, op, context);
            }
        }
    }
}

/// Returns whether the nest can be reordered, and else remarks on why not.
fn prepare(ir: &mut Ir, op: Op, context: &mut Context<'_>) -> bool {
    hoist_invariants(ir, op);
    let index_bits = layout::index_bits(ir, op, context.target);
    let reason = match AffineNest::of(ir, &[op]) {
        Err(reason) => reason,
        Ok(nest) if !repeats_little(&nest) => "its stores share most of their arithmetic",
        Ok(nest) if !guard::constants_fit(&nest, index_bits) => "a bound or a subscript is near the largest index",
        Ok(_) => return true,
    };
    context.remark(ir.loc(op), || format!("this loop nest is left as it is, because {reason}"));
    false
}

fn is_loop(ir: &Ir, op: Op) -> bool {
    matches!(Scf::of(ir, op), Some(Scf::For | Scf::Parallel))
}

/// A single loop is left to LLVM.
fn is_nest(ir: &Ir, op: Op) -> bool {
    let has_more_dimensions = || scf::Parallel::of(ir, op).is_some_and(|parallel| parallel.steps(ir).len() > 1);
    is_loop(ir, op)
        && ir.results(op).is_empty()
        && !THREADED.is_on(ir, op)
        && (has_more_dimensions() || ir.ops(ir.body(op)).any(|inner| is_loop(ir, inner)))
}

/// Moves constants, sizes and views in front of the nest, where they count as its parameters.
fn hoist_invariants(ir: &mut Ir, nest: Op) {
    let mut candidates = Vec::new();
    ir.visit(nest, &mut |op| {
        is_loop(ir, op) || {
            candidates.push(op);
            false
        }
    });
    for op in candidates {
        let is_size = memref::Dim::of(ir, op).is_some_and(|dim| !ir.ty(dim.source(ir)).is_unranked());
        let can_move = (ir.has_trait(op, traits::PURE) || is_size)
            && !ir.has_trait(op, traits::TERMINATOR)
            && ir.regions(op).is_empty();
        if can_move && !ir.operands(op).iter().any(|&operand| ir.is_defined_inside(operand, nest)) {
            ir.move_op(op, InsertPoint::Before(nest));
        }
    }
}

/// Each statement computes all that it stores, which must not multiply the work.
fn repeats_little(nest: &AffineNest) -> bool {
    let nodes = nest.statements.iter().flat_map(|statement| &statement.nodes);
    let ops: Vec<Op> =
        nodes.filter_map(|node| if let Expr::Apply(op, _) = node.expr { Some(op) } else { None }).collect();
    2 * ops.len() <= 3 * ops.iter().collect::<FxHashSet<_>>().len()
}

fn optimise_run(ir: &mut Ir, loops: &[Op], context: &mut Context<'_>) {
    let Some(&last) = loops.last() else { return };
    let scheduled = AffineNest::of(ir, loops).ok().and_then(|nest| scheduler::choose(ir, nest, context.target));
    let Some((mut nest, schedules)) = scheduled else {
        match loops {
            [_] => context.remark(ir.loc(last), || {
                "this loop nest is left as it is, because no other order would be faster".into()
            }),
            _ => loops.iter().for_each(|&op| optimise_run(ir, &[op], context)),
        }
        return;
    };
    for (statement, what) in schedule::describe(&schedules) {
        context.remark(ir.loc(nest.statements[statement].origin), || format!("the loops around this are {what}"));
    }
    let index_bits = layout::index_bits(ir, last, context.target);
    let builder = &mut Builder::after(ir, last);
    guard::freeze_parameters(builder, &mut nest);
    let fast = |builder: &mut Builder<'_>| emit::emit(builder, &nest, &schedules, context.target.has_masked_memory);
    match guard::applies(builder, &nest, index_bits) {
        Some(applies) => {
            let plain = |builder: &mut Builder<'_>| loops.iter().for_each(|&op| builder.ir.move_op(op, builder.point));
            builder.if_else(
                applies,
                |builder| {
                    fast(builder);
                    Vec::new()
                },
                |builder| {
                    plain(builder);
                    Vec::new()
                },
            );
        }
        None => {
            fast(builder);
            loops.iter().for_each(|&op| ir.erase(op));
        }
    }
}
