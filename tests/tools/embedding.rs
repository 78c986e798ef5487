//! Libraries and their headers, used from C and C++.

use crate::Folder;

const PRINTED: &str = "0 2x3 12\n6\n1 -1 lookup.mlir:9:3: unknown token\n0 2.5 3.5\n";

fn two_models(kind: &str) -> Folder {
    let folder = Folder::new();
    for (model, prefix) in [("double", "twice_"), ("lookup", "lookup_")] {
        folder.run(&format!(
            "mlirc {model}.mlir --prefix {prefix} --emit {kind} && mlirc {model}.mlir --prefix {prefix} --emit header"
        ));
    }
    folder
}

#[test]
fn two_static_libraries_link_into_one_c_program() {
    let line = "cc -std=c99 -Wall -Wextra -pedantic -Werror -fsanitize=leak host.c -L. -ldouble -llookup -lm -pthread && ./a.out";
    assert_eq!(two_models("static").run(line), PRINTED);
}

#[test]
fn two_shared_libraries_serve_cpp_and_export_only_public_functions() {
    let folder = two_models("shared");
    let line = "c++ -Wall -Wextra -pedantic -Werror -x c++ host.c -L. -ldouble -llookup && LD_LIBRARY_PATH=. ./a.out";
    assert_eq!(folder.run(line), PRINTED);
    assert_eq!(
        folder.run("nm -D --defined-only -j liblookup.so | LC_ALL=C sort"),
        "lookup__mlir_ciface_main\nlookup_main_try\n"
    );
}

#[test]
fn the_written_runtime_links_with_objects() {
    let line = "mlirc runtime --out runtime && cc -Wall -Wextra -Werror host.c double.o lookup.o runtime/*.c -lm -pthread && ./a.out";
    assert_eq!(two_models("obj").run(line), PRINTED);
}

#[test]
fn the_library_returns_an_artifact_or_diagnostics() {
    let folder = Folder::new();
    let mut options = mlirc::Options::new(folder.path("double.mlir"));
    (options.emit, options.output) = (mlirc::Emit::Static, Some(folder.path("libdouble.a")));
    assert_eq!(mlirc::build(&options).unwrap().path, folder.path("libdouble.a"));
    assert!(folder.read("libdouble.a").starts_with(b"!<arch>"));
    folder.write("double.mlir", "\nfunc.fnuc");
    assert!(mlirc::build(&options).unwrap_err().to_string().contains("double.mlir:2:1: error:"));
}

#[test]
fn the_header_declares_bare_pointers() {
    let folder = Folder::new();
    let source = "func.func @last(%m: memref<2xi32>) -> i32 { %at = arith.constant 1 : index %x = memref.load %m[%at] : memref<2xi32> return %x : i32 }";
    folder.write("last.mlir", source);
    folder.write("caller.c", "#include \"last.h\"\nint main(void) { int32_t pair[] = {4, 9}; return last(pair); }");
    folder.run("mlirc last.mlir --bare-ptr --emit header && cc -Wall -Werror -c caller.c && mlirc last.mlir caller.o --bare-ptr");
    folder.ends_with(9, "./last");
}
