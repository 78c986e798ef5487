//! Function multiversioning: a copy of each function that gains from wider vectors, for each level of CPU.
//!
//! ```text
//! func @f(%x) { BODY }   =>   func @f(%x) {
//!                               if level() >= 1 { call @f.avx2(%x) } else { call @f.baseline(%x) }
//!                             }
//!                             func private @f.baseline(%x) { BODY }
//!                             func private @f.avx2(%x) { BODY }
//! ```
//!
//! Copies call one another directly. How a vector is passed depends on the CPU, so a function that passes one has no
//! dispatcher: it stays the baseline's copy, and only other copies call its own.

use mlirc_dialects::arith::{IntPredicate, MulI};
use mlirc_dialects::func::{self, C_INTERFACE, Func};
use mlirc_dialects::internal::{CPU_LEVEL, CPU_VARIANT, FOREIGN_TENSORS, KERNEL};
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::llvm::{self, LlvmBuild};
use mlirc_dialects::{Build, affine, math, scf};
use mlirc_ir::{
    Attr, Builder, FxHashMap, FxHashSet, InsertPoint, Ir, Mapping, Op, Result, Symbols, Target, Type, TypeKind,
    Variant, traits,
};
use mlirc_transform::{Context, FloatMode};

/// Fewer iterations than these gain nothing from wider vectors: in a function that may be called often, and in a
/// `main` without arguments, which runs once. Both are guesses.
const LEAST_TRIPS: i64 = 64;
const LEAST_TRIPS_IN_MAIN: i64 = 1 << 18;
/// A longer function is mostly other code, which each copy would compile again.
const MOST_OPS: usize = 10_000;

/// The code generator honours these without the prefix `llvm.` too.
const FOR_ONE_BODY: [&str; 4] = ["target_cpu", "target_features", "passthrough", "section"];

/// The copies of one function, by level, from the baseline up.
type Copies = Vec<(u32, Op)>;

pub fn add_cpu_variants(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let variants = &context.target.variants;
    if variants.is_empty() {
        return Ok(());
    }
    let mut symbols = Symbols::new(ir, root);
    let mut copies: Vec<(Op, Copies)> = Vec::new();
    for function in choose_functions(ir, root, &symbols) {
        let has_products = has_integer_products(ir, function);
        let wanted: Vec<&Variant> =
            variants.iter().filter(|variant| has_products || !variant.adds_only_integer_products).collect();
        if wanted.is_empty() {
            continue;
        }
        let baseline = match passes_vectors(ir, function) {
            true => function,
            false => copy_function(ir, &mut symbols, function, None),
        };
        let others = wanted.into_iter().map(|own| (own.level, copy_function(ir, &mut symbols, function, Some(own))));
        copies.push((function, std::iter::once((0, baseline)).chain(others).collect()));
    }
    let by_original: FxHashMap<Op, &Copies> = copies.iter().map(|(function, copies)| (*function, copies)).collect();
    for (function, copies) in &copies {
        if copies[0].1 != *function {
            dispatch(ir, &mut symbols, Func(*function), copies);
        }
        for (at, &(level, copy)) in copies.iter().enumerate() {
            // The baseline's copy of a function that passes vectors runs on any CPU.
            let next_level = copies.get(at + 1).filter(|_| copy != *function).map_or(u32::MAX, |next| next.0);
            call_copies(ir, &symbols, copy, level..next_level, &by_original);
        }
    }
    Ok(())
}

fn choose_functions(ir: &Ir, root: Op, symbols: &Symbols) -> Vec<Op> {
    let mut chosen: Vec<Op> =
        ir.functions(root).into_iter().filter(|&function| can_copy(ir, function) && gains(ir, function)).collect();
    // A function that gives a vector to one without copies cannot have any itself.
    let mut callers: FxHashMap<Option<Op>, Vec<Op>> = FxHashMap::default();
    for &function in &chosen {
        for call in ir.walk(function).into_iter().filter(|&op| is_call_with_vectors(ir, op)) {
            let callee = ir.attr(call, "callee").and_then(|name| symbols.resolve(ir, call, name));
            callers.entry(callee).or_default().push(function);
        }
    }
    let mut kept: FxHashSet<Op> = chosen.iter().copied().collect();
    let mut pending: Vec<Option<Op>> =
        callers.keys().copied().filter(|callee| !callee.is_some_and(|callee| kept.contains(&callee))).collect();
    while let Some(callee) = pending.pop() {
        let lost = callers.remove(&callee).into_iter().flatten().filter(|caller| kept.remove(caller));
        pending.extend(lost.map(Some));
    }
    chosen.retain(|function| kept.contains(function));
    chosen
}

