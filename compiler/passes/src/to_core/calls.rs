//! Lowers functions, calls and branches: how values cross from one block or function to another.
//!
//! A memref argument is passed as every field of its descriptor, and a memref result as the descriptor.
//! Under `--bare-ptr`, one whose type says all but the address is that address.

use mlirc_dialects::func::C_INTERFACE;
use mlirc_dialects::func::{self, Func, FuncOp};
use mlirc_dialects::internal::{AllocationOf, BufferAt, NO_WRAPPER};
use mlirc_dialects::llvm::{self, Llvm, LlvmBuild};
use mlirc_dialects::{Build, arith, ub};
use mlirc_ir::{Attr, Block, Builder, DYNAMIC, Diagnostic, FxHashMap, Op, Type, Value};
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};

use super::Lowering;
use super::descriptor::{is_fully_static, static_entries};
use super::foreign::Foreign;

impl Lowering<'_> {
    pub(super) fn is_bare(&self, ty: Type) -> bool {
        self.bare_ptr && is_fully_static(ty)
    }

    pub(super) fn argument_types(&self, builder: &Builder<'_>, ty: Type) -> Outcome<Vec<Type>> {
        let types = if self.is_bare(ty) { Ok(vec![Type::ptr()]) } else { self.types.arguments(ty) };
        Ok(types.map_err(|reason| Diagnostic::error(builder.loc, reason))?)
    }

    pub(super) fn result_types(&self, builder: &Builder<'_>, types: &[Type]) -> Outcome<Vec<Type>> {
        types.iter().map(|&ty| if self.is_bare(ty) { Ok(Type::ptr()) } else { self.stored(builder, ty) }).collect()
    }

    pub(super) fn to_arguments(&self, builder: &mut Builder<'_>, ty: Type, fields: &[Value]) -> Vec<Value> {
        if self.is_bare(ty) { vec![fields[1]] } else { self.expand(builder, ty, fields) }
    }

    pub(super) fn fields_of_arguments(&self, ty: Type, arguments: &[Value]) -> Vec<Value> {
        match *arguments {
            [address] if ty.is_memref() => vec![address, address],
            [allocated, aligned, ref entries @ ..] if !ty.is_unranked() => {
                let open =
                    entries.iter().zip(static_entries(ty)).filter(|entry| entry.1 == DYNAMIC).map(|entry| *entry.0);
                [allocated, aligned].into_iter().chain(open).collect()
            }
            _ => arguments.to_vec(),
        }
    }

    pub(super) fn to_result(&self, builder: &mut Builder<'_>, ty: Type, fields: &[Value]) -> Outcome<Value> {
        if self.is_bare(ty) { Ok(fields[1]) } else { self.pack(builder, ty, fields) }
    }

    pub(super) fn fields_of_result(&self, builder: &mut Builder<'_>, ty: Type, result: Value) -> Vec<Value> {
        if self.is_bare(ty) { vec![result, result] } else { self.unpack(builder, ty, result) }
    }

    pub(super) fn lower_function(&self, rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
        let blocks: Vec<Block> = rewriter.blocks(rewriter.region(op, 0)).collect();
        for &block in blocks.iter().skip(1) {
            if rewriter.args(block).iter().any(|&argument| rewriter.ty(argument).is_memref()) {
                rewriter.convert_signature(block)?;
            }
        }
        let Some(function) = Func::of(rewriter, op) else { return Ok(()) };
        let inputs = function.inputs(rewriter);
        let results = function.results(rewriter);
        let is_seen_outside = if blocks.is_empty() {
            rewriter.attr(op, C_INTERFACE).is_none()
        } else {
            rewriter.is_public(op) && !NO_WRAPPER.is_on(rewriter, op)
        };
        if self.bare_ptr
            && is_seen_outside
            && let Some(ty) = inputs.iter().chain(results).find(|&&ty| ty.is_memref() && !is_fully_static(ty))
        {
            return Err(rewriter
                .error(
                    op,
                    format!(
                        "cannot pass {ty} as a bare pointer: under --bare-ptr a memref needs a static shape and layout"
                    ),
                )
                .into());
        }
        let spread = inputs.iter().map(|&ty| self.argument_types(rewriter, ty)).collect::<Outcome<Vec<_>>>()?;
        if let Some(&entry) = blocks.first() {
            let foreign = |(at, &argument): (usize, &Value)| {
                let tensor = Foreign::at(rewriter, op, "argument", at, inputs[at])?;
                (!self.is_bare(inputs[at])).then_some((argument, tensor))
            };
            let foreign: FxHashMap<Value, Foreign> =
                rewriter.args(entry).iter().enumerate().filter_map(foreign).collect();
            rewriter.change_signature(entry, &spread, |rewriter, old, new| {
                let ty = rewriter.ty(old);
                let fields = match foreign.get(&old) {
                    Some(&tensor) => self.admit(rewriter, tensor, new)?,
                    None => self.fields_of_arguments(ty, new),
                };
                Ok(rewriter.bridge(&fields, ty))
            })?;
        }
        let converted = Type::function(&spread.concat(), &self.result_types(rewriter, results)?);
        let stated = function.arg_attrs(rewriter).and_then(Attr::as_array);
        let attrs = stated.map(|attrs| spread_attrs(attrs, inputs, &spread));
        rewriter.set_attr(op, "function_type", Attr::of_type(converted));
        rewriter.set_attr(op, "arg_attrs", attrs);
        if results.iter().any(|ty| ty.is_memref()) {
            rewriter.set_attr(op, "res_attrs", None);
        }
        self.add_c_interface(rewriter, function, inputs, results, stated)
    }

    pub(super) fn lower_flow(&self, rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
        let operands = rewriter.operands(op).to_vec();
        let types = rewriter.result_types(op);
        let results = match FuncOp::of(rewriter, op) {
            Some(FuncOp::Return) => {
                let results =
                    operands.into_iter().map(|value| self.returned(rewriter, value)).collect::<Outcome<Vec<_>>>()?;
                rewriter.set_operands(op, &results);
                return Ok(());
            }
            Some(FuncOp::Constant) => {
                let name = func::Constant(op).value(rewriter).as_symbol().unwrap_or_default();
                vec![vec![rewriter.address_of(name)]]
            }
            Some(kind) => self.call(rewriter, op, &operands[usize::from(kind == FuncOp::CallIndirect)..], &types)?,
            None if !rewriter.successors(op).is_empty() && Llvm::of(rewriter, op).is_none() => {
                return lower_branch(rewriter, op);
            }
            None if arith::Select::of(rewriter, op).is_some() => {
                let pairs = rewriter.converted(operands[1])?.into_iter().zip(rewriter.converted(operands[2])?);
                vec![pairs.map(|(a, b)| rewriter.llvm_select(operands[0], a, b)).collect()]
            }
            // Zeros, so that returning an unranked one copies nothing.
            None if ub::Poison::of(rewriter, op).is_some() => {
                vec![rewriter.convert_type(types[0])?.into_iter().map(|ty| rewriter.llvm_zero(ty)).collect()]
            }
            None if BufferAt::of(rewriter, op).is_some() => {
                return self.replace_by_address(rewriter, op, operands[0], types[0]);
            }
            None if AllocationOf::of(rewriter, op).is_some() => {
                vec![vec![self.descriptor(rewriter, operands[0])?.allocated]]
            }
            None => return Err(Failure::GaveUp),
        };
        rewriter.replace_each(op, results);
        Ok(())
    }

    fn call(
        &self,
        rewriter: &mut Rewriter<'_>,
        op: Op,
        operands: &[Value],
        types: &[Type],
    ) -> Outcome<Vec<Vec<Value>>> {
        let mut arguments = Vec::new();
        let converted = self.result_types(rewriter, types)?;
        for &operand in operands {
            let ty = rewriter.ty(operand);
            let fields = rewriter.converted(operand)?;
            arguments.extend(self.to_arguments(rewriter, ty, &fields));
        }
        let (call, results) = match func::Call::of(rewriter, op).map(|call| call.callee(rewriter)) {
            Some(callee) => {
                let call = func::Call::build(rewriter, &arguments, &converted, callee);
                (call.0, call.results(rewriter))
            }
            None => {
                let callee = rewriter.operand(op, 0);
                let call = rewriter.llvm_call_indirect(callee, &arguments, joined_type(&converted));
                let joined = call.result(rewriter);
                (call.0, split(rewriter, joined, converted.len()))
            }
        };
        if let Some(attrs) = rewriter.attr(op, "arg_attrs").and_then(Attr::as_array) {
            let inputs = rewriter.types(operands);
            let spread = inputs.iter().map(|&ty| self.argument_types(rewriter, ty)).collect::<Outcome<Vec<_>>>()?;
            rewriter.set_attr(call, "arg_attrs", spread_attrs(attrs, &inputs, &spread));
        }
        if matches!(types, [ty] if !ty.is_memref()) {
            let attrs = rewriter.attr(op, "res_attrs");
            rewriter.set_attr(call, "res_attrs", attrs);
        }
        let callee =
            func::Call::of(rewriter, op).and_then(|call| self.runtime.lookup(call.callee(rewriter).as_symbol()?));
        // One that is called through its wrapper has a body by now, or will have, and tests them there.
        let declared = callee.filter(|&callee| {
            rewriter.entry(rewriter.region(callee, 0)).is_none() && rewriter.attr(callee, C_INTERFACE).is_none()
        });
        let mut received = Vec::new();
        for (at, (result, &ty)) in results.into_iter().zip(types).enumerate() {
            let foreign = declared.and_then(|callee| Foreign::at(rewriter, callee, "result", at, ty));
            received.push(match foreign {
                Some(tensor) if !self.is_bare(ty) => {
                    let entries = self.received(rewriter, tensor.general_type(), result);
                    self.admit(rewriter, tensor, &entries)?
                }
                _ => self.received(rewriter, ty, result),
            });
        }
        Ok(received)
    }

    /// The descriptor of an unranked result would die with the frame, so it is returned on the heap.
    fn returned(&self, rewriter: &mut Rewriter<'_>, value: Value) -> Outcome<Value> {
        let ty = rewriter.ty(value);
        let mut fields = rewriter.converted(value)?;
        if ty.is_unranked() && !is_null(rewriter, fields[1]) {
            let bytes = self.descriptor_bytes(rewriter, fields[0]);
            let copy = self.heap(rewriter, bytes, 0);
            let present = unless_missing(rewriter, fields[1], bytes);
            rewriter.memcpy(copy, fields[1], present);
            fields[1] = copy;
        }
        self.to_result(rewriter, ty, &fields)
    }

    /// The caller moves such a descriptor to its own frame. A call that failed gives none.
    fn received(&self, builder: &mut Builder<'_>, ty: Type, result: Value) -> Vec<Value> {
        let mut fields = self.fields_of_result(builder, ty, result);
        if ty.is_unranked() {
            let bytes = self.descriptor_bytes(builder, fields[0]);
            let bytes = unless_missing(builder, fields[1], bytes);
            let copy = builder.llvm_alloca(Type::i8(), bytes, self.types.layout.align_of(Type::i64()));
            builder.memcpy(copy, fields[1], bytes);
            self.runtime.call(builder, "free", &[fields[1]], None);
            fields[1] = copy;
        }
        fields
    }
}

