//! To be written.

use crate::pipeline::Pass;

pub const GENERALIZE: &[Pass] = &[];
pub const FUSE: &[Pass] = &[];
pub const LOWER: &[Pass] = &[];
pub const MATH: &[Pass] = &[];
