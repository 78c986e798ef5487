//! Turns `complex` ops into arithmetic on their parts.
//!
//! Sums and products are the schoolbook ones. The other functions are computed in at least `f64`, by
//! formulas that neither overflow nor underflow when the result can be represented.

use mlirc_dialects::complex::{self, Complex};
use mlirc_dialects::{Build, arith};
use mlirc_ir::{Ir, Op, Result, Type, Value};
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Outcome, Rewriter};
use mlirc_transform::formula::{Num, share};

use super::parts;

type Pair<'a, 'ir> = [Num<'a, 'ir>; 2];

pub fn lower_complex(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let selects_complex = |ir: &Ir, op| arith::Select::of(ir, op).is_some() && ir.ty(ir.result(op)).is_complex();
    let made = ir.op_count();
    Conversion::new(&|ir, op| Complex::of(ir, op).is_none() && !selects_complex(ir, op), &[&lower]).run(ir, root)?;
    if ir.op_count() > made {
        parts::join_what_is_left(ir, root, context.target);
    }
    Ok(())
}

fn lower(b: &mut Rewriter<'_>, op: Op) -> Outcome {
    let kind = Complex::of(b, op);
    let result = b.ty(b.result(op));
    let mut inputs = Vec::new();
    for value in b.operands(op).to_vec() {
        inputs.extend(b.ty(value).complex_part().map_or(vec![value], |part| b.as_types(value, &[part, part])));
    }
    if let Some(constant) = complex::Constant::of(b, op) {
        inputs =
            constant.value(b).as_array().expect("a verified constant").iter().map(|&part| b.literal(part)).collect();
    }
    let values: Vec<Value> = {
        let shared = share(b);
        let inputs: Vec<Num<'_, '_>> = inputs.into_iter().map(|value| Num::new(&shared, value)).collect();
        let outputs = exactly(kind, &inputs, result).unwrap_or_else(|| {
            let part = inputs[0].ty();
            let wide = if part.bits() < Some(64) { Type::f64() } else { part };
            let widened: Vec<_> = inputs.iter().map(|input| input.convert(wide, true)).collect();
            function(kind, &widened, wide != part).into_iter().map(|output| output.convert(part, true)).collect()
        });
        outputs.into_iter().map(|output| output.value).collect()
    };
    b.replace_each(op, [values]);
    Ok(())
}

/// The ops that are computed in the type of their parts. A `kind` of `None` is `arith.select`.
fn exactly<'a, 'ir>(kind: Option<Complex>, inputs: &[Num<'a, 'ir>], result: Type) -> Option<Vec<Num<'a, 'ir>>> {
    let integer = |ty: Type| Type::int(ty.bits().expect("a bitcast has sized types"));
    Some(match (kind, inputs) {
        (None, &[condition, a, b, c, d]) => vec![c.replace_if(condition, a), d.replace_if(condition, b)],
        (Some(Complex::Bitcast), &[whole]) if let Some(part) = result.complex_part() => {
            let bits = whole.bitcast(integer(whole.ty()));
            [bits, bits >> i64::from(part.bits()?)].map(|half| half.convert(integer(part), false).bitcast(part)).into()
        }
        (Some(Complex::Bitcast), &[a, b]) if !result.is_complex() => {
            let [low, high] = [a, b].map(|half| half.bitcast(integer(a.ty())).convert(integer(result), false));
            vec![(low | high << i64::from(a.ty().bits()?)).bitcast(result)]
        }
        (Some(Complex::Constant | Complex::Create | Complex::Bitcast), _) => inputs.to_vec(),
        (Some(Complex::Re), &[a, _]) | (Some(Complex::Im), &[_, a]) => vec![a],
        (Some(Complex::Conj), &[a, b]) => vec![a, -b],
        (Some(Complex::Neg), &[a, b]) => vec![-a, -b],
        (Some(Complex::Add), &[a, b, c, d]) => vec![a + c, b + d],
        (Some(Complex::Sub), &[a, b, c, d]) => vec![a - c, b - d],
        (Some(Complex::Mul), &[a, b, c, d]) => product([a, b], [c, d]).into(),
        (Some(Complex::Equal), &[a, b, c, d]) => vec![a.equals(c) & b.equals(d)],
        (Some(Complex::NotEqual), &[a, b, c, d]) => vec![a.not_equals(c) | b.not_equals(d)],
        _ => return None,
    })
}

