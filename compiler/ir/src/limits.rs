//! The limits on input. Each is far above real files and is refused quickly.

/// Depth of regions, types, attributes, locations and affine expressions, aliases included.
pub const NESTING: u32 = 1024;
/// Depth of metadata, such as debug info, whose nodes name one another by aliases.
pub const METADATA_NESTING: u32 = 1 << 15;
/// Dimensions of a tensor, memref or vector.
pub const RANK: usize = 64;
/// Bits of an integer type, as in upstream MLIR.
pub const INTEGER_WIDTH: u32 = (1 << 24) - 1;
/// Digits of one literal of an integer, an `f80` or an `f128`.
pub const INTEGER_DIGITS: usize = 20_000;
/// Bytes of text that nested aliases may add when one alias is written out in full.
pub const ALIAS_EXPANSION: u64 = 1 << 20;
/// Bytes of a `sparse` constant once it is dense.
pub const SPARSE_BYTES: usize = 1 << 30;
/// Elements of a vector that is compiled.
pub const VECTOR_ELEMENTS: i64 = 1 << 20;
/// Products in one `vector.contract`, which is unrolled.
pub const CONTRACTION_STEPS: i64 = 1 << 22;
/// Errors reported in one run.
pub const ERRORS: usize = 20;
/// Stack that suffices for any input within these limits.
pub const STACK_BYTES: usize = 256 << 20;
