//! Shared libraries, the C compiler's messages, and large data.

use crate::{Folder, assert_mentions};

#[test]
fn a_program_finds_its_shared_libraries_from_any_folder() {
    let folder = Folder::new();
    folder.write("model.mlir", "func.func @model() -> i32 { %c = arith.constant 4 : i32 return %c : i32 }");
    folder.write("plain.c", "int plain(void) { return 3; }");
    folder.write("main.c", "int model(void), plain(void); int main(void) { return model() + plain(); }");
    folder.run("mkdir -p project/bin project/lib && cc -shared -fPIC plain.c -o project/lib/libplain.so");
    folder.run("mlirc model.mlir --emit shared -o project/libmodel.so");
    assert_mentions(&folder.run("readelf -d project/libmodel.so"), &["soname: [libmodel.so]"]);
    let inputs = "../main.c libmodel.so lib/libplain.so";
    folder.ends_with(7, &format!("cd project && mlirc run {inputs}"));
    folder.run(&format!("cd project && mlirc {inputs} -o bin/app"));
    folder.ends_with(7, "mv project moved && moved/bin/app");
}

#[test]
fn the_c_compilers_warnings_are_shown() {
    let folder = Folder::new();
    folder.write("main.c", "#warning mind the gap\nint main(void) { return 0; }");
    assert_mentions(&folder.ends_with(0, "mlirc main.c")[1], &["main.c:1:", "mind the gap"]);
    assert_eq!(folder.ends_with(0, "mlirc double.mlir -O0")[1], "");
}

#[test]
fn objects_link_whose_data_exceeds_2_gb_together() {
    let folder = Folder::new();
    let ty = "memref<1200000000xi8>";
    folder.write(
        "large.mlir",
        format!(
            r#"memref.global "private" @data : {ty} = uninitialized
            func.func @bump(%at: index) -> i8 {{
              %data = memref.get_global @data : {ty}
              %one = arith.constant 1 : i8
              %old = memref.load %data[%at] : {ty}
              %new = arith.addi %old, %one : i8
              memref.store %new, %data[%at] : {ty}
              return %new : i8
            }}"#
        ),
    );
    folder.write(
        "main.c",
        "char a_bump(long), b_bump(long); static volatile char own;
        int main(void) { a_bump(1199999999); return own + 10 * a_bump(1199999999) + b_bump(1199999999); }",
    );
    folder.run("mlirc -c large.mlir --prefix a_ -o a.o && mlirc -c large.mlir --prefix b_ -o b.o");
    folder.ends_with(21, "mlirc run a.o b.o main.c");
}

#[test]
fn the_body_of_a_weak_function_is_not_trusted() {
    let folder = Folder::new();
    folder.write("hooks.c", "int hook(void) { return 42; }\nvoid fill(int *block, int *data) { *data = 7; }\n");
    assert_eq!(folder.run("mlirc -O0 weak.mlir hooks.c -o hooked && ./hooked"), "1\n7\n42\n");
    folder.refuses("mlirc -O0 weak.mlir -o alone && ./alone", &["no hook"]);
}

#[test]
fn equal_weights_of_several_files_are_stored_once() {
    let folder = Folder::new();
    let (side, ty) = (512, "tensor<512x512xf32>");
    let weights: Vec<f32> = (0..side * side).map(|at| (at % 509) as f32).collect();
    let hex: String = crate::f32_bytes(&weights).iter().map(|byte| format!("{byte:02X}")).collect();
    // As a language model's prefill and decode steps, which are exported apart.
    for (name, rows) in [("prefill", "?"), ("decode", "1"), ("pair", "2")] {
        let x = format!("tensor<{rows}x512xf32>");
        let source = format!(
            "func.func @{name}(%x: {x}, %start: {x}) -> {x} {{
               %w = arith.constant dense<\"0x{hex}\"> : {ty}
               %y = linalg.matmul ins(%x, %w : {x}, {ty}) outs(%start : {x}) -> {x}
               return %y : {x}
             }}"
        );
        folder.write(&format!("{name}.mlir"), source);
    }
    folder.run("mlirc prefill.mlir decode.mlir pair.mlir -shared -o libsteps.so");
    let (stored, once) = (folder.read("libsteps.so").len(), 4 * weights.len());
    assert!((once..once * 3 / 2).contains(&stored), "{stored} bytes for {once} of weights");
}

/// A function of `steps` products that starts with `opening`, which defines `%factor`. Some thousands of ops make a
/// module worth dividing among several objects.
fn long_function(name: &str, steps: usize, opening: &str) -> String {
    let products: Vec<String> = (0..steps).map(|at| format!("%v{} = llvm.mul %v{at}, %factor : i32", at + 1)).collect();
    format!(
        "llvm.func @{name}(%v0: i32) -> i32 {{\n{opening}\n{}\nllvm.return %v{steps} : i32 }}\n",
        products.join("\n")
    )
}

#[test]
fn a_large_static_library_runs_its_constructors() {
    let folder = Folder::new();
    let one = "%factor = llvm.mlir.constant(1 : i32) : i32";
    let constructor = "llvm.func @putchar(i32) -> i32
        llvm.func internal @start() {
          %letter = llvm.mlir.constant(65 : i32) : i32
          %written = llvm.call @putchar(%letter) : (i32) -> i32
          llvm.return
        }
        llvm.mlir.global_ctors ctors = [@start], priorities = [65535 : i32], data = [#llvm.zero]";
    folder.write("large.mlir", long_function("used", 1700, one) + &long_function("unused", 1500, one) + constructor);
    folder.write("main.c", "int used(int); int main(void) { return used(0); }");
    assert_eq!(folder.run("mlirc large.mlir -O0 --emit static && cc main.c liblarge.a -o main && ./main"), "A");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn inline_assembly_finds_a_local_symbol_in_a_large_module() {
    let folder = Folder::new();
    let load = r#"%factor = llvm.inline_asm "movl minus_one(%rip), $0", "=r" : () -> i32"#;
    let global = "llvm.mlir.global internal @minus_one(-1 : i32) : i32";
    folder.write("large.mlir", long_function("even", 1700, load) + &long_function("odd", 1501, load) + global);
    folder.write("main.c", "int even(int), odd(int); int main(void) { return even(5) - odd(2); }");
    folder.ends_with(7, "mlirc run -O0 large.mlir main.c");
}