fn function<'a, 'ir>(kind: Option<Complex>, inputs: &[Num<'a, 'ir>], is_widened: bool) -> Vec<Num<'a, 'ir>> {
    let z @ [a, b] = [inputs[0], inputs[1]];
    let zero = inputs[0].constant(0.0);
    let w @ [c, d] = [2, 3].map(|at| inputs.get(at).copied().unwrap_or(zero));
    let pair = match kind {
        Some(Complex::Abs) => return vec![length(z)],
        Some(Complex::Angle) => return vec![b.atan2(a)],
        Some(Complex::Div) => quotient(z, w, !is_widened),
        Some(Complex::Exp) => exp(z),
        Some(Complex::ExpM1) => {
            let half = (b * 0.5).sin();
            let [whole, imaginary] = exp(z);
            [(a.exp_m1() * b.cos() - half * half * 2.0).replace_if(a.greater_than(1.0), whole - 1.0), imaginary]
        }
        Some(Complex::Log) => log(z),
        Some(Complex::Log1p) => {
            let [real, angle] = log([a + 1.0, b]);
            [real.replace_if(a.abs().max(b.abs()).less_than(0.5), (a * (a + 2.0) + b * b).ln_1p() * 0.5), angle]
        }
        Some(Complex::Sqrt) => sqrt(z),
        Some(Complex::Rsqrt) => quotient([zero + 1.0, zero], sqrt(z), false),
        Some(Complex::Sign) => {
            let scaled = z.map(|part| part * scale_for(z));
            let length = length(scaled);
            scaled.map(|part| (part / length).replace_if(length.equals(0.0), part))
        }
        Some(Complex::Sin) => [swollen(a.sin(), b.cosh(), b), swollen(a.cos(), b.sinh(), b)],
        Some(Complex::Cos) => [swollen(a.cos(), b.cosh(), b), -swollen(a.sin(), b.sinh(), b)],
        Some(Complex::Tanh) => tanh(z),
        Some(Complex::Tan) => over_i(tanh([-b, a])),
        Some(Complex::Atan2) => {
            let scale = scale_for([z, w].map(|[x, y]| x.abs().max(y.abs())));
            let [z @ [a, b], w @ [c, d]] = [z, w].map(|pair| pair.map(|part| part * scale));
            let [p, q] = product(z, z);
            let [r, s] = product(w, w);
            over_i(log(quotient([c - b, d + a], sqrt([p + r, q + s]), false)))
        }
        _ => {
            let [size, angle] = log(z);
            let [real, imaginary] = exp([times(c, size) - times(d, angle), times(c, angle) + times(d, size)]);
            // As with real numbers, whatever the other operand is.
            let is_one = (a.equals(1.0) & b.equals(0.0)) | (c.equals(0.0) & d.equals(0.0));
            [real.replace_if(is_one, 1.0), imaginary.replace_if(is_one, 0.0)]
        }
    };
    pair.into()
}

/// The product, which is zero if `factor` is, even for an infinite `other`.
fn times<'a, 'ir>(factor: Num<'a, 'ir>, other: Num<'a, 'ir>) -> Num<'a, 'ir> {
    (factor * other).replace_if(factor.equals(0.0) & other.is_infinite(), factor)
}

/// `wave` times `hyperbolic`, the `cosh` or `sinh` of `x`, which may overflow although the product does not.
fn swollen<'a, 'ir>(wave: Num<'a, 'ir>, hyperbolic: Num<'a, 'ir>, x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let root = (x.abs() * 0.5).exp();
    let far = times(times(wave, root), (root * 0.5).copysign(hyperbolic));
    (wave * hyperbolic).replace_if(hyperbolic.is_infinite(), far)
}

fn over_i<'a, 'ir>([a, b]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    [b, -a]
}

fn product<'a, 'ir>([a, b]: Pair<'a, 'ir>, [c, d]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    [a * c - b * d, a * d + b * c]
}

/// Two to the power of `exponent` in `f64`, and what lies as far out in the range of a wider type.
fn power<'a, 'ir>(like: Num<'a, 'ir>, exponent: i32) -> Num<'a, 'ir> {
    // The exponents of `f80` and `f128` reach 16 times as far as those of `f64`.
    let squarings = if like.ty().element().bits() > Some(64) { 4 } else { 0 };
    (0..squarings).fold(like.constant(2f64.powi(exponent)), |power, _| power * power)
}

/// An even power of two that brings the larger part to where its square is a normal number.
fn scale_for<'a, 'ir>([a, b]: Pair<'a, 'ir>) -> Num<'a, 'ir> {
    let larger = a.abs().max(b.abs());
    a.constant(1.0)
        .replace_if(larger.greater_than(power(a, 500)), power(a, -600))
        .replace_if(larger.less_than(power(a, -500)), power(a, 600))
}

fn length<'a, 'ir>(z: Pair<'a, 'ir>) -> Num<'a, 'ir> {
    let scale = scale_for(z);
    let [a, b] = z.map(|part| part * scale);
    ((a * a + b * b).sqrt() / scale).replace_if(a.is_infinite() | b.is_infinite(), f64::INFINITY)
}

