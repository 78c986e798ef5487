//! Replaces each tensor by its buffer. The analysis has run, so every write happens in place.
//!
//! ```text
//! %u = tensor.insert %x into %t[%i]   =>   memref.store %x, %t[%i]
//! %y = tensor.extract %u[%j]               %y = memref.load %t[%j]
//! ```
//!
//! Terminators are rewritten on their own. Block arguments and the results of region ops take the types of the buffers
//! that are passed to them.

use mlirc_analysis::buffers::viewed_root;
use mlirc_analysis::calls::Call;
use mlirc_dialects::bufferizable::{self, Access};
use mlirc_dialects::bufferization::{AllocTensor, Bufferization, ToBuffer};
use mlirc_dialects::internal::{Adopt, Borrow, CallRoutine, HandOver, IN_PLACE};
use mlirc_dialects::linalg::Kernel;
use mlirc_dialects::memref::layouts::can_cast;
use mlirc_dialects::memref::{self, MemRefBuild};
use mlirc_dialects::scf::Forall;
use mlirc_dialects::tensor::{ExpandShape, Tensor, TensorBuild};
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, eh};
use mlirc_ir::{Attr, Builder, FxHashMap, InsertPoint, Ir, Mixed, Op, Result, Symbols, Type, TypeKind, Value, traits};
use mlirc_transform::Context;
use mlirc_transform::buffers::{Owner, allocate, densify, duplicate};

use super::analyze::owner_of_copy;
use super::calls::{Origin, is_return};
use super::constants::Constants;
use super::layouts::{self, cast_type, collapsed_view, dropped, groups, plain};
use super::order::{OpOrder, slot, tensor_operands, tensors, touches_tensors};

/// An op as it was while its operands were still tensors.
struct Step {
    op: Op,
    tensors: Vec<usize>,
    accesses: Option<Vec<Access>>,
}

struct Rewrite {
    symbols: Symbols,
    constants: Constants,
}

pub fn bufferize(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let mut rewrite = Rewrite { symbols: Symbols::new(ir, root), constants: Constants::default() };
    let functions = ir.functions(root);
    functions.iter().try_for_each(|&function| rewrite.function(ir, function, context))?;
    for function in functions {
        Origin::forget(ir, function);
        let signature = ir.attr(function, "function_type").and_then(Attr::as_type).map(plain);
        ir.set_attr(function, "function_type", signature.map(Attr::of_type));
    }
    // The initializer of a global is in no function, and may hold the value of one.
    let mut in_globals = Vec::new();
    ir.visit(root, &mut |op| {
        in_globals.extend(ir.results(op).iter().filter(|&&value| ir.ty(value).as_function().is_some()));
        !ir.has_trait(op, traits::FUNCTION)
    });
    for value in in_globals {
        ir.set_type(value, plain(ir.ty(value)));
    }
    Ok(())
}

fn arguments(ir: &Ir, op: Op) -> Vec<Value> {
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    blocks.flat_map(|block| ir.args(block)).copied().collect()
}

impl Rewrite {
    fn function(&mut self, ir: &mut Ir, function: Op, context: &mut Context<'_>) -> Result {
        let order = OpOrder::new(ir, function);
        let types = layouts::infer(ir, &order)?;
        let step = |&op: &Op| Step {
            op,
            tensors: tensor_operands(ir, op).map(|entry| entry.0).collect(),
            accesses: bufferizable::of(ir, op).map(|interface| (interface.accesses)(ir, op)),
        };
        let steps: Vec<Step> = order.ops.iter().filter(|&&op| touches_tensors(ir, op)).map(step).collect();
        let calls: FxHashMap<Op, Vec<usize>> = order
            .ops
            .iter()
            .filter_map(|&op| {
                let results = Call::of(ir, op, &self.symbols)?.results;
                Some((op, (0..results.len()).filter(|&number| ir.ty(results[number]).is_tensor()).collect()))
            })
            .collect();
        for &op in order.ops.iter().filter(|&&op| Kernel::of(ir, op).is_none()).collect::<Vec<_>>() {
            let is_opaque = ir.has_trait(op, traits::UNREGISTERED);
            let keeps_results = ir.def(op).region_branch.is_some() || calls.contains_key(&op);
            let results = ir.results(op).iter().filter(|&&result| keeps_results || !ir.ty(result).is_tensor());
            for value in results.copied().chain(arguments(ir, op)).collect::<Vec<_>>() {
                let ty = layouts::type_of(ir, &types, value);
                if is_opaque && ir.ty(value).is_tensor() && !order.flows.sources.contains_key(&value) {
                    view_opaque_tensor(ir, value);
                } else {
                    ir.set_type(value, ty);
                }
            }
        }
        for step in &steps {
            let first_new = ir.op_count();
            self.step(&mut Builder::before(ir, step.op), step, &order)?;
            explain_copies(ir, step.op, first_new, context);
        }
        for &op in &order.ops {
            if let Some(results) = calls.get(&op) {
                self.call(ir, op, results);
            }
        }
        Ok(())
    }

