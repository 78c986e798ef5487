//! Emits a convolution with a few filters for each image, as in a group, with its vectors along the image's rows.
//!
//! ```text
//! for c, ky, kx: tile[f, x..] += broadcast(w[f, c, ky, kx]) * image[c, y + ky, x + kx..]
//! ```
//!
//! The filters would not fill a vector, and so few would not repay packing the image's windows. It is read in place.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::index::{delinearize, offset, product};

use super::buffer::Buffer;
use super::nest::{Access, Lanes, Nest, Source, in_chunks, in_pieces, sum_loops};
use super::stages::Stages;
use super::sums::{ending_of, multiply_add};
use crate::structure::{Contraction, has_window};
use crate::{Tuning, ceil_div};

const MOST_FILTERS: i64 = 8;
const MOST_VECTORS: i64 = 4;
/// The taps of one row of a small window.
const UNROLLED_TAPS: i64 = 3;

struct RowTiles<'a> {
    /// Its inputs are the image and then the weights.
    sum: Nest,
    ending: Nest,
    /// The loops over the filters and along a row.
    filter: usize,
    column: usize,
    filters: i64,
    vectors: i64,
    lanes: i64,
    tuning: Tuning<'a>,
}

/// Returns what was done, in words. With `None`, nothing that has an effect was emitted.
pub(super) fn emit(builder: &mut Builder<'_>, stages: &Stages, tuning: Tuning<'_>) -> Option<String> {
    let tiles = RowTiles::of(builder, stages, tuning)?;
    let mut outer = tiles.sum.dims(builder, false);
    outer.retain(|dim| ![tiles.filter, tiles.column].contains(dim));
    let extents: Vec<Value> = outer.iter().map(|&dim| tiles.sum.extents[dim]).collect();
    let rows = product(builder, &extents);
    let cost = product(builder, &tiles.sum.extents);
    let threaded = in_chunks(builder, tuning, rows, 1, cost, &mut |builder, first, count| {
        let end = builder.addi(first, count);
        let one = builder.index(1);
        builder.for_range(first, end, one, |builder, row| {
            let position = delinearize(builder, row, &extents);
            let [sum, ending] = [&tiles.sum, &tiles.ending].map(|nest| {
                outer.iter().zip(&position).fold(nest.clone(), |nest, (&dim, &index)| nest.at(builder, dim, index))
            });
            tiles.emit_row(builder, &sum, &ending);
        });
    });
    let threads = if threaded { "threaded" } else { "too small for threads" };
    Some(format!("register tiles of {}x{}, along the rows of the image; {threads}", tiles.filters, tiles.width()))
}

impl<'a> RowTiles<'a> {
    fn of(builder: &mut Builder<'_>, stages: &Stages, tuning: Tuning<'a>) -> Option<RowTiles<'a>> {
        let op = stages.ops.first()?;
        let nest = &stages.nests[0];
        if !tuning.relaxed || stages.packed.is_some() || !has_window(op) || nest.has_border() {
            return None;
        }
        let is_image = |each: &Contraction| op.maps[each.panel.input].as_projection().is_none();
        let contraction = Contraction::orientations(builder, op)?.into_iter().find(is_image)?;
        let factors = [&contraction.panel, &contraction.rows];
        let [image, weights] = factors.map(|factor| nest.inputs[factor.input].clone());
        let is_plain = [&image, &weights]
            .iter()
            .zip(factors)
            .all(|(input, factor)| input.value == factor.value && matches!(input.access.source, Source::Memory(_)));
        if !is_plain || ![Type::f32(), Type::f64()].contains(&builder.ty(image.value)) {
            return None;
        }
        let lanes = tuning.lanes(builder.ty(image.value).bits()?);
        let parallel = nest.dims(builder, false);
        let own: Vec<usize> = parallel.iter().copied().filter(|&dim| !image.access.varies(builder, dim)).collect();
        let [filter] = own[..] else { return None };
        let filters = nest.extent(builder, filter).filter(|filters| (2..=MOST_FILTERS).contains(filters))?;
        let column = parallel.into_iter().find(|&dim| {
            image.access.stride(builder, dim) == Some(1)
                && !weights.access.varies(builder, dim)
                && nest.extent(builder, dim).is_none_or(|columns| 4 * columns >= 3 * lanes)
        })?;
        if lanes == 1 {
            return None;
        }

