//! `erf` and `erfc`. The tail follows Shepherd and Laframboise: `(1 + 2x) e^(x²) erfc x` is close to a constant.

use mlirc_ir::Type;
use mlirc_transform::formula::Num;

use super::coefficients::{ERF_FAR_32, ERF_FAR_64, ERF_NEAR_32, ERF_NEAR_64, ERFC_32, ERFC_64};
use super::pairs::Pair;
use super::steps::{Approximations, at_most, by_width};

impl<'a, 'ir> Approximations<'_> {
    /// `erf x` up to 1.
    fn near_erf(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        self.mul_add(self.polynomial(x * x, by_width(x, ERF_NEAR_32, ERF_NEAR_64)), x, x)
    }

    pub fn erf(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let size = x.abs();
        let near = self.near_erf(size);
        let far = if x.ty().element() == Type::f32() {
            let eighth_root = self.polynomial(at_most(size, 3.95) - 1.0, ERF_FAR_32);
            let fourth_root = eighth_root * eighth_root;
            let root = fourth_root * fourth_root;
            self.mul_add(-root, root, 1.0)
        } else {
            x.constant(1.0) - self.rough_tail(at_most(size, 6.0), ERF_FAR_64)
        };
        near.replace_if(size.greater_than(1.0), far).copysign(x)
    }

    pub fn erfc(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let tail = if x.ty().element() == Type::f32() {
            self.rough_tail(at_most(x.abs(), 10.5).convert(Type::f64(), true), ERFC_32).convert(Type::f32(), true)
        } else {
            let size = at_most(x.abs(), 27.5);
            self.tail(size).replace_if(size.less_than(0.45), x.constant(1.0) - self.near_erf(size))
        };
        tail.replace_if(x.less_than(0.0), x.constant(2.0) - tail)
    }

    /// `erfc x` for an `f64` that is not negative, with the rounding errors of the plain formula.
    fn rough_tail(self, x: Num<'a, 'ir>, coefficients: &[f64]) -> Num<'a, 'ir> {
        let level = self.polynomial((x - 4.0) / (x + 4.0), coefficients) + 1.0;
        self.exp_of_negative(-(x * x)) * level / self.mul_add(x, 2.0, 1.0)
    }

    /// The same without most of those errors.
    fn tail(self, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let [one, four] = [1.0, 4.0].map(|number| x.constant(number));
        let t = self.pair_quotient(Pair::sum(x, -four), Pair::sum(x, four)).rounded();
        let level = self.polynomial(t, ERFC_64);
        let (fraction, n) = self.exp_of_pair(self.exact_product(x, -x));
        let above = Pair::ordered_sum(one, level);
        let above = Pair::ordered_sum(above.high, self.mul_add(above.high, fraction, above.low));
        self.ldexp(self.pair_quotient(above, Pair::sum(one, x + x)).rounded(), n)
    }
}
