//! Tests an index of a tensor once, before the loops around its use, which then stay free to be vectorised.
//!
//! An index that is linear in the counters is tested at the corners of its loops. One that a structured op takes
//! from data is tested by its largest value, which a reduction finds.

use mlirc_analysis::effects::is_speculatable;
use mlirc_analysis::sizes::{Counter, Size, counter_of, counters};
use mlirc_dialects::Build;
use mlirc_dialects::affine::{Affine, Applied};
use mlirc_dialects::arith::{self, Arith, IntPredicate};
use mlirc_dialects::linalg::{self, Structured, build_generic};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::{FromElements, TensorBuild};
use mlirc_ir::{
    AffineExpr, AffineMap, Attr, Builder, FxHashMap, InsertPoint, Ir, Mapping, Mixed, Op, Type, Value, traits,
};

use super::Guard;

/// An index that takes more ops to compute is tested where it is used.
const MOST_OPS: usize = 64;

/// What an index is computed from inside a nest of loops.
#[derive(Default)]
struct Slice {
    /// Definitions before uses.
    ops: Vec<Op>,
    /// Each value that stands for a counter, with the loop and the number of that.
    counters: Vec<(Value, (Op, usize))>,
    /// The values that are sizes of arrays from outside.
    sizes: Vec<(Value, Size)>,
    /// Whether each value changes from trip to trip.
    varies: FxHashMap<Value, bool>,
}

fn is_outside(ir: &Ir, size: Size, op: Op) -> bool {
    match size {
        Size::Static(_) => true,
        Size::Value(value) | Size::Dim(value, _) => !ir.is_defined_inside(value, op),
    }
}

