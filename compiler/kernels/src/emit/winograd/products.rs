//! The sums over channels: a matrix product for each point of the transformed tiles, or else the direct sums.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::internal::HOT;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::index::{ceil_div_value, delinearize, offset, product};

use super::POINTS;
use super::blocks::{Block, WinogradEmitter, scaled};
use super::convolution::{BATCH, CHANNEL, FILTER, TAP_X, TAP_Y, X, Y, lanes_from};
use super::transforms::fold_nest;
use crate::emit::nest::Access;
use crate::emit::sums::multiply_add;

/// One chunk of channels of the transformed operands: for each, its memory and where the chunk starts in it.
pub(super) struct Chunk {
    pub image: [Value; 2],
    pub filters: [Value; 2],
    pub first_filter: Value,
    pub first_channel: Value,
    pub channels: Value,
}

impl WinogradEmitter<'_> {
    /// Adds a chunk's products to `sums`. The first chunk starts them.
    pub fn multiply(&self, builder: &mut Builder<'_>, block: &Block, chunk: &Chunk, sums: Value) {
        let plan = self.plan;
        let vector = Type::vector(&[plan.lanes], Type::f32());
        let [zero, one, points] = [0, 1, POINTS].map(|value| builder.index(value));
        let register_tiles = self.register_tiles(builder, block);
        builder.for_nest(&[points, register_tiles], |builder, position| {
            let [point, number] = [position[0], position[1]];
            let image = scaled(builder, chunk.image[1], point, plan.image_stride());
            let image = scaled(builder, image, number, plan.rows * plan.chunk);
            let filters = scaled(builder, chunk.filters[1], point, plan.filter_stride());
            let first = scaled(builder, zero, point, plan.sum_stride());
            let first = scaled(builder, first, number, plan.rows * plan.width());
            let places: Vec<Value> =
                (0..plan.rows * plan.vectors).map(|at| offset(builder, first, at * plan.lanes)).collect();

            let zeros = |builder: &mut Builder<'_>| vec![builder.zero(vector); places.len()];
            let starts = if self.convolution.channels <= plan.chunk {
                zeros(builder)
            } else {
                let is_first = builder.cmpi(IntPredicate::Eq, chunk.first_channel, zero);
                builder.if_else(is_first, zeros, |builder| {
                    places.iter().map(|&at| builder.vector_load(sums, &[at], vector)).collect()
                })
            };
            let ahead = self.weights_ahead(builder, chunk, [point, number], register_tiles);
            let results = builder.for_loop(zero, chunk.channels, one, &starts, |builder, channel, last| {
                if let Some(mut ahead) = ahead {
                    ahead.advance(builder, CHANNEL, channel);
                    ahead.prefetch(builder);
                }
                let rows = [chunk.image[0], builder.addi(image, channel)];
                let columns = [chunk.filters[0], scaled(builder, filters, channel, plan.width())];
                self.add_outer_product(builder, rows, columns, last)
            });
            let innermost = builder.defining_op(results[0]).expect("a loop gives the sums");
            HOT.mark(builder, innermost);
            for (sum, at) in results.into_iter().zip(places) {
                builder.vector_store(sum, sums, &[at]);
            }
        });
    }

    /// `rows` and `columns` are each a memory and a position in it.
    fn add_outer_product(
        &self,
        builder: &mut Builder<'_>,
        rows: [Value; 2],
        columns: [Value; 2],
        sums: &[Value],
    ) -> Vec<Value> {
        let vector = builder.ty(sums[0]);
        let panel: Vec<Value> = (0..self.plan.vectors)
            .map(|number| {
                let at = offset(builder, columns[1], number * self.plan.lanes);
                builder.vector_load(columns[0], &[at], vector)
            })
            .collect();
        let mut next = Vec::new();
        for (row, sums) in (0..).zip(sums.chunks(panel.len())) {
            let at = offset(builder, rows[1], row * self.plan.chunk);
            let element = builder.load(rows[0], &[at]);
            let element = builder.broadcast(element, vector);
            next.extend(
                panel.iter().zip(sums).map(|(&column, &sum)| multiply_add(builder, element, column, sum, self.tuning)),
            );
        }
        next
    }

    /// The weights of the next chunk would come from main memory while nothing is computed. So each register tile
    /// fetches one vector of one tap of them, a channel at each step.
    fn weights_ahead(
        &self,
        builder: &mut Builder<'_>,
        chunk: &Chunk,
        [point, number]: [Value; 2],
        register_tiles: Value,
    ) -> Option<Access> {
        if self.plan.shares_filters {
            return None;
        }
        let [zero, three, vectors, channels] =
            [0, 3, self.plan.vectors, self.convolution.channels].map(|value| builder.index(value));
        let earlier = builder.muli(point, register_tiles);
        let turn = builder.addi(earlier, number);
        let turns = scaled(builder, zero, register_tiles, POINTS);
        let share = scaled(builder, zero, turn, 9 * self.plan.vectors);
        let share = builder.divsi(share, turns);
        let position = delinearize(builder, share, &[three, three, vectors]);

        let next_channel = builder.addi(chunk.first_channel, chunk.channels);
        let next_panel = offset(builder, chunk.first_filter, self.plan.width());
        let is_last = builder.cmpi(IntPredicate::Eq, next_channel, channels);
        let channel = builder.select(is_last, zero, next_channel);
        let panel = builder.select(is_last, next_panel, chunk.first_filter);
        let filter = scaled(builder, panel, position[2], self.plan.lanes);
        let mut ahead = self.convolution.weights_at(builder, filter);
        for (dim, steps) in [(TAP_Y, position[0]), (TAP_X, position[1]), (CHANNEL, channel)] {
            ahead.advance(builder, dim, steps);
        }
        Some(ahead)
    }

    pub fn register_tiles(&self, builder: &mut Builder<'_>, block: &Block) -> Value {
        let tiles = product(builder, &block.tiles);
        let rows = builder.index(self.plan.rows);
        ceil_div_value(builder, tiles, rows)
    }

    /// Sums the source's own terms into `outputs`. This is rare, so its code is short rather than fast.
    pub fn sum_directly(&self, builder: &mut Builder<'_>, block: &Block, first_filter: Value, outputs: &Access) {
        let vector = Type::vector(&[self.plan.lanes], Type::f32());
        let [zero, three, vectors, channels] =
            [0, 3, self.plan.vectors, self.convolution.channels].map(|value| builder.index(value));
        builder.for_nest(&[&block.pixels[..], &[vectors]].concat(), |builder, position| {
            let filter = self.filter_of_vector(builder, first_filter, position[FILTER]);
            let lanes = lanes_from(builder, FILTER, filter, self.convolution.filters, self.plan.lanes);
            let weights = self.convolution.weights_at(builder, filter);
            let mut image = block.image.clone();
            let mut output = outputs.clone();
            for dim in [BATCH, Y, X] {
                image.advance(builder, dim, position[dim]);
                output.advance(builder, dim, position[dim]);
            }
            let start = builder.float(-0.0, vector);
            let sum = fold_nest(builder, &[three, three, channels], &[], start, &|builder, steps, sum| {
                let [mut image, mut weights] = [image.clone(), weights.clone()];
                for (dim, &steps) in [TAP_Y, TAP_X, CHANNEL].into_iter().zip(steps) {
                    image.advance(builder, dim, steps);
                    weights.advance(builder, dim, steps);
                }
                let element = builder.load(image.memory(), &[image.offset]);
                let element = builder.broadcast(element, vector);
                let weights = lanes.read(builder, &weights, Type::f32());
                multiply_add(builder, element, weights, sum, self.tuning)
            });
            let column = scaled(builder, zero, position[FILTER], self.plan.lanes);
            output.advance(builder, FILTER, column);
            builder.vector_store(sum, output.memory(), &[output.offset]);
        });
    }
}
