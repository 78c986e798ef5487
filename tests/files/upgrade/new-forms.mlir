// test: opt
// Custom forms of releases after 22 are printed as 22 has them.
// CHECK: dense<0.0> {alignment = 64 : i64}
memref.global "private" @zeros : memref<4xf32> = dense<0.0> alignment = 64

func.func @f(%v: vector<8xf32>, %byte: i8, %half: f16, %m: memref<f32>) {
  // CHECK: vector.extract_strided_slice %arg0 {offsets = [1], sizes = [4], strides = [1]}
  %0 = vector.extract_strided_slice %v offsets = [1], sizes = [4], strides = [1] : vector<8xf32> to vector<4xf32>
  // CHECK: {offsets = [2], strides = [1]}
  %1 = vector.insert_strided_slice %0, %v offsets = [2], strides = [1] : vector<4xf32> into vector<8xf32>
  // CHECK: arith.extui %arg1 : i8 to i32
  %2 = arith.extui %byte nneg : i8 to i32
  // CHECK: arith.uitofp %arg1 : i8 to f32
  %3 = "arith.uitofp"(%byte) <{nneg}> : (i8) -> f32
  // CHECK: arith.index_castui %arg1 : i8 to index
  %4 = arith.index_castui %byte exact nneg : i8 to index
  // CHECK: arith.extf %arg2 : f16 to f32
  // CHECK: f32 to bf16
  %5 = arith.convertf %half : f16 to bf16
  // CHECK: memref.load %arg3[] {alignment = 8 : i64}
  %6 = memref.load %m[] alignment(8) : memref<f32>
  return
}
