//! Gaussian elimination with row pivoting: `getrf` and `gtsv`.

use mlirc_ir::{Builder, Type, Value};

use super::Batch;
use super::blocks::{Product, block_for, each_block};
use super::matrix::{Matrix, Span};
use crate::import::routines::program::{Num, Var};
use crate::import::routines::scalar::Scalar;

/// Both factors, the row (from 1) that each step swapped in, and `info`: the number of the first pivot that is zero.
pub fn lu(builder: &mut Builder<'_>, a: Value) -> Vec<Value> {
    let batch = Batch::of(builder, a);
    let steps = batch.least_side(builder);
    let outputs = [(&[batch.rows, batch.columns][..], batch.element), (&[steps], Type::i32()), (&[], Type::i32())];
    batch.call(builder, "getrf", &[a], &outputs, |p, inputs, outputs| {
        let (a, pivots) = (outputs[0], outputs[1]);
        a.copy_from(inputs[0]);
        let info = p.var(p.index(0));
        let size = block_for(p, pivots.columns);
        let panel = a.scratch(pivots.columns.min(size), a.rows);
        each_block(p, [p.index(0), pivots.columns], size, |block @ [first, end]| {
            factor_panel(a, block, panel, pivots, info);
            if p.known(a.columns - end) == Some(0) {
                return;
            }
            p.each(first, end, |row| {
                p.each(first, row, |above| {
                    a.subtract_from_row(row, [end, a.columns], a.get(row, above), |column| a.get(above, column));
                });
            });
            Product { depth: block, left: &|row, k| a.get(row, k), right: a }.subtract_from(a, [end, a.rows], |_| end);
        });
        outputs[2].set_integer(0, info.get());
    })
}

/// Eliminates within a block of columns, and swaps whole rows. `panel` is room for those columns, each as a row.
fn factor_panel<'p>(a: Matrix<'p>, [first, end]: Span<'p>, panel: Matrix<'p>, pivots: Matrix<'p>, info: Var<'p>) {
    let (p, width) = (a.p, end - first);
    p.each(first, a.rows, |row| p.each(0, width, |own| panel.set(own, row, a.get(row, first + own))));
    p.each(0, width, |own| {
        let step = first + own;
        let pivot_row = largest_in_row(panel, own, step);
        pivots.set_integer(step, pivot_row + 1);
        panel.transposed().swap_rows(step, pivot_row);
        if p.known(a.columns - width) != Some(0) {
            a.swap_rows(step, pivot_row);
        }
        let pivot = panel.get(own, step);
        note_zero(info, pivot, step);
        let divisor = pivot.replace_if(pivot.is_zero(), a.real(1.0).into());
        p.each(step + 1, a.rows, |row| panel.set(own, row, panel.get(own, row) / divisor));
        p.each(own + 1, width, |later| {
            panel.subtract_from_row(later, [step + 1, a.rows], panel.get(later, step), |row| panel.get(own, row));
        });
    });
    p.each(first, a.rows, |row| p.each(0, width, |own| a.set(row, first + own, panel.get(own, row))));
}

/// The first column from `start` on with the largest element of a row.
fn largest_in_row<'p>(a: Matrix<'p>, row: Num<'p>, start: Num<'p>) -> Num<'p> {
    let (best, largest) = (a.p.var(start), a.p.var(a.get(row, start).sum_of_sizes()));
    a.p.each(start + 1, a.columns, |column| {
        let size = a.get(row, column).sum_of_sizes();
        let is_larger = size.greater_than(largest.get());
        best.set(best.get().replace_if(is_larger, column));
        largest.set(largest.get().replace_if(is_larger, size));
    });
    best.get()
}

fn note_zero<'p>(info: Var<'p>, pivot: Scalar<'p>, step: Num<'p>) {
    info.set(info.get().replace_if(info.get().equals(0) & pivot.is_zero(), step + 1));
}

/// `diagonals` are the lower, the main and the upper one. Gives those of the upper factor, from the second above the main
/// one in the place of the lower, then the solution and `info`.
pub fn solve_tridiagonal(builder: &mut Builder<'_>, name: &str, diagonals: [Value; 3], b: Value) -> Vec<Value> {
    let batch = Batch::of(builder, b);
    diagonals.iter().for_each(|&diagonal| batch.require(builder, name, diagonal, &[batch.rows]));
    let diagonal = (&[batch.rows][..], batch.element);
    let outputs = [diagonal, diagonal, diagonal, (&[batch.rows, batch.columns], batch.element), (&[], Type::i32())];
    batch.call(builder, "gtsv", &[&diagonals[..], &[b]].concat(), &outputs, |p, inputs, outputs| {
        let (lower, [second, main, upper, x]) = (inputs[0], [0, 1, 2, 3].map(|number| outputs[number]));
        let n = x.rows;
        let zero = Scalar::from(x.real(0.0));
        second.fill(|_, _| zero);
        (1..4).for_each(|number| outputs[number].copy_from(inputs[number]));
        p.each(1, n, |next| {
            let row = next - 1;
            let own = [main.at(row), upper.at(row), zero];
            let below = [lower.at(next), main.at(next), upper.at(next)];
            let swaps = own[0].sum_of_sizes().less_than(below[0].sum_of_sizes());
            let [kept, reduced] =
                [(own, below), (below, own)].map(|(a, b)| [0, 1, 2].map(|at| a[at].replace_if(swaps, b[at])));
            let factor = reduced[0] / kept[0].replace_if(kept[0].is_zero(), x.real(1.0).into());
            [main, upper, second].into_iter().zip(kept).for_each(|(diagonal, element)| diagonal.set_at(row, element));
            main.set_at(next, reduced[1] - factor * kept[1]);
            upper.set_at(next, reduced[2] - factor * kept[2]);
            p.when(swaps, || x.swap_rows(row, next));
            x.subtract_from_row(next, [p.index(0), x.columns], factor, |column| x.get(row, column));
        });
        let info = p.var(p.index(0));
        p.each(0, n, |row| note_zero(info, main.at(row), row));
        outputs[4].set_integer(0, info.get());
        p.each_down(0, n, |row| {
            for (distance, diagonal) in [(1, upper), (2, second)] {
                let solved = row + distance;
                p.when(solved.less_than(n), || {
                    x.subtract_from_row(row, [p.index(0), x.columns], diagonal.at(row), |column| x.get(solved, column));
                });
            }
            p.each(0, x.columns, |column| x.set(row, column, x.get(row, column) / main.at(row)));
        });
    })
}
