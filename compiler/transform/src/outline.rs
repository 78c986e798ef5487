//! Moves the body of an op into a private function of its own.

use mlirc_analysis::aliases::distinct_object;
use mlirc_dialects::dlti::LAYOUT_SPEC;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::memref::MemRef;
use mlirc_ir::{Attr, Builder, FxHashSet, InsertPoint, Ir, Mapping, Op, Symbols, Type, Value, traits};

pub struct Outliner {
    symbols: Symbols,
}

pub struct Outlined {
    pub function: Func,
    /// What to pass after the arguments of the body.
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
        let name = self.symbols.unique_name(module, &format!("{}.{role}", ir.symbol_name(host).unwrap_or_default()));
        let (body, outside) = (ir.body(op), ir.captures(op));
        let (copied, captures): (Vec<Value>, Vec<Value>) =
            outside.into_iter().partition(|&value| is_constant(ir, value));
        let unaliased = unaliased(ir, op, &captures);

        let (mut builder, mut inside) =
            (Builder::new(ir, InsertPoint::End(body), mlirc_ir::Loc::UNKNOWN), Mapping::default());
        (builder.point, builder.loc) = (InsertPoint::start(&builder, body), builder.ir.loc(op));
        let (own_arguments, users) = (builder.args(body).len(), builder.walk(op));
        for value in copied {
            builder.clone_op(builder.defining_op(value).expect("a constant"), &mut inside);
        }
        for &value in &captures {
            inside.set(value, builder.ir.add_arg(body, builder.ir.ty(value)));
        }
        for &user in &users[1..] {
            builder.ir.set_operands(user, &inside.get_all(builder.ir.operands(user)));
        }
        let end = builder.terminator(body);
        let results = builder.operands(end).to_vec();
        builder.erase(end);
        builder.at(InsertPoint::End(body), |builder| func::Return::build(builder, &results));

        builder.point = InsertPoint::after(&builder, host);
        let (inputs, results): (Vec<Type>, _) = (builder.types(builder.args(body)), builder.types(&results));
        let function = Func::declare(&mut builder, name, &inputs, &results);
        ir.move_block(body, ir.region(function.0, 0), None);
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

/// Carries over what a function says about how its code is compiled.
pub fn inherit_attrs(ir: &mut Ir, function: Op, from: Op) {
    for key in [LAYOUT_SPEC, mlirc_dialects::func::TUNED] {
        ir.set_attr(function, key, ir.attr(from, key));
    }
}

const NOALIAS: &str = "llvm.noalias";

fn is_constant(ir: &Ir, value: Value) -> bool {
    ir.defining_op(value)
        .is_some_and(|op| ir.has_trait(op, traits::PURE) && ir.operands(op).is_empty() && ir.regions(op).is_empty())
}

/// For each capture, whether it is a buffer that `op` reaches in no other way.
fn unaliased(ir: &Ir, op: Op, captures: &[Value]) -> Vec<bool> {
    let is_opaque = |inner: Op| {
        let finds_memory = ir.results(inner).iter().any(|&result| ir.ty(result).is_memref() || ir.ty(result).is_ptr())
            && ir.has_trait(inner, traits::READS);
        finds_memory
            || !ir.has_trait(inner, traits::KNOWN_EFFECTS | traits::TERMINATOR)
            || ir.def(inner).dialect() == "llvm"
    };
    let objects: Vec<Option<Value>> =
        captures.iter().map(|&value| ir.ty(value).is_memref().then(|| distinct_object(ir, value)).flatten()).collect();
    let all_known = captures.iter().zip(&objects).all(|(&value, object)| object.is_some() || !ir.ty(value).is_memref());
    // Other threads may change a buffer that is updated atomically.
    let is_atomic = |inner| matches!(MemRef::of(ir, inner), Some(MemRef::AtomicRmw | MemRef::CompareExchange));
    if !all_known || ir.walk(op)[1..].iter().any(|&inner| is_opaque(inner) || is_atomic(inner)) {
        return Vec::new();
    }
    let mut seen = FxHashSet::default();
    let shared: FxHashSet<Value> = objects.iter().flatten().copied().filter(|&object| !seen.insert(object)).collect();
    objects.iter().map(|object| object.is_some_and(|object| !shared.contains(&object))).collect()
}
