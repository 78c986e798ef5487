// test: run
// output: -3 of 2.5 is "text"
llvm.mlir.global internal constant @format("%d of %g is \22%s\22\0A\00")
llvm.mlir.global internal constant @text("text\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func @main() {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %count = arith.constant -3 : i32
  %real = llvm.mlir.constant(2.5 : f64) : f64
  %written = llvm.call @printf(%format, %count, %real, %text) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64, !llvm.ptr) -> i32
  return
}