impl Guard<'_> {
    /// Returns whether the test could be put before a loop.
    pub(super) fn hoist_test(&mut self, index: Value, size: Size, message: &str) -> bool {
        let mut nest: Vec<(Op, Vec<Counter>)> = Vec::new();
        let mut best = None;
        for outer in self.builder.ancestors(self.op).collect::<Vec<_>>() {
            let Some(own) = counters(&self.builder, &mut self.facts.sizes, outer) else { break };
            nest.push((outer, own));
            let mut bounds =
                nest.iter().flat_map(|entry| &entry.1).flat_map(|own| [own.lower, own.upper]).chain([size]);
            let mut slice = Slice::default();
            if self.has_effects.contains(&outer)
                || !bounds.all(|bound| is_outside(&self.builder, bound, outer))
                || self.add_linear(&mut slice, index, outer).is_none()
            {
                break;
            }
            best = Some((nest.len(), slice));
        }
        let place = self.builder.point;
        let is_hoisted = match best {
            Some((depth, slice)) => {
                self.test_corners(&nest[..depth], &slice, index, size, message);
                true
            }
            None => nest.first().is_some_and(|(op, own)| self.test_largest(*op, own, index, size, message).is_some()),
        };
        self.builder.point = place;
        is_hoisted
    }

    /// Returns whether `value` varies inside `outer`, or `None` if it is not linear in the counters there.
    fn add_linear(&mut self, slice: &mut Slice, value: Value, outer: Op) -> Option<bool> {
        if !self.builder.is_defined_inside(value, outer) {
            return Some(false);
        }
        if let Some(&varies) = slice.varies.get(&value) {
            return Some(varies);
        }
        if slice.varies.len() > MOST_OPS {
            return None;
        }
        slice.varies.insert(value, true);
        if let Some(counter) = counter_of(&self.builder, value) {
            slice.counters.push((value, counter));
            return Some(true);
        }
        let varies = match self.facts.sizes.of(&self.builder, value.into()) {
            size @ Size::Dim(..) if is_outside(&self.builder, size, outer) => {
                slice.sizes.push((value, size));
                false
            }
            _ => {
                let op = self.builder.defining_op(value)?;
                let is_scalar = !self.builder.ty(value).is_shaped() && self.builder.regions(op).is_empty();
                if !is_scalar || !is_speculatable(&self.builder, op) {
                    return None;
                }
                let operands = self.builder.operands(op).to_vec();
                let varying =
                    operands.iter().map(|&own| self.add_linear(slice, own, outer)).collect::<Option<Vec<_>>>()?;
                let varies = varying.contains(&true);
                slice.ops.push(op);
                (!varies || is_linear(&self.builder, op, &varying, self.facts.index_bits)).then_some(varies)?
            }
        };
        slice.varies.insert(value, varies);
        Some(varies)
    }

    /// Each index that is tested is one that the loops reach, and no step from one to the next can wrap around.
    fn test_corners(&mut self, nest: &[(Op, Vec<Counter>)], slice: &Slice, index: Value, size: Size, message: &str) {
        let outermost = nest[nest.len() - 1].0;
        self.builder.point = InsertPoint::Before(outermost);
        // In a nest that makes no trip, the index may divide by zero or be poison.
        if let Some(runs) = self.all_run(nest.iter().rev().flat_map(|entry| &entry.1)) {
            self.builder.if_then(runs, |_| {});
            let branch = self.builder.prev(outermost).expect("it was just built");
            self.builder.point = InsertPoint::Before(self.builder.terminator(self.builder.body(branch)));
        }
        let counter =
            |(op, number): (Op, usize)| nest.iter().find(|entry| entry.0 == op).expect("a loop of the nest").1[number];
        let evaluate = |guard: &mut Guard<'_>, advanced: Option<(Op, usize)>| {
            let mut mapping = Mapping::default();
            for &(value, size) in &slice.sizes {
                mapping.set(value, guard.value_of(size));
            }
            for &(value, own) in &slice.counters {
                let step = guard.builder.index(if Some(own) == advanced { counter(own).step } else { 0 });
                let lower = guard.value_of(counter(own).lower);
                mapping.set(value, guard.builder.addi(lower, step));
            }
            for &op in &slice.ops {
                let copy = guard.builder.clone_op(op, &mut mapping);
                // The second trip may not be one that the loop makes.
                guard.builder.set_attr(copy, "overflowFlags", None);
            }
            mapping.get(index)
        };
        let (first, zero, one) = (evaluate(self, None), self.builder.index(0), self.builder.index(1));
        self.test_index(first, size, None, message);
        let (mut least, mut greatest, mut seen) = (first, first, Vec::new());
        for &(_, own) in &slice.counters {
            if seen.contains(&own) {
                continue;
            }
            seen.push(own);
            let Counter { lower, upper, step } = counter(own);
            let (lower, upper, step) = (self.value_of(lower), self.value_of(upper), self.builder.index(step));
            let (second, length) = (evaluate(self, Some(own)), self.builder.subi(upper, lower));
            let (stride, reach) = (self.builder.subi(second, first), self.builder.subi(length, one));
            let steps = self.builder.binary(arith::DivUI::def(), reach, step);
            let (falls, negated) =
                (self.builder.cmpi(IntPredicate::Slt, stride, zero), self.builder.subi(zero, stride));
            let magnitude = self.builder.select(falls, negated, stride);
            let span = self.saturating_product(magnitude, steps);
            let (down, up) = (self.builder.select(falls, span, zero), self.builder.select(falls, zero, span));
            (least, greatest) = (self.builder.subi(least, down), self.builder.addi(greatest, up));
            self.test_index(least, size, None, message);
            self.test_index(greatest, size, None, message);
        }
    }

    /// Whether every loop, from the outermost on, makes a trip; `None` if that is certain.
    fn all_run<'c>(&mut self, counters: impl IntoIterator<Item = &'c Counter>) -> Option<Value> {
        let mut all = None;
        for counter in counters {
            if !matches!((counter.lower, counter.upper), (Size::Static(lower), Size::Static(upper)) if lower < upper) {
                let (lower, upper) = (self.value_of(counter.lower), self.value_of(counter.upper));
                let runs = self.builder.cmpi(IntPredicate::Slt, lower, upper);
                all = Some(self.and_then(all, runs));
            }
        }
        all
    }

    /// Reduces over just those loops of `op` that the index depends on.
    fn test_largest(&mut self, op: Op, counters: &[Counter], index: Value, size: Size, message: &str) -> Option<()> {
        let structured = Structured::of(&self.builder, op).filter(|_| !self.builder.results(op).is_empty())?;
        if self.has_effects.contains(&op) || !is_outside(&self.builder, size, op) {
            return None;
        }
        let (ops, inputs) = data_slice(&self.builder, &structured, index)?;
        let positions = || ops.iter().filter_map(|&inner| linalg::Index::of(&self.builder, inner));
        let is_used = |&dim: &usize| {
            inputs.iter().any(|&input| structured.maps[input].uses_dim(dim))
                || positions().any(|position| position.position(&self.builder) == dim)
        };
        let loops: Vec<usize> = (0..structured.loops()).filter(is_used).collect();
        let renumbered = |dim| loops.iter().position(|&own| own == dim);
        let old_loops =
            (0..structured.loops()).map(|dim| renumbered(dim).map_or(AffineExpr::constant(0), AffineExpr::dim));
        let old_loops = AffineMap::new(loops.len(), 0, old_loops.collect());
        let mut operands: Vec<(Value, AffineMap)> =
            inputs.iter().map(|&input| (structured.inputs[input], structured.maps[input].after(&old_loops))).collect();
        let is_plain = |&input: &usize| structured.maps[input].as_projection().is_some();
        if !inputs.iter().all(is_plain) {
            return None;
        }

        self.builder.point = InsertPoint::Before(op);
        let (runs, limit) = (self.all_run(counters), self.value_of(size));
        for (new, &old) in loops.iter().enumerate() {
            // A loop takes its length from an operand.
            if !operands.iter().any(|operand| operand.1.uses_dim(new)) {
                let length = self.materialize(counters[old].upper);
                operands.push((
                    self.builder.tensor_empty(&[length], Type::i8()),
                    AffineMap::projection(loops.len(), [new]),
                ));
            }
        }
        let arguments: Vec<Value> = inputs.iter().map(|&input| self.builder.args(structured.body)[input]).collect();
        let message = self.message(message);
        let test = |builder: &mut Builder<'_>| {
            let largest = largest_index(builder, operands, loops.len(), |builder, elements| {
                let mut mapping = Mapping::of(&arguments, &elements[..arguments.len()]);
                for &inner in &ops {
                    let copy = builder.clone_op(inner, &mut mapping);
                    if let Some(position) = linalg::Index::of(builder, copy) {
                        let dim = renumbered(position.position(builder)).expect("the loop is kept");
                        builder.set_attr(copy, "dim", Attr::i64(dim as i64));
                    }
                }
                mapping.get(index)
            });
            let is_outside = builder.cmpi(IntPredicate::Uge, largest, limit);
            super::guard::fail_if(builder, is_outside, message, &[largest, limit]);
        };
        match runs {
            Some(runs) => self.builder.if_then(runs, test),
            None => test(&mut self.builder),
        }
        Some(())
    }
}

