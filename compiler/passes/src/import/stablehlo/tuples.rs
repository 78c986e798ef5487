//! Replaces each tuple by the tensors in it, in signatures too. A token counts as an empty tuple: it only orders
//! effects, and those stay in source order.

use mlirc_dialects::func;
use mlirc_dialects::stablehlo::{GetTupleElement, Stablehlo, TOKEN_TYPE, attributes};
use mlirc_ir::{Attr, Builder, FxHashMap, Ir, Op, Result, Type, TypeKind, Value, check};

use super::is_hlo;

fn is_compound(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Tuple(_)) || ty.as_named(TOKEN_TYPE).is_some()
}

fn leaves(ty: Type) -> Vec<Type> {
    match ty.kind() {
        TypeKind::Tuple(items) => items.iter().flat_map(|&item| leaves(item)).collect(),
        _ if is_compound(ty) => Vec::new(),
        _ => vec![ty],
    }
}

pub(super) fn flatten(ir: &mut Ir, root: Op) -> Result {
    let ops = ir.walk(root);
    let mut parts: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    let mut changed = Vec::new();
    for &op in &ops {
        let blocks: Vec<_> = ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).collect();
        let arguments = blocks.iter().flat_map(|&block| ir.args(block));
        if func::Func::of(ir, op).is_none()
            && !arguments.chain(ir.operands(op)).chain(ir.results(op)).any(|&value| is_compound(ir.ty(value)))
        {
            continue;
        }
        let is_known = is_hlo(ir, op) || matches!(ir.name(op), "func.func" | "func.call" | "func.return");
        check!(ir, op, is_known, "cannot have a tuple or a token of StableHLO");
        for block in blocks {
            let arguments = split(ir, ir.args(block).to_vec(), &mut parts);
            ir.set_args(block, &arguments);
        }
        changed.push(op);
        let results = split(ir, ir.results(op).to_vec(), &mut parts);
        ir.set_results(op, &results);
    }
    let flattened = |ir: &Ir, op: Op| -> Vec<Value> {
        ir.operands(op).iter().flat_map(|value| parts.get(value).cloned().unwrap_or(vec![*value])).collect()
    };
    let mut forwarding = Vec::new();
    for op in changed {
        let mut operands = flattened(ir, op);
        if let Some(get) = GetTupleElement::of(ir, op) {
            let TypeKind::Tuple(items) = ir.ty(get.operand(ir)).kind() else { unreachable!("the op is verified") };
            let skipped: usize = items[..attributes::dim(get.index(ir))].iter().map(|&item| leaves(item).len()).sum();
            operands = operands[skipped..][..ir.results(op).len()].to_vec();
        }
        ir.set_operands(op, &operands);
        match Stablehlo::of(ir, op) {
            Some(Stablehlo::Tuple | Stablehlo::GetTupleElement | Stablehlo::AfterAll | Stablehlo::CreateToken) => {
                forwarding.push(op)
            }
            _ if func::Func::of(ir, op).is_some() => flatten_signature(ir, op),
            _ => {}
        }
    }
    for op in forwarding {
        let operands = ir.operands(op).to_vec();
        let values = super::build::cast_all(&mut Builder::before(ir, op), &operands, op)?;
        ir.replace_op(op, &values);
    }
    Ok(())
}

/// `values`, with new ones in place of each tuple.
fn split(ir: &mut Ir, values: Vec<Value>, parts: &mut FxHashMap<Value, Vec<Value>>) -> Vec<Value> {
    let mut all = Vec::new();
    for value in values {
        if is_compound(ir.ty(value)) {
            let new: Vec<Value> = leaves(ir.ty(value)).into_iter().map(|ty| ir.new_value(ty)).collect();
            all.extend(&new);
            parts.insert(value, new);
        } else {
            all.push(value);
        }
    }
    all
}

fn flatten_signature(ir: &mut Ir, function: Op) {
    let (inputs, results) = func::signature(ir, function);
    for (name, types) in [("arg_attrs", inputs), ("res_attrs", results)] {
        if let Some(list) = ir.attr(function, name).and_then(Attr::as_array) {
            let repeated = list.iter().zip(types).flat_map(|(&attrs, &ty)| vec![attrs; leaves(ty).len()]);
            ir.set_attr(function, name, Attr::array(repeated));
        }
    }
    let [inputs, results] = [inputs, results].map(|types| types.iter().flat_map(|&ty| leaves(ty)).collect::<Vec<_>>());
    ir.set_attr(function, "function_type", Attr::of_type(Type::function(&inputs, &results)));
}
