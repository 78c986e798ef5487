//! Products of a few rows with weights that are not packed. Packing would cost more than the product, so the weights
//! are read where they lie.
//!
//! If a column's terms are neighbours, the vectors run along the sum, and several columns are summed side by side:
//! they share the row's loads, and memory serves several streams faster than one. Otherwise it is an ordinary nest.

use mlirc_dialects::Build;
use mlirc_dialects::internal::HOT;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::{For, ScfBuild};
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, Ir, Mapping, Type, Value};
use mlirc_transform::index::product;

use super::microkernel::multiply_add;
use super::plan::{Product, loops_of_rows_alone};
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Lanes, Nest, Source, evaluate, in_chunks, in_pieces, spread, sum_loops};
use crate::structure::{Factor, SUMS_IN_FLIGHT, is_lane_type};

/// How many columns are summed side by side.
const COLUMNS: i64 = SUMS_IN_FLIGHT;

/// `column` is a loop of the weights alone. Returns what was done, in words.
pub(super) fn emit(builder: &mut Builder<'_>, whole: &Product<'_>, column: usize) -> String {
    let mut nest = whole.nest.clone();
    let has_epilogue = whole.stages.nests.len() > 1;
    if has_epilogue {
        nest.outputs[0].access = temporary_sums(builder, &nest, column);
    }
    let report = match summed_loop(builder, whole, column) {
        Some(term) => DotProducts { whole, column, term }.emit(builder, &nest),
        None => nest.emit(builder, whole.tuning),
    };
    if has_epilogue {
        let mut epilogue = whole.epilogue.clone();
        for access in epilogue.accesses_mut().filter(|access| matches!(access.source, Source::Temporary(_))) {
            *access = nest.outputs[0].access.clone();
        }
        epilogue.emit(builder, whole.tuning);
    }
    report
}

fn temporary_sums(builder: &mut Builder<'_>, nest: &Nest, column: usize) -> Access {
    let mut sums = Access::fixed(builder, Source::Undefined, nest.extents.len());
    let others = nest.dims(builder, false).into_iter().filter(|&dim| dim != column).rev();
    let size = std::iter::once(column).chain(others).fold(builder.index(1), |stride, dim| {
        sums.strides[dim] = stride;
        product(builder, &[stride, nest.extents[dim]])
    });
    let element = builder.ty(nest.outputs[0].yielded);
    Access { source: Source::Memory(Buffer::temporary(builder, size, element)), ..sums }
}

/// The one reduction, if vectors can run along it and the weights are one matrix.
fn summed_loop(ir: &Ir, Product { nest, contraction, tuning, .. }: &Product<'_>, column: usize) -> Option<usize> {
    let [term] = nest.dims(ir, true)[..] else { return None };
    let is_contiguous = |factor: &Factor| {
        nest.inputs[factor.input].access.stride(ir, term) == Some(1)
            && is_lane_type(ir.ty(factor.element))
            && !ir.ty(factor.element).is_index()
            && factor.is_lanewise(ir)
    };
    let rows = loops_of_rows_alone(ir, nest, contraction, column);
    let suits = is_contiguous(&contraction.rows)
        && is_contiguous(&contraction.panel)
        && nest.inputs.iter().all(|input| matches!(input.access.stride(ir, term), Some(0 | 1)))
        && nest.extent(ir, term).is_none_or(|terms| terms >= 2 * contraction.lanes(*tuning))
        && nest.dims(ir, false).iter().all(|dim| *dim == column || rows.contains(dim))
        && nest.may_reassociate(ir, tuning.relaxed);
    suits.then_some(term)
}

struct DotProducts<'a> {
    whole: &'a Product<'a>,
    column: usize,
    term: usize,
}

