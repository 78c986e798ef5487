//! Moves the symbols of nested modules into the root, and drops the ops that are in no function.
//!
//! Public symbols keep their names, and a declaration meets the definition of its name as it would in
//! a linker. Private ones are renamed where they clash. A function keeps its module's width of `index`.

use mlirc_analysis::assembly::named_symbols;
use mlirc_analysis::linkage::{LIBC_SYMBOLS, is_definition};
use mlirc_analysis::linkage::{is_exported, is_private, kept_and_dropped, may_disagree, renamed, symbol_type};
use mlirc_analysis::{effects, layout};
use mlirc_dialects::dlti::LAYOUT_SPEC;
use mlirc_dialects::llvm::Llvm;
use mlirc_ir::builtin::Module;
use mlirc_ir::{
    Attr, Diagnostic, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, Severity, Symbols, Target, Type, check, traits,
};
use mlirc_transform::{Context, link};

/// To MLIR, `@a::@f` and `@b::@f` are two symbols, but an object has room for one `f`. The outermost gets it, or else the
/// first. Two files that define a name still clash, as they would in a linker.
pub fn hide_namesakes(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let mut symbols = Vec::new();
    ir.visit(root, &mut |op| {
        let is_module = Module::of(ir, op).is_some();
        symbols.extend((!is_module && is_exported(ir, op)).then_some(op));
        is_module
    });
    symbols.sort_by_cached_key(|&op| ir.ancestors(op).count());
    let mut owners = FxHashMap::default();
    for op in symbols {
        let (name, loc) = (ir.symbol_name(op).expect("a symbol has a name"), ir.loc(op));
        let owner = *owners.entry((loc.split().map(|(file, _)| file), name)).or_insert(op);
        if owner != op && kept_and_dropped(ir, owner, op).is_none() {
            let message =
                format!("this @{name} is not exported, since another module has a public symbol of that name");
            context
                .messages
                .push(Diagnostic::new(Severity::Warning, loc, message).note(ir.loc(owner), "that is this one"));
            link::hide(ir, op);
        }
    }
    Ok(())
}

/// Callers must know which tensors a function may overwrite long before its module is merged with theirs.
pub fn complete_declarations(ir: &mut Ir, root: Op) {
    let mut functions = ir.functions(root);
    functions.retain(|&op| !is_private(ir, op));
    let mut owners = FxHashMap::default();
    for &function in &functions {
        let owner = owners.entry(ir.symbol_name(function)).or_insert(function);
        *owner = kept_and_dropped(ir, *owner, function).map_or(*owner, |pair| pair.0);
    }
    // Without a definition, each declaration may know more than the others.
    for &function in &functions {
        let owner = owners[&ir.symbol_name(function)];
        if !is_definition(ir, owner) {
            link::inherit_overwrites(ir, owner, function);
        }
    }
    // A definition that will give way is as good as a declaration.
    for function in functions {
        link::inherit_overwrites(ir, function, owners[&ir.symbol_name(function)]);
    }
}

