//! Read-after-write conflict detection: one walk over a function that decides, op by op, whether each write may happen in place.
//!
//! A write is in place if its buffer is writable and no tensor that may share the buffer is read
//! afterwards. A loop that writes what it carries takes the buffer for itself, on entry and on each
//! way round, so one walk is enough.

use mlirc_analysis::calls::Call;
use mlirc_dialects::bufferizable::{self, Access};
use mlirc_dialects::bufferization::{Materialize, ToBuffer, ToTensor};
use mlirc_dialects::internal::MUST_LAND;
use mlirc_dialects::scf::Forall;
use mlirc_dialects::tensor::{self, Tensor};
use mlirc_dialects::views::Slice;
use mlirc_ir::{Block, FxHashMap, FxHashSet, Ir, Op, Use, Value, traits};

use super::aliases::Aliases;
use super::liveness::Liveness;
use super::roles::{Roles, roles};
use super::{CopyPlan, Program, Reason, Summary};
use crate::bufferize::calls::{Origin, is_return};
use crate::bufferize::order::{OpOrder, operand, repeats, slot, tensor_operands, tensors};

pub(super) struct InPlaceAnalysis<'a> {
    pub ir: &'a Ir,
    pub program: &'a Program,
    pub order: &'a OpOrder,
    pub roles: &'a Roles,
    pub liveness: Liveness<'a>,
    aliases: Aliases,
    plan: CopyPlan,
    summary: Summary,
    /// The operands that get another buffer.
    replaced: FxHashSet<Use>,
    /// The origins that are known outright, and the aliases to which each tensor passes its own.
    origins: Vec<(Value, Origin)>,
    aliasing_values: FxHashMap<Value, Vec<Value>>,
    /// Loops that took a slice of a tensor that lives on, each with that slice.
    lent: FxHashMap<Op, Vec<Value>>,
    /// The positions of the ops that may change a memref.
    pub clobbers: Vec<usize>,
}

pub(super) fn decide(ir: &Ir, program: &Program, order: &OpOrder) -> (CopyPlan, Summary) {
    let function = order.ops[0];
    let roles = roles(ir, program, order);
    let mut analysis = InPlaceAnalysis {
        ir,
        program,
        order,
        roles: &roles,
        liveness: Liveness::new(ir, order, &roles),
        aliases: Aliases::default(),
        plan: CopyPlan::default(),
        summary: program.summaries[&function].clone(),
        replaced: FxHashSet::default(),
        origins: Vec::new(),
        aliasing_values: FxHashMap::default(),
        lent: FxHashMap::default(),
        clobbers: super::snapshots::clobbers(ir, program, order),
    };
    for (number, &argument) in ir.args(ir.body(function)).iter().enumerate().filter(|entry| ir.ty(*entry.1).is_tensor())
    {
        let class = analysis.aliases.class(argument);
        class.is_read_only = program.may_write_argument(ir, function, number) == Some(false);
        class.is_visible = true;
        class.arguments.push(number);
        analysis.origins.push((argument, Origin::Argument(number)));
    }
    analysis.regions(function);
    analysis.returns();
    (analysis.plan, analysis.summary)
}

fn is_slice_insertion(ir: &Ir, op: Op) -> bool {
    matches!(Tensor::of(ir, op), Some(Tensor::InsertSlice | Tensor::ParallelInsertSlice))
}

