//! Calls, and the graph that they form.

use std::ops::Range;

use mlirc_dialects::{asynchronous, eh, func, llvm};
use mlirc_ir::{FxHashMap, FxHashSet, Ir, Op, Symbols, Value, traits};

/// A call of any kind.
pub struct Call {
    /// `None` if the callee is a value.
    pub callee: Option<Op>,
    /// Where the arguments are among the operands.
    pub arguments: Range<usize>,
    pub results: Vec<Value>,
}

impl Call {
    pub fn of(ir: &Ir, op: Op, symbols: &Symbols) -> Option<Call> {
        let def = ir.def(op);
        let arguments = if [func::Call::def(), eh::Invoke::def(), asynchronous::Call::def()].contains(&def) {
            ir.operand_range(op, 0)
        } else if [func::CallIndirect::def(), eh::InvokeIndirect::def()].contains(&def) {
            ir.operand_range(op, 1)
        } else if [llvm::Call::def(), llvm::Invoke::def()].contains(&def) {
            usize::from(ir.attr(op, "callee").is_none())..ir.operand_range(op, 0).end
        } else if [asynchronous::Launch::def(), asynchronous::Spawn::def()].contains(&def) {
            0..ir.operands(op).len()
        } else {
            return None;
        };
        let results = match def.dialect() {
            "eh" => &ir.args(ir.successors(op)[0])[..ir.successor_operands(op, 0)?.produced.len()],
            _ => ir.results(op),
        };
        let callee = ir.attr(op, "callee").and_then(|name| symbols.resolve(ir, op, name));
        Some(Call { callee, arguments, results: results.to_vec() })
    }
}

/// The function whose address `op` gives.
pub fn function_used_as_value(ir: &Ir, op: Op, symbols: &Symbols) -> Option<Op> {
    let name = match func::Constant::of(ir, op) {
        Some(constant) => constant.value(ir),
        None => llvm::AddressOf::of(ir, op)?.global_name(ir),
    };
    symbols.resolve(ir, op, name).filter(|&symbol| ir.has_trait(symbol, traits::FUNCTION))
}

/// The functions whose frame may be on the stack many times at once: those on a cycle of calls, and those that LLVM
/// may inline into one. An indirect call, or a declared function that is given a function, may call any function that
/// is used as a value.
pub fn functions_under_recursion(ir: &Ir, root: Op) -> FxHashSet<Op> {
    let symbols = Symbols::new(ir, root);
    let functions = ir.functions(root);
    let any_value = root;
    let mut callees = FxHashMap::<Op, Vec<Op>>::default();
    for &function in &functions {
        for op in ir.walk(function) {
            if let Some(call) = Call::of(ir, op, &symbols) {
                let is_function = |&value: &Value| {
                    ir.ty(value).as_function().is_some()
                        || ir.defining_op(value).is_some_and(|op| function_used_as_value(ir, op, &symbols).is_some())
                };
                let calls_back = |&callee: &Op| {
                    ir.regions(callee).iter().all(|&body| ir.entry(body).is_none())
                        && ir.operands(op).iter().any(is_function)
                };
                callees.entry(function).or_default().push(call.callee.filter(|f| !calls_back(f)).unwrap_or(any_value));
            }
        }
    }
    callees.insert(
        any_value,
        ir.walk(root).into_iter().filter_map(|op| function_used_as_value(ir, op, &symbols)).collect(),
    );
    // What is left when functions without callers are taken away, one by one.
    let mut callers: FxHashMap<Op, usize> =
        functions.iter().chain([&any_value]).map(|&function| (function, 0)).collect();
    callees.values().flatten().for_each(|&callee| *callers.entry(callee).or_default() += 1);
    let mut pending: Vec<Op> = callers.iter().filter(|entry| *entry.1 == 0).map(|entry| *entry.0).collect();
    while let Some(function) = pending.pop() {
        for &callee in callees.get(&function).into_iter().flatten() {
            let count = callers.entry(callee).or_default();
            *count -= 1;
            if *count == 0 {
                pending.push(callee);
            }
        }
    }
    functions.into_iter().filter(|function| callers[function] > 0).collect()
}

/// Each function after all those that `next` leads to from it, but for cycles. The last of `roots` is visited first.
pub fn postorder<I: IntoIterator<Item = Op>>(roots: impl IntoIterator<Item = Op>, next: impl Fn(Op) -> I) -> Vec<Op> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending: Vec<(Op, bool)> = roots.into_iter().map(|function| (function, false)).collect();
    while let Some((function, is_finished)) = pending.pop() {
        if is_finished {
            order.push(function);
        } else if seen.insert(function) {
            pending.push((function, true));
            pending.extend(next(function).into_iter().map(|other| (other, false)));
        }
    }
    order
}
