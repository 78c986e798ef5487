//! Turns the ops of every input dialect into the few that later passes know.

mod build;
mod coroutines;
mod decompose;
mod elements;
mod index;
mod indexed;
mod ml_program;
mod openmp;
mod ownership;
mod regions;
mod relayout;
mod routines;
mod scans;
mod shapes;
mod stablehlo;
mod tm_tensor;
mod tosa;
mod unsigned;
mod winograd;

pub use coroutines::lower_coroutines;
pub use decompose::decompose_tensors;
pub use index::lower_index;
pub use ml_program::lower_ml_program;
use mlirc_dialects::{eh::Invoke, func};
use mlirc_ir::{Attr, Builder, Ir, Op, Type};
pub use openmp::lower_openmp;
pub use shapes::{inline_assuming, lower_shapes};
pub use stablehlo::import_stablehlo;
pub use tm_tensor::lower_tm_tensor;
pub use tosa::lower_tosa;
pub use unsigned::count_unsigned_loops;
pub use winograd::lower_winograd;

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
