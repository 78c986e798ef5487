//! Finds when a tensor made from a memref needs a copy of it, because the memref may change.

use mlirc_analysis::buffers::{is_parameter, viewed_root};
use mlirc_analysis::effects::Effects;
use mlirc_dialects::arith::Select;
use mlirc_dialects::bufferizable::Access;
use mlirc_dialects::bufferization::{Materialize, ToTensor};
use mlirc_dialects::memref::{AllocaScope, GetGlobal};
use mlirc_ir::{FxHashSet, Ir, Op, Value};

use super::decide::Walk;
use super::{Program, Reason};
use crate::bufferize::calls::Call;
use crate::bufferize::outline::Outline;

/// The positions of the ops that may change a memref.
pub(super) fn clobbers(ir: &Ir, program: &Program, outline: &Outline) -> Vec<usize> {
    let clobbers = |&position: &usize| {
        let (op, effects) = (outline.ops[position], Effects::own(ir, outline.ops[position]));
        let has_memref = || ir.operands(op).iter().any(|&value| ir.ty(value).is_memref());
        (effects.writes || effects.frees) && (has_memref() || Call::of(ir, op, &program.symbols).is_some())
    };
    (1..outline.ops.len()).filter(clobbers).collect()
}

/// Whether control flow or a selection decides which buffer `root` is.
fn is_chosen(ir: &Ir, root: Value) -> bool {
    match ir.defining_op(root) {
        Some(op) => ir.def(op).region_branch.is_some() || Select::of(ir, op).is_some(),
        None => !is_parameter(ir, root),
    }
}

/// Whether the function itself may have given one buffer the two names `a` and `b`, which are not views.
fn may_be_same(ir: &Ir, a: Value, b: Value) -> bool {
    let global = |root: Value| GetGlobal::defining(ir, root).and_then(|get| ir.attr(get.0, "name"));
    a == b || is_chosen(ir, a) || is_chosen(ir, b) || (global(a).is_some() && global(a) == global(b))
}

impl Walk<'_> {
    /// An op that may change the memref while the tensor, or a view of it, is still needed. If it
    /// `is_writable`, its updates lie in the memref too. Fusion may have moved their reads past such an op.
    pub fn clobber(&self, conversion: ToTensor, is_writable: bool) -> Option<Reason> {
        let (ir, mut end) = (self.ir, 0);
        let (mut seen, mut pending) = (FxHashSet::<Value>::default(), vec![conversion.result(ir)]);
        while let Some(value) = pending.pop() {
            end = end.max(self.liveness.end(value));
            let views = ir
                .uses(value)
                .iter()
                .filter_map(|slot| self.roles.get(slot))
                .filter(|role| is_writable || role.access == Access::View);
            pending.extend(views.flat_map(|role| &role.heirs).filter(|&&heir| seen.insert(heir)));
        }
        let root = viewed_root(ir, conversion.buffer(ir));
        let is_outlived = |&outer: &Op| {
            AllocaScope::of(ir, outer).is_some()
                && ir.is_defined_inside(root, outer)
                && self.outline.span(outer).end <= end
        };
        if let Some(scope) = ir.ancestors(conversion.0).find(is_outlived) {
            return Some(Reason::ChangedBy(scope));
        }
        let may_be_global = GetGlobal::defining(ir, root).is_some()
            || (self.program.has_mutable_global && (is_parameter(ir, root) || is_chosen(ir, root)));
        let is_hidden = seen.iter().any(|&heir| {
            is_chosen(ir, heir)
                || ir.defining_op(heir).is_some_and(|op| Call::of(ir, op, &self.program.symbols).is_some())
        });
        let may_reach = |&op: &Op| {
            let has_buffer =
                || ir.operands(op).iter().any(|&value| ir.ty(value).is_memref() && viewed_root(ir, value) == root);
            // The rewrite copes with an overlap only where it can see it.
            let is_seen = |store: Materialize| !is_hidden || store.dest(ir) == conversion.buffer(ir);
            let is_last_read =
                Materialize::of(ir, op).is_some_and(is_seen) && self.outline.span(op).end == end && has_buffer();
            let finds_global = || may_be_global && Call::of(ir, op, &self.program.symbols).is_some();
            let is_alias = |&value: &Value| ir.ty(value).is_memref() && may_be_same(ir, viewed_root(ir, value), root);
            !is_last_read
                && (conversion.restrict(ir).is_none() || ir.operands(op).iter().any(is_alias) || finds_global())
        };
        // A tensor that a loop carries back also outlives the ops before its conversion.
        let goes_round = |&outer: &Op| {
            ir.regions(outer)
                .iter()
                .filter_map(|&region| ir.entry(region))
                .flat_map(|block| ir.args(block))
                .any(|input| seen.contains(input))
        };
        let (start, end) =
            match ir.ancestors(conversion.0).filter(goes_round).last().map(|outer| self.outline.span(outer)) {
                Some(span) => (span.start, end.max(span.end)),
                None => (self.outline.span(conversion.0).start, end),
            };
        let positions = &self.clobbers[self.clobbers.partition_point(|&position| position < start)..];
        positions
            .iter()
            .take_while(|&&position| position < end)
            .map(|&position| self.outline.ops[position])
            .find(may_reach)
            .map(Reason::ChangedBy)
    }
}
