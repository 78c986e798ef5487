//! Contractions whose sums are taken in one piece: each tile goes through the epilogue as soon as it is summed.
//!
//! The epilogue's loads and stores then overlap the arithmetic of the tiles around them, which matters as sums get short.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Value};

use super::blocks::{Block, BlockEmitter, TileSite};
use crate::ceil_div;
use crate::cost::CACHE_LINE_BYTES;
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Lanes, Nest, Source, spread};

impl BlockEmitter<'_> {
    /// `epilogue` is narrowed to the block's columns.
    pub fn finish_each_tile(&self, builder: &mut Builder<'_>, block: &Block, epilogue: &Nest) {
        let scratch = Buffer::scratch(builder, self.plan.tile.rows * self.plan.tile.width(), self.contraction.element);
        self.each_tile(builder, block, &|builder, site| {
            let epilogue = epilogue.window(builder, self.plan.column, site.first_column, site.column_count);

            let starts = self.starts(builder, block, &site);
            for (number, sum) in (0..).zip((site.accumulate)(builder, starts)) {
                let at = builder.index(number * self.plan.tile.lanes);
                builder.vector_store(sum, scratch, &[at]);
            }
            let [zero, one, width] = [0, 1, self.plan.tile.width()].map(|value| builder.index(value));
            builder.for_range(zero, site.row_count, one, |builder, row| {
                let mut sums = Access::fixed(builder, Source::Memory(scratch), epilogue.extents.len());
                (sums.offset, sums.strides[self.plan.column]) = (builder.muli(row, width), one);
                let mut line = epilogue.clone();
                let row = builder.addi(site.first_row, row);
                for access in line.accesses_mut() {
                    let is_sum = matches!(access.source, Source::Temporary(_));
                    *access = if is_sum { sums.clone() } else { self.at_row(builder, block, access, row) };
                }
                self.plan.row_loops.iter().for_each(|&dim| line.extents[dim] = one);
                line.outputs.iter().for_each(|output| self.claim_next_tile(builder, &output.access));
                line.emit_serial(builder, self.tuning);
            });
        });
    }

    /// Fetches the place of `row` in the tile below. Stores would wait for it, most of all if another core had it last.
    fn claim_next_tile(&self, builder: &mut Builder<'_>, row: &Access) {
        let (Some(&dim), Source::Memory(memory)) = (self.plan.row_loops.last(), row.source) else { return };
        let Some(bits) = builder.ty(memory).element().bits() else { return };
        if !self.tuning.target.has_threads || self.plan.streams || self.plan.tile.rows == 1 {
            return;
        }
        let line = (8 * CACHE_LINE_BYTES / i64::from(bits.max(8))).max(1);
        let [rows, step] = [self.plan.tile.rows, line].map(|value| builder.index(value));
        let mut below = row.clone();
        below.advance(builder, dim, rows);
        for _ in 0..ceil_div(self.plan.tile.width(), line) {
            below.prefetch_for_write(builder);
            below.advance(builder, self.plan.column, step);
        }
    }

    fn starts(&self, builder: &mut Builder<'_>, block: &Block, site: &TileSite<'_>) -> Vec<Value> {
        let count = self.plan.tile.lanes;
        let mut starts = Vec::new();
        let is_whole = builder.constant_int(site.column_count) == Some(self.plan.tile.width());
        for &row in site.rows {
            let mut row = self.at_row(builder, block, &block.nest.outputs[0].start.access, row);
            row.advance(builder, self.plan.column, site.first_column);
            for vector in 0..self.plan.tile.vectors {
                let mut access = row.clone();
                let skipped = builder.index(vector * count);
                access.advance(builder, self.plan.column, skipped);
                let active = (!is_whole).then(|| builder.subi(site.column_count, skipped));
                let start =
                    Lanes { count, dim: self.plan.column, active }.read(builder, &access, self.contraction.element);
                starts.push(spread(builder, start, count));
            }
        }
        starts
    }
}
