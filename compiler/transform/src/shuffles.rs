//! Rearranging the lanes of vectors in registers.

use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Value};

/// Of a square whose side is a power of two: swaps ever smaller blocks across the diagonal.
pub fn transposed(builder: &mut Builder<'_>, mut lines: Vec<Value>) -> Vec<Value> {
    let side = lines.len();
    for block in (0..side.ilog2()).rev().map(|bit| 1 << bit) {
        let picks = |shift| {
            (0..side)
                .map(|lane| (if lane & block == 0 { lane } else { side + lane - block } + shift) as i64)
                .collect::<Vec<_>>()
        };
        for upper in (0..side).filter(|line| line & block == 0) {
            let a = lines[upper];
            let b = lines[upper + block];
            (lines[upper], lines[upper + block]) =
                (builder.shuffle(a, b, &picks(0)), builder.shuffle(a, b, &picks(block)));
        }
    }
    lines
}
