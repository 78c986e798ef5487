//! Nests whose operands do not fit in the caches: inputs are fetched ahead, and outputs are written past them.
//!
//! An ordinary store first reads its cache line from memory. A streaming store of a whole line does not, but it
//! leaves the line in no cache, so it pays only for an output that would not stay there anyway.

use mlirc_dialects::arith::{DivUI, IntPredicate};
use mlirc_dialects::llvm::{Fence, Ordering};
use mlirc_dialects::memref::{ExtractAlignedPointer, ExtractStridedMetadata};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::{Build, vector};
use mlirc_ir::{Attr, Builder, Ir, Type, Value};
use mlirc_transform::index::product;

use super::lanes::Lanes;
use super::{Access, Nest, Source};
use crate::{CACHE_LINE_BYTES, Tuning, cost};

/// How far ahead of the loads an input is prefetched.
const FETCH_DISTANCE_BYTES: i64 = 2048;
/// The same, where several rows are read side by side.
const ROW_FETCH_DISTANCE_BYTES: i64 = 512;
/// Shorter rows are not worth cutting at a cache line.
const LEAST_CUT_LINES: i64 = 8;

/// The outputs of a nest are streamed, wherever a vector covers whole cache lines.
#[derive(Clone, Copy)]
pub(crate) struct Streaming {
    /// An `i1`: whether they are large enough.
    pays: Value,
    /// The elements of an output in one cache line.
    pub line: i64,
}

fn element_bytes(ir: &Ir, access: &Access) -> Option<i64> {
    let Source::Memory(memory) = access.source else { return None };
    ir.ty(memory)
        .element()
        .bits()
        .filter(|bits| (8..=64).contains(bits) && bits.is_power_of_two())
        .map(|bits| i64::from(bits / 8))
}

impl Nest {
    /// Whether `access` spans at least `bytes`: a constant if the sizes are. `None` if it surely does not.
    fn spans(&self, builder: &mut Builder<'_>, access: &Access, bytes: i64) -> Option<Value> {
        let moving = (0..self.extents.len()).filter(|&dim| access.varies(builder, dim));
        let extents: Vec<Value> = moving.map(|dim| self.extents[dim]).collect();
        let least = bytes / element_bytes(builder, access)?;
        let count = product(builder, &extents);
        match builder.constant_int(count) {
            Some(count) => (count >= least).then(|| builder.bool(true)),
            None => {
                let least = builder.index(least);
                Some(builder.cmpi(IntPredicate::Sge, count, least))
            }
        }
    }

    /// The inputs that may be large, and are not broadcast.
    pub fn large_inputs(&self, builder: &mut Builder<'_>, tuning: Tuning<'_>) -> Vec<Access> {
        let parallel = self.dims(builder, false);
        let mut large = Vec::new();
        for access in self.inputs.iter().map(|input| &input.access) {
            if parallel.iter().all(|&dim| access.varies(builder, dim))
                && self.spans(builder, access, cost::prefetched_input_bytes(tuning.target)).is_some()
            {
                large.push(access.clone());
            }
        }
        large
    }

    /// Has the vectors along `dim` fetch what a later iteration is the first to read: the far corner of a window,
    /// some steps of the loop `next` on.
    pub(super) fn fetch_ahead(
        &mut self,
        builder: &mut Builder<'_>,
        dim: usize,
        next: Option<(usize, i64)>,
        tuning: Tuning<'_>,
    ) {
        for mut access in self.large_inputs(builder, tuning) {
            let Some(bytes) = element_bytes(builder, &access) else { continue };
            if access.stride(builder, dim) != Some(1) {
                continue;
            }
            for summed in self.dims(builder, true) {
                let one = builder.index(1);
                let last = builder.subi(self.extents[summed], one);
                access.advance(builder, summed, last);
            }
            let steps = next.and_then(|(dim, steps)| access.stride(builder, dim)?.checked_mul(steps));
            let distance = builder.index(steps.unwrap_or(0).max(FETCH_DISTANCE_BYTES / bytes));
            access.offset = builder.addi(access.offset, distance);
            self.ahead.push(access);
        }
    }

