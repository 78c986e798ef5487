//! How tensors cross calls. A callee borrows its arguments, and may overwrite those that it says it does.

use mlirc_dialects::internal::RETURNS;
use mlirc_ir::{Attr, Ir, Op, traits};

/// Whose memory a tensor lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// No value has reached it so far.
    Unreached,
    /// All of a block that this function owns.
    Fresh,
    /// All of one of the function's arguments.
    Argument(usize),
    Constant,
    /// A slice, the user's memref, or one of several of the above.
    Other,
}

impl Origin {
    pub fn join(self, other: Origin) -> Origin {
        match (self, other) {
            (Origin::Unreached, known) | (known, Origin::Unreached) => known,
            _ if self == other => self,
            _ => Origin::Other,
        }
    }

    pub fn record(ir: &mut Ir, function: Op, origins: &[Origin]) {
        let spell = |origin: &Origin| match *origin {
            Origin::Argument(number) => Attr::i64(number as i64),
            Origin::Constant | Origin::Unreached => Attr::string("constant"),
            Origin::Fresh | Origin::Other => Attr::string("fresh"),
        };
        let all_fresh = origins.iter().all(|&origin| origin == Origin::Fresh);
        if all_fresh {
            RETURNS.remove(ir, function);
        } else {
            RETURNS.set(ir, function, origins.iter().map(spell).collect());
        }
    }

    pub fn recorded(ir: &Ir, function: Op, result: usize) -> Origin {
        match RETURNS.get(ir, function).and_then(|origins| origins.get(result).copied()) {
            Some(origin) if let Some(number) = origin.as_i64() => Origin::Argument(number as usize),
            Some(origin) if origin.as_str() == Some("constant") => Origin::Constant,
            _ => Origin::Fresh,
        }
    }

    pub fn forget(ir: &mut Ir, function: Op) {
        RETURNS.remove(ir, function);
    }
}

pub(super) fn is_return(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, traits::RETURN_LIKE)
        && ir.parent_op(op).is_some_and(|parent| ir.has_trait(parent, traits::FUNCTION))
}
