//! A large reduction to single numbers, on several threads.
//!
//! It is always cut into the same parts, whose results are combined in order, so the answer does not
//! depend on how many threads there are.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::Builder;

use super::lanes::Lanes;
use super::loops::TASK_COST;
use super::plan::Plan;
use super::{Access, Combiner, Nest, Source, ceil_div_value, sweep};
use crate::kernels::Tuning;
use crate::kernels::buffer::Buffer;

const PARTS: i64 = 16;

/// `nest` has no parallel loop, and `plan` runs along a reduction. Returns whether it may use threads.
pub(super) fn emit(builder: &mut Builder<'_>, nest: &Nest, plan: Plan, tuning: Tuning<'_>) -> bool {
    let whole = |builder: &mut Builder<'_>| {
        sweep::along_reduction(builder, nest, plan, tuning);
        Vec::new()
    };
    let split = |builder: &mut Builder<'_>| {
        in_parts(builder, nest, plan, tuning);
        Vec::new()
    };
    let (cost, least) = (nest.cost(builder), PARTS * TASK_COST / 2);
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

fn in_parts(builder: &mut Builder<'_>, nest: &Nest, plan: Plan, tuning: Tuning<'_>) {
    let (dim, loops) = (nest.dims(builder, true)[0], nest.extents.len());
    let combiners: Vec<Combiner> =
        nest.outputs.iter().filter_map(|output| Combiner::of(builder, output.start.value, output.yielded)).collect();
    let mut part = nest.clone();
    for (output, combiner) in part.outputs.iter_mut().zip(&combiners) {
        let element = builder.ty(output.yielded);
        let (identity, results) = (
            builder.literal(combiner.identity(element).expect("the plan checked this")),
            Buffer::scratch(builder, PARTS, element),
        );
        output.start.access = Access::fixed(builder, Source::Scalar(identity), loops);
        output.access = Access::fixed(builder, Source::Memory(results), loops);
    }
    let [zero, one, parts] = [0, 1, PARTS].map(|value| builder.index(value));
    let length = ceil_div_value(builder, nest.extents[dim], parts);
    builder.threaded(zero, parts, one, |builder, number| {
        let first = builder.muli(number, length);
        let left = builder.subi(nest.extents[dim], first);
        let count = builder.minsi(left, length);
        let count = builder.maxsi(count, zero);
        let mut own = part.window(builder, dim, first, count);
        own.outputs.iter_mut().for_each(|output| output.access.offset = number);
        sweep::along_reduction(builder, &own, plan, tuning);
    });
    for ((output, partial), combiner) in nest.outputs.iter().zip(&part.outputs).zip(&combiners) {
        let element = builder.ty(output.yielded);
        let start = Lanes::SCALAR.read(builder, &output.start.access, element);
        let total = builder.for_loop(zero, parts, one, &[start], |builder, number, sum| {
            let next = Lanes::SCALAR.read(builder, &Access { offset: number, ..partial.access.clone() }, element);
            vec![builder.binary(combiner.def, sum[0], next)]
        });
        Lanes::SCALAR.write(builder, &output.access, total[0]);
    }
}
