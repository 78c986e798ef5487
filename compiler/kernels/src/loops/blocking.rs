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

use mlirc_analysis::dependence::{Dependence, LinearExpr, System, Var};

use super::schedule::{Part, Schedule};
use super::scheduler::{LoopKind, Scheduler, Scope, components_in_order, dim_of};
use crate::cost;

const PURPOSE: &str = "blocked";
const STEPS: std::ops::RangeInclusive<i64> = 12..=48;
/// Sums along rows take longer blocks, so that each row is read in long runs.
const FACTOR_FOR_ROWS: i64 = 8;

/// A part within one block of steps.
struct IndexSplit {
    leading: Vec<Part>,
    trailing: Option<Part>,
}

impl Scheduler<'_> {
    /// `dims` are the steps of the parts, which `scope` allows them to share.
    pub(super) fn block_factorisation(&self, parts: &[Part], dims: &[Var], scope: &Scope) -> Option<Schedule> {
        let position = |statement| dim_of(parts, dims, statement);
        let within_step = scope.within_iteration(&position).dependences;
        let is_sum = |part: &Part, step: Var| part.dims.len() > 1 && !self.statement(part).store.uses(step);
        let sums = || parts.iter().zip(dims).filter(|&(part, &step)| is_sum(part, step));
        let mut length = cost::factorisation_block_steps(self.target).clamp(*STEPS.start(), *STEPS.end());
        let longest = sums().map(|(part, &step)| part.extent(step)).max()?;
        if sums().all(|(part, _)| part.dims.len() == 2) {
            length = (FACTOR_FOR_ROWS * length).min(longest / 8).max(length);
        }
        // The pieces of one statement must not share a loop with each other again.
        let is_plain = within_step.iter().all(|dependence| dependence.source != dependence.sink)
            && components_in_order(parts, &within_step).len() == parts.len();
        if !is_plain || longest < 3 * length {
            return None;
        }
        let kind = LoopKind { step: length, is_parallel: false, purpose: Some(PURPOSE) };
        self.strip_mine(parts, scope, &|part| position(part.statement), kind, |start, parts, scope| {
            let cut = |(part, &step): (&Part, &Var)| match is_sum(part, step) {
                true => IndexSplit::of(part, step, start, length),
                false => IndexSplit { leading: vec![part.clone()], trailing: None },
            };
            let split: Vec<IndexSplit> = parts.iter().zip(dims).map(cut).collect();
            let leading: Vec<Part> = split.iter().flat_map(|split| split.leading.clone()).collect();
            let trailing: Vec<Part> = split.into_iter().filter_map(|split| split.trailing).collect();
            if trailing.is_empty() || leading.is_empty() || !between(scope, &trailing, &leading).is_empty() {
                return None;
            }
            let first = if leading.is_sorted_by(|a, b| a.statement < b.statement) {
                self.distribute(&leading, scope)?
            } else {
                let steps =
                    leading.iter().map(|part| position(part.statement).vars().next()).collect::<Option<Vec<Var>>>()?;
                vec![self.shared_loop(&leading, &steps, scope, |parts, scope| {
                    self.each_alone(&components_in_order(parts, &scope.dependences).concat(), scope)
                })?]
            };
            let mut rest = scope.clone();
            rest.dependences = between(scope, &trailing, &trailing);
            Some([first, self.distribute(&trailing, &rest)?].concat())
        })
    }
}

impl IndexSplit {
    /// The trailing part is where all counters but the `step` are past the block.
    fn of(part: &Part, step: Var, start: Var, length: i64) -> IndexSplit {
        let mut leading = Vec::new();
        let mut trailing = part.domain.clone();
        let end = LinearExpr::from(start) + length;
        for &dim in part.dims.iter().filter(|&&dim| dim != step) {
            let mut inside = trailing.clone().with(end.clone() - dim - 1);
            let begun = LinearExpr::from(dim) - start;
            // Spelled out, the bound shows how short the loop is.
            if inside.implies(&begun) {
                inside = inside.with(begun);
            }
            leading.push(part.within(inside));
            trailing = trailing.with(LinearExpr::from(dim) - end.clone());
        }
        leading.retain(|part| !part.domain.is_empty());
        IndexSplit {
            leading,
            trailing: (!trailing.is_empty()).then(|| part.within(untangled(&trailing, step, &part.dims))),
        }
    }
}

/// Without the bounds that tie `step` to another counter, where the rest imply them.
fn untangled(domain: &System, step: Var, dims: &[Var]) -> System {
    let ties = |expr: &LinearExpr| expr.uses(step) && dims.iter().any(|&dim| dim != step && expr.uses(dim));
    let rest: System = domain.inequalities().iter().filter(|expr| !ties(expr)).cloned().collect();
    domain.inequalities().iter().filter(|expr| !ties(expr) || !rest.implies(expr)).cloned().collect()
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
