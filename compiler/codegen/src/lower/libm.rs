//! Finds the definitions whose names would capture a call that an op makes to the C maths library.

use mlirc_analysis::linkage::{is_definition, is_local};
use mlirc_ir::{Attr, FxHashMap, FxHashSet, Ir, Op};

use super::math::is_library_name;
use crate::Machine;

/// The routines that `op` may become, without their suffix. LLVM turns some into others, as `pow(2, x)` into `exp2(x)`.
fn routines(ir: &Ir, op: Op) -> Vec<&'static str> {
    let callee = || ir.attr(op, "callee")?.as_symbol().filter(|name| name.starts_with("llvm."));
    let name = match ir.attr(op, "intrin").and_then(Attr::as_str).or_else(callee) {
        Some(intrinsic) => {
            let mut words = intrinsic.split('.').skip(1);
            words.find(|word| !matches!(*word, "experimental" | "constrained" | "vp")).unwrap_or_default()
        }
        None => ir.name(op).rsplit('.').next().unwrap_or_default(),
    };
    match name {
        "sin" | "cos" | "sincos" => vec!["sin", "cos", "sincos"],
        "pow" | "powf" | "powi" | "fpowi" => vec!["pow", "exp2", "exp10", "ldexp"],
        "exp2" => vec!["exp2", "ldexp"],
        "remf" | "frem" => vec!["fmod"],
        "maxnum" | "maxnumf" | "fmax" => vec!["fmax"],
        "minnum" | "minnumf" | "fmin" => vec!["fmin"],
        "roundeven" => vec!["roundeven", "round"],
        "rsqrt" => vec!["sqrt"],
        "fabs" | "copysign" => Vec::new(),
        _ => vec![name],
    }
}

/// Such a definition stays inside the object, where only the module and its wrappers reach it.
pub(super) fn namesakes(ir: &Ir, root: Op, machine: &Machine, symbols: &FxHashMap<&str, Op>) -> FxHashSet<Op> {
    capturing(ir, root, machine, symbols, |symbol| is_definition(ir, symbol) && !is_local(ir, symbol))
}

/// Of the symbols that keep their names, those that are named like a routine which some op needs.
pub(super) fn capturing(
    ir: &Ir,
    root: Op,
    machine: &Machine,
    symbols: &FxHashMap<&str, Op>,
    keeps_name: impl Fn(Op) -> bool,
) -> FxHashSet<Op> {
    if !symbols.iter().any(|(&name, &symbol)| name != "main" && keeps_name(symbol) && is_library_name(name)) {
        return FxHashSet::default();
    }
    let mut found = FxHashSet::default();
    for op in ir.walk(root) {
        let Some(float) = ir.operands(op).first().and_then(|&operand| ir.ty(operand).element().float_kind()) else {
            continue;
        };
        for routine in routines(ir, op) {
            let suffixes: &[&str] = match (routine, float.bits()) {
                (_, 65..) => &["l", "f128"],
                // Only without an operating system can the instruction be missing.
                ("sqrt", _) if !machine.is_bare_metal() => &[],
                // LLVM narrows a routine of a widened value, and narrow products are formed in `f64`.
                (_, 64) | ("fma", _) => &["", "f"],
                _ => &["f"],
            };
            let names = suffixes.iter().map(|suffix| format!("{routine}{suffix}")).filter(|name| is_library_name(name));
            let named = names.filter_map(|name| symbols.get(name.as_str()).copied());
            found.extend(named.filter(|&symbol| keeps_name(symbol)));
        }
    }
    found
}

/// The names of those definitions, in a module of core IR.
pub fn unexported_names(ir: &Ir, root: Op, machine: &Machine) -> Vec<&'static str> {
    let named = ir.functions(root).into_iter().filter_map(|function| Some((ir.symbol_name(function)?, function)));
    let found = namesakes(ir, root, machine, &named.collect());
    found.into_iter().filter_map(|function| ir.symbol_name(function)).collect()
}
