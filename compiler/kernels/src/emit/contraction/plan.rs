//! Chooses the register tile of a contraction, and the cache blocks that are its tasks. It emits nothing.

use mlirc_ir::{AffineExpr, Ir};

use super::convert::{can_convert_rows, has_few_gaps};
use crate::cost::{GUESSED_CONTRACTION_EXTENT, panel_bytes};
use crate::emit::nest::{Access, Nest};
use crate::emit::stages::Stages;
use crate::structure::{
    Contraction, Dot, Instruction, LEAST_DOT_ROWS, RowTerms, TermGroups, Tile, is_window_index, static_product,
};
use crate::{Tuning, ceil_div};

const MOST_BLOCK_ROWS: i64 = 200;
/// Each block converts its panels anew, so there are fewer.
const MOST_CONVERTING_BLOCK_ROWS: i64 = 520;
/// Up to so many rows are taken one at a time, if their number is known only at run time.
const MOST_THIN_ROWS: i64 = 3;
/// Up to so many tiles that share a panel each widen it in registers.
const MOST_WIDENING_TILES: i64 = 2;
const MOST_STREAMING_TILES: i64 = 2;
const LEAST_BLOCK_ROWS: i64 = 48;
/// Narrow panels are taken together up to this width, so that rows are fetched less often.
const BLOCK_WIDTH_BYTES: i64 = 256;
/// So many rows may leave the cache between one run of panels and the next, so more panels are taken together.
const MANY_ROWS: i64 = 600;
/// Enough tasks for a few threads to finish together.
const WANTED_TASKS: i64 = 4;

/// Where sums are kept until the epilogue.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SumStorage {
    /// There is no epilogue.
    InOutput,
    /// In scratch memory that holds a whole block.
    ByBlock,
    /// Each tile is finished at once.
    ByTile,
}

pub(super) struct BlockPlan {
    pub tile: Tile,
    /// A multiple of the tile's width.
    pub panel_width: i64,
    pub sums: SumStorage,
    /// The loop along which the vectors run.
    pub column: usize,
    /// Loops that count as one loop over rows.
    pub row_loops: Vec<usize>,
    /// If the outputs have gaps, as padded ones do: the rows between two, which the first row loop steps over.
    /// Tiles run on across the gaps, and a block is whole runs.
    pub run: Option<i64>,
    pub block_rows: i64,
    pub block_columns: i64,
    pub dot: Option<DotPlan>,
    /// If the weights were packed for a dot-product instruction.
    pub groups: Option<TermGroups>,
    /// Whether each task converts its panels first. Otherwise tiles do whatever is left, in registers.
    pub converts_panels: bool,
    pub converts_rows: bool,
    /// Whether so few tiles share a panel that they wait for memory.
    pub streams: bool,
}

/// The instruction that takes several terms at a step, and the loop that they are neighbours along.
#[derive(Clone, Copy)]
pub(super) struct DotPlan {
    pub step: Dot,
    pub rows: RowTerms,
    pub dim: usize,
}

impl DotPlan {
    /// Otherwise they are converted, or copied to where a last step may read past their end.
    fn reads_rows_in_place(self, ir: &Ir, nest: &Nest) -> bool {
        self.rows == RowTerms::Elements && nest.extent(ir, self.dim).is_some_and(|extent| extent % self.step.terms == 0)
    }
}

/// A contraction to be emitted.
pub(super) struct Product<'a> {
    pub stages: &'a Stages,
    pub contraction: Contraction,
    /// The first of `stages`.
    pub nest: Nest,
    /// In the loops of `nest`.
    pub epilogue: Nest,
    pub tuning: Tuning<'a>,
}

