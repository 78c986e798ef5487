//! Makes every buffer one that its function owns and never frees, so that liveness alone decides where it may lie.

use mlirc_analysis::aliases::{Aliases, Link};
use mlirc_analysis::calls::Call;
use mlirc_dialects::Build;
use mlirc_dialects::func::Func;
use mlirc_dialects::internal::{Adopt, AllocationOf, Borrow, HandOver, KeepAlive, OWNED, UNTIL_RETURN};
use mlirc_dialects::memref::{self, MemRefBuild};
use mlirc_ir::{
    Attr, Block, Builder, Cfg, Diagnostic, FxHashMap, FxHashSet, InsertPoint, Ir, Mixed, Op, Result, Symbols, Target,
    Type, Use, Value, ValueDef, traits,
};

use super::frame::Size;
use crate::bufferize::calls::is_return;

/// Turns the program's own allocations into the compiler's, and drops its deallocations.
pub(super) fn take_over_buffers(ir: &mut Ir, root: Op, symbols: &Symbols) -> Result {
    ir.functions(root).into_iter().for_each(|function| mark_results_themselves(ir, function));
    let (ops, aliases) = (ir.walk(root), Aliases::new(ir, root));
    let mut from_other_code = Vec::new();
    for &op in &ops {
        let is_users = memref::Alloc::of(ir, op).is_some() && !OWNED.is_on(ir, op);
        let mut buffers = Vec::from_iter((is_users || HandOver::of(ir, op).is_some()).then(|| ir.result(op)));
        if let Some(call) = Call::of(ir, op, symbols) {
            let results = call.results.into_iter().filter(|&result| ir.ty(result).is_memref());
            match call.callee.and_then(|callee| Func::of(ir, callee)?.entry(ir)) {
                // It may lie in the callee's frame.
                Some(_) => buffers.extend(results.filter(|&result| marker(ir, result).is_none())),
                None => from_other_code.extend(results),
            }
        }
        if UNTIL_RETURN.is_on(ir, op) {
            return Err(unknown_lifetime(ir, ir.result(op)));
        }
        buffers.into_iter().try_for_each(|buffer| keep_while_reachable(ir, buffer, &aliases))?;
    }
    let foreign = reached_from(ir, &ops, from_other_code, &aliases, symbols);
    for op in ops {
        let is_foreign = || foreign.contains(&ir.operand(op, 0));
        if memref::Alloc::of(ir, op).is_some() {
            if OWNED.is_on(ir, op) {
                ir.set_attr(op, "alignment", None);
            } else if ir.attr(op, "alignment").is_none() {
                // This keeps it off the stack, where LLVM would take a read before any write for unreachable code.
                ir.set_attr(op, "alignment", Attr::i64(1));
            }
            OWNED.mark(ir, op);
        } else if HandOver::of(ir, op).is_some() {
            ir.replace_op(op, &[ir.operand(op, 0)]);
        } else if (memref::Dealloc::of(ir, op).is_some() || Adopt::of(ir, op).is_some()) && is_foreign() {
            return Err(Diagnostic::error(
                ir.loc(op),
                "this frees what other code returned, but with an arena there is no heap",
            ));
        } else if memref::Dealloc::of(ir, op).is_some() {
            ir.erase(op);
        }
    }
    Ok(())
}

/// The memrefs that may lie in one of the `buffers`, in any function.
fn reached_from(ir: &Ir, ops: &[Op], buffers: Vec<Value>, aliases: &Aliases, symbols: &Symbols) -> FxHashSet<Value> {
    let mut calls = FxHashMap::<Op, Vec<Call>>::default();
    for call in ops.iter().filter_map(|&op| Call::of(ir, op, symbols)) {
        if let Some(callee) = call.callee {
            calls.entry(callee).or_default().push(call);
        }
    }
    // What was passed in goes back only to its own call, which `derived` knows.
    let mut pending = Vec::from_iter(buffers.into_iter().map(|buffer| (buffer, false)));
    let mut seen = FxHashSet::default();
    while let Some((buffer, was_passed_in)) = pending.pop() {
        if !seen.insert((buffer, was_passed_in)) {
            continue;
        }
        let views = aliases.derived(buffer).filter(|edge| matches!(edge.1, Link::View | Link::Choice | Link::Derived));
        pending.extend(views.map(|edge| (edge.0, was_passed_in)));
        for &Use { op, index } in ir.uses(buffer) {
            if let Some(call) = Call::of(ir, op, symbols).filter(|call| call.arguments.contains(&(index as usize))) {
                let entry = call.callee.and_then(|callee| Func::of(ir, callee)?.entry(ir));
                pending.extend(entry.map(|entry| (ir.args(entry)[index as usize - call.arguments.start], true)));
            } else if is_return(ir, op) && !was_passed_in {
                let callers = ir.parent_op(op).and_then(|function| calls.get(&function)).into_iter().flatten();
                pending.extend(callers.map(|call| (call.results[index as usize], false)));
            }
        }
    }
    seen.into_iter().map(|entry| entry.0).collect()
}

/// An invocation that cannot fail has become a call and a branch, which comes between its results and their markers.
fn mark_results_themselves(ir: &mut Ir, function: Op) {
    let markers =
        ir.walk(function).into_iter().filter(|&op| Adopt::of(ir, op).is_some() || Borrow::of(ir, op).is_some());
    let marked: Vec<Value> = markers.filter_map(|op| ir.operands(op).last().copied()).collect();
    if marked.is_empty() {
        return;
    }
    let cfg = Cfg::new(ir, ir.region(function, 0));
    for buffer in marked {
        if let ValueDef::Argument(block, number) = ir.value_def(buffer)
            && let [(branch, edge)] = *cfg.predecessors(block)
            && let Some(result) = ir.successor_operands(branch, edge).and_then(|passed| passed.get(ir, number))
        {
            ir.replace_uses(buffer, result);
        }
    }
}

