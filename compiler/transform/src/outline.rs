//! Outlining: moves code into a private function of its own. What the code used from outside becomes arguments, but for
//! constants, which are copied.
//!
//! ```text
//! async.execute { use(%x, %one) }   =>   func.func private @f.task(%x) { %one = arith.constant 1; use(%x, %one) }
//! ```

use mlirc_analysis::aliases::{distinct_object, is_address};
use mlirc_dialects::dlti::LAYOUT_SPEC;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::internal::{CPU_VARIANT, TUNED};
use mlirc_dialects::llvm::function_attr;
use mlirc_dialects::memref::MemRef;
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Attr, Block, Builder, FxHashSet, InsertPoint, Ir, Mapping, Op, Symbols, Value, traits};

pub struct Outliner {
    symbols: Symbols,
}

pub struct Outlined {
    pub function: Func,
    /// What to pass after the arguments of the body, if it has any.
    pub captures: Vec<Value>,
}

impl Outliner {
    pub fn new(ir: &Ir, root: Op) -> Outliner {
        Outliner { symbols: Symbols::new(ir, root) }
    }

    /// The function takes the arguments of the one block of `op`, then the values that it uses from
    /// outside, and returns what its terminator passes on. Constants are copied instead of passed.
    pub fn outline(&mut self, ir: &mut Ir, op: Op, role: &str) -> Outlined {
        let host = ir.enclosing(op, traits::FUNCTION).expect("the op is in a function");
        let module = ir.parent_op(host).expect("the function is in a module");
        let name =
            self.symbols.unique_name(module, &format!("{}.{role}", ir.symbol_name(host).expect("a symbol has a name")));
        let body = ir.body(op);
        let (constants, captures): (Vec<Value>, Vec<Value>) =
            ir.captures(op).into_iter().partition(|&value| is_rematerializable(ir, value));
        let unaliased = unaliased(ir, op, &captures);
        let own_arguments = ir.args(body).len();
        let end = ir.terminator(body);
        let results = ir.operands(end).to_vec();
        let mut builder = Builder::before(ir, op);
        builder.erase(end);
        builder.at(InsertPoint::End(body), |builder| func::Return::build(builder, &results));
        builder.point = InsertPoint::after(&builder, host);
        let function = into_function(&mut builder, name, body, &constants, &captures);
        inherit_attrs(ir, function.0, host);
        if unaliased.contains(&true) {
            let marks = std::iter::repeat_n(false, own_arguments).chain(unaliased);
            let attrs = marks.map(|marked| Attr::dict(Vec::from_iter(marked.then(|| (NOALIAS, Attr::unit())))));
            ir.set_attr(function.0, "arg_attrs", Attr::array(attrs));
        }
        self.symbols.add(ir, function.0);
        Outlined { function, captures }
    }
}

/// Moves `op`, which has no results, into a new function before its own, and leaves it to the caller to put a call in its
/// place. The function takes the operands and the captured values, and is in no symbol table yet.
pub fn outline_op(ir: &mut Ir, op: Op, name: &str) -> Outlined {
    let host = ir.enclosing(op, traits::FUNCTION).expect("the op is in a function");
    let mut seen = FxHashSet::default();
    let used = ir.operands(op).iter().copied().chain(ir.captures(op)).filter(|&value| seen.insert(value));
    // Only literals are copied, so that ops that differ in their globals still give equal functions.
    let (constants, captures): (Vec<Value>, Vec<Value>) = used.partition(|&value| ir.constant(value).is_some());
    let body = ir.new_block(&[]);
    let loc = ir.loc(op);
    ir.move_op(op, InsertPoint::End(body));
    let mut builder = Builder::new(ir, InsertPoint::Before(host), loc);
    builder.at(InsertPoint::End(body), |builder| func::Return::build(builder, &[]));
    let function = into_function(&mut builder, name, body, &constants, &captures);
    Outlined { function, captures }
}