/// Smith's method, with the zeros and infinities of C's annex G.
fn quotient<'a, 'ir>(z @ [a, b]: Pair<'a, 'ir>, w @ [c, d]: Pair<'a, 'ir>, may_underflow: bool) -> Pair<'a, 'ir> {
    let scaled = |pair @ [x, y]: Pair<'a, 'ir>| {
        let larger = x.abs().max(y.abs());
        let mut scale = x.constant(1.0).replace_if(larger.greater_than(f64::MAX / 2.0), 0.5);
        if may_underflow {
            scale = scale.replace_if(larger.less_than(power(x, -900)), power(x, 128));
        }
        (pair.map(|part| part * scale), scale)
    };
    let ([p, q], top) = scaled(z);
    let ([r, s], bottom) = scaled(w);
    let swapped = c.abs().less_than(d.abs());
    // Multiplying both by -i swaps the parts, so that the real one of the divisor is the larger.
    let [p, q, r, s] =
        [p.replace_if(swapped, q), q.replace_if(swapped, -p), r.replace_if(swapped, s), s.replace_if(swapped, -r)];
    let ratio = s / r;
    let divisor = r + s * ratio;
    let plain = [[p, q], [q, -p]].map(|[x, y]| {
        let mut part = (x + y * ratio) / divisor;
        if may_underflow {
            // Where the ratio or its product would vanish, the division comes first.
            let is_tiny = |value: Num<'a, 'ir>| value.abs().less_than(power(value, -1000));
            let share = y / divisor;
            let term = (share * ratio).replace_if(is_tiny(ratio), share * s / r);
            let vanishes = (is_tiny(ratio) | is_tiny(y * ratio)) & term.not_equals(0.0) & term.is_finite();
            part = part.replace_if(vanishes, x / divisor + term);
        }
        part * (bottom / top)
    });
    let direction =
        |pair: Pair<'a, 'ir>| pair.map(|part| part.constant(0.0).replace_if(part.is_infinite(), 1.0).copysign(part));
    let [e, f] = direction(w);
    let specials = [
        (c.equals(0.0) & d.equals(0.0), z.map(|part| part * c.constant(f64::INFINITY).copysign(c))),
        (
            (a.is_infinite() | b.is_infinite())
                & c.is_finite()
                & d.is_finite()
                & (c.not_equals(0.0) | d.not_equals(0.0)),
            product(direction(z), [c, -d]).map(|part| part * f64::INFINITY),
        ),
        (
            (c.is_infinite() | d.is_infinite()) & a.is_finite() & b.is_finite(),
            product(z, [e, -f]).map(|part| part * 0.0),
        ),
    ];
    let failed = plain[0].is_nan() & plain[1].is_nan();
    specials
        .into_iter()
        .fold(plain, |so_far, (applies, special)| [0, 1].map(|at| so_far[at].replace_if(failed & applies, special[at])))
}

fn exp<'a, 'ir>([a, b]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    let size = a.exp();
    let root = (a * 0.5).exp();
    let [real, imaginary] = [b.cos(), b.sin()].map(|wave| {
        (size * wave).replace_if(size.is_infinite(), root * wave * root).replace_if(a.equals(f64::NEG_INFINITY), 0.0)
    });
    [real, imaginary.replace_if(b.equals(0.0), b)]
}

fn log<'a, 'ir>(z @ [a, b]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    let larger = a.abs().max(b.abs());
    let smaller = a.abs().min(b.abs());
    let scale = scale_for(z);
    let far = length(z.map(|part| part * scale)).ln() - scale.ln();
    let near_one = ((larger - 1.0) * (larger + 1.0) + smaller * smaller).ln_1p() * 0.5;
    [far.replace_if(larger.greater_than(0.5) & larger.less_than(2.0), near_one), b.atan2(a)]
}

fn sqrt<'a, 'ir>(z @ [a, b]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    let scale = scale_for(z);
    let larger = (((a.abs() * scale + length(z.map(|part| part * scale))) * 0.5).sqrt() / scale.sqrt())
        .replace_if(b.is_infinite(), f64::INFINITY);
    let smaller =
        (b.abs() / (larger * 2.0)).replace_if(larger.equals(0.0), 0.0).replace_if(b.is_infinite(), f64::INFINITY);
    [larger.replace_if(a.less_than(0.0), smaller), smaller.replace_if(a.less_than(0.0), larger).copysign(b)]
}

/// Kahan's formula.
fn tanh<'a, 'ir>([a, b]: Pair<'a, 'ir>) -> Pair<'a, 'ir> {
    let tangent = b.tan();
    let sine = a.sinh();
    let saturates = a.abs().greater_than(40.0);
    let secant_squared = tangent * tangent + 1.0;
    let divisor = secant_squared * sine * sine + 1.0;
    [
        (secant_squared * (sine * sine + 1.0).sqrt() * sine / divisor)
            .replace_if(saturates, a.constant(1.0).copysign(a)),
        (tangent / divisor).replace_if(saturates, b.sin() * b.cos() * 4.0 * (a.abs() * -2.0).exp()),
    ]
}
