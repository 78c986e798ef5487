//! Takes tensors out of the region ops that cannot carry them: parallel reductions and tasks.

use mlirc_dialects::asynchronous::{Async, payload};
use mlirc_dialects::bufferization::{AllocTensor, ToBuffer, ToTensor};
use mlirc_dialects::internal::{AT_ONCE, FREES};
use mlirc_dialects::{Build, arith, scf};
use mlirc_ir::{Attr, Builder, InsertPoint, Ir, Mapping, Mixed, Op, Type, Value};

use super::build::{carry_through_nest, take_block};

/// Returns whether `op` is gone.
pub(super) fn adapt(ir: &mut Ir, op: Op) -> bool {
    let has_tensor_result = ir.results(op).iter().any(|&result| ir.ty(result).is_tensor());
    if has_tensor_result && let Some(parallel) = scf::Parallel::of(ir, op) {
        serialize(ir, parallel);
    } else {
        hold_buffers_in_values(ir, op);
    }
    ir.is_erased(op)
}

/// The partial results of a reduction over tensors would each need a buffer, so it runs in order.
fn serialize(ir: &mut Ir, parallel: scf::Parallel) {
    let lowers = parallel.lowers(ir);
    let uppers = parallel.uppers(ir);
    let steps = parallel.steps(ir);
    let inits = parallel.inits(ir);
    let body = ir.body(parallel.0);
    let mut builder = Builder::before(ir, parallel.0);
    let trips = |dim: usize| {
        let span = builder.subi(uppers[dim], lowers[dim]);
        builder.binary(arith::CeilDivSI::def(), span, steps[dim]).into()
    };
    let trips: Vec<Mixed> = (0..lowers.len()).map(trips).collect();
    let results = carry_through_nest(&mut builder, &trips, &[], &inits, &mut |builder, counters, carried| {
        let counter = |dim: usize| {
            let distance = builder.muli(counters[dim], steps[dim]);
            builder.addi(lowers[dim], distance)
        };
        let counters: Vec<Value> = (0..lowers.len()).map(counter).collect();
        let reduce = builder.terminator(body);
        let place = builder.point;
        builder.inline_block(body, &counters, place);
        let combine = |number: usize| {
            let block = builder.entry(builder.region(reduce, number)).expect("a reduction");
            take_block(builder, block, &[carried[number], builder.operand(reduce, number)])[0]
        };
        let combined = (0..carried.len()).map(combine).collect();
        builder.erase(reduce);
        combined
    });
    ir.replace_op(parallel.0, &results);
}

/// An `!async.value` with a buffer in place of its tensor.
fn holding_buffers(ty: Type) -> Type {
    payload(ty)
        .filter(|held| held.is_tensor())
        .map_or(ty, |held| Type::named("async.value", &[held.dense_memref(None)]))
}

/// A task gives a buffer that dies with its value, and whoever awaits it takes a copy.
fn hold_buffers_in_values(ir: &mut Ir, op: Op) {
    super::retype(ir, op, holding_buffers);
    match Async::of(ir, op) {
        Some(Async::Yield | Async::Return) => give_buffers(ir, op),
        Some(Async::Execute) => {
            // The bufferizer takes a task's reads to be over when the next op begins.
            if ir.captures(op).iter().any(|&value| ir.ty(value).is_tensor() && ir.constant(value).is_none()) {
                AT_ONCE.mark(ir, op);
            }
            for input in ir.args(ir.body(op)).to_vec() {
                read_as_tensor(ir, input);
            }
        }
        Some(Async::Await)
            if let Some(tensor) = ir.results(op).first().copied().and_then(|result| read_as_tensor(ir, result)) =>
        {
            let point = InsertPoint::after_value(ir, tensor);
            let ty = ir.ty(tensor);
            let loc = ir.loc(op);
            let mut builder = Builder::new(ir, point, loc);
            let copy = AllocTensor::build(&mut builder, &[], Some(tensor), None, ty, None);
            // To wait again costs nothing, and keeps the value alive until it has been copied.
            builder.clone_op(op, &mut Mapping::default());
            ir.replace_uses_if(tensor, copy.result(ir), |_, slot| slot.op != copy.0);
        }
        _ => {}
    }
}

/// Makes `value` a buffer if it is a tensor, and returns the tensor that its users now take.
fn read_as_tensor(ir: &mut Ir, value: Value) -> Option<Value> {
    let ty = Some(ir.ty(value)).filter(|ty| ty.is_tensor())?;
    let point = InsertPoint::after_value(ir, value);
    let loc = ir.value_loc(value);
    ir.set_type(value, ty.dense_memref(None));
    let conversion = ToTensor::build(&mut Builder::new(ir, point, loc), value, ty, Some(Attr::unit()), None);
    ir.replace_uses_if(value, conversion.result(ir), |_, slot| slot.op != conversion.0);
    Some(conversion.result(ir))
}

fn give_buffers(ir: &mut Ir, end: Op) {
    let positions: Vec<usize> =
        (0..ir.operands(end).len()).filter(|&index| ir.ty(ir.operand(end, index)).is_tensor()).collect();
    for &index in &positions {
        let tensor = ir.operand(end, index);
        let mut builder = Builder::before(ir, end);
        let buffer = builder.simple(ToBuffer::def(), &[tensor], builder.ty(tensor).dense_memref(None));
        ir.set_operand(end, index, buffer);
    }
    if !positions.is_empty()
        && let Some(task) = ir.parent_op(end)
    {
        FREES.set(ir, task, positions.iter().map(|&index| index as i64).collect());
    }
}
