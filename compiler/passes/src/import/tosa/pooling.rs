//! Maxima and means over windows.

use mlirc_dialects::Build;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{AffineMap, Attr, Builder, Mixed, Type, Value};
use mlirc_transform::formula::Num;

use super::Import;
use super::convolution::window_map;
use super::elementwise::at_least_f32;
use super::rescale::{saturate, scale};
use super::sizes::bit_length;
use super::tensors::{compute, position};

impl Import<'_> {
    /// Takes each element of each window, padded with `padding`, into `start`.
    fn pool(
        &mut self,
        padding: Value,
        start: Value,
        take: impl FnOnce(&mut Builder<'_>, Value, Value) -> Value,
    ) -> Value {
        let (kernel, strides) = (self.ints("kernel"), self.ints("stride"));
        let mut sizes = self.sizes(self.inputs[0]);
        let image = self.pad_image(self.inputs[0], padding);
        for dim in 0..2 {
            sizes[1 + dim] = self.count_windows(image, dim, kernel[dim].into(), strides[dim], 1);
        }
        let (start, element) = (self.filled(&sizes, start), self.element(0));
        // It only gives the loops of the window their lengths.
        let window = self.builder.tensor_empty(&[kernel[0].into(), kernel[1].into()], element);
        let maps =
            vec![window_map(6, 4, 3, strides, &[1, 1]), AffineMap::projection(6, 4..6), AffineMap::projection(6, 0..4)];
        self.reduction(&[image, window], start, maps, |builder, x| take(builder, x[2], x[0]))
    }

    pub(super) fn max_pool(&mut self) -> Value {
        let (maximum, to) = (self.extreme(true), self.result_element());
        // The narrowest floats may have no infinity to start from.
        if to.is_float() && to.bits() < Some(16) {
            self.inputs[0] = self.converted(self.inputs[0], Type::f32());
        }
        let lowest = self.identity(maximum, self.element(0));
        let maxima = self.pool(lowest, lowest, |builder, most, element| builder.binary(maximum.def(), most, element));
        self.converted(maxima, to)
    }

    pub(super) fn average_pool(&mut self) -> Value {
        let to = self.result_element();
        let sum = at_least_f32(self.builder.attr(self.op, "acc_type").and_then(Attr::as_type).expect("a verified op"));
        let taps: i64 = self.ints("kernel").iter().product();
        let input_zp = self.zero_point(1).unwrap_or_else(|| self.builder.zero(to));
        let zero = self.builder.zero(sum);
        let sums = self.pool(input_zp, zero, |builder, total, element| {
            compute(builder, &[total, element], &|x| x[0] + x[1].convert(sum, true))
        });
        if to.is_float() {
            let counts = self.per_window(sums, sum, &|count| count.convert(sum, true));
            return self.map(&[sums, counts], &[], to, &|x| (x[0] / x[1]).convert(to, true));
        }
        // The specification's `reciprocal_scale`.
        let multipliers = self.per_window(sums, Type::i32(), &|count| {
            ((count.constant((1 << 30) + 1) << bit_length(count - 1)) / count).convert(Type::i32(), true)
        });
        let shifts = self.per_window(sums, Type::i8(), &|count| (bit_length(count - 1) + 30).convert(Type::i8(), true));
        let output_zp = self.scalar(self.inputs[2]);
        self.map(&[sums, multipliers, shifts], &[input_zp, output_zp], to, &|x| {
            let mean = scale([x[0] - x[3].convert(sum, true) * taps, x[1], x[2]], false);
            saturate(mean + x[4].convert(Type::i64(), true), to, false)
        })
    }

    /// A tensor that broadcasts against `sums`, of what `formula` makes of the number of elements that are not padding.
    fn per_window(
        &mut self,
        sums: Value,
        element: Type,
        formula: &dyn for<'a, 'ir> Fn(Num<'a, 'ir>) -> Num<'a, 'ir>,
    ) -> Value {
        let (kernel, strides, pad) = (self.ints("kernel"), self.ints("stride"), self.ints("pad"));
        let is_padded = |dim: usize| pad[2 * dim] + pad[2 * dim + 1] > 0;
        let mut sizes = [Mixed::Static(1); 4];
        (0..2).filter(|&dim| is_padded(dim)).for_each(|dim| sizes[1 + dim] = self.size(sums, 1 + dim));
        let image = [1, 2].map(|dim| self.size(self.inputs[0], dim));
        self.generic(&[], &sizes, element, |builder, _| {
            let counts = [0, 1].map(|dim| {
                if !is_padded(dim) {
                    return builder.int(kernel[dim], Type::i64());
                }
                let known = [position(builder, 1 + dim), builder.materialize(image[dim])];
                compute(builder, &known, &|x| {
                    let first = x[0] * strides[dim] - pad[2 * dim];
                    ((first + kernel[dim]).min(x[1]) - first.max(0)).max(1).convert(Type::i64(), true)
                })
            });
            compute(builder, &counts, &|x| formula(x[0] * x[1]))
        })
    }
}
