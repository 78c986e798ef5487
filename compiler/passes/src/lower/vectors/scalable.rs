//! Gives scalable vectors a fixed length: `vscale` is 1 on every target.

use mlirc_dialects::Build;
use mlirc_dialects::vector::{self, Vector};
use mlirc_ir::{Attr, Builder, Ir, Op, Result, Type};
use mlirc_transform::Context;

use crate::lower::retype::retype;

pub fn fix_vscale(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    retype(ir, root, &|ty| if ty.is_vector() { Type::vector(ty.shape(), ty.element()) } else { ty });
    for op in ir.walk(root) {
        let Some(kind @ (Vector::VScale | Vector::ScalableExtract | Vector::ScalableInsert)) = Vector::of(ir, op)
        else {
            continue;
        };
        let ty = ir.ty(ir.result(op));
        let operands = ir.operands(op).to_vec();
        let start = ir.attr(op, "pos").and_then(Attr::as_i64).unwrap_or(0);
        let one = |value| Attr::array([Attr::i64(value)]);
        let b = &mut Builder::before(ir, op);
        let new = match kind {
            Vector::VScale => b.index(1),
            Vector::ScalableExtract => {
                vector::ExtractStridedSlice::build(b, operands[0], ty, one(start), one(ty.shape()[0]), one(1)).result(b)
            }
            _ => vector::InsertStridedSlice::build(b, operands[0], operands[1], ty, one(start), one(1)).result(b),
        };
        let verify = b.defining_op(new).and_then(|made| Some((made, b.def(made).verify?)));
        if verify.is_some_and(|(made, verify)| verify(b, made).is_err()) {
            return Err(b.error(op, "reaches past the end of its scalable vector, since vscale is 1"));
        }
        b.replace_op(op, &[new]);
    }
    Ok(())
}
