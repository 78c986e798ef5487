//! What the blocked factorisations share. Each takes a few steps on a narrow panel, and then applies them to the rest
//! of the matrix as one product, a register tile at a time.

use mlirc_dialects::vector::VectorBuild;

use super::matrix::{Matrix, Span};
use crate::import::routines::program::{Num, Program, VECTOR_BYTES, spread};
use crate::import::routines::scalar::Scalar;

/// A multiple of the lanes of a vector.
pub(super) const BLOCK: i64 = 16;
/// A matrix with so many rows outgrows the caches, and wider blocks pass over it fewer times.
const LARGE_SIDE: i64 = 1024;
const LARGE_BLOCK: i64 = 3 * BLOCK;
/// A tile is one vector wide. With so many rows it fits in AVX2's registers.
const TILE_ROWS: i64 = 6;

pub(super) fn is_one_block<'p>(p: &'p Program<'p>, count: Num<'p>) -> bool {
    p.known(count).is_some_and(|count| count <= BLOCK)
}

pub(super) fn block_for<'p>(p: &'p Program<'p>, steps: Num<'p>) -> i64 {
    if p.known(steps).is_some_and(|steps| steps >= LARGE_SIDE) { LARGE_BLOCK } else { BLOCK }
}

/// `size` is at least [`BLOCK`].
pub(super) fn each_block<'p>(p: &'p Program<'p>, [start, end]: Span<'p>, size: i64, body: impl FnOnce(Span<'p>)) {
    if is_one_block(p, end - start) {
        return body([start, end]);
    }
    p.each_step(start, end, size, |first| body([first, (first + size).min(end)]));
}

/// The sum over `k` in `depth` of `left(row, k) * right[k, column]`. It is taken from an element term by term, in order.
pub(super) struct Product<'a, 'p> {
    pub depth: Span<'p>,
    pub left: &'a dyn Fn(Num<'p>, Num<'p>) -> Scalar<'p>,
    /// As wide as the matrix that is updated. Neither is transposed.
    pub right: Matrix<'p>,
}

impl<'p> Product<'_, 'p> {
    /// Updates these `rows` of `a`, each from a first column to the last. That column is what `first_column` gives for
    /// the row, or for one a little above it. The factors lie outside of what is updated.
    pub fn subtract_from(&self, a: Matrix<'p>, rows: Span<'p>, first_column: impl Fn(Num<'p>) -> Num<'p>) {
        let p = a.p;
        if p.known(rows[1] - rows[0]).is_some_and(|count| count <= 0) {
            return;
        }
        let by_rows = || {
            p.each(rows[0], rows[1], |row| {
                let columns = [first_column(row), a.columns];
                p.each(self.depth[0], self.depth[1], |k| {
                    a.subtract_from_row(row, columns, (self.left)(row, k), |column| self.right.get(k, column));
                });
            });
        };
        let Some(bits) = a.element().bits().filter(|_| !a.element().is_complex()) else { return by_rows() };
        let lanes = VECTOR_BYTES * 8 / i64::from(bits);
        let by_tiles = || {
            p.in_parallel((rows[1] - rows[0] + (TILE_ROWS - 1)) / TILE_ROWS, |number| {
                let top = rows[0] + number * TILE_ROWS;
                // A tile that would pass the last row repeats it.
                let tile: Vec<Num<'p>> = (0..TILE_ROWS).map(|row| (top + row).min(rows[1] - 1)).collect();
                p.each_step(first_column(top), a.columns, lanes, |column| self.update_tile(a, &tile, column, lanes));
            });
        };
        match p.known(a.columns) {
            Some(columns) if columns < lanes => by_rows(),
            Some(_) => by_tiles(),
            None => p.branch(a.columns.less_than(lanes), by_rows, by_tiles),
        }
    }

    fn update_tile(&self, a: Matrix<'p>, rows: &[Num<'p>], column: Num<'p>, lanes: i64) {
        let p = a.p;
        // A tile that would pass the last column is moved back, and keeps what it finds in its first lanes.
        let start = column.min(a.columns - lanes);
        let sums = Vec::from_iter(rows.iter().map(|&row| p.var(a.get_vector(row, start, lanes))));
        p.each(self.depth[0], self.depth[1], |k| {
            let right = self.right.get_vector(k, start, lanes);
            for (&row, sum) in rows.iter().zip(&sums) {
                sum.set(sum.get() - spread((self.left)(row, k).re, lanes) * right);
            }
        });
        let overlap = column - start;
        p.when(overlap.greater_than(0), || {
            let is_kept = p.build(|builder| builder.create_mask(overlap.value, lanes));
            for (&row, sum) in rows.iter().zip(&sums) {
                sum.set(sum.get().replace_if(is_kept, a.get_vector(row, start, lanes)));
            }
        });
        rows.iter().zip(&sums).for_each(|(&row, sum)| a.set(row, start, sum.get()));
    }
}