fn unknown_lifetime(ir: &Ir, buffer: Value) -> Diagnostic {
    let message = format!("this {} cannot be placed in an arena: it is not known how long it lives", ir.ty(buffer));
    Diagnostic::error(ir.value_loc(buffer), message).help("a buffer that is stored or captured can be a memref.global")
}

/// Liveness follows views and branches. A buffer that goes any other way must last as long as its function.
fn keep_while_reachable(ir: &mut Ir, buffer: Value, aliases: &Aliases) -> Result {
    let (mut pending, mut seen) = (vec![buffer], FxHashSet::default());
    let (mut is_hidden, mut is_returned) = (false, false);
    while let Some(value) = pending.pop() {
        is_returned |= ir.uses(value).iter().any(|slot| ir.has_trait(slot.op, traits::RETURN_LIKE));
        for (alias, link) in aliases.derived(value).filter(|edge| edge.1 != Link::Loaded) {
            is_hidden |= !matches!(link, Link::View | Link::Choice);
            pending.extend(seen.insert(alias).then_some(alias));
        }
    }
    let usage = aliases.usage(buffer);
    let is_made_once = ir.defining_block(buffer).is_some_and(|block| ir.is_entry(block));
    if usage.is_stored() || usage.is_captured() || (is_hidden && (is_returned || !is_made_once)) {
        return Err(unknown_lifetime(ir, buffer));
    }
    if is_hidden {
        let region = ir.defining_block(buffer).and_then(|block| ir.region_of(block)).expect("it is in a function");
        let ends: Vec<Op> = ir.blocks(region).map(|block| ir.terminator(block)).collect();
        let mut passed = FxHashSet::<Block>::default();
        for end in ends {
            passed.extend(ir.block_of(end));
            // Firmware's main loop reaches no exit, but every loop has an edge that leads back.
            if ir.successors(end).is_empty() || ir.successors(end).iter().any(|next| passed.contains(next)) {
                KeepAlive::build(&mut Builder::before(ir, end), buffer);
            }
        }
    }
    Ok(())
}

/// The op that says whose a call's result is.
fn marker(ir: &Ir, result: Value) -> Option<Op> {
    let marks =
        |&op: &Op| Adopt::of(ir, op).is_some() || Borrow::of(ir, op).is_some_and(|own| own.buffer(ir) == result);
    ir.uses(result).iter().map(|slot| slot.op).find(marks)
}

/// Gives the callee a frame. A result keeps that alive, unless a copy of it takes much less room.
pub(super) fn lend_frame(ir: &mut Ir, call: Op, size: Size, symbols: &Symbols, target: &Target) {
    let is_in_root = ir.parent_op(call).is_some_and(|function| ir.is_public(function));
    let builder = &mut Builder::before(ir, call);
    let frame = builder.owned_alloc(&[Mixed::Static(size.bytes as i64)], Type::i8());
    let alloc = builder.defining_op(frame).expect("an allocation");
    builder.set_attr(alloc, "alignment", Attr::i64(size.alignment as i64));
    let address = builder.simple(AllocationOf::def(), &[frame], Type::ptr());
    ir.set_operand_group(call, 0, &[ir.operand_group(call, 0), &[address]].concat());

    let results = Call::of(ir, call, symbols).expect("it is a call").results;
    if let Some(&target) = ir.successors(call).first()
        && results.iter().any(|&result| ir.ty(result).is_memref())
        && results.iter().all(|&result| marker(ir, result).is_none())
    {
        // The results need a block that no other edge enters. If any has a marker, they have one already.
        let (landing, loc) = (ir.new_block(&ir.types(ir.args(target))), ir.loc(call));
        let arguments = ir.args(landing).to_vec();
        ir.move_block(landing, ir.region_of(target).expect("a region"), Some(target));
        Builder::new(ir, InsertPoint::End(landing), loc).br(target, &arguments);
        ir.set_successor(call, 0, landing);
    }
    for result in Call::of(ir, call, symbols).expect("it is a call").results {
        let (ty, marker) = (ir.ty(result), marker(ir, result));
        if !ty.is_memref() || marker.is_some_and(|marker| Borrow::of(ir, marker).is_some()) {
            continue;
        }
        let point = match (marker, ir.defining_op(result)) {
            (Some(adopt), _) => InsertPoint::Before(adopt),
            (None, Some(_)) => InsertPoint::after(ir, call),
            (None, None) => InsertPoint::start(ir, ir.successors(call)[0]),
        };
        let loc = ir.loc(call);
        let builder = &mut Builder::new(ir, point, loc);
        let borrow = Borrow::build(builder, frame, result, ty);
        let mut value = borrow.result(builder);
        let Some(adopt) = marker else {
            ir.replace_uses_if(result, value, |_, slot| slot.op != borrow.0);
            continue;
        };
        let bytes =
            ty.element_count().zip(target.layout.size_of(ty.element())).map(|(count, each)| count as u64 * each);
        if !is_in_root && ty.layout().is_none() && bytes.is_some_and(|bytes| 2 * bytes < size.bytes) {
            let copy = builder.owned_alloc_of(ty, &[]);
            let alloc = builder.defining_op(copy).expect("an allocation");
            builder.set_attr(alloc, "alignment", None);
            builder.copy(value, copy);
            value = copy;
        }
        ir.replace_op(adopt, &[value]);
    }
}
