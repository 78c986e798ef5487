//! A call through a value cannot know how its callee wants a narrow argument widened. So where a function says that,
//! its value is that of a thunk, which counts on nothing and widens the argument itself.

use mlirc_dialects::func::{self, Func};
use mlirc_dialects::llvm::Linkage;
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Attr, Builder, FxHashMap, FxHashSet, Ir, Op, Symbols};
use mlirc_transform::outline::inherit_attrs;

fn is_extension(name: &str) -> bool {
    matches!(name, "llvm.zeroext" | "llvm.signext")
}

pub fn add_thunks(ir: &mut Ir, root: Op) {
    let ops = ir.walk(root);
    let casts = ops.iter().filter(|&&op| Cast::of(ir, op).is_some());
    let cast_to: FxHashSet<_> = casts.flat_map(|&op| ir.results(op)).map(|&value| ir.ty(value)).collect();
    // A value that becomes a pointer for good goes to C, which knows, and may compare it.
    let may_be_called = |constant: &func::Constant| {
        let value = ir.result(constant.0);
        cast_to.contains(&ir.ty(value)) || ir.uses(value).iter().any(|slot| Cast::of(ir, slot.op).is_none())
    };
    let values: Vec<_> = ops.iter().filter_map(|&op| func::Constant::of(ir, op)).filter(may_be_called).collect();
    if values.is_empty() {
        return;
    }
    let (mut symbols, mut thunks) = (Symbols::new(ir, root), FxHashMap::default());
    for value @ func::Constant(op) in values {
        let name = value.value(ir);
        let Some(function) = symbols.resolve(ir, op, name).and_then(|op| Func::of(ir, op)) else { continue };
        let stated = function.arg_attrs(ir).and_then(Attr::as_array).unwrap_or_default();
        // The value of a function that may be absent must stay null then.
        if stated.iter().filter_map(|attrs| attrs.as_dict()).flatten().any(|entry| is_extension(entry.0))
            && Linkage::of(ir, function.0) != Linkage::ExternWeak
        {
            let thunk =
                *thunks.entry(function.0).or_insert_with(|| add_thunk(ir, &mut symbols, function, name, stated));
            ir.set_attr(op, "value", thunk);
        }
    }
}

fn add_thunk(ir: &mut Ir, symbols: &mut Symbols, function: Func, name: Attr, stated: &[Attr]) -> Attr {
    let module = ir.parent_op(function.0).expect("a function is in a module");
    let own_name = symbols.unique_name(module, &format!("{}.thunk", name.as_symbol().unwrap_or_default()));
    let (inputs, results) = (function.inputs(ir), function.results(ir));
    let builder = &mut Builder::before(ir, function.0);
    let thunk = Func::declare(builder, own_name, inputs, results);
    builder.fill_region(thunk.0, 0, inputs, |builder, arguments| {
        let results = func::Call::build(builder, arguments, results, name).results(builder);
        func::Return::build(builder, &results);
    });
    let plain = |attrs: &Attr| {
        Attr::dict(attrs.as_dict().unwrap_or_default().iter().copied().filter(|entry| !is_extension(entry.0)).collect())
    };
    ir.set_attr(thunk.0, "arg_attrs", Attr::array(stated.iter().map(plain)));
    ir.set_attr(thunk.0, "res_attrs", function.res_attrs(ir));
    inherit_attrs(ir, thunk.0, function.0);
    symbols.add(ir, thunk.0);
    Attr::symbol(own_name)
}
