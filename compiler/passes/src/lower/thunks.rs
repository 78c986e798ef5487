//! A call through a value cannot know how its callee wants a narrow argument widened. So a definition whose address is
//! taken counts on nothing. The value of any other function that says how is that of a thunk, which widens the argument.
//!
//! Nor can it know that its callee overwrites a tensor. The value of such a function is a thunk too, which passes a copy.

use mlirc_analysis::linkage::is_definition;
use mlirc_dialects::bufferization::{WRITABLE, overwritten_tensors};
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::llvm::{AddressOf, Linkage};
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Attr, Builder, FxHashMap, FxHashSet, Ir, Op, Result, Symbols};
use mlirc_transform::outline::inherit_attrs;

fn is_extension(name: &str) -> bool {
    matches!(name, "llvm.zeroext" | "llvm.signext")
}

fn stated(ir: &Ir, function: Op) -> &'static [Attr] {
    ir.attr(function, "arg_attrs").and_then(Attr::as_array).unwrap_or_default()
}

fn without_extensions(attrs: &Attr) -> Vec<(&'static str, Attr)> {
    attrs.as_dict().unwrap_or_default().iter().copied().filter(|entry| !is_extension(entry.0)).collect()
}

pub fn add_thunks(ir: &mut Ir, root: Op) -> Result {
    let ops = ir.walk(root);
    let name_in = |op| {
        func::Constant::of(ir, op).map(|op| op.value(ir)).or_else(|| AddressOf::of(ir, op).map(|op| op.global_name(ir)))
    };
    let values: Vec<(Op, Attr)> = ops.iter().filter_map(|&op| Some((op, name_in(op)?))).collect();
    if values.is_empty() {
        return Ok(());
    }
    let casts = ops.iter().filter(|&&op| Cast::of(ir, op).is_some());
    // A type is compared by its address.
    #[allow(clippy::mutable_key_type)]
    let cast_to: FxHashSet<_> = casts.flat_map(|&op| ir.results(op)).map(|&value| ir.ty(value)).collect();
    let (mut symbols, mut thunks) = (Symbols::new(ir, root), FxHashMap::default());
    for (op, name) in values {
        let Some(function) = symbols.resolve(ir, op, name) else { continue };
        let stated = stated(ir, function);
        let mut widens = stated.iter().filter_map(|attrs| attrs.as_dict()).flatten().any(|entry| is_extension(entry.0));
        let is_final = matches!(Linkage::of(ir, function), Linkage::External | Linkage::Internal | Linkage::Private);
        if widens && is_definition(ir, function) && is_final {
            ir.set_attr(function, "arg_attrs", Attr::array(stated.iter().map(without_extensions).map(Attr::dict)));
            widens = false;
        }
        // A value that becomes a pointer for good goes to C, which knows how to widen, and may compare it.
        let value = ir.result(op);
        let may_be_called =
            cast_to.contains(&ir.ty(value)) || ir.uses(value).iter().any(|slot| Cast::of(ir, slot.op).is_none());
        let overwrites = !overwritten_tensors(ir, function).is_empty();
        // The value of a function that may be absent must stay null then.
        let may_be_absent = Linkage::of(ir, function) == Linkage::ExternWeak;
        match func::Constant::of(ir, op).and(Func::of(ir, function)).filter(|_| !may_be_absent) {
            Some(function) if overwrites || (widens && may_be_called) => {
                let thunk =
                    *thunks.entry(function.0).or_insert_with(|| add_thunk(ir, &mut symbols, function, name, stated));
                ir.set_attr(op, "value", thunk);
            }
            None if overwrites => {
                let message = "takes the bare address of a function that may overwrite a tensor";
                return Err(ir.error(op, message).help("use func.constant, on a function that is not extern_weak"));
            }
            _ => {}
        }
    }
    Ok(())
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
    let overwritten = overwritten_tensors(ir, function.0);
    let of_thunk = |(argument, attrs)| {
        let mut attrs = without_extensions(attrs);
        if overwritten.contains(&argument) {
            attrs.retain(|entry| entry.0 != WRITABLE);
            attrs.push((WRITABLE, Attr::bool(false)));
        }
        Attr::dict(attrs)
    };
    ir.set_attr(thunk.0, "arg_attrs", Attr::array(stated.iter().enumerate().map(of_thunk)));
    ir.set_attr(thunk.0, "res_attrs", function.res_attrs(ir));
    inherit_attrs(ir, thunk.0, function.0);
    symbols.add(ir, thunk.0);
    Attr::symbol(own_name)
}
