//! Counted loops of any dialect, as ranges of counters.

use mlirc_dialects::affine::{self, Applied};
use mlirc_dialects::linalg::{self, Structured};
use mlirc_dialects::{scf, tensor};
use mlirc_ir::{AffineKind, Ir, Mixed, Op, Value, ValueDef};

use super::trace::{Size, Sizes};

/// Takes the values from `lower` to below `upper`, `step` apart. The step is positive.
#[derive(Clone, Copy)]
pub struct Counter {
    pub lower: Size,
    pub upper: Size,
    pub step: i64,
}

/// The op whose counter `value` is, and which of its counters.
pub fn counter_of(ir: &Ir, value: Value) -> Option<(Op, usize)> {
    match ir.value_def(value) {
        ValueDef::Result(op, _) => Some((ir.parent_op(op)?, linalg::Index::of(ir, op)?.position(ir))),
        ValueDef::Argument(block, number) => {
            let owner = ir.owner(block)?;
            let count = if scf::For::of(ir, owner).is_some() || affine::For::of(ir, owner).is_some() {
                1
            } else if let Some(forall) = scf::Forall::of(ir, owner) {
                forall.rank(ir)
            } else if scf::Parallel::of(ir, owner).is_some() || tensor::Generate::of(ir, owner).is_some() {
                ir.args(block).len()
            } else {
                0
            };
            (number < count).then_some((owner, number))
        }
        ValueDef::Detached => None,
    }
}

/// `None` unless `op` runs its body once for each combination of counters, whose steps are known.
pub fn counters(ir: &Ir, sizes: &mut Sizes, op: Op) -> Option<Vec<Counter>> {
    let up_to = |upper| Counter { lower: Size::Static(0), upper, step: 1 };
    if let Some(structured) = Structured::of(ir, op) {
        let sources = (0..structured.loops()).map(|dim| structured.extent_source(ir, dim));
        return Some(sources.map(|(operand, dim)| up_to(sizes.of_dim(ir, operand, dim))).collect());
    }
    if let Some(generate) = tensor::Generate::of(ir, op) {
        let result = generate.result(ir);
        return Some((0..ir.ty(result).rank()).map(|dim| up_to(sizes.of_dim(ir, result, dim))).collect());
    }
    let counter = |[lower, upper, step]: [Mixed; 3]| {
        let step = step.known(ir).filter(|step| (1..=i32::MAX.into()).contains(step))?;
        Some(Counter { lower: sizes.of(ir, lower), upper: sizes.of(ir, upper), step })
    };
    bounds(ir, op)?.into_iter().map(counter).collect()
}

/// The lower bound, upper bound and step of each counter.
fn bounds(ir: &Ir, op: Op) -> Option<Vec<[Mixed; 3]>> {
    if ir.attr(op, "unsignedCmp").is_some() {
        return None;
    }
    if let Some(own) = scf::For::of(ir, op) {
        let bounds = [own.lower(ir), own.upper(ir), own.step(ir)];
        return ir.ty(bounds[0]).is_index().then(|| vec![bounds.map(Mixed::from)]);
    }
    if let Some(own) = affine::For::of(ir, op) {
        return Some(vec![[plain_bound(&own.lower(ir))?, plain_bound(&own.upper(ir))?, own.step_size(ir).into()]]);
    }
    let lists: [Vec<Mixed>; 3] = match scf::Forall::of(ir, op) {
        Some(own) => [own.lowers(ir), own.uppers(ir), own.steps(ir)],
        None => {
            let own = scf::Parallel::of(ir, op)?;
            [own.lowers(ir), own.uppers(ir), own.steps(ir)].map(|list| list.into_iter().map(Mixed::from).collect())
        }
    };
    Some((0..lists[0].len()).map(|dim| [lists[0][dim], lists[1][dim], lists[2][dim]]).collect())
}

/// A bound that is one number or one operand.
fn plain_bound(bound: &Applied) -> Option<Mixed> {
    let [only] = bound.map.results[..] else { return None };
    match *only.kind() {
        AffineKind::Dim(position) => Some(bound.dims()[position].into()),
        AffineKind::Symbol(position) => Some(bound.symbols()[position].into()),
        _ => bound.as_const().map(Mixed::Static),
    }
}
