//! The singular value decomposition, for `gesdd` and `gesvd`: reflections to a real bidiagonal matrix, then the implicit
//! QR steps of Golub and Kahan. A wide matrix is transposed first.

use mlirc_ir::{Builder, Type, Value};

use super::Batch;
use super::householder::{Reflection, multiply_out, reduce_column};
use super::matrix::{Matrix, scale_for};
use super::rotations::{Band, Rotation, is_negligible, rank, solve_scaled};
use crate::import::routines::program::Num;

/// Which singular vectors are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vectors {
    None,
    /// One on each side for each value.
    Thin,
    Full,
}

/// The values in descending order, then `u` and `vᴴ` if they are wanted, and `info`.
pub fn svd(builder: &mut Builder<'_>, a: Value, vectors: Vectors) -> Vec<Value> {
    let batch = Batch::of(builder, a);
    let count = [batch.least_side(builder)];
    let [left, right] = if vectors == Vectors::Full { [batch.rows, batch.columns] } else { [count[0]; 2] };
    let shapes = [[batch.rows, left], [right, batch.columns]];
    let mut outputs = vec![(&count[..], batch.real), (&[], Type::i32())];
    if vectors != Vectors::None {
        outputs.splice(1..1, shapes.iter().map(|shape| (&shape[..], batch.element)));
    }
    batch.call(builder, "gesvd", &[a], &outputs, |_, inputs, outputs| decompose(inputs[0], outputs, vectors))
}

/// The left and the right singular vectors, as rows, which is what rotations combine.
#[derive(Clone, Copy)]
struct Sides<'p> {
    left: Option<Matrix<'p>>,
    right: Option<Matrix<'p>>,
}

fn decompose<'p>(a: Matrix<'p>, outputs: &[Matrix<'p>], vectors: Vectors) {
    let p = a.p;
    let is_wide = a.rows.less_than(a.columns);
    let (m, n) = (a.rows.max(a.columns), a.rows.min(a.columns));
    let work = a.scratch(m, n);
    let element =
        |row: Num<'p>, column: Num<'p>| a.get(row.replace_if(is_wide, column), column.replace_if(is_wide, row));
    solve_scaled(work, element, outputs, |factor| {
        let band = Band::new(work, n);
        let taus = [(); 2].map(|()| work.scratch(1, n));
        bidiagonalize(work, band, taus);
        let has_vectors = vectors != Vectors::None;
        let sides = Sides {
            left: has_vectors.then(|| as_rows(work, if vectors == Vectors::Full { m } else { n }, taus[0], n, 0)),
            right: has_vectors.then(|| as_rows(work.transposed(), n, taus[1], n - 1, 1)),
        };
        let converged = band.deflate(|first, last, floor| step(band, [first, last], floor, sides));

        let place_of = |number| rank(band.diagonal, number, |value| -value.abs());
        p.each(0, n, |number| outputs[0].set_at(place_of(number), band.d(number).abs() / factor));
        if let Some((left, right)) = sides.left.zip(sides.right) {
            // The transpose of `u s vᴴ` is `conj(v) s uᵀ`.
            let write = |long: Matrix<'p>, short: Matrix<'p>| {
                p.each(0, left.rows, |number| {
                    let place = p.var(number);
                    p.when(number.less_than(n), || {
                        place.set(place_of(number));
                        let sign = a.real(1.0).copysign(band.d(number));
                        p.each(0, n, |at| short.set(place.get(), at, right.get(number, at).conj() * sign));
                    });
                    p.each(0, m, |at| long.set(place.get(), at, left.get(number, at)));
                });
            };
            let (u, vh) = (outputs[1].transposed(), outputs[2]);
            p.branch(is_wide, || write(vh, u), || write(u, vh));
        }
        converged
    });
}

/// The first `wanted` columns of the product of stored reflections, as rows.
fn as_rows<'p>(stored: Matrix<'p>, wanted: Num<'p>, taus: Matrix<'p>, count: Num<'p>, shift: i64) -> Matrix<'p> {
    let (columns, rows) = (stored.scratch(stored.rows, wanted), stored.scratch(wanted, stored.rows));
    multiply_out(columns, stored, taus, count, shift);
    rows.copy_from(columns.transposed());
    rows
}

