//! Ops whose operands, results or regions have changed.

use mlirc_ir::{Attr, Builder, DYNAMIC, InsertPoint, Ir, Mixed, NewOp, Op, Result, check, verify_entry};

use crate::memref::MemRefBuild;
use crate::tensor::TensorBuild;
use crate::{Build, linalg, memref, scf, tensor, views};

pub(super) fn upgrade(ir: &mut Ir, op: Op) -> Result {
    let def = ir.def(op);
    if def == scf::Parallel::def() {
        gather_reductions(ir, op);
    } else if def == linalg::Map::def() {
        add_output_argument(ir, op);
    } else if def == memref::AssumeAlignment::def() && ir.results(op).is_empty() && ir.operands(op).len() == 1 {
        ir.add_result(op, ir.ty(ir.operand(op, 0)));
    } else if [tensor::ExpandShape::def(), memref::ExpandShape::def()].contains(&def)
        && ir.attr(op, "static_output_shape").is_none()
    {
        return infer_output_shape(ir, op);
    }
    Ok(())
}

/// The body had an `scf.reduce` for each result, anywhere, and ended in `scf.yield`.
fn gather_reductions(ir: &mut Ir, op: Op) {
    let Some(body) = ir.entry(ir.region(op, 0)) else { return };
    let ends = |&inner: &Op| {
        scf::Reduce::of(ir, inner).is_some()
            || (scf::Yield::of(ir, inner).is_some() && ir.operands(inner).is_empty() && ir.next(inner).is_none())
    };
    let old: Vec<Op> = ir.ops(body).filter(ends).collect();
    if old.is_empty() || (old.len() == 1 && scf::Reduce::of(ir, old[0]).is_some()) {
        return;
    }
    let mut merged = NewOp::default();
    for &part in &old {
        merged.operands.extend(ir.operands(part));
        for region in ir.regions(part).to_vec() {
            merged.regions.push(ir.new_region());
            ir.move_blocks(region, merged.regions[merged.regions.len() - 1], None);
        }
    }
    let loc = ir.loc(old[0]);
    Builder::new(ir, InsertPoint::End(body), loc).insert(scf::Reduce::def(), merged);
    old.into_iter().for_each(|part| ir.erase(part));
}

/// The body of `linalg.map` did not take the element of the output.
fn add_output_argument(ir: &mut Ir, op: Op) {
    if let Some((body, &output)) = ir.entry(ir.region(op, 0)).zip(ir.operands(op).last())
        && ir.args(body).len() + 1 == ir.operands(op).len()
    {
        ir.add_arg(body, ir.ty(output).element());
    }
}

/// Each group had at most one dynamic size, which followed from the source.
fn infer_output_shape(ir: &mut Ir, op: Op) -> Result {
    ir.set_attr(op, "static_output_shape", Attr::i64s(&[]));
    verify_entry(ir, op)?;
    let (source, expanded) = (ir.operand(op, 0), ir.ty(ir.result(op)));
    views::verify_reassociation(ir, op, expanded, ir.ty(source))?;
    let mut sizes: Vec<Mixed> = expanded.shape().iter().map(|&size| size.into()).collect();
    let b = &mut Builder::before(ir, op);
    for (dim, group) in
        b.attr(op, "reassociation").map(views::reassociation).unwrap_or_default().into_iter().enumerate()
    {
        let (unknown, known): (Vec<usize>, Vec<usize>) =
            group.into_iter().partition(|&at| expanded.shape()[at] == DYNAMIC);
        check!(b, op, unknown.len() <= 1, "needs an output_shape, since a group has several dynamic sizes");
        if let [at] = unknown[..] {
            let whole = if expanded.is_tensor() { b.tensor_dim(source, dim) } else { b.memref_dim(source, dim) };
            let others = known.into_iter().fold(1i64, |product, at| product.saturating_mul(expanded.shape()[at]));
            let (whole, others) = (b.materialize(whole), b.index(others.max(1)));
            sizes[at] = b.divsi(whole, others).into();
        }
    }
    let (values, statics) = Mixed::split(&sizes);
    ir.set_operand_group(op, 1, &values);
    ir.set_attr(op, "static_output_shape", statics);
    Ok(())
}
