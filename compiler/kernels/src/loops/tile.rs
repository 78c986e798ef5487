//! Writes a register tile: accumulators for several rows, each added to in the source's order.
//!
//! A tile that reaches past the last row repeats that row, and columns outside a row's range are masked
//! when the tile is loaded and stored. If the range of the sum depends on the row, the steps that not all
//! rows have are made one row at a time, before and after those that they share.

use mlirc_analysis::dependence::{LinearExpr, System};
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Attr, Builder, Dense, Type, Value};
use mlirc_transform::index::{end_of_whole_steps, offset};
use mlirc_transform::shuffles::transposed;

use super::schedule::{Panel, Part, Tile, Transposition};
use super::values::Evaluator;

struct TileEmitter<'a> {
    at: Evaluator<'a>,
    domain: &'a System,
    tile: &'a Tile,
    /// A buffer for each packed node.
    packs: Vec<Value>,
}

/// One accumulator.
struct Accumulator {
    row: Option<Value>,
    columns: Option<Columns>,
}

/// Those of an accumulator that is a vector.
#[derive(Clone, Copy)]
struct Columns {
    /// Its number among the vectors of the panel.
    vector: i64,
    start: Value,
    /// The lanes that are in range.
    mask: Value,
}

pub(super) fn emit(builder: &mut Builder<'_>, at: &Evaluator<'_>, part: &Part, tile: &Tile) {
    let mut emitter = TileEmitter { at: at.clone(), domain: &part.domain, tile, packs: Vec::new() };
    emitter.at.hoist(builder, &part.dims);
    let Some((row, count)) = tile.rows else {
        let range = at.vars.range(builder, &part.domain, tile.sum);
        return emitter.accumulate(builder, &[None], range);
    };
    if let Some(panel) = &tile.panel {
        emitter.pack(builder, panel, &part.domain.project_out(&[row]));
        emitter.at.lanes = Some((panel.dim, panel.lanes));
    }
    let others: Vec<_> = part.dims.iter().copied().filter(|&dim| dim != row).collect();
    let (start, end) = at.vars.range(builder, &part.domain.project_out(&others), row);
    let [one, step] = [1, count].map(|step| builder.index(step));
    let last = offset(builder, end, -1);
    let steps_of = |builder: &mut Builder<'_>, own| at.vars.with(row, own).range(builder, &part.domain, tile.sum);
    builder.for_range(start, end, step, |builder, first| {
        let rows: Vec<Value> = (0..count)
            .map(|number| {
                let own = offset(builder, first, number);
                builder.minsi(own, last)
            })
            .collect();
        let side_by_side: Vec<_> = rows.iter().copied().map(Some).collect();
        let top = steps_of(builder, rows[0]);
        let bottom = steps_of(builder, rows[rows.len() - 1]);
        if !part.domain.couples(row, tile.sum) {
            return emitter.accumulate(builder, &side_by_side, top);
        }
        // Bounds are linear in the row, so the first and the last row have the tightest.
        let from = builder.maxsi(top.0, bottom.0);
        let to = builder.minsi(top.1, bottom.1);
        let to = builder.maxsi(from, to);
        let rows_end = offset(builder, rows[rows.len() - 1], 1);
        let row_by_row = |builder: &mut Builder<'_>, is_before: bool| {
            builder.for_range(first, rows_end, one, |builder, own| {
                let (start, end) = steps_of(builder, own);
                let range = if is_before { (start, builder.minsi(end, from)) } else { (builder.maxsi(start, to), end) };
                emitter.accumulate_if_any(builder, &[Some(own)], range);
            })
        };
        row_by_row(builder, true);
        emitter.accumulate_if_any(builder, &side_by_side, (from, to));
        row_by_row(builder, false);
    });
}

