//! Cuts a contraction into tasks, each a block of rows by a few panels.
//!
//! A task sums its block into scratch memory, tile by tile, while its panels stay in the second-level
//! cache. The epilogue then reads the block and writes the outputs in whatever layout they have.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Type, Value};

use super::Contraction;
use super::packing::{Panels, pack};
use super::tile::{Tile, TileOperands, UNKNOWN_LENGTH, accumulate, vector_offsets};
use crate::kernels::buffer::Buffer;
use crate::kernels::nest::{
    Access, Input, Nest, Source, ceil_div_value, delinearize, in_pieces, piece_length, product,
};
use crate::kernels::stages::Stages;
use crate::kernels::{CACHE_LINE_BYTES, Tuning, ceil_div};

const MOST_BLOCK_ROWS: i64 = 200;
const LEAST_BLOCK_ROWS: i64 = 48;
/// Narrow panels are taken together up to this width, so that rows are fetched less often.
const BLOCK_WIDTH_BYTES: i64 = 256;
/// Enough tasks for a few threads to finish together.
const WANTED_TASKS: i64 = 4;
/// Multiply-adds that pay for waking the pool.
const THREADED_WORK: i64 = 1 << 20;

struct Blocks<'a> {
    contraction: Contraction,
    tuning: Tuning<'a>,
    tile: Tile,
    nest: Nest,
    /// In the loops of `nest`; it reads the product as a `Source::Temporary`.
    epilogue: Nest,
    /// Without an epilogue, sums may be kept in the output itself.
    in_place: bool,
    panels: Panels,
    column: usize,
    /// Loops that count as one loop over rows.
    row_loops: Vec<usize>,
    /// If the outputs have gaps, as padded ones do: the rows between two, which the first row loop steps over.
    /// Tiles run on across the gaps, and a block is whole runs.
    run: Option<i64>,
    block_rows: i64,
    block_columns: i64,
}

