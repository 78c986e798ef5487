//! Static memory planning over the whole call graph, for a target without a heap.
//!
//! ```text
//! func @f() {                    func @f(%frame: ptr) {
//!   %a = memref.alloc()     =>     %a = the memref at %frame + 0
//!   call @g(%a)                    call @g(%a, %frame + 4096)
//! ```
//!
//! Callees are planned first. A function's buffers make up its frame, and to a caller that frame is one more buffer,
//! which lives during the call. A `NAME_try` takes its frame, the arena, from its own caller; C's `main` has a global.

mod frame;
mod offsets;
mod prepare;

use mlirc_analysis::calls::{Call, function_used_as_value, postorder};
use mlirc_dialects::eh;
use mlirc_dialects::func::{self, C_INTERFACE, Func};
use mlirc_dialects::internal::NO_WRAPPER;
use mlirc_dialects::llvm::{Linkage, LlvmBuild};
use mlirc_ir::{
    Attr, Builder, Diagnostic, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, Symbols, Target, Type, Value,
    intern_str,
};
use mlirc_transform::buffers::{ARENA_BYTES_SUFFIX, ARENA_MESSAGE_BYTES, align_up};
use mlirc_transform::simplify::symbol_dce;

use self::frame::{Frame, Size};

pub(super) fn place_in_arena(ir: &mut Ir, root: Op, target: &Target) -> Result {
    hide_plain_functions(ir, root)?;
    let symbols = Symbols::new(ir, root);
    let calls_of = |function| {
        let callee = |op| Some((op, Call::of(ir, op, &symbols)?.callee?));
        (function, ir.walk(function).into_iter().filter_map(callee).collect())
    };
    let calls: FxHashMap<Op, Vec<(Op, Op)>> = ir.functions(root).into_iter().map(calls_of).collect();
    let order = postorder(ir.functions(root), |function| calls.get(&function).into_iter().flatten().map(|call| call.1));
    prepare::take_over_buffers(ir, root, &symbols)?;

    let mut sizes = FxHashMap::<Op, Size>::default();
    let mut recursive_calls = Vec::new();
    for function in order {
        if ir.regions(function).first().is_none_or(|&body| ir.entry(body).is_none()) {
            continue;
        }
        for &(call, callee) in &calls[&function] {
            match sizes.get(&callee) {
                Some(&size) if size.bytes > 0 => {
                    require_plain_call(ir, call, callee)?;
                    prepare::lend_frame(ir, call, size, &symbols, target);
                }
                Some(_) => {}
                None => recursive_calls.push((call, callee)),
            }
        }
        let frame = Frame::plan(ir, function, target)?;
        let is_root = ir.is_public(function);
        sizes.insert(function, if is_root { Size::default() } else { frame.size });
        let base =
            if is_root { root_frame(ir, function, frame.size, target)? } else { own_frame(ir, function, frame.size)? };
        frame.apply(ir, function, base);
    }
    let has_frame = |function: Op| sizes.get(&function).is_some_and(|size| size.bytes > 0);
    if let Some(&(call, callee)) = recursive_calls.iter().find(|call| has_frame(call.1)) {
        return Err(refusal(ir, call, callee, "is recursive"));
    }
    for op in ir.walk(root) {
        if let Some(function) = function_used_as_value(ir, op, &symbols).filter(|&function| has_frame(function)) {
            return Err(refusal(ir, op, function, "is used as a value"));
        }
    }
    Ok(())
}

fn refusal(ir: &Ir, op: Op, function: Op, reason: &str) -> Diagnostic {
    let name = ir.symbol_name(function).unwrap_or_default();
    Diagnostic::error(ir.loc(op), format!("the buffers of @{name} cannot be placed in an arena, since it {reason}"))
}

