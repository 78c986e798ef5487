//! Counts the references to tasks and groups, so that each is freed after its last use.
//!
//! Every value of such a type owns one reference for as long as it is live. Ops borrow their operands;
//! a branch or a return takes a new reference for the value that it becomes.

use mlirc_analysis::liveness::live_in_blocks;
use mlirc_dialects::Build;
use mlirc_dialects::asynchronous::{self, Release, Retain, is_handle};
use mlirc_ir::{Block, Builder, Cfg, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, Value, traits};
use mlirc_transform::Context;

pub fn count_references(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    for function in ir.functions(root) {
        let blocks: Vec<Block> = ir.blocks(ir.region(function, 0)).collect();
        let defined =
            blocks.iter().flat_map(|&block| ir.args(block).iter().chain(ir.ops(block).flat_map(|op| ir.results(op))));
        let handles: Vec<Value> = defined.copied().filter(|&value| is_handle(ir.ty(value))).collect();
        if !handles.is_empty() {
            let live_in = handles_live_in(ir, &Cfg::new(ir, ir.region(function, 0)), &handles);
            blocks.into_iter().for_each(|block| count_in_block(ir, block, &live_in));
        }
    }
    Ok(())
}

type LiveIn = FxHashMap<Block, Vec<Value>>;

fn handles_live_in(ir: &Ir, cfg: &Cfg, handles: &[Value]) -> LiveIn {
    let mut live = LiveIn::default();
    for &handle in handles {
        let home = ir.defining_block(handle).expect("the handle is defined in a block");
        let users = ir.uses(handle).iter().filter_map(|slot| ir.block_of(slot.op));
        for block in live_in_blocks(ir, cfg, home, users) {
            live.entry(block).or_default().push(handle);
        }
    }
    live
}

fn handles_among(ir: &Ir, values: &[Value]) -> Vec<Value> {
    values.iter().copied().filter(|&value| is_handle(ir.ty(value))).collect()
}

fn adjust(builder: &mut Builder<'_>, retained: &[Value], released: &[Value]) {
    retained.iter().for_each(|&handle| _ = Retain::build(builder, handle));
    released.iter().for_each(|&handle| _ = Release::build(builder, handle));
}

fn count_in_block(ir: &mut Ir, block: Block, live_in: &LiveIn) {
    let (ops, end): (Vec<Op>, _) = (ir.ops(block).collect(), ir.terminator(block));
    let needed_by = |block: &Block| live_in.get(block).map_or(&[][..], Vec::as_slice);
    let successors = ir.successors(end).to_vec();
    let used = handles_among(ir, ir.operands(end));
    let mut live = FxHashSet::default();
    let at_end: Vec<Value> =
        successors.iter().flat_map(needed_by).chain(&used).copied().filter(|&handle| live.insert(handle)).collect();
    if ir.has_trait(end, traits::RETURN_LIKE) {
        adjust(&mut Builder::before(ir, end), &used, &at_end);
    }
    for (number, target) in successors.into_iter().enumerate() {
        let Some(edge) = ir.successor_operands(end, number) else { continue };
        let passed = handles_among(ir, edge.forwarded(ir));
        let dying = Vec::from_iter(at_end.iter().copied().filter(|handle| !needed_by(&target).contains(handle)));
        if !passed.is_empty() || !dying.is_empty() {
            let between = ir.add_block(ir.region_of(block).expect("the block is in a function"), &edge.produced);
            let values = [ir.args(between), edge.forwarded(ir)].concat();
            let loc = ir.loc(end);
            edge.assign(ir, &[]);
            ir.set_successor(end, number, between);
            let builder = &mut Builder::new(ir, InsertPoint::End(between), loc);
            adjust(builder, &passed, &dying);
            builder.br(target, &values);
        }
    }
    for &op in ops.iter().rev().skip(1) {
        let results = handles_among(ir, ir.results(op));
        let operands = handles_among(ir, ir.operands(op));
        let dying: Vec<Value> =
            results.iter().chain(&operands).copied().filter(|&handle| live.insert(handle)).collect();
        // Calls and new tasks give references of their own; any other op gives one that it found.
        let is_fresh = asynchronous::Load::of(ir, op).is_none() && !ir.has_trait(op, traits::KNOWN_EFFECTS);
        adjust(&mut Builder::after(ir, op), if is_fresh { &[] } else { &results }, &dying);
        // The element of a memref owns a reference too.
        if ir.has_trait(op, traits::WRITES) {
            adjust(&mut Builder::before(ir, op), &operands, &[]);
        }
    }
    let arguments = handles_among(ir, ir.args(block));
    let borrowed = ir.is_entry(block);
    let unused: Vec<Value> = arguments.iter().copied().filter(|handle| !live.contains(handle)).collect();
    let builder = &mut Builder::before(ir, ir.first_op(block).unwrap_or(end));
    adjust(builder, if borrowed { &arguments } else { &[] }, &unused);
}
