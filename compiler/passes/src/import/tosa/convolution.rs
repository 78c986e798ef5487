//! Convolutions and matrix products, as sums that start from their bias.
//!
//! With constant weights the input's zero point moves into the bias, since `Σ (x - z) * w = Σ x * w - z * Σ w`. The sum
//! is then one of plain bytes, which is what dot-product instructions take. Padding holds the zero point.

use mlirc_dialects::Build;
use mlirc_dialects::arith::Arith;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::tosa::Tosa;
use mlirc_dialects::views::Slice;
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Mixed, Type, Value};
use mlirc_kernels::cost::prefers_unsigned_bytes;

use super::Import;
use super::elementwise::at_least_f32;
use super::tensors::{broadcast_index, compute};

/// One side of the products.
#[derive(Clone, Copy)]
struct Factor {
    tensor: Value,
    is_signed: bool,
    /// What is still to be subtracted from each element.
    zero_point: Option<Value>,
}

/// The type in which sums of `declared` are kept: one that registers hold.
fn accumulator(declared: Type) -> Type {
    match declared.bits() {
        Some(bits) if declared.is_int() => Type::int(bits.next_power_of_two().max(8)),
        _ => at_least_f32(declared),
    }
}

impl Import<'_> {
    fn factor(&mut self, operand: usize, zero_point: usize) -> Factor {
        Factor { tensor: self.inputs[operand], is_signed: true, zero_point: self.zero_point(zero_point) }
    }

    fn sum_products(&mut self, factors: [Factor; 2], start: Value, maps: Vec<AffineMap>) -> Value {
        let sum = self.builder.ty(start).element();
        let zero_points = factors.map(|factor| factor.zero_point.map(|point| self.builder.convert(point, sum, true)));
        self.reduction(&factors.map(|factor| factor.tensor), start, maps, |builder, elements| {
            let [a, b] = [0, 1].map(|at| {
                let wide = builder.convert(elements[at], sum, factors[at].is_signed);
                zero_points[at].map_or(wide, |point| builder.subi(wide, point))
            });
            compute(builder, &[elements[2], a, b], &|x| x[0] + x[1] * x[2])
        })
    }

    pub(super) fn matmul(&mut self) -> Value {
        let (factors, to) = ([self.factor(0, 2), self.factor(1, 3)], self.result_element());
        let sizes = [(0, 0), (0, 1), (1, 2)].map(|(operand, dim)| self.size(self.inputs[operand], dim));
        let zero = self.builder.zero(accumulator(to));
        let start = self.filled(&sizes, zero);
        let maps = [[0, 1, 3], [0, 3, 2], [0, 1, 2]].map(|dims| AffineMap::projection(4, dims));
        let sums = self.sum_products(factors, start, maps.into());
        self.converted(sums, to)
    }

    pub(super) fn convolution(&mut self, kind: Tosa) -> Value {
        let is_depthwise = kind == Tosa::DepthwiseConv2d;
        let declared = self.builder.attr(self.op, "acc_type").and_then(Attr::as_type).expect("a verified op");
        let sum = accumulator(declared);
        let (mut image, mut weights) = (self.factor(0, 3), self.factor(1, 4));
        let mut padding =
            image.zero_point.unwrap_or_else(|| self.builder.zero(self.builder.ty(image.tensor).element()));
        let folded = self.fold_zero_point(&mut image, &mut padding, weights, is_depthwise, sum);
        let bias = folded.unwrap_or_else(|| self.converted(self.inputs[2], sum));

        let (image_sizes, weight_sizes) = (self.sizes(image.tensor), self.sizes(weights.tensor));
        let dims = image_sizes.len() - 2;
        let kernel = &weight_sizes[usize::from(!is_depthwise)..][..dims];
        let (mut strides, mut dilations) = (self.ints("stride"), self.ints("dilation"));
        if kind == Tosa::TransposeConv2d {
            image.tensor = self.spread(image.tensor, kernel, padding);
            weights.tensor = self.reversed(weights.tensor, &[1, 2]);
            (strides, dilations) = (&[1, 1], &[1, 1]);
        } else {
            image.tensor = self.pad_image(image.tensor, padding);
        }
        let mut sizes = vec![image_sizes[0]];
        sizes.extend(
            (0..dims).map(|dim| self.count_windows(image.tensor, dim, kernel[dim], strides[dim], dilations[dim])),
        );

        // The loops are the batch, the pixels, the channels of the result, the window, and the channels that are summed.
        let channels = match weight_sizes[..] {
            [_, _, channels, Mixed::Static(1)] if is_depthwise => {
                weights.tensor = self.reshaped(weights.tensor, &weight_sizes[..3]);
                vec![channels]
            }
            [_, _, channels, multiplier] if is_depthwise => vec![channels, multiplier],
            _ => vec![weight_sizes[0]],
        };
        let (first_channel, first_tap) = (sizes.len(), sizes.len() + channels.len());
        let loops = first_tap + dims + usize::from(!is_depthwise);
        let read_channel = if is_depthwise { first_channel } else { loops - 1 };
        let image_map = window_map(loops, first_tap, read_channel, strides, dilations);
        let weight_map = if is_depthwise {
            AffineMap::projection(loops, (first_tap..loops).chain(first_channel..first_tap))
        } else {
            AffineMap::projection(loops, [first_channel].into_iter().chain(first_tap..loops))
        };
        let start = self.repeated_bias(bias, &sizes, &channels);
        let maps = vec![image_map, weight_map, AffineMap::projection(loops, 0..first_tap)];
        let mut sums = self.sum_products([image, weights], start, maps);
        if channels.len() == 2 {
            sums = self.builder.tensor_collapse(sums, &[vec![0], vec![1], vec![2], vec![3, 4]]);
        }
        self.converted(sums, self.result_element())
    }

    /// The bias with the image's zero point taken in, if all are constants. The bytes of the image then count from
    /// wherever the target's instructions like, since that too changes only the bias.
    fn fold_zero_point(
        &mut self,
        image: &mut Factor,
        padding: &mut Value,
        weights: Factor,
        is_depthwise: bool,
        sum: Type,
    ) -> Option<Value> {
        let are_bytes = self.element(0) == Type::i8() && self.element(1) == Type::i8() && sum == Type::i32();
        let dense = self
            .dense(weights.tensor)
            .filter(|dense| are_bytes && !dense.is_empty() && weights.zero_point.is_none())?;
        let bias = Attr::dense(self.dense(self.inputs[2])?.clone()).to_ints()?;
        let mut zero_point = self.builder.constant_int(*padding)?;
        if prefers_unsigned_bytes(self.target) {
            zero_point += 128;
            image.tensor = self.map(&[image.tensor], &[], Type::i8(), &|x| x[0] ^ -128);
            image.is_signed = false;
            *padding = self.builder.int(zero_point, Type::i8());
        }
        image.zero_point = None;
        let shape = dense.ty().shape();
        let filters = if is_depthwise { shape[2] * shape[3] } else { shape[0] } as usize;
        let (bytes, terms) = (dense.bytes(), dense.len() / filters);
        let total = |filter: usize| -> i64 {
            let signed = |&byte: &u8| i64::from(byte as i8);
            match () {
                () if dense.is_splat() => signed(&bytes[0]) * terms as i64,
                () if is_depthwise => bytes[filter..].iter().step_by(filters).map(signed).sum(),
                () => bytes[filter * terms..][..terms].iter().map(signed).sum(),
            }
        };
        let folded: Vec<i64> = (0..filters).map(|at| bias[at % bias.len()] - zero_point * total(at)).collect();
        Some(self.int_constant(&[filters as i64], sum, &folded))
    }

    /// The bias at every pixel. One of a single element serves all channels.
    fn repeated_bias(&mut self, bias: Value, pixels: &[Mixed], channels: &[Mixed]) -> Value {
        let (element, own) = (self.builder.ty(bias).element(), self.size(bias, 0));
        let count = self.size_product(channels.iter().copied());
        let mut bias = bias;
        if own != count {
            self.broadcast_size([count, own].into_iter(), 0);
            bias = self.generic(&[], &[count], element, |builder: &mut Builder<'_>, _| {
                let index = match own {
                    Mixed::Static(2..) => broadcast_index(builder, 0, own, own),
                    _ => broadcast_index(builder, 0, own, count),
                };
                builder.tensor_extract(bias, &[index])
            });
        }
        if channels.len() > 1 {
            bias = self.reshaped(bias, channels);
        }
        let sizes = [pixels, channels].concat();
        self.generic(
            &[(bias, AffineMap::projection(sizes.len(), pixels.len()..sizes.len()))],
            &sizes,
            element,
            |_, x| x[0],
        )
    }

    /// With the op's `pad` around its spatial dimensions.
    pub(super) fn pad_image(&mut self, image: Value, value: Value) -> Value {
        let pad = self.ints("pad");
        if pad.iter().all(|&width| width == 0) {
            return image;
        }
        let [low, high] = [0, 1].map(|side| {
            let widths = pad[side..].iter().step_by(2).copied();
            [0].into_iter().chain(widths).chain([0]).map(Mixed::Static).collect::<Vec<_>>()
        });
        self.builder.tensor_pad(image, &low, &high, value)
    }

    /// Along the spatial dimension `dim` of an image that is padded already.
    pub(super) fn count_windows(
        &mut self,
        image: Value,
        dim: usize,
        kernel: Mixed,
        stride: i64,
        dilation: i64,
    ) -> Mixed {
        let size = self.size(image, 1 + dim);
        let gaps = self.size_op(Arith::SubI, kernel, 1);
        let reach = self.size_op(Arith::MulI, gaps, dilation);
        let starts = self.size_op(Arith::SubI, size, reach);
        let count = if stride == 1 { starts } else { self.size_op(Arith::CeilDivSI, starts, stride) };
        self.require_at_least(count, 0, "a number of windows");
        count
    }

    /// The image with `gap` between its pixels and around them, so that a plain convolution is the transposed one.
    fn spread(&mut self, image: Value, kernel: &[Mixed], gap: Value) -> Value {
        let (pad, strides, own) = (self.ints("out_pad"), self.ints("stride"), self.sizes(image));
        let (mut slice, mut sizes) = (Slice::dense(&[0.into(); 4], &own), own.clone());
        for dim in 0..2 {
            let [before, after] = [0, 1].map(|side| self.size_op(Arith::AddI, kernel[dim], pad[2 * dim + side] - 1));
            let steps = self.size_op(Arith::MulI, own[1 + dim], strides[dim]);
            let borders = self.size_op(Arith::AddI, before, after);
            let whole = self.size_op(Arith::AddI, steps, borders);
            sizes[1 + dim] = self.size_op(Arith::AddI, whole, 1 - strides[dim]);
            self.require_at_least(sizes[1 + dim], 0, "a size");
            (slice.offsets[1 + dim], slice.strides[1 + dim]) = (before, strides[dim].into());
        }
        let gaps = self.filled(&sizes, gap);
        self.builder.insert_slice(image, gaps, &slice)
    }
}

/// `(batch, pixel * stride + tap * dilation, ..., channel)`, where the pixels are the loops from 1.
pub(super) fn window_map(
    loops: usize,
    first_tap: usize,
    channel: usize,
    strides: &[i64],
    dilations: &[i64],
) -> AffineMap {
    let times = |dim, factor| if factor == 1 { AffineExpr::dim(dim) } else { AffineExpr::dim(dim) * factor };
    let windows = (0..strides.len()).map(|dim| times(1 + dim, strides[dim]) + times(first_tap + dim, dilations[dim]));
    AffineMap::new(
        loops,
        0,
        [AffineExpr::dim(0)].into_iter().chain(windows).chain([AffineExpr::dim(channel)]).collect(),
    )
}
