//! From tensors to buffers that are freed: analyse, rewrite, hoist and free. See `docs/bufferization.md`.

mod analyze;
mod buffers;
mod calls;
mod constants;
mod free;
mod hoist;
mod layouts;
mod outline;
mod owners;
mod prepare;
mod rewrite;
mod until_return;
mod workspace;

pub(crate) use buffers::{Owner, duplicate};

use crate::pipeline::Pass;

pub const BUFFERIZE: &[Pass] = &[
    Pass { name: "prepare-buffers", from_level: 0, run: prepare::prepare },
    Pass { name: "analyze-buffers", from_level: 0, run: analyze::insert_copies },
    Pass { name: "bufferize", from_level: 0, run: rewrite::bufferize },
];

pub const HOIST: &[Pass] = &[Pass { name: "hoist-buffers", from_level: 0, run: hoist::hoist_buffers }];

pub const FREE: &[Pass] = &[Pass { name: "free-buffers", from_level: 0, run: free::free_buffers }];
