//! Turns the regions of the `async` dialect into functions, and its waits into joins that can fail.
//!
//! A task waits for its own dependencies, so the runtime keeps no graph. An `async.func` becomes a
//! function that runs its body as a task at once, which defers its errors to the await.

use mlirc_analysis::aliases::Aliases;
use mlirc_dialects::asynchronous::{self, Async, payload, token_type};
use mlirc_dialects::internal::{AT_ONCE, FREES};
use mlirc_dialects::scf::{self, ScfBuild};
use mlirc_dialects::{Build, eh, func};
use mlirc_ir::{Attr, Builder, InsertPoint, Ir, Op, Result, Value};
use mlirc_transform::Context;
use mlirc_transform::outline::Outliner;

pub fn outline_tasks(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let ops = ir.walk(root);
    let tasks: Vec<Op> = ops.iter().copied().filter(|&op| asynchronous::Execute::of(ir, op).is_some()).collect();
    if !tasks.is_empty() {
        // The compiler frees its buffers after their last use here, and cannot see one in a task.
        let aliases = Aliases::new(ir, root);
        for task in tasks {
            if ir.captures(task).into_iter().any(|value| aliases.is_managed(value)) {
                AT_ONCE.mark(ir, task);
            }
        }
    }
    let mut outliner = Outliner::new(ir, root);
    for op in ops.into_iter().rev() {
        let Some(kind) = Async::of(ir, op) else { continue };
        let operands = ir.operands(op).to_vec();
        let types = ir.result_types(op);
        let builder = &mut Builder::before(ir, op);
        let results = match kind {
            Async::Await | Async::AwaitAll => Vec::from_iter(wait(builder, operands[0])),
            Async::Call => {
                builder.call(asynchronous::Call(op).callee(builder).as_symbol().unwrap_or_default(), &operands, &types)
            }
            Async::Execute => {
                let at_once = AT_ONCE.is_on(builder, op);
                spawn(builder, &mut outliner, op, at_once)
            }
            Async::Func => {
                to_function(builder, &mut outliner, op);
                Vec::new()
            }
            _ => continue,
        };
        ir.replace_op(op, &results);
    }
    Ok(())
}

/// Raises the error of the task or group, or gives its value if it has one.
fn wait(builder: &mut Builder<'_>, handle: Value) -> Option<Value> {
    let error = asynchronous::Join::build(builder, handle, eh::error_type()).error(builder);
    eh::Propagate::build(builder, error);
    payload(builder.ty(handle)).map(|ty| asynchronous::Load::build(builder, handle, ty).result(builder))
}

fn spawn(builder: &mut Builder<'_>, outliner: &mut Outliner, op: Op, at_once: bool) -> Vec<Value> {
    let body = builder.body(op);
    let awaited = builder.operands(op).to_vec();
    let inputs: Vec<Value> = builder.at(InsertPoint::start(builder, body), |builder| {
        awaited.iter().filter_map(|&handle| wait(builder, handle)).collect()
    });
    for (argument, input) in builder.args(body).to_vec().into_iter().zip(inputs) {
        builder.replace_uses(argument, input);
    }
    builder.set_args(body, &[]);
    let task = outliner.outline(builder, op, "task");
    let types = builder.result_types(op);
    let callee = Attr::symbol(builder.symbol_name(task.function.0).expect("a symbol has a name"));
    let spawn = asynchronous::Spawn::build(
        builder,
        &task.captures,
        types[0],
        &types[1..],
        callee,
        None,
        at_once.then(Attr::unit),
    );
    FREES.copy(builder, op, spawn.0);
    builder.results(spawn.0).to_vec()
}

fn to_function(builder: &mut Builder<'_>, outliner: &mut Outliner, op: Op) {
    let (inputs, results) = func::signature(builder, op);
    let parts = builder.parts(op);
    let function = builder.insert(func::Func::def(), parts);
    let old = builder.region(op, 0);
    let Some(entry) = builder.entry(old) else { return };
    let ends: Vec<Op> = builder.blocks(old).map(|block| builder.terminator(block)).collect();
    for end in ends.into_iter().filter(|&end| asynchronous::Return::of(builder, end).is_some()).collect::<Vec<_>>() {
        let values = builder.operands(end).to_vec();
        Builder::before(builder, end).yield_values(&values);
        builder.erase(end);
    }
    builder.fill_region(function, 0, inputs, |builder, arguments| {
        for (old, &new) in builder.args(entry).to_vec().into_iter().zip(arguments) {
            builder.replace_uses(old, new);
        }
        builder.set_args(entry, &[]);
        let values = results.strip_prefix(&[token_type()]).unwrap_or(results);
        let task = asynchronous::Execute::build(builder, &[], &[], token_type(), values).0;
        builder.fill_region(task, 0, &[], |builder, _| {
            let body = scf::ExecuteRegion::build(
                builder,
                &values.iter().filter_map(|&ty| payload(ty)).collect::<Vec<_>>(),
                None,
            );
            builder.ir.move_blocks(old, builder.ir.region(body.0, 0), None);
            asynchronous::Yield::build(builder, &body.results(builder));
        });
        FREES.copy(builder, op, task);
        let handles = spawn(builder, outliner, task, true);
        builder.erase(task);
        func::Return::build(builder, &handles[handles.len() - results.len()..]);
    });
}
