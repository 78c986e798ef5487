//! The complex functions that the `complex` dialect lacks, computed in at least `f64`.
//!
//! The inverse sines follow Hull, Fairgrieve and Tang, and keep both parts accurate over the whole range.

use std::f64::consts::{FRAC_PI_2, LN_2};

use mlirc_dialects::chlo::Chlo;
use mlirc_dialects::{Build, complex};
use mlirc_ir::{Builder, OpDef, Type, Value};
use mlirc_transform::formula::{Num, share};

use super::super::elementwise::parts;
use super::double;

type Pair<'a, 'ir> = [Num<'a, 'ir>; 2];

/// Beside a part above this, 1 is nothing. Below it no square overflows.
const LARGE: f64 = 1e100;
/// The square of a part below this is nothing beside any other term.
const TINY: f64 = 1e-100;

pub(super) fn function(builder: &mut Builder<'_>, kind: Chlo, z: Value) -> Value {
    let ty = builder.ty(z);
    if kind == Chlo::Conj {
        return builder.unary(complex::Conj::def(), z);
    }
    let halves = parts(builder, z);
    let part = builder.ty(halves[0]);
    let results = {
        let shared = share(builder);
        let own = [0, 1].map(|at| Num::new(&shared, halves[at]));
        let z @ [x, y] = if kind == Chlo::Square { own } else { own.map(double) };
        let result = match kind {
            Chlo::Square => square(z),
            Chlo::Asin => asin(z),
            Chlo::Asinh => over_i(asin([-y, x])),
            Chlo::Atanh => atanh(z),
            Chlo::Atan => over_i(atanh([-y, x])),
            Chlo::Sinh => over_i(apply(complex::Sin::def(), [-y, x])),
            Chlo::Cosh => apply(complex::Cos::def(), [-y, x]),
            Chlo::Acos | Chlo::Acosh => {
                let [adjacent, size] = asin_parts(z);
                let angle = adjacent.atan2(x);
                if kind == Chlo::Acos { [angle, -size.copysign(y)] } else { [size, angle.copysign(y)] }
            }
            _ => unreachable!("{kind:?} takes no complex numbers"),
        };
        result.map(|half| half.convert(part, true).value)
    };
    builder.simple(complex::Create::def(), &results, ty)
}

fn over_i<'a, 'ir>([x, y]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    [y, -x]
}

fn create<'a, 'ir>([x, y]: Pair<'a, 'ir>) -> Num<'a, 'ir> {
    x.build(|builder, part| builder.simple(complex::Create::def(), &[x.value, y.value], Type::complex(part)))
}

fn apply<'a, 'ir>(def: &'static OpDef, z: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    let whole = create(z);
    let result = whole.build(|builder, _| builder.unary(def, whole.value));
    [complex::Re::def(), complex::Im::def()]
        .map(|def| z[0].build(|builder, ty| builder.simple(def, &[result.value], ty)))
}

fn square<'a, 'ir>([x, y]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    [((x - y) * (x + y)).replace_if(x.is_finite() & x.abs().equals(y.abs()), 0.0), x * y * 2.0]
}

fn asin<'a, 'ir>(z @ [x, y]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    let [adjacent, size] = asin_parts(z);
    [x.atan2(adjacent), size.copysign(y)]
}

/// The `d` for which the real part of `asin z` is `atan2(x, d)`, and the size of its imaginary part.
fn asin_parts<'a, 'ir>(z: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    let [x, y] = z.map(Num::abs);
    let (above, below) = (x + 1.0, (x - 1.0).abs());
    let [far, near] = [above, below].map(|leg| leg.fma(leg, y * y).sqrt());
    let mean = (far + near) * 0.5;
    // Each distance less its leg is `y²` over such a sum, which does not cancel.
    let (far_sum, near_sum) = (far + above, near + below);
    let is_inside = x.less_than(1.0);
    let half_sum = (mean + x) * 0.5;
    let mixed = y * y / far_sum + near_sum;
    let adjacent =
        (y * (half_sum / far_sum + half_sum / near_sum).sqrt()).replace_if(is_inside, (half_sum * mixed).sqrt());
    let excess = mixed.replace_if(is_inside, y * y / far_sum + y * y / near_sum) * 0.5;
    let size = (excess + (excess * (mean + 1.0)).sqrt()).ln_1p();

    let is_flat = y.less_than(TINY);
    let size = size.replace_if(is_flat & is_inside, y / (above * below).sqrt());
    let (larger, smaller) = (x.max(y), x.min(y));
    let ratio = (smaller / larger).replace_if(larger.is_infinite(), 0.0);
    let remote = [y, larger.ln() + ((ratio * ratio).ln_1p() * 0.5 + LN_2)];
    [0, 1].map(|at| {
        let ordinary = [adjacent, size][at].replace_if(is_flat & x.equals(1.0), y.sqrt());
        ordinary.replace_if(larger.greater_than(LARGE), remote[at])
    })
}

fn atanh<'a, 'ir>([signed_x, y]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    let x = signed_x.abs();
    let below = x.constant(1.0) - x;
    let real = (x * 4.0 / below.fma(below, y * y)).ln_1p() * 0.25;
    let real = real.replace_if(x.equals(1.0) & y.abs().less_than(TINY), (y.constant(LN_2) - y.abs().ln()) * 0.5);
    let angle = (y * 2.0).atan2(below.fma(x + 1.0, -(y * y))) * 0.5;

    // Far away, the real part is that of `1 / z`.
    let (larger, smaller) = (x.max(y.abs()), x.min(y.abs()));
    let is_remote = larger.greater_than(LARGE);
    let ratio = smaller / larger;
    let remote = (x / larger / ratio.fma(ratio, 1.0) / larger).replace_if(larger.is_infinite(), 0.0);
    [
        real.replace_if(is_remote, remote).copysign(signed_x),
        angle.replace_if(is_remote, y.constant(FRAC_PI_2).copysign(y)),
    ]
}
