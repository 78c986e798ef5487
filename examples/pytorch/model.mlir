// test: run --input input.npy
// Written by export.py, but for these comments. The digits are PyTorch's.
// CHECK: 0.5509{{[0-9]*}}, 0.1109{{[0-9]*}}, 0.2256{{[0-9]*}}, 0.1124
#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0, d1)>
#map3 = affine_map<(d0, d1) -> (d0)>
#map4 = affine_map<(d0, d1) -> (d0, 0)>
module {
  func.func @main(%arg0: tensor<1x1x8x8xf32>) -> tensor<1x4xf32> {
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense_resource<torch_tensor_4_torch.float32_1> : tensor<4xf32>
    %cst_2 = arith.constant dense_resource<torch_tensor_4_64_torch.float32> : tensor<4x64xf32>
    %cst_3 = arith.constant dense_resource<torch_tensor_4_1_3_3_torch.float32> : tensor<4x1x3x3xf32>
    %cst_4 = arith.constant dense_resource<torch_tensor_4_torch.float32> : tensor<4xf32>
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x1x8x8xf32> to tensor<1x1x10x10xf32>
    %0 = tensor.empty() : tensor<1x4x8x8xf32>
    %broadcasted = linalg.broadcast ins(%cst_4 : tensor<4xf32>) outs(%0 : tensor<1x4x8x8xf32>) dimensions = [0, 2, 3] 
    %1 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%padded, %cst_3 : tensor<1x1x10x10xf32>, tensor<4x1x3x3xf32>) outs(%broadcasted : tensor<1x4x8x8xf32>) -> tensor<1x4x8x8xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1 : tensor<1x4x8x8xf32>) outs(%0 : tensor<1x4x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %24 = arith.cmpf ugt, %in, %cst : f32
      %25 = arith.select %24, %in, %cst : f32
      linalg.yield %25 : f32
    } -> tensor<1x4x8x8xf32>
    %3 = tensor.empty() : tensor<1x4x4x4xf32>
    %4 = linalg.fill ins(%cst_0 : f32) outs(%3 : tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
    %5 = tensor.empty() : tensor<2x2xf32>
    %6 = linalg.pooling_nchw_max {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%2, %5 : tensor<1x4x8x8xf32>, tensor<2x2xf32>) outs(%4 : tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
    %collapsed = tensor.collapse_shape %6 [[0], [1, 2, 3]] : tensor<1x4x4x4xf32> into tensor<1x64xf32>
    %7 = tensor.empty() : tensor<64x4xf32>
    %transposed = linalg.transpose ins(%cst_2 : tensor<4x64xf32>) outs(%7 : tensor<64x4xf32>) permutation = [1, 0] 
    %8 = tensor.empty() : tensor<1x4xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<1x4xf32>) -> tensor<1x4xf32>
    %10 = linalg.matmul ins(%collapsed, %transposed : tensor<1x64xf32>, tensor<64x4xf32>) outs(%9 : tensor<1x4xf32>) -> tensor<1x4xf32>
    %11 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel"]} ins(%cst_1 : tensor<4xf32>) outs(%8 : tensor<1x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x4xf32>
    %12 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel"]} ins(%10, %11 : tensor<1x4xf32>, tensor<1x4xf32>) outs(%8 : tensor<1x4xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %24 = arith.addf %in, %in_5 : f32
      linalg.yield %24 : f32
    } -> tensor<1x4xf32>
    %13 = tensor.empty() : tensor<1xi64>
    %14 = linalg.fill ins(%c0_i64 : i64) outs(%13 : tensor<1xi64>) -> tensor<1xi64>
    %15 = tensor.empty() : tensor<1xf32>
    %16 = linalg.fill ins(%cst_0 : f32) outs(%15 : tensor<1xf32>) -> tensor<1xf32>
    %17:2 = linalg.generic {indexing_maps = [#map2, #map3, #map3], iterator_types = ["parallel", "reduction"]} ins(%12 : tensor<1x4xf32>) outs(%16, %14 : tensor<1xf32>, tensor<1xi64>) {
    ^bb0(%in: f32, %out: f32, %out_5: i64):
      %24 = linalg.index 1 : index
      %25 = arith.index_cast %24 : index to i64
      %26 = arith.maximumf %in, %out : f32
      %27 = arith.cmpf ogt, %in, %out : f32
      %28 = arith.select %27, %25, %out_5 : i64
      linalg.yield %26, %28 : f32, i64
    } -> (tensor<1xf32>, tensor<1xi64>)
    %expanded = tensor.expand_shape %17#0 [[0, 1]] output_shape [1, 1] : tensor<1xf32> into tensor<1x1xf32>
    %18 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel"]} ins(%12, %expanded : tensor<1x4xf32>, tensor<1x1xf32>) outs(%8 : tensor<1x4xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %24 = arith.subf %in, %in_5 : f32
      linalg.yield %24 : f32
    } -> tensor<1x4xf32>
    %19 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel"]} ins(%18 : tensor<1x4xf32>) outs(%8 : tensor<1x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %24 = math.exp %in : f32
      linalg.yield %24 : f32
    } -> tensor<1x4xf32>
    %20 = tensor.empty() : tensor<1x1xf32>
    %21 = linalg.fill ins(%cst : f32) outs(%20 : tensor<1x1xf32>) -> tensor<1x1xf32>
    %22 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "reduction"]} ins(%19 : tensor<1x4xf32>) outs(%21 : tensor<1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %24 = arith.addf %in, %out : f32
      linalg.yield %24 : f32
    } -> tensor<1x1xf32>
    %23 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel"]} ins(%19, %22 : tensor<1x4xf32>, tensor<1x1xf32>) outs(%8 : tensor<1x4xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %24 = arith.divf %in, %in_5 : f32
      linalg.yield %24 : f32
    } -> tensor<1x4xf32>
    return %23 : tensor<1x4xf32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_4_torch.float32_1: "0x040000001409B13D9492BEBDACBF513D6C292CBD",
      torch_tensor_4_64_torch.float32: "0x04000000406AD73B3A3F83BDC03EAD3C9E06EFBD1AFAB8BDC6F983BD2685A13D2619963DC81163BD20CB93BB40BAA33D827FFE3D24344B3DC8558A3CFEA4AB3DC0BB96BDF8D0BE3C6C7AC6BD186EB1BDD23E84BD8CAA673DF8E74D3D6AA497BDC8AD1A3D6E898C3D203F81BC40649C3B0044ED3C00D19E3D48CFF53D9647C5BDECA13BBD9838493DD01BD43DE8C5DE3D22E2E13D78CACB3CF89CDEBD90663C3CAC27A0BD8C94EEBD3E74E33DF0A6C23DFE5DFFBD08AABF3CC880ACBCB882A8BC1C5F6ABD8CE4443D34A197BDDCB13B3D1676813D5C43B73D48713F3D4A5FFDBD0011A6BD38A67F3D1853D63C96B3C7BDE86893BDF2D4F03D547FAC3DB03E5FBDD4DC00BD78DDF3BD803E13BB78C8C0BDA277C5BD20B0E1BBA0BF993CF4AD51BD98E7973D38C99BBD6849E83DD06FAF3D64E1D7BD88DBFEBC80D2B83B1867953CD0DDF23C5CEC483DE059F53BCCD179BDD445723D5691F5BDA0BB97BD3C2B00BDEC6679BD5C1D33BDBAD2D1BD00D2D9BCF8E2DA3C76C6A6BD4034D2BB0042B73DF08852BC80AC633BC0AD30BC103DCF3C60C6A23DBA7EF23D0693A23DC40CF33D601D14BC66F8E5BD40BA72BDCE4FAE3D006B54BADC7C7EBD022DC4BD0094EFBDEC10D8BD70B4CFBC56648C3D74678A3D02E5F6BD2EB09F3D8A52C8BDF07BD8BC1C9A4FBDF03CC5BC100EC9BCBAB8E5BD440ADDBD283CA0BC80E1D33AB89668BDB8DE403D3A6AE6BDC0360ABCA221E13D38D750BD362BE73D386C393DAE07E7BD74F8A13DF0536CBC708F64BD14B6CC3D54DFCEBDB0C25B3CC064D6BC16D0B63D08EC0E3DCC04763D40D1343D003FF6BC505AD7BC00F7D2BD4CB68A3D2642CB3D5C29AF3DAC93B4BD60AEB63B9076B4BD88EC8CBD302C95BD34F92E3DC48D98BD00BA32BBA04FAC3B0406A53DFA83C1BD44BFAFBD3CA694BDD62EB33DCC0B38BDE0EED73DA024393D40AA813C00ED73BA086DCABC407A803C30D3E9BC003E66BAC0A7823C983EC8BD7A2D86BDD8B7CE3D86C1CFBD200F13BCC03EFD3D10F4383DC0F0673B26DADDBD2CA27D3D0858B6BDA85611BDCCC82BBD38A497BC8036B33A9626D33D80AB7F3C204CE53D30999C3DC6D8A1BD54A2653D24F7B4BD9CFF58BD4097163DF00E293DF20EC03D28D224BD00D451397ACB833D5A93F7BD4215B93D30B1D3BD00D0E13AE018AEBC0AD486BDD857873CF2B0D33DE8AA15BD56FC97BD845B3DBDE6BBFDBD1C1D673D20E575BDD0D6AABD627B93BD5230933D2492873D507CC43DD8B6393DC4FC2ABDD4130FBD9842173DDE70D23D74350B3D1C4072BDFCAD70BD420AF2BDB03BDD3CA8A98FBD503EE4BDFA7AE03DD03FA6BDD0FB68BC48AF123DE07D823BFA41ACBD2CEECEBD980DCC3D30BFA63C4662D43DA8A42BBDF8CF163D182AEABC6027B6BB52EA9BBDAC282D3D80E0213D40FD28BBC04CE6BC58CE9DBD",
      torch_tensor_4_1_3_3_torch.float32: "0x04000000568D23BB281B373E64778CBE56337BBE4E7703BEE60FB73DAB69D8BBDF51873E9654F2BC66A4B43D904FCEBD4B3086BDD00BA3BE180F62BE9BB40CBEAB4E4A3CEBF0063ECBCE4C3E666767BE53A314BECBF4F73D34B88D3E307E8CBD7B6C7F3EAB115CBDB678103DDC889A3E8A529EBEDEE156BED6D3ACBD3E0D05BEC674933ECE3E5DBE80201DBE23786EBEFAD69FBE",
      torch_tensor_4_torch.float32: "0x04000000064047BE6AB4923E284F183E566F253E"
    }
  }
#-}
