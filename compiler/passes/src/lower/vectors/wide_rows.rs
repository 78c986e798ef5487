//! Masked accesses to very wide rows, as loops over a copy in memory. Unrolled, they would take LLVM too long.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Target, Type, Value};

/// A masked access to a row with more lanes and more registers than these is a loop. The strided loads of an
/// unrolled kernel stay below that.
const MOST_LANES: i64 = 64;
const MOST_REGISTERS: i64 = 16;
/// The lanes that one trip of that loop moves.
const PIECE: i64 = 16;

pub(super) fn is_wide(lanes: i64, element: Type, target: &Target) -> bool {
    lanes > MOST_LANES
        && lanes * i64::from(element.bits().unwrap_or(64)) > MOST_REGISTERS * i64::from(target.vector_bits.max(128))
}

/// A buffer that holds `row`, then zeros up to a whole number of pieces.
fn padded_copy(b: &mut Builder<'_>, row: Value) -> Value {
    let ty = b.ty(row);
    let length = (ty.shape()[0] + PIECE - 1) / PIECE * PIECE;
    let buffer = b.owned_alloc(&[length.into()], ty.element());
    let [first, last] = [0, length - PIECE].map(|at| b.index(at));
    let piece = ty.with_shape(&[PIECE]);
    let zeros = if ty.element().is_ptr() { b.llvm_zero(piece) } else { b.zero(piece) };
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
