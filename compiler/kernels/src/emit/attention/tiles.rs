//! Attention for many queries, with a query in each lane.
//!
//! A task transposes its queries once, and keeps its scores and its result transposed too. Then both products
//! broadcast single elements of the keys and values, whatever their strides, and the softmax never crosses lanes.
//!
//! A block that is masked for all the queries adds the same to each: zeros, or NaN where a value is not finite. That is
//! computed once, which nearly halves the second product under a causal mask.

use mlirc_dialects::Build;
use mlirc_dialects::internal::HOT;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Value};
use mlirc_transform::index::{ceil_div_value, end_of_whole_steps, offset};

use super::Attention;
use super::softmax::{Along, Running, Softmax};
use crate::ceil_div;
use crate::emit::nest::{Access, Nest, Source, piece_length};

/// The keys of a block. Its scores stay in the first-level cache, and the height of every tile divides it.
const BLOCK_KEYS: i64 = 96;

/// The sums that stay in registers: `height` keys or columns, by `vectors` of queries.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    height: i64,
    vectors: i64,
    lanes: i64,
}

impl Tile {
    pub fn choose(rows: Option<i64>, softmax: Softmax<'_>) -> Tile {
        let shapes = if softmax.tuning.target.vector_registers >= 32 {
            [(8, 2), (8, 3), (8, 1)]
        } else {
            [(4, 3), (4, 2), (8, 1)]
        };
        let tiles = shapes.map(|(height, vectors)| Tile { height, vectors, lanes: softmax.lanes });
        let Some(rows) = rows else { return tiles[0] };
        // A step takes the time of its multiply-adds, and about a third of that of its loads.
        let time = |tile: &Tile| {
            let step = 3 * tile.height * tile.vectors + tile.height + tile.vectors;
            ceil_div(rows, tile.width()).saturating_mul(step * 8 / tile.height)
        };
        tiles.into_iter().min_by_key(time).expect("there are three")
    }

    fn width(self) -> i64 {
        self.vectors * self.lanes
    }

    /// With fewer queries, so many lanes are idle that it is faster to take them one by one.
    pub fn least_rows(self) -> i64 {
        (self.width() / 4).max(2)
    }
}

/// Where a factor's elements are, if it is computed from none and so can be read in place.
fn in_place(factor: &Nest) -> Option<Access> {
    let [input] = &factor.inputs[..] else { return None };
    (input.value == factor.outputs[0].yielded && matches!(input.access.source, Source::Memory(_)))
        .then(|| input.access.clone())
}

pub(super) fn emit(builder: &mut Builder<'_>, attention: &Attention<'_>, row_loop: usize, tile: Tile) -> String {
    let [width, block_keys] = [tile.width(), BLOCK_KEYS].map(|value| builder.index(value));
    let rows = attention.result.extents[row_loop];
    let blocks = ceil_div_value(builder, rows, width);
    let mut staged = builder.index(0);
    for factor in [&attention.keys, &attention.values].into_iter().filter(|factor| in_place(factor).is_none()) {
        staged = builder.maxsi(staged, factor.extents[attention.inner_loop()]);
    }
    let sizes = [
        builder.muli(block_keys, width),
        builder.muli(attention.depth(), width),
        builder.muli(attention.columns(), width),
        builder.muli(block_keys, staged),
        offset(builder, attention.columns(), tile.lanes),
    ];
    let threads = attention.in_tasks(builder, &[row_loop], blocks, sizes, |builder, part, block, scratch| {
        let first = builder.muli(block, width);
        let count = piece_length(builder, rows, first, width);
        let part = part.window(builder, row_loop, first, count);
        let [scores, queries, sums, staging, masked_sums] = scratch;
        Task { row_loop, tile, scores, queries, sums, staging, masked_sums }.emit(builder, &part);
    });
    format!("attention with a running softmax, in register tiles of {}x{}; {threads}", tile.height, tile.width())
}

struct Task {
    row_loop: usize,
    tile: Tile,
    /// These three have a row of the tile's width for each key, each step of the depth, and each column.
    scores: Value,
    queries: Value,
    sums: Value,
    /// For a block of keys or values that must be computed.
    staging: Value,
    /// What masked blocks add to each column.
    masked_sums: Value,
}

/// `output[i, lanes] += Σ elements[i, j] * panel[j, lanes]`, where `i` and `j` are loops of `factor`.
struct Product<'a> {
    factor: &'a Nest,
    kept_loop: usize,
    summed_loop: usize,
    panel: Value,
    output: Value,
    /// What the output is multiplied by before it is added to. Without these it is overwritten.
    output_factors: Option<&'a [Value]>,
}

