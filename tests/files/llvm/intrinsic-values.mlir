// Each intrinsic on numbers and vectors.
// test: run
func.func @main() {
  %h = arith.constant 0.5 : f32
  %x = arith.constant -2.5 : f32
  %y = arith.constant 4.0 : f32
  %two = arith.constant 2 : i32
  %a = arith.constant -100 : i8
  %b = arith.constant 100 : i8
  %c = arith.constant 3 : i8
  %w = arith.constant 258 : i16
  %1 = "llvm.intr.acos"(%h) : (f32) -> f32
  vector.print %1 : f32 // output: 1.0472
  %2 = "llvm.intr.asin"(%h) : (f32) -> f32
  vector.print %2 : f32 // output: 0.523599
  %3 = "llvm.intr.atan"(%h) : (f32) -> f32
  vector.print %3 : f32 // output: 0.463648
  %4 = "llvm.intr.cos"(%h) : (f32) -> f32
  vector.print %4 : f32 // output: 0.877583
  %5 = "llvm.intr.cosh"(%h) : (f32) -> f32
  vector.print %5 : f32 // output: 1.12763
  %6 = "llvm.intr.exp"(%h) : (f32) -> f32
  vector.print %6 : f32 // output: 1.64872
  %7 = "llvm.intr.log"(%h) : (f32) -> f32
  vector.print %7 : f32 // output: -0.693147
  %8 = "llvm.intr.log10"(%h) : (f32) -> f32
  vector.print %8 : f32 // output: -0.30103
  %9 = "llvm.intr.log2"(%h) : (f32) -> f32
  vector.print %9 : f32 // output: -1
  %10 = "llvm.intr.sin"(%h) : (f32) -> f32
  vector.print %10 : f32 // output: 0.479426
  %11 = "llvm.intr.sinh"(%h) : (f32) -> f32
  vector.print %11 : f32 // output: 0.521095
  %12 = "llvm.intr.tan"(%h) : (f32) -> f32
  vector.print %12 : f32 // output: 0.546302
  %13 = "llvm.intr.tanh"(%h) : (f32) -> f32
  vector.print %13 : f32 // output: 0.462117
  %14 = "llvm.intr.exp2"(%y) : (f32) -> f32
  vector.print %14 : f32 // output: 16
  %15 = "llvm.intr.exp10"(%y) : (f32) -> f32
  vector.print %15 : f32 // output: 10000
  %16 = "llvm.intr.ceil"(%x) : (f32) -> f32
  vector.print %16 : f32 // output: -2
  %17 = "llvm.intr.floor"(%x) : (f32) -> f32
  vector.print %17 : f32 // output: -3
  %18 = "llvm.intr.trunc"(%x) : (f32) -> f32
  vector.print %18 : f32 // output: -2
  %19 = "llvm.intr.round"(%x) : (f32) -> f32
  vector.print %19 : f32 // output: -3
  %20 = "llvm.intr.roundeven"(%x) : (f32) -> f32
  vector.print %20 : f32 // output: -2
  %21 = "llvm.intr.rint"(%x) : (f32) -> f32
  vector.print %21 : f32 // output: -2
  %22 = "llvm.intr.nearbyint"(%x) : (f32) -> f32
  vector.print %22 : f32 // output: -2
  %23 = "llvm.intr.fabs"(%x) : (f32) -> f32
  vector.print %23 : f32 // output: 2.5
  %24 = "llvm.intr.atan2"(%h, %y) : (f32, f32) -> f32
  vector.print %24 : f32 // output: 0.124355
  %25 = "llvm.intr.copysign"(%y, %x) : (f32, f32) -> f32
  vector.print %25 : f32 // output: -4
  %26 = "llvm.intr.pow"(%y, %h) : (f32, f32) -> f32
  vector.print %26 : f32 // output: 2
  %27 = "llvm.intr.powi"(%x, %two) : (f32, i32) -> f32
  vector.print %27 : f32 // output: 6.25
  %28 = "llvm.intr.ldexp"(%x, %two) : (f32, i32) -> f32
  vector.print %28 : f32 // output: -10
  %29 = "llvm.intr.maxnum"(%x, %y) : (f32, f32) -> f32
  vector.print %29 : f32 // output: 4
  %30 = "llvm.intr.minnum"(%x, %y) : (f32, f32) -> f32
  vector.print %30 : f32 // output: -2.5
  %31 = "llvm.intr.maximum"(%x, %y) : (f32, f32) -> f32
  vector.print %31 : f32 // output: 4
  %32 = "llvm.intr.minimum"(%x, %y) : (f32, f32) -> f32
  vector.print %32 : f32 // output: -2.5
  %33 = "llvm.intr.fmuladd"(%x, %y, %h) : (f32, f32, f32) -> f32
  vector.print %33 : f32 // output: -9.5
  %34 = "llvm.intr.lround"(%x) : (f32) -> i64
  vector.print %34 : i64 // output: -3
  %35 = "llvm.intr.llround"(%x) : (f32) -> i64
  vector.print %35 : i64 // output: -3
  %36 = "llvm.intr.lrint"(%x) : (f32) -> i64
  vector.print %36 : i64 // output: -2
  %37 = "llvm.intr.llrint"(%x) : (f32) -> i64
  vector.print %37 : i64 // output: -2
  %38 = "llvm.intr.frexp"(%x) : (f32) -> !llvm.struct<(f32, i32)>
  %39 = llvm.extractvalue %38[0] : !llvm.struct<(f32, i32)>
  vector.print %39 : f32 // output: -0.625
  %40 = llvm.extractvalue %38[1] : !llvm.struct<(f32, i32)>
  vector.print %40 : i32 // output: 2
  %41 = "llvm.intr.sincos"(%h) : (f32) -> !llvm.struct<(f32, f32)>
  %42 = llvm.extractvalue %41[0] : !llvm.struct<(f32, f32)>
  vector.print %42 : f32 // output: 0.479426
  %43 = llvm.extractvalue %41[1] : !llvm.struct<(f32, f32)>
  vector.print %43 : f32 // output: 0.877583
  %44 = "llvm.intr.bitreverse"(%c) : (i8) -> i8
  vector.print %44 : i8 // output: -64
  %45 = "llvm.intr.ctpop"(%b) : (i8) -> i8
  vector.print %45 : i8 // output: 3
  %46 = "llvm.intr.fshl"(%c, %b, %c) : (i8, i8, i8) -> i8
  vector.print %46 : i8 // output: 27
  %47 = "llvm.intr.fshr"(%c, %b, %c) : (i8, i8, i8) -> i8
  vector.print %47 : i8 // output: 108
  %48 = "llvm.intr.smax"(%a, %b) : (i8, i8) -> i8
  vector.print %48 : i8 // output: 100
  %49 = "llvm.intr.smin"(%a, %b) : (i8, i8) -> i8
  vector.print %49 : i8 // output: -100
  %50 = "llvm.intr.umax"(%a, %b) : (i8, i8) -> i8
  vector.print %50 : i8 // output: -100
  %51 = "llvm.intr.umin"(%a, %b) : (i8, i8) -> i8
  vector.print %51 : i8 // output: 100
  %52 = "llvm.intr.sadd.sat"(%b, %b) : (i8, i8) -> i8
  vector.print %52 : i8 // output: 127
  %53 = "llvm.intr.ssub.sat"(%a, %b) : (i8, i8) -> i8
  vector.print %53 : i8 // output: -128
  %54 = "llvm.intr.usub.sat"(%b, %a) : (i8, i8) -> i8
  vector.print %54 : i8 // output: 0
  %55 = "llvm.intr.sshl.sat"(%b, %c) : (i8, i8) -> i8
  vector.print %55 : i8 // output: 127
  %56 = "llvm.intr.ushl.sat"(%b, %c) : (i8, i8) -> i8
  vector.print %56 : i8 // output: -1
  %57 = "llvm.intr.scmp"(%a, %b) : (i8, i8) -> i8
  vector.print %57 : i8 // output: -1
  %58 = "llvm.intr.ucmp"(%a, %b) : (i8, i8) -> i8
  vector.print %58 : i8 // output: 1
  %59 = "llvm.intr.expect"(%a, %b) : (i8, i8) -> i8
  vector.print %59 : i8 // output: -100
  %60 = "llvm.intr.ssa.copy"(%c) : (i8) -> i8
  vector.print %60 : i8 // output: 3
  %61 = "llvm.intr.bswap"(%w) : (i16) -> i16
  vector.print %61 : i16 // output: 513
  %62 = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i8) -> i8
  vector.print %62 : i8 // output: 100
  %63 = "llvm.intr.ctlz"(%c) <{is_zero_poison = false}> : (i8) -> i8
  vector.print %63 : i8 // output: 6
  %64 = llvm.intr.expect.with.probability %a, %b, 0.25 : i8
  vector.print %64 : i8 // output: -100
  %65 = "llvm.intr.is.constant"(%c) : (i8) -> i1
  vector.print %65 : i1 // output: 1
  %66 = "llvm.intr.vscale"() : () -> i64
  vector.print %66 : i64 // output: 1
  %67 = "llvm.intr.sadd.with.overflow"(%b, %b) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %68 = llvm.extractvalue %67[0] : !llvm.struct<(i8, i1)>
  vector.print %68 : i8 // output: -56
  %69 = llvm.extractvalue %67[1] : !llvm.struct<(i8, i1)>
  vector.print %69 : i1 // output: 1
  %70 = "llvm.intr.ssub.with.overflow"(%a, %b) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %71 = llvm.extractvalue %70[0] : !llvm.struct<(i8, i1)>
  vector.print %71 : i8 // output: 56
  %72 = llvm.extractvalue %70[1] : !llvm.struct<(i8, i1)>
  vector.print %72 : i1 // output: 1
  %73 = "llvm.intr.usub.with.overflow"(%a, %b) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %74 = llvm.extractvalue %73[0] : !llvm.struct<(i8, i1)>
  vector.print %74 : i8 // output: 56
  %75 = llvm.extractvalue %73[1] : !llvm.struct<(i8, i1)>
  vector.print %75 : i1 // output: 0
  %76 = "llvm.intr.smul.with.overflow"(%a, %c) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %77 = llvm.extractvalue %76[0] : !llvm.struct<(i8, i1)>
  vector.print %77 : i8 // output: -44
  %78 = llvm.extractvalue %76[1] : !llvm.struct<(i8, i1)>
  vector.print %78 : i1 // output: 1
  %79 = "llvm.intr.umul.with.overflow"(%b, %c) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %80 = llvm.extractvalue %79[0] : !llvm.struct<(i8, i1)>
  vector.print %80 : i8 // output: 44
  %81 = llvm.extractvalue %79[1] : !llvm.struct<(i8, i1)>
  vector.print %81 : i1 // output: 1
  %v = arith.constant dense<[6, -3, 5, 2]> : vector<4xi32>
  %f = arith.constant dense<[1.5, -2.0, 4.0, 0.5]> : vector<4xf32>
  %pair = arith.constant dense<[8, 9]> : vector<2xi32>
  %82 = "llvm.intr.vector.reduce.add"(%v) : (vector<4xi32>) -> i32
  vector.print %82 : i32 // output: 10
  %83 = "llvm.intr.vector.reduce.mul"(%v) : (vector<4xi32>) -> i32
  vector.print %83 : i32 // output: -180
  %84 = "llvm.intr.vector.reduce.xor"(%v) : (vector<4xi32>) -> i32
  vector.print %84 : i32 // output: -4
  %85 = "llvm.intr.vector.reduce.smax"(%v) : (vector<4xi32>) -> i32
  vector.print %85 : i32 // output: 6
  %86 = "llvm.intr.vector.reduce.smin"(%v) : (vector<4xi32>) -> i32
  vector.print %86 : i32 // output: -3
  %87 = "llvm.intr.vector.reduce.umax"(%v) : (vector<4xi32>) -> i32
  vector.print %87 : i32 // output: -3
  %88 = "llvm.intr.vector.reduce.umin"(%v) : (vector<4xi32>) -> i32
  vector.print %88 : i32 // output: 2
  %89 = "llvm.intr.vector.reduce.and"(%v) : (vector<4xi32>) -> i32
  vector.print %89 : i32 // output: 0
  %90 = "llvm.intr.vector.reduce.or"(%v) : (vector<4xi32>) -> i32
  vector.print %90 : i32 // output: -1
  %91 = "llvm.intr.vector.reduce.fmax"(%f) : (vector<4xf32>) -> f32
  vector.print %91 : f32 // output: 4
  %92 = "llvm.intr.vector.reduce.fmaximum"(%f) : (vector<4xf32>) -> f32
  vector.print %92 : f32 // output: 4
  %93 = "llvm.intr.vector.reduce.fmin"(%f) : (vector<4xf32>) -> f32
  vector.print %93 : f32 // output: -2
  %94 = "llvm.intr.vector.reduce.fminimum"(%f) : (vector<4xf32>) -> f32
  vector.print %94 : f32 // output: -2
  %95 = "llvm.intr.vector.reduce.fmul"(%y, %f) : (f32, vector<4xf32>) -> f32
  vector.print %95 : f32 // output: -24
  %96 = llvm.intr.stepvector : vector<4xi32>
  vector.print %96 : vector<4xi32> // output: ( 0, 1, 2, 3 )
  %five = arith.constant 5 : i32
  %97 = llvm.intr.get.active.lane.mask %two, %five : i32, i32 to vector<4xi1>
  vector.print %97 : vector<4xi1> // output: ( 1, 1, 1, 0 )
  %98 = llvm.intr.vector.insert %pair, %v[2] : vector<2xi32> into vector<4xi32>
  vector.print %98 : vector<4xi32> // output: ( 6, -3, 8, 9 )
  %99 = llvm.intr.vector.extract %v[2] : vector<2xi32> from vector<4xi32>
  vector.print %99 : vector<2xi32> // output: ( 5, 2 )
  %100 = "llvm.intr.vector.interleave2"(%pair, %pair) : (vector<2xi32>, vector<2xi32>) -> vector<4xi32>
  vector.print %100 : vector<4xi32> // output: ( 8, 8, 9, 9 )
  %101 = "llvm.intr.vector.deinterleave2"(%v) : (vector<4xi32>) -> !llvm.struct<(vector<2xi32>, vector<2xi32>)>
  %102 = llvm.extractvalue %101[0] : !llvm.struct<(vector<2xi32>, vector<2xi32>)>
  vector.print %102 : vector<2xi32> // output: ( 6, 5 )
  %103 = llvm.extractvalue %101[1] : !llvm.struct<(vector<2xi32>, vector<2xi32>)>
  vector.print %103 : vector<2xi32> // output: ( -3, 2 )
  %104 = llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xi32> into vector<4xi32>
  vector.print %104 : vector<4xi32> // output: ( 6, 5, -3, 2 )
  %105 = llvm.intr.matrix.multiply %v, %pair {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 1 : i32} : (vector<4xi32>, vector<2xi32>) -> vector<2xi32>
  vector.print %105 : vector<2xi32> // output: ( 93, -6 )
  return
}
