//! Short ways to make buffers, views and accesses.

use mlirc_ir::{Attr, Mixed, Type, Value};

use super::{
    Alloc, Alloca, Cast, CollapseShape, CopyOp, Dim, ExpandShape, Load, ReinterpretCast, Store, SubView, known_dim,
    layouts,
};
use crate::internal::OWNED;
use crate::views::{Slice, reassociation_attr};
use crate::{Build, builder_methods};

builder_methods! {
    /// Buffers, views and accesses. The type of a view is inferred.
    MemRefBuild;
    fn load(&mut self, memref: Value, indices: &[Value]) -> Value {
        Load::build(self, memref, indices, self.ty(memref).element(), None, None).result(self)
    }
    fn store(&mut self, value: Value, memref: Value, indices: &[Value]) { Store::build(self, value, memref, indices, None, None); }
    fn copy(&mut self, source: Value, target: Value) { CopyOp::build(self, source, target); }
    /// Static exactly if the type is.
    fn memref_dim(&mut self, memref: Value, dim: usize) -> Mixed {
        match known_dim(self, memref, dim) {
            Some(Mixed::Static(size)) if self.ty(memref).shape()[dim] != size => self.index(size).into(),
            Some(size) => size,
            None => {
                let dim = self.index(dim as i64);
                Dim::build(self, memref, dim, Type::index()).result(self).into()
            }
        }
    }
    fn memref_dims(&mut self, memref: Value) -> Vec<Mixed> {
        (0..self.ty(memref).rank()).map(|dim| self.memref_dim(memref, dim)).collect()
    }
    /// A heap buffer that the compiler frees.
    fn owned_alloc(&mut self, sizes: &[Mixed], element: Type) -> Value {
        self.owned_alloc_of(Type::memref(&Mixed::statics(sizes), element), &Mixed::split(sizes).0)
    }
    fn owned_alloc_of(&mut self, ty: Type, dynamic_sizes: &[Value]) -> Value {
        let op = self.insert(Alloc::def(), Alloc::parts(dynamic_sizes, &[], ty, Some(Attr::i64(64))).attr(OWNED.name, Attr::unit()));
        self.result(op)
    }
    fn alloca(&mut self, sizes: &[Mixed], element: Type) -> Value {
        Alloca::build(self, &Mixed::split(sizes).0, &[], Type::memref(&Mixed::statics(sizes), element), None).result(self)
    }
    /// `memref` itself if it has that type.
    fn memref_cast(&mut self, memref: Value, ty: Type) -> Value {
        if self.ty(memref) == ty { memref } else { Cast::build(self, memref, ty).result(self) }
    }
    fn subview(&mut self, source: Value, offsets: &[Mixed], sizes: &[Mixed], strides: &[Mixed]) -> Value {
        self.reduced_subview(source, &Slice { offsets: offsets.to_vec(), sizes: sizes.to_vec(), strides: strides.to_vec() }, &[])
    }
    /// Leaves out the `dropped` dimensions, which have size 1.
    fn reduced_subview(&mut self, source: Value, slice: &Slice, dropped: &[bool]) -> Value {
        let (ty, [offsets, sizes, strides]) = (layouts::subview_type(self.ty(source), slice, dropped), slice.split());
        SubView::build(self, source, &offsets.0, &sizes.0, &strides.0, ty, offsets.1, sizes.1, strides.1).result(self)
    }
    /// The result has the identity layout if the strides are static and say so.
    fn reinterpret_cast(&mut self, source: Value, offset: Mixed, sizes: &[Mixed], strides: &[Mixed]) -> Value {
        let (plain, layout) = (self.ty(source).with_shape(&Mixed::statics(sizes)), (Mixed::statics(strides), Mixed::statics(&[offset])[0]));
        let is_plain = layouts::strided(plain) == layout && !layout.0.contains(&mlirc_ir::DYNAMIC);
        let ty = if is_plain { plain } else { plain.with_strides(&layout.0, layout.1) };
        let [offsets, sizes, strides] = [&[offset], sizes, strides].map(Mixed::split);
        ReinterpretCast::build(self, source, &offsets.0, &sizes.0, &strides.0, ty, offsets.1, sizes.1, strides.1).result(self)
    }
    fn expand_memref(&mut self, source: Value, groups: &[Vec<usize>], sizes: &[Mixed]) -> Value {
        let (ty, (values, statics)) = (layouts::expanded_type(self.ty(source), &Mixed::statics(sizes), groups), Mixed::split(sizes));
        ExpandShape::build(self, source, &values, ty, reassociation_attr(groups), statics).result(self)
    }
    /// Each group must be contiguous.
    fn collapse_memref(&mut self, source: Value, groups: &[Vec<usize>]) -> Value {
        let ty = layouts::collapsed_type(self.ty(source), groups).expect("contiguous groups");
        CollapseShape::build(self, source, ty, reassociation_attr(groups)).result(self)
    }
}
