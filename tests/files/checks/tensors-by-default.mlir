// test: run
// With no flag, a size or an index of a tensor that is wrong is an error. Each function is given the elements
// [0, 7, 2] and the number 3.

!list = tensor<?xi32>
!case = (index, !list) -> ()
#each = affine_map<(i) -> (i)>

// output: 'tensor.concat' has operands of the sizes 3 and 2 in dimension 1 (from argument #0 of @concat)
func.func @concat(%three: index, %t: !list) {
  %a = tensor.empty(%three) : tensor<1x?xi32>
  %b = arith.constant dense<1> : tensor<1x2xi32>
  %x = tensor.concat dim(0) %a, %b : (tensor<1x?xi32>, tensor<1x2xi32>) -> tensor<2x?xi32>
  return
}

// An index from data, in two loops of which it depends on one.
// output: 'tensor.extract' is out of bounds: index 7 in dimension 0, whose size is 4 (from argument #1 of @embedding)
func.func @embedding(%three: index, %t: !list) {
  %table = arith.constant dense<1.0> : tensor<4x8xf32>
  %empty = tensor.empty(%three) : tensor<?x8xf32>
  %x = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
                       iterator_types = ["parallel", "parallel"]} ins(%t : !list) outs(%empty : tensor<?x8xf32>) {
  ^bb0(%id: i32, %old: f32):
    %row = arith.index_cast %id : i32 to index
    %column = linalg.index 1 : index
    %element = tensor.extract %table[%row, %column] : tensor<4x8xf32>
    linalg.yield %element : f32
  } -> tensor<?x8xf32>
  return
}

// output: 'tensor.extract' is out of bounds: index -2 in dimension 0, whose size is 3 (from argument #1 of @falling)
func.func @falling(%three: index, %t: !list) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %three step %c1 {
    %twice = arith.muli %i, %c2 : index
    %at = arith.subi %c2, %twice : index
    %x = tensor.extract %t[%at] : !list
  }
  return
}

// The loop does not run, so its index is never used.
// output: passed
func.func @no_trips(%three: index, %t: !list) {
  %c1 = arith.constant 1 : index
  scf.for %i = %three to %three step %c1 {
    %x = tensor.extract %t[%i] : !list
  }
  return
}

// What the loop prints first is still printed.
// output: 0
// output: 7
// output: 2
// output: 'tensor.extract' is out of bounds: index 3 in dimension 0, whose size is 3 (from argument #1 of @printing)
func.func @printing(%three: index, %t: !list) {
  affine.for %i = 0 to 9 {
    %x = tensor.extract %t[%i] : !list
    vector.print %x : i32
  }
  return
}

// Only the indices that pass the condition are used.
// output: passed
func.func @guarded(%three: index, %t: !list) {
  %x = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%t : !list) {
  ^bb0(%old: i32):
    %at = arith.index_cast %old : i32 to index
    %fits = arith.cmpi ult, %at, %three : index
    %new = scf.if %fits -> i32 {
      %element = tensor.extract %t[%at] : !list
      scf.yield %element : i32
    } else {
      scf.yield %old : i32
    }
    linalg.yield %new : i32
  } -> !list
  return
}

// The first and the last element are inside, but only because the position wraps around.
// output: 'tensor.extract_slice' is out of bounds: index -9223372036854775807 in dimension 0, whose size is 3 (from arguments #0 and #1 of @wrapping)
func.func @wrapping(%three: index, %t: !list) {
  %huge = arith.constant -9223372036854775808 : index
  %stride = arith.muli %three, %huge : index
  %x = tensor.extract_slice %t[0] [3] [%stride] : !list to tensor<3xi32>
  return
}

// output: 'tensor.expand_shape' is given the negative size -3 (from argument #0 of @negative_parts)
func.func @negative_parts(%three: index, %t: !list) {
  %minus = arith.constant -1 : index
  %size = arith.muli %three, %minus : index
  %x = tensor.expand_shape %t [[0, 1]] output_shape [%size, %minus] : !list into tensor<?x?xi32>
  return
}

