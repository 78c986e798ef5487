//! What a module shows to the outside: C's `main`, the `NAME_try` functions and the exported names.
//!
//! [`open`] runs before the pipeline and adds ordinary functions, which are lowered like the user's.
//! [`close`] runs after it, when every exported symbol exists.

mod assembly;
mod checked;
mod entry;
mod merge;
mod profile;
mod start;
mod variables;

pub use checked::{Passing, checked_name, checked_signature};
pub use entry::{donate, find_entry, takes_data};
pub use merge::merge;
use mlirc_analysis::assembly::{module_lines, named_symbols};
use mlirc_analysis::linkage::{self, is_exported};
use mlirc_dialects::internal::{NO_WRAPPER, SOURCE_NAME};
use mlirc_dialects::llvm::{self, Linkage};
use mlirc_dialects::tosa::Tosa;
use mlirc_ir::{Attr, FxHashMap, FxHashSet, Ir, Op, Result, Target, intern_str};
use mlirc_transform::link::hide;
pub use variables::name_values;

/// The name of C's `main` until the user's has made room.
const START: &str = "__mlirc_start_main";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    /// The entry is called once.
    #[default]
    None,
    Benchmark,
    /// A benchmark that also times each source op.
    Profile,
}

#[derive(Clone, Debug, Default)]
pub struct Boundary {
    /// The function that C's `main` calls, if there is to be one.
    pub entry: Option<Op>,
    pub timing: Timing,
    /// No other code is linked with the module, so it need export only `main`.
    pub is_standalone: bool,
    /// Other code may define `main`, which then wins.
    pub main_is_weak: bool,
    pub has_checked_functions: bool,
    pub prefix: String,
}

fn has_body(ir: &Ir, function: Op) -> bool {
    ir.entry(ir.region(function, 0)).is_some()
}

/// The functions that the module defines for others to call.
pub fn exported_functions(ir: &Ir, root: Op) -> Vec<Op> {
    ir.functions(root).into_iter().filter(|&function| is_exported(ir, function)).collect()
}

/// Renames symbols of one module, and the references to them in it.
fn rename(ir: &mut Ir, module: Op, names: &FxHashMap<&'static str, &'static str>) {
    if names.is_empty() {
        return;
    }
    let mut ops = Vec::new();
    ir.visit(module, &mut |op| {
        ops.push(op);
        op == module || !ir.has_trait(op, mlirc_ir::traits::SYMBOL_TABLE)
    });
    for op in ops.into_iter().skip(1) {
        if let Some(new) = ir.symbol_name(op).and_then(|name| names.get(name)) {
            ir.set_attr(op, "sym_name", Attr::string(new));
        }
        // These name their symbol by a string.
        if matches!(Tosa::of(ir, op), Some(Tosa::VariableRead | Tosa::VariableWrite))
            && let Some(new) = ir.attr(op, "name").and_then(Attr::as_str).and_then(|name| names.get(name))
        {
            ir.set_attr(op, "name", Attr::string(new));
        }
        let changes: Vec<_> = ir
            .attrs(op)
            .iter()
            .filter_map(|&(key, old)| {
                Some((key, linkage::renamed(old, &|name| names.get(name).copied()))).filter(|new| new.1 != old)
            })
            .collect();
        changes.into_iter().for_each(|(key, attr)| ir.set_attr(op, key, attr));
    }
}

impl Boundary {
    pub fn open(&self, ir: &mut Ir, root: Op, target: &Target) -> Result {
        let exported = exported_functions(ir, root);
        if self.is_standalone {
            let declarations = ir.functions(root).into_iter().filter(|&function| !has_body(ir, function));
            let wanted: FxHashSet<&str> = declarations
                .filter_map(|function| Some(ir.symbol_name(function)?.trim_start_matches("_mlir_ciface_")))
                .collect();
            for &function in &exported {
                if !wanted.contains(ir.symbol_name(function).expect("a symbol has a name")) {
                    NO_WRAPPER.mark(ir, function);
                }
            }
        }
        if self.has_checked_functions {
            checked::add_all(ir, root, &exported, target);
        }
        let Some(entry) = self.entry else { return Ok(()) };
        match (entry::is_c_main(ir, entry), entry::argv_memref(ir, entry)) {
            (false, None) if self.main_is_weak && start::check(ir, entry).is_err() => Ok(()),
            (false, None) => start::add(ir, entry, self, target),
            _ if self.timing != Timing::None => {
                Err(ir.error(entry, "cannot be timed: it is C's main").help("name another function with --entry"))
            }
            (_, Some(argv)) => start::add_for_arguments(ir, entry, argv, target),
            (true, None) if linkage::is_private(ir, entry) => {
                Err(ir.error(entry, "is C's main, so it cannot be private"))
            }
            (true, None) => Ok(()),
        }
    }

    pub fn close(&self, ir: &mut Ir, root: Op, sources: &mlirc_ir::Sources) {
        if self.timing == Timing::Profile {
            profile::instrument(ir, root, sources);
        }
        let symbols: Vec<Op> = ir.ops(ir.body(root)).filter(|&op| ir.symbol_name(op).is_some()).collect();
        let has_start = symbols.iter().any(|&symbol| ir.symbol_name(symbol) == Some(START));
        // What assembly may name is not hidden, and with assembly of the module's own, nothing is.
        let has_assembly =
            !module_lines(ir, root).is_empty() || symbols.iter().any(|&symbol| linkage::is_note(ir, symbol));
        let in_assembly = named_symbols(ir, root, true);
        let mut names = FxHashMap::default();
        for &symbol in &symbols {
            let name = ir.symbol_name(symbol).expect("a symbol has a name");
            if name == START {
                names.insert(name, "main");
                if self.main_is_weak {
                    ir.set_attr(symbol, "linkage", Linkage::Weak.dialect_attr());
                }
            } else if name == "main" && (has_start || entry::takes_data(ir, symbol)) {
                names.insert(name, "__mlirc_main");
                SOURCE_NAME.set(ir, symbol, name);
                hide(ir, symbol);
            } else if !is_exported(ir, symbol)
                || (name == "main" && self.entry.is_some())
                || (self.is_standalone && in_assembly.contains(&symbol))
            {
                continue;
            } else if self.is_standalone
                && !has_assembly
                && !replaces_the_allocator(name)
                && llvm::Global::of(ir, symbol).is_none_or(|global| global.section(ir).is_none())
            {
                hide(ir, symbol);
            } else if !self.prefix.is_empty() {
                names.insert(name, intern_str(&format!("{}{name}", self.prefix)));
            }
        }
        // A private symbol makes room for an exported one that the prefix gives its name.
        let taken: FxHashSet<&str> = names.values().copied().collect();
        for symbol in symbols {
            let name = ir.symbol_name(symbol).expect("a symbol has a name");
            if taken.contains(name) && linkage::is_private(ir, symbol) {
                names.entry(name).or_insert_with(|| intern_str(&format!("{name}.local")));
            }
        }
        rename(ir, root, &names);
    }
}

fn replaces_the_allocator(name: &str) -> bool {
    ["malloc", "calloc", "realloc", "free", "posix_memalign"].contains(&name)
}
