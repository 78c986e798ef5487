//! What a front end or a build system asks of the command and of the library.

use crate::{Folder, assert_mentions};

const CALLS_C: &str = "func.func private @answer() -> i32
    func.func @main() -> i32 { %x = call @answer() : () -> i32 return %x : i32 }";
const WRONG: &str = r#"func.func @f(%x: i64) -> i32 {
  return %x : i64 loc(callsite("list.toy":8:3 at "queue.toy":41:17))
}"#;

#[test]
fn main_gets_its_arguments() {
    let folder = Folder::new();
    folder.write(
        "environment.mlir",
        "llvm.func @puts(!llvm.ptr) -> i32
        llvm.func @main(%argc: i32, %argv: !llvm.ptr, %envp: !llvm.ptr) -> i32 {
          %second = llvm.getelementptr %argv[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
          %word = llvm.load %second : !llvm.ptr -> !llvm.ptr
          %setting = llvm.load %envp : !llvm.ptr -> !llvm.ptr
          %0 = llvm.call @puts(%word) : (!llvm.ptr) -> i32
          %1 = llvm.call @puts(%setting) : (!llvm.ptr) -> i32
          llvm.return %argc : i32
        }",
    );
    assert_eq!(folder.ends_with(2, "mlirc environment.mlir && env -i A=1 ./environment x")[0], "x\nA=1\n");
    assert!(folder.ends_with(4, "mlirc run environment.mlir -- -static @a --help")[0].starts_with("-static\n"));
    folder.write(
        "memrefs.mlir",
        "func.func @main(%argc: i32, %argv: memref<?xmemref<?xi8>>) -> i32 {
          %c0 = arith.constant 0 : index
          %c2 = arith.constant 2 : index
          %word = memref.load %argv[%c2] : memref<?xmemref<?xi8>>
          %letter = memref.load %word[%c2] : memref<?xi8>
          %length = memref.dim %word, %c0 : memref<?xi8>
          vector.print %letter : i8
          vector.print %length : index
          return %argc : i32
        }",
    );
    for flags in ["-O0", "--checks", ""] {
        assert_eq!(folder.ends_with(3, &format!("mlirc run {flags} memrefs.mlir -- a bcde"))[0], "100\n5\n");
    }
}

#[test]
fn the_flags_of_cc_mean_what_they_do_there() {
    let folder = Folder::new();
    folder.write("a b.mlir", CALLS_C);
    folder.write("answer.c", "#include <base.h>\nint answer(void) { return BASE + MORE; }");
    folder.write("flags", "\u{feff}'a b.mlir' answer.c\r\n-Iinclude -DMORE=2 -Os -pthread -fPIC\r\n");
    folder.run("mkdir include && echo '#define BASE 40' > include/base.h");
    folder.ends_with(42, "mlirc @flags -static -march=native -MD -o app && ./app");
    assert_mentions(&folder.run("readelf -d app"), &["no dynamic section"]);
    assert_mentions(&folder.run("cat app.d"), &["app: a\\ b.mlir answer.c", "include/base.h"]);
    folder.run("mlirc @flags -shared -Wl,-z,now -MD -MT it -MF rule -o libx.so && grep ^it: rule");
    assert_mentions(&folder.run("readelf -d libx.so"), &["NOW"]);
    folder.refuses("mlirc @flags -MD -MF answer.c -o app", &["it is also an input"]);
    assert_mentions(&folder.run("mlirc 'a b.mlir' -Os --emit llvm-ir -o -"), &["optsize"]);
    folder.ends_with(2, "echo @again > again && mlirc @again");
}

