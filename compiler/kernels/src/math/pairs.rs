//! Dekker's double-length arithmetic, for the few steps in which one rounding would cost too much.

use mlirc_transform::formula::Num;

use super::steps::{Approximations, upper_half};

/// The number `high + low`, where `low` is much the smaller.
#[derive(Clone, Copy)]
pub struct Pair<'a, 'ir> {
    pub high: Num<'a, 'ir>,
    pub low: Num<'a, 'ir>,
}

impl<'a, 'ir> Pair<'a, 'ir> {
    pub fn exactly(high: Num<'a, 'ir>) -> Self {
        Pair { high, low: high.constant(0.0) }
    }

    /// Exact unless `larger` is the smaller in magnitude, and not zero.
    pub fn ordered_sum(larger: Num<'a, 'ir>, smaller: Num<'a, 'ir>) -> Self {
        let high = larger + smaller;
        Pair { high, low: (larger - high) + smaller }
    }

    /// Exact for any two numbers.
    pub fn sum(a: Num<'a, 'ir>, b: Num<'a, 'ir>) -> Self {
        let high = a + b;
        let taken = high - a;
        Pair { high, low: (a - (high - taken)) + (b - taken) }
    }

    /// With a term of about the size of `low` added.
    pub fn plus(self, small: Num<'a, 'ir>) -> Self {
        Pair { low: self.low + small, ..self }
    }

    pub fn rounded(self) -> Num<'a, 'ir> {
        self.high + self.low
    }

    pub fn replace_if(self, condition: Num<'a, 'ir>, other: Self) -> Self {
        Pair { high: self.high.replace_if(condition, other.high), low: self.low.replace_if(condition, other.low) }
    }
}

impl<'a, 'ir> Approximations<'_> {
    pub fn exact_product(self, a: Num<'a, 'ir>, b: Num<'a, 'ir>) -> Pair<'a, 'ir> {
        let high = a * b;
        if self.target.has_fma {
            return Pair { high, low: a.fma(b, -high) };
        }
        let [a_upper, b_upper] = [a, b].map(upper_half);
        let (a_lower, b_lower) = (a - a_upper, b - b_upper);
        Pair { high, low: (a_upper * b_upper - high) + a_upper * b_lower + a_lower * b_upper + a_lower * b_lower }
    }

    pub fn pair_product(self, a: Pair<'a, 'ir>, b: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
        self.exact_product(a.high, b.high).plus(self.mul_add(a.high, b.low, a.low * b.high))
    }

    pub fn pair_quotient(self, a: Pair<'a, 'ir>, b: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
        let reciprocal = b.high.constant(1.0) / b.high;
        let high = a.high * reciprocal;
        let back = self.exact_product(high, b.high);
        let remainder = ((a.high - back.high) - back.low) + self.mul_add(-high, b.low, a.low);
        Pair { high, low: remainder * reciprocal }
    }
}
