//! Powers and cube roots.

use std::f64::consts::{LN_2, LOG2_E};

use mlirc_dialects::Build;
use mlirc_dialects::arith::{FloatPredicate, IntPredicate};
use mlirc_ir::Type;
use mlirc_transform::formula::Num;

use super::coefficients::{CBRT_32, CBRT_64, LN_2_WIDE_PARTS, reciprocal_factorials};
use super::logarithms::log_of_specials;
use super::pairs::Pair;
use super::steps::{Approximations, Split, at_most, by_width, scaled, split, split_any, upper_half};

/// The cube root of 2.
const CBRT_2: f64 = 1.259_921_049_894_873_2;

impl<'a, 'ir> Approximations<'_> {
    pub fn pow(self, base: Num<'a, 'ir>, power: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let size = base.abs();
        let magnitude = if base.ty().element() == Type::f32() {
            self.rough_pow(size.convert(Type::f64(), true), power.convert(Type::f64(), true)).convert(Type::f32(), true)
        } else {
            self.positive_pow(size, power)
        };
        let magnitude = magnitude.replace_if(size.equals(1.0), 1.0);
        let [is_whole, is_even] = [power, power * 0.5].map(|value| value.equals(value.floor()));
        let is_odd = is_whole.build(|builder, _| builder.cmpi(IntPredicate::Ugt, is_whole.value, is_even.value));
        let of_whole = magnitude.replace_if(is_odd, magnitude.copysign(base));
        let of_fraction = magnitude
            .replace_if(base.compare(FloatPredicate::Ult, 0.0), f64::NAN)
            .replace_if(size.equals(f64::INFINITY), magnitude);
        of_fraction.replace_if(is_whole, of_whole).replace_if(power.equals(0.0), 1.0)
    }

    /// `e^(y ln x)` in `f64`, good enough to round to `f32`.
    fn rough_pow(self, x: Num<'a, 'ir>, y: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let Split { mantissa, exponent, .. } = split(x);
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        let series = self.polynomial(s * s, &[1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 13.0].map(|odd| 2.0 / odd));
        let t = y * log_of_specials(x, self.mul_add(exponent, LN_2, series * s));
        // Beyond these limits the result rounds to zero or to infinity in `f32`.
        let t = at_most(t.replace_if(t.less_than(-110.0), -110.0), 100.0);
        let n = self.nearest(t, LOG2_E);
        let r = self.mul_add(n.float, -LN_2, t);
        scaled(self.polynomial(r, &reciprocal_factorials(9)), n.bits)
    }

    /// `e^(y ln x)`. An error in the exponent grows up to 745 times, so that has ten more bits than an `f64`.
    fn positive_pow(self, x: Num<'a, 'ir>, y: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let log = self.long_log(x);
        let t = self.exact_product(y, log_of_specials(x, log.high)).plus(y * log.low);
        let limit = Pair::exactly(x.constant(750.0).copysign(t.high));
        let (fraction, n) = self.exp_of_pair(t.replace_if(t.high.abs().greater_than(750.0), limit));
        self.ldexp(fraction + 1.0, n)
    }

    /// `ln m = 2s + s³ (2/3 + 2s²/5 + ...)`, where `s = (m - 1) / (m + 1)`.
    fn long_log(self, x: Num<'a, 'ir>) -> Pair<'a, 'ir> {
        let (mantissa, exponent) = split_any(x);
        let s = self.pair_quotient(Pair::exactly(mantissa - 1.0), Pair::ordered_sum(x.constant(1.0), mantissa));
        let square = self.pair_product(s, s);
        let series: Vec<f64> = (2..=12).map(|n| 2.0 / f64::from(2 * n + 1)).collect();
        let rest = self.polynomial(square.high, &series) * square.rounded();
        let factor = Pair::ordered_sum(x.constant(2.0 / 3.0), rest).plus(x.constant(f64::EPSILON / 6.0));
        let tail = self.pair_product(self.pair_product(square, s), factor);
        let [ln_2_high, ln_2_low] = LN_2_WIDE_PARTS;
        let head = Pair::ordered_sum(exponent * ln_2_high, s.high + s.high);
        let sum = Pair::ordered_sum(head.high, tail.high);
        let small = self.mul_add(exponent, ln_2_low, self.mul_add(s.low, 2.0, tail.low) + head.low + sum.low);
        Pair::ordered_sum(sum.high, small)
    }

    /// One step of Halley's method, which triples the right digits of a guess.
    pub fn cbrt(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let size = x.abs();
        let (mantissa, exponent) = split_any(size);
        let third = self.nearest(exponent, 1.0 / 3.0);
        let left = self.mul_add(third.float, -3.0, exponent);
        let by_left = |less: f64, more: f64| {
            x.constant(1.0).replace_if(left.less_than(0.0), less).replace_if(left.greater_than(0.0), more)
        };
        let reduced = mantissa * by_left(0.5, 2.0);
        let guess = self.polynomial(mantissa - 1.0, by_width(x, CBRT_32, CBRT_64)) * by_left(1.0 / CBRT_2, CBRT_2);
        // Its square is exact, so that cubes have exact roots.
        let guess = upper_half(guess);
        let excess = self.mul_add(guess * guess, guess, -reduced);
        let root = guess - guess * excess / self.mul_add(reduced, 3.0, excess + excess);
        let is_own_root = (size + size).compare(FloatPredicate::Ueq, size);
        scaled(root, third.bits).copysign(x).replace_if(is_own_root, x)
    }
}
