//! The shape of each op's result, from its operands and attributes, which are checked on the way.

use mlirc_ir::{DYNAMIC, Ir, Op, Result, check};

use super::{Tosa, axis, constant_shape, ints, shape_length};
use crate::views::may_equal;

/// Bounds windows, strides, padding and scales, as the specification's `int32_t` does, so that no size overflows.
const LARGEST: i64 = i32::MAX as i64;

/// For an op with a tensor result whose operands are all ranked. A size is [`DYNAMIC`] if these leave it open.
pub fn result_shape(ir: &Ir, op: Op) -> Result<Vec<i64>> {
    use Tosa::*;
    let shapes = Shapes { ir, op };
    let kind = Tosa::of(ir, op).expect("an op of this dialect");
    Ok(match kind {
        ArgMax | ReduceAll | ReduceAny | ReduceMax | ReduceMin | ReduceProduct | ReduceSum | Reverse => {
            let (mut shape, axis) = (shapes.of(0).to_vec(), shapes.axis()?);
            match kind {
                ArgMax => _ = shape.remove(axis),
                Reverse => {}
                _ => shape[axis] = 1,
            }
            shape
        }
        AvgPool2d | MaxPool2d => shapes.pool()?,
        Conv2d | Conv3d | DepthwiseConv2d | TransposeConv2d => shapes.convolution(kind)?,
        MatMul => {
            let (a, b) = (shapes.ranked(0, 3)?, shapes.ranked(1, 3)?);
            shapes.agree(a[2], b[1], "the lengths of the sums")?;
            vec![shapes.agree(a[0], b[0], "the batch sizes")?, a[1], b[2]]
        }
        Fft2d => {
            let pairs = shapes.ranked(0, 3)?.iter().zip(shapes.ranked(1, 3)?);
            pairs.map(|(&a, &b)| shapes.agree(a, b, "the sizes of the two parts")).collect::<Result<_>>()?
        }
        Rfft2d => {
            let input = shapes.ranked(0, 3)?;
            vec![input[0], input[1], shapes.computed([input[2]], |[width]| Some(width / 2 + 1))?]
        }
        Concat => shapes.concat()?,
        Pad | Tile | Slice => (0..shapes.of(0).len()).map(|dim| shapes.resized(kind, dim)).collect::<Result<_>>()?,
        Reshape => shapes.reshape()?,
        Transpose => {
            let (input, perms) = (shapes.of(0), ints(ir, op, "perms"));
            let is_permutation = perms.len() == input.len() && (0..input.len() as i64).all(|dim| perms.contains(&dim));
            check!(ir, op, is_permutation, "needs each of its {} dimensions once in 'perms'", input.len());
            perms.iter().map(|&dim| input[dim as usize]).collect()
        }
        Gather | Scatter => {
            let (values, indices) = (shapes.ranked(0, 3)?, shapes.ranked(1, 2)?);
            let gathered = vec![shapes.agree(values[0], indices[0], "the batch sizes")?, indices[1], values[2]];
            if kind == Gather {
                return Ok(gathered);
            }
            for (&wanted, &found) in gathered.iter().zip(shapes.ranked(2, 3)?) {
                shapes.agree(wanted, found, "the sizes of the rows and their places")?;
            }
            values.to_vec()
        }
        Resize => shapes.resize()?,
        Const => super::Const(op).values(ir).ty().expect("elements have a type").shape().to_vec(),
        _ => shapes.broadcast(broadcast_operands(ir, op))?,
    })
}

/// How many leading operands of an elementwise op are broadcast against one another.
pub(super) fn broadcast_operands(ir: &Ir, op: Op) -> usize {
    match Tosa::of(ir, op) {
        Some(Tosa::Negate | Tosa::Rescale | Tosa::Table) => 1,
        Some(Tosa::Mul) => 2,
        _ => ir.operands(op).len(),
    }
}

struct Shapes<'a> {
    ir: &'a Ir,
    op: Op,
}

