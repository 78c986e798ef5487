//! Builders for the tensors and sizes that several passes make.

use mlirc_dialects::{Build, linalg};
use mlirc_ir::{AffineMap, Builder, Mixed, Value};

/// Static if both are.
pub fn add(builder: &mut Builder<'_>, a: Mixed, b: Mixed) -> Mixed {
    match (a, b) {
        (Mixed::Static(a), Mixed::Static(b)) => Mixed::Static(a.wrapping_add(b)),
        _ => {
            let (a, b) = (builder.materialize(a), builder.materialize(b));
            builder.addi(a, b).into()
        }
    }
}

/// `dest` with `value` in every element.
pub fn fill(builder: &mut Builder<'_>, value: Value, dest: Value) -> Value {
    let rank = builder.ty(dest).rank();
    let generic =
        linalg::build_generic(builder, &[], &[dest], vec![AffineMap::identity(rank)], &vec![false; rank], |_, _| {
            vec![value]
        });
    builder.result(generic)
}
