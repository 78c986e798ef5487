// Each kind of builtin attribute, type and location, and uses that come before their definitions.
module @all attributes {
  t.numbers = [true, false, -3 : i4, 200 : ui8, -100 : si8, 1 : ui1, -5 : index, 0x8000000000000000 : i64,
               18446744073709551615 : ui64, -2 : i128, 1267650600228229401496703205376 : i200, -1 : i65,
               1.5 : f16, -2.5 : bf16, 0x7FC00001 : f32, -0.0 : f64, 1.25 : f80, -3.0 : f128, 1.5 : f8E4M3FN],
  t.text = ["a\00\"b\FF", "typed" : i32, @f, @a::@"b c", unit, {"a key" = {}}, i7],
  t.arrays = [array<i1: true, false>, array<i8: -1>, array<i16>, array<i32: -7, 7>, array<f32: 1.5>, array<f64: -2.0>],
  t.dense = [dense<[true, false, false]> : tensor<3xi1>, dense<true> : vector<20xi1>, dense<[-1, 2]> : tensor<2xi4>,
             dense<1.0> : tensor<9x9xf32>, dense<> : tensor<0xi32>, dense<(1.0, 2.0)> : tensor<complex<f32>>,
             dense<[3, -4]> : vector<2xindex>, dense_resource<weights> : tensor<2xi32>,
             sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, sparse<[[1, 1]], 2.0> : tensor<2x2xf32>],
  t.types = [none, tuple<i1, tuple<>>, (i32) -> (() -> ()), tensor<?x3xf32, "e">, tensor<*xi8>, vector<2x[4]xf16>,
             memref<f32>, memref<?x4xf32, strided<[?, 1], offset: ?>, 3>, memref<*xf32>, memref<*xf32, 2>]
} {
  func.func @f(%c: i1, %m: memref<?xf32>) -> (index, index) {
    cf.br ^define loc("a.py":1:2 to :9)
  ^use(%again: index loc("x")):
    %view = memref.subview %m[%again] [1] [1] : memref<?xf32> to memref<1xf32, strided<[1], offset: ?>> loc("a.py":3)
    return %later, %again : index, index loc(callsite("g"("a.py":4:1) at fused<"why">["b.py":5:6 to 7:8, unknown]))
  ^define:
    %later = scf.if %c -> index {
      %one = arith.constant 1 : index
      scf.yield %one : index
    } else {
      %two = arith.constant 2 : index
      scf.yield %two : index
    } loc(fused["a.py":8:1, "a.py":9:1])
    cf.cond_br %c, ^use(%later : index), ^define
  }
}
{-# dialect_resources: {builtin: {weights: "0x400000000100000002000000"}} #-}
