//! Nests with an input that is contiguous along another loop than the output.
//!
//! Squares of such an input are transposed in registers into a small tile, which the body then reads.

use mlirc_dialects::Build;
use mlirc_ir::{Builder, Ir, Type, Value};
use mlirc_transform::shuffles::transposed;

use super::lanes::Lanes;
use super::loops::{each, in_pieces};
use super::plan::Plan;
use super::{Access, Nest, Source, is_lane_type, sweep};
use crate::Tuning;
use crate::emit::buffer::Buffer;

/// The tile's length along the output.
const TILE_LENGTH: i64 = 64;
/// Elements between rows from which they are fetched ahead.
const DISTANT_STRIDE: i64 = 256;
/// A square's side; it bounds the registers that a square takes.
const LARGEST_SIDE: i64 = 16;

/// A streamed output takes whole cache lines in any order, so then the tiles follow the rows of the input.
pub(super) fn follows_input(ir: &Ir, nest: &Nest, plan: Plan) -> bool {
    plan.across.is_some()
        && nest
            .streaming
            .is_some_and(|streaming| streaming.is_certain(ir) && streaming.has_even_rows(ir, nest, plan.dim))
}

pub(super) fn in_tiles(builder: &mut Builder<'_>, nest: &Nest, plan: Plan, across: usize, tuning: Tuning<'_>) {
    let side = plan.lanes.clamp(2, LARGEST_SIDE);
    let outer: Vec<usize> =
        sweep::output_order(builder, nest, Some(plan.dim)).into_iter().filter(|&dim| dim != across).collect();
    let (cuts, ahead) = match nest.streaming.filter(|_| follows_input(builder, nest, plan)) {
        Some(streaming) => ([(plan.dim, streaming.line.max(side)), (across, side)], (across, TILE_LENGTH)),
        None => ([(across, side), (plan.dim, TILE_LENGTH)], (plan.dim, TILE_LENGTH)),
    };
    each(builder, nest, &outer, &mut |builder, plane| {
        in_pieces(builder, plane.extents[cuts[0].0], cuts[0].1, &mut |builder, first, count| {
            let band = plane.window(builder, cuts[0].0, first, count);
            in_pieces(builder, band.extents[cuts[1].0], cuts[1].1, &mut |builder, first, count| {
                let mut tile = band.window(builder, cuts[1].0, first, count);
                let lengths = [plan.dim, across].map(|dim| (dim, tile.extents[dim]));
                for input in &mut tile.inputs {
                    let (access, element) = (&input.access, builder.ty(input.value));
                    let in_memory = matches!(access.source, Source::Memory(_)) && is_lane_type(element);
                    if in_memory
                        && access.stride(builder, across) == Some(1)
                        && !matches!(access.stride(builder, plan.dim), Some(0 | 1))
                    {
                        input.access = stage(builder, access, element, side, lengths, ahead);
                    }
                }
                sweep::along_output(builder, &tile, Plan { across: None, is_tile: true, ..plan }, tuning);
            });
        });
    });
}

/// Copies a tile to scratch memory, contiguous `along`, and returns the access to it. Both loops come with their lengths.
/// `ahead` is the loop along which later tiles lie, and how many steps to fetch ahead.
fn stage(
    builder: &mut Builder<'_>,
    from: &Access,
    element: Type,
    side: i64,
    [along, across]: [(usize, Value); 2],
    ahead: (usize, i64),
) -> Access {
    let (scratch, one) = (Buffer::scratch(builder, side * TILE_LENGTH, element), builder.index(1));
    let mut tile = Access::fixed(builder, Source::Memory(scratch), from.strides.len());
    (tile.strides[along.0], tile.strides[across.0]) = (one, builder.index(TILE_LENGTH));
    let lanes = Lanes {
        count: side,
        dim: across.0,
        active: Some(across.1).filter(|&count| builder.constant_int(count) != Some(side)),
    };
    // The processor does not prefetch such rows by itself.
    let strides_over_pages = from.stride(builder, along.0).is_none_or(|stride| stride >= DISTANT_STRIDE);
    in_pieces(builder, along.1, side, &mut |builder, first, count| {
        let (mut corner, mut target, last) = (from.clone(), tile.clone(), builder.subi(count, one));
        corner.advance(builder, along.0, first);
        target.advance(builder, along.0, first);
        // Past the end the last row is read again, into columns that nobody uses.
        let rows = (0..side).map(|row| {
            let (mut access, row) = (corner.clone(), builder.index(row));
            let row = builder.minsi(row, last);
            access.advance(builder, along.0, row);
            let row = lanes.read(builder, &access, element);
            if strides_over_pages {
                let steps = builder.index(ahead.1);
                access.advance(builder, ahead.0, steps);
                access.prefetch(builder);
            }
            row
        });
        let rows = rows.collect();
        for column in transposed(builder, rows) {
            Lanes { count: side, dim: along.0, active: None }.write(builder, &target, column);
            target.advance(builder, across.0, one);
        }
    });
    tile
}
