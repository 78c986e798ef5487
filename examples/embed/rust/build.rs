//! Compiles the model into a static library for the target of this build.

use std::env;
use std::path::Path;

const MODEL: &str = "../embedding.mlir";

fn main() {
    let out = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    let mut options = mlirc::Options::new(MODEL);
    options.emit = mlirc::Emit::Static;
    options.target = env::var("TARGET").ok();
    options.output = Some(Path::new(&out).join("libembedding.a"));
    if let Err(error) = mlirc::build(&options) {
        panic!("{error}");
    }
    println!("cargo::rerun-if-changed={MODEL}");
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-lib=static=embedding");
}
