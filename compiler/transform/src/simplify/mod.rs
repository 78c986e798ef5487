//! Cheap clean-ups that keep the meaning of any program. They know control flow only through its two
//! interfaces, so an op that implements them needs no change here.

mod cse;
mod dce;
mod dead_arguments;
mod fold;
mod inline;
mod reshapes;
mod sccp;
mod sizes;
mod symbol_dce;
mod unreachable;

pub use cse::cse;
pub use dce::dce;
pub use dead_arguments::remove_dead_arguments;
pub use fold::fold_ops;
pub use inline::inline_tensor_functions;
pub use sccp::sccp;
pub use sizes::{fold_sizes, unify_sizes};
pub use symbol_dce::symbol_dce;
pub use unreachable::erase_unreachable_blocks;
