//! The ops that compute each element on its own.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, FloatPredicate, IntPredicate};
use mlirc_dialects::internal::Lookup;
use mlirc_dialects::math::Math;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::tosa::{Clamp, Tosa};
use mlirc_ir::{Attr, Type, Value};
use mlirc_transform::formula::Num;

use super::Import;
use super::rescale::saturate;

impl Import<'_> {
    pub(super) fn elementwise(&mut self, kind: Tosa) -> Value {
        use Tosa::*;
        let (inputs, to) = (self.inputs.clone(), self.result_element());
        let (is_float, is_unsigned) = (self.element(0).is_float(), self.is_unsigned(0));
        if let Some(function) = function_of(kind).or((kind == Abs && is_float).then_some(Math::AbsF)) {
            return self.map(&inputs, &[], to, &|x| {
                x[0].build(|builder, ty| builder.simple(function.def(), &Vec::from_iter(x.iter().map(|x| x.value)), ty))
            });
        }
        let operation = match kind {
            Add if is_float => Arith::AddF,
            Sub if is_float => Arith::SubF,
            Add => Arith::AddI,
            Sub => Arith::SubI,
            BitwiseAnd | LogicalAnd => Arith::AndI,
            BitwiseOr | LogicalOr => Arith::OrI,
            BitwiseXor | LogicalXor => Arith::XorI,
            IntDiv if is_unsigned => Arith::DivUI,
            IntDiv => Arith::DivSI,
            Maximum | Minimum => self.extreme(kind == Maximum),
            Mul => return self.multiply(),
            Negate => return self.negate(),
            Clamp => return self.clamp(),
            Cast => return self.cast(),
            Table => return self.table(),
            _ => {
                let rounds = self.flag("round");
                return self.map(&inputs, &[], to, &|x| other_formula(kind, x, is_unsigned, rounds));
            }
        };
        self.map(&inputs, &[], to, &|x| x[0].binary(operation.def(), x[1]))
    }

    /// The op's maximum or minimum, for its first operand and its NaN mode.
    pub(super) fn extreme(&self, is_maximum: bool) -> Arith {
        let [minimum, maximum] = match self.element(0).is_float() {
            true if self.has_mode("nan_mode", "IGNORE") => [Arith::MinNumF, Arith::MaxNumF],
            true => [Arith::MinimumF, Arith::MaximumF],
            false if self.is_unsigned(0) => [Arith::MinUI, Arith::MaxUI],
            false => [Arith::MinSI, Arith::MaxSI],
        };
        if is_maximum { maximum } else { minimum }
    }

    fn multiply(&mut self) -> Value {
        let (factors, to) = ([self.inputs[0], self.inputs[1]], self.result_element());
        let shift = if self.element(0) == Type::i32() { self.zero_point(2) } else { None };
        let Some(shift) = shift else {
            return self.map(&factors, &[], to, &|x| x[0].convert(to, true) * x[1].convert(to, true));
        };
        self.map(&factors, &[shift], to, &|x| {
            let [a, b, shift] = [x[0], x[1], x[2]].map(|each| each.convert(Type::i64(), true));
            let shift = shift & 63;
            (a * b + ((a.constant(1) << shift) >> 1)).binary(Arith::ShrSI.def(), shift).convert(to, true)
        })
    }

    fn negate(&mut self) -> Value {
        let (input, to) = (self.inputs[0], self.result_element());
        if to.is_float() {
            return self.map(&[input], &[], to, &|x| -x[0]);
        }
        let zero_points = [1, 2].map(|at| self.scalar(self.inputs[at]));
        let wide = Type::int(2 * to.bits().expect("an integer").max(16).next_power_of_two());
        self.map(&[input], &zero_points, to, &|x| {
            let [x, input_zp, output_zp] = [x[0], x[1], x[2]].map(|each| each.convert(wide, true));
            saturate(input_zp + output_zp - x, to, false)
        })
    }

    fn clamp(&mut self) -> Value {
        let (clamp, to) = (Clamp(self.op), self.result_element());
        let bounds = [clamp.min_val(&self.builder), clamp.max_val(&self.builder)]
            .map(|bound| bound.as_int().map_or(bound, |number| Attr::int(number.clone(), to)))
            .map(|bound| self.builder.literal(bound));
        let [maximum, minimum] = [true, false].map(|is_maximum| self.extreme(is_maximum).def());
        self.map(&[self.inputs[0]], &bounds, to, &|x| x[0].binary(maximum, x[1]).binary(minimum, x[2]))
    }

    fn cast(&mut self) -> Value {
        let (from, to) = (self.element(0), self.result_element());
        let is_from_signed = !self.is_unsigned(0);
        let is_to_signed = !self.builder.ty(self.builder.result(self.op)).element().is_unsigned();
        if from == to {
            return self.inputs[0];
        }
        self.map(&[self.inputs[0]], &[], to, &|x| match from.is_float() {
            true if to == Type::i1() => {
                x[0].convert(if from.bits() < Some(32) { Type::f32() } else { from }, true).not_equals(0.0)
            }
            false if to == Type::i1() => x[0].not_equals(0),
            true if to.is_int() => round_to_integer(x[0], to, is_to_signed),
            _ => x[0].convert(to, is_from_signed),
        })
    }

    fn table(&mut self) -> Value {
        let (input, to) = (self.inputs[0], self.result_element());
        if let Some(entries) = self.dense(self.inputs[1]).filter(|_| to == Type::i8()) {
            let table = Attr::dense(entries.clone());
            return self.map(&[input], &[], to, &|x| {
                let index = x[0] ^ -128;
                index.build(|builder, ty| Lookup::build(builder, index.value, ty, table).result(builder))
            });
        }
        let entries = Type::tensor(&[if to == Type::i8() { 256 } else { 513 }], self.element(1));
        let table = self.builder.tensor_cast(self.inputs[1], entries);
        self.map(&[input], &[], to, &|x| {
            if to == Type::i8() {
                return look_up(table, (x[0] ^ -128).convert(Type::i32(), false));
            }
            let biased = (x[0] ^ -32768).convert(to, false);
            let index = biased >> 7;
            let [base, next] = [index, index + 1].map(|index| look_up(table, index).convert(to, true));
            (base << 7) + (next - base) * (biased & 127)
        })
    }
}