// output: 'tensor.gather' is out of bounds: index 7 in dimension 0, whose size is 3 (from arguments #0 and #1 of @gather)
func.func @gather(%three: index, %t: !list) {
  %list = tensor.expand_shape %t [[0, 1]] output_shape [%three, 1] : !list into tensor<?x1xi32>
  %x = tensor.gather %t[%list] gather_dims([0]) : (!list, tensor<?x1xi32>) -> tensor<?x1xi32>
  return
}

// output: 'linalg.unpack' has tiles for 2 elements in dimension 0, whose size is 3 (from argument #1 of @unpack)
func.func @unpack(%three: index, %t: !list) {
  %tiles = arith.constant dense<1> : tensor<1x2xi32>
  %x = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<1x2xi32> -> !list
  return
}

// output: 'linalg.generic' is out of bounds: index 3 in dimension 0, whose size is 3
func.func @remainder(%three: index, %t: !list) {
  %empty = tensor.empty() : tensor<5xi32>
  %x = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 4)>, #each], iterator_types = ["parallel"]}
      ins(%t : !list) outs(%empty : tensor<5xi32>) {
  ^bb0(%element: i32, %old: i32):
    linalg.yield %element : i32
  } -> tensor<5xi32>
  return
}

// output: 'vector.transfer_read' is out of bounds: index 3 in dimension 0, whose size is 3 (from argument #1 of @masked)
func.func @masked(%three: index, %t: !list) {
  %c0 = arith.constant 0 : index
  %padding = arith.constant 0 : i32
  %first_three = vector.constant_mask [3] : vector<8xi1>
  %x = vector.transfer_read %t[%c0], %padding, %first_three {in_bounds = [true]} : !list, vector<8xi32>
  %first_four = vector.constant_mask [4] : vector<8xi1>
  %y = vector.mask %first_four { vector.transfer_read %t[%c0], %padding {in_bounds = [true]} : !list, vector<8xi32> }
      : vector<8xi1> -> vector<8xi32>
  return
}

func.func private @apply(%case: !case) {
  %three = arith.constant 3 : index
  %numbers = arith.constant dense<[0, 7, 2]> : tensor<3xi32>
  %t = tensor.cast %numbers : tensor<3xi32> to !list
  func.call_indirect %case(%three, %t) : !case
  vector.print str "passed\n"
  return
}

func.func private @attempt(%case: !case) {
  eh.invoke @apply(%case) label ^passed ^failed : (!case) -> ()
^passed:
  return
^failed(%error: !eh.error):
  eh.print %error
  return
}

func.func @main() {
  %concat = func.constant @concat : !case
  func.call @attempt(%concat) : (!case) -> ()
  %embedding = func.constant @embedding : !case
  func.call @attempt(%embedding) : (!case) -> ()
  %falling = func.constant @falling : !case
  func.call @attempt(%falling) : (!case) -> ()
  %no_trips = func.constant @no_trips : !case
  func.call @attempt(%no_trips) : (!case) -> ()
  %printing = func.constant @printing : !case
  func.call @attempt(%printing) : (!case) -> ()
  %guarded = func.constant @guarded : !case
  func.call @attempt(%guarded) : (!case) -> ()
  %wrapping = func.constant @wrapping : !case
  func.call @attempt(%wrapping) : (!case) -> ()
  %negative_parts = func.constant @negative_parts : !case
  func.call @attempt(%negative_parts) : (!case) -> ()
  %gather = func.constant @gather : !case
  func.call @attempt(%gather) : (!case) -> ()
  %unpack = func.constant @unpack : !case
  func.call @attempt(%unpack) : (!case) -> ()
  %remainder = func.constant @remainder : !case
  func.call @attempt(%remainder) : (!case) -> ()
  %masked = func.constant @masked : !case
  func.call @attempt(%masked) : (!case) -> ()
  return
}
