// Each predicated intrinsic. Only the reductions and `merge` define their inactive lanes.
// test: run
func.func @main() {
  %a = arith.constant dense<[-23, 12]> : vector<2xi32>
  %b = arith.constant dense<[5, 2]> : vector<2xi32>
  %x = arith.constant dense<[7.5, 3.0]> : vector<2xf32>
  %y = arith.constant dense<[2.0, -4.0]> : vector<2xf32>
  %all = arith.constant dense<true> : vector<2xi1>
  %second = arith.constant dense<[false, true]> : vector<2xi1>
  %n = arith.constant 2 : i32
  %i = arith.constant 5 : i32
  %h = arith.constant 0.5 : f32
  %d = arith.constant dense<[0.25, 8.0]> : vector<2xf64>
  %1 = "llvm.intr.vp.add"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %1 : vector<2xi32> // output: ( -18, 14 )
  %2 = "llvm.intr.vp.sub"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %2 : vector<2xi32> // output: ( -28, 10 )
  %3 = "llvm.intr.vp.sdiv"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %3 : vector<2xi32> // output: ( -4, 6 )
  %4 = "llvm.intr.vp.udiv"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %4 : vector<2xi32> // output: ( 858993454, 6 )
  %5 = "llvm.intr.vp.srem"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %5 : vector<2xi32> // output: ( -3, 0 )
  %6 = "llvm.intr.vp.urem"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %6 : vector<2xi32> // output: ( 3, 0 )
  %7 = "llvm.intr.vp.and"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %7 : vector<2xi32> // output: ( 1, 0 )
  %8 = "llvm.intr.vp.or"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %8 : vector<2xi32> // output: ( -19, 14 )
  %9 = "llvm.intr.vp.xor"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %9 : vector<2xi32> // output: ( -20, 14 )
  %10 = "llvm.intr.vp.shl"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %10 : vector<2xi32> // output: ( -736, 48 )
  %11 = "llvm.intr.vp.ashr"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %11 : vector<2xi32> // output: ( -1, 3 )
  %12 = "llvm.intr.vp.lshr"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %12 : vector<2xi32> // output: ( 134217727, 3 )
  %13 = "llvm.intr.vp.smax"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %13 : vector<2xi32> // output: ( 5, 12 )
  %14 = "llvm.intr.vp.smin"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %14 : vector<2xi32> // output: ( -23, 2 )
  %15 = "llvm.intr.vp.umax"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %15 : vector<2xi32> // output: ( -23, 12 )
  %16 = "llvm.intr.vp.umin"(%a, %b, %all, %n) : (vector<2xi32>, vector<2xi32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %16 : vector<2xi32> // output: ( 5, 2 )
  %17 = "llvm.intr.vp.fadd"(%x, %y, %all, %n) : (vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %17 : vector<2xf32> // output: ( 9.5, -1 )
  %18 = "llvm.intr.vp.fsub"(%x, %y, %all, %n) : (vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %18 : vector<2xf32> // output: ( 5.5, 7 )
  %19 = "llvm.intr.vp.fmul"(%x, %y, %all, %n) : (vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %19 : vector<2xf32> // output: ( 15, -12 )
  %20 = "llvm.intr.vp.fdiv"(%x, %y, %all, %n) : (vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %20 : vector<2xf32> // output: ( 3.75, -0.75 )
  %21 = "llvm.intr.vp.frem"(%x, %y, %all, %n) : (vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %21 : vector<2xf32> // output: ( 1.5, 3 )
  %22 = "llvm.intr.vp.fneg"(%x, %all, %n) : (vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %22 : vector<2xf32> // output: ( -7.5, -3 )
  %23 = "llvm.intr.vp.fma"(%x, %y, %x, %all, %n) : (vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %23 : vector<2xf32> // output: ( 22.5, -9 )
  %24 = "llvm.intr.vp.fmuladd"(%x, %y, %y, %all, %n) : (vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %24 : vector<2xf32> // output: ( 17, -16 )
  %25 = "llvm.intr.vp.merge"(%second, %a, %b, %n) : (vector<2xi1>, vector<2xi32>, vector<2xi32>, i32) -> vector<2xi32>
  vector.print %25 : vector<2xi32> // output: ( 5, 12 )
  %26 = "llvm.intr.vp.select"(%second, %a, %b, %n) : (vector<2xi1>, vector<2xi32>, vector<2xi32>, i32) -> vector<2xi32>
  vector.print %26 : vector<2xi32> // output: ( 5, 12 )
  %27 = "llvm.intr.vp.trunc"(%a, %all, %n) : (vector<2xi32>, vector<2xi1>, i32) -> vector<2xi8>
  vector.print %27 : vector<2xi8> // output: ( -23, 12 )
  %28 = "llvm.intr.vp.sext"(%a, %all, %n) : (vector<2xi32>, vector<2xi1>, i32) -> vector<2xi64>
  vector.print %28 : vector<2xi64> // output: ( -23, 12 )
  %29 = "llvm.intr.vp.zext"(%a, %all, %n) : (vector<2xi32>, vector<2xi1>, i32) -> vector<2xi64>
  vector.print %29 : vector<2xi64> // output: ( 4294967273, 12 )
  %30 = "llvm.intr.vp.sitofp"(%a, %all, %n) : (vector<2xi32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %30 : vector<2xf32> // output: ( -23, 12 )
  %31 = "llvm.intr.vp.uitofp"(%b, %all, %n) : (vector<2xi32>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %31 : vector<2xf32> // output: ( 5, 2 )
  %32 = "llvm.intr.vp.fptosi"(%y, %all, %n) : (vector<2xf32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %32 : vector<2xi32> // output: ( 2, -4 )
  %33 = "llvm.intr.vp.fptoui"(%x, %all, %n) : (vector<2xf32>, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %33 : vector<2xi32> // output: ( 7, 3 )
  %34 = "llvm.intr.vp.fpext"(%x, %all, %n) : (vector<2xf32>, vector<2xi1>, i32) -> vector<2xf64>
  vector.print %34 : vector<2xf64> // output: ( 7.5, 3 )
  %35 = "llvm.intr.vp.fptrunc"(%d, %all, %n) : (vector<2xf64>, vector<2xi1>, i32) -> vector<2xf32>
  vector.print %35 : vector<2xf32> // output: ( 0.25, 8 )
  %pointers = "llvm.intr.vp.inttoptr"(%b, %all, %n) : (vector<2xi32>, vector<2xi1>, i32) -> vector<2x!llvm.ptr>
  %36 = "llvm.intr.vp.ptrtoint"(%pointers, %all, %n) : (vector<2x!llvm.ptr>, vector<2xi1>, i32) -> vector<2xi64>
  vector.print %36 : vector<2xi64> // output: ( 5, 2 )
  %37 = "llvm.intr.vp.reduce.mul"(%i, %a, %second, %n) : (i32, vector<2xi32>, vector<2xi1>, i32) -> i32
  vector.print %37 : i32 // output: 60
  %38 = "llvm.intr.vp.reduce.and"(%i, %a, %second, %n) : (i32, vector<2xi32>, vector<2xi1>, i32) -> i32
  vector.print %38 : i32 // output: 4
  %39 = "llvm.intr.vp.reduce.or"(%i, %a, %second, %n) : (i32, vector<2xi32>, vector<2xi1>, i32) -> i32
  vector.print %39 : i32 // output: 13
  %40 = "llvm.intr.vp.reduce.xor"(%i, %a, %second, %n) : (i32, vector<2xi32>, vector<2xi1>, i32) -> i32
  vector.print %40 : i32 // output: 9
  %41 = "llvm.intr.vp.reduce.smax"(%i, %a, %second, %n) : (i32, vector<2xi32>, vector<2xi1>, i32) -> i32
  vector.print %41 : i32 // output: 12
  %42 = "llvm.intr.vp.reduce.smin"(%i, %a, %second, %n) : (i32, vector<2xi32>, vector<2xi1>, i32) -> i32
  vector.print %42 : i32 // output: 5
  %43 = "llvm.intr.vp.reduce.umax"(%i, %a, %second, %n) : (i32, vector<2xi32>, vector<2xi1>, i32) -> i32
  vector.print %43 : i32 // output: 12
  %44 = "llvm.intr.vp.reduce.umin"(%i, %a, %second, %n) : (i32, vector<2xi32>, vector<2xi1>, i32) -> i32
  vector.print %44 : i32 // output: 5
  %45 = "llvm.intr.vp.reduce.fadd"(%h, %x, %second, %n) : (f32, vector<2xf32>, vector<2xi1>, i32) -> f32
  vector.print %45 : f32 // output: 3.5
  %46 = "llvm.intr.vp.reduce.fmul"(%h, %x, %second, %n) : (f32, vector<2xf32>, vector<2xi1>, i32) -> f32
  vector.print %46 : f32 // output: 1.5
  %47 = "llvm.intr.vp.reduce.fmax"(%h, %x, %second, %n) : (f32, vector<2xf32>, vector<2xi1>, i32) -> f32
  vector.print %47 : f32 // output: 3
  %48 = "llvm.intr.vp.reduce.fmin"(%h, %x, %second, %n) : (f32, vector<2xf32>, vector<2xi1>, i32) -> f32
  vector.print %48 : f32 // output: 0.5
  %room = llvm.alloca %i x i64 : (i32) -> !llvm.ptr
  "llvm.intr.vp.store"(%a, %room, %all, %n) : (vector<2xi32>, !llvm.ptr, vector<2xi1>, i32) -> ()
  %49 = "llvm.intr.vp.load"(%room, %all, %n) : (!llvm.ptr, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %49 : vector<2xi32> // output: ( -23, 12 )
  %stride = arith.constant 8 : i64
  "llvm.intr.experimental.vp.strided.store"(%b, %room, %stride, %all, %n) : (vector<2xi32>, !llvm.ptr, i64, vector<2xi1>, i32) -> ()
  %50 = "llvm.intr.experimental.vp.strided.load"(%room, %stride, %all, %n) : (!llvm.ptr, i64, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %50 : vector<2xi32> // output: ( 5, 2 )
  %51 = "llvm.intr.vp.load"(%room, %all, %n) : (!llvm.ptr, vector<2xi1>, i32) -> vector<2xi32>
  vector.print %51 : vector<2xi32> // output: ( 5, 12 )
  return
}
