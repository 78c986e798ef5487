//! What an op may do besides computing its results, the ops in its regions included.

use mlirc_dialects::arith::Arith;
use mlirc_ir::{Attr, Ir, Op, traits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: bool,
    pub writes: bool,
    pub allocates: bool,
    pub frees: bool,
    /// It may print, raise an error, or touch memory that is not among its operands. All the rest is
    /// then set too.
    pub unknown: bool,
}

impl Effects {
    const UNKNOWN: Effects = Effects { reads: true, writes: true, allocates: true, frees: true, unknown: true };

    /// Of `op` alone, whatever its regions do.
    pub fn own(ir: &Ir, op: Op) -> Effects {
        if !ir.has_trait(op, traits::KNOWN_EFFECTS) {
            return Effects::UNKNOWN;
        }
        // An op that works on both tensors and memrefs touches no memory when it is given only tensors.
        let accesses = ir.has_trait(op, traits::READS | traits::WRITES) && {
            let types = || ir.operands(op).iter().map(|&value| ir.ty(value));
            types().any(|ty| ty.is_memref() || ty.element().is_ptr())
                || !types().any(|ty| ty.is_tensor())
                || ir.results(op).is_empty()
        };
        let is_atomic = || ir.attr(op, "ordering").is_some_and(|ordering| ordering.as_i64() != Some(0));
        if accesses && (ir.attr(op, "volatile_").is_some() || is_atomic()) {
            return Effects::UNKNOWN;
        }
        Effects {
            reads: accesses && ir.has_trait(op, traits::READS),
            writes: accesses && ir.has_trait(op, traits::WRITES),
            allocates: ir.has_trait(op, traits::ALLOCATES),
            frees: ir.has_trait(op, traits::FREES),
            unknown: false,
        }
    }

    pub fn of(ir: &Ir, op: Op) -> Effects {
        let mut all = Effects::default();
        any_nested(ir, op, |_, own| {
            all.reads |= own.reads;
            all.writes |= own.writes;
            all.allocates |= own.allocates;
            all.frees |= own.frees;
            all.unknown |= own.unknown;
            all.unknown
        });
        all
    }
}

/// Whether `test` holds for `op` or for an op whose effects count as its own. Stops at the first.
fn any_nested(ir: &Ir, op: Op, mut test: impl FnMut(Op, Effects) -> bool) -> bool {
    let mut found = false;
    ir.visit(op, &mut |inner| {
        found = found || test(inner, Effects::own(ir, inner));
        !found
    });
    found
}

/// Freeing counts as writing.
pub fn may_write(ir: &Ir, op: Op) -> bool {
    any_nested(ir, op, |_, own| own.writes || own.frees)
}

/// Whether the results depend on the operands and captured values alone, and nothing else happens.
pub fn is_effect_free(ir: &Ir, op: Op) -> bool {
    !any_nested(ir, op, |_, own| own != Effects::default())
}

/// Whether `op` may be erased once nothing uses its results.
pub fn is_removable(ir: &Ir, op: Op) -> bool {
    !ir.has_trait(op, traits::TERMINATOR | traits::SYMBOL) && !may_write(ir, op)
}

pub fn is_dead(ir: &Ir, op: Op) -> bool {
    ir.results(op).iter().all(|&result| !ir.is_used(result)) && is_removable(ir, op)
}

/// Whether `op` may run where the source would not have run it: it has no effect, is defined for
/// all operands, and ends.
pub fn is_speculatable(ir: &Ir, op: Op) -> bool {
    let is_total = |inner| {
        let runs_once = || {
            ir.def(inner).region_branch.is_some()
                && (0..ir.regions(inner).len()).all(|region| !ir.region_repeats(inner, region))
        };
        ir.successors(inner).is_empty()
            && (ir.has_trait(inner, traits::PURE) || has_safe_divisor(ir, inner) || runs_once())
    };
    !ir.has_trait(op, traits::TERMINATOR)
        && !any_nested(ir, op, |inner, own| own != Effects::default() || !is_total(inner))
}

/// Whether `op` divides by a constant that can neither trap nor overflow, at any width of `index`.
pub fn has_safe_divisor(ir: &Ir, op: Op) -> bool {
    use Arith::*;
    matches!(Arith::of(ir, op), Some(DivSI | DivUI | RemSI | RemUI | CeilDivSI | CeilDivUI | FloorDivSI))
        && (ir.constant(ir.operand(op, 1)).and_then(Attr::splat_value).and_then(Attr::as_i64))
            .is_some_and(|divisor| !matches!(divisor as i32, 0 | -1))
}
