//! Which iterations of a loop nest touch the same element, and so must keep their order.

mod extract;
mod nest;
mod system;

pub use extract::{Refusal, is_plain_number, position_in_box};
pub use nest::{Access, Array, Expr, Nest, Node, Statement};
pub use system::{Sum, System, Var};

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
    pub fn distance(&self, at_source: &Sum, at_sink: &Sum) -> Sum {
        later(at_sink, &self.sink_loops) - at_source.clone()
    }

    pub fn is_never_negative(&self, distance: &Sum) -> bool {
        self.pairs.implies(distance)
    }

    pub fn is_always_zero(&self, distance: &Sum) -> bool {
        self.pairs.implies(&(distance.clone() * -1)) && self.pairs.implies(distance)
    }

    /// The pairs whose earlier iteration is in `sources` and whose later one is in `sinks`, if there are any.
    pub fn between(&self, sources: &System, sinks: &System) -> Option<Dependence> {
        self.with_pairs(self.pairs.clone().and(sources).and(&sinks.map(|sum| later(sum, &self.sink_loops))))
    }

    /// The pairs at distance zero, if there are any.
    pub fn where_zero(&self, distance: Sum) -> Option<Dependence> {
        self.with_pairs(self.pairs.clone().with_zero(distance))
    }

    fn with_pairs(&self, pairs: System) -> Option<Dependence> {
        (!pairs.is_empty()).then(|| Dependence { pairs, sink_loops: self.sink_loops.clone(), ..*self })
    }
}

fn later(sum: &Sum, loops: &[Var]) -> Sum {
    sum.rename(|var| if loops.contains(&var) { Var(var.0 + LATER) } else { var })
}

/// Every dependence of the nest: one for each two accesses and each loop that can order them.
pub fn dependences(nest: &Nest) -> Vec<Dependence> {
    let mut found = Vec::new();
    for (source, first) in nest.statements.iter().enumerate() {
        for (sink, second) in nest.statements.iter().enumerate() {
            let flows = second.loads().map(|load| (&first.store, load, source != sink || *load != second.store));
            let overwrites = first.accesses().map(|access| (access, &second.store, false));
            let mut conflicts: Vec<_> =
                flows.chain(overwrites).filter(|conflict| conflict.0.array == conflict.1.array).collect();
            // The two halves of an update, and its store, have the same pairs.
            conflicts.sort_by_key(|conflict| !conflict.2);
            for (at, &(earlier, next, feeds_operand)) in conflicts.iter().enumerate() {
                if conflicts[..at].iter().all(|other| (other.0, other.1) != (earlier, next)) {
                    let ordered = ordered_pairs(first, second, earlier, next, source < sink).into_iter();
                    found.extend(ordered.map(|pairs| Dependence {
                        source,
                        sink,
                        feeds_operand,
                        pairs,
                        sink_loops: second.loops.clone(),
                    }));
                }
            }
        }
    }
    found
}

fn ordered_pairs(
    first: &Statement,
    second: &Statement,
    earlier: &Access,
    next: &Access,
    comes_first: bool,
) -> Vec<System> {
    let at_sink = |sum: &Sum| later(sum, &second.loops);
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
