//! The analysis of one-shot bufferization: decides which writes happen in place, and gives every other one a tensor of its own.
//!
//! ```text
//! %u = tensor.insert %x into %t[%i]        %c = bufferization.alloc_tensor() copy(%t)
//! %y = tensor.extract %t[%i]          =>   %u = tensor.insert %x into %c[%i]
//!                                          %y = tensor.extract %t[%i]
//! ```
//!
//! Afterwards every op may write its destination's buffer. Callees are analysed before their callers,
//! and again if a recursive call has changed what they do.

mod aliases;
mod decide;
mod liveness;
mod must_land;
mod roles;
mod snapshots;
mod to_buffer;

use std::collections::VecDeque;

use mlirc_analysis::aliases::Aliases;
use mlirc_analysis::calls::{Call, function_used_as_value};
use mlirc_dialects::bufferization::{AllocTensor, ToBuffer, ToTensor, is_marked_writable};
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::internal::IN_PLACE;
use mlirc_dialects::memref::Global;
use mlirc_dialects::scf::InParallel;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Builder, Diagnostic, FxHashMap, FxHashSet, Ir, Op, Result, Severity, Symbols, Use, Value};
use mlirc_transform::Context;

use super::calls::Origin;
use super::order::{OpOrder, operand, touches_tensors};
pub(super) use to_buffer::owner_of_copy;

/// What callers need to know of a function.
#[derive(Clone, PartialEq, Eq)]
struct Summary {
    written: Vec<bool>,
    results: Vec<Origin>,
}

/// Why a tensor cannot be used where it lies.
#[derive(Clone, Copy)]
enum Reason {
    /// This op reads the old contents.
    ReadBy(Op),
    ReadOnly,
    Returned,
    /// The memref that it was made from is changed by this op.
    ChangedBy(Op),
    /// A loop may have taken its buffer, or it has no contents that matter.
    Consumed,
}

/// What one function needs.
#[derive(Default)]
struct CopyPlan {
    copies: Vec<(Use, Reason)>,
    /// Destinations that get a new buffer, without their contents.
    fresh_destinations: Vec<Use>,
    /// Results that are copied as soon as they are made.
    snapshots: Vec<(Op, Reason)>,
    in_place: Vec<Op>,
    /// Tensors whose buffer a `materialize_in_destination` must have, each with the later reads that need a copy.
    displaced: Vec<(Value, Vec<Use>)>,
    /// The `materialize_in_destination`s that may not write their destination's buffer.
    missed: Vec<Op>,
}

struct Program {
    symbols: Symbols,
    summaries: FxHashMap<Op, Summary>,
    /// Functions that are used as values, and so keep to the public convention.
    escaping: FxHashSet<Op>,
    has_mutable_global: bool,
    /// Of the memrefs, if any becomes a tensor or the reverse.
    buffers: Option<Aliases>,
}

impl Program {
    fn is_exposed(&self, ir: &Ir, function: Op) -> bool {
        let is_plain = Func::of(ir, function).is_some();
        !is_plain
            || ir.is_public(function)
            || self.escaping.contains(&function)
            || ir.entry(ir.region(function, 0)).is_none()
    }

    /// `None` if it is up to the analysis.
    fn may_write_argument(&self, ir: &Ir, function: Op, number: usize) -> Option<bool> {
        is_marked_writable(ir, function, number).or(self.is_exposed(ir, function).then_some(false))
    }

    fn first_summary(&self, ir: &Ir, function: Op) -> Summary {
        let (inputs, results) = func::signature(ir, function);
        let exposed = self.is_exposed(ir, function);
        let written = |number| exposed && self.may_write_argument(ir, function, number) == Some(true);
        let origin = |ty: &mlirc_ir::Type| if exposed || !ty.is_tensor() { Origin::Fresh } else { Origin::Unreached };
        Summary { written: (0..inputs.len()).map(written).collect(), results: results.iter().map(origin).collect() }
    }
}

