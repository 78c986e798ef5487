//! The `upgrade` dialect.

pub(crate) fn register(_: &mut mlirc_ir::Registry) {}

pub(crate) fn upgrade(_: &mut mlirc_ir::Ir, _root: mlirc_ir::Op) -> mlirc_ir::Result {
    Ok(())
}
