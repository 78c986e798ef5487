//! Special functions of real numbers. Poles and arguments outside a domain give what XLA gives.

use std::f64::consts::{PI, TAU};

use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::{Build, math};
use mlirc_ir::Type;
use mlirc_transform::formula::{Num, share};

use super::coefficients::*;

/// Asymptotic series are used from here on. Recurrences bring smaller arguments up.
const ASYMPTOTIC: f64 = 10.0;
/// `zeta` sums its terms one by one from a negative `q`, and gives NaN for one below this.
const LOWEST_Q: f64 = -1e6;

fn polynomial<'a, 'ir>(x: Num<'a, 'ir>, coefficients: &[f64]) -> Num<'a, 'ir> {
    let (&last, rest) = coefficients.split_last().expect("there is a coefficient");
    rest.iter().rev().fold(x.constant(last), |sum, &coefficient| sum * x + coefficient)
}

fn is_single(x: Num<'_, '_>) -> bool {
    x.ty() == Type::f32()
}

fn is_integer<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    x.floor().equals(x)
}

/// Zero or a negative integer.
fn is_pole<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    x.less_than(0.5) & is_integer(x)
}

fn reciprocal<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    x.constant(1.0) / x
}

/// Giles's method: polynomials in `w = -ln(1 - x²)`, and in its root for the tails.
pub(super) fn erf_inv<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let w = -((x.constant(1.0) - x) * (x + 1.0)).ln();
    let root = w.sqrt();
    let ratio = if is_single(x) {
        polynomial(root - 3.0, ERF_INV_FAR_32).replace_if(w.less_than(5.0), polynomial(w - 2.5, ERF_INV_NEAR_32))
    } else {
        polynomial(root - 5.0, ERF_INV_FAR_64)
            .replace_if(w.less_than(16.0), polynomial(root - 3.25, ERF_INV_MIDDLE_64))
            .replace_if(w.less_than(6.25), polynomial(w - 3.125, ERF_INV_NEAR_64))
    };
    ratio.replace_if(w.equals(f64::INFINITY), w) * x
}

/// A small argument is brought to within a half of 2, so that the zeros at 1 and 2 lose no accuracy.
pub(super) fn lgamma<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let is_reflected = x.less_than(-0.5);
    let y = x.replace_if(is_reflected, -x);
    let nearest = y.round_even();
    let t = y - nearest;
    let mut factors =
        y.replace_if(nearest.less_than(0.5), (y * (y + 1.0)).abs()).replace_if(nearest.greater_than(1.5), 1.0);
    for k in (2..ASYMPTOTIC as i32).map(f64::from) {
        factors = factors.replace_if(nearest.greater_than(k), factors * (t + k));
    }
    let is_large = y.greater_than(ASYMPTOTIC);
    let logarithm = factors.replace_if(is_large, y).ln();
    let near_two = t * polynomial(t, if is_single(x) { LGAMMA_32 } else { LGAMMA_64 });
    let small = near_two + logarithm.replace_if(nearest.less_than(1.5), -logarithm);

    let terms = if is_single(x) { 2 } else { 7 };
    let series: Vec<f64> =
        (1..=terms).zip(BERNOULLI).map(|(k, number)| number / f64::from(2 * k * (2 * k - 1))).collect();
    let inverse = reciprocal(y);
    let stirling =
        (y - 0.5) * (logarithm - 1.0) + (inverse * polynomial(inverse * inverse, &series) + (TAU.ln() - 1.0) / 2.0);

    let positive = small.replace_if(is_large, stirling);
    let reflected = -((t * PI).sin().abs() * (y * (1.0 / PI))).ln() - positive;
    // At a far pole both terms of the reflection are infinite.
    positive.replace_if(is_reflected, reflected).replace_if(x.is_infinite() | is_pole(x), f64::INFINITY)
}

