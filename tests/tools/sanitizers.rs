//! The runtime under AddressSanitizer and ThreadSanitizer, driven by compiled code on several threads.

use crate::{Folder, check_everything};

fn is_clean_under(sanitizers: &str) {
    let folder = Folder::new();
    folder.run("mlirc everything.mlir -c --entry main && mlirc runtime --out runtime");
    folder.run(&format!(
        "cc -g -O1 -fsanitize={sanitizers} -fno-sanitize-recover=all everything.o runtime/*.c -lm -pthread"
    ));
    // Older sanitizers cannot map their shadow memory on kernels that randomise addresses widely.
    let fixed_addresses = if folder.shell("setarch -R true").status().unwrap().success() { "setarch -R" } else { "" };
    check_everything(&folder, &format!("MLIRC_THREADS=4 {fixed_addresses} ./a.out"));
}

#[test]
fn address() {
    is_clean_under("address,undefined");
}

#[test]
fn thread() {
    is_clean_under("thread");
}
