//! What is known to hold at a place in a function: from earlier tests and assertions, and from the conditions
//! around it. Ops are visited in order, so a fact holds for whatever comes later in or under its block.

use mlirc_dialects::affine::{Affine, Applied};
use mlirc_dialects::arith::{self, Arith, IntPredicate};
use mlirc_dialects::{cf, eh, scf, tensor};
use mlirc_ir::{Block, FxHashMap, Ir, Op, Type, Value};

use super::polynomial::Polynomial;
use super::trace::{Size, Sizes, assembled_size};

/// Only the latest are kept for each value, so that a search takes constant time.
const MOST_FACTS: usize = 8;
const DEEPEST_CONDITION: usize = 8;
/// The most steps for which a computation, or a chain of equations, is followed.
const DEEPEST_FORMULA: usize = 24;

/// Its subject is so related to `other`.
#[derive(Clone, Copy)]
struct Fact {
    relation: IntPredicate,
    other: Size,
    block: Block,
}

pub struct Facts {
    pub sizes: Sizes,
    pub index_bits: u32,
    known: FxHashMap<Size, Vec<Fact>>,
    /// How each size is computed, which holds everywhere.
    formulas: FxHashMap<Size, Polynomial>,
    /// What a size has been found to equal, and in which block.
    equations: FxHashMap<Size, (Polynomial, Block)>,
}