/// Runs `pass` on each function, with the CPU that it is for as the target. Of the copies of one function, only that
/// for the widest vectors makes remarks.
pub fn for_each_cpu(
    ir: &mut Ir,
    root: Op,
    context: &mut Context<'_>,
    pass: fn(&mut Ir, Op, &mut Context<'_>) -> Result,
) -> Result {
    let widest = context.target.variants.iter().rfind(|variant| !variant.adds_only_integer_products);
    let mut targets = context.target.clone();
    if context.options.float_mode == FloatMode::Strict {
        // A product that is fused only where the CPU can do so would round differently there.
        targets.has_fma = false;
        targets.variants.iter_mut().for_each(|variant| variant.target.has_fma = false);
    }
    let baseline = Target { variants: Vec::new(), ..targets.clone() };
    for function in ir.functions(root) {
        let level = CPU_VARIANT.get(ir, function);
        let target = level.filter(|&level| level > 0).map_or(&baseline, |level| targets.at_level(level));
        let mut own = Context { target, messages: Vec::new(), ..*context };
        pass(ir, function, &mut own)?;
        if level.is_none_or(|level| level == widest.map_or(0, |variant| variant.level.into())) {
            context.messages.append(&mut own.messages);
        }
    }
    Ok(())
}

/// What the source says to LLVM of a function, such as its CPU, section or linkage, holds for that one body.
fn can_copy(ir: &Ir, function: Op) -> bool {
    Func::of(ir, function).is_some_and(|own| own.entry(ir).is_some())
        && ir.attrs(function).iter().all(|entry| !entry.0.starts_with("llvm.") || entry.0 == C_INTERFACE)
        && FOR_ONE_BODY.iter().all(|name| ir.attr(function, name).is_none())
}

fn gains(ir: &Ir, function: Op) -> bool {
    if KERNEL.is_on(ir, function) || passes_vectors(ir, function) {
        return true;
    }
    let runs_once = ir.symbol_name(function) == Some("main") && Func(function).inputs(ir).is_empty();
    let least_trips = if runs_once { LEAST_TRIPS_IN_MAIN } else { LEAST_TRIPS };
    let ops = ir.walk(function);
    let gains = |&op: &Op| {
        let has_vectors = ir.results(op).iter().any(|&result| ir.ty(result).is_vector());
        let needs_hardware = has_vectors || math::Fma::of(ir, op).is_some() || is_call_with_vectors(ir, op);
        match needs_hardware {
            true => !runs_once || trips(ir, op) >= LEAST_TRIPS,
            false => is_vectorisable_loop(ir, op) && trips(ir, op) >= least_trips,
        }
    };
    ops.len() <= MOST_OPS && ops.iter().any(gains)
}

/// An innermost counted loop that works on memory, and calls nothing.
fn is_vectorisable_loop(ir: &Ir, op: Op) -> bool {
    let is_plain = |inner: Op| ir.has_trait(inner, traits::KNOWN_EFFECTS) && own_trips(ir, inner).is_none();
    let is_access = |inner: Op| ir.has_trait(inner, traits::READS | traits::WRITES);
    own_trips(ir, op).is_some()
        && ir.ops(ir.body(op)).all(|inner| is_plain(inner) || ir.has_trait(inner, traits::TERMINATOR))
        && (is_access(op) || ir.ops(ir.body(op)).any(is_access))
}

/// How often the body of `op`, or `op` itself if it is no loop, runs in one call. Unknown is many.
fn trips(ir: &Ir, op: Op) -> i64 {
    let is_repeated = |outer: Op| {
        let has_blocks = ir.parent_region(outer).is_some_and(|region| ir.blocks(region).nth(1).is_some());
        has_blocks || scf::While::of(ir, outer).is_some()
    };
    let each = |outer| if is_repeated(outer) { i64::MAX } else { own_trips(ir, outer).unwrap_or(1) };
    std::iter::once(op).chain(ir.ancestors(op)).map(each).fold(1, i64::saturating_mul)
}

/// `None` if `op` is no counted loop.
fn own_trips(ir: &Ir, op: Op) -> Option<i64> {
    let count = |lower: Option<i64>, upper: Option<i64>, step: Option<i64>| {
        let known = || upper?.checked_sub(lower?)?.checked_div(step?);
        known().unwrap_or(i64::MAX)
    };
    if let Some(own) = scf::For::of(ir, op) {
        return Some(count(
            ir.constant_int(own.lower(ir)),
            ir.constant_int(own.upper(ir)),
            ir.constant_int(own.step(ir)),
        ));
    }
    if let Some(own) = affine::For::of(ir, op) {
        return Some(count(own.lower(ir).as_const(), own.upper(ir).as_const(), Some(own.step_size(ir))));
    }
    if let Some(structured) = Structured::of(ir, op) {
        let extents = structured.static_extents(ir).into_iter();
        return Some(extents.map(|extent| if extent < 0 { i64::MAX } else { extent }).fold(1, i64::saturating_mul));
    }
    ir.has_trait(op, traits::PARALLEL).then_some(i64::MAX)
}

fn has_integer_products(ir: &Ir, function: Op) -> bool {
    let is_narrow = |ty: Type| ty.element().is_int() && ty.element().bits() <= Some(16);
    let multiplies = |op: Structured| {
        op.reductions.contains(&true)
            && ir.types(&op.inputs).into_iter().any(is_narrow)
            && ir.ops(op.body).any(|inner| MulI::of(ir, inner).is_some())
    };
    KERNEL.is_on(ir, function) && ir.walk(function).into_iter().filter_map(|op| Structured::of(ir, op)).any(multiplies)
}

fn holds_vector(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Array(_, element) => holds_vector(*element),
        TypeKind::Struct { fields, .. } => fields.iter().flatten().copied().any(holds_vector),
        _ => ty.is_vector(),
    }
}