    /// For a few rows of `whole`, which the reduction `summed` runs over: has the vectors along `dim` fetch ahead in each.
    pub(super) fn fetch_rows_ahead(
        &mut self,
        builder: &mut Builder<'_>,
        whole: &Nest,
        summed: usize,
        dim: usize,
        tuning: Tuning<'_>,
    ) {
        let Some(rows) = self.extent(builder, summed) else { return };
        for (input, own) in whole.inputs.iter().zip(&self.inputs) {
            let Some(bytes) = element_bytes(builder, &input.access) else { continue };
            let is_matrix = input.access.stride(builder, dim) == Some(1) && input.access.varies(builder, summed);
            if !is_matrix || whole.spans(builder, &input.access, cost::prefetched_matrix_bytes(tuning.target)).is_none()
            {
                continue;
            }
            for row in 0..rows {
                let mut access = own.access.clone();
                let [row, distance] = [row, ROW_FETCH_DISTANCE_BYTES / bytes].map(|value| builder.index(value));
                access.advance(builder, summed, row);
                access.advance(builder, dim, distance);
                self.ahead.push(access);
            }
        }
    }

    /// One prefetch for each cache line that `lanes` would cover.
    pub(super) fn prefetch(&self, builder: &mut Builder<'_>, lanes: Lanes) {
        for access in &self.ahead {
            let Some(bytes) = element_bytes(builder, access) else { continue };
            let is_dense = lanes.count > 1 && access.stride(builder, lanes.dim) == Some(1);
            if !is_dense {
                continue;
            }
            for lane in (0..lanes.count).step_by((CACHE_LINE_BYTES / bytes) as usize) {
                let mut line = access.clone();
                let lane = builder.index(lane);
                line.advance(builder, lanes.dim, lane);
                line.prefetch_near(builder);
            }
        }
    }
}

impl Streaming {
    /// For the outputs of the last of `nests`, if no nest reads them.
    pub fn of(builder: &mut Builder<'_>, nests: &[Nest], tuning: Tuning<'_>) -> Option<Streaming> {
        if !tuning.target.has_streaming_stores {
            return None;
        }
        let last = nests.last().expect("a kernel has a stage");
        let bytes = element_bytes(builder, &last.outputs[0].access)?;
        let starts = last.simplified(builder).outputs.into_iter().map(|output| output.start.access.source);
        let inputs = nests.iter().flat_map(|nest| &nest.inputs).map(|input| input.access.source);
        let read: Vec<Source> = inputs.chain(starts).collect();
        let suits = |access: &Access| element_bytes(builder, access) == Some(bytes) && !read.contains(&access.source);
        if !last.outputs.iter().all(|output| suits(&output.access)) || last.has_long_sum(builder) {
            return None;
        }
        let pays = last.spans(builder, &last.outputs[0].access, cost::streamed_output_bytes(tuning.target))?;
        Some(Streaming { pays, line: CACHE_LINE_BYTES / bytes })
    }

    pub(super) fn is_certain(self, ir: &Ir) -> bool {
        ir.constant(self.pays).is_some()
    }

    /// Whether all rows along `dim` start a cache line if the first does.
    pub(super) fn has_even_rows(self, ir: &Ir, nest: &Nest, dim: usize) -> bool {
        let is_even = |other| nest.outputs[0].access.stride(ir, other).is_some_and(|stride| stride % self.line == 0);
        nest.dims(ir, false).into_iter().all(|other| other == dim || is_even(other))
    }

