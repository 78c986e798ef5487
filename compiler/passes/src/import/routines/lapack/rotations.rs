//! What the implicit QR iterations for eigenvalues and for singular values share: Givens rotations, deflation and scaling.

use mlirc_ir::Type;

use super::matrix::{Matrix, by_width, least_normal, scale_for};
use crate::import::routines::program::{Num, not};
use crate::import::routines::scalar::Scalar;

/// After so many steps without a deflation, whatever is negligible beside the whole matrix counts as zero. Until then only
/// its neighbours decide, which keeps small values accurate.
const PATIENT_STEPS: i64 = 20;
/// After so many, the iteration has failed.
const MOST_STEPS: i64 = 100;
/// A matrix is scaled until its largest element is about this: far from overflow, with much room below.
const WORKING_SIZE: f64 = (1u64 << 32) as f64;

#[derive(Clone, Copy)]
pub(super) struct Rotation<'p> {
    pub cos: Num<'p>,
    pub sin: Num<'p>,
}

impl<'p> Rotation<'p> {
    /// The rotation that turns `(x, y)` into `(length, 0)`, and that length.
    pub fn onto_axis(x: Num<'p>, y: Num<'p>) -> (Self, Num<'p>) {
        let scale = scale_for(x.abs().max(y.abs()));
        let (x, y) = (x * scale, y * scale);
        let length = (x * x + y * y).sqrt();
        let is_zero = length.equals(0.0);
        let rotation =
            Rotation { cos: (x / length).replace_if(is_zero, 1.0), sin: (y / length).replace_if(is_zero, 0.0) };
        (rotation, length / scale)
    }

    pub fn apply(self, x: Num<'p>, y: Num<'p>) -> [Num<'p>; 2] {
        [self.cos * x + self.sin * y, self.cos * y - self.sin * x]
    }

    pub fn apply_to_rows(self, vectors: Option<Matrix<'p>>, first: Num<'p>, second: Num<'p>) {
        let Some(vectors) = vectors else { return };
        vectors.p.each(0, vectors.columns, |column| {
            let (x, y) = (vectors.get(first, column), vectors.get(second, column));
            vectors.set(first, column, x * self.cos + y * self.sin);
            vectors.set(second, column, y * self.cos - x * self.sin);
        });
    }
}

/// A real bidiagonal or symmetric tridiagonal matrix.
#[derive(Clone, Copy)]
pub(super) struct Band<'p> {
    pub diagonal: Matrix<'p>,
    /// Element `k` couples `k - 1` and `k`. It has one more than the diagonal, and is zero at both ends.
    pub coupling: Matrix<'p>,
}

impl<'p> Band<'p> {
    pub fn new(like: Matrix<'p>, size: Num<'p>) -> Self {
        let coupling = like.real_vector(size + 1);
        coupling.set_at(0, like.real(0.0));
        coupling.set_at(size, like.real(0.0));
        Band { diagonal: like.real_vector(size), coupling }
    }

    pub fn d(self, at: Num<'p>) -> Num<'p> {
        self.diagonal.at(at).re
    }

    pub fn e(self, at: Num<'p>) -> Num<'p> {
        self.coupling.at(at).re
    }

    /// Runs `step` on the last block that is not yet diagonal until there is none, and says whether that came about.
    /// `step` takes the block's first and last index, and a size below which anything is negligible.
    pub fn deflate(self, step: impl FnOnce(Num<'p>, Num<'p>, Num<'p>)) -> Num<'p> {
        let p = self.diagonal.p;
        let size = self.diagonal.columns;
        let zero = self.diagonal.real(0.0);
        let norm = p.var(zero);
        p.each(0, size, |at| norm.set(norm.get().max(self.d(at).abs() + self.e(at).abs())));
        let (last, steps) = (p.var(size - 1), p.var(p.index(0)));
        p.repeat_while(
            || last.get().greater_than(0) & steps.get().less_than(MOST_STEPS),
            || {
                let floor = zero.constant(least_normal(zero) / epsilon(zero));
                let floor = floor.replace_if(steps.get().greater_than(PATIENT_STEPS), norm.get() * epsilon(zero));
                let first = p.var(last.get());
                let is_coupled = |at: Num<'p>| not(is_negligible(self.e(at), [self.d(at - 1), self.d(at)], floor));
                p.repeat_while(|| p.both(first.get().greater_than(0), || is_coupled(first.get())), || first.add(-1));
                self.coupling.set_at(first.get(), zero);
                p.branch(
                    first.get().equals(last.get()),
                    || {
                        last.add(-1);
                        steps.set(p.index(0));
                    },
                    || {
                        step(first.get(), last.get(), floor);
                        self.coupling.set_at(first.get(), zero);
                        steps.add(1);
                    },
                );
            },
        );
        last.get().less_than(1)
    }
}

/// The largest relative error of a rounding.
fn epsilon(like: Num<'_>) -> f64 {
    by_width(like, f32::EPSILON.into(), f64::EPSILON) / 2.0
}

pub(super) fn is_negligible<'p>(value: Num<'p>, [a, b]: [Num<'p>; 2], floor: Num<'p>) -> Num<'p> {
    not(value.abs().greater_than(((a.abs() + b.abs()) * epsilon(value)).max(floor)))
}

/// The place of element `at` when `key`s are sorted, stably and in ascending order.
pub(super) fn rank<'p>(values: Matrix<'p>, at: Num<'p>, key: impl Fn(Num<'p>) -> Num<'p>) -> Num<'p> {
    let p = values.p;
    let own = key(values.at(at).re);
    let count = p.var(p.index(0));
    p.each(0, values.columns, |other_at| {
        let other = key(values.at(other_at).re);
        let goes_before = other.less_than(own) | (other.equals(own) & other_at.less_than(at));
        count.add(goes_before.convert(Type::index(), false));
    });
    count.get()
}

/// Fills `work` with the `element`s, times a power of two, and runs `solve` with that factor. It says whether it converged.
/// If not, or if an element is not finite, the last of `outputs`, which is `info`, becomes 1 and the others NaN.
pub(super) fn solve_scaled<'p>(
    work: Matrix<'p>,
    element: impl FnOnce(Num<'p>, Num<'p>) -> Scalar<'p>,
    outputs: &[Matrix<'p>],
    solve: impl FnOnce(Num<'p>) -> Num<'p>,
) {
    let p = work.p;
    let largest = p.var(work.real(0.0));
    work.fill(|row, column| {
        let element = element(row, column);
        largest.set(largest.get().max(element.larger_size()));
        element
    });
    let succeeded = p.both(largest.get().is_finite(), || {
        let factor = scale_for(largest.get() / WORKING_SIZE);
        work.fill(|row, column| work.get(row, column) * factor);
        solve(factor)
    });
    let (info, results) = outputs.split_last().expect("there is an info");
    p.when(not(succeeded), || results.iter().for_each(|result| result.fill_with_nan()));
    info.set_integer(0, p.index(1).replace_if(succeeded, 0));
}
