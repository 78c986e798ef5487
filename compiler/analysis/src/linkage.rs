//! What a linker would say of a symbol.

use mlirc_dialects::llvm::{self, Global, IFunc, Linkage};
use mlirc_ir::{Attr, AttrKind, Ir, Node, Op, Type, TypeKind};

/// The functions of the C library that converted code calls, which no private symbol may hide.
pub const LIBC_SYMBOLS: &[&str] = &["free", "memcpy", "memmove", "memset"];

/// Whether the module gives the symbol a body or storage, and does not only declare it.
pub fn is_definition(ir: &Ir, symbol: Op) -> bool {
    let has_body = ir.regions(symbol).iter().any(|&region| ir.entry(region).is_some());
    let has_value = ["value", "initial_value"].iter().any(|name| ir.attr(symbol, name).is_some());
    let is_uninitialized_global =
        Global::of(ir, symbol).is_some() && !matches!(Linkage::of(ir, symbol), Linkage::External | Linkage::ExternWeak);
    has_body || has_value || is_uninitialized_global || IFunc::of(ir, symbol).is_some()
}

/// Whether it is a definition that no other object file can name. For an `llvm` symbol the linkage alone decides.
pub fn is_local(ir: &Ir, symbol: Op) -> bool {
    let is_llvm = ir.def(symbol).dialect() == "llvm";
    let is_hidden = if is_llvm { Linkage::of(ir, symbol).is_local() } else { !ir.is_public(symbol) };
    is_hidden && is_definition(ir, symbol)
}

/// Whether it is a definition that no other MLIR module can name, and that may so be renamed.
pub fn is_private(ir: &Ir, symbol: Op) -> bool {
    is_definition(ir, symbol) && (!ir.is_public(symbol) || Linkage::of(ir, symbol).is_local() || is_note(ir, symbol))
}

/// Whether it is a list that speaks to LLVM, such as `llvm.used`. Each file has its own.
pub fn is_note(ir: &Ir, symbol: Op) -> bool {
    Linkage::of(ir, symbol) == Linkage::Appending
        && ir.attr(symbol, "section").and_then(Attr::as_str) == Some("llvm.metadata")
}

/// Whether it is a definition that the module offers to others.
pub fn is_exported(ir: &Ir, symbol: Op) -> bool {
    let is_owned_elsewhere = matches!(Linkage::of(ir, symbol), Linkage::AvailableExternally | Linkage::Appending);
    ir.symbol_name(symbol).is_some() && is_definition(ir, symbol) && !is_private(ir, symbol) && !is_owned_elsewhere
}

/// Whether the linker may put a definition that does something else in its place, so that its body proves nothing.
pub fn is_interposable(ir: &Ir, symbol: Op) -> bool {
    matches!(Linkage::of(ir, symbol), Linkage::Weak | Linkage::LinkOnce)
}

/// Of two symbols of one name, the one that stays and the one that gives way. `None` if neither may.
pub fn kept_and_dropped(ir: &Ir, first: Op, second: Op) -> Option<(Op, Op)> {
    use Linkage::{AvailableExternally, Common, LinkOnce, LinkOnceOdr, Weak, WeakOdr};
    let strength = |symbol| match Linkage::of(ir, symbol) {
        _ if !is_definition(ir, symbol) => 0,
        AvailableExternally => 1,
        LinkOnce | LinkOnceOdr | Weak | WeakOdr => 2,
        Common => 3,
        _ => 4,
    };
    match (strength(first), strength(second)) {
        (4, 4) => None,
        _ if common_lengths(ir, first, second).is_some_and(|(earlier, later)| earlier < later) => Some((second, first)),
        (earlier, later) if earlier >= later => Some((first, second)),
        _ => Some((second, first)),
    }
}

/// The lengths of two common symbols that are arrays of one element type, as Fortran's common blocks are.
fn common_lengths(ir: &Ir, first: Op, second: Op) -> Option<(u64, u64)> {
    let array = |symbol| match symbol_type(ir, symbol)?.kind() {
        TypeKind::Array(length, element) if Linkage::of(ir, symbol) == Linkage::Common => Some((*length, *element)),
        _ => None,
    };
    array(first).zip(array(second)).filter(|(a, b)| a.1 == b.1).map(|(a, b)| (a.0, b.0))
}

/// The type of a function or a global.
pub fn symbol_type(ir: &Ir, symbol: Op) -> Option<Type> {
    ["function_type", "type", "global_type", "alias_type", "i_func_type"]
        .into_iter()
        .find_map(|key| ir.attr(symbol, key)?.as_type())
}

/// `attr`, with the symbols that it refers to renamed.
pub fn renamed(attr: Attr, new_name: &impl Fn(&'static str) -> Option<&'static str>) -> Attr {
    match (attr.as_symbol().and_then(new_name), attr.as_array()) {
        (Some(new), _) => Attr::symbol(new),
        (_, Some(items)) => Attr::array(items.iter().map(|&item| renamed(item, new_name))),
        _ if let Some((function, tag)) = llvm::tagged_block(attr) => {
            let fields = vec![("function", renamed(function, new_name)), ("tag", tag)];
            Attr::new(AttrKind::Node(Node { name: "llvm.blockaddress", template: "<function = %, tag = %>", fields }))
        }
        _ => attr,
    }
}

/// Whether two symbols of one name may have different types, as a declaration and its definition may in C.
pub fn may_disagree(ir: &Ir, kept: Op, dropped: Op) -> bool {
    // Of two common symbols the larger must stay, and only for arrays is it known which that is.
    let both = [kept, dropped];
    let are_common = both.iter().all(|&symbol| Linkage::of(ir, symbol) == Linkage::Common);
    both.iter().all(|&symbol| ir.def(symbol).dialect() == "llvm")
        && (!are_common || common_lengths(ir, kept, dropped).is_some())
}
