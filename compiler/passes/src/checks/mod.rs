//! Checks on the user's program, made before any pass changes it: of its data layout now, and with
//! `--checks`, of its bounds, sizes, casts and divisors at run time.
//!
//! ```text
//! %x = memref.load %m[%i]   =>   %outside = arith.cmpi uge, %i, %size
//!                                scf.if %outside { eh.fail "index {} is out of bounds ..."(%i, %size) }
//!                                %x = memref.load %m[%i]
//! ```
//!
//! A failed check is an ordinary error, so an invoke can catch it.

mod bounds;
mod division;
mod guard;
mod shapes;

use guard::Guard;
use mlirc_analysis::layout;
use mlirc_dialects::{memref, scf, vector};
use mlirc_ir::{Builder, InsertPoint, Ir, Op, Result, traits};

use crate::Context;
use crate::pipeline::Pass;

pub const PASSES: &[Pass] = &[
    Pass { name: "check-layout", from_level: 0, run: |ir, root, context| layout::check(ir, root, context.target) },
    Pass { name: "add-checks", from_level: 0, run: add_checks },
];

fn add_checks(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    if !context.options.checks {
        return Ok(());
    }
    for op in ir.functions(root).into_iter().flat_map(|function| ir.walk(function).split_off(1)).collect::<Vec<_>>() {
        let Some(place) = place_for_checks(ir, op) else { continue };
        let loc = ir.loc(op);
        let mut guard = Guard { op, builder: Builder::new(ir, InsertPoint::Before(place), loc) };
        // Bounds rely on sizes that agree.
        shapes::check(&mut guard);
        bounds::check(&mut guard);
        division::check(&mut guard);
    }
    Ok(())
}

/// Some regions may hold only certain ops.
fn place_for_checks(ir: &Ir, op: Op) -> Option<Op> {
    let parent = ir.parent_op(op)?;
    if scf::InParallel::of(ir, parent).is_some() {
        return Some(parent);
    }
    let is_closed = vector::Mask::of(ir, parent).is_some() || memref::GenericAtomicRmw::of(ir, parent).is_some();
    (!is_closed && !ir.has_trait(parent, traits::GRAPH) && !ir.has_trait(op, traits::UNREGISTERED)).then_some(op)
}
