//! Which calls can end in an error.

use mlirc_dialects::asynchronous::{Join, Launch, SetError, Spawn};
use mlirc_dialects::eh::{self, Eh};
use mlirc_dialects::{cf, func};
use mlirc_ir::{Attr, FxHashMap, FxHashSet, Ir, Op};

use crate::linkage::is_interposable;

/// Where an error can come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Here,
    Function(&'static str),
    /// Any function that is used as a value.
    FunctionValue,
    AnyTask,
}

impl Source {
    fn callee(reference: Attr) -> Source {
        Source::Function(reference.as_symbol().unwrap_or_default())
    }

    /// What would make `op` leave its function with an error.
    pub fn of(ir: &Ir, op: Op) -> Option<Source> {
        match Eh::of(ir, op) {
            Some(Eh::Raise | Eh::Rethrow | Eh::Fail | Eh::Unwind) => Some(Source::Here),
            Some(Eh::Propagate) => Some(match eh::Propagate(op).error(ir) {
                error if let Some(launch) = Launch::defining(ir, error) => Source::callee(launch.callee(ir)),
                error if Join::defining(ir, error).is_some() => Source::AnyTask,
                _ => Source::Here,
            }),
            _ if let Some(call) = func::Call::of(ir, op) => Some(Source::callee(call.callee(ir))),
            _ if func::CallIndirect::of(ir, op).is_some() => Some(Source::FunctionValue),
            _ => cf::Assert::of(ir, op)
                .filter(|assert| matches!(ir.constant_int(assert.condition(ir)), None | Some(0)))
                .map(|_| Source::Here),
        }
    }
}

/// Whether an error that leaves `function` reaches its caller. If not, it ends the program.
pub fn can_return_errors(ir: &Ir, function: Op) -> bool {
    func::Func::of(ir, function).is_some() && !is_interposable(ir, function)
}

pub struct Fallible(FxHashSet<Source>);

impl Fallible {
    /// An `llvm.func` keeps its C signature, so an error ends the program there, and it never fails.
    /// Nor does a weak function: its callers must go through its plain symbol, which the linker may replace.
    pub fn new(ir: &Ir, root: Op) -> Fallible {
        let mut reaches: FxHashMap<Source, Vec<Source>> = FxHashMap::default();
        // Globals too, since an initializer may hold the value of a function.
        for member in ir.members(root) {
            let own = if can_return_errors(ir, member) { ir.symbol_name(member).map(Source::Function) } else { None };
            for op in ir.walk(member) {
                let flow = match func::Constant::of(ir, op) {
                    Some(constant) => Some((Source::callee(constant.value(ir)), Source::FunctionValue)),
                    None if let Some(spawn) = Spawn::of(ir, op) => {
                        Some((Source::callee(spawn.callee(ir)), Source::AnyTask))
                    }
                    None if SetError::of(ir, op).is_some() => Some((Source::Here, Source::AnyTask)),
                    None => Source::of(ir, op).zip(own),
                };
                if let Some((from, to)) = flow {
                    reaches.entry(from).or_default().push(to);
                }
            }
        }
        let mut failing = FxHashSet::default();
        let mut pending = vec![Source::Here];
        while let Some(source) = pending.pop() {
            if failing.insert(source) {
                pending.extend(reaches.remove(&source).unwrap_or_default());
            }
        }
        Fallible(failing)
    }

    pub fn can_fail(&self, source: Source) -> bool {
        self.0.contains(&source)
    }

    pub fn callee_can_fail(&self, reference: Attr) -> bool {
        self.can_fail(Source::callee(reference))
    }
}
