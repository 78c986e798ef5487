//! The formula of each function. Coefficients in `f32` are minimax fits on the ranges named below, and those in `f64`
//! are Taylor's. An `f32` function that needs more precision inside works in `f64`.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_E};

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, FloatPredicate as Is, IntPredicate};
use mlirc_dialects::llvm::Ldexp;
use mlirc_dialects::math::Math;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, NewOp, Type, Value};

use super::floats::Floats;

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
/// The same for π, in `f64`.
const PI_PARTS: [f64; 2] = [3.141_592_651_605_606, 1.984_187_159_361_081e-9];
/// Past this, `sin` and `cos` go to the C library, which reduces exactly.
const LARGEST_ANGLE: f64 = 1_000_000.0;

impl Floats<'_, '_> {
    /// `e^x` as `(1 + r + r² * tail) * 2^n`: returns `r`, `tail` and the bits of `n`.
    fn exp_parts(&mut self, x: Value) -> (Value, Value, Value) {
        let (n, bits) = self.nearest(x, LOG2_E);
        let r = self.by_width(LN_2_PARTS, LN_2_WIDE_PARTS).iter().fold(x, |r, part| self.mul_add(n, -part, r));
        let series = reciprocal_factorials(14);
        (r, self.polynomial(r, self.by_width(EXP, &series[2..])), bits)
    }

    pub fn exp(&mut self, x: Value) -> Value {
        // A product that underflows is slow on some processors, and masked scores are all down there.
        let (lowest, highest) = self.by_width((-104.0, 89.0), (-746.0, 710.0));
        let (vanishes, zero) = (self.test(x, Is::Olt, lowest), self.value(0.0));
        let x = self.builder.select(vanishes, zero, x);
        let x = self.pick((x, Is::Ogt, highest), highest, x);
        let (r, tail, n) = self.exp_parts(x);
        let slope = self.mul_add(tail, r, 1.0);
        let mantissa = self.mul_add(slope, r, 1.0);
        let result = self.scaled_freely(mantissa, n);
        self.builder.select(vanishes, zero, result)
    }

    /// As `scaled`, but it reaches subnormal numbers and infinity. `n` comes from `nearest`.
    fn scaled_freely(&mut self, x: Value, n: Value) -> Value {
        if self.target.has_vector_scale && self.width() == 32 && self.ty.is_vector() {
            let shifter = self.value(self.shifter());
            let shifter = self.bits(shifter);
            let n = self.builder.subi(n, shifter);
            return self.builder.binary(Ldexp::def(), x, n);
        }
        let half = self.int(Arith::ShrUI, n, 1);
        let (rest, partly) = (self.builder.subi(n, half), self.scaled(x, half));
        self.scaled(partly, rest)
    }

    /// A positive normal `x` as `m * 2^e`, with `m` from `1 / √2` to `√2`.
    fn split(&mut self, x: Value) -> (Value, Value) {
        let root = self.value(std::f64::consts::FRAC_1_SQRT_2);
        let (bits, root) = (self.bits(x), self.bits(root));
        let above = self.builder.subi(bits, root);
        let exponent = self.int(Arith::ShrSI, above, self.fraction_bits());
        let field = self.int(Arith::ShlI, exponent, self.fraction_bits());
        let (mantissa, exponent) = (self.builder.subi(bits, field), self.builder.convert(exponent, Type::i32(), true));
        (self.float_of(mantissa), self.builder.convert(exponent, self.ty.element(), true))
    }

    /// The logarithm of anything but a positive finite `x`; else `finite`.
    fn log_of_specials(&mut self, x: Value, finite: Value) -> Value {
        let result = self.pick((x, Is::Oeq, f64::INFINITY), x, finite);
        let result = self.pick((x, Is::Oeq, 0.0), f64::NEG_INFINITY, result);
        self.pick((x, Is::Ult, 0.0), f64::NAN, result)
    }

    pub fn log(&mut self, x: Value) -> Value {
        let subnormal = (x, Is::Olt, self.by_width(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE));
        let places = self.fraction_bits();
        let (scale, shift) =
            (self.pick(subnormal, (1i64 << places) as f64, 1.0), self.pick(subnormal, places as f64, 0.0));
        let normal = self.mul(x, scale);
        let (mantissa, exponent) = self.split(normal);
        let (f, exponent, ln_2) =
            (self.sub(mantissa, 1.0), self.sub(exponent, shift), self.by_width(LN_2_PARTS, LN_2_WIDE_PARTS));
        // ln(1 + f) = f + a * b
        let (a, b) = if self.width() == 32 {
            let tail = self.polynomial(f, LOG);
            (self.mul_add(tail, f, -0.5), self.mul(f, f))
        } else {
            let divisor = self.add(f, 2.0);
            let s = self.div(f, divisor);
            let (square, negated) = (self.mul(s, s), self.builder.unary(Arith::NegF.def(), f));
            let tail = self.polynomial(square, &(1..=10).map(|n| 2.0 / f64::from(2 * n + 1)).collect::<Vec<_>>());
            (self.mul_add(tail, square, negated), s)
        };
        let low = self.mul(exponent, ln_2[1]);
        let small = self.mul_add(a, b, low);
        let sum = self.add(small, f);
        let finite = self.mul_add(exponent, ln_2[0], sum);
        self.log_of_specials(x, finite)
    }

