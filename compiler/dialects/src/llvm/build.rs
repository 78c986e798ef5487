//! Short ways to make `llvm` ops. Alignments are in bytes; `None` is the type's own.

use mlirc_ir::{Attr, Builder, Mixed, NewOp, OpDef, Type, Value};

use super::instructions::{ICmp, PtrToInt, Select};
use super::*;
use crate::arith::IntPredicate;
use crate::{Build, builder_methods};

fn alignment_attr(alignment: Option<u64>) -> Option<Attr> {
    alignment.map(|bytes| Attr::i64(bytes as i64))
}

fn call(builder: &mut Builder<'_>, callee: Option<&str>, operands: &[Value], result: Option<Type>) -> Call {
    Call::build(builder, operands, &[], result, callee.map(Attr::symbol), None, Some(Attr::i32s(&[])), None)
}

fn masked(
    builder: &mut Builder<'_>,
    def: &'static OpDef,
    operands: &[Value],
    results: &[Type],
    alignment: u64,
) -> mlirc_ir::Op {
    builder.insert(def, NewOp::new(operands, results).attr("alignment", Attr::i32(alignment as i32)))
}

builder_methods! {
    /// The `llvm` ops that lowerings make. Numbers and their arithmetic stay `arith` ops.
    LlvmBuild;
    fn llvm_constant(&mut self, value: Attr, ty: Type) -> Value { Constant::build(self, ty, value).result(self) }
    fn llvm_poison(&mut self, ty: Type) -> Value { self.simple(Poison::def(), &[], ty) }
    /// All bits zero: for a pointer, null.
    fn llvm_zero(&mut self, ty: Type) -> Value { self.simple(Zero::def(), &[], ty) }
    /// Of an `llvm.mlir.global`, an `llvm.func` or a `func.func`.
    fn address_of(&mut self, symbol: &str) -> Value { AddressOf::build(self, Type::ptr(), Attr::symbol(symbol)).result(self) }
    /// `value` is a number, a string, or `Dense` elements of any shape that fill `ty` in row-major order.
    /// Without one, an external global is a declaration and any other starts as zeros.
    fn llvm_global(&mut self, name: &str, ty: Type, value: Option<Attr>, linkage: Linkage, constant: bool, alignment: Option<u64>) -> Global {
        let (name, ty, constant) = (Attr::string(name), Attr::of_type(ty), constant.then(Attr::unit));
        Global::build(self, name, ty, linkage.dialect_attr(), constant, value, alignment_attr(alignment), None, None, None, None, None)
    }
    /// A private constant with these bytes and a zero after them.
    fn llvm_string(&mut self, name: &str, text: &[u8]) -> Global {
        let bytes = [text, &[0]].concat();
        self.llvm_global(name, Type::array(bytes.len() as u64, Type::i8()), Some(Attr::string(bytes)), Linkage::Private, true, None)
    }
    /// An external function without a body.
    fn llvm_declare(&mut self, name: &str, inputs: &[Type], result: Option<Type>, variadic: bool) -> Func {
        let ty = Attr::of_type(c_function(inputs, result, variadic));
        Func::build(self, Attr::string(name), ty, None, None, None, None, None, None, None)
    }
    /// Calls an `llvm.func`, or a `func.func` whose several results are one struct.
    fn llvm_call(&mut self, callee: &str, arguments: &[Value], result: Option<Type>) -> Option<Value> {
        call(self, Some(callee), arguments, result).result(self)
    }
    /// A `func.func` with several results returns them as one struct.
    fn llvm_call_indirect(&mut self, callee: Value, arguments: &[Value], result: Option<Type>) -> Call {
        call(self, None, &[&[callee], arguments].concat(), result)
    }
    fn llvm_load(&mut self, address: Value, ty: Type, alignment: Option<u64>) -> Value {
        Load::build(self, address, ty, alignment_attr(alignment), None, None, None, None, None).result(self)
    }
    fn llvm_store(&mut self, value: Value, address: Value, alignment: Option<u64>) -> Store {
        Store::build(self, value, address, alignment_attr(alignment), None, None, None, None)
    }
    /// `base` advanced over `element`s, then into one. `inbounds` promises that it stays in its allocation.
    fn gep(&mut self, base: Value, element: Type, indices: &[Mixed], inbounds: bool) -> Value {
        let (mut values, mut raw) = (Vec::new(), Vec::new());
        for &index in indices {
            match index {
                Mixed::Static(index) if index.unsigned_abs() <= i32::MAX as u64 => raw.push(index),
                _ => {
                    values.push(match index { Mixed::Static(index) => self.int(index, Type::i64()), Mixed::Dynamic(value) => value });
                    raw.push(DYNAMIC_INDEX);
                }
            }
        }
        let lanes = values.iter().map(|&value| self.ty(value)).find(|ty| ty.is_vector());
        let ty = lanes.map_or(self.ty(base), |lanes| lanes.with_element(self.ty(base).element()));
        Gep::build(self, base, &values, ty, Attr::i32s(&raw), Attr::of_type(element), inbounds.then(|| Attr::i32(3))).result(self)
    }
    fn llvm_alloca(&mut self, element: Type, count: Value, alignment: Option<u64>) -> Value {
        Alloca::build(self, count, Type::ptr(), Attr::of_type(element), alignment_attr(alignment)).result(self)
    }
    fn extract_value(&mut self, container: Value, position: &[i64]) -> Value {
        let ty = member_type(self.ty(container), position).expect("the position is in the container");
        ExtractValue::build(self, container, ty, Attr::i64s(position)).result(self)
    }
    fn insert_value(&mut self, container: Value, value: Value, position: &[i64]) -> Value {
        let ty = self.ty(container);
        InsertValue::build(self, container, value, ty, Attr::i64s(position)).result(self)
    }
    /// A struct or array of these members.
    fn aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        let empty = self.llvm_poison(ty);
        members.iter().zip(0..).fold(empty, |whole, (&member, at)| self.insert_value(whole, member, &[at]))
    }
    fn ptr_to_int(&mut self, pointer: Value, ty: Type) -> Value { self.simple(PtrToInt::def(), &[pointer], ty) }
    /// Compares pointers too.
    fn llvm_icmp(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        let ty = self.ty(a).with_element(Type::i1());
        ICmp::build(self, a, b, ty, predicate.attr()).result(self)
    }
    fn llvm_select(&mut self, condition: Value, a: Value, b: Value) -> Value { self.simple(Select::def(), &[condition, a, b], self.ty(a)) }
    fn unreachable(&mut self) { Unreachable::build(self); }
    fn memcpy(&mut self, to: Value, from: Value, bytes: Value) { Memcpy::build(self, to, from, bytes, Attr::bool(false)); }
    fn memmove(&mut self, to: Value, from: Value, bytes: Value) { Memmove::build(self, to, from, bytes, Attr::bool(false)); }
    fn memset(&mut self, to: Value, byte: Value, bytes: Value) { Memset::build(self, to, byte, bytes, Attr::bool(false)); }
    fn llvm_masked_load(&mut self, address: Value, mask: Value, pass_thru: Value, alignment: u64) -> Value {
        let op = masked(self, MaskedLoad::def(), &[address, mask, pass_thru], &[self.ty(pass_thru)], alignment);
        self.result(op)
    }
    fn llvm_masked_store(&mut self, value: Value, address: Value, mask: Value, alignment: u64) {
        masked(self, MaskedStore::def(), &[value, address, mask], &[], alignment);
    }
    /// `addresses` is a vector of pointers, which `gep` makes from a vector of indices.
    fn llvm_gather(&mut self, addresses: Value, mask: Value, pass_thru: Value, alignment: u64) -> Value {
        let op = masked(self, Gather::def(), &[addresses, mask, pass_thru], &[self.ty(pass_thru)], alignment);
        self.result(op)
    }
    fn llvm_scatter(&mut self, value: Value, addresses: Value, mask: Value, alignment: u64) {
        masked(self, Scatter::def(), &[value, addresses, mask], &[], alignment);
    }
    fn llvm_expand_load(&mut self, address: Value, mask: Value, pass_thru: Value) -> Value {
        self.simple(ExpandLoad::def(), &[address, mask, pass_thru], self.ty(pass_thru))
    }
    fn llvm_compress_store(&mut self, value: Value, address: Value, mask: Value) { CompressStore::build(self, value, address, mask); }
    fn llvm_atomic_rmw(&mut self, kind: AtomicOp, address: Value, value: Value, ordering: Ordering) -> Value {
        let ty = self.ty(value);
        AtomicRmw::build(self, address, value, ty, kind.attr(), ordering.attr(), None, None, None).result(self)
    }
    /// On integers or pointers: what was in memory, and whether it was replaced.
    fn cmpxchg(&mut self, address: Value, expected: Value, value: Value, success: Ordering, failure: Ordering) -> (Value, Value) {
        let ty = Type::structure(&[self.ty(value), Type::i1()]);
        let pair = CmpXchg::build(self, address, expected, value, ty, success.attr(), failure.attr(), None, None, None, None).result(self);
        (self.extract_value(pair, &[0]), self.extract_value(pair, &[1]))
    }
    /// `locality` runs from 0 (used once) to 3 (keep in every cache).
    fn llvm_prefetch(&mut self, address: Value, write: bool, locality: i32, data: bool) {
        Prefetch::build(self, address, Attr::i32(write.into()), Attr::i32(locality), Attr::i32(data.into()));
    }
    fn stack_save(&mut self) -> Value { self.simple(StackSave::def(), &[], Type::ptr()) }
    fn stack_restore(&mut self, saved: Value) { StackRestore::build(self, saved); }
    fn assume(&mut self, condition: Value) { Assume::build(self, condition, Some(Attr::i32s(&[]))); }
}
