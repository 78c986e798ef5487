//! Compiles the few calls that LLVM's C API lacks, and finds LLVM's tools.

fn llvm_config(query: &str) -> String {
    let config = std::env::var_os("DEP_LLVM_22_CONFIG_PATH").expect("llvm-sys has found llvm-config");
    let done = std::process::Command::new(config).arg(query).output().expect("llvm-config runs");
    String::from_utf8_lossy(&done.stdout).trim().to_owned()
}

fn main() {
    println!("cargo::rustc-env=MLIRC_LLVM_TOOLS={}", llvm_config("--bindir"));
    let mut build = cc::Build::new();
    for flag in llvm_config("--cxxflags").split_whitespace() {
        // As system headers, LLVM's own cause no warnings.
        build.flag(flag.strip_prefix("-I").map_or(flag.to_owned(), |folder| format!("-isystem{folder}")));
    }
    build.define("LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING", "1");
    build.cpp(true).debug(false).file("src/llvm/subtarget.cpp").compile("mlirc_subtarget");
    println!("cargo::rerun-if-changed=src/llvm/subtarget.cpp");
}