pub fn insert_copies(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let is_mutable_global = |op: Op| Global::of(ir, op).is_some() && ir.attr(op, "constant").is_none();
    let ops = ir.walk(root);
    let converts = |&op: &Op| ToBuffer::of(ir, op).is_some() || ToTensor::of(ir, op).is_some();
    let mut program = Program {
        symbols: Symbols::new(ir, root),
        summaries: FxHashMap::default(),
        escaping: FxHashSet::default(),
        has_mutable_global: ops.iter().copied().any(is_mutable_global),
        buffers: ops.iter().any(converts).then(|| Aliases::new(ir, root)),
    };
    for op in ops {
        program.escaping.extend(function_used_as_value(ir, op, &program.symbols));
        if let Some((conversion, buffers)) = ToBuffer::of(ir, op).zip(program.buffers.as_ref()) {
            to_buffer::decide(ir, buffers, conversion);
        }
    }
    let functions = ir.functions(root);
    let mut callers = FxHashMap::<Op, Vec<Op>>::default();
    let mut with_tensors = FxHashSet::default();
    for &function in &functions {
        for op in ir.walk(function) {
            let call = Call::of(ir, op, &program.symbols);
            if touches_tensors(ir, op) {
                with_tensors.insert(function);
            }
            if let Some(callee) = call.and_then(|call| call.callee) {
                callers.entry(callee).or_default().push(function);
            }
        }
    }
    program.summaries = functions.iter().map(|&function| (function, program.first_summary(ir, function))).collect();
    let mut pending: VecDeque<Op> =
        callees_first(&functions, &callers).into_iter().filter(|function| with_tensors.contains(function)).collect();
    let mut queued = with_tensors.clone();
    let mut plans = FxHashMap::default();
    while let Some(function) = pending.pop_front() {
        queued.remove(&function);
        let (mut plan, mut summary) = decide::decide(ir, &program, &OpOrder::new(ir, function));
        if !plan.displaced.is_empty()
            && let paths = must_land::paths(ir, function)
            && !plan.displaced.iter().flat_map(|entry| &entry.1).any(|read| paths.contains(read))
        {
            plan.displaced.into_iter().for_each(|(tensor, reads)| displace(ir, tensor, &reads, context));
            (plan, summary) = decide::decide(ir, &program, &OpOrder::new(ir, function));
        }
        let copied = if plan.missed.is_empty() { Vec::new() } else { must_land::force(ir, function, &plan.missed) };
        if !copied.is_empty() {
            copied.into_iter().for_each(|(op, tensor)| explain(ir, op, tensor, Reason::Consumed, context));
            (plan, summary) = decide::decide(ir, &program, &OpOrder::new(ir, function));
        }
        plans.insert(function, plan);
        if program.summaries.insert(function, summary.clone()) != Some(summary) {
            let affected = callers.get(&function).into_iter().flatten();
            pending.extend(affected.filter(|caller| with_tensors.contains(caller) && queued.insert(**caller)));
        }
    }
    for function in functions {
        Origin::record(ir, function, &program.summaries[&function].results);
        apply(ir, plans.remove(&function).unwrap_or_default(), context);
    }
    Ok(())
}

/// The reverse postorder of the graph whose edges lead from callees to callers.
fn callees_first(functions: &[Op], callers: &FxHashMap<Op, Vec<Op>>) -> Vec<Op> {
    let mut order = mlirc_analysis::calls::postorder(functions.iter().copied(), |function| {
        callers.get(&function).into_iter().flatten().copied()
    });
    order.reverse();
    order
}

/// Gives `reads` a copy of `tensor` that is taken as soon as it is made.
fn displace(ir: &mut Ir, tensor: Value, reads: &[Use], context: &mut Context<'_>) {
    let point = mlirc_ir::InsertPoint::after_value(ir, tensor);
    let loc = ir.value_loc(tensor);
    let copy = copy_of(&mut Builder::new(ir, point, loc), tensor);
    reads.iter().for_each(|read| ir.set_operand(read.op, read.index as usize, copy));
    explain(ir, reads[0].op, tensor, Reason::ReadBy(reads[0].op), context);
}

fn apply(ir: &mut Ir, plan: CopyPlan, context: &mut Context<'_>) {
    for (op, reason) in plan.snapshots {
        let tensor = ir.result(op);
        let copy = copy_of(&mut Builder::after(ir, op), tensor);
        ir.replace_uses_if(tensor, copy, |ir, slot| Some(slot.op) != ir.defining_op(copy));
        explain(ir, op, tensor, reason, context);
    }
    for (slot, reason) in plan.copies {
        let tensor = operand(ir, slot);
        let terminator = ir.parent_op(slot.op).filter(|&op| InParallel::of(ir, op).is_some());
        let copy = copy_of(&mut Builder::before(ir, terminator.unwrap_or(slot.op)), tensor);
        ir.set_operand(slot.op, slot.index as usize, copy);
        explain(ir, slot.op, tensor, reason, context);
    }
    for slot in plan.fresh_destinations {
        let tensor = operand(ir, slot);
        let mut builder = Builder::before(ir, slot.op);
        let sizes = builder.tensor_sizes(tensor);
        let ty = builder.ty(tensor);
        let fresh = if ty.is_unranked() { copy_of(&mut builder, tensor) } else { builder.tensor_empty_as(&sizes, ty) };
        ir.set_operand(slot.op, slot.index as usize, fresh);
    }
    plan.in_place.into_iter().for_each(|op| IN_PLACE.mark(ir, op));
}

fn copy_of(builder: &mut Builder<'_>, tensor: Value) -> Value {
    let ty = builder.ty(tensor);
    AllocTensor::build(builder, &[], Some(tensor), None, ty, None).result(builder)
}

fn explain(ir: &Ir, op: Op, tensor: Value, reason: Reason, context: &mut Context<'_>) {
    if !context.options.remarks {
        return;
    }
    let (because, place, there) = match reason {
        Reason::ReadBy(reader) => ("its old contents are still read", ir.loc(reader), "this is the read"),
        Reason::ReadOnly => ("its buffer may not be written", ir.value_loc(tensor), "the tensor comes from here"),
        Reason::Returned => {
            ("the result must be a buffer of its own", ir.value_loc(tensor), "the tensor comes from here")
        }
        Reason::ChangedBy(writer) => ("its memref may change while it is needed", ir.loc(writer), "this may change it"),
        Reason::Consumed => {
            ("its buffer is used for another tensor", ir.value_loc(tensor), "the tensor comes from here")
        }
    };
    let message = format!("copied {} for '{}', because {because}", ir.ty(tensor), ir.name(op));
    context.messages.push(Diagnostic::new(Severity::Remark, ir.loc(op), message).note(place, there));
}
