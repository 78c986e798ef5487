//! Narrows a module that JAX exported for several platforms to the CPU.
//!
//! Each of its functions first takes the number of the platform, and where the platforms differ a `stablehlo.case` on
//! that number picks the code. The entry loses that argument, each such `case` becomes the CPU's branch, and the functions
//! that only other branches call are removed. An export that calls another gives it a number from that one's own list.
//!
//! The module does not list its platforms, so unless the file around it did, the CPU is told by its custom calls.

use mlirc_ir::location::Location;
use mlirc_ir::{Attr, Builder, Dense, FxHashMap, FxHashSet, InsertPoint, Ir, NewOp, Op, Result, Symbols, Type, Value};

use crate::func::{Call, Func};
use crate::stablehlo::{Case, Constant, Convert, CustomCall, Return};

/// Set by the reader of bytecode, on the module.
pub(crate) const CPU_INDEX: &str = "jax.cpu_platform_index";
const MOST_PLATFORMS: usize = 16;
/// How the names of custom calls begin.
const OF_CPUS: &[&str] = &["lapack_", "blas_", "cpu_", "xla_ffi_python_cpu"];
const OF_OTHERS: &[&str] = &[
    "cu",
    "hip",
    "oneapi",
    "tpu_",
    "mosaic",
    "__gpu",
    "xla_ffi_python_gpu",
    "Qr",
    "Eigh",
    "LuDecomposition",
    "ProductOfElementaryHouseholderReflectors",
];

/// The branch that one platform takes in each `case` on its number.
type Choices = FxHashMap<Op, usize>;

pub(super) fn keep_cpu(ir: &mut Ir, root: Op) -> Result {
    let given = ir.attr(root, CPU_INDEX).and_then(Attr::as_i64);
    ir.set_attr(root, CPU_INDEX, None);
    let indices: Vec<(Op, Value)> =
        ir.functions(root).into_iter().filter_map(|function| Some((function, platform_index(ir, function)?))).collect();
    // Errors are for the verifier to report.
    if indices.is_empty() || mlirc_ir::verify(ir, root).is_err() {
        return Ok(());
    }
    let symbols = Symbols::new(ir, root);
    let platform = given.map_or_else(|| find_cpu(ir, root, &symbols, &indices), Ok)?;
    let (choices, live) = follow(ir, root, &symbols, &indices, platform);
    let live: FxHashSet<Op> = live.into_iter().collect();
    for op in ir.walk(root) {
        if let Some(&branch) = choices.get(&op).filter(|_| live.contains(&op)) {
            keep_branch(ir, op, branch);
        }
    }
    for (function, index) in indices {
        if ir.is_public(function) {
            make_constant(ir, Func(function), index, platform);
        }
    }
    ir.functions(root).into_iter().filter(|function| !live.contains(function)).for_each(|dead| ir.erase(dead));
    Ok(())
}

fn platform_index(ir: &Ir, function: Op) -> Option<Value> {
    let name = ir.attr(function, "arg_attrs")?.as_array()?.first()?.get("jax.global_constant")?.as_str()?;
    let &index = ir.args(ir.entry(*ir.regions(Func::of(ir, function)?.0).first()?)?).first()?;
    let is_integer = [Type::i32(), Type::i64()].iter().any(|&element| ir.ty(index) == Type::tensor(&[], element));
    (name == "_platform_index" && is_integer).then_some(index)
}

fn integer(ir: &Ir, value: Value) -> Option<i64> {
    ir.attr(Constant::defining(ir, value)?.0, "value")?.splat_value()?.as_i64()
}

/// What the entry's `platform` chooses, and the ops that can then run. A function's number is known once all the calls
/// that can run give it the same.
fn follow(ir: &Ir, root: Op, symbols: &Symbols, indices: &[(Op, Value)], platform: i64) -> (Choices, Vec<Op>) {
    let (mut choices, mut known) = (Choices::default(), FxHashMap::default());
    let mut learnt: Vec<(Value, i64)> =
        indices.iter().filter(|entry| ir.is_public(entry.0)).map(|entry| (entry.1, platform)).collect();
    // An export for one platform has a constant in place of the argument.
    let selectors = ir.walk(root).into_iter().filter(|&op| Case::of(ir, op).is_some()).map(|op| ir.operand(op, 0));
    learnt.extend(selectors.filter_map(|selector| Some((selector, integer(ir, selector)?))));
    loop {
        propagate(ir, learnt, &mut known, &mut choices);
        let live = reachable(ir, root, symbols, &choices);
        let mut given = FxHashMap::<Op, Option<i64>>::default();
        for call in live.iter().filter_map(|&op| Call::of(ir, op)) {
            let first = ir.operands(call.0).first();
            let number = first.and_then(|&first| known.get(&first).copied().or_else(|| integer(ir, first)));
            if let Some(callee) = symbols.resolve(ir, call.0, call.callee(ir)) {
                given
                    .entry(callee)
                    .and_modify(|agreed| *agreed = agreed.filter(|&own| Some(own) == number))
                    .or_insert(number);
            }
        }
        let unknown = indices.iter().filter(|entry| !known.contains_key(&entry.1));
        learnt = unknown.filter_map(|(function, index)| Some((*index, (*given.get(function)?)?))).collect();
        if learnt.is_empty() {
            return (choices, live);
        }
    }
}