pub(in crate::kernels) fn emit(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    let contraction = Contraction::of(builder, stages.ops.first().filter(|_| stages.rows == 0)?, tuning)?;
    if stages.nests.iter().any(Nest::has_border) {
        return None;
    }
    let (mut nest, mut epilogue) = (stages.nests[0].clone(), epilogue_of(builder, &stages, contraction.element)?);
    if stages.packing.is_none() {
        coalesce_together(builder, &mut nest, &mut epilogue);
    }
    let own_loops = |own: usize, other: usize| -> Vec<usize> {
        let moves = |input: usize, dim| nest.inputs[input].access.varies(builder, dim);
        nest.dims(builder, false).into_iter().filter(|&dim| moves(own, dim) && !moves(other, dim)).collect()
    };
    let length = |dim: usize| nest.extent(builder, dim).unwrap_or(UNKNOWN_LENGTH);
    let longest = contraction.panel_loops(&stages.ops[0]).into_iter().max_by_key(|&dim| length(dim));
    let column = stages.packing.as_ref().map(|packing| packing.dim).or(longest)?;
    let mut outer_rows = own_loops(contraction.rows.input, contraction.panel.input);
    outer_rows.retain(|&dim| dim != column);
    let mut row_loops = split_off_flat(builder, &nest, &epilogue, &mut outer_rows);
    let flat_length = row_loops.iter().map(|&dim| length(dim)).fold(1, i64::saturating_mul);
    let run = outer_rows.last().filter(|_| (1..=MOST_BLOCK_ROWS / 2).contains(&flat_length)).map(|&dim| {
        row_loops.insert(0, dim);
        flat_length
    });
    let (rows, columns) = (row_loops.iter().map(|&dim| length(dim)).fold(1, i64::saturating_mul), length(column));
    let lanes = contraction.lanes(tuning);
    let packing = stages.packing.as_ref();
    if packing.is_some_and(|packing| {
        packing.width % lanes != 0
            || !contraction.panel.ops.is_empty()
            || nest.inputs[contraction.panel.input].access.stride(builder, column) != Some(1)
    }) {
        return None;
    }
    let tile = Tile::choose(rows, columns, lanes, packing.map(|packing| packing.width), tuning);
    let bytes = i64::from(contraction.element.bits()? / 8);
    let block_columns =
        tile.width() * (BLOCK_WIDTH_BYTES / (tile.width() * bytes)).clamp(1, ceil_div(columns, tile.width()));
    let others = nest
        .dims(builder, false)
        .into_iter()
        .filter(|dim| *dim != column && !row_loops.contains(dim))
        .map(length)
        .fold(ceil_div(columns, block_columns), i64::saturating_mul);
    let row_blocks = ceil_div(rows, MOST_BLOCK_ROWS).max(ceil_div(WANTED_TASKS, others).min(rows / LEAST_BLOCK_ROWS));
    let even_rows = ceil_div(rows, row_blocks);
    let block_rows = match run {
        None => ceil_div(even_rows, tile.rows) * tile.rows,
        Some(run) => {
            let (most, tiles) = (ceil_div(even_rows, run), |block: i64| ceil_div(block, tile.rows));
            let blocks = (ceil_div(most, 2)..=most).rev().map(|runs| runs * run);
            blocks.min_by_key(|&block| rows / block * tiles(block) + tiles(rows % block)).unwrap_or(run)
        }
    };
    let in_place = stages.nests.len() == 1
        && run.is_none()
        && nest.outputs[0].access.stride(builder, column) == Some(1)
        && nest.extent(builder, column).is_some_and(|extent| extent % tile.width() == 0);
    let panels = match packing {
        Some(packing) => packing.panels(&nest.inputs[contraction.panel.input].access)?,
        None => pack(builder, &nest, &contraction, column, tile.width(), tuning),
    };
    let threaded = Blocks {
        contraction,
        tuning,
        tile,
        nest,
        epilogue,
        in_place,
        panels,
        column,
        row_loops,
        run,
        block_rows,
        block_columns,
    }
    .emit(builder);
    let when = if packing.is_some() { "compile" } else { "run" };
    Some(format!(
        "register tiles of {}x{}, packed at {when} time; {}",
        tile.rows,
        tile.width(),
        if threaded { "threaded" } else { "too small for threads" }
    ))
}

/// The second stage in the loops of the first; without one, a copy to the output.
fn epilogue_of(builder: &mut Builder<'_>, stages: &Stages, element: Type) -> Option<Nest> {
    let (nest, one) = (&stages.nests[0], builder.index(1));
    let extents =
        nest.extents.iter().zip(&nest.reductions).map(|(&extent, &summed)| if summed { one } else { extent }).collect();
    let Some(second) = stages.nests.get(1) else {
        let product = Access::fixed(builder, Source::Temporary(0), nest.extents.len());
        return Some(Nest::copy(builder, extents, product, nest.outputs[0].access.clone(), element));
    };
    let (mut epilogue, zero) =
        (Nest { extents, reductions: vec![false; nest.extents.len()], ..second.clone() }, builder.index(0));
    let order = &stages.ops[0].output_maps()[0].results;
    for access in epilogue.accesses_mut() {
        let is_product = matches!(access.source, Source::Temporary(_));
        let stride = |dim| {
            order
                .iter()
                .position(|index| index.as_dim() == Some(dim))
                .filter(|_| !is_product)
                .map_or(zero, |at| access.strides[at])
        };
        access.strides = (0..nest.extents.len()).map(stride).collect();
    }
    (stages.nests.len() == 2).then_some(epilogue)
}

fn coalesce_together(builder: &mut Builder<'_>, nest: &mut Nest, epilogue: &mut Nest) {
    let mut both = nest.clone();
    both.inputs
        .extend(epilogue.accesses().map(|access| Input { value: nest.outputs[0].yielded, access: access.clone() }));
    both.coalesce(builder, false);
    for dim in (0..nest.extents.len()).filter(|&dim| !both.reductions[dim]) {
        (nest.extents[dim], epilogue.extents[dim]) = (both.extents[dim], both.extents[dim]);
    }
}

