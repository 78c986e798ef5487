//! Tells LLVM that the reductions of an `omp.simd` may be regrouped, without which it cannot vectorise a sum of floats.

use mlirc_dialects::arith::Arith;
use mlirc_dialects::llvm::{self, Instruction};
use mlirc_dialects::omp;
use mlirc_ir::{Attr, FxHashSet, Ir, Op, Value};

/// Marks the additions and multiplications that a reduction's variable goes through, and no others.
pub(super) fn relax_reductions(ir: &mut Ir, simd: omp::Simd) {
    let reductions = omp::bindings(ir, simd.0).into_iter().filter(|binding| binding.clause == omp::REDUCTION);
    let variables: Vec<Value> = reductions.map(|binding| binding.argument).collect();
    let mut partials = FxHashSet::default();
    for op in ir.walk(simd.0) {
        let reads_variable = llvm::Load::of(ir, op).is_some_and(|load| variables.contains(&load.address(ir)));
        let takes_partial = ir.operands(op).iter().any(|operand| partials.contains(operand));
        if reads_variable || (takes_partial && allow_reassociation(ir, op)) {
            partials.insert(ir.result(op));
        }
    }
}

/// False if `op` is no step of a reduction.
fn allow_reassociation(ir: &mut Ir, op: Op) -> bool {
    let (key, name) = match (Instruction::of(ir, op), Arith::of(ir, op)) {
        (Some(Instruction::FAdd | Instruction::FSub | Instruction::FMul), _) => ("fastmathFlags", "llvm.fastmath"),
        (_, Some(Arith::AddF | Arith::SubF | Arith::MulF)) => ("fastmath", "arith.fastmath"),
        _ => return false,
    };
    let flags = match ir.attr(op, key).and_then(|flags| flags.dialect_body(name)) {
        None | Some("none") => "reassoc".to_owned(),
        Some(stated) if stated == "fast" || stated.contains("reassoc") => return true,
        Some(stated) => format!("reassoc, {stated}"),
    };
    ir.set_attr(op, key, Attr::dialect(name, &flags));
    true
}
