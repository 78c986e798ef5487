//! Calls, errors, structured control flow and tasks. Parallel loops run in order, and a task at once.

use mlirc_dialects::eh::Eh;
use mlirc_dialects::func::{self, FuncOp};
use mlirc_dialects::scf::{self, Scf};
use mlirc_dialects::{cf, ub};
use mlirc_ir::{Attr, Op, builtin};

use crate::machine::{Machine, Step, Stop};
use crate::value::{Val, for_each_position, unsigned};

/// The code of a failed assertion or check.
const FAILED_CHECK: i32 = -1;

pub fn run_other(m: &mut Machine<'_>, op: Op) -> Step {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    let text = |name| ir.attr(op, name).and_then(Attr::as_bytes).unwrap_or_default();
    let error = |m: &Machine<'_>| match m.get(operands[0]) {
        Val::Error(error) => Ok(error.clone()),
        other => Err(m.unusable(op, other)),
    };
    let results = match (FuncOp::of(ir, op), Eh::of(ir, op)) {
        (Some(FuncOp::Call), _) => m.call(op, m.resolve(op, func::Call(op).callee(ir)), m.get_all(operands))?,
        (Some(FuncOp::CallIndirect), _) => match m.operand(op, 0) {
            Val::Function(callee) => m.call(op, callee, m.get_all(&operands[1..]))?,
            other => return Err(m.unusable(op, &other)),
        },
        (Some(FuncOp::Constant), _) => vec![Val::Function(m.resolve(op, func::Constant(op).value(ir)))],
        (_, Some(Eh::Raise)) => {
            let message = fill_in(text("message"), &m.ints(op, &operands[1..])?);
            return Err(m.raise(op, m.int(op, operands[0])? as i32, &message));
        }
        (_, Some(Eh::Rethrow)) => return Err(m.rethrow(error(m)?)),
        (_, Some(Eh::Code)) => vec![Val::Int(error(m)?.code.into())],
        (_, Some(Eh::Print)) => return m.emit(op, &[&error(m)?.message[..], b"\n"].concat()),
        (_, Some(Eh::Fail)) => {
            return Err(m.raise(op, FAILED_CHECK, &fill_in(text("message"), &m.ints(op, operands)?)));
        }
        _ if cf::Assert::of(ir, op).is_some() => {
            return if m.int(op, operands[0])? != 0 { Ok(()) } else { Err(m.raise(op, FAILED_CHECK, text("msg"))) };
        }
        _ if ub::Poison::of(ir, op).is_some() => {
            let ty = m.result_type(op);
            vec![if ty.is_shaped() && !ty.is_memref() {
                m.filled(op, ty.shape(), Val::Poison(op))?
            } else {
                Val::Poison(op)
            }]
        }
        _ if mlirc_dialects::llvm::Freeze::of(ir, op).is_some() && m.result_type(op).is_int() => match m.operand(op, 0)
        {
            Val::Poison(_) | Val::Unwritten => vec![Val::Int(0)],
            number => vec![number],
        },
        _ if builtin::Cast::of(ir, op).is_some() && ir.types(operands) == ir.result_types(op) => m.get_all(operands),
        _ if builtin::Cast::of(ir, op).is_some() && changes_signedness(ir, op) => m.get_all(operands),
        _ => return Err(m.not_covered(op, "")),
    };
    m.give_all(op, results)
}

/// An integer is held as its bits, whatever the signedness of its type.
fn changes_signedness(ir: &mlirc_ir::Ir, op: Op) -> bool {
    let (&[input], &[output]) = (ir.operands(op), ir.results(op)) else { return false };
    let (from, to) = (ir.ty(input), ir.ty(output));
    !from.is_memref()
        && from.element().is_int()
        && to.element().is_int()
        && from.element().bits() == to.element().bits()
        && from.with_element(to.element()) == to
}

pub fn run_scf(m: &mut Machine<'_>, op: Op) -> Step {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    let results = match Scf::of(ir, op) {
        Some(Scf::For) => for_loop(m, op)?,
        Some(Scf::If) => m.run_region(ir.region(op, usize::from(m.int(op, operands[0])? == 0)), Vec::new())?,
        Some(Scf::ExecuteRegion) => m.run_region(ir.region(op, 0), Vec::new())?,
        Some(Scf::IndexSwitch) => {
            let flag = m.int(op, operands[0])?;
            let case = scf::IndexSwitch(op).cases(ir).ints().iter().position(|&case| case == flag);
            m.run_region(ir.region(op, case.map_or(0, |case| case + 1)), Vec::new())?
        }
        Some(Scf::While) => {
            let mut values = m.get_all(operands);
            loop {
                values = m.run_region(ir.region(op, 0), values)?;
                if m.int_of(ir.terminator(ir.body(op)), &values.remove(0))? == 0 {
                    break values;
                }
                values = m.run_region(ir.region(op, 1), values)?;
            }
        }
        Some(Scf::Parallel) => parallel(m, scf::Parallel(op))?,
        Some(Scf::Forall) => forall(m, scf::Forall(op))?,
        _ => return Err(m.not_covered(op, "")),
    };
    m.give_all(op, results)
}

fn for_loop(m: &mut Machine<'_>, op: Op) -> Step<Vec<Val>> {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    let (bits, is_unsigned) = (m.bits(op, ir.ty(operands[0]))?, scf::For(op).unsignedCmp(ir).is_some());
    let bound = |at: usize| {
        m.int(op, operands[at])
            .map(|value| if is_unsigned { unsigned(value.into(), bits.min(64)) as i128 } else { value.into() })
    };
    let (mut counter, upper, step) = (bound(0)?, bound(1)?, bound(2)?);
    if step <= 0 && counter < upper {
        return Err(m.undefined(op, format_args!("has the step {step}")));
    }
    let mut carried = m.get_all(&operands[3..]);
    while counter < upper {
        carried.insert(0, Val::wrapped(counter, bits));
        carried = m.run_region(ir.region(op, 0), carried)?;
        counter += step;
    }
    Ok(carried)
}

