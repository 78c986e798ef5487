//! Cheap clean-ups that keep the meaning of any program. They know control flow only through its two
//! interfaces, so an op that implements them needs no change here.

mod constants;
mod dead_arguments;
mod dead_ops;
mod equal_arguments;
mod equal_ops;
mod fold;
mod inline;
mod sums;
mod symbols;
mod unreachable;

pub use constants::propagate_constants;
pub use dead_arguments::remove_dead_arguments;
pub use dead_ops::remove_dead_ops;
pub use equal_arguments::merge_equal_arguments;
pub use equal_ops::merge_equal_ops;
pub use fold::fold_ops;
pub use inline::inline_tensor_functions;
pub use sums::count_equal_terms;
pub use symbols::remove_unused_symbols;
pub(crate) use unreachable::erase_unreachable_blocks;

use crate::pipeline::Pass;

/// A pass that cannot fail and runs from `-O1`.
macro_rules! pass {
    ($name:literal, |$ir:ident, $root:ident, $context:pat_param| $run:expr) => {
        Pass {
            name: $name,
            from_level: 1,
            run: |$ir, $root, $context| {
                $run;
                Ok(())
            },
        }
    };
}

pub const PASSES: &[Pass] = &[
    pass!("inline", |ir, root, _| inline_tensor_functions(ir, root)),
    pass!("fold", |ir, root, context| fold_ops(ir, root, context.target)),
    pass!("propagate-constants", |ir, root, context| if propagate_constants(ir, root) {
        fold_ops(ir, root, context.target)
    }),
    pass!("merge-equal-arguments", |ir, root, _| merge_equal_arguments(ir, root)),
    pass!("remove-dead-arguments", |ir, root, _| remove_dead_arguments(ir, root)),
    pass!("merge-equal-ops", |ir, root, _| merge_equal_ops(ir, root)),
    pass!("count-equal-terms", |ir, root, _| count_equal_terms(ir, root)),
    pass!("remove-dead-ops", |ir, root, _| remove_dead_ops(ir, root)),
    pass!("remove-unused-symbols", |ir, root, _| remove_unused_symbols(ir, root)),
];
