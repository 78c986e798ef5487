//! Makes values for the sizes that the analysis names.

use mlirc_analysis::sizes::{Size, Sizes, assembled_size};
use mlirc_dialects::tensor::{self, TensorBuild};
use mlirc_dialects::{Build, memref};
use mlirc_ir::{Builder, FxHashMap, InsertPoint, Mixed, Type, Value};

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

/// The sizes of a ranked tensor, from where they were first stated. They are static exactly where its type is.
pub fn traced_sizes(builder: &mut Builder<'_>, tensor: Value) -> Vec<Mixed> {
    let (mut sizes, mut values) = (Sizes::default(), SizeValues::default());
    let ty = builder.ty(tensor);
    let mut traced = Vec::new();
    for dim in 0..ty.rank() {
        let size = sizes.of_dim(builder, tensor, dim);
        traced.push(values.of(builder, &mut sizes, size));
    }
    builder.sizes_as(&traced, ty)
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
