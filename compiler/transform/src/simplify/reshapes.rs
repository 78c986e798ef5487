//! Turns a `tensor.reshape` whose sizes are listed into the merges and splits of dimensions that it makes.
//!
//! ```text
//! tensor.reshape %x([%n, 12, 32]) : ?x384   =>   tensor.expand_shape %x [[0], [1, 2]]
//! ```

use mlirc_analysis::sizes::{Polynomial, Prover, Regrouping, Size};
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::tensor::{FromElements, Reshape, TensorBuild};
use mlirc_ir::{Builder, DYNAMIC, Mixed, Op, Value};

use super::sizes::Numbering;
use crate::sizes::regroup;

/// What can stand for the result of `op`, if that is a reshape which is sure to keep the number of elements.
pub(super) fn simplify(builder: &mut Builder<'_>, numbering: &mut Numbering, op: Op) -> Option<Value> {
    let reshape = Reshape::of(builder, op)?;
    let source = reshape.source(builder);
    let (from, to) = (builder.ty(source), builder.ty(builder.result(op)));
    if from.is_unranked() || to.is_unranked() || from.rank() == 0 || to.rank() == 0 {
        return None;
    }
    let block = builder.point.block(builder);
    let old = numbering.facts.shape(builder, block, source);
    let new = listed_sizes(builder, numbering, reshape.shape(builder))?;
    let statics =
        |sizes: &[Polynomial]| sizes.iter().map(|size| size.as_constant().unwrap_or(DYNAMIC)).collect::<Vec<_>>();
    let is_as_stated = statics(&new).iter().zip(to.shape()).all(|(size, stated)| *stated == DYNAMIC || size == stated);
    let is_plausible = |size: &Polynomial| size.is_of_dims() && size.as_constant().is_none_or(|size| size > 0);
    if !is_as_stated || !old.iter().chain(&new).all(is_plausible) {
        return None;
    }
    let regrouping = Regrouping::of(&old, &new)?;
    let mut sizes = Vec::new();
    for size in &new {
        sizes.push(match size.as_constant() {
            Some(number) => Mixed::Static(number),
            None => numbering.leader(builder, size)?.into(),
        });
    }
    let refined = builder.tensor_cast(source, from.with_shape(&statics(&old)));
    let value = regroup(builder, refined, &regrouping, &sizes);
    Some(builder.tensor_cast(value, to))
}

/// `None` unless they are known not to be negative.
fn listed_sizes(builder: &Builder<'_>, numbering: &mut Numbering, list: Value) -> Option<Vec<Polynomial>> {
    if let Some(dense) = builder.constant(list).and_then(|list| list.as_dense()).filter(|dense| dense.has_data()) {
        let size = |at| Some(Polynomial::constant(i32::try_from(dense.get(at).as_i64()?).ok()?.into()));
        return (0..dense.len()).map(size).collect();
    }
    let block = builder.point.block(builder);
    let mut sizes = Vec::new();
    for &listed in builder.operands(FromElements::defining(builder, list)?.0) {
        let size = numbering.facts.subject(builder, listed);
        let polynomial = numbering.facts.polynomial(builder, block, size);
        let is_natural = polynomial.terms().all(|term| term.1 > 0)
            || Prover::new(builder, &mut numbering.facts, block).decide(size, IntPredicate::Sge, Size::Static(0))
                == Some(true);
        if !is_natural {
            return None;
        }
        sizes.push(polynomial);
    }
    Some(sizes)
}
