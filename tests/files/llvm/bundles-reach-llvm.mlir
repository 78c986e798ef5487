// test: build --emit llvm-ir --target x86_64-pc-windows-gnu
// CHECK: call void @g() [ "deopt"(i32 %{{.*}}) ]
// CHECK: !llvm.linker.options = !{![[OPTIONS:[0-9]+]]}
// CHECK: ![[OPTIONS]] = !{!"/DEFAULTLIB:libcmt"}
llvm.linker_options ["/DEFAULTLIB:libcmt"]
llvm.func @g()

llvm.func @f(%x: i32) {
  llvm.call @g() ["deopt"(%x : i32)] : () -> ()
  llvm.return
}
