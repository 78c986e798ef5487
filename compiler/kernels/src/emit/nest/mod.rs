//! A perfect loop nest over strided memory, and how it becomes vector code.
//!
//! A nest is a value: fixing or narrowing a loop gives a smaller nest, with its addresses moved.

mod body;
mod border;
mod extremes;
mod gather;
mod lanes;
mod loops;
mod plan;
mod point;
mod search;
mod split_reduction;
mod stream;
mod sweep;
mod transpose;
mod unroll;

pub(crate) use body::{evaluate, spread};
pub(crate) use border::{Border, Bound};
pub(crate) use gather::flatten_gather;
pub(crate) use lanes::Lanes;
pub(crate) use loops::{in_chunks, in_pieces, piece_length, sum_loops};
use mlirc_dialects::Build;
use mlirc_dialects::arith::AddI;
use mlirc_dialects::memref::Prefetch;
use mlirc_ir::{Attr, Builder, Ir, Op, Value};
pub(crate) use stream::Streaming;

use crate::structure::{Combiner, LARGEST_WINDOW, is_lane_type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// A flat memref.
    Memory(Value),
    /// A flat memref, which a load in the body reads at a further offset.
    Gathered(Value),
    /// The same value everywhere.
    Scalar(Value),
    /// A vector that was loaded for all lanes at once. The offset into it is a constant.
    Loaded(Value),
    /// The address itself, as `linalg.index` gives it.
    Position,
    /// Memory that is yet to be chosen.
    Temporary(usize),
    Undefined,
}

/// The element at `offset + Σ strides[dim] * counter of dim`.
#[derive(Clone)]
pub(crate) struct Access {
    pub source: Source,
    pub offset: Value,
    pub strides: Vec<Value>,
    pub border: Option<Border>,
}

/// Gives `value`, which the body uses, an element.
#[derive(Clone)]
pub(crate) struct Input {
    pub value: Value,
    pub access: Access,
}

/// The body turns `start` into `yielded`, once for each iteration of the reductions.
#[derive(Clone)]
pub(crate) struct Output {
    pub start: Input,
    pub yielded: Value,
    pub access: Access,
}

/// Turns a finished sum, which it reads as a `Source::Temporary`, into what is stored.
#[derive(Clone)]
pub(crate) struct Finish {
    pub inputs: Vec<Input>,
    pub ops: Vec<Op>,
    pub yielded: Value,
}

#[derive(Clone)]
pub(crate) struct Nest {
    pub extents: Vec<Value>,
    pub reductions: Vec<bool>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    /// The scalar body, in order.
    pub ops: Vec<Op>,
    /// Only for one output whose sum is short.
    pub finish: Option<Finish>,
    /// What later iterations will need, to be fetched meanwhile.
    pub ahead: Vec<Access>,
    pub streaming: Option<Streaming>,
}

impl Access {
    /// With no offset and no strides.
    pub fn fixed(builder: &mut Builder<'_>, source: Source, loops: usize) -> Access {
        let zero = builder.index(0);
        Access { source, offset: zero, strides: vec![zero; loops], border: None }
    }

    pub fn memory(&self) -> Value {
        let Source::Memory(memory) = self.source else { unreachable!("the access is to memory") };
        memory
    }

    pub fn stride(&self, ir: &Ir, dim: usize) -> Option<i64> {
        ir.constant_int(self.strides[dim])
    }

    pub fn bounds(&self) -> impl Iterator<Item = &Bound> {
        self.border.iter().flat_map(|border| &border.bounds)
    }

    fn bounds_mut(&mut self) -> impl Iterator<Item = &mut Bound> {
        self.border.iter_mut().flat_map(|border| &mut border.bounds)
    }

    pub fn varies(&self, ir: &Ir, dim: usize) -> bool {
        self.stride(ir, dim) != Some(0) || self.bounds().any(|bound| bound.index.varies(ir, dim))
    }

    /// For other loops, each of which is the old one that `sources` names, or moves nothing.
    pub fn renumber(&mut self, sources: &[Option<usize>], zero: Value) {
        self.bounds_mut().for_each(|bound| bound.index.renumber(sources, zero));
        self.strides = sources.iter().map(|source| source.map_or(zero, |dim| self.strides[dim])).collect();
    }

