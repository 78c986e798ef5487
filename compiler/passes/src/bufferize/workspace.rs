//! Static memory planning. Places the buffers of static size: small ones on the stack, and the rest in one block that each
//! call takes from the runtime and gives back. Buffers that are never live together share space.

use std::collections::{BTreeMap, BTreeSet};

use mlirc_analysis::layout;
use mlirc_dialects::internal::BufferAt;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::{Build, memref};
use mlirc_ir::{Builder, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Target, Type, Value};

use super::owners::{Owners, is_owned_alloc};
use super::pool::take_from_pool;

const ACQUIRE: &str = "__mlirc_workspace_acquire";
pub(super) const ACQUIRE_DYNAMIC: &str = "__mlirc_workspace_acquire_dynamic";
pub(super) const RELEASE: &str = "__mlirc_workspace_release";
const ALIGNMENT: u64 = 64;
const LARGEST_ON_STACK: u64 = 1 << 10;
const STACK_BUDGET: u64 = 4 << 10;
/// For a function whose frame may be on the stack many times.
const RECURSIVE_STACK_BUDGET: u64 = 64;
/// A larger buffer is allocated only on the paths that need it.
const LARGEST_PLANNED: u64 = 1 << 28;

#[derive(Default)]
pub(super) struct MemoryPlan {
    on_stack: Vec<Op>,
    offsets: Vec<(Op, u64)>,
    bytes: u64,
    /// The temporaries of dynamic size, each with the bytes of an element.
    pooled: Vec<(Op, u64)>,
}

impl MemoryPlan {
    pub fn buffers(&self, ir: &Ir) -> FxHashSet<Value> {
        self.on_stack.iter().chain(self.offsets.iter().map(|entry| &entry.0)).map(|&op| ir.result(op)).collect()
    }

    pub fn new(ir: &Ir, function: Op, owners: &Owners, is_recursive: bool, target: &Target) -> MemoryPlan {
        let data = layout::at_or_above(ir, function, target);
        let lifetimes = lifetimes(ir, function, owners);
        let mut plan = MemoryPlan::default();
        let has_wide_index = layout::index_bits(ir, function, target) == 64 && data.pointer_bits == 64;
        let mut stack = 0;
        let mut events = Vec::new();
        let budget = if is_recursive { RECURSIVE_STACK_BUDGET } else { STACK_BUDGET };
        for &owner in
            owners.all.iter().filter(|&&owner| owners.group(owner).is_none() && !owners.leaving.contains(&owner))
        {
            let ty = ir.ty(owner);
            let alloc = ir.defining_op(owner).filter(|&op| is_owned_alloc(ir, op));
            let fits = ty.layout().is_none()
                && ty.memory_space().is_none()
                && data.align_of(ty.element()).is_some_and(|align| align <= ALIGNMENT);
            let bytes = ty
                .element_count()
                .zip(data.size_of(ty.element()))
                .and_then(|(count, size)| size.checked_mul(count as u64));
            // A block is a power of two and at least a page: too much for a small address space, or a recursion.
            if fits && !ty.has_static_shape() && !is_recursive && has_wide_index {
                plan.pooled.extend(alloc.zip(data.size_of(ty.element())));
            }
            let Some((alloc, bytes)) = alloc.zip(bytes).filter(|entry| fits && entry.1 <= LARGEST_PLANNED) else {
                continue;
            };
            let bytes = bytes.max(1).next_multiple_of(ALIGNMENT);
            let (first, last) = lifetimes[&owner];
            if bytes <= LARGEST_ON_STACK && stack + bytes <= budget {
                stack += bytes;
                plan.on_stack.push(alloc);
            } else if !is_recursive || bytes > LARGEST_ON_STACK {
                // In a recursion a small one stays on the heap, since a workspace takes a page at each level.
                events.extend([(first, false, alloc, bytes), (last, true, alloc, bytes)]);
            }
        }
        events.sort();
        let mut space = Space::default();
        let mut offsets = FxHashMap::default();
        for (_, is_end, alloc, bytes) in events {
            if is_end {
                space.give_back(offsets[&alloc], bytes);
            } else {
                plan.offsets.push((alloc, *offsets.entry(alloc).or_insert(space.take(bytes))));
            }
        }
        MemoryPlan { bytes: space.end, ..plan }
    }

