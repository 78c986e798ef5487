//! Turns a buffer that a function allocates and returns into one that its callers give it.

use mlirc_analysis::calls::Call;
use mlirc_dialects::eh;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::internal::{Adopt, Borrow, HandOver, OWNED};
use mlirc_dialects::linalg::Destination;
use mlirc_dialects::memref::{Alloc, MemRef};
use mlirc_ir::{Attr, Builder, FxHashSet, Ir, Op, Symbols, Type, Value, traits};

/// The op that says whose a call's result is.
pub(super) fn marker(ir: &Ir, result: Value) -> Option<Op> {
    ir.uses(result).iter().map(|slot| slot.op).find(|&op| Adopt::of(ir, op).is_some() || Borrow::of(ir, op).is_some())
}

pub(super) fn lender(ir: &Ir, result: Value) -> Option<Value> {
    Some(Borrow::of(ir, marker(ir, result)?)?.lender(ir))
}

/// If the function allocates result `number` once, has it take that buffer as a last parameter, which is returned.
pub(super) fn make_parameter(
    ir: &mut Ir,
    function: Func,
    number: usize,
    calls: &[Op],
    symbols: &Symbols,
) -> Option<Value> {
    let is_adopted = |&call: &Op| {
        let is_plain = func::Call::of(ir, call).is_some() || eh::Invoke::of(ir, call).is_some();
        let marker = Call::of(ir, call, symbols).and_then(|call| marker(ir, call.results[number]));
        is_plain && marker.is_some_and(|marker| Adopt::of(ir, marker).is_some())
    };
    if ir.is_public(function.0) || !calls.iter().all(is_adopted) {
        return None;
    }
    let exits = ir.blocks(ir.region(function.0, 0)).filter_map(|block| func::Return::of(ir, ir.terminator(block)));
    let [exit] = exits.collect::<Vec<_>>()[..] else { return None };
    let hand_over = HandOver::defining(ir, ir.operand(exit.0, number))?;
    let mut buffer = hand_over.buffer(ir);
    while let Some(view) = ir.defining_op(buffer).filter(|&op| keeps_all_elements(ir, op)) {
        buffer = ir.operand(view, 0);
    }
    let (alloc, ty, entry) = (Alloc::defining(ir, buffer)?, ir.ty(buffer), ir.body(function.0));
    let is_plain = ty.has_static_shape() && ty == Type::memref(ty.shape(), ty.element());
    if !is_plain || !OWNED.is_on(ir, alloc.0) || ir.block_of(alloc.0) != Some(entry) {
        return None;
    }
    ir.replace_op(hand_over.0, &[hand_over.buffer(ir)]);
    let parameter = ir.add_arg(entry, ty);
    ir.replace_op(alloc.0, &[parameter]);
    let signature = Type::function(&ir.types(ir.args(entry)), function.results(ir));
    ir.set_attr(function.0, "function_type", Attr::of_type(signature));
    ir.set_attr(function.0, "arg_attrs", func::with_plain_argument(function.arg_attrs(ir)));
    Some(parameter)
}

fn keeps_all_elements(ir: &Ir, op: Op) -> bool {
    matches!(MemRef::of(ir, op), Some(MemRef::Cast | MemRef::ExpandShape | MemRef::CollapseShape | MemRef::Reshape))
}

/// Gives `call` the buffer `out` as its last argument, in which result `number` then lies.
pub(super) fn lend(ir: &mut Ir, call: Op, number: usize, out: Value, symbols: &Symbols) {
    ir.set_operand_group(call, 0, &[ir.operand_group(call, 0), &[out]].concat());
    let result = Call::of(ir, call, symbols).expect("it is a call").results[number];
    let adopt = marker(ir, result).expect("the result was adopted");
    let ty = ir.ty(result);
    let borrowed = Borrow::build(&mut Builder::before(ir, adopt), out, result, ty).result(ir);
    ir.replace_op(adopt, &[borrowed]);
}

/// Where a function touches one of its parameters.
pub(super) struct Lifetime {
    /// The first and the last op of the entry block that do, themselves or in their regions.
    first: Op,
    last: Op,
    /// The parameter, and its views that have all its elements in their order.
    wholes: FxHashSet<Value>,
    /// Its other views.
    parts: FxHashSet<Value>,
}

impl Lifetime {
    /// `None` if it is unused, or goes where this cannot follow. A return counts only if `may_leave` is false.
    pub fn of(ir: &Ir, function: Func, parameter: Value, may_leave: bool) -> Option<Lifetime> {
        let (entry, region) = (ir.body(function.0), ir.region(function.0, 0));
        let (mut wholes, mut parts, mut users) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
        let mut pending = vec![(parameter, true)];
        while let Some((buffer, is_whole)) = pending.pop() {
            if is_whole { &mut wholes } else { &mut parts }.insert(buffer);
            for op in ir.uses(buffer).iter().map(|slot| slot.op) {
                if ir.has_trait(op, traits::VIEW) && ir.results(op).len() == 1 {
                    pending.push((ir.result(op), is_whole && keeps_all_elements(ir, op)));
                } else if Destination::of(ir, op).is_some()
                    || matches!(MemRef::of(ir, op), Some(MemRef::Load | MemRef::Store | MemRef::CopyOp | MemRef::Dim))
                {
                    users.push(ir.ancestor_in_region(op, region).filter(|&outer| ir.block_of(outer) == Some(entry))?);
                } else if !(may_leave && func::Return::of(ir, op).is_some()) {
                    return None;
                }
            }
        }
        let first = users.iter().copied().reduce(|a, b| if ir.is_before(a, b) { a } else { b })?;
        let last = users.into_iter().reduce(|a, b| if ir.is_before(a, b) { b } else { a })?;
        Some(Lifetime { first, last, wholes, parts })
    }

    pub fn ends_before(&self, ir: &Ir, later: &Lifetime) -> bool {
        self.last != later.first && ir.is_before(self.last, later.first)
    }

    /// Whether its last reader is the first to write `output`, and reads each element only to write that same one.
    pub fn is_updated_into(&self, ir: &Ir, output: &Lifetime) -> bool {
        let Some(op) = Destination::of(ir, self.last).filter(|_| self.last == output.first) else { return false };
        let is_own = |value: &Value| self.wholes.contains(value) || self.parts.contains(value);
        let mut written = (0..op.outputs.len()).filter(|&at| output.wholes.contains(&op.outputs[at]));
        let (Some(at), None) = (written.next(), written.next()) else { return false };
        let is_aligned = |input: usize| {
            let value = op.inputs[input];
            self.wholes.contains(&value) && ir.ty(value) == ir.ty(op.outputs[at]) && op.may_share(ir, input, at)
        };
        !op.outputs.iter().chain(&ir.captures(op.op)).any(is_own)
            && (0..op.inputs.len()).all(|input| !is_own(&op.inputs[input]) || is_aligned(input))
    }
}
