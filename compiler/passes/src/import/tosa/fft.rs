//! Two-dimensional Fourier transforms, as products with the transform's matrix along each axis in turn.

use std::f64::consts::TAU;

use mlirc_dialects::Build;
use mlirc_dialects::arith::Arith;
use mlirc_dialects::tosa::Tosa;
use mlirc_ir::{AffineMap, Mixed, Type, Value};

use super::Import;
use super::elementwise::at_least_f32;
use super::tensors::{compute, position};

impl Import<'_> {
    pub(super) fn fft(&mut self, kind: Tosa) -> Vec<Value> {
        let (to, sizes) = (self.result_element(), self.sizes(self.inputs[0]));
        let element = at_least_f32(to);
        let real = self.converted(self.inputs[0], element);
        let (imaginary, columns) = if kind == Tosa::Fft2d {
            (self.converted(self.inputs[1], element), sizes[2])
        } else {
            let (zero, half) = (self.builder.zero(element), self.size_op(Arith::FloorDivSI, sizes[2], 2));
            (self.filled(&sizes, zero), self.size_op(Arith::AddI, half, 1))
        };
        let rows = self.transform_axis([real, imaginary], 2, columns);
        self.transform_axis(rows, 1, sizes[1]).map(|part| self.converted(part, to)).into()
    }

    fn transform_axis(&mut self, parts: [Value; 2], axis: usize, frequencies: Mixed) -> [Value; 2] {
        let (element, mut sizes) = (self.builder.ty(parts[0]).element(), self.sizes(parts[0]));
        let length = std::mem::replace(&mut sizes[axis], frequencies);
        let turn = if self.flag("inverse") { TAU } else { -TAU };
        let [cosines, sines] = [true, false].map(|is_cosine| {
            self.generic(&[], &[length, frequencies], element, |builder, _| {
                let known = [position(builder, 0), position(builder, 1), builder.materialize(length)];
                compute(builder, &known, &|x| {
                    let step = (x[0] * x[1]).binary(Arith::RemSI.def(), x[2]);
                    let angle = step.convert(Type::f64(), true) * turn / x[2].convert(Type::f64(), true);
                    if is_cosine { angle.cos() } else { angle.sin() }.convert(element, true)
                })
            })
        });
        let read = AffineMap::projection(4, (0..3).map(|dim| if dim == axis { 3 } else { dim }));
        let matrix = AffineMap::projection(4, [3, axis]);
        let maps = vec![read.clone(), read, matrix.clone(), matrix, AffineMap::projection(4, 0..3)];
        [true, false].map(|is_real| {
            let zero = self.builder.zero(element);
            let start = self.filled(&sizes, zero);
            self.reduction(&[parts[0], parts[1], cosines, sines], start, maps.clone(), |builder, x| {
                compute(builder, x, &|x| {
                    x[4] + if is_real { x[0] * x[2] - x[1] * x[3] } else { x[0] * x[3] + x[1] * x[2] }
                })
            })
        })
    }
}