impl Product<'_> {
    /// If the rows are counted only at run time: their loops, and how many are too few for `plan`.
    pub fn thin_rows(&self, ir: &Ir, plan: &BlockPlan) -> Option<(Vec<usize>, i64)> {
        let op = &self.stages.ops[0];
        let slides = |&index: &AffineExpr| {
            is_window_index(index) && (0..op.loops()).any(|dim| !op.reductions[dim] && index.uses_dim(dim))
        };
        let is_plain_panel = self.stages.packed.is_some() && self.contraction.panel.ops.is_empty();
        let most = if is_plain_panel { 1 } else { MOST_THIN_ROWS };
        let loops = loops_of_rows_alone(ir, &self.nest, &self.contraction, plan.column);
        let known: Vec<i64> = loops.iter().filter_map(|&dim| self.nest.extent(ir, dim)).collect();
        let may_be_thin = known.len() < loops.len() && static_product(known).is_some_and(|rows| rows <= most);
        (may_be_thin && !op.maps[self.contraction.rows.input].results.iter().any(slides)).then_some((loops, most))
    }

    fn dot(&self, ir: &Ir, groups: Option<TermGroups>, rows: i64) -> Option<DotPlan> {
        let Product { contraction, nest, .. } = self;
        let (step, terms) = Dot::choose(ir, contraction, self.tuning.target, groups.map(|groups| groups.terms))?;
        let summed = nest.dims(ir, true);
        let is_along_memory = |&dim: &usize| {
            nest.inputs[contraction.rows.input].access.stride(ir, dim) == Some(1)
                && match groups {
                    Some(groups) => groups.dim == dim,
                    None => nest.extent(ir, dim).is_none_or(|extent| extent >= step.terms),
                }
        };
        let dim = summed.iter().copied().filter(is_along_memory).max_by_key(|&dim| iterations(ir, nest, &[dim]))?;
        let plan = DotPlan { step, rows: terms, dim };
        let may_convert = || {
            can_convert_rows(ir, nest, &contraction.rows)
                && (groups.is_some() || (rows >= LEAST_DOT_ROWS && has_few_gaps(ir, nest, &contraction.rows)))
        };
        let suits = contraction.panel.is_lanewise(ir)
            && ((plan.reads_rows_in_place(ir, nest) && (groups.is_some() || rows >= LEAST_DOT_ROWS)) || may_convert())
            && summed[1..].iter().all(|&dim| nest.extent(ir, dim).is_some());
        suits.then_some(plan)
    }

    fn tile(&self, rows: i64, columns: i64, width: Option<i64>, dot: Option<Dot>) -> Option<Tile> {
        let scalar = dot.and_then(|dot| dot.scalar_tile(rows));
        let lanes = scalar.map_or(self.contraction.lanes(self.tuning), |tile| tile.lanes);
        if lanes == 1 || width.is_some_and(|width| width % lanes != 0) {
            return None;
        }
        let mut tile =
            scalar.unwrap_or_else(|| Tile::choose(rows, columns, self.contraction.element, width, self.tuning));
        if dot.is_some_and(|dot| matches!(dot.instruction, Instruction::Blocks(_))) && tile.rows > 1 {
            // Rows go in pairs, which take two registers, and a step of the panel fills two for each vector.
            let room = (i64::from(self.tuning.target.vector_registers) - 2) / tile.vectors - 2;
            tile.rows = tile.rows.min(room).max(2) / 2 * 2;
        }
        Some(tile)
    }

    /// The best plan for `assumed_rows`, or else for all. `None` if the tiles cannot read a packed operand.
    pub fn plan(&self, ir: &Ir, assumed_rows: Option<i64>) -> Option<BlockPlan> {
        let Product { stages, contraction, nest, epilogue, .. } = self;
        let tuning = self.tuning;
        let packing = stages.packed.as_ref().map(|packed| &packed.packing);
        let column = match packing {
            Some(packing) => packing.column,
            None => {
                contraction.panel_loops(&stages.ops[0]).into_iter().max_by_key(|&dim| iterations(ir, nest, &[dim]))?
            }
        };
        let groups = packing.and_then(|packing| packing.groups);
        let group_terms = groups.map_or(1, |groups| groups.terms);
        let is_contiguous = nest.inputs[contraction.panel.input].access.stride(ir, column) == Some(group_terms);
        if packing.is_some() && !(contraction.panel.is_lanewise(ir) && is_contiguous) {
            return None;
        }

        let short_sum = short_sum(ir, nest, epilogue, column, group_terms.min(4), tuning);
        let candidates = loops_of_rows_alone(ir, nest, contraction, column);
        let RowLoops { loops: row_loops, run } = match short_sum {
            Some(_) => RowLoops { loops: candidates, run: None },
            None => flat_row_loops(ir, nest, epilogue, &candidates),
        };
        let rows = assumed_rows.unwrap_or_else(|| iterations(ir, nest, &row_loops));
        let columns = iterations(ir, nest, &[column]);
        let dot = self.dot(ir, groups, rows);
        let tile = self.tile(rows, columns, packing.map(|packing| packing.width), dot.map(|dot| dot.step))?;
        let panel_width = packing.map_or(tile.width(), |packing| packing.width);
        let is_narrow = packing.is_some() && !contraction.panel.ops.is_empty() && !tuning.saves_memory();
        let converts_panels = match dot {
            Some(dot) => groups.is_none() || dot.rows != RowTerms::Elements,
            None => groups.is_some() || (is_narrow && rows > MOST_WIDENING_TILES * tile.rows),
        };
        let reuses_rows = columns > tile.width() && !contraction.rows.ops.is_empty() && !tuning.saves_memory();
        let converts_rows = match dot {
            Some(dot) => !dot.reads_rows_in_place(ir, nest),
            None => {
                reuses_rows
                    && can_convert_rows(ir, nest, &contraction.rows)
                    && has_few_gaps(ir, nest, &contraction.rows)
            }
        };
        // Panels of unknown length are converted in pieces, of their outermost loop alone.
        if converts_panels && nest.dims(ir, true).iter().skip(1).any(|&dim| nest.extent(ir, dim).is_none()) {
            return None;
        }
        let streams =
            packing.is_some() && !converts_panels && !tuning.saves_memory() && rows <= MOST_STREAMING_TILES * tile.rows;

        let few_steps = if rows >= MANY_ROWS { short_sum } else { None };
        let block_columns = block_columns(columns, panel_width, contraction.element_bytes(), few_steps, tuning);
        let mut other_loops = nest.dims(ir, false);
        other_loops.retain(|dim| *dim != column && !row_loops.contains(dim));
        let tasks_of_each_block = iterations(ir, nest, &other_loops).saturating_mul(ceil_div(columns, block_columns));
        let most_rows = match short_sum {
            None if tuning.saves_memory() => tile.rows,
            _ if converts_panels => MOST_CONVERTING_BLOCK_ROWS,
            _ => MOST_BLOCK_ROWS,
        };
        let block_rows = block_rows(rows, most_rows, tile, run, tasks_of_each_block);

        let tiles_fit_output = run.is_none()
            && nest.outputs[0].access.stride(ir, column) == Some(1)
            && nest.extent(ir, column).is_some_and(|extent| extent % tile.width() == 0);
        let sums = if short_sum.is_some() {
            SumStorage::ByTile
        } else if stages.nests.len() == 1 && tiles_fit_output {
            SumStorage::InOutput
        } else {
            SumStorage::ByBlock
        };
        Some(BlockPlan {
            tile,
            panel_width,
            sums,
            column,
            row_loops,
            run,
            block_rows,
            block_columns,
            dot,
            groups,
            converts_panels,
            converts_rows,
            streams,
        })
    }
}

