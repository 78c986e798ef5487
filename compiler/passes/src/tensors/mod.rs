//! Rewrites the rarer ops on tensors in terms of common ones: where possible as `linalg.generic`,
//! which fusion sees through.

mod build;
mod elements;
mod indexed;
mod ml_program;
mod ownership;
mod regions;
mod relayout;
mod shapes;

pub(crate) use build::{add, fill};
use mlirc_dialects::bufferization::{CloneBuffer, Dealloc};
use mlirc_dialects::linalg::relayout::Relayout;
use mlirc_dialects::tensor::{self, Tensor, TensorBuild};
use mlirc_dialects::tm_tensor::Scan;
use mlirc_dialects::{eh::Invoke, func};
use mlirc_ir::{Attr, Builder, Ir, Op, Result, Type, Value};

use crate::Context;
use crate::pipeline::Pass;

/// Marks a scalar op that gets none of the liberties of `linalg` ops, as when the source did not write it inside one.
pub const EXACT: &str = "mlirc.exact";

/// These change the signatures and the kinds of functions, so they come before anything that looks at those.
pub const EARLY: &[Pass] = &[
    // Ops that nothing reaches may use one another in a circle, which a pass would follow for ever.
    Pass {
        name: "drop-unreachable",
        from_level: 0,
        run: |ir, root, _| {
            crate::simplify::erase_unreachable_blocks(ir, root);
            Ok(())
        },
    },
    Pass { name: "lower-shapes", from_level: 0, run: shapes::lower },
    Pass { name: "lower-ml-program", from_level: 0, run: ml_program::lower },
];

pub const PASSES: &[Pass] = &[Pass { name: "decompose-tensors", from_level: 0, run: decompose }];

fn decompose(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    for op in ir.walk(root) {
        if ir.is_erased(op) || regions::adapt(ir, op) {
            continue;
        }
        let mut builder = Builder::before(ir, op);
        if let Some(values) = decomposition(&mut builder, op) {
            let typed =
                values.into_iter().zip(builder.result_types(op)).map(|(value, ty)| builder.tensor_cast(value, ty));
            let values: Vec<Value> = typed.collect();
            ir.replace_op(op, &values);
        }
    }
    Ok(())
}

/// What replaces the results of `op`, up to a cast.
fn decomposition(builder: &mut Builder<'_>, op: Op) -> Option<Vec<Value>> {
    Some(match Tensor::of(builder, op) {
        Some(Tensor::Bitcast) => elements::map(builder, op),
        Some(Tensor::Splat) => vec![elements::splat(builder, tensor::Splat(op))],
        Some(Tensor::Generate) => vec![elements::generate(builder, tensor::Generate(op))],
        Some(Tensor::Pad) => vec![elements::pad(builder, tensor::Pad(op))?],
        Some(Tensor::Gather) => vec![indexed::gather(builder, tensor::Gather(op))],
        Some(Tensor::Scatter) => vec![indexed::scatter(builder, tensor::Scatter(op))],
        _ if elements::is_elementwise(builder, op) => elements::map(builder, op),
        _ if let Some(kind) = Relayout::of(builder, op) => relayout::decompose(builder, op, kind),
        _ if let Some(scan) = Scan::of(builder, op) => indexed::scan(builder, scan),
        _ if let Some(clone) = CloneBuffer::of(builder, op) => vec![ownership::clone(builder, clone)?],
        _ => ownership::dealloc(builder, Dealloc::of(builder, op)?),
    })
}

/// Changes the types of what `op` defines, and those that its attributes spell.
fn retype(ir: &mut Ir, op: Op, convert: fn(Type) -> Type) {
    let convert = |ty: Type| ty.map_through_functions(&convert);
    let arguments = ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.args(block));
    for value in arguments.chain(ir.results(op)).copied().collect::<Vec<_>>() {
        ir.set_type(value, convert(ir.ty(value)));
    }
    if let Some(ty) = ir.attr(op, "function_type").and_then(Attr::as_type).filter(|&ty| convert(ty) != ty) {
        ir.set_attr(op, "function_type", Attr::of_type(convert(ty)));
    }
    if let Some(invoke) = Invoke::of(ir, op) {
        let results: Vec<Type> = invoke.results(ir).into_iter().map(convert).collect();
        ir.set_attr(op, "result_types", Invoke::results_attr(&results));
    }
}

/// Replaces a function or a return by its like in `func`.
fn become_func_op(ir: &mut Ir, op: Op) {
    let mut parts = ir.parts(op);
    let def = match parts.regions.first() {
        Some(&body) => {
            ir.move_blocks(ir.region(op, 0), body, None);
            let is_declaration = ir.entry(body).is_none();
            parts = parts.attr(
                "sym_visibility",
                is_declaration.then(|| Attr::string("private")).or(ir.attr(op, "sym_visibility")),
            );
            func::Func::def()
        }
        None => func::Return::def(),
    };
    Builder::before(ir, op).insert(def, parts);
    ir.erase(op);
}
