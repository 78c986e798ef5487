//! Exponentials and hyperbolic functions. Each takes a power of two out of its result, and leaves a short series.

use std::f64::consts::{LN_2, LOG2_E};

use mlirc_dialects::math::Math;
use mlirc_transform::formula::Num;

use super::coefficients::{EXP_32, LN_2_PARTS, LN_2_WIDE_PARTS, reciprocal_factorials};
use super::pairs::Pair;
use super::steps::{Approximations, at_most, bits, by_width, keeping_tiny, scaled, shifter};

/// `e^x` as `(1 + r + r² * tail) * 2^n`.
struct ReducedExp<'a, 'ir> {
    r: Num<'a, 'ir>,
    tail: Num<'a, 'ir>,
    /// An integer that has `n` in its low bits.
    n: Num<'a, 'ir>,
}

impl<'a, 'ir> Approximations<'_> {
    fn reduce_exp(self, x: Num<'a, 'ir>) -> ReducedExp<'a, 'ir> {
        let n = self.nearest(x, LOG2_E);
        let r = self.reduce(x, n.float, by_width(x, LN_2_PARTS, LN_2_WIDE_PARTS));
        ReducedExp { r, tail: self.exp_tail(r), n: n.bits }
    }

    fn exp_tail(self, r: Num<'a, 'ir>) -> Num<'a, 'ir> {
        self.polynomial(r, by_width(r, EXP_32, &reciprocal_factorials(14)[2..]))
    }

    /// `r` and `n` of `x = r + n ln 2`, without rounding `r`.
    fn reduce_exactly(self, x: Num<'a, 'ir>) -> (Pair<'a, 'ir>, Num<'a, 'ir>) {
        let n = self.nearest(x, LOG2_E);
        let [ln_2_high, ln_2_low] = by_width(x, LN_2_PARTS, LN_2_WIDE_PARTS);
        (Pair { high: self.mul_add(n.float, -ln_2_high, x), low: n.float * -ln_2_low }, n.bits)
    }

    /// `e^r - 1`, as `r.high` and the rest.
    fn small_expm1(self, r: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
        let whole = r.rounded();
        let tail = self.polynomial(whole, &reciprocal_factorials(by_width(whole, 9, 14))[2..]);
        Pair { low: self.mul_add(whole * whole, tail, r.low), ..r }
    }

    /// `u` and `n` of `e^x = (1 + u) * 2^n`, where `n` is as [`Self::ldexp`] takes it.
    pub fn exp_of_pair(self, x: Pair<'a, 'ir>) -> (Num<'a, 'ir>, Num<'a, 'ir>) {
        let (r, n) = self.reduce_exactly(x.high);
        (self.small_expm1(r.plus(x.low)).rounded(), n)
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

    pub fn exp2(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let vanishes = x.less_than(by_width(x, -151.0, -1076.0));
        let x = at_most(x.replace_if(vanishes, 0.0), by_width(x, 129.0, 1025.0));
        let n = self.nearest(x, 1.0);
        let r = (x - n.float) * LN_2;
        let mantissa = self.mul_add(r * r, self.exp_tail(r), r) + 1.0;
        self.ldexp(mantissa, n.bits).replace_if(vanishes, 0.0)
    }

    /// Half the result is computed, since `2^n` may overflow where the result does not.
    pub fn expm1(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let clamped = at_most(x.replace_if(x.less_than(-40.0), -40.0), by_width(x, 89.0, 710.0));
        let (r, n) = self.reduce_exactly(clamped);
        let fraction = self.small_expm1(r);
        let power = scaled(x.constant(1.0), n - 1i64);
        let half = self.mul_add(fraction.low, power, self.mul_add(fraction.high, power, power - 0.5));
        keeping_tiny(x, half + half)
    }

    /// `function` is `Sinh` or `Cosh`. By the addition theorem, on `n ln 2 + r`; again half the result is computed.
    pub fn sinh_or_cosh(self, x: Num<'a, 'ir>, function: Math) -> Num<'a, 'ir> {
        let (r, n) = self.reduce_exactly(at_most(x.abs(), by_width(x, 89.5, 710.5)));
        let n = n - bits(x.constant(shifter(x)));
        let rising = scaled(x.constant(1.0), n - 2i64);
        let falling = scaled(x.constant(1.0), n.constant(-2i64) - n.min(60i64));
        let whole = r.rounded();
        let square = whole * whole;
        let series = reciprocal_factorials(by_width(x, 9, 15));
        let [even, odd] = [2, 3].map(|first| {
            let coefficients: Vec<f64> = series[first..].iter().copied().step_by(2).collect();
            self.polynomial(square, &coefficients) * square
        });
        let odd = self.mul_add(odd, whole, r.low);
        let (difference, sum) = (rising - falling, rising + falling);
        let (value, slope) = if function == Math::Sinh { (difference, sum) } else { (sum, difference) };
        let half = self.mul_add(slope, r.high, value) + self.mul_add(slope, odd, value * even);
        if function == Math::Sinh { keeping_tiny(x, (half + half).copysign(x)) } else { half + half }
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
}
