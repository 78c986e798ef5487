//! Prints a vector as its elements and punctuation.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{self, Punctuation, VectorBuild};
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::conversion::Rewriter;

use super::grid::Grid;

pub(super) fn lower(b: &mut Rewriter<'_>, op: vector::Print) -> Vec<Grid> {
    let grid = Grid::operand(b, op.0, 0);
    let ending = op.ending(b);
    nested(b, &grid.shape, &grid.rows);
    print(b, None, ending);
    Vec::new()
}

fn print(b: &mut Builder<'_>, value: Option<Value>, ending: Punctuation) {
    if value.is_some() || ending != Punctuation::None {
        vector::Print::build(b, value, Some(ending.attr()), None);
    }
}

fn nested(b: &mut Builder<'_>, shape: &[i64], rows: &[Value]) {
    print(b, None, Punctuation::Open);
    if shape.len() <= 1 {
        lanes(b, rows[0]);
    } else {
        for (index, part) in rows.chunks(rows.len() / shape[0] as usize).enumerate() {
            print(b, None, if index > 0 { Punctuation::Comma } else { Punctuation::None });
            nested(b, &shape[1..], part);
        }
    }
    print(b, None, Punctuation::Close);
}

fn lanes(b: &mut Builder<'_>, mut row: Value) {
    let element = b.ty(row).element();
    let last = b.ty(row).shape()[0] - 1;
    // LLVM picks a lane by a variable reliably only if lanes are whole bytes.
    if let Some(bits) = element.bits().filter(|_| element.is_signless_int()) {
        row = b.convert(row, Type::int(bits.max(8).next_power_of_two()), bits > 1);
    }
    let zero = b.index(0);
    let end = b.index(last);
    let one = b.index(1);
    b.for_range(zero, end, one, |b, lane| {
        let value = b.vector_extract(row, lane);
        print(b, Some(value), Punctuation::Comma);
    });
    let value = b.vector_extract(row, last);
    print(b, Some(value), Punctuation::None);
}
