// test: run
// The runner's verifyMemRefC32 compares values, so 0 equals -0.
func.func private @verifyMemRefC32(memref<*xcomplex<f32>>, memref<*xcomplex<f32>>) -> i64 attributes {llvm.emit_c_interface}
func.func @main() {
  %a = memref.alloca() : memref<1xcomplex<f32>>
  %b = memref.alloca() : memref<1xcomplex<f32>>
  %c0 = arith.constant 0 : index
  %x = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %y = complex.conj %x : complex<f32>
  memref.store %x, %a[%c0] : memref<1xcomplex<f32>>
  memref.store %y, %b[%c0] : memref<1xcomplex<f32>>
  %u = memref.cast %a : memref<1xcomplex<f32>> to memref<*xcomplex<f32>>
  %v = memref.cast %b : memref<1xcomplex<f32>> to memref<*xcomplex<f32>>
  %r = call @verifyMemRefC32(%u, %v) : (memref<*xcomplex<f32>>, memref<*xcomplex<f32>>) -> i64
  vector.print %r : i64
  return
}
// output: 0
