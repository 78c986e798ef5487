//! Builders for vector code that is written for particular instructions.

use mlirc_dialects::llvm::CallIntrinsic;
use mlirc_dialects::vector::Bitcast;
use mlirc_ir::{Attr, Builder, Type, Value};

pub(super) fn intrinsic(builder: &mut Builder<'_>, name: &str, operands: &[Value], result: Type) -> Value {
    let call = CallIntrinsic::build(builder, operands, &[], Some(result), Attr::string(name), None);
    builder.result(call.0)
}

/// The same bits, as a vector of `element`.
pub(super) fn reinterpret(builder: &mut Builder<'_>, value: Value, element: Type) -> Value {
    let ty = builder.ty(value);
    let [from, to] = [ty.element(), element].map(|element| i64::from(element.bits().expect("an integer")));
    builder.simple(Bitcast::def(), &[value], Type::vector(&[ty.shape()[0] * from / to], element))
}
