//! Tests that the operands of a structured op have the sizes that its loops need.

use mlirc_analysis::sizes::{Interval, of_expr};
use mlirc_dialects::Build;
use mlirc_dialects::affine::AffineBuild;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{AffineExpr, Mixed, Value};

use super::Guard;
use super::guard::fail_if;

pub(super) fn check(guard: &mut Guard<'_>, nest: &Structured) {
    let sources: Vec<_> = (0..nest.loops()).map(|dim| nest.extent_source(&guard.builder, dim)).collect();
    let extents: Vec<Mixed> = sources.iter().map(|&(operand, dim)| guard.size(operand, dim)).collect();
    for (number, (operand, map)) in nest.operands().zip(&nest.maps).enumerate() {
        for (dim, &index) in map.results.iter().enumerate() {
            let size = guard.size(operand, dim);
            match index.as_dim() {
                Some(own) if size == extents[own] => {}
                Some(own) => {
                    let message = format!(
                        "has the size {{}} in dimension {dim} of operand #{number}, but another operand has {{}} there"
                    );
                    guard.require_equal(size, extents[own], &message);
                }
                None if is_always_inside(guard, index, &extents, size) => {}
                None => window(guard, index, &extents, operand, dim),
            }
        }
    }
}

fn is_always_inside(guard: &mut Guard<'_>, index: AffineExpr, extents: &[Mixed], size: Mixed) -> bool {
    let mut interval = |size: Mixed| {
        let size = guard.traced(size);
        guard.prover().interval(size)
    };
    let counters: Vec<Interval> =
        extents.iter().map(|&extent| Interval::new(0, (interval(extent).high - 1).max(0))).collect();
    let size = interval(size);
    of_expr(index, &counters, &[], guard.facts.index_bits).is_some_and(|reach| reach.low >= 0 && reach.high < size.low)
}

/// A linear index is tested where it is least and greatest, and any other for each value that it takes.
fn window(guard: &mut Guard<'_>, index: AffineExpr, extents: &[Mixed], operand: Value, dim: usize) {
    let runs = guard.none_is_zero(extents);
    if let Some(linear) = index.linear(extents.len(), 0) {
        let first = guard.builder.index(linear.constant);
        guard.require_inside(first, operand, dim, runs);
        let mut ends = [first; 2];
        for (&factor, &extent) in linear.coefficients.iter().zip(extents).filter(|term| *term.0 != 0) {
            let end = &mut ends[usize::from(factor > 0)];
            *end = guard.last_of((*end).into(), extent, factor.into());
            guard.require_inside(*end, operand, dim, runs);
        }
        return;
    }
    let message = guard.message(&format!("is out of bounds: index {{}} in dimension {dim}, whose size is {{}}"));
    let (size, builder) = (guard.size(operand, dim), &mut guard.builder);
    let (size, one) = (builder.materialize(size), builder.index(1));
    let lengths: Vec<Value> = (0..extents.len())
        .map(|own| {
            let extent = builder.materialize(extents[own]);
            if index.uses_dim(own) { extent } else { builder.minsi(extent, one) }
        })
        .collect();
    builder.for_nest(&lengths, |builder, counters| {
        let index = builder.affine_expr(index, counters, &[]);
        let is_outside = builder.cmpi(IntPredicate::Uge, index, size);
        fail_if(builder, is_outside, message, &[index, size]);
    });
}
