// An intrinsic that is called by its name also needs the C library's routine.
// test: run
// output: 0.841471
// output: 1
llvm.func @llvm.sin.f64(f64) -> f64
llvm.func @sin(%x: f64) -> f64 attributes {no_inline} { llvm.return %x : f64 }
llvm.mlir.global @g(1.0 : f64) : f64
func.func @main() {
 %p = llvm.mlir.addressof @g : !llvm.ptr
 %x = llvm.load volatile %p : !llvm.ptr -> f64
 %y = llvm.call @llvm.sin.f64(%x) : (f64) -> f64
 %z = llvm.call @sin(%x) : (f64) -> f64
 vector.print %y : f64
 vector.print %z : f64
 return
}
