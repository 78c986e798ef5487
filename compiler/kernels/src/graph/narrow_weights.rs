//! Moves the widening of narrow weights into the contraction that reads them, so that they are never stored wide.
//!
//! ```text
//! %w = generic ins(%bytes, %scales) { sitofp(b) * s }
//! %y = matmul(%x, %w)                                    =>   %y = generic { y += x * (sitofp(b) * s) }
//! ```
//!
//! With a scale for each group of terms, the sum is split into loops over the groups and within them. Each weight is
//! computed as the source computes it, so no rounding changes.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, ShlI, ShrSI, ShrUI, SubF};
use mlirc_dialects::linalg::{Generic, Structured};
use mlirc_dialects::tensor::{CollapseShape, Empty};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Dense, InsertPoint, Ir, Mapping, Op, Type, Value};
use mlirc_transform::simplify::dce;

use super::constants::{self, NIBBLES};
use super::edit::{Operand, operands_of, set_operands_of};
use super::evaluate::{dense_of, evaluate};
use super::reshapes::producer_of;
use super::{as_structured, generics};
use crate::Tuning;
use crate::structure::{Contraction, is_lane_type, is_lanewise, is_regular};

/// The most ops that widen a weight, and the longest chain of ops that unpacks one.
const MOST_OPS: usize = 10;

pub(super) fn fuse_narrow_weights(ir: &mut Ir, root: Op, tuning: Tuning<'_>) {
    for function in ir.functions(root) {
        let mut changed = false;
        for op in generics(ir, function) {
            let Some(widening) = choose(ir, &as_structured(ir, op), tuning) else { continue };
            let unpacked = unpacked_nibbles(ir, &widening);
            let weights = fuse(ir, op, &widening);
            if let Some(bytes) = unpacked {
                pack_nibbles(ir, op, weights, &bytes);
            }
            changed = true;
        }
        if changed {
            dce(ir, function);
        }
    }
}

/// An elementwise op that makes an input of a contraction from narrower elements.
struct Widening {
    input: usize,
    operand: Value,
    producer: Structured,
    /// The input of `producer` that has the narrow elements.
    narrow: usize,
    /// For each dimension of the operand, the dimensions of the producer's result that it is made of.
    groups: Vec<Vec<usize>>,
}

impl Widening {
    fn of(ir: &Ir, op: &Structured, input: usize) -> Option<Widening> {
        let operand = op.inputs[input];
        let loops = op.maps[input].as_projection()?;
        let collapse = CollapseShape::defining(ir, operand);
        let source = collapse.map_or(operand, |collapse| collapse.source(ir));
        let groups: Vec<Vec<usize>> = match collapse {
            Some(collapse) => {
                let dims = |group: &Attr| Some(group.to_ints()?.into_iter().map(|dim| dim as usize).collect());
                ir.attr(collapse.0, "reassociation")?.as_array()?.iter().map(dims).collect::<Option<_>>()?
            }
            None => (0..loops.len()).map(|dim| vec![dim]).collect(),
        };
        let producer = producer_of(ir, source)?;
        let narrow = (0..producer.inputs.len()).find(|&at| producer.maps[at].is_permutation())?;
        let element = ir.ty(producer.inputs[narrow]).element();
        let body: Vec<Op> = ir.ops(producer.body).filter(|&inner| ir.next(inner).is_some()).collect();
        let is_static = ir.ty(source).element_count() > Some(0);
        let splits_only_sums =
            groups.iter().zip(&loops).all(|(group, &dim)| group.len() == 1 || (op.reductions[dim] && is_static));
        let has_only_scales = (0..producer.inputs.len()).all(|at| {
            at == narrow || producer.maps[at].as_projection().is_some_and(|dims| dims.len() < producer.loops())
        });
        let suits = is_lane_type(element)
            && !element.is_index()
            && element.bits() < ir.ty(operand).element().bits()
            && producer.output_maps()[0].is_permutation()
            && !producer.reads_output(ir, 0)
            && is_regular(ir, &producer)
            && body.len() <= MOST_OPS
            && body.iter().all(|&inner| is_lanewise(ir, inner))
            && groups.iter().map(Vec::len).sum::<usize>() == producer.loops()
            && splits_only_sums
            && has_only_scales;
        suits.then_some(Widening { input, operand, producer, narrow, groups })
    }

    fn weights(&self) -> Value {
        self.producer.inputs[self.narrow]
    }
}

