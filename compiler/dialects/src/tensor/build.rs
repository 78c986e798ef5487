//! Short ways to make `tensor` ops.

use mlirc_ir::{Attr, Mixed, Type, Value};

use super::*;
use crate::views::{self, Slice};
use crate::{Build, builder_methods};

builder_methods! {
    /// Ops of the `tensor` dialect.
    TensorBuild;
    fn tensor_empty(&mut self, sizes: &[Mixed], element: Type) -> Value {
        self.simple(Empty::def(), &Mixed::split(sizes).0, Type::tensor(&Mixed::statics(sizes), element))
    }
    /// An empty tensor of exactly the type `ty`, whose dynamic sizes come from `sizes`.
    fn tensor_empty_as(&mut self, sizes: &[Mixed], ty: Type) -> Value {
        let sizes = self.sizes_as(sizes, ty);
        self.simple(Empty::def(), &Mixed::split(&sizes).0, ty)
    }
    /// `sizes`, static exactly where the shape of `ty` is.
    fn sizes_as(&mut self, sizes: &[Mixed], ty: Type) -> Vec<Mixed> {
        let matched = |(&size, &own): (&Mixed, &i64)| if own == DYNAMIC { Mixed::Dynamic(self.materialize(size)) } else { own.into() };
        sizes.iter().zip(ty.shape()).map(matched).collect()
    }
    /// Static exactly where the type is.
    fn tensor_dim(&mut self, tensor: Value, dim: usize) -> Mixed {
        match (self.ty(tensor).shape().get(dim), known_size(self, tensor, dim)) {
            (Some(&size), _) if size != DYNAMIC => size.into(),
            (_, Some(size)) => self.materialize(size).into(),
            _ => {
                let dim = self.index(dim as i64);
                self.simple(Dim::def(), &[tensor, dim], Type::index()).into()
            }
        }
    }
    fn tensor_sizes(&mut self, tensor: Value) -> Vec<Mixed> {
        (0..self.ty(tensor).rank()).map(|dim| self.tensor_dim(tensor, dim)).collect()
    }
    fn tensor_extract(&mut self, tensor: Value, indices: &[Value]) -> Value {
        self.simple(Extract::def(), &[&[tensor], indices].concat(), self.ty(tensor).element())
    }
    fn tensor_insert(&mut self, scalar: Value, dest: Value, indices: &[Value]) -> Value {
        self.simple(Insert::def(), &[&[scalar, dest], indices].concat(), self.ty(dest))
    }
    /// `tensor` itself if it has the type already.
    fn tensor_cast(&mut self, tensor: Value, ty: Type) -> Value {
        if self.ty(tensor) == ty { tensor } else { self.simple(Cast::def(), &[tensor], ty) }
    }
    /// With every dimension of the source.
    fn extract_slice(&mut self, source: Value, slice: &Slice) -> Value {
        self.extract_slice_as(source, slice, self.ty(source).with_shape(&slice.shape()))
    }
    /// `ty` may leave out dimensions of size 1.
    fn extract_slice_as(&mut self, source: Value, slice: &Slice, ty: Type) -> Value {
        let [offsets, sizes, strides] = slice.split();
        ExtractSlice::build(self, source, &offsets.0, &sizes.0, &strides.0, ty, offsets.1, sizes.1, strides.1).result(self)
    }
    fn insert_slice(&mut self, source: Value, dest: Value, slice: &Slice) -> Value {
        let ([offsets, sizes, strides], ty) = (slice.split(), self.ty(dest));
        InsertSlice::build(self, source, dest, &offsets.0, &sizes.0, &strides.0, ty, offsets.1, sizes.1, strides.1).result(self)
    }
    fn tensor_expand(&mut self, source: Value, groups: &[Vec<usize>], sizes: &[Mixed]) -> Value {
        let ((values, statics), ty) = (Mixed::split(sizes), self.ty(source).with_shape(&Mixed::statics(sizes)));
        ExpandShape::build(self, source, &values, ty, views::reassociation_attr(groups), statics).result(self)
    }
    fn tensor_collapse(&mut self, source: Value, groups: &[Vec<usize>]) -> Value {
        let ty = self.ty(source).with_shape(&views::collapsed_shape(self.ty(source).shape(), groups));
        CollapseShape::build(self, source, ty, views::reassociation_attr(groups)).result(self)
    }
    /// Pads with one value.
    fn tensor_pad(&mut self, source: Value, low: &[Mixed], high: &[Mixed], value: Value) -> Value {
        let (from, low, high) = (self.ty(source), Mixed::split(low), Mixed::split(high));
        let padded = |dim: usize| [low.1.ints()[dim], high.1.ints()[dim]].into_iter().fold(from.shape()[dim], views::plus);
        let ty = from.with_shape(&(0..from.rank()).map(padded).collect::<Vec<_>>());
        let pad = Pad::build(self, source, &low.0, &high.0, ty, low.1, high.1, None::<Attr>);
        self.fill_region(pad.0, 0, &vec![Type::index(); from.rank()], |builder, _| Yield::build(builder, value));
        pad.result(self)
    }
}