    /// Makes one step of a loop go as far as `factor` did.
    pub fn stretch(&mut self, builder: &mut Builder<'_>, dim: usize, factor: Value) {
        self.bounds_mut().for_each(|bound| bound.index.stretch(builder, dim, factor));
        if self.stride(builder, dim) != Some(0) {
            self.strides[dim] = builder.muli(self.strides[dim], factor);
        }
    }

    pub fn advance(&mut self, builder: &mut Builder<'_>, dim: usize, steps: Value) {
        self.bounds_mut().for_each(|bound| bound.advance(builder, dim, steps));
        if self.stride(builder, dim) != Some(0) {
            let distance = builder.muli(steps, self.strides[dim]);
            // Constant steps are summed, so that neighbouring iterations can be seen to share an address.
            let earlier = AddI::defining(builder, self.offset)
                .filter(|sum| [sum.rhs(builder), distance].iter().all(|&term| builder.constant_int(term).is_some()));
            let (base, distance) = match earlier {
                Some(sum) => {
                    let base = sum.lhs(builder);
                    let step = sum.rhs(builder);
                    (base, builder.addi(step, distance))
                }
                None => (self.offset, distance),
            };
            self.offset = builder.addi(base, distance);
        }
    }

    /// Starts fetching the element into the second-level cache. It need not exist.
    pub fn prefetch(&self, builder: &mut Builder<'_>) {
        self.hint(builder, false, 2);
    }

    /// The same, into the first-level cache.
    pub fn prefetch_near(&self, builder: &mut Builder<'_>) {
        self.hint(builder, false, 3);
    }

    /// The same, and takes its line from any other core.
    pub fn prefetch_for_write(&self, builder: &mut Builder<'_>) {
        self.hint(builder, true, 3);
    }

    fn hint(&self, builder: &mut Builder<'_>, is_write: bool, locality: i32) {
        Prefetch::build(
            builder,
            self.memory(),
            &[self.offset],
            Attr::bool(is_write),
            Attr::i32(locality),
            Attr::bool(true),
        );
    }

    /// Whether stepping `outer` once goes as far as running through all `extent` steps of `inner`.
    pub fn is_contiguous(&self, ir: &Ir, outer: usize, inner: usize, extent: Value) -> bool {
        self.bounds().all(|bound| bound.index.is_contiguous(ir, outer, inner, extent))
            && match (self.stride(ir, outer), self.stride(ir, inner)) {
                (Some(0), Some(0)) => true,
                (Some(outer), Some(inner)) => {
                    ir.constant_int(extent).and_then(|extent| extent.checked_mul(inner)) == Some(outer)
                }
                _ => false,
            }
    }
}

impl Nest {
    /// Copies `from` to `to`.
    pub fn copy(
        builder: &mut Builder<'_>,
        extents: Vec<Value>,
        from: Access,
        to: Access,
        element: mlirc_ir::Type,
    ) -> Nest {
        let value = builder.new_value(element);
        Nest::map(builder, extents, vec![Input { value, access: from }], Vec::new(), value, to)
    }

    /// Stores in `to` what `ops` make of `inputs`.
    pub fn map(
        builder: &mut Builder<'_>,
        extents: Vec<Value>,
        inputs: Vec<Input>,
        ops: Vec<Op>,
        yielded: Value,
        to: Access,
    ) -> Nest {
        let element = builder.ty(yielded);
        let start = Input {
            value: builder.new_value(element),
            access: Access::fixed(builder, Source::Undefined, extents.len()),
        };
        Nest {
            reductions: vec![false; extents.len()],
            extents,
            inputs,
            outputs: vec![Output { start, yielded, access: to }],
            ops,
            finish: None,
            ahead: Vec::new(),
            streaming: None,
        }
    }

    /// With `epilogue`, which has the same loops and one output, applied to each sum before it is stored.
    pub fn finished_by(mut self, mut epilogue: Nest) -> Nest {
        let Output { start, yielded, access } = epilogue.outputs.remove(0);
        epilogue.inputs.push(start);
        self.outputs[0].access = access;
        Nest { finish: Some(Finish { inputs: epilogue.inputs, ops: epilogue.ops, yielded }), ..self }
    }