pub fn merge_modules(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let (mut members, mut modules) = (Vec::new(), Vec::new());
    ir.visit(root, &mut |op| {
        let is_module = Module::of(ir, op).is_some();
        if is_module { &mut modules } else { &mut members }.push(op);
        is_module
    });
    let in_assembly: FxHashSet<Op> = modules.iter().flat_map(|&module| named_symbols(ir, module, true)).collect();
    modules.into_iter().skip(1).for_each(|module| link::append_module_asm(ir, root, module));
    let (members, stray): (Vec<Op>, Vec<Op>) = members.into_iter().partition(|&op| belongs_in_module(ir, op));
    if let Some(&op) = stray.iter().find(|&&op| effects::may_write(ir, op)) {
        let message = format!("'{}' is in no function, so it never runs", ir.name(op));
        context.messages.push(Diagnostic::new(Severity::Warning, ir.loc(op), message));
    }
    stray.into_iter().for_each(|op| ir.erase(op));

    let (mut agreeing, mut disagreeing) = (Vec::new(), Vec::new());
    let mut owners = FxHashMap::<&str, Op>::default();
    for &op in members.iter().filter(|&&op| !is_private(ir, op)).collect::<Vec<_>>() {
        let Some(name) = ir.symbol_name(op) else { continue };
        if let Some(earlier) = owners.insert(name, op) {
            let (kept, dropped) = kept_and_dropped(ir, earlier, op)
                .ok_or_else(|| ir.error(op, format!("exports @{name}, and so does another module")))?;
            owners.insert(name, kept);
            link::inherit_alignment(ir, kept, dropped);
            let differs = (ir.def(kept), symbol_type(ir, kept)) != (ir.def(dropped), symbol_type(ir, dropped));
            if differs && may_disagree(ir, kept, dropped) {
                disagreeing.push(dropped);
            } else {
                check_link(ir, kept, dropped, context)?;
                agreeing.push(dropped);
            }
        }
    }
    // A symbol that agrees with one that gives way later may disagree with the last.
    let last_of = |dropped| owners[ir.symbol_name(dropped).expect("a symbol has a name")];
    let differs = |op| (ir.def(last_of(op)), symbol_type(ir, last_of(op))) != (ir.def(op), symbol_type(ir, op));
    disagreeing.extend(agreeing.extract_if(.., |&mut op| differs(op) && may_disagree(ir, last_of(op), op)));
    link::call_through_addresses(ir, &disagreeing);
    disagreeing.into_iter().chain(agreeing).for_each(|symbol| ir.erase(symbol));
    let mut renames: FxHashMap<(Op, &str), &str> = FxHashMap::default();
    let originals = Symbols::new(ir, root);
    for &op in &members {
        if !is_private(ir, op) {
            continue;
        }
        let Some((name, module)) = ir.symbol_name(op).zip(ir.parent_op(op)) else {
            continue;
        };
        if LIBC_SYMBOLS.contains(&name) || *owners.entry(name).or_insert(op) != op {
            if in_assembly.contains(&op) {
                let message = "has a name that other code needs, and assembly has that word";
                return Err(ir.error(op, message).help("rename it"));
            }
            let fresh = originals.unique_name(root, &format!("{name}.{}", op.index()));
            renames.insert((module, name), fresh);
            ir.set_attr(op, "sym_name", Attr::string(fresh));
        }
    }
    for op in members {
        let Some(module) = ir.parent_op(op) else { continue };
        if !renames.is_empty() {
            for user in ir.walk(op) {
                for (key, value) in ir.attrs(user).to_vec() {
                    ir.set_attr(user, key, renamed(value, &|name| renames.get(&(module, name)).copied()));
                }
            }
        }
        if module != root {
            keep_index_width(ir, op, root, context.target);
            ir.move_op(op, InsertPoint::End(ir.body(root)));
        }
    }
    let nested: Vec<Op> = ir.ops(ir.body(root)).filter(|&op| Module::of(ir, op).is_some()).collect();
    nested.into_iter().for_each(|module| ir.erase(module));
    Ok(())
}

fn belongs_in_module(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, traits::SYMBOL)
        || matches!(Llvm::of(ir, op), Some(Llvm::GlobalCtors | Llvm::GlobalDtors | Llvm::LinkerOptions))
}

fn check_link(ir: &Ir, kept: Op, dropped: Op, context: &Context<'_>) -> Result {
    let name = ir.symbol_name(kept).expect("a symbol has a name");
    let ty = |op| symbol_type(ir, op);
    let has_index = |ty: &Type| ty.element().is_index() || ty.is_memref();
    let width_matters = ty(kept).is_some_and(|ty| {
        ty.as_function().map_or(ty.element().is_index(), |(from, to)| from.iter().chain(to).any(has_index))
    });
    let same_width = layout::index_bits(ir, kept, context.target) == layout::index_bits(ir, dropped, context.target);

    check!(
        ir,
        dropped,
        ty(kept) == ty(dropped) && (same_width || !width_matters),
        "declares @{name} with another type or width of index than it has in another module"
    );
    Ok(())
}

/// Gives a symbol that is about to move to `root` the width of `index` that it has inherited where it is.
fn keep_index_width(ir: &mut Ir, symbol: Op, root: Op, target: &Target) {
    let width_inside = |op| layout::index_bits(ir, op, target);
    let inherited = layout::above(ir, symbol, target).index_bits;
    let has_own_width = width_inside(symbol) != inherited;
    if has_own_width || inherited == width_inside(root) {
        return;
    }
    let source = ir.ancestors(symbol).take_while(|&module| width_inside(module) == inherited).last();
    let spec = ir.attr(source.expect("the symbol is in a module"), LAYOUT_SPEC);
    ir.set_attr(symbol, LAYOUT_SPEC, spec);
}
