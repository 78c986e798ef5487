//! To be written.

use crate::pipeline::Pass;

pub const AFFINE: &[Pass] = &[];
pub const VECTORS: &[Pass] = &[];