    fn step(&mut self, builder: &mut Builder<'_>, step: &Step, order: &OpOrder) -> Result {
        let op = step.op;
        let (forwarded, unpassed): (Vec<usize>, Vec<usize>) =
            step.tensors.iter().partition(|&&index| order.targets.contains_key(&slot(op, index)));
        if builder.successors(op).is_empty() {
            for index in forwarded {
                let input = order.targets[&slot(op, index)][0];
                let passed = builder.memref_cast(builder.operand(op, index), builder.ty(input));
                builder.set_operand(op, index, passed);
            }
        } else {
            cast_successor_operands(builder, op);
        }
        if is_return(builder, op) {
            self.give_results(builder, op, &unpassed);
        } else if Call::of(builder, op, &self.symbols).is_some() {
            for index in unpassed {
                let dense = densify(builder, builder.operand(op, index), None);
                builder.set_operand(op, index, dense);
            }
        } else if let Some(accesses) = &step.accesses {
            self.bufferizable(builder, step, accesses)?;
        } else if builder.has_trait(op, traits::UNREGISTERED) {
            wrap_opaque_op(builder, op, &unpassed);
        } else if !unpassed.is_empty() || tensors(builder, builder.results(op)).next().is_some() {
            return Err(builder.error(op, "is not supported on tensors"));
        }
        Ok(())
    }

    fn give_results(&self, builder: &mut Builder<'_>, op: Op, results: &[usize]) {
        let function = builder.parent_op(op).expect("a function");
        let dense: Vec<Value> =
            results.iter().map(|&index| densify(builder, builder.operand(op, index), None)).collect();
        for (&index, mut buffer) in results.iter().zip(dense) {
            if Origin::recorded(builder, function, index) == Origin::Fresh {
                buffer = builder.unary(HandOver::def(), buffer);
            }
            builder.set_operand(op, index, buffer);
        }
    }

    /// Says who owns each result that was a tensor.
    fn call(&self, ir: &mut Ir, op: Op, results: &[usize]) {
        let call = Call::of(ir, op, &self.symbols).expect("a call");
        if eh::Invoke::of(ir, op).is_some() {
            ir.set_attr(op, "result_types", eh::Invoke::results_attr(&ir.types(&call.results)));
        }
        for &number in results {
            let result = call.results[number];
            let loc = ir.loc(op);
            let origin = call.callee.map_or(Origin::Fresh, |callee| Origin::recorded(ir, callee, number));
            let point = InsertPoint::after_value(ir, result);
            let mut builder = Builder::new(ir, point, loc);
            let ty = builder.ty(result);
            let marker = match origin {
                Origin::Argument(at) => {
                    let lender = builder.operand(op, call.arguments.start + at);
                    Borrow::build(&mut builder, lender, result, ty).0
                }
                Origin::Fresh => Adopt::build(&mut builder, result, ty).0,
                _ => continue,
            };
            ir.replace_uses_if(result, ir.result(marker), |_, slot| slot.op != marker);
        }
    }