/// Of these loops together, with a guess for each dynamic one.
fn iterations(ir: &Ir, nest: &Nest, loops: &[usize]) -> i64 {
    loops.iter().map(|&dim| nest.extent(ir, dim).unwrap_or(GUESSED_CONTRACTION_EXTENT)).fold(1, i64::saturating_mul)
}

/// The parallel loops that move the row operand and not the panels.
pub(super) fn loops_of_rows_alone(ir: &Ir, nest: &Nest, contraction: &Contraction, column: usize) -> Vec<usize> {
    let rows = &nest.inputs[contraction.rows.input].access;
    let panel = &contraction.panel;
    // Weights with a stride of 0 stand still while their scales move.
    let moves_panels =
        |dim: usize| panel.scales.iter().chain([&panel.input]).any(|&at| nest.inputs[at].access.varies(ir, dim));
    let mut loops = nest.dims(ir, false);
    loops.retain(|&dim| dim != column && rows.varies(ir, dim) && !moves_panels(dim));
    loops
}

/// What is read or written once for each sum: its start, and the operands of the epilogue.
fn accesses_around_sum<'a>(nest: &'a Nest, epilogue: &'a Nest) -> impl Iterator<Item = &'a Access> {
    epilogue.accesses().chain([&nest.outputs[0].start.access])
}

