//! `--input` and `--output`.

use crate::{Folder, assert_mentions, f32_bytes, npy};

const ROWS: [f32; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

#[test]
fn every_version_and_order_gives_the_same_output_file() {
    let folder = Folder::new();
    folder.run("mlirc double.mlir -O0");
    let big_endian: Vec<u8> = ROWS.iter().flat_map(|value| value.to_be_bytes()).collect();
    for file in [
        npy(1, "<f4", false, "(2, 3)", &f32_bytes(&ROWS)),
        npy(2, ">f4", false, "(2, 3)", &big_endian),
        npy(3, "<f4", true, "(2, 3)", &f32_bytes(&[1.0, 4.0, 2.0, 5.0, 3.0, 6.0])),
    ] {
        folder.write("x.npy", file);
        folder.run("./double --input x.npy --output=y.npy");
        let written = folder.read("y.npy");
        assert_mentions(&String::from_utf8_lossy(&written), &["'descr': '<f4'", "'shape': (2, 3)"]);
        assert_eq!(written[128..], f32_bytes(&ROWS.map(|value| 2.0 * value)));
    }
}

#[test]
fn each_element_type_comes_back_unchanged() {
    let folder = Folder::new();
    let cases: [(&str, &str, &[u8]); 8] = [
        ("i1", "|b1", &[1, 0]),
        ("i4", "|i1", &[0xF9, 7]),
        ("ui8", "|u1", &[200, 1]),
        ("i16", "<i2", &[0xFE, 0xFF, 2, 1]),
        ("f16", "<f2", &[0, 0x3C, 0, 0xC1]),
        ("bf16", "<f4", &f32_bytes(&[1.5, -256.0])),
        ("index", "<i8", &[0xFF; 16]),
        ("complex<f32>", "<c8", &f32_bytes(&[1.0, 2.0, 3.0, 4.0])),
    ];
    for (element, dtype, data) in cases {
        let ty = format!("tensor<2x{element}>");
        folder.write("same.mlir", format!("func.func @same(%x: {ty}) -> {ty} {{ return %x : {ty} }}"));
        folder.write("x.npy", npy(1, dtype, false, "(2,)", data));
        folder.run("mlirc run same.mlir -O0 --input x.npy --output y.npy");
        let written = folder.read("y.npy");
        assert_mentions(&String::from_utf8_lossy(&written), &[dtype, "(2,)"]);
        assert_eq!(&written[128..], data, "{element}");
    }
}

#[test]
fn a_wrong_input_is_explained_and_the_old_output_survives() {
    let folder = Folder::new();
    folder.run("mlirc double.mlir -O0");
    folder.write("y.npy", "earlier");
    let data = f32_bytes(&ROWS);
    let cases: [(Vec<u8>, &[&str]); 6] = [
        (
            npy(1, "<f8", false, "(1, 3)", &data),
            &["expected float32 of shape (?, 3)", "found float64 of shape (1, 3)", ".astype('float32')"],
        ),
        (npy(1, "<f4", false, "(3, 2)", &data), &["found float32 of shape (3, 2)"]),
        (npy(1, "<f4", false, "(3, 3)", &data), &["truncated", "expected 36 bytes", "found 24"]),
        (npy(1, "<f4", false, "(999999999999, 999999999999)", &data), &["no valid shape"]),
        (npy(1, "|O", false, "(2, 3)", &data), &["dtype '|O'"]),
        (b"1 2 3".to_vec(), &["not an .npy file"]),
    ];
    for (file, phrases) in cases {
        folder.write("x.npy", file);
        folder.refuses("./double --input x.npy --output y.npy", phrases);
    }
    folder.refuses("./double --output y.npy", &["expected 1 --input", "found 0"]);
    folder.refuses("./double --input lost.npy --output y.npy", &["lost.npy", "No such file"]);
    folder.write("silent.mlir", "func.func @main() { return }");
    folder.refuses("mlirc run silent.mlir --output y.npy", &["expected 0 --output", "found 1"]);
    assert_eq!(folder.read("y.npy"), b"earlier");
    assert_mentions(&folder.ends_with(2, "./double --lost")[1], &["--lost", "usage"]);
}

#[test]
fn no_output_is_replaced_unless_all_can_be_written() {
    let folder = Folder::new();
    folder.write("first.npy", "earlier");
    folder.refuses(
        "mlirc run lookup.mlir -O0 --input 1 --output first.npy --output lost/second.npy",
        &["lost/second.npy"],
    );
    assert_eq!(folder.read("first.npy"), b"earlier");
    assert!(!folder.path("first.npy.partial").exists());
}

#[test]
fn a_large_result_is_abridged() {
    let folder = Folder::new();
    let ty = "tensor<2x600xi8>";
    folder.write(
        "large.mlir",
        format!("func.func @main() -> {ty} {{ %t = arith.constant dense<-1> : {ty} return %t : {ty} }}"),
    );
    let row = "[-1, -1, -1, ..., -1, -1, -1]";
    assert_eq!(folder.run("mlirc run large.mlir -O0"), format!("{ty}\n[{row},\n {row}]\n"));
}

#[test]
fn bench_makes_up_inputs_and_charges_source_ops() {
    let folder = Folder::new();
    assert_mentions(&folder.run("mlirc bench everything.mlir --profile | tail -n 40"), &["linalg.matmul", "kind"]);
    let report = folder.run("mlirc bench double.mlir --profile");
    assert_mentions(&report, &["median", "double.mlir:2", "arith.addf", "elementwise"]);
}

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let folder = Folder::new();
    folder.write("x.npy", npy(1, "<f4", false, "(2, 3)", &f32_bytes(&ROWS)));
    folder.run("mlirc double.mlir -O0 && ln -s x.npy soft.npy && ln x.npy hard.npy && ln -s double.mlir soft.mlir");
    let contents = || ["x.npy", "double.mlir", "double"].map(|name| folder.read(name));
    let before = contents();
    for line in [
        "./double --input x.npy --output ./x.npy",
        "./double --input x.npy --output soft.npy",
        "./double --input soft.npy --output hard.npy",
        "./double --input - --output x.npy < x.npy",
        "./double --input x.npy --output - >> x.npy",
        "./double --input x.npy --output double",
        "mlirc run double.mlir --input x.npy --output double.mlir",
        "mlirc run double.mlir --input x.npy --output soft.mlir",
        "mlirc opt - -o double.mlir < double.mlir",
        "mlirc opt double.mlir >> soft.mlir",
        "mlirc double.mlir -L. -l:double",
    ] {
        folder.refuses(line, &["it is also"]);
    }
    assert!(before == contents());
}

