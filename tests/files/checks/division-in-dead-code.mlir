// What is known of the divisor contradicts itself.
// test: run
// output: 0.000000
func.func @main() -> f32 {
  %t = arith.constant dense<1.0> : tensor<16xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %z = arith.constant 0.0 : f32
  %r = scf.for %j = %c0 to %c1 step %c1 iter_args(%s = %z) -> f32 {
    %later = arith.cmpi sgt, %j, %c0 : index
    %y = scf.if %later -> f32 {
      %i = arith.divui %c8, %j : index
      %x = tensor.extract %t[%i] : tensor<16xf32>
      scf.yield %x : f32
    } else { scf.yield %s : f32 }
    scf.yield %y : f32
  }
  return %r : f32
}