/// Builds a function whose body is `body`, which ends in a return. It gains a copy of each of `constants` and an
/// argument for each of `captures`.
fn into_function(builder: &mut Builder<'_>, name: &str, body: Block, constants: &[Value], captures: &[Value]) -> Func {
    let users: Vec<Op> = builder.ops(body).flat_map(|op| builder.walk(op)).collect();
    let mut inside = Mapping::default();
    builder.at(InsertPoint::start(builder, body), |builder| {
        for &value in constants {
            builder.clone_op(builder.defining_op(value).expect("an op defines a constant"), &mut inside);
        }
    });
    for &value in captures {
        let ty = builder.ty(value);
        inside.set(value, builder.add_arg(body, ty));
    }
    for user in users {
        let operands = inside.get_all(builder.operands(user));
        builder.set_operands(user, &operands);
    }
    let inputs = builder.types(builder.args(body));
    let results = builder.types(builder.operands(builder.terminator(body)));
    let function = Func::declare(builder, name, &inputs, &results);
    let region = builder.region(function.0, 0);
    builder.move_block(body, region, None);
    function
}

/// The attributes that say which CPU a function is compiled for.
pub type CpuAttrs = [(&'static str, Option<Attr>); 3];

pub fn cpu_attrs(ir: &Ir, function: Op) -> CpuAttrs {
    [
        (CPU_VARIANT.name, ir.attr(function, CPU_VARIANT.name)),
        ("llvm.target_cpu", function_attr(ir, function, "target_cpu")),
        ("llvm.target_features", function_attr(ir, function, "target_features")),
    ]
}

/// The CPU decides which registers hold a vector, so a function that is made to pass one to `from`, or in its place,
/// needs the same.
pub fn inherit_cpu(ir: &mut Ir, function: Op, from: Op) {
    cpu_attrs(ir, from).into_iter().for_each(|(key, value)| ir.set_attr(function, key, value));
}

/// Carries over what a function says about how its code is compiled.
pub fn inherit_attrs(ir: &mut Ir, function: Op, from: Op) {
    inherit_cpu(ir, function, from);
    ir.set_attr(function, LAYOUT_SPEC, ir.attr(from, LAYOUT_SPEC));
    TUNED.copy(ir, from, function);
}

const NOALIAS: &str = "llvm.noalias";

fn is_rematerializable(ir: &Ir, value: Value) -> bool {
    ir.defining_op(value)
        .is_some_and(|op| ir.has_trait(op, traits::PURE) && ir.operands(op).is_empty() && ir.regions(op).is_empty())
}

/// For each capture, whether it is a buffer that `op` reaches in no other way.
fn unaliased(ir: &Ir, op: Op, captures: &[Value]) -> Vec<bool> {
    let is_opaque = |inner: Op| {
        let finds_memory = ir.results(inner).iter().any(|&result| is_address(ir.ty(result)))
            && (ir.has_trait(inner, traits::READS) || Cast::of(ir, inner).is_some());
        finds_memory
            || !ir.has_trait(inner, traits::KNOWN_EFFECTS | traits::TERMINATOR)
            || ir.def(inner).dialect() == "llvm"
    };
    let objects: Vec<Option<Value>> =
        captures.iter().map(|&value| ir.ty(value).is_memref().then(|| distinct_object(ir, value)).flatten()).collect();
    let all_known = captures.iter().zip(&objects).all(|(&value, object)| object.is_some() || !is_address(ir.ty(value)));
    // Other threads may change a buffer that is updated atomically.
    let is_atomic = |inner| matches!(MemRef::of(ir, inner), Some(MemRef::AtomicRmw | MemRef::CompareExchange));
    if !all_known || ir.walk(op)[1..].iter().any(|&inner| is_opaque(inner) || is_atomic(inner)) {
        return Vec::new();
    }
    let mut seen = FxHashSet::default();
    let shared: FxHashSet<Value> = objects.iter().flatten().copied().filter(|&object| !seen.insert(object)).collect();
    objects.iter().map(|object| object.is_some_and(|object| !shared.contains(&object))).collect()
}
