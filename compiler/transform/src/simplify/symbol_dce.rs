//! Removes private functions and globals that nothing reachable names.

use mlirc_ir::{Attr, AttrKind, FxHashMap, Ir, Op, traits};

pub fn symbol_dce(ir: &mut Ir, root: Op) {
    // By name alone, whatever the module: at worst, a namesake of a used symbol stays.
    let mut unused: FxHashMap<&str, Vec<Op>> = FxHashMap::default();
    let mut pending = Vec::new();
    ir.visit(root, &mut |op| {
        let is_table = ir.has_trait(op, traits::SYMBOL_TABLE);
        match ir.symbol_name(op) {
            Some(name) if !is_table && is_internal(ir, op) => unused.entry(name).or_default().push(op),
            _ if !is_table => pending.push(op),
            _ => {}
        }
        is_table
    });
    while !unused.is_empty()
        && let Some(user) = pending.pop()
    {
        for_each_reference(ir, user, &mut |name| pending.extend(unused.remove(name).into_iter().flatten()));
    }
    unused.into_values().flatten().for_each(|symbol| ir.erase(symbol));
}

/// Whether only the module can refer to `op`.
pub(super) fn is_internal(ir: &Ir, op: Op) -> bool {
    let has_body = ir.regions(op).iter().any(|&region| ir.entry(region).is_some());
    ir.has_trait(op, traits::SYMBOL)
        && !ir.is_public(op)
        && ir.symbol_name(op) != Some("main")
        && !(has_body && ir.attr(op, "llvm.emit_c_interface").is_some())
}

/// Calls `found` with each part of each symbol reference in `root` and the ops inside it.
pub(super) fn for_each_reference(ir: &Ir, root: Op, found: &mut dyn FnMut(&'static str)) {
    fn search(attr: Attr, found: &mut dyn FnMut(&'static str)) {
        match attr.kind() {
            AttrKind::Symbol(path) => path.iter().for_each(|name| found(name)),
            AttrKind::Array(items) => items.iter().for_each(|&item| search(item, found)),
            AttrKind::Dict(entries) => entries.iter().for_each(|entry| search(entry.1, found)),
            AttrKind::Node(node) => node.get("function").into_iter().for_each(|function| search(function, found)),
            _ => {}
        }
    }
    ir.visit(root, &mut |op| {
        ir.attrs(op).iter().for_each(|entry| search(entry.1, found));
        true
    });
}
