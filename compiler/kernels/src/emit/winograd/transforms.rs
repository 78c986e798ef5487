//! The three transforms of F(2x2, 3x3), after Lavin and Gray. Each lane of a vector is a channel or a filter.

use mlirc_dialects::Build;
use mlirc_dialects::arith::FloatPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::index::{offset, product};

use super::POINTS;
use super::blocks::{Block, WinogradEmitter, scaled};
use super::convolution::{BATCH, CHANNEL, FILTER, LOOPS, TAP_X, TAP_Y, X, Y, dense_access, lanes_from};
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Nest, Source};

/// `Bᵀ d`
fn image_line(builder: &mut Builder<'_>, d: &[Value]) -> Vec<Value> {
    vec![builder.subf(d[0], d[2]), builder.addf(d[1], d[2]), builder.subf(d[2], d[1]), builder.subf(d[1], d[3])]
}

/// `G g`
fn filter_line(builder: &mut Builder<'_>, g: &[Value]) -> Vec<Value> {
    let half = builder.float(0.5, builder.ty(g[0]));
    let ends = builder.addf(g[0], g[2]);
    let sum = builder.addf(ends, g[1]);
    let difference = builder.subf(ends, g[1]);
    vec![g[0], builder.mulf(sum, half), builder.mulf(difference, half), g[2]]
}

/// `Aᵀ m`
fn sum_line(builder: &mut Builder<'_>, m: &[Value]) -> Vec<Value> {
    let sum = builder.addf(m[1], m[2]);
    let difference = builder.subf(m[1], m[2]);
    vec![builder.addf(m[0], sum), builder.subf(difference, m[3])]
}

