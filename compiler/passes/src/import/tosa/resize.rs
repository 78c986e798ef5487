//! Resizing an image by a rational scale.

use mlirc_dialects::Build;
use mlirc_dialects::arith::Arith;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Type, Value};
use mlirc_transform::formula::{Num, share};

use super::Import;
use super::elementwise::at_least_f32;
use super::tensors::position;

/// Where a pixel of the result lies along one axis of the input: `fraction / unit` of the way between two neighbours.
#[derive(Clone, Copy)]
struct Place<'a, 'ir> {
    neighbours: [Num<'a, 'ir>; 2],
    fraction: Num<'a, 'ir>,
    unit: Num<'a, 'ir>,
}

impl<'a, 'ir> Place<'a, 'ir> {
    fn new([pixel, size, numerator, denominator, offset]: [Num<'a, 'ir>; 5]) -> Self {
        let scaled = pixel * denominator + offset;
        let first = scaled.binary(Arith::FloorDivSI.def(), numerator);
        let neighbours = [first, first + 1].map(|index| index.min(size - 1).max(0));
        Place { neighbours, fraction: scaled - first * numerator, unit: numerator }
    }

    fn nearest(self) -> Num<'a, 'ir> {
        self.neighbours[1].replace_if(self.fraction.less_than(self.unit - self.fraction), self.neighbours[0])
    }

    /// Those of integers add up to the unit, and those of floats to 1.
    fn weights(self, ty: Type) -> [Num<'a, 'ir>; 2] {
        let [fraction, unit] = [self.fraction, self.unit].map(|each| each.convert(ty, true));
        if ty.is_int() {
            return [unit - fraction, fraction];
        }
        let second = fraction / unit;
        [second.constant(1.0) - second, second]
    }
}

impl Import<'_> {
    pub(super) fn resize(&mut self) -> Value {
        let (input, to, is_bilinear) = (self.inputs[0], self.result_element(), self.has_mode("mode", "BILINEAR"));
        let (scale, offset, border) = (self.shape(1), self.shape(2), self.shape(3));
        scale.iter().for_each(|&part| self.require_at_least(part, 1, "a scale"));
        let mut sizes = self.sizes(input);
        let axes = [0, 1].map(|dim| [sizes[1 + dim], scale[2 * dim], scale[2 * dim + 1], offset[dim]]);
        for (dim, [size, numerator, denominator, offset]) in axes.into_iter().enumerate() {
            let steps = [
                (Arith::SubI, 1.into()),
                (Arith::MulI, numerator),
                (Arith::SubI, offset),
                (Arith::AddI, border[dim]),
                (Arith::FloorDivSI, denominator),
                (Arith::AddI, 1.into()),
            ];
            sizes[1 + dim] = steps.into_iter().fold(size, |size, (kind, operand)| self.size_op(kind, size, operand));
            self.require_at_least(sizes[1 + dim], 0, "a size");
        }
        self.generic(&[], &sizes, to, |builder, _| {
            let at = [0, 1, 2, 3].map(|dim| position(builder, dim));
            let axes = axes.map(|numbers| numbers.map(|number| builder.materialize(number)));
            let shared = share(builder);
            let [y, x] = [0, 1].map(|dim| {
                let [size, numerator, denominator, offset] = axes[dim];
                Place::new([at[1 + dim], size, numerator, denominator, offset].map(|value| Num::new(&shared, value)))
            });
            let pixel = |y: Num<'_, '_>, x: Num<'_, '_>| {
                Num::new(&shared, shared.borrow_mut().tensor_extract(input, &[at[0], y.value, x.value, at[3]]))
            };
            if !is_bilinear {
                return pixel(y.nearest(), x.nearest()).value;
            }
            let sum = at_least_f32(to);
            let (rows, columns) = (y.weights(sum), x.weights(sum));
            let terms = [(0, 0), (0, 1), (1, 0), (1, 1)]
                .map(|(a, b)| pixel(y.neighbours[a], x.neighbours[b]).convert(sum, true) * rows[a] * columns[b]);
            (terms[0] + terms[1] + terms[2] + terms[3]).convert(to, true).value
        })
    }
}
