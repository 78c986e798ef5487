//! Finds the symbols that assembly may name, which it does without telling us.
//!
//! Every word but a leading mnemonic counts, in a comment too: a symbol that is found needlessly only keeps its name, as
//! it would in C.

use mlirc_dialects::llvm::InlineAsm;
use mlirc_ir::{Attr, FxHashSet, Ir, Op, traits};

pub fn module_lines(ir: &Ir, module: Op) -> &'static [Attr] {
    ir.attr(module, "llvm.module_asm").and_then(Attr::as_array).unwrap_or_default()
}

pub(crate) fn ends_word(byte: &u8) -> bool {
    byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"_.".contains(byte)
}

fn statements(texts: Vec<Attr>) -> impl Iterator<Item = &'static [u8]> {
    let texts = texts.into_iter().filter_map(Attr::as_bytes);
    texts.flat_map(|text| text.split(|byte| b"\n;".contains(byte))).map(<[u8]>::trim_ascii_start)
}

/// The words of a module's assembly, without those of the modules in it.
pub struct Words(FxHashSet<&'static [u8]>);

impl Words {
    /// `has_prefix` says that an underscore may come before a name.
    pub fn of(ir: &Ir, module: Op, has_prefix: bool) -> Words {
        let mut texts = module_lines(ir, module).to_vec();
        ir.visit(module, &mut |op| {
            texts.extend(InlineAsm::of(ir, op).and_then(|_| ir.attr(op, "asm_string")));
            op == module || !ir.has_trait(op, traits::SYMBOL_TABLE)
        });
        let words = statements(texts).flat_map(|statement| statement.split(ends_word).skip(1));
        let spellings = |word: &'static [u8]| [word, word.strip_prefix(b"_").filter(|_| has_prefix).unwrap_or(word)];
        Words(words.flat_map(spellings).filter(|word| !word.is_empty()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A name such as `a$b` has several words.
    pub fn has(&self, name: &str) -> bool {
        let mut parts = name.as_bytes().split(ends_word).filter(|part| !part.is_empty()).peekable();
        parts.peek().is_some() && parts.all(|part| self.0.contains(part))
    }
}

/// The symbols of `module` whose names are in its assembly.
pub fn named_symbols(ir: &Ir, module: Op, has_prefix: bool) -> FxHashSet<Op> {
    let words = Words::of(ir, module, has_prefix);
    ir.ops(ir.body(module)).filter(|&op| ir.symbol_name(op).is_some_and(|name| words.has(name))).collect()
}
