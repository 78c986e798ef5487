//! Rewrites the rarer ops on tensors in terms of common ones: where possible as `linalg.generic`,
//! which fusion sees through.

mod build;

pub(crate) use build::{add, fill};

use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[];