fn propagate(ir: &Ir, mut learnt: Vec<(Value, i64)>, known: &mut FxHashMap<Value, i64>, choices: &mut Choices) {
    while let Some((value, number)) = learnt.pop() {
        known.insert(value, number);
        for user in ir.uses(value).iter().map(|used| used.op) {
            let is_number = [Type::i32(), Type::i64()].contains(&ir.ty(value).element());
            if Convert::of(ir, user).is_some() && is_number && ir.ty(ir.result(user)).element() == Type::i32() {
                learnt.push((ir.result(user), (number as i32).into()));
            } else if Case::of(ir, user).is_some() {
                let branch = (number as usize).min(ir.regions(user).len() - 1);
                choices.insert(user, branch);
                // One `case` maps the platforms to the numbers of their rules, and a second holds those.
                let given = returned(ir, user, branch).iter().map(|&value| integer(ir, value));
                learnt
                    .extend(ir.results(user).iter().zip(given).filter_map(|(&result, number)| Some((result, number?))));
            }
        }
    }
}

fn returned(ir: &Ir, case: Op, branch: usize) -> &[Value] {
    ir.operands(ir.terminator(ir.entry(ir.region(case, branch)).expect("the case is verified")))
}

/// The ops that can run, from the public functions.
fn reachable(ir: &Ir, root: Op, symbols: &Symbols, choices: &Choices) -> Vec<Op> {
    let mut found: Vec<Op> = ir.functions(root).into_iter().filter(|&function| ir.is_public(function)).collect();
    let mut called: FxHashSet<Op> = found.iter().copied().collect();
    let mut next = 0;
    while let Some(&op) = found.get(next) {
        next += 1;
        let regions = choices.get(&op).map_or(ir.regions(op), |&branch| &ir.regions(op)[branch..=branch]);
        found.extend(regions.iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.ops(block)));
        for (_, attr) in ir.attrs(op) {
            let names = attr.as_array().unwrap_or(std::slice::from_ref(attr));
            let callees = names.iter().filter(|name| name.as_symbol().is_some());
            found.extend(
                callees.filter_map(|&name| symbols.resolve(ir, op, name)).filter(|&callee| called.insert(callee)),
            );
        }
    }
    found
}

fn find_cpu(ir: &Ir, root: Op, symbols: &Symbols, indices: &[(Op, Value)]) -> Result<i64> {
    let count = follow(ir, root, symbols, indices, 0).0.keys().map(|&case| ir.regions(case).len()).max().unwrap_or(1);
    let mut platforms = Vec::new();
    for platform in 0..count.min(MOST_PLATFORMS) as i64 {
        let (choices, live) = follow(ir, root, symbols, indices, platform);
        let calls = |starts: &[&str]| {
            let mut targets =
                live.iter().filter_map(|&op| ir.attr(CustomCall::of(ir, op)?.0, "call_target_name")?.as_str());
            targets.any(|target| starts.iter().any(|start| target.starts_with(start)))
        };
        let likelihood = (calls(OF_CPUS), !calls(OF_OTHERS));
        platforms.push((likelihood, platform, choices, live));
    }
    let best = platforms.iter().map(|platform| platform.0).max().expect("there is a platform");
    platforms.retain(|platform| platform.0 == best);
    let (_, first, choices, live) = &platforms[0];
    // JAX's own rules for the platforms compute the same, so any will do. A user's may not.
    let differs = |case: &Op| platforms.iter().any(|other| other.2.get(case) != choices.get(case));
    match live.iter().find(|&op| choices.contains_key(op) && differs(op) && may_be_users(ir, *op)) {
        Some(&case) => Err(ir
            .error(case, "depends on the platform, and the module does not say which of its platforms is the CPU")
            .help("export with platforms=[\"cpu\"], or compile the bytes of exported.serialize(), which name the platforms")),
        None => Ok(*first),
    }
}

/// Whether `case` may come from `lax.platform_dependent`. JAX names a location after its primitive.
fn may_be_users(ir: &Ir, case: Op) -> bool {
    let Some(Location::Named { name, .. }) = ir.locations.of_op(ir.loc(case)).map(|id| ir.locations.resolved(id))
    else {
        return true;
    };
    let primitive = name.as_str().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    primitive.is_empty() || primitive.starts_with("cond") || primitive.starts_with("platform_index")
}

fn keep_branch(ir: &mut Ir, case: Op, branch: usize) {
    let results = returned(ir, case, branch).to_vec();
    let block = ir.entry(ir.region(case, branch)).expect("the case is verified");
    for op in ir.ops(block).filter(|&op| Return::of(ir, op).is_none()).collect::<Vec<_>>() {
        ir.move_op(op, InsertPoint::Before(case));
    }
    ir.replace_op(case, &results);
}

fn make_constant(ir: &mut Ir, function: Func, index: Value, platform: i64) {
    let (op, ty) = (function.0, ir.ty(index));
    let entry = ir.body(op);
    let value = NewOp::new(&[], &[ty]).attr("value", Attr::dense(Dense::from_ints(ty, &[platform])));
    let (start, loc) = (InsertPoint::start(ir, entry), ir.loc(op));
    let constant = Builder::new(ir, start, loc).insert(Constant::def(), value);
    ir.replace_uses(index, ir.result(constant));
    let others = ir.args(entry)[1..].to_vec();
    ir.set_args(entry, &others);
    ir.set_attr(op, "function_type", Attr::of_type(Type::function(&ir.types(&others), function.results(ir))));
    let attributes = ir.attr(op, "arg_attrs").and_then(Attr::as_array).expect("one marks the index");
    ir.set_attr(op, "arg_attrs", Attr::array(attributes[1..].iter().copied()));
}