impl Facts {
    pub fn new(index_bits: u32) -> Facts {
        Facts {
            sizes: Sizes::default(),
            index_bits,
            known: FxHashMap::default(),
            formulas: FxHashMap::default(),
            equations: FxHashMap::default(),
        }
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

    pub fn record(&mut self, ir: &Ir, block: Block, a: Size, relation: IntPredicate, b: Size) {
        if relation == IntPredicate::Eq
            && let Some((size, equal)) = self.difference(ir, block, a, b).and_then(|zero| zero.solve())
        {
            self.equations.insert(size, (equal, block));
        }
        for (subject, relation, other) in [(a, relation, b), (b, swapped(relation), a)] {
            if !matches!(subject, Size::Static(_)) {
                let facts = self.known.entry(subject).or_default();
                facts.truncate(MOST_FACTS - 1);
                facts.insert(0, Fact { relation, other, block });
            }
        }
    }

    /// Learns from an assertion, a test, or the condition of an `scf.if`.
    pub fn learn(&mut self, ir: &Ir, op: Op) {
        let block = ir.block_of(op).expect("the op is in a function");
        if cf::Assert::of(ir, op).is_some() {
            self.assume(ir, block, ir.operand(op, 0), true);
        } else if scf::If::of(ir, op).is_some() {
            if ir.first_op(ir.body(op)).is_some_and(|first| eh::Fail::of(ir, first).is_some()) {
                self.assume(ir, block, ir.operand(op, 0), false);
            } else {
                self.assume(ir, ir.body(op), ir.operand(op, 0), true);
            }
        }
    }

    /// Notes what `condition` is from here on in `block`.
    fn assume(&mut self, ir: &Ir, block: Block, condition: Value, holds: bool) {
        let joint = if holds { Arith::AndI } else { Arith::OrI };
        let mut pending = vec![(condition, 0)];
        while let Some((condition, depth)) = pending.pop() {
            let Some(op) = ir.defining_op(condition) else { continue };
            if Arith::of(ir, op) == Some(joint) && depth < DEEPEST_CONDITION {
                pending.extend(ir.operands(op).iter().map(|&part| (part, depth + 1)));
            } else if let Some(comparison) = arith::CmpI::of(ir, op) {
                let [a, b] = [0, 1].map(|side| self.subject(ir, ir.operand(op, side)));
                let relation = IntPredicate::from_attr(comparison.predicate(ir));
                self.record(ir, block, a, if holds { relation } else { negated(relation) }, b);
            }
        }
    }

    /// Whether `ty` is `index`, or an integer that wraps around as that does.
    pub fn is_size_type(&self, ty: Type) -> bool {
        ty.is_index() || ty == Type::int(self.index_bits)
    }

    /// The normal form of `size` in `block`.
    pub fn polynomial(&mut self, ir: &Ir, block: Block, size: Size) -> Polynomial {
        let mut current = self.formula(ir, size, 0);
        for _ in 0..DEEPEST_FORMULA {
            let equation = |factor| self.equations.get(&factor).filter(|entry| Facts::reaches(ir, entry.1, block));
            if current.factors().all(|factor| equation(factor).is_none()) {
                break;
            }
            match current.substitute(|factor| equation(factor).map_or(factor.into(), |entry| entry.0.clone())) {
                Some(next) => current = next,
                None => break,
            }
        }
        current
    }

    /// The normal form of each size of a ranked array.
    pub fn shape(&mut self, ir: &Ir, block: Block, array: Value) -> Vec<Polynomial> {
        (0..ir.ty(array).rank()).map(|dim| self.polynomial(ir, block, Size::Dim(array, dim))).collect()
    }

    /// `None` also for integers of another width.
    pub(super) fn difference(&mut self, ir: &Ir, block: Block, a: Size, b: Size) -> Option<Polynomial> {
        if [a, b].iter().any(|size| matches!(size, Size::Value(value) if !self.is_size_type(ir.ty(*value)))) {
            return None;
        }
        self.polynomial(ir, block, a).minus(&self.polynomial(ir, block, b))
    }

    fn formula(&mut self, ir: &Ir, size: Size, depth: usize) -> Polynomial {
        let size = self.sizes.trace(ir, size);
        if let Some(known) = self.formulas.get(&size) {
            return known.clone();
        }
        let computed = match size {
            _ if depth == DEEPEST_FORMULA => None,
            Size::Static(_) => None,
            Size::Value(value) => self.computed(ir, value, depth + 1),
            Size::Dim(array, dim) => self.assembled(ir, array, dim, depth + 1),
        };
        self.formulas.entry(size).or_insert(computed.unwrap_or_else(|| size.into())).clone()
    }

    fn assembled(&mut self, ir: &Ir, array: Value, dim: usize, depth: usize) -> Option<Polynomial> {
        if let Some(reshape) = tensor::Reshape::defining(ir, array) {
            let size = *ir.operands(tensor::FromElements::defining(ir, reshape.shape(ir))?.0).get(dim)?;
            return self.is_size_type(ir.ty(size)).then(|| self.formula(ir, Size::Value(size), depth));
        }
        let (parts, is_product) = assembled_size(ir, array, dim)?;
        parts.into_iter().try_fold(Polynomial::constant(is_product.into()), |total, part| {
            let part = self.formula(ir, part, depth);
            if is_product { total.times(&part) } else { total.plus(&part) }
        })
    }

    fn computed(&mut self, ir: &Ir, value: Value, depth: usize) -> Option<Polynomial> {
        let op = ir.defining_op(value)?;
        // A result with overflow flags may be poison where an equal one is not.
        if !ir.operands(op).iter().chain([&value]).all(|&own| self.is_size_type(ir.ty(own)))
            || ir.attr(op, "overflowFlags").is_some()
        {
            return None;
        }
        let mut operand = |position| self.formula(ir, Size::Value(ir.operand(op, position)), depth);
        if Affine::of(ir, op) == Some(Affine::Apply) {
            let map = Applied::of(ir, op)?.map;
            let linear = map.results[0].linear(map.dims, map.symbols)?;
            let start = Polynomial::default().plus(&Polynomial::constant(linear.constant))?;
            return linear.coefficients.iter().enumerate().try_fold(start, |sum, (position, &coefficient)| {
                sum.plus(&operand(position).times(&Polynomial::constant(coefficient))?)
            });
        }
        match Arith::of(ir, op)? {
            Arith::IndexCast | Arith::IndexCastUI => Some(operand(0)),
            Arith::AddI => operand(0).plus(&operand(1)),
            Arith::SubI => operand(0).minus(&operand(1)),
            Arith::MulI => operand(0).times(&operand(1)),
            _ => None,
        }
    }

    /// What `subject` is known to be related to in `block`.
    pub fn about(&self, ir: &Ir, block: Block, subject: Size) -> Vec<(IntPredicate, Size)> {
        let facts = self.known.get(&subject).into_iter().flatten();
        facts.filter(|fact| Facts::reaches(ir, fact.block, block)).map(|fact| (fact.relation, fact.other)).collect()
    }

    pub fn are_equal(&mut self, ir: &Ir, block: Block, a: Size, b: Size) -> bool {
        let equals = |size| self.about(ir, block, size).contains(&(IntPredicate::Eq, if size == a { b } else { a }));
        a == b || equals(a) || equals(b) || self.difference(ir, block, a, b) == Some(Polynomial::default())
    }

    /// Whether what has run in `earlier` has run when `block` does. Sees only nesting, and that a region begins at its entry.
    pub fn reaches(ir: &Ir, earlier: Block, block: Block) -> bool {
        std::iter::successors(Some(block), |&inner| ir.block_of(ir.owner(inner)?))
            .any(|outer| outer == earlier || ir.region_of(outer).and_then(|region| ir.entry(region)) == Some(earlier))
    }
}

pub(super) fn negated(relation: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    match relation {
        Eq => Ne,
        Ne => Eq,
        Slt => Sge,
        Sle => Sgt,
        Sgt => Sle,
        Sge => Slt,
        Ult => Uge,
        Ule => Ugt,
        Ugt => Ule,
        Uge => Ult,
    }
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
