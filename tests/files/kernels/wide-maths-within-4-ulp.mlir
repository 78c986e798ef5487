// test: run -O2
// test: run -O2 --cpu native
// Each f64 function, as a linalg op computes it, against the C library: on numbers spread over all bit patterns,
// near zero, over the range of exp, and on the special values.
!row = memref<?xf64>

memref.global "private" constant @specials : memref<9xf64> = dense<[
  0.0, -0.0, 1.0, -1.0, 0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8000000000000, 0x0000000000000001, 0x7FEFFFFFFFFFFFFF]>

func.func private @count_far(%got: f64, %want: f64, %so_far: i64) -> i64 {
  %a = arith.bitcast %got : f64 to i64
  %b = arith.bitcast %want : f64 to i64
  %difference = arith.subi %a, %b : i64
  %ulps = math.absi %difference : i64
  %bound = arith.constant 4 : i64
  %is_far = arith.cmpi ugt, %ulps, %bound : i64
  %got_nan = math.isnan %got : f64
  %want_nan = math.isnan %want : f64
  %lost_nan = arith.xori %got_nan, %want_nan : i1
  %is_wrong = arith.select %want_nan, %lost_nan, %is_far : i1
  %one = arith.extui %is_wrong : i1 to i64
  %count = arith.addi %so_far, %one : i64
  return %count : i64
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %count = arith.constant 900003 : index
  %none = arith.constant 0 : i64
  %stir = arith.constant 0x1E3779B97F4A7C15 : i64
  %to_two = arith.constant 2.2e-19 : f64
  %to_overflow = arith.constant 8.2e-17 : f64
  %xs = memref.alloc(%count) : !row
  %out = memref.alloc(%count) : !row
  scf.for %i = %c0 to %count step %c3 {
    %n = arith.index_cast %i : index to i64
    %bits = arith.muli %n, %stir : i64
    %anywhere = arith.bitcast %bits : i64 to f64
    %whole = arith.sitofp %bits : i64 to f64
    %near = arith.mulf %whole, %to_two : f64
    %wide = arith.mulf %whole, %to_overflow : f64
    %j = arith.addi %i, %c1 : index
    %k = arith.addi %i, %c2 : index
    memref.store %anywhere, %xs[%i] : !row
    memref.store %near, %xs[%j] : !row
    memref.store %wide, %xs[%k] : !row
  }
  %specials = memref.get_global @specials : memref<9xf64>
  %first = memref.subview %xs[0] [9] [1] : !row to memref<9xf64, strided<[1]>>
  memref.copy %specials, %first : memref<9xf64> to memref<9xf64, strided<[1]>>

  linalg.exp ins(%xs : !row) outs(%out : !row)
  %wrong_exp = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %none) -> i64 {
    %x = memref.load %xs[%i] : !row
    %got = memref.load %out[%i] : !row
    %want = math.exp %x : f64
    %next = func.call @count_far(%got, %want, %so_far) : (f64, f64, i64) -> i64
    scf.yield %next : i64
  }
  // output: 0
  vector.print %wrong_exp : i64

  linalg.log ins(%xs : !row) outs(%out : !row)
  %wrong_log = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %none) -> i64 {
    %x = memref.load %xs[%i] : !row
    %got = memref.load %out[%i] : !row
    %want = math.log %x : f64
    %next = func.call @count_far(%got, %want, %so_far) : (f64, f64, i64) -> i64
    scf.yield %next : i64
  }
  // output: 0
  vector.print %wrong_log : i64

  linalg.tanh ins(%xs : !row) outs(%out : !row)
  %wrong_tanh = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %none) -> i64 {
    %x = memref.load %xs[%i] : !row
    %got = memref.load %out[%i] : !row
    %want = math.tanh %x : f64
    %next = func.call @count_far(%got, %want, %so_far) : (f64, f64, i64) -> i64
    scf.yield %next : i64
  }
  // output: 0
  vector.print %wrong_tanh : i64
  memref.dealloc %xs : !row
  memref.dealloc %out : !row
  return
}
