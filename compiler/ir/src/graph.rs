//! The arenas of ops, values, blocks and regions, and every question that can be asked of them.
//!
//! Ids are never reused, so an erased op can still be asked whether it is erased.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

use smallvec::SmallVec;

use crate::edit::Undo;
use crate::op_def::SEGMENTS;
use crate::{Arity, Attr, Diagnostic, FxHashSet, Group, Loc, OpDef, Type, traits};

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// A dense number, for side tables.
            pub fn index(self) -> usize { self.0 as usize }
        }
    )*};
}
ids!(Op Value Block Region);

/// Operand number `index` of `op`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Use {
    pub op: Op,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    Result(Op, usize),
    Argument(Block, usize),
    /// Used before its definition while parsing, or removed from its op or block.
    Detached,
}

pub(crate) struct OpData {
    pub def: &'static OpDef,
    pub loc: Loc,
    pub operands: SmallVec<[Value; 4]>,
    /// Where each operand sits in its value's list of uses.
    pub use_slots: SmallVec<[u32; 4]>,
    pub results: SmallVec<[Value; 2]>,
    pub attrs: Vec<(&'static str, Attr)>,
    pub regions: SmallVec<[Region; 2]>,
    pub successors: SmallVec<[Block; 2]>,
    pub parent: Option<Block>,
    pub prev: Option<Op>,
    pub next: Option<Op>,
    pub order: AtomicU64,
    pub erased: bool,
}

pub(crate) struct ValueData {
    pub ty: Type,
    pub def: ValueDef,
    pub uses: SmallVec<[Use; 2]>,
}

#[derive(Default)]
pub(crate) struct BlockData {
    pub args: Vec<Value>,
    pub first: Option<Op>,
    pub last: Option<Op>,
    pub parent: Option<Region>,
    pub prev: Option<Block>,
    pub next: Option<Block>,
    /// The ops' order numbers ran out of room and are dealt again by the next query.
    pub order_is_stale: AtomicBool,
}

#[derive(Default)]
pub(crate) struct RegionData {
    pub first: Option<Block>,
    pub last: Option<Block>,
    pub parent: Option<Op>,
}

pub(crate) const ORDER_STRIDE: u64 = 1 << 36;

#[derive(Default)]
pub struct Ir {
    pub(crate) ops: Vec<OpData>,
    pub(crate) values: Vec<ValueData>,
    pub(crate) blocks: Vec<BlockData>,
    pub(crate) regions: Vec<RegionData>,
    pub(crate) journal: Vec<Undo>,
    pub(crate) open_checkpoints: usize,
    /// One more than the number of the op in focus.
    focus: AtomicU32,
    /// What the parser had to say about files that it accepted, for the driver to show.
    pub notes: Vec<Diagnostic>,
    /// The table of the file that was parsed last, for the driver to move to its [`crate::Sources`].
    pub locations: crate::location::Locations,
    /// Large constants that some op has carried.
    pub(crate) large_constants: Vec<crate::Blob>,
    /// From the registry that the ops were parsed with.
    pub(crate) verify_attribute: Option<crate::registry::VerifyAttributeFn>,
}

impl Drop for Ir {
    fn drop(&mut self) {
        self.large_constants.iter().for_each(|blob| blob.set(None));
    }
}

impl Ir {
    pub fn new() -> Ir {
        Ir::default()
    }

    /// The op that a pass last turned to, for the report of a panic.
    pub fn focus(&self) -> Option<Op> {
        self.focus.load(Relaxed).checked_sub(1).map(Op)
    }

    pub(crate) fn turn_to(&self, op: Op) {
        self.focus.store(op.0 + 1, Relaxed);
    }

    pub fn def(&self, op: Op) -> &'static OpDef {
        self.ops[op.index()].def
    }