/// `bytes`, or 0 if there is no descriptor.
fn unless_missing(builder: &mut Builder<'_>, descriptor: Value, bytes: Value) -> Value {
    let null = builder.llvm_zero(Type::ptr());
    let nothing = builder.zero(Type::i64());
    let is_missing = builder.llvm_icmp(arith::IntPredicate::Eq, descriptor, null);
    builder.select(is_missing, nothing, bytes)
}

fn is_null(builder: &Builder<'_>, pointer: Value) -> bool {
    llvm::Zero::defining(builder, pointer).is_some()
}

/// Several results travel as one struct.
pub(super) fn joined_type(types: &[Type]) -> Option<Type> {
    if types.len() > 1 { Some(Type::structure(types)) } else { types.first().copied() }
}

pub(super) fn split(builder: &mut Builder<'_>, joined: Option<Value>, count: usize) -> Vec<Value> {
    match joined {
        Some(joined) if count > 1 => (0..count as i64).map(|at| builder.extract_value(joined, &[at])).collect(),
        _ => Vec::from_iter(joined),
    }
}

/// What is said of a memref is said of the pointer to its elements.
fn spread_attrs(attrs: &[Attr], inputs: &[Type], spread: &[Vec<Type>]) -> Attr {
    let none = Attr::dict(Vec::new());
    Attr::array((0..attrs.len().min(inputs.len())).flat_map(|at| {
        let carrier = (!inputs[at].is_unranked()).then(|| usize::from(spread[at].len() > 1));
        (0..spread[at].len()).map(move |field| if Some(field) == carrier { attrs[at] } else { none })
    }))
}

fn lower_branch(rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
    for successor in 0..rewriter.successors(op).len() {
        let edge = rewriter.successor_operands(op, successor).ok_or(Failure::GaveUp)?;
        let forwarded = edge.forwarded(rewriter).to_vec();
        let converted = rewriter.converted_all(&forwarded)?;
        edge.assign(rewriter, &converted);
    }
    Ok(())
}
