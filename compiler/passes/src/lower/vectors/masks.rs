//! Making masks.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::vector::{self, VectorBuild};
use mlirc_ir::{Attr, Builder, Dense, Mixed, Op, Type, Value};

use super::grid::Grid;
use crate::lower::parts::{lanes_and_outer, positions};

/// A row in which the first `count` lanes are true. `count` may be negative or too large.
pub(super) fn leading_lanes(b: &mut Builder<'_>, count: Mixed, lanes: i64) -> Value {
    let constant = |b: &mut Builder<'_>, element, lane: &dyn Fn(i64) -> i64| {
        b.literal(Attr::dense(Dense::from_ints(
            Type::vector(&[lanes], element),
            &(0..lanes).map(lane).collect::<Vec<_>>(),
        )))
    };
    if let Some(count) = count.known(b) {
        return constant(b, Type::i1(), &|lane| i64::from(lane < count));
    }
    // Once it is clamped, the count fits the narrower lanes that compare faster.
    let count = b.materialize(count);
    let none = b.index(0);
    let all = b.index(lanes);
    let count = b.maxsi(count, none);
    let count = b.minsi(count, all);
    let count = b.convert(count, Type::i32(), true);
    let numbers = constant(b, Type::i32(), &|lane| lane);
    let counts = b.broadcast(count, b.ty(numbers));
    b.cmpi(IntPredicate::Slt, numbers, counts)
}

/// A mask that is true where each coordinate is below its bound; a dimension without one is all true.
pub(super) fn box_mask(b: &mut Builder<'_>, shape: &[i64], bounds: &[Option<Mixed>]) -> Grid {
    let (lanes, outer) = lanes_and_outer(shape);
    let inside = leading_lanes(b, bounds.last().copied().flatten().unwrap_or(lanes.into()), lanes);
    let outside = if outer.is_empty() { inside } else { leading_lanes(b, 0.into(), lanes) };
    let mut row = |position: Vec<i64>| {
        position.into_iter().zip(bounds).fold(inside, |row, (at, bound)| {
            match bound.map(|bound| bound.known(b).ok_or(bound)) {
                None => row,
                Some(Ok(bound)) => {
                    if at < bound {
                        row
                    } else {
                        outside
                    }
                }
                Some(Err(bound)) => {
                    let at = b.index(at);
                    let bound = b.materialize(bound);
                    let below = b.cmpi(IntPredicate::Slt, at, bound);
                    b.select(below, row, outside)
                }
            }
        })
    };
    Grid::new(shape, positions(outer).map(&mut row).collect())
}

pub(super) fn create(b: &mut Builder<'_>, op: Op) -> Grid {
    let bounds: Vec<Option<Mixed>> = match vector::ConstantMask::of(b, op) {
        Some(constant) => constant.mask_dim_sizes(b).ints().iter().map(|&bound| Some(bound.into())).collect(),
        None => b.operands(op).iter().map(|&bound| Some(bound.into())).collect(),
    };
    box_mask(b, b.ty(b.result(op)).shape(), &bounds)
}
