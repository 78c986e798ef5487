//! Split reduction: a large reduction to single numbers or to one short row, on several threads.
//!
//! ```text
//! s += x[0..n]   =>   parallel for p { t[p] = sum of part p of x }; for p { s += t[p] }
//! ```
//!
//! It is always cut into the same parts, whose results are combined in order, so the answer does not depend on how many
//! threads there are.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Ir};
use mlirc_transform::index::ceil_div_value;

use super::plan::VectorPlan;
use super::{Access, Combiner, Input, Nest, Source};
use crate::Tuning;
use crate::cost::VECTOR_TASK_WORK;
use crate::emit::buffer::Buffer;

/// The number of partial results.
const PARTS: i64 = 16;

/// A longer row has enough columns to share out.
const LONGEST_ROW: i64 = 4096;
/// Each part of a row's sum takes at least this many steps, so that combining them costs little.
const LEAST_STEPS: i64 = 32;

/// The number of elements in each output, if they are so few that threads had better share the sum.
pub(super) fn row_length(ir: &Ir, nest: &Nest, plan: VectorPlan, tuning: Tuning<'_>) -> Option<i64> {
    let steps = nest.extent(ir, *nest.dims(ir, true).first()?);
    let length = match nest.dims(ir, false)[..] {
        [] => 1,
        [dim] if dim == plan.dim && steps.is_none_or(|steps| steps >= PARTS * LEAST_STEPS) => nest.extent(ir, dim)?,
        _ => return None,
    };
    let is_short = (1..=LONGEST_ROW).contains(&length);
    let may_split = nest.finish.is_none() && nest.may_reassociate(ir, tuning.relaxed);
    (tuning.target.has_threads && is_short && may_split).then_some(length)
}

/// `length` is the [`row_length`]. Returns whether it may use threads.
pub(super) fn emit(builder: &mut Builder<'_>, nest: &Nest, plan: VectorPlan, length: i64, tuning: Tuning<'_>) -> bool {
    let whole = |builder: &mut Builder<'_>| {
        nest.emit_with_plan(builder, Some(plan), tuning);
        Vec::new()
    };
    let split = |builder: &mut Builder<'_>| {
        in_parts(builder, nest, plan, length, tuning);
        Vec::new()
    };
    let cost = nest.cost(builder);
    let least = PARTS * VECTOR_TASK_WORK / 2;
    let pays = builder.constant_int(cost).map(|cost| cost >= least);
    match pays {
        Some(true) => split(builder),
        Some(false) => whole(builder),
        None => {
            let least = builder.index(least);
            let is_large = builder.cmpi(IntPredicate::Sge, cost, least);
            builder.if_else(is_large, split, whole)
        }
    };
    pays != Some(false)
}

fn in_parts(builder: &mut Builder<'_>, nest: &Nest, plan: VectorPlan, row_length: i64, tuning: Tuning<'_>) {
    let summed = nest.dims(builder, true);
    let loops = nest.extents.len();
    // Each part starts a cache line.
    let spacing = (row_length as u64).next_multiple_of(16) as i64;
    let [zero, one, parts, spacing, room] = [0, 1, PARTS, spacing, PARTS * spacing].map(|value| builder.index(value));
    let mut part = nest.clone();
    let mut extents = nest.extents.clone();
    let mut endings = Vec::new();
    summed.iter().for_each(|&dim| extents[dim] = if dim == summed[0] { parts } else { one });
    for output in &mut part.outputs {
        let combiner = Combiner::in_any_order(builder, output.start.value, output.yielded, tuning.relaxed)
            .expect("`row_length` checked this");
        let element = builder.ty(output.yielded);
        let outputs = vec![output.clone()];
        let identity = builder.literal(combiner.identity(element).expect("it can be summed in any order"));
        let results = if row_length == 1 {
            Buffer::scratch(builder, PARTS * 16, element)
        } else {
            Buffer::temporary(builder, room, element)
        };
        output.start.access = Access::fixed(builder, Source::Scalar(identity), loops);
        output.access = Access::fixed(builder, Source::Memory(results), loops);
        if !nest.reductions[plan.dim] {
            output.access.strides[plan.dim] = one;
        }
        let mut access = output.access.clone();
        access.strides[summed[0]] = spacing;
        // The body's last op combines the parts.
        let inputs = vec![Input { value: combiner.term, access }];
        let ops = Vec::from_iter(builder.defining_op(output.yielded));
        endings.push(Nest { extents: extents.clone(), inputs, outputs, ops, ahead: Vec::new(), ..nest.clone() });
    }
    let length = ceil_div_value(builder, nest.extents[summed[0]], parts);
    builder.threaded(zero, parts, one, |builder, number| {
        let first = builder.muli(number, length);
        let left = builder.subi(nest.extents[summed[0]], first);
        let count = builder.minsi(left, length);
        let count = builder.maxsi(count, zero);
        let mut own = part.window(builder, summed[0], first, count);
        let place = builder.muli(number, spacing);
        own.outputs.iter_mut().for_each(|output| output.access.offset = place);
        own.emit_with_plan(builder, Some(plan), tuning);
    });
    let ending_plan = if nest.reductions[plan.dim] { None } else { Some(plan) };
    for ending in endings {
        ending.emit_with_plan(builder, ending_plan, tuning);
    }
}
