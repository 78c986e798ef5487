//! What each tensor operand of a function is used for.

use mlirc_analysis::calls::Call;
use mlirc_dialects::bufferizable::{self, Access};
use mlirc_dialects::bufferization::ToBuffer;
use mlirc_ir::{FxHashMap, FxHashSet, Ir, Op, Use, Value, ValueDef};

use super::{Program, owner_of_copy};
use crate::bufferize::calls::Origin;
use crate::bufferize::order::{OpOrder, operand, repeats, slot, tensor_operands, tensors};

pub(super) struct Role {
    pub access: Access,
    /// The values that lie in the operand's buffer afterwards.
    pub aliasing_values: Vec<Value>,
    /// The operand goes to a loop that writes it, which needs the buffer to itself.
    pub is_consumed: bool,
}

pub(super) type Roles = FxHashMap<Use, Role>;

pub(super) fn roles(ir: &Ir, program: &Program, order: &OpOrder) -> Roles {
    let mut roles = Roles::default();
    for &op in order.ops.iter().filter(|&&op| tensor_operands(ir, op).next().is_some()) {
        let call = Call::of(ir, op, &program.symbols);
        let accesses = bufferizable::of(ir, op).map(|interface| (interface.accesses)(ir, op));
        let mut written_results = tensors(ir, ir.results(op));
        for (index, _) in tensor_operands(ir, op) {
            let (access, aliasing_values) = match (order.targets.get(&slot(op, index)), &call, &accesses) {
                (Some(inputs), ..) => (Access::View, inputs.clone()),
                (_, Some(call), _) => argument_role(program, call, index - call.arguments.start),
                _ if ToBuffer::of(ir, op).is_some_and(|op| is_written_in_place(ir, op)) => {
                    (Access::Write { reads: true }, Vec::new())
                }
                (.., Some(accesses)) => match accesses[index] {
                    Access::View => (Access::View, vec![ir.result(op)]),
                    write @ Access::Write { .. } => (write, written_results.next().into_iter().collect()),
                    other => (other, Vec::new()),
                },
                _ => (Access::Read, Vec::new()),
            };
            roles.insert(slot(op, index), Role { access, aliasing_values, is_consumed: false });
        }
    }
    let written = written_later(ir, &roles);
    let loop_heads = loop_heads(ir, order);
    let needs_own_buffer = |&input: &Value| match ir.value_def(input) {
        ValueDef::Argument(block, _) if ir.is_entry(block) => {
            written.contains(&input)
                && ir.owner(block).zip(ir.region_of(block)).is_some_and(|(op, region)| repeats(ir, op, region))
        }
        // The exits of such a loop may be analysed before its last block, so it never shares a buffer.
        ValueDef::Argument(block, _) => loop_heads.contains(&block),
        _ => false,
    };
    for role in roles
        .values_mut()
        .filter(|role| role.access == Access::View && role.aliasing_values.iter().any(needs_own_buffer))
    {
        (role.access, role.is_consumed) = (Access::Write { reads: true }, true);
    }
    roles
}

fn argument_role(program: &Program, call: &Call, number: usize) -> (Access, Vec<Value>) {
    let Some(summary) = call.callee.map(|callee| &program.summaries[&callee]) else {
        // The value of a function that overwrites a tensor is a thunk, which copies it.
        return (Access::Read, Vec::new());
    };
    let returned = call.results.iter().zip(&summary.results).filter(|(_, origin)| **origin == Origin::Argument(number));
    let access = if summary.written[number] { Access::Write { reads: true } } else { Access::View };
    (access, returned.map(|(&result, _)| result).collect())
}

/// The tensors whose buffer some op would like to write, directly or through an alias.
fn written_later(ir: &Ir, roles: &Roles) -> FxHashSet<Value> {
    let mut sources = FxHashMap::<Value, Vec<Value>>::default();
    let mut pending = Vec::new();
    for (&slot, role) in roles {
        role.aliasing_values.iter().for_each(|&alias| sources.entry(alias).or_default().push(operand(ir, slot)));
        if matches!(role.access, Access::Write { .. }) {
            pending.push(operand(ir, slot));
        }
    }
    let mut written = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if written.insert(value) {
            pending.extend(sources.get(&value).into_iter().flatten());
        }
    }
    written
}

fn loop_heads(ir: &Ir, order: &OpOrder) -> FxHashSet<mlirc_ir::Block> {
    let branches_back = |&op: &Op| {
        let is_earlier = move |&&block: &&mlirc_ir::Block| order.block_span(block).start <= order.span(op).start;
        ir.successors(op).iter().filter(is_earlier).copied()
    };
    order.ops.iter().flat_map(branches_back).collect()
}

fn is_written_in_place(ir: &Ir, op: ToBuffer) -> bool {
    op.read_only(ir).is_none() && owner_of_copy(ir, op).is_none()
}
