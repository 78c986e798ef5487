//! Attributes that had another name or another kind, or could be left out.

use mlirc_ir::{AffineMap, Attr, DYNAMIC, Ir, Op};

use crate::affine::{self, Affine};
use crate::vector::{Transfer, Vector};

fn rename(ir: &mut Ir, op: Op, old: &'static str, new: &'static str) {
    if let Some(value) = ir.attr(op, old).filter(|_| ir.attr(op, new).is_none()) {
        ir.set_attr(op, old, None);
        ir.set_attr(op, new, value);
    }
}

/// `[1, 2]` becomes `array<i64: 1, 2>`.
fn make_dense(ir: &mut Ir, op: Op, name: &'static str) {
    if let Some(values) = ir.attr(op, name).filter(|attr| attr.as_array().is_some()).and_then(Attr::to_ints) {
        ir.set_attr(op, name, Attr::i64s(&values));
    }
}

pub(super) fn upgrade(ir: &mut Ir, op: Op) {
    if ir.attr(op, "nneg").is_some() && ir.def(op).dialect() == "arith" {
        ir.set_attr(op, "nneg", None);
    }
    if let Some(kind) = Vector::of(ir, op) {
        of_vector(ir, op, kind);
    }
    match Affine::of(ir, op) {
        Some(Affine::For) if ir.attr(op, "lower_bound").is_some() => bounds_by_old_names(ir, affine::For(op)),
        Some(Affine::DelinearizeIndex) if ir.attr(op, "static_basis").is_none() => {
            ir.set_attr(op, "static_basis", Attr::i64s(&vec![DYNAMIC; ir.operands(op).len().saturating_sub(1)]));
        }
        Some(Affine::LinearizeIndex) if ir.attr(op, "disjoint") == Some(Attr::bool(false)) => {
            ir.set_attr(op, "disjoint", None)
        }
        _ => {}
    }
}

fn of_vector(ir: &mut Ir, op: Op, kind: Vector) {
    if let Some(old @ ("maxf" | "minf")) = ir.attr(op, "kind").and_then(|kind| kind.dialect_body("vector.kind")) {
        ir.set_attr(op, "kind", Attr::dialect("vector.kind", if old == "maxf" { "maxnumf" } else { "minnumf" }));
    }
    match kind {
        Vector::Shuffle => make_dense(ir, op, "mask"),
        Vector::ConstantMask => make_dense(ir, op, "mask_dim_sizes"),
        Vector::MultiReduction => make_dense(ir, op, "reduction_dims"),
        Vector::Transpose => {
            rename(ir, op, "transp", "permutation");
            make_dense(ir, op, "permutation");
        }
        Vector::Extract | Vector::Insert => {
            rename(ir, op, "position", "static_position");
            make_dense(ir, op, "static_position");
        }
        Vector::TransferRead | Vector::TransferWrite
            if ir.attr(op, "in_bounds").is_none() && mlirc_ir::verify_entry(ir, op).is_ok() =>
        {
            let flags =
                Transfer::of(ir, op).map(|transfer| Attr::array(transfer.in_bounds.into_iter().map(Attr::bool)));
            ir.set_attr(op, "in_bounds", flags);
        }
        _ => {}
    }
}

/// In release 17 the maps alone told how the operands divide.
fn bounds_by_old_names(ir: &mut Ir, repeat: affine::For) {
    let op = repeat.0;
    rename(ir, op, "lower_bound", "lowerBoundMap");
    rename(ir, op, "upper_bound", "upperBoundMap");
    let [lower, upper] = ["lowerBoundMap", "upperBoundMap"]
        .map(|name| ir.attr(op, name).and_then(Attr::as_map).map_or(0, AffineMap::inputs) as i64);
    ir.set_attr(op, "operandSegmentSizes", Attr::i32s(&[lower, upper, ir.operands(op).len() as i64 - lower - upper]));
}
