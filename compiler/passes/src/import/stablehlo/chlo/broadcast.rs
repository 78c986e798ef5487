//! Brings the operands of a `chlo.broadcast_*` op to one shape, by NumPy's rule: a size of 1 is repeated.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::chlo::broadcast_targets;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{AffineExpr, AffineMap, Builder, Mixed, Value};

use super::super::Source;
use super::super::build::{parallel, tabulate};
use crate::import::routines::require_equal;

const ONE: Mixed = Mixed::Static(1);

pub(super) fn operands(builder: &mut Builder<'_>, source: &Source) -> Vec<Value> {
    let targets: Vec<Vec<usize>> =
        (0..source.operands.len()).map(|at| broadcast_targets(builder, source.op, at)).collect();
    let mut sizes = vec![ONE; source.ty(builder).rank()];
    for (&operand, targets) in source.operands.iter().zip(&targets) {
        for (own, &target) in builder.tensor_sizes(operand).into_iter().zip(targets) {
            sizes[target] = match (sizes[target], own) {
                (so_far, ONE) => so_far,
                (ONE, _) | (_, Mixed::Static(_)) => own,
                (so_far @ Mixed::Static(_), _) => so_far,
                (so_far, Mixed::Dynamic(own)) => unless_one(builder, own, so_far),
            };
        }
    }
    let name = builder.name(source.op);
    source
        .operands
        .iter()
        .zip(&targets)
        .map(|(&operand, targets)| expand(builder, name, operand, targets, &sizes))
        .collect()
}

fn is_one(builder: &mut Builder<'_>, size: Value) -> Value {
    let one = builder.index(1);
    builder.cmpi(IntPredicate::Eq, size, one)
}

/// `size`, or `other` if that is 1.
fn unless_one(builder: &mut Builder<'_>, size: Value, other: Mixed) -> Mixed {
    let (is_one, other) = (is_one(builder, size), builder.materialize(other));
    builder.select(is_one, other, size).into()
}

fn expand(builder: &mut Builder<'_>, name: &str, operand: Value, targets: &[usize], sizes: &[Mixed]) -> Value {
    let (ty, own) = (builder.ty(operand), builder.tensor_sizes(operand));
    if ty.has_static_shape() {
        let index = |(&size, &target)| if size == ONE { AffineExpr::constant(0) } else { AffineExpr::dim(target) };
        let map = AffineMap::new(sizes.len(), 0, own.iter().zip(targets).map(index).collect());
        return parallel(builder, &[operand], vec![map], sizes, ty.element(), |_, x| x[0]);
    }
    let mut repeats = Vec::new();
    for (&size, &target) in own.iter().zip(targets) {
        let size = builder.materialize(size);
        let expanded = unless_one(builder, size, sizes[target]);
        require_equal(builder, expanded, sizes[target], &format!("'{name}' cannot broadcast the sizes {{}} and {{}}"));
        repeats.push(is_one(builder, size));
    }
    let zero = builder.index(0);
    tabulate(builder, sizes, ty.with_shape(&Mixed::statics(sizes)), |builder, indices| {
        let index = |(&repeats, &target): (&Value, &usize)| builder.select(repeats, zero, indices[target]);
        let indices: Vec<Value> = repeats.iter().zip(targets).map(index).collect();
        builder.tensor_extract(operand, &indices)
    })
}
