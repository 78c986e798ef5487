//! Inlines private functions that take or return tensors, so that fusion sees through the calls.
//!
//! A function that is named once moves into its caller; a small one is copied. Scalar functions are
//! left to LLVM.

use mlirc_dialects::func::{Call, Func, Return};
use mlirc_ir::{Builder, FxHashMap, FxHashSet, InsertPoint, Ir, Mapping, Op, Symbols, traits};

use super::symbol_dce::{for_each_reference, is_internal};

/// The most ops that are copied for one call.
const SMALL: usize = 64;
/// Calls nested deeper than this stay, so that a chain of calls cannot become a deep nest of regions.
const DEEPEST_CALL: usize = 16;

pub fn inline_tensor_functions(ir: &mut Ir, root: Op) {
    let functions = ir.functions(root);
    let candidates: FxHashSet<Op> = functions.iter().copied().filter(|&function| is_candidate(ir, function)).collect();
    if candidates.is_empty() {
        return;
    }
    let symbols = Symbols::new(ir, root);
    let calls_in = |ir: &Ir, caller| -> Vec<(Op, Op)> {
        let with_callee = |op| Some((op, symbols.resolve(ir, op, Call::of(ir, op)?.callee(ir))?));
        ir.walk(caller).into_iter().filter_map(with_callee).filter(|(_, callee)| candidates.contains(callee)).collect()
    };
    let calls: FxHashMap<Op, Vec<(Op, Op)>> = functions.iter().map(|&caller| (caller, calls_in(ir, caller))).collect();
    let order = callees_first(&functions, &calls);
    let mut mentions: FxHashMap<&str, usize> = FxHashMap::default();
    for_each_reference(ir, root, &mut |name| *mentions.entry(name).or_default() += 1);

    // Callers first, so that no op moves twice.
    for &(call, callee) in order.iter().rev().flat_map(|caller| &calls[caller]) {
        let is_named_once = ir.symbol_name(callee).is_some_and(|name| mentions[name] == 1);
        if is_named_once && !ir.contains(callee, call) && fits_at(ir, callee, call) {
            move_body(ir, callee, call);
        }
    }
    let mut small = FxHashSet::default();
    for caller in order.into_iter().filter(|&caller| !ir.is_erased(caller)).collect::<Vec<_>>() {
        for (call, callee) in calls_in(ir, caller) {
            if small.contains(&callee) && fits_at(ir, callee, call) {
                let mut mapping = Mapping::of(ir.args(ir.body(callee)), ir.operands(call));
                let body = ir.body(callee);
                let results = Builder::before(ir, call).clone_body(body, &mut mapping);
                ir.replace_op(call, &results);
            }
        }
        if ir.walk(caller).len() <= SMALL {
            small.insert(caller);
        }
    }
}

fn is_candidate(ir: &Ir, op: Op) -> bool {
    let Some(function) = Func::of(ir, op) else { return false };
    let is_straight = |entry| ir.next_block(entry).is_none() && Return::of(ir, ir.terminator(entry)).is_some();
    // Stack memory lives until its function returns, and `restrict` and alias scopes are promises about one call.
    let is_tied_to_its_function = |inner| {
        ["restrict", "alias_scopes", "noalias_scopes"].iter().any(|name| ir.attr(inner, name).is_some())
            || (ir.has_trait(inner, traits::ALLOCATES)
                && ir.results(inner).iter().any(|&result| !ir.ty(result).is_tensor()))
    };
    is_internal(ir, op)
        && function.no_inline(ir).is_none()
        && function.inputs(ir).iter().chain(function.results(ir)).any(|ty| ty.is_tensor())
        && function.entry(ir).is_some_and(is_straight)
        && !ir.walk(op).into_iter().any(is_tied_to_its_function)
}

/// Affine ops take a function's values as symbols, which the values inside a loop are not.
fn fits_at(ir: &Ir, callee: Op, call: Op) -> bool {
    let is_at_top = ir.parent_op(call).is_some_and(|parent| ir.has_trait(parent, traits::FUNCTION));
    is_at_top
        || (ir.ancestors(call).nth(DEEPEST_CALL).is_none()
            && ir.walk(callee).iter().all(|&op| ir.def(op).dialect() != "affine"))
}

fn move_body(ir: &mut Ir, callee: Op, call: Op) {
    let body = ir.body(callee);
    let arguments = ir.operands(call).to_vec();
    let exit = ir.terminator(body);
    ir.inline_block(body, &arguments, InsertPoint::Before(call));
    let results = ir.operands(exit).to_vec();
    ir.replace_op(call, &results);
    ir.erase(exit);
    ir.erase(callee);
}

fn callees_first(functions: &[Op], calls: &FxHashMap<Op, Vec<(Op, Op)>>) -> Vec<Op> {
    mlirc_analysis::calls::postorder(functions.iter().rev().copied(), |function| {
        calls[&function].iter().map(|call| call.1)
    })
}
