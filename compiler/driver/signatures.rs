//! What a shared library says of its own functions, so that Python can call them without the source.
//!
//! docs/binary-interface.md has the format.

use mlirc_dialects::bufferization::is_marked_writable;
use mlirc_dialects::func::Func;
use mlirc_ir::{Attr, DYNAMIC, FxHashSet, Target, Type};
use mlirc_passes::boundary;
use serde_json::{Value, json};

use crate::program::Program;

pub fn describe(program: &Program<'_>, target: &Target) -> String {
    let ir = &program.ir;
    let taken: FxHashSet<&str> = ir.functions(program.root).into_iter().filter_map(|op| ir.symbol_name(op)).collect();
    let describe_function = |function: Func| {
        let name = ir.symbol_name(function.0).expect("a function has a name");
        let checked = boundary::checked_name(name);
        let is_callable = boundary::checked_signature(ir, function.0).is_some() && !taken.contains(checked);
        let argument = |(at, &ty): (usize, &Type)| {
            let mut argument = describe_type(ty);
            argument["donated"] = (ty.is_tensor() && is_marked_writable(ir, function.0, at) == Some(true)).into();
            argument["updated_by"] = function.argument_attr(ir, at, "tf.aliasing_output").and_then(Attr::as_i64).into();
            argument
        };
        json!({
            "name": name,
            "type": Type::function(function.inputs(ir), function.results(ir)).to_string(),
            "symbol": is_callable.then(|| format!("{}{checked}", program.options.prefix)),
            "index_bits": mlirc_analysis::layout::index_bits(ir, function.0, target),
            "arguments": function.inputs(ir).iter().enumerate().map(argument).collect::<Value>(),
            "results": function.results(ir).iter().copied().map(describe_type).collect::<Value>(),
        })
    };
    let exported = boundary::exported_functions(ir, program.root).into_iter();
    exported.filter_map(|op| Func::of(ir, op)).map(describe_function).collect::<Value>().to_string()
}

fn describe_type(ty: Type) -> Value {
    let kind = match () {
        () if ty.is_tensor() => "tensor",
        () if ty.is_memref() => "memref",
        () => "scalar",
    };
    let shape: Value = ty.shape().iter().map(|&size| (size != DYNAMIC).then_some(size)).collect();
    json!({ "kind": kind, "element": ty.element().to_string(), "shape": shape })
}
