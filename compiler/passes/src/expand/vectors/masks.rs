//! Making masks, and handing the mask of `vector.mask` to the access that it guards.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::vector::{self, Transfer, VectorBuild};
use mlirc_ir::{Attr, Builder, Dense, InsertPoint, Ir, Mixed, Op, Result, Type, Value, traits};

use super::grid::Grid;
use crate::Context;
use crate::expand::parts::{lanes_and_outer, positions};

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
    let (count, none, all) = (b.materialize(count), b.index(0), b.index(lanes));
    let count = b.maxsi(count, none);
    let count = b.minsi(count, all);
    let (count, numbers) = (b.convert(count, Type::i32(), true), constant(b, Type::i32(), &|lane| lane));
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
                    let (at, bound) = (b.index(at), b.materialize(bound));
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

/// Leaves `vector.mask` only around ops that touch no memory, so that bufferization never meets one.
pub(in crate::expand) fn unmask_accesses(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    for op in ir.walk(root) {
        let Some(masked) = vector::Mask::of(ir, op) else { continue };
        let (mut mask, pass_thru, inner) = (masked.mask(ir), masked.pass_thru(ir), masked.masked_op(ir));
        if inner.is_some_and(|inner| ir.has_trait(inner, traits::PURE)) {
            continue;
        }
        let mut results = ir.operands(ir.terminator(ir.body(op))).to_vec();
        let b = &mut Builder::before(ir, op);
        if let Some(inner) = inner {
            let group = b.def(inner).operands.iter().position(|group| group.name == "mask").expect("a maskable access");
            let both = b.operand_group(inner, group).first().copied().map_or(mask, |own| b.andi(own, mask));
            b.set_operand_group(inner, group, &[both]);
            b.move_op(inner, InsertPoint::Before(op));
            if let Some(transfer) = Transfer::of(b, inner).filter(|_| pass_thru.is_some()) {
                mask = shaped_like_the_vector(b, &transfer, mask);
            }
        }
        if let Some(pass_thru) = pass_thru {
            results[0] = b.select(mask, results[0], pass_thru);
        }
        b.replace_op(op, &results);
    }
    Ok(())
}

fn shaped_like_the_vector(b: &mut Builder<'_>, transfer: &Transfer, mask: Value) -> Value {
    let (ty, dims) = (b.ty(transfer.vector).with_element(Type::i1()), transfer.mask_dims());
    let order: Vec<usize> = (0..ty.rank()).filter(|dim| !dims.contains(dim)).chain(dims.iter().copied()).collect();
    let source = if dims.is_empty() { b.vector_extract(mask, 0) } else { mask };
    let repeated = b.broadcast(source, ty.with_shape(&order.iter().map(|&dim| ty.shape()[dim]).collect::<Vec<_>>()));
    let back: Vec<i64> =
        (0..ty.rank()).filter_map(|dim| order.iter().position(|&own| own == dim)).map(|at| at as i64).collect();
    vector::Transpose::build(b, repeated, ty, Attr::i64s(&back)).result(b)
}
