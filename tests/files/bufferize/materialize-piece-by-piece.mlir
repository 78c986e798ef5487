// A store lands though its slice or cast is taken after an earlier store, or is an unranked one with gaps.
// test: run
// test: run -O0
// output: ( 1, 2, 3, 4 )
// output: ( 3, 4, 1, 2 )
// output: ( 1, 2, 3, 4 )
// output: ( 1, 3, 2, 4 )
!half = tensor<2xi32>
!whole = tensor<4xi32>
!case = (memref<4xi32>, !half, !half) -> ()

func.func private @halves(%m: memref<4xi32>, %x: !half, %y: !half) attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !whole
  %low = tensor.extract_slice %t[0] [2] [1] : !whole to !half
  %0 = bufferization.materialize_in_destination %x in %low : (!half, !half) -> !half
  %high = tensor.extract_slice %t[2] [2] [1] : !whole to !half
  %1 = bufferization.materialize_in_destination %y in %high : (!half, !half) -> !half
  return
}

func.func private @then_loop(%m: memref<4xi32>, %x: !half, %y: !half) attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !whole
  %low = tensor.extract_slice %t[0] [2] [1] : !whole to !half
  %0 = bufferization.materialize_in_destination %y in %low : (!half, !half) -> !half
  %two = arith.constant 2 : index
  %end = arith.constant 4 : index
  scf.for %i = %two to %end step %two {
    %piece = tensor.extract_slice %t[%i] [2] [1] : !whole to !half
    %1 = bufferization.materialize_in_destination %x in %piece : (!half, !half) -> !half
  }
  return
}

func.func private @cast(%m: memref<4xi32>, %x: !half, %y: !half) attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !whole
  %first = tensor.concat dim(0) %y, %y : (!half, !half) -> !whole
  %0 = bufferization.materialize_in_destination %first in %t : (!whole, !whole) -> !whole
  %second = tensor.concat dim(0) %x, %y : (!half, !half) -> tensor<?xi32>
  %any = tensor.cast %t : !whole to tensor<?xi32>
  %1 = bufferization.materialize_in_destination %second in %any : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return
}

func.func private @unranked(%m: memref<4xi32>, %x: !half, %y: !half) attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !whole
  %even = tensor.extract_slice %t[0] [2] [2] : !whole to !half
  %odd = tensor.extract_slice %t[1] [2] [2] : !whole to !half
  %any_x = tensor.cast %x : !half to tensor<*xi32>
  %any_even = tensor.cast %even : !half to tensor<*xi32>
  %0 = bufferization.materialize_in_destination %any_x in %any_even : (tensor<*xi32>, tensor<*xi32>) -> tensor<*xi32>
  %any_odd = tensor.cast %odd : !half to tensor<*xi32>
  %ranked_odd = tensor.cast %any_odd : tensor<*xi32> to !half
  %1 = bufferization.materialize_in_destination %y in %ranked_odd : (!half, !half) -> !half
  return
}

func.func private @show(%case: !case) {
  %start = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %m = memref.alloca() : memref<4xi32>
  linalg.fill ins(%zero : i32) outs(%m : memref<4xi32>)
  %x = arith.constant dense<[1, 2]> : !half
  %y = arith.constant dense<[3, 4]> : !half
  call_indirect %case(%m, %x, %y) : !case
  %all = vector.load %m[%start] : memref<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

func.func @main() {
  %halves = constant @halves : !case
  call @show(%halves) : (!case) -> ()
  %then_loop = constant @then_loop : !case
  call @show(%then_loop) : (!case) -> ()
  %cast = constant @cast : !case
  call @show(%cast) : (!case) -> ()
  %unranked = constant @unranked : !case
  call @show(%unranked) : (!case) -> ()
  return
}
