//! Tests that no integer is divided by zero.

use mlirc_analysis::effects::has_safe_divisor;
use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, IntPredicate};
use mlirc_dialects::index::Index;
use mlirc_dialects::linalg::build_generic;
use mlirc_dialects::tensor::{FromElements, TensorBuild};
use mlirc_dialects::vector::{CombiningKind, MultiReduction, VectorBuild};
use mlirc_ir::{AffineMap, Attr, Builder, Type, Value};

use super::Guard;

pub(super) fn check(guard: &mut Guard<'_>) {
    use Arith::*;
    let (builder, op) = (&mut guard.builder, guard.op);
    let kind = Arith::of(builder, op).or_else(|| Index::of(builder, op)?.arith_twin());
    if !matches!(kind, Some(DivSI | DivUI | RemSI | RemUI | CeilDivSI | CeilDivUI | FloorDivSI))
        || has_safe_divisor(builder, op)
    {
        return;
    }
    let (dividend, divisor) = (builder.operand(op, 0), builder.operand(op, 1));
    let ty = builder.ty(divisor);
    if ty.is_shaped() {
        if !ty.is_unranked() {
            let fails = has_a_zero(builder, divisor);
            guard.fail_if(fails, "divides an element by zero", &[]);
        }
    } else if ty.bits().is_some_and(|bits| bits > 64) {
        let fails = is_zero(builder, divisor);
        guard.fail_if(fails, "divides by zero", &[]);
    } else {
        let (fails, is_signed) = (is_zero(builder, divisor), !matches!(kind, Some(DivUI | RemUI | CeilDivUI)));
        let shown = builder.convert(dividend, Type::i64(), is_signed);
        guard.fail_if(fails, "divides {} by zero", &[shown]);
    }
}

fn is_zero(builder: &mut Builder<'_>, value: Value) -> Value {
    let ty = builder.ty(value);
    let zero = builder.zero(ty);
    builder.cmpi(IntPredicate::Eq, value, zero)
}

fn has_a_zero(builder: &mut Builder<'_>, array: Value) -> Value {
    let (rank, none) = (builder.ty(array).rank(), builder.bool(false));
    if builder.ty(array).is_vector() {
        let (zeros, dims) = (is_zero(builder, array), (0..rank as i64).collect::<Vec<_>>());
        if rank <= 1 {
            return builder.reduction(CombiningKind::Or, zeros, None, false);
        }
        return MultiReduction::build(builder, zeros, none, Type::i1(), CombiningKind::Or.attr(), Attr::i64s(&dims))
            .result(builder);
    }
    let start = FromElements::build(builder, &[none], Type::tensor(&[], Type::i1())).result(builder);
    let maps = vec![AffineMap::identity(rank), AffineMap::projection(rank, [])];
    let search = build_generic(builder, &[array], &[start], maps, &vec![true; rank], |builder, elements| {
        let found = is_zero(builder, elements[0]);
        vec![builder.ori(found, elements[1])]
    });
    let found = builder.result(search);
    builder.tensor_extract(found, &[])
}
