//! Emits attention with a running softmax, as FlashAttention does, so that only a block of the scores ever exists.
//!
//! ```text
//! for each block of queries:                      // a task for the thread pool
//!   for each block of keys:
//!     logits = f(queries * keys)
//!     the maximum grows; total and result shrink to match
//!     powers = exp(logits - maximum); total += powers; result += powers * values
//!   result /= total
//! ```
//!
//! Keys and values are read where they lie. With many queries the vectors run along these (`tiles`), and with few,
//! along each key and value (`decode`).

mod decode;
mod softmax;
mod tiles;

use mlirc_dialects::Build;
use mlirc_dialects::arith::{IntPredicate, MulF};
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::index::{delinearize, product};

use super::buffer::Buffer;
use super::nest::{Access, Input, Nest, Source, in_chunks};
use super::stages::Stages;
use crate::Tuning;
use crate::structure::{AttentionOps, Combiner, backward_slice};
use softmax::Softmax;

/// An attention, or a part of its iterations. All the nests have the loops of `structure/attention.rs`.
#[derive(Clone)]
struct Attention<'t> {
    scores: Nest,
    logits: Nest,
    result: Nest,
    /// The factors of the products, each as a nest that has yet to be told where to store it.
    queries: Nest,
    keys: Nest,
    values: Nest,
    key_loop: usize,
    softmax: Softmax<'t>,
}

pub(super) fn emit(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    let attention = Attention::of(builder, &stages, tuning)?;
    let shared = attention.shared_loops(builder);
    let length = |&dim: &usize| attention.result.extent(builder, dim).unwrap_or(i64::MAX);
    let Some(row_loop) = shared.iter().copied().max_by_key(length) else {
        return Some(decode::emit(builder, &attention, &shared));
    };
    let rows = attention.result.extents[row_loop];
    let tile = tiles::Tile::choose(builder.constant_int(rows), attention.softmax);
    Some(match builder.constant_int(rows) {
        Some(rows) if rows < tile.least_rows() => decode::emit(builder, &attention, &shared),
        Some(_) => tiles::emit(builder, &attention, row_loop, tile),
        None => {
            let least = builder.index(tile.least_rows());
            let has_many = builder.cmpi(IntPredicate::Sge, rows, least);
            let mut report = String::new();
            builder.if_else(
                has_many,
                |builder| {
                    report = tiles::emit(builder, &attention, row_loop, tile);
                    Vec::new()
                },
                |builder| {
                    decode::emit(builder, &attention, &shared);
                    Vec::new()
                },
            );
            report + "; query by query if there are few"
        }
    })
}

/// The two sides of the product that `sum` adds up.
fn factors(builder: &mut Builder<'_>, sum: &Nest) -> Option<[Nest; 2]> {
    let output = sum.outputs.first()?;
    let term = Combiner::of(builder, output.start.value, output.yielded)?.term;
    let sides: [Value; 2] = builder.operands(MulF::defining(builder, term)?.0).try_into().ok()?;
    Some(sides.map(|side| {
        let slice = backward_slice(builder, &sum.ops, side);
        let inputs = sum.inputs.iter().filter(|input| slice.values.contains(&input.value)).cloned().collect();
        let nowhere = Access::fixed(builder, Source::Undefined, sum.extents.len());
        Nest::map(builder, sum.extents.clone(), inputs, slice.ops, side, nowhere)
    }))
}

fn is_temporary(input: &Input) -> bool {
    matches!(input.access.source, Source::Temporary(_))
}

impl<'t> Attention<'t> {
    fn of(builder: &mut Builder<'_>, stages: &Stages, tuning: Tuning<'t>) -> Option<Self> {
        let nests = AttentionOps::of(&stages.nests)?;
        let key_loop = nests.logits.extents.len().checked_sub(1)?;
        let element = builder.ty(nests.result.outputs[0].yielded);
        let [mut queries, mut keys] = factors(builder, nests.scores)?;
        if queries.inputs.iter().any(|input| input.access.varies(builder, key_loop)) {
            std::mem::swap(&mut queries, &mut keys);
        }
        let values = factors(builder, nests.result)?.into_iter().find(|side| !side.inputs.iter().any(is_temporary))?;
        let lanes = tuning.lanes(element.bits()?);
        if lanes < 2 || stages.nests.iter().any(Nest::has_border) {
            return None;
        }
        let is_safe = AttentionOps::of(&stages.ops)?.is_safe();
        let softmax = Softmax { tuning, element, lanes, is_safe, key_count: nests.logits.extents[key_loop] };
        let [scores, logits, result] = [nests.scores, nests.logits, nests.result].map(Nest::clone);
        Some(Attention { scores, logits, result, queries, keys, values, key_loop, softmax })
    }

    /// The loop over the depth in `scores`, and over the columns in `result`.
    fn inner_loop(&self) -> usize {
        self.key_loop + 1
    }

