//! Loops over scratch buffers, for the ops on large vectors whose unrolled code would take LLVM too long.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Mixed, Type, Value};

use super::grid::{Grid, row_starts};
use crate::lower::parts::row_type;

/// A masked access to a row with more lanes and more bits than these is a loop.
const MOST_LANES: i64 = 64;
const MOST_BITS: i64 = 2048;
/// The lanes that one trip of that loop moves.
const PIECE: i64 = 16;

pub(super) fn is_wide(lanes: i64, element: Type) -> bool {
    lanes > MOST_LANES && lanes * i64::from(element.bits().unwrap_or(64)) > MOST_BITS
}

/// A buffer that holds `row`, then zeros up to a whole number of pieces.
fn padded_copy(b: &mut Builder<'_>, row: Value) -> Value {
    let ty = b.ty(row);
    let length = (ty.shape()[0] + PIECE - 1) / PIECE * PIECE;
    let buffer = b.owned_alloc(&[length.into()], ty.element());
    let [first, last] = [0, length - PIECE].map(|at| b.index(at));
    let zeros = b.zero(ty.with_shape(&[PIECE]));
    b.vector_store(zeros, buffer, &[last]);
    b.vector_store(row, buffer, &[first]);
    buffer
}

/// Gives `access` the indices, the mask and the lanes of each piece of `row`, and keeps the lanes that it returns.
/// The result is the buffer that holds them.
fn each_piece(
    b: &mut Builder<'_>,
    start: &[Value],
    mask: Value,
    row: Value,
    access: impl FnOnce(&mut Builder<'_>, &[Value], Value, Value) -> Option<Value>,
) -> Value {
    let ty = b.ty(row);
    let bytes = b.convert(mask, Type::i8(), false);
    let [flags, lanes] = [bytes, row].map(|values| padded_copy(b, values));
    let [zero, end, step] = [0, ty.shape()[0], PIECE].map(|number| b.index(number));
    b.for_range(zero, end, step, |b, at| {
        let flags = b.vector_load(flags, &[at], Type::vector(&[PIECE], Type::i8()));
        let unset = b.zero(b.ty(flags));
        let mask = b.cmpi(IntPredicate::Ne, flags, unset);
        let piece = b.vector_load(lanes, &[at], ty.with_shape(&[PIECE]));
        let (&last, outer) = start.split_last().expect("a row runs along a dimension");
        let indices = [outer, &[b.addi(last, at)]].concat();
        if let Some(piece) = access(b, &indices, mask, piece) {
            b.vector_store(piece, lanes, &[at]);
        }
    });
    lanes
}

pub(super) fn masked_load(b: &mut Builder<'_>, base: Value, start: &[Value], mask: Value, otherwise: Value) -> Value {
    let lanes = each_piece(b, start, mask, otherwise, |b, at, mask, piece| Some(b.masked_load(base, at, mask, piece)));
    let zero = b.index(0);
    b.vector_load(lanes, &[zero], b.ty(otherwise))
}

pub(super) fn masked_store(b: &mut Builder<'_>, row: Value, base: Value, start: &[Value], mask: Value) {
    each_piece(b, start, mask, row, |b, at, mask, piece| {
        b.masked_store(piece, base, at, mask);
        None
    });
}

/// A grid in a buffer, and the loop that runs along each of its dimensions.
pub(super) struct Staged {
    buffer: Value,
    loops: Vec<usize>,
}

impl Staged {
    /// If the loop `across` runs along a dimension, that one comes last.
    pub fn new(b: &mut Builder<'_>, grid: &Grid, loops: &[usize], across: usize) -> Staged {
        let element = b.ty(grid.rows[0]).element();
        let buffer = b.owned_alloc(&Mixed::merge(&grid.shape, &[]), element);
        for (start, &row) in row_starts(&grid.shape).zip(&grid.rows) {
            let start: Vec<Value> = start.into_iter().map(|at| b.index(at)).collect();
            b.vector_store(row, buffer, &start);
        }
        let mut order: Vec<usize> = (0..loops.len()).collect();
        order.sort_by_key(|&dim| loops[dim] == across);
        if order.is_sorted() {
            return Staged { buffer, loops: loops.to_vec() };
        }
        let shape: Vec<Mixed> = order.iter().map(|&dim| grid.shape[dim].into()).collect();
        let transposed = b.owned_alloc(&shape, element);
        let sizes: Vec<Value> = grid.shape.iter().map(|&size| b.index(size)).collect();
        b.for_nest(&sizes, |b, at| {
            let value = b.load(buffer, at);
            b.store(value, transposed, &order.iter().map(|&dim| at[dim]).collect::<Vec<_>>());
        });
        Staged { buffer: transposed, loops: order.iter().map(|&dim| loops[dim]).collect() }
    }

    fn indices(&self, point: &[Value]) -> Vec<Value> {
        self.loops.iter().map(|&dim| point[dim]).collect()
    }

    /// The row of type `ty` that starts at `point` and runs along the loop `across`.
    pub fn line(&self, b: &mut Builder<'_>, point: &[Value], across: usize, ty: Type) -> Value {
        if self.loops.contains(&across) {
            return b.vector_load(self.buffer, &self.indices(point), ty);
        }
        let element = b.load(self.buffer, &self.indices(point));
        b.broadcast(element, ty)
    }

    pub fn set_line(&self, b: &mut Builder<'_>, point: &[Value], row: Value) {
        b.vector_store(row, self.buffer, &self.indices(point));
    }

    pub fn into_grid(self, b: &mut Builder<'_>) -> Grid {
        let ty = b.ty(self.buffer);
        let load = |start: Vec<i64>| {
            let start: Vec<Value> = start.into_iter().map(|at| b.index(at)).collect();
            b.vector_load(self.buffer, &start, row_type(ty))
        };
        Grid::new(ty.shape(), row_starts(ty.shape()).map(load).collect())
    }
}
