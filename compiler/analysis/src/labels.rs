//! Finds the labels that a module's assembly keeps to itself.

use mlirc_ir::{FxHashSet, Ir, Op};

use crate::assembly::{ends_word, module_lines};

/// `$` may also come before a name, so [`ends_word`] splits there.
fn ends_name(byte: &u8) -> bool {
    ends_word(byte) && *byte != b'$'
}

/// The labels that the module's own assembly defines and does not export.
pub fn local_labels(ir: &Ir, module: Op) -> FxHashSet<String> {
    let lines = Vec::from_iter(module_lines(ir, module).iter().filter_map(|line| line.as_bytes()));
    let code = only_code(&lines.join(&b'\n'));
    let (mut defined, mut exported) = (FxHashSet::<&[u8]>::default(), FxHashSet::default());
    for mut statement in code.split(|byte| b"\n;".contains(byte)).map(<[u8]>::trim_ascii_start) {
        while let Some((label, rest)) = split_label(statement) {
            defined.insert(label);
            statement = rest;
        }
        let mut words = statement.split(ends_name).filter(|word| !word.is_empty());
        match words.next() {
            Some(b".globl" | b".global" | b".weak") => exported.extend(words),
            Some(b".set" | b".equ" | b".equiv" | b".weakref" | b".lcomm") => defined.extend(words.next()),
            Some(b".local") => defined.extend(words),
            _ => {}
        }
    }
    // A numbered label can be defined again and again.
    defined.retain(|label| !label[0].is_ascii_digit());
    defined.difference(&exported).map(|label| String::from_utf8_lossy(label).into_owned()).collect()
}

/// The name that `statement` begins by defining, as in `name:` or `name =`, and what follows.
fn split_label(statement: &[u8]) -> Option<(&[u8], &[u8])> {
    let (label, rest) = statement.split_at(statement.iter().position(ends_name).filter(|&length| length > 0)?);
    match rest.trim_ascii_start() {
        [b':' | b'=', rest @ ..] => Some((label, rest.trim_ascii_start())),
        _ => None,
    }
}

/// `text` with a blank for each comment, and `0` for each character and string. A string that may be a name stays.
///
/// On Arm `#` begins a number, and elsewhere `@` begins a suffix or a type, so what is beside them decides.
fn only_code(mut text: &[u8]) -> Vec<u8> {
    let (mut code, mut last) = (Vec::new(), b'\n');
    let find = |text: &[u8], end: &[u8]| text.windows(end.len()).position(|part| part == end).unwrap_or(text.len());
    loop {
        let (kept, length): (&[u8], usize) = match text {
            [] => return code,
            [b'/', b'*', rest @ ..] => (b" ", find(rest, b"*/") + 4),
            [b'/', b'/', ..] | [b'#' | b'@', b' ' | b'\t', ..] => (b" ", find(text, b"\n")),
            [b'#' | b'@', ..] if b"\n;:".contains(&last) => (b" ", find(text, b"\n")),
            [b'#', next, ..] if last != b',' && !next.is_ascii_digit() => (b" ", find(text, b"\n")),
            [b'\'', b'\\', _, b'\'', ..] => (b"0", 4),
            [b'\'', _, b'\'', ..] => (b"0", 3),
            [b'"', rest @ ..] => {
                let string = &rest[..string_length(rest)];
                let is_closed = rest.get(string.len()) == Some(&b'"');
                (if string.iter().any(ends_name) { b"0" } else { string }, 1 + string.len() + usize::from(is_closed))
            }
            _ => (&text[..1], 1),
        };
        last = kept.last().copied().filter(|byte| !b" \t".contains(byte)).unwrap_or(last);
        code.extend(kept);
        text = text.get(length..).unwrap_or_default();
    }
}

/// Up to the closing quote, or else the end of the line.
fn string_length(text: &[u8]) -> usize {
    let mut is_escaped = false;
    let end = text.iter().position(|&byte| {
        let is_end = byte == b'\n' || (byte == b'"' && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.unwrap_or(text.len())
}