    /// All that is read: the inputs, the first values of the outputs, and the inputs of the finish.
    pub fn reads(&self) -> impl Iterator<Item = &Input> {
        self.inputs
            .iter()
            .chain(self.outputs.iter().map(|output| &output.start))
            .chain(self.finish.iter().flat_map(|finish| &finish.inputs))
    }

    pub fn extent(&self, ir: &Ir, dim: usize) -> Option<i64> {
        ir.constant_int(self.extents[dim])
    }

    /// The loops, other than those of one iteration, that are reductions or that are not.
    pub fn dims(&self, ir: &Ir, reductions: bool) -> Vec<usize> {
        (0..self.extents.len())
            .filter(|&dim| self.reductions[dim] == reductions && self.extent(ir, dim) != Some(1))
            .collect()
    }

    /// Whether the terms of every output may be combined in any order.
    pub fn may_reassociate(&self, ir: &Ir, relaxed: bool) -> bool {
        self.outputs
            .iter()
            .all(|output| Combiner::in_any_order(ir, output.start.value, output.yielded, relaxed).is_some())
    }

    /// Whether the reductions, together, are more than a small window.
    pub fn has_long_sum(&self, ir: &Ir) -> bool {
        let mut extents = self.dims(ir, true).into_iter().map(|dim| self.extent(ir, dim));
        extents.try_fold(1i64, |all, extent| all.checked_mul(extent?)).is_none_or(|all| all > LARGEST_WINDOW)
    }

    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.inputs
            .iter()
            .map(|input| &input.access)
            .chain(self.outputs.iter().flat_map(|output| [&output.start.access, &output.access]))
            .chain(self.finish.iter().flat_map(|finish| &finish.inputs).map(|input| &input.access))
            .chain(&self.ahead)
    }

    pub fn accesses_mut(&mut self) -> impl Iterator<Item = &mut Access> {
        self.inputs
            .iter_mut()
            .map(|input| &mut input.access)
            .chain(self.outputs.iter_mut().flat_map(|output| [&mut output.start.access, &mut output.access]))
            .chain(self.finish.iter_mut().flat_map(|finish| &mut finish.inputs).map(|input| &mut input.access))
            .chain(&mut self.ahead)
    }

    /// Only the `count` iterations of a loop from `first`.
    pub fn window(&self, builder: &mut Builder<'_>, dim: usize, first: Value, count: Value) -> Nest {
        let mut nest = self.clone();
        nest.accesses_mut().for_each(|access| access.advance(builder, dim, first));
        nest.extents[dim] = count;
        nest
    }

    /// Only one iteration of a loop.
    pub fn at(&self, builder: &mut Builder<'_>, dim: usize, index: Value) -> Nest {
        let one = builder.index(1);
        self.window(builder, dim, index, one)
    }

    /// Drops what the body does not read, and folds each loop into the next if addresses allow.
    pub fn simplified(&self, builder: &mut Builder<'_>) -> Nest {
        let mut nest = self.clone();
        if let Some(Finish { inputs, ops, yielded }) = &mut nest.finish {
            inputs.retain(|input| {
                input.value == *yielded || ops.iter().any(|&op| builder.operands(op).contains(&input.value))
            });
        }
        let read = |ir: &Ir, value| {
            self.outputs.iter().any(|output| output.yielded == value)
                || self.ops.iter().any(|&op| ir.operands(op).contains(&value))
        };
        nest.inputs.retain(|input| read(builder, input.value));
        for output in &mut nest.outputs {
            if !read(builder, output.start.value) && self.dims(builder, true).is_empty() {
                output.start.access = Access::fixed(builder, Source::Undefined, self.extents.len());
            }
        }
        nest.coalesce(builder, false);
        nest.coalesce(builder, true);
        nest
    }

    pub fn coalesce(&mut self, builder: &mut Builder<'_>, reductions: bool) {
        for pair in self.dims(builder, reductions).windows(2) {
            let outer = pair[0];
            let inner = pair[1];
            if self.accesses().all(|access| access.is_contiguous(builder, outer, inner, self.extents[inner])) {
                self.extents[inner] = builder.muli(self.extents[outer], self.extents[inner]);
                self.extents[outer] = builder.index(1);
            }
        }
    }
}