pub(super) fn digamma<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let is_reflected = x.less_than(0.0);
    let y = x.replace_if(is_reflected, x.constant(1.0) - x);
    // The reciprocals of the recurrence are summed as one fraction.
    let (mut above, mut below) = (y.constant(1.0), y);
    for k in 1..ASYMPTOTIC as i32 {
        let next = y + f64::from(k);
        (above, below) = (above * next + below, below * next);
    }
    let is_small = y.less_than(ASYMPTOTIC);
    let large = y.replace_if(is_small, y + ASYMPTOTIC);
    let series: Vec<f64> = (1..=7).zip(BERNOULLI).map(|(k, number)| number / f64::from(2 * k)).collect();
    let inverse = reciprocal(large);
    let asymptotic = large.ln() - inverse * (inverse * polynomial(inverse * inverse, &series) + 0.5);
    let positive = asymptotic.replace_if(is_small, asymptotic - above / below);
    let reflected = positive - x.constant(PI) / ((x - x.round_even()) * PI).tan();
    positive.replace_if(is_reflected, reflected).replace_if(is_pole(x), f64::NAN)
}

/// Hurwitz's `Σ (q + k)^-s`: the first terms, and the Euler-Maclaurin formula for the rest.
pub(super) fn zeta<'a, 'ir>(s: Num<'a, 'ir>, q: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let is_negative = q.less_than(0.0) & q.greater_than(LOWEST_Q);
    let count = q.constant(ASYMPTOTIC).replace_if(is_negative, q.constant(ASYMPTOTIC) - q.floor());
    let (end, exponent) = (count.convert(Type::index(), true), -s);
    let head = q.build(|builder, ty| {
        let (zero, one, nothing) = (builder.index(0), builder.index(1), builder.zero(ty));
        builder.for_loop(zero, end.value, one, &[nothing], |builder, k, sum| {
            let shared = share(builder);
            let [k, sum, q, exponent] = [k, sum[0], q.value, exponent.value].map(|value| Num::new(&shared, value));
            vec![(sum + (q + k.convert(ty, true)).binary(math::PowF::def(), exponent)).value]
        })[0]
    });

    let a = q + count;
    let inverse = reciprocal(a);
    let (mut factor, mut factorial, mut series) = (s * inverse, 1.0, s.constant(0.5));
    for (k, number) in (1..).map(f64::from).zip(BERNOULLI) {
        factorial *= 2.0 * k * (2.0 * k - 1.0);
        series = series + factor * (number / factorial);
        factor = factor * ((s + (2.0 * k - 1.0)) * inverse) * ((s + 2.0 * k) * inverse);
    }
    let power = a.binary(math::PowF::def(), exponent + 1.0);
    let tail = (power * (reciprocal(s - 1.0) + series * inverse)).replace_if(power.equals(0.0), 0.0);
    let at_pole = s.constant(f64::NAN).replace_if(is_integer(s * 0.5), f64::INFINITY);
    (head + tail)
        .replace_if(q.less_than(LOWEST_Q + 1.0), f64::NAN)
        .replace_if(is_pole(q), at_pole)
        .replace_if(s.less_than(1.0), f64::NAN)
        .replace_if(s.equals(1.0), f64::INFINITY)
}

pub(super) fn polygamma<'a, 'ir>(n: Num<'a, 'ir>, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let size = lgamma(n + 1.0).exp().round_even() * zeta(n + 1.0, x);
    let derivative = size.replace_if(is_integer(n * 0.5), -size).replace_if(n.equals(0.0), digamma(x));
    derivative.replace_if(n.less_than(0.0) | n.floor().not_equals(n), f64::NAN)
}

/// `I₁(x) / e^|x|`.
pub(super) fn bessel_i1e<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let size = x.abs();
    let near = polynomial((size * 2.0 - 4.0) / (size + 4.0), BESSEL_NEAR_64) * (size / (size + 1.0));
    let far = polynomial(size.constant(16.0) / size - 1.0, BESSEL_FAR_64) / size.sqrt();
    near.replace_if(size.greater_than(8.0), far).copysign(x)
}