fn passes_vectors(ir: &Ir, function: Op) -> bool {
    let (inputs, results) = func::signature(ir, function);
    inputs.iter().chain(results).copied().any(holds_vector)
}

fn is_call_with_vectors(ir: &Ir, op: Op) -> bool {
    let is_call =
        ir.attr(op, "callee").is_some() || func::CallIndirect::of(ir, op).is_some() || llvm::Call::of(ir, op).is_some();
    // An invoke gives its results to a block.
    let received = ir.successors(op).iter().flat_map(|&block| ir.args(block));
    is_call && ir.operands(op).iter().chain(ir.results(op)).chain(received).any(|&value| holds_vector(ir.ty(value)))
}

fn copy_function(ir: &mut Ir, symbols: &mut Symbols, function: Op, variant: Option<&Variant>) -> Op {
    let module = ir.parent_op(function).expect("a function is in a module");
    let own_name = ir.symbol_name(function).expect("a function has a name");
    let name = symbols.unique_name(module, &format!("{own_name}.{}", variant.map_or("baseline", |own| own.name)));
    let copy = Builder::before(ir, function).clone_op(function, &mut Mapping::default());
    ir.set_attr(copy, "sym_name", Attr::string(name));
    ir.set_attr(copy, "sym_visibility", Attr::string("private"));
    ir.set_attr(copy, C_INTERFACE, None);
    FOREIGN_TENSORS.remove(ir, copy);
    CPU_VARIANT.set(ir, copy, variant.map_or(0, |own| own.level.into()));
    symbols.add(ir, copy);
    copy
}

/// Replaces the body of `function` by a call of the best of its copies that the CPU runs.
fn dispatch(ir: &mut Ir, symbols: &mut Symbols, function: Func, copies: &Copies) {
    let (module, region) = (ir.parent_op(function.0).expect("a function is in a module"), ir.region(function.0, 0));
    let (inputs, results) = (function.inputs(ir), function.results(ir));
    ir.blocks(region).collect::<Vec<_>>().into_iter().for_each(|block| ir.erase_block(block));
    if KERNEL.is_on(ir, function.0) {
        // A model calls hundreds of kernels, and would grow by three calls for each.
        ir.set_attr(function.0, "no_inline", Attr::unit());
    }
    let builder = &mut Builder::before(ir, function.0);
    if symbols.in_table(module, CPU_LEVEL).is_none() {
        let declaration = builder.llvm_declare(CPU_LEVEL, &[], Some(Type::i32()), false);
        symbols.add(builder, declaration.0);
    }
    let entry = builder.add_block(region, inputs);
    let arguments = builder.args(entry).to_vec();
    builder.point = InsertPoint::End(entry);
    let found = builder.llvm_call(CPU_LEVEL, &[], Some(Type::i32())).expect("it has a result");
    for &(level, copy) in copies.iter().rev() {
        let mut rest = None;
        if level > 0 {
            let needed = builder.int(level.into(), Type::i32());
            let runs = builder.cmpi(IntPredicate::Uge, found, needed);
            let [then, otherwise] = [(); 2].map(|()| builder.add_block(region, &[]));
            builder.cond_br(runs, (then, &[]), (otherwise, &[]));
            (builder.point, rest) = (InsertPoint::End(then), Some(otherwise));
        }
        let values = builder.call(builder.symbol_name(copy).expect("a function has a name"), &arguments, results);
        func::Return::build(builder, &values);
        if let Some(rest) = rest {
            builder.point = InsertPoint::End(rest);
        }
    }
}

/// `caller` runs on CPUs of these `levels`. Where they would all choose one copy of a callee, it calls that.
fn call_copies(ir: &mut Ir, symbols: &Symbols, caller: Op, levels: std::ops::Range<u32>, all: &FxHashMap<Op, &Copies>) {
    for call in ir.walk(caller) {
        let Some(name) = ir.attr(call, "callee").filter(|name| name.as_symbol().is_some()) else { continue };
        let Some((callee, copies)) = symbols.resolve(ir, call, name).and_then(|callee| all.get_key_value(&callee))
        else {
            continue;
        };
        let best = |level: u32| copies.iter().rfind(|copy| copy.0 <= level).expect("there is a baseline").1;
        if best(levels.start) == best(levels.end - 1) || passes_vectors(ir, *callee) {
            ir.set_attr(
                call,
                "callee",
                Attr::symbol(ir.symbol_name(best(levels.start)).expect("a function has a name")),
            );
        }
    }
}
