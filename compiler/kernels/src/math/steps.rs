//! The steps that the functions share: polynomials, rounding, and work on the bits of a float.

use std::f64::consts::FRAC_1_SQRT_2;

use mlirc_dialects::llvm::Ldexp;
use mlirc_ir::{Target, Type};
use mlirc_transform::formula::{Num, Term};

/// The value for `f32` or for `f64`, whichever `x` is.
pub fn by_width<T>(x: Num<'_, '_>, single: T, double: T) -> T {
    if x.ty().element() == Type::f32() { single } else { double }
}

pub fn fraction_bits(x: Num<'_, '_>) -> i64 {
    by_width(x, 23, 52)
}

pub fn bits<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    x.bitcast(by_width(x, Type::i32(), Type::i64()))
}

/// A sum with this number has no fraction, and holds the other term, rounded, in its low bits.
pub fn shifter(x: Num<'_, '_>) -> f64 {
    1.5 * (1i64 << fraction_bits(x)) as f64
}

/// `x * 2^n`, where `2^n` is a normal number. Only the low bits of the integer `n` count.
pub fn scaled<'a, 'ir>(x: Num<'a, 'ir>, n: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let power = (n << fraction_bits(x)) + bits(x.constant(1.0));
    x * power.bitcast(x.ty().element())
}

/// NaN passes through.
pub fn at_most<'a, 'ir>(x: Num<'a, 'ir>, limit: f64) -> Num<'a, 'ir> {
    x.replace_if(x.greater_than(limit), limit)
}

/// The bits of a number, without the less significant half of them. The product of two such is exact.
pub fn upper_half<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    (bits(x) & (-1i64 << by_width(x, 12, 27))).bitcast(x.ty().element())
}

/// `result`, but `x` itself where that is so small that an odd function with a slope of 1 rounds to it.
pub fn keeping_tiny<'a, 'ir>(x: Num<'a, 'ir>, result: Num<'a, 'ir>) -> Num<'a, 'ir> {
    result.replace_if(x.abs().less_than(1e-30), x)
}

/// A number as `mantissa * 2^exponent`, with a mantissa from `1 / √2` to `√2`.
pub struct Split<'a, 'ir> {
    pub mantissa: Num<'a, 'ir>,
    pub exponent: Num<'a, 'ir>,
    /// The exponent as an integer.
    pub places: Num<'a, 'ir>,
}

/// For a positive normal `x`.
pub fn split<'a, 'ir>(x: Num<'a, 'ir>) -> Split<'a, 'ir> {
    let float = x.ty().element();
    let x_bits = bits(x);
    let places = (x_bits - bits(x.constant(FRAC_1_SQRT_2))).shift_right_signed(fraction_bits(x));
    let mantissa = (x_bits - (places << fraction_bits(x))).bitcast(float);
    Split { mantissa, exponent: places.convert(Type::i32(), true).convert(float, true), places }
}

/// The mantissa and the exponent of a positive `x` that may be subnormal.
pub fn split_any<'a, 'ir>(x: Num<'a, 'ir>) -> (Num<'a, 'ir>, Num<'a, 'ir>) {
    let is_subnormal = x.less_than(by_width(x, f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE));
    let places = fraction_bits(x);
    let scale = x.constant(1.0).replace_if(is_subnormal, (1i64 << places) as f64);
    let shift = x.constant(0.0).replace_if(is_subnormal, places as f64);
    let Split { mantissa, exponent, .. } = split(x * scale);
    (mantissa, exponent - shift)
}

/// A number rounded to an integer.
pub struct Rounded<'a, 'ir> {
    pub float: Num<'a, 'ir>,
    /// An integer that has it in its low bits.
    pub bits: Num<'a, 'ir>,
}

/// Builds the functions on `f32` or `f64` scalars or vectors, with the instructions that a target has.
#[derive(Clone, Copy)]
pub struct Approximations<'t> {
    pub target: &'t Target,
}

impl<'a, 'ir> Approximations<'_> {
    pub fn mul_add(self, x: Num<'a, 'ir>, factor: impl Term, term: impl Term) -> Num<'a, 'ir> {
        if self.target.has_fma { x.fma(factor, term) } else { x * factor + term }
    }

    /// By Horner's rule. The constant term comes first.
    pub fn polynomial(self, x: Num<'a, 'ir>, coefficients: &[f64]) -> Num<'a, 'ir> {
        let (&highest, lower) = coefficients.split_last().expect("a polynomial has terms");
        lower.iter().rev().fold(x.constant(highest), |sum, &coefficient| self.mul_add(sum, x, coefficient))
    }

    /// The integer nearest to `x * scale`.
    pub fn nearest(self, x: Num<'a, 'ir>, scale: f64) -> Rounded<'a, 'ir> {
        let shifted = self.mul_add(x, scale, shifter(x));
        Rounded { float: shifted - shifter(x), bits: bits(shifted) }
    }

    /// Cody and Waite's range reduction: `x - n * c`, for a constant `c` that is given in two parts.
    pub fn reduce(self, x: Num<'a, 'ir>, n: Num<'a, 'ir>, parts: [f64; 2]) -> Num<'a, 'ir> {
        parts.into_iter().fold(x, |rest, part| self.mul_add(n, -part, rest))
    }

    /// As [`scaled`], but it reaches subnormal numbers and infinity. Both ways round once, and so give the same bits.
    pub fn ldexp(self, x: Num<'a, 'ir>, n: Num<'a, 'ir>) -> Num<'a, 'ir> {
        if self.target.has_vector_scale && x.ty().element() == Type::f32() && x.ty().is_vector() {
            return x.binary(Ldexp::def(), n - bits(x.constant(shifter(x))));
        }
        let half = n >> 1i64;
        let rest = n - half;
        scaled(scaled(x, half), rest)
    }
}
