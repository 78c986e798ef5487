//! Finds the private symbols that assembly names, which it does without telling us.

use mlirc_analysis::linkage::is_local;
use mlirc_dialects::llvm::InlineAsm;
use mlirc_ir::{Attr, FxHashMap, FxHashSet, Ir, Op};

use crate::Machine;

pub fn module_lines(ir: &Ir, root: Op) -> &'static [Attr] {
    ir.attr(root, "llvm.module_asm").and_then(Attr::as_array).unwrap_or_default()
}

/// The words of a statement but for its first, which is a mnemonic, a directive or a label.
fn operands(statement: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = statement.split(|byte| !byte.is_ascii_alphanumeric() && !b"_.$".contains(byte));
    // A dollar may also mark an immediate.
    let spellings = |word| [word, <[u8]>::rsplit(word, |&byte| byte == b'$').next().unwrap_or(word)];
    words.filter(|word| !word.is_empty()).skip(1).flat_map(spellings)
}

pub fn named_locals(ir: &Ir, root: Op, machine: &Machine, symbols: &FxHashMap<&str, Op>) -> FxHashSet<Op> {
    let has_underscore = machine.is_apple() || (machine.is_windows() && machine.architecture() == "i686");
    let prefix = if has_underscore { "_" } else { "" };
    let inline = ir.walk(root).into_iter().filter_map(|op| InlineAsm::of(ir, op).and(ir.attr(op, "asm_string")));
    let texts = module_lines(ir, root).iter().copied().chain(inline).filter_map(Attr::as_bytes);
    let words = texts.flat_map(|text| text.split(|byte| b"\n;".contains(byte))).flat_map(operands);
    let named = words.filter_map(|word| symbols.get(str::from_utf8(word).ok()?.strip_prefix(prefix)?).copied());
    named.filter(|&symbol| is_local(ir, symbol)).collect()
}
