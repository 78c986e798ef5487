//! Run-time tests, added before any pass changes the user's program: by default of the sizes and indices of
//! tensors, and with `--checks` also of memrefs, vectors and divisors.
//!
//! ```text
//! %x = tensor.extract %t[%i]   =>   %outside = arith.cmpi uge, %i, %size
//!                                   scf.if %outside { eh.fail "index {} is out of bounds ..."(%i, %size) }
//!                                   %x = tensor.extract %t[%i]
//! ```
//!
//! What can be proved gets no test, and the index of a tensor is tested outside its loops where it can be.
//! A failed test is an ordinary error, so an invoke can catch it.

mod arguments;
mod bounds;
mod division;
mod guard;
mod hoist;
mod origins;
mod shapes;
mod structured;

use guard::Guard;
use mlirc_analysis::effects::Effects;
use mlirc_analysis::layout;
use mlirc_analysis::sizes::Facts;
use mlirc_dialects::{memref, scf, tensor, vector};
use mlirc_ir::{Builder, FxHashSet, InsertPoint, Ir, Op, Result, traits};
use mlirc_transform::sizes::SizeValues;
use mlirc_transform::{Checks, Context};

pub fn add_checks(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let level = context.options.checks;
    for function in ir.functions(root) {
        let ops = ir.walk(function).split_off(1);
        arguments::note_tensors(ir, function, level);
        if level == Checks::None || (level == Checks::Tensors && !ops.iter().any(|&op| has_tensors(ir, op))) {
            continue;
        }
        let has_effects = with_effects(ir, &ops);
        let mut facts = Facts::new(layout::index_bits(ir, function, context.target));
        let mut values = SizeValues::default();
        for op in ops {
            facts.learn(ir, op);
            let Some(place) = place_for_checks(ir, op).filter(|_| level == Checks::All || has_tensors(ir, op)) else {
                continue;
            };
            let (loc, facts, has_effects) = (ir.loc(op), &mut facts, &has_effects);
            let builder = Builder::new(ir, InsertPoint::Before(place), loc);
            let mut guard = Guard { op, function, builder, facts, values: &mut values, has_effects };
            // Bounds rely on sizes that agree.
            shapes::check(&mut guard);
            bounds::check(&mut guard);
            if level == Checks::All {
                division::check(&mut guard);
            }
        }
    }
    Ok(())
}

fn has_tensors(ir: &Ir, op: Op) -> bool {
    ir.operands(op).iter().chain(ir.results(op)).any(|&value| ir.ty(value).is_tensor())
}

/// The ops around any of `ops` that writes, prints or may fail.
fn with_effects(ir: &Ir, ops: &[Op]) -> FxHashSet<Op> {
    let mut found = FxHashSet::default();
    for &op in ops {
        if Effects::own(ir, op).writes && tensor::ParallelInsertSlice::of(ir, op).is_none() {
            _ = ir.ancestors(op).all(|outer| found.insert(outer));
        }
    }
    found
}

/// Some regions may hold only certain ops.
fn place_for_checks(ir: &Ir, op: Op) -> Option<Op> {
    let parent = ir.parent_op(op)?;
    if scf::InParallel::of(ir, parent).is_some() {
        return Some(parent);
    }
    let is_closed = vector::Mask::of(ir, parent).is_some()
        || memref::GenericAtomicRmw::of(ir, parent).is_some()
        || ir.has_trait(parent, traits::GRAPH);
    (!is_closed && !ir.has_trait(op, traits::UNREGISTERED)).then_some(op)
}
