//! Takes the temporaries of dynamic size from the blocks that the runtime keeps between calls. From the heap they would
//! often be fresh pages, which each call had to fault in.
//!
//! ```text
//! %b = memref.alloc(%n)   =>   %p = call @__mlirc_workspace_acquire_dynamic(%n * 4); %b = the memref at %p
//! memref.dealloc %b            call @__mlirc_workspace_release(%p)
//! ```

use mlirc_dialects::Build;
use mlirc_dialects::internal::BufferAt;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::{self, MemRefBuild};
use mlirc_ir::{Builder, DYNAMIC, Ir, Mixed, Op, Type};
use mlirc_transform::index::saturating_product;

use super::workspace::{ACQUIRE_DYNAMIC, RELEASE};

/// `alloc` has the identity layout, and its deallocations are in place. `index` has 64 bits.
pub(super) fn take_from_pool(ir: &mut Ir, alloc: Op, element_bytes: u64) {
    let buffer = ir.result(alloc);
    let ty = ir.ty(buffer);
    let sizes = Mixed::merge(ty.shape(), ir.operand_group(alloc, 0));
    let builder = &mut Builder::before(ir, alloc);
    let mut strides = vec![Mixed::Static(1); ty.rank()];
    let mut count = builder.index(1);
    for dim in (0..ty.rank()).rev() {
        let is_static = !ty.shape()[dim + 1..].contains(&DYNAMIC);
        strides[dim] = builder.constant_int(count).filter(|_| is_static).map_or(count.into(), Mixed::Static);
        let size = builder.materialize(sizes[dim]);
        count = saturating_product(builder, count, size, 64);
    }
    let element_bytes = builder.index(element_bytes as i64);
    let bytes = saturating_product(builder, count, element_bytes, 64);
    let bytes = builder.convert(bytes, Type::i64(), true);
    let block = builder.llvm_call(ACQUIRE_DYNAMIC, &[bytes], Some(Type::ptr())).expect("a result");
    let first = builder.simple(BufferAt::def(), &[block], ty.with_shape(&[]));
    let strided = builder.reinterpret_cast(first, 0.into(), &sizes, &strides);
    let pooled = builder.memref_cast(strided, ty);
    let users: Vec<Op> = ir.uses(buffer).iter().map(|slot| slot.op).collect();
    for user in users {
        if memref::Dealloc::of(ir, user).is_some() {
            Builder::before(ir, user).llvm_call(RELEASE, &[block], None);
            ir.erase(user);
        }
    }
    ir.replace_op(alloc, &[pooled]);
}
