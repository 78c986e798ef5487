// A little of each thing that differs between targets or uses the runtime.
func.func @refuse(%code: i32) {
  eh.raise %code, "refused"
  return
}

func.func @nested() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %value = arith.constant 42 : index
  %inner = memref.alloc() : memref<2xindex>
  %outer = memref.alloc() : memref<2xmemref<2xindex>>
  memref.store %inner, %outer[%one] : memref<2xmemref<2xindex>>
  %same = memref.load %outer[%one] : memref<2xmemref<2xindex>>
  memref.store %value, %same[%zero] : memref<2xindex>
  %read = memref.load %inner[%zero] : memref<2xindex>
  vector.print %read : index
  memref.dealloc %inner : memref<2xindex>
  memref.dealloc %outer : memref<2xmemref<2xindex>>
  return
}

func.func @numbers(%x: f32) {
  %half = arith.truncf %x : f32 to f16
  %brain = arith.truncf %x : f32 to bf16
  %half2 = arith.mulf %half, %half : f16
  %brain2 = arith.mulf %brain, %brain : bf16
  vector.print %half2 : f16
  vector.print %brain2 : bf16
  %scale = arith.constant 1.0e30 : f32
  %large = arith.mulf %x, %scale : f32
  %wide = arith.fptosi %large : f32 to i128
  %three = arith.constant 3 : i128
  %third = arith.divsi %wide, %three : i128
  %back = arith.sitofp %third : i128 to f64
  vector.print %back : f64
  return
}

func.func @product(%x: f32) {
  %zero = arith.constant 0.0 : f32
  %last = arith.constant 199 : index
  %empty = tensor.empty() : tensor<200x200xf32>
  %a = linalg.fill ins(%x : f32) outs(%empty : tensor<200x200xf32>) -> tensor<200x200xf32>
  %c = linalg.fill ins(%zero : f32) outs(%empty : tensor<200x200xf32>) -> tensor<200x200xf32>
  %d = linalg.matmul ins(%a, %a : tensor<200x200xf32>, tensor<200x200xf32>) outs(%c : tensor<200x200xf32>) -> tensor<200x200xf32>
  %corner = tensor.extract %d[%last, %last] : tensor<200x200xf32>
  %token, %future = async.execute -> !async.value<f32> {
    async.yield %corner : f32
  }
  %awaited = async.await %future : !async.value<f32>
  vector.print %awaited : f32
  return
}

func.func @main(%x: f32, %rows: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %code = arith.constant -7 : i32
  func.call @nested() : () -> ()
  func.call @numbers(%x) : (f32) -> ()
  func.call @product(%x) : (f32) -> ()
  eh.invoke @refuse(%code) label ^done ^failed : (i32) -> ()
^failed(%error: !eh.error):
  %caught = eh.code %error : i32
  vector.print %caught : i32
  cf.br ^done
^done:
  %weights = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %sum = arith.addf %rows, %weights : tensor<2x3xf32>
  return %sum : tensor<2x3xf32>
}
