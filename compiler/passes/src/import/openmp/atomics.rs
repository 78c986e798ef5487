//! Atomic reads, writes and updates. A type of up to 64 bits uses the CPU's atomics, and any other one a lock.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{self, Arith};
use mlirc_dialects::llvm::{AtomicOp, Instruction, LlvmBuild, Ordering};
use mlirc_dialects::omp::{self, Omp};
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Ir, Op, Type, Value};

use super::{Lowering, inline};

/// No symbol has a zero in its name, so no critical region has this lock.
const LOCK: &str = "\0atomic";

impl Lowering {
    pub(super) fn atomic(&mut self, builder: &mut Builder<'_>, op: Op) {
        let mut steps = vec![op];
        if omp::AtomicCapture::of(builder, op).is_some() {
            steps = builder.ops(builder.body(op)).take(2).collect();
        }
        let read = steps.iter().find_map(|&step| omp::AtomicRead::of(builder, step));
        let change = steps.iter().copied().find(|&step| omp::AtomicRead::of(builder, step).is_none());
        let ty = omp::atomic_type(builder, steps[0]).expect("a verified atomic op");
        let address = builder.operand(steps[0], 0);
        let is_relaxed = builder.attr(op, "memory_order").is_none_or(|order| omp::choice(order) == "relaxed");
        let ordering = if is_relaxed { Ordering::Monotonic } else { Ordering::SeqCst };
        let is_native = ty.is_ptr() || ((ty.is_int() || ty.is_float()) && matches!(ty.bits(), Some(8 | 16 | 32 | 64)));
        let bytes = u64::from(ty.bits().filter(|_| !ty.is_ptr()).unwrap_or(self.pointer_bits) / 8);
        let [old, new] = match change {
            _ if !is_native => self.locked(builder, LOCK, |_, builder| {
                let old = builder.llvm_load(address, ty, None);
                let new = change.map(|change| changed(builder, change, old));
                new.into_iter().for_each(|new| _ = builder.llvm_store(new, address, None));
                [old, new.unwrap_or(old)]
            }),
            None => [load(builder, address, ty, bytes, ordering); 2],
            Some(change) => update(builder, change, ty, bytes, ordering),
        };
        if let Some(read) = read {
            let destination = read.v(builder);
            builder.llvm_store(if read.0 == steps[0] { old } else { new }, destination, None);
        }
    }
}

/// What a write or an update makes of `old`.
fn changed(builder: &mut Builder<'_>, change: Op, old: Value) -> Value {
    match omp::AtomicWrite::of(builder, change) {
        Some(write) => write.expr(builder),
        None => inline(builder, builder.region(change, 0), &[old], &[builder.ty(old)])[0],
    }
}

fn load(builder: &mut Builder<'_>, address: Value, ty: Type, bytes: u64, ordering: Ordering) -> Value {
    let value = builder.llvm_load(address, ty, Some(bytes));
    let load = builder.defining_op(value).expect("an op loaded the value");
    builder.set_attr(load, "ordering", ordering.attr());
    value
}

/// The values before and after.
fn update(builder: &mut Builder<'_>, change: Op, ty: Type, bytes: u64, ordering: Ordering) -> [Value; 2] {
    let address = builder.operand(change, 0);
    if let Some((kind, operand)) = as_instruction(builder, change) {
        let old = builder.llvm_atomic_rmw(kind, address, operand, ordering);
        return [old, changed(builder, change, old)];
    }
    // Floats are compared by their bits, or a NaN would never be replaced.
    let bits = ty.bits().filter(|_| ty.is_float()).map_or(ty, Type::int);
    let cast = |builder: &mut Builder<'_>, value: Value, to: Type| {
        if bits == ty { value } else { builder.simple(arith::Bitcast::def(), &[value], to) }
    };
    let first = load(builder, address, bits, bytes, Ordering::Monotonic);
    let unset = builder.llvm_poison(ty);
    let yes = builder.bool(true);
    let outcome = builder.while_loop(
        &[yes, first, unset],
        |_, carried| carried[0],
        |builder, carried| {
            let old = cast(builder, carried[1], ty);
            let new = changed(builder, change, old);
            let wanted = cast(builder, new, bits);
            let (found, is_done) = builder.cmpxchg(address, carried[1], wanted, ordering, ordering);
            vec![builder.xori(is_done, yes), found, new]
        },
    );
    [cast(builder, outcome[1], ty), outcome[2]]
}

/// The `atomicrmw` that does all of `change`, and its operand.
fn as_instruction(ir: &Ir, change: Op) -> Option<(AtomicOp, Value)> {
    if Omp::of(ir, change) == Some(Omp::AtomicWrite) {
        return Some((AtomicOp::Xchg, ir.operand(change, 1)));
    }
    let body = ir.body(change);
    let [step, end] = ir.ops(body).collect::<Vec<_>>()[..] else { return None };
    let kind = match (Arith::of(ir, step), Instruction::of(ir, step)) {
        (Some(Arith::AddI), _) | (_, Some(Instruction::Add)) => AtomicOp::Add,
        (Some(Arith::AndI), _) | (_, Some(Instruction::And)) => AtomicOp::And,
        (Some(Arith::OrI), _) | (_, Some(Instruction::Or)) => AtomicOp::Or,
        (Some(Arith::XorI), _) | (_, Some(Instruction::Xor)) => AtomicOp::Xor,
        _ => return None,
    };
    let old = ir.args(body)[0];
    let others: Vec<Value> = ir.operands(step).iter().copied().filter(|&operand| operand != old).collect();
    (others.len() == 1 && ir.operands(end) == ir.results(step)).then(|| (kind, others[0]))
}
