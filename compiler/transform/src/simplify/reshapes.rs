//! Turns a `tensor.reshape` whose sizes are listed into the merges and splits of dimensions that it makes.
//!
//! ```text
//! tensor.reshape %x([%n, 12, 32]) : ?x384   =>   tensor.expand_shape %x [[0], [1, 2]]
//! ```

use std::ops::Range;

use mlirc_analysis::sizes::{Polynomial, Prover, Size};
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::tensor::{FromElements, Reshape, TensorBuild};
use mlirc_ir::{Builder, DYNAMIC, Mixed, Op, Value};

use super::sizes::Numbering;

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
    let statics = |sizes: &[Polynomial]| sizes.iter().map(|size| size.as_constant().unwrap_or(DYNAMIC)).collect::<Vec<_>>();
    let is_as_stated = statics(&new).iter().zip(to.shape()).all(|(size, stated)| *stated == DYNAMIC || size == stated);
    let is_plausible = |size: &Polynomial| size.is_of_dims() && size.as_constant().is_none_or(|size| size > 0);
    if !is_as_stated || !old.iter().chain(&new).all(is_plausible) {
        return None;
    }
    let groups = common_groups(&old, &new)?;
    let mut sizes = Vec::new();
    for size in &new {
        sizes.push(match size.as_constant() {
            Some(number) => Mixed::Static(number),
            None => numbering.leader(builder, size)?.into(),
        });
    }
    let (merged, split): (Vec<Vec<usize>>, Vec<Vec<usize>>) =
        groups.into_iter().map(|(old, new)| (old.collect(), new.collect())).unzip();
    let mut value = builder.tensor_cast(source, from.with_shape(&statics(&old)));
    if merged.len() < old.len() {
        value = builder.tensor_collapse(value, &merged);
    }
    if split.len() < new.len() {
        value = builder.tensor_expand(value, &split, &sizes);
    }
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
            || Prover::new(builder, &mut numbering.facts, block).decide(size, IntPredicate::Sge, Size::Static(0)) == Some(true);
        if !is_natural {
            return None;
        }
        sizes.push(polynomial);
    }
    Some(sizes)
}

/// Cuts both shapes into the shortest runs of dimensions that have the same products.
fn common_groups(old: &[Polynomial], new: &[Polynomial]) -> Option<Vec<(Range<usize>, Range<usize>)>> {
    let is_unit = |size: &Polynomial| size.as_constant() == Some(1);
    let mut groups = Vec::new();
    let (mut old_start, mut new_start) = (0, 0);
    while old_start < old.len() || new_start < new.len() {
        let mut ends = (old_start + 1..=old.len()).flat_map(|a| (new_start + 1..=new.len()).map(move |b| (a, b)));
        let (old_end, new_end) = ends.find(|&(a, b)| {
            // Units at the end need a group to belong to.
            let are_both_done = a == old.len() && b == new.len();
            let leaves_units = old[a..].iter().all(is_unit) || new[b..].iter().all(is_unit);
            let product = Polynomial::product(&old[old_start..a]);
            (are_both_done || !leaves_units) && product.is_some() && product == Polynomial::product(&new[new_start..b])
        })?;
        groups.push((old_start..old_end, new_start..new_end));
        (old_start, new_start) = (old_end, new_end);
    }
    Some(groups)
}
