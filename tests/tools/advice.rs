//! Following the advice of an error makes the error go away.

use crate::{Folder, assert_mentions};

const FILES: [(&str, &str); 10] = [
    ("empty.mlir", "func.func @main() { return }"),
    ("two.mlir", "func.func @first() { return } func.func @second(%x: i128) { return }"),
    ("none.mlir", "func.func private @hidden() { return }"),
    (
        "c.mlir",
        "llvm.func @main(%argc: i32, %argv: !llvm.ptr) -> i32 { llvm.return %argc : i32 } func.func @work() { return }",
    ),
    ("calls.mlir", "func.func private @helper() func.func @main() { call @helper() : () -> () return }"),
    ("helper.c", "void helper(void) {}"),
    (
        "arm.mlir",
        r#"module attributes {llvm.target_triple = "aarch64-unknown-linux-gnu"} { func.func @f() { return } }"#,
    ),
    ("typo.mlir", "func.func @main() { %x = arith.constnat 1 : i32 return }"),
    (
        "aligned.mlir",
        "func.func @make() -> memref<4xf32> { %m = memref.alloc() {alignment = 64} : memref<4xf32> return %m : memref<4xf32> }",
    ),
    (
        "dynamic.mlir",
        "func.func private @fill(memref<?xf32>)
        func.func @work(%n: index) {
          %m = memref.alloc(%n) : memref<?xf32>
          call @fill(%m) : (memref<?xf32>) -> ()
          memref.dealloc %m : memref<?xf32>
          return
        }",
    ),
];

/// A command that fails, a part of its advice, and the command that follows it.
const CASES: &[[&str; 3]] = &[
    ["mlirc two.mlir", "name one with --entry (first, second)", "mlirc run two.mlir --entry first"],
    ["mlirc two.mlir", "--emit shared", "mlirc two.mlir --emit shared"],
    ["mlirc two.mlir --entry firts", "did you mean --entry first?", "mlirc two.mlir --entry first"],
    ["mlirc two.mlir --entry second", "--emit shared", "mlirc two.mlir --entry second --emit shared"],
    ["mlirc none.mlir", "build an object with -c", "mlirc none.mlir -c"],
    ["mlirc bench c.mlir", "name another function with --entry", "mlirc bench c.mlir --entry work"],
    ["mlirc empty.mlir -o .", "name a file with -o", "mlirc empty.mlir -o file"],
    ["mlirc empty.mlir -S -o - -MD", "name one with -MF", "mlirc empty.mlir -S -o - -MD -MF rule"],
    ["mlirc calls.mlir", "-l", "mlirc calls.mlir helper.c && cc -c helper.c && ar rcs libhelper.a helper.o"],
    ["mlirc calls.mlir -lhelper", "name its folder with -L", "mlirc calls.mlir -lhelper -L."],
    ["mlirc empty.mlir --linker nothing", "such as cc", "mlirc empty.mlir --linker cc"],
    ["mlirc arm.mlir -c", "name its target with --target", "mlirc arm.mlir -c --target aarch64-unknown-linux-gnu"],
    [
        "mlirc run empty.mlir --target s390x-linux-gnu",
        "`mlirc build --target`",
        "mlirc build --target s390x-linux-gnu empty.mlir -c",
    ],
    ["mlirc empty.mlir --target nonsense", "`mlirc targets`", "mlirc targets"],
    ["mlirc opt empty.mlir --passes dcee", "did you mean 'dce'?", "mlirc opt empty.mlir --passes dce"],
    ["mlirc typo.mlir", "did you mean 'arith.constant'?", "sed s/constnat/constant/ typo.mlir | mlirc check -"],
    [
        "mlirc empty.mlir --target thumbv7em-none-eabihf",
        "--emit static and --emit header",
        "for kind in static header; do mlirc two.mlir --target thumbv7em-none-eabihf --emit $kind || exit; done",
    ],
    [
        "mlirc aligned.mlir -c --target x86_64-w64-mingw32 --bare-ptr",
        "leave out --bare-ptr",
        "mlirc aligned.mlir -c --target x86_64-w64-mingw32",
    ],
    [
        "mlirc aligned.mlir -c --target x86_64-w64-mingw32 --bare-ptr",
        "or the alignment",
        "sed 's/{alignment = 64}//' aligned.mlir | mlirc - -c --target x86_64-w64-mingw32 --bare-ptr",
    ],
    ["mlirc dynamic.mlir -c --arena", "leave out --arena", "mlirc dynamic.mlir -c"],
    [
        "mlirc dynamic.mlir -c --arena",
        "give every dimension a size",
        "sed 's/?/4/; s/alloc(%n)/alloc()/' dynamic.mlir | mlirc - -c --arena",
    ],
    ["mlirc two.mlir helper.c", "name the function to start at with --entry", "mlirc two.mlir helper.c --entry first"],
    [
        "mlirc empty.mlir -c --target aarch64-linux-gun",
        "did you mean 'aarch64-linux-gnu'?",
        "mlirc empty.mlir -c --target aarch64-linux-gnu",
    ],
];

