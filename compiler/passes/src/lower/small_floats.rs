//! Holds the float formats that LLVM lacks, such as `f8E4M3FN` and `tf32`, as integers of their bits.
//!
//! An op on them widens its operands to `f64`, which is exact, and rounds its result once.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, Rounding};
use mlirc_dialects::math::Math;
use mlirc_dialects::vector::{CombiningKind, Reduction, Vector, VectorBuild};
use mlirc_ir::{FloatKind, Ir, NewOp, Op, Result, Type, Value, traits};
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Failure, Outcome, Rewriter};
use mlirc_transform::formula::{Num, share};

use super::retype::retype;

const F64_FRACTION: i64 = 52;
const F64_BIAS: i64 = 1023;

fn small_kind(ty: Type) -> Option<FloatKind> {
    ty.float_kind().filter(|kind| kind.bits() <= 8 || *kind == FloatKind::TF32)
}

pub fn emulate_small_floats(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    Conversion::new(&|ir, op| !needs_widening(ir, op), &[&reduce_in_steps, &widen]).run(ir, root)?;
    retype(ir, root, &|ty| small_kind(ty).map_or(ty, |kind| Type::int(kind.bits())));
    Ok(())
}

fn needs_widening(ir: &Ir, op: Op) -> bool {
    let computes =
        ir.has_trait(op, traits::ELEMENTWISE) || matches!(Vector::of(ir, op), Some(Vector::Reduction | Vector::Print));
    match Arith::of(ir, op) {
        Some(Arith::ScalingExtF | Arith::ScalingTruncF) => true,
        Some(Arith::Select | Arith::Bitcast) => false,
        _ => {
            computes
                && ir
                    .operands(op)
                    .iter()
                    .chain(ir.results(op))
                    .any(|&value| small_kind(ir.ty(value).element()).is_some())
        }
    }
}

/// Each step of a sum or a product rounds to the small type.
fn reduce_in_steps(b: &mut Rewriter<'_>, op: Op) -> Outcome {
    let reduction = Reduction::of(b, op).ok_or(Failure::GaveUp)?;
    let kind = CombiningKind::from_attr(reduction.kind(b));
    let source = reduction.source(b);
    if !matches!(kind, CombiningKind::Add | CombiningKind::Mul) {
        return Err(Failure::GaveUp);
    }
    let mut total = reduction.acc(b);
    for lane in 0..b.ty(source).shape()[0] {
        let lane = b.index(lane);
        let element = b.vector_extract(source, lane);
        total = Some(total.map_or(element, |total| b.combine(kind, total, element)));
    }
    b.replace(op, total.as_slice());
    Ok(())
}

