// test: run --checks
// Each function fails one check, and an invoke catches the error.

// output: 'memref.load' is out of bounds: index 3 in dimension 0, whose size is 3
func.func private @load(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %x = memref.load %m[%three] : memref<?xi32>
  return
}

// output: 'memref.store' is out of bounds: index -1 in dimension 0, whose size is 3
func.func private @negative(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %i = arith.constant -1 : index
  %x = arith.constant 1 : i32
  memref.store %x, %m[%i] : memref<?xi32>
  return
}

// output: 'affine.load' is out of bounds: index 4 in dimension 0, whose size is 3
func.func private @affine(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  affine.for %i = 0 to 3 {
    %x = affine.load %m[2 * %i] : memref<?xi32>
  }
  return
}

// output: 'vector.load' is out of bounds: index 3 in dimension 0, whose size is 3
func.func private @vector(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %c2 = arith.constant 2 : index
  %x = vector.load %m[%c2] : memref<?xi32>, vector<2xi32>
  return
}

// output: 'vector.gather' is out of bounds: index 5 in dimension 0, whose size is 3
func.func private @gather(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %at = arith.constant dense<[9, 5]> : vector<2xi32>
  %mask = arith.constant dense<[false, true]> : vector<2xi1>
  %x = vector.gather %m[%c0][%at], %mask, %at : memref<?xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return
}

// output: 'tensor.extract_slice' is out of bounds: index 4 in dimension 0, whose size is 3
func.func private @slice(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %x = tensor.extract_slice %t[0] [%three] [2] : tensor<?xi32> to tensor<?xi32>
  return
}

// output: 'tensor.extract' is out of bounds: index 7 in dimension 0, whose size is 3
func.func private @lookup(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %x = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%t : tensor<?xi32>) {
  ^bb0(%old: i32):
    %i = arith.index_cast %old : i32 to index
    %new = tensor.extract %t[%i] : tensor<?xi32>
    linalg.yield %new : i32
  } -> tensor<?xi32>
  return
}

// output: 'linalg.add' has the size 3 in dimension 0 of operand #0, but another operand has 2 there
func.func private @linalg(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %two = arith.constant dense<1> : tensor<2xi32>
  %x = linalg.add ins(%t, %two : tensor<?xi32>, tensor<2xi32>) outs(%two : tensor<2xi32>) -> tensor<2xi32>
  return
}

// output: 'memref.copy' has operands of the sizes 3 and 2 in dimension 0
func.func private @copy(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %two = memref.alloca() : memref<2xi32>
  memref.copy %m, %two : memref<?xi32> to memref<2xi32>
  return
}

// output: 'tensor.expand_shape' splits dimension 0, of size 3, into 6 elements
func.func private @expand(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %x = tensor.expand_shape %t [[0, 1]] output_shape [%three, 2] : tensor<?xi32> into tensor<?x2xi32>
  return
}

// output: 'tensor.cast' is given the size 3 in dimension 0, but its type says 4
func.func private @size_cast(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %x = tensor.cast %t : tensor<?xi32> to tensor<4xi32>
  return
}

// output: 'memref.cast' is given something of rank 1, but its type says 2
func.func private @rank_cast(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %any = memref.cast %m : memref<?xi32> to memref<*xi32>
  %x = memref.cast %any : memref<*xi32> to memref<?x?xi32>
  return
}

// output: 'memref.cast' is given the stride 2 in dimension 0, but its type says 1
func.func private @stride_cast(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %even = memref.subview %m[0] [2] [2] : memref<?xi32> to memref<2xi32, strided<[2]>>
  %any = memref.cast %even : memref<2xi32, strided<[2]>> to memref<?xi32, strided<[?], offset: ?>>
  %x = memref.cast %any : memref<?xi32, strided<[?], offset: ?>> to memref<?xi32>
  return
}

// output: 'arith.remui' divides 3 by zero
func.func private @divide(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %zero = arith.subi %three, %three : index
  %x = arith.remui %three, %zero : index
  return
}

// output: 'arith.divsi' divides an element by zero
func.func private @divide_lanes(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %v = arith.constant dense<[[1, 2], [0, 4]]> : vector<2x2xi32>
  %x = arith.divsi %v, %v : vector<2x2xi32>
  return
}

// output: 'arith.divsi' divides an element by zero
func.func private @divide_tensors(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %x = arith.divsi %t, %t : tensor<?xi32>
  return
}

