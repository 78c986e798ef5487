//! Makes the regions of OpenMP's teams and tasks functions, and gives errors a way out of them.
//!
//! The first error of a team is raised again where the team began. The other threads may be waiting for the one that
//! failed, so each wait becomes a place where they too leave, and free what they hold.

use mlirc_analysis::aliases::Aliases;
use mlirc_analysis::fallible::{Fallible, can_return_errors};
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::asynchronous::{self, Launch};
use mlirc_dialects::llvm::{self, LlvmBuild};
use mlirc_dialects::omp::{self, Omp};
use mlirc_dialects::{Build, cf, eh};
use mlirc_ir::{Attr, Builder, InsertPoint, Ir, Op, Result, Type, Value, traits};
use mlirc_transform::Context;
use mlirc_transform::outline::Outliner;

pub fn outline_teams(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let mut regions = ir.walk(root);
    regions.retain(|&op| matches!(Omp::of(ir, op), Some(Omp::Team | Omp::Deferred)));
    if regions.is_empty() {
        return Ok(());
    }
    run_borrowing_tasks_at_once(ir, root, &regions);
    let mut outliner = Outliner::new(ir, root);
    let callees: Vec<Attr> = regions.into_iter().rev().map(|op| launch(ir, &mut outliner, op)).collect();
    let fallible = Fallible::new(ir, root);
    if callees.into_iter().any(|callee| fallible.callee_can_fail(callee)) {
        leave_at_waits(ir, root);
    }
    Ok(())
}

/// The compiler frees its buffers and handles after their last use in the creator, where an unranked memref also has
/// its descriptor.
fn run_borrowing_tasks_at_once(ir: &mut Ir, root: Op, regions: &[Op]) {
    let tasks: Vec<omp::Deferred> = regions.iter().filter_map(|&op| omp::Deferred::of(ir, op)).collect();
    if tasks.is_empty() {
        return;
    }
    let aliases = Aliases::new(ir, root);
    for task in tasks {
        let is_borrowed = |value: Value| {
            aliases.is_managed(value) || ir.ty(value).is_unranked() || asynchronous::is_handle(ir.ty(value))
        };
        if ir.captures(task.0).into_iter().any(is_borrowed) {
            let never = Builder::before(ir, task.0).bool(false);
            ir.set_operand(task.0, 1, never);
        }
    }
}

/// Gives the name of the new function.
fn launch(ir: &mut Ir, outliner: &mut Outliner, op: Op) -> Attr {
    let task = omp::Deferred::of(ir, op);
    let role = if task.is_some() { omp::TASK } else { omp::TEAM };
    let record = Vec::from_iter(task.map(|task| task.record(ir)));
    // A launch passes the two ends of a run, which neither needs.
    for ty in [vec![Type::index(); 2], ir.types(&record)].concat() {
        ir.add_arg(ir.body(op), ty);
    }
    let body = outliner.outline(ir, op, role);
    let callee = Attr::symbol(ir.symbol_name(body.function.0).expect("an outlined function has a name"));
    let builder = &mut Builder::before(ir, op);
    let count = task.map_or_else(|| omp::Team(op).size(builder), |task| task.may_defer(builder));
    let count = builder.convert(count, Type::index(), false);
    let grain = builder.index(1);
    let captures = [record, body.captures].concat();
    let launch =
        Launch::build(builder, count, grain, &captures, eh::error_type(), callee, None, Some(Attr::string(role)));
    eh::Propagate::build(builder, launch.error(builder));
    ir.erase(op);
    callee
}

fn leave_at_waits(ir: &mut Ir, root: Op) {
    for op in ir.walk(root) {
        let callee = llvm::Call::of(ir, op).and_then(|call| call.callee(ir)?.as_symbol());
        let is_wait =
            callee.and_then(|name| name.strip_prefix(omp::RUNTIME)).is_some_and(|name| omp::WAITS.contains(&name));
        if is_wait && ir.enclosing(op, traits::FUNCTION).is_some_and(|function| can_return_errors(ir, function)) {
            let can_leave = Builder::before(ir, op).int(1, Type::i32());
            ir.set_operand(op, ir.operands(op).len() - 1, can_leave);
            let builder = &mut Builder::after(ir, op);
            let goes_on = builder.cmpi(IntPredicate::Eq, builder.result(op), can_leave);
            cf::Assert::build(builder, goes_on, Attr::string("another thread of this OpenMP team has failed"));
        }
    }
}

/// A task may use the stack of any function that is waiting to reach its `taskwait`, so it must end before an error
/// takes that frame away.
pub fn await_tasks_on_errors(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let mut ops = ir.walk(root);
    let makes_task = |&op: &Op| Launch::of(ir, op).is_some_and(|launch| launch.is_openmp_task(ir));
    if !ops.iter().any(makes_task) {
        return Ok(());
    }
    let name = format!("{}await_descendants", omp::RUNTIME);
    let loc = ir.loc(root);
    let end = InsertPoint::End(ir.body(root));
    Builder::new(ir, end, loc).llvm_declare(&name, &[], None, false);
    ops.retain(|&op| eh::Unwind::of(ir, op).is_some());
    for exit in ops {
        Builder::before(ir, exit).llvm_call(&name, &[], None);
    }
    Ok(())
}
