// test: opt --passes generalize,canonicalize-generics,fuse-elementwise,form-kernels
#points = affine_map<(i, j, k) -> (i, k)>
#centres = affine_map<(i, j, k) -> (j, k)>
#pairs = affine_map<(i, j, k) -> (i, j)>

// The centres are transposed once, and a row of distances is never stored whole.
// CHECK-LABEL: @nearest
// CHECK: outs(%{{.*}} : tensor<3x?xf32>)
// CHECK: mlirc.kernel rows
func.func @nearest(%p: tensor<?x3xf32>, %c: tensor<?x3xf32>, %n: index, %m: index) -> tensor<?xf32> {
  %zero = arith.constant 0.0 : f32
  %far = arith.constant 0x7F800000 : f32
  %all = tensor.empty(%n, %m) : tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%all : tensor<?x?xf32>) -> tensor<?x?xf32>
  %d = linalg.generic {indexing_maps = [#points, #centres, #pairs], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%p, %c : tensor<?x3xf32>, tensor<?x3xf32>) outs(%zeros : tensor<?x?xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %difference = arith.subf %a, %b : f32
    %distance = math.absf %difference : f32
    %next = arith.addf %sum, %distance : f32
    linalg.yield %next : f32
  } -> tensor<?x?xf32>
  %each = tensor.empty(%n) : tensor<?xf32>
  %start = linalg.fill ins(%far : f32) outs(%each : tensor<?xf32>) -> tensor<?xf32>
  %least = linalg.reduce { arith.minimumf } ins(%d : tensor<?x?xf32>) outs(%start : tensor<?xf32>) dimensions = [1]
  return %least : tensor<?xf32>
}

// Two points do not pay for a copy.
// CHECK-LABEL: @few_points
// CHECK-NOT: tensor<3x?xf32>
func.func @few_points(%p: tensor<2x3xf32>, %c: tensor<?x3xf32>, %start: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %d = linalg.generic {indexing_maps = [#points, #centres, #pairs], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%p, %c : tensor<2x3xf32>, tensor<?x3xf32>) outs(%start : tensor<2x?xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %difference = arith.subf %a, %b : f32
    %next = arith.addf %sum, %difference : f32
    linalg.yield %next : f32
  } -> tensor<2x?xf32>
  return %d : tensor<2x?xf32>
}
