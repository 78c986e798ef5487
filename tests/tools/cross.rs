//! Other targets: executables under qemu and Node, and objects with no toolchain.

use crate::{Folder, assert_mentions, check_everything};

fn runs(triple: &str, runner: &str) {
    let folder = Folder::new();
    for level in ["-O0", "-O2"] {
        folder.run(&format!("mlirc everything.mlir --target {triple} {level} -o program"));
        check_everything(&folder, &format!("{runner} ./program"));
    }
    folder.write("hello.mlir", r#"func.func @main() { vector.print str "hello" return }"#);
    folder.run(&format!("mlirc hello.mlir --target {triple} -o hello"));
    folder.refuses(&format!("{runner} ./hello > /dev/full"), &["cannot write to standard output"]);
    // What the target writes, in its own byte order, reads back here.
    folder.run(&format!("{runner} ./program --input 1 --input rows.npy --output sums.npy"));
    assert_mentions(
        &folder.run("mlirc run double.mlir -O0 --input sums.npy"),
        &["[88.000000, 110.000000, 132.000000]"],
    );
}

#[test]
fn aarch64() {
    runs("aarch64-linux-gnu", "qemu-aarch64");
}

#[test]
fn riscv64() {
    runs("riscv64-linux-gnu", "qemu-riscv64");
}

#[test]
fn armv7() {
    runs("armv7-unknown-linux-gnueabihf", "qemu-arm");
}

#[test]
fn an_emulated_half_keeps_its_class() {
    let folder = Folder::new();
    folder.write("class.mlir", include_str!("../files/llvm/class-of-emulated-half.mlir"));
    folder.run("mlirc class.mlir --target armv7-unknown-linux-gnueabihf -o class");
    assert_eq!(folder.run("qemu-arm ./class --input 1"), "1\n0\n1\n");
}

#[test]
fn odd_widths_on_a_big_endian_target() {
    let folder = Folder::new();
    folder.write("entry.mlir", include_str!("../files/driver/odd-integer-widths.mlir"));
    folder.write("gather.mlir", include_str!("../files/vector/gather-padded-elements.mlir"));
    for (name, inputs) in [("entry", "--input 5 --input 5 --input 5"), ("gather", "")] {
        folder.run(&format!("mlirc {name}.mlir --target s390x-linux-gnu -o {name}"));
        let on_host = folder.run(&format!("mlirc run {name}.mlir {inputs}"));
        assert_eq!(folder.run(&format!("qemu-s390x ./{name} {inputs}")), on_host);
    }
}

#[test]
fn s390x() {
    runs("s390x-linux-gnu", "qemu-s390x");
}

#[test]
fn wasi() {
    runs("wasm32-wasi", concat!("node --no-warnings '", env!("CARGO_MANIFEST_DIR"), "/examples/cross/run-wasi.mjs'"));
}

#[test]
fn objects_need_no_toolchain() {
    let folder = Folder::new();
    let formats: [(&str, &[u8]); 3] = [
        ("arm64-apple-macosx11.0", b"\xCF\xFA\xED\xFE"),
        ("x86_64-pc-windows-msvc", b"\x64\x86"),
        ("thumbv7em-none-eabihf", b"\x7FELF\x01"),
    ];
    for (triple, magic) in formats {
        folder.run(&format!("PATH=/lost {} everything.mlir -c -o everything.o --target {triple}", crate::MLIRC));
        assert!(folder.read("everything.o").starts_with(magic), "{triple}");
    }
    assert_mentions(&folder.run("mlirc double.mlir -S -o - --target thumbv7em-none-eabihf"), &["vadd.f32"]);
}

#[test]
fn a_cpu_name_sets_the_vector_width() {
    let folder = Folder::new();
    let assembly = |cpu| folder.run(&format!("mlirc everything.mlir -S -o - --target x86_64-linux-gnu --cpu {cpu}"));
    assert_mentions(&assembly("skylake-avx512"), &["%zmm", "vfmadd"]);
    let narrower = assembly("haswell");
    assert!(narrower.contains("%ymm") && !narrower.contains("%zmm"));
}

#[test]
fn float_abi_and_instruction_set_agree_with_clang() {
    let folder = Folder::new();
    folder.write("add.c", "float add(float a, float b) { return a + b; }");
    folder
        .write("add.mlir", "func.func @add(%a: f32, %b: f32) -> f32 { %c = arith.addf %a, %b : f32 return %c : f32 }");
    let facts = "readelf -hA add.o | grep -E 'Flags|Tag_(CPU_arch|FP_arch|MVE_arch|ABI_VFP_args|RISCV_arch)'";
    for flags in [
        "thumbv6m-none-eabi",
        "thumbv7em-none-eabi",
        "thumbv7em-none-eabihf",
        "arm-none-eabi -mcpu=cortex-m4",
        "thumbv8m.main-none-eabihf",
        "thumbv8.1m.main-none-eabihf",
        "thumbv8.1m.main-none-eabihf -mcpu=cortex-m55",
        "riscv32-unknown-elf",
        "riscv32-unknown-elf -mcpu=sifive-e20",
        "riscv32-unknown-elf -march=rv32imafc",
        "riscv64-unknown-elf",
        "riscv64-unknown-elf -march=rv64gc",
        "riscv32-linux-gnu",
    ] {
        let of = |compile: &str| folder.run(&format!("{compile} -c --target={flags} && {facts}"));
        assert_eq!(of("mlirc add.mlir -O0"), of("clang-22 add.c"), "{flags}");
    }
    folder.refuses("mlirc add.mlir -c --target thumbv7m-none-eabihf", &["use thumbv7m-unknown-none-eabi"]);
    folder.refuses("mlirc add.mlir -c --target riscv32-unknown-elf --cpu sifive-u74", &["cannot run riscv32"]);
}

#[test]
fn the_extension_fp_names_the_unit_of_its_architecture() {
    let folder = Folder::new();
    folder.write(
        "add.mlir",
        "func.func @add(%a: f32, %b: f64) -> (f32, f64) {
           %c = arith.addf %a, %a : f32
           %d = arith.addf %b, %b : f64
           return %c, %d : f32, f64
         }",
    );
    for (flags, expected) in [
        ("arm-none-eabihf -march=armv7e-m", (true, false)),
        ("thumbv7em-none-eabihf -march=armv7e-m+fp", (true, false)),
        ("thumbv7em-none-eabihf -march=armv7e-m+fp.dp", (true, true)),
        ("thumbv7em-none-eabihf -mcpu=cortex-m4+fp", (true, false)),
        ("thumbv7em-none-eabihf -mcpu=cortex-m7+nofp.dp", (true, false)),
        ("thumbv8m.main-none-eabihf -march=armv8-m.main+fp", (true, false)),
        ("thumbv8.1m.main-none-eabihf -mcpu=cortex-m55+nofp", (false, false)),
    ] {
        let assembly = folder.run(&format!("mlirc add.mlir -O0 -S -o - --target {flags}"));
        assert_eq!((assembly.contains("vadd.f32"), assembly.contains("vadd.f64")), expected, "{flags}");
    }
    let without_unit = "mlirc add.mlir -c --target thumbv7em-none-eabihf -mcpu=cortex-m4+nofp";
    folder.refuses(without_unit, &["use thumbv7em-unknown-none-eabi"]);
}