/// Constant weights first. Other narrow tensors count as weights if they are the larger operand, and are read only here.
fn choose(ir: &Ir, op: &Structured, tuning: Tuning<'_>) -> Option<Widening> {
    let candidate = |contraction: Contraction| {
        let Contraction { rows, panel, .. } = &contraction;
        let is_plain = rows.scales.is_empty() && panel.scales.is_empty() && panel.is_lanewise(ir);
        if !is_plain || rows.input == panel.input || !contraction.fills_vectors(ir, op, tuning) {
            return None;
        }
        let widening = Widening::of(ir, op, panel.input)?;
        let is_constant = depends_only_on_constants(ir, widening.weights(), MOST_OPS);
        let is_weights = has_one_reader(ir, &widening)
            && ir.block_of(widening.producer.op) == ir.block_of(op.op)
            && !depends_only_on_constants(ir, op.inputs[rows.input], MOST_OPS);
        let is_larger = contraction.columns(ir, op) >= contraction.row_count(ir, op);
        let suits = is_constant || (is_weights && (is_larger || ir.ty(widening.operand).has_static_shape()));
        suits.then_some(((is_constant, is_larger), widening))
    };
    let candidates = Contraction::orientations(ir, op)?.into_iter().filter_map(candidate);
    candidates.max_by_key(|candidate| candidate.0).map(|candidate| candidate.1)
}

fn has_one_reader(ir: &Ir, widening: &Widening) -> bool {
    [widening.operand, ir.result(widening.producer.op)].iter().all(|&value| ir.uses(value).len() == 1)
}

/// `budget` bounds the depth, and shrinks faster where the graph branches.
fn depends_only_on_constants(ir: &Ir, value: Value, budget: usize) -> bool {
    let Some(op) = ir.defining_op(value).filter(|_| budget > 0) else { return false };
    let mut tensors = ir.operands(op).to_vec();
    tensors.retain(|&operand| ir.ty(operand).is_tensor() && Empty::defining(ir, operand).is_none());
    let left = budget.saturating_sub(tensors.len());
    ir.constant(value).is_some()
        || (!tensors.is_empty() && tensors.iter().all(|&operand| depends_only_on_constants(ir, operand, left)))
}

/// Returns the number of the input that has the narrow elements.
fn fuse(ir: &mut Ir, op: Op, widening: &Widening) -> usize {
    let Widening { input, producer, groups, .. } = widening;
    let shape = ir.ty(producer.outputs[0]).shape();
    let loops = as_structured(ir, op).maps[*input].as_projection().expect("the widening checked it");
    let mut parts: Vec<Vec<i64>> = vec![vec![1]; as_structured(ir, op).loops()];
    for (group, &dim) in groups.iter().zip(&loops) {
        parts[dim] = group.iter().map(|&at| shape[at]).collect();
    }
    let (mut inputs, outputs, firsts) = split_loops(ir, op, &parts);
    let count = outputs[0].map.dims;
    let read: Vec<usize> = loops.iter().flat_map(|&dim| firsts[dim]..firsts[dim] + parts[dim].len()).collect();
    let written = producer.output_maps()[0].as_projection().expect("it is a permutation");
    let position = |dim| read[written.iter().position(|&own| own == dim).expect("it is a permutation")];
    let position = AffineMap::projection(count, (0..producer.loops()).map(position));

    let mut mapping = Mapping::default();
    let (mut new, _) = operands_of(ir, producer);
    for operand in &mut new {
        let argument = ir.new_value(ir.ty(operand.argument));
        mapping.set(operand.argument, argument);
        *operand = Operand { value: operand.value, map: operand.map.after(&position), argument };
    }
    let start = InsertPoint::start(ir, ir.body(op));
    let loc = ir.loc(producer.op);
    let widened = Builder::new(ir, start, loc).clone_body(producer.body, &mut mapping)[0];
    ir.replace_uses(inputs[*input].argument, widened);
    inputs.splice(*input..=*input, new);
    set_operands_of(ir, op, &inputs, &outputs);
    input + widening.narrow
}

/// Makes each loop as many as it has `parts`, which are their lengths. Returns the inputs and outputs, still to be set,
/// and the first new loop of each old one. Some operand must then give the new lengths.
fn split_loops(ir: &mut Ir, op: Op, parts: &[Vec<i64>]) -> (Vec<Operand>, Vec<Operand>, Vec<usize>) {
    let firsts: Vec<usize> =
        parts.iter().scan(0, |next, own| Some(std::mem::replace(next, *next + own.len()))).collect();
    let counter = |(own, &first): (&Vec<i64>, &usize)| {
        (1..own.len()).fold(AffineExpr::dim(first), |outer, part| outer * own[part] + AffineExpr::dim(first + part))
    };
    let old = AffineMap::new(parts.iter().map(Vec::len).sum(), 0, parts.iter().zip(&firsts).map(counter).collect());
    let (mut inputs, mut outputs) = operands_of(ir, &as_structured(ir, op));
    inputs.iter_mut().chain(&mut outputs).for_each(|operand| operand.map = operand.map.after(&old));
    let kinds = Generic(op).iterator_types(ir).as_array().expect("the verifier checked it");
    ir.set_attr(
        op,
        "iterator_types",
        Attr::array(kinds.iter().zip(parts).flat_map(|(&kind, own)| vec![kind; own.len()])),
    );
    (inputs, outputs, firsts)
}

