//! The `arith`, `math` and `index` dialects, on scalars and element by element.

use mlirc_dialects::arith::{self, Arith, FloatPredicate, IntPredicate, Rounding};
use mlirc_dialects::index::{self, Index};
use mlirc_dialects::internal::Lookup;
use mlirc_dialects::math::Math;
use mlirc_ir::{Op, Type};

use crate::machine::{Machine, Step};
use crate::value::{Val, unsigned};

pub fn run(m: &mut Machine<'_>, op: Op) -> Step {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    for which in 0..ir.results(op).len() {
        let ty = ir.ty(ir.results(op)[which]);
        let is_whole_choice = Arith::of(ir, op) == Some(Arith::Select) && !ir.ty(operands[0]).is_shaped();
        let value = match *operands {
            [] => Val::index(m.index_bits.into()),
            _ if ty.is_memref() && !is_whole_choice => return Err(m.not_covered(op, " on memrefs")),
            _ if ty.is_shaped() && !is_whole_choice => each_element(m, op, which)?,
            [a] => element(m, op, which, &[m.get(a)])?,
            [a, b] => element(m, op, which, &[m.get(a), m.get(b)])?,
            [a, b, c, ..] => element(m, op, which, &[m.get(a), m.get(b), m.get(c)])?,
        };
        m.set(ir.results(op)[which], value);
    }
    Ok(())
}

fn each_element(m: &Machine<'_>, op: Op, which: usize) -> Step<Val> {
    let arrays = m.get_all(m.ir.operands(op));
    if let Some(other) = arrays.iter().find(|array| array.shape() != arrays[0].shape()) {
        return Err(m.undefined(
            op,
            format_args!("has operands of the shapes {:?} and {:?}", arrays[0].shape(), other.shape()),
        ));
    }
    let at = |at: usize| element(m, op, which, &arrays.iter().map(|array| &array.items()[at]).collect::<Vec<_>>());
    Ok(Val::array(arrays[0].shape(), (0..arrays[0].items().len()).map(at).collect::<Step<_>>()?))
}

/// Result number `which` of `op`, for one element of each operand.
fn element(m: &Machine<'_>, op: Op, which: usize, args: &[&Val]) -> Step<Val> {
    let ir = m.ir;
    let (from, to) = (ir.ty(ir.operand(op, 0)).element(), ir.ty(ir.results(op)[which]).element());
    if ir.attr(op, "roundingmode").is_some_and(|mode| Rounding::from_attr(mode) != Rounding::NearestEven) {
        return Err(m.not_covered(op, " with a rounding mode"));
    }
    if let Some(lookup) = Lookup::of(ir, op) {
        let &Val::Int(index) = args[0] else { return Ok(args[0].clone()) };
        let entry = lookup.table(ir).as_dense().expect("a verified table").get(usize::from(index as u8));
        return Ok(Val::wrapped(entry.as_i64().expect("a byte").into(), 8));
    }
    let kind = match (Arith::of(ir, op), Index::of(ir, op)) {
        (Some(kind), _) => kind,
        (_, Some(Index::CastS)) => Arith::IndexCast,
        (_, Some(Index::CastU)) => Arith::IndexCastUI,
        (_, Some(Index::Cmp)) => Arith::CmpI,
        (_, Some(kind)) => kind.arith_twin().ok_or_else(|| m.not_covered(op, ""))?,
        _ => return math(m, op, which, args, from),
    };
    match (kind, args) {
        (Arith::Select, &[Val::Int(condition), a, b]) => Ok(if *condition != 0 { a } else { b }.clone()),
        (Arith::Select, &[undefined, _, _])
            if m.result_type(op).is_shaped() && !ir.ty(ir.operand(op, 0)).is_shaped() =>
        {
            Err(m.unusable(op, undefined))
        }
        (Arith::CmpI, &[Val::Int(a), Val::Int(b)]) => {
            let predicate = index::Cmp::of(ir, op)
                .map_or_else(|| IntPredicate::from_attr(arith::CmpI(op).predicate(ir)), |cmp| cmp.predicate(ir));
            Ok(Val::bool(compare_ints(predicate, *a, *b)))
        }
        (Arith::CmpF, &[Val::Float(a), Val::Float(b)]) => {
            Ok(Val::bool(compare_floats(FloatPredicate::from_attr(arith::CmpF(op).predicate(ir)), *a, *b)))
        }
        (Arith::AddUIExtended | Arith::MulSIExtended | Arith::MulUIExtended, &[Val::Int(a), Val::Int(b)]) => {
            extended(m, op, kind, which, (*a, *b), from)
        }
        (_, &[a]) if !a.is_undefined() => convert(m, op, kind, a, from, to),
        (_, &[a, b]) => m.combine(op, kind, from, a, b),
        _ => Ok(args[0].clone()),
    }
}

