//! Tensor programs under Valgrind: each buffer is freed once, and not used afterwards.

use crate::Folder;

fn is_clean(tests: &[&str]) {
    let folder = Folder::new();
    for test in tests {
        let source = format!("{}/tests/files/{test}.mlir", env!("CARGO_MANIFEST_DIR"));
        // Without optimisation LLVM removes no allocation.
        folder.run(&format!(
            "mlirc -O0 '{source}' -o a.out && valgrind -q --leak-check=full --error-exitcode=99 ./a.out"
        ));
    }
}

#[test]
fn buffers_that_cross_branches_and_calls() {
    is_clean(&["bufferize/nested-and-indirect", "bufferize/programs/blocks-loop", "bufferize/programs/results-alias"]);
}

#[test]
fn buffers_of_tasks_unranked_tensors_and_memrefs() {
    is_clean(&["tensors/tasks", "tensors/unranked", "tensors/buffers", "bufferize/to-buffer-in-parallel"]);
}

#[test]
fn buffers_that_are_live_when_an_error_is_raised() {
    is_clean(&["bufferize/errors", "errors/held-handles"]);
}
