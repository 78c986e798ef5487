//! Short ways to make `vector` ops.

use mlirc_ir::{Attr, Mixed, Type, Value};

use super::*;
use crate::{Build, builder_methods};

builder_methods! {
    /// Vector values, and their loads and stores.
    VectorBuild;
    fn broadcast(&mut self, source: Value, ty: Type) -> Value {
        if self.ty(source) == ty { source } else { Broadcast::build(self, source, ty).result(self) }
    }
    fn vector_load(&mut self, base: Value, indices: &[Value], ty: Type) -> Value {
        Load::build(self, base, indices, ty, None, None).result(self)
    }
    fn vector_store(&mut self, value: Value, base: Value, indices: &[Value]) {
        Store::build(self, value, base, indices, None, None);
    }
    fn masked_load(&mut self, base: Value, indices: &[Value], mask: Value, pass_thru: Value) -> Value {
        let ty = self.ty(pass_thru);
        MaskedLoad::build(self, base, indices, mask, pass_thru, ty, None).result(self)
    }
    fn masked_store(&mut self, value: Value, base: Value, indices: &[Value], mask: Value) {
        MaskedStore::build(self, base, indices, mask, value, None);
    }
    /// A mask of `lanes` lanes, of which the first `count` are true.
    fn create_mask(&mut self, count: Value, lanes: i64) -> Value {
        CreateMask::build(self, &[count], Type::vector(&[lanes], Type::i1())).result(self)
    }
    fn gather(&mut self, base: Value, indices: &[Value], offsets: Value, mask: Value, pass_thru: Value) -> Value {
        let ty = self.ty(pass_thru);
        Gather::build(self, base, indices, offsets, mask, pass_thru, ty, None).result(self)
    }
    /// The element or subvector at a position of the leading dimension.
    fn vector_extract(&mut self, source: Value, position: impl Into<Mixed>) -> Value {
        let ((values, statics), ty) = (Mixed::split(&[position.into()]), part_type(self.ty(source), 1));
        Extract::build(self, source, &values, ty, statics).result(self)
    }
    fn vector_insert(&mut self, value: Value, dest: Value, position: impl Into<Mixed>) -> Value {
        let ((values, statics), ty) = (Mixed::split(&[position.into()]), self.ty(dest));
        Insert::build(self, value, dest, &values, ty, statics).result(self)
    }
    /// For vectors of rank 1.
    fn shuffle(&mut self, lhs: Value, rhs: Value, mask: &[i64]) -> Value {
        let ty = self.ty(lhs).with_shape(&[mask.len() as i64]);
        Shuffle::build(self, lhs, rhs, ty, Attr::i64s(mask)).result(self)
    }
    /// `lhs * rhs + acc`, rounded once, on scalars or vectors.
    fn fma(&mut self, lhs: Value, rhs: Value, acc: Value) -> Value {
        let ty = self.ty(acc);
        self.simple(if ty.is_vector() { Fma::def() } else { crate::math::Fma::def() }, &[lhs, rhs, acc], ty)
    }
    /// Floats are combined in order, unless `reassociate`.
    fn reduction(&mut self, kind: CombiningKind, source: Value, acc: Option<Value>, reassociate: bool) -> Value {
        let element = self.ty(source).element();
        let flags = (reassociate && element.is_float()).then(|| Attr::dialect("arith.fastmath", "reassoc"));
        Reduction::build(self, source, acc, element, kind.attr(), flags).result(self)
    }
    /// On scalars or vectors.
    fn combine(&mut self, kind: CombiningKind, a: Value, b: Value) -> Value {
        self.binary(kind.arith_op(self.ty(a).element()).expect("the kind suits the element"), a, b)
    }
    /// The scalar or vector that `kind` combines with any other to give that other.
    fn neutral(&mut self, kind: CombiningKind, ty: Type) -> Value {
        use CombiningKind::*;
        match kind {
            Add if ty.element().is_float() => self.float(-0.0, ty),
            Mul if ty.element().is_float() => self.float(1.0, ty),
            MinNumF | MaxNumF | MinimumF | MaximumF => self.float(kind.neutral_extreme(ty), ty),
            Add | Or | Xor | MaxUI => self.zero(ty),
            Mul => self.int(1, ty),
            And | MinUI => self.int(-1, ty),
            MinSI | MaxSI => {
                // Computed, since the width of `index` is not known here.
                let (ones, one) = (self.int(-1, ty), self.int(1, ty));
                let greatest = if ty.element() == Type::i1() { self.zero(ty) } else { self.binary(arith::ShrUI::def(), ones, one) };
                if kind == MinSI { greatest } else { self.xori(greatest, ones) }
            }
        }
    }
    /// The vector of `index` that counts from 0.
    fn step(&mut self, lanes: i64) -> Value { Step::build(self, Type::vector(&[lanes], Type::index())).result(self) }
    fn vector_from_elements(&mut self, elements: &[Value]) -> Value {
        let ty = Type::vector(&[elements.len() as i64], self.ty(elements[0]));
        FromElements::build(self, elements, ty).result(self)
    }
}
