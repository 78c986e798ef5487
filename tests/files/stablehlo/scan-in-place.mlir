// The counter is a scalar, the rows are written in place, and no trip allocates.
// test: opt -O2 --passes import-stablehlo,generalize,canonicalize-generics,fuse-elementwise,prepare-buffers,analyze-buffers,bufferize
// CHECK: scf.for {{.*}} : i32 {
// CHECK-NOT: memref.alloc
// CHECK: scf.yield
func.func @stack() -> tensor<11x600xi32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %start = stablehlo.iota dim = 0 : tensor<600xi32>
  %blank = stablehlo.constant dense<0> : tensor<11x600xi32>
  %end:3 = stablehlo.while(%i = %zero, %x = %start, %rows = %blank) : tensor<i32>, tensor<600xi32>, tensor<11x600xi32>
  cond {
    %trips = stablehlo.constant dense<11> : tensor<i32>
    %more = stablehlo.compare LT, %i, %trips, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.reverse %x, dims = [0] : tensor<600xi32>
    %row = stablehlo.reshape %x : (tensor<600xi32>) -> tensor<1x600xi32>
    %stacked = stablehlo.dynamic_update_slice %rows, %row, %i, %zero : (tensor<11x600xi32>, tensor<1x600xi32>, tensor<i32>, tensor<i32>) -> tensor<11x600xi32>
    %one = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %next, %stacked : tensor<i32>, tensor<600xi32>, tensor<11x600xi32>
  }
  return %end#2 : tensor<11x600xi32>
}