    fn bufferizable(&mut self, builder: &mut Builder<'_>, step: &Step, accesses: &[Access]) -> Result {
        let op = step.op;
        let results = if builder.has_trait(op, traits::CONSTANT) {
            vec![self.constants.buffer(builder, op, &mut self.symbols)?]
        } else if let Some(kind) = Tensor::of(builder, op) {
            Vec::from_iter(tensor_op(builder, op, kind))
        } else if let Some(kind) = Bufferization::of(builder, op) {
            Vec::from_iter(bufferization_op(builder, op, kind)?)
        } else if let Some(call) = CallRoutine::of(builder, op) {
            call_routine(builder, call)
        } else {
            return swap_operands(builder, step, accesses);
        };
        builder.replace_op(op, &results);
        Ok(())
    }
}

/// Casts each buffer that `branch` forwards to the type of the block argument that receives it.
fn cast_successor_operands(builder: &mut Builder<'_>, branch: Op) {
    for edge in 0..builder.successors(branch).len() {
        let Some(passed) = builder.successor_operands(branch, edge) else { continue };
        let types = builder.types(builder.args(builder.successors(branch)[edge]));
        for (argument, ty) in types.into_iter().enumerate() {
            if let Some(buffer) = passed.get(builder, argument)
                && ty.is_memref()
            {
                let cast = builder.memref_cast(buffer, ty);
                passed.set(builder, argument, cast);
            }
        }
    }
}

/// Names the copies that the analysis did not ask for, among the ops from number `first_new` on.
fn explain_copies(ir: &Ir, op: Op, first_new: usize, context: &mut Context<'_>) {
    let because = match (Tensor::of(ir, op), Bufferization::of(ir, op)) {
        (_, Some(Bufferization::AllocTensor)) => return,
        (Some(Tensor::InsertSlice | Tensor::ParallelInsertSlice), _) | (_, Some(Bufferization::Materialize)) => {
            "it was not computed in its destination"
        }
        (_, Some(Bufferization::ToBuffer)) => "the memref may outlive the tensor, or has another layout",
        _ => "that needs a dense buffer of its own type",
    };
    for copy in ir.ops_since(first_new).filter_map(|op| memref::CopyOp::of(ir, op)) {
        context.remark(ir.loc(op), || {
            let ty = ir.ty(copy.source(ir));
            format!("copied {} for '{}', because {because}", tensor_type(ty), ir.name(op))
        });
    }
}

fn tensor_type(buffer: Type) -> Type {
    if buffer.is_unranked() {
        Type::new(TypeKind::UnrankedTensor(buffer.element()))
    } else {
        Type::tensor(buffer.shape(), buffer.element())
    }
}

/// A routine takes dense buffers, so an output that is a slice is computed aside.
fn call_routine(builder: &mut Builder<'_>, call: CallRoutine) -> Vec<Value> {
    let outputs = call.outputs(builder);
    let mut arguments = builder.operands(call.0).to_vec();
    for argument in &mut arguments {
        if builder.ty(*argument).is_memref() {
            *argument = densify(builder, *argument, None);
        }
    }
    let name = call.routine(builder).as_symbol().expect("a verified symbol");
    builder.call(name, &arguments, &[]);
    for (&written, &output) in arguments[arguments.len() - outputs.len()..].iter().zip(&outputs) {
        if viewed_root(builder, written) != viewed_root(builder, output) {
            builder.copy(written, output);
        }
    }
    outputs
}

/// For an op that is valid on buffers as it is.
fn swap_operands(builder: &mut Builder<'_>, step: &Step, accesses: &[Access]) -> Result {
    let op = step.op;
    let viewed: Vec<usize> = step.tensors.iter().copied().filter(|&index| accesses[index] == Access::View).collect();
    if let Some(&first) = viewed.first() {
        let ty_at = |index| builder.ty(builder.operand(op, index));
        let ty = viewed.iter().try_fold(ty_at(first), |ty, &index| layouts::join(builder, op, ty, ty_at(index)))?;
        for index in viewed {
            let cast = builder.memref_cast(builder.operand(op, index), ty);
            builder.set_operand(op, index, cast);
        }
        builder.ir.set_type(builder.ir.result(op), ty);
    }
    let written = step.tensors.iter().filter(|&&index| matches!(accesses[index], Access::Write { .. }));
    let buffers: Vec<Value> = written.map(|&index| builder.operand(op, index)).collect();
    let (results, kept): (Vec<Value>, Vec<Value>) =
        builder.results(op).iter().partition(|&&result| builder.ty(result).is_tensor());
    results.iter().zip(&buffers).for_each(|(&result, &buffer)| builder.replace_uses(result, buffer));
    builder.set_results(op, &kept);
    if let Some(forall) = Forall::of(builder, op) {
        let body = builder.body(op);
        let counters = forall.counters(builder).to_vec();
        forall
            .shared(builder)
            .to_vec()
            .into_iter()
            .zip(buffers)
            .for_each(|(shared, buffer)| builder.replace_uses(shared, buffer));
        builder.set_args(body, &counters);
        builder.set_operand_group(op, 3, &[]);
    }
    Ok(())
}

