//! Emits a contraction as tasks, each a block of rows by a few panels.
//!
//! A task sums its block into scratch memory, tile by tile, while its panels stay in the second-level
//! cache. The epilogue then reads the block and writes the outputs in whatever layout they have. Short sums
//! skip the scratch block: see [`super::short_sums`].

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Ir, Type, Value};
use mlirc_transform::index::{ceil_div_value, delinearize, product};

use super::microkernel::{TileOperands, UNROLLED_STEPS, vector_offsets};
use super::panels::Panels;
use super::plan::{BlockPlan, SumStorage};
use crate::cost::{CACHE_LINE_BYTES, THREADED_CONTRACTION_WORK, panel_bytes};
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Input, Nest, Source, in_pieces, piece_length};
use crate::structure::Contraction;
use crate::{Tuning, ceil_div};

/// The iterations of a dynamic reduction inside the outermost one. A guess: it is the side of a window.
const GUESSED_WINDOW_SIDE: i64 = 4;

pub(super) struct BlockEmitter<'a> {
    pub contraction: Contraction,
    pub plan: BlockPlan,
    pub tuning: Tuning<'a>,
    pub nest: Nest,
    /// In the loops of `nest`; it reads the product as a `Source::Temporary`.
    pub epilogue: Nest,
    pub panels: Panels,
    /// What a row's term of 0 stands for, if not 0.
    pub row_origin: Option<Value>,
}

/// Some iterations of a loop.
#[derive(Clone, Copy)]
struct Span {
    first: Value,
    count: Value,
}

/// One task's part of the loops.
pub(super) struct Block {
    pub nest: Nest,
    pub first_row: Value,
    pub rows: Value,
    pub panels: Panels,
    /// A bound on the outermost reduction, if the sum is taken in pieces.
    pub longest_piece: Option<i64>,
    /// For each column, what the sums lack because the rows' terms count from an origin.
    pub corrections: Option<Value>,
}

/// Where a tile is in its block.
pub(super) struct TileSite<'a> {
    pub first_row: Value,
    /// Past the end of the block the last row comes again, which needs no second kernel.
    pub rows: &'a [Value],
    pub row_count: Value,
    pub first_column: Value,
    pub column_count: Value,
    /// Adds the products to the tile's vectors, given row by row.
    pub accumulate: &'a dyn Fn(&mut Builder<'_>, Vec<Value>) -> Vec<Value>,
}

