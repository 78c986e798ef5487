//! What is known to hold at a place in a function: from earlier tests and assertions, and from the conditions
//! around it. Ops are visited in order, so a fact holds for whatever comes later in or under its block.

use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_ir::{Block, FxHashMap, Ir, Type, Value};

use super::sizes::{Size, Sizes};

/// Only the latest are kept for each value, so that a search takes constant time.
const MOST_FACTS: usize = 8;
const DEEPEST_CONDITION: usize = 8;

/// Its subject is so related to `other`.
#[derive(Clone, Copy)]
struct Fact {
    relation: IntPredicate,
    other: Size,
    block: Block,
}

pub(super) struct Facts {
    pub sizes: Sizes,
    pub index_bits: u32,
    known: FxHashMap<Size, Vec<Fact>>,
}

impl Facts {
    pub fn new(index_bits: u32) -> Facts {
        Facts { sizes: Sizes::default(), index_bits, known: FxHashMap::default() }
    }

    /// The name under which facts about `value` are kept. A cast that keeps the width keeps the number.
    pub fn subject(&mut self, ir: &Ir, mut value: Value) -> Size {
        while let Some(cast) = arith::IndexCast::defining(ir, value)
            && [value, ir.operand(cast.0, 0)].iter().any(|&end| ir.ty(end) == Type::int(self.index_bits))
        {
            value = ir.operand(cast.0, 0);
        }
        self.sizes.of(ir, value.into())
    }

    pub fn record(&mut self, block: Block, a: Size, relation: IntPredicate, b: Size) {
        for (subject, relation, other) in [(a, relation, b), (b, swapped(relation), a)] {
            if !matches!(subject, Size::Static(_)) {
                let facts = self.known.entry(subject).or_default();
                facts.truncate(MOST_FACTS - 1);
                facts.insert(0, Fact { relation, other, block });
            }
        }
    }

    /// Notes that `condition` is true from here on in `block`.
    pub fn assume(&mut self, ir: &Ir, block: Block, condition: Value) {
        let mut pending = vec![(condition, 0)];
        while let Some((condition, depth)) = pending.pop() {
            if let Some(both) = arith::AndI::defining(ir, condition).filter(|_| depth < DEEPEST_CONDITION) {
                pending.extend(ir.operands(both.0).iter().map(|&part| (part, depth + 1)));
            } else if let Some(comparison) = arith::CmpI::defining(ir, condition) {
                let [a, b] = [0, 1].map(|side| self.subject(ir, ir.operand(comparison.0, side)));
                self.record(block, a, IntPredicate::from_attr(comparison.predicate(ir)), b);
            }
        }
    }

    /// What `subject` is known to be related to in `block`.
    pub fn about(&self, ir: &Ir, block: Block, subject: Size) -> Vec<(IntPredicate, Size)> {
        let facts = self.known.get(&subject).into_iter().flatten();
        facts.filter(|fact| dominates(ir, fact.block, block)).map(|fact| (fact.relation, fact.other)).collect()
    }

    pub fn are_equal(&self, ir: &Ir, block: Block, a: Size, b: Size) -> bool {
        let equals = |size| self.about(ir, block, size).contains(&(IntPredicate::Eq, if size == a { b } else { a }));
        a == b || equals(a) || equals(b)
    }
}

/// Sees only nesting, and that a region begins at its entry.
fn dominates(ir: &Ir, earlier: Block, block: Block) -> bool {
    std::iter::successors(Some(block), |&inner| ir.block_of(ir.owner(inner)?))
        .any(|outer| outer == earlier || ir.region_of(outer).and_then(|region| ir.entry(region)) == Some(earlier))
}

fn swapped(relation: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    match relation {
        Eq | Ne => relation,
        Slt => Sgt,
        Sle => Sge,
        Sgt => Slt,
        Sge => Sle,
        Ult => Ugt,
        Ule => Uge,
        Ugt => Ult,
        Uge => Ule,
    }
}
