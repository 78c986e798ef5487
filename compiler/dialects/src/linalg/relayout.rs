//! To be written.

pub(crate) fn defs() -> Vec<&'static mlirc_ir::OpDef> {
    Vec::new()
}
