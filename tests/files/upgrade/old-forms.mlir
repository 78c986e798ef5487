// test: opt
// Names and custom forms of releases before 22 are printed as 22 has them.
func.func @buffers(%t: tensor<4xf32>, %m: memref<?xf32>, %n: memref<4xf32>) {
  // CHECK: bufferization.to_buffer %arg0 : tensor<4xf32> to memref<4xf32>
  %0 = bufferization.to_memref %t : memref<4xf32>
  // CHECK: bufferization.to_buffer %arg0 read_only : tensor<4xf32> to memref<4xf32>
  %1 = bufferization.to_memref %t read_only : tensor<4xf32> to memref<4xf32>
  // CHECK: bufferization.to_tensor %arg1 restrict : memref<?xf32> to tensor<?xf32>
  %2 = bufferization.to_tensor %m restrict : memref<?xf32>
  // CHECK: bufferization.materialize_in_destination %arg0 in writable %arg2
  memref.tensor_store %t, %n : memref<4xf32>
  // CHECK: = memref.assume_alignment %arg2, 16
  "memref.assume_alignment"(%n) <{alignment = 16 : i32}> : (memref<4xf32>) -> ()
  return
}

func.func @shapes(%t: tensor<8xf32>, %m: memref<?xf32>, %tiles: tensor<2x4xf32>) {
  // CHECK: tensor.expand_shape %arg0{{.*}} output_shape[2, 4]
  %0 = tensor.expand_shape %t [[0, 1]] : tensor<8xf32> into tensor<2x4xf32>
  // CHECK: memref.dim
  // CHECK: arith.divsi
  // CHECK: memref.expand_shape %arg1{{.*}} output_shape[%
  %1 = memref.expand_shape %m [[0, 1]] : memref<?xf32> into memref<?x4xf32>
  // CHECK: linalg.pack %arg0
  %2 = tensor.pack %t inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<8xf32> -> tensor<2x4xf32>
  // CHECK: linalg.unpack %arg2
  %3 = tensor.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> tensor<8xf32>
  return
}

func.func @extremes(%x: f32, %v: vector<4xf32>, %m: memref<f32>) {
  // CHECK: arith.maximumf
  %0 = arith.maxf %x, %x : f32
  // CHECK: arith.minimumf
  %1 = arith.minf %x, %x : f32
  // CHECK: <maxnumf>
  %2 = vector.reduction <maxf>, %v : vector<4xf32> into f32
  // CHECK: <minnumf>
  %3 = vector.reduction <minf>, %v : vector<4xf32> into f32
  // CHECK: memref.atomic_rmw maximumf
  %4 = memref.atomic_rmw maxf %x, %m[] : (f32, memref<f32>) -> f32
  return
}

func.func @vectors(%m: vector<2x4xf32>, %v: vector<4xf32>) {
  // CHECK: vector.extract %arg0[1] : vector<4xf32> from vector<2x4xf32>
  %0 = vector.extract %m[1] : vector<2x4xf32>
  // CHECK: vector.interleave %arg1, %arg1 : vector<4xf32> -> vector<8xf32>
  %1 = vector.interleave %v, %v : vector<4xf32>
  return
}

// CHECK: llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
llvm.mlir.global_ctors {ctors = [@start], priorities = [0 : i32]}
llvm.func @start() {
  // CHECK: llvm.mlir.zero : !llvm.ptr
  %0 = llvm.mlir.null : !llvm.ptr<f32>
  // CHECK: !llvm.ptr -> f32
  %1 = llvm.load %0 : !llvm.ptr<f32>
  // CHECK: f32, !llvm.ptr
  llvm.store %1, %0 : !llvm.ptr<f32>
  // CHECK: -> !llvm.ptr, f32
  %2 = llvm.getelementptr %0[1] : (!llvm.ptr<f32>) -> !llvm.ptr<f32>
  // CHECK: vector<8x!llvm.ptr>
  %3 = llvm.mlir.undef : !llvm.vec<8 x !llvm.ptr<i32>>
  // CHECK: vararg(!llvm.func<i32 (!llvm.ptr, ...)>)
  %4 = llvm.call @printf(%0) : (!llvm.ptr<i8>) -> i32
  // CHECK: llvm.call @start()
  "llvm.call"() <{callee = @start}> : () -> ()
  llvm.return
}
llvm.func @printf(!llvm.ptr<i8>, ...) -> i32

// CHECK: "CPU" = #dlti.target_device_spec
module attributes {dlti.target_system_spec = #dlti.target_system_spec<"CPU": #dlti.target_device_spec<#dlti.dl_entry<"threads", 4 : i32>>>} {
}
