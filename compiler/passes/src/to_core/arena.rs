//! Holds code that keeps to an arena to its promise: it calls nothing that needs a heap, threads or stdio, and nothing
//! that ends the program.

use mlirc_analysis::linkage::is_definition;
use mlirc_dialects::Build;
use mlirc_dialects::internal::CPU_LEVEL;
use mlirc_ir::{Attr, Builder, Diagnostic, Ir, Op, Result, Type};
use mlirc_transform::buffers::ARENA_MESSAGE_BYTES;

use super::runtime::Runtime;

/// A module with C's `main` is a program for a host, whose command line needs the runtime anyway.
pub(super) fn do_without_runtime(ir: &mut Ir, root: Op, runtime: &Runtime) -> Result {
    let is_program = runtime.lookup("__mlirc_start_main").is_some();
    for function in ir.functions(root) {
        let is_checked = ir.is_public(function) && ir.symbol_name(function).is_some_and(|name| name.ends_with("_try"));
        for op in ir.walk(function) {
            let named =
                ["callee", "global_name"].into_iter().find_map(|key| ir.attr(op, key).and_then(Attr::as_symbol));
            let Some(name) = named.filter(|name| runtime.lookup(name).is_some_and(|symbol| !is_definition(ir, symbol)))
            else {
                continue;
            };
            if is_checked && name == "__mlirc_error_message" {
                let (error, arena) = (ir.operand(op, 0), ir.args(ir.body(function))[0]);
                let builder = &mut Builder::before(ir, op);
                let room = builder.int(ARENA_MESSAGE_BYTES as i64, Type::i32());
                let message = runtime.call_for(builder, "__mlirc_error_message_in", &[error, arena, room], Type::ptr());
                ir.replace_op(op, &[message]);
            } else if let Some(need) = need_of(name).filter(|_| !is_program) {
                return Err(Diagnostic::error(ir.loc(op), format!("this {need}, which --arena rules out")));
            }
        }
    }
    Ok(())
}

fn need_of(routine: &str) -> Option<&'static str> {
    Some(match routine {
        "__mlirc_error_exit" => "would end the program after an error, since no NAME_try receives that",
        "__mlirc_alloc" | "malloc" | "calloc" | "realloc" | "aligned_alloc" | "free" => "needs a heap",
        "__mlirc_error_print" | "printNewline" | "printString" | "printOpen" => "prints",
        _ if ["printI", "printU", "printF", "printBF", "printMemref", "_mlir_ciface_printMemref"]
            .iter()
            .any(|start| routine.starts_with(start)) =>
        {
            "prints"
        }
        _ if routine.starts_with("__mlirc_async") || routine.starts_with("__mlirc_omp") => "needs threads",
        _ if routine == "memrefCopy" || (routine.starts_with("__mlirc_") && routine != CPU_LEVEL) => {
            "needs mlirc's runtime"
        }
        _ => return None,
    })
}
