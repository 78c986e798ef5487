//! The ops with which upstream's deallocation leaves a program: `bufferization.clone` and `dealloc`.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::bufferization::{CloneBuffer, Dealloc};
use mlirc_dialects::internal::AllocationOf;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::{self, MemRefBuild};
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::buffers::{Owner, duplicate};

/// `None` if no new buffer can have the result's layout.
pub(super) fn clone(builder: &mut Builder<'_>, clone: CloneBuffer) -> Option<Value> {
    let ty = builder.ty(clone.result(builder));
    if ty.layout().is_some() && !memref::layouts::can_cast(ty.with_shape(ty.shape()), ty) {
        return None;
    }
    let copy = duplicate(builder, clone.input(builder), ty.memory_space(), Owner::User);
    Some(builder.memref_cast(copy, ty))
}

pub(super) fn dealloc(builder: &mut Builder<'_>, dealloc: Dealloc) -> Vec<Value> {
    let buffers = dealloc.buffers(builder);
    let conditions = dealloc.conditions(builder);
    // A view may begin elsewhere, but it keeps the pointer that would be freed.
    let [addresses, retained] = [buffers.clone(), dealloc.retained(builder)].map(|list| -> Vec<Value> {
        list.into_iter().map(|buffer| builder.simple(AllocationOf::def(), &[buffer], Type::ptr())).collect()
    });
    // Whether one of the first `count` buffers is at `address` and is to be freed.
    let is_owned = |builder: &mut Builder<'_>, address: Value, count: usize| {
        addresses[..count].iter().zip(&conditions).fold(builder.bool(false), |any, (&other, &condition)| {
            let is_same = builder.llvm_icmp(IntPredicate::Eq, address, other);
            let owns = builder.andi(is_same, condition);
            builder.ori(any, owns)
        })
    };
    for (number, &buffer) in buffers.iter().enumerate() {
        let is_kept = retained.iter().fold(is_owned(builder, addresses[number], number), |any, &other| {
            let is_same = builder.llvm_icmp(IntPredicate::Eq, addresses[number], other);
            builder.ori(any, is_same)
        });
        let never = builder.bool(false);
        let frees = builder.select(is_kept, never, conditions[number]);
        builder.if_then(frees, |builder| _ = memref::Dealloc::build(builder, buffer));
    }
    retained.iter().map(|&address| is_owned(builder, address, buffers.len())).collect()
}
