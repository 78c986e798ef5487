//! Lowers invokes and unwinding to status returns.
//!
//! The body of a function that can fail moves to `NAME.status`, which takes a pointer for the error after
//! its arguments and returns a flag after its results. `NAME` keeps its signature, and ends the program
//! on an error. If one function value can fail, all of them point to status functions, unless other
//! code may see one: see [`dispatch`].

use mlirc_analysis::fallible::{Fallible, Source, can_return_errors};
use mlirc_dialects::asynchronous::Async;
use mlirc_dialects::eh::{self, Eh};
use mlirc_dialects::func::C_INTERFACE;
use mlirc_dialects::func::{self, Func, FuncOp};
use mlirc_dialects::llvm::{self, LlvmBuild};
use mlirc_dialects::memref::MemRef;
use mlirc_dialects::{Build, ub};
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Attr, Block, Builder, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, Type, Value};
use mlirc_transform::Context;
use mlirc_transform::outline::{CpuAttrs, cpu_attrs, inherit_attrs};

use super::dispatch;
use super::{Runtime, entry_slot, error_struct};

pub fn errors_to_status(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let fallible = Fallible::new(ir, root);
    let ops = ir.walk(root);
    // What is invoked may have lost its last way to fail, when a handler turned out to be unreachable.
    let values_fail =
        fallible.can_fail(Source::FunctionValue) || ops.iter().any(|&op| eh::InvokeIndirect::of(ir, op).is_some());
    let invoked: FxHashSet<&str> =
        ops.iter().filter_map(|&op| eh::Invoke::of(ir, op)?.callee(ir).as_symbol()).collect();
    let as_values: FxHashSet<&str> = if values_fail {
        ops.iter().filter_map(|&op| func::Constant::of(ir, op)?.value(ir).as_symbol()).collect()
    } else {
        FxHashSet::default()
    };
    let from_llvm: FxHashSet<&str> = ops
        .iter()
        .filter(|&&op| llvm::Llvm::of(ir, op).is_some())
        .flat_map(|&op| ir.attrs(op))
        .filter_map(|entry| entry.1.as_symbol())
        .collect();
    let are_plain = values_fail && shares_function_values(ir, &ops);
    let mut lowering = Lowering {
        runtime: Runtime::new(ir, root),
        status: FxHashMap::default(),
        slots: FxHashMap::default(),
        values_fail,
        plain_values: are_plain.then(FxHashMap::default),
        dispatchers: FxHashMap::default(),
    };
    for function in ir.functions(root).into_iter().filter_map(|op| Func::of(ir, op)).collect::<Vec<_>>() {
        let text = ir.symbol_name(function.0).expect("a symbol has a name");
        let name = Attr::symbol(text);
        if fallible.callee_can_fail(name) {
            let failing_values = if as_values.contains(text) { lowering.plain_values.as_mut() } else { None };
            let ty = Type::function(function.inputs(ir), function.results(ir));
            let is_plain_value = failing_values.map(|values| values.entry(ty).or_default().push(name)).is_some();
            let is_named = is_plain_value
                || ir.is_public(function.0)
                || from_llvm.contains(text)
                || ir.attr(function.0, C_INTERFACE).is_some();
            lowering.split(ir, function, name, is_named);
        } else if (as_values.contains(text) && !are_plain) || invoked.contains(text) {
            lowering.adapt(ir, function, name);
        }
    }
    for op in ops {
        if !ir.is_erased(op) {
            lowering.lower(&mut Builder::before(ir, op), op);
        }
    }
    Ok(())
}

/// Whether other code may make or call a function value, or the module may handle one as a pointer.
fn shares_function_values(ir: &Ir, ops: &[Op]) -> bool {
    let holds_function = |ty: &Type| ty.element().as_function().is_some();
    ops.iter().any(|&op| match Func::of(ir, op) {
        Some(function) => {
            let is_shared = ir.is_public(op) || function.entry(ir).is_none() || ir.attr(op, C_INTERFACE).is_some();
            is_shared && function.inputs(ir).iter().chain(function.results(ir)).any(holds_function)
        }
        None => {
            let reinterprets = Cast::of(ir, op).is_some()
                || matches!(MemRef::of(ir, op), Some(MemRef::View | MemRef::ExtractAlignedPointer));
            reinterprets && ir.operands(op).iter().chain(ir.results(op)).any(|&value| holds_function(&ir.ty(value)))
        }
    })
}

struct Lowering {
    runtime: Runtime,
    /// The status function of each function that has one.
    status: FxHashMap<Attr, Attr>,
    /// Where each function receives the errors of its callees.
    slots: FxHashMap<Op, Value>,
    values_fail: bool,
    /// If function values keep the plain convention: those that can fail, by type.
    plain_values: Option<FxHashMap<Type, Vec<Attr>>>,
    /// Callers share one only if they pass their arguments alike and are for one CPU.
    dispatchers: FxHashMap<(Type, Option<Attr>, CpuAttrs), Attr>,
}

