//! Where the buffers of one function lie in its frame.
//!
//! An allocation in a loop may run while its earlier buffers still live, in block arguments. It then has a slot for
//! each of those and one more, and takes the first that none of them is in.

use mlirc_analysis::layout;
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::internal::{AllocationOf, BufferAt};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref;
use mlirc_ir::{
    Attr, Builder, Diagnostic, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, Target, Type, Value, ValueDef,
};

use super::offsets::{Interval, assign_offsets};
use crate::bufferize::owners::{Owners, aliased_operands, is_owned_alloc};
use crate::bufferize::workspace::lifetimes;

/// On the stack, LLVM can keep so small a buffer in registers.
const LARGEST_ON_STACK: u64 = 128;
const STACK_BUDGET: u64 = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub bytes: u64,
    pub alignment: u64,
}

struct Placed {
    alloc: Op,
    slot_bytes: u64,
    /// The owners that may hold one of its earlier buffers when it runs.
    holders: Vec<Value>,
}

pub(super) struct Frame {
    pub size: Size,
    /// Each with its alignment.
    on_stack: Vec<(Op, u64)>,
    placed: Vec<(Placed, u64)>,
}

impl Frame {
    pub fn plan(ir: &Ir, function: Op, target: &Target) -> Result<Frame> {
        let data = layout::at_or_above(ir, function, target);
        let owners = Owners::new(ir, function);
        let (lifetimes, joins) = (lifetimes(ir, function, &owners), joins(ir, &owners));
        let vector_alignment = u64::from(target.best().vector_bits / 8).max(8);
        let (mut on_stack, mut stack, mut placed, mut intervals) = (Vec::new(), 0, Vec::new(), Vec::new());
        for &owner in &owners.all {
            let Some(alloc) = ir.defining_op(owner).filter(|&op| is_owned_alloc(ir, op)) else { continue };
            let ty = ir.ty(owner);
            let refusal = |reason: &str| {
                Diagnostic::error(ir.loc(alloc), format!("the {ty} for this op cannot be placed in an arena: {reason}"))
            };
            if !ty.has_static_shape() {
                return Err(refusal("its size is dynamic").help("give every dimension a size, or leave out --arena"));
            }
            let each = data.size_of(ty.element()).filter(|_| ty.layout().is_none());
            let each = each.ok_or_else(|| refusal("it is not a dense array of numbers"))?;
            let bytes = ty.element_count().and_then(|count| each.checked_mul(count as u64));
            let bytes = bytes
                .filter(|bytes| bytes >> (data.pointer_bits - 2) == 0)
                .ok_or_else(|| refusal("it is too large"))?;
            let is_own = !joins.contains_key(&owner) && !owners.leaving.contains(&owner);
            let asked = ir.attr(alloc, "alignment").and_then(Attr::as_i64);
            if is_own && asked.is_none() && bytes <= LARGEST_ON_STACK && stack + bytes <= STACK_BUDGET {
                stack += bytes;
                // As from `malloc`, since a view may give its bytes any type.
                let of_malloc = 2 * u64::from(data.pointer_bits / 8);
                on_stack.push((alloc, of_malloc.max(data.align_of(ty.element()).unwrap_or(1))));
                continue;
            }
            let alignment =
                (asked.unwrap_or(1) as u64).max(data.align_of(ty.element()).unwrap_or(1)).max(vector_alignment);
            let mut holders = reached_from(owner, &joins);
            let spans = holders.iter().chain([&owner]).filter_map(|holder| lifetimes.get(holder).copied());
            let (first, last) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).expect("a definition is in its span");
            holders.retain(|&holder| is_live_at(ir, &owners, holder, alloc));
            let slot_bytes = bytes.max(1).next_multiple_of(alignment);
            intervals.push(Interval { first, last, bytes: slot_bytes * (holders.len() as u64 + 1), alignment });
            placed.push(Placed { alloc, slot_bytes, holders });
        }
        let (offsets, bytes) = assign_offsets(&intervals);
        if bytes >> (data.pointer_bits - 1) != 0 {
            return Err(ir.error(function, format!("needs an arena of {bytes} bytes, which the target cannot address")));
        }
        let alignment = intervals.iter().map(|interval| interval.alignment).max().unwrap_or(1);
        Ok(Frame { size: Size { bytes, alignment }, on_stack, placed: placed.into_iter().zip(offsets).collect() })
    }

    /// `base` is the frame's address, if it is not empty.
    pub fn apply(self, ir: &mut Ir, function: Op, base: Option<Value>) {
        for (alloc, alignment) in self.on_stack {
            let (start, loc, ty) = (InsertPoint::start(ir, ir.body(function)), ir.loc(alloc), ir.ty(ir.result(alloc)));
            let alignment = Some(Attr::i64(alignment as i64));
            let buffer = memref::Alloca::build(&mut Builder::new(ir, start, loc), &[], &[], ty, alignment);
            ir.replace_op(alloc, &[buffer.result(ir)]);
        }
        for (Placed { alloc, slot_bytes, holders }, offset) in self.placed {
            let builder = &mut Builder::before(ir, alloc);
            let slot = |builder: &mut Builder<'_>, number: usize| {
                let offset = builder.int((offset + number as u64 * slot_bytes) as i64, Type::i64());
                builder.gep(base.expect("the frame is not empty"), Type::i8(), &[offset.into()], true)
            };
            let mut address = slot(builder, holders.len());
            for number in 0..holders.len() {
                let candidate = slot(builder, number);
                let is_taken = holds_any(builder, candidate, slot_bytes, &holders);
                address = builder.select(is_taken, address, candidate);
            }
            let buffer = builder.simple(BufferAt::def(), &[address], builder.ty(builder.result(alloc)));
            ir.replace_op(alloc, &[buffer]);
        }
    }
}

