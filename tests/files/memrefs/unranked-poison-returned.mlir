// A result that nobody uses may be poison.
// test: run
// test: run -O0
// output: 0
memref.global @flag : memref<i1> = dense<false>
func.func @find(%c: i1, %m: memref<5xf32>) -> (i1, memref<*xf32>) attributes {no_inline} {
  %r = scf.if %c -> memref<*xf32> {
    %u = memref.cast %m : memref<5xf32> to memref<*xf32>
    scf.yield %u : memref<*xf32>
  } else {
    %p = ub.poison : memref<*xf32>
    scf.yield %p : memref<*xf32>
  }
  return %c, %r : i1, memref<*xf32>
}
func.func @main() {
  %g = memref.get_global @flag : memref<i1>
  %f = memref.load %g[] : memref<i1>
  %m = memref.alloc() : memref<5xf32>
  %ok, %u = call @find(%f, %m) : (i1, memref<5xf32>) -> (i1, memref<*xf32>)
  vector.print %ok : i1
  return
}
