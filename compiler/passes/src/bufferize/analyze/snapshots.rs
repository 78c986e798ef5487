//! Finds when a tensor made from a memref needs a copy of it, because the memref may change.

use mlirc_analysis::buffers::viewed_root;
use mlirc_analysis::effects::Effects;
use mlirc_dialects::bufferizable::Access;
use mlirc_dialects::bufferization::{Materialize, ToTensor};
use mlirc_dialects::memref::GetGlobal;
use mlirc_ir::{FxHashSet, Ir, Op};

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

impl Walk<'_> {
    /// An op that may change the memref while the tensor, or a view of it, is still needed. If it
    /// `is_writable`, its updates lie in the memref too. Fusion may have moved their reads past such an op.
    pub fn clobber(&self, conversion: ToTensor, is_writable: bool) -> Option<Reason> {
        let (ir, mut end) = (self.ir, 0);
        let (mut seen, mut pending) = (FxHashSet::default(), vec![conversion.result(ir)]);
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
        let may_reach = |&op: &Op| {
            let has_buffer =
                || ir.operands(op).iter().any(|&value| ir.ty(value).is_memref() && viewed_root(ir, value) == root);
            // The rewrite copes with an overlap only where it can see it.
            let is_last_read = Materialize::of(ir, op).is_some() && self.outline.span(op).end == end && has_buffer();
            let finds_global =
                || GetGlobal::defining(ir, root).is_some() && Call::of(ir, op, &self.program.symbols).is_some();
            !is_last_read && (conversion.restrict(ir).is_none() || has_buffer() || finds_global())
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
