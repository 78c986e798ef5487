//! Arithmetic on sizes, which stay static as long as their operands are: that of TOSA's own ops on shapes too.

use mlirc_dialects::arith::{Arith, IntPredicate};
use mlirc_dialects::tosa::{self, ConstShape, Tosa};
use mlirc_dialects::{Build, math};
use mlirc_ir::{Attr, Dense, Mixed, Result, Type, check};
use mlirc_transform::formula::Num;

use super::Import;
use super::tensors::compute;

fn fold(kind: Arith, a: i64, b: i64) -> Option<i64> {
    match kind {
        Arith::AddI => a.checked_add(b),
        Arith::SubI => a.checked_sub(b),
        Arith::MulI => a.checked_mul(b),
        Arith::MaxSI => Some(a.max(b)),
        Arith::MinSI => Some(a.min(b)),
        _ if b <= 0 => None,
        Arith::FloorDivSI => Some(a.div_euclid(b)),
        Arith::CeilDivSI => Some(a.checked_add(b - 1)?.div_euclid(b)),
        Arith::RemSI => Some(a % b),
        _ => unreachable!("no size is computed with it"),
    }
}

impl Import<'_> {
    pub(super) fn size_op(&mut self, kind: Arith, a: impl Into<Mixed>, b: impl Into<Mixed>) -> Mixed {
        match (kind, a.into(), b.into()) {
            (_, Mixed::Static(a), Mixed::Static(b)) if let Some(size) = fold(kind, a, b) => size.into(),
            (Arith::AddI | Arith::SubI, a, Mixed::Static(0)) => a,
            (Arith::MulI | Arith::FloorDivSI, a, Mixed::Static(1)) | (Arith::MulI, Mixed::Static(1), a) => a,
            (_, a, b) => {
                let [a, b] = [a, b].map(|size| self.builder.materialize(size));
                self.builder.binary(kind.def(), a, b).into()
            }
        }
    }

    pub(super) fn size_product(&mut self, sizes: impl IntoIterator<Item = Mixed>) -> Mixed {
        sizes.into_iter().fold(1.into(), |product, size| self.size_op(Arith::MulI, product, size))
    }

    /// The sizes in an operand that is a shape.
    pub(super) fn shape(&self, operand: usize) -> Vec<Mixed> {
        self.known.shapes[&self.inputs[operand]].clone()
    }

    pub(super) fn require_at_least(&mut self, size: Mixed, least: i64, what: &str) {
        if size.known(&self.builder).is_none_or(|size| size < least) {
            let [size, bound] = [size, least.into()].map(|size| self.builder.materialize(size));
            let is_less = self.builder.cmpi(IntPredicate::Slt, size, bound);
            self.fail_if(is_less, &format!("needs {what} of at least {least}, but has {{}}"), &[size]);
        }
    }

    /// The op stays until its users are gone. Sizes that are all static become a constant, for their verifiers to see.
    pub(super) fn shape_op(&mut self, kind: Tosa) -> Result {
        let (op, mut result) = (self.op, self.builder.result(self.op));
        let sizes = self.evaluate_shape(kind)?;
        self.known.shape_ops.push(op);
        if kind != Tosa::ConstShape && sizes.iter().all(|size| matches!(size, Mixed::Static(_))) {
            let values = Dense::from_ints(Type::tensor(&[sizes.len() as i64], Type::index()), &Mixed::statics(&sizes));
            let ty = self.builder.ty(result);
            let constant = ConstShape::build(&mut self.builder, ty, Attr::dense(values));
            self.known.shape_ops.push(constant.0);
            let computed = std::mem::replace(&mut result, constant.output(&self.builder));
            self.builder.replace_uses(computed, result);
        }
        self.known.shapes.insert(result, sizes);
        Ok(())
    }

    fn evaluate_shape(&mut self, kind: Tosa) -> Result<Vec<Mixed>> {
        let op = self.op;
        let arithmetic = match kind {
            Tosa::ConstShape => {
                let sizes = tosa::constant_shape(&self.builder, self.builder.result(op)).expect("a verified shape");
                return Ok(sizes.into_iter().map(Mixed::Static).collect());
            }
            Tosa::Dim => return Ok(vec![self.size(self.inputs[0], tosa::axis(&self.builder, op))]),
            Tosa::ConcatShape => return Ok((0..self.inputs.len()).flat_map(|at| self.shape(at)).collect()),
            Tosa::SliceShape => {
                let number = |at: usize| self.dense(self.inputs[at])?.get(0).as_i64();
                let [start, length] = [1, 2].map(|at| number(at).expect("a verified constant") as usize);
                return Ok(self.shape(0)[start..start + length].to_vec());
            }
            Tosa::Exp2Shape | Tosa::Log2CeilShape | Tosa::Log2FloorShape => {
                return self.shape(0).into_iter().map(|size| self.power_or_logarithm(kind, size)).collect();
            }
            Tosa::AddShape => Arith::AddI,
            Tosa::SubShape => Arith::SubI,
            Tosa::MulShape => Arith::MulI,
            Tosa::MaxShape => Arith::MaxSI,
            Tosa::MinShape => Arith::MinSI,
            Tosa::DivCeilShape => Arith::CeilDivSI,
            Tosa::DivFloorShape => Arith::FloorDivSI,
            _ => Arith::RemSI,
        };
        let mut sizes = Vec::new();
        for (a, mut b) in self.shape(0).into_iter().zip(self.shape(1)) {
            if let (Mixed::Static(a), Mixed::Static(b)) = (a, b) {
                check!(self.builder, op, fold(arithmetic, a, b).is_some(), "has no result for {a} and {b}");
            }
            if matches!(arithmetic, Arith::CeilDivSI | Arith::FloorDivSI | Arith::RemSI) {
                self.require_at_least(b, 1, "a divisor");
                b = self.size_op(Arith::MaxSI, b, 1);
            }
            sizes.push(self.size_op(arithmetic, a, b));
        }
        Ok(sizes)
    }

    fn power_or_logarithm(&mut self, kind: Tosa, size: Mixed) -> Result<Mixed> {
        let is_power = kind == Tosa::Exp2Shape;
        if let Mixed::Static(size) = size {
            let is_defined = if is_power { (0..63).contains(&size) } else { size > 0 };
            check!(self.builder, self.op, is_defined, "has no result for {size}");
            let is_exact = kind == Tosa::Log2FloorShape || size.count_ones() == 1;
            return Ok(if is_power { 1 << size } else { i64::from(size.ilog2()) + i64::from(!is_exact) }.into());
        }
        self.require_at_least(size, i64::from(!is_power), "a size");
        let size = self.builder.materialize(size);
        let result = compute(&mut self.builder, &[size], &|x| {
            let size = x[0].convert(Type::i64(), true);
            let result = match kind {
                Tosa::Exp2Shape => size.constant(1) << size.min(62),
                Tosa::Log2CeilShape => bit_length(size - 1),
                _ => bit_length(size) - 1,
            };
            result.convert(Type::index(), true)
        });
        Ok(result.into())
    }
}

/// How many bits an `i64` that is not negative takes.
pub(super) fn bit_length<'a, 'ir>(number: Num<'a, 'ir>) -> Num<'a, 'ir> {
    number.constant(64) - number.build(|builder, _| builder.unary(math::Ctlz::def(), number.value))
}
