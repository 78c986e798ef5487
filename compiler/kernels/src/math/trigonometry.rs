//! The circular functions and their inverses.

use std::f64::consts::{FRAC_1_PI, FRAC_2_PI};

use mlirc_dialects::Build;
use mlirc_dialects::arith::FloatPredicate;
use mlirc_dialects::math::Math;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, Type};
use mlirc_transform::formula::Num;

use super::coefficients::{
    ASIN_32, ASIN_64, ATAN_32, ATAN_64, COS_64, HALF_PI_PARTS, PI_PARTS, QUARTER_PI_32, QUARTER_PI_64, SIN_64,
    reciprocal_factorials,
};
use super::pairs::Pair;
use super::steps::{Approximations, bits, by_width};

/// Past this, an angle goes to the C library, which reduces exactly.
const LARGEST_ANGLE: f64 = 1_000_000.0;

/// An angle as `r + quarters * π / 2`, with the sine and cosine of `r`. Their low parts are not yet tiny.
struct Quadrant<'a, 'ir> {
    sine: Pair<'a, 'ir>,
    cosine: Pair<'a, 'ir>,
    /// An integer that has them in its low bits.
    quarters: Num<'a, 'ir>,
}

/// An `f64`, negated if the lowest bit of the integer `count` is set.
fn negated_if_odd<'a, 'ir>(x: Num<'a, 'ir>, count: Num<'a, 'ir>) -> Num<'a, 'ir> {
    (bits(x) ^ (count << 63i64)).bitcast(Type::f64())
}

