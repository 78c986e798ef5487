// The kernel is longer than the image. The types say `?`, but the compiler can see that a loop has no trips.
// test: build --emit llvm-ir --cpu x86-64-v3 --target x86_64-linux-gnu
// CHECK: define {{.*}}@no_places
func.func @no_places(%x: tensor<1x3x1x1xi32>, %k: tensor<2x1x3x2xi32>) -> tensor<0x3x1x1xi32> {
  %image = tensor.cast %x : tensor<1x3x1x1xi32> to tensor<?x?x?x?xi32>
  %weights = tensor.cast %k : tensor<2x1x3x2xi32> to tensor<?x?x?x?xi32>
  %nothing = stablehlo.convolution(%image, %weights) dim_numbers = [f, 1, b, 0]x[1, i, o, 0]->[0, f, b, 1],
    window = {stride = [2, 2], pad = [[-1, 1], [0, 1]], rhs_dilate = [1, 2], reverse = [true, false]}
    {batch_group_count = 1, feature_group_count = 1} : (tensor<?x?x?x?xi32>, tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
  %empty = tensor.cast %nothing : tensor<?x?x?x?xi32> to tensor<0x3x1x1xi32>
  return %empty : tensor<0x3x1x1xi32>
}
