//! Rewrites the ops, types and regions that core IR lacks into those that it has.

mod affine;
mod atomics;
mod buffer_ops;
mod complex;
mod empty_integers;
mod error_edges;
mod flatten;
mod handles;
mod held_handles;
mod modules;
mod parallel;
mod parts;
mod retype;
mod small_floats;
mod tasks;
mod teams;
mod thunks;
mod vectors;

pub use affine::lower_affine;
pub use atomics::expand_narrow_atomics;
pub use buffer_ops::expand_buffer_ops;
pub use complex::lower_complex;
pub use empty_integers::widen_empty_integers;
pub use error_edges::add_error_edges;
pub use flatten::flatten_regions;
pub use handles::count_references;
pub use modules::{complete_declarations, hide_namesakes, merge_modules};
pub use parallel::lower_parallel_loops;
pub use small_floats::emulate_small_floats;
pub use tasks::outline_tasks;
pub use teams::{await_tasks_on_errors, outline_teams};
pub use thunks::add_thunks;
pub use vectors::{fix_vscale, lower_vectors, remove_type_casts, unmask};
