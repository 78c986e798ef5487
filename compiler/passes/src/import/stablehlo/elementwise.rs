//! The ops that compute each element alone. Where the specification leaves a case open, these do as XLA does.

use mlirc_dialects::arith::{self, FloatPredicate, IntPredicate};
use mlirc_dialects::stablehlo::attributes::keyword;
use mlirc_dialects::stablehlo::{Compare, ReducePrecision, Stablehlo};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, complex, linalg, math};
use mlirc_ir::{AffineMap, Attr, BigInt, Builder, FloatKind, Mixed, Op, OpDef, Type, Value};
use mlirc_transform::formula::{Num, share};

use super::Source;
use super::build::{apply, counter, filled, is_signed, map, number, parallel};
use super::signless::signless;

/// The table lists them together.
pub(super) fn is_elementwise(kind: Stablehlo) -> bool {
    (Stablehlo::Abs as usize..=Stablehlo::ReducePrecision as usize).contains(&(kind as usize))
}

pub(super) fn import(builder: &mut Builder<'_>, source: &Source, kind: Stablehlo) -> Value {
    let (from, to) = (*source.operand_elements.last().expect("it has an operand"), source.result_elements[0]);
    if kind == Stablehlo::Convert && signless(from) == signless(to) {
        return source.operands[0];
    }
    map(builder, &source.operands, signless(to), |builder, x| match kind {
        Stablehlo::Convert => convert(builder, x[0], from, to),
        Stablehlo::Select => builder.select(x[0], x[1], x[2]),
        Stablehlo::Compare => compare_op(builder, source.op, x, from),
        Stablehlo::Clamp => {
            let raised = arithmetic(builder, Stablehlo::Maximum, &[x[1], x[0]], from);
            arithmetic(builder, Stablehlo::Minimum, &[raised, x[2]], from)
        }
        Stablehlo::ReducePrecision => reduce_precision(builder, ReducePrecision(source.op), x[0]),
        _ => arithmetic(builder, kind, x, from),
    })
}

pub(super) fn map_region(builder: &mut Builder<'_>, source: &Source) -> Value {
    let (body, element) = (builder.body(source.op), source.ty(builder).element());
    map(builder, &source.operands, element, |builder, elements| apply(builder, body, elements)[0])
}

/// An op without attributes, on scalars whose type the source wrote as `written`.
pub(super) fn arithmetic(builder: &mut Builder<'_>, kind: Stablehlo, x: &[Value], written: Type) -> Value {
    match written {
        _ if written.is_complex() => on_complex(builder, kind, x),
        _ if written.is_float() => on_floats(builder, kind, x),
        _ => on_integers(builder, kind, x, is_signed(written)),
    }
}

fn formula(
    builder: &mut Builder<'_>,
    x: &[Value],
    build: impl for<'a, 'ir> FnOnce(Num<'a, 'ir>, Num<'a, 'ir>) -> Num<'a, 'ir>,
) -> Value {
    let shared = share(builder);
    build(Num::new(&shared, x[0]), Num::new(&shared, x[x.len() - 1])).value
}

/// The type that a formula of several steps is computed in, so that it rounds once.
pub(super) fn at_least_f32(ty: Type) -> Type {
    if ty.is_float() && ty.bits() < Some(32) { Type::f32() } else { ty }
}

fn on_floats(builder: &mut Builder<'_>, kind: Stablehlo, x: &[Value]) -> Value {
    use Stablehlo::*;
    let ty = builder.ty(x[0]);
    let def = match kind {
        Real => return x[0],
        Imag => return builder.zero(ty),
        Complex => return builder.simple(complex::Create::def(), x, Type::complex(ty)),
        IsFinite => return formula(builder, x, |x, _| x.convert(at_least_f32(ty), true).is_finite()),
        Sign => {
            return formula(builder, x, |x, _| {
                let x = x.convert(at_least_f32(ty), true);
                x.replace_if(x.compare(FloatPredicate::One, 0.0), x.constant(1.0).copysign(x)).convert(ty, true)
            });
        }
        Logistic => {
            return formula(builder, x, |x, _| {
                let x = x.convert(at_least_f32(ty), true);
                (x.constant(1.0) / ((-x).exp() + 1.0)).convert(ty, true)
            });
        }
        Add => arith::AddF::def(),
        Subtract => arith::SubF::def(),
        Multiply => arith::MulF::def(),
        Divide => arith::DivF::def(),
        Remainder => arith::RemF::def(),
        Maximum => arith::MaximumF::def(),
        Minimum => arith::MinimumF::def(),
        Negate => arith::NegF::def(),
        Abs => math::AbsF::def(),
        Atan2 => math::Atan2::def(),
        Cbrt => math::Cbrt::def(),
        Ceil => math::Ceil::def(),
        Cosine => math::Cos::def(),
        Exponential => math::Exp::def(),
        ExponentialMinusOne => math::ExpM1::def(),
        Floor => math::Floor::def(),
        Log => math::Log::def(),
        LogPlusOne => math::Log1p::def(),
        Power => math::PowF::def(),
        RoundNearestAfz => math::Round::def(),
        RoundNearestEven => math::RoundEven::def(),
        Rsqrt => math::Rsqrt::def(),
        Sine => math::Sin::def(),
        Sqrt => math::Sqrt::def(),
        Tan => math::Tan::def(),
        Tanh => math::Tanh::def(),
        _ => unreachable!("{kind:?} takes no floats"),
    };
    builder.simple(def, x, ty)
}