        let most = ((i64::from(tuning.target.vector_registers) - 2) / (filters + 1)).clamp(1, MOST_VECTORS);
        let all = nest.extent(builder, column).map_or(most.min(2), |columns| ceil_div(columns, lanes));
        let vectors = ceil_div(all, ceil_div(all, most));
        let ending = ending_of(builder, stages)?;
        let sum = Nest { inputs: vec![image, weights], outputs: Vec::new(), ..nest.clone() };
        Some(RowTiles { sum, ending, filter, column, filters, vectors, lanes, tuning })
    }

    fn width(&self) -> i64 {
        self.vectors * self.lanes
    }

    /// Whole tiles, and then a shorter one whose loads are masked.
    fn emit_row(&self, builder: &mut Builder<'_>, sum: &Nest, ending: &Nest) {
        let width = builder.index(self.width());
        let tiles = builder.divsi(sum.extents[self.column], width);
        let whole = builder.muli(tiles, width);
        let rest = builder.subi(sum.extents[self.column], whole);
        let zero = builder.index(0);
        for (start, length, is_whole) in [(zero, whole, true), (whole, rest, false)] {
            if builder.constant_int(length) == Some(0) {
                continue;
            }
            in_pieces(builder, length, self.width(), &mut |builder, first, count| {
                let first = builder.addi(start, first);
                let count = if is_whole { width } else { count };
                let [sum, ending] = [sum, ending].map(|nest| nest.window(builder, self.column, first, count));
                self.emit_tile(builder, &sum, ending);
            });
        }
    }

    fn emit_tile(&self, builder: &mut Builder<'_>, sum: &Nest, mut ending: Nest) {
        let element = builder.ty(sum.inputs[0].value);
        let vector = Type::vector(&[self.lanes], element);
        let columns = sum.extents[self.column];
        let vectors = builder.constant_int(columns).map_or(self.vectors, |columns| ceil_div(columns, self.lanes));
        let starts = vec![builder.float(-0.0, vector); (self.filters * vectors) as usize];
        let summed = sum.dims(builder, true);
        let sums = sum_loops(builder, sum, &summed, UNROLLED_TAPS, starts, &mut |builder, point, sums| {
            let read = |number: i64| {
                let left = offset(builder, columns, -number * self.lanes);
                let is_full = builder.constant_int(left) >= Some(self.lanes);
                let lanes = Lanes { count: self.lanes, dim: self.column, active: (!is_full).then_some(left) };
                let mut access = point.inputs[0].access.clone();
                let skipped = builder.index(number * self.lanes);
                access.advance(builder, self.column, skipped);
                lanes.read(builder, &access, element)
            };
            let pixels: Vec<Value> = (0..vectors).map(read).collect();
            let mut next = Vec::new();
            for (filter, sums) in (0..).zip(sums.chunks(pixels.len())) {
                let mut access = point.inputs[1].access.clone();
                let filter = builder.index(filter);
                access.advance(builder, self.filter, filter);
                let weight = Lanes::SCALAR.read(builder, &access, element);
                let weight = builder.broadcast(weight, vector);
                next.extend(
                    pixels.iter().zip(sums).map(|(&x, &sum)| multiply_add(builder, weight, x, sum, self.tuning)),
                );
            }
            next
        });

        let scratch = Buffer::scratch(builder, self.filters * vectors * self.lanes, element);
        for (number, sum) in (0..).zip(sums) {
            let at = builder.index(number * self.lanes);
            builder.vector_store(sum, scratch, &[at]);
        }
        let mut tile = Access::fixed(builder, Source::Memory(scratch), ending.extents.len());
        tile.strides[self.column] = builder.index(1);
        tile.strides[self.filter] = builder.index(vectors * self.lanes);
        ending.inputs[0].access = tile;
        ending.emit_serial(builder, self.tuning);
    }
}
