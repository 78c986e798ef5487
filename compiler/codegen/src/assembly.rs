//! Finds the private symbols that assembly may name, which it does without telling us.
//!
//! Any word counts, one in a comment too: a symbol that is found needlessly only keeps its name, as it would in C.

use mlirc_analysis::linkage::is_local;
use mlirc_dialects::llvm::InlineAsm;
use mlirc_ir::{Attr, FxHashSet, Ir, Op};

use crate::Machine;

pub fn module_lines(ir: &Ir, root: Op) -> &'static [Attr] {
    ir.attr(root, "llvm.module_asm").and_then(Attr::as_array).unwrap_or_default()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends_word = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"_.".contains(byte);
    text.split(ends_word).filter(|word| !word.is_empty())
}

pub fn named_locals(ir: &Ir, root: Op, machine: &Machine) -> FxHashSet<Op> {
    let inline = ir.walk(root).into_iter().filter_map(|op| InlineAsm::of(ir, op).and(ir.attr(op, "asm_string")));
    let texts = module_lines(ir, root).iter().copied().chain(inline).filter_map(Attr::as_bytes);
    // These targets put an underscore before each name.
    let has_prefix = machine.is_apple() || (machine.is_windows() && machine.target.layout.pointer_bits == 32);
    let spellings = |word: &'static [u8]| [word, word.strip_prefix(b"_").filter(|_| has_prefix).unwrap_or(word)];
    let known: FxHashSet<&[u8]> = texts.flat_map(words).flat_map(spellings).collect();
    // A name such as `a$b` has several words.
    let is_named = |name: &str| {
        let mut parts = words(name.as_bytes()).peekable();
        parts.peek().is_some() && parts.all(|part| known.contains(part))
    };
    ir.ops(ir.body(root)).filter(|&op| ir.symbol_name(op).is_some_and(is_named) && is_local(ir, op)).collect()
}