fn look_up<'a, 'ir>(table: Value, index: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let index = index.convert(Type::index(), true);
    index.build(|builder, _| builder.tensor_extract(table, &[index.value]))
}

fn function_of(kind: Tosa) -> Option<Math> {
    Some(match kind {
        Tosa::Ceil => Math::Ceil,
        Tosa::Clz => Math::Ctlz,
        Tosa::Cos => Math::Cos,
        Tosa::Erf => Math::Erf,
        Tosa::Exp => Math::Exp,
        Tosa::Floor => Math::Floor,
        Tosa::Log => Math::Log,
        Tosa::Pow => Math::PowF,
        Tosa::Rsqrt => Math::Rsqrt,
        Tosa::Sin => Math::Sin,
        Tosa::Tanh => Math::Tanh,
        _ => return None,
    })
}

fn other_formula<'a, 'ir>(kind: Tosa, x: &[Num<'a, 'ir>], is_unsigned: bool, rounds: bool) -> Num<'a, 'ir> {
    // The specification leaves a longer shift open, and LLVM would make it poison.
    let places = || x[1].binary(Arith::MinUI.def(), i64::from(x[1].ty().bits().expect("an integer")) - 1);
    let compare = |float, signed, unsigned| match x[0].ty().is_float() {
        true => x[0].compare(float, x[1]),
        false => {
            x[0].build(|builder, _| builder.cmpi(if is_unsigned { unsigned } else { signed }, x[0].value, x[1].value))
        }
    };
    match kind {
        Tosa::Abs => x[0].max(x[0].constant(0) - x[0]),
        Tosa::BitwiseNot | Tosa::LogicalNot => x[0] ^ -1,
        Tosa::Reciprocal => x[0].constant(1.0) / x[0],
        Tosa::Sigmoid => {
            // In a narrow type the exponential overflows while the result is still normal.
            let wide = x[0].convert(at_least_f32(x[0].ty()), true);
            (wide.constant(1.0) / ((-wide).exp() + 1.0)).convert(x[0].ty(), true)
        }
        Tosa::LogicalLeftShift => x[0] << places(),
        Tosa::LogicalRightShift => x[0] >> places(),
        Tosa::ArithmeticRightShift => {
            let places = places();
            let shifted = x[0].binary(Arith::ShrSI.def(), places);
            if rounds { shifted + (((x[0] << 1) >> places) & 1) } else { shifted }
        }
        Tosa::Equal => x[0].equals(x[1]),
        Tosa::Greater => compare(FloatPredicate::Ogt, IntPredicate::Sgt, IntPredicate::Ugt),
        Tosa::GreaterEqual => compare(FloatPredicate::Oge, IntPredicate::Sge, IntPredicate::Uge),
        Tosa::Select => x[2].replace_if(x[0], x[1]),
        _ => unreachable!("{kind:?} is imported elsewhere"),
    }
}

pub(super) fn at_least_f32(element: Type) -> Type {
    if element.is_float() && element.bits() < Some(32) { Type::f32() } else { element }
}

/// To the nearest, with ties to even, and saturating. A NaN, which the specification leaves open, gives 0.
fn round_to_integer<'a, 'ir>(x: Num<'a, 'ir>, to: Type, is_signed: bool) -> Num<'a, 'ir> {
    let bits = to.bits().expect("an integer");
    let limit = 2f64.powi(bits as i32 - i32::from(is_signed));
    let x = x.convert(at_least_f32(x.ty()), true);
    let lowest = if is_signed { -limit } else { 0.0 };
    let x = x.replace_if(x.is_nan(), 0.0);
    let x = x.replace_if(x.less_than(lowest), lowest).round_even();
    if bits <= 24 {
        return x.replace_if(x.greater_than(limit - 1.0), limit - 1.0).convert(to, is_signed);
    }
    // The largest integer may be no float.
    let overflows = x.compare(FloatPredicate::Oge, limit);
    let integer = x.replace_if(overflows, 0.0).convert(to, is_signed);
    integer.replace_if(overflows, integer.constant(-1) >> i64::from(is_signed))
}
