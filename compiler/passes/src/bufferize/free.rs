//! Ownership-based deallocation: frees each compiler-made buffer after its last use, on every path.
//!
//! ```text
//! %b = memref.alloc(%n)            %b = memref.alloc(%n)
//! %x = memref.load %b[%i]     =>   %x = memref.load %b[%i]
//!                                  memref.dealloc %b
//! ```
//!
//! Runs on plain blocks with explicit error edges. Buffers of static size go to the stack or the
//! workspace. Where the path decides which allocation a memref lies in, a pointer to that allocation
//! travels beside it, or null if there is nothing to free. Several such pointers may be equal, and the
//! last of them to die frees.

use std::collections::BTreeSet;

use mlirc_analysis::calls::functions_under_recursion;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::internal::{AllocationOf, BufferAt, HandOver, OWNED, Ownership};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::{Build, eh, memref};
use mlirc_ir::{Block, Builder, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, Type, Value};
use mlirc_transform::Context;

use super::arena::place_in_arena;
use super::bare_pointers::keep_freeable;
use super::owners::{Owners, aliased_operands, is_owned_alloc, makes_owner};
use super::until_return::free_on_return;
use super::workspace::MemoryPlan;

pub fn free_buffers(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    if !context.target.has_heap {
        place_in_arena(ir, root, context.target)?;
    } else if context.options.bare_ptr && context.target.triple.contains("-windows") {
        keep_freeable(ir, root, context.target)?;
    }
    let mut declared = FxHashSet::default();
    let recursive = functions_under_recursion(ir, root);
    for function in ir.functions(root) {
        let ops = ir.walk(function);
        if ops.iter().any(|&op| makes_owner(ir, op)) {
            let owners = Owners::new(ir, function);
            let plan = MemoryPlan::new(ir, function, &owners, recursive.contains(&function), context.target);
            let planned = plan.buffers(ir);
            Releases { owners: &owners, planned, pointers: FxHashMap::default() }.insert(ir);
            plan.apply(ir, function, &mut declared);
        }
        free_on_return(ir, function, &ops);
        for op in ops {
            match Ownership::of(ir, op) {
                Some(Ownership::Adopt | Ownership::HandOver | Ownership::Borrow) => {
                    let buffer = ir.operands(op)[ir.operands(op).len() - 1];
                    ir.replace_op(op, &[buffer]);
                }
                Some(Ownership::KeepAlive) => ir.erase(op),
                _ if is_owned_alloc(ir, op) => OWNED.remove(ir, op),
                _ => {}
            }
        }
    }
    Ok(())
}

struct Releases<'a> {
    owners: &'a Owners,
    /// Owners that are not on the heap.
    planned: FxHashSet<Value>,
    /// The allocation of each owner that is in a group.
    pointers: FxHashMap<Value, Value>,
}

/// Chains of blocks that each free one buffer on the way to an error exit. Exits share the part of a
/// chain that frees the oldest buffers, so that many checks among many buffers stay small.
struct Cleanups {
    /// The position of each owner in the order of definition.
    ranks: FxHashMap<Value, usize>,
    /// By the owner that it frees and the block that follows, if there is one before the exit.
    blocks: FxHashMap<(Value, Option<Block>), Block>,
}

impl Cleanups {
    fn free_before(&mut self, ir: &mut Ir, exit: eh::Unwind, mut owners: Vec<Value>) {
        let region = ir.parent_region(exit.0).expect("a region");
        let loc = ir.loc(exit.0);
        let error = ir.operand(exit.0, 0);
        owners.sort_by_key(|owner| self.ranks[owner]);
        let first = owners.into_iter().fold(None, |next, owner| {
            Some(*self.blocks.entry((owner, next)).or_insert_with(|| {
                let block = ir.add_block(region, &[eh::error_type()]);
                let error = ir.args(block)[0];
                let mut builder = Builder::new(ir, InsertPoint::End(block), loc);
                memref::Dealloc::build(&mut builder, owner);
                match next {
                    Some(next) => builder.br(next, &[error]),
                    None => _ = eh::Unwind::build(&mut builder, error),
                }
                block
            }))
        });
        if let Some(first) = first {
            Builder::before(ir, exit.0).br(first, &[error]);
            ir.erase(exit.0);
        }
    }
}