#[test]
fn a_dash_is_a_stream_of_arrays() {
    let folder = Folder::new();
    let ty = "tensor<6xf32>";
    folder.write(
        "step.mlir",
        format!("func.func @step(%a: {ty}, %b: {ty}) -> ({ty}, {ty}) {{ %c = arith.addf %a, %b : {ty} return %b, %c : {ty}, {ty} }}"),
    );
    folder.write("x.npy", npy(1, "<f4", false, "(6,)", &f32_bytes(&ROWS)));
    folder.run(
        "cat x.npy x.npy | mlirc run step.mlir -O0 --input - --input - --output - --output - |
         mlirc run step.mlir -O0 --input - --input - --output /dev/null --output - > y.npy",
    );
    assert_eq!(folder.read("y.npy")[128..], f32_bytes(&ROWS.map(|value| 3.0 * value)));
    assert!(!folder.path("-").exists());
    folder.refuses("mlirc run - --input - < step.mlir", &["both the program and an --input"]);
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    let folder = Folder::new();
    let cases: [(&str, &str, &[u8], &str); 6] = [
        ("i4", "|i1", &[15, 16], "16"),
        ("i4", "|i1", &[0xF8, 0xF7], "-9"),
        ("si4", "|i1", &[7, 8], "8"),
        ("ui12", "<u2", &[0xFF, 0x0F, 0, 0x10], "4096"),
        ("i1", "|b1", &[1, 2], "2"),
        ("bf16", "<f4", &f32_bytes(&[f32::INFINITY, f32::MAX]), "3.40282e+38"),
    ];
    for (element, dtype, data, value) in cases {
        folder.write("take.mlir", format!("func.func @take(%x: tensor<2x{element}>) {{ return }}"));
        folder.write("x.npy", npy(1, dtype, false, "(2,)", data));
        folder.refuses("mlirc run take.mlir -O0 --input x.npy", &[&format!("element 1 of 'x.npy' is {value},")]);
    }
    folder.write("take.mlir", "func.func @take(%x: f16) { return }");
    folder.refuses("mlirc run take.mlir -O0 --input 65520", &["fits in f16"]);
}