fn on_complex(builder: &mut Builder<'_>, kind: Stablehlo, x: &[Value]) -> Value {
    use Stablehlo::*;
    let ty = builder.ty(x[0]);
    let part = ty.complex_part().expect("the operand is complex");
    let def = match kind {
        Real => return builder.simple(complex::Re::def(), x, part),
        Imag => return builder.simple(complex::Im::def(), x, part),
        Abs => return builder.simple(complex::Abs::def(), x, part),
        Maximum | Minimum => {
            let is_first = compare(builder, if kind == Maximum { "GE" } else { "LE" }, x, false);
            return builder.select(is_first, x[0], x[1]);
        }
        Logistic => {
            let one = number(builder, 1, ty);
            let negated = builder.unary(complex::Neg::def(), x[0]);
            let power = on_complex(builder, Exponential, &[negated]);
            let sum = builder.binary(complex::Add::def(), power, one);
            return builder.binary(complex::Div::def(), one, sum);
        }
        Exponential => {
            // An angle that is not finite gives NaN even if the size is 0, where `complex.exp` follows C.
            let (power, angle) =
                (builder.unary(complex::Exp::def(), x[0]), builder.simple(complex::Im::def(), x, part));
            let (has_angle, nan) =
                (formula(builder, &[angle], |angle, _| angle.is_finite()), builder.float(f64::NAN, part));
            let undefined = builder.simple(complex::Create::def(), &[nan, nan], ty);
            return builder.select(has_angle, power, undefined);
        }
        Cbrt => {
            let third = Attr::array([1.0 / 3.0, 0.0].map(|half| Attr::float(half, part)));
            let third = complex::Constant::build(builder, ty, third).result(builder);
            return builder.binary(complex::Pow::def(), x[0], third);
        }
        Add => complex::Add::def(),
        Subtract => complex::Sub::def(),
        Multiply => complex::Mul::def(),
        Divide => complex::Div::def(),
        Negate => complex::Neg::def(),
        Sign => complex::Sign::def(),
        Atan2 => complex::Atan2::def(),
        Cosine => complex::Cos::def(),
        ExponentialMinusOne => complex::ExpM1::def(),
        Log => complex::Log::def(),
        LogPlusOne => complex::Log1p::def(),
        Power => complex::Pow::def(),
        Rsqrt => complex::Rsqrt::def(),
        Sine => complex::Sin::def(),
        Sqrt => complex::Sqrt::def(),
        Tan => complex::Tan::def(),
        Tanh => complex::Tanh::def(),
        _ => unreachable!("{kind:?} takes no complex numbers"),
    };
    builder.simple(def, x, ty)
}

fn on_integers(builder: &mut Builder<'_>, kind: Stablehlo, x: &[Value], signed: bool) -> Value {
    use Stablehlo::*;
    let ty = builder.ty(x[0]);
    let by_sign = |if_signed: &'static OpDef, if_unsigned| if signed { if_signed } else { if_unsigned };
    let def = match kind {
        Add if ty == Type::i1() => arith::OrI::def(),
        Multiply | Minimum if ty == Type::i1() => arith::AndI::def(),
        Maximum if ty == Type::i1() => arith::OrI::def(),
        Abs if !signed => return x[0],
        Negate => return formula(builder, x, |x, _| x.constant(0) - x),
        Not => return formula(builder, x, |x, _| x ^ -1),
        Sign if signed => return formula(builder, x, |x, _| x.max(-1).min(1)),
        Sign => return formula(builder, x, |x, _| x.binary(arith::MinUI::def(), 1)),
        Divide | Remainder => return divide(builder, kind, x, signed),
        Power => return power(builder, x, signed),
        ShiftLeft | ShiftRightLogical | ShiftRightArithmetic => return shift(builder, kind, x),
        Add => arith::AddI::def(),
        Subtract => arith::SubI::def(),
        Multiply => arith::MulI::def(),
        And => arith::AndI::def(),
        Or => arith::OrI::def(),
        Xor => arith::XorI::def(),
        Maximum => by_sign(arith::MaxSI::def(), arith::MaxUI::def()),
        Minimum => by_sign(arith::MinSI::def(), arith::MinUI::def()),
        Abs => math::AbsI::def(),
        Popcnt => math::Ctpop::def(),
        CountLeadingZeros => math::Ctlz::def(),
        _ => unreachable!("{kind:?} takes no integers"),
    };
    builder.simple(def, x, ty)
}

