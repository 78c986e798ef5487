//! Keeps the assembly of each module from reaching another's private symbols, once all are one.
//!
//! Nothing can rename a symbol inside assembly. So a private symbol that its own module's assembly names gets that name
//! to itself, and any other gives way.

use mlirc_analysis::assembly::Words;
use mlirc_analysis::labels::local_labels;
use mlirc_analysis::linkage::{is_note, is_private};
use mlirc_ir::{Diagnostic, FxHashMap, FxHashSet, Ir, Op, Result};

use super::merge::{Names, symbols_of};
use super::rename;

pub(super) fn keep_apart(ir: &mut Ir, modules: &[Op], names: &mut Names) -> Result {
    let of = |&module: &Op| (module, Words::of(ir, module, true), local_labels(ir, module));
    let with_assembly = Vec::from_iter(modules.iter().map(of).filter(|own| !own.1.is_empty() || !own.2.is_empty()));
    if with_assembly.is_empty() {
        return Ok(());
    }
    for (module, _, labels) in &with_assembly {
        let others = || with_assembly.iter().filter(|other| other.0 != *module);
        let is_needed = |label: &&String| others().any(|other| other.2.contains(*label) || other.1.has(label));
        if let Some(label) = labels.iter().filter(is_needed).min() {
            return Err(clash(ir, *module, label));
        }
    }
    let symbols = modules.iter().flat_map(|&module| symbols_of(ir, module));
    let shared: FxHashSet<&str> = symbols.filter(|entry| !is_private(ir, entry.1)).map(|entry| entry.0).collect();
    for &module in modules {
        let mut renames = FxHashMap::default();
        for symbol in ir.ops(ir.body(module)).filter(|&op| !is_note(ir, op)) {
            let Some(name) = ir.symbol_name(symbol) else { continue };
            let others = || with_assembly.iter().filter(|entry| entry.0 != module);
            let is_label = others().any(|entry| entry.2.contains(name));
            let is_elsewhere = is_label || others().any(|entry| entry.1.has(name));
            let is_pinned = with_assembly.iter().any(|entry| entry.0 == module && entry.1.has(name));
            let clashes = match is_private(ir, symbol) {
                true => is_pinned && (is_elsewhere || shared.contains(name)),
                false => is_label,
            };
            if clashes {
                return Err(clash(ir, symbol, name));
            } else if is_elsewhere && is_private(ir, symbol) {
                renames.insert(name, names.fresh(name));
            }
        }
        rename(ir, module, &renames);
    }
    Ok(())
}

fn clash(ir: &Ir, op: Op, name: &str) -> Diagnostic {
    let message = format!("assembly keeps @{name} to one module, and another module needs that name too");
    Diagnostic::error(ir.loc(op), message).help("rename it, or compile the files apart, with -c")
}
