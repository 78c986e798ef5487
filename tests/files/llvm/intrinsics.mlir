// test: run --input 200 --input 2.25
func.func @main(%x: i8, %real: f32) {
  %saturated = llvm.intr.uadd.sat(%x, %x) : (i8, i8) -> i8
  vector.print %saturated : i8 // output: -1
  %sum = "llvm.intr.uadd.with.overflow"(%x, %x) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %carry = llvm.extractvalue %sum[1] : !llvm.struct<(i8, i1)>
  vector.print %carry : i1 // output: 1
  %zeros = "llvm.intr.cttz"(%x) <{is_zero_poison = false}> : (i8) -> i8
  vector.print %zeros : i8 // output: 3
  %bits = llvm.call_intrinsic "llvm.ctpop"(%x) : (i8) -> i8
  vector.print %bits : i8 // output: 3
  %narrow = llvm.fptrunc %real : f32 to bf16
  %root = llvm.intr.sqrt(%narrow) : (bf16) -> bf16
  vector.print %root : bf16 // output: 1.5
  return
}