/// `x / 0` is all ones and `x % 0` is `x`. A divisor of -1 is taken apart, since the least integer would overflow.
fn divide(builder: &mut Builder<'_>, kind: Stablehlo, x: &[Value], signed: bool) -> Value {
    let is_quotient = kind == Stablehlo::Divide;
    let def = match (is_quotient, signed) {
        (true, true) => arith::DivSI::def(),
        (true, false) => arith::DivUI::def(),
        (false, true) => arith::RemSI::def(),
        (false, false) => arith::RemUI::def(),
    };
    if builder.constant_int(x[1]).is_some_and(|divisor| divisor != 0 && divisor != -1) {
        return builder.binary(def, x[0], x[1]);
    }
    formula(builder, x, |a, b| {
        let (is_zero, is_minus_one) = (b.equals(0), b.equals(-1));
        let plain = a.binary(def, b.replace_if(if signed { is_zero | is_minus_one } else { is_zero }, 1));
        match is_quotient {
            true if signed => plain.replace_if(is_minus_one, a.constant(0) - a).replace_if(is_zero, -1),
            true => plain.replace_if(is_zero, -1),
            false => plain.replace_if(is_zero, a),
        }
    })
}

fn power(builder: &mut Builder<'_>, x: &[Value], signed: bool) -> Value {
    formula(builder, x, |base, exponent| {
        // `math.ipowi` would take an exponent with its top bit set for a negative one.
        let root = base.binary(math::IPowI::def(), exponent >> i64::from(base.ty() != Type::i1()));
        let whole = root * root * base.replace_if((exponent & 1).equals(0), 1);
        if signed {
            whole.replace_if(exponent.less_than(0) & base.not_equals(1) & base.not_equals(-1), 0)
        } else {
            whole
        }
    })
}

/// The count has no sign, and may be the width or more.
fn shift(builder: &mut Builder<'_>, kind: Stablehlo, x: &[Value]) -> Value {
    let last = i64::from(builder.ty(x[0]).bits().unwrap_or(64)) - 1;
    let def = match kind {
        Stablehlo::ShiftLeft => arith::ShlI::def(),
        Stablehlo::ShiftRightLogical => arith::ShrUI::def(),
        _ => arith::ShrSI::def(),
    };
    if builder.constant_int(x[1]).is_some_and(|count| (0..=last).contains(&count)) {
        return builder.binary(def, x[0], x[1]);
    }
    formula(builder, x, |value, count| {
        let capped = count.binary(arith::MinUI::def(), last);
        let shifted = value.binary(def, capped);
        if kind == Stablehlo::ShiftRightArithmetic { shifted } else { shifted.replace_if(capped.not_equals(count), 0) }
    })
}

fn compare_op(builder: &mut Builder<'_>, op: Op, x: &[Value], written: Type) -> Value {
    let direction = keyword(Compare(op).comparison_direction(builder));
    if Compare(op).compare_type(builder).map(keyword) != Some("TOTALORDER") {
        return compare(builder, direction, x, is_signed(written));
    }
    let keys = [x[0], x[1]].map(|value| total_order_key(builder, value));
    compare(builder, direction, &keys, true)
}

/// A signed integer that sorts as the float does in IEEE's total order.
pub(super) fn total_order_key(builder: &mut Builder<'_>, float: Value) -> Value {
    let kind = builder.ty(float).float_kind().expect("it is a float");
    formula(builder, &[float], |x, _| {
        let x = x.bitcast(Type::int(kind.bits()));
        if kind == FloatKind::F8E8M0FNU {
            // It has no sign.
            return x ^ -128;
        }
        let key = x ^ (x.shift_right_signed(i64::from(kind.bits()) - 1) >> 1);
        if !kind.has_nan_for_negative_zero() {
            return key;
        }
        // That NaN has the sign bit, so it comes first.
        key.replace_if(x.less_than(0), key + 1).replace_if(x.equals(-128), x)
    })
}

