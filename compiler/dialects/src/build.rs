//! Short ways to make the most common ops.

use mlirc_ir::{Attr, AttrKind, Block, Builder, Dense, Mixed, OpDef, Type, Value};

use crate::arith::{self, FloatPredicate, IntPredicate};
use crate::{cf, func};

/// Declares a trait of builder methods together with its one implementation.
#[macro_export]
macro_rules! builder_methods {
    ($(#[$trait_doc:meta])* $name:ident; $($(#[$doc:meta])* fn $method:ident(&mut $self:ident $(, $argument:ident: $ty:ty)* $(,)?) $(-> $result:ty)? $body:block)*) => {
        $(#[$trait_doc])*
        pub trait $name { $($(#[$doc])* fn $method(&mut self $(, $argument: $ty)*) $(-> $result)?;)* }

        impl $name for mlirc_ir::Builder<'_> { $(fn $method(&mut $self $(, $argument: $ty)*) $(-> $result)? $body)* }
    };
}

/// Index arithmetic folds as it is built, since lowerings make much of it that is trivial.
fn integer(
    builder: &mut Builder<'_>,
    def: &'static OpDef,
    a: Value,
    b: Value,
    apply: fn(i64, i64) -> Option<i64>,
    identity: i64,
) -> Value {
    let (ty, known) = (builder.ty(a), |value| builder.constant_int(value));
    match (known(a), known(b)) {
        // Small enough to mean the same at every width of `index`.
        (Some(a), Some(b))
            if ty.is_index()
                && let Some(value) =
                    apply(a, b).filter(|value| [a, b, *value].iter().all(|&n| i32::try_from(n).is_ok())) =>
        {
            builder.index(value)
        }
        (_, Some(b)) if b == identity => a,
        (Some(a), _) if a == identity && def.traits & mlirc_ir::traits::COMMUTATIVE != 0 => b,
        _ => builder.binary(def, a, b),
    }
}

builder_methods! {
    /// Scalar and elementwise arithmetic, calls and branches.
    Build;
    /// A constant of the attribute's type.
    fn literal(&mut self, value: Attr) -> Value {
        arith::Constant::build(self, value.ty().expect("a typed attribute"), value).result(self)
    }
    /// `element` itself if `ty` is a scalar type, else repeated to fill `ty`.
    fn splat_literal(&mut self, element: Attr, ty: Type) -> Value {
        self.literal(if ty.is_shaped() { Attr::dense(Dense::from_elements(ty, &[element])) } else { element })
    }
    fn index(&mut self, value: i64) -> Value { self.literal(Attr::index(value)) }
    fn int(&mut self, value: i64, ty: Type) -> Value { self.splat_literal(Attr::int(value, ty.element()), ty) }
    fn bool(&mut self, value: bool) -> Value { self.literal(Attr::bool(value)) }
    fn float(&mut self, value: f64, ty: Type) -> Value { self.splat_literal(Attr::float(value, ty.element()), ty) }
    /// Of an integer, index or float type, or a vector of them.
    fn zero(&mut self, ty: Type) -> Value {
        let element = ty.element();
        self.splat_literal(if element.is_float() { Attr::new(AttrKind::Float(0, element)) } else { Attr::int(0, element) }, ty)
    }
    fn materialize(&mut self, size: Mixed) -> Value {
        match size { Mixed::Static(size) => self.index(size), Mixed::Dynamic(value) => value }
    }
    /// An op whose result has the type of its operand.
    fn unary(&mut self, def: &'static OpDef, a: Value) -> Value { self.simple(def, &[a], self.ty(a)) }
    /// An op whose result has the type of its operands.
    fn binary(&mut self, def: &'static OpDef, a: Value, b: Value) -> Value { self.simple(def, &[a, b], self.ty(a)) }
    fn addi(&mut self, a: Value, b: Value) -> Value { integer(self, arith::AddI::def(), a, b, i64::checked_add, 0) }
    fn subi(&mut self, a: Value, b: Value) -> Value { integer(self, arith::SubI::def(), a, b, i64::checked_sub, 0) }
    fn muli(&mut self, a: Value, b: Value) -> Value { integer(self, arith::MulI::def(), a, b, i64::checked_mul, 1) }
    fn divsi(&mut self, a: Value, b: Value) -> Value { integer(self, arith::DivSI::def(), a, b, i64::checked_div, 1) }
    fn minsi(&mut self, a: Value, b: Value) -> Value { integer(self, arith::MinSI::def(), a, b, |a, b| Some(a.min(b)), i64::MAX) }
    fn maxsi(&mut self, a: Value, b: Value) -> Value { integer(self, arith::MaxSI::def(), a, b, |a, b| Some(a.max(b)), i64::MIN) }
    fn remsi(&mut self, a: Value, b: Value) -> Value { self.binary(arith::RemSI::def(), a, b) }
    fn andi(&mut self, a: Value, b: Value) -> Value { self.binary(arith::AndI::def(), a, b) }
    fn ori(&mut self, a: Value, b: Value) -> Value { self.binary(arith::OrI::def(), a, b) }
    fn xori(&mut self, a: Value, b: Value) -> Value { self.binary(arith::XorI::def(), a, b) }
    fn addf(&mut self, a: Value, b: Value) -> Value { self.binary(arith::AddF::def(), a, b) }
    fn subf(&mut self, a: Value, b: Value) -> Value { self.binary(arith::SubF::def(), a, b) }
    fn mulf(&mut self, a: Value, b: Value) -> Value { self.binary(arith::MulF::def(), a, b) }
    fn divf(&mut self, a: Value, b: Value) -> Value { self.binary(arith::DivF::def(), a, b) }
    fn cmpi(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        let ty = self.ty(a).with_element(Type::i1());
        arith::CmpI::build(self, a, b, ty, predicate.attr()).result(self)
    }
    fn cmpf(&mut self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        let ty = self.ty(a).with_element(Type::i1());
        arith::CmpF::build(self, a, b, ty, predicate.attr(), None).result(self)
    }
    fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.simple(arith::Select::def(), &[condition, a, b], self.ty(a))
    }
    /// Converts between signless integers, `index` and floats. `element` is the new element type.
    fn convert(&mut self, value: Value, element: Type, signed: bool) -> Value {
        use arith::Arith::*;
        let (from, to) = (self.ty(value).element(), element);
        let by_sign = |if_signed, if_unsigned| if signed { if_signed } else { if_unsigned };
        let step = match (from.is_float(), to.is_float()) {
            _ if from == to => return value,
            (true, true) if from.bits() == to.bits() => Err(Type::f32()),
            (true, true) => Ok(if from.bits() < to.bits() { ExtF } else { TruncF }),
            (true, _) | (_, true) if from.is_index() || to.is_index() => Err(Type::i64()),
            (true, _) => Ok(by_sign(FPToSI, FPToUI)),
            (_, true) => Ok(by_sign(SIToFP, UIToFP)),
            _ if from.is_index() || to.is_index() => Ok(by_sign(IndexCast, IndexCastUI)),
            _ => Ok(if from.bits() < to.bits() { by_sign(ExtSI, ExtUI) } else { TruncI }),
        };
        match step {
            Ok(kind) => self.simple(kind.def(), &[value], self.ty(value).with_element(to)),
            Err(by_way_of) => {
                let between = self.convert(value, by_way_of, signed);
                self.convert(between, to, signed)
            }
        }
    }
    fn call(&mut self, callee: &str, arguments: &[Value], results: &[Type]) -> Vec<Value> {
        func::Call::build(self, arguments, results, Attr::symbol(callee)).results(self)
    }
    fn br(&mut self, target: Block, values: &[Value]) {
        self.insert(cf::Br::def(), cf::Br::parts(values).successors(&[target]));
    }
    fn cond_br(&mut self, condition: Value, then: (Block, &[Value]), otherwise: (Block, &[Value])) {
        let parts = cf::CondBr::parts(condition, then.1, otherwise.1, None);
        self.insert(cf::CondBr::def(), parts.successors(&[then.0, otherwise.0]));
    }
}
