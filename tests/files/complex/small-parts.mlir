// A complex number of small floats can lie in memory.
// test: run
// output: 2.5
func.func @main() {
  %number = complex.constant [1.5 : f8E4M3FN, 2.0 : f8E4M3FN] : complex<f8E4M3FN>
  %slot = memref.alloca() : memref<complex<f8E4M3FN>>
  memref.store %number, %slot[] : memref<complex<f8E4M3FN>>
  %loaded = memref.load %slot[] : memref<complex<f8E4M3FN>>
  %length = complex.abs %loaded : complex<f8E4M3FN>
  vector.print %length : f8E4M3FN
  return
}
