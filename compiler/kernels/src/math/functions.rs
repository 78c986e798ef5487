//! The formula of each function. Coefficients in `f32` are minimax fits on the ranges named below, and those in `f64`
//! are Taylor's. An `f32` function that needs more precision inside works in `f64`.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E};

use mlirc_dialects::Build;
use mlirc_dialects::arith::{FloatPredicate, IntPredicate};
use mlirc_dialects::llvm::Ldexp;
use mlirc_dialects::math::Math;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, Target, Type};
use mlirc_transform::formula::{Num, Term};

/// `(e^r - 1 - r) / r²` for `|r| <= ln 2 / 2`.
const EXP: &[f64] = &[0.5, 0.166_665_2, 0.041_666_206, 0.008_368_880_5, 0.001_395_047_1];
/// `(ln(1 + f) - f + f² / 2) / f³` for `1 + f` from `1 / √2` to `√2`.
const LOG: &[f64] = &[
    0.333_333_16,
    -0.250_008_08,
    0.200_022_86,
    -0.166_245_95,
    0.141_812_2,
    -0.131_284_15,
    0.128_813_67,
    -0.078_601_33,
];
/// `erf x / x - 1` in `x²`, for `|x| <= 1`.
const ERF_NEAR: &[f64] =
    &[0.128_379_166, -0.376_126_26, 0.112_835_854, -0.026_853_811, 0.005_188_327_3, -0.000_801_019_2, 7.853_857e-5];
/// The eighth root of `erfc x` in `x - 1`, for `x` from 1 to 3.95, where `erf` rounds to 1.
const ERF_FAR: &[f64] =
    &[0.793_580_2, -0.261_780_08, -0.040_441_405, 0.018_629_517, 0.002_825_038, -0.001_570_707_3, 0.000_149_869_5];
/// `ln 2` as a part whose products with small integers are exact, and the rest.
const LN_2_PARTS: [f64; 2] = [0.693_359_375, LN_2 - 0.693_359_375];
/// The same in `f64`.
const LN_2_WIDE_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
/// π in two such parts, in `f64`.
const PI_PARTS: [f64; 2] = [3.141_592_651_605_606, 1.984_187_159_361_081e-9];
/// Past this, `sin` and `cos` go to the C library, which reduces exactly.
const LARGEST_ANGLE: f64 = 1_000_000.0;

/// The value for `f32` or for `f64`, whichever `x` is.
fn by_width<T>(x: Num<'_, '_>, single: T, double: T) -> T {
    if x.ty().element() == Type::f32() { single } else { double }
}

fn fraction_bits(x: Num<'_, '_>) -> i64 {
    by_width(x, 23, 52)
}

fn bits<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    x.bitcast(by_width(x, Type::i32(), Type::i64()))
}

/// A sum with this number has no fraction, and holds the other term, rounded, in its low bits.
fn shifter(x: Num<'_, '_>) -> f64 {
    1.5 * (1i64 << fraction_bits(x)) as f64
}

/// `x * 2^n`, where `2^n` is a normal number. Only the low bits of the integer `n` count.
fn scaled<'a, 'ir>(x: Num<'a, 'ir>, n: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let power = (n << fraction_bits(x)) + bits(x.constant(1.0));
    x * power.bitcast(x.ty().element())
}

/// NaN passes through.
fn at_most<'a, 'ir>(x: Num<'a, 'ir>, limit: f64) -> Num<'a, 'ir> {
    x.replace_if(x.greater_than(limit), limit)
}

/// A positive normal `x` as `(m, e)`, where `x = m * 2^e` and `m` is from `1 / √2` to `√2`.
fn split<'a, 'ir>(x: Num<'a, 'ir>) -> (Num<'a, 'ir>, Num<'a, 'ir>) {
    let float = x.ty().element();
    let x_bits = bits(x);
    let exponent = (x_bits - bits(x.constant(FRAC_1_SQRT_2))).shift_right_signed(fraction_bits(x));
    let mantissa = x_bits - (exponent << fraction_bits(x));
    let exponent = exponent.convert(Type::i32(), true);
    (mantissa.bitcast(float), exponent.convert(float, true))
}

/// The logarithm of anything but a positive finite `x`; else `finite`.
fn log_of_specials<'a, 'ir>(x: Num<'a, 'ir>, finite: Num<'a, 'ir>) -> Num<'a, 'ir> {
    finite
        .replace_if(x.equals(f64::INFINITY), x)
        .replace_if(x.equals(0.0), f64::NEG_INFINITY)
        .replace_if(x.compare(FloatPredicate::Ult, 0.0), f64::NAN)
}

/// A number rounded to an integer.
struct Rounded<'a, 'ir> {
    float: Num<'a, 'ir>,
    /// An integer that has it in its low bits.
    bits: Num<'a, 'ir>,
}