fn widen(b: &mut Rewriter<'_>, op: Op) -> Outcome {
    if b.attr(op, "roundingmode").is_some_and(|mode| Rounding::from_attr(mode) != Rounding::NearestEven) {
        return Err(b.error(op, "can round to this type only with to_nearest_even").into());
    }
    let kind = Arith::of(b, op);
    let def = b.def(op);
    let types = b.result_types(op);
    let mut parts = b.parts(op);
    if let (Some(Arith::ScalingExtF | Arith::ScalingTruncF), [_, scale]) = (kind, &mut parts.operands[..]) {
        let ty = types[0].with_element(b.ty(*scale).element());
        *scale = b.broadcast(*scale, ty);
    }
    let first = b.ty(b.operand(op, 0));
    if kind == Some(Arith::NegF)
        && let Some(format) = small_kind(first.element())
        && format.encode(-0.0) == 1 << (format.bits() - 1)
    {
        let negated = {
            let shared = share(b);
            let bits = Num::new(&shared, parts.operands[0]).bitcast(Type::int(format.bits()));
            (bits + (-1i64 << (format.bits() - 1))).bitcast(first.element()).value
        };
        b.replace(op, &[negated]);
        return Ok(());
    }
    let results: Vec<Value> = {
        let shared = share(b);
        let decoded = |&value: &Value| {
            let number = Num::new(&shared, value);
            small_kind(number.ty().element()).map_or(number, |kind| decode(number, kind))
        };
        let inputs: Vec<Num<'_, '_>> = parts.operands.iter().map(decoded).collect();
        let wide = |at: usize| inputs[at].convert(Type::f64(), true);
        let normal_in = small_kind(first.element()).filter(|_| def == Math::IsNormal.def());
        let outputs = match kind {
            _ if let Some(format) = normal_in => {
                let bits = format.fraction_bits();
                let largest_subnormal = if bits == 0 { 0.0 } else { format.decode((1 << bits) - 1) };
                vec![inputs[0].is_finite() & inputs[0].abs().greater_than(largest_subnormal)]
            }
            Some(Arith::TruncF) if first.element().bits() > Some(64) => vec![truncated_to_odd(inputs[0])],
            _ if def == Math::Fma.def() || def == Vector::Fma.def() => vec![sum_to_odd(wide(0) * wide(1), wide(2))],
            Some(Arith::ExtF | Arith::TruncF) => vec![wide(0)],
            Some(Arith::SIToFP) => vec![rounded_to_odd(inputs[0], true).convert(Type::f64(), true)],
            Some(Arith::UIToFP) => vec![rounded_to_odd(inputs[0], false).convert(Type::f64(), false)],
            Some(Arith::ScalingExtF) => vec![wide(0) * power_of_two(wide(1))],
            Some(Arith::ScalingTruncF) => vec![wide(0) / power_of_two(wide(1))],
            _ => {
                let results = types
                    .iter()
                    .map(|&ty| small_kind(ty.element()).map_or(ty, |_| ty.with_element(Type::f64())))
                    .collect();
                let parts = NewOp { operands: inputs.iter().map(|input| input.value).collect(), results, ..parts };
                let copy = shared.borrow_mut().insert(def, parts);
                shared.borrow().results(copy).iter().map(|&value| Num::new(&shared, value)).collect()
            }
        };
        let narrowed = |(output, ty): (Num<'_, '_>, Type)| match small_kind(ty.element()) {
            Some(kind) => encode(output, kind).convert(Type::int(kind.bits()), false).bitcast(ty.element()).value,
            None => output.convert(ty.element(), true).value,
        };
        outputs.into_iter().zip(types).map(narrowed).collect()
    };
    b.replace(op, &results);
    Ok(())
}

/// An integer that `f64` holds exactly, and that every small format rounds as it does `integer`.
fn rounded_to_odd<'a, 'ir>(integer: Num<'a, 'ir>, is_signed: bool) -> Num<'a, 'ir> {
    let bits = i64::from(integer.ty().element().bits().expect("an integer has a width"));
    // Each step leaves from 17 to 46 digits. Past 128 bits, every small format overflows.
    (F64_FRACTION + 1..bits.min(128)).step_by(30).fold(integer, |number, from| {
        let dropped = (number.constant(1i64) << (from - 16)) - 1i64;
        let odd = (number | ((number & dropped) + dropped)) & (dropped ^ -1i64);
        let magnitude = if is_signed { number.max(number.constant(0i64) - number) } else { number };
        odd.replace_if((magnitude >> from).equals(0i64), number)
    })
}

/// The same for a float that is wider than `f64`.
fn truncated_to_odd<'a, 'ir>(number: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let nearest = number.convert(Type::f64(), true);
    let (size, rounded_size) = (number.abs(), nearest.convert(number.ty().element(), true).abs());
    let bits = nearest.bitcast(Type::i64());
    bits.replace_if(rounded_size.greater_than(size), (bits - 1i64) | 1i64)
        .replace_if(rounded_size.less_than(size), bits | 1i64)
        .bitcast(Type::f64())
}

/// The same for a sum, whose rounding error Knuth's two-sum gives exactly.
fn sum_to_odd<'a, 'ir>(a: Num<'a, 'ir>, b: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let nearest = a + b;
    let from_b = nearest - a;
    let outward = ((a - (nearest - from_b)) + (b - from_b)) * nearest;
    let bits = nearest.bitcast(Type::i64());
    bits.replace_if(outward.less_than(0.0), (bits - 1i64) | 1i64)
        .replace_if(outward.greater_than(0.0), bits | 1i64)
        .bitcast(Type::f64())
}

