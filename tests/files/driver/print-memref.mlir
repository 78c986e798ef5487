// test: run
// CHECK: Unranked Memref base@ = {{.*}} rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
// CHECK-NEXT{LITERAL}: [[1, 2.5],
// CHECK-NEXT{LITERAL}: [-3, 1e+10]]
memref.global "private" constant @rows : memref<2x2xf32> = dense<[[1.0, 2.5], [-3.0, 1.0e10]]>
func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  %rows = memref.get_global @rows : memref<2x2xf32>
  %unranked = memref.cast %rows : memref<2x2xf32> to memref<*xf32>
  func.call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
  return
}
