// Each intrinsic on memory, and those that only inform LLVM.
// test: run
func.func @main() {
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %nines = arith.constant dense<9> : vector<4xi32>
  %mask = arith.constant dense<[true, false, false, true]> : vector<4xi1>
  %reversed = arith.constant dense<[3, 2, 1, 0]> : vector<4xi32>
  %n = arith.constant 16 : i64
  %two = arith.constant 2 : i64
  %byte = arith.constant 0 : i8
  %ones = arith.constant -1 : i8
  %line = arith.constant 7 : i32
  %p = llvm.alloca %two x vector<4xi32> : (i64) -> !llvm.ptr
  %q = llvm.alloca %two x vector<4xi32> : (i64) -> !llvm.ptr
  %saved = llvm.intr.stacksave : !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  "llvm.intr.memset"(%p, %byte, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  llvm.intr.masked.store %v, %p, %mask {alignment = 4 : i32} : vector<4xi32>, vector<4xi1> into !llvm.ptr
  %1 = llvm.load %p : !llvm.ptr -> vector<4xi32>
  vector.print %1 : vector<4xi32> // output: ( 1, 0, 0, 4 )
  %2 = llvm.intr.masked.load %p, %mask, %nines {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  vector.print %2 : vector<4xi32> // output: ( 1, 9, 9, 4 )
  "llvm.intr.masked.compressstore"(%v, %p, %mask) : (vector<4xi32>, !llvm.ptr, vector<4xi1>) -> ()
  %3 = llvm.load %p : !llvm.ptr -> vector<4xi32>
  vector.print %3 : vector<4xi32> // output: ( 1, 4, 0, 4 )
  %4 = "llvm.intr.masked.expandload"(%p, %mask, %nines) : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  vector.print %4 : vector<4xi32> // output: ( 1, 9, 9, 4 )
  %each = llvm.getelementptr %p[%reversed] : (!llvm.ptr, vector<4xi32>) -> vector<4x!llvm.ptr>, i32
  %5 = llvm.intr.masked.gather %each, %mask, %nines {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  vector.print %5 : vector<4xi32> // output: ( 4, 9, 9, 1 )
  llvm.intr.masked.scatter %v, %each, %mask {alignment = 4 : i32} : vector<4xi32>, vector<4xi1> into vector<4x!llvm.ptr>
  "llvm.intr.memmove"(%q, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %6 = llvm.load %q : !llvm.ptr -> vector<4xi32>
  vector.print %6 : vector<4xi32> // output: ( 4, 4, 0, 1 )
  "llvm.intr.memset.inline"(%p, %ones) <{len = 4 : i64, isVolatile = false}> : (!llvm.ptr, i8) -> ()
  "llvm.intr.memcpy.inline"(%q, %p) <{len = 8 : i64, isVolatile = false}> : (!llvm.ptr, !llvm.ptr) -> ()
  %7 = llvm.load %q : !llvm.ptr -> vector<4xi32>
  vector.print %7 : vector<4xi32> // output: ( -1, 4, 0, 1 )
  llvm.intr.matrix.column.major.store %v, %q, <stride = %two> {isVolatile = false, rows = 2 : i32, columns = 2 : i32} : vector<4xi32> to !llvm.ptr stride i64
  %8 = llvm.intr.matrix.column.major.load %q, <stride = %two> {isVolatile = false, rows = 1 : i32, columns = 2 : i32} : vector<2xi32> from !llvm.ptr stride i64
  vector.print %8 : vector<2xi32> // output: ( 1, 3 )
  %start = llvm.intr.invariant.start 16, %q : !llvm.ptr
  %laundered = llvm.intr.launder.invariant.group %q : !llvm.ptr
  %stripped = llvm.intr.strip.invariant.group %laundered : !llvm.ptr
  %inside = llvm.getelementptr %stripped[3] : (!llvm.ptr) -> !llvm.ptr, i8
  %high = arith.constant -16 : i64
  %aligned = llvm.intr.ptrmask %inside, %high : (!llvm.ptr, i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  "llvm.intr.var.annotation"(%q, %null, %null, %line, %null) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
  %noted = "llvm.intr.ptr.annotation"(%aligned, %null, %null, %line, %null) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
  "llvm.intr.prefetch"(%noted) <{rw = 0 : i32, hint = 3 : i32, cache = 1 : i32}> : (!llvm.ptr) -> ()
  %9 = llvm.load %noted : !llvm.ptr -> vector<4xi32>
  vector.print %9 : vector<4xi32> // output: ( 1, 2, 3, 4 )
  %10 = "llvm.intr.annotation"(%n, %null, %null, %line) : (i64, !llvm.ptr, !llvm.ptr, i32) -> i64
  vector.print %10 : i64 // output: 16
  llvm.intr.invariant.end %start, 16, %q : !llvm.ptr
  llvm.fence seq_cst
  %first = llvm.load volatile %q : !llvm.ptr -> i32
  %is_wrong = llvm.icmp "eq" %first, %line : i32
  scf.if %is_wrong {
    llvm.intr.debugtrap
    llvm.intr.ubsantrap <{failureKind = 1 : i8}>
    llvm.intr.trap
  }
  %is_right = llvm.icmp "ne" %first, %line : i32
  llvm.intr.assume %is_right : i1
  llvm.intr.lifetime.end %p : !llvm.ptr
  llvm.intr.stackrestore %saved : !llvm.ptr
  return
}