/// Only a `NAME_try` has a parameter for the arena, so the functions behind them are not exported.
fn hide_plain_functions(ir: &mut Ir, root: Op) -> Result {
    let symbols = Symbols::new(ir, root);
    let named = |op| ir.attrs(op).iter().filter_map(|entry| entry.1.as_symbol());
    let used: FxHashSet<&str> = ir.walk(root).into_iter().flat_map(named).collect();
    let mut unused = Vec::new();
    for function in ir.functions(root) {
        let name = ir.symbol_name(function).expect("a function has a name");
        let is_defined = Func::of(ir, function).is_some_and(|function| function.entry(ir).is_some());
        let is_outermost = NO_WRAPPER.is_on(ir, function);
        if !is_defined || !ir.is_public(function) || (is_outermost && !used.contains(name)) {
            continue;
        }
        let checked = symbols.in_table(root, intern_str(&format!("{name}_try")));
        if !is_outermost && !used.contains(name) && checked.is_none_or(|checked| !NO_WRAPPER.is_on(ir, checked)) {
            return Err(ir
                .error(function, format!("has no {name}_try, which alone could be given an arena"))
                .help("its arguments must be numbers or dense arrays, and its results numbers or tensors"));
        }
        ir.set_attr(function, "sym_visibility", Attr::string("private"));
        ir.set_attr(function, C_INTERFACE, None);
        unused.extend((!used.contains(name)).then_some(function));
    }
    unused.into_iter().for_each(|function| ir.erase(function));
    symbol_dce(ir, root);
    Ok(())
}

fn require_plain_call(ir: &Ir, call: Op, callee: Op) -> Result {
    let is_plain = func::Call::of(ir, call).is_some() || eh::Invoke::of(ir, call).is_some();
    if is_plain { Ok(()) } else { Err(refusal(ir, call, callee, &format!("is called by '{}'", ir.name(call)))) }
}

/// The last parameter of a private function, if it needs one.
fn own_frame(ir: &mut Ir, function: Op, size: Size) -> Result<Option<Value>> {
    if size.bytes == 0 {
        return Ok(None);
    }
    match Func::of(ir, function).filter(|_| ir.attr(function, C_INTERFACE).is_none()) {
        Some(function) => Ok(Some(add_parameter(ir, function, function.inputs(ir).len()))),
        None => Err(refusal(ir, function, function, "may be called from C without one")),
    }
}

fn root_frame(ir: &mut Ir, function: Op, size: Size, target: &Target) -> Result<Option<Value>> {
    let name = ir.symbol_name(function).expect("a function has a name");
    let Some(root) = Func::of(ir, function) else { return own_frame(ir, function, size) };
    let builder = &mut Builder::before(ir, function);
    let Some(own_name) = name.strip_suffix("_try") else {
        let (arena, ty) = (format!("__mlirc_arena.{name}"), Type::array(size.bytes, Type::i8()));
        builder.llvm_global(&arena, ty, None, Linkage::Internal, false, Some(size.alignment));
        builder.point = InsertPoint::start(builder, builder.body(function));
        return Ok(Some(builder.address_of(&arena)));
    };
    // The caller's block may start anywhere.
    let bytes = (size.bytes + size.alignment - 1).max(ARENA_MESSAGE_BYTES);
    let size_type = Type::int(target.layout.pointer_bits);
    let (symbol, value) = (format!("{own_name}{ARENA_BYTES_SUFFIX}"), Attr::int(bytes, size_type));
    builder.llvm_global(&symbol, size_type, Some(value), Linkage::External, true, None);
    let arena = add_parameter(builder, root, 0);
    builder.point = InsertPoint::start(builder, builder.body(function));
    Ok(Some(align_up(builder, arena, size.alignment)))
}

fn add_parameter(ir: &mut Ir, function: Func, position: usize) -> Value {
    let entry = ir.body(function.0);
    let (mut parameters, parameter) = (ir.args(entry).to_vec(), ir.add_arg(entry, Type::ptr()));
    parameters.insert(position, parameter);
    ir.set_args(entry, &parameters);
    let signature = Type::function(&ir.types(ir.args(entry)), function.results(ir));
    ir.set_attr(function.0, "function_type", Attr::of_type(signature));
    if let Some(mut attrs) = function.arg_attrs(ir).and_then(Attr::as_array).map(<[Attr]>::to_vec) {
        attrs.insert(position, Attr::dict(Vec::new()));
        ir.set_attr(function.0, "arg_attrs", Attr::array(attrs));
    }
    parameter
}
