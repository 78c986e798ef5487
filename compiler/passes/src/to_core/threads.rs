//! Lowers launches and tasks to calls of the runtime (`pool.c`, `async.c`).
//!
//! The captured values go into a closure, and the runtime is given a small function that unpacks it
//! and calls the outlined one. That returns nonzero if it has written an error.

use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::asynchronous::{self, Async, is_handle, payload};
use mlirc_dialects::internal::{FREES, TASK_TYPE};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::{Build, func, omp};
use mlirc_ir::{Attr, Builder, InsertPoint, Ir, Op, Type, TypeKind, Value};
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};
use mlirc_transform::outline::inherit_cpu;

use super::runtime::{entry_slot, spill};
use super::{Lowering, error_struct};

/// A task's data is aligned to a pointer only, and its members are packed.
const UNALIGNED: Option<u64> = Some(1);

pub(super) fn note_types(ir: &mut Ir, op: Op) {
    let ty = Type::function(&ir.types(ir.operands(op)), &ir.result_types(op));
    TASK_TYPE.set(ir, op, ty);
}

fn packed_struct(fields: Vec<Type>) -> Type {
    Type::new(TypeKind::Struct { name: None, fields: Some(fields), packed: true })
}

/// A handle points to the address of its task, and the value of an `!async.value` comes next.
fn value_address(builder: &mut Builder<'_>, handle: Value) -> Value {
    builder.gep(handle, Type::ptr(), &[1.into()], true)
}