impl<'a, 'ir> Approximations<'_> {
    /// `function` is `Sin`, `Cos` or `Tan`. All work in `f64`.
    pub fn circular(self, x: Num<'a, 'ir>, function: Math) -> Num<'a, 'ir> {
        let float = x.ty().element();
        let angle = x.convert(Type::f64(), true);
        let result = match function {
            Math::Tan => self.tan(angle, float),
            _ if float == Type::f32() => self.rough_sin_or_cos(angle, function),
            _ => self.sin_or_cos(angle, function),
        };
        let result = result.convert(float, true).value;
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

    /// Good enough to round to `f32`. Since `cos x = sin(x + π/2)`, either is `±sin r` for an `r` within π/2 of zero.
    fn rough_sin_or_cos(self, angle: Num<'a, 'ir>, function: Math) -> Num<'a, 'ir> {
        let phase = if function == Math::Cos { 0.5 } else { 0.0 };
        let half_turns = self.nearest(self.mul_add(angle, FRAC_1_PI, phase), 1.0);
        let r = self.reduce(angle, half_turns.float - phase, PI_PARTS);
        let odd_terms = reciprocal_factorials(14).into_iter().skip(1).step_by(2);
        let series: Vec<f64> = odd_terms.zip([1.0, -1.0].repeat(4)).map(|(term, sign)| term * sign).collect();
        negated_if_odd(self.polynomial(r * r, &series) * r, half_turns.bits)
    }

    fn quadrant(self, angle: Num<'a, 'ir>) -> Quadrant<'a, 'ir> {
        let n = self.nearest(angle, FRAC_2_PI);
        let [first, second, third, fourth] = HALF_PI_PARTS;
        let coarse = Pair::ordered_sum(self.mul_add(n.float, -first, angle), n.float * -second);
        let r = Pair::ordered_sum(coarse.high, n.float * -third).plus(self.mul_add(n.float, -fourth, coarse.low));
        let square = r.high * r.high;
        let parabola = Pair::ordered_sum(angle.constant(1.0), square * -0.5);
        let sine_tail = self.mul_add(self.polynomial(square, SIN_64), square * r.high, r.low * parabola.high);
        let cosine_tail = self.mul_add(-r.high, r.low, parabola.low);
        let cosine_tail = self.mul_add(self.polynomial(square, COS_64), square * square, cosine_tail);
        Quadrant { sine: Pair { low: sine_tail, ..r }, cosine: Pair { low: cosine_tail, ..parabola }, quarters: n.bits }
    }

    fn sin_or_cos(self, angle: Num<'a, 'ir>, function: Math) -> Num<'a, 'ir> {
        let Quadrant { sine, cosine, quarters } = self.quadrant(angle);
        let quarters = if function == Math::Cos { quarters + 1i64 } else { quarters };
        let value = sine.rounded().replace_if((quarters & 1i64).not_equals(0i64), cosine.rounded());
        let result = negated_if_odd(value, quarters >> 1i64);
        if function == Math::Cos { result } else { result.replace_if(angle.equals(0.0), angle) }
    }

    /// Good enough to round to `float`.
    fn tan(self, angle: Num<'a, 'ir>, float: Type) -> Num<'a, 'ir> {
        let Quadrant { sine, cosine, quarters } = self.quadrant(angle);
        let is_odd = (quarters & 1i64).not_equals(0i64);
        let [above, below] = [sine.replace_if(is_odd, cosine), cosine.replace_if(is_odd, sine)]
            .map(|side| Pair::ordered_sum(side.high, side.low));
        let quotient =
            if float == Type::f32() { above.high / below.high } else { self.pair_quotient(above, below).rounded() };
        negated_if_odd(quotient, quarters).replace_if(angle.equals(0.0), angle)
    }

    /// `eighths * π / 4 + atan q`, where `|q| <= 1 / 2`.
    pub fn atan2(self, y: Num<'a, 'ir>, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
        // Two zeros and two infinities have no quotient.
        let is_diagonal = y.abs().equals(x.abs());
        let rise = y.abs().replace_if(is_diagonal, 1.0).replace_if(y.equals(0.0), 0.0);
        let run = x.abs().replace_if(is_diagonal, 1.0);
        let is_flat = (rise + rise).compare(FloatPredicate::Ole, run);
        let is_steep = (run + run).compare(FloatPredicate::Ole, rise);
        // The sum must not overflow.
        let scale = x.constant(1.0).replace_if(run.greater_than(1.0), 0.5);
        let (scaled_rise, scaled_run) = (rise * scale, run * scale);
        let above = (scaled_rise - scaled_run).replace_if(is_flat, rise).replace_if(is_steep, -run);
        let below = (scaled_rise + scaled_run).replace_if(is_flat, run).replace_if(is_steep, rise);
        let eighths = x.constant(1.0).replace_if(is_flat, 0.0).replace_if(is_steep, 2.0);
        let is_left = bits(x).less_than(0i64);
        let eighths = eighths.replace_if(is_left, x.constant(4.0) - eighths);
        let q = above.replace_if(is_left, -above) / below;
        let square = q * q;
        let [high, low] = by_width(x, QUARTER_PI_32, QUARTER_PI_64);
        let tail = self.mul_add(self.polynomial(square, by_width(x, ATAN_32, ATAN_64)), square * q, eighths * low);
        Pair::ordered_sum(eighths * high, q).plus(tail).rounded().copysign(y)
    }

    /// `function` is `Asin` or `Acos`. Above one half, `acos x = 2 asin √((1 - x) / 2)`.
    pub fn asin_or_acos(self, x: Num<'a, 'ir>, function: Math) -> Num<'a, 'ir> {
        let size = x.abs();
        let is_large = size.greater_than(0.5);
        let square = (x * x).replace_if(is_large, self.mul_add(size, -0.5, 0.5));
        let s = size.replace_if(is_large, square.sqrt());
        let tail = self.polynomial(square, by_width(x, ASIN_32, ASIN_64)) * (square * s);
        // The result is `eighths * π / 4 + factor * asin s`.
        let (eighths, factor) = if function == Math::Asin {
            (x.constant(0.0).replace_if(is_large, 2.0), x.constant(1.0).replace_if(is_large, -2.0))
        } else {
            let sign = x.constant(1.0).copysign(x);
            (
                x.constant(2.0).replace_if(is_large, self.mul_add(sign, -2.0, 2.0)),
                (-sign).replace_if(is_large, sign + sign),
            )
        };
        let [high, low] = by_width(x, QUARTER_PI_32, QUARTER_PI_64);
        let result =
            Pair::ordered_sum(eighths * high, factor * s).plus(self.mul_add(factor, tail, eighths * low)).rounded();
        if function == Math::Asin { result.copysign(x) } else { result }
    }
}
