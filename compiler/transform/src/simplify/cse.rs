//! Replaces an op by an equal one that dominates it: common subexpression elimination.
//!
//! Only ops without effects and without regions are merged. Ops that make a tensor out of nothing,
//! such as `tensor.empty`, stay apart: merged, they would make two writers compete for one buffer.

use std::hash::{BuildHasher, Hash, Hasher};

use mlirc_dialects::linalg;
use mlirc_dialects::omp::Omp;
use mlirc_ir::{Block, Cfg, FxHashMap, Ir, Op, Region, traits};

/// Works on the ops inside `root`.
pub fn cse(ir: &mut Ir, root: Op) {
    Scope::default().enter_regions(ir, root);
}

/// The ops that dominate the current one, by hash.
#[derive(Default)]
struct Scope {
    available: FxHashMap<u64, Op>,
    added: Vec<u64>,
}

impl Scope {
    fn enter_regions(&mut self, ir: &mut Ir, op: Op) {
        for index in 0..ir.regions(op).len() {
            let region = ir.region(op, index);
            if ir.has_trait(op, traits::GRAPH | traits::UNREGISTERED) {
                let inner: Vec<Op> = ir.blocks(region).flat_map(|block| ir.ops(block)).collect();
                inner.into_iter().for_each(|inner| cse(ir, inner));
            } else if ir.has_trait(op, traits::ISOLATED) || matches!(Omp::of(ir, op), Some(Omp::Team | Omp::Deferred)) {
                // The address of a thread-local global is another one on each thread of a team.
                Scope::default().merge_in_region(ir, region);
            } else {
                self.merge_in_region(ir, region);
            }
        }
    }

    fn merge_in_region(&mut self, ir: &mut Ir, region: Region) {
        let Some(entry) = ir.entry(region) else { return };
        let mut children: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
        if ir.next_block(entry).is_some() {
            let cfg = Cfg::new(ir, region);
            for &block in cfg.order[1..].iter().rev() {
                children.entry(cfg.immediate_dominator(block).unwrap_or(entry)).or_default().push(block);
            }
        }
        let outside = self.added.len();
        let mut pending = vec![(entry, outside)];
        while let Some((block, visible)) = pending.pop() {
            self.forget_since(visible);
            self.merge_in_block(ir, block);
            pending.extend(children.remove(&block).into_iter().flatten().map(|child| (child, self.added.len())));
        }
        self.forget_since(outside);
    }

    fn forget_since(&mut self, count: usize) {
        for hash in self.added.drain(count..) {
            self.available.remove(&hash);
        }
    }

    fn merge_in_block(&mut self, ir: &mut Ir, block: Block) {
        let mut next = ir.first_op(block);
        while let Some(op) = next {
            next = ir.next(op);
            if !is_mergeable(ir, op) {
                self.enter_regions(ir, op);
                continue;
            }
            let hash = self.hash(ir, op);
            match self.available.get(&hash) {
                Some(&earlier) if are_equal(ir, earlier, op) => {
                    let results = ir.results(earlier).to_vec();
                    ir.replace_op(op, &results);
                }
                Some(_) => {}
                None => {
                    self.available.insert(hash, op);
                    self.added.push(hash);
                }
            }
        }
    }

    fn hash(&self, ir: &Ir, op: Op) -> u64 {
        let mut hasher = self.available.hasher().build_hasher();
        (ir.def(op), ir.operands(op), ir.ty(ir.result(op))).hash(&mut hasher);
        for (_, attr) in ir.attrs(op) {
            attr.hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn is_mergeable(ir: &Ir, op: Op) -> bool {
    let has_tensor = |values: &[mlirc_ir::Value]| values.iter().any(|&value| ir.ty(value).is_tensor());
    let other_effects = traits::KNOWN_EFFECTS & !(traits::PURE | traits::NO_EFFECT);
    ir.has_trait(op, traits::PURE | traits::NO_EFFECT)
        && !ir.has_trait(op, other_effects | traits::TERMINATOR)
        && ir.regions(op).is_empty()
        && !ir.results(op).is_empty()
        && (!has_tensor(ir.results(op)) || has_tensor(ir.operands(op)) || ir.has_trait(op, traits::CONSTANT))
}

fn are_equal(ir: &Ir, a: Op, b: Op) -> bool {
    let types = |op| ir.results(op).iter().map(|&result| ir.ty(result));
    // A position is one in the loops of the op around it.
    let means_the_same = linalg::Index::of(ir, a).is_none() || ir.block_of(a) == ir.block_of(b);
    ir.def(a) == ir.def(b)
        && ir.operands(a) == ir.operands(b)
        && ir.attrs(a) == ir.attrs(b)
        && types(a).eq(types(b))
        && means_the_same
}
