// test: run
// test: run -O3
// LLVM sees a placeholder for large contents, and must not fold, split or merge it.
memref.global "private" @read : memref<32768xf32> = dense<1.5>
memref.global "private" @written : memref<32768xf32> = dense<2.5>
memref.global "private" constant @fixed : memref<32768xf32> = dense<3.5>
memref.global "private" constant @copied : memref<32768xf32> = dense<4.5>

func.func @main() {
  %first = arith.constant 0 : index
  %far = arith.constant 900 : index
  %read = memref.get_global @read : memref<32768xf32>
  %a = memref.load %read[%first] : memref<32768xf32>
  vector.print %a : f32 // output: 1.5
  %b = memref.load %read[%far] : memref<32768xf32>
  vector.print %b : f32 // output: 1.5

  // This store looks as if it changed nothing, since the placeholder has a zero there.
  %written = memref.get_global @written : memref<32768xf32>
  %zero = arith.constant 0.0 : f32
  %c = memref.load %written[%far] : memref<32768xf32>
  vector.print %c : f32 // output: 2.5
  memref.store %zero, %written[%far] : memref<32768xf32>
  vector.print %zero : f32 // output: 0
  %d = memref.load %written[%far] : memref<32768xf32>
  vector.print %d : f32 // output: 0

  %fixed = memref.get_global @fixed : memref<32768xf32>
  %e = memref.load %fixed[%far] : memref<32768xf32>
  vector.print %e : f32 // output: 3.5
  %copied = memref.get_global @copied : memref<32768xf32>
  %copy = memref.alloca() : memref<32768xf32>
  memref.copy %copied, %copy : memref<32768xf32> to memref<32768xf32>
  %f = memref.load %copy[%far] : memref<32768xf32>
  vector.print %f : f32 // output: 4.5
  return
}
