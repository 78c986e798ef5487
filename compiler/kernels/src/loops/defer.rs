//! Right-looking blocking of a factorisation or a substitution, by strip-mining and index-set splitting.
//!
//! ```text
//! for k                              for k0 step B
//!   for i > k, j > k           =>      for k in k0..k0+B: the updates where i or j < k0+B
//!     a[i,j] -= a[i,k] * a[k,j]        for i, j >= k0+B, k in k0..k0+B: a[i,j] -= a[i,k] * a[k,j]
//! ```
//!
//! Updates to the trailing submatrix are deferred and applied as one matrix product. Each element still gets its updates in
//! the source's order.

use mlirc_analysis::dependence::{Dependence, Sum, System, Var};

use super::plan::{Part, Plan};
use super::schedule::{Scheduler, Scope, Shape, cycles_in_order, dim_of};
use crate::cost;

const PURPOSE: &str = "blocked";
const STEPS: std::ops::RangeInclusive<i64> = 12..=48;
/// Sums along rows take longer blocks, so that each row is read in long runs.
const FACTOR_FOR_ROWS: i64 = 8;

/// A part within one block of steps.
struct Halves {
    near: Vec<Part>,
    far: Option<Part>,
}

impl Scheduler<'_> {
    /// `dims` are the steps of the parts, which `scope` allows them to share.
    pub(super) fn defer(&self, parts: &[Part], dims: &[Var], scope: &Scope) -> Option<Plan> {
        let position = |statement| dim_of(parts, dims, statement);
        let within_step = scope.at_one(&position).dependences;
        let is_sum = |part: &Part, step: Var| part.dims.len() > 1 && !self.statement(part).store.uses(step);
        let sums = || parts.iter().zip(dims).filter(|&(part, &step)| is_sum(part, step));
        let mut length = cost::factorisation_block_steps(self.target).clamp(*STEPS.start(), *STEPS.end());
        let longest = sums().map(|(part, &step)| part.extent(step)).max()?;
        if sums().all(|(part, _)| part.dims.len() == 2) {
            length = (FACTOR_FOR_ROWS * length).min(longest / 8).max(length);
        }
        // The pieces of one statement must not share a loop with each other again.
        let is_plain = within_step.iter().all(|dependence| dependence.source != dependence.sink)
            && cycles_in_order(parts, &within_step).len() == parts.len();
        if !is_plain || longest < 3 * length {
            return None;
        }
        let shape = Shape { step: length, is_parallel: false, purpose: Some(PURPOSE) };
        self.strip(parts, scope, &|part| position(part.statement), shape, |start, parts, scope| {
            let cut = |(part, &step): (&Part, &Var)| match is_sum(part, step) {
                true => Halves::of(part, step, start, length),
                false => Halves { near: vec![part.clone()], far: None },
            };
            let halves: Vec<Halves> = parts.iter().zip(dims).map(cut).collect();
            let near: Vec<Part> = halves.iter().flat_map(|halves| halves.near.clone()).collect();
            let far: Vec<Part> = halves.into_iter().filter_map(|halves| halves.far).collect();
            if far.is_empty() || near.is_empty() || !between(scope, &far, &near).is_empty() {
                return None;
            }
            let first = if near.is_sorted_by(|a, b| a.statement < b.statement) {
                self.sequence(&near, scope)?
            } else {
                let steps =
                    near.iter().map(|part| position(part.statement).vars().next()).collect::<Option<Vec<Var>>>()?;
                vec![self.share(&near, &steps, scope, |parts, scope| {
                    self.each_alone(&cycles_in_order(parts, &scope.dependences).concat(), scope)
                })?]
            };
            let mut rest = scope.clone();
            rest.dependences = between(scope, &far, &far);
            Some([first, self.sequence(&far, &rest)?].concat())
        })
    }
}

impl Halves {
    /// Far is where all counters but the `step` are past the block.
    fn of(part: &Part, step: Var, start: Var, length: i64) -> Halves {
        let mut near = Vec::new();
        let mut far = part.domain.clone();
        let end = Sum::from(start) + length;
        for &dim in part.dims.iter().filter(|&&dim| dim != step) {
            let mut inside = far.clone().with(end.clone() - dim - 1);
            let begun = Sum::from(dim) - start;
            // Spelled out, the bound shows how short the loop is.
            if inside.implies(&begun) {
                inside = inside.with(begun);
            }
            near.push(part.within(inside));
            far = far.with(Sum::from(dim) - end.clone());
        }
        near.retain(|part| !part.domain.is_empty());
        Halves { near, far: (!far.is_empty()).then(|| part.within(untangled(&far, step, &part.dims))) }
    }
}

/// Without the bounds that tie `step` to another counter, where the rest imply them.
fn untangled(domain: &System, step: Var, dims: &[Var]) -> System {
    let ties = |sum: &Sum| sum.uses(step) && dims.iter().any(|&dim| dim != step && sum.uses(dim));
    let rest: System = domain.inequalities().iter().filter(|sum| !ties(sum)).cloned().collect();
    domain.inequalities().iter().filter(|sum| !ties(sum) || !rest.implies(sum)).cloned().collect()
}

/// The dependences that lead from one of `sources` to one of `sinks`.
fn between(scope: &Scope, sources: &[Part], sinks: &[Part]) -> Vec<Dependence> {
    let mut found = Vec::new();
    for dependence in &scope.dependences {
        for source in sources.iter().filter(|part| part.statement == dependence.source) {
            let sinks = sinks.iter().filter(|part| part.statement == dependence.sink);
            found.extend(sinks.filter_map(|sink| dependence.between(&source.domain, &sink.domain)));
        }
    }
    found
}
