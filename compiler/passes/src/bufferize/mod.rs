//! To be written.

use crate::pipeline::Pass;

pub const BUFFERIZE: &[Pass] = &[];
pub const HOIST: &[Pass] = &[];
pub const FREE: &[Pass] = &[];
