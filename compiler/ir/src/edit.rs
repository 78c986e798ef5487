//! Every change to the IR, and the journal that can take them back.
//!
//! While a [`Checkpoint`] is open, each primitive change records its inverse. Everything else here is
//! built from those primitives, so any sequence of edits rolls back.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use smallvec::SmallVec;

use crate::graph::{BlockData, ORDER_STRIDE, OpData, RegionData, ValueData};
use crate::op_def::SEGMENTS;
use crate::{Attr, Block, InsertPoint, Ir, Loc, Op, OpDef, Region, Type, Use, Value, ValueDef};

pub(crate) enum Undo {
    Erased(Op, bool),
    Operand(Op, usize, Value),
    Operands(Op, Vec<Value>),
    Results(Op, Vec<Value>),
    Args(Block, Vec<Value>),
    AppendedArg(Block),
    Attrs(Op, Vec<(&'static str, Attr)>),
    Successor(Op, usize, Block),
    ValueType(Value, Type),
    OpPlace(Op, Option<(Block, Option<Op>)>),
    BlockPlace(Block, Option<(Region, Option<Block>)>),
}

/// A state to go back to. Checkpoints nest, and each ends in `commit` or `rollback`.
#[must_use]
pub struct Checkpoint(usize);

/// The parts of an op to be made.
#[derive(Default)]
pub struct NewOp {
    pub operands: Vec<Value>,
    pub results: Vec<Type>,
    pub attrs: Vec<(&'static str, Attr)>,
    /// Regions from [`Ir::new_region`]. Empty ones are added up to the number that the op must have.
    pub regions: Vec<Region>,
    pub successors: Vec<Block>,
}

impl NewOp {
    pub fn new(operands: &[Value], results: &[Type]) -> NewOp {
        NewOp { operands: operands.to_vec(), results: results.to_vec(), ..NewOp::default() }
    }

    /// Operands by group, with the segment sizes if `def` needs them.
    pub fn grouped(def: &OpDef, groups: &[&[Value]], results: &[Type]) -> NewOp {
        let new = NewOp { operands: groups.concat(), results: results.to_vec(), ..NewOp::default() };
        if def.has_segments() {
            new.attr(SEGMENTS, Attr::i32s(&groups.iter().map(|group| group.len() as i64).collect::<Vec<_>>()))
        } else {
            new
        }
    }

    pub fn attr(mut self, name: &'static str, value: impl Into<Option<Attr>>) -> NewOp {
        self.attrs.retain(|entry| entry.0 != name);
        self.attrs.extend(value.into().map(|value| (name, value)));
        self
    }

    pub fn successors(self, blocks: &[Block]) -> NewOp {
        NewOp { successors: blocks.to_vec(), ..self }
    }
}

impl Ir {
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.open_checkpoints += 1;
        Checkpoint(self.journal.len())
    }

    /// Keeps the changes. An outer checkpoint can still take them back.
    pub fn commit(&mut self, _checkpoint: Checkpoint) {
        self.open_checkpoints -= 1;
        if self.open_checkpoints == 0 {
            self.journal.clear();
        }
    }

    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        let open = std::mem::take(&mut self.open_checkpoints);
        for undo in self.journal.split_off(checkpoint.0).into_iter().rev() {
            match undo {
                Undo::Erased(op, erased) => self.set_erased(op, erased),
                Undo::Operand(op, index, value) => self.set_operand(op, index, value),
                Undo::Operands(op, values) => self.set_operands(op, &values),
                Undo::Results(op, values) => self.set_results(op, &values),
                Undo::Args(block, values) => self.set_args(block, &values),
                Undo::AppendedArg(block) => _ = self.blocks[block.index()].args.pop(),
                Undo::Attrs(op, attrs) => self.ops[op.index()].attrs = attrs,
                Undo::Successor(op, index, block) => self.set_successor(op, index, block),
                Undo::ValueType(value, ty) => self.set_type(value, ty),
                Undo::OpPlace(op, place) => self.place_op(op, place),
                Undo::BlockPlace(block, place) => self.place_block(block, place),
            }
        }
        self.open_checkpoints = open - 1;
    }

    fn record(&mut self, undo: impl FnOnce(&Ir) -> Undo) {
        if self.open_checkpoints > 0 {
            let undo = undo(self);
            self.journal.push(undo);
        }
    }

    /// A value that nothing defines yet.
    pub fn new_value(&mut self, ty: Type) -> Value {
        self.push_value(ty, ValueDef::Detached)
    }

    fn push_value(&mut self, ty: Type, def: ValueDef) -> Value {
        self.values.push(ValueData { ty, def, uses: SmallVec::new() });
        Value(self.values.len() as u32 - 1)
    }

    pub fn new_region(&mut self) -> Region {
        self.regions.push(RegionData::default());
        Region(self.regions.len() as u32 - 1)
    }

    /// A block that is in no region yet.
    pub fn new_block(&mut self, arguments: &[Type]) -> Block {
        self.blocks.push(BlockData::default());
        let block = Block(self.blocks.len() as u32 - 1);
        for &ty in arguments {
            self.add_arg(block, ty);
        }
        block
    }

    /// A new block at the end of `region`.
    pub fn add_block(&mut self, region: Region, arguments: &[Type]) -> Block {
        let block = self.new_block(arguments);
        self.move_block(block, region, None);
        block
    }

    /// An op that is in no block yet.
    pub fn new_op(&mut self, def: &'static OpDef, loc: Loc, mut new: NewOp) -> Op {
        let op = Op(self.ops.len() as u32);
        while new.regions.len() < def.regions.len() - usize::from(def.variadic_regions) {
            new.regions.push(self.new_region());
        }
        for region in &new.regions {
            self.regions[region.index()].parent = Some(op);
        }
        let results = new
            .results
            .iter()
            .enumerate()
            .map(|(index, &ty)| self.push_value(ty, ValueDef::Result(op, index)))
            .collect();
        new.attrs.sort_by_key(|entry| entry.0);
        new.attrs.iter().for_each(|entry| self.track_constant(entry.1));
        self.ops.push(OpData {
            def,
            loc,
            use_slots: SmallVec::from_elem(0, new.operands.len()),
            operands: SmallVec::from_slice(&new.operands),
            results,
            attrs: new.attrs,
            regions: SmallVec::from_slice(&new.regions),
            successors: SmallVec::from_slice(&new.successors),
            parent: None,
            prev: None,
            next: None,
            order: AtomicU64::new(0),
            erased: true,
        });
        self.set_erased(op, false);
        self.record(|_| Undo::Erased(op, true));
        op
    }

    fn track_constant(&mut self, attr: Attr) {
        attr.for_each_dense(&mut |dense| {
            if dense.blob().identity().is_some() {
                self.large_constants.push(dense.blob().clone());
            }
        });
    }

    fn set_erased(&mut self, op: Op, erased: bool) {
        self.ops[op.index()].erased = erased;
        for index in 0..self.operands(op).len() {
            if erased { self.unlink_use(op, index) } else { self.link_use(op, index) }
        }
    }

    fn link_use(&mut self, op: Op, index: usize) {
        let data = &mut self.ops[op.index()];
        let uses = &mut self.values[data.operands[index].index()].uses;
        data.use_slots[index] = uses.len() as u32;
        uses.push(Use { op, index: index as u32 });
    }

    fn unlink_use(&mut self, op: Op, index: usize) {
        let (slot, value) = (self.ops[op.index()].use_slots[index], self.operand(op, index));
        let uses = &mut self.values[value.index()].uses;
        uses.swap_remove(slot as usize);
        if let Some(moved) = uses.get(slot as usize) {
            self.ops[moved.op.index()].use_slots[moved.index as usize] = slot;
        }
    }

    /// Erases `op` and all that it holds. Whoever still uses a result must be erased or changed too.
    pub fn erase(&mut self, op: Op) {
        self.place_op(op, None);
        for op in self.walk(op) {
            if !self.is_erased(op) {
                self.set_erased(op, true);
                self.record(|_| Undo::Erased(op, false));
            }
        }
    }

    pub fn erase_block(&mut self, block: Block) {
        while let Some(op) = self.last_op(block) {
            self.erase(op);
        }
        self.place_block(block, None);
    }

    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        self.record(|ir| Undo::Operand(op, index, ir.operand(op, index)));
        self.unlink_use(op, index);
        self.ops[op.index()].operands[index] = value;
        self.link_use(op, index);
    }

