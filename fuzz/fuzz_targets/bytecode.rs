//! Any bytes are refused with a message, or become text that the parser and the verifier can judge.

#![no_main]

use mlirc_ir::{Blob, Bytes, Ir, limits};

fn read(bytes: &[u8]) {
    let Ok(text) = mlirc_dialects::bytecode::to_text(bytes) else { return };
    let mut ir = Ir::new();
    let part = |range| bytes.get(range).map(Bytes::copy_from_slice);
    if let Ok(root) = mlirc_dialects::parse_with_data(&mut ir, 0, text.as_bytes(), Some(&part), true) {
        _ = mlirc_ir::verify(&ir, root);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        thread.spawn_scoped(scope, || Blob::scope(|| read(bytes))).expect("a thread starts");
    });
});
