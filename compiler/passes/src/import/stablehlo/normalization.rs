//! Batch normalisation, as the sums and elementwise ops of its definition.

use mlirc_dialects::stablehlo::Stablehlo;
use mlirc_dialects::stablehlo::attributes::{dim, other_dims};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, math};
use mlirc_ir::{AffineMap, Attr, Builder, Type, Value};
use mlirc_transform::formula::{Num, share};
use mlirc_transform::index::product;

use super::Source;
use super::build::{filled, parallel};
use super::elementwise::at_least_f32;
use super::reductions::reduce_along;

/// Works on whole arrays and on those with a number for each feature, in a type of at least 32 bits.
struct Features {
    dim: usize,
    rank: usize,
    element: Type,
}

impl Features {
    /// The result has the shape of the first operand.
    fn map(
        &self,
        builder: &mut Builder<'_>,
        operands: &[Value],
        to: Type,
        formula: impl for<'a, 'ir> FnOnce(&[Num<'a, 'ir>]) -> Num<'a, 'ir>,
    ) -> Value {
        let sizes = builder.tensor_sizes(operands[0]);
        let is_whole = |&operand: &Value| builder.ty(operand).rank() == sizes.len();
        let map = |operand| {
            if is_whole(operand) {
                AffineMap::identity(sizes.len())
            } else {
                AffineMap::projection(self.rank, [self.dim])
            }
        };
        let maps = operands.iter().map(map).collect();
        parallel(builder, operands, maps, &sizes, to, |builder, elements| {
            let shared = share(builder);
            let numbers: Vec<_> =
                elements.iter().map(|&value| Num::new(&shared, value).convert(self.element, true)).collect();
            formula(&numbers).convert(to, true).value
        })
    }

    fn sum(
        &self,
        builder: &mut Builder<'_>,
        operands: &[Value],
        term: impl for<'a, 'ir> FnOnce(&[Num<'a, 'ir>]) -> Num<'a, 'ir>,
    ) -> Value {
        let (terms, zero) = (self.map(builder, operands, self.element, term), builder.zero(self.element));
        let reduced = other_dims(self.rank, &[&[self.dim]]);
        reduce_along(builder, &[terms], &[zero], &reduced, |builder, sum, term| vec![builder.addf(sum[0], term[0])])[0]
    }

    /// For each feature, how many elements it has.
    fn counts(&self, builder: &mut Builder<'_>, operand: Value) -> Value {
        let mut sizes = builder.tensor_sizes(operand);
        let features = sizes.remove(self.dim);
        let sizes: Vec<Value> = sizes.into_iter().map(|size| builder.materialize(size)).collect();
        let count = product(builder, &sizes);
        let count = builder.convert(count, self.element, true);
        filled(builder, count, &[features])
    }
}

pub(super) fn batch_norm(builder: &mut Builder<'_>, source: &Source, kind: Stablehlo) -> Vec<Value> {
    let (operands, ty) = (&source.operands, builder.ty(source.operands[0]));
    let (x, scale, own, wide) = (operands[0], operands[1], ty.element(), at_least_f32(ty.element()));
    let epsilon = builder.attr(source.op, "epsilon").and_then(Attr::as_f64).expect("the attribute is required");
    let feature = dim(builder.attr(source.op, "feature_index").expect("the attribute is required"));
    let features = Features { dim: feature, rank: ty.rank(), element: wide };
    let counts = features.counts(builder, x);
    let (mean, variance) = match kind {
        Stablehlo::BatchNormInference => (operands[3], operands[4]),
        Stablehlo::BatchNormGrad => (operands[2], operands[3]),
        _ => {
            let sums = features.sum(builder, &[x], |v| v[0]);
            let mean = features.map(builder, &[sums, counts], wide, |v| v[0] / v[1]);
            let squares = features.sum(builder, &[x, mean], |v| (v[0] - v[1]) * (v[0] - v[1]));
            (mean, features.map(builder, &[squares, counts], wide, |v| v[0] / v[1]))
        }
    };
    let inverse = features.map(builder, &[variance], wide, |v| {
        let sum = v[0] + epsilon;
        sum.build(|builder, _| builder.unary(math::Rsqrt::def(), sum.value))
    });
    let gain = features.map(builder, &[scale, inverse], wide, |v| v[0] * v[1]);
    let narrowed = |builder: &mut Builder<'_>, value| features.map(builder, &[value], own, |v| v[0]);
    if kind != Stablehlo::BatchNormGrad {
        let output = features.map(builder, &[x, mean, gain, operands[2]], own, |v| (v[0] - v[1]) * v[2] + v[3]);
        return if kind == Stablehlo::BatchNormInference {
            vec![output]
        } else {
            vec![output, narrowed(builder, mean), narrowed(builder, variance)]
        };
    }
    let slope = operands[4];
    let of_offset = features.sum(builder, &[slope], |v| v[0]);
    let of_scale = features.sum(builder, &[slope, x, mean, inverse], |v| v[0] * (v[1] - v[2]) * v[3]);
    let level = features.map(builder, &[of_offset, counts], wide, |v| v[0] / v[1]);
    let tilt = features.map(builder, &[of_scale, inverse, counts], wide, |v| v[0] * v[1] / v[2]);
    let of_operand = features
        .map(builder, &[slope, x, mean, level, tilt, gain], own, |v| (v[0] - v[3] - (v[1] - v[2]) * v[4]) * v[5]);
    vec![of_operand, narrowed(builder, of_scale), narrowed(builder, of_offset)]
}
