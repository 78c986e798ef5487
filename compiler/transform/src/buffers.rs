//! Making and copying the compiler's own buffers.

use mlirc_dialects::Build;
use mlirc_dialects::internal::{OWNED, UNTIL_RETURN};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::{self, MemRefBuild};
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Attr, Builder, DYNAMIC, Mixed, Type, Value};

/// Ends the name of the constant that gives the size of a `NAME_try`'s arena.
pub const ARENA_BYTES_SUFFIX: &str = "_arena_bytes";
/// After a failure an arena holds the message, so none is smaller than this.
pub const ARENA_MESSAGE_BYTES: u64 = 256;

/// Who frees a new buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// The compiler, after its last use.
    Compiler,
    /// The compiler, when the function returns.
    Function,
    User,
}

pub fn allocate(builder: &mut Builder<'_>, ty: Type, sizes: &[Value], owner: Owner) -> Value {
    let buffer = builder.owned_alloc_of(ty, sizes);
    if owner != Owner::Compiler
        && let Some(op) = builder.defining_op(buffer)
    {
        OWNED.remove(builder, op);
        UNTIL_RETURN.mark_if(builder, op, owner == Owner::Function);
    }
    buffer
}

/// A dense copy of `source` in the memory space `space`.
pub fn duplicate(builder: &mut Builder<'_>, source: Value, space: Option<Attr>, owner: Owner) -> Value {
    let ty = builder.ty(source).dense_memref(space);
    let copy = if ty.is_unranked() {
        allocate_unranked(builder, source, ty, owner)
    } else {
        let sizes = Mixed::split(&builder.memref_dims(source)).0;
        allocate(builder, ty, &sizes, owner)
    };
    builder.copy(source, copy);
    copy
}

fn allocate_unranked(builder: &mut Builder<'_>, like: Value, ty: Type, owner: Owner) -> Value {
    let rank = builder.simple(memref::Rank::def(), &[like], Type::index());
    let shape = builder.owned_alloc(&[rank.into()], Type::index());
    let zero = builder.index(0);
    let one = builder.index(1);
    let count = builder.for_loop(zero, rank, one, &[one], |builder, dim, count| {
        let size = builder.simple(memref::Dim::def(), &[like, dim], Type::index());
        builder.store(size, shape, &[dim]);
        vec![builder.muli(count[0], size)]
    });
    let flat = allocate(builder, ty.with_shape(&[DYNAMIC]), &count, owner);
    builder.simple(memref::Reshape::def(), &[flat, shape], ty)
}

/// `buffer` itself if it has the identity layout in the memory space `space`, and else a copy.
pub fn densify(builder: &mut Builder<'_>, buffer: Value, space: Option<Attr>) -> Value {
    let ty = builder.ty(buffer);
    let starts_dense = memref::layouts::is_contiguous(ty) && memref::layouts::strided(ty).1 == 0;
    if ty.memory_space() == space && (ty.layout().is_none() || starts_dense) {
        builder.memref_cast(buffer, ty.dense_memref(space))
    } else {
        duplicate(builder, buffer, space, Owner::Compiler)
    }
}

/// The first pointer from `address` on that is a multiple of `alignment`.
pub fn align_up(builder: &mut Builder<'_>, address: Value, alignment: u64) -> Value {
    let number = builder.ptr_to_int(address, Type::i64());
    let [zero, mask] = [0, alignment as i64 - 1].map(|constant| builder.int(constant, Type::i64()));
    let negated = builder.subi(zero, number);
    let padding = builder.andi(negated, mask);
    builder.gep(address, Type::i8(), &[padding.into()], true)
}
