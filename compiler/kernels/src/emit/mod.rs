//! Kernels on buffers: outlined, then tiled, vectorised and threaded.

mod attention;
mod buffer;
mod complex;
mod contraction;
mod copies;
mod few_filters;
mod high_halves;
mod instructions;
mod lookups;
mod lower;
mod nest;
mod outline;
mod place;
mod plain;
mod rows;
mod stages;
mod sums;
mod winograd;

pub use copies::copies_to_kernels;
pub use lower::lower_kernels;
pub use outline::outline_kernels;
