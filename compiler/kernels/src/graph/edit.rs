//! Changing a generic in place.

use mlirc_dialects::affine::AffineBuild;
use mlirc_dialects::linalg::{Generic, Index, Structured};
use mlirc_dialects::tensor::Empty;
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Ir, Op, Type, Value, ValueDef};

use super::as_structured;

/// An operand of a generic, with its map and the body's argument for it.
#[derive(Clone)]
pub(super) struct Operand {
    pub value: Value,
    pub map: AffineMap,
    pub argument: Value,
}

/// The inputs and the outputs.
pub(super) fn operands_of(ir: &Ir, op: &Structured) -> (Vec<Operand>, Vec<Operand>) {
    let mut inputs: Vec<Operand> = op
        .operands()
        .zip(&op.maps)
        .zip(ir.args(op.body))
        .map(|((value, map), &argument)| Operand { value, map: map.clone(), argument })
        .collect();
    let outputs = inputs.split_off(op.inputs.len());
    (inputs, outputs)
}

pub(super) fn set_operands_of(ir: &mut Ir, op: Op, inputs: &[Operand], outputs: &[Operand]) {
    for (group, operands) in [inputs, outputs].into_iter().enumerate() {
        ir.set_operand_group(op, group, &operands.iter().map(|operand| operand.value).collect::<Vec<_>>());
    }
    let all = || inputs.iter().chain(outputs);
    ir.set_attr(op, "indexing_maps", Attr::array(all().map(|operand| Attr::map(operand.map.clone()))));
    ir.set_args(ir.body(op), &all().map(|operand| operand.argument).collect::<Vec<_>>());
}

/// Whether these operands still give the length of each loop.
pub(super) fn gives_every_extent<'a>(loops: usize, operands: impl IntoIterator<Item = &'a Operand>) -> bool {
    let given: Vec<usize> =
        operands.into_iter().flat_map(|operand| &operand.map.results).filter_map(|index| index.as_dim()).collect();
    (0..loops).all(|dim| given.contains(&dim))
}

/// An index that is a bare loop ties the operand's size to the loop's length. So a window that
/// simplifies to one must already be exactly as long.
pub(super) fn keeps_sizes(before: &AffineMap, after: &AffineMap, shape: &[i64], extents: &[i64]) -> bool {
    let indices = before.results.iter().zip(&after.results).zip(shape);
    indices
        .filter(|((before, _), _)| before.as_dim().is_none())
        .all(|((_, after), &size)| after.as_dim().is_none_or(|dim| size >= 0 && size == extents[dim]))
}

/// The `tensor.empty` that a chain of destinations starts from. It has the shape of `value`.
pub(super) fn empty_origin(ir: &Ir, value: Value) -> Option<Value> {
    // Chains are shortened in source order, so a long one is one that has no such root.
    const LONGEST_CHAIN: usize = 8;
    let destination = |&value: &Value| match ir.value_def(value) {
        ValueDef::Result(op, number) => Generic::of(ir, op).map(|_| ir.operand_group(op, 1)[number]),
        _ => None,
    };
    std::iter::successors(Some(value), destination)
        .take(LONGEST_CHAIN)
        .find(|&value| Empty::defining(ir, value).is_some())
}

/// The value of `position` in the loops of the generic that the builder is in.
pub(super) fn position_value(builder: &mut Builder<'_>, position: AffineExpr, loops: usize) -> Value {
    let counters: Vec<Value> =
        (0..loops).map(|dim| Index::build(builder, Type::index(), Attr::i64(dim as i64)).result(builder)).collect();
    builder.affine_expr(position, &counters, &[])
}

/// Makes the old loops `kept` the new ones, in that order. The others have one iteration.
pub(super) fn renumber_loops(ir: &mut Ir, op: Op, kept: &[usize]) {
    let generic = as_structured(ir, op);
    let new = |dim| kept.iter().position(|&own| own == dim).map_or(AffineExpr::constant(0), AffineExpr::dim);
    let old_from_new = AffineMap::new(kept.len(), 0, (0..generic.loops()).map(new).collect());
    let kinds = Generic(op).iterator_types(ir).as_array().expect("the verifier checked it");
    ir.set_attr(op, "iterator_types", Attr::array(kept.iter().map(|&dim| kinds[dim])));
    ir.set_attr(op, "indexing_maps", Attr::array(generic.maps.iter().map(|map| Attr::map(map.after(&old_from_new)))));
    for index in ir.ops(generic.body).filter_map(|inner| Index::of(ir, inner)).collect::<Vec<_>>() {
        let position = old_from_new.results[index.position(ir)];
        let value = position_value(&mut Builder::before(ir, index.0), position, kept.len());
        ir.replace_op(index.0, &[value]);
    }
}
