//! Keeps the assembly of each module from reaching another's private symbols, once all are one.
//!
//! Nothing can rename a symbol inside assembly. So a private symbol that its own module's assembly names gets that name
//! to itself, and any other gives way.

use mlirc_analysis::assembly::Words;
use mlirc_analysis::linkage::{is_note, is_private};
use mlirc_ir::builtin::Module;
use mlirc_ir::{Diagnostic, FxHashMap, Ir, Op, Result};

use super::merge::{free_name, symbols_of};
use super::rename;

pub(super) fn keep_apart(ir: &mut Ir, files: &[Op]) -> Result {
    let mut modules = Vec::new();
    for &file in files {
        ir.visit(file, &mut |op| {
            modules.extend(Module::of(ir, op).map(|_| op));
            modules.last() == Some(&op)
        });
    }
    if modules.len() < 2 {
        return Ok(());
    }
    let mut with_assembly = Vec::from_iter(modules.iter().map(|&module| (module, Words::of(ir, module, true))));
    with_assembly.retain(|entry| !entry.1.is_empty());
    if with_assembly.is_empty() {
        return Ok(());
    }
    let tables: FxHashMap<Op, _> = modules.iter().map(|&module| (module, symbols_of(ir, module))).collect();
    for &module in &modules {
        let mut names = FxHashMap::default();
        for symbol in ir.ops(ir.body(module)).filter(|&op| is_private(ir, op) && !is_note(ir, op)) {
            let Some(name) = ir.symbol_name(symbol) else { continue };
            let users = Vec::from_iter(with_assembly.iter().filter(|entry| entry.1.has(name)).map(|entry| entry.0));
            let is_shared = || tables.values().filter_map(|table| table.get(name)).any(|&other| !is_private(ir, other));
            if users.contains(&module) && (users.len() > 1 || is_shared()) {
                let message = format!("assembly names this private @{name}, and another module needs that name too");
                return Err(
                    Diagnostic::error(ir.loc(symbol), message).help("rename it, or compile its file apart, with -c")
                );
            } else if !users.is_empty() && !users.contains(&module) {
                names.insert(name, free_name(name, |name| tables.values().any(|table| table.contains_key(name))));
            }
        }
        rename(ir, module, &names);
    }
    Ok(())
}