fn holds_any(builder: &mut Builder<'_>, slot: Value, bytes: u64, buffers: &[Value]) -> Value {
    let (start, bytes) = (builder.ptr_to_int(slot, Type::i64()), builder.int(bytes as i64, Type::i64()));
    let none = builder.bool(false);
    buffers.iter().fold(none, |found, &buffer| {
        let address = builder.simple(AllocationOf::def(), &[buffer], Type::ptr());
        let address = builder.ptr_to_int(address, Type::i64());
        let distance = builder.subi(address, start);
        let is_inside = builder.cmpi(IntPredicate::Ult, distance, bytes);
        builder.ori(found, is_inside)
    })
}

/// For each owner, the block arguments and selections that may take its buffer over.
fn joins(ir: &Ir, owners: &Owners) -> FxHashMap<Value, Vec<Value>> {
    let mut joins = FxHashMap::<Value, Vec<Value>>::default();
    for &join in &owners.all {
        let sources: Vec<Value> = match ir.value_def(join) {
            ValueDef::Argument(block, number) => {
                let edges = owners.cfg.predecessors(block).iter();
                edges.filter_map(|&(branch, edge)| ir.successor_operands(branch, edge)?.get(ir, number)).collect()
            }
            _ => aliased_operands(ir, ir.defining_op(join).expect("a definition")).to_vec(),
        };
        for source in sources.into_iter().filter_map(|source| owners.of(source)) {
            joins.entry(source).or_default().push(join);
        }
    }
    joins
}

fn reached_from(owner: Value, joins: &FxHashMap<Value, Vec<Value>>) -> Vec<Value> {
    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![owner]);
    while let Some(next) = pending.pop() {
        let new: Vec<Value> =
            joins.get(&next).into_iter().flatten().copied().filter(|&join| seen.insert(join)).collect();
        found.extend(&new);
        pending.extend(new);
    }
    found
}

fn is_live_at(ir: &Ir, owners: &Owners, owner: Value, op: Op) -> bool {
    let block = ir.block_of(op).expect("it is in a block");
    if ir.defining_block(owner) != Some(block) {
        if !owners.live_in(block).contains(&owner) {
            return false;
        }
    } else if ir.defining_op(owner).is_some_and(|definition| ir.is_before(op, definition)) {
        return false;
    }
    ir.successors(ir.terminator(block)).iter().any(|&next| owners.live_in(next).contains(&owner))
        || std::iter::successors(Some(op), |&op| ir.next(op)).any(|later| owners.used_by(ir, later).contains(&owner))
}
