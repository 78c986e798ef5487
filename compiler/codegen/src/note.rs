//! The ELF note in which a library describes its functions. A note outlasts `strip` and needs no symbol.

use llvm_sys::LLVMLinkage;

use crate::llvm::Code;

/// Padded to a whole word.
const OWNER: &[u8; 8] = b"mlirc\0\0\0";
const OWNER_BYTES: usize = 6;
/// The note's type.
const FORMAT_VERSION: usize = 1;

/// Runs after optimisation, which would remove a global that nothing uses.
pub fn add_note(code: &Code<'_>, text: &str) {
    let word = |number: usize| code.const_int(code.int(32), number as i64);
    let mut contents = [OWNER, text.as_bytes()].concat();
    contents.resize(contents.len().next_multiple_of(4), 0);
    let fields = [word(OWNER_BYTES), word(text.len()), word(FORMAT_VERSION), code.const_data(code.int(8), &contents)];
    let note = code.const_struct(&fields, true);
    let global = code.add_global("__mlirc_note", code.type_of(note), 0);
    code.set_initializer(global, note);
    code.set_constant(global, true);
    code.set_linkage(global, LLVMLinkage::LLVMPrivateLinkage);
    code.set_section(global, ".note.mlirc");
    code.set_alignment(global, 4);
}
