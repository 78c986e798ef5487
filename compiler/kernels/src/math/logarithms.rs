//! Logarithms, and the inverse hyperbolic functions, which are logarithms too.

use mlirc_dialects::arith::FloatPredicate;
use mlirc_transform::formula::Num;

use super::coefficients::{LN_2_PARTS, LN_2_WIDE_PARTS, LOG_32, LOG2_E_PARTS, LOG10_2_PARTS, LOG10_E_PARTS};
use super::pairs::Pair;
use super::steps::{Approximations, Split, by_width, keeping_tiny, scaled, split, split_any, upper_half};

/// From here on, `√(x² ± 1)` rounds to `x`.
const LARGE: f64 = (1 << 28) as f64;

/// The logarithm of anything but a positive finite `x`; else `finite`.
pub fn log_of_specials<'a, 'ir>(x: Num<'a, 'ir>, finite: Num<'a, 'ir>) -> Num<'a, 'ir> {
    finite
        .replace_if(x.equals(f64::INFINITY), x)
        .replace_if(x.equals(0.0), f64::NEG_INFINITY)
        .replace_if(x.compare(FloatPredicate::Ult, 0.0), f64::NAN)
}

impl<'a, 'ir> Approximations<'_> {
    /// `a` and `b` of `ln(1 + f) = f + a * b`.
    fn log_tail(self, f: Num<'a, 'ir>) -> (Num<'a, 'ir>, Num<'a, 'ir>) {
        if by_width(f, true, false) {
            return (self.mul_add(self.polynomial(f, LOG_32), f, -0.5), f * f);
        }
        let s = f / (f + 2.0);
        let square = s * s;
        let series: Vec<f64> = (1..=10).map(|n| 2.0 / f64::from(2 * n + 1)).collect();
        (self.mul_add(self.polynomial(square, &series), square, -f), s)
    }

    /// `ln(1 + f) + exponent * ln 2`, and a tiny `correction`.
    fn log_of_parts(self, f: Num<'a, 'ir>, exponent: Num<'a, 'ir>, correction: Option<Num<'a, 'ir>>) -> Num<'a, 'ir> {
        let (a, b) = self.log_tail(f);
        let [ln_2_high, ln_2_low] = by_width(f, LN_2_PARTS, LN_2_WIDE_PARTS);
        let tiny = correction.map_or_else(|| exponent * ln_2_low, |term| self.mul_add(exponent, ln_2_low, term));
        self.mul_add(exponent, ln_2_high, self.mul_add(a, b, tiny) + f)
    }

    pub fn log(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let (mantissa, exponent) = split_any(x);
        log_of_specials(x, self.log_of_parts(mantissa - 1.0, exponent, None))
    }

    pub fn log2(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        self.log_to_base(x, LOG2_E_PARTS, [1.0, 0.0])
    }

    pub fn log10(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        self.log_to_base(x, LOG10_E_PARTS, LOG10_2_PARTS)
    }

    /// Given the logarithms of e and of 2. The largest two terms are exact products.
    fn log_to_base(self, x: Num<'a, 'ir>, of_e: [f64; 2], of_two: [f64; 2]) -> Num<'a, 'ir> {
        let (mantissa, exponent) = split_any(x);
        let f = mantissa - 1.0;
        let (a, b) = self.log_tail(f);
        let upper = upper_half(f);
        let rest = self.mul_add(a, b, f - upper);
        let small = self.mul_add(rest, of_e[0] + of_e[1], self.mul_add(upper, of_e[1], exponent * of_two[1]));
        let sum = Pair::ordered_sum(exponent * of_two[0], upper * of_e[0]);
        log_of_specials(x, sum.plus(small).rounded())
    }

    /// `ln(1 + x + low) + doublings * ln 2`. What rounding takes from `1 + x` is put back by the derivative.
    fn log_of_one_plus(
        self,
        x: Num<'a, 'ir>,
        low: Option<Num<'a, 'ir>>,
        doublings: Option<Num<'a, 'ir>>,
    ) -> Num<'a, 'ir> {
        let sum = x + 1.0;
        let lost = x - (sum - 1.0);
        let lost = low.map_or(lost, |low| lost + low);
        let Split { mantissa, exponent, places } = split(sum);
        let f = mantissa - 1.0;
        let reciprocal = self.mul_add(f, f - 1.0, 1.0);
        let correction = scaled(lost, places.constant(0i64) - places.min(60i64)) * reciprocal;
        let exponent = doublings.map_or(exponent, |doublings| exponent + doublings);
        log_of_specials(sum, self.log_of_parts(f, exponent, Some(correction)))
    }

    pub fn log1p(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        self.log_of_one_plus(x, None, None).replace_if(x.equals(0.0), x)
    }

    /// `ln(1 + excess)`, but `ln 2x` for a large `x`, whose square may overflow.
    fn log_of_root_sum(self, x: Num<'a, 'ir>, excess: Pair<'a, 'ir>) -> Num<'a, 'ir> {
        let is_large = x.greater_than(LARGE);
        let excess = excess.replace_if(is_large, Pair::exactly(x - 1.0));
        self.log_of_one_plus(excess.high, Some(excess.low), Some(x.constant(0.0).replace_if(is_large, 1.0)))
    }

    pub fn asinh(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let size = x.abs();
        let square = size * size;
        let excess = Pair::ordered_sum(size, square / ((square + 1.0).sqrt() + 1.0));
        self.log_of_root_sum(size, excess).copysign(x)
    }

    pub fn acosh(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let above = x - 1.0;
        let excess = Pair::ordered_sum(self.mul_add(above, above, above + above).sqrt(), above);
        self.log_of_root_sum(x, excess).replace_if(x.less_than(1.0), f64::NAN)
    }

    /// Half of `ln(1 + 2x / (1 - x))`. For a small `x` that quotient is `2x` and a remainder.
    pub fn atanh(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let size = x.abs();
        let twice = size + size;
        let is_small = size.less_than(0.5);
        let quotient = twice.replace_if(is_small, twice * size) / (x.constant(1.0) - size);
        let excess = Pair::ordered_sum(x.constant(0.0).replace_if(is_small, twice), quotient);
        keeping_tiny(x, (self.log_of_one_plus(excess.high, Some(excess.low), None) * 0.5).copysign(x))
    }
}