impl Task {
    fn emit(&self, builder: &mut Builder<'_>, part: &Attention<'_>) {
        let softmax = part.softmax;
        let (key_loop, inner_loop) = (part.key_loop, part.inner_loop());
        let vectors = self.tile.vectors as usize;
        let [zero, one, width, block_keys] = [0, 1, self.tile.width(), BLOCK_KEYS].map(|value| builder.index(value));
        let transposed = [(self.row_loop, one), (inner_loop, width)];
        if part.result.extent(builder, self.row_loop) != Some(self.tile.width()) {
            let size = builder.muli(part.depth(), width);
            softmax.fill(builder, self.queries, size, 0.0);
        }
        let mut queries = part.queries.at(builder, key_loop, zero);
        queries.outputs[0].access = part.laid_out(builder, self.queries, inner_loop + 1, &transposed);
        queries.emit_serial(builder, softmax.tuning);
        let sums_size = builder.muli(part.columns(), width);
        softmax.fill(builder, self.sums, sums_size, 0.0);
        if part.changes_scores() {
            softmax.fill(builder, self.masked_sums, part.columns(), 0.0);
        }

        let start = softmax.start(builder, vectors);
        let start = [start.maxima, start.totals].concat();
        let finish = builder.for_loop(zero, softmax.key_count, block_keys, &start, |builder, first, carried| {
            let count = piece_length(builder, softmax.key_count, first, block_keys);
            let block = part.window(builder, key_loop, first, count);
            let before = Running { maxima: carried[..vectors].to_vec(), totals: carried[vectors..].to_vec() };
            let after = self.take_block(builder, &block, &before);
            [after.maxima, after.totals].concat()
        });

        if part.changes_scores() {
            self.add_masked_sums(builder, part);
        }
        let normalisers: Vec<Value> =
            finish[vectors..].iter().map(|&total| softmax.normaliser(builder, total)).collect();
        softmax.scale(builder, self.sums, zero..sums_size, &normalisers);
        let sums = part.laid_out(builder, self.sums, inner_loop + 1, &transposed);
        part.store_result(builder, sums);
    }

    fn take_block(&self, builder: &mut Builder<'_>, block: &Attention<'_>, before: &Running) -> Running {
        let (key_loop, inner_loop) = (block.key_loop, block.inner_loop());
        let [one, width] = [1, self.tile.width()].map(|value| builder.index(value));
        let scores = Product {
            factor: &block.keys,
            kept_loop: key_loop,
            summed_loop: inner_loop,
            panel: self.queries,
            output: self.scores,
            output_factors: None,
        };
        self.multiply(builder, block, &scores);
        block.apply_logits(builder, self.scores, &[(self.row_loop, one), (key_loop, width)]);
        let end = builder.muli(block.logits.extents[key_loop], width);
        let absorbed = block.softmax.absorb(builder, self.scores, end, Along::Queries, before);
        let sums = Product {
            factor: &block.values,
            kept_loop: inner_loop,
            summed_loop: key_loop,
            panel: self.scores,
            output: self.sums,
            output_factors: Some(&absorbed.factors),
        };
        if !block.changes_scores() {
            self.multiply(builder, block, &sums);
            return absorbed.running;
        }
        let is_masked = block.softmax.is_all_masked(builder, &absorbed);
        builder.if_else(
            is_masked,
            |builder| {
                self.take_masked_block(builder, block);
                Vec::new()
            },
            |builder| {
                self.multiply(builder, block, &sums);
                Vec::new()
            },
        );
        absorbed.running
    }

    fn take_masked_block(&self, builder: &mut Builder<'_>, block: &Attention<'_>) {
        let loops = block.inner_loop() + 1;
        let [first, one] = [0, 1].map(|value| builder.index(value));
        let zero = builder.zero(block.softmax.element);
        let weights = Access::fixed(builder, Source::Scalar(zero), loops);
        let sums = block.laid_out(builder, self.masked_sums, loops, &[(block.inner_loop(), one)]);
        block.window(builder, self.row_loop, first, one).add_values(builder, weights, sums);
    }

    fn add_masked_sums(&self, builder: &mut Builder<'_>, part: &Attention<'_>) {
        let vector = part.softmax.vector();
        let [zero, one, width] = [0, 1, self.tile.width()].map(|value| builder.index(value));
        builder.for_range(zero, part.columns(), one, |builder, column| {
            let term = builder.load(self.masked_sums, &[column]);
            let term = builder.broadcast(term, vector);
            let row = builder.muli(column, width);
            for number in 0..self.tile.vectors {
                let at = offset(builder, row, number * self.tile.lanes);
                let sum = builder.vector_load(self.sums, &[at], vector);
                let sum = builder.addf(sum, term);
                builder.vector_store(sum, self.sums, &[at]);
            }
        });
    }