/// The owners that are alive at some point, by group.
type Alive = BTreeSet<(Option<Value>, Value)>;

impl Releases<'_> {
    fn insert(&mut self, ir: &mut Ir) {
        let ops: Vec<Vec<Op>> = self.owners.cfg.order.iter().map(|&block| ir.ops(block).collect()).collect();
        self.add_pointers(ir);
        let mut at_ends = Vec::new();
        for (&block, ops) in self.owners.cfg.order.iter().zip(&ops) {
            at_ends.push((ir.terminator(block), self.release_in_block(ir, block, ops)));
        }
        let mut cleanups =
            Cleanups { ranks: self.owners.all.iter().copied().zip(0..).collect(), blocks: FxHashMap::default() };
        for (terminator, alive) in at_ends {
            (0..ir.successors(terminator).len())
                .for_each(|edge| self.release_on_edge(ir, terminator, edge, &alive, &mut cleanups));
        }
    }

    fn pointer(&self, builder: &mut Builder<'_>, memref: Value) -> Value {
        self.owners.of(memref).map_or_else(|| builder.llvm_zero(Type::ptr()), |owner| self.pointers[&owner])
    }

    fn add_pointers(&mut self, ir: &mut Ir) {
        let mut arguments = Vec::new();
        for &owner in self.owners.all.iter().filter(|&&owner| self.owners.group(owner).is_some()) {
            let pointer = match ir.value_def(owner) {
                mlirc_ir::ValueDef::Argument(block, number) => {
                    arguments.push((block, number));
                    ir.add_arg(block, Type::ptr())
                }
                _ => {
                    let op = ir.defining_op(owner).expect("a definition");
                    let mut builder = Builder::after(ir, op);
                    match *aliased_operands(&builder, op) {
                        [a, b] => {
                            let (a, b) = (self.pointer(&mut builder, a), self.pointer(&mut builder, b));
                            builder.select(builder.operand(op, 0), a, b)
                        }
                        _ => builder.simple(AllocationOf::def(), &[owner], Type::ptr()),
                    }
                }
            };
            self.pointers.insert(owner, pointer);
        }
        for (block, number) in arguments {
            for &(branch, edge) in self.owners.cfg.predecessors(block) {
                let passed = ir.successor_operands(branch, edge).expect("a branch");
                let source = passed.get(ir, number);
                let mut builder = Builder::before(ir, branch);
                let is_reached = builder.block_of(branch).is_some_and(|from| self.owners.cfg.position(from).is_some());
                let pointer = match source {
                    Some(source) if is_reached => self.pointer(&mut builder, source),
                    _ => builder.llvm_zero(Type::ptr()),
                };
                passed.append(ir, &[pointer]);
            }
        }
    }

    fn key(&self, owner: Value) -> (Option<Value>, Value) {
        (self.owners.group(owner), owner)
    }

    fn on_heap<'a>(&'a self, values: &'a [Value]) -> impl Iterator<Item = Value> + 'a {
        values.iter().copied().filter(|value| self.owners.is_owner(*value) && !self.planned.contains(value))
    }

    /// Returns the owners that last until the terminator has run.
    fn release_in_block(&self, ir: &mut Ir, block: Block, ops: &[Op]) -> Alive {
        let terminator = ir.terminator(block);
        let mut last_users: FxHashMap<Value, Op> =
            ops.iter().flat_map(|&op| self.owners.used_by(ir, op).into_iter().map(move |owner| (owner, op))).collect();
        last_users.extend(
            ir.successors(terminator)
                .iter()
                .flat_map(|&next| self.owners.live_in(next))
                .map(|&owner| (owner, terminator)),
        );
        let arguments: Vec<Value> = self.on_heap(ir.args(block)).collect();
        let mut alive: Alive = self
            .on_heap(self.owners.live_in(block))
            .chain(arguments.iter().copied())
            .map(|owner| self.key(owner))
            .collect();
        for &unused in arguments.iter().filter(|owner| !last_users.contains_key(owner)) {
            self.release(&mut Builder::before(ir, ops[0]), unused, &mut alive);
        }
        for pair in ops.windows(2) {
            let op = pair[0];
            let mut dying = self.owners.used_by(ir, pair[0]);
            dying.extend(self.on_heap(ir.results(op)).inspect(|&owner| _ = alive.insert(self.key(owner))));
            for owner in dying.into_iter().filter(|owner| last_users.get(owner).is_none_or(|&last| last == op)) {
                if HandOver::of(ir, op).is_some() {
                    alive.remove(&self.key(owner));
                } else {
                    self.release(&mut Builder::before(ir, pair[1]), owner, &mut alive);
                }
            }
        }
        alive
    }

    fn release_on_edge(&self, ir: &mut Ir, branch: Op, edge: usize, at_end: &Alive, cleanups: &mut Cleanups) {
        let target = ir.successors(branch)[edge];
        let passed = ir.successor_operands(branch, edge);
        let arguments = ir.args(target).iter().enumerate().filter(|entry| self.owners.is_owner(*entry.1));
        let moved = arguments.filter_map(|(number, _)| self.owners.of(passed.as_ref()?.get(ir, number)?));
        let kept: FxHashSet<Value> = moved.chain(self.owners.live_in(target).iter().copied()).collect();
        let mut dying: Vec<Value> = at_end.iter().map(|entry| entry.1).filter(|owner| !kept.contains(owner)).collect();
        if self.owners.cfg.predecessors(target).len() == 1
            && let Some(exit) = eh::Unwind::of(ir, ir.terminator(target))
        {
            let sole = dying.extract_if(.., |owner| self.owners.group(*owner).is_none()).collect();
            cleanups.free_before(ir, exit, sole);
        }
        if dying.is_empty() {
            return;
        }
        let between = ir.new_block(&ir.types(ir.args(target)));
        let loc = ir.loc(branch);
        let mut alive = at_end.clone();
        ir.move_block(between, ir.region_of(target).expect("a region"), Some(target));
        ir.set_successor(branch, edge, between);
        let arguments = ir.args(between).to_vec();
        let mut builder = Builder::new(ir, InsertPoint::End(between), loc);
        dying.into_iter().for_each(|owner| self.release(&mut builder, owner, &mut alive));
        builder.br(target, &arguments);
    }

    /// Frees the owner's allocation, unless one that is still alive has it too.
    fn release(&self, builder: &mut Builder<'_>, owner: Value, alive: &mut Alive) {
        if !alive.remove(&self.key(owner)) {
            return;
        }
        let Some(group) = self.owners.group(owner) else {
            memref::Dealloc::build(builder, owner);
            return;
        };
        let is_new = |ir: &Ir, owner| ir.defining_op(owner).is_some_and(|op| makes_owner(ir, op));
        let own = self.pointers[&owner];
        let mut pointer = own;
        let earlier = alive.range(..(Some(group), owner)).rev().take_while(|entry| entry.0 == Some(group));
        for &(_, other) in earlier.chain(alive.range((Some(group), owner)..).take_while(|entry| entry.0 == Some(group)))
        {
            if !(is_new(builder, owner) && is_new(builder, other)) {
                let is_shared = builder.llvm_icmp(IntPredicate::Eq, own, self.pointers[&other]);
                let null = builder.llvm_zero(Type::ptr());
                pointer = builder.select(is_shared, null, pointer);
            }
        }
        let allocation = builder.simple(BufferAt::def(), &[pointer], Type::memref(&[], Type::i8()));
        memref::Dealloc::build(builder, allocation);
    }
}