struct RowLoops {
    loops: Vec<usize>,
    run: Option<i64>,
}

/// The last of `candidates`, and as many before it as step through every output and addend evenly. If that makes few
/// rows, one more loop joins them, and they are its runs.
fn flat_row_loops(ir: &Ir, nest: &Nest, epilogue: &Nest, candidates: &[usize]) -> RowLoops {
    let is_flat = |pair: &[usize]| {
        accesses_around_sum(nest, epilogue)
            .all(|access| access.is_contiguous(ir, pair[0], pair[1], nest.extents[pair[1]]))
    };
    let Some(uneven) = candidates.windows(2).rposition(|pair| !is_flat(pair)) else {
        return RowLoops { loops: candidates.to_vec(), run: None };
    };
    let flat = &candidates[uneven + 1..];
    let flat_rows = iterations(ir, nest, flat);
    if (1..=MOST_BLOCK_ROWS / 2).contains(&flat_rows) {
        RowLoops { loops: candidates[uneven..].to_vec(), run: Some(flat_rows) }
    } else {
        RowLoops { loops: flat.to_vec(), run: None }
    }
}

/// The number of steps, if the panels for all of them stay in the cache and tiles can go straight to the epilogue.
/// A lane of a panel holds `lane_terms` of them.
fn short_sum(ir: &Ir, nest: &Nest, epilogue: &Nest, column: usize, lane_terms: i64, tuning: Tuning<'_>) -> Option<i64> {
    let extents: Vec<i64> = nest.dims(ir, true).into_iter().map(|dim| nest.extent(ir, dim)).collect::<Option<_>>()?;
    let steps = ceil_div(static_product(extents)?, lane_terms);
    let runs_along = accesses_around_sum(nest, epilogue).all(|access| matches!(access.stride(ir, column), Some(0 | 1)));
    let stays_in_cache = tuning.saves_memory() || steps <= panel_bytes(tuning.target) / BLOCK_WIDTH_BYTES;
    (runs_along && stays_in_cache).then_some(steps)
}

/// Whole panels, of elements of `bytes`; more of them if they have only `few_steps`.
fn block_columns(columns: i64, panel_width: i64, bytes: i64, few_steps: Option<i64>, tuning: Tuning<'_>) -> i64 {
    let width_bytes = few_steps.map_or(0, |steps| panel_bytes(tuning.target) / 2 / steps.max(1)).max(BLOCK_WIDTH_BYTES);
    let panels = ceil_div(columns, panel_width);
    let blocks = ceil_div(panels, (width_bytes / (panel_width * bytes)).max(1));
    panel_width * ceil_div(panels, blocks)
}

/// Whole tiles or whole runs. The other loops make `others` tasks of each block.
fn block_rows(rows: i64, most_rows: i64, tile: Tile, run: Option<i64>, others: i64) -> i64 {
    let row_blocks = ceil_div(rows, most_rows).max(ceil_div(WANTED_TASKS, others).min(rows / LEAST_BLOCK_ROWS));
    let even_rows = ceil_div(rows, row_blocks);
    match run {
        None => ceil_div(even_rows, tile.rows) * tile.rows,
        Some(run) => {
            let most = ceil_div(even_rows, run);
            let tiles = |block: i64| ceil_div(block, tile.rows);
            let blocks = (ceil_div(most, 2)..=most).rev().map(|runs| runs * run);
            blocks
                .min_by_key(|&block| rows / block * tiles(block) + tiles(rows % block))
                .expect("a range up to `most` holds it")
        }
    }
}