    /// Computes a block of keys or values into scratch memory, in the order in which its source lies.
    fn stage(&self, builder: &mut Builder<'_>, block: &Attention<'_>, factor: &Nest) -> Access {
        let (key_loop, inner_loop) = (block.key_loop, block.inner_loop());
        let [zero, one, block_keys] = [0, 1, BLOCK_KEYS].map(|value| builder.index(value));
        let strides = if factor.inputs.iter().any(|input| input.access.stride(builder, key_loop) == Some(1)) {
            [(key_loop, one), (inner_loop, block_keys)]
        } else {
            [(key_loop, factor.extents[inner_loop]), (inner_loop, one)]
        };
        let staged = block.laid_out(builder, self.staging, inner_loop + 1, &strides);
        let mut nest = factor.at(builder, self.row_loop, zero);
        nest.outputs[0].access = staged.clone();
        nest.emit_serial(builder, block.softmax.tuning);
        staged
    }

    fn multiply(&self, builder: &mut Builder<'_>, block: &Attention<'_>, product: &Product<'_>) {
        let elements = in_place(product.factor).unwrap_or_else(|| self.stage(builder, block, product.factor));
        let extent = product.factor.extents[product.kept_loop];
        let tiles = |builder: &mut Builder<'_>, first: Value, end: Value, height: i64| {
            let step = builder.index(height);
            builder.for_range(first, end, step, |builder, first| {
                self.one_tile(builder, block.softmax, product, &elements, first, height)
            });
        };
        let zero = builder.index(0);
        let end = end_of_whole_steps(builder, zero, extent, self.tile.height);
        tiles(builder, zero, end, self.tile.height);
        let rest = builder.constant_int(extent).map_or(1, |extent| extent % self.tile.height);
        if rest > 0 {
            tiles(builder, end, extent, rest);
        }
    }

    /// The rows of the output from `first`, `height` of them.
    fn one_tile(
        &self,
        builder: &mut Builder<'_>,
        softmax: Softmax<'_>,
        product: &Product<'_>,
        elements: &Access,
        first: Value,
        height: i64,
    ) {
        let vector = softmax.vector();
        let Tile { vectors, lanes, .. } = self.tile;
        let [zero, one, width] = [0, 1, self.tile.width()].map(|value| builder.index(value));
        let mut elements = elements.clone();
        elements.advance(builder, product.kept_loop, first);
        let zeros = vec![builder.zero(vector); (height * vectors) as usize];
        let steps = product.factor.extents[product.summed_loop];
        let sums = builder.for_loop(zero, steps, one, &zeros, |builder, step, sums| {
            let row = builder.muli(step, width);
            let mut panel = Vec::new();
            for number in 0..vectors {
                let at = offset(builder, row, number * lanes);
                panel.push(builder.vector_load(product.panel, &[at], vector));
            }
            let mut elements = elements.clone();
            elements.advance(builder, product.summed_loop, step);
            let mut next = Vec::new();
            for sums in sums.chunks(panel.len()) {
                let element = builder.load(elements.memory(), &[elements.offset]);
                let element = builder.broadcast(element, vector);
                next.extend(
                    panel.iter().zip(sums).map(|(&part, &sum)| multiply_add(builder, softmax, element, part, sum)),
                );
                elements.advance(builder, product.kept_loop, one);
            }
            next
        });
        let sum_loop = builder.defining_op(sums[0]).expect("the sums are the results of a loop");
        HOT.mark(builder, sum_loop);
        let corner = builder.muli(first, width);
        for (number, mut sum) in sums.into_iter().enumerate() {
            let at = offset(builder, corner, number as i64 * lanes);
            if let Some(factors) = product.output_factors {
                let earlier = builder.vector_load(product.output, &[at], vector);
                sum = multiply_add(builder, softmax, earlier, factors[number % factors.len()], sum);
            }
            builder.vector_store(sum, product.output, &[at]);
        }
    }
}

fn multiply_add(builder: &mut Builder<'_>, softmax: Softmax<'_>, a: Value, b: Value, sum: Value) -> Value {
    if softmax.tuning.fuses(softmax.element) {
        return builder.fma(a, b, sum);
    }
    let product = builder.mulf(a, b);
    builder.addf(sum, product)
}
