//! Turns constant globals that are read only as tensors into tensor constants, which can be folded and packed.

use mlirc_analysis::linkage::is_private;
use mlirc_dialects::Build;
use mlirc_dialects::bufferization::ToTensor;
use mlirc_dialects::memref::{GetGlobal, Global};
use mlirc_ir::{Attr, Builder, FxHashSet, Ir, Op, Symbols};

/// A global that is still needed as a buffer is left alone, so that no weight is stored twice.
pub(super) fn raise_constants(ir: &mut Ir, root: Op) {
    let symbols = Symbols::new(ir, root);
    let global_of = |op| Some((op, symbols.resolve(ir, op, GetGlobal::of(ir, op)?.name(ir))?));
    let reads: Vec<(Op, Op)> = ir.walk(root).into_iter().filter_map(global_of).collect();
    let is_conversion = |op| ToTensor::of(ir, op).is_some_and(|conversion| conversion.writable(ir).is_none());
    let needs_buffer = |read: &&(Op, Op)| !ir.uses(ir.result(read.0)).iter().all(|slot| is_conversion(slot.op));
    let kept: FxHashSet<Op> = reads.iter().filter(needs_buffer).map(|read| read.1).collect();
    for (read, global) in reads {
        let is_constant = !kept.contains(&global) && is_private(ir, global) && Global(global).constant(ir).is_some();
        let dense = Global(global).initial_value(ir).and_then(Attr::as_dense);
        let Some(dense) = dense.filter(|dense| is_constant && dense.has_data()) else { continue };
        for slot in ir.uses(ir.result(read)).to_vec() {
            let value = Attr::dense(dense.reshaped(ir.ty(ir.result(slot.op))));
            let constant = Builder::before(ir, slot.op).literal(value);
            ir.replace_op(slot.op, &[constant]);
        }
        ir.erase(read);
    }
}
