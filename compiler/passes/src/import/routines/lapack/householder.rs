//! Householder's reflections, and the QR factorisation that is made of them: `geqrf`, `orgqr` and `ungqr`.

use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Builder, Value};

use super::Batch;
use super::blocks::{BLOCK, Product, each_block, is_one_block};
use super::matrix::{Matrix, Span, scale_for};
use crate::import::routines::program::{Num, not};
use crate::import::routines::require;
use crate::import::routines::scalar::Scalar;

/// `I - τ v vᴴ`, where `v` is zero outside of `span` and starts with 1.
#[derive(Clone, Copy)]
pub(super) struct Reflection<'p> {
    pub v: Matrix<'p>,
    pub span: Span<'p>,
    pub tau: Scalar<'p>,
}

impl<'p> Reflection<'p> {
    /// The reflection whose adjoint turns `x` into a real multiple of its first axis, and that multiple. It fills `v`.
    pub fn onto_axis(
        v: Matrix<'p>,
        span @ [start, end]: Span<'p>,
        x: impl Fn(Num<'p>) -> Scalar<'p>,
    ) -> (Self, Num<'p>) {
        let p = v.p;
        let first = x(start);
        let off_axis = p.var(first.imaginary().abs());
        p.each(start + 1, end, |at| {
            v.set_at(at, x(at));
            off_axis.set(off_axis.get().max(v.at(at).larger_size()));
        });
        let is_on_axis = off_axis.get().equals(0.0);
        let scale = scale_for(off_axis.get().max(first.re.abs()));
        let alpha = first * scale;
        let squares = p.var(v.real(0.0));
        p.each(start + 1, end, |at| squares.add((v.at(at) * scale).norm_squared()));
        let beta = -(squares.get() + alpha.norm_squared()).sqrt().copysign(alpha.re);
        let zero = Scalar::from(v.real(0.0));
        let tau = ((Scalar::from(beta) - alpha) / beta).replace_if(is_on_axis, zero);
        let factor = (Scalar::from(v.real(1.0)) / (alpha - beta.into())).replace_if(is_on_axis, zero);
        v.set_at(start, v.real(1.0));
        p.each(start + 1, end, |at| v.set_at(at, v.at(at) * scale * factor));
        (Reflection { v, span, tau }, (beta / scale).replace_if(is_on_axis, first.re))
    }

    pub fn adjoint(self) -> Self {
        Reflection { tau: self.tau.conj(), ..self }
    }

    /// Keeps `v`, without its 1, in a column of `a`.
    pub fn store(self, a: Matrix<'p>, column: Num<'p>) {
        a.p.each(self.span[0] + 1, self.span[1], |row| a.set(row, column, self.v.at(row)));
    }

    /// Sets `sums` to `-vᴴ a`, in these columns.
    pub fn negated_products(self, a: Matrix<'p>, columns: Span<'p>, sums: Matrix<'p>) {
        let p = a.p;
        p.each(columns[0], columns[1], |column| sums.set_at(column, a.real(0.0)));
        p.each(self.span[0], self.span[1], |row| {
            sums.subtract_from_row(p.index(0), columns, self.v.at(row).conj(), |column| a.get(row, column));
        });
    }

    /// Multiplies some columns of `a` from the left. `sums` is room for a row.
    pub fn apply_left(self, a: Matrix<'p>, columns: Span<'p>, sums: Matrix<'p>) {
        a.p.when(not(self.tau.is_zero()), || {
            self.negated_products(a, columns, sums);
            a.p.each(self.span[0], self.span[1], |row| {
                a.subtract_from_row(row, columns, -(self.tau * self.v.at(row)), |column| sums.at(column));
            });
        });
    }

    /// Multiplies some rows of `a` from the right.
    pub fn apply_right(self, a: Matrix<'p>, rows: Span<'p>) {
        a.p.each(rows[0], rows[1], |row| {
            let product = a.row_times(row, self.span, self.v);
            a.subtract_from_row(row, self.span, self.tau * product, |column| self.v.at(column).conj());
        });
    }
}

/// Complex numbers get no register tiles, so blocks would only add work.
fn gains_from_blocks<'p>(a: Matrix<'p>, reflections: Num<'p>) -> bool {
    !a.element().is_complex() && !is_one_block(a.p, reflections)
}

