//! Buffer hoisting: moves a loop's scratch buffer out of the loop, so that it is allocated once.
//!
//! ```text
//! scf.for ... { %t = memref.alloc() ... }   =>   %t = memref.alloc()
//!                                                scf.for ... { ... }
//! ```
//!
//! A buffer moves if the compiler owns it, its size is the same on each trip and no alias outlives the
//! trip; a dynamic size becomes 0 when the loop does not run. A parallel region keeps its buffers, on
//! which its iterations would race, and so does an op that does not say how its regions run.

use mlirc_analysis::effects::is_speculatable;
use mlirc_analysis::fallible::{Fallible, Source};
use mlirc_analysis::flows::Flows;
use mlirc_dialects::internal::HandOver;
use mlirc_dialects::{Build, memref};
use mlirc_ir::{Builder, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Point, Result, Selector, Value, traits};
use mlirc_transform::Context;

use super::order::operand;
use super::owners::{aliased_operands, is_owned_alloc};

/// A static buffer of more elements stays. The workspace serves it without an allocation, and inside
/// the loop it can share its space with others.
const LARGEST_STATIC: i64 = 1 << 14;
/// The most ops that move along to compute a size.
const LONGEST_SIZE: usize = 16;

pub fn hoist_buffers(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let fallible = Fallible::new(ir, root);
    for function in ir.functions(root) {
        let ops = ir.walk(function);
        let allocs: Vec<Op> =
            ops.iter().copied().filter(|&op| is_owned_alloc(ir, op) && ir.parent_op(op) != Some(function)).collect();
        if allocs.is_empty() {
            continue;
        }
        let escapes = escape_depths(ir, &ops);
        let guards = first_guards(ir, &ops, &fallible);
        for alloc in allocs {
            let escapes_to = escapes.get(&ir.result(alloc)).copied().unwrap_or(usize::MAX);
            if !ir.operands(alloc).is_empty() {
                while hoist_dynamic(ir, alloc, escapes_to, &guards).is_some() {}
            } else if ir.ty(ir.result(alloc)).element_count().is_some_and(|count| count <= LARGEST_STATIC) {
                hoist_static(ir, alloc, escapes_to);
            }
        }
    }
    Ok(())
}

fn depth(ir: &Ir, op: Op) -> usize {
    ir.ancestors(op).count()
}

/// For each memref, the depth of the outermost op to whose arguments or results an alias is passed.
fn escape_depths(ir: &Ir, ops: &[Op]) -> FxHashMap<Value, usize> {
    let flows = Flows::new(ir, ops);
    let holder = |input| ir.defining_op(input).or_else(|| ir.owner(ir.defining_block(input)?));
    let inputs = flows.inputs.iter().filter(|&&input| ir.ty(input).is_memref());
    let mut seeds: Vec<(usize, Value)> = inputs.filter_map(|&input| Some((depth(ir, holder(input)?), input))).collect();
    seeds.extend(ops.iter().filter_map(|&op| Some((0, HandOver::of(ir, op)?.buffer(ir)))));
    seeds.sort();
    let mut depths = FxHashMap::default();
    for (depth, seed) in seeds {
        let mut pending = vec![seed];
        while let Some(value) = pending.pop() {
            if *depths.entry(value).or_insert(usize::MAX) > depth {
                depths.insert(value, depth);
                pending.extend(flows.sources.get(&value).into_iter().flatten().map(|&slot| operand(ir, slot)));
                pending.extend(ir.defining_op(value).map_or(&[][..], |op| aliased_operands(ir, op)));
            }
        }
    }
    depths
}

/// For each op, the first op directly inside it that checks something or holds a check.
fn first_guards(ir: &Ir, ops: &[Op], fallible: &Fallible) -> FxHashMap<Op, Op> {
    let mut guards = FxHashMap::default();
    for &check in ops.iter().filter(|&&op| Source::of(ir, op).is_some_and(|source| fallible.can_fail(source))) {
        for (inner, outer) in std::iter::once(check).chain(ir.ancestors(check)).zip(ir.ancestors(check)) {
            guards.entry(outer).or_insert(inner);
        }
    }
    guards
}

