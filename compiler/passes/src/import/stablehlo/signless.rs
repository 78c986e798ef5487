//! Takes the signs out of the types of StableHLO ops, since `arith` has them in its ops. Private functions follow;
//! a public signature stays as it is, with casts inside.

use mlirc_dialects::func::{self, Call, Func, Return};
use mlirc_dialects::stablehlo::Composite;
use mlirc_ir::builtin::Cast;
use mlirc_ir::{AttrKind, Builder, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Symbols, Type, TypeKind, Value};

use super::super::retype;
use super::is_hlo;

/// For a tensor or an element.
pub(super) fn signless(ty: Type) -> Type {
    match ty.element().kind() {
        TypeKind::Int(bits, _) if ty.is_tensor() || ty.is_int() => ty.with_element(Type::int(*bits)),
        _ => ty,
    }
}

fn signless_tensor(ty: Type) -> Type {
    if ty.is_tensor() { signless(ty) } else { ty }
}

/// A bound on a dynamic size is only a promise.
fn unbounded(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::Tensor { encoding: Some(encoding), .. } if matches!(encoding.kind(), AttrKind::Dialect { name, .. } if name.starts_with("stablehlo")) => {
            ty.with_shape(ty.shape())
        }
        _ => ty,
    }
}

/// Returns the element types that the operands and results of each StableHLO op had.
pub(super) fn make_signless(ir: &mut Ir, root: Op) -> FxHashMap<Op, (Vec<Type>, Vec<Type>)> {
    let ops = ir.walk(root);
    ops.iter().for_each(|&op| retype(ir, op, unbounded));
    let elements = |values: &[Value]| values.iter().map(|&value| ir.ty(value).element()).collect();
    let written = ops
        .iter()
        .filter(|&&op| is_hlo(ir, op))
        .map(|&op| (op, (elements(ir.operands(op)), elements(ir.results(op)))))
        .collect();

    let converted = converted_ops(ir, root, &ops);
    let wanted = |op: Op, ty: Type| if converted.contains(&op) { signless_tensor(ty) } else { ty };
    let operand_types = |&op: &Op| ir.operands(op).iter().map(|&value| wanted(op, ir.ty(value))).collect::<Vec<_>>();
    let operand_types: Vec<Vec<Type>> = ops.iter().map(operand_types).collect();
    ops.iter().filter(|op| converted.contains(op)).for_each(|&op| retype(ir, op, signless_tensor));
    // A value is wanted in one other type at most: as it was written, or without its sign.
    let mut casts: FxHashMap<Value, Value> = FxHashMap::default();
    for (&op, types) in ops.iter().zip(operand_types) {
        for (index, ty) in types.into_iter().enumerate() {
            let value = ir.operand(op, index);
            if ir.ty(value) != ty {
                let (place, loc) = (InsertPoint::after_value(ir, value), ir.loc(op));
                let cast = *casts
                    .entry(value)
                    .or_insert_with(|| Builder::new(ir, place, loc).simple(Cast::def(), &[value], ty));
                ir.set_operand(op, index, cast);
            }
        }
    }
    written
}

/// The StableHLO ops, and the private functions of one block that are only called, with their calls and returns.
fn converted_ops(ir: &Ir, root: Op, ops: &[Op]) -> FxHashSet<Op> {
    let symbols = Symbols::new(ir, root);
    let is_call = |op| Call::of(ir, op).is_some() || Composite::of(ir, op).is_some();
    let named_by = |op: Op| {
        let names = ir.attrs(op).iter().flat_map(|entry| entry.1.as_array().unwrap_or(std::slice::from_ref(&entry.1)));
        names.filter_map(|&name| symbols.resolve(ir, op, name)).collect::<Vec<_>>()
    };
    let pinned: FxHashSet<Op> = ops.iter().filter(|&&op| !is_call(op)).flat_map(|&op| named_by(op)).collect();
    let follows = |function: Op| {
        let is_straight = Func::of(ir, function).is_some() && ir.blocks(ir.region(function, 0)).count() == 1;
        is_straight
            && !ir.is_public(function)
            && ir.attr(function, func::C_INTERFACE).is_none()
            && !pinned.contains(&function)
    };
    let is_converted = |&op: &Op| match op {
        _ if is_call(op) => named_by(op).into_iter().all(follows),
        _ if Return::of(ir, op).is_some() => ir.parent_op(op).is_some_and(follows),
        _ => is_hlo(ir, op) || follows(op),
    };
    ops.iter().copied().filter(is_converted).collect()
}
