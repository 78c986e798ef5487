//! Which function a program starts at.

use mlirc_dialects::bufferization::mark_writable;
use mlirc_dialects::{func, llvm};
use mlirc_ir::{DYNAMIC, Diagnostic, Ir, Op, Result, Type, check, nearest_name};

use super::{exported_functions, has_body};

/// The inputs and results of a `func.func` or an `llvm.func`.
pub(super) fn signature(ir: &Ir, function: Op) -> (&'static [Type], Vec<Type>) {
    match llvm::Func::of(ir, function).map(|function| function.signature(ir)) {
        Some(signature) => (signature.inputs, Vec::from_iter(signature.result)),
        None => (func::signature(ir, function).0, func::signature(ir, function).1.to_vec()),
    }
}

/// What a `main` that returns an `i32` takes after its `i32`.
fn after_argc(ir: &Ir, function: Op) -> Option<&'static [Type]> {
    let (inputs, results) = signature(ir, function);
    inputs.strip_prefix(&[Type::i32()]).filter(|_| ir.symbol_name(function) == Some("main") && results == [Type::i32()])
}

/// Whether the function is `int main(int, char **)`, with or without the environment.
pub(super) fn is_c_main(ir: &Ir, function: Op) -> bool {
    after_argc(ir, function).is_some_and(|rest| rest == [Type::ptr()] || rest == [Type::ptr(); 2])
}

/// The type of `argv` in a `main` that takes it as a memref.
pub(super) fn argv_memref(ir: &Ir, function: Op) -> Option<Type> {
    let list = |element| Type::memref(&[DYNAMIC], element);
    [list(list(Type::i8())), list(Type::ptr())].into_iter().find(|&ty| after_argc(ir, function) == Some(&[ty]))
}

/// Whether the function has arguments, other than those of a command line.
pub fn takes_data(ir: &Ir, function: Op) -> bool {
    !signature(ir, function).0.is_empty() && !is_c_main(ir, function) && argv_memref(ir, function).is_none()
}

/// The function called `name`; without a name, `main`, or else the only public function.
pub fn find_entry(ir: &Ir, root: Op, name: Option<&str>) -> Result<Op> {
    let wanted = name.unwrap_or("main").trim_start_matches('@');
    let exported = exported_functions(ir, root);
    let defined: Vec<Op> = ir.functions(root).into_iter().filter(|&function| has_body(ir, function)).collect();
    let named = defined.iter().copied().filter(|&function| ir.symbol_name(function) == Some(wanted));
    match (named.min_by_key(|&function| (!ir.is_public(function), ir.ancestors(function).count())), &exported[..]) {
        (Some(function), _) => Ok(function),
        (None, [only]) if name.is_none() => Ok(*only),
        (None, _) => {
            let names: Vec<&str> = exported.iter().filter_map(|&function| ir.symbol_name(function)).collect();
            let help = match nearest_name(wanted, names.iter().copied()) {
                Some(near) => format!("did you mean --entry {near}?"),
                None if names.is_empty() => "define `func.func @main()`, or build an object with -c".into(),
                None => format!(
                    "name one with --entry ({}), or build a library with --emit shared",
                    names[..names.len().min(10)].join(", ")
                ),
            };
            Err(Diagnostic::error(ir.loc(root), format!("there is no function @{wanted} to start the program at"))
                .help(help))
        }
    }
}

/// Lets `entry` overwrite the tensors that it is given at these positions.
pub fn donate(ir: &mut Ir, entry: Op, positions: &[usize]) -> Result {
    let inputs = signature(ir, entry).0;
    for &position in positions {
        let is_tensor = inputs.get(position).is_some_and(|ty| ty.is_tensor());
        check!(ir, entry, is_tensor, "has no tensor to donate as argument {position}; they count from 0");
    }
    mark_writable(ir, entry, positions);
    Ok(())
}
