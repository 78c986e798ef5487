//! Finds the private symbols that assembly names, which it does without telling us.

use mlirc_analysis::linkage::is_local;
use mlirc_dialects::llvm::InlineAsm;
use mlirc_ir::{Attr, FxHashMap, FxHashSet, Ir, Op};

use crate::Machine;

pub fn module_lines(ir: &Ir, root: Op) -> &'static [Attr] {
    ir.attr(root, "llvm.module_asm").and_then(Attr::as_array).unwrap_or_default()
}

/// Inline assembly as the assembler sees it, with blanks for the operands and a statement for each dialect.
fn without_escapes(text: &str) -> String {
    let decoded = |part: &str| part.replace("$(", " ").replace("$|", ";").replace("$)", " ").replace('$', " ");
    text.split("$$").map(decoded).collect::<Vec<_>>().join("$")
}

fn without_comments(text: &str, machine: &Machine) -> String {
    let mut parts = text.split("/*");
    let first = parts.next().unwrap_or_default();
    let later = parts.map(|part| part.split_once("*/").map_or(part, |(_, code)| code));
    let text = [first].into_iter().chain(later).collect::<Vec<_>>().join(" ");
    // On Arm, a hash marks an immediate.
    let marker = match machine.architecture() {
        _ if machine.is_arm32() => "@",
        "aarch64" | "arm64" => "//",
        _ => "#",
    };
    let code = |line| [marker, "//"].iter().fold(line, |line: &str, marker| line.split(marker).next().unwrap_or(line));
    text.lines().map(code).collect::<Vec<_>>().join("\n")
}

/// The words after the labels and the mnemonic or directive.
fn operands(statement: &str) -> impl Iterator<Item = &str> {
    const OF_TEXT: [&str; 6] = [".ascii", ".asciz", ".string", ".ident", ".section", ".pushsection"];
    let ends_word = |letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric() && !"_.$".contains(letter);
    let mut rest = statement.trim_start();
    while let Some(after) = rest.trim_start_matches(|letter| !ends_word(letter)).strip_prefix(':') {
        rest = after.trim_start();
    }
    let mut words = rest.split(ends_word).filter(|word| !word.is_empty());
    let has_symbols = words.next().is_some_and(|first| !OF_TEXT.contains(&first));
    // A leading dollar may mark an immediate.
    words.filter(move |_| has_symbols).flat_map(|word| [word, word.trim_start_matches('$')])
}

pub fn named_locals(ir: &Ir, root: Op, machine: &Machine, symbols: &FxHashMap<&str, Op>) -> FxHashSet<Op> {
    let has_underscore = machine.is_apple() || (machine.is_windows() && machine.architecture() == "i686");
    let prefix = if has_underscore { "_" } else { "" };
    let text = |attr: Attr| Some(String::from_utf8_lossy(attr.as_bytes()?).into_owned());
    let module: Vec<String> = module_lines(ir, root).iter().copied().filter_map(text).collect();
    let inline = ir.walk(root).into_iter().filter_map(|op| InlineAsm::of(ir, op).and(ir.attr(op, "asm_string")));
    let mut named = FxHashSet::default();
    for text in inline.filter_map(text).map(|text| without_escapes(&text)).chain([module.join("\n")]) {
        let code = without_comments(&text, machine);
        let words = code.split(['\n', ';']).flat_map(operands);
        let found = words.filter_map(|word| symbols.get(word.strip_prefix(prefix)?).copied());
        named.extend(found.filter(|&symbol| is_local(ir, symbol)));
    }
    named
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_follow_labels_and_the_mnemonic() {
        let found = |text| {
            let decoded = without_escapes(text);
            let mut words: Vec<String> = decoded.split(';').flat_map(operands).map(String::from).collect();
            words.dedup();
            words
        };
        assert_eq!(found("1: again: fabs"), [""; 0]);
        assert_eq!(found(".asciz \"round\""), [""; 0]);
        assert_eq!(found("$(call first$|call second$)"), ["first", "second"]);
        assert_eq!(found("movl my$$value(%rip), $0"), ["my$value", "rip", "0"]);
        assert_eq!(found("pushl $$größe"), ["$größe", "größe"]);
    }
}
