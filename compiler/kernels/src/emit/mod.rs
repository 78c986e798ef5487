//! Kernels on buffers: outlined, then tiled, vectorised and threaded.

mod buffer;
pub(crate) mod contraction;
mod copies;
mod lower;
pub(crate) mod nest;
mod outline;
mod place;
mod plain;
mod rows;
pub(crate) mod stages;

pub use copies::copies_to_kernels;
pub use lower::lower_kernels;
pub use outline::outline_kernels;
