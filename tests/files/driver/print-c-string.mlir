// test: run
// Before it became printString, the runner's function that prints a string was printCString.
llvm.mlir.global internal constant @text("hello\0A\00")
llvm.func @printCString(!llvm.ptr)
llvm.func @main() {
  %text = llvm.mlir.addressof @text : !llvm.ptr
  llvm.call @printCString(%text) : (!llvm.ptr) -> ()
  llvm.return
}
// output: hello
