//! The microkernel: the loop that adds an outer product to a register tile at each step.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{AddF, AddI, MulF, MulI};
use mlirc_dialects::internal::HOT;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::For;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Mapping, Type, Value};

use crate::Tuning;
use crate::emit::nest::{Access, Input, Nest, Source, evaluate, sum_loops};
use crate::structure::{Contraction, Tile};

pub(super) const UNROLLED_STEPS: i64 = 4;

/// The operands of one tile. Their strides are those of the reduction loops of `steps`.
pub(super) struct TileOperands<'a> {
    /// Has the loops to sum over, and the scalar inputs of the body.
    pub steps: &'a Nest,
    pub rows: Vec<Input>,
    pub panel: Access,
    /// Memory that a later tile will need, to be fetched as the sum goes.
    pub prefetched: Option<Access>,
}

/// Adds to `sums`, which are the tile's vectors row by row.
pub(super) fn accumulate(
    builder: &mut Builder<'_>,
    contraction: &Contraction,
    tile: Tile,
    operands: TileOperands<'_>,
    sums: Vec<Value>,
    tuning: Tuning<'_>,
) -> Vec<Value> {
    let vector = Type::vector(&[tile.lanes], contraction.element);
    let mut scalars = Mapping::default();
    for (at, input) in operands.steps.inputs.iter().enumerate() {
        let is_read = contraction.rows.ops.iter().any(|&op| builder.operands(op).contains(&input.value));
        match input.access.source {
            Source::Scalar(value) => scalars.set(input.value, value),
            // Any other input that the rows read has rank 0.
            Source::Memory(memory) if is_read && at != contraction.rows.input => {
                scalars.set(input.value, builder.load(memory, &[input.access.offset]))
            }
            _ => {}
        }
    }
    let streams = std::iter::once(operands.panel)
        .chain(operands.prefetched)
        .map(|access| Input { value: contraction.panel.value, access });
    let mut nest = Nest {
        inputs: operands.rows.into_iter().chain(streams).collect(),
        outputs: Vec::new(),
        ..operands.steps.clone()
    };
    nest.coalesce(builder, true);
    let dims = nest.dims(builder, true);
    let window = dims.last().and_then(|&dim| nest.extent(builder, dim)).filter(|&extent| extent < 2 * UNROLLED_STEPS);
    let first_new = builder.op_count();
    let sums = sum_loops(builder, &nest, &dims, window.unwrap_or(UNROLLED_STEPS), sums, &mut |builder, point, sums| {
        let (rows, streams) = point.inputs.split_at(tile.rows as usize);
        if let Some(prefetched) = streams.get(1) {
            prefetched.access.prefetch(builder);
        }
        let panel: Vec<Value> = vector_offsets(builder, streams[0].access.offset, tile)
            .into_iter()
            .map(|at| builder.vector_load(streams[0].access.memory(), &[at], vector))
            .collect();
        let mut next = Vec::new();
        for (row, sums) in rows.iter().zip(sums.chunks(panel.len())) {
            let mut mapping = scalars.clone();
            let element = match row.access.source {
                Source::Scalar(value) => value,
                Source::Undefined => {
                    let ty = builder.ty(row.value);
                    builder.zero(ty)
                }
                _ => builder.load(row.access.memory(), &[row.access.offset]),
            };
            mapping.set(row.value, element);
            evaluate(builder, &contraction.rows.ops, &mut mapping);
            let element = builder.broadcast(mapping.get(contraction.rows.value), vector);
            next.extend(
                panel.iter().zip(sums).map(|(&column, &sum)| multiply_add(builder, element, column, sum, tuning)),
            );
        }
        next
    });
    if let Some(innermost) = builder.ops_since(first_new).rfind(|&op| For::of(builder, op).is_some()) {
        HOT.mark(builder, innermost);
    }
    sums
}

/// Where each vector of a row that starts at `offset` is.
pub(super) fn vector_offsets(builder: &mut Builder<'_>, offset: Value, tile: Tile) -> Vec<Value> {
    (0..tile.vectors)
        .map(|vector| {
            let distance = builder.index(vector * tile.lanes);
            builder.addi(offset, distance)
        })
        .collect()
}

fn multiply_add(builder: &mut Builder<'_>, a: Value, b: Value, sum: Value, tuning: Tuning<'_>) -> Value {
    let element = builder.ty(sum).element();
    if tuning.fuses(element) {
        return builder.fma(a, b, sum);
    }
    let (multiply, add) = if element.is_float() { (MulF::def(), AddF::def()) } else { (MulI::def(), AddI::def()) };
    let product = builder.binary(multiply, a, b);
    builder.binary(add, sum, product)
}