fn compare_ints(predicate: IntPredicate, a: i128, b: i128) -> bool {
    use IntPredicate::*;
    // Sign extension keeps the unsigned order.
    let (ua, ub) = (a as u128, b as u128);
    match predicate {
        Eq => a == b,
        Ne => a != b,
        Slt => a < b,
        Sle => a <= b,
        Sgt => a > b,
        Sge => a >= b,
        Ult => ua < ub,
        Ule => ua <= ub,
        Ugt => ua > ub,
        Uge => ua >= ub,
    }
}

fn compare_floats(predicate: FloatPredicate, a: f64, b: f64) -> bool {
    use FloatPredicate::*;
    let unordered = a.is_nan() || b.is_nan();
    match predicate {
        False => false,
        True => true,
        Ord => !unordered,
        Uno => unordered,
        Oeq => a == b,
        Ogt => a > b,
        Oge => a >= b,
        Olt => a < b,
        Ole => a <= b,
        One => !unordered && a != b,
        Ueq => unordered || a == b,
        Ugt => unordered || a > b,
        Uge => unordered || a >= b,
        Ult => unordered || a < b,
        Ule => unordered || a <= b,
        Une => a != b,
    }
}

fn extended(m: &Machine<'_>, op: Op, kind: Arith, which: usize, (a, b): (i128, i128), ty: Type) -> Step<Val> {
    let bits = m.bits(op, ty)?;
    if bits > 64 {
        return Err(m.not_covered(op, format_args!(" on {ty}")));
    }
    let full = match kind {
        Arith::AddUIExtended => (unsigned(a, bits) + unsigned(b, bits)) as i128,
        Arith::MulUIExtended => (unsigned(a, bits) * unsigned(b, bits)) as i128,
        _ => a * b,
    };
    let is_carry = kind == Arith::AddUIExtended && which == 1;
    Ok(Val::wrapped(full >> (which as u32 * bits), if is_carry { 1 } else { bits }))
}

/// On the way to a narrower type the `f64` is rounded to odd, so that it is a tie only if the integer is one.
fn float_of(magnitude: u128, is_negative: bool, to: Type) -> Val {
    let digits = u128::BITS - magnitude.leading_zeros();
    let excess = if to.bits() < Some(64) { digits.saturating_sub(f64::MANTISSA_DIGITS) } else { 0 };
    let kept = (magnitude >> excess) << excess;
    let size = (kept | (u128::from(kept != magnitude) << excess)) as f64;
    Val::rounded(if is_negative { -size } else { size }, to)
}

fn convert(m: &Machine<'_>, op: Op, kind: Arith, value: &Val, from: Type, to: Type) -> Step<Val> {
    use Arith::*;
    let (from_bits, bits) = (m.bits(op, from)?, m.bits(op, to)?);
    let limit = |bits: u32| 2f64.powi(bits as i32);
    Ok(match (kind, value) {
        (Bitcast, _) => m.value_of_bits(op, m.bits_of_value(op, value, from)?, to)?,
        (ExtSI | TruncI | IndexCast, Val::Int(a)) => Val::wrapped(*a, bits),
        (ExtUI | IndexCastUI, Val::Int(a)) => Val::wrapped(unsigned(*a, from_bits) as i128, bits),
        (SIToFP, Val::Int(a)) => float_of(a.unsigned_abs(), *a < 0, to),
        (UIToFP, Val::Int(a)) => float_of(unsigned(*a, from_bits), false, to),
        (FPToSI, Val::Float(a)) if (-limit(bits - 1)..limit(bits - 1)).contains(&a.trunc()) => Val::Int(*a as i128),
        (FPToUI, Val::Float(a)) if (0.0..limit(bits)).contains(&a.trunc()) => Val::wrapped(*a as u128 as i128, bits),
        (FPToSI | FPToUI, _) => Val::Poison(op),
        (NegF, Val::Float(a)) => Val::Float(-a),
        (ExtF | TruncF, Val::Float(a)) => Val::rounded(*a, to),
        _ => return Err(m.not_covered(op, " in this form")),
    })
}

