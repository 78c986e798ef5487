//! The shape of a register tile: the block of a contraction's output that stays in registers while its sum runs.
//!
//! Each step loads `vectors` vectors of a panel and broadcasts `rows` elements, for `rows * vectors` multiply-adds.

use mlirc_ir::Type;

use super::bytes_of;
use crate::{Tuning, ceil_div};

/// Each row takes a general register for its address.
const MOST_ROWS: i64 = 8;
const MOST_VECTORS: i64 = 4;
/// Independent sums that keep two FMA units with a latency of four cycles busy.
pub(crate) const SUMS_IN_FLIGHT: i64 = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    pub rows: i64,
    pub vectors: i64,
    pub lanes: i64,
}

impl Tile {
    /// The shape that takes the least time on `rows` by `columns`, padding included.
    ///
    /// Panels that are packed already may be for a CPU with wider vectors, so a tile takes an equal part of one.
    pub fn choose(rows: i64, columns: i64, element: Type, panel_width: Option<i64>, tuning: Tuning<'_>) -> Tile {
        let lanes = tuning.lanes(8 * bytes_of(element) as u32);
        // Beside the sums and one row of the panel: the broadcast element, and without FMA a product.
        let spare = if tuning.fuses(element) { 1 } else { 2 };
        let fits = |tile: &Tile| {
            tile.rows == 1 || (tile.rows + 1) * tile.vectors + spare <= tuning.target.vector_registers.into()
        };
        // Many cores with such vectors, Zen 2 and Haswell among them, have a latency of five.
        let in_flight = if tuning.target.vector_bits == 256 { SUMS_IN_FLIGHT + 2 } else { SUMS_IN_FLIGHT };
        let time = |tile: &Tile| {
            let sums = tile.rows * tile.vectors;
            let loads = tile.rows + tile.vectors;
            // A panel streams from the second-level cache, so few rows leave it waiting.
            let step = sums.max(in_flight).max(4 * tile.vectors) as f64 + 0.15 * loads as f64 + 0.3;
            step * ceil_div(rows, tile.rows) as f64 * ceil_div(columns, tile.width()) as f64
        };
        // A single row reads a panel in one pass.
        let most_vectors = if rows == 1 && panel_width.is_some() { SUMS_IN_FLIGHT } else { MOST_VECTORS };
        let widths =
            (1..=most_vectors).filter(|vectors| panel_width.is_none_or(|width| width % (vectors * lanes) == 0));
        let shapes = widths.flat_map(|vectors| (1..=MOST_ROWS).map(move |rows| Tile { rows, vectors, lanes }));
        shapes.filter(fits).min_by(|a, b| time(a).total_cmp(&time(b))).expect("one row always fits")
    }

    pub fn width(self) -> i64 {
        self.vectors * self.lanes
    }
}
