//! Attention for few queries, as in a step of a decoder, whose time is that of reading the keys and values.
//!
//! The queries that share these take each block in turn, so that it comes from memory once. Both products are ordinary
//! nests, whose vectors run along whatever is contiguous.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, Value};
use mlirc_transform::index::{ceil_div_value, product};

use super::Attention;
use super::softmax::{Absorbed, Along, Running};
use crate::emit::nest::{Access, in_pieces, piece_length};

/// The keys of a block, which stays in the second-level cache with its values.
const BLOCK_KEYS: i64 = 128;
/// The most queries of a task.
const TASK_ROWS: i64 = 16;

/// `row_loops` are the outer loops that share keys and values.
pub(super) fn emit(builder: &mut Builder<'_>, attention: &Attention<'_>, row_loops: &[usize]) -> String {
    let lanes = attention.softmax.lanes;
    let rows = product(builder, &attention.extents(row_loops));
    let task_rows = builder.constant_int(rows).map_or(TASK_ROWS, |rows| rows.clamp(1, TASK_ROWS));
    let [scores_size, state_size, task_rows, lanes] =
        [BLOCK_KEYS + lanes, task_rows * lanes, task_rows, lanes].map(|value| builder.index(value));
    let blocks = ceil_div_value(builder, rows, task_rows);
    let row_vectors = ceil_div_value(builder, attention.columns(), lanes);
    let row_size = builder.muli(row_vectors, lanes);
    let sizes = [scores_size, state_size, state_size, builder.muli(task_rows, row_size)];
    let threads = attention.in_tasks(builder, row_loops, blocks, sizes, |builder, part, block, scratch| {
        let first_row = builder.muli(block, task_rows);
        let rows = piece_length(builder, rows, first_row, task_rows);
        let [scores, maxima, totals, sums] = scratch;
        Task { row_loops, first_row, rows, row_size, scores, maxima, totals, sums }.emit(builder, part);
    });
    format!("attention with a running softmax, query by query; {threads}")
}

struct Task<'a> {
    row_loops: &'a [usize],
    first_row: Value,
    rows: Value,
    /// The columns, rounded up to whole vectors.
    row_size: Value,
    /// Of one query and one block, and a vector more.
    scores: Value,
    /// These two have a vector for each query.
    maxima: Value,
    totals: Value,
    sums: Value,
}

impl Task<'_> {
    fn emit(&self, builder: &mut Builder<'_>, part: &Attention<'_>) {
        let softmax = part.softmax;
        let lanes = builder.index(softmax.lanes);
        let state_size = builder.muli(self.rows, lanes);
        let sums_size = builder.muli(self.rows, self.row_size);
        softmax.fill(builder, self.maxima, state_size, f64::NEG_INFINITY);
        softmax.fill(builder, self.totals, state_size, 0.0);
        softmax.fill(builder, self.sums, sums_size, 0.0);
        in_pieces(builder, softmax.key_count, BLOCK_KEYS, &mut |builder, first, count| {
            let block = part.window(builder, part.key_loop, first, count);
            self.each_row(builder, &block, |builder, block, state, sums| self.take_block(builder, block, state, sums));
        });
        self.each_row(builder, part, |builder, row, state, sums| {
            let shares = builder.vector_load(self.totals, &[state], softmax.vector());
            let total = softmax.across_lanes(builder, CombiningKind::Add, shares);
            let normaliser = softmax.normaliser(builder, total);
            let end = builder.addi(sums.offset, self.row_size);
            softmax.scale(builder, self.sums, sums.offset..end, &[normaliser]);
            row.store_result(builder, sums);
        });
    }

    /// `body` is given one query's part, the offset of its maximum and total, and its sums.
    fn each_row(
        &self,
        builder: &mut Builder<'_>,
        part: &Attention<'_>,
        body: impl Fn(&mut Builder<'_>, &Attention<'_>, Value, Access),
    ) {
        let [zero, one, lanes] = [0, 1, part.softmax.lanes].map(|value| builder.index(value));
        builder.for_range(zero, self.rows, one, |builder, row| {
            let number = builder.addi(self.first_row, row);
            let query = part.at(builder, self.row_loops, number);
            let state = builder.muli(row, lanes);
            let mut sums = part.laid_out(builder, self.sums, part.inner_loop() + 1, &[(part.inner_loop(), one)]);
            sums.offset = builder.muli(row, self.row_size);
            body(builder, &query, state, sums);
        });
    }

    fn take_block(&self, builder: &mut Builder<'_>, block: &Attention<'_>, state: Value, sums: Access) {
        let softmax = block.softmax;
        let along_keys = [(block.key_loop, builder.index(1))];
        let count = block.logits.extents[block.key_loop];
        let scores = block.laid_out(builder, self.scores, block.inner_loop() + 1, &along_keys);
        let mut first = block.scores.clone();
        first.outputs[0].access = scores.clone();
        first.emit_serial(builder, softmax.tuning);
        block.apply_logits(builder, self.scores, &along_keys);
        // The last vector may reach past the keys.
        let masked = builder.float(f64::NEG_INFINITY, softmax.vector());
        builder.vector_store(masked, self.scores, &[count]);

        let [maxima, totals] =
            [self.maxima, self.totals].map(|memory| vec![builder.vector_load(memory, &[state], softmax.vector())]);
        let Absorbed { running: after, factors, .. } =
            softmax.absorb(builder, self.scores, count, Along::Keys, &Running { maxima, totals });
        builder.vector_store(after.maxima[0], self.maxima, &[state]);
        builder.vector_store(after.totals[0], self.totals, &[state]);
        let end = builder.addi(sums.offset, self.row_size);
        softmax.scale(builder, self.sums, sums.offset..end, &factors);

        block.add_values(builder, scores, sums);
    }
}
