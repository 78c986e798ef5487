// The sizes agree only if %n is 0. The concatenation has them unified again, when the pad is already in a kernel.
// test: run
// output: ( 0, 0, 0, 0, 7, 7, 0, 0, 0, 0, 0, 0, 7, 7, 0, 0 )
!matrix = tensor<?x?xi32>

func.func @cropped(%n: index) -> (tensor<?x?x2xi32>, !matrix) attributes {no_inline} {
  %minus_one = arith.constant -1 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %four = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %rows = arith.addi %n, %three : index
  %columns = arith.addi %n, %one : index
  %empty = tensor.empty(%rows, %columns) : !matrix
  %x = call @sevens(%empty) : (!matrix) -> !matrix
  %first = arith.constant 0 : index
  %given = tensor.dim %x, %first : !matrix
  %agree = arith.cmpi eq, %rows, %given : index
  cf.assert %agree, "the rows differ"
  %low = arith.addi %n, %two : index
  %high = arith.addi %n, %minus_one : index
  %cropped = tensor.pad %x low[0, %low] high[%high, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : i32
  } : !matrix to !matrix
  %height = arith.addi %n, %two : index
  %width = arith.addi %n, %four : index
  %out = tensor.empty(%height, %width) : tensor<?x?x2xi32>
  %twice = linalg.broadcast ins(%cropped : !matrix) outs(%out : tensor<?x?x2xi32>) dimensions = [2]
  %joined = tensor.concat dim(0) %x, %x : (!matrix, !matrix) -> !matrix
  return %twice, %joined : tensor<?x?x2xi32>, !matrix
}

func.func private @sevens(%x: !matrix) -> !matrix attributes {no_inline} {
  %seven = arith.constant 7 : i32
  %filled = linalg.fill ins(%seven : i32) outs(%x : !matrix) -> !matrix
  return %filled : !matrix
}

memref.global @unknown : memref<index> = dense<0>

func.func @main() {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %unknown = memref.get_global @unknown : memref<index>
  %n = memref.load %unknown[] : memref<index>
  %twice, %joined = call @cropped(%n) : (index) -> (tensor<?x?x2xi32>, !matrix)
  %flat = tensor.collapse_shape %twice [[0, 1, 2]] : tensor<?x?x2xi32> into tensor<?xi32>
  %all = vector.transfer_read %flat[%first], %zero : tensor<?xi32>, vector<16xi32>
  vector.print %all : vector<16xi32>
  return
}