/// The weights, if they are bytes that are unpacked from constants, for this contraction alone.
fn unpacked_nibbles(ir: &Ir, widening: &Widening) -> Option<Dense> {
    fn value_of(ir: &Ir, value: Value) -> Option<Dense> {
        if ir.ty(value).element() != Type::int(8) {
            return None;
        }
        dense_of(ir, value).or_else(|| evaluate(ir, ir.defining_op(value)?, &|operand| value_of(ir, operand)))
    }
    fn stored_bytes(ir: &Ir, value: Value) -> usize {
        let operands = ir.defining_op(value).map_or(&[][..], |op| ir.operands(op));
        let inherited =
            || operands.iter().filter(|&&operand| ir.ty(operand).is_tensor()).map(|&operand| stored_bytes(ir, operand));
        dense_of(ir, value).map_or_else(|| inherited().max().unwrap_or(0), |dense| dense.bytes().len())
    }
    let weights = widening.weights();
    let suits = ir.constant(weights).is_none()
        && has_one_reader(ir, widening)
        && ir.uses(weights).len() == 1
        && depends_only_on_constants(ir, weights, MOST_OPS)
        && ir.ty(weights).element_count()? as usize <= 2 * stored_bytes(ir, weights);
    suits.then(|| value_of(ir, weights))?.filter(|bytes| !bytes.is_splat())
}

/// If `bytes`, the value of the input `weights`, fit in four bits, stores eight neighbouring terms in each `i32`. A new
/// innermost loop takes them out, so a vector of words gives whole vectors of weights with two shifts each.
fn pack_nibbles(ir: &mut Ir, op: Op, weights: usize, bytes: &Dense) -> Option<()> {
    let generic = as_structured(ir, op);
    let argument = ir.args(generic.body)[weights];
    let &[slot] = ir.uses(argument) else { return None };
    let extends_sign = match Arith::of(ir, slot.op)? {
        Arith::SIToFP | Arith::ExtSI => true,
        Arith::UIToFP | Arith::ExtUI => false,
        _ => return None,
    };
    let loops = generic.maps[weights].as_projection()?;
    let splits = |&dim: &usize| generic.reductions[loops[dim]] && bytes.ty().shape()[dim] % NIBBLES == 0;
    let dim = (0..loops.len()).filter(splits).max_by_key(|&dim| loops[dim])?;
    let (least, most) = constants::byte_range(bytes);
    let is_unsigned = least >= 0 && most < 16;
    let is_signed = extends_sign && least >= -8 && most < 8;
    if !is_unsigned && !is_signed {
        return None;
    }
    // The usual offset of 8 is taken off now, which leaves a signed nibble.
    let mut last = slot.op;
    if let &[user] = ir.uses(ir.result(last))
        && let Some(difference) = SubF::of(ir, user.op).filter(|_| is_unsigned && user.index == 0)
        && ir.constant(difference.rhs(ir)) == Some(Attr::float(8.0, ir.ty(difference.rhs(ir))))
    {
        last = user.op;
    }
    let has_offset = last != slot.op;
    let words = constants::pack_nibbles(bytes, dim, if has_offset { 8 } else { 0 });

    let mut parts = vec![vec![1]; generic.loops()];
    parts[loops[dim]] = vec![words.ty().shape()[dim], NIBBLES];
    let (mut inputs, outputs, firsts) = split_loops(ir, op, &parts);
    let count = generic.loops() + 1;
    let distances: Vec<i64> = (0..NIBBLES).map(|field| 28 - 4 * field).collect();
    let distances = Dense::from_ints(Type::tensor(&[NIBBLES], Type::i32()), &distances);
    let maps = [
        AffineMap::projection(count, loops.iter().map(|&own| firsts[own])),
        AffineMap::projection(count, [firsts[loops[dim]] + 1]),
    ];
    let [words, distances] = [(words, 0), (distances, 1)].map(|(dense, at)| Operand {
        value: Builder::before(ir, op).literal(Attr::dense(dense)),
        map: maps[at].clone(),
        argument: ir.new_value(Type::i32()),
    });
    let ty = ir.ty(ir.result(last));
    let mut builder = Builder::before(ir, slot.op);
    let top = builder.binary(ShlI::def(), words.argument, distances.argument);
    let back = builder.int(28, Type::i32());
    let nibble = builder.binary(if is_unsigned && !has_offset { ShrUI::def() } else { ShrSI::def() }, top, back);
    let value = builder.convert(nibble, ty, true);
    ir.replace_op(last, &[value]);
    if has_offset {
        ir.erase(slot.op);
    }
    inputs.splice(weights..=weights, [words, distances]);
    set_operands_of(ir, op, &inputs, &outputs);
    Some(())
}