    /// Calls `body` for the part of a row before its first cache line, and for the rest, from one loop.
    pub(super) fn cut_at_line(
        self,
        builder: &mut Builder<'_>,
        row: &Nest,
        dim: usize,
        body: &dyn Fn(&mut Builder<'_>, &Nest),
    ) {
        if row.extent(builder, dim).is_some_and(|extent| extent < LEAST_CUT_LINES * self.line) {
            return body(builder, row);
        }
        let [zero, one, two, last] = [0, 1, 2, self.line - 1].map(|value| builder.index(value));
        let position = self.position(builder, &row.outputs[0].access);
        let head = builder.subi(zero, position);
        let head = builder.andi(head, last);
        let head = builder.minsi(head, row.extents[dim]);
        let head = builder.select(self.pays, head, zero);
        let first_part = builder.select(self.pays, zero, one);
        let rest = builder.subi(row.extents[dim], head);
        builder.for_range(first_part, two, one, |builder, part| {
            let is_head = builder.cmpi(IntPredicate::Eq, part, zero);
            let first = builder.select(is_head, zero, head);
            let count = builder.select(is_head, head, rest);
            let piece = row.window(builder, dim, first, count);
            body(builder, &piece);
        });
    }

    /// The address of an element, in elements.
    fn position(self, builder: &mut Builder<'_>, access: &Access) -> Value {
        let start = self.start(builder, access);
        let bytes = builder.index(CACHE_LINE_BYTES / self.line);
        let start = builder.binary(DivUI::def(), start, bytes);
        builder.addi(start, access.offset)
    }

    /// The address of the memory's first element, in bytes.
    fn start(self, builder: &mut Builder<'_>, access: &Access) -> Value {
        let memory = access.memory();
        let index = Type::index();
        let base = Type::memref_with(&[], builder.ty(memory).element(), None, builder.ty(memory).memory_space());
        let offset = ExtractStridedMetadata::build(builder, memory, base, index, &[index], &[index]).offset(builder);
        let pointer = builder.simple(ExtractAlignedPointer::def(), &[memory], index);
        let bytes = builder.index(CACHE_LINE_BYTES / self.line);
        let skipped = builder.muli(offset, bytes);
        builder.addi(pointer, skipped)
    }

    /// Streams the vectors if they all start a cache line, and else stores them.
    pub(super) fn write(self, builder: &mut Builder<'_>, lanes: Lanes, writes: &[(&Access, Value)]) {
        let plain = |builder: &mut Builder<'_>| {
            writes.iter().for_each(|&(access, value)| lanes.write(builder, access, value));
            Vec::new()
        };
        if lanes.active.is_some() || lanes.count % self.line != 0 {
            plain(builder);
            return;
        }
        let [zero, bytes, last] =
            [0, CACHE_LINE_BYTES / self.line, CACHE_LINE_BYTES - 1].map(|value| builder.index(value));
        let addresses = writes.iter().fold(zero, |all, (access, _)| {
            let start = self.start(builder, access);
            let distance = builder.muli(access.offset, bytes);
            let address = builder.addi(start, distance);
            builder.ori(all, address)
        });
        let past_line = builder.andi(addresses, last);
        let is_aligned = builder.cmpi(IntPredicate::Eq, past_line, zero);
        let streams = builder.andi(self.pays, is_aligned);
        let streamed = |builder: &mut Builder<'_>| {
            for &(access, value) in writes {
                let flag = Some(Attr::bool(true));
                let alignment = Some(Attr::i64(CACHE_LINE_BYTES));
                let value = super::body::spread(builder, value, lanes.count);
                vector::Store::build(builder, value, access.memory(), &[access.offset], flag, alignment);
            }
            Vec::new()
        };
        builder.if_else(streams, streamed, plain);
    }

    /// Streaming stores are not ordered with later ones. The pool's workers end with an atomic update, which
    /// orders theirs; this does it for the caller.
    pub fn finish(self, builder: &mut Builder<'_>) {
        builder.if_then(self.pays, |builder| _ = Fence::build(builder, Ordering::SeqCst.attr(), None));
    }
}
