// test: MLIRC_THREADS=4 run
// output: 200000
// output: 200000
func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %none = arith.constant 0.0 : f32
  %unit = arith.constant 1.0 : f32
  %count = memref.alloca() : memref<i32>
  %total = memref.alloca() : memref<f32>
  memref.store %zero, %count[] : memref<i32>
  memref.store %none, %total[] : memref<f32>
  scf.forall (%i, %j) in (400, 500) {
    %before = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
    %old = memref.generic_atomic_rmw %total[] : memref<f32> {
    ^bb0(%seen: f32):
      %more = arith.addf %seen, %unit : f32
      memref.atomic_yield %more : f32
    }
  }
  %a = memref.load %count[] : memref<i32>
  %b = memref.load %total[] : memref<f32>
  vector.print %a : i32
  vector.print %b : f32
  return
}
