//! Arithmetic on floats and their bits, for writing formulas briefly.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{self, Arith, FloatPredicate as Is};
use mlirc_dialects::math::Math;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Target, Type, Value};

/// A value, or a number to be made into one.
#[derive(Clone, Copy)]
pub(super) enum Term {
    Value(Value),
    Number(f64),
}

impl From<Value> for Term {
    fn from(value: Value) -> Term {
        Term::Value(value)
    }
}

impl From<f64> for Term {
    fn from(number: f64) -> Term {
        Term::Number(number)
    }
}

/// Arithmetic on one type of `f32` or `f64` scalars or vectors.
pub(super) struct Floats<'a, 'ir> {
    pub builder: &'a mut Builder<'ir>,
    pub ty: Type,
    pub target: &'a Target,
}

/// Declares methods that apply a binary op to two terms.
macro_rules! operators {
    ($($name:ident = $op:expr;)*) => {$(
        pub fn $name(&mut self, a: impl Into<Term>, b: impl Into<Term>) -> Value {
            let (a, b) = (self.value(a), self.value(b));
            self.builder.binary($op.def(), a, b)
        }
    )*};
}

impl<'ir> Floats<'_, 'ir> {
    operators! {
        add = Arith::AddF;
        sub = Arith::SubF;
        mul = Arith::MulF;
        div = Arith::DivF;
        copysign = Math::CopySign;
    }

    pub fn value(&mut self, term: impl Into<Term>) -> Value {
        match term.into() {
            Term::Value(value) => value,
            Term::Number(number) => self.builder.float(number, self.ty),
        }
    }

    pub fn mul_add(&mut self, a: impl Into<Term>, b: impl Into<Term>, c: impl Into<Term>) -> Value {
        let (a, b, c) = (self.value(a), self.value(b), self.value(c));
        if self.target.has_fma {
            return self.builder.fma(a, b, c);
        }
        let product = self.mul(a, b);
        self.add(product, c)
    }

    pub fn polynomial(&mut self, x: Value, coefficients: &[f64]) -> Value {
        let (&highest, lower) = coefficients.split_last().expect("a polynomial has terms");
        let highest = self.value(highest);
        lower.iter().rev().fold(highest, |sum, &coefficient| self.mul_add(sum, x, coefficient))
    }

    pub fn abs(&mut self, x: Value) -> Value {
        self.builder.unary(Math::AbsF.def(), x)
    }

    pub fn test(&mut self, a: Value, predicate: Is, b: impl Into<Term>) -> Value {
        let b = self.value(b);
        self.builder.cmpf(predicate, a, b)
    }

    /// `then` where `a` compares so with `b`, else `otherwise`.
    pub fn pick(
        &mut self,
        (a, predicate, b): (Value, Is, f64),
        then: impl Into<Term>,
        otherwise: impl Into<Term>,
    ) -> Value {
        let (holds, then, otherwise) = (self.test(a, predicate, b), self.value(then), self.value(otherwise));
        self.builder.select(holds, then, otherwise)
    }

    /// NaN passes through.
    pub fn clamp(&mut self, x: Value, low: f64, high: f64) -> Value {
        let x = self.pick((x, Is::Olt, low), low, x);
        self.pick((x, Is::Ogt, high), high, x)
    }

    pub fn width(&self) -> u32 {
        self.ty.element().bits().unwrap_or(32)
    }

    pub fn fraction_bits(&self) -> i64 {
        if self.width() == 32 { 23 } else { 52 }
    }

    pub fn bits(&mut self, x: Value) -> Value {
        let ty = self.ty.with_element(Type::int(self.width()));
        self.builder.simple(arith::Bitcast::def(), &[x], ty)
    }

    pub fn float_of(&mut self, bits: Value) -> Value {
        self.builder.simple(arith::Bitcast::def(), &[bits], self.ty)
    }

    pub fn int(&mut self, op: Arith, a: Value, b: i64) -> Value {
        let b = self.builder.int(b, self.builder.ty(a));
        self.builder.binary(op.def(), a, b)
    }

    /// A sum with this has no fraction.
    pub fn shifter(&self) -> f64 {
        1.5 * (1i64 << self.fraction_bits()) as f64
    }

    /// `x * scale` rounded to an integer: as a float, and in the low bits of an integer.
    pub fn nearest(&mut self, x: Value, scale: f64) -> (Value, Value) {
        let shifter = self.shifter();
        let shifted = self.mul_add(x, scale, shifter);
        (self.sub(shifted, shifter), self.bits(shifted))
    }

    /// `x * 2^n`, where that is a normal number; only the low bits of `n` count.
    pub fn scaled(&mut self, x: Value, n: Value) -> Value {
        let (exponent, one) = (self.int(Arith::ShlI, n, self.fraction_bits()), self.value(1.0));
        let one = self.bits(one);
        let power = self.builder.addi(exponent, one);
        let power = self.float_of(power);
        self.mul(x, power)
    }

    /// The first of two choices for `f32`, the second for `f64`.
    pub fn by_width<T>(&self, single: T, double: T) -> T {
        if self.width() == 32 { single } else { double }
    }

    pub fn doubles(&mut self) -> Floats<'_, 'ir> {
        Floats { builder: self.builder, ty: self.ty.with_element(Type::f64()), target: self.target }
    }
}
