//! Spells out, for later passes to lower, the atomic updates that LLVM cannot make on every target: those of narrow
//! floats, and IEEE's maximum and minimum.

use mlirc_dialects::memref::{self, AtomicKind};
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Ir, NewOp, Op, Result};
use mlirc_transform::Context;

use super::affine::combining_kind;

pub fn expand_narrow_atomics(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    for op in ir.walk(root) {
        let Some(update) = memref::AtomicRmw::of(ir, op) else { continue };
        let (kind, ty, operands) =
            (AtomicKind::from_attr(update.kind(ir)), ir.ty(ir.result(op)), ir.operands(op).to_vec());
        let is_narrow = ty.is_float() && ty.bits() < Some(32) && !matches!(kind, AtomicKind::Assign);
        if !is_narrow && !matches!(kind, AtomicKind::MaximumF | AtomicKind::MinimumF) {
            continue;
        }
        let b = &mut Builder::before(ir, op);
        let parts = NewOp { regions: vec![b.new_region()], ..NewOp::new(&operands[1..], &[ty]) };
        let generic = b.insert(memref::GenericAtomicRmw::def(), parts);
        b.fill_region(generic, 0, &[ty], |b, old| {
            let new = b.combine(combining_kind(kind), old[0], operands[0]);
            b.insert(memref::AtomicYield::def(), NewOp::new(&[new], &[]));
        });
        let old = b.result(generic);
        b.replace_op(op, &[old]);
    }
    Ok(())
}