/// Complex numbers are ordered by their real parts first.
pub(super) fn compare(builder: &mut Builder<'_>, direction: &str, x: &[Value], signed: bool) -> Value {
    let (with_sign, without_sign, of_floats) = match direction {
        "EQ" => (IntPredicate::Eq, IntPredicate::Eq, FloatPredicate::Oeq),
        "NE" => (IntPredicate::Ne, IntPredicate::Ne, FloatPredicate::Une),
        "GE" => (IntPredicate::Sge, IntPredicate::Uge, FloatPredicate::Oge),
        "GT" => (IntPredicate::Sgt, IntPredicate::Ugt, FloatPredicate::Ogt),
        "LE" => (IntPredicate::Sle, IntPredicate::Ule, FloatPredicate::Ole),
        _ => (IntPredicate::Slt, IntPredicate::Ult, FloatPredicate::Olt),
    };
    let ty = builder.ty(x[0]);
    if ty.is_complex() {
        let [a, b] = [x[0], x[1]].map(|value| parts(builder, value));
        let is_tied = builder.cmpf(FloatPredicate::Oeq, a[0], b[0]);
        let [by_real, by_imaginary] = [0, 1].map(|at| builder.cmpf(of_floats, a[at], b[at]));
        builder.select(is_tied, by_imaginary, by_real)
    } else if ty.is_float() {
        builder.cmpf(of_floats, x[0], x[1])
    } else {
        builder.cmpi(if signed { with_sign } else { without_sign }, x[0], x[1])
    }
}

/// The two parts of a complex number, or a real one itself.
pub(super) fn parts(builder: &mut Builder<'_>, value: Value) -> Vec<Value> {
    match builder.ty(value).complex_part() {
        Some(part) => [complex::Re::def(), complex::Im::def()].map(|def| builder.simple(def, &[value], part)).into(),
        None => vec![value],
    }
}

/// Between element types as the source wrote them.
pub(super) fn convert(builder: &mut Builder<'_>, value: Value, from: Type, to: Type) -> Value {
    if signless(from) == signless(to) {
        return value;
    }
    let halves = parts(builder, value);
    let (value, from) = (halves[0], from.complex_part().unwrap_or(from));
    if let Some(part) = to.complex_part() {
        let mut halves: Vec<Value> = halves.into_iter().map(|half| convert(builder, half, from, part)).collect();
        halves.push(builder.zero(part));
        return builder.simple(complex::Create::def(), &halves[..2], to);
    }
    if to == Type::i1() {
        // One narrow float has no zero.
        let value = builder.convert(value, at_least_f32(signless(from)), true);
        let zero = builder.zero(builder.ty(value));
        return compare(builder, "NE", &[value, zero], false);
    }
    if from.is_float() && !to.is_float() {
        return saturate(builder, value, to);
    }
    builder.convert(value, signless(to), is_signed(from))
}

/// A float as the nearest integer of the type towards zero; NaN gives 0.
fn saturate(builder: &mut Builder<'_>, float: Value, to: Type) -> Value {
    let (signed, integer) = (is_signed(to), signless(to));
    let magnitude_bits = to.bits().unwrap_or(64) - u32::from(signed);
    let above = 2f64.powi(magnitude_bits as i32);
    let least = if signed { -above } else { 0.0 };
    let largest = builder.literal(Attr::int((BigInt::from(1) << magnitude_bits) - 1, integer));
    formula(builder, &[float, largest], |x, largest| {
        let x = x.convert(at_least_f32(x.ty()), true);
        let fits = x.greater_than(least) & x.less_than(above);
        let plain = x.constant(0.0).replace_if(fits, x).convert(integer, signed);
        let capped = plain.replace_if(x.compare(FloatPredicate::Oge, above), largest);
        if signed { capped.replace_if(x.compare(FloatPredicate::Ole, least), largest ^ -1) } else { capped }
    })
}