impl InPlaceAnalysis<'_> {
    fn regions(&mut self, op: Op) {
        let ir = self.ir;
        for block in ir.regions(op).iter().flat_map(|&region| self.order.blocks(ir, region)) {
            if !self.order.block_span(block).is_empty() {
                self.define(ir.args(block));
                ir.ops(block).for_each(|op| self.op(op));
            }
        }
    }

    fn define(&mut self, values: &[Value]) {
        tensors(self.ir, values).for_each(|value| self.aliases.class(value).members.push(value));
    }

    fn op(&mut self, op: Op) {
        let ir = self.ir;
        if is_slice_insertion(ir, op) {
            self.insert_slice(op);
        } else {
            let slots = || tensor_operands(ir, op).map(|(index, _)| slot(op, index));
            for slot in slots() {
                if let Access::Write { reads } = self.roles[&slot].access {
                    self.write(slot, reads);
                }
            }
            slots().for_each(|slot| self.propagate_aliases(slot));
        }
        self.sources(op);
        self.regions(op);
        if ir.def(op).region_branch.is_some() && tensors(ir, ir.results(op)).next().is_some() {
            self.aliases.trace_results(ir, op, |slot| self.replaced.contains(&slot));
        }
        for slice in self.lent.remove(&op).unwrap_or_default() {
            for result in tensors(ir, ir.results(op)) {
                if [result, self.aliases.place(slice)].contains(&self.aliases.place(result)) {
                    self.aliases.unite(slice, result);
                }
            }
        }
        self.define(ir.results(op));
    }

    fn insert_slice(&mut self, op: Op) {
        let (source, dest) = (self.ir.operand(op, 0), self.ir.operand(op, 1));
        if self.aliases.windows(source).next() == Some(&(self.aliases.place(dest), Slice::of(self.ir, op))) {
            self.plan.in_place.push(op);
        } else {
            // A shared output is written where it lies, and a slice is cheaper to copy than the whole.
            let conflict = tensor::InsertSlice::of(self.ir, op).and_then(|_| self.conflict(slot(op, 1), true));
            match conflict {
                Some(reason) => self.copy(slot(op, 1), reason),
                None if self.is_overwritten_first(source, op) => self.copy(slot(op, 0), Reason::ReadBy(op)),
                None => {}
            }
            if conflict.is_none() {
                self.note_write(dest);
            }
        }
        self.propagate_aliases(slot(op, 1));
    }

    /// Whether `source` may lie where `insertion` writes, or an earlier one of the same terminator does.
    fn is_overwritten_first(&self, source: Value, insertion: Op) -> bool {
        let ir = self.ir;
        let earlier = |&op: &Op| ir.prev(op).filter(|&op| tensor::ParallelInsertSlice::of(ir, op).is_some());
        std::iter::successors(Some(insertion), earlier)
            .filter(|op| *op == insertion || !self.plan.in_place.contains(op))
            .any(|op| self.aliases.leader(ir.operand(op, 1)) == self.aliases.leader(source))
    }

    fn copy(&mut self, slot: Use, reason: Reason) {
        self.replaced.insert(slot);
        self.plan.copies.push((slot, reason));
    }

    fn write(&mut self, slot: Use, reads: bool) {
        let dest = operand(self.ir, slot);
        if Materialize::of(self.ir, slot.op).is_some() {
            if self.materialize(slot) {
                return;
            }
            self.plan.missed.push(slot.op);
        }
        match self.conflict(slot, reads).or_else(|| self.conflicting_operand(slot)) {
            Some(reason) if reads => self.copy(slot, reason),
            Some(_) => {
                self.replaced.insert(slot);
                self.plan.fresh_destinations.push(slot);
            }
            None => {
                self.note_write(dest);
                if self.roles[&slot].is_consumed {
                    self.aliases.class(dest).consumed_at = self.order.span(slot.op).start + 1;
                    if self.aliases.windows(dest).next().is_some() && !self.ir.regions(slot.op).is_empty() {
                        self.lent.entry(slot.op).or_default().push(dest);
                    }
                }
            }
        }
    }

    /// Where others can see the destination's buffer, the data must land in it, and whatever is in the way is copied
    /// instead. Returns whether it does land.
    fn materialize(&mut self, written: Use) -> bool {
        let ir = self.ir;
        let op = written.op;
        let dest = operand(self.ir, written);
        if MUST_LAND.is_on(ir, op) {
            self.note_write(dest);
            return true;
        }
        // A loop that carries tensors may bring an earlier result round, which this walk has not seen yet.
        let carries_tensors = |outer: Op| {
            let blocks = ir.regions(outer).iter().flat_map(|&region| ir.blocks(region));
            let mut later = blocks.filter(|&block| outer != self.order.ops[0] || !ir.is_entry(block));
            later.any(|block| tensors(ir, ir.args(block)).next().is_some())
        };
        let may_come_round = ir.is_used(ir.result(op))
            && ir.defining_block(dest) != ir.block_of(op)
            && ir.ancestors(op).take_while(|&outer| ir.contains(self.order.ops[0], outer)).any(carries_tensors);
        let class = self.aliases.class(dest);
        if !class.is_visible || class.may_be_copied || class.is_read_only || class.consumed_at > 0 || may_come_round {
            return false;
        }
        if self.conflict(written, true).is_some() {
            let after = self.order.span(op).end;
            for member in self.aliases.class(dest).members.clone() {
                let reads: Vec<Use> = self.liveness.reads_from(member, after).collect();
                if !reads.is_empty() {
                    self.plan.displaced.push((member, reads));
                }
            }
            return false;
        }
        if let Some(reason) = self.conflicting_operand(written) {
            self.copy(slot(op, 0), reason);
        }
        self.note_write(dest);
        true
    }

    fn note_write(&mut self, dest: Value) {
        for number in std::mem::take(&mut self.aliases.class(dest).arguments) {
            self.summary.written[number] = true;
        }
    }

    /// The successor that a forwarded operand of a branch goes to.
    fn successor(&self, slot: Use) -> Option<Block> {
        if self.ir.successors(slot.op).is_empty() {
            return None;
        }
        let input = self.order.targets.get(&slot)?[0];
        self.ir.defining_block(input)
    }

    /// What, besides the op's other operands, keeps it from writing this one in place.
    fn conflict(&mut self, slot: Use, reads: bool) -> Option<Reason> {
        let ir = self.ir;
        let dest = operand(self.ir, slot);
        let position = self.order.span(slot.op).start;
        if self.aliases.class(dest).is_read_only {
            return Some(Reason::ReadOnly);
        }
        if !reads && !self.is_unconsumed(dest, slot.op) {
            return Some(Reason::Consumed);
        }
        let mut members = std::mem::take(&mut self.aliases.class(dest).members);
        // What is inserted over the slice being written replaces that slice without reading it. A
        // terminator passes the slice on to code that knows nothing of the whole.
        let is_ignored = |read: Use| {
            let overwrites = |window: &(Value, Slice)| {
                window.0 == self.aliases.place(operand(ir, read)) && window.1 == Slice::of(ir, read.op)
            };
            read.index == 1
                && is_slice_insertion(ir, read.op)
                && self.may_lend(slot)
                && self.aliases.windows(dest).any(overwrites)
        };
        let mut reader = None;
        let mut at = members.len();
        while reader.is_none() && at > 0 {
            at -= 1;
            if self.liveness.end(members[at]) <= position {
                members.swap_remove(at);
            } else {
                reader = self.liveness.later_reader(members[at], slot.op, self.successor(slot), is_ignored);
            }
        }
        self.aliases.class(dest).members = members;
        reader.map(Reason::ReadBy)
    }

    fn may_lend(&self, slot: Use) -> bool {
        let is_passed_on = self.roles[&slot].is_consumed && self.ir.has_trait(slot.op, traits::TERMINATOR);
        !is_passed_on && ToBuffer::of(self.ir, slot.op).is_none()
    }

    /// Whether the buffer of `dest`, whose contents may be dead, is still known to be its alone at `op`.
    fn is_unconsumed(&mut self, dest: Value, op: Op) -> bool {
        let ir = self.ir;
        let Some(home) = ir.defining_block(dest) else { return false };
        let defined_at = ir.defining_op(dest).map_or(self.order.block_span(home).start, |op| self.order.span(op).end);
        let mut at = op;
        while ir.block_of(at) != Some(home) {
            match ir.parent_op(at).zip(ir.parent_region(at)) {
                Some((parent, region)) if !self.order.cfgs.contains_key(&region) && !repeats(ir, parent, region) => {
                    at = parent
                }
                _ => return false,
            }
        }
        // To overwrite an argument could make the caller copy what nobody reads.
        let is_argument = ir.defining_op(dest).is_none() && !self.aliases.class(dest).arguments.is_empty();
        !is_argument && self.aliases.class(dest).consumed_at <= defined_at
    }

    /// Whether another operand of the op may lie in the buffer that it writes.
    fn conflicting_operand(&self, written: Use) -> Option<Reason> {
        let ir = self.ir;
        let op = written.op;
        let dest = operand(self.ir, written);
        let leader = self.aliases.leader(dest);
        let successor = self.successor(written);
        let collides = |(index, value): (usize, Value)| {
            let other = slot(op, index);
            let shares = || {
                self.aliases.place(value) == self.aliases.place(dest)
                    && bufferizable::of(ir, op)
                        .is_some_and(|interface| (interface.may_share)(ir, op, index, written.index as usize))
            };
            other != written
                && self.aliases.leader(value) == leader
                && self.roles[&other].access != Access::Shape
                && !self.replaced.contains(&other)
                && successor.zip(self.successor(other)).is_none_or(|(own, other)| own == other)
                && !shares()
        };
        tensor_operands(ir, op).any(collides).then_some(Reason::ReadBy(op))
    }

    /// Records that the aliasing values of an operand lie in its buffer.
    fn propagate_aliases(&mut self, slot: Use) {
        let ir = self.ir;
        let role = &self.roles[&slot];
        let value = operand(self.ir, slot);
        if self.replaced.contains(&slot) {
            self.origins.extend(role.aliasing_values.iter().map(|&alias| (alias, Origin::Fresh)));
            // Several results of a call may be this one copy.
            if !role.is_consumed {
                for pair in role.aliasing_values.windows(2) {
                    self.aliases.unite(pair[0], pair[1]);
                }
            }
            return;
        }
        let interface = bufferizable::of(ir, slot.op);
        let is_known = interface.is_some() || ir.def(slot.op).traits & traits::UNREGISTERED == 0;
        if ToBuffer::of(ir, slot.op).is_some_and(|op| super::owner_of_copy(ir, op).is_none()) || !is_known {
            self.aliases.class(value).is_read_only = true;
        }
        for &alias in &role.aliasing_values {
            if !role.is_consumed {
                self.aliases.unite(value, alias);
            }
            self.aliasing_values.entry(value).or_default().push(alias);
            match Tensor::of(ir, slot.op) {
                Some(Tensor::ExtractSlice) => {
                    self.aliases.put_in_slice_of(alias, value, Slice::of(ir, slot.op));
                    self.origins.push((alias, Origin::Other));
                    // A stride may be 0, and then several elements lie in one place.
                    if Slice::of(ir, slot.op).strides.iter().any(|stride| matches!(stride.known(ir), None | Some(0))) {
                        self.aliases.class(alias).is_read_only = true;
                    }
                }
                Some(Tensor::Cast) if ir.ty(alias).is_unranked() => self.aliases.class(alias).may_be_copied = true,
                Some(Tensor::Cast) if !ir.ty(value).is_unranked() => self.aliases.put_in_place_of(alias, value),
                _ if interface.is_some() && matches!(role.access, Access::Write { .. }) => {
                    self.aliases.put_in_place_of(alias, value)
                }
                _ => {}
            }
        }
    }

    /// Records the tensors that `op` makes out of no other.
    fn sources(&mut self, op: Op) {
        let ir = self.ir;
        if let Some(call) = Call::of(ir, op, &self.program.symbols) {
            for (number, &result) in call.results.iter().enumerate().filter(|entry| ir.ty(*entry.1).is_tensor()) {
                match call.callee.map_or(Origin::Fresh, |callee| self.program.summaries[&callee].results[number]) {
                    Origin::Argument(_) => {}
                    origin => self.source(result, origin, origin == Origin::Constant),
                }
            }
        } else if let Some(conversion) = ToTensor::of(ir, op) {
            let is_writable = conversion.writable(ir).and(conversion.restrict(ir)).is_some();
            // Unranked tensors are contiguous, which an unranked memref need not be.
            let is_unranked = ir.ty(ir.result(op)).is_unranked();
            let reason = if is_unranked { Some(Reason::ReadOnly) } else { self.clobber(conversion, is_writable) };
            // A memref of any other layout is copied.
            let is_strided = ir.ty(conversion.buffer(ir)).strides_and_offset().is_some();
            self.aliases.class(ir.result(op)).is_visible = is_writable && is_strided && reason.is_none();
            self.plan.snapshots.extend(reason.map(|reason| (op, reason)));
            self.source(
                ir.result(op),
                if reason.is_some() { Origin::Fresh } else { Origin::Other },
                reason.is_none() && !is_writable,
            );
        } else if let Some(forall) = Forall::of(ir, op) {
            // What no insertion covers must keep its contents.
            for &shared in forall.shared(ir) {
                let is_filled = ir
                    .uses(shared)
                    .iter()
                    .any(|slot| slot.index == 1 && tensor::ParallelInsertSlice::of(ir, slot.op).is_some());
                self.source(shared, Origin::Other, !is_filled);
            }
        } else if ir.def(op).region_branch.is_none() && tensors(ir, ir.results(op)).next().is_some() {
            let inherited: FxHashSet<Value> = tensor_operands(ir, op)
                .flat_map(|(index, _)| &self.roles[&slot(op, index)].aliasing_values)
                .copied()
                .collect();
            let origin = match bufferizable::of(ir, op) {
                None => Origin::Other,
                Some(_) if ir.has_trait(op, traits::CONSTANT) => Origin::Constant,
                Some(_) => Origin::Fresh,
            };
            tensors(ir, ir.results(op))
                .filter(|result| !inherited.contains(result))
                .for_each(|result| self.source(result, origin, origin != Origin::Fresh));
        }
    }

    fn source(&mut self, tensor: Value, origin: Origin, is_read_only: bool) {
        self.origins.push((tensor, origin));
        self.aliases.class(tensor).is_read_only |= is_read_only;
    }

    fn spread_origins(&mut self) -> FxHashMap<Value, Origin> {
        let mut origins = FxHashMap::default();
        while let Some((value, arriving)) = self.origins.pop() {
            let known = origins.entry(value).or_insert(Origin::Unreached);
            if known.join(arriving) != *known {
                *known = known.join(arriving);
                self.origins
                    .extend(self.aliasing_values.get(&value).into_iter().flatten().map(|&alias| (alias, *known)));
            }
        }
        origins
    }

    /// A result is always one argument, always a constant, or else fresh, by a copy if need be.
    fn returns(&mut self) {
        let ir = self.ir;
        let origins = self.spread_origins();
        let origin = |value| origins.get(&value).copied().unwrap_or(Origin::Unreached);
        let returns: Vec<Op> = self.order.ops.iter().copied().filter(|&op| is_return(ir, op)).collect();
        for (number, value) in returns.iter().flat_map(|&op| tensor_operands(ir, op)) {
            let joined = self.summary.results[number].join(origin(value));
            self.summary.results[number] = if joined == Origin::Other { Origin::Fresh } else { joined };
        }
        for op in returns {
            let mut given = FxHashSet::default();
            for (number, value) in tensor_operands(ir, op) {
                if self.summary.results[number] == Origin::Fresh
                    && !(origin(value) == Origin::Fresh && given.insert(self.aliases.leader(value)))
                {
                    self.copy(slot(op, number), Reason::Returned);
                }
            }
        }
    }
}