impl Lowering<'_> {
    pub(super) fn lower_async(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: Async) -> Outcome {
        let operands = rewriter.operands(op).to_vec();
        let runtime = self.runtime;
        let results = match kind {
            Async::Launch => vec![self.launch(rewriter, op, &operands)?],
            Async::Spawn => self.spawn(rewriter, op, &operands)?,
            Async::Join => vec![self.call_for_error(rewriter, "__mlirc_async_join", &operands)],
            Async::Load => {
                let address = value_address(rewriter, operands[0]);
                let ty = rewriter.ty(rewriter.result(op));
                let stored = self.stored(rewriter, ty)?;
                let packed = self.load_unaligned(rewriter, address, stored)?;
                let fields = self.unpack(rewriter, ty, packed);
                rewriter.replace_each(op, [fields]);
                return Ok(());
            }
            Async::CreateGroup => {
                let size = rewriter.convert(operands[0], Type::i64(), true);
                vec![runtime.call_for(rewriter, "__mlirc_async_group", &[size], Type::ptr())]
            }
            Async::AddToGroup => {
                let rank = runtime.call_for(rewriter, "__mlirc_async_hold", &[operands[1], operands[0]], Type::i64());
                vec![rewriter.convert(rank, self.types.index, true)]
            }
            Async::Retain => Vec::from_iter(runtime.call(rewriter, "__mlirc_async_retain", &operands, None)),
            Async::Release => Vec::from_iter(runtime.call(rewriter, "__mlirc_async_release", &operands, None)),
            _ => self.lower_promise(rewriter, op, kind)?,
        };
        rewriter.replace(op, &results);
        Ok(())
    }

    /// The ops on the tokens and values that a program makes available itself.
    fn lower_promise(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: Async) -> Outcome<Vec<Value>> {
        let operands = rewriter.operands(op).to_vec();
        let noted = TASK_TYPE.get(rewriter, op).and_then(Type::as_function).ok_or(Failure::GaveUp);
        let runtime = self.runtime;
        let result = match kind {
            Async::Create => {
                let value = payload(noted?.1[0]).map(|ty| self.stored(rewriter, ty)).transpose()?;
                let data = packed_struct([&[Type::ptr()], value.as_slice()].concat());
                let bytes = self.size_of(rewriter, data)?;
                let bytes = rewriter.int(bytes, Type::i64());
                runtime.call(rewriter, "__mlirc_async_promise", &[bytes], Some(Type::ptr()))
            }
            Async::Store => {
                let ty = noted?.0[0];
                let fields = rewriter.converted_all(&operands[..1])?;
                let packed = self.pack(rewriter, ty, &fields)?;
                let address = value_address(rewriter, operands[1]);
                rewriter.llvm_store(packed, address, UNALIGNED);
                if is_handle(ty) {
                    runtime.call_for(rewriter, "__mlirc_async_hold", &[operands[1], operands[0]], Type::i64());
                }
                None
            }
            Async::SetAvailable | Async::SetError => {
                let site = match kind {
                    Async::SetError => {
                        let site =
                            format!("0{}\0an async value was set to the error state", self.location(rewriter.loc));
                        runtime.string(rewriter, site.as_bytes())
                    }
                    _ => rewriter.llvm_zero(Type::ptr()),
                };
                runtime.call(rewriter, "__mlirc_async_settle", &[operands[0], site], None)
            }
            Async::IsError => {
                let has_failed = runtime.call_for(rewriter, "__mlirc_async_has_failed", &operands, Type::i32());
                Some(rewriter.convert(has_failed, Type::i1(), false))
            }
            Async::Bind => {
                let waits_later = rewriter.attr(op, "waits_later").is_some();
                let waits_later = rewriter.int(waits_later.into(), Type::i32());
                runtime.call(rewriter, "__mlirc_async_bind", &[operands[0], operands[1], waits_later], None)
            }
            Async::NumWorkerThreads => {
                let threads = runtime.call_for(rewriter, "__mlirc_pool_size", &[], Type::i32());
                Some(rewriter.convert(threads, self.types.index, true))
            }
            _ => return Err(Failure::GaveUp),
        };
        Ok(Vec::from_iter(result))
    }

    /// By way of the stack: LLVM forgets the alignment of a load when it narrows it to one member.
    fn load_unaligned(&self, builder: &mut Builder<'_>, address: Value, ty: Type) -> Outcome<Value> {
        let slot = entry_slot(builder, ty);
        let size = self.size_of(builder, ty)?;
        let bytes = builder.int(size, Type::i64());
        builder.memcpy(slot, address, bytes);
        Ok(builder.llvm_load(slot, ty, None))
    }

    fn call_for_error(&self, builder: &mut Builder<'_>, name: &str, arguments: &[Value]) -> Value {
        let slot = entry_slot(builder, error_struct());
        self.runtime.call(builder, name, &[arguments, &[slot]].concat(), None);
        builder.llvm_load(slot, error_struct(), None)
    }

    fn closure(&self, rewriter: &mut Rewriter<'_>, captures: &[Value]) -> Outcome<Value> {
        let fields = rewriter.converted_all(captures)?;
        let ty = Type::structure(&rewriter.types(&fields));
        Ok(rewriter.aggregate(ty, &fields))
    }

    /// The fields of each of the captured `types`.
    fn open_closure(&self, builder: &mut Builder<'_>, closure: Value, types: &[Type]) -> Vec<Vec<Value>> {
        let mut positions = 0..;
        let count = |&ty| self.types.fields(ty).map_or(0, |fields| fields.len());
        types
            .iter()
            .map(count)
            .map(|count| positions.by_ref().take(count).map(|at| builder.extract_value(closure, &[at])).collect())
            .collect()
    }

    /// Calls the callee of `op`, and gives its results and then the status for the runtime.
    fn call_outlined(
        &self,
        builder: &mut Builder<'_>,
        op: Op,
        arguments: &[(Type, Vec<Value>)],
        error: Value,
        results: &[Type],
    ) -> Outcome<(Vec<Value>, Value)> {
        let mut passed: Vec<Value> =
            arguments.iter().flat_map(|(ty, fields)| self.to_arguments(builder, *ty, fields)).collect();
        let mut types = self.result_types(builder, results)?;
        let fallible = builder.attr(op, "fallible").is_some();
        if fallible {
            passed.push(error);
        }
        types.extend(fallible.then(Type::i1));
        let mut results = builder.call(callee(builder, op), &passed, &types);
        let failed = results.pop_if(|_| fallible).unwrap_or_else(|| builder.bool(false));
        Ok((results, builder.convert(failed, Type::i32(), false)))
    }

    /// The address of a new function that the runtime can call. `body` gives its status.
    fn entry_point(
        &self,
        builder: &mut Builder<'_>,
        op: Op,
        inputs: &[Type],
        body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let outlined = callee(builder, op);
        let function = self.runtime.add_function(builder, &format!("{outlined}.entry"), inputs, &[Type::i32()]);
        inherit_cpu(builder, function.0, self.runtime.lookup(outlined).ok_or(Failure::GaveUp)?);
        builder.fill_region(function.0, 0, inputs, |builder, arguments| {
            body(builder, arguments).map(|status| func::Return::build(builder, &[status]))
        })?;
        Ok(builder.address_of(builder.symbol_name(function.0).expect("a symbol has a name")))
    }

    fn launch(&self, rewriter: &mut Rewriter<'_>, op: Op, operands: &[Value]) -> Outcome<Value> {
        let closure = self.closure(rewriter, &operands[2..])?;
        let types = rewriter.types(&operands[2..]);
        let entry =
            self.entry_point(rewriter, op, &[Type::ptr(), Type::i64(), Type::i64(), Type::ptr()], |builder, given| {
                let closure = builder.llvm_load(given[0], builder.ty(closure), None);
                let run = [given[1], given[2]]
                    .map(|bound| (self.types.index, vec![builder.convert(bound, self.types.index, true)]));
                let arguments: Vec<_> = run
                    .into_iter()
                    .chain(types.iter().copied().zip(self.open_closure(builder, closure, &types)))
                    .collect();
                Ok(self.call_outlined(builder, op, &arguments, given[3], &[])?.1)
            })?;
        let [count, grain] = [operands[0], operands[1]].map(|number| rewriter.convert(number, Type::i64(), true));
        let (name, last) = match asynchronous::Launch(op).openmp(rewriter).and_then(Attr::as_str) {
            Some(omp::TASK) => {
                let bytes = self.size_of(rewriter, rewriter.ty(closure))?;
                ("__mlirc_omp_spawn", rewriter.int(bytes, Type::i64()))
            }
            Some(_) => ("__mlirc_omp_parallel", grain),
            None => ("__mlirc_parallel_for", grain),
        };
        let closure = spill(rewriter, closure);
        Ok(self.call_for_error(rewriter, name, &[entry, closure, count, last]))
    }

    /// The data of a task is each handle, with its value if it has one, and then the closure.
    fn spawn(&self, rewriter: &mut Rewriter<'_>, op: Op, captures: &[Value]) -> Outcome<Vec<Value>> {
        let (types, handles) = TASK_TYPE.get(rewriter, op).and_then(Type::as_function).ok_or(Failure::GaveUp)?;
        let closure = self.closure(rewriter, captures)?;
        let values: Vec<Type> = handles.iter().filter_map(|&ty| payload(ty)).collect();
        let slots = values
            .iter()
            .map(|&ty| Ok(packed_struct(vec![Type::ptr(), self.stored(rewriter, ty)?])))
            .collect::<Outcome<Vec<_>>>()?;
        let data = packed_struct([vec![Type::ptr()], slots, vec![rewriter.ty(closure)]].concat());
        let member = |builder: &mut Builder<'_>, token, at: usize| {
            builder.gep(token, data, &[0.into(), (at as i64).into()], true)
        };

        let entry = self.entry_point(rewriter, op, &[Type::ptr(); 2], |builder, given| {
            let address = member(builder, given[0], handles.len());
            let closure = self.load_unaligned(builder, address, builder.ty(closure))?;
            let arguments: Vec<_> = types.iter().copied().zip(self.open_closure(builder, closure, types)).collect();
            let (results, status) = self.call_outlined(builder, op, &arguments, given[1], &values)?;
            for (_, fields) in arguments.iter().filter(|argument| is_handle(argument.0)) {
                self.runtime.call(builder, "__mlirc_async_release", fields, None);
            }
            return_if_failed(builder, status);
            for (at, (result, &ty)) in results.into_iter().zip(&values).enumerate() {
                let fields = self.fields_of_result(builder, ty, result);
                let handle = member(builder, given[0], 1 + at);
                let packed = self.pack(builder, ty, &fields)?;
                let address = value_address(builder, handle);
                builder.llvm_store(packed, address, UNALIGNED);
                if FREES.get(builder, op).is_some_and(|frees| frees.contains(&(at as i64))) {
                    let allocated =
                        if ty.is_unranked() { builder.llvm_load(fields[1], Type::ptr(), None) } else { fields[0] };
                    self.runtime.call(builder, "__mlirc_async_adopt_buffer", &[given[0], allocated], None);
                } else if is_handle(ty) {
                    self.runtime.call(builder, "__mlirc_async_adopt", &[given[0], result], None);
                }
                // A function returns the descriptor of an unranked memref on the heap.
                if ty.is_unranked() {
                    self.runtime.call(builder, "__mlirc_async_adopt_buffer", &[given[0], fields[1]], None);
                }
            }
            Ok(status)
        })?;

        let [bytes, references] =
            [self.size_of(rewriter, data)?, handles.len() as i64].map(|number| rewriter.int(number, Type::i64()));
        let token = self.runtime.call_for(rewriter, "__mlirc_async_task", &[entry, bytes, references], Type::ptr());
        let task = rewriter.llvm_load(token, Type::ptr(), None);
        let mut members = Vec::new();
        for at in 0..=handles.len() {
            members.push(member(rewriter, token, at));
            rewriter.llvm_store(if at < handles.len() { task } else { closure }, members[at], UNALIGNED);
        }
        for (&handle, _) in captures.iter().zip(types).filter(|capture| is_handle(*capture.1)) {
            self.runtime.call(rewriter, "__mlirc_async_retain", &[handle], None);
        }
        let at_once = rewriter.attr(op, "at_once").is_some();
        self.runtime.call(rewriter, if at_once { "__mlirc_async_run" } else { "__mlirc_async_start" }, &[token], None);
        members.pop();
        Ok(members)
    }
}

/// Goes on in a new block if `status` is zero.
fn return_if_failed(builder: &mut Builder<'_>, status: Value) {
    let region = builder.region_of(builder.point.block(builder)).expect("the block is in a function");
    let [failed, rest] = [(); 2].map(|()| builder.add_block(region, &[]));
    let zero = builder.zero(Type::i32());
    let is_fine = builder.cmpi(IntPredicate::Eq, status, zero);
    builder.cond_br(is_fine, (rest, &[]), (failed, &[]));
    builder.at(InsertPoint::End(failed), |builder| func::Return::build(builder, &[status]));
    builder.point = InsertPoint::End(rest);
}

fn callee(ir: &Ir, op: Op) -> &'static str {
    ir.attr(op, "callee").and_then(Attr::as_symbol).unwrap_or_default()
}
