//! Builders for the tensors that several passes make.

use mlirc_dialects::linalg;
use mlirc_ir::{AffineMap, Builder, Value};

/// `dest` with `value` in every element.
pub fn fill(builder: &mut Builder<'_>, value: Value, dest: Value) -> Value {
    let rank = builder.ty(dest).rank();
    let generic =
        linalg::build_generic(builder, &[], &[dest], vec![AffineMap::identity(rank)], &vec![false; rank], |_, _| {
            vec![value]
        });
    builder.result(generic)
}
