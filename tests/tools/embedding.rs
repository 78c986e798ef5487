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

#[test]
fn c_passes_its_own_function_where_others_can_fail() {
    let folder = Folder::new();
    folder.write(
        "apply.mlir",
        r#"func.func private @half(%x: f32) -> f32 {
          %seven = arith.constant 7 : i32 eh.raise %seven, "no" return %x : f32
        }
        func.func @apply(%f: (f32) -> f32, %x: f32) -> f32 attributes {no_inline} {
          %y = func.call_indirect %f(%x) : (f32) -> f32 return %y : f32
        }
        func.func @caught(%x: f32) -> f32 {
          %f = func.constant @half : (f32) -> f32
          eh.invoke @apply(%f, %x) label ^ok ^failed : ((f32) -> f32, f32) -> f32
        ^ok(%y: f32): return %y : f32
        ^failed(%error: !eh.error): eh.print %error return %x : f32
        }"#,
    );
    folder.write(
        "main.c",
        r#"#include <stdio.h>
        float apply(float (*)(float), float), caught(float);
        static float twice(float x) { return 2 * x; }
        int main(void) { printf("%g\n", apply(twice, 4)); printf("%g\n", caught(3)); }"#,
    );
    for level in ["-O0", "-O2"] {
        assert_eq!(folder.run(&format!("mlirc run {level} apply.mlir main.c")), "8\nno\n3\n");
    }
}

#[test]
fn a_prefix_does_not_capture_a_private_name() {
    let folder = Folder::new();
    folder.write(
        "names.mlir",
        "func.func private @m_f() -> i32 attributes {no_inline} { %c = arith.constant 10 : i32 return %c : i32 }
        func.func @f() -> i32 attributes {no_inline} { %c = arith.constant 2 : i32 return %c : i32 }
        func.func @g() -> i32 {
          %a = call @m_f() : () -> i32 %b = call @f() : () -> i32 %sum = arith.addi %a, %b : i32 return %sum : i32
        }",
    );
    folder.write("main.c", "int m_g(void); int main(void) { return m_g(); }");
    folder.ends_with(12, "mlirc run names.mlir main.c --prefix m_");
}

#[test]
fn a_header_declares_every_kind_of_function_but_no_keyword() {
    let folder = Folder::new();
    folder.write(
        "kinds.mlir",
        "ml_program.func @model(%a: tensor<4xf32>) -> tensor<4xf32> { ml_program.return %a : tensor<4xf32> }
        func.func @int(%m: memref<4xf32>) { return }",
    );
    folder.write("use.c", "#include \"kinds.h\"\nvoid *used[] = {model_try, int_try};");
    folder.run("mlirc kinds.mlir --bare-ptr --emit header && cc -c use.c");
}

#[test]
fn a_header_declares_halves_and_complex_numbers() {
    let folder = Folder::new();
    folder.write(
        "numbers.mlir",
        "func.func @pair(%re: f16, %z: complex<f32>) -> complex<f32> {
          %wide = arith.extf %re : f16 to f32
          %im = complex.im %z : complex<f32>
          %pair = complex.create %wide, %im : complex<f32>
          return %pair : complex<f32>
        }
        func.func @same(%x: bf16) -> bf16 { return %x : bf16 }",
    );
    folder.write(
        "caller.c",
        "#include <complex.h>\n#include \"numbers.h\"
        int main(void) {
          float complex z;
          _mlir_ciface_pair(&z, 3, 1 + 4 * I);
          return z == pair(3, 4 * I) ? (int)(crealf(z) * cimagf(z)) : 1;
        }",
    );
    folder.run("mlirc numbers.mlir --bare-ptr --emit header && cc -std=c99 -pedantic -Wall -Werror -c caller.c");
    folder.run("c++ -Wall -Werror -fsyntax-only -include numbers.h -x c++ /dev/null");
    folder.ends_with(12, "mlirc numbers.mlir caller.o --bare-ptr && ./numbers");
}

#[test]
fn a_header_leaves_out_a_name_that_stays_with_libm() {
    let folder = Folder::new();
    folder.write(
        "maths.mlir",
        "func.func @sin(%x: f64) -> f64 {
          %y = math.sin %x : f64
          return %y : f64
        }
        func.func @tan(%x: f64) -> f64 { return %x : f64 }",
    );
    let header = folder.run("mlirc maths.mlir --bare-ptr --emit header -o -");
    assert!(header.contains("double tan(double);") && header.contains("_mlir_ciface_sin("), "{header}");
    assert!(!header.contains("double sin(double);"), "{header}");
}
