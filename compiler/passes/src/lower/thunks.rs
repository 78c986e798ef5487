//! A call through a value cannot know that its callee wants an argument widened with zeros, and widens it by its sign.
//! So the value of such a function is that of a thunk, which counts on nothing and widens the argument itself.

use mlirc_dialects::func::{self, Func};
use mlirc_ir::{Attr, Builder, FxHashMap, Ir, Op, Symbols};

const ZERO_EXTENDED: &str = "llvm.zeroext";

pub fn add_thunks(ir: &mut Ir, root: Op) {
    let values: Vec<func::Constant> = ir.walk(root).into_iter().filter_map(|op| func::Constant::of(ir, op)).collect();
    if values.is_empty() {
        return;
    }
    let (mut symbols, mut thunks) = (Symbols::new(ir, root), FxHashMap::default());
    for value in values {
        let name = value.value(ir);
        let Some(function) = symbols.resolve(ir, value.0, name).and_then(|op| Func::of(ir, op)) else { continue };
        let stated = function.arg_attrs(ir).and_then(Attr::as_array).unwrap_or_default();
        if stated.iter().filter_map(|attrs| attrs.as_dict()).flatten().any(|entry| entry.0 == ZERO_EXTENDED) {
            let thunk =
                *thunks.entry(function.0).or_insert_with(|| add_thunk(ir, &mut symbols, function, name, stated));
            ir.set_attr(value.0, "value", thunk);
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
        Attr::dict(
            attrs.as_dict().unwrap_or_default().iter().copied().filter(|entry| entry.0 != ZERO_EXTENDED).collect(),
        )
    };
    ir.set_attr(thunk.0, "arg_attrs", Attr::array(stated.iter().map(plain)));
    ir.set_attr(thunk.0, "res_attrs", function.res_attrs(ir));
    symbols.add(ir, thunk.0);
    Attr::symbol(own_name)
}
