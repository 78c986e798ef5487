//! Turns the coroutines of half-lowered `async` code back into tasks.
//!
//! ```text
//! async.runtime.resume %self                     %task = async.execute { a copy of ^resume and all after it }
//! async.coro.suspend %s, ^out, ^resume, ..  =>   cf.br ^out
//! ```
//!
//! A suspension at the end of a function's first block starts a task. Any other one waits where it is, as a task does.

use mlirc_dialects::asynchronous::{self, Async, token_type};
use mlirc_dialects::scf::{self, ScfBuild};
use mlirc_dialects::{Build, eh, func};
use mlirc_ir::{Attr, Builder, FxHashSet, InsertPoint, Ir, Mapping, Op, Region, Result, Value, traits};
use mlirc_transform::Context;
use mlirc_transform::simplify::erase_unreachable_blocks;

pub fn lower_coroutines(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let mut suspensions = Vec::new();
    let mut markers = Vec::new();
    for op in ir.walk(root) {
        let Some(kind) = Async::of(ir, op) else { continue };
        let operands = ir.operands(op).to_vec();
        let types = ir.result_types(op);
        let builder = &mut Builder::before(ir, op);
        let results = match kind {
            Async::RuntimeCreateGroup => vec![builder.simple(asynchronous::CreateGroup::def(), &operands, types[0])],
            Async::RuntimeAddToGroup => vec![builder.simple(asynchronous::AddToGroup::def(), &operands, types[0])],
            Async::RuntimeAwait => {
                asynchronous::Join::build(builder, operands[0], eh::error_type());
                Vec::new()
            }
            Async::AddRef | Async::DropRef | Async::CoroFree | Async::CoroEnd => Vec::new(),
            Async::CoroSuspend => {
                suspensions.push(op);
                continue;
            }
            Async::CoroId | Async::CoroBegin | Async::CoroSave => {
                markers.push(op);
                continue;
            }
            _ => continue,
        };
        ir.replace_op(op, &results);
    }
    let starts: Vec<_> = suspensions.into_iter().filter_map(|op| resume_in_place(ir, op)).collect();
    for op in markers.into_iter().rev() {
        if ir.is_used(ir.result(op)) {
            return Err(ir.error(op, "comes after one of its uses"));
        }
        ir.erase(op);
    }
    starts.into_iter().for_each(|start| start_task(ir, start));
    Ok(())
}

/// Where a coroutine returns to its caller for the first time.
struct Start {
    /// The branch that ends the first block.
    branch: Op,
    suspended: mlirc_ir::Block,
}

/// Replaces the suspension by a branch to a block that waits and goes on.
fn resume_in_place(ir: &mut Ir, suspend: Op) -> Option<Start> {
    let request = ir.prev(suspend).expect("a verified suspension");
    let block = ir.block_of(suspend).expect("the op is in a block");
    let [suspended, resumed] = [0, 1].map(|edge| ir.successors(suspend)[edge]);
    let waiting = ir.add_block(ir.region_of(block).expect("the block is in a region"), &[]);
    let builder = &mut Builder::before(ir, suspend);
    builder.br(waiting, &[]);
    builder.point = InsertPoint::End(waiting);
    if let Some(request) = asynchronous::AwaitAndResume::of(builder, request) {
        let awaited = request.operand(builder);
        asynchronous::Join::build(builder, awaited, eh::error_type());
    }
    builder.br(resumed, &[]);
    ir.erase(request);
    ir.erase(suspend);
    // A task would outlive the stack buffers of the function that started it.
    let has_stack = ir.ops(block).flat_map(|op| ir.walk(op)).any(|op| ir.name(op).ends_with(".alloca"));
    let is_first = ir.is_entry(block) && ir.owner(block).is_some_and(|owner| ir.has_trait(owner, traits::FUNCTION));
    (is_first && !has_stack).then(|| Start { branch: ir.terminator(block), suspended })
}

fn start_task(ir: &mut Ir, Start { branch, suspended }: Start) {
    let entry = ir.block_of(branch).expect("the op is in a block");
    let function = ir.parent_op(branch).expect("the op is in a function");
    let body = ir.region(function, 0);
    let promises: Vec<Op> = ir.ops(entry).filter(|&op| asynchronous::Create::of(ir, op).is_some()).collect();

    // The copy of the first block keeps only its branch; the rest uses the values of the original.
    let copy = ir.new_region();
    let mut mapping = Mapping::default();
    ir.clone_region(body, copy, None, &mut mapping);
    let first = mapping.block(entry);
    let defined = ir.args(entry).iter().chain(ir.ops(entry).flat_map(|op| ir.results(op)));
    for value in defined.copied().collect::<Vec<_>>() {
        ir.replace_uses(mapping.get(value), value);
    }
    for op in ir.ops(first).collect::<Vec<_>>().into_iter().rev().skip(1) {
        ir.erase(op);
    }
    ir.set_args(first, &[]);
    for end in ir.blocks(copy).map(|block| ir.terminator(block)).collect::<Vec<_>>() {
        if ir.has_trait(end, traits::RETURN_LIKE) {
            Builder::before(ir, end).yield_values(&[]);
            ir.erase(end);
        }
    }

    let waits_later = promises.iter().any(|&promise| waits_after_settling(ir, copy, ir.result(promise)));
    let builder = &mut Builder::before(ir, branch);
    let task = asynchronous::Execute::build(builder, &[], &[], token_type(), &[]);
    builder.fill_region(task.0, 0, &[], |builder, _| {
        let holder = scf::ExecuteRegion::build(builder, &[], None).0;
        builder.ir.move_blocks(copy, builder.ir.region(holder, 0), None);
        asynchronous::Yield::build(builder, &[]);
    });
    for promise in promises {
        let (promise, token) = (builder.result(promise), task.token(builder));
        asynchronous::Bind::build(builder, promise, token, waits_later.then(Attr::unit));
    }
    ir.set_successor(branch, 0, suspended);
    erase_unreachable_blocks(ir, function);
}

/// Whether `body` may wait for something once `promise` is available. That is so unless it alone makes it so, and last.
fn waits_after_settling(ir: &Ir, body: Region, promise: Value) -> bool {
    let may_wait = |op: Op| match Async::of(ir, op) {
        Some(kind) => !matches!(kind, Async::Store | Async::SetAvailable | Async::SetError | Async::Load),
        None => !ir.has_trait(op, traits::KNOWN_EFFECTS | traits::TERMINATOR),
    };
    let mut pending = Vec::new();
    for slot in ir.uses(promise) {
        match Async::of(ir, slot.op) {
            Some(Async::SetAvailable | Async::SetError) => pending.extend(ir.ancestor_in_region(slot.op, body)),
            Some(Async::Store) if slot.index == 1 => {}
            _ if func::Return::of(ir, slot.op).is_some() => {}
            _ => return true,
        }
    }
    if pending.is_empty() {
        return true;
    }
    let mut seen = FxHashSet::default();
    while let Some(op) = pending.pop() {
        if seen.insert(op) {
            if ir.walk(op).into_iter().any(may_wait) {
                return true;
            }
            pending.extend(ir.next(op));
            pending.extend(ir.successors(op).iter().filter_map(|&block| ir.first_op(block)));
        }
    }
    false
}
