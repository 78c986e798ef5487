// Each instruction, on operands that tell it from its neighbours.
// test: run
func.func @main() {
  %a = arith.constant -23 : i32
  %b = arith.constant 5 : i32
  %x = arith.constant -7.5 : f32
  %y = arith.constant 2.0 : f32
  %v = arith.constant dense<[1, 2]> : vector<2xi32>
  %1 = llvm.sub %a, %b : i32
  vector.print %1 : i32 // output: -28
  %2 = llvm.mul %a, %b : i32
  vector.print %2 : i32 // output: -115
  %3 = llvm.shl %a, %b : i32
  vector.print %3 : i32 // output: -736
  %4 = llvm.udiv %a, %b : i32
  vector.print %4 : i32 // output: 858993454
  %5 = llvm.sdiv %a, %b : i32
  vector.print %5 : i32 // output: -4
  %6 = llvm.lshr %a, %b : i32
  vector.print %6 : i32 // output: 134217727
  %7 = llvm.ashr %a, %b : i32
  vector.print %7 : i32 // output: -1
  %8 = llvm.urem %a, %b : i32
  vector.print %8 : i32 // output: 3
  %9 = llvm.srem %a, %b : i32
  vector.print %9 : i32 // output: -3
  %10 = llvm.xor %a, %b : i32
  vector.print %10 : i32 // output: -20
  %11 = llvm.and %a, %b : i32
  vector.print %11 : i32 // output: 1
  %12 = llvm.or %a, %b : i32
  vector.print %12 : i32 // output: -19
  %13 = llvm.fadd %x, %y : f32
  vector.print %13 : f32 // output: -5.5
  %14 = llvm.fsub %x, %y : f32
  vector.print %14 : f32 // output: -9.5
  %15 = llvm.fmul %x, %y : f32
  vector.print %15 : f32 // output: -15
  %16 = llvm.fdiv %x, %y : f32
  vector.print %16 : f32 // output: -3.75
  %17 = llvm.frem %x, %y : f32
  vector.print %17 : f32 // output: -1.5
  %18 = llvm.fneg %x : f32
  vector.print %18 : f32 // output: 7.5
  %19 = llvm.fcmp "olt" %x, %y : f32
  vector.print %19 : i1 // output: 1
  %20 = llvm.icmp "ult" %a, %b : i32
  vector.print %20 : i1 // output: 0
  %21 = llvm.select %20, %a, %b : i1, i32
  vector.print %21 : i32 // output: 5
  %22 = llvm.freeze %a : i32
  vector.print %22 : i32 // output: -23
  %23 = llvm.trunc %a : i32 to i8
  vector.print %23 : i8 // output: -23
  %24 = llvm.sext %a : i32 to i64
  vector.print %24 : i64 // output: -23
  %25 = llvm.zext %a : i32 to i64
  vector.print %25 : i64 // output: 4294967273
  %26 = llvm.sitofp %a : i32 to f32
  vector.print %26 : f32 // output: -23
  %27 = llvm.uitofp %a : i32 to f32
  vector.print %27 : f32 // output: 4.29497e+09
  %28 = llvm.fptosi %x : f32 to i32
  vector.print %28 : i32 // output: -7
  %29 = llvm.fptoui %y : f32 to i32
  vector.print %29 : i32 // output: 2
  %30 = llvm.fpext %x : f32 to f64
  vector.print %30 : f64 // output: -7.5
  %31 = llvm.bitcast %y : f32 to i32
  vector.print %31 : i32 // output: 1073741824
  %p = llvm.inttoptr %b : i32 to !llvm.ptr
  %far = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %32 = llvm.ptrtoint %far : !llvm.ptr<1> to i64
  vector.print %32 : i64 // output: 5
  %zero = llvm.mlir.zero : i32
  %poison = llvm.mlir.poison : vector<2xi32>
  %undef = llvm.mlir.undef : vector<2xi32>
  %first = llvm.insertelement %a, %undef[%zero : i32] : vector<2xi32>
  %33 = llvm.extractelement %first[%zero : i32] : vector<2xi32>
  vector.print %33 : i32 // output: -23
  %34 = llvm.shufflevector %v, %poison [1, 0, 1] : vector<2xi32>
  vector.print %34 : vector<3xi32> // output: ( 2, 1, 2 )
  return
}
