//! For a function of plain blocks: which value keeps each compiler-made buffer alive, and where.
//!
//! An *owner* is an allocation, a buffer adopted from a call, or a block argument or selection that
//! may be one of several. Any other memref borrows from at most one owner.

use mlirc_analysis::flows::Flows;
use mlirc_analysis::liveness::live_in_blocks;
use mlirc_dialects::internal::{Adopt, HandOver, OWNED};
use mlirc_dialects::{arith, memref};
use mlirc_ir::{Block, Cfg, FxHashMap, FxHashSet, Ir, Op, Value, traits};

use super::order::operand;

pub(super) fn is_owned_alloc(ir: &Ir, op: Op) -> bool {
    memref::Alloc::of(ir, op).is_some() && OWNED.is_on(ir, op)
}

pub(super) fn makes_owner(ir: &Ir, op: Op) -> bool {
    is_owned_alloc(ir, op) || Adopt::of(ir, op).is_some()
}

/// The operands in whose memory the first result of `op` may lie.
pub(super) fn aliased_operands(ir: &Ir, op: Op) -> &[Value] {
    match ir.operands(op) {
        operands if ir.has_trait(op, traits::VIEW) => &operands[..1],
        [_, choices @ ..] if arith::Select::of(ir, op).is_some() && ir.ty(choices[0]).is_memref() => choices,
        _ => &[],
    }
}

pub(super) struct Owners {
    pub cfg: Cfg,
    /// In order of definition.
    pub all: Vec<Value>,
    /// `None` for a memref that is not the compiler's to free.
    of: FxHashMap<Value, Option<Value>>,
    /// For each owner that may hold the same allocation as another, a name for all that may.
    groups: FxHashMap<Value, Value>,
    /// Owners whose buffer leaves the function.
    pub leaving: FxHashSet<Value>,
    live_in: FxHashMap<Block, Vec<Value>>,
}

impl Owners {
    pub fn new(ir: &Ir, function: Op) -> Owners {
        let cfg = Cfg::new(ir, ir.region(function, 0));
        let ops: Vec<Op> = cfg.order.iter().flat_map(|&block| ir.ops(block)).collect();
        let flows = Flows::new(ir, &ops);
        let sources = |value: Value| match ir.defining_op(value) {
            Some(op) => aliased_operands(ir, op).to_vec(),
            None => flows.sources.get(&value).into_iter().flatten().map(|&slot| operand(ir, slot)).collect(),
        };
        let defined = cfg
            .order
            .iter()
            .flat_map(|&block| ir.args(block).iter().chain(ir.ops(block).flat_map(|op| ir.results(op))));
        let memrefs: Vec<(Value, Vec<Value>)> =
            defined.filter(|&&value| ir.ty(value).is_memref()).map(|&value| (value, sources(value))).collect();
        let of = resolve(ir, &memrefs);
        let all = memrefs.iter().map(|entry| entry.0).filter(|value| of[value] == Some(*value)).collect();
        let mut owners = Owners {
            cfg,
            all,
            of,
            groups: FxHashMap::default(),
            leaving: FxHashSet::default(),
            live_in: FxHashMap::default(),
        };
        owners.find_groups(&memrefs);
        owners.find_lifetimes(ir, &ops);
        owners
    }

    pub fn of(&self, value: Value) -> Option<Value> {
        self.of.get(&value).copied().flatten()
    }

    pub fn is_owner(&self, value: Value) -> bool {
        self.of(value) == Some(value)
    }

    pub fn group(&self, owner: Value) -> Option<Value> {
        self.groups.get(&owner).copied()
    }

    fn find_groups(&mut self, memrefs: &[(Value, Vec<Value>)]) {
        let mut neighbours = FxHashMap::<Value, Vec<Value>>::default();
        for (join, sources) in memrefs.iter().filter(|entry| self.is_owner(entry.0) && !entry.1.is_empty()) {
            neighbours.entry(*join).or_default();
            for source in sources.iter().filter_map(|&source| self.of(source)) {
                neighbours.entry(*join).or_default().push(source);
                neighbours.entry(source).or_default().push(*join);
            }
        }
        for &name in &self.all {
            let is_first = neighbours.contains_key(&name) && !self.groups.contains_key(&name);
            let mut pending = Vec::from_iter(is_first.then_some(name));
            while let Some(owner) = pending.pop() {
                if self.groups.insert(owner, name).is_none() {
                    pending.extend(&neighbours[&owner]);
                }
            }
        }
    }

    fn find_lifetimes(&mut self, ir: &Ir, ops: &[Op]) {
        let mut users = FxHashMap::<Value, Vec<Op>>::default();
        for &op in ops {
            let gives_away = HandOver::of(ir, op).is_some() || ir.has_trait(op, traits::RETURN_LIKE);
            for owner in self.used_by(ir, op) {
                users.entry(owner).or_default().push(op);
                if gives_away {
                    self.leaving.insert(owner);
                }
            }
        }
        for &owner in &self.all {
            let blocks = users.get(&owner).into_iter().flatten().filter_map(|&op| ir.block_of(op));
            for block in live_in_blocks(ir, &self.cfg, ir.defining_block(owner).expect("a definition"), blocks) {
                self.live_in.entry(block).or_default().push(owner);
            }
        }
    }

    pub fn used_by(&self, ir: &Ir, op: Op) -> Vec<Value> {
        let used = |op| ir.operands(op).iter().filter_map(|&value| self.of(value));
        if ir.regions(op).is_empty() { used(op).collect() } else { ir.walk(op).into_iter().flat_map(used).collect() }
    }

    pub fn live_in(&self, block: Block) -> &[Value] {
        self.live_in.get(&block).map_or(&[], Vec::as_slice)
    }
}

/// A memref borrows if all its sources have one owner. A source that comes round a loop is taken to
/// agree until it is seen not to.
fn resolve(ir: &Ir, memrefs: &[(Value, Vec<Value>)]) -> FxHashMap<Value, Option<Value>> {
    let mut owners = FxHashMap::<Value, Option<Value>>::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (value, sources) in memrefs {
            let mut known = sources.iter().filter_map(|source| owners.get(source).copied());
            let first = known.next().flatten();
            let owns = owners.get(value) == Some(&Some(*value)) || known.any(|owner| owner != first);
            let owner =
                if owns || ir.defining_op(*value).is_some_and(|op| makes_owner(ir, op)) { Some(*value) } else { first };
            changed |= owners.insert(*value, owner) != Some(owner);
        }
    }
    owners
}