    fn depth(&self) -> Value {
        self.scores.extents[self.inner_loop()]
    }

    fn columns(&self) -> Value {
        self.result.extents[self.inner_loop()]
    }

    /// The outer loops whose iterations share their keys and values: over queries, and over the heads of a group.
    fn shared_loops(&self, builder: &Builder<'_>) -> Vec<usize> {
        let inputs = || self.keys.inputs.iter().chain(&self.values.inputs);
        (0..self.key_loop).filter(|&dim| !inputs().any(|input| input.access.varies(builder, dim))).collect()
    }

    fn extents(&self, dims: &[usize]) -> Vec<Value> {
        dims.iter().map(|&dim| self.result.extents[dim]).collect()
    }

    /// Only `count` iterations from `first` of an outer loop, or of the keys.
    fn window(&self, builder: &mut Builder<'_>, dim: usize, first: Value, count: Value) -> Self {
        let [scores, logits, result, queries, keys, values] =
            [&self.scores, &self.logits, &self.result, &self.queries, &self.keys, &self.values]
                .map(|nest| nest.window(builder, dim, first, count));
        Attention { scores, logits, result, queries, keys, values, ..*self }
    }

    /// Only the iteration of `dims` that has this number in row-major order.
    fn at(&self, builder: &mut Builder<'_>, dims: &[usize], number: Value) -> Self {
        let one = builder.index(1);
        let position = delinearize(builder, number, &self.extents(dims));
        dims.iter().zip(position).fold(self.clone(), |part, (&dim, index)| part.window(builder, dim, index, one))
    }

    /// Runs `task` for each iteration of the outer loops but `row_loops`, and each of `blocks`. It is given scratch
    /// space of each of `sizes`. Returns how, in words.
    fn in_tasks<const N: usize>(
        &self,
        builder: &mut Builder<'_>,
        row_loops: &[usize],
        blocks: Value,
        sizes: [Value; N],
        task: impl Fn(&mut Builder<'_>, &Self, Value, [Value; N]),
    ) -> &'static str {
        let batch: Vec<usize> = (0..self.key_loop).filter(|dim| !row_loops.contains(dim)).collect();
        let counts = [product(builder, &self.extents(&batch)), blocks];
        let tasks = product(builder, &counts);
        let cost = self.scores.cost(builder);
        let one = builder.index(1);
        let threaded = in_chunks(builder, self.softmax.tuning, tasks, 1, cost, &mut |builder, first, count| {
            let scratch = sizes.map(|size| scratch(builder, size, self.softmax.element));
            let end = builder.addi(first, count);
            builder.for_range(first, end, one, |builder, number| {
                let position = delinearize(builder, number, &counts);
                let part = self.at(builder, &batch, position[0]);
                task(builder, &part, position[1], scratch);
            });
        });
        if threaded { "threaded" } else { "too small for threads" }
    }

    /// `memory`, with these strides along some of the `loops`.
    fn laid_out(&self, builder: &mut Builder<'_>, memory: Value, loops: usize, strides: &[(usize, Value)]) -> Access {
        let mut access = Access::fixed(builder, Source::Memory(memory), loops);
        strides.iter().for_each(|&(dim, stride)| access.strides[dim] = stride);
        access
    }

    /// Whether the logits are anything but the scores, and so may be masked.
    fn changes_scores(&self) -> bool {
        self.logits.outputs[0].yielded != self.logits.inputs[0].value
    }

    /// Turns the scores in `memory` into logits.
    fn apply_logits(&self, builder: &mut Builder<'_>, memory: Value, strides: &[(usize, Value)]) {
        if !self.changes_scores() {
            return;
        }
        let mut nest = self.logits.clone();
        let block = self.laid_out(builder, memory, nest.extents.len(), strides);
        nest.inputs[0].access = block.clone();
        nest.outputs[0].access = block;
        nest.emit_serial(builder, self.softmax.tuning);
    }

    /// The second product as an ordinary nest.
    fn add_values(&self, builder: &mut Builder<'_>, weights: Access, sums: Access) {
        let mut nest = self.result.clone();
        nest.inputs[0].access = weights;
        nest.outputs[0].start.access = sums.clone();
        nest.outputs[0].access = sums;
        nest.emit_serial(builder, self.softmax.tuning);
    }

    /// Copies the finished sums to the output.
    fn store_result(&self, builder: &mut Builder<'_>, sums: Access) {
        let mut extents = self.result.extents.clone();
        extents[self.key_loop] = builder.index(1);
        let output = self.result.outputs[0].access.clone();
        Nest::copy(builder, extents, sums, output, self.softmax.element).emit_serial(builder, self.softmax.tuning);
    }
}

fn scratch(builder: &mut Builder<'_>, elements: Value, element: Type) -> Value {
    match builder.constant_int(elements) {
        Some(elements) => Buffer::scratch(builder, elements, element),
        None => Buffer::temporary(builder, elements, element),
    }
}