#[test]
fn a_linker_flag_keeps_its_place() {
    let folder = Folder::new();
    folder.write("empty.mlir", "func.func @main() { return }");
    folder.write("greet.c", "#include <stdio.h>\n__attribute__((constructor)) static void f(void) { puts(\"hi\"); }");
    folder.run("cc -c greet.c && ar rcs libgreet.a greet.o");
    for (library, printed) in [("libgreet.a", "hi\n"), ("-L. -lgreet", "hi\n"), ("", "")] {
        assert_eq!(
            folder.run(&format!("mlirc run empty.mlir -Wl,--whole-archive {library} -Wl,--no-whole-archive")),
            printed
        );
    }
    assert_eq!(folder.run("mlirc run empty.mlir libgreet.a -Wl,--whole-archive -Wl,--no-whole-archive"), "");
    assert_eq!(folder.run("mlirc run empty.mlir -lm -Wl,--whole-archive libgreet.a -Wl,--no-whole-archive"), "hi\n");
    assert_eq!(folder.run("mlirc run empty.mlir -Wl,--whole-archive -ldl -Wl,--no-whole-archive libgreet.a"), "");
}

#[test]
fn an_architecture_and_an_abi_reach_the_object() {
    let folder = Folder::new();
    folder.write("f.mlir", "func.func @f(%x: f32) -> f32 { %y = arith.addf %x, %x : f32 return %y : f32 }");
    let build = "mlirc f.mlir -c --target riscv64-linux-gnu";
    assert_mentions(
        &folder.run(&format!("{build} -march=rv64gc -mabi=lp64f -mcmodel=medany && readelf -h f.o")),
        &["single-float"],
    );
    assert_mentions(&folder.run(&format!("{build} -march=rv64imac && readelf -h f.o")), &["soft-float"]);
    folder.refuses(&format!("{build} -march=rv64imac -mabi=lp64d"), &["needs the feature +d"]);
    folder.refuses(&format!("{build} -mcmodel=kernel"), &["no code model 'kernel'"]);
}

#[test]
fn diagnostics_can_be_json() {
    let folder = Folder::new();
    folder.write("wrong.mlir", WRONG);
    let said = &folder.ends_with(1, "mlirc check wrong.mlir --diagnostics json")[1];
    let error: serde_json::Value = serde_json::from_str(said).unwrap();
    assert_eq!((&error["severity"], &error["file"], &error["line"]), (&"error".into(), &"list.toy".into(), &8.into()));
    assert_eq!(error["notes"][1]["file"], "wrong.mlir");
    let said = &folder.ends_with(0, "mlirc everything.mlir --remarks --time-passes --diagnostics json")[1];
    assert!(
        said.lines().count() > 1 && said.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok())
    );
}

#[test]
fn the_library_reads_memory_and_gives_diagnostics_as_data() {
    let error = mlirc::check(&mlirc::Options::from_source("wrong.mlir", WRONG), &mut |_| {}).unwrap_err();
    let [found] = error.diagnostics() else { panic!("{error}") };
    let places =
        [found, &found.notes[0], &found.notes[1]].map(|one| one.place.clone().map(|at| (at.file, at.line)).unwrap());
    assert_eq!(places, [("list.toy".into(), 8), ("queue.toy".into(), 41), ("wrong.mlir".into(), 2)]);
}

#[test]
fn build_may_be_left_out_after_a_global_flag() {
    let folder = Folder::new();
    folder.write("json", "func.func @main() { return }");
    folder
        .run("mlirc json -o a && mlirc --diagnostics json json -o b && mlirc --diagnostics=text -o run json && ./run");
    folder.run("mlirc --diagnostics json check json");
    assert_mentions(&folder.ends_with(2, "mlirc --diagnostics json chekc json")[1], &["'check'"]);
}

/// The commands are those of docs/openmp.md.
#[test]
fn a_fortran_program_prints_what_flangs_build_does() {
    let folder = Folder::new();
    folder.write("heat.f90", include_str!("../../examples/fortran/heat.f90"));
    let section = include_str!("../../docs/openmp.md").split_once("## Fortran").unwrap().1;
    let commands = section.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap();
    folder.run(&format!("set -e\n{commands}"));
    for threads in [1, 3] {
        let printed = folder.run(&format!("OMP_NUM_THREADS={threads} ./heat"));
        assert_eq!(printed, "heat 100602.7\ninside 2399\nmedian 1075165516\n");
    }
}