#[test]
fn an_old_arm_reads_an_unaligned_word_by_bytes() {
    let folder = Folder::new();
    folder.write(
        "get.mlir",
        "llvm.func @get(%p: !llvm.ptr) -> i32 {
           %word = llvm.load %p {alignment = 1} : !llvm.ptr -> i32
           llvm.return %word : i32
         }",
    );
    for (flags, is_old) in [
        ("armv5te-linux-gnueabi", true),
        ("armv5t-none-eabi", true),
        ("arm-none-eabi -mcpu=arm7tdmi", true),
        ("arm-none-eabi -mcpu=cortex-m4", false),
        ("armv7-linux-gnueabihf", false),
    ] {
        let assembly = folder.run(&format!("mlirc get.mlir -O1 -S -o - --target {flags}"));
        assert_eq!(assembly.contains("ldrb"), is_old, "{flags}");
    }
}

#[test]
fn large_weights_reach_the_program_in_the_targets_byte_order() {
    let folder = Folder::new();
    let hex: String = (0..100_000u32).flat_map(|at| (3 * at).to_le_bytes()).map(|byte| format!("{byte:02X}")).collect();
    let ty = "tensor<100000xi32>";
    let source = format!(
        "func.func @at(%at: index) -> (i32, i32) {{
           %weights = arith.constant dense<\"0x{hex}\"> : {ty}
           %ones = arith.constant dense<1> : {ty}
           %weight = tensor.extract %weights[%at] : {ty}
           %one = tensor.extract %ones[%at] : {ty}
           return %weight, %one : i32, i32
         }}"
    );
    folder.write("weights.mlir", source);
    for (flags, runner) in [("", ""), ("--target s390x-linux-gnu", "qemu-s390x")] {
        let line =
            format!("mlirc weights.mlir {flags} && {runner} ./weights --input 1 && {runner} ./weights --input 99999");
        assert_eq!(folder.run(&line), "3\n1\n299997\n1\n");
    }
}

#[test]
fn riscv_extensions_can_be_turned_off() {
    let folder = Folder::new();
    let architecture =
        |flags| folder.run(&format!("mlirc double.mlir -O0 -S -o - --target riscv64-linux-gnu {flags} | grep rv64i"));
    let (usual, reduced) = (architecture(""), architecture("--features=-c,-a,-m"));
    for extension in ["_c2", "_zca", "_a2", "_zaamo", "_m2", "_zmmul"] {
        assert!(usual.contains(extension) && !reduced.contains(extension), "{extension}: {usual}{reduced}");
    }
}

#[test]
fn passing_an_f16_needs_no_helper_of_the_system() {
    let folder = Folder::new();
    folder.write(
        "pick.mlir",
        "func.func @pick(%c: i1, %a: f16, %b: f16) -> f16 { %x = arith.select %c, %a, %b : f16 return %x : f16 }",
    );
    for triple in ["s390x-linux-gnu", "riscv64-linux-gnu", "armv7-linux-gnueabihf"] {
        let symbols = folder.run(&format!("mlirc -c pick.mlir --target {triple} && readelf -sW pick.o"));
        assert!(symbols.contains("pick") && !symbols.contains("hf2") && !symbols.contains("hfsf"), "{symbols}");
    }
}
