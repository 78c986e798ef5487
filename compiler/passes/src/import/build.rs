//! Pieces that several of the rewrites build.

use mlirc_dialects::internal::EXACT;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, linalg};
use mlirc_ir::{AffineMap, Attr, Block, Builder, DYNAMIC, Mixed, Op, Type, Value, traits};

/// A tensor whose every element `element` computes from its indices.
pub(super) fn tabulate(
    builder: &mut Builder<'_>,
    sizes: &[Mixed],
    ty: Type,
    element: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
) -> Value {
    let empty = builder.tensor_empty_as(sizes, ty);
    let rank = sizes.len();
    let generic = linalg::build_generic(
        builder,
        &[],
        &[empty],
        vec![AffineMap::identity(rank)],
        &vec![false; rank],
        |builder, _| {
            let index = |dim| linalg::Index::build(builder, Type::index(), Attr::i64(dim as i64)).result(builder);
            let indices: Vec<Value> = (0..rank).map(index).collect();
            vec![element(builder, &indices)]
        },
    );
    builder.result(generic)
}

/// A `tensor<?xindex>` of `length` extents.
pub(super) fn extents(
    builder: &mut Builder<'_>,
    length: Value,
    extent: impl FnOnce(&mut Builder<'_>, Value) -> Value,
) -> Value {
    tabulate(builder, &[length.into()], Type::tensor(&[DYNAMIC], Type::index()), |builder, at| extent(builder, at[0]))
}

pub(super) fn length(builder: &mut Builder<'_>, list: Value) -> Value {
    let length = builder.tensor_dim(list, 0);
    builder.materialize(length)
}

/// Combines the numbers below `count` into `initial`, in order.
pub(super) fn fold(
    builder: &mut Builder<'_>,
    count: Value,
    initial: Value,
    step: impl FnOnce(&mut Builder<'_>, Value, Value) -> Value,
) -> Value {
    let (zero, one) = (builder.index(0), builder.index(1));
    builder.for_loop(zero, count, one, &[initial], |builder, at, carried| vec![step(builder, carried[0], at)])[0]
}

pub(super) fn product(builder: &mut Builder<'_>, list: Value) -> Value {
    let count = length(builder, list);
    let one = builder.index(1);
    fold(builder, count, one, |builder, product, at| {
        let factor = builder.tensor_extract(list, &[at]);
        builder.muli(product, factor)
    })
}

pub(super) type Body<'a> = &'a mut dyn FnMut(&mut Builder<'_>, &[Value], &[Value]) -> Vec<Value>;

/// Nested loops from 0 to each of `sizes`. `body` takes all the counters and the carried values.
pub(super) fn carry_through_nest(
    builder: &mut Builder<'_>,
    sizes: &[Mixed],
    counters: &[Value],
    carried: &[Value],
    body: Body<'_>,
) -> Vec<Value> {
    let Some(&size) = sizes.get(counters.len()) else { return body(builder, counters, carried) };
    let zero = builder.index(0);
    let size = builder.materialize(size);
    let one = builder.index(1);
    builder.for_loop(zero, size, one, carried, |builder, counter, carried| {
        carry_through_nest(builder, sizes, &[counters, &[counter]].concat(), carried, body)
    })
}

/// Moves the one block of `op` to the builder's place, and returns what it yields. Its ops stay exact there.
pub(super) fn take_body(builder: &mut Builder<'_>, op: Op, arguments: &[Value]) -> Vec<Value> {
    for inner in builder.walk(op) {
        let is_arithmetic = builder.has_trait(inner, traits::ELEMENTWISE);
        if is_arithmetic && builder.results(inner).iter().any(|&result| builder.ty(result).element().is_float()) {
            EXACT.mark(builder, inner);
        }
    }
    take_block(builder, builder.body(op), arguments)
}

pub(super) fn take_block(builder: &mut Builder<'_>, block: Block, arguments: &[Value]) -> Vec<Value> {
    let end = builder.terminator(block);
    let place = builder.point;
    builder.inline_block(block, arguments, place);
    let yielded = builder.operands(end).to_vec();
    builder.erase(end);
    yielded
}
