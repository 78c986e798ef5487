//! Keeps loops from piling up stack buffers and the descriptors of unranked memrefs.
//!
//! Each op that takes stack has one slot, which it uses again when it runs again. In SSA form that is safe unless the
//! old address came round the loop as a block argument, or was stored. A descriptor that comes round is copied to a
//! slot of the argument's own; anything else of that kind gets new stack each time, until the function returns.
//! A slot of dynamic size grows to at least twice its size when it is too small.

use mlirc_analysis::aliases::{Aliases, Link};
use mlirc_analysis::calls::functions_under_recursion;
use mlirc_analysis::layout;
use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_dialects::internal::{KEPT, ON_DEMAND};
use mlirc_dialects::llvm::{self, LlvmBuild};
use mlirc_dialects::{Build, affine, memref, ub};
use mlirc_ir::{Attr, Block, Builder, Cfg, DataLayout, FxHashMap, InsertPoint, Ir, Op, Target, Type, Value};

use super::runtime::entry_slot;

/// A buffer that LLVM may well keep in registers.
const SMALL_BYTES: u64 = 256;
/// Half of the least stack that compiled code must run on.
const FRAME_BUDGET: u64 = 64 << 10;

/// The blocks of a function that may run more than once, and those at which its loops begin.
struct Loops {
    cfg: Cfg,
    heads: Vec<Block>,
    blocks: Vec<Block>,
}

impl Loops {
    fn new(ir: &Ir, function: Op) -> Loops {
        let cfg = Cfg::new(ir, ir.region(function, 0));
        let mut heads = Vec::new();
        let mut blocks = Vec::new();
        let mut end = 0;
        // Every block of a cycle lies, in reverse postorder, between the two ends of some edge that leads back.
        for (position, &block) in cfg.order.iter().enumerate() {
            let sources = cfg.predecessors(block).iter().filter_map(|edge| cfg.position(ir.block_of(edge.0)?));
            if let Some(last) = sources.max().filter(|&last| last >= position) {
                heads.push(block);
                end = end.max(last + 1);
            }
            if position < end {
                blocks.push(block);
            }
        }
        Loops { cfg, heads, blocks }
    }

    /// For each value, the position of the first loop head that an alias reaches as one of the `wanted` arguments.
    fn first_heads(&self, ir: &Ir, aliases: &Aliases, wanted: impl Fn(Value) -> bool) -> FxHashMap<Value, usize> {
        let mut first = FxHashMap::default();
        for &head in &self.heads {
            let position = self.cfg.position(head).expect("a block that is reached");
            let mut pending: Vec<Value> = ir.args(head).iter().copied().filter(|&argument| wanted(argument)).collect();
            while let Some(value) = pending.pop() {
                if let std::collections::hash_map::Entry::Vacant(entry) = first.entry(value) {
                    entry.insert(position);
                    pending.extend(aliases.sources(value).filter(|edge| edge.1 != Link::Loaded).map(|edge| edge.0));
                }
            }
        }
        first
    }
}

fn has_descriptor_on_stack(ir: &Ir, value: Value) -> bool {
    ir.ty(value).is_memref() && ir.ty(value).is_unranked()
}

fn makes_no_descriptor(ir: &Ir, op: Op) -> bool {
    [memref::Load::def(), affine::Load::def(), arith::Select::def(), ub::Poison::def()].contains(&ir.def(op))
}

/// Moves the static buffers that need just one slot to the entry block, where LLVM can keep them in registers, and
/// marks what needs new stack each time. Runs before any function is converted.
pub(super) fn plan(ir: &mut Ir, root: Op, target: &Target) {
    let (mut aliases, mut recursive) = (None, None);
    for function in ir.functions(root) {
        let ops = ir.walk(function);
        let is_buffer = |ir: &Ir, op| memref::Alloca::of(ir, op).is_some();
        let has_unranked = ops.iter().flat_map(|&op| ir.operands(op)).any(|&value| has_descriptor_on_stack(ir, value));
        if !has_unranked && !ops.iter().any(|&op| is_buffer(ir, op)) {
            continue;
        }
        let loops = Loops::new(ir, function);
        if has_unranked || loops.blocks.iter().flat_map(|&block| ir.ops(block)).any(|op| is_buffer(ir, op)) {
            let aliases = aliases.get_or_insert_with(|| Aliases::new(ir, root));
            mark_kept(ir, &loops, aliases);
            loops.heads.iter().for_each(|&head| copy_carried_descriptors(ir, head, aliases));
        }
        let is_recursive = recursive.get_or_insert_with(|| functions_under_recursion(ir, root)).contains(&function);
        let budget = if is_recursive { 0 } else { FRAME_BUDGET };
        move_to_frame(ir, function, &ops, budget, &layout::at_or_above(ir, function, target));
    }
}

