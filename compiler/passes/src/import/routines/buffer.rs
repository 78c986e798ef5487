//! The memory of a [`Program`].

use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Mixed, Type, Value};

use super::program::{Num, Program, remainder};

/// A dense memref.
#[derive(Clone, Copy)]
pub struct Buffer<'p> {
    pub program: &'p Program<'p>,
    pub value: Value,
}

impl<'p> Buffer<'p> {
    pub(super) fn of(program: &'p Program<'p>, value: Value) -> Self {
        Buffer { program, value }
    }

    /// Memory without contents, which the compiler places and frees.
    pub fn scratch(program: &'p Program<'p>, sizes: &[Num<'p>], element: Type) -> Self {
        let sizes = as_static_as_known(program, sizes);
        Buffer { program, value: program.with(|builder| builder.owned_alloc(&sizes, element)) }
    }

    pub fn ty(self) -> Type {
        self.program.with(|ir| ir.ty(self.value))
    }

    pub fn sizes(self) -> Vec<Num<'p>> {
        let sizes = self.program.with(|builder| builder.memref_dims(self.value));
        sizes.into_iter().map(|size| self.program.size(size)).collect()
    }

    /// The same elements in another shape.
    pub fn reshape(self, sizes: &[Num<'p>]) -> Self {
        let p = self.program;
        let strides: Vec<Num<'p>> = (1..=sizes.len()).map(|dim| product(p, &sizes[dim..])).collect();
        let [sizes, strides] = [sizes, &strides].map(|list| as_static_as_known(p, list));
        Buffer { value: p.with(|builder| builder.reinterpret_cast(self.value, 0.into(), &sizes, &strides)), ..self }
    }

    /// The same, but a complex element counts as its two parts. Only for an argument of the routine, which nothing frees
    /// while it runs.
    pub fn reshape_parts(self, sizes: &[Num<'p>]) -> Self {
        let ty = self.ty();
        let Some(part) = ty.element().complex_part() else { return self.reshape(sizes) };
        // No `memref` op changes the element type. The descriptors are alike, and the offset is 0 in either unit.
        let value = self.program.with(|builder| builder.simple(Cast::def(), &[self.value], ty.with_element(part)));
        Buffer { value, ..self }.reshape(sizes)
    }

    pub fn get<const RANK: usize>(self, at: [Num<'p>; RANK]) -> Num<'p> {
        self.program.build(|builder| builder.load(self.value, &at.map(|index| index.value)))
    }

    /// `lanes` elements along the last dimension.
    pub fn get_vector<const RANK: usize>(self, at: [Num<'p>; RANK], lanes: i64) -> Num<'p> {
        let ty = Type::vector(&[lanes], self.ty().element());
        self.program.build(|builder| builder.vector_load(self.value, &at.map(|index| index.value), ty))
    }

    /// Takes an element, or a vector of them.
    pub fn set<const RANK: usize>(self, at: [Num<'p>; RANK], element: Num<'p>) {
        let at = at.map(|index| index.value);
        if element.ty().is_vector() {
            self.program.with(|builder| builder.vector_store(element.value, self.value, &at));
        } else {
            self.program.with(|builder| builder.store(element.value, self.value, &at));
        }
    }
}

/// A buffer as its lines along one dimension.
#[derive(Clone, Copy)]
pub struct Lines<'p> {
    /// Of the shape `outer x length x inner`.
    pub buffer: Buffer<'p>,
    pub count: Num<'p>,
    pub length: Num<'p>,
    pub inner: Num<'p>,
}

impl<'p> Lines<'p> {
    pub fn of(buffer: Buffer<'p>, dim: usize) -> Self {
        let sizes = buffer.sizes();
        let [outer, inner] = [&sizes[..dim], &sizes[dim + 1..]].map(|sizes| product(buffer.program, sizes));
        let length = sizes[dim];
        Lines { buffer: buffer.reshape(&[outer, length, inner]), count: outer * inner, length, inner }
    }

    pub fn line(self, number: Num<'p>) -> Line<'p> {
        Line { buffer: self.buffer, outer: number / self.inner, inner: remainder(number, self.inner) }
    }
}

#[derive(Clone, Copy)]
pub struct Line<'p> {
    buffer: Buffer<'p>,
    outer: Num<'p>,
    inner: Num<'p>,
}

impl<'p> Line<'p> {
    pub fn get(self, at: Num<'p>) -> Num<'p> {
        self.buffer.get([self.outer, at, self.inner])
    }

    pub fn set(self, at: Num<'p>, element: Num<'p>) {
        self.buffer.set([self.outer, at, self.inner], element);
    }
}

pub fn product<'p>(program: &'p Program<'p>, factors: &[Num<'p>]) -> Num<'p> {
    factors.iter().copied().reduce(|a, b| a * b).unwrap_or_else(|| program.index(1))
}

fn as_static_as_known<'p>(program: &Program<'p>, sizes: &[Num<'p>]) -> Vec<Mixed> {
    sizes.iter().map(|&size| program.known(size).map_or(size.value.into(), Mixed::Static)).collect()
}
