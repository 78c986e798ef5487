//! The tasks of a Winograd convolution, and the order of the steps in each.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::index::{ceil_div_value, delinearize, product};

use super::POINTS;
use super::convolution::{BATCH, Convolution, FILTER, X, Y, dense_access};
use super::plan::WinogradPlan;
use super::products::Chunk;
use crate::cost::THREADED_CONTRACTION_WORK;
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Nest, in_pieces, piece_length};
use crate::{Tuning, ceil_div};

pub(super) struct WinogradEmitter<'a> {
    pub convolution: Convolution,
    pub plan: WinogradPlan,
    pub tuning: Tuning<'a>,
}

/// A box of the output's pixels. Sizes are in the order of the loops.
pub(super) struct Block {
    pub pixels: [Value; 3],
    pub tiles: [Value; 3],
    /// At the block's first pixel.
    pub image: Access,
    ending: Nest,
}

impl Block {
    pub fn tile_number(&self, builder: &mut Builder<'_>, position: &[Value]) -> Value {
        [Y, X].into_iter().fold(position[BATCH], |outer, dim| {
            let before = builder.muli(outer, self.tiles[dim]);
            builder.addi(before, position[dim])
        })
    }
}

/// `base + index * stride`
pub(super) fn scaled(builder: &mut Builder<'_>, base: Value, index: Value, stride: i64) -> Value {
    let stride = builder.index(stride);
    let distance = builder.muli(index, stride);
    builder.addi(distance, base)
}

