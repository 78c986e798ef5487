//! Tables of roots of unity.

use std::f64::consts::{FRAC_PI_2, TAU};

use mlirc_dialects::{Build, arith, complex};
use mlirc_ir::{Attr, Builder, Dense, Type, Value};
use mlirc_transform::formula::{Num, share};

use crate::import::build::tabulate;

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
        let mut bytes = Vec::new();
        for k in 0..count {
            let exponent = match exponents {
                Exponents::Plain => k,
                Exponents::SquaredDistance => k.min(count - k).pow(2) % order,
            };
            for number in root(exponent, order) {
                if part == Type::f32() {
                    bytes.extend((number as f32).to_le_bytes());
                } else {
                    bytes.extend(number.to_le_bytes());
                }
            }
        }
        return builder.literal(Attr::dense(Dense::new(ty, bytes)));
    }
    tabulate(builder, &[count.into()], ty, |builder, at| {
        let parts = {
            let shared = share(builder);
            let mut exponent = Num::new(&shared, at[0]).convert(Type::i64(), true);
            if let Exponents::SquaredDistance = exponents {
                let distance = exponent.min(exponent.constant(count) - exponent);
                exponent = (distance * distance).binary(arith::RemSI::def(), order);
            }
            let nearest = exponent.replace_if(exponent.greater_than(order / 2), exponent - order);
            let angle = nearest.convert(Type::f64(), true) * (-TAU / order as f64);
            [angle.cos(), angle.sin()].map(|wave| wave.convert(part, true).value)
        };
        builder.simple(complex::Create::def(), &parts, ty.element())
    })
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
