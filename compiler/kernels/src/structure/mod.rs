//! What a structured op is. Fusion and the emitters ask here, so they agree. Nothing here changes the IR.

mod attention;
mod body;
mod combiner;
mod contraction;
mod dot;
mod indexing;
mod packing;
mod tile;

pub(crate) use attention::AttentionOps;
pub(crate) use body::{backward_slice, bytes_of, is_lane_type, is_lanewise};
pub(crate) use combiner::Combiner;
pub(crate) use contraction::{Contraction, Factor, MOST_TINY_WORK};
pub(crate) use dot::{Dot, Instruction, LEAST_DOT_ROWS, RowTerms};
pub(crate) use indexing::{
    fill_value, has_window, innermost_loop, is_always_inside, is_broadcast, is_linear_map, is_regular,
    is_regular_with_complex, is_regular_with_gathers, is_window_index, is_window_loop, static_product,
};
pub(crate) use packing::{Packing, TermGroups};
pub(crate) use tile::{SUMS_IN_FLIGHT, Tile};

/// The most terms of a sum that counts as short.
pub(crate) const LARGEST_WINDOW: i64 = 64;
