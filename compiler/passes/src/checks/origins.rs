//! Names the arguments that a failing size or index comes from.

use std::collections::BTreeSet;

use mlirc_analysis::sizes::Size;
use mlirc_ir::{FxHashSet, Ir, Op, Value, ValueDef};

/// The most values that are followed back.
const MOST_VALUES: usize = 64;

/// Such as ` (from arguments #0 and #1 of @add)`, or nothing. The user gives only those of a public function.
pub(super) fn describe(ir: &Ir, function: Op, sizes: &[Size]) -> String {
    if !ir.is_public(function) {
        return String::new();
    }
    let mut pending: Vec<Value> = Vec::new();
    for &size in sizes {
        if let Size::Value(value) | Size::Dim(value, _) = size {
            pending.push(value);
        }
    }
    let (mut seen, mut numbers) = (FxHashSet::default(), BTreeSet::new());
    while let Some(value) = pending.pop().filter(|_| seen.len() < MOST_VALUES) {
        if !seen.insert(value) {
            continue;
        }
        match ir.value_def(value) {
            ValueDef::Result(op, _) => pending.extend(ir.operands(op).iter().take(MOST_VALUES)),
            ValueDef::Argument(block, number) if block == ir.body(function) => _ = numbers.insert(number),
            // In the body of a structured op, it is an element of that operand.
            ValueDef::Argument(block, number) => pending.extend(ir.owner(block).and_then(|owner| {
                let is_elementwise = ir.def(owner).dialect() == "linalg";
                ir.operands(owner).get(number).filter(|_| is_elementwise)
            })),
            ValueDef::Detached => {}
        }
    }
    let name = ir.symbol_name(function).unwrap_or_default().escape_debug();
    let numbers: Vec<String> = numbers.iter().map(|number| format!("#{number}")).collect();
    match numbers.split_last() {
        None => String::new(),
        Some((only, [])) => format!(" (from argument {only} of @{name})"),
        Some((last, others)) => format!(" (from arguments {} and {last} of @{name})", others.join(", ")),
    }
}
