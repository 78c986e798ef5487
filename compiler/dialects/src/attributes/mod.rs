//! Decides what each attribute of a source op means, so that none is dropped by oversight.
//!
//! An attribute is in the op's table entry, or has a row in [`OF_OPS`], or is unknown. An unknown one is an error if it
//! is written as a property or has the prefix of a dialect that we read. Any other unknown one must have no effect, so
//! [`admit`] takes it away before a pass can mistake it for its own.

mod table;

use mlirc_ir::builtin::Module;
use mlirc_ir::{Attr, AttrKind, FxHashMap, Ir, Op, OpDef, Result, Symbols, Type, TypeKind, check, traits};
pub(crate) use table::lists;
use table::says_nothing;
pub use table::{MODULE_FLAG_HINTS, OF_OPS, OF_PARAMETERS, Row, Treatment};

use crate::func;
use crate::internal::{self, FromSource};
use crate::llvm::{self, ComdatKind, Linkage};

/// `None` if the op has no attribute of this name in any release.
pub fn treatment(def: &OpDef, name: &str) -> Option<Treatment> {
    if let Some(own) = def.attr_def(name) {
        return Some(Treatment::Honoured(own.rule));
    }
    if let Some(declared) = internal::declaration(name) {
        return (declared.from_source == FromSource::Ignored).then_some(Treatment::Hint);
    }
    match OF_OPS.iter().find(|row| lists(row.ops, def.name) && lists(row.names, name)) {
        Some(row) => Some(row.treatment),
        None => treatment(llvm::Func::def(), name_on_llvm_function(def, name)?),
    }
}

/// For `llvm.linkage` on a `func.func`, `linkage`.
fn name_on_llvm_function<'a>(def: &OpDef, name: &'a str) -> Option<&'a str> {
    let plain = name.strip_prefix("llvm.").filter(|_| def == func::Func::def())?;
    let is_shared = !plain.contains('.')
        && !lists("sym_* function_type arg_attrs res_attrs", plain)
        && treatment(llvm::Func::def(), plain).is_some();
    is_shared.then_some(plain)
}

fn has_known_prefix(name: &str) -> bool {
    name.split_once('.').is_some_and(|(dialect, _)| crate::standard_registry().dialect(dialect).is_some())
}

/// Readies a verified module for compiling: refuses what would not be honoured, and removes what must have no effect.
pub fn admit(ir: &mut Ir, root: Op) -> Result {
    let mut known = FxHashMap::default();
    for op in ir.walk(root) {
        let def = ir.def(op);
        refuse_sparse_tensors(ir, op)?;
        if def.traits & traits::UNREGISTERED != 0 {
            continue;
        }
        for (name, value) in ir.attrs(op).to_vec() {
            if def.attr_def(name).is_some() {
                continue;
            }
            let treatment = *known.entry((def.name, name)).or_insert_with(|| treatment(def, name));
            if treatment.is_some() || has_known_prefix(name) {
                check_value(ir, op, name, value, treatment)?;
            }
            // Passes look for no prefix but ours and those of honoured attributes.
            let could_be_read = !name.contains('.') || name.starts_with("mlirc.");
            if could_be_read && !matches!(treatment, Some(Treatment::Honoured(_))) {
                ir.set_attr(op, name, None);
            }
        }
        check_parameters(ir, op)?;
        if let Some(function) = func::Func::of(ir, op) {
            apply_linkage(ir, function)?;
        } else if let Some(flags) = llvm::ModuleFlags::of(ir, op) {
            check_module_flags(ir, flags)?;
        } else if def.dialect() == "llvm" && def.operands.last().is_some_and(|group| group.name == "bundles") {
            check_bundles(ir, op)?;
        }
    }
    apply_comdats(ir, root)
}

