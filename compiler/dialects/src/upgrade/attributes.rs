//! Attributes that had another name or another kind, or could be left out.

use mlirc_ir::{AffineMap, Attr, AttrKind, Builder, DYNAMIC, Ir, NewOp, Op, Symbols, Type};

use crate::affine::{self, Affine};
use crate::vector::{Transfer, Vector};
use crate::{llvm, tensor};

fn rename(ir: &mut Ir, op: Op, old: &'static str, new: &'static str) {
    if let Some(value) = ir.attr(op, old).filter(|_| ir.attr(op, new).is_none()) {
        ir.set_attr(op, old, None);
        ir.set_attr(op, new, value);
    }
}

fn supply(ir: &mut Ir, op: Op, name: &'static str, default: Attr) {
    ir.set_attr(op, name, ir.attr(op, name).unwrap_or(default));
}

/// Upstream does not compare the static sizes of `output_shape` with the type, which wins.
fn take_sizes_from_type(ir: &mut Ir, op: Op) {
    let (given, shape) = (ir.attr(op, "static_output_shape").map_or(&[][..], Attr::ints), ir.ty(ir.result(op)).shape());
    if given.len() == shape.len() && !given.is_empty() {
        let sizes = given
            .iter()
            .zip(shape)
            .map(|(&given, &size)| if given == DYNAMIC || size == DYNAMIC { given } else { size });
        ir.set_attr(op, "static_output_shape", Attr::i64s(&sizes.collect::<Vec<_>>()));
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
    let def = ir.def(op);
    if def.attrs.iter().any(|attr| attr.name == "op_bundle_sizes") {
        supply(ir, op, "op_bundle_sizes", Attr::i32s(&[]));
    }
    if let Some(ty) = ir.attr(op, "callee_type").filter(|_| def.attr_def("var_callee_type").is_some()) {
        ir.set_attr(op, "callee_type", None);
        if ty.as_type().and_then(llvm::c_signature).is_some_and(|signature| signature.variadic) {
            supply(ir, op, "var_callee_type", ty);
        }
    }
    if def == llvm::GlobalCtors::def() || def == llvm::GlobalDtors::def() {
        let count = ir.attr(op, "priorities").and_then(Attr::as_array).map_or(0, <[Attr]>::len);
        supply(
            ir,
            op,
            "data",
            Attr::array(vec![Attr::new(AttrKind::Dialect { name: "llvm.zero", body: None }); count]),
        );
    } else if def == llvm::Assume::def() && ir.attr(op, "op_bundle_tags").is_some() && !ir.operands(op).is_empty() {
        ir.set_operands(op, &[ir.operand(op, 0)]);
        ir.set_attr(op, "op_bundle_tags", None);
        ir.set_attr(op, "op_bundle_sizes", Attr::i32s(&[]));
    } else if def == llvm::InlineAsm::def() && ir.result_types(op) == [Type::void()] && !ir.is_used(ir.result(op)) {
        let parts = NewOp { attrs: ir.attrs(op).to_vec(), ..NewOp::new(ir.operands(op), &[]) };
        Builder::before(ir, op).insert(def, parts);
        return ir.erase(op);
    } else if def == llvm::Call::def() {
        supply(ir, op, "operandSegmentSizes", Attr::i32s(&[ir.operands(op).len() as i64, 0]));
    } else if def == tensor::ExpandShape::def() && ir.results(op).len() == 1 {
        take_sizes_from_type(ir, op);
    } else if def.name == "linalg.elementwise" {
        let loops = ir.operands(op).last().map_or(0, |&output| ir.ty(output).rank());
        let maps =
            ir.operands(op).iter().map(|&operand| AffineMap::projection(loops, 0..ir.ty(operand).rank().min(loops)));
        supply(ir, op, "indexing_maps", Attr::array(maps.map(Attr::map)));
    }
    match Affine::of(ir, op) {
        Some(Affine::For) if ir.attr(op, "lower_bound").is_some() => bounds_by_old_names(ir, affine::For(op)),
        Some(Affine::DelinearizeIndex) => {
            supply(ir, op, "static_basis", Attr::i64s(&vec![DYNAMIC; ir.operands(op).len().saturating_sub(1)]));
        }
        Some(Affine::LinearizeIndex) if ir.attr(op, "disjoint") == Some(Attr::bool(false)) => {
            ir.set_attr(op, "disjoint", None)
        }
        _ => {}
    }
}

/// A call of a variadic function did not repeat the function's type.
pub(super) fn name_variadic_type(ir: &mut Ir, op: Op, symbols: &Symbols) {
    let callee = ir.def(op).attr_def("var_callee_type").and_then(|_| symbols.resolve(ir, op, ir.attr(op, "callee")?));
    let is_variadic = |ty: &Attr| ty.as_type().and_then(llvm::c_signature).is_some_and(|signature| signature.variadic);
    if let Some(ty) = callee
        .and_then(|callee| {
            ["function_type", "i_func_type", "alias_type"].into_iter().find_map(|key| ir.attr(callee, key))
        })
        .filter(is_variadic)
    {
        supply(ir, op, "var_callee_type", ty);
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
