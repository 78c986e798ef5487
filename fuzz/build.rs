//! Builds the runtime's .npy reader with the fuzzer's coverage counters.

fn main() {
    let mut build = cc::Build::new();
    build.compiler("clang-22").flag("-fsanitize=fuzzer-no-link").include("../runtime-c");
    let files = ["fuzz_targets/npy_round_trip.c", "../runtime-c/npy.c", "../runtime-c/alloc.c"];
    files.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    build.files(files).compile("npy");
}
