//! To be written.

use crate::pipeline::Pass;

pub const OUTLINE: &[Pass] = &[];
pub const FLATTEN: &[Pass] = &[];
