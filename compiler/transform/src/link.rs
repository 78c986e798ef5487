//! What joining two modules takes beyond moving their symbols.

use mlirc_analysis::linkage::symbol_type;
use mlirc_dialects::bufferization::{mark_writable, overwritten_tensors};
use mlirc_dialects::llvm::{self, Linkage, LlvmBuild};
use mlirc_ir::{Attr, Builder, FxHashMap, Ir, Op, traits};

const MODULE_ASM: &str = "llvm.module_asm";

/// Gives `root` the assembly of `other`, after its own.
pub fn append_module_asm(ir: &mut Ir, root: Op, other: Op) {
    let lines = |module| ir.attr(module, MODULE_ASM).and_then(Attr::as_array).unwrap_or_default();
    if !lines(other).is_empty() {
        // Each starts in the section of code, wherever the one before has ended.
        let between = Vec::from_iter(lines(root).first().map(|_| Attr::string(".text")));
        ir.set_attr(root, MODULE_ASM, Attr::array([lines(root), &between, lines(other)].concat()));
    }
}

/// Makes a definition private to its module.
pub fn hide(ir: &mut Ir, symbol: Op) {
    if ir.def(symbol).dialect() == "llvm" {
        ir.set_attr(symbol, "linkage", Linkage::Internal.dialect_attr());
    } else {
        ir.set_attr(symbol, "sym_visibility", Attr::string("private"));
    }
}

/// The code that was written for a common symbol counts on its alignment, whichever definition stays.
pub fn inherit_alignment(ir: &mut Ir, kept: Op, dropped: Op) {
    let stated = |symbol| ir.attr(symbol, "alignment").and_then(Attr::as_i64);
    if Linkage::of(ir, dropped) == Linkage::Common && stated(kept).is_some() && stated(dropped) > stated(kept) {
        ir.set_attr(kept, "alignment", ir.attr(dropped, "alignment"));
    }
}

/// Makes the callers of `heir` expect it to overwrite the tensors that `namesake` may.
pub fn inherit_overwrites(ir: &mut Ir, heir: Op, namesake: Op) {
    if heir != namesake && symbol_type(ir, heir) == symbol_type(ir, namesake) {
        let overwritten = overwritten_tensors(ir, namesake);
        if !overwritten.is_empty() {
            mark_writable(ir, heir, &overwritten);
        }
    }
}

/// Readies the calls of each of `symbols` for it to give way to a symbol of another type. They go through its address,
/// and so pass their arguments as their own module declared them.
pub fn call_through_addresses(ir: &mut Ir, symbols: &[Op]) {
    let key = |symbol| ir.parent_op(symbol).zip(ir.symbol_name(symbol));
    let by_name: FxHashMap<(Op, &str), Op> = symbols.iter().filter_map(|&op| Some((key(op)?, op))).collect();
    let mut modules: Vec<Op> = by_name.keys().map(|key| key.0).collect();
    modules.sort_by_key(|module| module.index());
    modules.dedup();
    for call in modules.into_iter().flat_map(|module| ir.walk(module)).collect::<Vec<_>>() {
        if llvm::Call::of(ir, call).is_none() && llvm::Invoke::of(ir, call).is_none() {
            continue;
        }
        let name = ir.attr(call, "callee").and_then(Attr::as_symbol);
        let Some(key) = ir.enclosing(call, traits::SYMBOL_TABLE).zip(name) else { continue };
        let Some(&declaration) = by_name.get(&key) else { continue };
        for name in ["arg_attrs", "res_attrs"] {
            ir.set_attr(call, name, ir.attr(call, name).or(ir.attr(declaration, name)));
        }
        ir.set_attr(call, "CConv", ir.attr(declaration, "CConv").or(ir.attr(call, "CConv")));
        let address = Builder::before(ir, call).address_of(key.1);
        let operands = [&[address], ir.operand_group(call, 0)].concat();
        ir.set_operand_group(call, 0, &operands);
        ir.set_attr(call, "callee", None);
    }
}