impl Machine<'_> {
    /// What the binary `arith` op `kind` gives for two elements of type `ty`.
    pub fn combine(&self, op: Op, kind: Arith, ty: Type, a: &Val, b: &Val) -> Step<Val> {
        use Arith::*;
        let divides = matches!(kind, DivSI | DivUI | RemSI | RemUI | CeilDivSI | CeilDivUI | FloorDivSI);
        match (a, b) {
            (Val::Float(a), Val::Float(b)) => Ok(Val::rounded(combine_floats(kind, *a, *b), ty)),
            (_, Val::Int(0)) if divides => Err(self.undefined(op, "divides by zero")),
            (Val::Int(a), Val::Int(b)) => self.combine_ints(op, kind, self.bits(op, ty)?, *a, *b),
            (_, Val::Poison(_) | Val::Unwritten) if divides => Err(self.unusable(op, b)),
            (Val::Poison(_) | Val::Unwritten, _) => Ok(a.clone()),
            (_, Val::Poison(_) | Val::Unwritten) => Ok(b.clone()),
            _ => Err(self.unusable(op, a)),
        }
    }

    fn combine_ints(&self, op: Op, kind: Arith, bits: u32, a: i128, b: i128) -> Step<Val> {
        use Arith::*;
        let (ua, ub) = (unsigned(a, bits), unsigned(b, bits));
        let inexact_with_sign = |positive: bool| i128::from(a % b != 0 && ((a < 0) == (b < 0)) == positive);
        let result = match kind {
            AddI => a.wrapping_add(b),
            SubI => a.wrapping_sub(b),
            MulI => a.wrapping_mul(b),
            AndI => a & b,
            OrI => a | b,
            XorI => a ^ b,
            MaxSI => a.max(b),
            MinSI => a.min(b),
            MaxUI => ua.max(ub) as i128,
            MinUI => ua.min(ub) as i128,
            ShlI | ShrSI | ShrUI if ub >= bits.into() => return Ok(Val::Poison(op)),
            ShlI => a << ub,
            ShrSI => a >> ub,
            ShrUI => (ua >> ub) as i128,
            DivUI => (ua / ub) as i128,
            RemUI => (ua % ub) as i128,
            CeilDivUI => ua.div_ceil(ub) as i128,
            DivSI | RemSI | CeilDivSI | FloorDivSI if b == -1 && a == -1 << (bits - 1) => {
                return Err(self.undefined(op, "overflows"));
            }
            DivSI => a / b,
            RemSI => a % b,
            CeilDivSI => a / b + inexact_with_sign(true),
            FloorDivSI => a / b - inexact_with_sign(false),
            _ => return Err(self.not_covered(op, "")),
        };
        Ok(Val::wrapped(result, bits))
    }

    pub fn bits_of_value(&self, op: Op, value: &Val, ty: Type) -> Step<u128> {
        match (value, ty.float_kind()) {
            (Val::Int(number), _) => Ok(unsigned(*number, self.bits(op, ty)?)),
            (Val::Float(number), Some(kind)) => Ok(kind.encode(*number)),
            _ => Err(self.unusable(op, value)),
        }
    }

    /// Bits above the width of `ty` are ignored.
    pub fn value_of_bits(&self, op: Op, bits: u128, ty: Type) -> Step<Val> {
        let width = self.bits(op, ty)?;
        Ok(ty
            .float_kind()
            .map_or(Val::wrapped(bits as i128, width), |kind| Val::Float(kind.decode(unsigned(bits as i128, width)))))
    }
}

fn combine_floats(kind: Arith, a: f64, b: f64) -> f64 {
    use Arith::*;
    match kind {
        AddF => a + b,
        SubF => a - b,
        MulF => a * b,
        DivF => a / b,
        RemF => a % b,
        MaxNumF => a.max(b),
        MinNumF => a.min(b),
        _ if a.is_nan() || b.is_nan() => f64::NAN,
        _ if a.total_cmp(&b).is_gt() == (kind == MaximumF) => a,
        _ => b,
    }
}

pub fn fused_multiply_add(a: f64, b: f64, c: f64, ty: Type) -> Val {
    let nearest = a.mul_add(b, c);
    if ty.bits() >= Some(64) || !nearest.is_finite() {
        return Val::rounded(nearest, ty);
    }
    // The product of narrow floats is exact. Rounding their sum to odd keeps the second rounding from seeing a false tie.
    let from_c = nearest - a * b;
    let outward = ((a * b - (nearest - from_c)) + (c - from_c)) * nearest;
    let truncated = nearest.to_bits() - u64::from(outward < 0.0);
    Val::rounded(f64::from_bits(truncated | u64::from(outward != 0.0)), ty)
}

