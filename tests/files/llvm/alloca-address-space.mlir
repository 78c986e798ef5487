// test: run
// output: 7
llvm.func @fill(%slot: !llvm.ptr<5>) {
  %seven = llvm.mlir.constant(7 : i32) : i32
  llvm.store %seven, %slot : i32, !llvm.ptr<5>
  llvm.return
}

func.func @main() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr<5>
  llvm.call @fill(%slot) : (!llvm.ptr<5>) -> ()
  %found = llvm.load %slot : !llvm.ptr<5> -> i32
  vector.print %found : i32
  return
}