    pub fn name(&self, op: Op) -> &'static str {
        self.def(op).name
    }

    /// Whether `op` has any of the [`traits`] in `mask`.
    pub fn has_trait(&self, op: Op, mask: u32) -> bool {
        self.def(op).traits & mask != 0
    }

    pub fn loc(&self, op: Op) -> Loc {
        self.ops[op.index()].loc
    }

    /// An error at `op` that starts with its name.
    pub fn error(&self, op: Op, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.loc(op), format!("'{}' {message}", self.name(op)))
    }

    pub fn is_erased(&self, op: Op) -> bool {
        self.ops[op.index()].erased
    }

    /// Ops are numbered in order of creation; this is the next number.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The ops made since [`Ir::op_count`] was `count`, erased ones included.
    pub fn ops_since(&self, count: usize) -> impl DoubleEndedIterator<Item = Op> + use<> {
        (count as u32..self.ops.len() as u32).map(Op)
    }

    pub fn operands(&self, op: Op) -> &[Value] {
        &self.ops[op.index()].operands
    }

    pub fn operand(&self, op: Op, index: usize) -> Value {
        self.operands(op)[index]
    }

    pub fn results(&self, op: Op) -> &[Value] {
        &self.ops[op.index()].results
    }

    /// The first result.
    pub fn result(&self, op: Op) -> Value {
        self.results(op)[0]
    }

    pub fn result_types(&self, op: Op) -> Vec<Type> {
        self.types(self.results(op))
    }

    /// Where the operands of one group of the op's table entry are.
    pub fn operand_range(&self, op: Op, group: usize) -> Range<usize> {
        let def = self.def(op);
        if def.has_segments() {
            let sizes = self.attr(op, SEGMENTS).map_or(&[][..], Attr::ints);
            let start = sizes[..group].iter().sum::<i64>() as usize;
            return start..start + sizes[group] as usize;
        }
        share(def.operands, group, self.operands(op).len())
    }

    pub fn operand_group(&self, op: Op, group: usize) -> &[Value] {
        &self.operands(op)[self.operand_range(op, group)]
    }

    pub fn result_group(&self, op: Op, group: usize) -> &[Value] {
        &self.results(op)[share(self.def(op).results, group, self.results(op).len())]
    }

    /// Sorted by name.
    pub fn attrs(&self, op: Op) -> &[(&'static str, Attr)] {
        &self.ops[op.index()].attrs
    }

    pub fn attr(&self, op: Op, name: &str) -> Option<Attr> {
        self.attrs(op).iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn regions(&self, op: Op) -> &[Region] {
        &self.ops[op.index()].regions
    }

    pub fn region(&self, op: Op, index: usize) -> Region {
        self.regions(op)[index]
    }

    /// The entry block of the first region.
    pub fn body(&self, op: Op) -> Block {
        self.entry(self.region(op, 0)).expect("the op has a body")
    }

    pub fn successors(&self, op: Op) -> &[Block] {
        &self.ops[op.index()].successors
    }

    pub fn block_of(&self, op: Op) -> Option<Block> {
        self.ops[op.index()].parent
    }

    pub fn parent_region(&self, op: Op) -> Option<Region> {
        self.region_of(self.block_of(op)?)
    }

    pub fn parent_op(&self, op: Op) -> Option<Op> {
        self.owner(self.block_of(op)?)
    }

    /// The enclosing ops, innermost first, without `op` itself.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        std::iter::successors(self.parent_op(op), |&op| self.parent_op(op))
    }

    /// The nearest enclosing op with one of the traits in `mask`.
    pub fn enclosing(&self, op: Op, mask: u32) -> Option<Op> {
        self.ancestors(op).find(|&outer| self.has_trait(outer, mask))
    }

    /// Whether `inner` is `outer` or nested in it.
    pub fn contains(&self, outer: Op, inner: Op) -> bool {
        outer == inner || self.ancestors(inner).any(|op| op == outer)
    }

    /// `op` or the op around it that sits directly in `region`.
    pub fn ancestor_in_region(&self, op: Op, region: Region) -> Option<Op> {
        std::iter::once(op).chain(self.ancestors(op)).find(|&op| self.parent_region(op) == Some(region))
    }

    pub fn next(&self, op: Op) -> Option<Op> {
        self.ops[op.index()].next
    }

    pub fn prev(&self, op: Op) -> Option<Op> {
        self.ops[op.index()].prev
    }

    /// For two ops of one block, in amortised constant time.
    pub fn is_before(&self, first: Op, second: Op) -> bool {
        let block = self.block_of(first).expect("the op is in a block");
        if self.blocks[block.index()].order_is_stale.load(Relaxed) {
            for (number, op) in (1..).zip(self.ops(block)) {
                self.ops[op.index()].order.store(number * ORDER_STRIDE, Relaxed);
            }
            self.blocks[block.index()].order_is_stale.store(false, Relaxed);
        }
        self.ops[first.index()].order.load(Relaxed) < self.ops[second.index()].order.load(Relaxed)
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value.index()].ty
    }

    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    pub fn value_def(&self, value: Value) -> ValueDef {
        self.values[value.index()].def
    }

    pub fn defining_op(&self, value: Value) -> Option<Op> {
        if let ValueDef::Result(op, _) = self.value_def(value) { Some(op) } else { None }
    }

    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.value_def(value) {
            ValueDef::Result(op, _) => self.block_of(op),
            ValueDef::Argument(block, _) => Some(block),
            ValueDef::Detached => None,
        }
    }

    /// Whether `value` is defined in a region of `op`, at any depth.
    pub fn is_defined_inside(&self, value: Value, op: Op) -> bool {
        self.defining_block(value).and_then(|block| self.owner(block)).is_some_and(|owner| self.contains(op, owner))
    }

    /// The location of the defining op, or of the op that holds the argument's block.
    pub fn value_loc(&self, value: Value) -> Loc {
        self.defining_op(value)
            .or_else(|| self.owner(self.defining_block(value)?))
            .map_or(Loc::UNKNOWN, |op| self.loc(op))
    }

    /// The value of an op with the `CONSTANT` trait.
    pub fn constant(&self, value: Value) -> Option<Attr> {
        self.attr(self.defining_op(value).filter(|&op| self.has_trait(op, traits::CONSTANT))?, "value")
    }

    pub fn constant_int(&self, value: Value) -> Option<i64> {
        self.constant(value)?.as_i64()
    }

    /// In no particular order.
    pub fn uses(&self, value: Value) -> &[Use] {
        &self.values[value.index()].uses
    }

    pub fn is_used(&self, value: Value) -> bool {
        !self.uses(value).is_empty()
    }

    pub fn args(&self, block: Block) -> &[Value] {
        &self.blocks[block.index()].args
    }

    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> {
        std::iter::successors(self.first_op(block), |&op| self.next(op))
    }

    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block.index()].first
    }

    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block.index()].last
    }

    /// The last op of a block that is known to be complete.
    pub fn terminator(&self, block: Block) -> Op {
        self.last_op(block).expect("the block has a terminator")
    }

    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.blocks[block.index()].parent
    }

    /// The op whose region holds `block`.
    pub fn owner(&self, block: Block) -> Option<Op> {
        self.region_owner(self.region_of(block)?)
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block.index()].next
    }

    pub fn is_entry(&self, block: Block) -> bool {
        self.blocks[block.index()].prev.is_none()
    }

    pub fn entry(&self, region: Region) -> Option<Block> {
        self.regions[region.index()].first
    }

    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> {
        std::iter::successors(self.entry(region), |&block| self.next_block(block))
    }

    pub fn region_owner(&self, region: Region) -> Option<Op> {
        self.regions[region.index()].parent
    }

    /// Visits `root` and the ops in it in source order; `visit` says whether to enter an op's regions.
    pub fn visit(&self, root: Op, visit: &mut impl FnMut(Op) -> bool) {
        if visit(root) {
            for &region in self.regions(root) {
                self.blocks(region).flat_map(|block| self.ops(block)).for_each(|op| self.visit(op, visit));
            }
        }
    }

    /// `root` and every op in it, parents first. Reversed, it lists users before definitions.
    pub fn walk(&self, root: Op) -> Vec<Op> {
        self.turn_to(root);
        let mut ops = Vec::new();
        self.visit(root, &mut |op| {
            ops.push(op);
            true
        });
        ops
    }

    /// The values that the regions of `op` use but do not define, in order of first use.
    pub fn captures(&self, op: Op) -> Vec<Value> {
        let mut seen = FxHashSet::default();
        let used = self.walk(op).into_iter().skip(1).flat_map(|inner| self.operands(inner).iter().copied());
        used.filter(|&value| seen.insert(value) && !self.is_defined_inside(value, op)).collect()
    }

    /// Frees the bytes of large constants that no op under `root` carries any more.
    pub fn release_unused_constants(&mut self, root: Op) {
        let mut live = FxHashSet::default();
        for (_, attr) in self.walk(root).into_iter().flat_map(|op| self.attrs(op)) {
            attr.for_each_dense(&mut |dense| live.extend(dense.blob().identity()));
        }
        self.large_constants
            .extract_if(.., |blob| blob.identity().is_some_and(|id| !live.contains(&id)))
            .for_each(|blob| blob.set(None));
    }
}

/// Without segment sizes, the groups that can vary share what the others leave, in equal parts.
fn share(groups: &[Group], group: usize, total: usize) -> Range<usize> {
    let varying = groups.iter().filter(|group| group.arity != Arity::One).count();
    if varying == 0 {
        return group..group + 1;
    }
    let each = total.saturating_sub(groups.len() - varying) / varying;
    let size = |group: &Group| if group.arity == Arity::One { 1 } else { each };
    let start = groups[..group].iter().map(size).sum();
    start..start + size(&groups[group])
}
