// A caller that frees all results between calls does not make each call fault their pages in.
// test: run results-keep-their-pages.c
// output: kept
func.func @filled(%length: index, %value: f32) -> tensor<?xf32> attributes {llvm.emit_c_interface} {
  %filled = tensor.splat %value[%length] : tensor<?xf32>
  return %filled : tensor<?xf32>
}