impl Shapes<'_> {
    fn of(&self, operand: usize) -> &'static [i64] {
        self.ir.ty(self.ir.operand(self.op, operand)).shape()
    }

    fn ranked(&self, operand: usize, rank: usize) -> Result<&'static [i64]> {
        let shape = self.of(operand);
        check!(self.ir, self.op, shape.len() == rank, "operand #{operand} must have rank {rank}, not {}", shape.len());
        Ok(shape)
    }

    fn axis(&self) -> Result<usize> {
        let (axis, rank) = (axis(self.ir, self.op), self.of(0).len());
        check!(self.ir, self.op, axis < rank, "needs an axis from 0 to below the rank, which is {rank}");
        Ok(axis)
    }

    fn agree(&self, a: i64, b: i64, what: &str) -> Result<i64> {
        check!(self.ir, self.op, may_equal(a, b), "needs {what} to be equal, but they are {a} and {b}");
        Ok(if a == DYNAMIC { b } else { a })
    }

    /// An array attribute of `length` numbers from `least` up.
    fn list(&self, name: &str, length: usize, least: i64) -> Result<&'static [i64]> {
        let list = ints(self.ir, self.op, name);
        check!(self.ir, self.op, list.len() == length, "needs {length} numbers in '{name}'");
        let are_in_range = list.iter().all(|number| (least..=LARGEST).contains(number));
        check!(self.ir, self.op, are_in_range, "needs numbers from {least} to {LARGEST} in '{name}'");
        Ok(list)
    }

    /// A shape operand of `length` numbers from `least` up, or as many unknowns.
    fn sizes(&self, operand: usize, length: usize, least: i64) -> Result<Vec<i64>> {
        let shape = self.ir.operand(self.op, operand);
        let fits = shape_length(self.ir.ty(shape)) == Some(length);
        check!(self.ir, self.op, fits, "operand #{operand} must be a !tosa.shape<{length}>");
        let Some(sizes) = constant_shape(self.ir, shape) else { return Ok(vec![DYNAMIC; length]) };
        let are_in_range = sizes.iter().all(|&size| size >= least);
        check!(self.ir, self.op, are_in_range, "needs numbers from {least} up in operand #{operand}, not {sizes:?}");
        Ok(sizes)
    }

    /// A size from others, if all are known.
    fn computed<const N: usize>(&self, from: [i64; N], formula: impl Fn([i128; N]) -> Option<i128>) -> Result<i64> {
        if from.contains(&DYNAMIC) {
            return Ok(DYNAMIC);
        }
        let size = formula(from.map(i128::from)).and_then(|size| i64::try_from(size).ok()).filter(|&size| size >= 0);
        size.ok_or_else(|| self.ir.error(self.op, "would have a result whose size is negative or too large"))
    }

    /// How many windows fit along the spatial dimension `dim`.
    fn windows(&self, dim: usize, kernel: i64, dilation: i64) -> Result<i64> {
        let dims = self.of(0).len() - 2;
        let (pad, stride) = (self.list("pad", 2 * dims, 0)?, self.list("stride", dims, 1)?);
        let from = [self.of(0)[1 + dim], pad[2 * dim] + pad[2 * dim + 1], kernel, dilation, stride[dim]];
        self.computed(from, |[size, padding, kernel, dilation, stride]| {
            Some((size + padding - (kernel - 1) * dilation - 1).div_euclid(stride) + 1)
        })
    }

    fn pool(&self) -> Result<Vec<i64>> {
        let (input, kernel, pad) = (self.ranked(0, 4)?, self.list("kernel", 2, 1)?, self.list("pad", 4, 0)?);
        let is_narrow = (0..4).all(|side| pad[side] < kernel[side / 2]);
        check!(self.ir, self.op, is_narrow, "needs its padding to be smaller than its kernel");
        check!(self.ir, self.op, kernel[0] * kernel[1] <= LARGEST, "needs a kernel of at most {LARGEST} elements");
        Ok(vec![input[0], self.windows(0, kernel[0], 1)?, self.windows(1, kernel[1], 1)?, input[3]])
    }

    fn convolution(&self, kind: Tosa) -> Result<Vec<i64>> {
        let dims = if kind == Tosa::Conv3d { 3 } else { 2 };
        let (input, weight, bias) = (self.ranked(0, dims + 2)?, self.ranked(1, dims + 2)?, self.ranked(2, 1)?[0]);
        let (kernel, channels, filters) = match kind {
            Tosa::DepthwiseConv2d => {
                let channels = self.agree(input[3], weight[2], "the channels of the input and the weights")?;
                (&weight[..2], channels, self.computed([channels, weight[3]], |[a, b]| Some(a * b))?)
            }
            _ => (&weight[1..=dims], weight[dims + 1], weight[0]),
        };
        self.agree(input[dims + 1], channels, "the channels of the input and the weights")?;
        check!(self.ir, self.op, !kernel.contains(&0), "needs a kernel that is not empty");
        check!(self.ir, self.op, bias == 1 || may_equal(bias, filters), "needs a bias of 1 or {filters} elements");
        let mut shape = vec![input[0]];
        for (dim, &taps) in kernel.iter().enumerate() {
            shape.push(match kind {
                Tosa::TransposeConv2d => self.spread(dim, taps)?,
                _ => self.windows(dim, taps, self.list("dilation", dims, 1)?[dim])?,
            });
        }
        shape.push(filters);
        Ok(shape)
    }

    /// A spatial size of a transposed convolution.
    fn spread(&self, dim: usize, kernel: i64) -> Result<i64> {
        let (pad, stride) = (&self.list("out_pad", 4, -LARGEST)?[2 * dim..][..2], self.list("stride", 2, 1)?[dim]);
        let crops_little = kernel == DYNAMIC || pad.iter().all(|&side| side > -kernel);
        check!(self.ir, self.op, crops_little, "needs 'out_pad' to crop less than the kernel's size");
        self.computed([self.of(0)[1 + dim], stride, pad[0] + pad[1], kernel], |[size, stride, padding, kernel]| {
            Some((size - 1) * stride + padding + kernel)
        })
    }

    fn concat(&self) -> Result<Vec<i64>> {
        let (mut shape, axis) = (self.of(0).to_vec(), self.axis()?);
        for operand in 1..self.ir.operands(self.op).len() {
            for (dim, &size) in self.ranked(operand, shape.len())?.iter().enumerate() {
                shape[dim] = if dim == axis {
                    self.computed([shape[dim], size], |[a, b]| Some(a + b))?
                } else {
                    self.agree(shape[dim], size, "the sizes beside its axis")?
                };
            }
        }
        Ok(shape)
    }

    /// One size of a pad, a tile or a slice. In the last two, a -1 leaves it to the types.
    fn resized(&self, kind: Tosa, dim: usize) -> Result<i64> {
        let (size, rank) = (self.of(0)[dim], self.of(0).len());
        if kind == Tosa::Pad {
            let padding = self.sizes(1, 2 * rank, 0)?;
            return self.computed([size, padding[2 * dim], padding[2 * dim + 1]], |[a, b, c]| Some(a + b + c));
        }
        if kind == Tosa::Tile {
            let times = self.sizes(1, rank, -1)?[dim];
            return self.computed([size, if times == -1 { DYNAMIC } else { times }], |[a, b]| Some(a * b));
        }
        let (start, length) = (self.sizes(1, rank, 0)?[dim], self.sizes(2, rank, -1)?[dim]);
        let end = self.computed([start, if length == -1 { 0 } else { length }], |[a, b]| Some(a + b))?;
        check!(
            self.ir,
            self.op,
            size == DYNAMIC || end <= size,
            "ends at {end} in dimension {dim}, whose size is {size}"
        );
        if length == -1 { self.computed([size, start], |[a, b]| Some(a - b)) } else { Ok(length) }
    }

    fn reshape(&self) -> Result<Vec<i64>> {
        let (ir, op) = (self.ir, self.op);
        let rank = shape_length(ir.ty(ir.operand(op, 1))).expect("its rule checks this");
        check!(ir, op, rank <= usize::from(u16::MAX), "has too many dimensions");
        let mut shape = self.sizes(1, rank, -1)?;
        let open: Vec<usize> = (0..rank).filter(|&dim| shape[dim] == -1).collect();
        check!(ir, op, open.len() <= 1, "may leave only one size open");
        let mut others = shape.iter().filter(|&&size| size != -1);
        let given = others.try_fold(1, |all, &size| self.computed([all, size], |[a, b]| Some(a * b)))?;
        let count = ir.ty(ir.operand(op, 0)).element_count().filter(|_| given != DYNAMIC);
        if let Some(count) = count {
            let fits = if open.is_empty() { count == given } else { given > 0 && count % given == 0 };
            check!(ir, op, fits, "cannot give {count} elements the shape {shape:?}");
        }
        open.into_iter().for_each(|dim| shape[dim] = count.map_or(DYNAMIC, |count| count / given));
        Ok(shape)
    }

    fn resize(&self) -> Result<Vec<i64>> {
        let mut shape = self.ranked(0, 4)?.to_vec();
        let (scale, offset, border) = (self.sizes(1, 4, 1)?, self.sizes(2, 2, -LARGEST)?, self.sizes(3, 2, -LARGEST)?);
        for dim in 0..2 {
            let from = [shape[1 + dim], scale[2 * dim], scale[2 * dim + 1], offset[dim], border[dim]];
            shape[1 + dim] = self.computed(from, |[size, numerator, denominator, offset, border]| {
                let last = (size - 1) * numerator - offset + border;
                let are_small =
                    [last, numerator, denominator, offset, last + offset].iter().all(|&n| n <= LARGEST.into());
                (size > 0 && are_small).then(|| last.div_euclid(denominator) + 1)
            })?;
        }
        Ok(shape)
    }

    fn broadcast(&self, operands: usize) -> Result<Vec<i64>> {
        let mut shape = self.of(0).to_vec();
        for operand in 1..operands {
            for (dim, &size) in self.ranked(operand, shape.len())?.iter().enumerate() {
                shape[dim] = match (shape[dim], size) {
                    (1, other) | (other, 1) => other,
                    (a, b) => self.agree(a, b, "sizes other than 1")?,
                };
            }
        }
        Ok(shape)
    }
}
