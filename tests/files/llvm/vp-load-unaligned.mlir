// The address is aligned to an element only.
// test: run --entry entry --input 1
// output: ( 1, 1, 1, 1 )
func.func @entry(%offset: i64) {
  %mask = arith.constant dense<true> : vector<4xi1>
  %n = arith.constant 4 : i32
  %count = arith.constant 16 : i32
  %slot = llvm.alloca %count x f32 {alignment = 64} : (i32) -> !llvm.ptr
  %ones = arith.constant dense<1.0> : vector<16xf32>
  llvm.store volatile %ones, %slot : vector<16xf32>, !llvm.ptr
  %address = llvm.getelementptr %slot[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %v = "llvm.intr.vp.load"(%address, %mask, %n) {arg_attrs = [{llvm.align = 4 : i64}, {}, {}]} : (!llvm.ptr, vector<4xi1>, i32) -> vector<4xf32>
  vector.print %v : vector<4xf32>
  return
}
