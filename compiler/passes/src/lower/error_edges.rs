//! Gives every way for an error to leave a function a block of its own that ends in `eh.unwind`.
//!
//! ```text
//! cf.assert %ok, "no"   =>   cf.cond_br %ok, ^rest, ^exit
//!                            ^exit: eh.unwind(a new error)
//! ```
//!
//! A call that can fail becomes an invoke, and an invoke that cannot becomes a call, so only code that
//! can fail pays. Buffers are freed after this, on these exits as on any other.

use mlirc_analysis::fallible::{Fallible, Source};
use mlirc_dialects::eh::{self, Eh};
use mlirc_dialects::func::{self, FuncOp};
use mlirc_dialects::{Build, cf};
use mlirc_ir::{Attr, Builder, FxHashMap, InsertPoint, Ir, Op, Result, Type, Value};
use mlirc_transform::Context;

use super::{flatten_regions, held_handles};

/// The code of every failed check.
const CHECK_FAILED: i64 = -1;

pub fn add_error_edges(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let fallible = Fallible::new(ir, root);
    let can_fail = |ir: &Ir, op| Source::of(ir, op).is_some_and(|source| fallible.can_fail(source));
    let owns_handles = held_handles::are_all_known(ir, root);
    for function in ir.functions(root) {
        let ops = ir.walk(function);
        let exits: Vec<Op> = ops.iter().copied().filter(|&op| can_fail(ir, op)).collect();
        let unreleased = if owns_handles && !exits.is_empty() {
            held_handles::unreleased_at(ir, function, &exits)
        } else {
            FxHashMap::default()
        };
        for op in ops.into_iter().rev() {
            if can_fail(ir, op) {
                add_exit(ir, op, unreleased.get(&op).map_or(&[], Vec::as_slice));
            } else if let Some(invoke) = eh::Invoke::of(ir, op)
                && !fallible.callee_can_fail(invoke.callee(ir))
            {
                to_call(ir, invoke);
            } else if let Some(invoke) = eh::InvokeIndirect::of(ir, op)
                && !fallible.can_fail(Source::FunctionValue)
            {
                to_indirect_call(ir, invoke);
            } else if eh::Propagate::of(ir, op).is_some() || cf::Assert::of(ir, op).is_some() {
                ir.erase(op);
            }
        }
        if !unreleased.is_empty() {
            flatten_regions(ir, function)?;
        }
        mlirc_transform::simplify::erase_unreachable_blocks(ir, function);
    }
    Ok(())
}

fn to_call(ir: &mut Ir, invoke: eh::Invoke) {
    let arguments = invoke.arguments(ir);
    let types = invoke.results(ir);
    let callee = invoke.callee(ir);
    let builder = &mut Builder::before(ir, invoke.0);
    let results = func::Call::build(builder, &arguments, &types, callee).results(builder);
    builder.br(builder.successors(invoke.0)[0], &[results, invoke.ok_operands(builder)].concat());
    ir.erase(invoke.0);
}

fn to_indirect_call(ir: &mut Ir, invoke: eh::InvokeIndirect) {
    let callee = invoke.callee(ir);
    let arguments = invoke.arguments(ir);
    let types = ir.ty(callee).as_function().expect("a function value").1;
    let builder = &mut Builder::before(ir, invoke.0);
    let (call, attrs) = (func::CallIndirect::build(builder, callee, &arguments, types), invoke.arg_attrs(builder));
    builder.set_attr(call.0, "arg_attrs", attrs);
    let results = call.results(builder);
    builder.br(builder.successors(invoke.0)[0], &[results, invoke.ok_operands(builder)].concat());
    ir.erase(invoke.0);
}

/// The exit releases the task handles in the stack buffers `unreleased`, with loops that are still regions.
fn add_exit(ir: &mut Ir, op: Op, unreleased: &[Value]) {
    if eh::Unwind::of(ir, op).is_some() {
        return;
    }
    let rest = ir.split_block_after(op);
    let operands = ir.operands(op).to_vec();
    let exit = ir.add_block(ir.region_of(rest).expect("the block is in a function"), &[]);
    let loc = ir.loc(op);
    let builder = &mut Builder::new(ir, InsertPoint::End(exit), loc);
    let error = match Eh::of(builder, op) {
        Some(Eh::Rethrow | Eh::Propagate) => operands[0],
        Some(Eh::Raise) => make_error(builder, operands[0], eh::Raise(op).message(builder), &operands[1..]),
        Some(_) => failed_check(builder, eh::Fail(op).message(builder), &operands),
        None if let Some(assert) = cf::Assert::of(builder, op) => failed_check(builder, assert.msg(builder), &[]),
        None => builder.add_arg(exit, eh::error_type()),
    };
    for &buffer in unreleased {
        held_handles::release_all(builder, buffer);
    }
    eh::Unwind::build(builder, error);

    builder.point = InsertPoint::Before(op);
    let types = builder.result_types(op);
    match FuncOp::of(builder, op) {
        Some(FuncOp::Call) => {
            let parts = eh::Invoke::parts(
                &operands,
                &[],
                &[],
                func::Call(op).callee(builder),
                eh::Invoke::results_attr(&types),
            );
            builder.insert(eh::Invoke::def(), parts.successors(&[rest, exit]));
        }
        Some(_) => {
            // With no declaration to consult, only the call says how its arguments are passed.
            let parts = eh::InvokeIndirect::parts(operands[0], &operands[1..], &[], &[], builder.attr(op, "arg_attrs"));
            builder.insert(eh::InvokeIndirect::def(), parts.successors(&[rest, exit]));
        }
        None if cf::Assert::of(builder, op).is_some() => builder.cond_br(operands[0], (rest, &[]), (exit, &[])),
        None if eh::Propagate::of(builder, op).is_some() => {
            let failed = builder.simple(eh::IsSet::def(), &operands, Type::i1());
            builder.cond_br(failed, (exit, &[]), (rest, &[]));
        }
        None => builder.br(exit, &[]),
    }
    let results: Vec<Value> = types.into_iter().map(|ty| ir.add_arg(rest, ty)).collect();
    ir.replace_op(op, &results);
}

fn failed_check(builder: &mut Builder<'_>, message: Attr, details: &[Value]) -> Value {
    let code = builder.int(CHECK_FAILED, Type::i32());
    make_error(builder, code, message, details)
}

fn make_error(builder: &mut Builder<'_>, code: Value, message: Attr, details: &[Value]) -> Value {
    let details: Vec<Value> = details.iter().map(|&detail| builder.convert(detail, Type::i64(), true)).collect();
    eh::Make::build(builder, code, &details, eh::error_type(), message).error(builder)
}
