// test: run
// output: 5
// output: 5
// output: 5
// An error releases the tasks that stack buffers hold, and only once: `tests/tools/leaks.rs` runs this too.
func.func private @hold(%way: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %code = arith.constant 5 : i32
  %task = async.execute {
    async.yield
  }
  async.await %task : !async.token
  %is_early = arith.cmpi eq, %way, %c0 : index
  scf.if %is_early {
    eh.raise %code, "before the buffers"
  }
  %outer = memref.alloca() : memref<2x!async.token>
  memref.store %task, %outer[%c0] : memref<2x!async.token>
  memref.alloca_scope {
    %inner = memref.alloca() : memref<2x!async.token>
    memref.store %task, %inner[%c1] : memref<2x!async.token>
    %is_inside = arith.cmpi eq, %way, %c1 : index
    scf.if %is_inside {
      eh.raise %code, "inside the scope"
    }
  }
  eh.raise %code, "after the scope"
  return
}

func.func private @try(%way: index) {
  eh.invoke @hold(%way) label ^ok ^failed : (index) -> ()
^ok:
  return
^failed(%error: !eh.error):
  %code = eh.code %error : i32
  vector.print %code : i32
  return
}

func.func @main() {
  affine.for %way = 0 to 3 {
    func.call @try(%way) : (index) -> ()
  }
  return
}
