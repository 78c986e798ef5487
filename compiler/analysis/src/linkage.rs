//! What a linker would say of a symbol, for the passes that join modules.

use mlirc_dialects::llvm::Linkage;
use mlirc_ir::{Attr, Ir, Op, Type};

/// The functions of the C library that converted code calls, which no private symbol may hide.
pub const LIBC_SYMBOLS: &[&str] = &["free", "memcpy", "memmove", "memset"];

pub fn is_declaration(ir: &Ir, symbol: Op) -> bool {
    let has_body = ir.regions(symbol).iter().any(|&region| ir.entry(region).is_some());
    let has_value = ["value", "initial_value"].iter().any(|name| ir.attr(symbol, name).is_some());
    !has_body && !has_value && !Linkage::of(ir, symbol).is_local()
}

/// Whether it is a definition that no other module can name.
pub fn is_local(ir: &Ir, symbol: Op) -> bool {
    !is_declaration(ir, symbol) && (!ir.is_public(symbol) || Linkage::of(ir, symbol).is_local())
}

/// Of two symbols of one name, the one that stays and the one that gives way. `None` if neither may.
pub fn kept_and_dropped(ir: &Ir, first: Op, second: Op) -> Option<(Op, Op)> {
    use Linkage::{AvailableExternally, LinkOnce, LinkOnceOdr, Weak, WeakOdr};
    let strength = |symbol| match Linkage::of(ir, symbol) {
        _ if is_declaration(ir, symbol) => 0,
        AvailableExternally => 1,
        LinkOnce | LinkOnceOdr | Weak | WeakOdr => 2,
        _ => 3,
    };
    match (strength(first), strength(second)) {
        (3, 3) => None,
        (earlier, later) if earlier >= later => Some((first, second)),
        _ => Some((second, first)),
    }
}

/// The type of a function or a global.
pub fn symbol_type(ir: &Ir, symbol: Op) -> Option<Type> {
    ["function_type", "type", "global_type"].into_iter().find_map(|key| ir.attr(symbol, key)?.as_type())
}

/// `attr`, with the symbols that it refers to renamed.
pub fn renamed(attr: Attr, new_name: &impl Fn(&'static str) -> Option<&'static str>) -> Attr {
    match (attr.as_symbol().and_then(new_name), attr.as_array()) {
        (Some(new), _) => Attr::symbol(new),
        (_, Some(items)) => Attr::array(items.iter().map(|&item| renamed(item, new_name))),
        _ => attr,
    }
}
