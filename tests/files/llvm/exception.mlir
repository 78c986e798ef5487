// test: run exception.cpp
llvm.func @halve(i32) -> i32
llvm.func @__gxx_personality_v0(...) -> i32
llvm.func @__cxa_begin_catch(!llvm.ptr) -> !llvm.ptr
llvm.func @__cxa_end_catch()

// The exception passes through this function.
func.func @quarter(%x: i32) -> i32 {
  %half = llvm.call @halve(%x) : (i32) -> i32
  %quarter = llvm.call @halve(%half) : (i32) -> i32
  return %quarter : i32
}

llvm.mlir.global external constant @_ZTIi() : !llvm.ptr

// Passes the exception on. It has no clause for `int`, so that is never the selector.
llvm.func @watched(%x: i32) -> i32 attributes {personality = @__gxx_personality_v0} {
  %int = llvm.mlir.addressof @_ZTIi : !llvm.ptr
  %quarter = llvm.invoke @quarter(%x) to ^returned unwind ^thrown : (i32) -> i32
^returned:
  llvm.return %quarter : i32
^thrown:
  %landed = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  %selector = llvm.extractvalue %landed[1] : !llvm.struct<(ptr, i32)>
  %id = llvm.intr.eh.typeid.for %int : (!llvm.ptr) -> i32
  %is_int = llvm.icmp "eq" %selector, %id : i32
  llvm.cond_br %is_int, ^impossible, ^onward
^impossible:
  llvm.unreachable
^onward:
  llvm.resume %landed : !llvm.struct<(ptr, i32)>
}

llvm.func @quarter_or_thrown(%x: i32) -> i32 attributes {personality = @__gxx_personality_v0} {
  %anything = llvm.mlir.zero : !llvm.ptr
  %quarter = llvm.invoke @watched(%x) to ^returned unwind ^thrown : (i32) -> i32
^returned:
  llvm.return %quarter : i32
^thrown:
  %landed = llvm.landingpad (catch %anything : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  %exception = llvm.extractvalue %landed[0] : !llvm.struct<(ptr, i32)>
  %address = llvm.call @__cxa_begin_catch(%exception) : (!llvm.ptr) -> !llvm.ptr
  %value = llvm.load %address : !llvm.ptr -> i32
  llvm.call @__cxa_end_catch() : () -> ()
  llvm.return %value : i32
}

func.func @main() {
  %even = arith.constant 20 : i32
  %odd = arith.constant 14 : i32
  %returned = llvm.call @quarter_or_thrown(%even) : (i32) -> i32
  vector.print %returned : i32 // output: 5
  %thrown = llvm.call @quarter_or_thrown(%odd) : (i32) -> i32
  vector.print %thrown : i32 // output: 7
  return
}
