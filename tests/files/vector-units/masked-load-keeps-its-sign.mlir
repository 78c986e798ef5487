// LLVM 22 would merge the extension into the load, and leave 128 in the lanes that pass through.
// test: build --emit llvm-ir --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
// test: build --emit llvm-ir --target aarch64-linux-gnu --cpu a64fx
// CHECK: llvm.masked.load{{.*}} zeroinitializer)
// CHECK-NEXT: select {{.*}} splat (i8 -128)
func.func @widen(%bytes: memref<4xi8>, %count: index, %words: memref<4xi32>) {
  %start = arith.constant 0 : index
  %padding = arith.constant dense<-128> : vector<4xi8>
  %mask = vector.create_mask %count : vector<4xi1>
  %narrow = vector.maskedload %bytes[%start], %mask, %padding : memref<4xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  %wide = arith.extsi %narrow : vector<4xi8> to vector<4xi32>
  vector.store %wide, %words[%start] : memref<4xi32>, vector<4xi32>
  return
}