/// The largest, without sign, of the indices that `index` computes from the elements of `operands`.
pub(super) fn largest_index(
    builder: &mut Builder<'_>,
    operands: Vec<(Value, AffineMap)>,
    loops: usize,
    index: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
) -> Value {
    let (inputs, mut maps): (Vec<Value>, Vec<AffineMap>) = operands.into_iter().unzip();
    maps.push(AffineMap::projection(loops, []));
    let zero = builder.materialize(Mixed::Static(0));
    let start = FromElements::build(builder, &[zero], Type::tensor(&[], Type::index())).result(builder);
    let search = build_generic(builder, &inputs, &[start], maps, &vec![true; loops], |builder, elements| {
        let index = index(builder, elements);
        vec![builder.binary(arith::MaxUI::def(), elements[inputs.len()], index)]
    });
    let largest = builder.result(search);
    builder.tensor_extract(largest, &[])
}

/// The ops of the body that compute `index`, in order, and the inputs that they read.
fn data_slice(ir: &Ir, structured: &Structured, index: Value) -> Option<(Vec<Op>, Vec<usize>)> {
    let (mut ops, mut inputs, mut pending) = (Vec::new(), Vec::new(), vec![index]);
    while let Some(value) = pending.pop() {
        if !ir.is_defined_inside(value, structured.op) {
            continue;
        }
        let Some(op) = ir.defining_op(value) else {
            let input = ir.args(structured.body)[..structured.inputs.len()].iter().position(|&own| own == value)?;
            inputs.extend((!inputs.contains(&input)).then_some(input));
            continue;
        };
        // A use whose own test stayed in the body would here come before that test.
        let follows_a_test = std::iter::successors(ir.prev(op), |&earlier| ir.prev(earlier))
            .enumerate()
            .any(|(distance, earlier)| distance > 4 * MOST_OPS || !ir.regions(earlier).is_empty());
        let is_harmless = ir.has_trait(op, traits::PURE) || (ir.has_trait(op, traits::NO_EFFECT) && !follows_a_test);
        if !is_harmless || !ir.regions(op).is_empty() || ops.len() == MOST_OPS {
            return None;
        }
        if !ops.contains(&op) {
            ops.push(op);
            pending.extend(ir.operands(op));
        }
    }
    ops.sort_by(|&a, &b| ir.is_before(b, a).cmp(&ir.is_before(a, b)));
    Some((ops, inputs))
}

/// Whether `op` is linear in its `varying` operands, modulo two to the width of `index`.
fn is_linear(ir: &Ir, op: Op, varying: &[bool], index_bits: u32) -> bool {
    let is_wide = ir.ty(ir.results(op)[0]).bits().is_none_or(|bits| bits >= index_bits);
    is_wide
        && match Arith::of(ir, op) {
            Some(Arith::AddI | Arith::SubI | Arith::IndexCast | Arith::IndexCastUI) => true,
            Some(Arith::MulI) => varying.contains(&false),
            Some(Arith::Select) => !varying[0],
            _ => Applied::of(ir, op).is_some_and(|applied| {
                Affine::of(ir, op) == Some(Affine::Apply)
                    && applied.map.results[0].linear(applied.map.dims, applied.map.symbols).is_some()
            }),
        }
}
