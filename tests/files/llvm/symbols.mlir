// What clang makes of aliases, ifuncs, inline functions, computed gotos and variadic functions, in two files.
// test: run symbols-other.mlir
llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
llvm.comdat @comdats {
  llvm.comdat_selector @twice any
}
llvm.func @twice(%x: i32) -> i32 comdat(@comdats::@twice) {
  %sum = llvm.add %x, %x : i32
  llvm.return %sum : i32
}
llvm.mlir.alias external @double : !llvm.func<i32 (i32)> {
  %address = llvm.mlir.addressof @twice : !llvm.ptr
  llvm.return %address : !llvm.ptr
}
llvm.func internal @pick() -> !llvm.ptr {
  %address = llvm.dso_local_equivalent @twice : !llvm.ptr
  llvm.return %address : !llvm.ptr
}
llvm.mlir.ifunc external @picked : !llvm.func<i32 (i32)>, !llvm.ptr @pick
llvm.mlir.global internal constant @exit_label() : !llvm.ptr {
  %address = llvm.blockaddress <function = @jump, tag = <id = 1>> : !llvm.ptr
  llvm.return %address : !llvm.ptr
}
llvm.func fastcc @jump(%leaves: i1, %x: i32) -> i32 {
  %first = llvm.blockaddress <function = @jump, tag = <id = 0>> : !llvm.ptr
  %table = llvm.mlir.addressof @exit_label : !llvm.ptr
  %second = llvm.load %table : !llvm.ptr -> !llvm.ptr
  %target = llvm.select %leaves, %second, %first : i1, !llvm.ptr
  llvm.indirectbr %target : !llvm.ptr, [^square, ^exit(%x : i32)]
^square:
  llvm.blocktag <id = 0>
  %square = llvm.mul %x, %x : i32
  llvm.br ^exit(%square : i32)
^exit(%result: i32):
  llvm.blocktag <id = 1>
  llvm.return %result : i32
}
llvm.func @first_of(%count: i32, ...) -> i32 {
  %list = llvm.alloca %count x !llvm.array<4 x i64> : (i32) -> !llvm.ptr
  %copy = llvm.alloca %count x !llvm.array<4 x i64> : (i32) -> !llvm.ptr
  llvm.intr.vastart %list : !llvm.ptr
  llvm.intr.vacopy %list to %copy : !llvm.ptr, !llvm.ptr
  %first = llvm.va_arg %copy : (!llvm.ptr) -> i32
  llvm.intr.vaend %copy : !llvm.ptr
  llvm.intr.vaend %list : !llvm.ptr
  llvm.return %first : i32
}
llvm.mlir.global internal thread_local @own(11 : i32) : i32
llvm.mlir.global_dtors dtors = [@goodbye], priorities = [65535 : i32], data = [#llvm.zero]
llvm.func @goodbye() {
  vector.print str "goodbye\n"
  llvm.return
}
llvm.func @llvm.ctpop.i32(i32) -> i32
llvm.func @never_defined() {}
llvm.mlir.global external @incomplete() : !llvm.struct<"hidden", opaque>
llvm.mlir.global external constant @primes() : !llvm.array<0 x i32>
llvm.func @negate(...) -> i32

func.func @main() {
  %seven = arith.constant 7 : i32
  %yes = arith.constant true
  %no = arith.constant false
  %alias = llvm.mlir.addressof @double : !llvm.ptr
  %0 = llvm.call %alias(%seven) : !llvm.ptr, (i32) -> i32
  vector.print %0 : i32 // output: 14
  %1 = llvm.call @picked(%0) : (i32) -> i32
  vector.print %1 : i32 // output: 28
  %2 = llvm.call fastcc @jump(%no, %seven) : (i1, i32) -> i32
  vector.print %2 : i32 // output: 49
  %jump = llvm.mlir.addressof @jump : !llvm.ptr
  %3 = llvm.call fastcc %jump(%yes, %seven) : !llvm.ptr, (i1, i32) -> i32
  vector.print %3 : i32 // output: 7
  %4 = llvm.call @first_of(%seven, %1) vararg(!llvm.func<i32 (i32, ...)>) : (i32, i32) -> i32
  vector.print %4 : i32 // output: 28
  %global = llvm.mlir.addressof @own : !llvm.ptr
  %own = "llvm.intr.threadlocal.address"(%global) : (!llvm.ptr) -> !llvm.ptr
  %5 = llvm.load %own : !llvm.ptr -> i32
  vector.print %5 : i32 // output: 11
  %6 = llvm.call @llvm.ctpop.i32(%seven) : (i32) -> i32
  vector.print %6 : i32 // output: 3
  %primes = llvm.mlir.addressof @primes : !llvm.ptr
  %third = llvm.getelementptr %primes[2] : (!llvm.ptr) -> !llvm.ptr, i32
  %7 = llvm.load %third : !llvm.ptr -> i32
  vector.print %7 : i32 // output: 5
  %8 = llvm.call @negate(%seven) vararg(!llvm.func<i32 (...)>) : (i32) -> i32
  vector.print %8 : i32 // output: -7
  %9 = llvm.inline_asm has_side_effects "", "~{memory}" : () -> !llvm.void
  return // output: goodbye
}
