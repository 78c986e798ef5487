//! Dependence analysis in the polyhedral model: which iterations of an affine loop nest touch the same element, and so must
//! keep their order.
//!
//! ```text
//! for i in 1..n { a[i] = a[i - 1] }   =>   { (i, i') : 1 <= i, i' < n, i' = i + 1 }
//! ```
//!
//! A dependence is a system of inequalities over the counters of both iterations and the nest's parameters.

mod extract;
mod nest;
mod system;

pub use extract::{Refusal, is_plain_number, position_in_box};
pub use nest::{Access, AffineNest, Array, Expr, Node, Statement};
pub use system::{LinearExpr, System, Var};

/// Added to a counter to name its value in the later of two iterations.
const LATER: u32 = 1 << 20;

/// Pairs of an iteration of `source` and a later one of `sink` that touch one element, at least one of
/// them to write it.
#[derive(Clone, Debug)]
pub struct Dependence {
    pub source: usize,
    pub sink: usize,
    /// The sink reads what the source wrote, and not as the element that it updates itself.
    pub feeds_operand: bool,
    pairs: System,
    sink_loops: Vec<Var>,
}

impl Dependence {
    /// How far `at_sink` in the later iteration is ahead of `at_source` in the earlier.
    pub fn distance(&self, at_source: &LinearExpr, at_sink: &LinearExpr) -> LinearExpr {
        later(at_sink, &self.sink_loops) - at_source.clone()
    }

    pub fn is_never_negative(&self, distance: &LinearExpr) -> bool {
        self.pairs.implies(distance)
    }

    pub fn is_always_zero(&self, distance: &LinearExpr) -> bool {
        self.pairs.implies(&(distance.clone() * -1)) && self.pairs.implies(distance)
    }

    /// The pairs whose earlier iteration is in `sources` and whose later one is in `sinks`, if there are any.
    pub fn between(&self, sources: &System, sinks: &System) -> Option<Dependence> {
        self.with_pairs(self.pairs.clone().and(sources).and(&sinks.map(|expr| later(expr, &self.sink_loops))))
    }

    /// The pairs at distance zero, if there are any.
    pub fn where_zero(&self, distance: LinearExpr) -> Option<Dependence> {
        self.with_pairs(self.pairs.clone().with_zero(distance))
    }

    fn with_pairs(&self, pairs: System) -> Option<Dependence> {
        (!pairs.is_empty()).then(|| Dependence { pairs, sink_loops: self.sink_loops.clone(), ..*self })
    }
}

fn later(expr: &LinearExpr, loops: &[Var]) -> LinearExpr {
    expr.rename(|var| if loops.contains(&var) { Var(var.0 + LATER) } else { var })
}

/// Two accesses, of which at least one is a store.
struct Conflict<'a> {
    earlier: &'a Access,
    later: &'a Access,
    feeds_operand: bool,
}

/// Every dependence of the nest: one for each two accesses and each loop that can order them.
pub fn dependences(nest: &AffineNest) -> Vec<Dependence> {
    let mut found = Vec::new();
    for (source, first) in nest.statements.iter().enumerate() {
        for (sink, second) in nest.statements.iter().enumerate() {
            let flows = second.loads().map(|load| Conflict {
                earlier: &first.store,
                later: load,
                feeds_operand: source != sink || *load != second.store,
            });
            let overwrites =
                first.accesses().map(|access| Conflict { earlier: access, later: &second.store, feeds_operand: false });
            let mut conflicts: Vec<Conflict<'_>> =
                flows.chain(overwrites).filter(|conflict| conflict.earlier.array == conflict.later.array).collect();
            // The two halves of an update, and its store, have the same pairs. One that feeds an operand stands for all.
            conflicts.sort_by_key(|conflict| !conflict.feeds_operand);
            for (at, &Conflict { earlier, later, feeds_operand }) in conflicts.iter().enumerate() {
                if conflicts[..at].iter().any(|other| other.earlier == earlier && other.later == later) {
                    continue;
                }
                for pairs in ordered_pairs(first, second, earlier, later, source < sink) {
                    found.push(Dependence { source, sink, feeds_operand, pairs, sink_loops: second.loops.clone() });
                }
            }
        }
    }
    found
}

/// The dependence polyhedra: one for each common loop that may carry it, and a loop-independent one if `comes_first`.
fn ordered_pairs(
    first: &Statement,
    second: &Statement,
    earlier: &Access,
    next: &Access,
    comes_first: bool,
) -> Vec<System> {
    let at_sink = |expr: &LinearExpr| later(expr, &second.loops);
    let both = first.domain.clone().and(&second.domain.map(at_sink));
    let mut pairs = earlier
        .subscripts
        .iter()
        .zip(&next.subscripts)
        .fold(both, |pairs, (a, b)| pairs.with_zero(at_sink(b) - a.clone()));
    let mut found = Vec::new();
    for &var in first.loops.iter().take_while(|var| second.loops.contains(var)) {
        let distance = at_sink(&var.into()) - var;
        found.push(pairs.clone().with(distance.clone() - 1));
        pairs = pairs.with_zero(distance);
    }
    found.extend(comes_first.then_some(pairs));
    found.retain(|pairs| !pairs.is_empty());
    found
}