/// Takes the last of `dims`, and as many before it as step through every output and addend evenly.
fn split_off_flat(builder: &Builder<'_>, nest: &Nest, epilogue: &Nest, dims: &mut Vec<usize>) -> Vec<usize> {
    let is_flat = |pair: &[usize]| {
        epilogue
            .accesses()
            .chain([&nest.outputs[0].start.access])
            .all(|access| access.is_contiguous(builder, pair[0], pair[1], nest.extents[pair[1]]))
    };
    let start = dims.windows(2).rposition(|pair| !is_flat(pair)).map_or(0, |at| at + 1);
    dims.split_off(start)
}

/// One task's part of the loops.
struct Block {
    nest: Nest,
    first_row: Value,
    rows: Value,
    panel: Access,
    sums: Access,
}

impl Blocks<'_> {
    fn row_extents(&self) -> Vec<Value> {
        self.row_loops.iter().map(|&dim| self.nest.extents[dim]).collect()
    }

    /// Returns whether the tasks go to the pool.
    fn emit(&self, builder: &mut Builder<'_>) -> bool {
        let outer = self
            .nest
            .dims(builder, false)
            .into_iter()
            .filter(|dim| *dim != self.column && !self.row_loops.contains(dim));
        // Tasks that share panels are neighbours.
        let (batch, repeats): (Vec<usize>, Vec<usize>) =
            outer.partition(|&dim| self.panels.access.varies(builder, dim));
        let [zero, one, block_rows, block_columns] =
            [0, 1, self.block_rows, self.block_columns].map(|value| builder.index(value));
        let (rows, columns) = (product(builder, &self.row_extents()), self.nest.extents[self.column]);
        let (row_blocks, column_blocks) =
            (ceil_div_value(builder, rows, block_rows), ceil_div_value(builder, columns, block_columns));
        let extents = |dims: &[usize]| dims.iter().map(|&dim| self.nest.extents[dim]).collect::<Vec<_>>();
        let counts = [extents(&batch), vec![column_blocks], extents(&repeats), vec![row_blocks]].concat();
        let (tasks, work) = (product(builder, &counts), product(builder, &self.nest.extents));
        let task = |builder: &mut Builder<'_>, task: Value| {
            let mut position = delinearize(builder, task, &counts);
            let (column_block, row_block) = (position.remove(batch.len()), position.pop().unwrap_or(zero));
            let (first_row, first_column) =
                (builder.muli(row_block, block_rows), builder.muli(column_block, block_columns));
            let sizes = (
                piece_length(builder, rows, first_row, block_rows),
                piece_length(builder, columns, first_column, block_columns),
            );
            let fixed: Vec<(usize, Value)> = batch.iter().chain(&repeats).copied().zip(position).collect();
            self.task(builder, &fixed, (first_row, first_column), sizes);
        };
        let threaded = self.tuning.target.has_threads
            && builder.constant_int(tasks) != Some(1)
            && builder.constant_int(work).is_none_or(|work| work >= THREADED_WORK);
        if threaded {
            builder.threaded(zero, tasks, one, task);
        } else {
            builder.for_range(zero, tasks, one, task);
        }
        threaded
    }

    fn task(
        &self,
        builder: &mut Builder<'_>,
        fixed: &[(usize, Value)],
        (first_row, first_column): (Value, Value),
        (rows, columns): (Value, Value),
    ) {
        let narrow = |builder: &mut Builder<'_>, nest: &Nest| {
            let nest = fixed.iter().fold(nest.clone(), |nest, &(dim, index)| nest.at(builder, dim, index));
            nest.window(builder, self.column, first_column, columns)
        };
        let (nest, epilogue, one) = (narrow(builder, &self.nest), narrow(builder, &self.epilogue), builder.index(1));
        let mut epilogue = self.flat_rows(builder, &epilogue, first_row, rows);
        let mut panel = self.panels.access.clone();
        fixed.iter().for_each(|&(dim, index)| panel.advance(builder, dim, index));
        self.skip_panels(builder, &mut panel, first_column);
        let mut sums = epilogue.outputs[0].access.clone();
        if !self.in_place {
            let scratch = Buffer::scratch(builder, self.block_rows * self.block_columns, self.contraction.element);
            sums = Access::fixed(builder, Source::Memory(scratch), nest.extents.len());
            sums.strides[self.column] = one;
            if let Some(&row) = self.row_loops.last() {
                sums.strides[row] = builder.index(self.block_columns);
            }
            if let Some(run) = self.run {
                sums.strides[self.row_loops[0]] = builder.index(run * self.block_columns);
            }
        }
        let start = self.flat_rows(builder, &nest, first_row, rows).outputs[0].start.access.clone();
        let block = Block { nest, first_row, rows, panel, sums: sums.clone() };
        self.sum(builder, &block, start, &epilogue.extents);
        if !self.in_place {
            epilogue
                .accesses_mut()
                .filter(|access| matches!(access.source, Source::Temporary(_)))
                .for_each(|access| *access = sums.clone());
            epilogue.emit_serial(builder, self.tuning);
        }
    }

    fn skip_panels(&self, builder: &mut Builder<'_>, panel: &mut Access, columns: Value) {
        let width = builder.index(self.tile.width());
        let panels = builder.divsi(columns, width);
        let distance = builder.muli(panels, self.panels.stride);
        panel.offset = builder.addi(panel.offset, distance);
    }

    /// Lets the last row loop stand for all that are flat, over `count` rows from `first`.
    fn flat_rows(&self, builder: &mut Builder<'_>, nest: &Nest, first: Value, count: Value) -> Nest {
        let Some((&last, outer)) = self.row_loops.split_last() else { return nest.clone() };
        let (mut flat, outer) = match self.run {
            None => (nest.window(builder, last, first, count), outer),
            Some(run) => {
                let run = builder.index(run);
                let (first, count) = (builder.divsi(first, run), builder.divsi(count, run));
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

    /// A sum too long for its panels to stay in cache is taken in pieces of its outermost loop.
    fn sum(&self, builder: &mut Builder<'_>, block: &Block, start: Access, block_extents: &[Value]) {
        let (summed, bytes) =
            (block.nest.dims(builder, true), i64::from(self.contraction.element.bits().unwrap_or(64) / 8));
        let inner = summed
            .iter()
            .skip(1)
            .map(|&dim| block.nest.extent(builder, dim).unwrap_or(4))
            .fold(self.block_columns * bytes, i64::saturating_mul);
        let most_steps = (self.tuning.target.l2_bytes as i64 / 3 / inner).max(1);
        let piece = summed.first().and_then(|&dim| match block.nest.extent(builder, dim) {
            Some(extent) => (extent > most_steps)
                .then(|| (dim, (ceil_div(extent, ceil_div(extent, most_steps)) as u64).next_multiple_of(4) as i64)),
            None => Some((dim, most_steps)),
        });
        if let (Source::Scalar(value), None) = (start.source, piece) {
            return self.tiles(builder, block, Some(value));
        }
        if !self.in_place {
            // Tiles read whole panels, so the lanes past the last column need a value too.
            let (mut padded, zero) = (block_extents.to_vec(), builder.zero(self.contraction.element));
            padded[self.column] = builder.index(self.block_columns);
            if builder.constant_int(block_extents[self.column]) != Some(self.block_columns) {
                let zeros = Access::fixed(builder, Source::Scalar(zero), padded.len());
                Nest::copy(builder, padded, zeros, block.sums.clone(), self.contraction.element)
                    .emit_serial(builder, self.tuning);
            }
        }
        if start.source != block.sums.source {
            Nest::copy(builder, block_extents.to_vec(), start, block.sums.clone(), self.contraction.element)
                .emit_serial(builder, self.tuning);
        }
        let Some((dim, steps)) = piece else { return self.tiles(builder, block, None) };
        in_pieces(builder, block.nest.extents[dim], steps, &mut |builder, first, count| {
            let (nest, mut panel) = (block.nest.window(builder, dim, first, count), block.panel.clone());
            panel.advance(builder, dim, first);
            self.tiles(builder, &Block { nest, panel, sums: block.sums.clone(), ..*block }, None);
        });
    }

    /// Each tile starts from `start`, or else from what the block holds.
    fn tiles(&self, builder: &mut Builder<'_>, block: &Block, start: Option<Value>) {
        let (vector, one) = (Type::vector(&[self.tile.lanes], self.contraction.element), builder.index(1));
        let last_row = builder.subi(block.rows, one);
        in_pieces(builder, block.rows, self.tile.rows, &mut |builder, first, _| {
            // Past the end the last row is computed again, which needs no second kernel.
            let rows: Vec<Value> = (0..self.tile.rows)
                .map(|row| {
                    let row = builder.index(row);
                    let row = builder.addi(first, row);
                    builder.minsi(row, last_row)
                })
                .collect();
            let inputs: Vec<Input> = rows.iter().map(|&row| self.row_input(builder, block, row)).collect();
            in_pieces(builder, block.nest.extents[self.column], self.tile.width(), &mut |builder, column, _| {
                let (mut panel, mut places) = (block.panel.clone(), Vec::new());
                self.skip_panels(builder, &mut panel, column);
                for &row in &rows {
                    let mut place = block.sums.clone();
                    place.advance(builder, self.column, column);
                    if let Some(&dim) = self.row_loops.last() {
                        place.advance(builder, dim, row);
                    }
                    places.extend(vector_offsets(builder, place.offset, self.tile));
                }
                let memory = block.sums.memory();
                let sums = places
                    .iter()
                    .map(|&at| match start {
                        Some(value) => builder.broadcast(value, vector),
                        None => builder.vector_load(memory, &[at], vector),
                    })
                    .collect();
                let upcoming = self.upcoming(builder, block, &panel, first);
                let sums = accumulate(
                    builder,
                    &self.contraction,
                    self.tile,
                    TileOperands { steps: &block.nest, rows: inputs.clone(), panel, upcoming },
                    sums,
                    self.tuning,
                );
                for (sum, at) in sums.into_iter().zip(places) {
                    builder.vector_store(sum, memory, &[at]);
                }
            });
        });
    }

    fn row_input(&self, builder: &mut Builder<'_>, block: &Block, row: Value) -> Input {
        let (mut input, row) =
            (block.nest.inputs[self.contraction.rows.input].clone(), builder.addi(block.first_row, row));
        for (&dim, index) in self.row_loops.iter().zip(delinearize(builder, row, &self.row_extents())) {
            input.access.advance(builder, dim, index);
        }
        input
    }

    /// The first tile of a block would wait for its panel to come from main memory. So each tile of
    /// the block before fetches a share of it, spread thinly over its steps.
    fn upcoming(&self, builder: &mut Builder<'_>, block: &Block, panel: &Access, first_row: Value) -> Option<Access> {
        let summed = block.nest.dims(builder, true);
        let (&outer, inner) = summed.split_first()?;
        let tiles = ceil_div(self.block_rows, self.tile.rows);
        let line = CACHE_LINE_BYTES * 8 / i64::from(self.contraction.element.bits()?);
        let pace = ceil_div(self.tile.width(), tiles);
        if pace > line {
            return None;
        }
        let mut ahead = panel.clone();
        let mut stride = builder.index(pace);
        for &dim in inner.iter().rev().chain([&outer]) {
            ahead.strides[dim] = stride;
            stride = builder.muli(stride, block.nest.extents[dim]);
        }
        let [tile_rows, group] =
            [self.tile.rows, self.block_columns / self.tile.width()].map(|value| builder.index(value));
        let number = builder.divsi(first_row, tile_rows);
        let share = builder.muli(number, stride);
        let next = if self.block_columns == self.tile.width() {
            builder.muli(block.nest.extents[outer], panel.strides[outer])
        } else {
            builder.muli(self.panels.stride, group)
        };
        let distance = builder.addi(next, share);
        ahead.offset = builder.addi(ahead.offset, distance);
        Some(ahead)
    }
}
