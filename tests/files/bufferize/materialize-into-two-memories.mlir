// The source of the first store is the destination of the second.
// test: run
// output: 3
// output: 30
// output: ( 10, 20, 30, 40 )
// output: ( 9, 8, 7, 6 )
func.func @f(%first: memref<4xi32>, %second: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %k = arith.constant dense<[9, 8, 7, 6]> : tensor<4xi32>
  %a = bufferization.to_tensor %first restrict writable : memref<4xi32> to tensor<4xi32>
  %b = bufferization.to_tensor %second restrict writable : memref<4xi32> to tensor<4xi32>
  %view = bufferization.to_buffer %a read_only : tensor<4xi32> to memref<4xi32>
  %old = memref.load %view[%n] : memref<4xi32>
  vector.print %old : i32
  %moved = bufferization.materialize_in_destination %b in %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %reset = bufferization.materialize_in_destination %k in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %kept = tensor.extract %moved[%n] : tensor<4xi32>
  vector.print %kept : i32
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  %ones = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %tens = arith.constant dense<[10, 20, 30, 40]> : vector<4xi32>
  %first = memref.alloca() : memref<4xi32>
  %second = memref.alloca() : memref<4xi32>
  vector.store %ones, %first[%c0] : memref<4xi32>, vector<4xi32>
  vector.store %tens, %second[%c0] : memref<4xi32>, vector<4xi32>
  call @f(%first, %second, %false, %c2) : (memref<4xi32>, memref<4xi32>, i1, index) -> ()
  %x = vector.load %first[%c0] : memref<4xi32>, vector<4xi32>
  %y = vector.load %second[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %x : vector<4xi32>
  vector.print %y : vector<4xi32>
  return
}
