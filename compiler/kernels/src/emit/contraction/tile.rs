//! The register tile: its shape, from the target's registers, and the loop that fills it.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{AddF, AddI, MulF, MulI};
use mlirc_dialects::internal::HOT;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::For;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Attr, Builder, Mapping, Type, Value};

use super::Contraction;
use crate::emit::nest::{Access, Input, Nest, Source, evaluate, sum_loops};
use crate::{Tuning, ceil_div};

pub(super) const UNKNOWN_LENGTH: i64 = 3 * 5 * 7 * 1024;
/// Each row takes a general register for its address.
const MOST_ROWS: i64 = 8;
/// Independent sums that keep two FMA units with a latency of four cycles busy.
const SUMS_IN_FLIGHT: i64 = 8;
const UNROLLED_STEPS: i64 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    pub rows: i64,
    pub vectors: i64,
    pub lanes: i64,
}

impl Tile {
    /// The shape that takes the least time on `rows` by `columns`, padding included.
    pub fn choose(rows: i64, columns: i64, lanes: i64, fixed_width: Option<i64>, tuning: Tuning<'_>) -> Tile {
        // Beside the sums and one row of the panel: the broadcast element, and without FMA a product.
        let spare = if tuning.target.has_fma && tuning.relaxed { 1 } else { 2 };
        let fits = |tile: &Tile| {
            tile.rows == 1 || (tile.rows + 1) * tile.vectors + spare <= tuning.target.vector_registers.into()
        };
        let time = |tile: &Tile| {
            let (sums, loads) = (tile.rows * tile.vectors, tile.rows + tile.vectors);
            // A panel streams from the second-level cache, so few rows leave it waiting.
            let step = sums.max(SUMS_IN_FLIGHT).max(4 * tile.vectors) as f64 + 0.15 * loads as f64 + 0.3;
            step * ceil_div(rows, tile.rows) as f64 * ceil_div(columns, tile.width()) as f64
        };
        let widths = fixed_width.map_or(1..=4, |width| width / lanes..=width / lanes);
        let shapes = widths.flat_map(|vectors| (1..=MOST_ROWS).map(move |rows| Tile { rows, vectors, lanes }));
        shapes.filter(fits).min_by(|a, b| time(a).total_cmp(&time(b))).expect("one row always fits")
    }

    pub fn width(self) -> i64 {
        self.vectors * self.lanes
    }
}

/// The operands of one tile. Their strides are those of the reduction loops of `steps`.
pub(super) struct TileOperands<'a> {
    /// Has the loops to sum over, and the scalar inputs of the body.
    pub steps: &'a Nest,
    pub rows: Vec<Input>,
    pub panel: Access,
    /// Memory that a later tile will need, to be fetched as the sum goes.
    pub upcoming: Option<Access>,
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
        .chain(operands.upcoming)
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
        if let Some(upcoming) = streams.get(1) {
            upcoming.access.prefetch(builder);
        }
        let panel: Vec<Value> = vector_offsets(builder, streams[0].access.offset, tile)
            .into_iter()
            .map(|at| builder.vector_load(streams[0].access.memory(), &[at], vector))
            .collect();
        let mut next = Vec::new();
        for (row, sums) in rows.iter().zip(sums.chunks(panel.len())) {
            let mut mapping = scalars.clone();
            mapping.set(
                row.value,
                match row.access.source {
                    Source::Scalar(value) => value,
                    Source::Undefined => {
                        let element = builder.ty(row.value);
                        builder.zero(element)
                    }
                    _ => builder.load(row.access.memory(), &[row.access.offset]),
                },
            );
            evaluate(builder, &contraction.rows.ops, &mut mapping);
            let element = builder.broadcast(mapping.get(contraction.rows.value), vector);
            next.extend(
                panel.iter().zip(sums).map(|(&column, &sum)| multiply_add(builder, element, column, sum, tuning)),
            );
        }
        next
    });
    if let Some(innermost) = builder.ops_since(first_new).rfind(|&op| For::of(builder, op).is_some()) {
        builder.set_attr(innermost, HOT, Attr::unit());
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
