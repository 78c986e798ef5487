//! Removes block arguments, region arguments and results that nothing needs, with the operands that
//! feed them and the ops that only compute those operands.
//!
//! ```text
//! cf.br ^next(%a, %b)        =>   cf.br ^next(%a)
//! ^next(%x, %y): use(%x)          ^next(%x): use(%x)
//! ```
//!
//! An argument that its terminator produces has no operand to erase, and stays. Inputs that share an
//! operand, as a loop's argument and its result do, stay or go together.

use mlirc_analysis::effects::is_removable;
use mlirc_analysis::flows::Flows;
use mlirc_ir::{Arity, FxHashMap, FxHashSet, Ir, Op, Use, Value, ValueDef, traits};

/// Works on the ops inside `root`.
pub fn remove_dead_arguments(ir: &mut Ir, root: Op) {
    let ops = ir.walk(root).split_off(1);
    let flows = Flows::new(ir, &ops);
    if flows.inputs.is_empty() {
        return;
    }
    let targets = flows.targets();
    let live = live_values(ir, &ops, &flows, &targets);
    let is_live = |value: &Value| live.contains(value);
    for &op in &ops {
        if is_only_computation(ir, op) && !ir.results(op).iter().any(is_live) {
            ir.erase(op);
        } else if !ir.successors(op).is_empty() {
            erase_branch_operands(ir, op, &live);
        } else if !ir.regions(op).is_empty() || ir.has_trait(op, traits::TERMINATOR) {
            erase_operands(ir, op, |slot| targets.get(&slot).is_some_and(|inputs| !is_live(&inputs[0])));
        }
    }
    let stays = |value: &Value| is_live(value) || !flows.sources.contains_key(value);
    for &input in flows.inputs.iter().filter(|input| !is_live(input)) {
        match ir.value_def(input) {
            ValueDef::Argument(block, _) => {
                ir.set_args(block, &ir.args(block).iter().copied().filter(stays).collect::<Vec<_>>())
            }
            ValueDef::Result(op, _) => {
                ir.set_results(op, &ir.results(op).iter().copied().filter(stays).collect::<Vec<_>>())
            }
            ValueDef::Detached => {}
        }
    }
}

fn is_only_computation(ir: &Ir, op: Op) -> bool {
    ir.regions(op).is_empty() && is_removable(ir, op)
}

fn live_values(ir: &Ir, ops: &[Op], flows: &Flows, targets: &FxHashMap<Use, Vec<Value>>) -> FxHashSet<Value> {
    let mut pending: Vec<Value> = flows.opaque.iter().copied().collect();
    for &op in ops.iter().filter(|&&op| !is_only_computation(ir, op)) {
        for (index, &value) in ir.operands(op).iter().enumerate() {
            match targets.get(&Use { op, index: index as u32 }) {
                None => pending.push(value),
                Some(inputs) if !can_lose_operand(ir, op, index) => pending.extend(inputs),
                Some(_) => {}
            }
        }
    }
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !live.insert(value) {
            continue;
        }
        for slot in flows.sources.get(&value).into_iter().flatten() {
            pending.push(ir.operand(slot.op, slot.index as usize));
            pending.extend(&targets[slot]);
        }
        if let Some(op) = ir.defining_op(value).filter(|&op| is_only_computation(ir, op)) {
            pending.extend(ir.operands(op));
        }
    }
    live
}

fn can_lose_operand(ir: &Ir, op: Op, index: usize) -> bool {
    let mut groups = ir.def(op).operands.iter().enumerate();
    !ir.successors(op).is_empty()
        || (!ir.has_trait(op, traits::EQUAL_GROUPS | traits::PARALLEL)
            && groups.any(|(at, group)| group.arity == Arity::Many && ir.operand_range(op, at).contains(&index)))
}

fn erase_branch_operands(ir: &mut Ir, op: Op, live: &FxHashSet<Value>) {
    for edge in 0..ir.successors(op).len() {
        let Some(passed) = ir.successor_operands(op, edge) else { continue };
        let arguments = ir.args(ir.successors(op)[edge]);
        let forwarded = passed.produced.len()..arguments.len();
        let dead: Vec<usize> = forwarded.filter(|&number| !live.contains(&arguments[number])).collect();
        if !dead.is_empty() {
            passed.erase(ir, &dead);
        }
    }
}

fn erase_operands(ir: &mut Ir, op: Op, is_dead: impl Fn(Use) -> bool) {
    // From the last group, so that the positions in the earlier ones stay true.
    for group in (0..ir.def(op).operands.len()).rev() {
        let range = ir.operand_range(op, group);
        let kept = range.clone().filter(|&index| !is_dead(Use { op, index: index as u32 }));
        let kept: Vec<Value> = kept.map(|index| ir.operand(op, index)).collect();
        if kept.len() < range.len() {
            ir.set_operand_group(op, group, &kept);
        }
    }
}
