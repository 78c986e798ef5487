//! To be written.

use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[];
