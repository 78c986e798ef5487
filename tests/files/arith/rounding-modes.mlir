// test: run
// Each line is the bits of a result rounded downward, upward, toward zero and to the nearest with ties away.

func.func @add(%x: f32, %y: f32) attributes {no_inline} {
  %down = arith.addf %x, %y downward : f32
  %up = arith.addf %x, %y upward : f32
  %in = arith.addf %x, %y toward_zero : f32
  %away = arith.addf %x, %y to_nearest_away : f32
  %all = vector.from_elements %down, %up, %in, %away : vector<4xf32>
  %bits = arith.bitcast %all : vector<4xf32> to vector<4xi32>
  vector.print %bits : vector<4xi32>
  return
}

func.func @subtract(%x: f64, %y: f64) attributes {no_inline} {
  %down = arith.subf %x, %y downward : f64
  %up = arith.subf %x, %y upward : f64
  %in = arith.subf %x, %y toward_zero : f64
  %away = arith.subf %x, %y to_nearest_away : f64
  %all = vector.from_elements %down, %up, %in, %away : vector<4xf64>
  %bits = arith.bitcast %all : vector<4xf64> to vector<4xi64>
  vector.print %bits : vector<4xi64>
  return
}

func.func @multiply(%x: f64, %y: f64) attributes {no_inline} {
  %down = arith.mulf %x, %y downward : f64
  %up = arith.mulf %x, %y upward : f64
  %in = arith.mulf %x, %y toward_zero : f64
  %away = arith.mulf %x, %y to_nearest_away : f64
  %all = vector.from_elements %down, %up, %in, %away : vector<4xf64>
  %bits = arith.bitcast %all : vector<4xf64> to vector<4xi64>
  vector.print %bits : vector<4xi64>
  return
}

func.func @divide(%x: f64, %y: f64) attributes {no_inline} {
  %down = arith.divf %x, %y downward : f64
  %up = arith.divf %x, %y upward : f64
  %in = arith.divf %x, %y toward_zero : f64
  %away = arith.divf %x, %y to_nearest_away : f64
  %all = vector.from_elements %down, %up, %in, %away : vector<4xf64>
  %bits = arith.bitcast %all : vector<4xf64> to vector<4xi64>
  vector.print %bits : vector<4xi64>
  return
}

func.func @main() {
  %one = arith.constant 1.0 : f32
  %half_ulp = arith.constant 0x33800000 : f32
  // output: ( 1065353216, 1065353217, 1065353216, 1065353217 )
  call @add(%one, %half_ulp) : (f32, f32) -> ()
  %two = arith.constant 2.0 : f64
  // output: ( -9223372036854775808, 0, 0, 0 )
  call @subtract(%two, %two) : (f64, f64) -> ()
  %largest = arith.constant 0x7FEFFFFFFFFFFFFF : f64
  // output: ( 9218868437227405311, 9218868437227405312, 9218868437227405311, 9218868437227405312 )
  call @multiply(%largest, %two) : (f64, f64) -> ()
  %five_smallest = arith.constant 0x0000000000000005 : f64
  // output: ( 0, 1, 0, 0 )
  call @multiply(%five_smallest, %five_smallest) : (f64, f64) -> ()
  // output: ( 2, 3, 2, 3 )
  call @divide(%five_smallest, %two) : (f64, f64) -> ()
  return
}
// This file is not valid in MLIR 22.
