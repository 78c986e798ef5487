//! The structured attributes of the `llvm` dialect.

use mlirc_ir::constraint::ATTR;
use mlirc_ir::schema::{Kind, Schema, required};

pub(super) static ALL: [&Schema; 2] = [&MODULE_FLAG, &TARGET_FEATURES];

/// What the linker does when two modules have the same flag.
const BEHAVIORS: &[&str] = &["error", "warning", "require", "override", "append", "append_unique", "max", "min"];

pub static MODULE_FLAG: Schema = Schema {
    name: "llvm.mlir.module_flag",
    parameters: &[
        required("behavior", Kind::Enum(BEHAVIORS)),
        required("key", Kind::String),
        required("value", Kind::Attr(ATTR)),
    ],
    syntax: "< $behavior , $key , $value >",
};

pub static TARGET_FEATURES: Schema = Schema {
    name: "llvm.target_features",
    parameters: &[required("features", Kind::List(&Kind::String))],
    syntax: "< $features >",
};