/// Calls `body` with the counters of each iteration of a grid. Its stack buffers last for that long.
pub fn for_each_iteration(
    m: &mut Machine<'_>,
    op: Op,
    [lowers, uppers, steps]: [Vec<i64>; 3],
    mut body: impl FnMut(&mut Machine<'_>, Vec<Val>) -> Step,
) -> Step {
    if steps.iter().any(|&step| step <= 0) {
        return Err(m.undefined(op, format_args!("has the steps {steps:?}")));
    }
    let trips = |dim: usize| (uppers[dim].saturating_sub(lowers[dim]).max(0) as u64).div_ceil(steps[dim] as u64) as i64;
    for_each_position(&(0..steps.len()).map(trips).collect::<Vec<_>>(), |at| {
        m.in_stack_scope(|m| body(m, (0..at.len()).map(|dim| Val::index(lowers[dim] + at[dim] * steps[dim])).collect()))
    })
}

fn parallel(m: &mut Machine<'_>, grid: scf::Parallel) -> Step<Vec<Val>> {
    let (ir, op) = (m.ir, grid.0);
    if grid.unsignedCmp(ir).is_some() {
        return Err(m.not_covered(op, " with unsigned bounds"));
    }
    let bounds = [m.ints(op, &grid.lowers(ir))?, m.ints(op, &grid.uppers(ir))?, m.ints(op, &grid.steps(ir))?];
    let (mut totals, reduce) = (m.get_all(&grid.inits(ir)), ir.terminator(ir.body(op)));
    for_each_iteration(m, op, bounds, |m, counters| {
        for (at, part) in m.run_region(ir.region(op, 0), counters)?.into_iter().enumerate() {
            totals[at] = m.run_region(ir.region(reduce, at), vec![totals[at].clone(), part])?.remove(0);
        }
        Ok(())
    })?;
    Ok(totals)
}

fn forall(m: &mut Machine<'_>, grid: scf::Forall) -> Step<Vec<Val>> {
    let (ir, op) = (m.ir, grid.0);
    let bounds = [m.mixed(op, &grid.lowers(ir))?, m.mixed(op, &grid.uppers(ir))?, m.mixed(op, &grid.steps(ir))?];
    let initial = m.get_all(&grid.outputs(ir));
    let mut results = initial.clone();
    for_each_iteration(m, op, bounds, |m, counters| {
        m.run_region(ir.region(op, 0), [counters, initial.clone()].concat())?;
        for insert in ir.ops(ir.body(ir.terminator(ir.body(op)))) {
            let output = grid.shared(ir).iter().position(|shared| ir.operands(insert).get(1) == Some(shared));
            m.insert_slice(insert, &mut results[output.ok_or_else(|| m.not_covered(insert, " here"))?])?;
        }
        Ok(())
    })?;
    Ok(results)
}

pub fn run_async(m: &mut Machine<'_>, op: Op) -> Step {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    let wait = |m: &Machine<'_>, future: &Val| match future {
        Val::Future(cell) => cell.borrow().clone().map_err(|error| m.rethrow(error)),
        other => Err(m.unusable(op, other)),
    };
    // An error in a task is kept in its results, and surfaces when one is awaited.
    let futures = |outcome: Step<Vec<Val>>| match outcome {
        Ok(values) => {
            let tokens = std::iter::repeat_n(Val::Unwritten, ir.results(op).len() - values.len());
            Ok(tokens.chain(values).map(|value| Val::ready(Ok(value))).collect())
        }
        Err(Stop::Raised(error, _)) => Ok(vec![Val::ready(Err(error)); ir.results(op).len()]),
        Err(stop) => Err(stop),
    };
    let results =
        match ir.name(op) {
            "async.execute" => {
                let awaited: Step<Vec<Val>> = operands.iter().map(|&future| wait(m, m.get(future))).collect();
                let tokens = ir.operand_group(op, 0).len();
                futures(awaited.and_then(|mut values| {
                    m.in_stack_scope(|m| m.run_region(ir.region(op, 0), values.split_off(tokens)))
                }))?
            }
            "async.call" => {
                futures(m.call(op, m.resolve(op, ir.attr(op, "callee").expect("a callee")), m.get_all(operands)))?
            }
            "async.await" | "async.await_all" => vec![wait(m, m.get(operands[0]))?],
            "async.create_group" => vec![Val::ready(Ok(Val::index(0)))],
            "async.add_to_group" => {
                let (Val::Future(member), Val::Future(group)) = (m.operand(op, 0), m.operand(op, 1)) else {
                    return Err(m.not_covered(op, " on such operands"));
                };
                let mut state = group.borrow_mut();
                let rank = state.as_ref().map_or(Ok(0), |count| m.int_of(op, count))?;
                if state.is_ok() {
                    *state = member.borrow().clone().map(|_| Val::index(rank + 1));
                }
                vec![Val::index(rank)]
            }
            _ => return Err(m.not_covered(op, "")),
        };
    m.give_all(op, results)
}

/// The message with each detail in place of a `{}`.
fn fill_in(template: &[u8], details: &[impl ToString]) -> Vec<u8> {
    let mut message = template.to_vec();
    for detail in details {
        if let Some(at) = message.windows(2).position(|pair| pair == b"{}") {
            message.splice(at..at + 2, detail.to_string().bytes());
        }
    }
    message
}
