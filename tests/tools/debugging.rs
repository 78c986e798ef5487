//! `-g`, with real gdb and valgrind.

use crate::{Folder, assert_mentions};

const SOURCE: &str = "func.func private @leaf(%at: index) -> i32 {
  %buffer = memref.alloc() : memref<4xi32>
  %one = arith.constant 1 : i32
  memref.store %one, %buffer[%at] : memref<4xi32>
  vector.print %at : index
  memref.dealloc %buffer : memref<4xi32>
  return %one : i32
}
func.func @main(%at: index) {
  %one = func.call @leaf(%at) : (index) -> i32
  return
}";

fn built() -> Folder {
    let folder = Folder::new();
    folder.write("steps.mlir", SOURCE);
    folder.run("mlirc steps.mlir -g -O0");
    folder
}

#[test]
fn gdb_breaks_on_a_line_steps_and_shows_the_callers() {
    let session =
        built().run("gdb -nx -batch -ex 'break steps.mlir:4' -ex 'run --input 2' -ex next -ex backtrace ./steps");
    assert_mentions(
        &session,
        &["4\t  memref.store", "5\t  vector.print", "leaf (at=2) at", "main (at=2) at", "steps.mlir:10"],
    );
}

#[test]
fn valgrind_names_the_line_of_a_bad_store() {
    assert_mentions(&built().run("valgrind -q ./steps --input 4 2>&1"), &["Invalid write", "steps.mlir:4"]);
}

#[test]
fn the_example_language_fails_and_is_debugged_at_its_own_lines() {
    let folder = Folder::new();
    folder.run(concat!("cp '", env!("CARGO_MANIFEST_DIR"), "'/examples/language/*.* ."));
    folder.run("python3 front_end.py account.lisp > account.mlir && mlirc account.mlir -g -O0");
    let [output, errors] = folder.ends_with(1, "./account");
    assert_eq!(output, "70\n500 is more than the balance\n0\n");
    assert_mentions(&errors, &["account.lisp:5:7: error: 21 is more than the balance"]);
    let session = folder.run("gdb -nx -batch -ex 'break account.lisp:6' -ex run -ex backtrace ./account");
    assert_mentions(&session, &["6\t      (- balance amount)", "withdraw", "account.lisp:8"]);
}