/// LLVM generates code for few kinds of bundle. Those of `llvm.assume` are hints.
fn check_bundles(ir: &Ir, call: Op) -> Result {
    let name = ir.attr(call, "intrin").and_then(Attr::as_str).or(ir.attr(call, "callee").and_then(Attr::as_symbol));
    let is_intrinsic = name.is_some_and(|name| name.starts_with("llvm."));
    for (tag, _) in llvm::bundles(ir, call) {
        let is_known = if is_intrinsic { name == Some("llvm.assume") } else { tag == "deopt" };
        check!(ir, call, is_known, "has the operand bundle {}, which mlirc does not support", Attr::string(tag));
    }
    Ok(())
}

/// Weak linkage also makes the linker choose one definition, and unlike a group it cannot discard a symbol that another
/// object needs. So each comdat becomes that, and is removed.
fn apply_comdats(ir: &mut Ir, root: Op) -> Result {
    let symbols = Symbols::new(ir, root);
    let mut members = Vec::new();
    ir.visit(root, &mut |op| {
        members.push(op);
        Module::of(ir, op).is_some()
    });
    for &op in &members {
        let key = if func::Func::of(ir, op).is_some() { "llvm.comdat" } else { "comdat" };
        let Some(name) = ir.attr(op, key) else { continue };
        let Some(selector) = symbols.resolve(ir, op, name).and_then(|found| llvm::ComdatSelector::of(ir, found)) else {
            return Err(ir.error(op, format!("names {name}, which is no llvm.comdat_selector")));
        };
        let kind = ComdatKind::from_attr(selector.comdat(ir));
        let is_supported = !matches!(kind, ComdatKind::Largest);
        check!(ir, op, is_supported, "is in a comdat of the kind '{}', which mlirc does not support", kind.keyword());
        let is_defined = ir.attr(op, "value").is_some() || ir.entry(ir.region(op, 0)).is_some();
        if kind != ComdatKind::NoDeduplicate && is_defined && Linkage::of(ir, op) == Linkage::External {
            ir.set_attr(op, if key == "comdat" { "linkage" } else { "llvm.linkage" }, Linkage::WeakOdr.dialect_attr());
        }
        ir.set_attr(op, key, None);
    }
    members.retain(|&op| llvm::Comdat::of(ir, op).is_some());
    members.into_iter().for_each(|comdat| ir.erase(comdat));
    Ok(())
}

fn check_value(ir: &Ir, op: Op, name: &str, value: Attr, treatment: Option<Treatment>) -> Result {
    match treatment {
        Some(Treatment::Honoured(rule)) => match rule.violation(value) {
            Some(wanted) => Err(ir.error(op, format!("attribute '{name}' must be {wanted}"))),
            None => Ok(()),
        },
        Some(Treatment::Hint | Treatment::Upgraded) => Ok(()),
        Some(Treatment::Refused) if says_nothing(value) => Ok(()),
        None if name.starts_with("mlirc.") => Err(ir
            .error(op, format!("has the attribute '{name}', which only mlirc's own passes may set"))
            .help("remove it, or compile the file that this one was made from")),
        _ => Err(ir.error(op, format!("has the attribute '{name}', which mlirc does not support"))),
    }
}

/// The types that `arg_attrs` and `res_attrs` speak of.
fn parameter_types(ir: &Ir, op: Op) -> (Vec<Type>, Vec<Type>) {
    if let Some(function) = llvm::Func::of(ir, op) {
        let signature = function.signature(ir);
        return (signature.inputs.to_vec(), Vec::from_iter(signature.result));
    }
    if ir.attr(op, "function_type").is_some() {
        let (inputs, results) = func::signature(ir, op);
        return (inputs.to_vec(), results.to_vec());
    }
    let arguments = match ir.name(op) {
        "llvm.call" | "llvm.invoke" => llvm::callee_and_arguments(ir, op).1,
        "func.call_indirect" | "eh.invoke_indirect" => &ir.operands(op)[1..],
        _ => ir.operands(op),
    };
    (ir.types(arguments), ir.result_types(op))
}

