//! Converts narrow operands to what the microkernel takes, when there are too many tiles for each to do so itself.
//!
//! The row operand is converted once, and keeps its layout. Each task converts the panels that it is about to use, so
//! the wide form of the weights never leaves the cache.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{IntPredicate, ShlI, ShrSI, ShrUI};
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Ir, Type, Value};
use mlirc_transform::index::{ceil_div_value, product};

use super::blocks::{Block, BlockEmitter};
use super::dot::load;
use super::microkernel::{row_scalars, vector_offsets};
use super::panels::Panels;
use crate::emit::buffer::Buffer;
use crate::emit::instructions::reinterpret;
use crate::emit::nest::{Access, Input, Nest, Source, evaluate, in_chunks, in_pieces, spread, sum_loops};
use crate::structure::{Contraction, Dot, Factor, RowTerms, TermGroups};
use crate::{Tuning, ceil_div};

/// A view is converted together with its gaps, if they make it at most so many times as large.
const MOST_GAPS: i64 = 4;

/// The type of the row operand, if it is in memory.
fn type_of_rows(ir: &Ir, access: &Access) -> Option<Type> {
    let Source::Memory(flat) = access.source else { return None };
    ir.defining_op(flat).map(|view| ir.ty(ir.operand(view, 0)))
}

/// Whether the row operand lies within its flat buffer, which can then be converted whole.
pub(super) fn can_convert_rows(ir: &Ir, nest: &Nest, rows: &Factor) -> bool {
    let Some(operand) = type_of_rows(ir, &nest.inputs[rows.input].access) else { return false };
    // The buffer does not span a view that runs backwards, as one with dynamic strides may.
    let runs_forwards = |(strides, _): (Vec<i64>, i64)| strides.iter().all(|&stride| stride >= 0);
    rows.is_lanewise(ir) && (operand.layout().is_none() || operand.strides_and_offset().is_some_and(runs_forwards))
}

/// Whether there are few elements between those that the sum reads of rows that can be converted.
pub(super) fn has_few_gaps(ir: &Ir, nest: &Nest, rows: &Factor) -> bool {
    let access = &nest.inputs[rows.input].access;
    let read = (0..nest.extents.len())
        .filter(|&dim| access.varies(ir, dim))
        .try_fold(MOST_GAPS, |count, dim| count.checked_mul(nest.extent(ir, dim)?));
    let are_few = read.zip(ir.ty(access.memory()).element_count()).map(|(most, length)| length <= most);
    are_few.unwrap_or_else(|| type_of_rows(ir, access).is_some_and(|operand| operand.layout().is_none()))
}

/// Replaces the row operand with the factor's values, or with the terms of `dot`.
/// Returns what a term of 0 stands for, unless that is 0.
pub(super) fn convert_rows(
    builder: &mut Builder<'_>,
    nest: &mut Nest,
    contraction: &mut Contraction,
    dot: Option<(Dot, RowTerms)>,
    tuning: Tuning<'_>,
) -> Option<Value> {
    let rows = contraction.rows.clone();
    let scalars = row_scalars(builder, nest, &rows);
    let factor = |builder: &mut Builder<'_>, element: Value| {
        let mut mapping = scalars.clone();
        mapping.set(rows.element, element);
        evaluate(builder, &rows.ops, &mut mapping);
        mapping.get(rows.value)
    };
    let element = dot.map_or(contraction.element, |(dot, _)| dot.term_type());
    let convert = |builder: &mut Builder<'_>, source: Value| {
        if let Some((_, RowTerms::Bytes { origin })) = dot {
            let ty = builder.ty(source);
            let origin = builder.int(origin, ty);
            return builder.xori(source, origin);
        }
        let value = factor(builder, source);
        builder.convert(value, element, true)
    };
    let input = &mut nest.inputs[rows.input];
    // The last step of a sum may read past its terms.
    let slack = dot.map_or(0, |(dot, _)| dot.terms - 1);
    let converted = map_buffer(builder, input.access.memory(), element, slack, &convert, tuning);
    input.access.source = Source::Memory(converted);
    input.value = builder.new_value(element);
    contraction.rows = Factor { ops: Vec::new(), element: input.value, value: input.value, ..rows.clone() };
    let Some((_, RowTerms::Bytes { origin })) = dot else { return None };
    let origin = builder.int(origin, element);
    Some(factor(builder, origin))
}

