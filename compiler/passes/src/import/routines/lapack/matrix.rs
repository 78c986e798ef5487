//! Views of matrices and vectors, and the floating-point facts that the algorithms share.

use mlirc_dialects::Build;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::Type;

use crate::import::routines::buffer::Buffer;
use crate::import::routines::program::{Index, Num, Program};
use crate::import::routines::scalar::Scalar;

const LANES: i64 = 8;

/// Where a run of indices starts, and where it ends.
pub(super) type Span<'p> = [Num<'p>; 2];

/// One of a stack of matrices. A vector is a matrix of one row.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'p> {
    pub p: &'p Program<'p>,
    pub rows: Num<'p>,
    pub columns: Num<'p>,
    stack: Buffer<'p>,
    number: Num<'p>,
    is_transposed: bool,
}

impl<'p> Matrix<'p> {
    pub fn of(stack: Buffer<'p>, number: Num<'p>) -> Self {
        let sizes = stack.sizes();
        Matrix { p: stack.program, rows: sizes[1], columns: sizes[2], stack, number, is_transposed: false }
    }

    /// A new matrix of the same element type.
    pub fn scratch(self, rows: impl Index<'p>, columns: Num<'p>) -> Self {
        self.scratch_of(self.element(), self.p.index(rows), columns)
    }

    pub fn real_vector(self, length: Num<'p>) -> Self {
        self.scratch_of(self.real(0.0).ty(), self.p.index(1), length)
    }

    fn scratch_of(self, element: Type, rows: Num<'p>, columns: Num<'p>) -> Self {
        let stack = Buffer::scratch(self.p, &[self.p.index(1), rows, columns], element);
        Matrix { rows, columns, stack, number: self.p.index(0), is_transposed: false, ..self }
    }

    pub fn element(self) -> Type {
        self.stack.ty().element()
    }

    /// A constant of the type of the elements' parts.
    pub fn real(self, value: f64) -> Num<'p> {
        let part = self.element().complex_part().unwrap_or(self.element());
        self.p.build(|builder| builder.float(value, part))
    }

    pub fn transposed(self) -> Self {
        Matrix { rows: self.columns, columns: self.rows, is_transposed: !self.is_transposed, ..self }
    }

    pub fn transposed_if(self, transposes: bool) -> Self {
        if transposes { self.transposed() } else { self }
    }

    fn place(self, row: Num<'p>, column: Num<'p>) -> [Num<'p>; 3] {
        if self.is_transposed { [self.number, column, row] } else { [self.number, row, column] }
    }

    pub fn get(self, row: Num<'p>, column: Num<'p>) -> Scalar<'p> {
        self.stack.get(self.place(row, column)).into()
    }

    /// Real numbers along a row of a matrix that is not transposed. [`Matrix::set`] takes such a vector too.
    pub fn get_vector(self, row: Num<'p>, column: Num<'p>, lanes: i64) -> Num<'p> {
        self.stack.get_vector(self.place(row, column), lanes)
    }

    pub fn set(self, row: Num<'p>, column: Num<'p>, element: impl Into<Scalar<'p>>) {
        self.stack.set(self.place(row, column), element.into().element_for(self.stack));
    }

    pub fn at(self, index: Num<'p>) -> Scalar<'p> {
        self.get(self.p.index(0), index)
    }

    pub fn set_at(self, index: impl Index<'p>, element: impl Into<Scalar<'p>>) {
        self.set(self.p.index(0), self.p.index(index), element);
    }

    /// For a vector of `i32`, such as LAPACK's `info`.
    pub fn set_integer(self, index: impl Index<'p>, value: Num<'p>) {
        self.set_at(index, value.convert(Type::i32(), true));
    }

    /// In the order of memory.
    fn each_place(self, body: impl FnOnce(Num<'p>, Num<'p>)) {
        let p = self.p;
        if self.is_transposed {
            p.each(0, self.columns, |column| p.each(0, self.rows, |row| body(row, column)));
        } else {
            p.each(0, self.rows, |row| p.each(0, self.columns, |column| body(row, column)));
        }
    }

    pub fn fill(self, element: impl FnOnce(Num<'p>, Num<'p>) -> Scalar<'p>) {
        self.each_place(|row, column| self.set(row, column, element(row, column)));
    }

    pub fn fill_with_nan(self) {
        self.fill(|_, _| Scalar::new(self.real(f64::NAN), self.real(f64::NAN)));
    }

    pub fn copy_from(self, source: Matrix<'p>) {
        self.fill(|row, column| source.get(row, column));
    }

    /// Takes `factor` times `other` from a part of a row.
    pub fn subtract_from_row(
        self,
        row: Num<'p>,
        [start, end]: Span<'p>,
        factor: Scalar<'p>,
        other: impl FnOnce(Num<'p>) -> Scalar<'p>,
    ) {
        self.p.each(start, end, |column| self.set(row, column, self.get(row, column) - factor * other(column)));
    }

    /// The sum of products of a part of a row with that of `vector`. Real numbers are summed in a fixed number of lanes.
    pub fn row_times(self, row: Num<'p>, [mut start, end]: Span<'p>, vector: Matrix<'p>) -> Scalar<'p> {
        let p = self.p;
        let sums = [(); 2].map(|()| p.var(self.real(0.0)));
        if !self.element().is_complex() && p.known(self.columns).is_none_or(|columns| columns > LANES) {
            let lanes = p.var(self.real(0.0).build(|builder, ty| builder.zero(Type::vector(&[LANES], ty))));
            let whole_end = start + (end - start) / LANES * LANES;
            p.each_step(start, whole_end, LANES, |column| {
                lanes.add(self.get_vector(row, column, LANES) * vector.get_vector(p.index(0), column, LANES));
            });
            (0..LANES).for_each(|lane| sums[0].add(p.build(|builder| builder.vector_extract(lanes.get().value, lane))));
            start = whole_end;
        }
        p.each(start, end, |column| {
            let product = self.get(row, column) * vector.at(column);
            sums[0].add(product.re);
            if let Some(im) = product.im {
                sums[1].add(im);
            }
        });
        Scalar { re: sums[0].get(), im: self.element().is_complex().then(|| sums[1].get()) }
    }

    pub fn swap_rows(self, a: Num<'p>, b: Num<'p>) {
        self.p.each(0, self.columns, |column| {
            let kept = self.get(a, column);
            self.set(a, column, self.get(b, column));
            self.set(b, column, kept);
        });
    }
}

pub(super) fn by_width<T>(like: Num<'_>, single: T, double: T) -> T {
    if like.ty() == Type::f32() { single } else { double }
}

pub(super) fn least_normal(like: Num<'_>) -> f64 {
    by_width(like, f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE)
}

/// The reciprocal of a power of two near `size`, by which to scale numbers exactly before they are squared.
pub(super) fn scale_for(size: Num<'_>) -> Num<'_> {
    let (integer, exponent_bits) = by_width(size, (Type::i32(), 0xff << 23), (Type::i64(), 0x7ff << 52));
    let least = least_normal(size);
    let exponent = size.min(1.0 / least).max(least).bitcast(integer) & exponent_bits;
    // The exponent's bias is half of what its bits hold.
    (exponent.constant(exponent_bits & (exponent_bits - 1)) - exponent).bitcast(size.ty())
}
