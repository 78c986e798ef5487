//! Turns large strided copies, such as into a padded tensor, into structured ops, which are vectorised and threaded.

use mlirc_analysis::aliases::are_apart;
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::build_generic;
use mlirc_dialects::memref::{CopyOp, layouts};
use mlirc_ir::{AffineMap, Builder, Ir, Op, Result};
use mlirc_transform::Context;

use crate::structure::is_lane_type;

const LEAST_ELEMENTS: i64 = 1024;

pub fn copies_to_kernels(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    for op in ir.walk(root) {
        if CopyOp::of(ir, op).is_none() {
            continue;
        }
        let [source, target] = [0, 1].map(|at| ir.operand(op, at));
        let types = [ir.ty(source), ir.ty(target)];
        let is_large_and_forward = types.iter().all(|ty| {
            ty.element_count().is_some_and(|count| count >= LEAST_ELEMENTS)
                && ty.strides_and_offset().is_some_and(|(strides, _)| strides.iter().all(|&stride| stride > 0))
        });
        if is_large_and_forward
            && is_lane_type(types[0].element())
            && !types.into_iter().all(layouts::is_contiguous)
            && are_apart(ir, source, target)
        {
            let builder = &mut Builder::before(ir, op);
            let rank = types[0].rank();
            let maps = vec![AffineMap::identity(rank); 2];
            let copy = build_generic(builder, &[source], &[target], maps, &vec![false; rank], |_, each| vec![each[0]]);
            DISJOINT.mark(ir, copy);
            ir.erase(op);
        }
    }
    Ok(())
}
