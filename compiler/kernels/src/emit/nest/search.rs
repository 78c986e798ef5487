//! Vectorises a search, such as for a maximum and its position: a reduction that seldom changes what it carries.
//!
//! ```text
//! for each block: if any lane would change the state { run the block one element at a time }
//! ```
//!
//! If no element of a block changes the state as it stands, then neither do all of them in turn. So ties and NaNs are
//! treated as the body says, whatever that is.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, Bitcast, FloatPredicate, IntPredicate};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, Ir, Mapping, Type, Value};
use mlirc_transform::index::end_of_whole_steps;

use super::body::spread;
use super::lanes::Lanes;
use super::loops::for_each_point;
use super::plan::VectorPlan;
use super::point::{finished, run_body};
use super::unroll::output_order;
use super::{Nest, Output, sum_loops};
use crate::Tuning;
use crate::structure::backward_slice;

/// The elements that are tested at once.
const BLOCK: i64 = 32;
/// In a shorter search most blocks change the state.
const SHORTEST: i64 = 4 * BLOCK;

/// When an output may take another value.
#[derive(Clone, Copy)]
enum Change {
    /// When the condition is as given.
    Selected(Value, bool),
    /// When the term has other bits, and is so related to the output.
    Extreme(Value, FloatPredicate),
    /// When the integer that is yielded differs.
    Differs,
}

impl Change {
    fn of(ir: &Ir, output: &Output) -> Option<Change> {
        let op = ir.defining_op(output.yielded)?;
        let operands = ir.operands(op);
        let kept = operands.iter().rposition(|&operand| operand == output.start.value)?;
        Some(match Arith::of(ir, op)? {
            Arith::Select if kept > 0 => Change::Selected(operands[0], kept == 2),
            Arith::MaximumF | Arith::MaxNumF => Change::Extreme(operands[1 - kept], FloatPredicate::Uge),
            Arith::MinimumF | Arith::MinNumF => Change::Extreme(operands[1 - kept], FloatPredicate::Ule),
            Arith::MaxSI | Arith::MinSI | Arith::MaxUI | Arith::MinUI => Change::Differs,
            _ => return None,
        })
    }

    fn test(self, builder: &mut Builder<'_>, output: &Output, mapping: &Mapping) -> Value {
        let [previous, yielded] =
            [output.start.value, output.yielded].map(|value| spread(builder, mapping.get(value), BLOCK));
        match self {
            Change::Selected(condition, changes_if) => {
                let (condition, flip) = (mapping.get(condition), builder.bool(!changes_if));
                let [condition, flip] = [condition, flip].map(|value| spread(builder, value, BLOCK));
                builder.xori(condition, flip)
            }
            Change::Extreme(term, relation) => {
                let term = spread(builder, mapping.get(term), BLOCK);
                let ty = builder.ty(term);
                let bits = ty.with_element(Type::int(ty.element().bits().expect("a float has a width")));
                let [new, old] = [term, previous].map(|value| builder.simple(Bitcast::def(), &[value], bits));
                let differs = builder.cmpi(IntPredicate::Ne, new, old);
                let competes = builder.cmpf(relation, term, previous);
                builder.andi(differs, competes)
            }
            Change::Differs => builder.cmpi(IntPredicate::Ne, yielded, previous),
        }
    }
}

/// Whether `nest` is a search whose innermost reduction is `dim`, and long enough.
pub(super) fn is_search(ir: &Ir, nest: &Nest, dim: usize) -> bool {
    nest.dims(ir, true).last() == Some(&dim)
        && nest.extent(ir, dim).is_none_or(|extent| extent >= SHORTEST)
        && nest.outputs.iter().all(|output| Change::of(ir, output).is_some())
        && !gathers_by_state(ir, nest)
}

/// Lanes after a change are tested with a stale state, so an address that is computed from it may lie anywhere.
fn gathers_by_state(ir: &Ir, nest: &Nest) -> bool {
    nest.inputs.iter().filter(|input| input.is_gathered()).any(|input| {
        let slice = backward_slice(ir, &nest.ops, input.computed_offset(ir));
        nest.outputs.iter().any(|output| slice.values.contains(&output.start.value))
    })
}

pub(super) fn emit(builder: &mut Builder<'_>, nest: &Nest, plan: VectorPlan, tuning: Tuning<'_>) {
    let others: Vec<usize> = nest.dims(builder, true).into_iter().filter(|&dim| dim != plan.dim).collect();
    for_each_point(builder, nest, &output_order(builder, nest, None), &mut |builder, point| {
        let start = |output: &Output| Lanes::SCALAR.read(builder, &output.start.access, builder.ty(output.yielded));
        let starts = point.outputs.iter().map(start).collect();
        let found = sum_loops(builder, point, &others, 1, starts, &mut |builder, row, state| {
            search_row(builder, row, plan.dim, &state, tuning)
        });
        for (output, value) in point.outputs.iter().zip(found) {
            let value = finished(builder, point, Lanes::SCALAR, value);
            Lanes::SCALAR.write(builder, &output.access, value);
        }
    });
}

fn search_row(builder: &mut Builder<'_>, row: &Nest, dim: usize, state: &[Value], tuning: Tuning<'_>) -> Vec<Value> {
    let [zero, block] = [0, BLOCK].map(|number| builder.index(number));
    let end = end_of_whole_steps(builder, zero, row.extents[dim], BLOCK);
    let state = builder.for_loop(zero, end, block, state, |builder, first, state| {
        let point = row.at(builder, dim, first);
        let mapping = run_body(builder, &point, Lanes { count: BLOCK, dim, active: None }, state, tuning);
        let mut changes = builder.zero(Type::vector(&[BLOCK], Type::i1()));
        for output in &row.outputs {
            let change = Change::of(builder, output).expect("the plan checked this").test(builder, output, &mapping);
            changes = builder.ori(changes, change);
        }
        let any = builder.reduction(CombiningKind::Or, changes, None, false);
        let next = builder.addi(first, block);
        builder.if_else(any, |builder| in_turn(builder, row, dim, [first, next], state, tuning), |_| state.to_vec())
    });
    in_turn(builder, row, dim, [end, row.extents[dim]], &state, tuning)
}

fn in_turn(
    builder: &mut Builder<'_>,
    row: &Nest,
    dim: usize,
    [first, end]: [Value; 2],
    state: &[Value],
    tuning: Tuning<'_>,
) -> Vec<Value> {
    let one = builder.index(1);
    builder.for_loop(first, end, one, state, |builder, at, state| {
        let point = row.at(builder, dim, at);
        let mapping = run_body(builder, &point, Lanes::SCALAR, state, tuning);
        row.outputs.iter().map(|output| mapping.get(output.yielded)).collect()
    })
}