fn status_type(ty: Type) -> Type {
    let (inputs, results) = ty.as_function().expect("a function type");
    Type::function(&[inputs, &[Type::ptr()]].concat(), &[results, &[Type::i1()]].concat())
}

pub(super) fn cast(builder: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    builder.simple(Cast::def(), &[value], ty)
}

pub(super) fn return_with(builder: &mut Builder<'_>, results: &[Value], failed: bool) {
    let flag = builder.bool(failed);
    func::Return::build(builder, &[results, &[flag]].concat());
}

impl Lowering {
    fn declare_status(&mut self, ir: &mut Ir, function: Func, name: Attr) -> Func {
        let ty = status_type(Type::function(function.inputs(ir), function.results(ir)));
        let (inputs, results) = ty.as_function().expect("a function type");
        let builder = &mut Builder::before(ir, function.0);
        let status = self.runtime.add_function(
            builder,
            &format!("{}.status", name.as_symbol().unwrap_or_default()),
            inputs,
            results,
        );
        ir.set_attr(status.0, "arg_attrs", func::with_plain_argument(function.arg_attrs(ir)));
        ir.set_attr(status.0, "no_inline", function.no_inline(ir));
        inherit_attrs(ir, status.0, function.0);
        self.status.insert(name, Attr::symbol(ir.symbol_name(status.0).expect("a symbol has a name")));
        status
    }

    /// Moves the body to a status function. The plain one stays only if something `is_named` it.
    fn split(&mut self, ir: &mut Ir, function: Func, name: Attr, is_named: bool) {
        let status = self.declare_status(ir, function, name);
        let (from, to) = (ir.region(function.0, 0), ir.region(status.0, 0));
        ir.move_blocks(from, to, None);
        ir.add_arg(ir.body(status.0), Type::ptr());
        for end in ir.blocks(to).filter_map(|block| func::Return::of(ir, ir.terminator(block))).collect::<Vec<_>>() {
            let results = end.values(ir);
            return_with(&mut Builder::before(ir, end.0), &results, false);
            ir.erase(end.0);
        }
        if !is_named {
            return ir.erase(function.0);
        }
        let inputs = function.inputs(ir);
        let results = function.results(ir);
        let builder = &mut Builder::before(ir, function.0);
        let [entry, ok, failed] = [inputs, results, &[eh::error_type()]].map(|types| builder.add_block(from, types));
        let [arguments, results, error] = [entry, ok, failed].map(|block| builder.args(block).to_vec());
        builder.at(InsertPoint::End(ok), |builder| func::Return::build(builder, &results));
        builder.at(InsertPoint::End(failed), |builder| self.exit(builder, error[0]));
        let parts = eh::Invoke::parts(&arguments, &[], &[], name, eh::Invoke::results_attr(&builder.types(&results)));
        let invoke = builder
            .at(InsertPoint::End(entry), |builder| builder.insert(eh::Invoke::def(), parts.successors(&[ok, failed])));
        self.lower(&mut Builder::before(ir, invoke), invoke);
    }

    /// A status function for one that cannot fail.
    fn adapt(&mut self, ir: &mut Ir, function: Func, name: Attr) {
        let status = self.declare_status(ir, function, name);
        let inputs = status.inputs(ir);
        let results = function.results(ir);
        Builder::before(ir, status.0).fill_region(status.0, 0, inputs, |builder, arguments| {
            let results = func::Call::build(builder, &arguments[..inputs.len() - 1], results, name).results(builder);
            return_with(builder, &results, false);
        });
    }

    /// The function that `call` goes through, to reach a plain function value of type `ty`.
    fn dispatcher(&mut self, ir: &mut Ir, call: Op, ty: Type) -> Attr {
        let caller = ir.parent_op(call).expect("the call is in a function");
        let attrs = eh::InvokeIndirect(call).arg_attrs(ir);
        *self.dispatchers.entry((ty, attrs, cpu_attrs(ir, caller))).or_insert_with(|| {
            let (inputs, results) = status_type(ty).as_function().expect("a function type");
            let builder = &mut Builder::before(ir, caller);
            let function = self.runtime.add_function(builder, "mlirc.dispatch", &[&[ty], inputs].concat(), results);
            inherit_attrs(builder.ir, function.0, caller);
            let names = self.plain_values.iter().filter_map(|values| values.get(&ty)).flatten();
            dispatch::define(
                builder,
                function,
                attrs,
                &names.map(|name| (*name, self.status[name])).collect::<Vec<_>>(),
            );
            Attr::symbol(builder.symbol_name(function.0).expect("a symbol has a name"))
        })
    }

    fn slot(&mut self, builder: &mut Builder<'_>) -> Value {
        let function = builder.owner(builder.point.block(builder)).expect("the block is in a function");
        *self.slots.entry(function).or_insert_with(|| entry_slot(builder, error_struct()))
    }

