//! Rewrites ops that the core IR lacks into those that it has.

mod affine;
mod index;

use crate::pipeline::Pass;

pub const AFFINE: &[Pass] = &[
    Pass { name: "lower-affine", from_level: 0, run: affine::run },
    Pass { name: "lower-index", from_level: 0, run: index::run },
];
pub const VECTORS: &[Pass] = &[];
