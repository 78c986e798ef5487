// The code starts no threads, but its callers may be several.
// test: build --arena --target x86_64-linux-gnu --emit llvm-ir
// CHECK: @own = thread_local
llvm.mlir.global thread_local @own(0 : i32) : i32

func.func @read() -> i32 {
  %address = llvm.mlir.addressof @own : !llvm.ptr
  %value = llvm.load %address : !llvm.ptr -> i32
  return %value : i32
}