    /// `declared` holds the modules that know the runtime's functions.
    pub fn apply(self, ir: &mut Ir, function: Op, declared: &mut FxHashSet<Op>) {
        let entry = ir.body(function);
        let loc = ir.loc(function);
        for alloc in self.on_stack {
            let start = InsertPoint::start(ir, entry);
            let ty = ir.ty(ir.result(alloc));
            let alignment = ir.attr(alloc, "alignment");
            let buffer = memref::Alloca::build(&mut Builder::new(ir, start, loc), &[], &[], ty, alignment);
            ir.replace_op(alloc, &[buffer.result(ir)]);
        }
        if self.offsets.is_empty() && self.pooled.is_empty() {
            return;
        }
        let mut builder = Builder::before(ir, function);
        if declared.insert(builder.parent_op(function).expect("a module")) {
            builder.llvm_declare(ACQUIRE, &[Type::i64()], Some(Type::ptr()), false);
            builder.llvm_declare(ACQUIRE_DYNAMIC, &[Type::i64()], Some(Type::ptr()), false);
            builder.llvm_declare(RELEASE, &[Type::ptr()], None, false);
        }
        for (alloc, element_bytes) in self.pooled {
            take_from_pool(&mut builder, alloc, element_bytes);
        }
        if self.offsets.is_empty() {
            return;
        }
        builder.point = InsertPoint::start(&builder, entry);
        let bytes = builder.int(self.bytes as i64, Type::i64());
        let base = builder.llvm_call(ACQUIRE, &[bytes], Some(Type::ptr())).expect("a result");
        for (alloc, offset) in self.offsets {
            let mut builder = Builder::before(ir, alloc);
            let offset = builder.int(offset as i64, Type::i64());
            let address = builder.gep(base, Type::i8(), &[offset.into()], true);
            let buffer = builder.simple(BufferAt::def(), &[address], builder.ty(builder.result(alloc)));
            ir.replace_op(alloc, &[buffer]);
        }
        let ends: Vec<Op> = ir.blocks(ir.region(function, 0)).map(|block| ir.terminator(block)).collect();
        for exit in ends {
            if ir.successors(exit).is_empty() {
                Builder::before(ir, exit).llvm_call(RELEASE, &[base], None);
            }
        }
    }
}

/// For each owner, the first and last position in the function's text at which it is live.
pub(super) fn lifetimes(ir: &Ir, function: Op, owners: &Owners) -> FxHashMap<Value, (usize, usize)> {
    let mut spans = FxHashMap::<Value, (usize, usize)>::default();
    let ops = ir.blocks(ir.region(function, 0)).flat_map(|block| ir.ops(block).map(move |op| (block, op)));
    for (position, (block, op)) in ops.enumerate() {
        let arguments = ir.args(block).iter().filter(|&&argument| owners.is_owner(argument));
        let arriving = ir.prev(op).is_none().then(|| owners.live_in(block).iter().chain(arguments));
        let leaving = ir.successors(op).iter().flat_map(|&next| owners.live_in(next));
        let defined = ir.results(op).iter().filter(|&&result| owners.is_owner(result));
        for &owner in arriving.into_iter().flatten().chain(leaving).chain(defined).chain(&owners.used_by(ir, op)) {
            spans.entry(owner).or_insert((position, position)).1 = position;
        }
    }
    spans
}

/// A best-fit allocator over offsets, which grows at its end.
#[derive(Default)]
struct Space {
    end: u64,
    /// The gaps, as sizes by offset and as (size, offset).
    by_offset: BTreeMap<u64, u64>,
    by_size: BTreeSet<(u64, u64)>,
}

impl Space {
    fn take(&mut self, bytes: u64) -> u64 {
        let best = self.by_size.range((bytes, 0)..).next().map(|gap| gap.1);
        let trailing =
            self.by_offset.last_key_value().filter(|&(offset, size)| offset + size == self.end).map(|gap| *gap.0);
        let offset = best.or(trailing).unwrap_or(self.end);
        let size = self.close_gap(offset);
        if size > bytes {
            self.give_back(offset + bytes, size - bytes);
        }
        self.end = self.end.max(offset + bytes);
        offset
    }

    fn give_back(&mut self, offset: u64, bytes: u64) {
        let before = self.by_offset.range(..offset).next_back().filter(|&(start, size)| start + size == offset);
        let start = before.map_or(offset, |gap| *gap.0);
        let size = self.close_gap(start) + bytes + self.close_gap(offset + bytes);
        self.by_offset.insert(start, size);
        self.by_size.insert((size, start));
    }

    /// The size of the gap that began at `offset`, or 0.
    fn close_gap(&mut self, offset: u64) -> u64 {
        let size = self.by_offset.remove(&offset).unwrap_or(0);
        self.by_size.remove(&(size, offset));
        size
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn neighbouring_gaps_merge_and_the_last_one_grows() {
        let mut space = super::Space::default();
        assert_eq!([64, 128, 64].map(|bytes| space.take(bytes)), [0, 64, 192]);
        space.give_back(0, 64);
        space.give_back(64, 128);
        assert_eq!(space.take(192), 0);
        space.give_back(192, 64);
        assert_eq!((space.take(128), space.end), (192, 320));
    }
}
