//! The ops that only move elements.

use mlirc_analysis::sizes::{Polynomial, Regrouping};
use mlirc_dialects::arith::{Arith, IntPredicate};
use mlirc_dialects::tensor::{Concat, FromElements, Reshape, TensorBuild};
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, tosa};
use mlirc_ir::{AffineMap, Attr, Mixed, Result, Type, Value, check};
use mlirc_transform::index::offset;
use mlirc_transform::sizes::regroup;

use super::Import;
use super::tensors::position;
use crate::import::build::carry_through_nest;

impl Import<'_> {
    pub(super) fn concat(&mut self) -> Result<Value> {
        let ty = Type::tensor(&tosa::result_shape(&self.builder, self.op)?, self.element(0));
        let axis = Attr::i64(tosa::axis(&self.builder, self.op) as i64);
        Ok(Concat::build(&mut self.builder, &self.inputs, ty, axis).result(&self.builder))
    }

    pub(super) fn pad(&mut self) -> Value {
        let (widths, value) = (self.shape(1), self.scalar(self.inputs[2]));
        widths.iter().for_each(|&width| self.require_at_least(width, 0, "padding"));
        let [low, high] = [0, 1].map(|side| widths.iter().copied().skip(side).step_by(2).collect::<Vec<_>>());
        self.builder.tensor_pad(self.inputs[0], &low, &high, value)
    }

    pub(super) fn reshape(&mut self) -> Value {
        let (input, mut sizes) = (self.inputs[0], self.shape(1));
        if let Some(open) = sizes.iter().position(|&size| size == Mixed::Static(-1)) {
            sizes.remove(open);
            let rest = self.missing_size(input, &sizes);
            sizes.insert(open, rest);
        }
        self.reshaped(input, &sizes)
    }

    /// The size that makes `given` hold as many elements as `tensor`. What cancels needs no division.
    fn missing_size(&mut self, tensor: Value, given: &[Mixed]) -> Mixed {
        let (mut own, mut given) = (self.sizes(tensor), given.to_vec());
        given.retain(|size| own.iter().position(|other| other == size).map(|at| own.remove(at)).is_none());
        let (known, unknown): (Vec<Mixed>, Vec<Mixed>) =
            own.into_iter().partition(|size| matches!(size, Mixed::Static(_)));
        let [known, unknown, given] = [known, unknown, given].map(|sizes| self.size_product(sizes));
        if let (Mixed::Static(known), Mixed::Static(given @ 1..)) = (known, given)
            && known % given == 0
        {
            return self.size_op(Arith::MulI, unknown, known / given);
        }
        let count = self.size_op(Arith::MulI, unknown, known);
        let given = self.size_op(Arith::MaxSI, given, 1);
        self.size_op(Arith::FloorDivSI, count, given)
    }

    /// A constant stays one.
    pub(super) fn reshaped(&mut self, tensor: Value, sizes: &[Mixed]) -> Value {
        let (from, own) = (self.builder.ty(tensor), self.sizes(tensor));
        let to = from.with_shape(&Mixed::statics(sizes));
        let long = |sizes: &[Mixed]| sizes.iter().copied().filter(|&size| size != Mixed::Static(1)).collect::<Vec<_>>();
        let is_static = from.has_static_shape() && to.has_static_shape();
        if own == sizes {
            return tensor;
        }
        if let Some(dense) = self.dense(tensor).filter(|_| is_static) {
            return self.builder.literal(Attr::dense(dense.reshaped(to)));
        }
        if is_static && to.element_count() == Some(0) {
            return self.builder.tensor_empty(sizes, to.element());
        }
        if is_static && (own.is_empty() || sizes.is_empty()) {
            return regroup(&mut self.builder, tensor, &Regrouping { merged: Vec::new(), split: Vec::new() }, sizes);
        }
        if is_static || long(&own) == long(sizes) {
            // If only sizes of 1 come and go, any other size can stand for a dynamic one.
            let numbers = |ty: Type| -> Vec<Polynomial> {
                ty.shape().iter().map(|&size| Polynomial::constant(if size < 0 { 2 } else { size })).collect()
            };
            if let Some(groups) = Regrouping::of(&numbers(from), &numbers(to)) {
                return regroup(&mut self.builder, tensor, &groups, sizes);
            }
        }
        let sizes: Vec<Value> = sizes.iter().map(|&size| self.builder.materialize(size)).collect();
        let shape =
            self.builder.simple(FromElements::def(), &sizes, Type::tensor(&[sizes.len() as i64], Type::index()));
        self.builder.simple(Reshape::def(), &[tensor, shape], to)
    }

    pub(super) fn reversed(&mut self, tensor: Value, axes: &[usize]) -> Value {
        let (sizes, element) = (self.sizes(tensor), self.builder.ty(tensor).element());
        self.generic(&[], &sizes, element, |builder, _| {
            let mut indices: Vec<Value> = (0..sizes.len()).map(|dim| position(builder, dim)).collect();
            for &axis in axes {
                let size = builder.materialize(sizes[axis]);
                let last = offset(builder, size, -1);
                indices[axis] = builder.subi(last, indices[axis]);
            }
            builder.tensor_extract(tensor, &indices)
        })
    }

    pub(super) fn slice(&mut self) -> Value {
        let (input, starts, mut sizes) = (self.inputs[0], self.shape(1), self.shape(2));
        for (dim, size) in sizes.iter_mut().enumerate().filter(|(_, size)| **size == Mixed::Static(-1)) {
            let whole = self.size(input, dim);
            *size = self.size_op(Arith::SubI, whole, starts[dim]);
        }
        self.builder.extract_slice(input, &Slice::dense(&starts, &sizes))
    }

    /// Each dimension is split into the copies and the input's own.
    pub(super) fn tile(&mut self) -> Result<Value> {
        let (input, op) = (self.inputs[0], self.op);
        let declared = self.builder.ty(self.builder.result(op)).shape();
        let (mut split, mut sizes) = (Vec::new(), Vec::new());
        for (dim, (mut times, own)) in self.shape(1).into_iter().zip(self.sizes(input)).enumerate() {
            if let (Mixed::Static(-1), Some(&whole @ 0..), Mixed::Static(own @ 1..)) = (times, declared.get(dim), own) {
                check!(self.builder, op, whole % own == 0, "cannot fill {whole} elements with copies of {own}");
                times = (whole / own).into();
            }
            check!(self.builder, op, times != Mixed::Static(-1), "leaves open how often it repeats dimension {dim}");
            self.require_at_least(times, 0, "a number of copies");
            split.extend([times, own]);
            sizes.push(self.size_op(Arith::MulI, times, own));
        }
        let map = AffineMap::projection(split.len(), (1..split.len()).step_by(2));
        let copies = self.generic(&[(input, map)], &split, self.element(0), |_, x| x[0]);
        Ok(self.reshaped(copies, &sizes))
    }

    pub(super) fn transpose(&mut self) -> Value {
        let (input, perms) = (self.inputs[0], self.ints("perms"));
        let sizes: Vec<Mixed> = perms.iter().map(|&dim| self.size(input, dim as usize)).collect();
        let loop_of = |dim| perms.iter().position(|&own| own == dim).expect("a permutation");
        let map = AffineMap::projection(perms.len(), (0..perms.len() as i64).map(loop_of));
        self.generic(&[(input, map)], &sizes, self.element(0), |_, x| x[0])
    }

    /// Tests that dimensions of two operands, each given as its number and the dimension, have one size.
    fn require_equal(&mut self, pair: [(usize, usize); 2]) {
        let sizes = pair.map(|(operand, dim)| self.size(self.inputs[operand], dim));
        if sizes[0] != sizes[1] {
            let sizes = sizes.map(|size| self.builder.materialize(size));
            let differ = self.builder.cmpi(IntPredicate::Ne, sizes[0], sizes[1]);
            self.fail_if(differ, "needs the sizes {} and {} to be equal", &sizes);
        }
    }

    pub(super) fn gather(&mut self) -> Value {
        let (values, indices, is_signed) = (self.inputs[0], self.inputs[1], !self.is_unsigned(1));
        self.require_equal([(0, 0), (1, 0)]);
        let sizes = [self.size(indices, 0), self.size(indices, 1), self.size(values, 2)];
        self.generic(&[(indices, AffineMap::projection(3, 0..2))], &sizes, self.element(0), |builder, x| {
            let at = [position(builder, 0), builder.convert(x[0], Type::index(), is_signed), position(builder, 2)];
            builder.tensor_extract(values, &at)
        })
    }

    pub(super) fn scatter(&mut self) -> Value {
        let (values, indices, rows, is_signed) = (self.inputs[0], self.inputs[1], self.inputs[2], !self.is_unsigned(1));
        for pair in [[(0, 0), (2, 0)], [(1, 0), (2, 0)], [(1, 1), (2, 1)], [(0, 2), (2, 2)]] {
            self.require_equal(pair);
        }
        let sizes = self.sizes(rows);
        let extent = [1.into(), 1.into(), sizes[2]];
        carry_through_nest(&mut self.builder, &sizes[..2], &[], &[values], &mut |builder, at, values| {
            let place = builder.tensor_extract(indices, at);
            let place = builder.convert(place, Type::index(), is_signed);
            let row = builder.extract_slice(rows, &Slice::dense(&[at[0].into(), at[1].into(), 0.into()], &extent));
            vec![builder.insert_slice(row, values[0], &Slice::dense(&[at[0].into(), place.into(), 0.into()], &extent))]
        })[0]
    }
}
