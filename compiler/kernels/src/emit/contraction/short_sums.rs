//! Contractions whose sums are taken in one piece: each tile goes through the epilogue as soon as it is summed.
//!
//! The epilogue's loads and stores then overlap the arithmetic of the tiles around them, which matters as sums get short.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Value};

use super::blocks::{Block, Blocks, Site};

use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Lanes, Nest, Source, spread};

impl Blocks<'_> {
    /// `epilogue` is narrowed to the block's columns.
    pub fn finish_each_tile(&self, builder: &mut Builder<'_>, block: &Block, epilogue: &Nest) {
        let scratch = Buffer::scratch(builder, self.tile.rows * self.tile.width(), self.contraction.element);
        self.each_tile(builder, block, &|builder, site| {
            let epilogue = epilogue.window(builder, self.column, site.first_column, site.column_count);

            let starts = self.starts(builder, block, &site);
            for (number, sum) in (0..).zip((site.accumulate)(builder, starts)) {
                let at = builder.index(number * self.tile.lanes);
                builder.vector_store(sum, scratch, &[at]);
            }
            let [zero, one, width] = [0, 1, self.tile.width()].map(|value| builder.index(value));
            builder.for_range(zero, site.row_count, one, |builder, row| {
                let mut sums = Access::fixed(builder, Source::Memory(scratch), epilogue.extents.len());
                (sums.offset, sums.strides[self.column]) = (builder.muli(row, width), one);
                let (mut line, row) = (epilogue.clone(), builder.addi(site.first_row, row));
                for access in line.accesses_mut() {
                    let is_sum = matches!(access.source, Source::Temporary(_));
                    *access = if is_sum { sums.clone() } else { self.at_row(builder, block, access, row) };
                }
                self.row_loops.iter().for_each(|&dim| line.extents[dim] = one);
                line.emit_serial(builder, self.tuning);
            });
        });
    }

    fn starts(&self, builder: &mut Builder<'_>, block: &Block, site: &Site<'_>) -> Vec<Value> {
        let (count, mut starts) = (self.tile.lanes, Vec::new());
        let is_whole = builder.constant_int(site.column_count) == Some(self.tile.width());
        for &row in site.rows {
            let mut row = self.at_row(builder, block, &block.nest.outputs[0].start.access, row);
            row.advance(builder, self.column, site.first_column);
            for vector in 0..self.tile.vectors {
                let (mut access, skipped) = (row.clone(), builder.index(vector * count));
                access.advance(builder, self.column, skipped);
                let active = (!is_whole).then(|| builder.subi(site.column_count, skipped));
                let start = Lanes { count, dim: self.column, active }.read(builder, &access, self.contraction.element);
                starts.push(spread(builder, start, count));
            }
        }
        starts
    }
}
