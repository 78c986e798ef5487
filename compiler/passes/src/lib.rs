//! The passes, by stage. [`pipeline`] lists them in order. No folder here uses another.
//!
//! Internal to mlirc: this API may change in any release.

pub mod boundary;
mod bufferize;
mod checks;
mod import;
mod lower;
pub mod pipeline;
mod to_core;

pub use mlirc_transform::buffers::ARENA_BYTES_SUFFIX;
pub use mlirc_transform::{Checks, Context, FloatMode, Options};
