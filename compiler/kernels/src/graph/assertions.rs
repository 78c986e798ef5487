//! Moves the tests in the body of a generic into loops of their own before it, so that it has no effects.
//!
//! ```text
//! generic (i, j) { assert ids[i] < n; table[ids[i], j] }   =>   for i { assert ids[i] < n }
//!                                                               generic (i, j) { table[ids[i], j] }
//! ```
//!
//! The tests keep their order, so the same one fails first. They run only through the loops that they depend on.

use mlirc_dialects::affine::AffineBuild;
use mlirc_dialects::linalg::{Index, Structured};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, cf, eh, scf};
use mlirc_ir::{Builder, FxHashSet, Ir, Mapping, Op, Value, traits};
use mlirc_transform::simplify::dce;
use mlirc_transform::sizes::traced_size;

use super::as_structured;

pub(super) fn hoist_assertions(ir: &mut Ir, op: Op) {
    let generic = as_structured(ir, op);
    let body: Vec<Op> = ir.ops(generic.body).collect();
    let (tests, others): (Vec<Op>, Vec<Op>) = body.iter().partition(|&&inner| is_test(ir, inner));
    let is_plain = |&inner: &Op| ir.has_trait(inner, traits::PURE | traits::NO_EFFECT) && ir.regions(inner).is_empty();
    if tests.is_empty() || !others.iter().all(is_plain) {
        return;
    }
    let (slice, needed) = tested_slice(ir, &body);
    let arguments = ir.args(generic.body).to_vec();
    let reads = |at: &usize| needed.contains(&arguments[*at]);
    let inputs: Vec<usize> = (0..generic.inputs.len()).filter(reads).collect();
    let is_tested = |dim| {
        inputs.iter().any(|&at| generic.maps[at].uses_dim(dim))
            || slice.iter().any(|&inner| Index::of(ir, inner).is_some_and(|index| index.position(ir) == dim))
    };
    let tested: Vec<bool> = (0..generic.loops()).map(is_tested).collect();
    let saves_work = generic.static_extents(ir).iter().zip(&tested).any(|(&extent, &tested)| !tested && extent != 1);
    if !saves_work || (generic.inputs.len()..arguments.len()).any(|at| reads(&at)) {
        return;
    }
    emit_tests(&mut Builder::before(ir, op), &generic, &tested, &inputs, &slice);
    tests.into_iter().for_each(|test| ir.erase(test));
    dce(ir, op);
}

/// An assertion, or one of the compiler's own checks.
fn is_test(ir: &Ir, op: Op) -> bool {
    let only_fails = || {
        let inner = ir.walk(op).split_off(1);
        inner.iter().all(|&inner| eh::Fail::of(ir, inner).is_some() || scf::Yield::of(ir, inner).is_some())
    };
    cf::Assert::of(ir, op).is_some() || (scf::If::of(ir, op).is_some() && ir.results(op).is_empty() && only_fails())
}

/// The tests and the ops that they need, in order, and the values that all of those use.
fn tested_slice(ir: &Ir, body: &[Op]) -> (Vec<Op>, FxHashSet<Value>) {
    let mut slice = Vec::new();
    let mut needed = FxHashSet::default();
    for &op in body.iter().rev() {
        if is_test(ir, op) || ir.results(op).iter().any(|result| needed.contains(result)) {
            needed.extend(ir.walk(op).into_iter().flat_map(|inner| ir.operands(inner)));
            slice.push(op);
        }
    }
    slice.reverse();
    (slice, needed)
}

fn emit_tests(builder: &mut Builder<'_>, generic: &Structured, tested: &[bool], inputs: &[usize], slice: &[Op]) {
    let one = builder.index(1);
    let mut lengths = Vec::new();
    for (dim, &is_tested) in tested.iter().enumerate() {
        let (operand, at) = generic.extent_source(builder, dim);
        let extent = traced_size(builder, operand, at);
        let extent = builder.materialize(extent);
        lengths.push(if is_tested { extent } else { builder.minsi(extent, one) });
    }
    builder.for_nest(&lengths, |builder, counters| {
        let mut mapping = Mapping::default();
        for &at in inputs {
            let mut element = generic.inputs[at];
            if builder.ty(element).is_tensor() {
                let indices = generic.maps[at].results.iter().map(|&index| builder.affine_expr(index, counters, &[]));
                let indices: Vec<Value> = indices.collect();
                element = builder.tensor_extract(element, &indices);
            }
            mapping.set(builder.args(generic.body)[at], element);
        }
        for &op in slice {
            match Index::of(builder, op) {
                Some(index) => mapping.set(index.result(builder), counters[index.position(builder)]),
                None => _ = builder.clone_op(op, &mut mapping),
            }
        }
    });
}