/// Up to [`BLOCK`] real reflections that are applied together, as in LAPACK's compact WY form.
struct Reflections<'p> {
    /// A column for each, in the order in which they are applied.
    v: Matrix<'p>,
    /// The first row of `v` that is not zero.
    top: Num<'p>,
    count: Num<'p>,
}

impl<'p> Reflections<'p> {
    /// Reflection `k` is stored in column `number(k)` of `stored`, and has its 1 `shift` rows below the diagonal.
    fn gather(stored: Matrix<'p>, [first, end]: Span<'p>, shift: i64, number: impl Fn(Num<'p>) -> Num<'p>) -> Self {
        let p = stored.p;
        let (v, top, count) = (stored.scratch(stored.rows, p.index(BLOCK)), first + shift, end - first);
        p.each(top, v.rows, |row| {
            p.each(0, BLOCK, |k| {
                // Spare columns repeat the last.
                let column = number(k.min(count - 1));
                let leading = v.real(0.0).replace_if(row.equals(column + shift), 1.0);
                v.set(
                    row,
                    k,
                    Scalar::from(leading).replace_if(row.greater_than(column + shift), stored.get(row, column)),
                );
            });
        });
        Reflections { v, top, count }
    }

    /// `-vᵀ a`, from a first column on.
    fn negated_products(&self, a: Matrix<'p>, first_column: Num<'p>) -> Matrix<'p> {
        let p = a.p;
        let sums = a.scratch(BLOCK, a.columns);
        sums.fill(|_, _| a.real(0.0).into());
        each_block(p, [self.top, a.rows], BLOCK, |depth| {
            let product = Product { depth, left: &|k, row| self.v.get(row, k), right: a };
            product.subtract_from(sums, [p.index(0), self.count], |_| first_column);
        });
        sums
    }

    /// Multiplies `a` from the left, from a first column on. Reflection `k` takes `v[:, k] w[k, :]` from it, where `w` is
    /// `τ vᵀ` times what the earlier ones have left of `a`.
    fn apply_left(&self, a: Matrix<'p>, first_column: Num<'p>, tau: impl Fn(Num<'p>) -> Scalar<'p>) {
        let (p, zero) = (a.p, a.p.index(0));
        let (overlaps, w) = (self.negated_products(self.v, zero), self.negated_products(a, first_column));
        p.each(0, self.count, |k| {
            p.each(0, k, |earlier| {
                w.subtract_from_row(k, [first_column, a.columns], overlaps.get(k, earlier), |at| w.get(earlier, at));
            });
            let factor = -tau(k);
            p.each(first_column, a.columns, |column| w.set(k, column, factor * w.get(k, column)));
        });
        let product = Product { depth: [zero, self.count], left: &|row, k| self.v.get(row, k), right: w };
        product.subtract_from(a, [self.top, a.rows], |_| first_column);
    }
}

/// Sets `q` to the first columns of the product of `count` reflections. Number `j` is stored in column `j` of `stored`,
/// and has its 1 in row `j + shift`.
pub(super) fn multiply_out<'p>(q: Matrix<'p>, stored: Matrix<'p>, taus: Matrix<'p>, count: Num<'p>, shift: i64) {
    let p = q.p;
    q.fill(|row, column| q.real(0.0).replace_if(row.equals(column), 1.0).into());
    if gains_from_blocks(q, count) {
        return p.each_down(0, (count + (BLOCK - 1)) / BLOCK, |block| {
            let (first, end) = (block * BLOCK, (block * BLOCK + BLOCK).min(count));
            let number = |k: Num<'p>| end - 1 - k;
            Reflections::gather(stored, [first, end], shift, number).apply_left(q, first, |k| taus.at(number(k)));
        });
    }
    let (v, sums) = (q.scratch(1, q.rows), q.scratch(1, q.columns));
    p.each_down(0, count, |number| {
        let start = number + shift;
        v.set_at(start, q.real(1.0));
        p.each(start + 1, q.rows, |row| v.set_at(row, stored.get(row, number)));
        Reflection { v, span: [start, q.rows], tau: taus.at(number) }.apply_left(q, [start, q.columns], sums);
    });
}

