//! Value numbering for dynamic sizes: gives each class of equal sizes one value, and folds what follows from that.
//!
//! ```text
//! %n = tensor.dim %x, 0                          %n = tensor.dim %x, 0
//! %m = tensor.dim (exp %x), 0              =>
//! cf.assert (%m == %n)
//! tensor.empty(select(%m < 0, 1, %m))            tensor.empty(%n)
//! ```
//!
//! That value is computed as early as it can be, from the arrays that first had those sizes. So no later pass finds a
//! result measured, or a size that is not ready.

use mlirc_analysis::layout;
use mlirc_analysis::sizes::{Facts, Polynomial, Prover, Size};
use mlirc_dialects::arith::{self, Arith, IntPredicate};
use mlirc_dialects::fold::fold;
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, cf, tensor};
use mlirc_ir::{
    Block, Builder, Dominance, Folded, FxHashMap, FxHashSet, InsertPoint, Ir, Mixed, Op, OpDef, Target, Type, Value,
    traits,
};

use super::{cse, dce, fold_ops, reshapes};
use crate::sizes::measure;

/// Erases no op that could fail a check, so it may run before those are added.
pub fn fold_sizes(ir: &mut Ir, root: Op, target: &Target) {
    for function in ir.functions(root) {
        fold_function(ir, function, target);
    }
}

/// The same in one function, which is then cleaned up.
pub fn unify_sizes(ir: &mut Ir, function: Op, target: &Target) {
    if fold_function(ir, function, target) {
        fold_ops(ir, function, target);
        cse(ir, function);
        dce(ir, function);
    }
}

/// Returns whether the function is one with dynamic sizes.
fn fold_function(ir: &mut Ir, function: Op, target: &Target) -> bool {
    let ops = ir.walk(function).split_off(1);
    let is_dynamic = |&value: &Value| ir.ty(value).is_tensor() && !ir.ty(value).has_static_shape();
    let has_dynamic_sizes =
        ops.iter().any(|&op| ir.operands(op).iter().any(is_dynamic) || tensor::Reshape::of(ir, op).is_some());
    // These restrict where the values that they use may be defined.
    let is_particular = |&op: &Op| ir.has_trait(op, traits::ISOLATED | traits::GRAPH | traits::UNREGISTERED);
    if !has_dynamic_sizes || ops.iter().any(is_particular) {
        return false;
    }
    let mut numbering = Numbering {
        facts: Facts::new(layout::index_bits(ir, function, target)),
        dominance: Dominance::default(),
        start: ir.body(function),
        leaders: FxHashMap::default(),
        counts: FxHashMap::default(),
        shapes: FxHashSet::default(),
        needless: Vec::new(),
    };
    for argument in ir.args(numbering.start).to_vec() {
        numbering.note_count(ir, numbering.start, argument);
    }
    for op in ops {
        numbering.visit(&mut Builder::before(ir, op), op);
    }
    for (op, simpler) in numbering.needless.into_iter().rev() {
        // A size that was traced to the op before its turn may have been measured on it since.
        if let Some(simpler) = simpler {
            ir.replace_uses(ir.result(op), simpler);
        }
        ir.erase(op);
    }
    true
}

pub(super) struct Numbering {
    pub facts: Facts,
    dominance: Dominance,
    /// The function's entry.
    start: Block,
    /// The one `index` value of each size.
    leaders: FxHashMap<Polynomial, Value>,
    /// The products of neighbouring dimensions of tensors, which cannot overflow, each with a block that has such a tensor.
    counts: FxHashMap<Polynomial, Block>,
    /// The shapes that have been counted.
    shapes: FxHashSet<(Vec<Polynomial>, Block)>,
    /// They stay to the end, since the facts may name their results. Each has what replaces its result.
    needless: Vec<(Op, Option<Value>)>,
}

impl Numbering {
    fn visit(&mut self, builder: &mut Builder<'_>, op: Op) {
        let block = builder.point.block(builder);
        if cf::Assert::of(builder, op).is_some()
            && builder.constant_int(builder.operand(op, 0)).is_some_and(|holds| holds != 0)
        {
            return self.needless.push((op, None));
        }
        self.facts.learn(builder, op);
        for result in builder.results(op).to_vec() {
            self.note_count(builder, block, result);
        }
        let &[result] = builder.results(op) else { return };
        let ty = builder.ty(result);
        if ty.is_tensor() && builder.def(op).dialect() == "tensor" {
            self.renumber_operands(builder, op);
            if let Some(simpler) = reshapes::simplify(builder, self, op).or_else(|| self.whole_slice(builder, op)) {
                builder.replace_uses(result, simpler);
                self.needless.push((op, Some(simpler)));
            }
        } else if ty.is_int_or_index()
            && let Some(simpler) = self.simplify_integer(builder, op).filter(|&simpler| simpler != result)
        {
            builder.replace_uses(result, simpler);
        }
    }

