//! Joins the modules of several files into one, as a linker would.

use mlirc_analysis::linkage::{is_private, kept_and_dropped, may_disagree, symbol_type};
use mlirc_ir::{Attr, Diagnostic, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, intern_str};
use mlirc_transform::link;

use super::rename;

const TARGET_ATTRS: [&str; 2] = ["llvm.target_triple", "llvm.data_layout"];

fn symbols_of(ir: &Ir, module: Op) -> FxHashMap<&'static str, Op> {
    ir.ops(ir.body(module)).filter_map(|op| Some((ir.symbol_name(op)?, op))).collect()
}

/// Each attribute that is a resource, with its op, its key and the resource's name.
fn resources_in(ir: &Ir, module: Op) -> Vec<(Op, &'static str, &'static str)> {
    let of = |op| ir.attrs(op).iter().filter_map(move |&(key, attr)| Some((op, key, attr.as_dense()?.resource()?)));
    ir.walk(module).into_iter().flat_map(of).collect()
}

/// A name means one resource in a file, and the joined module may be printed.
fn rename_resources(ir: &mut Ir, root: Op, other: Op) {
    let theirs = resources_in(ir, other);
    if theirs.is_empty() {
        return;
    }
    let ours: FxHashSet<&str> = resources_in(ir, root).into_iter().map(|entry| entry.2).collect();
    let taken: FxHashSet<&str> = theirs.iter().map(|entry| entry.2).chain(ours.iter().copied()).collect();
    for (op, key, name) in theirs.into_iter().filter(|entry| ours.contains(entry.2)) {
        let mut numbered = (1..).map(|number| intern_str(&format!("{name}.{number}")));
        let fresh = numbered.find(|name| !taken.contains(name)).expect("some number is free");
        let renamed = ir.attr(op, key).and_then(Attr::as_dense).map(|dense| Attr::dense(dense.renamed(fresh)));
        ir.set_attr(op, key, renamed);
    }
}

/// Moves everything in `other` to `root`. A declaration gives way to a definition, and private
/// symbols are renamed where they clash.
pub fn merge(ir: &mut Ir, root: Op, other: Op) -> Result {
    rename_resources(ir, root, other);
    let end = InsertPoint::End(ir.body(root));
    let disagree = |name| ir.attr(root, name).zip(ir.attr(other, name)).is_some_and(|(ours, theirs)| ours != theirs);
    if ir.attr(root, "dlti.dl_spec") != ir.attr(other, "dlti.dl_spec") || TARGET_ATTRS.into_iter().any(disagree) {
        // Nested, it keeps its own layout.
        ir.move_op(other, end);
        return Ok(());
    }
    for name in TARGET_ATTRS {
        ir.set_attr(root, name, ir.attr(root, name).or(ir.attr(other, name)));
    }
    link::append_module_asm(ir, root, other);
    let mut disagreeing = Vec::new();
    let (ours, theirs) = (symbols_of(ir, root), symbols_of(ir, other));
    let mut our_names = FxHashMap::default();
    let mut their_names = FxHashMap::default();
    for new in ir.ops(ir.body(other)).collect::<Vec<_>>() {
        let Some((name, old)) = ir.symbol_name(new).and_then(|name| Some((name, *ours.get(name)?))) else { continue };
        if is_private(ir, new) || is_private(ir, old) {
            let mut numbered = (1..).map(|number| intern_str(&format!("{name}.{number}")));
            let fresh = numbered
                .find(|name| !ours.contains_key(name) && !theirs.contains_key(name))
                .expect("some number is free");
            if is_private(ir, new) { &mut their_names } else { &mut our_names }.insert(name, fresh);
            continue;
        }
        let clash =
            |message: String| Err(Diagnostic::error(ir.loc(new), message).note(ir.loc(old), "the other one is here"));
        let Some((kept, dropped)) = kept_and_dropped(ir, old, new) else {
            return clash(format!("@{name} is defined in two files"));
        };
        if (ir.def(new), symbol_type(ir, new)) == (ir.def(old), symbol_type(ir, old)) {
            link::inherit_alignment(ir, kept, dropped);
            ir.erase(dropped);
        } else if may_disagree(ir, kept, dropped) {
            link::inherit_alignment(ir, kept, dropped);
            disagreeing.push(dropped);
        } else {
            return clash(format!("@{name} has another type in another file"));
        }
    }
    link::call_through_addresses(ir, &disagreeing);
    disagreeing.into_iter().for_each(|symbol| ir.erase(symbol));
    rename(ir, root, &our_names);
    rename(ir, other, &their_names);
    ir.ops(ir.body(other)).collect::<Vec<_>>().into_iter().for_each(|op| ir.move_op(op, end));
    Ok(())
}
