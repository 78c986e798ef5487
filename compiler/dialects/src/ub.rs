//! The `ub` dialect: values and places that a correct program never depends on.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{PURE, TERMINATOR};
use mlirc_ir::{Dialect, Registry, ops};

const POISON: AttrRule = AttrRule::Is(|attr| attr.dialect_body("ub.poison").is_some(), "#ub.poison");

ops! {
    Ub;
    /// A value that must not decide what the program does.
    Poison = "ub.poison" => () -> (result: ANY) [value? POISON] { syntax: "attr-dict (? < $value > )? : type($result)", traits: PURE }
    /// A place that control never reaches.
    Unreachable = "ub.unreachable" => () -> () [] { syntax: "attr-dict", traits: TERMINATOR }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("ub", Ub::defs()));
}