    fn note_count(&mut self, ir: &Ir, block: Block, value: Value) {
        let ty = ir.ty(value);
        if !ty.is_tensor() || ty.is_unranked() || ty.has_static_shape() {
            return;
        }
        let shape = self.facts.shape(ir, block, value);
        if !self.shapes.insert((shape.clone(), block)) {
            return;
        }
        for start in 0..shape.len() {
            let mut count = Polynomial::constant(1);
            for size in &shape[start..] {
                let Some(product) = count.times(size).filter(Polynomial::is_of_dims) else { break };
                count = product;
                if !self.is_count(ir, block, &count) {
                    self.counts.insert(count.clone(), block);
                }
            }
        }
    }

    fn is_count(&self, ir: &Ir, block: Block, number: &Polynomial) -> bool {
        self.counts.get(number).is_some_and(|&earlier| Facts::reaches(ir, earlier, block))
    }

    pub fn polynomial(&mut self, builder: &Builder<'_>, size: Mixed) -> Polynomial {
        let size = self.facts.sizes.of(builder, size);
        self.facts.polynomial(builder, builder.point.block(builder), size)
    }

    /// An equation may have been learnt since the operands were computed.
    fn renumber_operands(&mut self, builder: &mut Builder<'_>, op: Op) {
        for (at, operand) in builder.operands(op).to_vec().into_iter().enumerate() {
            if builder.ty(operand).is_index()
                && let Some(leader) = self.renumbered(builder, operand)
            {
                builder.set_operand(op, at, leader);
            }
        }
    }

    /// Arithmetic on other numbers than sizes is left as it was written.
    fn renumbered(&mut self, builder: &mut Builder<'_>, value: Value) -> Option<Value> {
        if builder.constant(value).is_some() {
            return None;
        }
        let size = self.polynomial(builder, value.into());
        let is_measured = tensor::Dim::defining(builder, value).is_some();
        let is_worthwhile = is_measured || size.is_of_dims() || size.as_size().is_some();
        if !is_worthwhile || size.as_size() == Some(Size::Value(value)) {
            return None;
        }
        self.value_as(builder, &size, builder.ty(value))
    }

    fn value_as(&mut self, builder: &mut Builder<'_>, size: &Polynomial, ty: Type) -> Option<Value> {
        match size.as_size() {
            Some(Size::Static(number)) => Some(builder.int(number, ty)),
            Some(Size::Value(value)) if builder.ty(value) == ty => Some(value),
            _ => self.leader(builder, size).map(|leader| builder.convert(leader, ty, true)),
        }
    }

    fn simplify_integer(&mut self, builder: &mut Builder<'_>, op: Op) -> Option<Value> {
        let result = builder.result(op);
        let kind = Arith::of(builder, op);
        if kind.is_some_and(|kind| kind != Arith::Constant) {
            match fold(builder, op, self.facts.index_bits) {
                Some(Folded::Value(value)) => return Some(value),
                Some(Folded::Constant(number)) => return Some(builder.literal(number)),
                None => {}
            }
        }
        let last = builder.operands(op).last().map(|&operand| builder.ty(operand))?;
        if !self.facts.is_size_type(last) {
            return None;
        }
        let operands = builder.operands(op).to_vec();
        let decided = match kind {
            Some(Arith::CmpI) => {
                let relation = IntPredicate::from_attr(arith::CmpI(op).predicate(builder));
                return self.decide(builder, operands[0], relation, operands[1]).map(|holds| builder.bool(holds));
            }
            Some(kind @ (Arith::MinSI | Arith::MaxSI)) => [[0, 1], [1, 0]].into_iter().find_map(|[low, high]| {
                let is_ordered = self.decide(builder, operands[low], IntPredicate::Sle, operands[high]) == Some(true);
                is_ordered.then_some(operands[if kind == Arith::MinSI { low } else { high }])
            }),
            Some(Arith::Select) => self.is_needless_broadcast(builder, &operands).then_some(operands[2]),
            Some(Arith::DivSI | Arith::DivUI | Arith::FloorDivSI) => {
                self.exact_quotient(builder, operands[0], operands[1])
            }
            _ => None,
        };
        if decided.is_some() || !self.facts.is_size_type(builder.ty(result)) {
            return decided;
        }
        self.renumbered(builder, result)
    }

    fn decide(&mut self, builder: &Builder<'_>, a: Value, relation: IntPredicate, b: Value) -> Option<bool> {
        let [a, b] = [a, b].map(|side| self.facts.subject(builder, side));
        let block = builder.point.block(builder);
        let number = self.facts.polynomial(builder, block, a);
        if matches!(a, Size::Value(_)) && self.is_count(builder, block, &number) {
            self.facts.record(builder, block, a, IntPredicate::Sge, Size::Static(0));
        }
        Prover::new(builder, &mut self.facts, block).decide(a, relation, b)
    }

