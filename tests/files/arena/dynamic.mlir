// test: build --arena -c
func.func @read(%at: index) -> f32 {
  %size = arith.addi %at, %at : index
  // expected-error @+1 {{the memref<?xf32> for this op cannot be placed in an arena: its size is dynamic}}
  %buffer = memref.alloc(%size) : memref<?xf32>
  %y = memref.load %buffer[%at] : memref<?xf32>
  return %y : f32
}
