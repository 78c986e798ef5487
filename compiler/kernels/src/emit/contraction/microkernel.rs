//! The microkernel: the loop that adds an outer product to a register tile at each step.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{AddF, AddI, MulF, MulI};
use mlirc_dialects::internal::HOT;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::For;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Mapping, Type, Value};

use super::blocks::BlockEmitter;
use super::panels::Panels;
use crate::Tuning;
use crate::emit::nest::{Access, Input, Nest, Source, evaluate, sum_loops};
use crate::structure::{Dot, Factor, SUMS_IN_FLIGHT, Tile};

pub(super) const UNROLLED_STEPS: i64 = 4;
/// The loop of such a tile is not unrolled. LLVM may move the loads of all its steps to the front and spill the sums,
/// which halves the speed, and unrolling gains a few percent at most.
const SUMS_OF_A_FULL_TILE: i64 = 12;

/// The operands of one tile. Their strides are those of the reduction loops of `steps`.
pub(super) struct TileOperands<'a> {
    /// Has the loops to sum over, and the scalar inputs of the body.
    pub steps: &'a Nest,
    pub rows: Vec<Input>,
    pub panels: Panels,
    /// How many of the tile's are in use.
    pub columns: Value,
    /// Memory that a later tile will need, to be fetched as the sum goes.
    pub prefetched: Option<Access>,
}

impl BlockEmitter<'_> {
    /// Adds to `sums`, which are the tile's vectors row by row.
    pub fn accumulate(
        &self,
        builder: &mut Builder<'_>,
        operands: TileOperands<'_>,
        mut sums: Vec<Value>,
    ) -> Vec<Value> {
        let TileOperands { steps, rows, panels, columns, prefetched } = operands;
        let (tile, element) = (self.plan.tile, self.contraction.element);
        let vector = Type::vector(&[tile.lanes], element);
        let scalars = row_scalars(builder, steps, &self.contraction.rows);
        let prefetched = prefetched.map(|access| Input { value: panels.value, access });
        let inputs = rows.into_iter().chain(panels.inputs.iter().cloned()).chain(prefetched).collect();
        let mut nest = Nest { inputs, outputs: Vec::new(), ..steps.clone() };
        nest.coalesce(builder, true);
        let dims = nest.dims(builder, true);
        let unrolled = dims.last().and_then(|&dim| {
            // Steps that share their weights take the fields of one word.
            let takes_fields = !panels.weights().varies(builder, dim);
            nest.extent(builder, dim).filter(|&extent| extent < 2 * UNROLLED_STEPS + i64::from(takes_fields))
        });
        // One row has too few sums to hide their latency, so two sets of them take turns.
        let count = sums.len();
        if tile.rows == 1 && 2 * tile.vectors <= SUMS_IN_FLIGHT && self.tuning.fuses(element) {
            sums.resize(2 * count, builder.float(-0.0, vector));
        }
        let dot = self.plan.dot.map(|dot| dot.step);
        if let Some(dot) = dot {
            sums = dot.enter(builder, tile, sums);
        }
        let first_new = builder.op_count();
        let mut streamed = None;
        // LLVM reorders the integer additions of neighbouring steps, and then runs out of registers.
        let is_reordered = element.is_int() && tile.rows > 1 && !dot.is_some_and(Dot::adds_to_sum);
        let is_full = tile.rows * tile.vectors >= SUMS_OF_A_FULL_TILE;
        let usual = if is_full { 1 } else { UNROLLED_STEPS };
        // Such sums leave no registers for a second step, however few steps there are.
        let is_tight = dot.is_some_and(|dot| is_full || dot.scalar_tile(tile.rows).is_some());
        let unrolled = if is_reordered || is_tight { 1 } else { unrolled.unwrap_or(usual) };
        let sums = sum_loops(builder, &nest, &dims, unrolled, sums, &mut |builder, point, sums| {
            let (rows, others) = point.inputs.split_at(tile.rows as usize);
            let (inputs, prefetched) = others.split_at(panels.inputs.len());
            prefetched.iter().for_each(|input| input.access.prefetch(builder));
            let weights = &inputs[0].access;
            if self.plan.streams && streamed.replace(weights.offset) != Some(weights.offset) {
                panels.stream(builder, weights, tile.width() * dot.map_or(1, |dot| dot.terms));
            }
            if let Some(dot) = dot {
                let rows: Vec<Access> = rows.iter().map(|row| row.access.clone()).collect();
                return dot.step(builder, tile, &rows, weights, &sums);
            }
            let panel = panels.read(builder, inputs, tile, columns);
            let mut next = sums[count..].to_vec();
            for (row, sums) in rows.iter().zip(sums.chunks(panel.len())) {
                let row = self.row_element(builder, row, &scalars);
                let row = builder.broadcast(row, vector);
                next.extend(
                    panel.iter().zip(sums).map(|(&column, &sum)| multiply_add(builder, row, column, sum, self.tuning)),
                );
            }
            next
        });
        if let Some(innermost) = builder.ops_since(first_new).rfind(|&op| For::of(builder, op).is_some()) {
            HOT.mark(builder, innermost);
        }
        if let Some(dot) = dot {
            return dot.leave(builder, tile, sums);
        }
        let (first, second) = sums.split_at(count);
        if second.is_empty() {
            return sums;
        }
        first.iter().zip(second).map(|(&a, &b)| builder.addf(a, b)).collect()
    }

    fn row_element(&self, builder: &mut Builder<'_>, row: &Input, scalars: &Mapping) -> Value {
        let element = match row.access.source {
            Source::Scalar(value) => value,
            Source::Undefined => {
                let ty = builder.ty(row.value);
                builder.zero(ty)
            }
            _ => builder.load(row.access.memory(), &[row.access.offset]),
        };
        let mut mapping = scalars.clone();
        mapping.set(row.value, element);
        evaluate(builder, &self.contraction.rows.ops, &mut mapping);
        mapping.get(self.contraction.rows.value)
    }
}

/// On scalars or on vectors.
pub(super) fn multiply_add(builder: &mut Builder<'_>, a: Value, b: Value, sum: Value, tuning: Tuning<'_>) -> Value {
    let ty = builder.ty(sum);
    if ty.is_vector() && tuning.fuses(ty.element()) {
        return builder.fma(a, b, sum);
    }
    let (multiply, add) = if ty.element().is_float() { (MulF::def(), AddF::def()) } else { (MulI::def(), AddI::def()) };
    let product = builder.binary(multiply, a, b);
    builder.binary(add, sum, product)
}

/// The values of the inputs that the row factor reads beside its operand.
pub(super) fn row_scalars(builder: &mut Builder<'_>, nest: &Nest, rows: &Factor) -> Mapping {
    let mut scalars = Mapping::default();
    for (at, input) in nest.inputs.iter().enumerate() {
        match input.access.source {
            Source::Scalar(value) => scalars.set(input.value, value),
            // They have rank 0.
            Source::Memory(memory) if at != rows.input && rows.reads(builder, input.value) => {
                scalars.set(input.value, builder.load(memory, &[input.access.offset]))
            }
            _ => {}
        }
    }
    scalars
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
