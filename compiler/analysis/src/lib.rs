//! Read-only facts about the IR.
//!
//! Internal to mlirc: this API may change in any release.

pub mod aliases;
pub mod assembly;
pub mod buffers;
pub mod calls;
pub mod dependence;
pub mod effects;
pub mod fallible;
pub mod flows;
pub mod labels;
pub mod layout;
pub mod linkage;
pub mod liveness;
pub mod sizes;
