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
    assert_mentions(&session, &["4\t  memref.store", "5\t  vector.print", "leaf () at", "main () at", "steps.mlir:10"]);
}

#[test]
fn valgrind_names_the_line_of_a_bad_store() {
    assert_mentions(&built().run("valgrind -q ./steps --input 4 2>&1"), &["Invalid write", "steps.mlir:4"]);
}
