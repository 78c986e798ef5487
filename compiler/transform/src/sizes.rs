//! Makes values for the sizes that the analysis names.

use mlirc_analysis::sizes::{Regrouping, Size, Sizes, assembled_size};
use mlirc_dialects::tensor::{self, TensorBuild};
use mlirc_dialects::{Build, memref};
use mlirc_ir::{Builder, DYNAMIC, FxHashMap, InsertPoint, Mixed, Type, Value};

#[derive(Default)]
pub struct SizeValues {
    made: FxHashMap<Size, Value>,
}

impl SizeValues {
    /// A new value is made where its array is, so that it serves every later use.
    pub fn of(&mut self, builder: &mut Builder<'_>, sizes: &mut Sizes, size: Size) -> Mixed {
        let (array, dim) = match size {
            Size::Static(size) => return size.into(),
            Size::Value(value) => return value.into(),
            Size::Dim(array, dim) => (array, dim),
        };
        if let Some(&known) = self.made.get(&size) {
            return known.into();
        }
        // The rank of an unranked array may not have been tested there.
        if builder.ty(array).is_unranked() {
            return measure(builder, array, dim).into();
        }
        let value = builder.at(InsertPoint::after_value(builder, array), |builder| {
            self.compute(builder, sizes, array, dim).unwrap_or_else(|| measure(builder, array, dim))
        });
        self.made.insert(size, value);
        value.into()
    }

    /// Measuring these results would count as a second use of them, and keep them from being fused.
    fn compute(&mut self, builder: &mut Builder<'_>, sizes: &mut Sizes, array: Value, dim: usize) -> Option<Value> {
        let (parts, is_product) = assembled_size(builder, array, dim)?;
        let mut total = builder.index(is_product.into());
        for part in parts {
            let part = sizes.trace(builder, part);
            let part = self.of(builder, sizes, part);
            let part = builder.materialize(part);
            total = if is_product { builder.muli(total, part) } else { builder.addi(total, part) };
        }
        Some(total)
    }
}

/// A size of a ranked tensor, from where it was first stated. It is static exactly if the type is.
pub fn traced_size(builder: &mut Builder<'_>, tensor: Value, dim: usize) -> Mixed {
    let mut sizes = Sizes::default();
    let size = sizes.of_dim(builder, tensor, dim);
    let size = SizeValues::default().of(builder, &mut sizes, size);
    if builder.ty(tensor).shape()[dim] == DYNAMIC { builder.materialize(size).into() } else { size }
}

/// `tensor` in a shape of `sizes`, which are dynamic in the groups in which its own are.
pub fn regroup(builder: &mut Builder<'_>, mut tensor: Value, groups: &Regrouping, sizes: &[Mixed]) -> Value {
    if groups.merged.len() < builder.ty(tensor).rank() {
        tensor = builder.tensor_collapse(tensor, &groups.merged);
    }
    if groups.split.len() < sizes.len() {
        tensor = builder.tensor_expand(tensor, &groups.split, sizes);
    }
    tensor
}

pub(crate) fn measure(builder: &mut Builder<'_>, array: Value, dim: usize) -> Value {
    let dim = builder.index(dim as i64);
    measure_at(builder, array, dim)
}

/// The size of a dimension of a tensor or a memref, ranked or not.
pub fn measure_at(builder: &mut Builder<'_>, array: Value, dim: Value) -> Value {
    let def = if builder.ty(array).is_memref() { memref::Dim::def() } else { tensor::Dim::def() };
    builder.simple(def, &[array, dim], Type::index())
}
