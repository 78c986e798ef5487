//! Copying ops and regions.

use crate::{Block, Builder, FxHashMap, InsertPoint, Ir, NewOp, Op, Region, Value};

/// What stands for each value and block in a copy. Whatever is not mapped stands for itself.
#[derive(Clone, Default)]
pub struct Mapping {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    pub fn of(from: &[Value], to: &[Value]) -> Mapping {
        Mapping { values: from.iter().copied().zip(to.iter().copied()).collect(), ..Mapping::default() }
    }

    pub fn set(&mut self, from: Value, to: Value) {
        self.values.insert(from, to);
    }

    pub fn set_all(&mut self, from: &[Value], to: &[Value]) {
        self.values.extend(from.iter().copied().zip(to.iter().copied()));
    }

    pub fn lookup(&self, value: Value) -> Option<Value> {
        self.values.get(&value).copied()
    }

    pub fn get(&self, value: Value) -> Value {
        self.lookup(value).unwrap_or(value)
    }

    pub fn get_all(&self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

impl Ir {
    /// The operands, result types, attributes and successors of `op`, with as many empty regions.
    pub fn parts(&mut self, op: Op) -> NewOp {
        let regions = (0..self.regions(op).len()).map(|_| self.new_region()).collect();
        NewOp {
            operands: self.operands(op).to_vec(),
            results: self.result_types(op),
            attrs: self.attrs(op).to_vec(),
            regions,
            successors: self.successors(op).to_vec(),
        }
    }

    /// A deep copy that is in no block yet. Its results are added to `mapping`.
    pub fn clone_detached(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        let mut new = self.parts(op);
        new.operands = mapping.get_all(&new.operands);
        new.successors.iter_mut().for_each(|block| *block = mapping.block(*block));
        for (index, &region) in new.regions.iter().enumerate() {
            self.clone_region(self.region(op, index), region, None, mapping);
        }
        let copy = self.new_op(self.def(op), self.loc(op), new);
        mapping.set_all(self.results(op), self.results(copy));
        copy
    }

    /// Copies the blocks of `from` into `to`, before `before` or at the end.
    pub fn clone_region(&mut self, from: Region, to: Region, before: Option<Block>, mapping: &mut Mapping) {
        let blocks: Vec<Block> = self.blocks(from).collect();
        for &block in &blocks {
            let copy = self.new_block(&self.types(self.args(block)));
            self.move_block(copy, to, before);
            mapping.set_all(self.args(block), self.args(copy));
            mapping.blocks.insert(block, copy);
        }
        let ops: Vec<Op> = blocks.iter().flat_map(|&block| self.ops(block)).collect();
        // A block may use values of one that comes later in the list, so those get stand-ins first.
        let results: Vec<Value> =
            ops.iter().filter(|_| blocks.len() > 1).flat_map(|&op| self.results(op)).copied().collect();
        let stand_ins: Vec<Value> = results.iter().map(|&value| self.new_value(self.ty(value))).collect();
        mapping.set_all(&results, &stand_ins);
        for op in ops {
            let copy = self.clone_detached(op, mapping);
            self.move_op(copy, InsertPoint::End(mapping.block(InsertPoint::Before(op).block(self))));
        }
        for (value, stand_in) in results.into_iter().zip(stand_ins) {
            self.replace_uses(stand_in, mapping.get(value));
        }
    }
}

impl Builder<'_> {
    pub fn clone_op(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        let copy = self.ir.clone_detached(op, mapping);
        self.ir.move_op(copy, self.point);
        copy
    }

    /// Copies `block` but for its terminator, and returns what the terminator would pass on.
    pub fn clone_body(&mut self, block: Block, mapping: &mut Mapping) -> Vec<Value> {
        let terminator = self.terminator(block);
        for op in self.ops(block).take_while(|&op| op != terminator).collect::<Vec<_>>() {
            self.clone_op(op, mapping);
        }
        mapping.get_all(self.operands(terminator))
    }
}
