//! Joins the modules of several files into one, as a linker would.

use mlirc_dialects::llvm::Linkage;
use mlirc_ir::{Diagnostic, FxHashMap, InsertPoint, Ir, Op, Result, intern_str};

use super::{has_body, rename};

fn is_declaration(ir: &Ir, symbol: Op) -> bool {
    let has_contents = ["value", "initial_value"].iter().any(|name| ir.attr(symbol, name).is_some());
    !has_contents && (ir.regions(symbol).is_empty() || !has_body(ir, symbol)) && !Linkage::of(ir, symbol).is_local()
}

fn is_private_definition(ir: &Ir, symbol: Op) -> bool {
    !is_declaration(ir, symbol) && (!ir.is_public(symbol) || Linkage::of(ir, symbol).is_local())
}

fn symbols_of(ir: &Ir, module: Op) -> FxHashMap<&'static str, Op> {
    ir.ops(ir.body(module)).filter_map(|op| Some((ir.symbol_name(op)?, op))).collect()
}

/// Moves everything in `other` to `root`. A declaration gives way to a definition, and private
/// symbols are renamed where they clash.
pub fn merge(ir: &mut Ir, root: Op, other: Op) -> Result {
    let end = InsertPoint::End(ir.body(root));
    if ir.attr(root, "dlti.dl_spec") != ir.attr(other, "dlti.dl_spec") {
        // Nested, it keeps its own layout.
        ir.move_op(other, end);
        return Ok(());
    }
    let (ours, theirs) = (symbols_of(ir, root), symbols_of(ir, other));
    let (mut our_names, mut their_names) = (FxHashMap::default(), FxHashMap::default());
    for new in ir.ops(ir.body(other)).collect::<Vec<_>>() {
        let Some((name, old)) = ir.symbol_name(new).and_then(|name| Some((name, *ours.get(name)?))) else { continue };
        if is_private_definition(ir, new) || is_private_definition(ir, old) {
            let mut numbered = (1..).map(|number| intern_str(&format!("{name}.{number}")));
            let fresh = numbered
                .find(|name| !ours.contains_key(name) && !theirs.contains_key(name))
                .expect("some number is free");
            if is_private_definition(ir, new) { &mut their_names } else { &mut our_names }.insert(name, fresh);
            continue;
        }
        let clash =
            |message: String| Err(Diagnostic::error(ir.loc(new), message).note(ir.loc(old), "the other one is here"));
        let kind = |op| (ir.def(op), ["function_type", "type", "global_type"].map(|name| ir.attr(op, name)));
        if !is_declaration(ir, new) && !is_declaration(ir, old) {
            return clash(format!("@{name} is defined in two files"));
        }
        if kind(new) != kind(old) {
            return clash(format!("@{name} has another type in another file"));
        }
        ir.erase(if is_declaration(ir, new) { new } else { old });
    }
    rename(ir, root, &our_names);
    rename(ir, other, &their_names);
    ir.ops(ir.body(other)).collect::<Vec<_>>().into_iter().for_each(|op| ir.move_op(op, end));
    Ok(())
}