impl BlockEmitter<'_> {
    fn row_extents(&self) -> Vec<Value> {
        self.plan.row_loops.iter().map(|&dim| self.nest.extents[dim]).collect()
    }

    /// Returns whether the tasks go to the pool.
    pub fn emit(&self, builder: &mut Builder<'_>) -> bool {
        let outer = self
            .nest
            .dims(builder, false)
            .into_iter()
            .filter(|dim| *dim != self.plan.column && !self.plan.row_loops.contains(dim));
        let (batch, repeats): (Vec<usize>, Vec<usize>) =
            outer.partition(|&dim| self.panels.weights().varies(builder, dim));
        let [zero, one, block_rows, block_columns] =
            [0, 1, self.plan.block_rows, self.plan.block_columns].map(|value| builder.index(value));
        let rows = product(builder, &self.row_extents());
        let columns = self.nest.extents[self.plan.column];
        let row_blocks = ceil_div_value(builder, rows, block_rows);
        let column_blocks = ceil_div_value(builder, columns, block_columns);
        let extents = |dims: &[usize]| dims.iter().map(|&dim| self.nest.extents[dim]).collect::<Vec<_>>();
        let mut counts = [extents(&batch), extents(&repeats), vec![row_blocks]].concat();
        // Neighbouring tasks share a part of the larger operand, and each thread takes a run of them.
        let sizes = builder.constant_int(rows).zip(builder.constant_int(columns));
        let is_tall = sizes.is_some_and(|(rows, columns)| rows > columns);
        let column_place = if is_tall { counts.len() } else { batch.len() };
        counts.insert(column_place, column_blocks);
        let tasks = product(builder, &counts);
        let work = product(builder, &self.nest.extents);
        let task = |builder: &mut Builder<'_>, task: Value| {
            let mut position = delinearize(builder, task, &counts);
            let column_block = position.remove(column_place);
            let row_block = position.pop().expect("the last count is that of the row blocks");
            let first_row = builder.muli(row_block, block_rows);
            let first_column = builder.muli(column_block, block_columns);
            let rows = Span { first: first_row, count: piece_length(builder, rows, first_row, block_rows) };
            let columns =
                Span { first: first_column, count: piece_length(builder, columns, first_column, block_columns) };
            let fixed: Vec<(usize, Value)> = batch.iter().chain(&repeats).copied().zip(position).collect();
            self.task(builder, &fixed, rows, columns);
        };
        let threaded = self.tuning.target.has_threads
            && builder.constant_int(tasks) != Some(1)
            && builder.constant_int(work).is_none_or(|work| work >= THREADED_CONTRACTION_WORK);
        if threaded {
            builder.threaded(zero, tasks, one, task);
        } else {
            builder.for_range(zero, tasks, one, task);
        }
        threaded
    }

    /// `fixed` gives the iteration of each loop that is neither rows nor columns.
    fn task(&self, builder: &mut Builder<'_>, fixed: &[(usize, Value)], rows: Span, columns: Span) {
        let narrow = |builder: &mut Builder<'_>, nest: &Nest| {
            let nest = fixed.iter().fold(nest.clone(), |nest, &(dim, index)| nest.at(builder, dim, index));
            nest.window(builder, self.plan.column, columns.first, columns.count)
        };
        let nest = narrow(builder, &self.nest);
        let epilogue = narrow(builder, &self.epilogue);
        let one = builder.index(1);
        let mut panels = self.panels.skipping(builder, columns.first, self.plan.block_columns);
        fixed.iter().for_each(|&(dim, index)| panels.advance(builder, dim, index));
        let block = Block {
            nest: nest.clone(),
            first_row: rows.first,
            rows: rows.count,
            panels,
            longest_piece: None,
            corrections: None,
        };
        if self.plan.sums == SumStorage::ByTile {
            return self.finish_each_tile(builder, &block, &epilogue);
        }
        let mut epilogue = self.flat_rows(builder, &epilogue, rows);
        let mut sums = epilogue.outputs[0].access.clone();
        if self.plan.sums == SumStorage::ByBlock {
            let scratch =
                Buffer::scratch(builder, self.plan.block_rows * self.plan.block_columns, self.contraction.element);
            sums = Access::fixed(builder, Source::Memory(scratch), nest.extents.len());
            sums.strides[self.plan.column] = one;
            if let Some(&row) = self.plan.row_loops.last() {
                sums.strides[row] = builder.index(self.plan.block_columns);
            }
            if let Some(run) = self.plan.run {
                sums.strides[self.plan.row_loops[0]] = builder.index(run * self.plan.block_columns);
            }
        }
        let start = self.flat_rows(builder, &nest, rows).outputs[0].start.access.clone();
        self.sum(builder, &block, start, &sums, &epilogue.extents);
        if self.plan.sums == SumStorage::ByBlock {
            epilogue
                .accesses_mut()
                .filter(|access| matches!(access.source, Source::Temporary(_)))
                .for_each(|access| *access = sums.clone());
            epilogue.emit_serial(builder, self.tuning);
        }
    }

    /// Lets the last row loop stand for all that are flat, over `count` rows from `first`.
    fn flat_rows(&self, builder: &mut Builder<'_>, nest: &Nest, Span { first, count }: Span) -> Nest {
        let Some((&last, outer)) = self.plan.row_loops.split_last() else { return nest.clone() };
        let (mut flat, outer) = match self.plan.run {
            None => (nest.window(builder, last, first, count), outer),
            Some(run) => {
                let run = builder.index(run);
                let first = builder.divsi(first, run);
                let count = builder.divsi(count, run);
                let mut runs = nest.window(builder, outer[0], first, count);
                runs.extents[last] = run;
                (runs, &outer[1..])
            }
        };
        for &dim in outer {
            flat.extents[dim] = builder.index(1);
        }
        flat
    }

    /// How many steps of the reduction `outer` are taken at a time, if the panels of all would not stay in cache.
    fn steps_in_piece(&self, ir: &Ir, nest: &Nest, outer: usize, inner: &[usize]) -> Option<i64> {
        let row_bytes = self.plan.block_columns * self.contraction.element_bytes()
            / self.plan.dot.map_or(1, |dot| dot.step.terms.min(4));
        let inner_extents = inner.iter().map(|&dim| nest.extent(ir, dim).unwrap_or(GUESSED_WINDOW_SIDE));
        let step_bytes = inner_extents.fold(row_bytes, i64::saturating_mul);
        let most_steps = (panel_bytes(self.tuning.target) / step_bytes).max(1);
        // A piece starts where a group of terms does.
        let granule = self.plan.groups.map_or(UNROLLED_STEPS, |groups| groups.terms);
        let Some(extent) = nest.extent(ir, outer) else {
            return Some(ceil_div(most_steps, granule) * granule);
        };
        if extent <= most_steps {
            return None;
        }
        let even_steps = ceil_div(extent, ceil_div(extent, most_steps));
        Some(ceil_div(even_steps, granule) * granule)
    }

    /// A sum too long for its panels to stay in cache is taken in pieces of its outermost loop.
    fn sum(&self, builder: &mut Builder<'_>, block: &Block, start: Access, sums: &Access, block_extents: &[Value]) {
        let piece = match block.nest.dims(builder, true).split_first() {
            Some((&outer, inner)) => {
                self.steps_in_piece(builder, &block.nest, outer, inner).map(|steps| (outer, steps))
            }
            None => None,
        };
        if let (Source::Scalar(value), None) = (start.source, piece) {
            return self.tiles(builder, block, sums, Some(value));
        }
        if self.plan.sums == SumStorage::ByBlock {
            // Tiles read whole panels, so the lanes past the last column need a value too.
            let mut padded = block_extents.to_vec();
            let zero = builder.zero(self.contraction.element);
            padded[self.plan.column] = builder.index(self.plan.block_columns);
            if builder.constant_int(block_extents[self.plan.column]) != Some(self.plan.block_columns) {
                let zeros = Access::fixed(builder, Source::Scalar(zero), padded.len());
                Nest::copy(builder, padded, zeros, sums.clone(), self.contraction.element)
                    .emit_serial(builder, self.tuning);
            }
        }
        if start.source != sums.source {
            Nest::copy(builder, block_extents.to_vec(), start, sums.clone(), self.contraction.element)
                .emit_serial(builder, self.tuning);
        }
        let Some((dim, steps)) = piece else { return self.tiles(builder, block, sums, None) };
        in_pieces(builder, block.nest.extents[dim], steps, &mut |builder, first, count| {
            let nest = block.nest.window(builder, dim, first, count);
            let mut panels = block.panels.clone();
            panels.advance(builder, dim, first);
            self.tiles(builder, &Block { nest, panels, longest_piece: Some(steps), ..*block }, sums, None);
        });
    }

    /// Each tile starts from `start`, or else from what `sums` holds.
    fn tiles(&self, builder: &mut Builder<'_>, block: &Block, sums: &Access, start: Option<Value>) {
        let vector = Type::vector(&[self.plan.tile.lanes], self.contraction.element);
        let memory = sums.memory();
        self.each_tile(builder, block, &|builder, site| {
            let mut places = Vec::new();
            for &row in site.rows {
                let mut place = sums.clone();
                place.advance(builder, self.plan.column, site.first_column);
                if let Some(&dim) = self.plan.row_loops.last() {
                    place.advance(builder, dim, row);
                }
                places.extend(vector_offsets(builder, place.offset, self.plan.tile));
            }
            let starts = places
                .iter()
                .map(|&at| match start {
                    Some(value) => builder.broadcast(value, vector),
                    None => builder.vector_load(memory, &[at], vector),
                })
                .collect();
            for (sum, at) in (site.accumulate)(builder, starts).into_iter().zip(places) {
                builder.vector_store(sum, memory, &[at]);
            }
        });
    }

    pub fn each_tile(&self, builder: &mut Builder<'_>, block: &Block, body: &dyn Fn(&mut Builder<'_>, TileSite<'_>)) {
        let converted = match self.plan.dot {
            _ if self.plan.converts_panels => Some(self.convert_panels(builder, block)),
            Some(dot) => {
                let (mut panels, terms) = (block.panels.clone(), builder.index(dot.step.terms));
                panels.inputs[0].access.stretch(builder, dot.dim, terms);
                Some(Block { nest: self.in_steps(builder, &block.nest), panels, ..*block })
            }
            None => None,
        };
        let block = converted.as_ref().unwrap_or(block);
        let one = builder.index(1);
        let last_row = builder.subi(block.rows, one);
        in_pieces(builder, block.rows, self.plan.tile.rows, &mut |builder, first_row, row_count| {
            let rows: Vec<Value> = (0..self.plan.tile.rows)
                .map(|row| {
                    let row = builder.index(row);
                    let row = builder.addi(first_row, row);
                    builder.minsi(row, last_row)
                })
                .collect();
            let input = &block.nest.inputs[self.contraction.rows.input];
            let inputs: Vec<Input> = rows
                .iter()
                .map(|&row| Input { access: self.at_row(builder, block, &input.access, row), ..*input })
                .collect();
            in_pieces(
                builder,
                block.nest.extents[self.plan.column],
                self.plan.tile.width(),
                &mut |builder, first_column, column_count| {
                    let accumulate = &|builder: &mut Builder<'_>, sums| {
                        let panels = block.panels.skipping(builder, first_column, self.plan.tile.width());
                        let prefetched = self.prefetched(builder, block, panels.weights(), first_row, first_column);
                        let rows = inputs.clone();
                        let operands =
                            TileOperands { steps: &block.nest, rows, panels, columns: column_count, prefetched };
                        let sums = self.accumulate(builder, operands, sums);
                        self.corrected(builder, block, first_column, sums)
                    };
                    body(
                        builder,
                        TileSite { first_row, rows: &rows, row_count, first_column, column_count, accumulate },
                    );
                },
            );
        });
    }

    fn corrected(&self, builder: &mut Builder<'_>, block: &Block, first_column: Value, sums: Vec<Value>) -> Vec<Value> {
        let Some(corrections) = block.corrections else { return sums };
        let vector = builder.ty(sums[0]);
        let offsets = vector_offsets(builder, first_column, self.plan.tile);
        let add = |(&sum, &at): (&Value, &Value)| {
            let correction = builder.vector_load(corrections, &[at], vector);
            builder.addi(sum, correction)
        };
        sums.iter().zip(offsets.iter().cycle()).map(add).collect()
    }

    /// `access` moved to a row of the block.
    pub fn at_row(&self, builder: &mut Builder<'_>, block: &Block, access: &Access, row: Value) -> Access {
        let mut access = access.clone();
        let row = builder.addi(block.first_row, row);
        let mut dims = Vec::<usize>::new();
        let mut extents = Vec::new();
        // Loops that step evenly count as one, which saves a division.
        for &dim in &self.plan.row_loops {
            let mut extent = self.nest.extents[dim];
            if dims.pop_if(|outer| access.is_contiguous(builder, *outer, dim, extent)).is_some() {
                extent = product(builder, &[extent, extents.pop().expect("each loop has one")]);
            }
            dims.push(dim);
            extents.push(extent);
        }
        for (dim, index) in dims.into_iter().zip(delinearize(builder, row, &extents)) {
            access.advance(builder, dim, index);
        }
        access
    }

    /// The first tile of a block would wait for its panel to come from main memory. So each tile of
    /// the block before fetches a share of it, spread thinly over its steps.
    fn prefetched(
        &self,
        builder: &mut Builder<'_>,
        block: &Block,
        panel: &Access,
        first_row: Value,
        first_column: Value,
    ) -> Option<Access> {
        let summed = block.nest.dims(builder, true);
        let (&outer, inner) = summed.split_first()?;
        if self.plan.streams || self.plan.converts_panels || self.plan.dot.is_some() || self.tuning.saves_memory() {
            return None;
        }
        let is_static = self.plan.row_loops.iter().all(|&dim| self.nest.extent(builder, dim).is_some());
        let rows = if is_static { builder.index(self.plan.block_rows) } else { block.rows };
        let line = CACHE_LINE_BYTES / self.contraction.element_bytes();
        let [height, width, line] =
            [self.plan.tile.rows, self.plan.tile.width(), line].map(|value| builder.index(value));
        let tiles = ceil_div_value(builder, rows, height);
        let pace = ceil_div_value(builder, width, tiles);
        let mut ahead = panel.clone();
        let mut stride = builder.minsi(pace, line);
        for &dim in inner.iter().rev().chain([&outer]) {
            ahead.strides[dim] = stride;
            stride = builder.muli(stride, block.nest.extents[dim]);
        }
        let BlockPlan { tile, panel_width, block_columns, .. } = self.plan;
        let [tile_rows, tile_width, tiles_in_panel, group] =
            [tile.rows, tile.width(), panel_width / tile.width(), block_columns / panel_width]
                .map(|value| builder.index(value));
        let tiles_down = builder.divsi(first_row, tile_rows);
        let tiles_above = builder.muli(tiles_down, tiles_in_panel);
        let tiles_across = builder.divsi(first_column, tile_width);
        let tiles_beside = builder.remsi(tiles_across, tiles_in_panel);
        let number = builder.addi(tiles_above, tiles_beside);
        let share = builder.muli(number, stride);
        let next = if block_columns == panel_width {
            builder.muli(block.nest.extents[outer], panel.strides[outer])
        } else {
            builder.muli(self.panels.stride(), group)
        };
        let distance = builder.addi(next, share);
        ahead.offset = builder.addi(ahead.offset, distance);
        Some(ahead)
    }
}
