//! Converts what is left of memrefs, `index`, functions, errors and tasks to core IR.
//!
//! This is the only module that knows what a memref is made of.

mod access;
mod arena;
mod buffers;
mod calls;
mod descriptor;
mod dispatch;
mod errors;
mod foreign;
mod printing;
mod runtime;
mod scalars;
mod stack;
mod status;
mod threads;
mod types;
mod views;
mod wrappers;

use std::cell::Cell;

use mlirc_analysis::layout;
use mlirc_dialects::asynchronous::Async;
use mlirc_dialects::eh::Eh;
use mlirc_dialects::func::FuncOp;
use mlirc_dialects::internal::FOREIGN_TENSORS;
use mlirc_dialects::memref::MemRef;
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Builder, Ir, Op, Result, Sources, traits};
use runtime::{Runtime, entry_slot};
pub use status::errors_to_status;
pub use types::{Types, error_struct};

use mlirc_transform::conversion::{Conversion, Outcome, Rewriter, remove_casts};
use mlirc_transform::{Checks, Context};

/// What the patterns for one symbol of the module share.
struct Lowering<'a> {
    types: Types,
    runtime: &'a Runtime,
    sources: &'a Sources,
    bare_ptr: bool,
    tests_descriptors: bool,
    /// If not, the runtime gives a block that is larger by the alignment.
    frees_aligned_blocks: bool,
}

pub fn convert_to_core(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    stack::plan(ir, root, context.target);
    let runtime = Runtime::new(ir, root);
    for symbol in ir.ops(ir.body(root)).collect::<Vec<_>>() {
        let types = Types::new(layout::at_or_above(ir, symbol, context.target));
        let (bare_ptr, tests_descriptors) = (context.options.bare_ptr, context.options.checks != Checks::None);
        let frees_aligned_blocks = !context.target.triple.contains("-windows");
        Lowering {
            types,
            runtime: &runtime,
            sources: context.sources,
            bare_ptr,
            tests_descriptors,
            frees_aligned_blocks,
        }
        .convert(ir, symbol)?;
    }
    ir.functions(root).into_iter().for_each(|function| FOREIGN_TENSORS.remove(ir, function));
    if !context.target.has_heap {
        arena::do_without_runtime(ir, root, &runtime)?;
    }
    let Some(&cast) = remove_casts(ir, root).first() else { return Ok(()) };
    Err(ir.error(cast, format!("cannot turn {:?} into {:?}", ir.types(ir.operands(cast)), ir.result_types(cast))))
}

impl Lowering<'_> {
    fn convert(&self, ir: &mut Ir, symbol: Op) -> Result {
        remove_casts(ir, symbol);
        // The types that become one other type change in place. Only memrefs need bridging casts.
        self.convert_scalars(ir, symbol)?;
        let first_new = ir.op_count();
        let fields = |ty| self.types.fields(ty);
        let casts: Vec<Op> = ir.walk(symbol).into_iter().filter(|&op| Cast::of(ir, op).is_some()).collect();
        for cast in casts {
            let mut rewriter = Rewriter::new(Builder::before(ir, cast), &fields);
            if self.lower_cast(&mut rewriter, cast).is_ok() { rewriter.commit() } else { rewriter.rollback() }
        }
        let is_converted = Cell::new(!ir.has_trait(symbol, traits::FUNCTION));
        let pattern = |rewriter: &mut Rewriter<'_>, op| match op == symbol && !is_converted.replace(true) {
            true => self.lower_function(rewriter, op),
            false => self.lower(rewriter, op),
        };
        let is_legal = |ir: &Ir, op| (op != symbol || is_converted.get()) && is_core(ir, op);
        Conversion::new(&is_legal, &[&pattern]).with_types(&fields).run(ir, symbol)?;
        stack::reuse_slots(ir, symbol, first_new);
        Ok(())
    }

    fn lower(&self, rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
        if let Some(kind) = MemRef::of(rewriter, op) {
            self.lower_memref(rewriter, op, kind)
        } else if let Some(kind) = Eh::of(rewriter, op) {
            self.lower_error(rewriter, op, kind)
        } else if let Some(kind) = Async::of(rewriter, op) {
            self.lower_async(rewriter, op, kind)
        } else if let Some(kind) = mlirc_dialects::vector::Vector::of(rewriter, op) {
            self.lower_vector_access(rewriter, op, kind)
        } else {
            self.lower_flow(rewriter, op)
        }
    }

    fn lower_memref(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: MemRef) -> Outcome {
        use MemRef::*;
        match kind {
            Load | Store | AtomicRmw | CompareExchange | Prefetch => self.lower_access(rewriter, op, kind),
            Alloc | Alloca | Dealloc | CopyOp | Global | GetGlobal => self.lower_buffer(rewriter, op, kind),
            Dim | Rank | ExtractAlignedPointer | ExtractStridedMetadata => self.lower_query(rewriter, op, kind),
            _ => self.lower_view(rewriter, op, kind),
        }
    }
}

fn is_core(ir: &Ir, op: Op) -> bool {
    let has_memref = ir.operands(op).iter().chain(ir.results(op)).any(|&value| ir.ty(value).is_memref());
    match FuncOp::of(ir, op) {
        Some(FuncOp::Constant | FuncOp::CallIndirect) => false,
        _ => !has_memref && matches!(ir.def(op).dialect(), "arith" | "llvm" | "cf" | "func" | "math" | "vector" | "ub"),
    }
}