impl WinogradEmitter<'_> {
    /// Returns whether the tasks go to the pool.
    pub fn emit(&self, builder: &mut Builder<'_>) -> bool {
        let [zero, one, chunks, panels] = [0, 1, self.chunks(), self.panels()].map(|value| builder.index(value));
        let depth = 9 * self.convolution.channels * self.convolution.filters;
        let work = self.convolution.pixels.iter().try_fold(depth, |all, &n| all.checked_mul(builder.constant_int(n)?));
        let threaded = self.tuning.target.has_threads && work.is_none_or(|work| work >= THREADED_CONTRACTION_WORK);
        let each = |builder: &mut Builder<'_>, count: Value, task: &dyn Fn(&mut Builder<'_>, Value)| {
            if threaded && builder.constant_int(count) != Some(1) {
                builder.threaded(zero, count, one, task);
            } else {
                builder.for_range(zero, count, one, task);
            }
        };

        let mut filters = None;
        if self.plan.shares_filters {
            let parts = builder.muli(panels, chunks);
            let elements = scaled(builder, zero, parts, POINTS * self.plan.filter_stride());
            let memory = Buffer::temporary(builder, elements, Type::f32());
            each(builder, parts, &|builder, part| {
                let position = delinearize(builder, part, &[panels, chunks]);
                let first_filter = scaled(builder, zero, position[0], self.plan.width());
                let channels = self.channels_of(builder, position[1]);
                let start = scaled(builder, zero, part, POINTS * self.plan.filter_stride());
                self.transform_filters(builder, first_filter, channels, memory, start);
            });
            filters = Some(memory);
        }

        let image_elements = self.chunks() * POINTS * self.plan.image_stride();
        let transform_chunk = |builder: &mut Builder<'_>, block: &Block, image: Value, chunk: Value| {
            let channels = self.channels_of(builder, chunk);
            let start = scaled(builder, zero, chunk, POINTS * self.plan.image_stride());
            self.transform_image(builder, block, channels, image, start);
        };
        let counts = [BATCH, Y, X].map(|dim| {
            let side = builder.index(self.block_side(dim));
            ceil_div_value(builder, self.convolution.pixels[dim], side)
        });
        let blocks = product(builder, &counts);
        if builder.constant_int(blocks) == Some(1) {
            // Threads share the one block's chunks, and then its panels.
            let block = self.block_at(builder, &[zero; 3]);
            let elements = builder.index(image_elements);
            let image = Buffer::temporary(builder, elements, Type::f32());
            each(builder, chunks, &|builder, chunk| transform_chunk(builder, &block, image, chunk));
            each(builder, panels, &|builder, panel| self.compute_panel(builder, &block, image, filters, panel));
        } else {
            each(builder, blocks, &|builder, number| {
                let position = delinearize(builder, number, &counts);
                let block = self.block_at(builder, &position);
                let image = Buffer::scratch(builder, image_elements, Type::f32());
                builder.for_range(zero, chunks, one, |builder, chunk| transform_chunk(builder, &block, image, chunk));
                builder.for_range(zero, panels, one, |builder, panel| {
                    self.compute_panel(builder, &block, image, filters, panel)
                });
            });
        }
        threaded
    }

    fn chunks(&self) -> i64 {
        ceil_div(self.convolution.channels, self.plan.chunk)
    }

    fn panels(&self) -> i64 {
        ceil_div(self.convolution.filters, self.plan.width())
    }

    /// In pixels.
    fn block_side(&self, dim: usize) -> i64 {
        if dim == BATCH { self.plan.block[dim] } else { 2 * self.plan.block[dim] }
    }

    /// The first channel of a chunk, and how many it has.
    fn channels_of(&self, builder: &mut Builder<'_>, chunk: Value) -> [Value; 2] {
        let [all, step] = [self.convolution.channels, self.plan.chunk].map(|value| builder.index(value));
        let first = builder.muli(chunk, step);
        [first, piece_length(builder, all, first, step)]
    }

    /// The first filter of a panel's vector. Past the end the last vector comes again.
    pub fn filter_of_vector(&self, builder: &mut Builder<'_>, first_filter: Value, vector: Value) -> Value {
        let filter = scaled(builder, first_filter, vector, self.plan.lanes);
        let last = builder.index((self.convolution.filters - 1) / self.plan.lanes * self.plan.lanes);
        builder.minsi(filter, last)
    }

    fn block_at(&self, builder: &mut Builder<'_>, position: &[Value]) -> Block {
        let mut image = self.convolution.image.clone();
        let mut ending = self.convolution.ending.clone();
        let pixels = [BATCH, Y, X].map(|dim| {
            let side = builder.index(self.block_side(dim));
            let first = builder.muli(position[dim], side);
            let count = piece_length(builder, self.convolution.pixels[dim], first, side);
            image.advance(builder, dim, first);
            ending = ending.window(builder, dim, first, count);
            count
        });
        let two = builder.index(2);
        let [down, across] = [Y, X].map(|dim| ceil_div_value(builder, pixels[dim], two));
        Block { pixels, tiles: [pixels[BATCH], down, across], image, ending }
    }

    /// One panel of a block's outputs, from its transformed `image`, and from the transformed filters if they are `shared`.
    fn compute_panel(
        &self,
        builder: &mut Builder<'_>,
        block: &Block,
        image: Value,
        shared: Option<Value>,
        panel: Value,
    ) {
        let plan = self.plan;
        let [zero, chunks, width, all_filters] =
            [0, self.chunks(), plan.width(), self.convolution.filters].map(|value| builder.index(value));
        let first_filter = builder.muli(panel, width);
        let sums = Buffer::scratch(builder, POINTS * plan.sum_stride(), Type::f32());
        in_pieces(builder, chunks, 1, &mut |builder, chunk, _| {
            let [first_channel, channels] = self.channels_of(builder, chunk);
            let filters = if let Some(memory) = shared {
                let part = scaled(builder, chunk, panel, self.chunks());
                [memory, scaled(builder, zero, part, POINTS * plan.filter_stride())]
            } else {
                let memory = Buffer::scratch(builder, POINTS * plan.filter_stride(), Type::f32());
                self.transform_filters(builder, first_filter, [first_channel, channels], memory, zero);
                [memory, zero]
            };
            let image = [image, scaled(builder, zero, chunk, POINTS * plan.image_stride())];
            self.multiply(builder, block, &Chunk { image, filters, first_filter, first_channel, channels }, sums);
        });

        let row = self.block_side(X) * plan.width();
        let plane = self.block_side(Y) * row;
        let memory = Buffer::scratch(builder, self.block_side(BATCH) * plane, Type::f32());
        let outputs = dense_access(builder, memory, &[(FILTER, 1), (X, plan.width()), (Y, row), (BATCH, plane)]);
        let is_doubtful = self.transform_sums(builder, block, sums, &outputs);
        builder.if_then(is_doubtful, |builder| self.sum_directly(builder, block, first_filter, &outputs));

        let filters = piece_length(builder, all_filters, first_filter, width);
        let mut ending = block.ending.window(builder, FILTER, first_filter, filters);
        ending.inputs[0].access = outputs;
        ending.emit_serial(builder, self.tuning);
    }
}
