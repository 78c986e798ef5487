//! Chooses the tile of a contraction, and the blocks that are its tasks.

use mlirc_ir::{Builder, Ir};

use super::blocks::{Blocks, Sums, panel_room};
use super::packing::{Panels, pack};
use crate::emit::nest::{Input, Nest};
use crate::emit::stages::Stages;
use crate::structure::{Contraction, Tile, UNKNOWN_LENGTH};
use crate::{Tuning, ceil_div};

const MOST_BLOCK_ROWS: i64 = 200;
const LEAST_BLOCK_ROWS: i64 = 48;
/// Narrow panels are taken together up to this width, so that rows are fetched less often.
const BLOCK_WIDTH_BYTES: i64 = 256;
/// So many rows may leave the cache between one run of panels and the next, so more panels are taken together.
const MANY_ROWS: i64 = 600;
/// Enough tasks for a few threads to finish together.
const WANTED_TASKS: i64 = 4;

pub(crate) fn emit(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    let contraction = Contraction::of(builder, stages.ops.first()?, tuning)?;
    if stages.nests.iter().any(Nest::has_border) {
        return None;
    }
    let (mut nest, mut epilogue) = (stages.nests[0].clone(), stages.epilogue(builder)?);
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
    let bytes = i64::from(contraction.element.bits()? / 8);
    let short_sum = short_sum(builder, &nest, &epilogue, column, tuning);
    let is_by_tile = short_sum.is_some();
    let mut row_loops = if is_by_tile {
        std::mem::take(&mut outer_rows)
    } else {
        split_off_flat(builder, &nest, &epilogue, &mut outer_rows)
    };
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
    let block_columns = block_columns(columns, tile, bytes, short_sum.filter(|_| rows >= MANY_ROWS), tuning);
    let others = nest
        .dims(builder, false)
        .into_iter()
        .filter(|dim| *dim != column && !row_loops.contains(dim))
        .map(length)
        .fold(ceil_div(columns, block_columns), i64::saturating_mul);
    let block_rows = block_rows(rows, tile, run, others);
    let in_place = stages.nests.len() == 1
        && run.is_none()
        && nest.outputs[0].access.stride(builder, column) == Some(1)
        && nest.extent(builder, column).is_some_and(|extent| extent % tile.width() == 0);
    let sums = if is_by_tile {
        Sums::ByTile
    } else if in_place {
        Sums::InOutput
    } else {
        Sums::ByBlock
    };
    let panels = match packing {
        Some(packing) => {
            Panels { access: nest.inputs[contraction.panel.input].access.clone(), stride: packing.panel_stride? }
        }
        None => pack(builder, &nest, &contraction, column, tile.width(), tuning),
    };
    let threaded = Blocks {
        contraction,
        tuning,
        tile,
        nest,
        epilogue,
        sums,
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

/// The number of terms, if the panels for all of them stay in the cache and tiles can go straight to the epilogue.
fn short_sum(ir: &Ir, nest: &Nest, epilogue: &Nest, column: usize, tuning: Tuning<'_>) -> Option<i64> {
    let steps = nest.dims(ir, true).into_iter().try_fold(1i64, |all, dim| all.checked_mul(nest.extent(ir, dim)?))?;
    let mut accesses = epilogue.accesses().chain([&nest.outputs[0].start.access]);
    let runs_along = accesses.all(|access| matches!(access.stride(ir, column), Some(0 | 1)));
    (runs_along && steps <= panel_room(tuning) / BLOCK_WIDTH_BYTES).then_some(steps)
}

/// Whole panels, of elements of `bytes`; more of them if they have only `few_steps`.
fn block_columns(columns: i64, tile: Tile, bytes: i64, few_steps: Option<i64>, tuning: Tuning<'_>) -> i64 {
    let width_bytes = few_steps.map_or(0, |steps| panel_room(tuning) / 2 / steps.max(1)).max(BLOCK_WIDTH_BYTES);
    let panels = ceil_div(columns, tile.width());
    let blocks = ceil_div(panels, (width_bytes / (tile.width() * bytes)).max(1));
    tile.width() * ceil_div(panels, blocks)
}

/// Whole tiles or whole runs. The other loops make `others` tasks of each block.
fn block_rows(rows: i64, tile: Tile, run: Option<i64>, others: i64) -> i64 {
    let row_blocks = ceil_div(rows, MOST_BLOCK_ROWS).max(ceil_div(WANTED_TASKS, others).min(rows / LEAST_BLOCK_ROWS));
    let even_rows = ceil_div(rows, row_blocks);
    match run {
        None => ceil_div(even_rows, tile.rows) * tile.rows,
        Some(run) => {
            let (most, tiles) = (ceil_div(even_rows, run), |block: i64| ceil_div(block, tile.rows));
            let blocks = (ceil_div(most, 2)..=most).rev().map(|runs| runs * run);
            blocks.min_by_key(|&block| rows / block * tiles(block) + tiles(rows % block)).unwrap_or(run)
        }
    }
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
