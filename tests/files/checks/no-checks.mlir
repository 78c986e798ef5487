// test: build --no-checks --emit llvm-ir
// CHECK-NOT: __mlirc_error
// CHECK-NOT: __mlirc_require_dense
func.func @at(%t: tensor<?xf32>, %i: index) -> f32 {
  %x = tensor.extract %t[%i] : tensor<?xf32>
  return %x : f32
}
