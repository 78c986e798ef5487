// Constrained conversions round in the mode that is set when they run.
// test: run
// output: 16777218
// output: 16777218
// output: 16777218
// output: 16777216
llvm.func @show(%x: f32) {
  %wide = llvm.intr.experimental.constrained.fpext %x ignore : f32 to f64
  %whole = llvm.fptosi %wide : f64 to i32
  vector.print %whole : i32
  llvm.return
}

llvm.func @main() {
  %nearest = llvm.mlir.constant(1 : i32) : i32
  %upward = llvm.mlir.constant(2 : i32) : i32
  %odd = llvm.mlir.constant(16777217 : i32) : i32
  %wide = llvm.mlir.constant(16777217.0 : f64) : f64
  llvm.call_intrinsic "llvm.set.rounding"(%upward) : (i32) -> ()
  %a = llvm.intr.experimental.constrained.sitofp %odd dynamic strict : i32 to f32
  %b = llvm.intr.experimental.constrained.uitofp %odd dynamic maytrap : i32 to f32
  %c = llvm.intr.experimental.constrained.fptrunc %wide upward strict : f64 to f32
  llvm.call_intrinsic "llvm.set.rounding"(%nearest) : (i32) -> ()
  %d = llvm.intr.experimental.constrained.sitofp %odd dynamic strict : i32 to f32
  llvm.call @show(%a) : (f32) -> ()
  llvm.call @show(%b) : (f32) -> ()
  llvm.call @show(%c) : (f32) -> ()
  llvm.call @show(%d) : (f32) -> ()
  llvm.return
}
