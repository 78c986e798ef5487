//! Contractions: sums of products of two operands, as in matrix products and convolutions.
//!
//! One operand, the *panel* operand, is laid out in panels a few vectors wide, at compile time if it
//! is constant. The other is read in place, one element at a time, so it may be indexed in any linear
//! way, windows included. A tile of the output stays in registers while the sum runs, in the order of its loops.

mod blocks;
mod packing;
mod plan;
mod short_sums;
mod tile;

pub(crate) use plan::emit;
