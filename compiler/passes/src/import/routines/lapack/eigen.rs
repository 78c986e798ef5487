//! Eigenvalues and eigenvectors of Hermitian matrices, for `syevd` and `heevd`: reflections to a real tridiagonal matrix,
//! then implicit QR steps with Wilkinson's shift.

use mlirc_ir::{Builder, Type, Value};

use super::Batch;
use super::householder::{Reflection, multiply_out};
use super::matrix::Matrix;
use super::rotations::{Band, Rotation, rank, solve_scaled};
use crate::import::routines::program::Num;
use crate::import::routines::scalar::Scalar;

/// The vectors as columns, or else the input, then the values in ascending order, and `info`.
pub fn eigen(builder: &mut Builder<'_>, name: &str, a: Value, is_lower: bool, wants_vectors: bool) -> Vec<Value> {
    let batch = Batch::of(builder, a);
    let square = [batch.rows; 2];
    batch.require(builder, name, a, &square);
    let outputs = [(&square[..1], batch.real), (&square, batch.element), (&[], Type::i32())];
    let outputs = if wants_vectors { &outputs[..] } else { &[outputs[0], outputs[2]] };
    let results = batch.call(builder, "syevd", &[a], outputs, |_, inputs, outputs| {
        let a = inputs[0];
        let work = a.scratch(a.rows, a.rows);
        let vectors = wants_vectors.then(|| outputs[1]);
        let element = |row, column| hermitian_element(a, row, column, is_lower);
        solve_scaled(work, element, outputs, |factor| diagonalize(work, factor, outputs[0], vectors));
    });
    vec![if wants_vectors { results[1] } else { a }, results[0], results[results.len() - 1]]
}

fn hermitian_element<'p>(a: Matrix<'p>, row: Num<'p>, column: Num<'p>, is_lower: bool) -> Scalar<'p> {
    let (high, low) = (row.max(column), row.min(column));
    let (stored, is_mirrored) =
        if is_lower { (a.get(high, low), row.less_than(column)) } else { (a.get(low, high), column.less_than(row)) };
    stored.replace_if(is_mirrored, stored.conj()).replace_if(row.equals(column), stored.re.into())
}

fn diagonalize<'p>(work: Matrix<'p>, factor: Num<'p>, values: Matrix<'p>, vectors: Option<Matrix<'p>>) -> Num<'p> {
    let (p, n) = (work.p, work.rows);
    let (band, taus) = (Band::new(work, n), work.scratch(1, n));
    tridiagonalize(work, band, taus);
    // Rotations combine vectors, which are therefore kept as rows.
    let rows = vectors.map(|vectors| {
        multiply_out(vectors, work.transposed(), taus, n - 1, 1);
        work.copy_from(vectors.transposed());
        work
    });
    let converged = band.deflate(|first, last, _| shifted_step(band, first, last, rows));
    p.each(0, n, |number| {
        let place = rank(band.diagonal, number, |value| value);
        values.set_at(place, band.d(number) / factor);
        if let Some(vectors) = vectors {
            p.each(0, n, |at| vectors.set(at, place, work.get(number, at)));
        }
    });
    converged
}

/// Leaves each reflection in a row of `a`.
fn tridiagonalize<'p>(a: Matrix<'p>, band: Band<'p>, taus: Matrix<'p>) {
    let (p, n) = (a.p, a.rows);
    let (v, w) = (a.scratch(1, n), a.scratch(1, n));
    p.each(1, n, |next| {
        let (step, rest) = (next - 1, [next, n]);
        let (reflection, coupling) = Reflection::onto_axis(v, rest, |at| a.get(step, at).conj());
        reflection.store(a.transposed(), step);
        taus.set_at(step, reflection.tau);
        band.coupling.set_at(next, coupling);

        // With `x = τ a v` and `w = x - τ (xᴴ v) v / 2`, reflecting both sides takes `v wᴴ + w vᴴ` from `a`.
        reflection.negated_products(a, rest, w);
        let product = p.var(a.real(0.0));
        p.each(next, n, |at| {
            product.add((w.at(at) * v.at(at)).re);
            w.set_at(at, -(reflection.tau * w.at(at).conj()));
        });
        let half = product.get() * reflection.tau.norm_squared() * 0.5;
        p.each(next, n, |at| w.set_at(at, w.at(at) + v.at(at) * half));
        p.each(next, n, |row| {
            let (own_v, own_w) = (v.at(row), w.at(row));
            p.each(next, n, |column| {
                let change = own_v * w.at(column).conj() + own_w * v.at(column).conj();
                a.set(row, column, a.get(row, column) - change);
            });
        });
    });
    p.each(0, n, |at| band.diagonal.set_at(at, a.get(at, at).re));
}

/// Chases the bulge of one shifted QR step down the block.
fn shifted_step<'p>(band: Band<'p>, first: Num<'p>, last: Num<'p>, vectors: Option<Matrix<'p>>) {
    let p = band.diagonal.p;
    let slope = (band.d(last - 1) - band.d(last)) / (band.e(last) * 2.0);
    let shift = band.d(last) - band.e(last) / (slope + (slope * slope + 1.0).sqrt().copysign(slope));
    let (x, bulge) = (p.var(band.d(first) - shift), p.var(band.e(first + 1)));
    p.each(first, last, |at| {
        let next = at + 1;
        let (rotation, length) = Rotation::onto_axis(x.get(), bulge.get());
        band.coupling.set_at(at, length);
        let (upper, coupling, lower) = (band.d(at), band.e(next), band.d(next));
        let mixed = rotation.sin * (lower - upper) + rotation.cos * coupling * 2.0;
        band.diagonal.set_at(at, upper + rotation.sin * mixed);
        band.diagonal.set_at(next, lower - rotation.sin * mixed);
        x.set(rotation.cos * mixed - coupling);
        bulge.set(rotation.sin * band.e(next + 1));
        band.coupling.set_at(next + 1, rotation.cos * band.e(next + 1));
        rotation.apply_to_rows(vectors, at, next);
    });
    band.coupling.set_at(last, x.get());
}
