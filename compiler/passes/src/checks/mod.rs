//! Checks on the user's program, made before any pass changes it.

use mlirc_analysis::layout;

use crate::pipeline::Pass;

pub const PASSES: &[Pass] =
    &[Pass { name: "check-layout", from_level: 0, run: |ir, root, context| layout::check(ir, root, context.target) }];
