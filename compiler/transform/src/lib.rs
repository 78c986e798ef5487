//! The toolkit that passes share: their context, the conversion driver, simplifications, outlining and builders.
//!
//! Internal to mlirc: this API may change in any release.

pub mod buffers;
mod context;
pub mod conversion;
pub mod formula;
pub mod index;
pub mod link;
pub mod outline;
pub mod overlap;
pub mod shuffles;
pub mod simplify;
pub mod sizes;
pub mod tensors;

pub use context::{Checks, Context, FloatMode, Options};
