//! Nests with an input that is contiguous along another loop than the output.
//!
//! Squares of such an input are transposed in registers into a small tile, which the body then reads.

use mlirc_dialects::Build;
use mlirc_ir::{Builder, Ir, Type, Value};
use mlirc_transform::shuffles::transposed;

use super::lanes::Lanes;
use super::loops::{for_each_point, in_pieces};
use super::plan::VectorPlan;
use super::unroll::output_order;
use super::{Access, Nest, Source, is_lane_type, sweep};
use crate::Tuning;
use crate::emit::buffer::Buffer;

/// The tile's length along the output.
const TILE_LENGTH: i64 = 64;
/// Elements between rows from which they are fetched ahead.
const DISTANT_STRIDE: i64 = 256;
/// A square's side; it bounds the registers that a square takes.
const LARGEST_SIDE: i64 = 16;

/// A loop that is strip-mined.
struct Strip {
    dim: usize,
    step: i64,
}

#[derive(Clone, Copy)]
struct TileSide {
    dim: usize,
    length: Value,
}

/// A streamed output takes whole cache lines in any order, so then the tiles follow the rows of the input.
pub(super) fn follows_input(ir: &Ir, nest: &Nest, plan: VectorPlan) -> bool {
    plan.across.is_some()
        && nest
            .streaming
            .is_some_and(|streaming| streaming.is_certain(ir) && streaming.has_even_rows(ir, nest, plan.dim))
}

pub(super) fn in_tiles(builder: &mut Builder<'_>, nest: &Nest, plan: VectorPlan, across: usize, tuning: Tuning<'_>) {
    let side = plan.lanes.clamp(2, LARGEST_SIDE);
    let outer: Vec<usize> =
        output_order(builder, nest, Some(plan.dim)).into_iter().filter(|&dim| dim != across).collect();
    let (bands, tiles) = match nest.streaming {
        Some(streaming) if follows_input(builder, nest, plan) => {
            (Strip { dim: plan.dim, step: streaming.line.max(side) }, Strip { dim: across, step: side })
        }
        _ => (Strip { dim: across, step: side }, Strip { dim: plan.dim, step: TILE_LENGTH }),
    };
    for_each_point(builder, nest, &outer, &mut |builder, plane| {
        in_pieces(builder, plane.extents[bands.dim], bands.step, &mut |builder, first, count| {
            let band = plane.window(builder, bands.dim, first, count);
            in_pieces(builder, band.extents[tiles.dim], tiles.step, &mut |builder, first, count| {
                let mut tile = band.window(builder, tiles.dim, first, count);
                let sides = [plan.dim, across].map(|dim| TileSide { dim, length: tile.extents[dim] });
                for input in &mut tile.inputs {
                    let access = &input.access;
                    let element = builder.ty(input.value);
                    let in_memory = matches!(access.source, Source::Memory(_)) && is_lane_type(element);
                    if in_memory
                        && access.stride(builder, across) == Some(1)
                        && !matches!(access.stride(builder, plan.dim), Some(0 | 1))
                    {
                        input.access = stage(builder, access, element, side, sides, tiles.dim);
                    }
                }
                sweep::along_output(builder, &tile, VectorPlan { across: None, is_tile: true, ..plan }, tuning);
            });
        });
    });
}

/// Copies a tile to scratch memory, contiguous `along`, and returns the access to it.
/// It prefetches along the loop `next_tiles`.
fn stage(
    builder: &mut Builder<'_>,
    from: &Access,
    element: Type,
    side: i64,
    [along, across]: [TileSide; 2],
    next_tiles: usize,
) -> Access {
    let scratch = Buffer::scratch(builder, side * TILE_LENGTH, element);
    let one = builder.index(1);
    let mut tile = Access::fixed(builder, Source::Memory(scratch), from.strides.len());
    (tile.strides[along.dim], tile.strides[across.dim]) = (one, builder.index(TILE_LENGTH));
    let lanes = Lanes {
        count: side,
        dim: across.dim,
        active: (builder.constant_int(across.length) != Some(side)).then_some(across.length),
    };
    // The processor does not prefetch such rows by itself.
    let strides_over_pages = from.stride(builder, along.dim).is_none_or(|stride| stride >= DISTANT_STRIDE);
    in_pieces(builder, along.length, side, &mut |builder, first, count| {
        let mut corner = from.clone();
        let mut target = tile.clone();
        let last = builder.subi(count, one);
        corner.advance(builder, along.dim, first);
        target.advance(builder, along.dim, first);
        // Past the end the last row is read again, into columns that nobody uses.
        let rows = (0..side).map(|row| {
            let mut access = corner.clone();
            let row = builder.index(row);
            let row = builder.minsi(row, last);
            access.advance(builder, along.dim, row);
            let row = lanes.read(builder, &access, element);
            if strides_over_pages {
                let steps = builder.index(TILE_LENGTH);
                access.advance(builder, next_tiles, steps);
                access.prefetch(builder);
            }
            row
        });
        let rows = rows.collect();
        for column in transposed(builder, rows) {
            Lanes { count: side, dim: along.dim, active: None }.write(builder, &target, column);
            target.advance(builder, across.dim, one);
        }
    });
    tile
}
