// test: run
// output: 2
// Ten thousand calls deep, each with one tensor of 1 KiB. The source asks for no stack memory.
func.func @depth(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> f32 {
    scf.yield %x : f32
  } else {
    %t = tensor.splat %x : tensor<256xf32>
    %m = arith.subi %n, %c1 : index
    %below = func.call @depth(%m, %x) : (index, f32) -> f32
    %c256 = arith.constant 256 : index
    %at = arith.remui %n, %c256 : index
    %u = tensor.insert %below into %t[%c0] : tensor<256xf32>
    %e = tensor.extract %u[%at] : tensor<256xf32>
    %s = arith.maximumf %e, %below : f32
    scf.yield %s : f32
  }
  return %r : f32
}
func.func @main() {
  %n = arith.constant 10000 : index
  %x = arith.constant 2.0 : f32
  %r = call @depth(%n, %x) : (index, f32) -> f32
  vector.print %r : f32
  return
}
