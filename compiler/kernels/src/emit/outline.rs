//! Moves each structured op on buffers into a function of its own, and makes equal ones share it.
//!
//! Small functions keep LLVM quick, spread over cores, and show up by name in a profile.

use mlirc_analysis::effects::is_effect_free;
use mlirc_dialects::Build;
use mlirc_dialects::func::{Func, Return};
use mlirc_dialects::internal::KERNEL;
use mlirc_dialects::linalg::{Destination, Structured};
use mlirc_ir::{
    Attr, Builder, FxHashMap, FxHashSet, Ir, Mapping, Op, PrintOptions, Result, Symbols, Value, print, traits,
};
use mlirc_transform::Context;

/// So few iterations cost less than the call.
const TRIVIAL_ITERATIONS: i64 = 16;

pub fn outline_kernels(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let mut candidates = Vec::new();
    ir.visit(root, &mut |op| {
        let is_kernel = Destination::of(ir, op).is_some();
        candidates.extend(
            (is_kernel && ir.results(op).is_empty() && is_worth_a_function(ir, op, context.options.opt_level))
                .then_some(op),
        );
        !is_kernel
    });
    let mut symbols = Symbols::new(ir, root);
    let mut known: FxHashMap<(Op, String), &str> = FxHashMap::default();
    for op in candidates {
        let Some((caller, module)) = ir.enclosing(op, traits::FUNCTION).zip(ir.enclosing(op, traits::SYMBOL_TABLE))
        else {
            continue;
        };
        let (function, arguments) = copy_into_function(ir, op, caller);
        let text = print(ir, function, PrintOptions { generic: true });
        let name = match known.get(&(module, text.clone())) {
            Some(&name) => {
                ir.erase(function);
                name
            }
            None => {
                let line = context.sources.position(ir.loc(op)).map_or(0, |at| at.line);
                let name = symbols
                    .unique_name(module, &format!("{}.kernel.{line}", ir.symbol_name(caller).unwrap_or_default()));
                ir.set_attr(function, "sym_name", Attr::string(name));
                symbols.add(ir, function);
                *known.entry((module, text)).or_insert(name)
            }
        };
        Builder::before(ir, op).call(name, &arguments, &[]);
        ir.erase(op);
    }
    Ok(())
}

/// A body with effects stays, since its errors name its own line.
fn is_worth_a_function(ir: &Ir, op: Op, level: u8) -> bool {
    let Some(structured) = Structured::of(ir, op) else { return true };
    let iterations = structured
        .static_extents(ir)
        .iter()
        .try_fold(1i64, |count, &extent| count.checked_mul(extent).filter(|_| extent >= 0));
    ir.ops(structured.body).all(|inner| is_effect_free(ir, inner))
        && (level == 0 || iterations.is_none_or(|count| count > TRIVIAL_ITERATIONS))
}

fn copy_into_function(ir: &mut Ir, op: Op, caller: Op) -> (Op, Vec<Value>) {
    let mut seen = FxHashSet::default();
    let used = ir.operands(op).iter().copied().chain(ir.captures(op)).filter(|&value| seen.insert(value));
    let (constants, arguments): (Vec<Value>, Vec<Value>) = used.partition(|&value| ir.constant(value).is_some());
    let (types, loc) = (ir.types(&arguments), ir.loc(op));
    let mut builder = Builder { loc, ..Builder::before(ir, caller) };
    let function = Func::declare(&mut builder, "kernel", &types, &[]).0;
    builder.set_attr(function, KERNEL, Attr::unit());
    builder.fill_region(function, 0, &types, |builder, parameters| {
        let mut mapping = Mapping::of(&arguments, parameters);
        for constant in constants.iter().filter_map(|&value| builder.defining_op(value)).collect::<Vec<_>>() {
            builder.clone_op(constant, &mut mapping);
        }
        builder.clone_op(op, &mut mapping);
        Return::build(builder, &[]);
    });
    (function, arguments)
}
