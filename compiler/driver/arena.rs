//! The lines of a header that say how much memory each `NAME_try` takes under `--arena`.

use std::fmt::Write;
use std::path::Path;

use mlirc_codegen::{Machine, StackBound};
use mlirc_ir::Attr;
use mlirc_passes::ARENA_BYTES_SUFFIX;

use crate::Error;
use crate::header::{commented, is_identifier};
use crate::program::Program;

const INTRODUCTION: &str = "
/* Each call needs an arena to itself, of NAME_ARENA_BYTES at any address; no state stays in it. The figures hold for a
   library that is built with the same flags as this header. NAME_arena_bytes is the library's own. */
";

/// `program` is lowered, and `object` holds its code.
pub fn memory_needs(program: &Program<'_>, machine: &Machine, object: &Path) -> Result<String, Error> {
    let (ir, root) = (&program.ir, program.root);
    let object = std::fs::read(object).map_err(|reason| Error::io("read", object, reason))?;
    let bounds = mlirc_codegen::stack_bounds(ir, root, machine, &object);
    let mut text = INTRODUCTION.to_owned();
    for symbol in ir.ops(ir.body(root)) {
        let name = ir.symbol_name(symbol).and_then(|name| name.strip_suffix(ARENA_BYTES_SUFFIX));
        let bytes = ir.attr(symbol, "value").and_then(Attr::as_i64);
        let Some((name, bytes)) = name.filter(|name| is_identifier(name)).zip(bytes) else { continue };
        _ = writeln!(text, "#define {name}_ARENA_BYTES {bytes}\nextern const uintptr_t {name}{ARENA_BYTES_SUFFIX};");
        let Some(StackBound { bytes, foreign }) = bounds.get(&format!("{name}_try")) else {
            text += "/* Its stack has no known bound: that needs ELF, and no recursion, indirect call or dynamic alloca. */\n";
            continue;
        };
        if !foreign.is_empty() {
            let names: Vec<&str> = foreign.iter().map(String::as_str).collect();
            text += &commented(&format!("Add the stack that these take: {}.", names.join(", ")));
        }
        _ = writeln!(text, "#define {name}_STACK_BYTES {bytes}");
    }
    Ok(text)
}