/// R with the reflections below it, and their `τ`.
pub fn qr(builder: &mut Builder<'_>, a: Value) -> Vec<Value> {
    let batch = Batch::of(builder, a);
    let steps = batch.least_side(builder);
    let outputs = [(&[batch.rows, batch.columns][..], batch.element), (&[steps], batch.element)];
    batch.call(builder, "geqrf", &[a], &outputs, |p, inputs, outputs| {
        let (a, taus) = (outputs[0], outputs[1]);
        a.copy_from(inputs[0]);
        let (v, sums) = (a.scratch(1, a.rows), a.scratch(1, a.columns));
        if !gains_from_blocks(a, taus.columns) {
            return p.each(0, taus.columns, |step| a.set(step, step, reduce_column(a, step, taus, [v, sums])));
        }
        let panel = a.scratch(BLOCK, a.rows);
        each_block(p, [p.index(0), taus.columns], BLOCK, |block @ [first, end]| {
            factor_panel(a, block, taus, [v, panel]);
            p.when(end.less_than(a.columns), || {
                Reflections::gather(a, block, 0, |k| first + k).apply_left(a, end, |k| taus.at(first + k));
            });
        });
    })
}

/// Reduces a block of real columns, and leaves the others alone. `v` is room for a column, and `panel` for each as a row.
fn factor_panel<'p>(a: Matrix<'p>, [first, end]: Span<'p>, taus: Matrix<'p>, [v, panel]: [Matrix<'p>; 2]) {
    let (p, width) = (a.p, end - first);
    // The rows of the transpose are reflected from the right.
    p.each(first, a.rows, |row| p.each(0, width, |own| panel.set(own, row, a.get(row, first + own))));
    p.each(0, width, |own| {
        let step = first + own;
        let (reflection, diagonal) = Reflection::onto_axis(v, [step, a.rows], |row| panel.get(own, row));
        taus.set_at(step, reflection.tau);
        reflection.apply_right(panel, [own + 1, width]);
        panel.set(own, step, diagonal);
        p.each(step + 1, a.rows, |row| panel.set(own, row, v.at(row)));
    });
    p.each(first, a.rows, |row| p.each(0, width, |own| a.set(row, first + own, panel.get(own, row))));
}

/// Reflects the rows from `step` on, so that column `step` would be zero below the diagonal, and stores the reflection
/// there. Returns what belongs on the diagonal. `v` and `sums` are room for a column and a row.
pub(super) fn reduce_column<'p>(a: Matrix<'p>, step: Num<'p>, taus: Matrix<'p>, [v, sums]: [Matrix<'p>; 2]) -> Num<'p> {
    let (reflection, diagonal) = Reflection::onto_axis(v, [step, a.rows], |row| a.get(row, step));
    reflection.store(a, step);
    taus.set_at(step, reflection.tau);
    reflection.adjoint().apply_left(a, [step + 1, a.columns], sums);
    diagonal
}

/// As many columns of Q as `reflections` has, from what [`qr`] gives.
pub fn form_q(builder: &mut Builder<'_>, name: &str, reflections: Value, taus: Value) -> Value {
    let batch = Batch::of(builder, reflections);
    let count = builder.tensor_dim(taus, batch.sizes.len());
    batch.require(builder, name, taus, &[count]);
    let most = batch.least_side(builder);
    require(builder, count, IntPredicate::Sle, most, &format!("'{name}' has {{}} reflections, but room for {{}}"));
    let output = (&[batch.rows, batch.columns][..], batch.element);
    batch.call(builder, "orgqr", &[reflections, taus], &[output], |_, inputs, outputs| {
        multiply_out(outputs[0], inputs[0], inputs[1], inputs[1].columns, 0);
    })[0]
}