    fn store(builder: &mut Builder<'_>, error: Value, slot: Value) {
        let fields = cast(builder, error, error_struct());
        builder.llvm_store(fields, slot, None);
    }

    fn exit(&mut self, builder: &mut Builder<'_>, error: Value) {
        let slot = self.slot(builder);
        Self::store(builder, error, slot);
        self.runtime.call(builder, "__mlirc_error_exit", &[slot], None);
        builder.unreachable();
    }

    fn lower(&mut self, builder: &mut Builder<'_>, op: Op) {
        let status_of = |key| builder.attr(op, key).and_then(|name| self.status.get(&name).copied());
        match Eh::of(builder, op) {
            Some(Eh::Unwind) => self.unwind(builder, op),
            Some(Eh::Invoke) => {
                let invoke = eh::Invoke(op);
                let callee = status_of("callee").expect("what is invoked has a status function");
                let slot = self.slot(builder);
                let types = [invoke.results(builder), vec![Type::i1()]].concat();
                let call =
                    func::Call::build(builder, &[invoke.arguments(builder), vec![slot]].concat(), &types, callee);
                branch_on_status(builder, op, call.0, slot);
            }
            Some(Eh::InvokeIndirect) if self.plain_values.is_some() => {
                let invoke = eh::InvokeIndirect(op);
                let slot = self.slot(builder);
                let value = invoke.callee(builder);
                let ty = builder.ty(invoke.callee(builder));
                let callee = self.dispatcher(builder, op, ty);
                let arguments = [vec![value], invoke.arguments(builder), vec![slot]].concat();
                let call = func::Call::build(
                    builder,
                    &arguments,
                    status_type(ty).as_function().expect("a function type").1,
                    callee,
                );
                branch_on_status(builder, op, call.0, slot);
            }
            Some(Eh::InvokeIndirect) => {
                let invoke = eh::InvokeIndirect(op);
                let slot = self.slot(builder);
                let ty = status_type(builder.ty(invoke.callee(builder)));
                let callee = cast(builder, invoke.callee(builder), ty);
                let call = func::CallIndirect::build(
                    builder,
                    callee,
                    &[invoke.arguments(builder), vec![slot]].concat(),
                    ty.as_function().expect("a function type").1,
                );
                let attrs = func::with_plain_argument(invoke.arg_attrs(builder));
                builder.set_attr(call.0, "arg_attrs", attrs);
                branch_on_status(builder, op, call.0, slot);
            }
            _ if self.values_fail
                && self.plain_values.is_none()
                && FuncOp::of(builder, op) == Some(FuncOp::Constant)
                && let Some(status) = status_of("value") =>
            {
                let ty = builder.ty(builder.result(op));
                let address = func::Constant::build(builder, status_type(ty), status).result(builder);
                let value = cast(builder, address, ty);
                builder.replace_op(op, &[value]);
            }
            _ if matches!(Async::of(builder, op), Some(Async::Launch | Async::Spawn))
                && let Some(status) = status_of("callee") =>
            {
                builder.set_attr(op, "callee", status);
                builder.set_attr(op, "fallible", Attr::unit());
            }
            _ => {}
        }
    }

    fn unwind(&mut self, builder: &mut Builder<'_>, op: Op) {
        let error = builder.operand(op, 0);
        let parent = builder.parent_op(op).expect("the op is in a function");
        match Func::of(builder, parent) {
            Some(function) if can_return_errors(builder, parent) => {
                let arguments = builder.args(builder.body(parent));
                let types = function.results(builder);
                Self::store(builder, error, arguments[arguments.len() - 1]);
                let nothing: Vec<Value> =
                    types[..types.len() - 1].iter().map(|&ty| builder.simple(ub::Poison::def(), &[], ty)).collect();
                return_with(builder, &nothing, true);
            }
            _ => self.exit(builder, error),
        }
        builder.erase(op);
    }
}

/// Replaces `invoke` by a branch on the last result of `call`.
fn branch_on_status(builder: &mut Builder<'_>, invoke: Op, call: Op, slot: Value) {
    let (&failed, results) = builder.results(call).split_last().expect("a status");
    let forwarded =
        |edge| builder.successor_operands(invoke, edge).expect("an invoke is a branch").forwarded(builder).to_vec();
    let ok_values = [results, &forwarded(0)].concat();
    let error_values = forwarded(1);
    let [ok, handler]: [Block; 2] = [0, 1].map(|edge| builder.successors(invoke)[edge]);
    let region = builder.region_of(ok).expect("the block is in a function");
    let catch = builder.add_block(region, &[]);
    builder.cond_br(failed, (catch, &[]), (ok, &ok_values));
    builder.point = InsertPoint::End(catch);
    let fields = builder.llvm_load(slot, error_struct(), None);
    let error = cast(builder, fields, eh::error_type());
    builder.br(handler, &[vec![error], error_values].concat());
    builder.erase(invoke);
}
