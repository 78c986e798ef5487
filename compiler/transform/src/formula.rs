//! Numbers whose operators build `arith` and `math` ops, so that a lowering reads as its formula.

use std::cell::RefCell;

use mlirc_dialects::arith::{self, FloatPredicate, IntPredicate};
use mlirc_dialects::vector::VectorBuild;
use mlirc_dialects::{Build, math};
use mlirc_ir::{Builder, OpDef, Type, Value};

/// A builder that all the numbers of a formula use.
pub type SharedBuilder<'ir> = RefCell<Builder<'ir>>;

pub fn share<'ir>(b: &'ir mut Builder<'_>) -> SharedBuilder<'ir> {
    RefCell::new(Builder::new(b.ir, b.point, b.loc))
}

/// A float or an integer, or a vector of them. Integers are signed.
#[derive(Clone, Copy)]
pub struct Num<'a, 'ir> {
    shared: &'a SharedBuilder<'ir>,
    pub value: Value,
}

/// What can stand beside a [`Num`]: another, or a literal that takes its type.
pub trait Term: Copy {
    fn like(self, other: Num<'_, '_>) -> Value;
}

impl Term for Num<'_, '_> {
    fn like(self, _: Num<'_, '_>) -> Value {
        self.value
    }
}

impl Term for f64 {
    fn like(self, other: Num<'_, '_>) -> Value {
        other.build(|b, ty| b.float(self, ty)).value
    }
}

impl Term for i64 {
    fn like(self, other: Num<'_, '_>) -> Value {
        other.build(|b, ty| b.int(self, ty)).value
    }
}

macro_rules! functions {
    ($($name:ident = $op:ident),*) => {$(
        pub fn $name(self) -> Self { self.build(|b, _| b.unary(math::$op::def(), self.value)) }
    )*};
}

macro_rules! comparisons {
    ($($name:ident = $integers:ident $floats:ident),*) => {$(
        pub fn $name(self, other: impl Term) -> Self {
            let other = other.like(self);
            self.build(|b, ty| {
                if ty.element().is_float() {
                    b.cmpf(FloatPredicate::$floats, self.value, other)
                } else {
                    b.cmpi(IntPredicate::$integers, self.value, other)
                }
            })
        }
    )*};
}

impl<'a, 'ir> Num<'a, 'ir> {
    pub fn new(shared: &'a SharedBuilder<'ir>, value: Value) -> Self {
        Num { shared, value }
    }

    /// For an op that has no method here. `build` is given this number's type.
    pub fn build(self, build: impl FnOnce(&mut Builder<'ir>, Type) -> Value) -> Self {
        let ty = self.ty();
        Num { value: build(&mut self.shared.borrow_mut(), ty), ..self }
    }

    pub fn ty(self) -> Type {
        self.shared.borrow().ty(self.value)
    }

    /// A literal of this number's type.
    pub fn constant(self, literal: impl Term) -> Self {
        Num { value: literal.like(self), ..self }
    }

    pub fn binary(self, def: &'static OpDef, other: impl Term) -> Self {
        let other = other.like(self);
        self.build(|b, _| b.binary(def, self.value, other))
    }

    functions!(
        abs = AbsF,
        sqrt = Sqrt,
        exp = Exp,
        exp_m1 = ExpM1,
        ln = Log,
        ln_1p = Log1p,
        sin = Sin,
        cos = Cos,
        tan = Tan,
        sinh = Sinh,
        cosh = Cosh,
        floor = Floor,
        round_even = RoundEven
    );
    comparisons!(equals = Eq Oeq, not_equals = Ne Une, less_than = Slt Olt, greater_than = Sgt Ogt);

    pub fn compare(self, predicate: FloatPredicate, other: impl Term) -> Self {
        let other = other.like(self);
        self.build(|b, _| b.cmpf(predicate, self.value, other))
    }

    /// `self * factor + term`, rounded once.
    pub fn fma(self, factor: impl Term, term: impl Term) -> Self {
        let factor = factor.like(self);
        let term = term.like(self);
        self.build(|b, _| b.fma(self.value, factor, term))
    }

    /// Keeps the sign, where `>>` shifts in zeros.
    pub fn shift_right_signed(self, places: i64) -> Self {
        self.binary(arith::ShrSI::def(), places)
    }

    pub fn atan2(self, x: Self) -> Self {
        self.binary(math::Atan2::def(), x)
    }

    pub fn copysign(self, other: Self) -> Self {
        self.binary(math::CopySign::def(), other)
    }

    pub fn max(self, other: impl Term) -> Self {
        self.binary(if self.ty().element().is_float() { arith::MaximumF::def() } else { arith::MaxSI::def() }, other)
    }

    pub fn min(self, other: impl Term) -> Self {
        self.binary(if self.ty().element().is_float() { arith::MinimumF::def() } else { arith::MinSI::def() }, other)
    }

    pub fn is_infinite(self) -> Self {
        self.abs().equals(f64::INFINITY)
    }

    pub fn is_finite(self) -> Self {
        self.abs().less_than(f64::INFINITY)
    }

    pub fn is_nan(self) -> Self {
        self.not_equals(self)
    }

    /// This number, but `special` where the condition holds.
    pub fn replace_if(self, condition: Self, special: impl Term) -> Self {
        let special = special.like(self);
        self.build(|b, _| b.select(condition.value, special, self.value))
    }

    /// The same value with another element type; an integer is widened without its sign unless `signed`.
    pub fn convert(self, element: Type, signed: bool) -> Self {
        self.build(|b, _| b.convert(self.value, element, signed))
    }

    pub fn bitcast(self, element: Type) -> Self {
        self.build(|b, ty| {
            if ty.element() == element {
                self.value
            } else {
                b.simple(arith::Bitcast::def(), &[self.value], ty.with_element(element))
            }
        })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident = $integers:ident $floats:ident),*) => {$(
        impl<T: Term> std::ops::$operator<T> for Num<'_, '_> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                let is_float = self.ty().element().is_float();
                self.binary(if is_float { arith::$floats::def() } else { arith::$integers::def() }, other)
            }
        }
    )*};
}

operators! {
    Add add = AddI AddF,
    Sub sub = SubI SubF,
    Mul mul = MulI MulF,
    Div div = DivSI DivF,
    BitAnd bitand = AndI AndI,
    BitOr bitor = OrI OrI,
    BitXor bitxor = XorI XorI,
    Shl shl = ShlI ShlI,
    Shr shr = ShrUI ShrUI
}

impl std::ops::Neg for Num<'_, '_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.build(|b, _| b.unary(arith::NegF::def(), self.value))
    }
}
