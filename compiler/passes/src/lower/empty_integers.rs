//! Holds `i0`, whose only value is 0, as an `i1` that is always 0.

use mlirc_dialects::Build;
use mlirc_dialects::arith::Arith;
use mlirc_ir::{Builder, InsertPoint, Ir, Op, Result, Type, TypeKind, Value, traits};
use mlirc_transform::Context;

use super::retype::retype;

fn is_empty(ty: Type) -> bool {
    ty.element().is_int() && ty.element().bits() == Some(0) && (ty.is_int() || ty.is_vector())
}

pub fn widen_empty_integers(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let mut values: Vec<(Value, InsertPoint, Op)> = Vec::new();
    let mut tensors: Vec<Op> = Vec::new();
    let mut is_named = false;
    for op in ir.walk(root) {
        let is_empty_tensor = |&ty: &Type| ty.is_tensor() && is_empty(ty.element());
        if ir.has_trait(op, traits::ELEMENTWISE) && ir.result_types(op).first().is_some_and(is_empty_tensor) {
            tensors.push(op);
        }
        let extends = matches!(Arith::of(ir, op), Some(Arith::ExtSI | Arith::ExtUI));
        let is_zero = |&&value: &&Value| is_empty(ir.ty(value)) || (extends && is_empty(ir.ty(ir.operand(op, 0))));
        values.extend(ir.results(op).iter().filter(is_zero).map(|&value| (value, InsertPoint::Before(op), op)));
        for block in ir.regions(op).iter().flat_map(|&region| ir.blocks(region)) {
            let arguments = ir.args(block).iter().filter(|&&value| is_empty(ir.ty(value)));
            values.extend(arguments.map(|&value| (value, InsertPoint::start(ir, block), op)));
        }
        let signature = ir.attr(op, "function_type").and_then(|ty| ty.as_type()?.as_function());
        is_named |= signature.is_some_and(|(inputs, results)| inputs.iter().chain(results).any(|&ty| is_empty(ty)));
    }
    if values.is_empty() && !is_named {
        return Ok(());
    }
    retype(ir, root, &|ty| match ty.kind() {
        TypeKind::Int(0, sign) => Type::new(TypeKind::Int(1, *sign)),
        _ => ty,
    });
    for &(value, point, op) in &values {
        let (ty, loc) = (ir.ty(value), ir.loc(op));
        let zero = Builder::new(ir, point, loc).zero(ty);
        ir.replace_uses(value, zero);
    }
    // A tensor may have dynamic sizes, so its zeros come from itself.
    for op in tensors {
        let computed = ir.result(op);
        let zeros = Builder::after(ir, op).xori(computed, computed);
        let clearing = ir.defining_op(zeros);
        ir.replace_uses_if(computed, zeros, |_, slot| Some(slot.op) != clearing);
    }
    // A cast between `i1` and what was `i0` is no longer valid, nor is a constant's attribute.
    for (_, _, op) in values {
        let is_arithmetic = !ir.is_erased(op) && ir.has_trait(op, traits::ELEMENTWISE | traits::CONSTANT);
        if is_arithmetic && ir.results(op).iter().all(|&result| !ir.is_used(result)) {
            ir.erase(op);
        }
    }
    Ok(())
}
