//! Routines that are written in LLVM's own text, and go into the object that calls them.

use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};

use crate::llvm::Code;

/// `source` defines `name`, which `module` declares.
pub fn link_routine<'c>(
    code: &Code<'_>,
    context: &'c Context,
    module: &Module<'c>,
    name: &str,
    source: &str,
) -> Result<(), String> {
    // LLVM reads no text while it drops names.
    let kept_names = code.keeps_names();
    code.keep_names(true);
    let text = MemoryBuffer::create_from_memory_range_copy(format!("{source}\0").as_bytes(), name);
    let routine = context.create_module_from_ir(text).map_err(|error| error.to_string())?;
    code.keep_names(kept_names);
    routine.set_triple(&module.get_triple());
    routine.set_data_layout(&module.get_data_layout());
    module.link_in_module(routine).map_err(|error| error.to_string())?;
    module.get_function(name).expect("it was just linked in").set_linkage(Linkage::Internal);
    Ok(())
}
