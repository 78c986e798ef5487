//! What code that keeps to an arena needs of the back end: the text of its errors, and a bound on its stack.

mod stack;

use inkwell::context::Context;
use inkwell::module::Module;
pub use stack::{StackBound, stack_bounds};

use crate::llvm::Code;
use crate::routines::link_routine;

const MESSAGE: &str = "__mlirc_error_message_in";

/// In the object and not the runtime, so that firmware links none of that.
pub fn define_message<'c>(code: &Code<'_>, context: &'c Context, module: &Module<'c>) -> Result<(), String> {
    match module.get_function(MESSAGE) {
        Some(_) => link_routine(code, context, module, MESSAGE, include_str!("message.ll")),
        None => Ok(()),
    }
}