impl TileEmitter<'_> {
    /// Computes the packed nodes for the `domain` of columns and steps. The other columns get zeros.
    fn pack(&mut self, builder: &mut Builder<'_>, panel: &Panel, domain: &System) {
        let sum = self.tile.sum;
        let width = panel.vectors * panel.lanes;
        let one = builder.index(1);
        let steps = self.at.vars.range(builder, domain, sum);
        let columns = self.at.vars.range(builder, domain, panel.dim);
        for &node in &panel.packed {
            let element = self.at.statement.nodes[node].ty;
            let buffer = builder.owned_alloc(&[panel.depth.into(), width.into()], element);
            let count = builder.subi(columns.1, columns.0);
            let full = builder.index(width);
            let is_full = builder.cmpi(IntPredicate::Eq, count, full);
            builder.for_range(steps.0, steps.1, one, |builder, step| {
                let at = self.at.at(sum, step);
                let line = at.vars.evaluate(builder, &(LinearExpr::from(sum) - panel.sum_start));
                let first = at.vars.get(panel.start);
                let zero = builder.index(0);
                let copy = |builder: &mut Builder<'_>, from, to| {
                    builder.for_range(from, to, one, |builder, place| {
                        let column = builder.addi(first, place);
                        let value = at.at(panel.dim, column).node(builder, node);
                        builder.store(value, buffer, &[line, place]);
                    });
                    Vec::new()
                };
                builder.if_else(
                    is_full,
                    |builder| copy(builder, zero, full),
                    |builder| {
                        let zeros = builder.zero(Type::vector(&[width], element));
                        builder.vector_store(zeros, buffer, &[line, zero]);
                        let from = builder.subi(columns.0, first);
                        let to = builder.subi(columns.1, first);
                        copy(builder, from, to)
                    },
                );
            });
            self.packs.push(buffer);
        }
    }

    fn accumulators(&self, builder: &mut Builder<'_>, rows: &[Option<Value>]) -> Vec<Accumulator> {
        let (Some(panel), Some((dim, _))) = (&self.tile.panel, self.tile.rows) else {
            return rows.iter().map(|&row| Accumulator { row, columns: None }).collect();
        };
        let first = self.at.vars.get(panel.start);
        let starts: Vec<Value> =
            (0..panel.vectors).map(|vector| offset(builder, first, vector * panel.lanes)).collect();
        let mut accumulators = Vec::new();
        let mut masks = Vec::new();
        let lanes = Type::vector(&[panel.lanes], Type::i32());
        for &row in rows.iter().flatten() {
            if masks.is_empty() || self.domain.couples(dim, panel.dim) {
                // The panel's own range is among the bounds, so these are small.
                let (from, to) = self.at.vars.with(dim, row).range(builder, self.domain, panel.dim);
                let [from, to] = [from, to].map(|bound| {
                    let relative = builder.subi(bound, first);
                    let narrow = builder.convert(relative, Type::i32(), true);
                    builder.broadcast(narrow, lanes)
                });
                let mask = |vector| {
                    let places = builder.literal(Attr::dense(Dense::from_ints(
                        lanes,
                        &(vector * panel.lanes..(vector + 1) * panel.lanes).collect::<Vec<_>>(),
                    )));
                    let has_begun = builder.cmpi(IntPredicate::Sge, places, from);
                    let goes_on = builder.cmpi(IntPredicate::Slt, places, to);
                    builder.andi(has_begun, goes_on)
                };
                masks = (0..panel.vectors).map(mask).collect();
            }
            accumulators.extend((0..).zip(&starts).zip(&masks).map(|((vector, &start), &mask)| Accumulator {
                row: Some(row),
                columns: Some(Columns { vector, start, mask }),
            }));
        }
        accumulators
    }

    fn go_to(&self, at: &mut Evaluator<'_>, accumulator: &Accumulator) {
        if let Some(((dim, _), row)) = self.tile.rows.zip(accumulator.row) {
            at.vars.set(dim, row);
        }
        if let Some((panel, Columns { start, mask, .. })) = self.tile.panel.as_ref().zip(accumulator.columns) {
            at.vars.set(panel.dim, start);
            at.mask = Some(mask);
        }
    }

    /// Takes and gives a scalar for each row. The steps are a whole number of vectors.
    fn accumulate_transposed(
        &self,
        builder: &mut Builder<'_>,
        transposition: &Transposition,
        rows: &[Value],
        steps: (Value, Value),
        before: &[Value],
    ) -> Vec<Value> {
        let sum = self.tile.sum;
        let (row, _) = self.tile.rows.expect("a transposed tile has rows");
        let side = transposition.lanes as usize;
        let inits = before.chunks(side).map(|group| builder.vector_from_elements(group)).collect::<Vec<_>>();
        let stride = builder.index(transposition.lanes);
        let after = builder.for_loop(steps.0, steps.1, stride, &inits, |builder, first, so_far| {
            let mut along = self.at.at(sum, first);
            along.lanes = Some((sum, transposition.lanes));
            rows.iter().for_each(|&own| along.at(row, own).prefetch(builder, sum, row));
            let add_square = |(rows, &so_far): (&[Value], &Value)| {
                let square = |&term: &usize| {
                    let line = |&own: &Value| {
                        along.vars.set(row, own);
                        let value = along.node(builder, term);
                        along.widen(builder, value, Some(transposition.lanes))
                    };
                    let lines = rows.iter().map(line).collect();
                    transposed(builder, lines)
                };
                let squares: Vec<Vec<Value>> = transposition.terms.iter().map(square).collect();
                (0..side).fold(so_far, |so_far, step| {
                    let mut across = self.at.at(row, rows[0]).at(sum, first);
                    across.lanes = Some((row, transposition.lanes));
                    transposition
                        .terms
                        .iter()
                        .zip(&squares)
                        .for_each(|(&term, square)| across.provide(term, square[step]));
                    across.result(builder, Some(so_far))
                })
            };
            rows.chunks(side).zip(so_far).map(add_square).collect()
        });
        (0..rows.len()).map(|at| builder.vector_extract(after[at / side], (at % side) as i64)).collect()
    }

    fn accumulate_if_any(&self, builder: &mut Builder<'_>, rows: &[Option<Value>], steps: (Value, Value)) {
        let has_steps = builder.cmpi(IntPredicate::Slt, steps.0, steps.1);
        builder.if_then(has_steps, |builder| self.accumulate(builder, rows, steps));
    }

    fn accumulate(&self, builder: &mut Builder<'_>, rows: &[Option<Value>], steps: (Value, Value)) {
        let accumulators = self.accumulators(builder, rows);
        let mut at = self.at.clone();
        let one = builder.index(1);
        let before: Vec<Value> = accumulators
            .iter()
            .map(|accumulator| {
                self.go_to(&mut at, accumulator);
                at.load_result(builder)
            })
            .collect();
        let (steps, before) = match (&self.tile.transposition, rows.iter().copied().collect::<Option<Vec<Value>>>()) {
            (Some(transposition), Some(rows)) if rows.len() > 1 => {
                let whole_end = end_of_whole_steps(builder, steps.0, steps.1, transposition.lanes);
                (
                    (whole_end, steps.1),
                    self.accumulate_transposed(builder, transposition, &rows, (steps.0, whole_end), &before),
                )
            }
            _ => (steps, before),
        };
        let after = builder.for_loop(steps.0, steps.1, one, &before, |builder, step, so_far| {
            let mut at = at.at(self.tile.sum, step);
            let mut next = Vec::new();
            for (accumulator, &so_far) in accumulators.iter().zip(so_far) {
                self.go_to(&mut at, accumulator);
                // The first row loads the packed vectors, and the others reuse them.
                if let Some(panel) = &self.tile.panel
                    && let Some(Columns { vector, .. }) = accumulator.columns
                    && (next.len() as i64) < panel.vectors
                {
                    let place = [
                        at.vars.evaluate(builder, &(LinearExpr::from(self.tile.sum) - panel.sum_start)),
                        builder.index(vector * panel.lanes),
                    ];
                    for (&node, &buffer) in panel.packed.iter().zip(&self.packs) {
                        let packed = builder.vector_load(
                            buffer,
                            &place,
                            Type::vector(&[panel.lanes], builder.ty(buffer).element()),
                        );
                        at.provide(node, packed);
                    }
                }
                next.push(at.result(builder, Some(so_far)));
            }
            next
        });
        for (accumulator, value) in accumulators.iter().zip(after) {
            self.go_to(&mut at, accumulator);
            at.store(builder, value);
        }
    }
}