/// Rounds the significand to nearest even, then sends what the exponent cannot hold to infinity or to zero.
fn reduce_precision(builder: &mut Builder<'_>, op: ReducePrecision, value: Value) -> Value {
    let [exponent, mantissa] =
        [op.exponent_bits(builder), op.mantissa_bits(builder)].map(|bits| bits.as_i64().expect("an i32"));
    let own = builder.ty(value);
    let ty = if matches!(own.bits(), Some(16 | 32 | 64)) { own } else { Type::f32() };
    let kind = own.float_kind().expect("it is a float");
    let width = i64::from(ty.bits().expect("a float has a width"));
    let fraction = i64::from(ty.float_kind().expect("it is a float").fraction_bits());
    let [own_exponent, wide_exponent] =
        [own, ty].map(|each| i64::from(each.float_kind().expect("it is a float").exponent_bits()));
    formula(builder, &[value], |x, _| {
        let mut x = x.convert(ty, true);
        if kind.bits() < 16 && mantissa < i64::from(kind.fraction_bits()) {
            // Its subnormal numbers are normal now, and would be rounded at a lower place.
            let least_normal = kind.decode(1 << kind.fraction_bits());
            let step = least_normal / f64::from(1 << mantissa);
            x = x.replace_if(x.abs().less_than(least_normal), (x / step).round_even() * step);
        }
        let mut bits = x.bitcast(Type::int(width as u32));
        if mantissa < fraction {
            let dropped = fraction - mantissa;
            bits = (bits + ((bits >> dropped) & 1) + ((1i64 << (dropped - 1)) - 1)) & (-1i64 << dropped);
        }
        let mut rounded = bits.bitcast(ty);
        if exponent < own_exponent {
            let (bias, reach) = ((1i64 << (wide_exponent - 1)) - 1, (1i64 << (exponent - 1)) - 1);
            let field = (bits >> fraction) & (2 * bias + 1);
            rounded = rounded.replace_if(field.greater_than(bias + reach), f64::INFINITY);
            rounded = rounded.replace_if(field.less_than(bias - reach + 1), 0.0).copysign(x);
        }
        rounded.replace_if(x.is_nan(), x).convert(own, true)
    })
}

fn reinterpret(builder: &mut Builder<'_>, value: Value, to: Type) -> Value {
    let from = builder.ty(value);
    if from == to {
        return value;
    }
    if from.is_complex() && to.is_complex() {
        let whole = reinterpret(builder, value, Type::int(width_of(from)));
        return reinterpret(builder, whole, to);
    }
    let def = if from.is_complex() || to.is_complex() { complex::Bitcast::def() } else { arith::Bitcast::def() };
    builder.simple(def, &[value], to)
}

fn width_of(element: Type) -> u32 {
    element.complex_part().map_or(element.bits(), |part| Some(2 * part.bits()?)).expect("the op is verified")
}

/// The narrow side has one more dimension, which runs from the low bits to the high.
pub(super) fn bitcast(builder: &mut Builder<'_>, source: &Source) -> Value {
    let (operand, to) = (source.operands[0], source.ty(builder).element());
    let from = builder.ty(operand).element();
    let (from_bits, to_bits) = (width_of(from), width_of(to));
    if from_bits == to_bits {
        return if from == to {
            operand
        } else {
            map(builder, &[operand], to, |builder, x| reinterpret(builder, x[0], to))
        };
    }
    let wide = Type::int(from_bits.max(to_bits));
    let mut sizes = builder.tensor_sizes(operand);
    let rank = sizes.len();
    let place = |builder: &mut Builder<'_>, dim: usize| {
        let (part, bits) = (counter(builder, dim), builder.index(from_bits.min(to_bits).into()));
        let place = builder.muli(part, bits);
        builder.convert(place, wide, false)
    };
    if from_bits > to_bits {
        sizes.push(Mixed::Static((from_bits / to_bits).into()));
        return parallel(
            builder,
            &[operand],
            vec![AffineMap::projection(rank + 1, 0..rank)],
            &sizes,
            to,
            |builder, x| {
                let (whole, place) = (reinterpret(builder, x[0], wide), place(builder, rank));
                let shifted = builder.binary(arith::ShrUI::def(), whole, place);
                let part = builder.convert(shifted, Type::int(to_bits), false);
                reinterpret(builder, part, to)
            },
        );
    }
    let mut shape = builder.ty(operand).shape().to_vec();
    shape[rank - 1] = (to_bits / from_bits).into();
    let operand = builder.tensor_cast(operand, Type::tensor(&shape, from));
    let zero = builder.zero(wide);
    let zeros = filled(builder, zero, &sizes[..rank - 1]);
    let maps = vec![AffineMap::identity(rank), AffineMap::projection(rank, 0..rank - 1)];
    let reductions: Vec<bool> = (0..rank).map(|dim| dim == rank - 1).collect();
    let joined = linalg::build_generic(builder, &[operand], &[zeros], maps, &reductions, |builder, x| {
        let part = reinterpret(builder, x[0], Type::int(from_bits));
        let (part, place) = (builder.convert(part, wide, false), place(builder, rank - 1));
        let shifted = builder.binary(arith::ShlI::def(), part, place);
        vec![builder.ori(x[1], shifted)]
    });
    let joined = builder.result(joined);
    map(builder, &[joined], to, |builder, x| reinterpret(builder, x[0], to))
}