/// A buffer of a branch or a scope would there take its stack on every call and to the end, so the large ones have a `budget`.
fn move_to_frame(ir: &mut Ir, function: Op, ops: &[Op], mut budget: u64, layout: &DataLayout) {
    let entry = ir.body(function);
    let mut scopes = 0;
    for &op in ops {
        scopes +=
            i32::from(llvm::StackSave::of(ir, op).is_some()) - i32::from(llvm::StackRestore::of(ir, op).is_some());
        if memref::Alloca::of(ir, op).is_none() || !ir.operands(op).is_empty() || KEPT.is_on(ir, op) {
            continue;
        }
        let ty = ir.ty(ir.result(op));
        // An element without a size here is a descriptor.
        let element = layout.size_of(ty.element()).unwrap_or(SMALL_BYTES);
        let bytes = ty.element_count().map_or(u64::MAX, |count| element.saturating_mul(count as u64));
        if bytes > SMALL_BYTES && (scopes > 0 || ir.block_of(op) != Some(entry)) {
            let Some(rest) = budget.checked_sub(bytes) else {
                ON_DEMAND.mark(ir, op);
                continue;
            };
            budget = rest;
        }
        ir.move_op(op, InsertPoint::start(ir, entry));
    }
}

fn mark_kept(ir: &mut Ir, loops: &Loops, aliases: &Aliases) {
    let buffer_heads = loops.first_heads(ir, aliases, |_| true);
    // A descriptor lives on in an unranked memref, which is copied, and in what a cast makes of one.
    let descriptor_heads = loops.first_heads(ir, aliases, |argument| !ir.ty(argument).is_memref());
    let escapes = |value: Value| aliases.usage(value).is_stored() || aliases.usage(value).is_captured();
    for &block in &loops.blocks {
        let is_kept = |value: Value, heads: &FxHashMap<Value, usize>| {
            let comes_round = heads.get(&value).is_some_and(|&head| Some(head) <= loops.cfg.position(block));
            comes_round || escapes(value)
        };
        for op in ir.ops(block).collect::<Vec<_>>() {
            if memref::Alloca::of(ir, op).is_some() {
                KEPT.mark_if(ir, op, is_kept(ir.result(op), &buffer_heads));
            }
            for result in ir.results(op).to_vec() {
                // The descriptor is kept where it is made, which may be a frame that outlives this one.
                let is_kept_already = || makes_no_descriptor(ir, op) && escapes(result);
                if has_descriptor_on_stack(ir, result) && is_kept(result, &descriptor_heads) && !is_kept_already() {
                    let copy = copy_descriptor(ir, InsertPoint::after(ir, op), result);
                    KEPT.mark(ir, copy);
                }
            }
        }
    }
}

fn copy_carried_descriptors(ir: &mut Ir, head: Block, aliases: &Aliases) {
    let is_copied = |&argument: &Value| {
        let usage = aliases.usage(argument);
        has_descriptor_on_stack(ir, argument) && !usage.is_stored() && !usage.is_captured()
    };
    let mut carried: Vec<Value> = ir.args(head).iter().copied().filter(is_copied).collect();
    let start = InsertPoint::start(ir, head);
    // One argument may lie in the slot of another, so all are read before the slots that stay are written.
    for _ in 0..carried.len().min(2) {
        for value in &mut carried {
            let copy = copy_descriptor(ir, start, *value);
            *value = ir.result(copy);
        }
    }
}