fn check_parameters(ir: &Ir, op: Op) -> Result {
    for list in ["arg_attrs", "res_attrs"] {
        let Some(all) = ir.attr(op, list).and_then(Attr::as_array) else { continue };
        let (inputs, results) = parameter_types(ir, op);
        let types = if list == "arg_attrs" { inputs } else { results };
        for (at, attrs) in all.iter().enumerate() {
            for &(name, value) in attrs.as_dict().unwrap_or_default().iter().filter(|entry| has_known_prefix(entry.0)) {
                let row = OF_PARAMETERS.iter().find(|row| lists(row.names, name));
                check_value(ir, op, name, value, row.map(|row| row.treatment))?;
                let Some(&ty) = types.get(at) else {
                    return Err(ir.error(op, format!("needs {} entries in '{list}'", types.len())));
                };
                let fits = match row.map(|row| row.ops) {
                    Some("integers") => ty.element().is_int_or_index(),
                    Some("pointers") => ty.is_ptr() && list == "arg_attrs",
                    _ => true,
                };
                check!(ir, op, fits, "cannot have '{name}' on a {ty} in '{list}'");
            }
        }
    }
    Ok(())
}

/// Passes ask a `func.func` only whether it is public, so its visibility is made to agree with its linkage.
fn apply_linkage(ir: &mut Ir, function: func::Func) -> Result {
    let op = function.0;
    if ir.attr(op, "llvm.linkage").is_none() {
        return Ok(());
    }
    let linkage = Linkage::of(ir, op);
    if function.entry(ir).is_none() {
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        check!(ir, op, is_external, "has no body, so its linkage must be external");
        return Ok(());
    }
    let is_for_functions = !matches!(linkage, Linkage::Common | Linkage::Appending | Linkage::ExternWeak);
    check!(ir, op, is_for_functions, "has a body, so its linkage cannot be '{}'", linkage.keyword());
    // How tensors are passed follows from the body, and another definition could take its place.
    let has_tensors = function.inputs(ir).iter().chain(function.results(ir)).any(|ty| ty.is_tensor());
    let is_replaceable = matches!(linkage, Linkage::Weak | Linkage::LinkOnce);
    check!(
        ir,
        op,
        !(has_tensors && is_replaceable),
        "passes tensors, so its linkage cannot be '{}'",
        linkage.keyword()
    );
    ir.set_attr(op, "sym_visibility", linkage.is_local().then(|| Attr::string("private")));
    Ok(())
}

fn check_module_flags(ir: &Ir, flags: llvm::ModuleFlags) -> Result {
    for flag in flags.flags(ir).as_array().unwrap_or_default() {
        let Some(flag) = llvm::attributes::MODULE_FLAG.of_attr(*flag) else {
            return Err(ir.error(flags.0, format!("holds {flag}, which is no #llvm.mlir.module_flag")));
        };
        let key = flag.required("key");
        let is_hint = key.as_str().is_some_and(|key| MODULE_FLAG_HINTS.contains(&key));
        let is_off = flag.required("value").as_i64() == Some(0);
        check!(ir, flags.0, is_off || is_hint, "sets {key}, which mlirc does not support");
    }
    Ok(())
}

fn is_sparse(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Tensor { encoding: Some(encoding), .. } => {
            matches!(encoding.kind(), AttrKind::Dialect { name, .. } if name.starts_with("sparse_tensor"))
        }
        _ => ty.as_function().is_some_and(|(inputs, results)| inputs.iter().chain(results).copied().any(is_sparse)),
    }
}

fn refuse_sparse_tensors(ir: &Ir, op: Op) -> Result {
    let results = ir.results(op).iter().map(|&result| ir.ty(result));
    let mut types = results.chain(ir.attrs(op).iter().filter_map(|entry| entry.1.as_type()));
    if types.any(is_sparse) {
        return Err(ir
            .error(op, "uses a tensor with a sparse encoding, but mlirc has no sparse storage")
            .help("lower it first: mlir-opt --sparsifier=enable-runtime-library=false"));
    }
    Ok(())
}
