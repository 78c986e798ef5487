//! Decides, for each `bufferization.to_buffer`, whether the program may borrow the tensor's own buffer, and who frees
//! the copy if it may not.

use mlirc_analysis::aliases::{Aliases, Link};
use mlirc_dialects::bufferization::{ToBuffer, ToTensor};
use mlirc_dialects::internal::{COPY_FOR, KeepAlive};
use mlirc_ir::{Attr, Builder, FxHashSet, Ir, Op, Value, traits};
use mlirc_transform::buffers::Owner;

/// The most aliases other than views that are followed from one buffer, so that the pass stays linear.
const MOST_ALIASES: usize = 256;

/// Who frees the copy, if `op` must give one.
pub(in crate::bufferize) fn owner_of_copy(ir: &Ir, op: ToBuffer) -> Option<Owner> {
    let number = COPY_FOR.get(ir, op.0)?;
    [Owner::Compiler, Owner::Function, Owner::User].into_iter().find(|&owner| owner as i64 == number)
}

/// Afterwards a `to_buffer` that lends is `read_only` unless it is written, and needed only up to the last use of its
/// result or of a view.
pub(super) fn decide(ir: &mut Ir, aliases: &Aliases, op: ToBuffer) {
    let buffer = op.result(ir);
    let usage = aliases.usage(buffer);
    let owner = if usage.escapes() {
        Some(Owner::User)
    } else {
        let copy_for_task = usage.is_captured().then_some(Owner::Compiler);
        match extent(ir, aliases, op) {
            Extent::Views => copy_for_task,
            Extent::Memrefs => Some(Owner::Compiler),
            Extent::Until(last) => {
                KeepAlive::build(&mut Builder::after(ir, last), buffer);
                copy_for_task
            }
            Extent::Function => Some(Owner::Function),
            Extent::Unbounded => Some(Owner::User),
        }
    };
    match owner {
        Some(owner) => COPY_FOR.set(ir, op.0, owner as i64),
        None => COPY_FOR.remove(ir, op.0),
    }
    if owner.is_none() && !usage.is_written() {
        ir.set_attr(op.0, "read_only", Attr::unit());
    }
}

/// How far the aliases of a buffer reach in its function.
enum Extent {
    Views,
    /// Views and choices between memrefs, which the pass that frees can follow.
    Memrefs,
    /// Addresses too, but none is used after this op of the buffer's own block.
    Until(Op),
    /// Addresses too, which last no longer than the function, or than the one that a parallel region becomes.
    Function,
    /// An address may leave a parallel region.
    Unbounded,
}

fn extent(ir: &Ir, aliases: &Aliases, op: ToBuffer) -> Extent {
    let parallel = ir.enclosing(op.0, traits::PARALLEL);
    let mut values = vec![op.result(ir)];
    let mut seen = FxHashSet::default();
    let mut next = 0;
    let (mut choices, mut addresses) = (0, 0);
    while let Some(&value) = values.get(next) {
        next += 1;
        for (alias, link) in aliases.derived(value) {
            choices += usize::from(link == Link::Choice);
            addresses += usize::from(!matches!(link, Link::View | Link::Choice));
            if seen.insert(alias) {
                values.push(alias);
            }
        }
        if choices + addresses > MOST_ALIASES {
            return if parallel.is_some() { Extent::Unbounded } else { Extent::Function };
        }
    }
    match (choices, addresses) {
        (0, 0) => Extent::Views,
        (_, 0) => Extent::Memrefs,
        _ if let Some(last) = last_user(ir, op.0, &values) => Extent::Until(last),
        _ if parallel.is_some_and(|region| values.iter().any(|&value| may_leave(ir, value, region))) => {
            Extent::Unbounded
        }
        _ => Extent::Function,
    }
}

/// Whether the buffer of `alias` may be needed outside `region`. The aliases of a tensor are not followed.
fn may_leave(ir: &Ir, alias: Value, region: Op) -> bool {
    !ir.is_defined_inside(alias, region) || ir.uses(alias).iter().any(|slot| ToTensor::of(ir, slot.op).is_some())
}

/// The last op in the block of `start` that uses one of `values`, if they all live and die in one run of that block.
fn last_user(ir: &Ir, start: Op, values: &[Value]) -> Option<Op> {
    let region = ir.parent_region(start)?;
    let in_block = |op| ir.ancestor_in_region(op, region).filter(|&outer| ir.block_of(outer) == ir.block_of(start));
    let mut last = start;
    for &value in values {
        in_block(ir.defining_op(value).or_else(|| ir.owner(ir.defining_block(value)?))?)?;
        for slot in ir.uses(value) {
            if ToTensor::of(ir, slot.op).is_some() {
                return None;
            }
            let user = in_block(slot.op)?;
            if ir.is_before(last, user) {
                last = user;
            }
        }
    }
    (!ir.has_trait(last, traits::TERMINATOR)).then_some(last)
}