/// A new buffer with `convert` of each element of `source`, and then `slack` zeros.
fn map_buffer(
    builder: &mut Builder<'_>,
    source: Value,
    element: Type,
    slack: i64,
    convert: &dyn Fn(&mut Builder<'_>, Value) -> Value,
    tuning: Tuning<'_>,
) -> Value {
    let length = builder.memref_dims(source)[0];
    let length = builder.materialize(length);
    let lanes = 2 * tuning.lanes(32);
    let [one, step, slack] = [1, lanes, slack].map(|value| builder.index(value));
    let size = builder.addi(length, slack);
    let result = Buffer::temporary(builder, size, element);
    let vector = Type::vector(&[lanes], builder.ty(source).element());
    let vectors = builder.divsi(length, step);
    in_chunks(builder, tuning, vectors, 1, length, &mut |builder, first, count| {
        let end = builder.addi(first, count);
        builder.for_range(first, end, one, |builder, number| {
            let at = builder.muli(number, step);
            let elements = builder.vector_load(source, &[at], vector);
            let converted = convert(builder, elements);
            builder.vector_store(converted, result, &[at]);
        });
    });
    let done = builder.muli(vectors, step);
    builder.for_range(done, length, one, |builder, at| {
        let element = builder.load(source, &[at]);
        let converted = convert(builder, element);
        builder.store(converted, result, &[at]);
    });
    builder.for_range(length, size, one, |builder, at| {
        let zero = builder.zero(element);
        builder.store(zero, result, &[at]);
    });
    result
}

impl BlockEmitter<'_> {
    /// `nest` with the loop of the dot product, if there is one, counting its steps.
    pub fn in_steps(&self, builder: &mut Builder<'_>, nest: &Nest) -> Nest {
        let mut nest = nest.clone();
        if let Some(dot) = self.plan.dot {
            let terms = builder.index(dot.step.terms);
            nest.extents[dot.dim] = ceil_div_value(builder, nest.extents[dot.dim], terms);
            nest.inputs[self.contraction.rows.input].access.stretch(builder, dot.dim, terms);
        }
        nest
    }

    /// `block` with panels of its own, a tile wide, that the microkernel reads as they are.
    pub fn convert_panels(&self, builder: &mut Builder<'_>, block: &Block) -> Block {
        let (tile, column, element) = (self.plan.tile, self.plan.column, self.contraction.element);
        let summed = self.nest.dims(builder, true);
        let terms = |dim| self.plan.dot.filter(|dot| dot.dim == dim).map_or(1, |dot| dot.step.terms);
        let longest =
            |dim| block.nest.extent(builder, dim).or(block.longest_piece).expect("only the outermost is dynamic");
        let most_steps: i64 = summed.iter().map(|&dim| ceil_div(longest(dim), terms(dim))).product();
        let nest = self.in_steps(builder, &block.nest);
        let scratch = Buffer::scratch(builder, most_steps * self.plan.block_columns, element);
        let corrections = self.row_origin.map(|_| Buffer::scratch(builder, self.plan.block_columns, element));
        let mut access = Access::fixed(builder, Source::Memory(scratch), nest.extents.len());
        access.strides[column] = builder.index(1);
        let stride = summed.iter().rev().fold(builder.index(tile.width()), |stride, &dim| {
            access.strides[dim] = stride;
            product(builder, &[stride, nest.extents[dim]])
        });
        let panels = Panels::plain(builder.new_value(element), access, stride, column, tile.width());
        in_pieces(builder, nest.extents[column], tile.width(), &mut |builder, first, count| {
            let [from, to] = [&block.panels, &panels].map(|each| each.skipping(builder, first, tile.width()));
            let totals = self.convert_panel(builder, &block.nest, &nest, &from, &to, count);
            let Some((corrections, origin)) = corrections.zip(self.row_origin) else { return };
            let origin = spread(builder, origin, tile.lanes);
            for (total, at) in totals.into_iter().zip(vector_offsets(builder, first, tile)) {
                let correction = builder.muli(total, origin);
                builder.vector_store(correction, corrections, &[at]);
            }
        });
        Block { nest, panels, corrections, ..*block }
    }

    /// `terms` and `steps` have the loops of the sum before and after. Returns the sums of the columns, if needed.
    fn convert_panel(
        &self,
        builder: &mut Builder<'_>,
        terms: &Nest,
        steps: &Nest,
        from: &Panels,
        to: &Panels,
        columns: Value,
    ) -> Vec<Value> {
        let tile = self.plan.tile;
        let vector = Type::vector(&[tile.lanes], self.contraction.element);
        let mut position = Access::fixed(builder, Source::Position, steps.extents.len());
        let mut sources = from.inputs.clone();
        if let Some(groups) = self.plan.groups {
            position.strides[groups.dim] = builder.index(1);
        }
        if let Some(dot) = self.plan.dot {
            let factor = builder.index(dot.step.terms);
            position.strides[dot.dim] = factor;
            sources.iter_mut().for_each(|input| input.access.stretch(builder, dot.dim, factor));
        }
        let own = [to.inputs[0].clone(), Input { value: to.value, access: position }];
        let nest = Nest { inputs: [&own, &sources[..]].concat(), outputs: Vec::new(), ..steps.clone() };
        let dims = nest.dims(builder, true);
        let totals =
            if self.row_origin.is_some() { vec![builder.zero(vector); tile.vectors as usize] } else { Vec::new() };
        sum_loops(builder, &nest, &dims, 1, totals, &mut |builder, point, totals| {
            let [destination, position, sources @ ..] = &point.inputs[..] else { unreachable!("they were put there") };
            let vectors = match self.plan.dot {
                _ if let Some(groups) = self.plan.groups => {
                    self.grouped_terms(builder, groups, &sources[0].access, position.access.offset)
                }
                Some(dot) => {
                    let sum = (dot.dim, position.access.offset, terms.extents[dot.dim]);
                    self.joined_terms(builder, dot.step, from, sources, sum, columns)
                }
                None => {
                    from.stream(builder, &sources[0].access, tile.width());
                    from.read(builder, sources, tile, columns)
                }
            };
            for (&value, at) in vectors.iter().zip(vector_offsets(builder, destination.access.offset, tile)) {
                builder.vector_store(value, destination.access.memory(), &[at]);
            }
            let Some(dot) = self.plan.dot else { return totals };
            let ones = builder.int(0x0101_0101, vector);
            totals
                .iter()
                .zip(vectors)
                .map(|(&total, words)| dot.step.multiply_add(builder, ones, words, total))
                .collect()
        })
    }

    /// The terms of one step, from number `first`, where the weights have them in groups. Those past the end are 0.
    fn grouped_terms(
        &self,
        builder: &mut Builder<'_>,
        groups: TermGroups,
        weights: &Access,
        first: Value,
    ) -> Vec<Value> {
        let (tile, word) = (self.plan.tile, Type::int(8 * groups.terms as u32));
        let taken = self.plan.dot.map_or(1, |dot| dot.step.terms);
        let [mask, back, bits] = [groups.terms - taken, -self.plan.panel_width, 8].map(|number| builder.index(number));
        let within = builder.andi(first, mask);
        let distance = builder.muli(within, back);
        let group = Access { offset: builder.addi(weights.offset, distance), ..weights.clone() };
        let places = builder.muli(within, bits);
        let places = builder.convert(places, word, false);
        let places = spread(builder, places, tile.lanes);
        let vector = |number| {
            let bytes = load(builder, &group, number * tile.lanes * groups.terms, tile.lanes * groups.terms);
            let words = reinterpret(builder, bytes, word);
            let words = builder.binary(ShrUI::def(), words, places);
            let mut terms = builder.convert(words, Type::i32(), false);
            if taken == 2 {
                let bytes = reinterpret(builder, terms, Type::i8());
                let picks = (0..4 * tile.lanes).map(|byte| byte / 4 * 4 + byte % 4 / 2);
                let doubled = builder.shuffle(bytes, bytes, &Vec::from_iter(picks));
                terms = reinterpret(builder, doubled, Type::int(16));
            }
            let spare = builder.int(32 / taken - 8, builder.ty(terms));
            if taken == 1 {
                terms = builder.binary(ShlI::def(), terms, spare);
            }
            let extended = builder.binary(ShrSI::def(), terms, spare);
            reinterpret(builder, extended, Type::i32())
        };
        (0..tile.vectors).map(vector).collect()
    }

    /// The terms of one step, from number `first` of the `extent` that the loop `dim` has. Those past its end are 0.
    fn joined_terms(
        &self,
        builder: &mut Builder<'_>,
        dot: Dot,
        from: &Panels,
        sources: &[Input],
        (dim, first, extent): (usize, Value, Value),
        columns: Value,
    ) -> Vec<Value> {
        let tile = self.plan.tile;
        let is_whole = self.nest.extent(builder, dim).is_some_and(|extent| extent % dot.terms == 0);
        let left = builder.subi(extent, first);
        let zero = builder.index(0);
        let zeros = builder.zero(Type::vector(&[tile.lanes], Type::i32()));
        let mut terms: Vec<Vec<Value>> = Vec::new();
        for term in 0..dot.terms {
            let number = builder.index(term);
            let exists = (term > 0 && !is_whole).then(|| builder.cmpi(IntPredicate::Slt, number, left));
            let number = exists.map_or(number, |exists| builder.select(exists, number, zero));
            let mut inputs = sources.to_vec();
            for (input, unit) in inputs.iter_mut().zip(&from.inputs) {
                input.access.strides[dim] = unit.access.strides[dim];
                input.access.advance(builder, dim, number);
            }
            from.stream(builder, &inputs[0].access, tile.width());
            let vectors = from.read(builder, &inputs, tile, columns).into_iter();
            terms.push(
                vectors.map(|value| exists.map_or(value, |exists| builder.select(exists, value, zeros))).collect(),
            );
        }
        (0..terms[0].len())
            .map(|at| dot.join(builder, &terms.iter().map(|term| term[at]).collect::<Vec<_>>()))
            .collect()
    }
}
