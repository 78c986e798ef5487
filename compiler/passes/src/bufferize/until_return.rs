//! Frees the buffers that last until their function returns. Each call keeps them in a linked list.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::internal::{AllocationOf, BufferAt, UNTIL_RETURN};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::{self, MemRefBuild};
use mlirc_ir::{Builder, InsertPoint, Ir, Op, Type, Value};

/// The next node, and the allocation to free.
fn node_type() -> Type {
    Type::memref(&[2], Type::ptr())
}

pub(super) fn free_on_return(ir: &mut Ir, function: Op, ops: &[Op]) {
    let allocs: Vec<Op> = ops.iter().copied().filter(|&op| UNTIL_RETURN.is_on(ir, op)).collect();
    if allocs.is_empty() {
        return;
    }
    let start = InsertPoint::start(ir, ir.body(function));
    let loc = ir.loc(function);
    let mut builder = Builder::new(ir, start, loc);
    let head = builder.alloca(&[], Type::ptr());
    let null = builder.llvm_zero(Type::ptr());
    builder.store(null, head, &[]);
    for alloc in allocs {
        UNTIL_RETURN.remove(ir, alloc);
        let buffer = ir.result(alloc);
        let mut builder = Builder::after(ir, alloc);
        let node = memref::Alloc::build(&mut builder, &[], &[], node_type(), None).result(&builder);
        let fields = [builder.load(head, &[]), builder.simple(AllocationOf::def(), &[buffer], Type::ptr())];
        for (at, field) in (0..).zip(fields) {
            let at = builder.index(at);
            builder.store(field, node, &[at]);
        }
        let address = builder.simple(AllocationOf::def(), &[node], Type::ptr());
        builder.store(address, head, &[]);
    }
    let ends: Vec<Op> = ir.blocks(ir.region(function, 0)).map(|block| ir.terminator(block)).collect();
    for exit in ends {
        if ir.successors(exit).is_empty() {
            free_list(ir, exit, head);
        }
    }
}

fn free_list(ir: &mut Ir, exit: Op, head: Value) {
    let region = ir.parent_region(exit).expect("a region");
    let test = ir.add_block(region, &[Type::ptr()]);
    let body = ir.add_block(region, &[]);
    let done = ir.add_block(region, &[]);
    let address = ir.args(test)[0];
    let mut builder = Builder::before(ir, exit);
    let first = builder.load(head, &[]);
    builder.br(test, &[first]);
    builder.move_op(exit, InsertPoint::End(done));

    builder.point = InsertPoint::End(test);
    let null = builder.llvm_zero(Type::ptr());
    let is_end = builder.llvm_icmp(IntPredicate::Eq, address, null);
    builder.cond_br(is_end, (done, &[]), (body, &[]));

    builder.point = InsertPoint::End(body);
    let node = builder.simple(BufferAt::def(), &[address], node_type());
    let [next, allocation] = [0, 1].map(|at| {
        let at = builder.index(at);
        builder.load(node, &[at])
    });
    let buffer = builder.simple(BufferAt::def(), &[allocation], Type::memref(&[], Type::i8()));
    memref::Dealloc::build(&mut builder, buffer);
    memref::Dealloc::build(&mut builder, node);
    builder.br(test, &[next]);
}
