//! Lists the CPUs and features of each architecture, which LLVM's C API cannot do.

use std::path::{Path, PathBuf};
use std::process::Command;

fn output(program: &Path, arguments: &[&str]) -> String {
    let Ok(done) = Command::new(program).args(arguments).output() else { return String::new() };
    String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned()
}

fn main() {
    let config = PathBuf::from(std::env::var_os("DEP_LLVM_22_CONFIG_PATH").unwrap_or_default());
    let tools = output(&config, &["--bindir"]);
    println!("cargo::rustc-env=MLIRC_LLVM_TOOLS={}", tools.trim());
    let llc = Path::new(tools.trim()).join("llc");
    let first_words = |text: &str| -> Vec<String> {
        text.lines()
            .filter(|line| line.contains(" - "))
            .filter_map(|line| line.split_whitespace().next())
            .map(String::from)
            .collect()
    };
    // Without llc the table is empty, and names go unchecked.
    let mut table = String::new();
    for backend in first_words(&output(&llc, &["--version"])) {
        let help = output(&llc, &["-march", &backend, "-mcpu=help"]);
        let (cpus, features) = help.split_once("Available features").unwrap_or_default();
        table += &format!("{backend}\t{}\t{}\n", first_words(cpus).join(" "), first_words(features).join(" "));
    }
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(out.join("backends.tsv"), table).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
}