/// Functions are computed in `f64` and rounded, so an `f32` one can differ from the C library's in its last bit.
fn math(m: &Machine<'_>, op: Op, which: usize, args: &[&Val], ty: Type) -> Step<Val> {
    use Math::*;
    if let Some(&undefined) = args.iter().find(|arg| arg.is_undefined()) {
        return Ok(undefined.clone());
    }
    let (kind, bits) = (Math::of(m.ir, op).expect("a math op"), m.bits(op, ty)?);
    let int = |value: i128| Ok(Val::wrapped(value, bits));
    let result = match (kind, args) {
        (AbsI, [Val::Int(a)]) => return int(a.wrapping_abs()),
        (Ctlz, [Val::Int(a)]) => return int((unsigned(*a, bits).leading_zeros() - (128 - bits)).into()),
        (Cttz, [Val::Int(a)]) => return int(a.trailing_zeros().min(bits).into()),
        (Ctpop, [Val::Int(a)]) => return int(unsigned(*a, bits).count_ones().into()),
        (IPowI, [Val::Int(0), Val::Int(..0)]) => return Err(m.undefined(op, "divides by zero")),
        (IPowI, [Val::Int(a), Val::Int(b @ ..0)]) => {
            return int(if a.abs() != 1 {
                0
            } else if b % 2 == 0 {
                1
            } else {
                *a
            });
        }
        (IPowI, [Val::Int(a), Val::Int(b)]) => {
            return int((0..128).rev().fold(1i128, |power, bit| {
                power.wrapping_mul(power).wrapping_mul(if b >> bit & 1 == 1 { *a } else { 1 })
            }));
        }
        (IsFinite, [Val::Float(a)]) => return Ok(Val::bool(a.is_finite())),
        (IsInf, [Val::Float(a)]) => return Ok(Val::bool(a.is_infinite())),
        (IsNan, [Val::Float(a)]) => return Ok(Val::bool(a.is_nan())),
        (IsNormal, [Val::Float(a)]) if ty == Type::f64() => return Ok(Val::bool(a.is_normal())),
        (IsNormal, [Val::Float(a)]) if ty == Type::f32() => return Ok(Val::bool((*a as f32).is_normal())),
        (Fma, [Val::Float(a), Val::Float(b), Val::Float(c)]) => return Ok(fused_multiply_add(*a, *b, *c, ty)),
        (ClampF, [Val::Float(a), Val::Float(low), Val::Float(high)]) => {
            combine_floats(Arith::MaximumF, combine_floats(Arith::MinimumF, *a, *high), *low)
        }
        (FPowI, [Val::Float(a), Val::Int(b)]) => a.powf(*b as f64),
        (Atan2, [Val::Float(a), Val::Float(b)]) => a.atan2(*b),
        (CopySign, [Val::Float(a), Val::Float(b)]) => a.copysign(*b),
        (PowF, [Val::Float(a), Val::Float(b)]) => a.powf(*b),
        (SinCos, [Val::Float(a)]) => {
            if which == 0 {
                a.sin()
            } else {
                a.cos()
            }
        }
        (Rsqrt, [Val::Float(a)]) => 1.0 / crate::value::round_to(a.sqrt(), ty),
        (_, [Val::Float(a)]) if let Some(function) = function_of_one_float(kind) => function(*a),
        _ => return Err(m.not_covered(op, format_args!(" on {ty}"))),
    };
    Ok(Val::rounded(result, ty))
}

fn function_of_one_float(kind: Math) -> Option<fn(f64) -> f64> {
    use Math::*;
    Some(match kind {
        AbsF => f64::abs,
        Acos => f64::acos,
        Acosh => f64::acosh,
        Asin => f64::asin,
        Asinh => f64::asinh,
        Atan => f64::atan,
        Atanh => f64::atanh,
        Cbrt => f64::cbrt,
        Ceil => f64::ceil,
        Cos => f64::cos,
        Cosh => f64::cosh,
        Erf => libm::erf,
        Erfc => libm::erfc,
        Exp => f64::exp,
        Exp2 => f64::exp2,
        ExpM1 => f64::exp_m1,
        Floor => f64::floor,
        Log => f64::ln,
        Log10 => f64::log10,
        Log1p => f64::ln_1p,
        Log2 => f64::log2,
        Round => f64::round,
        RoundEven => f64::round_ties_even,
        Sin => f64::sin,
        Sinh => f64::sinh,
        Sqrt => f64::sqrt,
        Tan => f64::tan,
        Tanh => f64::tanh,
        Trunc => f64::trunc,
        _ => return None,
    })
}
