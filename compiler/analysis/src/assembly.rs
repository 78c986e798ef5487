//! Finds the symbols that assembly may name, which it does without telling us.
//!
//! Any word counts, one in a comment too: a symbol that is found needlessly only keeps its name, as it would in C.

use mlirc_dialects::llvm::InlineAsm;
use mlirc_ir::{Attr, FxHashSet, Ir, Op};

pub fn module_lines(ir: &Ir, module: Op) -> &'static [Attr] {
    ir.attr(module, "llvm.module_asm").and_then(Attr::as_array).unwrap_or_default()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends_word = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"_.".contains(byte);
    text.split(ends_word).filter(|word| !word.is_empty())
}

/// The symbols of `module` whose names are in its assembly. `has_prefix` says that an underscore may come before them.
pub fn named_symbols(ir: &Ir, module: Op, has_prefix: bool) -> FxHashSet<Op> {
    let inline = ir.walk(module).into_iter().filter_map(|op| InlineAsm::of(ir, op).and(ir.attr(op, "asm_string")));
    let texts = module_lines(ir, module).iter().copied().chain(inline).filter_map(Attr::as_bytes);
    let spellings = |word: &'static [u8]| [word, word.strip_prefix(b"_").filter(|_| has_prefix).unwrap_or(word)];
    let known: FxHashSet<&[u8]> = texts.flat_map(words).flat_map(spellings).collect();
    // A name such as `a$b` has several words.
    let is_named = |name: &str| {
        let mut parts = words(name.as_bytes()).peekable();
        parts.peek().is_some() && parts.all(|part| known.contains(part))
    };
    ir.ops(ir.body(module)).filter(|&op| ir.symbol_name(op).is_some_and(is_named)).collect()
}