/// Gives the users of `value` a copy of its descriptor: a cast from one unranked memref to another.
fn copy_descriptor(ir: &mut Ir, point: InsertPoint, value: Value) -> Op {
    let ty = ir.ty(value);
    let loc = ir.value_loc(value);
    let copy = Builder::new(ir, point, loc).simple(memref::Cast::def(), &[value], ty);
    let op = ir.defining_op(copy).expect("a cast");
    ir.replace_uses_if(value, copy, |_, slot| slot.op != op);
    op
}

/// Gives a slot to each `llvm.alloca` in a loop that the conversion made, from op number `first_new` on.
pub(super) fn reuse_slots(ir: &mut Ir, function: Op, first_new: usize) {
    let is_new_alloca = |&op: &Op| !ir.is_erased(op) && llvm::Alloca::of(ir, op).is_some();
    let mut allocas: Vec<Op> = ir.ops_since(first_new).filter(is_new_alloca).collect();
    allocas.retain(|&op| {
        let is_kept = KEPT.is_on(ir, op);
        KEPT.remove(ir, op);
        !is_kept && ir.parent_op(op) == Some(function) && ir.block_of(op).is_some_and(|block| !ir.is_entry(block))
    });
    if allocas.is_empty() {
        return;
    }
    let repeated: mlirc_ir::FxHashSet<Block> = Loops::new(ir, function).blocks.into_iter().collect();
    allocas.retain(|&op| ir.block_of(op).is_some_and(|block| repeated.contains(&block)));
    let restores: Vec<Op> =
        ir.walk(function).into_iter().filter(|&op| llvm::StackRestore::of(ir, op).is_some()).collect();
    for alloca in allocas.into_iter().rev() {
        let state = reuse(ir, function, alloca);
        restores.iter().for_each(|&restore| rewind(ir, restore, state));
    }
}

/// The address of a slot, and for how many elements it has room.
fn state_type() -> Type {
    Type::structure(&[Type::ptr(), Type::i64()])
}

/// Runs `alloca` only if its slot is too small. Returns where the slot's state is kept.
fn reuse(ir: &mut Ir, function: Op, alloca: Op) -> Value {
    let region = ir.region(function, 0);
    let count = ir.operand(alloca, 0);
    let address = ir.result(alloca);
    let state = entry_slot(&mut Builder::before(ir, alloca), state_type());
    let mut builder = Builder::after(ir, ir.defining_op(state).expect("an alloca"));
    let empty = builder.llvm_zero(state_type());
    builder.llvm_store(empty, state, None);

    let rest = ir.split_block_after(alloca);
    let grow = ir.add_block(region, &[]);
    let chosen = ir.add_arg(rest, Type::ptr());
    ir.replace_uses(address, chosen);
    let mut builder = Builder::before(ir, alloca);
    let count = builder.convert(count, Type::i64(), false);
    let old = builder.llvm_load(state, state_type(), None);
    let (old_address, room) = (builder.extract_value(old, &[0]), builder.extract_value(old, &[1]));
    let fits = builder.cmpi(IntPredicate::Ule, count, room);
    builder.cond_br(fits, (rest, &[old_address]), (grow, &[]));

    builder.point = InsertPoint::End(grow);
    let doubled = builder.addi(room, room);
    let room = builder.binary(arith::MaxUI::def(), count, doubled);
    builder.move_op(alloca, InsertPoint::End(grow));
    builder.set_operand(alloca, 0, room);
    let new = builder.aggregate(state_type(), &[address, room]);
    // Without a side effect here, LLVM's if-conversion for s390x moves the stack pointer on both paths.
    let store = builder.llvm_store(new, state, None);
    builder.set_attr(store.0, "volatile_", Attr::unit());
    builder.br(rest, &[address]);
    state
}

/// Stack that was taken since the matching save is gone, so the slot is again what it was then.
fn rewind(ir: &mut Ir, restore: Op, state: Value) {
    let earlier = match llvm::StackSave::defining(ir, ir.operand(restore, 0)) {
        Some(save) => Builder::before(ir, save.0).llvm_load(state, state_type(), None),
        None => Builder::before(ir, restore).llvm_zero(state_type()),
    };
    Builder::before(ir, restore).llvm_store(earlier, state, None);
}
