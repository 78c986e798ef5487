//! Symbol tables.

use crate::{Attr, AttrKind, FxHashMap, Ir, Op, traits};

/// The symbols under one root, as they were when this was made.
#[derive(Default)]
pub struct Symbols {
    definitions: FxHashMap<(Op, &'static str), Op>,
    /// Each redefinition, with the op that came first.
    pub(crate) duplicates: Vec<(Op, Op)>,
}

impl Symbols {
    pub fn new(ir: &Ir, root: Op) -> Symbols {
        let mut symbols = Symbols::default();
        ir.visit(root, &mut |op| {
            symbols.add(ir, op);
            ir.has_trait(op, traits::SYMBOL_TABLE)
        });
        symbols
    }

    /// Notes a symbol that was made later.
    pub fn add(&mut self, ir: &Ir, op: Op) {
        if let Some((name, table)) = ir.symbol_name(op).zip(ir.parent_op(op)) {
            let first = *self.definitions.entry((table, name)).or_insert(op);
            if first != op {
                self.duplicates.push((op, first));
            }
        }
    }

    pub fn in_table(&self, table: Op, name: &'static str) -> Option<Op> {
        self.definitions.get(&(table, name)).copied()
    }

    /// What a symbol reference means in the nearest symbol table around `user`.
    pub fn resolve(&self, ir: &Ir, user: Op, reference: Attr) -> Option<Op> {
        let AttrKind::Symbol(path) = reference.kind() else { return None };
        path.iter().try_fold(ir.enclosing(user, traits::SYMBOL_TABLE)?, |table, name| self.in_table(table, name))
    }

    /// `base`, with a number after it if `table` has that name already.
    pub fn unique_name(&self, table: Op, base: &str) -> &'static str {
        let numbered = (self.definitions.len()..).map(|number| format!("{base}_{number}"));
        let mut names = std::iter::once(base.to_owned()).chain(numbered).map(|name| crate::intern_str(&name));
        names.find(|name| self.in_table(table, name).is_none()).expect("some number is free")
    }
}

impl Ir {
    pub fn symbol_name(&self, op: Op) -> Option<&'static str> {
        self.attr(op, "sym_name")?.as_str()
    }

    pub fn is_public(&self, symbol: Op) -> bool {
        self.attr(symbol, "sym_visibility").is_none_or(|visibility| visibility.as_str() == Some("public"))
    }

    /// Like `attr`, but `None` if the op's table entry does not name it.
    pub fn own_attr(&self, op: Op, name: &str) -> Option<Attr> {
        self.def(op).attr_def(name).and(self.attr(op, name))
    }

    /// The ops with the `FUNCTION` trait in `root` and the modules nested in it, declarations included.
    pub fn functions(&self, root: Op) -> Vec<Op> {
        let mut functions = self.members(root);
        functions.retain(|&op| self.has_trait(op, traits::FUNCTION));
        functions
    }

    /// The functions, globals and other ops that lie directly in `root` or in the modules nested in it.
    pub fn members(&self, root: Op) -> Vec<Op> {
        let mut members = Vec::new();
        self.visit(root, &mut |op| {
            let is_module = self.has_trait(op, traits::SYMBOL_TABLE);
            members.extend((!is_module).then_some(op));
            is_module
        });
        members
    }
}