    /// Whether `select(size == 1, 0, index)` has an index below that size, which is then 0 too.
    fn is_needless_broadcast(&mut self, builder: &Builder<'_>, select: &[Value]) -> bool {
        let Some(test) = arith::CmpI::defining(builder, select[0]) else { return false };
        let size = test.lhs(builder);
        IntPredicate::from_attr(test.predicate(builder)) == IntPredicate::Eq
            && self.facts.is_size_type(builder.ty(size))
            && builder.constant_int(test.rhs(builder)) == Some(1)
            && builder.constant_int(select[1]) == Some(0)
            && self.decide(builder, select[2], IntPredicate::Ult, size) == Some(true)
    }

    /// Exporters find the `-1` of a reshape by dividing the number of elements.
    fn exact_quotient(&mut self, builder: &mut Builder<'_>, dividend: Value, divisor: Value) -> Option<Value> {
        let ty = builder.ty(dividend);
        let [dividend, divisor] = [dividend, divisor].map(|value| self.polynomial(builder, value.into()));
        let is_natural = |size: &Polynomial| size.terms().all(|term| term.1 > 0);
        if !self.is_count(builder, builder.point.block(builder), &dividend) || !is_natural(&divisor) {
            return None;
        }
        self.value_as(builder, &dividend.divided_by(&divisor)?, ty)
    }

    /// The source of a slice that takes all of it.
    fn whole_slice(&mut self, builder: &Builder<'_>, op: Op) -> Option<Value> {
        let source = tensor::ExtractSlice::of(builder, op)?.source(builder);
        let slice = Slice::of(builder, op);
        let all_are = |list: &[Mixed], number| list.iter().all(|entry| entry.known(builder) == Some(number));
        let sizes: Vec<Polynomial> = slice.sizes.iter().map(|&size| self.polynomial(builder, size)).collect();
        let is_whole = builder.ty(source) == builder.ty(builder.result(op))
            && all_are(&slice.offsets, 0)
            && all_are(&slice.strides, 1)
            && sizes == self.facts.shape(builder, builder.point.block(builder), source);
        is_whole.then_some(source)
    }

    /// `None` if it needs a dimension of an unranked array, which may only be measured once its rank has been tested.
    pub fn leader(&mut self, builder: &mut Builder<'_>, size: &Polynomial) -> Option<Value> {
        if let Some(&known) = self.leaders.get(size) {
            return Some(known);
        }
        let leader = match size.as_size() {
            Some(Size::Static(number)) => {
                builder.at(InsertPoint::start(builder, self.start), |builder| builder.index(number))
            }
            Some(Size::Dim(array, _)) if builder.ty(array).is_unranked() => return None,
            Some(Size::Dim(array, dim)) => {
                builder.at(InsertPoint::after_value(builder, array), |builder| measure(builder, array, dim))
            }
            Some(Size::Value(value)) => builder
                .at(InsertPoint::after_value(builder, value), |builder| builder.convert(value, Type::index(), true)),
            None => self.compute(builder, size)?,
        };
        self.leaders.insert(size.clone(), leader);
        Some(leader)
    }

    fn compute(&mut self, builder: &mut Builder<'_>, size: &Polynomial) -> Option<Value> {
        let mut sum = None;
        for (factors, coefficient) in size.terms() {
            let subtracts = coefficient < 0 && sum.is_some();
            let scale = if subtracts { -coefficient } else { coefficient };
            let scale = (scale != 1 || factors.is_empty()).then_some(Size::Static(scale));
            let mut product = None;
            for factor in factors.iter().copied().chain(scale) {
                let factor = self.leader(builder, &factor.into())?;
                product =
                    Some(product.map_or(factor, |product| self.combine(builder, arith::MulI::def(), product, factor)));
            }
            let term = product.expect("a term has a factor");
            let def = if subtracts { arith::SubI::def() } else { arith::AddI::def() };
            sum = Some(sum.map_or(term, |sum| self.combine(builder, def, sum, term)));
        }
        sum
    }

    /// Builds the op as soon as both operands are there.
    fn combine(&self, builder: &mut Builder<'_>, def: &'static OpDef, a: Value, b: Value) -> Value {
        let point = InsertPoint::after_value(builder, a);
        let has_both =
            matches!(point, InsertPoint::Before(next) if self.dominance.properly_dominates(builder, b, next));
        let point = if has_both { point } else { InsertPoint::after_value(builder, b) };
        builder.at(point, |builder| builder.binary(def, a, b))
    }
}
