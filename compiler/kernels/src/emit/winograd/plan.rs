//! Decides whether Winograd's method pays, and chooses its blocks and its register tile. It emits nothing.

use mlirc_ir::Ir;

use super::POINTS;
use super::convolution::Convolution;
use crate::cost::{CACHE_LINE_BYTES, GUESSED_EXTENT};
use crate::{Tuning, ceil_div};

/// With fewer channels or filters, the transforms take what the products save.
const LEAST_DEPTH: i64 = 16;
/// Keeps every size of scratch memory within a 32-bit `index`.
const MOST_DEPTH: i64 = 4096;
/// What the transform of one filter's channel costs, in multiply-adds.
const FILTER_TRANSFORM_COST: f64 = 64.0;
/// The most of the direct method's multiply-adds that may remain.
const MOST_REMAINING_WORK: f64 = 0.8;
/// Transformed filters up to this size are kept for all blocks. Larger ones would come from main memory.
const SHARED_FILTER_BYTES: i64 = 2 << 20;
/// The tiles of a block that transforms its own filters: many, to repay that.
const LARGE_BLOCK: i64 = 100;
/// The tiles of any other block: few, to stay in the cache.
const SMALL_BLOCK: i64 = 56;
/// The channels of one pass over the sums. A panel of them for one point stays in the first-level cache.
const MOST_CHUNK: i64 = 64;
const MOST_ROWS: i64 = 14;
/// Independent sums that keep two FMA units with a latency of four cycles busy, with some slack.
const SUMS_IN_FLIGHT: i64 = 10;
const LINE_ELEMENTS: i64 = CACHE_LINE_BYTES / 4;

#[derive(Clone, Copy)]
pub(super) struct WinogradPlan {
    /// The register tile has `rows` tiles of the image by `vectors` vectors of filters.
    pub rows: i64,
    pub vectors: i64,
    pub lanes: i64,
    /// The images of a block, and its tiles down and across.
    pub block: [i64; 3],
    /// The channels of one pass over the sums: whole vectors.
    pub chunk: i64,
    /// Whether the filters are transformed once, and not by each block.
    pub shares_filters: bool,
}

impl WinogradPlan {
    pub fn choose(ir: &Ir, convolution: &Convolution, tuning: Tuning<'_>) -> Option<WinogradPlan> {
        let Convolution { channels, filters, .. } = *convolution;
        let lanes = tuning.lanes(32);
        let known = convolution.pixels.map(|extent| ir.constant_int(extent));
        let pixels = [known[0].unwrap_or(1), known[1].unwrap_or(GUESSED_EXTENT), known[2].unwrap_or(GUESSED_EXTENT)];
        let tiles = [pixels[0], ceil_div(pixels[1], 2), ceil_div(pixels[2], 2)];
        let count = |sizes: [i64; 3]| sizes.iter().map(|&size| size as f64).product::<f64>();
        let work = POINTS as f64 * count(tiles) + FILTER_TRANSFORM_COST;
        let is_deep = [channels, filters].iter().all(|depth| (LEAST_DEPTH..=MOST_DEPTH).contains(depth));
        if lanes == 1 || tuning.saves_memory() || !is_deep || work > MOST_REMAINING_WORK * 9.0 * count(pixels) {
            return None;
        }
        let shares_filters =
            4 * POINTS * channels * filters <= SHARED_FILTER_BYTES && count(tiles) > LARGE_BLOCK as f64;
        let mut room = if shares_filters { SMALL_BLOCK } else { LARGE_BLOCK };
        let mut block = [1; 3];
        for dim in (0..3).rev() {
            block[dim] = ceil_div(tiles[dim], ceil_div(tiles[dim], room));
            room /= block[dim];
        }
        if known[2].is_none() && known[1].is_none() {
            // Rows of unknown length may be short, and a block should still have enough tiles.
            block[1..].copy_from_slice(&[3, 32]);
        }
        let chunk = ceil_div(ceil_div(channels, ceil_div(channels, MOST_CHUNK)), lanes) * lanes;
        let [rows, vectors] = register_tile(block.iter().product(), ceil_div(filters, lanes), tuning);
        Some(WinogradPlan { rows, vectors, lanes, block, chunk, shares_filters })
    }

    /// The filters of a panel.
    pub fn width(self) -> i64 {
        self.vectors * self.lanes
    }

    /// The tiles of a block, rounded up to whole register tiles.
    fn padded_tiles(self) -> i64 {
        ceil_div(self.block.iter().product(), self.rows) * self.rows
    }

    /// From one point to the next in a chunk of the transformed image, `[point, tile, channel]`.
    pub fn image_stride(self) -> i64 {
        staggered(self.padded_tiles() * self.chunk)
    }

    /// The same in a chunk of a transformed panel, `[point, channel, filter]`.
    pub fn filter_stride(self) -> i64 {
        staggered(self.chunk * self.width())
    }

    /// The same in the sums, `[point, tile, filter]`.
    pub fn sum_stride(self) -> i64 {
        staggered(self.padded_tiles() * self.width())
    }
}

/// An odd number of cache lines, so that the points of a tile fall into different sets of the cache.
fn staggered(elements: i64) -> i64 {
    (ceil_div(elements, LINE_ELEMENTS) | 1) * LINE_ELEMENTS
}

/// The rows and vectors that take the least time. Rows lie at constant distances, so they take no general registers.
fn register_tile(tiles: i64, all_vectors: i64, tuning: Tuning<'_>) -> [i64; 2] {
    let spare = if tuning.target.has_fma { 1 } else { 2 };
    let fits = |&[rows, vectors]: &[i64; 2]| {
        rows == 1 || (rows + 1) * vectors + spare <= tuning.target.vector_registers.into()
    };
    let time = |&[rows, vectors]: &[i64; 2]| {
        let step = (rows * vectors).max(SUMS_IN_FLIGHT) as f64 + 0.3 * (rows + vectors) as f64;
        step * (ceil_div(tiles, rows) * ceil_div(all_vectors, vectors)) as f64
    };
    let shapes = (1..=4).flat_map(|vectors| (1..=MOST_ROWS).map(move |rows| [rows, vectors]));
    shapes.filter(fits).min_by(|a, b| time(a).total_cmp(&time(b))).expect("one row always fits")
}
