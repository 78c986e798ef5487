// test: run
// test: run -O2 --cpu native
func.func private @roots(%x: tensor<?xf16>, %y: tensor<?xbf16>) -> (tensor<?xf16>, tensor<?xbf16>) attributes {no_inline} {
  %roots = linalg.map { math.cbrt } ins(%x : tensor<?xf16>) outs(%x : tensor<?xf16>)
  %logs = linalg.map { math.log2 } ins(%y : tensor<?xbf16>) outs(%y : tensor<?xbf16>)
  return %roots, %logs : tensor<?xf16>, tensor<?xbf16>
}

func.func @main() {
  %count = arith.constant 50 : index
  %at = arith.constant 17 : index
  %cube = arith.constant -27.0 : f16
  %power = arith.constant 1024.0 : bf16
  %x = tensor.splat %cube[%count] : tensor<?xf16>
  %y = tensor.splat %power[%count] : tensor<?xbf16>
  %roots, %logs = call @roots(%x, %y) : (tensor<?xf16>, tensor<?xbf16>) -> (tensor<?xf16>, tensor<?xbf16>)
  %root = tensor.extract %roots[%at] : tensor<?xf16>
  %log = tensor.extract %logs[%at] : tensor<?xbf16>
  // output: -3
  vector.print %root : f16
  // output: 10
  vector.print %log : bf16
  return
}
