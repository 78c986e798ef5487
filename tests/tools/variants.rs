//! A build with no `--cpu` runs on any CPU of its kind, and uses the best that it finds.

use crate::{Folder, assert_mentions};

const EXPECTED: &str = "16384\n8192\n( 1, 3, 5, 7, 9, 11, 13, 15 )\n";

#[cfg(target_arch = "x86_64")]
#[test]
fn old_and_new_x86_cpus_run_one_binary() {
    let folder = Folder::new();
    folder.run("mlirc variants.mlir");
    for cpu in ["qemu64", "Nehalem", "SandyBridge", "Haswell"] {
        assert_eq!(folder.run(&format!("qemu-x86_64 -cpu {cpu} ./variants")), EXPECTED, "{cpu}");
    }
    for cap in ["baseline", "avx2", "avx512", "vnni"] {
        assert_eq!(folder.run(&format!("MLIRC_CPU={cap} ./variants")), EXPECTED, "{cap}");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_cpu_and_the_cap_choose_the_code_that_runs() {
    let folder = Folder::new();
    folder.run("mlirc variants.mlir");
    for (settings, wanted, unwanted) in [
        ("qemu-x86_64 -cpu Haswell", ".avx2", ".baseline"),
        ("qemu-x86_64 -cpu SandyBridge", ".baseline", ".avx2"),
        ("MLIRC_CPU=baseline qemu-x86_64 -cpu Haswell", ".baseline", ".avx2"),
        ("MLIRC_CPU=avx512 qemu-x86_64 -cpu Haswell", ".avx2", ".avx512"),
    ] {
        // QEMU names the function of each block that it translates, unless the program is position-independent.
        folder.run("mlirc variants.mlir --linker 'cc -no-pie'");
        let entered =
            folder.run(&format!("{settings} -d in_asm -D log ./variants >/dev/null && grep '^IN: .*kernel' log"));
        assert!(entered.contains(wanted) && !entered.contains(unwanted), "{settings}:\n{entered}");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn functions_that_the_compiler_makes_suit_the_cpu_of_their_callers() {
    let folder = Folder::new();
    folder.run("mlirc variants-helpers.mlir --strict-fp");
    let expected = "( 1, 2, 3, 4, 5, 6, 7, 8 )\n( 2, 4, 6, 8, 10, 12, 14, 16 )\n( 2, 3, 4, 5, 6, 7, 8, 9 )\n2\n0\n";
    for settings in ["", "qemu-x86_64 -cpu qemu64", "qemu-x86_64 -cpu Haswell"] {
        assert_eq!(folder.run(&format!("{settings} ./variants-helpers --input 1 --input 4")), expected, "{settings}");
    }
}

#[test]
fn a_named_cpu_gets_one_copy() {
    let folder = Folder::new();
    let assembly = |flags| folder.run(&format!("mlirc variants.mlir -S -o - --target x86_64-linux-gnu {flags}"));
    assert_mentions(&assembly(""), &["%zmm", "%ymm", "cpuid"]);
    let generic = assembly("--cpu generic");
    assert!(!generic.contains("%ymm") && !generic.contains("cpuid"));
}

#[test]
fn arm_cpus_with_and_without_dot_products_run_one_binary() {
    let folder = Folder::new();
    folder.run("mlirc variants.mlir --target aarch64-linux-gnu");
    for cpu in ["cortex-a53", "max"] {
        assert_eq!(folder.run(&format!("qemu-aarch64 -cpu {cpu} ./variants")), EXPECTED, "{cpu}");
    }
}

#[test]
fn an_object_is_one_file_however_many_cores_made_it() {
    let folder = Folder::new();
    for (target, runner) in [("", ""), ("--target aarch64-linux-gnu", "qemu-aarch64 ")] {
        for flags in ["", "-g"] {
            folder.run(&format!("mlirc variants.mlir -c {target} {flags} -o many.o"));
            folder.run(&format!("taskset -c 0 mlirc variants.mlir -c {target} {flags} -o one.o && cmp one.o many.o"));
            assert_eq!(folder.run(&format!("mlirc many.o {target} -o joined && {runner}./joined")), EXPECTED);
            assert!(!folder.run("nm -g many.o").contains("kernel"), "private symbols stay private");
        }
    }
}

#[test]
fn a_large_object_keeps_its_common_symbols_and_section_groups() {
    let folder = Folder::new();
    let steps: Vec<String> = (0..1600).map(|at| format!("%v{} = llvm.mul %v{at}, %v0 : i32", at + 1)).collect();
    let body = steps.join("\n") + "\nllvm.return %v1600 : i32";
    let large = format!("llvm.func @a(%v0: i32) -> i32 {{ {body} }}\nllvm.func @b(%v0: i32) -> i32 {{ {body} }}\n");
    let common = "llvm.mlir.global common @counter(0 : i32) : i32";
    let cleanup = "
        llvm.func @__gxx_personality_v0(...) -> i32
        llvm.func @work()
        llvm.func @guarded() attributes {personality = @__gxx_personality_v0} {
          llvm.invoke @work() to ^done unwind ^failed : () -> ()
        ^failed:
          %error = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
          llvm.call @work() : () -> ()
          llvm.resume %error : !llvm.struct<(ptr, i32)>
        ^done:
          llvm.return
        }";
    for (addition, symbol) in [(common, "C counter"), (cleanup, "T guarded")] {
        folder.write("large.mlir", format!("{large}{addition}"));
        let symbols = folder.run("mlirc large.mlir -O0 -c && cc -shared large.o -o large.so && nm large.o");
        assert_mentions(&symbols, &[symbol]);
    }
}
