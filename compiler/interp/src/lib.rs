//! A plain reference interpreter: the oracle that compiled code is compared with.
//!
//! Internal to mlirc: this API may change in any release.
//!
//! It shares no code with the passes, runs everything in source order on one thread, and stops at
//! undefined behaviour. Poison and memory that was never written may be moved about freely; they are
//! reported, where they arose, once they decide what the program does.

mod affine;
mod complex;
mod control;
mod linalg;
mod machine;
mod memory;
mod memref;
mod print;
mod scalar;
mod tensor;
mod value;
mod vector;
mod vector_memory;

use std::io::Write;

use machine::{Machine, Stop};
use mlirc_ir::{Diagnostic, Ir, Loc, Op, Result, Sources, Target, Type, bail, ensure};
use value::Val;

/// Why a program did not run to its end.
#[derive(Debug)]
pub enum Failure {
    /// Undefined behaviour, or an error that no invoke caught.
    Program(Diagnostic),
    /// The interpreter does not know an op, a type or an external function.
    NotCovered(Diagnostic),
}

/// Runs `entry`, which takes no arguments, and returns the op that allocated each heap buffer
/// that is still alive afterwards.
pub fn run(ir: &Ir, root: Op, entry: Op, target: &Target, out: &mut (dyn Write + Send)) -> Result<Vec<Op>, Failure> {
    on_a_large_stack(|| {
        let mut machine = Machine::new(ir, root, target, out);
        machine.call(entry, entry, Vec::new()).map_err(Stop::into_failure)?;
        Ok(machine.live_heap_buffers())
    })
}

/// Runs `entry` as its executable would, and returns the exit status. `inputs` are its arguments as text.
pub fn run_entry(
    ir: &Ir,
    root: Op,
    entry: Op,
    inputs: &[String],
    target: &Target,
    _: &Sources,
    out: &mut (dyn Write + Send),
) -> Result<i32> {
    let (parameters, results) = mlirc_dialects::func::signature(ir, entry);
    let (loc, wanted) = (ir.loc(entry), parameters.len());
    ensure!(inputs.len() == wanted, loc, "the entry takes {wanted} inputs, but {} were given", inputs.len());
    on_a_large_stack(|| {
        let arguments =
            inputs.iter().zip(parameters).map(|(text, &ty)| parse_input(text, ty, loc)).collect::<Result<_>>()?;
        let mut machine = Machine::new(ir, root, target, out);
        let status = machine.call(entry, entry, arguments).and_then(|values| {
            if ir.symbol_name(entry) == Some("main") && results == [Type::i32()] {
                return Ok(machine.int_of(entry, &values[0])? as i32);
            }
            values.iter().zip(results).try_for_each(|(value, &ty)| machine.print_result(entry, value, ty)).map(|()| 0)
        });
        status.map_err(|stop| match stop.into_failure() {
            Failure::Program(error) | Failure::NotCovered(error) => error,
        })
    })
}

fn parse_input(text: &str, ty: Type, loc: Loc) -> Result<Val> {
    match (text.parse(), text.parse()) {
        (Ok(number), _) if ty.is_int_or_index() => Ok(Val::wrapped(number, ty.bits().unwrap_or(64))),
        (_, Ok(number)) if ty.is_float() => Ok(Val::rounded(number, ty)),
        _ => bail!(loc, "the interpreter takes only numbers as inputs, and cannot make a {ty} of '{text}'"),
    }
}

/// Calls in the program are calls in the interpreter.
fn on_a_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(machine::STACK_BYTES).spawn_scoped(scope, work);
        worker.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
