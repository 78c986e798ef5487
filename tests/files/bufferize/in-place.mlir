// test: opt --passes generalize,prepare-buffers,analyze-buffers,bufferize
// None of these needs a buffer or a copy.
// CHECK-NOT: memref.{{alloc|copy}}
// CHECK: func.func private @end
func.func private @exclusive(%t: tensor<?xi32>, %choice: i1) -> (tensor<?xi32>, i32) {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %u, %x = scf.if %choice -> (tensor<?xi32>, i32) {
    %written = tensor.insert %i1 into %t[%c0] : tensor<?xi32>
    scf.yield %written, %i0 : tensor<?xi32>, i32
  } else {
    %read = tensor.extract %t[%c0] : tensor<?xi32>
    scf.yield %t, %read : tensor<?xi32>, i32
  }
  return %u, %x : tensor<?xi32>, i32
}

func.func private @recursive(%t: tensor<?xi32>, %k: index) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %ends = arith.cmpi eq, %k, %c0 : index
  cf.cond_br %ends, ^done, ^more
^more:
  %less = arith.subi %k, %c1 : index
  %u = tensor.insert %i1 into %t[%less] : tensor<?xi32>
  %v = func.call @recursive(%u, %less) : (tensor<?xi32>, index) -> tensor<?xi32>
  return %v : tensor<?xi32>
^done:
  return %t : tensor<?xi32>
}

func.func private @nested_tiles(%t: tensor<8x8xi32>) -> tensor<8x8xi32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %i1 = arith.constant 1 : i32
  %all = scf.forall (%row) in (8) shared_outs(%out = %t) -> tensor<8x8xi32> {
    %line = tensor.extract_slice %out[%row, 0] [1, 8] [1, 1] : tensor<8x8xi32> to tensor<8xi32>
    %filled = scf.for %k = %c0 to %c8 step %c4 iter_args(%so_far = %line) -> tensor<8xi32> {
      %empty = tensor.empty() : tensor<4xi32>
      %ones = linalg.fill ins(%i1 : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
      %next = tensor.insert_slice %ones into %so_far[%k] [4] [1] : tensor<4xi32> into tensor<8xi32>
      scf.yield %next : tensor<8xi32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %filled into %out[%row, 0] [1, 8] [1, 1] : tensor<8xi32> into tensor<8x8xi32>
    }
  }
  return %all : tensor<8x8xi32>
}

func.func private @swapped(%a: tensor<4xi32>, %b: tensor<4xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%old = %a, %spare = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %new = linalg.add ins(%old, %old : tensor<4xi32>, tensor<4xi32>) outs(%spare : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %new, %old : tensor<4xi32>, tensor<4xi32>
  }
  %x = tensor.extract %r#0[%c0] : tensor<4xi32>
  return %x : i32
}

func.func private @carried(%t: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%old = %t) -> tensor<4xi32> {
    %empty = tensor.empty() : tensor<4xi32>
    %new = linalg.add ins(%old, %old : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %new : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func private @loop_of_blocks(%t: tensor<4xi32>, %again: i1) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  cf.br ^trip(%t : tensor<4xi32>)
^trip(%old: tensor<4xi32>):
  %new = tensor.insert %i1 into %old[%c0] : tensor<4xi32>
  cf.cond_br %again, ^trip(%new : tensor<4xi32>), ^done
^done:
  return %new : tensor<4xi32>
}

func.func @into_memref(%in: memref<4xi32>, %out: memref<4xi32>) {
  %t = bufferization.to_tensor %in restrict : memref<4xi32> to tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %sum = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  bufferization.materialize_in_destination %sum in restrict writable %out : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}

func.func private @end()
