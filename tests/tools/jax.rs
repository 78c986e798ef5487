//! What JAX writes, in each of its forms. `jax/write_files.py` made the files.

use crate::Folder;

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/jax");
const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/jax");

/// The numbers of an `.npy` file of `float32`.
fn numbers(file: &[u8]) -> Vec<f32> {
    let header = 10 + usize::from(u16::from_le_bytes([file[8], file[9]]));
    file[header..].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

fn assert_gives(file: &str, expected: &str) {
    let folder = Folder::new();
    folder.run(&format!("mlirc run -O0 '{FILES}/{file}' --input '{FILES}/input.npy' --output found.npy"));
    let expected = std::fs::read(format!("{FILES}/{expected}.npy")).unwrap();
    assert_eq!(numbers(&folder.read("found.npy")), numbers(&expected), "{file}");
}

#[test]
fn artifacts_of_old_and_new_versions_give_what_jax_does() {
    for version in ["0.9.0", "1.0.0", "1.17.0", "plain"] {
        assert_gives(&format!("classic-{version}.mlirbc"), "classic");
    }
}

#[test]
fn a_module_for_several_platforms_takes_the_branches_of_the_cpu() {
    assert_gives("recent.mlir", "recent");
    assert_gives("recent.mlirbc", "recent");
}

#[test]
fn custom_calls_work_on_symbolic_sizes() {
    assert_gives("varying.mlirbc", "varying");
}

#[test]
fn a_users_choice_by_platform_is_never_guessed() {
    assert_gives("by_platform.exported", "by_platform");
    Folder::new().refuses(
        &format!("mlirc check '{FILES}/by_platform.mlirbc'"),
        &["which of its platforms is the CPU", "exported.serialize()"],
    );
}

#[test]
fn an_export_inside_another_has_its_own_platforms() {
    assert_gives("nested.mlirbc", "nested");
    assert_gives("nested-on-cpu.mlirbc", "nested");
}

#[test]
fn the_example_runs_from_c() {
    let printed = Folder::new().run(&format!(
        "mlirc '{EXAMPLE}/fit.mlirbc' --emit static --prefix fit_ && mlirc '{EXAMPLE}/fit.mlirbc' --emit header --prefix fit_ \
         && cc -Wall -Wextra -Werror -fsanitize=leak -I. '{EXAMPLE}/main.c' -L. -lfit -lm -pthread && ./a.out"
    ));
    assert_eq!(printed, "height 5.053, rate 0.307, first error -0.047\n");
}
