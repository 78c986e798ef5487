//! The generics that many ops are made of: maps with broadcasting, fills and conversions.

use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::linalg::{Index, build_generic};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, eh, tosa};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Dense, Mixed, Type, Value};
use mlirc_transform::formula::{Num, share};

use super::Import;

/// The elements of the operands, and the op's scalars after them, to an element of the result.
pub(super) type Formula<'f> = &'f dyn for<'a, 'ir> Fn(&[Num<'a, 'ir>]) -> Num<'a, 'ir>;

pub(super) fn compute(builder: &mut Builder<'_>, values: &[Value], formula: Formula<'_>) -> Value {
    let shared = share(builder);
    formula(&values.iter().map(|&value| Num::new(&shared, value)).collect::<Vec<_>>()).value
}

pub(super) fn position(builder: &mut Builder<'_>, dim: usize) -> Value {
    Index::build(builder, Type::index(), Attr::i64(dim as i64)).result(builder)
}

impl Import<'_> {
    /// Exactly where its type has a static size, so has this.
    pub(super) fn size(&mut self, tensor: Value, dim: usize) -> Mixed {
        if let size @ 0.. = self.builder.ty(tensor).shape()[dim] {
            return size.into();
        }
        let size = self.known.sizes.of_dim(&self.builder, tensor, dim);
        let size = self.known.size_values.of(&mut self.builder, &mut self.known.sizes, size);
        self.builder.materialize(size).into()
    }

    pub(super) fn sizes(&mut self, tensor: Value) -> Vec<Mixed> {
        (0..self.builder.ty(tensor).rank()).map(|dim| self.size(tensor, dim)).collect()
    }

    pub(super) fn dense(&self, tensor: Value) -> Option<&'static Dense> {
        tosa::constant_elements(&self.builder, tensor)?.as_dense()
    }

    /// The one element of a tensor.
    pub(super) fn scalar(&mut self, tensor: Value) -> Value {
        if let Some(dense) = self.dense(tensor) {
            return self.builder.literal(dense.get(0));
        }
        let origin = vec![self.builder.index(0); self.builder.ty(tensor).rank()];
        self.builder.tensor_extract(tensor, &origin)
    }

    /// The zero point in an operand. `None` if it is 0, as that of floats always is.
    pub(super) fn zero_point(&mut self, operand: usize) -> Option<Value> {
        let tensor = self.inputs[operand];
        let is_zero = self.dense(tensor).is_some_and(|dense| dense.get(0).as_i64() == Some(0));
        (!is_zero && self.element(operand).is_int()).then(|| self.scalar(tensor))
    }

    pub(super) fn int_constant(&mut self, shape: &[i64], element: Type, numbers: &[i64]) -> Value {
        self.builder.literal(Attr::dense(Dense::from_ints(Type::tensor(shape, element), numbers)))
    }

    /// `message` follows the op's name, with a `{}` for each of `details`.
    pub(super) fn fail_if(&mut self, condition: Value, message: &str, details: &[Value]) {
        if self.has_checks {
            let message = Attr::string(format!("'{}' {message}", self.builder.name(self.op)));
            self.builder.if_then(condition, |builder| _ = eh::Fail::build(builder, details, message));
        }
    }

    pub(super) fn filled(&mut self, sizes: &[Mixed], value: Value) -> Value {
        let element = self.builder.ty(value);
        let empty = self.builder.tensor_empty(sizes, element);
        mlirc_transform::tensors::fill(&mut self.builder, value, empty)
    }

    /// A tensor of `sizes`, whose elements `body` makes from those that the maps select.
    pub(super) fn generic(
        &mut self,
        inputs: &[(Value, AffineMap)],
        sizes: &[Mixed],
        element: Type,
        body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
    ) -> Value {
        let empty = self.builder.tensor_empty(sizes, element);
        let (tensors, mut maps): (Vec<Value>, Vec<AffineMap>) = inputs.iter().cloned().unzip();
        maps.push(AffineMap::identity(sizes.len()));
        let op =
            build_generic(&mut self.builder, &tensors, &[empty], maps, &vec![false; sizes.len()], |builder, own| {
                vec![body(builder, &own[..tensors.len()])]
            });
        self.builder.result(op)
    }

    /// `start` after `body` has taken in every term. Its map is the last, and the loops that it lacks are reductions.
    pub(super) fn reduction(
        &mut self,
        inputs: &[Value],
        start: Value,
        maps: Vec<AffineMap>,
        body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
    ) -> Value {
        let written = maps.last().expect("the start has a map");
        let reductions: Vec<bool> = (0..written.dims).map(|dim| !written.uses_dim(dim)).collect();
        let op = build_generic(&mut self.builder, inputs, &[start], maps, &reductions, |b, own| vec![body(b, own)]);
        self.builder.result(op)
    }

    /// Applies `formula` to each element of `tensors`, which have one rank, and whose sizes of 1 are broadcast.
    pub(super) fn map(&mut self, tensors: &[Value], scalars: &[Value], element: Type, formula: Formula<'_>) -> Value {
        let own: Vec<Vec<Mixed>> = tensors.iter().map(|&tensor| self.sizes(tensor)).collect();
        let sizes: Vec<Mixed> =
            (0..own[0].len()).map(|dim| self.broadcast_size(own.iter().map(|sizes| sizes[dim]), dim)).collect();
        // An operand is looked up in the body if only the running program knows whether it is broadcast.
        let is_mapped = |own: &[Mixed]| own.iter().zip(&sizes).all(|(a, b)| a == b || *a == Mixed::Static(1));
        let map_of = |own: &[Mixed]| {
            let index = |dim| if own[dim] == sizes[dim] { AffineExpr::dim(dim) } else { AffineExpr::constant(0) };
            AffineMap::new(sizes.len(), 0, (0..sizes.len()).map(index).collect())
        };
        let operands = || tensors.iter().copied().zip(&own);
        let mapped: Vec<_> = operands().filter(|each| is_mapped(each.1)).map(|each| (each.0, map_of(each.1))).collect();
        self.generic(&mapped, &sizes, element, |builder, arguments| {
            let mut arguments = arguments.iter().copied();
            let read = |(tensor, own): (Value, &Vec<Mixed>)| {
                if is_mapped(own) {
                    return arguments.next().expect("each mapped operand has an argument");
                }
                let indices: Vec<Value> =
                    (0..sizes.len()).map(|dim| broadcast_index(builder, dim, own[dim], sizes[dim])).collect();
                builder.tensor_extract(tensor, &indices)
            };
            let elements: Vec<Value> = operands().map(read).chain(scalars.iter().copied()).collect();
            compute(builder, &elements, formula)
        })
    }

    /// The size that all of `sizes` are broadcast to.
    pub(super) fn broadcast_size(&mut self, sizes: impl Iterator<Item = Mixed>, dim: usize) -> Mixed {
        let mut sizes: Vec<Mixed> = sizes.filter(|&size| size != Mixed::Static(1)).collect();
        sizes.sort_by_key(|size| matches!(size, Mixed::Dynamic(_)));
        let Some((&first, others)) = sizes.split_first() else { return 1.into() };
        others.iter().fold(first, |common, &size| {
            let Mixed::Dynamic(own) = size else { return common };
            if size == common || size == first {
                return common;
            }
            let [one, so_far] = [1.into(), common].map(|size| self.builder.materialize(size));
            let whole = match common {
                Mixed::Static(_) => so_far,
                Mixed::Dynamic(_) => {
                    let is_unit = self.builder.cmpi(IntPredicate::Eq, so_far, one);
                    self.builder.select(is_unit, own, so_far)
                }
            };
            let [is_long, differs] = [one, whole].map(|other| self.builder.cmpi(IntPredicate::Ne, own, other));
            let clashes = self.builder.andi(is_long, differs);
            self.fail_if(
                clashes,
                &format!("cannot broadcast the sizes {{}} and {{}} in dimension {dim}"),
                &[so_far, own],
            );
            if whole == so_far { common } else { whole.into() }
        })
    }

    /// Widens or narrows floats, or signed integers.
    pub(super) fn converted(&mut self, tensor: Value, element: Type) -> Value {
        if self.builder.ty(tensor).element() == element {
            return tensor;
        }
        self.map(&[tensor], &[], element, &|x| x[0].convert(element, true))
    }
}

/// Where the loop `dim` reads an operand of the size `own`, which is `whole` or 1.
pub(super) fn broadcast_index(builder: &mut Builder<'_>, dim: usize, own: Mixed, whole: Mixed) -> Value {
    let index = position(builder, dim);
    let [zero, one] = [0, 1].map(|number| builder.index(number));
    match own {
        _ if own == whole => index,
        Mixed::Static(_) => zero,
        Mixed::Dynamic(size) => {
            let is_unit = builder.cmpi(IntPredicate::Eq, size, one);
            builder.select(is_unit, zero, index)
        }
    }
}
