//! The conversion driver and the passes, by stage. [`pipeline`] lists them in order.
//!
//! Internal to mlirc: this API may change in any release.

pub mod boundary;
pub mod bufferize;
pub mod checks;
mod context;
pub mod control;
pub mod conversion;
pub mod expand;
pub mod kernels;
mod linking;
pub mod loops;
pub mod pipeline;
mod shuffles;
pub mod simplify;
pub mod tensors;
pub mod to_core;

pub use context::{Checks, Context, FloatMode, Options};
