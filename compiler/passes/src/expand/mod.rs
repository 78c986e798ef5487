//! Rewrites ops and types that the core IR lacks into those that it has.

mod affine;
mod atomics;
mod complex;
mod formula;
mod index;
mod parts;
mod retype;
mod small_floats;
mod unsigned;
mod vectors;
mod winograd;

use crate::pipeline::Pass;

/// Other ways to say what common ops say, which no later pass then needs to know.
pub const EARLY: &[Pass] = &[
    Pass { name: "lower-index", from_level: 0, run: index::run },
    Pass { name: "count-unsigned-loops", from_level: 0, run: unsigned::run },
    Pass { name: "fix-vscale", from_level: 0, run: vectors::fix_vscale },
    Pass { name: "unmask", from_level: 0, run: vectors::unmask },
    Pass { name: "lower-winograd", from_level: 0, run: winograd::run },
];
pub const AFFINE: &[Pass] = &[Pass { name: "lower-affine", from_level: 0, run: affine::run }];
pub const VECTORS: &[Pass] = &[
    Pass { name: "lower-vectors", from_level: 0, run: vectors::run },
    Pass { name: "lower-complex", from_level: 0, run: complex::run },
    Pass { name: "expand-narrow-atomics", from_level: 0, run: atomics::run },
    Pass { name: "emulate-small-floats", from_level: 0, run: small_floats::run },
];
