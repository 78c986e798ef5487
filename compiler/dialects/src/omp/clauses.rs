//! Reads the clauses of any construct, by the names that they have on all.

use mlirc_ir::{Attr, Ir, Op, Value};

/// A clause that gives the region an argument in place of each of its variables.
pub struct BindingClause {
    pub keyword: &'static str,
    pub variables: &'static str,
    pub recipes: &'static str,
    pub by_reference: &'static str,
}

macro_rules! binding_clause {
    ($keyword:literal) => {
        BindingClause {
            keyword: $keyword,
            variables: concat!($keyword, "_vars"),
            recipes: concat!($keyword, "_syms"),
            by_reference: concat!($keyword, "_byref"),
        }
    };
}

pub const IN_REDUCTION: &str = "in_reduction";
pub const PRIVATE: &str = "private";
pub const REDUCTION: &str = "reduction";
/// In the order of the region's arguments.
pub(super) const BINDING_CLAUSES: [BindingClause; 4] = [
    binding_clause!("in_reduction"),
    binding_clause!("private"),
    binding_clause!("reduction"),
    binding_clause!("task_reduction"),
];

/// A variable of a `private` clause or of one of the reduction clauses.
#[derive(Clone, Copy)]
pub struct Binding {
    pub clause: &'static str,
    pub original: Value,
    /// What stands for it in the region.
    pub argument: Value,
    /// The symbol of its `omp.private` or `omp.declare_reduction`.
    pub recipe: Attr,
    pub by_reference: bool,
}

/// The operands of this name; none if the op has no such group.
pub fn group(ir: &Ir, op: Op, name: &str) -> Vec<Value> {
    let number = ir.def(op).operands.iter().position(|group| group.name == name);
    number.map_or(Vec::new(), |number| ir.operand_group(op, number).to_vec())
}

pub(super) fn items(ir: &Ir, op: Op, name: &str) -> &'static [Attr] {
    ir.attr(op, name).and_then(Attr::as_array).unwrap_or_default()
}

pub fn bindings(ir: &Ir, op: Op) -> Vec<Binding> {
    let entry = ir.regions(op).first().and_then(|&region| ir.entry(region));
    let mut arguments = entry.map_or(&[][..], |entry| ir.args(entry)).iter();
    let mut all = Vec::new();
    for clause in &BINDING_CLAUSES {
        let flags = ir.attr(op, clause.by_reference).map_or(&[][..], Attr::ints);
        let named = group(ir, op, clause.variables).into_iter().zip(items(ir, op, clause.recipes));
        for (at, ((original, &recipe), &argument)) in named.zip(arguments.by_ref()).enumerate() {
            let by_reference = flags.get(at).is_some_and(|&flag| flag != 0);
            all.push(Binding { clause: clause.keyword, original, argument, recipe, by_reference });
        }
    }
    all
}

/// The case of one of the dialect's enums: its last word, as in `#omp<schedulekind static>` and
/// `#omp<reduction_modifier(task)>`. Empty for any other attribute.
pub fn choice(attr: Attr) -> &'static str {
    let words = attr.dialect_body("omp").unwrap_or_default().split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.rev().find(|word| !word.is_empty()).unwrap_or_default()
}
