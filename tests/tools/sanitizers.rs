//! The runtime under AddressSanitizer and ThreadSanitizer, driven by compiled code on several threads.

use crate::{Folder, check_everything};

/// Tests of `tests/files/openmp`, and the size of their teams.
const OPENMP: [(&str, u32); 5] =
    [("atomics", 3), ("error-is-caught", 3), ("schedules", 3), ("sharing", 3), ("tasks", 5)];

fn is_clean_under(sanitizer: &str, more: &str) {
    let folder = Folder::new();
    let flags = format!("-g -O1 -w -fsanitize={sanitizer}{more} -fno-sanitize-recover=all");
    folder.run(&format!(
        "mlirc runtime --out runtime && cd runtime && clang-22 {flags} -c *.c && ar rcs ../runtime.a *.o"
    ));
    // Older sanitizers cannot map their shadow memory on kernels that randomise addresses widely.
    let fixed_addresses = if folder.shell("setarch -R true").status().unwrap().success() { "setarch -R" } else { "" };
    folder.run(&format!("mlirc everything.mlir -c --entry main && clang-22 {flags} everything.o runtime.a -lm"));
    check_everything(&folder, &format!("MLIRC_THREADS=4 {fixed_addresses} ./a.out"));

    // Here the compiled code is instrumented too, so a construct that fails to order the program's accesses shows.
    let instrument = format!("opt-22 -passes=forceattrs -force-attribute=sanitize_{sanitizer} -o team.bc");
    for (name, size) in OPENMP {
        let path = format!("{}/tests/files/openmp/{name}.mlir", env!("CARGO_MANIFEST_DIR"));
        let source = std::fs::read_to_string(path).unwrap();
        let expected: Vec<&str> = source.lines().filter_map(|line| line.strip_prefix("// output: ")).collect();
        folder.write("team.mlir", &source);
        folder.run(&format!("mlirc team.mlir --entry main -O1 --emit llvm-ir -o - | {instrument}"));
        folder.run(&format!("clang-22 {flags} team.bc runtime.a -lm"));
        // With a pool of one, all the other threads of a team are spares.
        for pool in [1, 4] {
            let settings = format!("MLIRC_THREADS={pool} OMP_NUM_THREADS={size} OMP_SCHEDULE=guided,2");
            let printed = folder.run(&format!("{settings} {fixed_addresses} ./a.out"));
            assert_eq!(printed.lines().collect::<Vec<_>>(), expected, "{name}");
        }
    }
}

#[test]
fn address() {
    is_clean_under("address", ",undefined");
}

#[test]
fn thread() {
    is_clean_under("thread", "");
}
