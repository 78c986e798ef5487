// Debug info changes no result.
// test: run
// test: run -g
// output: 1
#file = #llvm.di_file<"list.c" in ".">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = false, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#stub = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #stub, sizeInBits = 64>
#next = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #pointer, sizeInBits = 64>
#node = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "node", sizeInBits = 64, elements = #next>
#type = #llvm.di_subroutine_type<types = #llvm.di_null_type, #int>
#main = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #file, name = "main", file = #file, line = 9, subprogramFlags = Definition, type = #type>
#show = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #unit, scope = #file, name = "show", file = #file, line = 2, subprogramFlags = "LocalToUnit|Definition", type = #type>
#head = #llvm.di_local_variable<scope = #main, name = "head", file = #file, line = 10, type = #node>
#n = #llvm.di_local_variable<scope = #show, name = "n", file = #file, line = 2, arg = 1, type = #int>
#done = #llvm.di_label<scope = #main, name = "done", file = #file, line = 12>
#in_main = loc(fused<#main>["list.c":11:3])
#inlined = loc(callsite(fused<#show>["list.c":3:5] at #in_main))
func.func @main() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %head = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #head = %head : !llvm.ptr loc(#in_main)
  llvm.intr.dbg.value #n #llvm.di_expression<[DW_OP_plus_uconst(1), DW_OP_stack_value]> = %one : i32 loc(#inlined)
  vector.print %one : i32 loc(#inlined)
  llvm.intr.dbg.label #done loc(#in_main)
  return loc(#in_main)
} loc(fused<#main>["list.c":9:1])