    /// `m / (m + 2)`, where `m = e^2x - 1`.
    pub fn tanh(&mut self, x: Value) -> Value {
        let (size, saturated, one) = (self.abs(x), self.by_width(10.0, 20.0), self.value(1.0));
        let capped = self.pick((size, Is::Ogt, saturated), saturated, size);
        let twice = self.add(capped, capped);
        let (r, tail, n) = self.exp_parts(twice);
        let (square, power) = (self.mul(r, r), self.scaled(one, n));
        let (fraction, whole) = (self.mul_add(tail, square, r), self.sub(power, 1.0));
        let m = self.mul_add(fraction, power, whole);
        let divisor = self.add(m, 2.0);
        let result = self.div(m, divisor);
        self.copysign(result, x)
    }

    pub fn erf(&mut self, x: Value) -> Value {
        let (size, square) = (self.abs(x), self.mul(x, x));
        let tail = self.polynomial(square, ERF_NEAR);
        let near = self.mul_add(tail, size, size);
        let capped = self.pick((size, Is::Ogt, 3.95), 3.95, size);
        let beyond = self.sub(capped, 1.0);
        let eighth_root = self.polynomial(beyond, ERF_FAR);
        let root = (0..2).fold(eighth_root, |root, _| self.mul(root, root));
        let negated = self.builder.unary(Arith::NegF.def(), root);
        let far = self.mul_add(negated, root, 1.0);
        let result = self.pick((size, Is::Ogt, 1.0), far, near);
        self.copysign(result, x)
    }

    pub fn sine(&mut self, x: Value, cosine: bool) -> Value {
        let (angle, mut wide) = (self.builder.convert(x, Type::f64(), true), self.doubles());
        // cos x = sin(x + π/2); either is ±sin r, for r within π/2 of zero.
        let turns = wide.mul_add(angle, FRAC_1_PI, if cosine { 0.5 } else { 0.0 });
        let (whole, n) = wide.nearest(turns, 1.0);
        let half_turns = wide.sub(whole, if cosine { 0.5 } else { 0.0 });
        let r = PI_PARTS.iter().fold(angle, |r, part| wide.mul_add(half_turns, -part, r));
        let square = wide.mul(r, r);
        let series = wide.polynomial(
            square,
            &reciprocal_factorials(14)
                .into_iter()
                .skip(1)
                .step_by(2)
                .zip([1.0, -1.0].repeat(4))
                .map(|(term, sign)| term * sign)
                .collect::<Vec<_>>(),
        );
        let (sine, sign) = (wide.mul(series, r), wide.int(Arith::ShlI, n, 63));
        let bits = wide.bits(sine);
        let bits = wide.builder.xori(bits, sign);
        let result = wide.float_of(bits);
        let result = self.builder.convert(result, Type::f32(), true);
        let size = self.abs(x);
        let is_large = self.test(size, Is::Ogt, LARGEST_ANGLE);
        let any_large = if self.ty.is_vector() {
            self.builder.reduction(CombiningKind::Or, is_large, None, true)
        } else {
            is_large
        };
        let (exact, ty) = (if cosine { Math::Cos } else { Math::Sin }.def(), self.ty);
        let by_library = |builder: &mut Builder<'_>| {
            let exact = builder.insert(exact, NewOp::new(&[x], &[ty]));
            vec![builder.select(is_large, builder.result(exact), result)]
        };
        self.builder.if_else(any_large, by_library, |_| vec![result])[0]
    }

    pub fn pow(&mut self, base: Value, power: Value) -> Value {
        let size = self.abs(base);
        let [x, y] = [size, power].map(|value| self.builder.convert(value, Type::f64(), true));
        let magnitude = self.doubles().positive_pow(x, y);
        let magnitude = self.builder.convert(magnitude, Type::f32(), true);
        let magnitude = self.pick((size, Is::Oeq, 1.0), 1.0, magnitude);
        let half = self.mul(power, 0.5);
        let [is_whole, is_even] = [power, half].map(|value| {
            let floor = self.builder.unary(Math::Floor.def(), value);
            self.test(value, Is::Oeq, floor)
        });
        let (is_odd, signed) =
            (self.builder.cmpi(IntPredicate::Ugt, is_whole, is_even), self.copysign(magnitude, base));
        let of_whole = self.builder.select(is_odd, signed, magnitude);
        let of_fraction = self.pick((base, Is::Ult, 0.0), f64::NAN, magnitude);
        let of_fraction = self.pick((size, Is::Oeq, f64::INFINITY), magnitude, of_fraction);
        let result = self.builder.select(is_whole, of_whole, of_fraction);
        self.pick((power, Is::Oeq, 0.0), 1.0, result)
    }

    /// `e^(y ln x)` in `f64`, good enough to round to `f32`.
    fn positive_pow(&mut self, x: Value, y: Value) -> Value {
        let (mantissa, exponent) = self.split(x);
        let (below, above) = (self.sub(mantissa, 1.0), self.add(mantissa, 1.0));
        let s = self.div(below, above);
        let square = self.mul(s, s);
        let series = self.polynomial(square, &[1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 13.0].map(|odd| 2.0 / odd));
        let of_mantissa = self.mul(series, s);
        let finite = self.mul_add(exponent, LN_2, of_mantissa);
        let log = self.log_of_specials(x, finite);
        let t = self.mul(y, log);
        let t = self.clamp(t, -110.0, 100.0);
        let (whole, n) = self.nearest(t, LOG2_E);
        let r = self.mul_add(whole, -LN_2, t);
        let mantissa = self.polynomial(r, &reciprocal_factorials(9));
        self.scaled(mantissa, n)
    }
}

fn reciprocal_factorials(count: u32) -> Vec<f64> {
    (0..count).map(|n| 1.0 / (1..=n).map(f64::from).product::<f64>()).collect()
}
