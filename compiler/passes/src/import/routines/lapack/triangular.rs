//! Cholesky's factorisation and triangular solves: `potrf` and `trsm`.

use mlirc_ir::{Builder, Type, Value};

use super::Batch;
use super::blocks::{BLOCK, Product, block_for, each_block};
use super::matrix::Matrix;
use crate::import::routines::program::{Num, not};

/// What stands in the triangle that is not the factor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherTriangle {
    Input,
    Zero,
}

/// The factor and `info`: the number, from 1, of the first pivot that is not positive. The factor is then NaN.
pub fn cholesky(builder: &mut Builder<'_>, name: &str, a: Value, is_lower: bool, other: OtherTriangle) -> Vec<Value> {
    let batch = Batch::of(builder, a);
    let square = [batch.rows; 2];
    batch.require(builder, name, a, &square);
    batch.call(builder, "potrf", &[a], &[(&square, batch.element), (&[], Type::i32())], |_, inputs, outputs| {
        // The transpose of a lower factor is the upper factor of the transpose.
        let [a, result] = [inputs[0], outputs[0]].map(|matrix| matrix.transposed_if(is_lower));
        let work = a.scratch(a.rows, a.rows);
        work.copy_from(a);
        let info = factor_upper(work);
        result.fill(|row, column| {
            let kept = if other == OtherTriangle::Input { a.get(row, column) } else { a.real(0.0).into() };
            let factor = work.get(row, column).map(|part| part.replace_if(info.not_equals(0), f64::NAN));
            factor.replace_if(column.less_than(row), kept)
        });
        outputs[1].set_integer(0, info);
    })
}

fn factor_upper(a: Matrix<'_>) -> Num<'_> {
    let (p, n) = (a.p, a.rows);
    let info = p.var(p.index(0));
    each_block(p, [p.index(0), n], block_for(p, n), |block @ [first, end]| {
        p.each(first, end, |row| {
            p.each(first, row, |above| {
                a.subtract_from_row(row, [row, n], a.get(above, row).conj(), |column| a.get(above, column))
            });
            let pivot = a.get(row, row).re;
            info.set(info.get().replace_if(info.get().equals(0) & not(pivot.greater_than(0.0)), row + 1));
            let root = pivot.sqrt();
            a.set(row, row, root);
            p.each(row + 1, n, |column| a.set(row, column, a.get(row, column) / root));
        });
        // Nothing reads what this leaves below the diagonal.
        let product = Product { depth: block, left: &|row, k| a.get(k, row).conj(), right: a };
        product.subtract_from(a, [end, n], |row| row / BLOCK * BLOCK);
    });
    info.get()
}

/// `op(a) x = b`, or `x op(a) = b`.
#[derive(Clone, Copy)]
pub struct System {
    pub is_left: bool,
    pub is_lower: bool,
    pub transposes: bool,
    pub conjugates: bool,
    pub has_unit_diagonal: bool,
}

pub fn solve_triangular(builder: &mut Builder<'_>, name: &str, a: Value, b: Value, system: System) -> Value {
    let batch = Batch::of(builder, b);
    batch.require(builder, name, a, &[if system.is_left { batch.rows } else { batch.columns }; 2]);
    batch.call(builder, "trsm", &[a, b], &[(&[batch.rows, batch.columns], batch.element)], |_, inputs, outputs| {
        // `x op(a) = b` is `op(a)ᵀ xᵀ = bᵀ`.
        let transposes = system.transposes == system.is_left;
        let a = inputs[0].transposed_if(transposes);
        let b = inputs[1].transposed_if(!system.is_left);
        let x = if system.is_left { outputs[0] } else { b.scratch(b.rows, b.columns) };
        x.copy_from(b);
        substitute(a, x, System { is_lower: system.is_lower != transposes, ..system });
        if !system.is_left {
            outputs[0].copy_from(x.transposed());
        }
    })[0]
}

/// Solves from the left, in place. `a` is transposed already.
fn substitute<'p>(a: Matrix<'p>, x: Matrix<'p>, system: System) {
    let (p, n) = (a.p, a.rows);
    let nth = |step: Num<'p>| if system.is_lower { step } else { n - 1 - step };
    let entry = |row, column| a.get(row, column).conj_if(system.conjugates);
    let whole = [p.index(0), x.columns];
    each_block(p, [p.index(0), n], block_for(p, n), |[first, end]| {
        p.each(first, end, |step| {
            let row = nth(step);
            p.each(first, step, |earlier| {
                let solved = nth(earlier);
                x.subtract_from_row(row, whole, entry(row, solved), |column| x.get(solved, column));
            });
            if !system.has_unit_diagonal {
                let diagonal = entry(row, row);
                p.each(0, x.columns, |column| x.set(row, column, x.get(row, column) / diagonal));
            }
        });
        let (solved, rest) =
            if system.is_lower { ([first, end], [end, n]) } else { ([n - end, n - first], [whole[0], n - end]) };
        Product { depth: solved, left: &entry, right: x }.subtract_from(x, rest, |_| whole[0]);
    });
}