#[test]
fn about_flags() {
    let folder = Folder::new();
    FILES.iter().for_each(|(name, text)| folder.write(name, text));
    for [wrong, advice, right] in CASES {
        let said = &folder.ends_with(1, wrong)[1];
        assert_mentions(said.split_once("help: ").map_or("", |parts| parts.1), &[advice]);
        folder.run(right);
    }
}

/// The command that the error for `in.mlir` gives after `introduction`.
fn advised_command(folder: &Folder, introduction: &str) -> String {
    let said = &folder.ends_with(1, "mlirc in.mlir")[1];
    said.lines().find_map(|line| line.split_once(introduction)).expect("advice").1.to_owned()
}

#[test]
fn about_sparse_tensors() {
    let folder = Folder::new();
    folder.write(
        "in.mlir",
        "#rows = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
        func.func @main() {
          %dense = arith.constant dense<[0.0, 2.0, 0.0, 5.0]> : tensor<4xf32>
          %sparse = sparse_tensor.convert %dense : tensor<4xf32> to tensor<4xf32, #rows>
          %count = sparse_tensor.number_of_entries %sparse : tensor<4xf32, #rows>
          vector.print %count : index
          return
        }",
    );
    let flags = advised_command(&folder, "lower it first: mlir-opt ");
    assert_eq!(folder.run(&format!("mlir-opt-22 {flags} in.mlir | mlirc run -")), "2\n");
}

#[test]
#[ignore = "needs torch-mlir and onnx: `make test-advice` runs it"]
fn about_torch_and_onnx() {
    let folder = Folder::new();
    folder.write(
        "in.mlir",
        "func.func @main(%x: !torch.vtensor<[],f32>) -> !torch.vtensor<[],f32> {
          %y = torch.aten.neg %x : !torch.vtensor<[],f32> -> !torch.vtensor<[],f32>
          return %y : !torch.vtensor<[],f32>
        }",
    );
    let command = advised_command(&folder, "lower it first: ");
    assert_mentions(&folder.run(&format!("{command} in.mlir > out.mlir && mlirc run out.mlir --input 2")), &["-2.0"]);

    folder.write(
        "in.mlir",
        r#"func.func @main(%x: tensor<f32>) { %y = "onnx.Neg"(%x) : (tensor<f32>) -> tensor<f32> return }"#,
    );
    folder.write(
        "model.py",
        r#"import onnx.parser
text = '<ir_version: 8, opset_import: ["" : 17]> main (float x) => (float y) { y = Neg(x) }'
onnx.save(onnx.parser.parse_model(text), "model.onnx")"#,
    );
    let command = advised_command(&folder, "start from the .onnx file: ");
    let line = format!("python3 model.py && {command} > out.mlir && mlirc run out.mlir --input 2");
    assert_mentions(&folder.run(&line), &["-2.0"]);
}
