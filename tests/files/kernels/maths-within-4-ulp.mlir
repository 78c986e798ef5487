// test: run -O2
// test: run -O2 --features=-fma
// test: run -O2 --cpu native
// Each function, as a linalg op computes it, against the C library in f64: on a million floats spread over
// all bit patterns, a million near zero, and the special values. NaN, infinities and signed zeros must match.
!row = memref<?xf32>
!fast = (!row, !row, !row) -> ()
!exact = (f64, f64) -> f64

memref.global "private" constant @specials : memref<12xf32> = dense<[
  0.0, -0.0, 1.0, -1.0, 0x7F800000, 0xFF800000, 0x7FC00000, 0x00000001, 0x7F7FFFFF, 2.0, -3.0, 0.5]>

func.func private @fast_exp(%xs: !row, %ys: !row, %out: !row) {
  linalg.map ins(%xs, %ys : !row, !row) outs(%out : !row) (%x: f32, %y: f32, %old: f32) {
    %r = math.exp %x : f32
    linalg.yield %r : f32
  }
  return
}
func.func private @exact_exp(%x: f64, %y: f64) -> f64 {
  %r = math.exp %x : f64
  return %r : f64
}

func.func private @fast_log(%xs: !row, %ys: !row, %out: !row) {
  linalg.map ins(%xs, %ys : !row, !row) outs(%out : !row) (%x: f32, %y: f32, %old: f32) {
    %r = math.log %x : f32
    linalg.yield %r : f32
  }
  return
}
func.func private @exact_log(%x: f64, %y: f64) -> f64 {
  %r = math.log %x : f64
  return %r : f64
}

func.func private @fast_tanh(%xs: !row, %ys: !row, %out: !row) {
  linalg.map ins(%xs, %ys : !row, !row) outs(%out : !row) (%x: f32, %y: f32, %old: f32) {
    %r = math.tanh %x : f32
    linalg.yield %r : f32
  }
  return
}
func.func private @exact_tanh(%x: f64, %y: f64) -> f64 {
  %r = math.tanh %x : f64
  return %r : f64
}

func.func private @fast_erf(%xs: !row, %ys: !row, %out: !row) {
  linalg.map ins(%xs, %ys : !row, !row) outs(%out : !row) (%x: f32, %y: f32, %old: f32) {
    %r = math.erf %x : f32
    linalg.yield %r : f32
  }
  return
}
func.func private @exact_erf(%x: f64, %y: f64) -> f64 {
  %r = math.erf %x : f64
  return %r : f64
}

func.func private @fast_sin(%xs: !row, %ys: !row, %out: !row) {
  linalg.map ins(%xs, %ys : !row, !row) outs(%out : !row) (%x: f32, %y: f32, %old: f32) {
    %r = math.sin %x : f32
    linalg.yield %r : f32
  }
  return
}
func.func private @exact_sin(%x: f64, %y: f64) -> f64 {
  %r = math.sin %x : f64
  return %r : f64
}

func.func private @fast_cos(%xs: !row, %ys: !row, %out: !row) {
  linalg.map ins(%xs, %ys : !row, !row) outs(%out : !row) (%x: f32, %y: f32, %old: f32) {
    %r = math.cos %x : f32
    linalg.yield %r : f32
  }
  return
}
func.func private @exact_cos(%x: f64, %y: f64) -> f64 {
  %r = math.cos %x : f64
  return %r : f64
}

func.func private @fast_rsqrt(%xs: !row, %ys: !row, %out: !row) {
  linalg.map ins(%xs, %ys : !row, !row) outs(%out : !row) (%x: f32, %y: f32, %old: f32) {
    %r = math.rsqrt %x : f32
    linalg.yield %r : f32
  }
  return
}
func.func private @exact_rsqrt(%x: f64, %y: f64) -> f64 {
  %r = math.rsqrt %x : f64
  return %r : f64
}

func.func private @fast_powf(%xs: !row, %ys: !row, %out: !row) {
  linalg.map ins(%xs, %ys : !row, !row) outs(%out : !row) (%x: f32, %y: f32, %old: f32) {
    %r = math.powf %x, %y : f32
    linalg.yield %r : f32
  }
  return
}
func.func private @exact_powf(%x: f64, %y: f64) -> f64 {
  %r = math.powf %x, %y : f64
  return %r : f64
}

// Floats in order, as integers one ulp apart; zeros of different signs are far apart.
func.func private @ordinal(%x: f32) -> i64 {
  %bits = arith.bitcast %x : f32 to i32
  %wide = arith.extsi %bits : i32 to i64
  return %wide : i64
}

func.func private @distance(%got: f32, %want: f32) -> i64 {
  %zero = arith.constant 0 : i64
  %far = arith.constant 1000000 : i64
  %a = call @ordinal(%got) : (f32) -> i64
  %b = call @ordinal(%want) : (f32) -> i64
  %difference = arith.subi %a, %b : i64
  %ulps = math.absi %difference : i64
  %got_nan = math.isnan %got : f32
  %want_nan = math.isnan %want : f32
  %of_nan = arith.select %got_nan, %zero, %far : i64
  %of_number = arith.select %got_nan, %far, %ulps : i64
  %result = arith.select %want_nan, %of_nan, %of_number : i64
  return %result : i64
}

