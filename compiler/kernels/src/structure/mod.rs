//! What a structured op is. Fusion and the emitters ask here, so they agree. Nothing here changes the IR.

mod body;
mod combiner;
mod contraction;
mod indexing;
mod packing;
mod tile;

pub(crate) use body::{is_lane_type, slice_of};
pub(crate) use combiner::Combiner;
pub(crate) use contraction::Contraction;
pub(crate) use indexing::{fill_value, is_broadcast, is_regular};
pub(crate) use packing::Packing;
pub(crate) use tile::{Tile, UNKNOWN_LENGTH};

/// The most terms of a sum that counts as short.
pub(crate) const LARGEST_WINDOW: i64 = 64;
