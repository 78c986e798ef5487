//! How control moves through `affine.for` and `affine.if`. Both become `scf` ops before regions are flattened.

use mlirc_ir::{Point, RegionBranch};

pub(super) static FOR: RegionBranch = RegionBranch {
    successors: |_, _, _| vec![Point::Region(0), Point::Parent],
    entry_operands: |ir, op, _| ir.operand_range(op, 2),
    produced: |_, _, to| usize::from(to != Point::Parent),
    choose: None,
};

pub(super) static IF: RegionBranch = RegionBranch {
    successors: |ir, op, from| match from {
        Point::Parent => vec![Point::Region(0), ir.entry(ir.region(op, 1)).map_or(Point::Parent, |_| Point::Region(1))],
        Point::Region(_) => vec![Point::Parent],
    },
    entry_operands: |_, _, _| 0..0,
    produced: |_, _, _| 0,
    choose: None,
};
