// Each index is 0, but only with the value that the element before it has left. With an older one it is far outside.
// test: run --no-checks
// output: 256
func.func @last(%x: tensor<256xindex>, %table: tensor<4xi64>) -> index attributes {no_inline} {
  %step = arith.constant 0x10000000000 : index
  %zero = arith.constant 0 : i64
  %start = arith.constant dense<0> : tensor<index>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<256xindex>) outs(%start : tensor<index>) {
  ^bb0(%v: index, %last: index):
    %next = arith.addi %last, %step : index
    %at = arith.subi %v, %next : index
    %t = tensor.extract %table[%at] : tensor<4xi64>
    %takes = arith.cmpi sgt, %t, %zero : i64
    %new = arith.select %takes, %v, %last : index
    linalg.yield %new : index
  } -> tensor<index>
  %e = tensor.extract %r[] : tensor<index>
  return %e : index
}

func.func @main() {
  %step = arith.constant 0x10000000000 : index
  %x = tensor.generate {
  ^bb0(%i: index):
    %m = arith.muli %i, %step : index
    %v = arith.addi %m, %step : index
    tensor.yield %v : index
  } : tensor<256xindex>
  %table = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi64>
  %r = func.call @last(%x, %table) : (tensor<256xindex>, tensor<4xi64>) -> index
  %n = arith.divui %r, %step : index
  vector.print %n : index
  return
}
