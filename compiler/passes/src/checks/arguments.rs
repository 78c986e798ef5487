//! The tensors that other code hands to the module.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::func::C_INTERFACE;
use mlirc_dialects::func::Func;
use mlirc_dialects::internal::{FOREIGN_TENSORS, NO_WRAPPER};
use mlirc_ir::{Attr, Builder, DYNAMIC, InsertPoint, Ir, Op};
use mlirc_transform::Checks;

use super::guard::fail_if;
use mlirc_transform::sizes::measure_at;

/// Marks them, since their descriptors can be tested only once they are memrefs, and tests their sizes.
pub(super) fn note_tensors(ir: &mut Ir, function: Op, level: Checks) {
    let Some(own) = Func::of(ir, function) else { return };
    let is_callable =
        ir.attr(function, C_INTERFACE).is_some() || (ir.is_public(function) && !NO_WRAPPER.is_on(ir, function));
    let types = match own.entry(ir) {
        None => own.results(ir),
        Some(_) if is_callable => own.inputs(ir),
        Some(_) => return,
    };
    let positions: Vec<i64> = (0..).zip(types).filter(|entry| entry.1.is_tensor()).map(|entry| entry.0).collect();
    if positions.is_empty() {
        return;
    }
    FOREIGN_TENSORS.set(ir, function, positions.clone());
    let Some(entry) = own.entry(ir).filter(|_| level != Checks::None) else { return };
    let name = ir.symbol_name(function).expect("a function has a name").escape_debug();
    let (start, loc) = (InsertPoint::start(ir, entry), ir.loc(function));
    let builder = &mut Builder::new(ir, start, loc);
    for position in positions {
        let tensor = builder.args(entry)[position as usize];
        for (dim, _) in (0..).zip(builder.ty(tensor).shape()).filter(|entry| *entry.1 == DYNAMIC) {
            let (at, zero) = (builder.index(dim), builder.index(0));
            let size = measure_at(builder, tensor, at);
            let is_negative = builder.cmpi(IntPredicate::Slt, size, zero);
            let message = format!("the size {{}} is negative, in dimension {dim} of argument #{position} of @{name}");
            fail_if(builder, is_negative, Attr::string(message), &[size]);
        }
    }
}