fn tensor_op(builder: &mut Builder<'_>, op: Op, kind: Tensor) -> Option<Value> {
    let operands = builder.operands(op).to_vec();
    let result = builder.result_types(op).pop();
    let ty = result.unwrap_or_else(Type::void);
    let space = operands.first().and_then(|&source| builder.ty(source).memory_space());
    Some(match kind {
        Tensor::Empty => builder.owned_alloc_of(plain(ty), &operands),
        Tensor::Dim => builder.simple(memref::Dim::def(), &operands, ty),
        Tensor::Rank => builder.simple(memref::Rank::def(), &operands, ty),
        Tensor::Extract => builder.load(operands[0], &operands[1..]),
        Tensor::Insert => {
            builder.store(operands[0], operands[1], &operands[2..]);
            operands[1]
        }
        Tensor::FromElements => from_elements(builder, &operands, plain(ty)),
        Tensor::Cast => {
            let source = if ty.is_unranked() { densify(builder, operands[0], space) } else { operands[0] };
            builder.memref_cast(source, cast_type(builder.ty(source), ty))
        }
        Tensor::ExtractSlice => {
            let slice = Slice::of(builder, op);
            builder.reduced_subview(operands[0], &slice, &dropped(&slice, ty))
        }
        Tensor::InsertSlice | Tensor::ParallelInsertSlice => {
            if !IN_PLACE.is_on(builder, op) {
                if result.is_none()
                    && let Some(terminator) = builder.parent_op(op)
                {
                    builder.point = InsertPoint::Before(terminator);
                }
                let slice = Slice::of(builder, op);
                let target = builder.reduced_subview(operands[1], &slice, &dropped(&slice, builder.ty(operands[0])));
                builder.copy(operands[0], target);
            }
            result.and(Some(operands[1]))?
        }
        Tensor::ExpandShape => {
            let groups = groups(builder, op);
            let sizes = ExpandShape(op).result_sizes(builder);
            let sizes = builder.sizes_as(&sizes, ty);
            builder.expand_memref(operands[0], &groups, &sizes)
        }
        Tensor::CollapseShape => {
            let groups = groups(builder, op);
            let is_view = collapsed_view(builder.ty(operands[0]), &groups).is_some();
            let source = if is_view { operands[0] } else { densify(builder, operands[0], space) };
            builder.collapse_memref(source, &groups)
        }
        Tensor::Reshape => {
            let source = densify(builder, operands[0], space);
            let shape = densify(builder, operands[1], None);
            builder.simple(memref::Reshape::def(), &[source, shape], ty.dense_memref(space))
        }
        _ => unreachable!("{kind:?} is not bufferizable"),
    })
}

fn from_elements(builder: &mut Builder<'_>, elements: &[Value], ty: Type) -> Value {
    let buffer = builder.owned_alloc_of(ty, &[]);
    let strides = Type::row_major_strides(ty.shape());
    for (position, &element) in (0..).zip(elements) {
        let indices: Vec<Value> =
            strides.iter().zip(ty.shape()).map(|(stride, size)| builder.index(position / stride % size)).collect();
        builder.store(element, buffer, &indices);
    }
    buffer
}

