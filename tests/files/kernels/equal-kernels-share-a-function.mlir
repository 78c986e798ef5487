// test: opt --passes generalize,outline-kernels
// CHECK: func.func private @[[KERNEL:[a-z.0-9]+]]
// CHECK-NOT: func.func private
// CHECK: call @[[KERNEL]]
// CHECK-NEXT: call @[[KERNEL]]
func.func @twice(%a: memref<64xf32>, %b: memref<64xf32>, %c: memref<64xf32>) {
  linalg.exp ins(%a : memref<64xf32>) outs(%b : memref<64xf32>)
  linalg.exp ins(%b : memref<64xf32>) outs(%c : memref<64xf32>)
  return
}
