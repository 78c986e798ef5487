// The data lands in a writable destination, whatever else uses that tensor.
// test: run
// output: ( 9, 8, 7, 6 )
// output: ( 1, 3, 1, 3 )
// output: ( 3, 3, 3, 3 )
// output: ( 59, 58, 10, 10 )
// output: ( 65, 17, 57, 19 )
// output: ( 27, 24, 21, 18 )
// output: ( 10, 10, 10, 10 )
// output: ( 10, 2, 11, 4 )
// output: ( 9, 8, 7, 6 )
!case = (memref<4xi32>, i1, index) -> ()
func.func @chosen(%m: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %k = arith.constant dense<[9,8,7,6]> : tensor<4xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %s = arith.select %c, %k, %t : tensor<4xi32>
  %o = bufferization.materialize_in_destination %s in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @strided(%m: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %p = tensor.extract_slice %t[0][2][%n] : tensor<4xi32> to tensor<2xi32>
  %s = tensor.concat dim(0) %p, %p : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %o = bufferization.materialize_in_destination %s in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @borrowed(%m: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %b = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32>
  %x = memref.load %b[%n] : memref<4xi32>
  %s = tensor.splat %x : tensor<4xi32>
  %o = bufferization.materialize_in_destination %s in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @updated(%m: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant dense<[9,8,7,6]> : tensor<4xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> tensor<4xi32> {
    %z = arith.constant 50 : i32
    %u = tensor.insert %z into %a[%i] : tensor<4xi32>
    scf.yield %u : tensor<4xi32>
  }
  %s = arith.addi %k, %r : tensor<4xi32>
  %o = bufferization.materialize_in_destination %s in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @carried(%m: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant dense<[9,8,7,6]> : tensor<4xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> tensor<4xi32> {
    %z = arith.constant 50 : i32
    %u = tensor.insert %z into %a[%i] : tensor<4xi32>
    %v = tensor.extract_slice %u[3][4][-1] : tensor<4xi32> to tensor<4xi32>
    %w = arith.addi %v, %k : tensor<4xi32>
    scf.yield %w : tensor<4xi32>
  }
  %o = bufferization.materialize_in_destination %r in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @each_trip(%m: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant dense<[9,8,7,6]> : tensor<4xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %k) -> tensor<4xi32> {
    %u = arith.addi %a, %k : tensor<4xi32>
    %w = bufferization.materialize_in_destination %u in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %w : tensor<4xi32>
  }
  %s = arith.addi %k, %r : tensor<4xi32>
  return
}
func.func @stored_to(%m: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k = arith.constant dense<[9,8,7,6]> : tensor<4xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %z = arith.constant 50 : i32
  memref.store %z, %m[%c0] : memref<4xi32>
  %s = arith.addi %k, %t : tensor<4xi32>
  %o = bufferization.materialize_in_destination %s in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @part(%m: memref<4xi32>, %c: i1, %n: index) attributes {no_inline} {
  %k = arith.constant dense<[9, 8]> : tensor<2xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %part = tensor.extract_slice %t[0] [2] [%n] : tensor<4xi32> to tensor<2xi32>
  %s = arith.addi %k, %part : tensor<2xi32>
  %o = bufferization.materialize_in_destination %s in %part : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}
func.func @writable(%t: tensor<4xi32> {bufferization.writable = true}, %c: i1) attributes {no_inline} {
  %k = arith.constant dense<[9, 8, 7, 6]> : tensor<4xi32>
  %s = arith.select %c, %k, %t : tensor<4xi32>
  %o = bufferization.materialize_in_destination %s in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @argument(%m: memref<4xi32>, %c: i1, %n: index) {
  %own = memref.alloca() : memref<4xi32>
  memref.copy %m, %own : memref<4xi32> to memref<4xi32>
  %t = bufferization.to_tensor %own restrict writable : memref<4xi32> to tensor<4xi32>
  call @writable(%t, %c) : (tensor<4xi32>, i1) -> ()
  memref.copy %own, %m : memref<4xi32> to memref<4xi32>
  return
}
func.func @try(%case: !case) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %true = arith.constant true
  %before = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %m = memref.alloc() : memref<4xi32>
  vector.store %before, %m[%c0] : memref<4xi32>, vector<4xi32>
  call_indirect %case(%m, %true, %c2) : !case
  %after = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %after : vector<4xi32>
  memref.dealloc %m : memref<4xi32>
  return
}
func.func @main() {
  %chosen = constant @chosen : !case
  call @try(%chosen) : (!case) -> ()
  %strided = constant @strided : !case
  call @try(%strided) : (!case) -> ()
  %borrowed = constant @borrowed : !case
  call @try(%borrowed) : (!case) -> ()
  %updated = constant @updated : !case
  call @try(%updated) : (!case) -> ()
  %carried = constant @carried : !case
  call @try(%carried) : (!case) -> ()
  %each_trip = constant @each_trip : !case
  call @try(%each_trip) : (!case) -> ()
  %stored_to = constant @stored_to : !case
  call @try(%stored_to) : (!case) -> ()
  %part = constant @part : !case
  call @try(%part) : (!case) -> ()
  %argument = constant @argument : !case
  call @try(%argument) : (!case) -> ()
  return
}
