//! From structured control flow to blocks: threads, tasks, flattening, and errors as edges and statuses.

mod buffer_ops;
mod dispatch;
mod error_edges;
mod fallible;
mod flatten;
mod handles;
mod held_handles;
mod modules;
mod outline;
mod parallel;
mod status;
mod tasks;
mod work;

pub(crate) use fallible::{Fallible, Source};
pub(crate) use flatten::HOT;
pub use flatten::flatten_regions;
use outline::Outliner;
pub(crate) use parallel::ITERATION_WORK;
pub(crate) use work::saturating_product;

use crate::pipeline::Pass;

pub const OUTLINE: &[Pass] = &[
    // From here on there is one symbol table to add functions to.
    Pass { name: "merge-modules", from_level: 0, run: modules::merge_modules },
    Pass { name: "expand-buffer-ops", from_level: 0, run: buffer_ops::expand_buffer_ops },
    Pass { name: "outline-tasks", from_level: 0, run: tasks::outline_tasks },
    Pass { name: "lower-parallel-loops", from_level: 0, run: parallel::lower_parallel_loops },
];

pub const FLATTEN: &[Pass] = &[
    Pass { name: "flatten-regions", from_level: 0, run: |ir, root, _| flatten_regions(ir, root) },
    Pass { name: "add-error-edges", from_level: 0, run: error_edges::add_error_edges },
    Pass { name: "count-task-references", from_level: 0, run: handles::count_references },
];

/// Runs once buffers are freed, because it hides which results exist on which edge.
pub const ERRORS_TO_STATUS: Pass = Pass { name: "errors-to-status", from_level: 0, run: status::errors_to_status };