    /// Leaves the segment sizes alone: see [`Ir::set_operand_group`].
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        self.record(|ir| Undo::Operands(op, ir.operands(op).to_vec()));
        self.set_erased(op, true);
        self.ops[op.index()].operands = SmallVec::from_slice(values);
        self.ops[op.index()].use_slots.resize(values.len(), 0);
        self.set_erased(op, false);
    }

    pub fn set_operand_group(&mut self, op: Op, group: usize, values: &[Value]) {
        let mut operands = self.operands(op).to_vec();
        operands.splice(self.operand_range(op, group), values.iter().copied());
        self.set_operands(op, &operands);
        if self.def(op).has_segments() {
            self.set_size_entry(op, SEGMENTS, group, values.len());
        }
    }

    pub(crate) fn set_size_entry(&mut self, op: Op, name: &'static str, entry: usize, size: usize) {
        let mut sizes = self.attr(op, name).map_or(&[][..], Attr::ints).to_vec();
        sizes[entry] = size as i64;
        self.set_attr(op, name, Attr::i32s(&sizes));
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.replace_uses_if(old, new, |_, _| true);
    }

    pub fn replace_uses_if(&mut self, old: Value, new: Value, mut wanted: impl FnMut(&Ir, Use) -> bool) {
        let uses: SmallVec<[Use; 8]> = self.uses(old).iter().copied().filter(|&slot| wanted(self, slot)).collect();
        for slot in uses {
            self.set_operand(slot.op, slot.index as usize, new);
        }
    }

    /// Replaces the results of `op` at once, and erases it.
    pub fn replace_op(&mut self, op: Op, values: &[Value]) {
        assert_eq!(self.results(op).len(), values.len(), "replacing {}", self.name(op));
        for (index, &value) in values.iter().enumerate() {
            self.replace_uses(self.results(op)[index], value);
        }
        self.erase(op);
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.record(|ir| Undo::ValueType(value, ir.ty(value)));
        self.values[value.index()].ty = ty;
    }

    /// Sets an attribute, or with `None` removes it.
    pub fn set_attr(&mut self, op: Op, name: &'static str, value: impl Into<Option<Attr>>) {
        self.record(|ir| Undo::Attrs(op, ir.attrs(op).to_vec()));
        self.ops[op.index()].attrs.retain(|entry| entry.0 != name);
        if let Some(value) = value.into() {
            self.track_constant(value);
            let attrs = &mut self.ops[op.index()].attrs;
            attrs.insert(attrs.partition_point(|entry| entry.0 < name), (name, value));
        }
    }

    pub fn set_successor(&mut self, op: Op, index: usize, block: Block) {
        self.record(|ir| Undo::Successor(op, index, ir.successors(op)[index]));
        self.ops[op.index()].successors[index] = block;
    }

    /// `values` are results of `op` or come from [`Ir::new_value`]; those left out become detached.
    pub fn set_results(&mut self, op: Op, values: &[Value]) {
        self.record(|ir| Undo::Results(op, ir.results(op).to_vec()));
        let old = std::mem::replace(&mut self.ops[op.index()].results, SmallVec::from_slice(values));
        self.redefine(&old, values, |index| ValueDef::Result(op, index));
    }

    /// `values` are arguments of `block` or come from [`Ir::new_value`]; those left out become detached.
    pub fn set_args(&mut self, block: Block, values: &[Value]) {
        self.record(|ir| Undo::Args(block, ir.args(block).to_vec()));
        let old = std::mem::replace(&mut self.blocks[block.index()].args, values.to_vec());
        self.redefine(&old, values, |index| ValueDef::Argument(block, index));
    }

    fn redefine(&mut self, old: &[Value], new: &[Value], def: impl Fn(usize) -> ValueDef) {
        old.iter().for_each(|value| self.values[value.index()].def = ValueDef::Detached);
        new.iter().enumerate().for_each(|(index, value)| self.values[value.index()].def = def(index));
    }

    pub fn add_arg(&mut self, block: Block, ty: Type) -> Value {
        self.record(|_| Undo::AppendedArg(block));
        let value = self.push_value(ty, ValueDef::Argument(block, self.args(block).len()));
        self.blocks[block.index()].args.push(value);
        value
    }

    pub fn add_result(&mut self, op: Op, ty: Type) -> Value {
        let value = self.new_value(ty);
        self.set_results(op, &[self.results(op), &[value]].concat());
        value
    }

    /// Inserts a new op, or moves one.
    pub fn move_op(&mut self, op: Op, to: InsertPoint) {
        match to {
            InsertPoint::Before(next) if next == op => {}
            InsertPoint::Before(next) => self.place_op(op, Some((to.block(self), Some(next)))),
            InsertPoint::End(block) => self.place_op(op, Some((block, None))),
        }
    }

    /// Takes `op` out of its block and keeps it whole.
    pub fn detach(&mut self, op: Op) {
        self.place_op(op, None);
    }

    fn place_op(&mut self, op: Op, place: Option<(Block, Option<Op>)>) {
        self.record(|ir| Undo::OpPlace(op, ir.block_of(op).map(|block| (block, ir.next(op)))));
        if let Some(block) = self.ops[op.index()].parent.take() {
            let (prev, next) = (self.ops[op.index()].prev.take(), self.ops[op.index()].next.take());
            self.join_ops(block, prev, next);
        }
        let Some((block, next)) = place else { return };
        let prev = next.map_or(self.last_op(block), |next| self.prev(next));
        self.ops[op.index()].parent = Some(block);
        self.join_ops(block, prev, Some(op));
        self.join_ops(block, Some(op), next);
        let order = |op: Op| self.ops[op.index()].order.load(Relaxed);
        let low = prev.map_or(0, order);
        let gap = next.map_or(low.saturating_add(16 * ORDER_STRIDE), order).saturating_sub(low);
        // Ops are mostly made in order, so leave most of the gap after the new one.
        self.ops[op.index()].order.store(low + gap.div_ceil(16), Relaxed);
        if gap < 2 {
            self.blocks[block.index()].order_is_stale.store(true, Relaxed);
        }
    }

    fn join_ops(&mut self, block: Block, prev: Option<Op>, next: Option<Op>) {
        match prev {
            Some(prev) => self.ops[prev.index()].next = next,
            None => self.blocks[block.index()].first = next,
        }
        match next {
            Some(next) => self.ops[next.index()].prev = prev,
            None => self.blocks[block.index()].last = prev,
        }
    }

    /// Puts `block` into `region` before `before`, or at the end.
    pub fn move_block(&mut self, block: Block, region: Region, before: Option<Block>) {
        if before != Some(block) {
            self.place_block(block, Some((region, before)));
        }
    }

    fn place_block(&mut self, block: Block, place: Option<(Region, Option<Block>)>) {
        self.record(|ir| Undo::BlockPlace(block, ir.region_of(block).map(|region| (region, ir.next_block(block)))));
        if let Some(region) = self.blocks[block.index()].parent.take() {
            let (prev, next) = (self.blocks[block.index()].prev.take(), self.blocks[block.index()].next.take());
            self.join_blocks(region, prev, next);
        }
        let Some((region, next)) = place else { return };
        let prev = next.map_or(self.regions[region.index()].last, |next| self.blocks[next.index()].prev);
        self.blocks[block.index()].parent = Some(region);
        self.join_blocks(region, prev, Some(block));
        self.join_blocks(region, Some(block), next);
    }

    fn join_blocks(&mut self, region: Region, prev: Option<Block>, next: Option<Block>) {
        match prev {
            Some(prev) => self.blocks[prev.index()].next = next,
            None => self.regions[region.index()].first = next,
        }
        match next {
            Some(next) => self.blocks[next.index()].prev = prev,
            None => self.regions[region.index()].last = prev,
        }
    }

    /// Moves every block of `from` into `to`, before `before` or at the end.
    pub fn move_blocks(&mut self, from: Region, to: Region, before: Option<Block>) {
        while let Some(block) = self.entry(from) {
            self.move_block(block, to, before);
        }
    }

    /// Moves the ops after `op` into a new block that follows its own. The cost is the number moved,
    /// so split a block at many places from its end.
    pub fn split_block_after(&mut self, op: Op) -> Block {
        let (block, rest) = (self.block_of(op).expect("the op is in a block"), self.new_block(&[]));
        self.move_block(rest, self.region_of(block).expect("the block is in a region"), self.next_block(block));
        while let Some(next) = self.next(op) {
            self.move_op(next, InsertPoint::End(rest));
        }
        rest
    }

    /// Moves the ops of `block` to `to`, with `arguments` for its own, and removes it.
    pub fn inline_block(&mut self, block: Block, arguments: &[Value], to: InsertPoint) {
        for (index, &value) in arguments.iter().enumerate() {
            self.replace_uses(self.args(block)[index], value);
        }
        while let Some(op) = self.first_op(block) {
            self.move_op(op, to);
        }
        self.place_block(block, None);
    }
}