/// Leaves the reflections from the left in the columns of `a`, and those from the right in its rows.
fn bidiagonalize<'p>(a: Matrix<'p>, band: Band<'p>, [left_taus, right_taus]: [Matrix<'p>; 2]) {
    let (p, n) = (a.p, a.columns);
    let (v, sums) = (a.scratch(1, a.rows), a.scratch(1, n));
    p.each(0, n, |step| {
        band.diagonal.set_at(step, reduce_column(a, step, left_taus, [v, sums]));
        let next = step + 1;
        p.when(next.less_than(n), || {
            let (reflection, coupling) = Reflection::onto_axis(v, [next, n], |at| a.get(step, at).conj());
            reflection.store(a.transposed(), step);
            right_taus.set_at(step, reflection.tau);
            band.coupling.set_at(next, coupling);
            reflection.apply_right(a, [next, a.rows]);
        });
    });
}

/// A zero on the diagonal would stop a shifted step, so the block is split there instead.
fn step<'p>(band: Band<'p>, [first, last]: [Num<'p>; 2], floor: Num<'p>, sides: Sides<'p>) {
    let p = band.diagonal.p;
    let zero_at = p.var(p.index(-1));
    p.each(first, last + 1, |at| {
        zero_at.set(zero_at.get().replace_if(is_negligible(band.d(at), [band.e(at), band.e(at + 1)], floor), at));
    });
    let zero_at = zero_at.get();
    p.branch(
        zero_at.less_than(0),
        || shifted_step(band, first, last, sides),
        || {
            band.diagonal.set_at(zero_at, floor.constant(0.0));
            p.branch(
                zero_at.equals(last),
                || chase(band, zero_at, -1, last - first, sides.right),
                || chase(band, zero_at, 1, last - zero_at, sides.left),
            );
        },
    );
}

/// Rotates the coupling beside a zero of the diagonal into the `count` elements that follow it in the `direction`.
fn chase<'p>(band: Band<'p>, zero_at: Num<'p>, direction: i64, count: Num<'p>, vectors: Option<Matrix<'p>>) {
    let p = band.diagonal.p;
    let ahead = |at: Num<'p>| at + direction.max(0);
    let bulge = p.var(band.e(ahead(zero_at)));
    band.coupling.set_at(ahead(zero_at), bulge.get().constant(0.0));
    p.each(1, count + 1, |distance| {
        let at = zero_at + distance * direction;
        let (rotation, length) = Rotation::onto_axis(band.d(at), bulge.get());
        band.diagonal.set_at(at, length);
        let coupling = band.e(ahead(at));
        bulge.set(-rotation.sin * coupling);
        band.coupling.set_at(ahead(at), rotation.cos * coupling);
        rotation.apply_to_rows(vectors, at, zero_at);
    });
}

fn shifted_step<'p>(band: Band<'p>, first: Num<'p>, last: Num<'p>, sides: Sides<'p>) {
    let p = band.diagonal.p;
    let [x, bulge] = shifted_column(band, first, last).map(|element| p.var(element));
    p.each(first, last, |at| {
        let next = at + 1;
        let (right, length) = Rotation::onto_axis(x.get(), bulge.get());
        band.coupling.set_at(at, length);
        let [upper, coupling] = right.apply(band.d(at), band.e(next));
        let (left, length) = Rotation::onto_axis(upper, right.sin * band.d(next));
        band.diagonal.set_at(at, length);
        let [coupling, lower] = left.apply(coupling, right.cos * band.d(next));
        band.diagonal.set_at(next, lower);
        x.set(coupling);
        bulge.set(left.sin * band.e(next + 1));
        band.coupling.set_at(next + 1, left.cos * band.e(next + 1));
        right.apply_to_rows(sides.right, at, next);
        left.apply_to_rows(sides.left, at, next);
    });
    band.coupling.set_at(last, x.get());
}

/// The direction of the first column of `bᵀ b`, less Wilkinson's shift from the last two rows of `b bᵀ`.
fn shifted_column<'p>(band: Band<'p>, first: Num<'p>, last: Num<'p>) -> [Num<'p>; 2] {
    let elements = [band.d(first), band.e(first + 1), band.d(last - 1), band.e(last), band.d(last)];
    let scale = scale_for(elements.map(Num::abs).into_iter().reduce(Num::max).expect("there are five"));
    let [top, top_coupling, before, coupling, bottom] = elements.map(|element| element * scale);
    let half_gap = ((before + bottom) * (before - bottom) + coupling * coupling) * 0.5;
    let corner = bottom * coupling;
    let (_, radius) = Rotation::onto_axis(half_gap, corner);
    let correction = (corner / (half_gap + radius.copysign(half_gap)) * corner).replace_if(radius.equals(0.0), 0.0);
    [(top + bottom) * (top - bottom) + correction, top * top_coupling]
}
