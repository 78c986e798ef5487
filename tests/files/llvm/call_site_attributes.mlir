// test: build -O0 --emit llvm-ir
llvm.func @variadic(i32, ...)

// CHECK-LABEL: @llvm_calls
// CHECK: call zeroext i16 %{{.*}}(i8 signext %{{.*}}, ptr byval({ i64, i64, i64 }) align 8 %
// CHECK: call void %{{.*}}(ptr sret({ i64, i64, i64 }) %{{.*}}, i32 inreg %
// CHECK: call void (i32, ...) @variadic(i32 %{{.*}}, ptr byval({ i64, i64, i64 }) %
llvm.func @llvm_calls(%f: !llvm.ptr, %p: !llvm.ptr, %byte: i8, %n: i32) {
  %r = llvm.call %f(%byte, %p) : !llvm.ptr,
    (i8 {llvm.signext}, !llvm.ptr {llvm.byval = !llvm.struct<(i64, i64, i64)>, llvm.align = 8 : i64}) -> (i16 {llvm.zeroext})
  llvm.call %f(%p, %n) : !llvm.ptr, (!llvm.ptr {llvm.sret = !llvm.struct<(i64, i64, i64)>}, i32 {llvm.inreg}) -> ()
  llvm.call @variadic(%n, %p) vararg(!llvm.func<void (i32, ...)>) : (i32, !llvm.ptr {llvm.byval = !llvm.struct<(i64, i64, i64)>}) -> ()
  llvm.return
}

func.func private @declared(i8) -> i8

// CHECK-LABEL: @func_calls
// CHECK: call zeroext i8 @declared(i8 signext %
// CHECK: call signext i8 %{{.*}}(ptr %{{.*}}, ptr nonnull %{{.*}}, i8 zeroext %
func.func @func_calls(%f: (memref<4xf32>, i8) -> i8, %m: memref<4xf32>, %byte: i8) -> i8 {
  %a = func.call @declared(%byte) {arg_attrs = [{llvm.signext}], res_attrs = [{llvm.zeroext}]} : (i8) -> i8
  %b = func.call_indirect %f(%m, %a) {arg_attrs = [{llvm.nonnull}, {llvm.zeroext}], res_attrs = [{llvm.signext}]} : (memref<4xf32>, i8) -> i8
  return %b : i8
}