/// A scale counts only with its exponent, and its largest exponent means NaN.
fn power_of_two<'a, 'ir>(scale: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let power = (scale.bitcast(Type::i64()) & f64::INFINITY.to_bits() as i64).bitcast(Type::f64());
    power.max(2f64.powi(-127)).replace_if(power.greater_than(2f64.powi(127)), f64::NAN)
}

/// The numbers that describe a format with a sign.
struct Format {
    sign: i64,
    fraction: i64,
    bias: i64,
    largest: i64,
}

impl Format {
    fn of(kind: FloatKind) -> Format {
        let sign = 1 << (kind.bits() - 1);
        let fraction = i64::from(kind.fraction_bits());
        let largest =
            (0..sign).rev().find(|&bits| kind.decode(bits as u128).is_finite()).expect("a format has finite values");
        Format { sign, fraction, bias: kind.encode(1.0) as i64 >> fraction, largest }
    }
}

fn decode<'a, 'ir>(number: Num<'a, 'ir>, kind: FloatKind) -> Num<'a, 'ir> {
    let bits = number.bitcast(Type::int(kind.bits())).convert(Type::i64(), false);
    let nan = kind.encode(f64::NAN);
    if kind == FloatKind::F8E8M0FNU {
        return ((bits + (F64_BIAS - 127)) << F64_FRACTION)
            .bitcast(Type::f64())
            .replace_if(bits.equals(nan as i64), f64::NAN);
    }
    let Format { sign, fraction, bias, largest } = Format::of(kind);
    let magnitude = bits & (sign - 1);
    let size = (magnitude << (F64_FRACTION - fraction)).bitcast(Type::f64()) * 2f64.powi((F64_BIAS - bias) as i32);
    let size = size
        .replace_if(magnitude.greater_than(largest), f64::NAN)
        .replace_if(magnitude.equals(largest + 1), kind.decode(largest as u128 + 1));
    size.replace_if(bits.greater_than(sign - 1), -size).replace_if(bits.equals(nan as i64), kind.decode(nan))
}

/// The bits of the nearest value, ties to even, as an `i64`.
fn encode<'a, 'ir>(number: Num<'a, 'ir>, kind: FloatKind) -> Num<'a, 'ir> {
    let bits_of = |value: f64| kind.encode(value) as i64;
    let size = number.abs().min(2f64.powi(200)).replace_if(number.is_nan(), 0.0);
    if kind == FloatKind::F8E8M0FNU {
        let exponent = ((size.bitcast(Type::i64()) + (1i64 << (F64_FRACTION - 1))) >> F64_FRACTION) - (F64_BIAS - 127);
        return exponent
            .max(0i64)
            .min(bits_of(f64::NAN))
            .replace_if(number.is_nan() | number.less_than(0.0), bits_of(f64::NAN));
    }
    let Format { sign, fraction, bias, largest } = Format::of(kind);
    let exponent = ((size.bitcast(Type::i64()) >> F64_FRACTION) - F64_BIAS).max(1 - bias);
    let unit = ((exponent + (F64_BIAS - fraction)) << F64_FRACTION).bitcast(Type::f64());
    // A significand that rounds up to the next power of two carries into the exponent.
    let magnitude = ((exponent + (bias - 1)) << fraction) + (size / unit).round_even().convert(Type::i64(), true);
    let overflows = magnitude.greater_than(largest);
    let negated = (magnitude | sign)
        .replace_if(magnitude.equals(0i64), bits_of(-0.0))
        .replace_if(overflows, bits_of(f64::NEG_INFINITY));
    magnitude
        .replace_if(overflows, bits_of(f64::INFINITY))
        .replace_if(number.bitcast(Type::i64()).less_than(0i64), negated)
        .replace_if(number.is_nan(), bits_of(f64::NAN))
}
