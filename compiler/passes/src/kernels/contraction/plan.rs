//! Chooses the tile of a contraction, and the blocks that are its tasks.

use mlirc_ir::Builder;

use super::Contraction;
use super::blocks::{Blocks, Sums};
use super::packing::pack;
use super::tile::{Tile, UNKNOWN_LENGTH};
use crate::kernels::nest::{Input, Nest};
use crate::kernels::stages::Stages;
use crate::kernels::{Tuning, ceil_div};

const MOST_BLOCK_ROWS: i64 = 200;
const LEAST_BLOCK_ROWS: i64 = 48;
/// Narrow panels are taken together up to this width, so that rows are fetched less often.
const BLOCK_WIDTH_BYTES: i64 = 256;
/// So many rows may leave the cache between one run of panels and the next, so more panels are taken together.
const MANY_ROWS: i64 = 600;
/// Enough tasks for a few threads to finish together.
const WANTED_TASKS: i64 = 4;

pub(in crate::kernels) fn emit(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    let contraction = Contraction::of(builder, stages.ops.first().filter(|_| stages.rows == 0)?, tuning)?;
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
    let steps =
        nest.dims(builder, true).into_iter().try_fold(1i64, |all, dim| all.checked_mul(nest.extent(builder, dim)?));
    let panel_bytes = tuning.target.l2_bytes as i64 / 3;
    let is_by_tile = steps.is_some_and(|steps| steps <= panel_bytes / BLOCK_WIDTH_BYTES)
        && epilogue
            .accesses()
            .chain([&nest.outputs[0].start.access])
            .all(|access| matches!(access.stride(builder, column), Some(0 | 1)));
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
    let width_bytes = match steps {
        Some(steps) if is_by_tile && rows >= MANY_ROWS => BLOCK_WIDTH_BYTES.max(panel_bytes / 2 / steps.max(1)),
        _ => BLOCK_WIDTH_BYTES,
    };
    let panel_count = ceil_div(columns, tile.width());
    let column_blocks = ceil_div(panel_count, (width_bytes / (tile.width() * bytes)).max(1));
    let block_columns = tile.width() * ceil_div(panel_count, column_blocks);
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
        && !is_by_tile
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
        Some(packing) => packing.panels(&nest.inputs[contraction.panel.input].access)?,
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
