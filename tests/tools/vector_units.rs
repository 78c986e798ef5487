//! Which instructions each CPU gets. The property tests check what they compute.

use crate::{Folder, assert_mentions};

const LAYER: &str = include_str!("../files/tosa/layer-is-one-kernel.mlir");

#[test]
fn int8_layers_use_each_cpus_instructions() {
    let folder = Folder::new();
    folder.write("layer.mlir", LAYER);
    let cpus: [(&str, &str, &[&str]); 7] = [
        ("x86_64-linux-gnu", "znver4", &["vpdpbusd", "vpmuldq", "vperm"]),
        ("x86_64-linux-gnu", "haswell", &["vpmaddwd", "vpmuldq", "vpshufb"]),
        ("aarch64-linux-gnu", "cortex-a76", &["sdot\tv", "tbx"]),
        ("aarch64-linux-gnu", "neoverse-v2", &["smmla\tv"]),
        ("aarch64-linux-gnu", "a64fx", &["sdot\tz", "smulh\tz"]),
        ("thumbv8.1m.main-none-eabihf", "cortex-m55", &["vmlava.s8", "vmulh.s32"]),
        ("thumbv7em-none-eabihf", "cortex-m4", &["smlad"]),
    ];
    for (triple, cpu, instructions) in cpus {
        assert_mentions(&folder.run(&format!("mlirc layer.mlir -S -o - --target {triple} --cpu {cpu}")), instructions);
    }
}

#[test]
fn sve_code_refuses_another_width() {
    let folder = Folder::new();
    folder.write("hello.mlir", r#"func.func @main() { vector.print str "hello" return }"#);
    folder.run("mlirc hello.mlir --target aarch64-linux-gnu --cpu a64fx -o hello");
    assert_mentions(&folder.run("qemu-aarch64 -cpu a64fx ./hello"), &["hello"]);
    let narrower = "ulimit -c 0; qemu-aarch64 -cpu max,sve-default-vector-length=32 ./hello; echo status $?";
    assert_eq!(folder.ends_with(0, narrower)[0], "status 132\n");
}