func.func private @report(%fast: !fast, %exact: !exact, %xs: !row, %ys: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %bound = arith.constant 4 : i64
  %count = memref.dim %xs, %c0 : !row
  %out = memref.alloc(%count) : !row
  func.call_indirect %fast(%xs, %ys, %out) : !fast
  %worst = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %zero) -> i64 {
    %x = memref.load %xs[%i] : !row
    %y = memref.load %ys[%i] : !row
    %got = memref.load %out[%i] : !row
    %wide_x = arith.extf %x : f32 to f64
    %wide_y = arith.extf %y : f32 to f64
    %wide = func.call_indirect %exact(%wide_x, %wide_y) : !exact
    %want = arith.truncf %wide : f64 to f32
    %ulps = func.call @distance(%got, %want) : (f32, f32) -> i64
    %next = arith.maxsi %so_far, %ulps : i64
    scf.yield %next : i64
  }
  %excess = arith.maxsi %worst, %bound : i64
  vector.print %excess : i64
  memref.dealloc %out : !row
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  %c144 = arith.constant 144 : index
  %half = arith.constant 1000003 : index
  %count = arith.addi %half, %half : index
  %xs = memref.alloc(%count) : !row
  %ys = memref.alloc(%count) : !row
  %stride = arith.constant 4295 : i32
  %stir = arith.constant -1640531535 : i32
  %to_twelve = arith.constant 5.587935e-9 : f32
  scf.for %i = %c0 to %half step %c1 {
    %n = arith.index_cast %i : index to i32
    %bits = arith.muli %n, %stride : i32
    %anywhere = arith.bitcast %bits : i32 to f32
    %whole = arith.sitofp %bits : i32 to f32
    %near = arith.mulf %whole, %to_twelve : f32
    %stirred = arith.muli %n, %stir : i32
    %random = arith.sitofp %stirred : i32 to f32
    %power = arith.mulf %random, %to_twelve : f32
    %whole_power = math.floor %power : f32
    %j = arith.addi %i, %half : index
    memref.store %anywhere, %xs[%i] : !row
    memref.store %power, %ys[%i] : !row
    memref.store %near, %xs[%j] : !row
    memref.store %whole_power, %ys[%j] : !row
  }
  %specials = memref.get_global @specials : memref<12xf32>
  scf.for %i = %c0 to %c144 step %c1 {
    %row = arith.divui %i, %c12 : index
    %column = arith.remui %i, %c12 : index
    %x = memref.load %specials[%row] : memref<12xf32>
    %y = memref.load %specials[%column] : memref<12xf32>
    memref.store %x, %xs[%i] : !row
    memref.store %y, %ys[%i] : !row
  }
  %fast_exp = func.constant @fast_exp : !fast
  %exact_exp = func.constant @exact_exp : !exact
  call @report(%fast_exp, %exact_exp, %xs, %ys) : (!fast, !exact, !row, !row) -> ()
  %fast_log = func.constant @fast_log : !fast
  %exact_log = func.constant @exact_log : !exact
  call @report(%fast_log, %exact_log, %xs, %ys) : (!fast, !exact, !row, !row) -> ()
  %fast_tanh = func.constant @fast_tanh : !fast
  %exact_tanh = func.constant @exact_tanh : !exact
  call @report(%fast_tanh, %exact_tanh, %xs, %ys) : (!fast, !exact, !row, !row) -> ()
  %fast_erf = func.constant @fast_erf : !fast
  %exact_erf = func.constant @exact_erf : !exact
  call @report(%fast_erf, %exact_erf, %xs, %ys) : (!fast, !exact, !row, !row) -> ()
  %fast_sin = func.constant @fast_sin : !fast
  %exact_sin = func.constant @exact_sin : !exact
  call @report(%fast_sin, %exact_sin, %xs, %ys) : (!fast, !exact, !row, !row) -> ()
  %fast_cos = func.constant @fast_cos : !fast
  %exact_cos = func.constant @exact_cos : !exact
  call @report(%fast_cos, %exact_cos, %xs, %ys) : (!fast, !exact, !row, !row) -> ()
  %fast_rsqrt = func.constant @fast_rsqrt : !fast
  %exact_rsqrt = func.constant @exact_rsqrt : !exact
  call @report(%fast_rsqrt, %exact_rsqrt, %xs, %ys) : (!fast, !exact, !row, !row) -> ()
  %fast_powf = func.constant @fast_powf : !fast
  %exact_powf = func.constant @exact_powf : !exact
  call @report(%fast_powf, %exact_powf, %xs, %ys) : (!fast, !exact, !row, !row) -> ()
  memref.dealloc %xs : !row
  memref.dealloc %ys : !row
  return
}

// The larger of 4 and the worst error of each function:
// output: 4
// output: 4
// output: 4
// output: 4
// output: 4
// output: 4
// output: 4
// output: 4