impl DotProducts<'_> {
    fn emit(&self, builder: &mut Builder<'_>, nest: &Nest) -> String {
        let rows = loops_of_rows_alone(builder, nest, &self.whole.contraction, self.column);
        let work = product(builder, &nest.extents);
        let columns = nest.extents[self.column];
        // Rows come innermost, so all but the first find the weights in the cache.
        let threaded = in_chunks(builder, self.whole.tuning, columns, COLUMNS, work, &mut |builder, first, count| {
            let task = nest.window(builder, self.column, first, count);
            in_pieces(builder, count, COLUMNS, &mut |builder, first, count| {
                let group = task.window(builder, self.column, first, count);
                sum_loops(builder, &group, &rows, 1, Vec::new(), &mut |builder, row, nothing| {
                    self.group(builder, row);
                    nothing
                });
            });
        });
        format!("dot products, {COLUMNS} at a time; {}", if threaded { "threaded" } else { "too small for threads" })
    }

    /// One row, by at most [`COLUMNS`]. If they are fewer, the last comes again.
    fn group(&self, builder: &mut Builder<'_>, nest: &Nest) {
        let Product { contraction, tuning, .. } = self.whole;
        let element = contraction.element;
        let lanes = contraction.lanes(*tuning);
        let [zero, one, step] = [0, 1, lanes].map(|value| builder.index(value));
        let last = builder.subi(nest.extents[self.column], one);
        let column = |number| {
            let number = builder.index(number);
            let number = builder.minsi(number, last);
            nest.at(builder, self.column, number)
        };
        let columns: Vec<Nest> = (0..COLUMNS).map(column).collect();
        let vectors = builder.divsi(nest.extents[self.term], step);
        let end = builder.muli(vectors, step);
        let identity = builder.neutral(CombiningKind::Add, Type::vector(&[lanes], element));
        let first_new = builder.op_count();
        let sums = builder.for_loop(zero, end, step, &vec![identity; columns.len()], |builder, term, sums| {
            self.step(builder, &columns, term, lanes, sums)
        });
        if let Some(own) = builder.ops_since(first_new).rfind(|&op| For::of(builder, op).is_some()) {
            HOT.mark(builder, own);
        }
        let total = |(column, sum): (&Nest, Value)| {
            let start = Lanes::SCALAR.read(builder, &column.outputs[0].start.access, element);
            let sum = builder.reduction(CombiningKind::Add, sum, None, true);
            builder.combine(CombiningKind::Add, start, sum)
        };
        let mut sums: Vec<Value> = columns.iter().zip(sums).map(total).collect();
        if builder.constant_int(nest.extents[self.term]).is_none_or(|terms| terms % lanes != 0) {
            sums = builder.for_loop(end, nest.extents[self.term], one, &sums, |builder, term, sums| {
                self.step(builder, &columns, term, 1, sums)
            });
        }
        for (column, sum) in columns.iter().zip(sums) {
            let output = &column.outputs[0].access;
            builder.store(sum, output.memory(), &[output.offset]);
        }
    }

    /// Adds `lanes` terms of each column, from number `term`.
    fn step(&self, builder: &mut Builder<'_>, columns: &[Nest], term: Value, lanes: i64, sums: &[Value]) -> Vec<Value> {
        let Product { contraction, tuning, .. } = self.whole;
        let read = |builder: &mut Builder<'_>, column: &Nest, factor: &Factor| {
            let mut mapping = Mapping::default();
            for input in &column.inputs {
                if factor.reads(builder, input.value) {
                    let mut access = input.access.clone();
                    access.advance(builder, self.term, term);
                    let element = builder.ty(input.value);
                    let lanes = Lanes { count: lanes, dim: self.term, active: None };
                    mapping.set(input.value, lanes.read(builder, &access, element));
                }
            }
            evaluate(builder, &factor.ops, &mut mapping);
            spread(builder, mapping.get(factor.value), lanes)
        };
        let row = read(builder, &columns[0], &contraction.rows);
        let add = |(column, &sum): (&Nest, &Value)| {
            let weights = read(builder, column, &contraction.panel);
            multiply_add(builder, row, weights, sum, *tuning)
        };
        columns.iter().zip(sums).map(add).collect()
    }
}
