//! What a buffer is a part of. These answers need no graph, so a pass may ask for them while it changes the IR.

use mlirc_dialects::func::Func;
use mlirc_dialects::llvm;
use mlirc_dialects::memref::{GetGlobal, MemRef};
use mlirc_ir::{Attr, Ir, Value, ValueDef};

use crate::buffers::{is_parameter, viewed_root};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Object {
    /// Memory that the function itself takes, on the heap or the stack.
    Allocation,
    Parameter {
        is_noalias: bool,
    },
    Global(Attr),
    Unknown,
}

impl Object {
    /// `root` is not a view.
    pub fn of(ir: &Ir, root: Value) -> Object {
        match ir.value_def(root) {
            ValueDef::Result(op, _) => match MemRef::of(ir, op) {
                Some(MemRef::Alloc | MemRef::Alloca) => Object::Allocation,
                Some(MemRef::GetGlobal) => Object::Global(GetGlobal(op).name(ir)),
                _ if llvm::Alloca::of(ir, op).is_some() => Object::Allocation,
                _ => Object::Unknown,
            },
            ValueDef::Argument(block, number) if is_parameter(ir, root) => {
                let function = ir.owner(block).and_then(|owner| Func::of(ir, owner));
                let mark = function.and_then(|function| function.argument_attr(ir, number, "llvm.noalias"));
                Object::Parameter { is_noalias: mark.is_some() }
            }
            _ => Object::Unknown,
        }
    }
}

/// The buffer that `memref` is a view of, if no other such buffer overlaps it.
pub fn distinct_object(ir: &Ir, memref: Value) -> Option<Value> {
    let root = viewed_root(ir, memref);
    matches!(Object::of(ir, root), Object::Allocation | Object::Parameter { is_noalias: true }).then_some(root)
}

/// Whether two memrefs surely do not overlap, whatever the function's caller has passed.
pub fn are_apart(ir: &Ir, a: Value, b: Value) -> bool {
    let (a, b) = (viewed_root(ir, a), viewed_root(ir, b));
    match (Object::of(ir, a), Object::of(ir, b)) {
        (Object::Unknown, _) | (_, Object::Unknown) => false,
        (Object::Allocation, _) | (_, Object::Allocation) => a != b,
        (Object::Parameter { is_noalias: true }, Object::Parameter { is_noalias: true }) => a != b,
        _ => false,
    }
}
