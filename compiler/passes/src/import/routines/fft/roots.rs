//! Tables of roots of unity.

use std::f64::consts::FRAC_PI_2;

use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, arith, complex};
use mlirc_ir::{Attr, Builder, Dense, Type, Value};
use mlirc_transform::formula::{Num, share};

use crate::import::build::tabulate;
use crate::import::routines::scalar::Scalar;

/// A longer table is computed at run time, so that it takes no room in the binary.
const LONGEST_CONSTANT: i64 = 1 << 16;

#[derive(Clone, Copy)]
pub(super) enum Exponents {
    /// Element `k` has the exponent `k`.
    Plain,
    /// It has the square of its distance from element 0, around either end.
    SquaredDistance,
}

/// `count` powers of `exp(-2πi / order)`.
pub(super) fn roots_of_unity(
    builder: &mut Builder<'_>,
    part: Type,
    count: i64,
    order: i64,
    exponents: Exponents,
) -> Value {
    let ty = Type::tensor(&[count], Type::complex(part));
    if count <= LONGEST_CONSTANT {
        return constant(builder, part, powers(count, order, exponents));
    }
    // Each is the product of two from short tables, for the high and the low bits of its exponent.
    let low_bits = i64::from(order.ilog2() / 2);
    let [high, low] = [(1 << low_bits, (order >> low_bits) + 1), (1, 1 << low_bits)]
        .map(|(step, length)| constant(builder, Type::f64(), (0..length).map(|k| root(k * step, order)).collect()));
    tabulate(builder, &[count.into()], ty, |builder, at| {
        let parts = {
            let shared = share(builder);
            let mut exponent = Num::new(&shared, at[0]).convert(Type::i64(), true);
            if let Exponents::SquaredDistance = exponents {
                let distance = exponent.min(exponent.constant(count) - exponent);
                exponent = (distance * distance).binary(arith::RemSI::def(), order);
            }
            let [a, b] = [(high, exponent >> low_bits), (low, exponent & ((1 << low_bits) - 1))].map(|(table, at)| {
                let at = at.convert(Type::index(), true);
                Scalar::from(at.build(|builder, _| builder.tensor_extract(table, &[at.value])))
            });
            let product = a * b;
            [product.re, product.imaginary()].map(|half| half.convert(part, true).value)
        };
        builder.simple(complex::Create::def(), &parts, ty.element())
    })
}

/// The transform of the table of [`Exponents::SquaredDistance`], unless it is too long for a constant.
pub(super) fn constant_chirp_spectrum(builder: &mut Builder<'_>, part: Type, count: i64, order: i64) -> Option<Value> {
    (count <= LONGEST_CONSTANT)
        .then(|| constant(builder, part, spectrum(&powers(count, order, Exponents::SquaredDistance))))
}

fn powers(count: i64, order: i64, exponents: Exponents) -> Vec<[f64; 2]> {
    let exponent = |k: i64| match exponents {
        Exponents::Plain => k,
        Exponents::SquaredDistance => k.min(count - k).pow(2) % order,
    };
    (0..count).map(|k| root(exponent(k), order)).collect()
}

fn constant(builder: &mut Builder<'_>, part: Type, numbers: Vec<[f64; 2]>) -> Value {
    let ty = Type::tensor(&[numbers.len() as i64], Type::complex(part));
    let floats = numbers.into_iter().flatten();
    let bytes: Vec<u8> = if part == Type::f32() {
        floats.flat_map(|float| (float as f32).to_le_bytes()).collect()
    } else {
        floats.flat_map(f64::to_le_bytes).collect()
    };
    builder.literal(Attr::dense(Dense::new(ty, bytes)))
}

/// Cooley and Tukey's recursion, for a length whose odd part is small.
fn spectrum(signal: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let length = signal.len();
    if length == 1 {
        return signal.to_vec();
    }
    let radix = if length.is_multiple_of(2) { 2 } else { length };
    let parts: Vec<Vec<[f64; 2]>> =
        (0..radix).map(|first| spectrum(&Vec::from_iter(signal[first..].iter().copied().step_by(radix)))).collect();
    let element = |k: usize| {
        (1..radix).fold(parts[0][k % (length / radix)], |[re, im], number| {
            let [a, b] = parts[number][k % (length / radix)];
            let [c, d] = root((number * k % length) as i64, length as i64);
            [re + (a * c - b * d), im + (a * d + b * c)]
        })
    };
    (0..length).map(element).collect()
}

/// The parts of `exp(-2πi exponent / order)`. Whole quarter turns are taken off exactly.
pub(super) fn root(exponent: i64, order: i64) -> [f64; 2] {
    let quarters = (8 * exponent + order) / (2 * order);
    let (sin, cos) = ((4 * exponent - quarters * order) as f64 / order as f64 * FRAC_PI_2).sin_cos();
    match quarters % 4 {
        0 => [cos, -sin],
        1 => [-sin, -cos],
        2 => [-cos, sin],
        _ => [sin, cos],
    }
}
