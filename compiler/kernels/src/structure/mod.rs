//! What a structured op is. Fusion and the emitters ask here, so they agree. Nothing here changes the IR.

mod body;
mod combiner;

pub(crate) use body::{is_lane_type, slice_of};
pub(crate) use combiner::Combiner;

/// The most terms of a sum that counts as short.
pub(crate) const LARGEST_WINDOW: i64 = 64;
