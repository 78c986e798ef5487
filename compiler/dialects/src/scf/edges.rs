//! How control and values move through the regions of each op.

use mlirc_ir::Point::{Parent, Region};
use mlirc_ir::{Attr, Builder, Choice, Op, Point, RegionBranch, Selector};

use super::{For, IndexSwitch};
use crate::Build;
use crate::arith::{AddI, IntPredicate, MinUI};
use crate::internal::TUNED;

fn by(selector: Selector) -> Choice {
    Choice { selector, produced: Vec::new() }
}

/// For an op without operands whose one region runs once and gives its results.
pub const RUNS_ONCE: RegionBranch = RegionBranch {
    successors: |_, _, from| vec![if from == Parent { Region(0) } else { Parent }],
    entry_operands: |_, _, _| 0..0,
    produced: |_, _, _| 0,
    choose: Some(|_, _, _, _| by(Selector::Always)),
};

pub(super) const IF: RegionBranch = RegionBranch {
    successors: |ir, op, from| match from {
        Parent => vec![Region(0), if ir.entry(ir.region(op, 1)).is_some() { Region(1) } else { Parent }],
        Region(_) => vec![Parent],
    },
    choose: Some(|builder, op, from, _| {
        by(if from == Parent { Selector::Condition(builder.operand(op, 0)) } else { Selector::Always })
    }),
    ..RUNS_ONCE
};

pub(super) const SWITCH: RegionBranch = RegionBranch {
    successors: |ir, op, from| {
        if from == Parent { (0..ir.regions(op).len()).map(Region).collect() } else { vec![Parent] }
    },
    choose: Some(|builder, op, from, _| match from {
        Parent => by(Selector::Switch(builder.operand(op, 0), IndexSwitch(op).cases(builder).ints().to_vec())),
        Region(_) => by(Selector::Always),
    }),
    ..RUNS_ONCE
};

pub(super) const WHILE: RegionBranch = RegionBranch {
    successors: |_, _, from| if from == Region(0) { vec![Region(1), Parent] } else { vec![Region(0)] },
    entry_operands: |ir, op, _| 0..ir.operands(op).len(),
    choose: Some(|builder, _, from, source| {
        by(if from == Region(0) { Selector::Condition(builder.operand(source, 0)) } else { Selector::Always })
    }),
    ..RUNS_ONCE
};

pub(super) const FOR: RegionBranch = RegionBranch {
    successors: |_, _, _| vec![Region(0), Parent],
    entry_operands: |ir, op, _| 3..ir.operands(op).len(),
    produced: |_, _, to| usize::from(to != Parent),
    choose: Some(choose_iteration),
};

fn choose_iteration(builder: &mut Builder<'_>, op: Op, from: Point, _: Op) -> Choice {
    let op = For(op);
    let unsigned = op.unsignedCmp(builder).is_some();
    let below = if unsigned { IntPredicate::Ult } else { IntPredicate::Slt };
    let (lower, upper, step, counter) = (op.lower(builder), op.upper(builder), op.step(builder), op.counter(builder));
    let (next, goes_on) = if from == Parent {
        (lower, builder.cmpi(below, lower, upper))
    } else {
        // A step that wraps around is never taken.
        let flags = Attr::dialect("arith.overflow", if unsigned { "nuw" } else { "nsw" });
        let next = AddI::build(builder, counter, step, builder.ty(step), Some(flags)).result(builder);
        if may_step_over_the_end(builder, op) {
            let span = builder.subi(upper, lower);
            let last_step = builder.binary(MinUI::def(), step, span);
            let limit = builder.subi(upper, last_step);
            (next, builder.cmpi(below, counter, limit))
        } else {
            (next, builder.cmpi(below, next, upper))
        }
    };
    Choice { selector: Selector::Condition(goes_on), produced: vec![vec![next]] }
}

/// Whether the last step may wrap around. A step of 1 cannot, nor can a small one below a small `index`, or below a
/// kernel's bound, which is a size in memory.
fn may_step_over_the_end(builder: &Builder<'_>, op: For) -> bool {
    let (upper, step) = (op.upper(builder), op.step(builder));
    let is_small = |value| builder.constant_int(value).is_some_and(|number| (0..1 << 30).contains(&number));
    let is_in_kernel = || builder.ancestors(op.0).any(|outer| TUNED.is_on(builder, outer));
    let has_room = builder.ty(step).is_index() && is_small(step) && (is_small(upper) || is_in_kernel());
    builder.constant_int(step) != Some(1) && !has_room
}
