//! Cheap clean-ups that keep the meaning of any program and know ops only through their interfaces.

mod dead_ops;
mod equal_ops;

pub use dead_ops::remove_dead_ops;
pub use equal_ops::merge_equal_ops;

use crate::pipeline::Pass;

macro_rules! pass {
    ($name:literal, $level:literal, $run:expr) => {
        Pass {
            name: $name,
            from_level: $level,
            run: |ir, root, _| {
                $run(ir, root);
                Ok(())
            },
        }
    };
}

pub const PASSES: &[Pass] =
    &[pass!("merge-equal-ops", 1, merge_equal_ops), pass!("remove-dead-ops", 1, remove_dead_ops)];
