//! The `scf` dialect.

pub(crate) fn register(_: &mut mlirc_ir::Registry) {}