fn bufferization_op(builder: &mut Builder<'_>, op: Op, kind: Bufferization) -> Result<Option<Value>> {
    let operands = builder.operands(op).to_vec();
    let space = operands.first().and_then(|&source| builder.ty(source).memory_space());
    Ok(Some(match kind {
        Bufferization::AllocTensor => {
            let alloc = AllocTensor(op);
            let ty = builder.ty(builder.result(op));
            let space = alloc.memory_space(builder).or(space);
            let sizes = alloc.sizes(builder);
            match alloc.copy(builder) {
                Some(source) => duplicate(builder, source, space, Owner::Compiler),
                None => builder.owned_alloc_of(ty.dense_memref(space), &sizes),
            }
        }
        Bufferization::ToTensor => {
            let ty = builder.ty(operands[0]);
            if ty.is_unranked() || ty.strides_and_offset().is_some() {
                operands[0]
            } else {
                duplicate(builder, operands[0], space, Owner::Compiler)
            }
        }
        Bufferization::ToBuffer => to_buffer(builder, ToBuffer(op))?,
        Bufferization::Materialize => {
            let (source, dest) = (operands[0], operands[1]);
            if source != dest {
                let overlaps = viewed_root(builder, source) == viewed_root(builder, dest);
                let source = if overlaps { duplicate(builder, source, space, Owner::Compiler) } else { source };
                builder.copy(source, dest);
            }
            return Ok(builder.results(op).first().and(Some(dest)));
        }
        _ => return Ok(None),
    }))
}

fn to_buffer(builder: &mut Builder<'_>, op: ToBuffer) -> Result<Value> {
    let source = op.tensor(builder);
    let wanted = builder.ty(op.result(builder));
    let own = builder.ty(source);
    let space = wanted.memory_space();
    let promises_no_more = |(strides, offset): (Vec<i64>, i64)| {
        let given = memref::layouts::strided(own);
        let holds = |(&wanted, &given): (&i64, &i64)| wanted == given || wanted == mlirc_ir::DYNAMIC;
        wanted.layout().is_some()
            && own.memory_space() == space
            && strides.iter().zip(&given.0).chain([(&offset, &given.1)]).all(holds)
    };
    let owner = owner_of_copy(builder, op);
    let dense = own.dense_memref(space);
    let is_fixed = match wanted.strides_and_offset() {
        Some((strides, offset)) => strides.iter().chain([&offset]).all(|&entry| entry >= 0),
        None => wanted.layout().and_then(Attr::as_map).is_some_and(|map| map.symbols == 0),
    };
    let has_own_layout =
        wanted.layout().is_some() && is_fixed && wanted.strides_and_offset() != dense.strides_and_offset();
    let buffer = if has_own_layout && (owner.is_some() || !wanted.strides_and_offset().is_some_and(promises_no_more)) {
        let sizes = Mixed::split(&builder.memref_dims(source)).0;
        let copy = allocate(builder, wanted, &sizes, owner.unwrap_or(Owner::Compiler));
        builder.copy(source, copy);
        copy
    } else if let Some(owner) = owner {
        duplicate(builder, source, space, owner)
    } else if wanted.strides_and_offset().is_some_and(promises_no_more) {
        source
    } else {
        densify(builder, source, space)
    };
    if builder.ty(buffer) != wanted && !can_cast(builder.ty(buffer), wanted) {
        return Err(builder.error(op.0, format!("cannot give a tensor the layout of {wanted}")));
    }
    Ok(builder.memref_cast(buffer, wanted))
}

/// An op of an unknown dialect keeps its tensors.
fn wrap_opaque_op(builder: &mut Builder<'_>, op: Op, operands: &[usize]) {
    for &index in operands {
        let buffer = builder.operand(op, index);
        let tensor = builder.simple(Bufferization::ToTensor.def(), &[buffer], tensor_type(builder.ty(buffer)));
        builder.set_operand(op, index, tensor);
    }
    for result in tensors(builder, builder.results(op)).collect::<Vec<_>>() {
        view_opaque_tensor(builder, result);
    }
}

fn view_opaque_tensor(ir: &mut Ir, tensor: Value) {
    let point = InsertPoint::after_value(ir, tensor);
    let loc = ir.value_loc(tensor);
    let ty = plain(ir.ty(tensor));
    let view = ToBuffer::build(&mut Builder::new(ir, point, loc), tensor, ty, Some(Attr::unit()));
    ir.replace_uses_if(tensor, view.result(ir), |_, slot| slot.op != view.0);
}
