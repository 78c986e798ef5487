//! Compiles the C runtime for the host, and lists its sources, so that both can be embedded.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets this")).join("runtime-c");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets this"));
    let mut files: Vec<PathBuf> =
        fs::read_dir(&folder).expect("runtime-c exists").flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "c" || extension == "h"));
    files.sort();

    let mut list = String::from("&[");
    for path in &files {
        write!(list, "({:?}, include_str!({path:?})),", path.file_name().unwrap_or_default()).expect("a string grows");
    }
    fs::write(out.join("runtime_sources.rs"), list + "]").expect("OUT_DIR is writable");

    forget_flag_variables();
    let mut build = cc::Build::new();
    build.inherit_rustflags(false);
    for flag in include_str!("runtime-c/flags.txt").split_whitespace() {
        build.flag(flag);
    }
    let sources = files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "c"));
    build.files(sources).opt_level(2).debug(false).cargo_metadata(false).compile("mlircrt");
    println!("cargo::rerun-if-changed=runtime-c");
}

/// The runtime goes into every program that mlirc links, so the flags that suit mlirc itself (`-march=native`, a
/// sanitizer, `-flto`) must stay out of it. `cc` reads `CFLAGS`, `HOST_CFLAGS`, `CFLAGS_<target>` and more.
#[allow(unsafe_code)]
fn forget_flag_variables() {
    for (name, _) in env::vars_os() {
        if ["CFLAGS", "ARFLAGS", "RANLIBFLAGS"].iter().any(|flags| name.to_string_lossy().contains(flags)) {
            // SAFETY: this script has one thread.
            unsafe { env::remove_var(name) };
        }
    }
}
