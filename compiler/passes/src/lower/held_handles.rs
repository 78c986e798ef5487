//! Makes a memref of task handles own a reference for each element, which it gives up when the element is overwritten
//! or the memref ends. An element that was never stored is null.

use mlirc_analysis::aliases::Aliases;
use mlirc_analysis::buffers::viewed_root;
use mlirc_analysis::liveness::live_in_blocks;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::asynchronous::{Release, Retain, is_handle};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::{self, MemRef, MemRefBuild};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::{Build, func};
use mlirc_ir::{Builder, Cfg, FxHashMap, Ir, Op, OpDef, Type, Value, builtin, traits};

fn holds_handles(ty: Type) -> bool {
    ty.is_memref() && is_handle(ty.element())
}

/// Whether the module has memrefs of handles, and makes them all itself. Other memory may hold anything at first.
pub(super) fn are_all_known(ir: &Ir, root: Op) -> bool {
    let ops = ir.walk(root);
    let gives_one = |op: Op| ir.results(op).iter().any(|&result| holds_handles(ir.ty(result)));
    let is_foreign = |&op: &Op| {
        if ir.has_trait(op, traits::FUNCTION) {
            let (inputs, results) = func::signature(ir, op);
            let is_exposed = ir.is_public(op) || ir.entry(ir.region(op, 0)).is_none();
            return is_exposed && inputs.iter().chain(results).any(|&ty| holds_handles(ty));
        }
        let copies_unranked = memref::CopyOp::of(ir, op).is_some()
            && ir.types(ir.operands(op)).iter().all(|&ty| holds_handles(ty) && ty.is_unranked());
        copies_unranked || gives_one(op) && (memref::View::of(ir, op).is_some() || builtin::Cast::of(ir, op).is_some())
    };
    ops.iter().any(|&op| gives_one(op)) && !ops.iter().any(is_foreign)
}

/// Runs while `memref.alloca_scope` is still a region.
pub(super) fn release_with_stack_buffers(ir: &mut Ir, root: Op) {
    let aliases = Aliases::new(ir, root);
    for op in ir.walk(root) {
        let Some(buffer) = memref::Alloca::of(ir, op).map(|_| ir.result(op)).filter(|&own| holds_handles(ir.ty(own)))
        else {
            continue;
        };
        let (block, region) = ir.block_of(op).zip(ir.parent_region(op)).expect("the op is in a block");
        let is_outermost = ir.owner(block).is_some_and(|owner| ir.has_trait(owner, traits::FUNCTION));
        let blocks = if ir.is_entry(block) { ir.blocks(region).collect() } else { vec![block] };
        let exits: Vec<Op> =
            blocks.into_iter().map(|block| ir.terminator(block)).filter(|&end| ir.successors(end).is_empty()).collect();
        let is_passed_on =
            exits.iter().flat_map(|&exit| ir.operands(exit)).any(|&value| aliases.may_alias(ir, value, buffer));
        if is_outermost || !(is_passed_on || aliases.usage(buffer).is_stored() || aliases.usage(buffer).is_captured()) {
            exits.into_iter().for_each(|exit| release_all(&mut Builder::before(ir, exit), buffer));
        }
    }
}

/// For each of `exits`, ops at which an error may leave a function of plain blocks, the stack buffers whose handles are
/// yet to be released. The release is a buffer's last use, so they are those that are live after the op.
pub(super) fn unreleased_at(ir: &Ir, function: Op, exits: &[Op]) -> FxHashMap<Op, Vec<Value>> {
    let cfg = Cfg::new(ir, ir.region(function, 0));
    let mut unreleased: FxHashMap<Op, Vec<Value>> = FxHashMap::default();
    for alloca in ir.walk(function) {
        if memref::Alloca::of(ir, alloca).is_none() || !holds_handles(ir.ty(ir.result(alloca))) {
            continue;
        }
        let buffer = ir.result(alloca);
        let home = ir.block_of(alloca).expect("the op is in a block");
        let users: Vec<Op> = ir.uses(buffer).iter().map(|slot| slot.op).collect();
        let live_in = live_in_blocks(ir, &cfg, home, users.iter().filter_map(|&user| ir.block_of(user)));
        for &exit in exits {
            let block = ir.block_of(exit).expect("the op is in a block");
            let exists = block != home || ir.is_before(alloca, exit);
            let is_used_later = users.iter().any(|&user| ir.block_of(user) == Some(block) && ir.is_before(exit, user));
            let is_live_out = ir.successors(ir.terminator(block)).iter().any(|next| live_in.contains(next));
            if exists && (is_used_later || is_live_out) {
                unreleased.entry(exit).or_default().push(buffer);
            }
        }
    }
    unreleased
}

/// Runs once reallocations and strided copies are spelled out. A store takes its reference when references are counted.
pub(super) fn release_with_elements(ir: &mut Ir, root: Op) {
    for op in ir.walk(root) {
        let values = [ir.operands(op), ir.results(op)].concat();
        let Some(&buffer) = values.iter().find(|&&value| holds_handles(ir.ty(value)) && !ir.ty(value).is_unranked())
        else {
            continue;
        };
        match MemRef::of(ir, op) {
            Some(MemRef::Alloc | MemRef::Alloca) => {
                for_each_element(&mut Builder::after(ir, op), buffer, |builder, indices| {
                    let null = builder.llvm_zero(Type::ptr());
                    let pointers = as_pointers(builder, buffer);
                    builder.store(null, pointers, indices);
                });
            }
            Some(MemRef::Store) if values[1] == buffer => {
                // The value that is stored holds a reference of its own meanwhile.
                count(&mut Builder::before(ir, op), Release::def(), buffer, &values[2..]);
            }
            Some(MemRef::CopyOp) => {
                let builder = &mut Builder::before(ir, op);
                for_each_element(builder, buffer, |builder, indices| count(builder, Retain::def(), buffer, indices));
                release_all(builder, values[1]);
            }
            Some(MemRef::Dealloc) => {
                let whole = Some(viewed_root(ir, buffer)).filter(|&whole| !ir.ty(whole).is_unranked());
                release_all(&mut Builder::before(ir, op), whole.unwrap_or(buffer));
            }
            _ => {}
        }
    }
}

/// References are not counted for what goes through this view.
fn as_pointers(builder: &mut Builder<'_>, buffer: Value) -> Value {
    builder.simple(builtin::Cast::def(), &[buffer], builder.ty(buffer).with_element(Type::ptr()))
}

/// Retains or releases one element, unless it is null.
fn count(builder: &mut Builder<'_>, change: &'static OpDef, buffer: Value, indices: &[Value]) {
    let pointers = as_pointers(builder, buffer);
    let pointer = builder.load(pointers, indices);
    let null = builder.llvm_zero(Type::ptr());
    let is_set = builder.llvm_icmp(IntPredicate::Ne, pointer, null);
    builder.if_then(is_set, |builder| {
        let handle = builder.load(buffer, indices);
        builder.insert(change, mlirc_ir::NewOp::new(&[handle], &[]));
    });
}

pub(super) fn release_all(builder: &mut Builder<'_>, buffer: Value) {
    for_each_element(builder, buffer, |builder, indices| count(builder, Release::def(), buffer, indices));
}

fn for_each_element(builder: &mut Builder<'_>, buffer: Value, body: impl FnOnce(&mut Builder<'_>, &[Value])) {
    let sizes: Vec<Value> = builder.memref_dims(buffer).into_iter().map(|size| builder.materialize(size)).collect();
    builder.for_nest(&sizes, body);
}
