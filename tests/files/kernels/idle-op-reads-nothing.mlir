// Each op has a loop without trips, so its other indices may be anything.
// test: run --input 0 --input 1000000000
// output: 0
// output: 0
// output: 0
func.func @constant_index(%y: tensor<40x?xf32>, %x: tensor<?xf32>) -> tensor<40xf32> attributes {no_inline} {
  %zeros = arith.constant dense<0.0> : tensor<40xf32>
  %sums = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (1000000000)>, affine_map<(i, j) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } ins(%y, %x : tensor<40x?xf32>, tensor<?xf32>) outs(%zeros : tensor<40xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %new = arith.addf %sum, %product : f32
    linalg.yield %new : f32
  } -> tensor<40xf32>
  return %sums : tensor<40xf32>
}

func.func @window(%w: tensor<12x3xf32>, %v: tensor<?xf32>, %y: tensor<?x12x10000000xf32>) -> tensor<?x12x10000000xf32> attributes {no_inline} {
  %sums = linalg.generic {
    indexing_maps = [affine_map<(g, f, x, k) -> (f, k)>, affine_map<(g, f, x, k) -> (x + k)>, affine_map<(g, f, x, k) -> (g, f, x)>],
    iterator_types = ["parallel", "parallel", "parallel", "reduction"]
  } ins(%w, %v : tensor<12x3xf32>, tensor<?xf32>) outs(%y : tensor<?x12x10000000xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %new = arith.addf %sum, %product : f32
    linalg.yield %new : f32
  } -> tensor<?x12x10000000xf32>
  return %sums : tensor<?x12x10000000xf32>
}

func.func @empty_slice(%bytes: tensor<5x20x13xi8>, %at: index, %n: index) -> tensor<5x?x40xi32> attributes {no_inline} {
  %rows = tensor.extract_slice %bytes[0, %at, 0] [5, %n, 13] [1, 1, 1] : tensor<5x20x13xi8> to tensor<5x?x13xi8>
  %weights = arith.constant dense<"0x00254A6F94B9DE082D52779CC1E610355A7FA4C9EE183D6287ACD1F620456A8FB4D903284D7297BCE10B30557A9FC4E913385D82A7CCF11B40658AAFD4F923486D92B7DC062B50759ABFE40E33587DA2C7EC163B6085AACFF41E43688DB2D701264B7095BADF092E53789DC2E711365B80A5CAEF193E6388ADD2F721466B90B5DA04294E7398BDE20C31567BA0C5EA14395E83A8CDF21C41668BB0D5FA24496E93B8DD072C51769BC0E50F34597EA3C8ED173C6186ABD0F51F44698EB3D802274C7196BBE00A2F54799EC3E812375C81A6CBF01A3F6489AED3F822476C91B6DB052A4F7499BEE30D32577CA1C6EB153A5F84A9CEF31D42678CB1D600254A6F94B9DE082D52779CC1E610355A7FA4C9EE183D6287ACD1F620456A8FB4D903284D7297BCE10B30557A9FC4E913385D82A7CCF11B40658AAFD4F923486D92B7DC062B50759ABFE40E33587DA2C7EC163B6085AACFF41E43688DB2D701264B7095BADF092E53789DC2E711365B80A5CAEF193E6388ADD2F721466B90B5DA04294E7398BDE20C31567BA0C5EA14395E83A8CDF21C41668BB0D5FA24496E93B8DD072C51769BC0E50F34597EA3C8ED173C6186ABD0F51F44698EB3D802274C7196BBE00A2F54799EC3E812375C81A6CBF01A3F6489AED3F822476C91B6DB052A4F7499BEE30D32577CA1C6EB153A5F84A9CEF31D42678CB1D600254A6F94B9DE082D52779CC1E610355A7F"> : tensor<13x40xi8>
  %zero = arith.constant 0 : i32
  %empty = tensor.empty(%n) : tensor<5x?x40xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<5x?x40xi32>) -> tensor<5x?x40xi32>
  %sums = linalg.generic {
    indexing_maps = [affine_map<(n, i, j, k) -> (n, i, k)>, affine_map<(n, i, j, k) -> (k, j)>, affine_map<(n, i, j, k) -> (n, i, j)>],
    iterator_types = ["parallel", "parallel", "parallel", "reduction"]
  } ins(%rows, %weights : tensor<5x?x13xi8>, tensor<13x40xi8>) outs(%zeros : tensor<5x?x40xi32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %x = arith.extui %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %product = arith.muli %x, %y : i32
    %new = arith.addi %sum, %product : i32
    linalg.yield %new : i32
  } -> tensor<5x?x40xi32>
  return %sums : tensor<5x?x40xi32>
}

func.func @main(%none: index, %far: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %short = tensor.splat %one[%c1] : tensor<?xf32>
  %no_columns = tensor.empty(%none) : tensor<40x?xf32>
  %sums = call @constant_index(%no_columns, %short) : (tensor<40x?xf32>, tensor<?xf32>) -> tensor<40xf32>
  %sum = tensor.extract %sums[%c0] : tensor<40xf32>
  vector.print %sum : f32

  %filters = tensor.splat %one : tensor<12x3xf32>
  %no_groups = tensor.empty(%none) : tensor<?x12x10000000xf32>
  %windows = call @window(%filters, %short, %no_groups) : (tensor<12x3xf32>, tensor<?xf32>, tensor<?x12x10000000xf32>) -> tensor<?x12x10000000xf32>
  %groups = tensor.dim %windows, %c0 : tensor<?x12x10000000xf32>
  vector.print %groups : index

  %bytes = arith.constant dense<1> : tensor<5x20x13xi8>
  %products = call @empty_slice(%bytes, %far, %none) : (tensor<5x20x13xi8>, index, index) -> tensor<5x?x40xi32>
  %rows = tensor.dim %products, %c1 : tensor<5x?x40xi32>
  vector.print %rows : index
  return
}
