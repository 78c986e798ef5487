// test: run
// A tensor made from the user's memref, not `writable`, is neither written nor freed until the user asks for it.
func.func @main() {
  %c1 = arith.constant 1 : index
  %i5 = arith.constant 5 : i32
  %i9 = arith.constant 9 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i5 : i32) outs(%m : memref<4xi32>)
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %u = tensor.insert %i9 into %t[%c1] : tensor<4xi32>
  func.call @show(%u) : (tensor<4xi32>) -> ()
  %before = memref.load %m[%c1] : memref<4xi32>
  vector.print %before : i32
  bufferization.materialize_in_destination %u in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %after = memref.load %m[%c1] : memref<4xi32>
  vector.print %after : i32
  memref.dealloc %m : memref<4xi32>
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %k = %c0 to %c4 step %c1 {
    %v = tensor.extract %t[%k] : tensor<4xi32>
    vector.print %v : i32
  }
  return
}

// output: 5
// output: 9
// output: 5
// output: 5
// output: 5
// output: 9
