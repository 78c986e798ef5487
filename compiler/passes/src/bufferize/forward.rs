//! Copy forwarding: a new buffer that starts as a copy of a dying one of the compiler's is that buffer.
//!
//! ```text
//! %new = memref.alloc()
//! memref.copy %dying, %new   =>   %new = hand_over %dying
//! ```

use mlirc_analysis::buffers::users_through_views;
use mlirc_dialects::Build;
use mlirc_dialects::internal::{HandOver, OWNED, UNTIL_RETURN};
use mlirc_dialects::linalg::{Generic, Kernel};
use mlirc_dialects::memref::{Alloc, CopyOp, MemRef, MemRefBuild};
use mlirc_ir::{Attr, Builder, Ir, Op, Result, Value};
use mlirc_transform::Context;

use super::owners::is_owned_alloc;

/// The alignment of the compiler's own buffers outside an arena, in bytes.
const ALIGNMENT: i64 = 64;

pub(super) fn has_usual_alignment(ir: &Ir, alloc: Alloc) -> bool {
    alloc.alignment(ir).and_then(Attr::as_i64).is_none_or(|bytes| bytes <= ALIGNMENT)
}

pub fn forward_copies(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    for op in ir.walk(root) {
        let Some(copy) = CopyOp::of(ir, op) else { continue };
        let (source, target) = (copy.source(ir), copy.target(ir));
        let Some(new) = Alloc::defining(ir, target).filter(|new| ir.prev(op) == Some(new.0)) else { continue };
        let ty = ir.ty(target);
        let fits = ty.layout().is_none()
            && ty.memory_space() == ir.ty(source).memory_space()
            && has_usual_alignment(ir, new)
            && !UNTIL_RETURN.is_on(ir, new.0);
        if !fits {
            continue;
        }
        let Some(dying) = whole_allocation(ir, source).filter(|&buffer| dies_at(ir, buffer, op)) else { continue };
        let alignment = new.alignment(ir);
        let builder = &mut Builder::before(ir, new.0);
        let mut buffer = builder.memref_cast(source, ty);
        let is_users = !OWNED.is_on(builder, new.0);
        if is_users && alignment.is_some() && !context.target.has_heap {
            // An arena keeps to the alignment only of the program's own allocations.
            let alloc = builder.defining_op(dying).expect("an allocation");
            OWNED.remove(builder, alloc);
            builder.set_attr(alloc, "alignment", alignment);
        } else if is_users {
            buffer = builder.unary(HandOver::def(), buffer);
        }
        ir.erase(op);
        ir.replace_op(new.0, &[buffer]);
    }
    Ok(())
}

/// The compiler's allocation of which `memref` shows every element, in order.
fn whole_allocation(ir: &Ir, mut memref: Value) -> Option<Value> {
    loop {
        let ty = ir.ty(memref);
        let op = ir.defining_op(memref).filter(|_| ty.layout().is_none() && !ty.is_unranked())?;
        match MemRef::of(ir, op)? {
            MemRef::Cast | MemRef::ExpandShape | MemRef::CollapseShape => memref = ir.operand(op, 0),
            _ => return is_owned_alloc(ir, op).then_some(memref),
        }
    }
}

/// Whether `buffer` is made in the block of `last`, gets no other names than its views, and is not used after `last`.
fn dies_at(ir: &Ir, buffer: Value, last: Op) -> bool {
    let block = ir.block_of(last);
    let region = ir.parent_region(last).expect("a region");
    let is_earlier_access = |(user, _): (Op, usize)| {
        let is_access =
            matches!(MemRef::of(ir, user), Some(MemRef::Load | MemRef::Store | MemRef::CopyOp | MemRef::Dim))
                || Generic::of(ir, user).is_some()
                || Kernel::of(ir, user).is_some();
        let is_earlier = |outer: Op| outer == last || (ir.block_of(outer) == block && ir.is_before(outer, last));
        is_access && ir.ancestor_in_region(user, region).is_some_and(is_earlier)
    };
    ir.defining_block(buffer) == block && users_through_views(ir, buffer).into_iter().all(is_earlier_access)
}