/// The op around `op` and the number of the region that holds it, unless that is a barrier.
fn enclosing_open_region(ir: &Ir, op: Op) -> Option<(Op, usize)> {
    let (parent, region) = ir.parent_op(op).zip(ir.parent_region(op))?;
    let is_open = ir.def(parent).region_branch.is_some() && !ir.has_trait(parent, traits::PARALLEL | traits::ISOLATED);
    let number = ir.regions(parent).iter().position(|&own| own == region)?;
    (is_open && ir.blocks(region).nth(1).is_none()).then_some((parent, number))
}

fn hoist_static(ir: &mut Ir, alloc: Op, escapes_to: usize) {
    let exits = std::iter::successors(enclosing_open_region(ir, alloc), |&(op, _)| enclosing_open_region(ir, op));
    let loops = exits.filter(|&(op, region)| ir.region_repeats(op, region));
    if let Some((outermost, _)) = loops.take_while(|&(op, _)| depth(ir, op) < escapes_to).last() {
        ir.move_op(alloc, InsertPoint::Before(outermost));
    }
}

/// Leaves one loop. A size that a condition or a check guards may be absurd without it, so it stays.
fn hoist_dynamic(ir: &mut Ir, alloc: Op, escapes_to: usize, guards: &FxHashMap<Op, Op>) -> Option<()> {
    let (loop_op, region) = enclosing_open_region(ir, alloc)
        .filter(|&(op, region)| ir.region_repeats(op, region) && depth(ir, op) < escapes_to)?;
    let is_guarded = guards
        .get(&loop_op)
        .is_some_and(|&guard| ir.block_of(guard) != ir.block_of(alloc) || ir.is_before(guard, alloc));
    if is_guarded {
        return None;
    }
    let edges = ir.def(loop_op).region_branch?;
    let entries = (edges.successors)(ir, loop_op, Point::Parent);
    let sizing = invariant_ops(ir, alloc, loop_op)?;
    if entries[0] != Point::Region(region) {
        return None;
    }
    let mut builder = Builder::before(ir, loop_op);
    let runs = match (edges.choose?)(&mut builder, loop_op, Point::Parent, loop_op).selector {
        Selector::Always => None,
        Selector::Condition(runs) => Some(runs),
        Selector::Switch(..) => return None,
    };
    sizing.into_iter().for_each(|op| builder.move_op(op, InsertPoint::Before(loop_op)));
    if let Some(runs) = runs {
        let zero = builder.index(0);
        let sizes: Vec<Value> =
            builder.operands(alloc).to_vec().into_iter().map(|size| builder.select(runs, size, zero)).collect();
        builder.set_operands(alloc, &sizes);
    }
    ir.move_op(alloc, InsertPoint::Before(loop_op));
    Some(())
}

/// The ops inside `loop_op` that compute the sizes of `alloc`, in order, if all can run before it.
fn invariant_ops(ir: &Ir, alloc: Op, loop_op: Op) -> Option<Vec<Op>> {
    let mut ops = FxHashSet::default();
    let mut pending = ir.operands(alloc).to_vec();
    while let Some(value) = pending.pop() {
        if !ir.is_defined_inside(value, loop_op) {
            continue;
        }
        let is_size = |op| {
            memref::Dim::of(ir, op)
                .is_some_and(|dim| !ir.ty(dim.source(ir)).is_unranked() && ir.constant(dim.index(ir)).is_some())
        };
        let op = ir.defining_op(value).filter(|&op| {
            ops.len() < LONGEST_SIZE && ir.regions(op).is_empty() && (is_speculatable(ir, op) || is_size(op))
        })?;
        if ops.insert(op) {
            pending.extend(ir.operands(op));
        }
    }
    let mut ops = Vec::from_iter(ops);
    ops.sort_by(|&a, &b| ir.is_before(b, a).cmp(&ir.is_before(a, b)));
    Some(ops)
}
