//! Orders of functions in a call graph.

use mlirc_ir::{FxHashSet, Op};

/// Each function after all those that `next` leads to from it, but for cycles. The last of `roots` is visited first.
pub fn postorder<I: IntoIterator<Item = Op>>(roots: impl IntoIterator<Item = Op>, next: impl Fn(Op) -> I) -> Vec<Op> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<(Op, bool)> = roots.into_iter().map(|function| (function, false)).collect();
    while let Some((function, is_finished)) = pending.pop() {
        if is_finished {
            order.push(function);
        } else if seen.insert(function) {
            pending.push((function, true));
            pending.extend(next(function).into_iter().map(|other| (other, false)));
        }
    }
    order
}