// output: 'tensor.concat' makes the size 6 in dimension 0, but its type says 4
func.func private @concat(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %x = tensor.concat dim(0) %t, %t : (tensor<?xi32>, tensor<?xi32>) -> tensor<4xi32>
  return
}

// output: 'tensor.pad' makes the size 5 in dimension 0, but its type says 4
func.func private @pad(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %zero = arith.constant 0 : i32
  %x = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : tensor<?xi32> to tensor<4xi32>
  return
}

// output: 'tensor.reshape' makes the size 3 in dimension 0, but its type says 9
func.func private @reshape(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %sizes = tensor.from_elements %three : tensor<1xindex>
  %x = tensor.reshape %t(%sizes) : (tensor<?xi32>, tensor<1xindex>) -> tensor<9xi32>
  return
}

// output: 'memref.copy' has operands of the sizes 3 and 2
func.func private @unranked(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %two = memref.alloca() : memref<2xi32>
  %from = memref.cast %m : memref<?xi32> to memref<*xi32>
  %to = memref.cast %two : memref<2xi32> to memref<*xi32>
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  return
}

// output: 'linalg.generic' is out of bounds: index -2 in dimension 0, whose size is 3
func.func private @corner(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %empty = tensor.empty(%three, %three) : tensor<?x?xi32>
  %x = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i - j)>, affine_map<(i, j) -> (i, j)>],
                       iterator_types = ["parallel", "parallel"]} ins(%t : tensor<?xi32>) outs(%empty : tensor<?x?xi32>) {
  ^bb0(%element: i32, %old: i32):
    linalg.yield %element : i32
  } -> tensor<?x?xi32>
  return
}

// output: 'vector.extract' is out of bounds: index 3 in dimension 0, whose size is 2
func.func private @lane(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %v = arith.constant dense<[1, 2]> : vector<2xi32>
  %x = vector.extract %v[%three] : i32 from vector<2xi32>
  return
}

// output: 'arith.divui' divides 200 by zero
func.func private @unsigned(%three: index, %m: memref<?xi32>, %t: tensor<?xi32>) {
  %large = arith.constant 200 : i8
  %zero = arith.constant 0 : i8
  %x = arith.divui %large, %zero : i8
  return
}

func.func private @apply(%case: (index, memref<?xi32>, tensor<?xi32>) -> (), %m: memref<?xi32>) {
  %three = arith.constant 3 : index
  %numbers = arith.constant dense<[0, 7, 2]> : tensor<3xi32>
  %t = tensor.cast %numbers : tensor<3xi32> to tensor<?xi32>
  func.call_indirect %case(%three, %m, %t) : (index, memref<?xi32>, tensor<?xi32>) -> ()
  return
}

func.func private @attempt(%case: (index, memref<?xi32>, tensor<?xi32>) -> ()) {
  %three = arith.constant 3 : index
  %m = memref.alloca(%three) : memref<?xi32>
  eh.invoke @apply(%case, %m) label ^passed ^failed : ((index, memref<?xi32>, tensor<?xi32>) -> (), memref<?xi32>) -> ()
^passed:
  return
^failed(%error: !eh.error):
  eh.print %error
  return
}

func.func @main() {
  %load = func.constant @load : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%load) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %negative = func.constant @negative : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%negative) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %affine = func.constant @affine : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%affine) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %vector = func.constant @vector : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%vector) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %gather = func.constant @gather : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%gather) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %slice = func.constant @slice : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%slice) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %lookup = func.constant @lookup : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%lookup) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %linalg = func.constant @linalg : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%linalg) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %copy = func.constant @copy : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%copy) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %expand = func.constant @expand : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%expand) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %size_cast = func.constant @size_cast : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%size_cast) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %rank_cast = func.constant @rank_cast : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%rank_cast) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %stride_cast = func.constant @stride_cast : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%stride_cast) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %divide = func.constant @divide : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%divide) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %divide_lanes = func.constant @divide_lanes : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%divide_lanes) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %divide_tensors = func.constant @divide_tensors : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%divide_tensors) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %concat = func.constant @concat : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%concat) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %pad = func.constant @pad : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%pad) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %reshape = func.constant @reshape : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%reshape) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %unranked = func.constant @unranked : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%unranked) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %corner = func.constant @corner : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%corner) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %lane = func.constant @lane : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%lane) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  %unsigned = func.constant @unsigned : (index, memref<?xi32>, tensor<?xi32>) -> ()
  func.call @attempt(%unsigned) : ((index, memref<?xi32>, tensor<?xi32>) -> ()) -> ()
  return
}
