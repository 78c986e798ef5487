//! Finds when a tensor made from a memref needs a copy of it, because the memref may change.

use mlirc_analysis::aliases::is_address;
use mlirc_analysis::buffers::{is_parameter, users_through_views, viewed_root};
use mlirc_analysis::calls::Call;
use mlirc_analysis::effects::Effects;
use mlirc_dialects::arith::Select;
use mlirc_dialects::bufferizable::Access;
use mlirc_dialects::bufferization::{Materialize, ToBuffer, ToTensor};
use mlirc_dialects::internal::KeepAlive;
use mlirc_dialects::memref::AllocaScope;
use mlirc_dialects::tensor::ExtractSlice;
use mlirc_dialects::views::Slice;
use mlirc_ir::{Block, FxHashSet, Ir, Op, Value};

use super::decide::InPlaceAnalysis;
use super::{Program, Reason, owner_of_copy};
use crate::bufferize::order::OpOrder;

/// The positions of the ops that may change a memref.
pub(super) fn clobbers(ir: &Ir, program: &Program, order: &OpOrder) -> Vec<usize> {
    let clobbers = |&position: &usize| {
        let op = order.ops[position];
        let effects = Effects::own(ir, order.ops[position]);
        let has_address = || ir.operands(op).iter().any(|&value| is_address(ir.ty(value)));
        (effects.writes || effects.frees)
            && KeepAlive::of(ir, op).is_none()
            && (has_address() || Call::of(ir, op, &program.symbols).is_some())
    };
    (1..order.ops.len()).filter(clobbers).collect()
}

/// Whether control flow or a selection decides which buffer `root` is.
fn is_chosen(ir: &Ir, root: Value) -> bool {
    match ir.defining_op(root) {
        Some(op) => ir.def(op).region_branch.is_some() || Select::of(ir, op).is_some(),
        None => !is_parameter(ir, root),
    }
}

impl InPlaceAnalysis<'_> {
    /// No op from this position on is followed by a use of the buffer that `op` borrows from its tensor to read it.
    fn end_of_borrow(&self, op: ToBuffer) -> usize {
        let ir = self.ir;
        let region = ir.parent_region(op.0).expect("a region");
        if op.read_only(ir).is_none() || owner_of_copy(ir, op).is_some() {
            return 0;
        }
        let end = |(user, _): (Op, usize)| match ir.ancestor_in_region(user, region) {
            Some(outer) if ir.block_of(outer) == ir.block_of(op.0) && ToTensor::of(ir, user).is_none() => {
                self.order.span(outer).end
            }
            _ => self.order.ops.len(),
        };
        users_through_views(ir, op.result(ir)).into_iter().map(end).max().unwrap_or(0)
    }

    /// An op that may change the memref while the tensor, or a view of it, is still needed. If it
    /// `is_writable`, its updates lie in the memref too. Fusion may have moved their reads past such an op.
    pub fn clobber(&self, conversion: ToTensor, is_writable: bool) -> Option<Reason> {
        let (ir, mut end) = (self.ir, 0);
        let mut seen = FxHashSet::<Value>::default();
        let mut pending = vec![conversion.result(ir)];
        while let Some(value) = pending.pop() {
            end = end.max(self.liveness.end(value));
            let loans = ir.uses(value).iter().filter_map(|slot| ToBuffer::of(ir, slot.op));
            end = loans.map(|loan| self.end_of_borrow(loan)).fold(end, usize::max);
            let views = ir
                .uses(value)
                .iter()
                .filter_map(|slot| self.roles.get(slot))
                .filter(|role| is_writable || role.access == Access::View);
            pending.extend(views.flat_map(|role| &role.aliasing_values).filter(|&&alias| seen.insert(alias)));
        }
        let root = viewed_root(ir, conversion.buffer(ir));
        let is_outlived = |&outer: &Op| {
            AllocaScope::of(ir, outer).is_some()
                && ir.is_defined_inside(root, outer)
                && self.order.span(outer).end <= end
        };
        if let Some(scope) = ir.ancestors(conversion.0).find(is_outlived) {
            return Some(Reason::ChangedBy(scope));
        }
        let buffers = self.program.buffers.as_ref().expect("the module converts a memref");
        let is_passed_in = buffers.root(root).is_some_and(|root| is_parameter(ir, root));
        let may_be_global = buffers.can_be_found(ir, root) || (self.program.has_mutable_global && is_passed_in);
        let is_hidden = seen.iter().any(|&alias| {
            is_chosen(ir, alias)
                || ir.defining_op(alias).is_some_and(|op| Call::of(ir, op, &self.program.symbols).is_some())
        });
        // A hidden view of the whole is the memref itself, unless it runs backwards.
        let may_be_reversed = seen.iter().filter_map(|&alias| ExtractSlice::defining(ir, alias)).any(|view| {
            Slice::of(ir, view.0).strides.iter().any(|stride| stride.known(ir).is_none_or(|stride| stride < 0))
        });
        let may_reach = |&op: &Op| {
            let has_buffer =
                || ir.operands(op).iter().any(|&value| ir.ty(value).is_memref() && viewed_root(ir, value) == root);
            // The rewrite copes with an overlap only where it can see it.
            let is_seen =
                |store: Materialize| !is_hidden || (store.dest(ir) == conversion.buffer(ir) && !may_be_reversed);
            let is_last_read =
                Materialize::of(ir, op).is_some_and(is_seen) && self.order.span(op).end == end && has_buffer();
            let finds_global = || may_be_global && Call::of(ir, op, &self.program.symbols).is_some();
            let is_alias = |&value: &Value| buffers.may_alias(ir, value, root);
            !is_last_read
                && (conversion.restrict(ir).is_none() || ir.operands(op).iter().any(is_alias) || finds_global())
        };
        // A tensor that a loop carries back also outlives the ops before its conversion.
        let own_start = self.order.span(conversion.0).start;
        let goes_round = |&outer: &Op| {
            let is_head = |&block: &Block| ir.is_entry(block) || self.order.block_span(block).start <= own_start;
            let blocks = ir.regions(outer).iter().flat_map(|&region| ir.blocks(region));
            blocks.filter(is_head).flat_map(|block| ir.args(block)).any(|input| seen.contains(input))
        };
        let (start, end) = match ir.ancestors(conversion.0).filter(goes_round).last() {
            // The updates of the next trip would land in it.
            Some(_) if is_writable => return Some(Reason::ChangedBy(conversion.0)),
            Some(outer) => (self.order.span(outer).start, end.max(self.order.span(outer).end)),
            None => (own_start, end),
        };
        let positions = &self.clobbers[self.clobbers.partition_point(|&position| position < start)..];
        positions
            .iter()
            .take_while(|&&position| position < end)
            .map(|&position| self.order.ops[position])
            .find(may_reach)
            .map(Reason::ChangedBy)
    }
}
