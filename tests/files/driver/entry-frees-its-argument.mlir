// test: run --input 3
// output: 3.000000
func.func @main(%cell: memref<f32>) -> f32 {
  %held = memref.load %cell[] : memref<f32>
  memref.dealloc %cell : memref<f32>
  return %held : f32
}
