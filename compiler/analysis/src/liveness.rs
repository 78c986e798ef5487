//! Liveness of one SSA value, by a walk backwards from its uses to its definition.

use mlirc_ir::{Block, Cfg, FxHashSet, Ir};

/// The blocks at whose start a value is live, given the block that defines it and those that use it.
pub fn live_in_blocks(ir: &Ir, cfg: &Cfg, home: Block, users: impl IntoIterator<Item = Block>) -> FxHashSet<Block> {
    let mut live = FxHashSet::default();
    let mut pending = Vec::from_iter(users);
    while let Some(block) = pending.pop() {
        if block != home && live.insert(block) {
            pending.extend(cfg.predecessors(block).iter().filter_map(|edge| ir.block_of(edge.0)));
        }
    }
    live
}