/// Applies `line` to the rows and then the columns of a square, which is given and returned row by row.
fn both_ways(
    builder: &mut Builder<'_>,
    mut square: Vec<Value>,
    line: fn(&mut Builder<'_>, &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let side = square.len().isqrt();
    for _ in 0..2 {
        let rows: Vec<Vec<Value>> = square.chunks(side).map(|row| line(builder, row)).collect();
        square = (0..rows[0].len()).flat_map(|column| rows.iter().map(move |row| row[column])).collect();
    }
    square
}

fn store_points(builder: &mut Builder<'_>, points: &[Value], memory: Value, first: Value, stride: i64) {
    for (number, &point) in (0..).zip(points) {
        let at = offset(builder, first, number * stride);
        builder.vector_store(point, memory, &[at]);
    }
}

impl WinogradEmitter<'_> {
    /// Transforms some `channels` of a block, from `first_channel`, into the chunk of `memory` at `start`.
    pub fn transform_image(
        &self,
        builder: &mut Builder<'_>,
        block: &Block,
        [first_channel, channels]: [Value; 2],
        memory: Value,
        start: Value,
    ) {
        let plan = self.plan;
        let [zero, one, lanes] = [0, 1, plan.lanes].map(|value| builder.index(value));
        let mut image = block.image.clone();
        image.advance(builder, CHANNEL, first_channel);
        if image.stride(builder, CHANNEL) != Some(1) {
            image = self.with_channels_last(builder, block, image, channels);
        }
        builder.for_nest(&block.tiles, |builder, position| {
            let mut corner = image.clone();
            corner.advance(builder, BATCH, position[BATCH]);
            // Half a tile at an odd edge reads its third line twice. Only the outputs that it lacks need the fourth.
            let [down, across] = [Y, X].map(|dim| {
                let first = scaled(builder, zero, position[dim], 2);
                corner.advance(builder, dim, first);
                let mut steps = [0, 1, 2, 3].map(|step| builder.index(step));
                if builder.constant_int(self.convolution.pixels[dim]).is_none_or(|pixels| pixels % 2 != 0) {
                    let left = builder.subi(block.pixels[dim], first);
                    let last = builder.addi(left, one);
                    steps[3] = builder.minsi(steps[3], last);
                }
                steps
            });
            let tile = block.tile_number(builder, position);
            let row = scaled(builder, start, tile, plan.chunk);
            builder.for_range(zero, channels, lanes, |builder, channel| {
                let overall = builder.addi(first_channel, channel);
                let lanes = lanes_from(builder, CHANNEL, overall, self.convolution.channels, plan.lanes);
                corner.advance(builder, CHANNEL, channel);
                let mut square = Vec::new();
                for (y, x) in down.into_iter().flat_map(|y| across.map(|x| (y, x))) {
                    let mut pixel = corner.clone();
                    pixel.advance(builder, Y, y);
                    pixel.advance(builder, X, x);
                    square.push(lanes.read(builder, &pixel, Type::f32()));
                }
                let points = both_ways(builder, square, image_line);
                let first = builder.addi(row, channel);
                store_points(builder, &points, memory, first, plan.image_stride());
            });
        });
        self.clear_idle_rows(builder, block, memory, start);
    }

    /// A copy of the block's part of `image`.
    fn with_channels_last(&self, builder: &mut Builder<'_>, block: &Block, image: Access, channels: Value) -> Access {
        let [images, down, across] = self.plan.block;
        let row = (2 * across + 2) * self.plan.chunk;
        let plane = (2 * down + 2) * row;
        let memory = Buffer::scratch(builder, images * plane, Type::f32());
        let copy = dense_access(builder, memory, &[(CHANNEL, 1), (X, self.plan.chunk), (Y, row), (BATCH, plane)]);
        let mut extents = vec![builder.index(1); LOOPS];
        extents[BATCH] = block.pixels[BATCH];
        extents[Y] = offset(builder, block.pixels[Y], 2);
        extents[X] = offset(builder, block.pixels[X], 2);
        extents[CHANNEL] = channels;
        Nest::copy(builder, extents, image, copy.clone(), Type::f32()).emit_serial(builder, self.tuning);
        copy
    }

    /// The last register tile may have rows past the block. Stray subnormal numbers in them would be slow.
    fn clear_idle_rows(&self, builder: &mut Builder<'_>, block: &Block, memory: Value, start: Value) {
        let [zero, one, points] = [0, 1, POINTS].map(|value| builder.index(value));
        let tiles = product(builder, &block.tiles);
        let register_tiles = self.register_tiles(builder, block);
        let rows = scaled(builder, zero, register_tiles, self.plan.rows);
        let idle = builder.subi(rows, tiles);
        if builder.constant_int(idle) == Some(0) {
            return;
        }
        let target = Access {
            source: Source::Memory(memory),
            offset: scaled(builder, start, tiles, self.plan.chunk),
            strides: vec![builder.index(self.plan.image_stride()), one],
            border: None,
        };
        let extents = vec![points, scaled(builder, zero, idle, self.plan.chunk)];
        let value = builder.zero(Type::f32());
        let zeros = Access::fixed(builder, Source::Scalar(value), 2);
        Nest::copy(builder, extents, zeros, target, Type::f32()).emit_serial(builder, self.tuning);
    }

    /// Transforms some `channels` of the panel at `first_filter` into the chunk of `memory` at `start`.
    pub fn transform_filters(
        &self,
        builder: &mut Builder<'_>,
        first_filter: Value,
        [first_channel, channels]: [Value; 2],
        memory: Value,
        start: Value,
    ) {
        let plan = self.plan;
        let vectors = builder.index(plan.vectors);
        builder.for_nest(&[channels, vectors], |builder, position| {
            let filter = self.filter_of_vector(builder, first_filter, position[1]);
            let lanes = lanes_from(builder, FILTER, filter, self.convolution.filters, plan.lanes);
            let mut weights = self.convolution.weights_at(builder, filter);
            let channel = builder.addi(first_channel, position[0]);
            weights.advance(builder, CHANNEL, channel);
            let mut square = Vec::new();
            for number in 0..9 {
                let [y, x] = [number / 3, number % 3].map(|step| builder.index(step));
                let mut tap = weights.clone();
                tap.advance(builder, TAP_Y, y);
                tap.advance(builder, TAP_X, x);
                square.push(lanes.read(builder, &tap, Type::f32()));
            }
            let points = both_ways(builder, square, filter_line);
            let row = scaled(builder, start, position[0], plan.width());
            let first = scaled(builder, row, position[1], plan.lanes);
            store_points(builder, &points, memory, first, plan.filter_stride());
        });
    }

    /// Transforms the `sums` of a block into `outputs`. Returns an `i1`: whether some output may not be finite.
    pub fn transform_sums(&self, builder: &mut Builder<'_>, block: &Block, sums: Value, outputs: &Access) -> Value {
        let plan = self.plan;
        let vector = Type::vector(&[plan.lanes], Type::f32());
        let [zero, one, vectors] = [0, 1, plan.vectors].map(|value| builder.index(value));
        let probe = builder.zero(vector);
        let extents = [&block.tiles[..], &[vectors]].concat();
        let probe = fold_nest(builder, &extents, &[], probe, &|builder, position, probe| {
            let tile = block.tile_number(builder, position);
            let filter = scaled(builder, zero, position[FILTER], plan.lanes);
            let first = scaled(builder, filter, tile, plan.width());
            let points = (0..POINTS).map(|point| {
                let at = offset(builder, first, point * plan.sum_stride());
                builder.vector_load(sums, &[at], vector)
            });
            let points = points.collect();
            let square = both_ways(builder, points, sum_line);

            let mut corner = outputs.clone();
            let [y, x] = [Y, X].map(|dim| scaled(builder, zero, position[dim], 2));
            for (dim, steps) in [(BATCH, position[BATCH]), (Y, y), (X, x), (FILTER, filter)] {
                corner.advance(builder, dim, steps);
            }
            for (&output, [y, x]) in square.iter().zip([[zero, zero], [zero, one], [one, zero], [one, one]]) {
                let mut pixel = corner.clone();
                pixel.advance(builder, Y, y);
                pixel.advance(builder, X, x);
                builder.vector_store(output, pixel.memory(), &[pixel.offset]);
            }
            // `t - t` is zero if `t` is finite, and NaN otherwise.
            let total = square[1..].iter().fold(square[0], |total, &output| builder.addf(total, output));
            let nothing = builder.subf(total, total);
            builder.addf(probe, nothing)
        });
        let probe = builder.reduction(CombiningKind::Add, probe, None, true);
        builder.cmpf(FloatPredicate::Uno, probe, probe)
    }
}

/// Runs through loops of `extents` inside those at `outer`, carrying one value.
pub(super) fn fold_nest(
    builder: &mut Builder<'_>,
    extents: &[Value],
    outer: &[Value],
    carried: Value,
    body: &dyn Fn(&mut Builder<'_>, &[Value], Value) -> Value,
) -> Value {
    let Some((&extent, inner)) = extents.split_first() else { return body(builder, outer, carried) };
    let [zero, one] = [0, 1].map(|value| builder.index(value));
    builder.for_loop(zero, extent, one, &[carried], |builder, counter, carried| {
        vec![fold_nest(builder, inner, &[outer, &[counter]].concat(), carried[0], body)]
    })[0]
}
