//! The block graph of a region, and dominance. The verifier needs both, so they live with the IR.

use std::cell::RefCell;
use std::rc::Rc;

use crate::{Block, FxHashMap, FxHashSet, Ir, Op, Region, Value, ValueDef, traits};

/// The blocks of one region that its entry reaches.
pub struct Cfg {
    /// In reverse postorder: but for back edges, a block comes after its predecessors.
    pub order: Vec<Block>,
    positions: FxHashMap<Block, usize>,
    predecessors: Vec<Vec<(Op, usize)>>,
    dominators: Vec<usize>,
    /// The span of each block's subtree in a preorder of the dominator tree.
    subtrees: Vec<(usize, usize)>,
}

impl Cfg {
    pub fn new(ir: &Ir, region: Region) -> Cfg {
        let order = reverse_postorder(ir, region);
        let count = order.len();
        let positions: FxHashMap<Block, usize> = order.iter().copied().zip(0..).collect();
        let (mut predecessors, mut sources) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (source, terminator) in order.iter().enumerate().filter_map(|(at, &block)| Some((at, ir.last_op(block)?))) {
            for (edge, successor) in ir.successors(terminator).iter().enumerate() {
                predecessors[positions[successor]].push((terminator, edge));
                sources[positions[successor]].push(source);
            }
        }
        let dominators = immediate_dominators(&sources);
        let (mut sizes, mut subtrees, mut free) = (vec![1; count], vec![(0, count); count], vec![1; count]);
        for block in (1..count).rev() {
            sizes[dominators[block]] += sizes[block];
        }
        for block in 1..count {
            let start = free[dominators[block]];
            free[dominators[block]] += sizes[block];
            (subtrees[block], free[block]) = ((start, start + sizes[block]), start + 1);
        }
        Cfg { order, positions, predecessors, dominators, subtrees }
    }

    /// The place of `block` in `order`; `None` if it is unreachable.
    pub fn position(&self, block: Block) -> Option<usize> {
        self.positions.get(&block).copied()
    }

    /// Each reachable edge into `block`, as a terminator and the number of its successor.
    pub fn predecessors(&self, block: Block) -> &[(Op, usize)] {
        self.position(block).map_or(&[], |at| &self.predecessors[at])
    }

    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.position(block).filter(|&at| at > 0).map(|at| self.order[self.dominators[at]])
    }

    /// Every block dominates itself and all unreachable blocks.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let Some(b) = self.position(b) else { return true };
        self.position(a).is_some_and(|a| (self.subtrees[a].0..self.subtrees[a].1).contains(&self.subtrees[b].0))
    }
}

fn reverse_postorder(ir: &Ir, region: Region) -> Vec<Block> {
    let mut order = Vec::new();
    let mut seen: FxHashSet<Block> = ir.entry(region).into_iter().collect();
    let mut stack: Vec<(Block, usize)> = ir.entry(region).map(|entry| (entry, 0)).into_iter().collect();
    while let Some((block, done)) = stack.pop() {
        // Last successor first, so that the order follows the source where it can.
        let successors = ir.last_op(block).map_or(&[][..], |op| ir.successors(op));
        let Some(&next) = successors.iter().rev().nth(done) else {
            order.push(block);
            continue;
        };
        stack.push((block, done + 1));
        if seen.insert(next) {
            stack.push((next, 0));
        }
    }
    order.reverse();
    order
}

/// The iterative algorithm of Cooper, Harvey and Kennedy, on positions in reverse postorder.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut dominators: Vec<usize> = (0..predecessors.len()).map(|at| if at == 0 { 0 } else { UNKNOWN }).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 1..predecessors.len() {
            // Latest first: in a chain of blocks that share an exit, each step then climbs once.
            let known = predecessors[block].iter().rev().copied().filter(|&source| dominators[source] != UNKNOWN);
            let common = known
                .reduce(|mut a, mut b| {
                    while a != b {
                        if a > b { a = dominators[a] } else { b = dominators[b] }
                    }
                    a
                })
                .unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut dominators[block], common) != common;
        }
    }
    dominators
}

/// Dominance across nested regions. It stays right while ops move, but not once edges change.
#[derive(Default)]
pub struct Dominance {
    graphs: RefCell<FxHashMap<Region, Rc<Cfg>>>,
}

impl Dominance {
    pub fn cfg(&self, ir: &Ir, region: Region) -> Rc<Cfg> {
        self.graphs.borrow_mut().entry(region).or_insert_with(|| Rc::new(Cfg::new(ir, region))).clone()
    }

    /// Whether `value` is available before `user`.
    pub fn properly_dominates(&self, ir: &Ir, value: Value, user: Op) -> bool {
        match ir.value_def(value) {
            ValueDef::Result(op, _) => self.op_properly_dominates(ir, op, user),
            ValueDef::Argument(block, _) => self.holder(ir, block, user).is_some(),
            ValueDef::Detached => false,
        }
    }

    /// Whether `op` has finished on every path to `later`.
    pub fn op_properly_dominates(&self, ir: &Ir, op: Op, later: Op) -> bool {
        let Some(block) = ir.block_of(op) else { return false };
        let in_graph = || ir.owner(block).is_some_and(|owner| ir.has_trait(owner, traits::GRAPH));
        self.holder(ir, block, later)
            .is_some_and(|holder| ir.block_of(holder) != Some(block) || ir.is_before(op, holder) || in_graph())
    }

    /// `op` or the op around it in the region of `block`, if `block` dominates it.
    fn holder(&self, ir: &Ir, block: Block, op: Op) -> Option<Op> {
        let region = ir.region_of(block)?;
        let holder = ir.ancestor_in_region(op, region)?;
        let other = ir.block_of(holder)?;
        (other == block || ir.is_entry(block) || self.cfg(ir, region).dominates(block, other)).then_some(holder)
    }
}
