//! The ops of one function in an order that puts definitions before uses, and how its tensors flow.

use std::ops::Range;

use mlirc_analysis::flows::Flows;
use mlirc_dialects::linalg::Kernel;
use mlirc_ir::{Block, Cfg, FxHashMap, Ir, Op, Region, Use, Value};

#[derive(Default)]
pub(super) struct OpOrder {
    /// Parents first, and the blocks of a region in reverse postorder.
    pub ops: Vec<Op>,
    pub flows: Flows,
    /// The block arguments and results that each forwarded operand reaches.
    pub targets: FxHashMap<Use, Vec<Value>>,
    /// For each region with several blocks.
    pub cfgs: FxHashMap<Region, Cfg>,
    op_spans: FxHashMap<Op, Range<usize>>,
    block_spans: FxHashMap<Block, Range<usize>>,
}

pub(super) fn slot(op: Op, index: usize) -> Use {
    Use { op, index: index as u32 }
}

pub(super) fn operand(ir: &Ir, slot: Use) -> Value {
    ir.operand(slot.op, slot.index as usize)
}

pub(super) fn tensor_operands(ir: &Ir, op: Op) -> impl Iterator<Item = (usize, Value)> {
    ir.operands(op).iter().copied().enumerate().filter(|&(_, value)| ir.ty(value).is_tensor())
}

pub(super) fn tensors(ir: &Ir, values: &[Value]) -> impl Iterator<Item = Value> {
    values.iter().copied().filter(|&value| ir.ty(value).is_tensor())
}

pub(super) fn touches_tensors(ir: &Ir, op: Op) -> bool {
    tensors(ir, ir.operands(op)).chain(tensors(ir, ir.results(op))).next().is_some()
}

/// Whether one run of `op` may run a region of it more than once. True if the op does not say.
pub(super) fn repeats(ir: &Ir, op: Op, region: Region) -> bool {
    ir.regions(op).iter().position(|&own| own == region).is_some_and(|index| ir.region_repeats(op, index))
}

/// The ops of an [`OpOrder`], without its flows.
pub(super) fn ops_in_order(ir: &Ir, function: Op) -> Vec<Op> {
    let mut order = OpOrder::default();
    order.add(ir, function);
    order.ops
}

impl OpOrder {
    pub fn new(ir: &Ir, function: Op) -> OpOrder {
        let mut order = OpOrder::default();
        order.add(ir, function);
        order.flows = Flows::new(ir, &order.ops);
        order.targets = order.flows.targets();
        order
    }

    /// The positions of `op` and of the ops inside it.
    pub fn span(&self, op: Op) -> Range<usize> {
        self.op_spans[&op].clone()
    }

    pub fn block_span(&self, block: Block) -> Range<usize> {
        self.block_spans.get(&block).cloned().unwrap_or_default()
    }

    /// The blocks of `region` that can be reached, in the order of their ops.
    pub fn blocks(&self, ir: &Ir, region: Region) -> Vec<Block> {
        self.cfgs.get(&region).map_or_else(|| ir.blocks(region).collect(), |cfg| cfg.order.clone())
    }

    fn add(&mut self, ir: &Ir, op: Op) {
        let start = self.ops.len();
        self.ops.push(op);
        if Kernel::of(ir, op).is_some() {
            self.add_captures_of_kernel(ir, op);
        } else {
            ir.regions(op).iter().for_each(|&region| self.add_region(ir, region));
        }
        self.op_spans.insert(op, start..self.ops.len());
    }

    fn add_region(&mut self, ir: &Ir, region: Region) {
        if ir.blocks(region).nth(1).is_some() {
            self.cfgs.insert(region, Cfg::new(ir, region));
        }
        for block in self.blocks(ir, region) {
            let start = self.ops.len();
            ir.ops(block).for_each(|op| self.add(ir, op));
            self.block_spans.insert(block, start..self.ops.len());
        }
    }

    /// The tensors that a kernel defines stay tensors. Only its reads of outer ones are bufferized.
    fn add_captures_of_kernel(&mut self, ir: &Ir, kernel: Op) {
        for op in ir.walk(kernel).into_iter().skip(1) {
            if tensor_operands(ir, op).any(|(_, value)| !ir.is_defined_inside(value, kernel)) {
                self.op_spans.insert(op, self.ops.len()..self.ops.len() + 1);
                self.ops.push(op);
            }
        }
    }
}
