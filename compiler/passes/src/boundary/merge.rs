//! Joins the modules of several files into one, as a linker would.

use mlirc_analysis::linkage::{is_definition, is_private, kept_and_dropped, may_disagree, symbol_type};
use mlirc_ir::builtin::Module;
use mlirc_ir::{Dense, Diagnostic, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, intern_str};
use mlirc_transform::link;

use super::rename;

const TARGET_ATTRS: [&str; 2] = ["llvm.target_triple", "llvm.data_layout"];

pub(super) fn symbols_of(ir: &Ir, module: Op) -> FxHashMap<&'static str, Op> {
    ir.ops(ir.body(module)).filter_map(|op| Some((ir.symbol_name(op)?, op))).collect()
}

fn resources_in(ir: &Ir, module: Op) -> FxHashSet<&'static str> {
    let mut names = FxHashSet::default();
    for (_, attr) in ir.walk(module).into_iter().flat_map(|op| ir.attrs(op)) {
        attr.for_each_dense(&mut |dense| names.extend(dense.resource()));
    }
    names
}

/// A name means one resource in a file, and the joined module may be printed.
fn rename_resources(ir: &mut Ir, root: Op, other: Op) {
    let theirs = resources_in(ir, other);
    if theirs.is_empty() {
        return;
    }
    let ours = resources_in(ir, root);
    let renamed = |dense: &Dense| {
        let name = dense.resource().filter(|name| ours.contains(name))?;
        Some(dense.renamed(free_name(name, |name| ours.contains(name) || theirs.contains(name))))
    };
    for op in ir.walk(other) {
        for (key, attr) in ir.attrs(op).to_vec() {
            ir.set_attr(op, key, attr.map_dense(&renamed));
        }
    }
}

fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> &'static str {
    let mut numbered = (1..).map(|number| format!("{name}.{number}"));
    intern_str(&numbered.find(|name| !is_taken(name)).expect("some number is free"))
}

/// The names of the symbols of all modules.
pub(super) struct Names(FxHashSet<&'static str>);

impl Names {
    pub fn fresh(&mut self, name: &str) -> &'static str {
        let fresh = free_name(name, |name| self.0.contains(name));
        self.0.insert(fresh);
        fresh
    }
}

/// Moves all `files` into the first, and returns that.
pub fn merge(ir: &mut Ir, files: &[Op]) -> Result<Op> {
    let mut modules = Vec::new();
    for &file in files {
        ir.visit(file, &mut |op| {
            modules.extend(Module::of(ir, op).map(|_| op));
            modules.last() == Some(&op)
        });
    }
    if modules.len() > 1 {
        let mut names = Names(modules.iter().flat_map(|&module| symbols_of(ir, module).into_keys()).collect());
        super::assembly::keep_apart(ir, &modules, &mut names)?;
        files[1..].iter().try_for_each(|&other| merge_two(ir, files[0], other, &mut names))?;
    }
    Ok(files[0])
}

/// Moves everything in `other` to `root`. A declaration gives way to a definition, and private
/// symbols are renamed where they clash.
fn merge_two(ir: &mut Ir, root: Op, other: Op, names: &mut Names) -> Result {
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
    let ours = symbols_of(ir, root);
    link::append_module_asm(ir, root, other);
    let mut disagreeing = Vec::new();
    let mut our_names = FxHashMap::default();
    let mut their_names = FxHashMap::default();
    for new in ir.ops(ir.body(other)).collect::<Vec<_>>() {
        let Some((name, old)) = ir.symbol_name(new).and_then(|name| Some((name, *ours.get(name)?))) else { continue };
        if is_private(ir, new) || is_private(ir, old) {
            let fresh = names.fresh(name);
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
            if !is_definition(ir, kept) {
                link::inherit_overwrites(ir, kept, dropped);
            }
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
