//! Files, linking, signals and reproducibility.

use std::fmt::Write;
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use crate::{Folder, assert_mentions};

const HELLO: &str = r#"func.func @main() { vector.print str "hello\n" return }"#;

#[test]
fn an_object_links_with_the_runtime_later() {
    let folder = Folder::new();
    folder.write("hello.mlir", HELLO);
    assert_eq!(folder.run("mlirc -c - -o hello.o < hello.mlir && mlirc hello.o -o hello && ./hello"), "hello\n");
}

#[test]
fn an_executable_is_small_and_needs_only_the_c_library() {
    let folder = Folder::new();
    folder.write("hello.mlir", HELLO);
    folder.run("mlirc hello.mlir && strip hello && mlirc everything.mlir");
    assert!(folder.read("hello").len() < 30_000 || cfg!(target_arch = "aarch64"), "pages of 64 KB pad it only there");
    let needed = folder.run("readelf -d hello everything | grep NEEDED");
    assert!(
        needed.lines().all(|line| ["[libc.so", "[libm.so", "[ld-linux"].iter().any(|name| line.contains(name))),
        "{needed}"
    );
}

#[test]
fn files_are_merged_and_keep_their_private_symbols() {
    let folder = Folder::new();
    let private =
        |value| format!("func.func private @own() -> i32 {{ %x = arith.constant {value} : i32 return %x : i32 }}\n");
    folder.write("a.mlir", private(1) + "func.func private @other() -> i32
        func.func @main() -> i32 { %a = call @own() : () -> i32 %b = call @other() : () -> i32 %c = arith.addi %a, %b : i32 return %c : i32 }");
    folder.write("b.mlir", private(10) + "func.func @other() -> i32 { %a = call @own() : () -> i32 return %a : i32 }");
    folder.ends_with(11, "mlirc run a.mlir b.mlir");
    folder.refuses("mlirc run a.mlir b.mlir b.mlir", &["b.mlir:2:", "@other is defined in two files"]);
    folder.refuses("mlirc run a.mlir", &["nothing defines 'other'"]);
}

#[test]
fn a_c_definition_replaces_the_runtimes() {
    let folder = Folder::new();
    folder.write(
        "hello.mlir",
        r#"func.func @main() { vector.print str "hello" vector.print punctuation <newline> return }"#,
    );
    folder.write("own.c", "#include <stdio.h>\nvoid printNewline(void) { puts(\"!\"); }");
    assert_eq!(folder.run("mlirc run hello.mlir own.c"), "hello!\n");
}

#[test]
fn mistakes_in_flags_get_advice() {
    let folder = Folder::new();
    folder.refuses("mlirc double.mlir --target aarch46-linux-gnu", &["did you mean 'aarch64-linux-gnu'"]);
    folder.refuses("mlirc double.mlir --target aarch64-linx-gnu", &["did you mean 'aarch64-linux-gnu'"]);
    folder.refuses("mlirc double.mlir -c --target x86_64-linux-gnu --cpu skylak", &["did you mean 'skylake'"]);
    folder.refuses("mlirc double.mlir -c --target x86_64-linux-gnu --features +avx22", &["did you mean 'avx2'"]);
    folder.refuses("mlirc double.mlir --entry mian", &["did you mean --entry main"]);
    folder.refuses("mlirc double.mlir -llost", &["no library 'lost'"]);
    folder.refuses(
        &format!("PATH=/lost {} double.mlir --target s390x-linux-gnu", crate::MLIRC),
        &["gcc-s390x-linux-gnu"],
    );
}

#[test]
fn help_completions_and_the_man_page_name_the_flags() {
    let folder = Folder::new();
    assert_mentions(&folder.run("mlirc --version"), &["LLVM 22"]);
    assert_mentions(&folder.run("mlirc --help"), &["Examples:", "bench"]);
    assert_mentions(&folder.run("mlirc completions bash"), &["--bare-ptr"]);
    assert_mentions(&folder.run("mlirc man"), &[".TH mlirc", r"\-\-bare\-ptr", r"\-\-interpret"]);
}

/// Enough functions to be split over several cores.
fn large_module(functions: usize) -> String {
    let mut text = String::new();
    for number in 0..functions {
        writeln!(text, "func.func private @f{number}(%v0: i64) -> i64 attributes {{no_inline}} {{").unwrap();
        (0..500).for_each(|at| writeln!(text, "%v{} = arith.addi %v{at}, %v0 : i64", at + 1).unwrap());
        text += "return %v500 : i64\n}\n";
    }
    text += "func.func @main(%v0: i64) -> i64 {\n";
    (0..functions).for_each(|at| writeln!(text, "%v{} = call @f{at}(%v{at}) : (i64) -> i64", at + 1).unwrap());
    text + &format!("return %v{functions} : i64\n}}")
}

#[test]
fn the_bytes_depend_on_neither_the_folder_nor_the_cores() {
    let [first, second] = ["", "taskset -c 0"].map(|pinning| {
        let folder = Folder::new();
        folder.write("large.mlir", large_module(7));
        ["exe", "static"].map(|kind| {
            folder.run(&format!("{pinning} mlirc large.mlir -g --emit {kind} -o out"));
            if kind == "exe" {
                assert_eq!(folder.run("./out --input 1"), format!("{}\n", 501i64.pow(7)));
            }
            folder.read("out")
        })
    });
    assert!(first == second);
}

#[test]
fn an_interrupted_build_leaves_nothing_behind() {
    let folder = Folder::new();
    folder.run("mkdir out && mkfifo slow.mlir");
    folder.write("out/program", "earlier");
    // It waits for its input for ever, with its temporary folder made.
    let mut compiler = folder.shell("exec mlirc slow.mlir -o out/program").spawn().unwrap();
    while folder.run("ls -A out") == "program\n" {
        assert!(compiler.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    folder.run(&format!("kill -TERM {}", compiler.id()));
    assert_eq!(compiler.wait().unwrap().signal(), Some(15));
    assert_eq!(folder.run("ls -A out && cat out/program"), "program\nearlier");
}

#[test]
fn text_from_the_input_stays_text() {
    let folder = Folder::new();
    folder.write(
        "-odd @name.mlir",
        r#"
        func.func private @"a\"\n.error \"x\" */ %s"() attributes {no_inline} { vector.print str "%s%n\n" return }
        func.func @"*/ #error\n"() { return }
        func.func @main() { call @"a\"\n.error \"x\" */ %s"() : () -> () return }"#,
    );
    folder.write("@empty.c", "int unused;");
    assert_eq!(folder.run("mlirc run './-odd @name.mlir' @empty.c"), "%s%n\n");
    folder.run("mlirc './-odd @name.mlir' -S -o odd.s && clang-22 -c odd.s");
    folder.run("mlirc './-odd @name.mlir' --emit header -o odd.h && echo '#include \"odd.h\"' | cc -Wall -Werror -fsyntax-only -x c -");
}

#[test]
fn a_weak_definition_gives_way() {
    let folder = Folder::new();
    let main = |linkage, value| {
        format!(
            "llvm.func {linkage} @main() -> i32 {{ %c = llvm.mlir.constant({value} : i32) : i32 llvm.return %c : i32 }}"
        )
    };
    folder.write("weak.mlir", main("linkonce_odr", 3));
    folder.write("strong.mlir", main("", 4));
    folder.ends_with(4, "mlirc run weak.mlir weak.mlir strong.mlir weak.mlir");
}

#[test]
fn assembly_with_line_tables_assembles() {
    let folder = Folder::new();
    folder.write("hello.mlir", HELLO);
    assert_eq!(folder.run("mlirc -g -S hello.mlir && mlirc hello.s -o hello && ./hello"), "hello\n");
}

#[test]
fn a_full_disk_is_an_error_and_leaves_nothing() {
    let folder = Folder::new();
    folder.write("half.mlir", "func.func @main() -> f32 { %c = arith.constant 0.5 : f32 return %c : f32 }");
    folder.refuses("mlirc run half.mlir > /dev/full", &["cannot write to standard output"]);
    assert_eq!(folder.run("mkdir out && ! (ulimit -f 1; mlirc half.mlir -o out/half) && ls -A out"), "");
}

#[test]
fn control_bytes_never_reach_the_terminal() {
    let folder = Folder::new();
    let name = "a\x1b[2J\u{9b}\r.mlir";
    let says = |status, arguments: &str, phrase| {
        let [_, said] = folder.ends_with(status, &format!("mlirc {arguments}"));
        assert!(said.contains(phrase) && !said.replace('\n', "").contains(char::is_control), "{said:?}");
    };
    says(1, &format!("check '{name}'"), r"a\1B[2J\C2\9B\0D.mlir");
    says(2, &format!("check '--{name}'"), "unexpected argument");
    says(1, &format!("run double.mlir -O0 --input '{name}'"), r"a\1B[2J\C2\9B\0D.mlir");
    folder.write(name, "\"bad\\1B.op\"() : () -> () // \x1b[2J");
    says(1, &format!("check '{name}'"), r"bad\1B.op");
    folder.write(name, r#"func.func @main() { %no = arith.constant false cf.assert %no, "é\1B\07" return }"#);
    for flag in ["-O0", "--interpret"] {
        says(1, &format!("run '{name}' {flag}"), r"é\1B\07");
    }
}

#[test]
fn bytecode_is_read_as_its_text_is() {
    let folder = Folder::new();
    folder.write("hello.mlir", HELLO);
    assert_eq!(
        folder.run("mlir-opt-22 hello.mlir --emit-bytecode -o hello.mlirbc && mlirc run hello.mlirbc"),
        "hello\n"
    );
    folder.refuses("head -c 60 hello.mlirbc | mlirc check -", &["cannot read '<stdin>'", "damaged or cut short"]);
    folder.write("fails.mlir", "func.func @main() { %no = arith.constant false\ncf.assert %no, \"stop\" return }");
    folder.refuses("mlir-opt-22 fails.mlir --emit-bytecode | mlirc run -", &["fails.mlir:2:1", "stop"]);
}

#[test]
fn an_assertion_keeps_its_lines() {
    let folder = Folder::new();
    folder.write("stop.mlir", r#"func.func @main() { %no = arith.constant false cf.assert %no, "a\nb\n\1B" return }"#);
    folder.refuses("mlirc run stop.mlir", &["a\nb\n\\1B"]);
}
