//! To be written.

use crate::pipeline::Pass;

pub const BEFORE: &[Pass] = &[];
pub const AFTER: &[Pass] = &[];