/// `e^x` as `(1 + r + r² * tail) * 2^n`.
struct ReducedExp<'a, 'ir> {
    r: Num<'a, 'ir>,
    tail: Num<'a, 'ir>,
    /// As in [`Rounded::bits`].
    n: Num<'a, 'ir>,
}

/// Builds the functions on `f32` or `f64` scalars or vectors, with the instructions that a target has.
#[derive(Clone, Copy)]
pub(super) struct Approximations<'t> {
    pub target: &'t Target,
}

impl<'a, 'ir> Approximations<'_> {
    fn mul_add(self, x: Num<'a, 'ir>, factor: impl Term, term: impl Term) -> Num<'a, 'ir> {
        if self.target.has_fma { x.fma(factor, term) } else { x * factor + term }
    }

    /// By Horner's rule. The constant term comes first.
    fn polynomial(self, x: Num<'a, 'ir>, coefficients: &[f64]) -> Num<'a, 'ir> {
        let (&highest, lower) = coefficients.split_last().expect("a polynomial has terms");
        lower.iter().rev().fold(x.constant(highest), |sum, &coefficient| self.mul_add(sum, x, coefficient))
    }

    /// The integer nearest to `x * scale`.
    fn nearest(self, x: Num<'a, 'ir>, scale: f64) -> Rounded<'a, 'ir> {
        let shifted = self.mul_add(x, scale, shifter(x));
        Rounded { float: shifted - shifter(x), bits: bits(shifted) }
    }

    /// Cody and Waite's range reduction: `x - n * c`, for a constant `c` that is given in two parts.
    fn reduce(self, x: Num<'a, 'ir>, n: Num<'a, 'ir>, parts: [f64; 2]) -> Num<'a, 'ir> {
        parts.into_iter().fold(x, |rest, part| self.mul_add(n, -part, rest))
    }

    fn reduce_exp(self, x: Num<'a, 'ir>) -> ReducedExp<'a, 'ir> {
        let n = self.nearest(x, LOG2_E);
        let r = self.reduce(x, n.float, by_width(x, LN_2_PARTS, LN_2_WIDE_PARTS));
        let series = reciprocal_factorials(14);
        ReducedExp { r, tail: self.polynomial(r, by_width(x, EXP, &series[2..])), n: n.bits }
    }

    pub fn exp(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        // A product that underflows is slow on some processors, and masked scores are all down there.
        let vanishes = x.less_than(by_width(x, -104.0, -746.0));
        let x = at_most(x.replace_if(vanishes, 0.0), by_width(x, 89.0, 710.0));
        let ReducedExp { r, tail, n } = self.reduce_exp(x);
        let slope = self.mul_add(tail, r, 1.0);
        let mantissa = self.mul_add(slope, r, 1.0);
        self.ldexp(mantissa, n).replace_if(vanishes, 0.0)
    }

    pub fn exp_of_negative(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        // Here the exponent field of the power of two is 0, and so is the power.
        let least = by_width(x, -88.0, -709.0);
        let ReducedExp { r, tail, n } = self.reduce_exp(x.replace_if(x.less_than(least), least));
        let slope = self.mul_add(tail, r, 1.0);
        scaled(self.mul_add(slope, r, 1.0), n)
    }

    /// As [`scaled`], but it reaches subnormal numbers and infinity. Both ways round once, and so give the same bits.
    fn ldexp(self, x: Num<'a, 'ir>, n: Num<'a, 'ir>) -> Num<'a, 'ir> {
        if self.target.has_vector_scale && x.ty().element() == Type::f32() && x.ty().is_vector() {
            return x.binary(Ldexp::def(), n - bits(x.constant(shifter(x))));
        }
        let half = n >> 1i64;
        let rest = n - half;
        scaled(scaled(x, half), rest)
    }

    pub fn log(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let smallest_normal = by_width(x, f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE);
        let is_subnormal = x.less_than(smallest_normal);
        let places = fraction_bits(x);
        let scale = x.constant(1.0).replace_if(is_subnormal, (1i64 << places) as f64);
        let shift = x.constant(0.0).replace_if(is_subnormal, places as f64);
        let (mantissa, exponent) = split(x * scale);
        let f = mantissa - 1.0;
        let exponent = exponent - shift;
        // ln(1 + f) = f + a * b
        let (a, b) = if x.ty().element() == Type::f32() {
            (self.mul_add(self.polynomial(f, LOG), f, -0.5), f * f)
        } else {
            let s = f / (f + 2.0);
            let square = s * s;
            let negated = -f;
            let series: Vec<f64> = (1..=10).map(|n| 2.0 / f64::from(2 * n + 1)).collect();
            (self.mul_add(self.polynomial(square, &series), square, negated), s)
        };
        let [ln_2_high, ln_2_low] = by_width(x, LN_2_PARTS, LN_2_WIDE_PARTS);
        let small = self.mul_add(a, b, exponent * ln_2_low);
        log_of_specials(x, self.mul_add(exponent, ln_2_high, small + f))
    }

    /// `m / (m + 2)`, where `m = e^2x - 1`.
    pub fn tanh(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let size = at_most(x.abs(), by_width(x, 10.0, 20.0));
        let ReducedExp { r, tail, n } = self.reduce_exp(size + size);
        let square = r * r;
        let power = scaled(x.constant(1.0), n);
        let fraction = self.mul_add(tail, square, r);
        let m = self.mul_add(fraction, power, power - 1.0);
        (m / (m + 2.0)).copysign(x)
    }

    pub fn erf(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let size = x.abs();
        let near = self.mul_add(self.polynomial(x * x, ERF_NEAR), size, size);
        let eighth_root = self.polynomial(at_most(size, 3.95) - 1.0, ERF_FAR);
        let fourth_root = eighth_root * eighth_root;
        let root = fourth_root * fourth_root;
        let far = self.mul_add(-root, root, 1.0);
        near.replace_if(size.greater_than(1.0), far).copysign(x)
    }

    /// `function` is `Sin` or `Cos`. Since `cos x = sin(x + π/2)`, either is `±sin r` for an `r` within π/2 of zero.
    pub fn sin_or_cos(self, x: Num<'a, 'ir>, function: Math) -> Num<'a, 'ir> {
        let phase = if function == Math::Cos { 0.5 } else { 0.0 };
        let angle = x.convert(Type::f64(), true);
        let half_turns = self.nearest(self.mul_add(angle, FRAC_1_PI, phase), 1.0);
        let r = self.reduce(angle, half_turns.float - phase, PI_PARTS);
        let odd_terms = reciprocal_factorials(14).into_iter().skip(1).step_by(2);
        let series: Vec<f64> = odd_terms.zip([1.0, -1.0].repeat(4)).map(|(term, sign)| term * sign).collect();
        let sine = self.polynomial(r * r, &series) * r;
        let sign = half_turns.bits << 63i64;
        let result = (bits(sine) ^ sign).bitcast(Type::f64()).convert(Type::f32(), true).value;
        let is_large = x.abs().greater_than(LARGEST_ANGLE).value;
        x.build(|builder, ty| {
            let any_large =
                if ty.is_vector() { builder.reduction(CombiningKind::Or, is_large, None, true) } else { is_large };
            let by_library = |builder: &mut Builder<'_>| {
                let exact = builder.simple(function.def(), &[x.value], ty);
                vec![builder.select(is_large, exact, result)]
            };
            builder.if_else(any_large, by_library, |_| vec![result])[0]
        })
    }

    pub fn pow(self, base: Num<'a, 'ir>, power: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let size = base.abs();
        let wide = self.positive_pow(size.convert(Type::f64(), true), power.convert(Type::f64(), true));
        let magnitude = wide.convert(Type::f32(), true).replace_if(size.equals(1.0), 1.0);
        let [is_whole, is_even] = [power, power * 0.5].map(|value| value.equals(value.floor()));
        let is_odd = is_whole.build(|builder, _| builder.cmpi(IntPredicate::Ugt, is_whole.value, is_even.value));
        let of_whole = magnitude.replace_if(is_odd, magnitude.copysign(base));
        let of_fraction = magnitude
            .replace_if(base.compare(FloatPredicate::Ult, 0.0), f64::NAN)
            .replace_if(size.equals(f64::INFINITY), magnitude);
        of_fraction.replace_if(is_whole, of_whole).replace_if(power.equals(0.0), 1.0)
    }

    /// `e^(y ln x)` in `f64`, good enough to round to `f32`.
    fn positive_pow(self, x: Num<'a, 'ir>, y: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let (mantissa, exponent) = split(x);
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        let series = self.polynomial(s * s, &[1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 13.0].map(|odd| 2.0 / odd));
        let t = y * log_of_specials(x, self.mul_add(exponent, LN_2, series * s));
        // Beyond these limits the result rounds to zero or to infinity in `f32`.
        let t = at_most(t.replace_if(t.less_than(-110.0), -110.0), 100.0);
        let n = self.nearest(t, LOG2_E);
        let r = self.mul_add(n.float, -LN_2, t);
        scaled(self.polynomial(r, &reciprocal_factorials(9)), n.bits)
    }
}

fn reciprocal_factorials(count: u32) -> Vec<f64> {
    (0..count).map(|n| 1.0 / (1..=n).map(f64::from).product::<f64>()).collect()
}
