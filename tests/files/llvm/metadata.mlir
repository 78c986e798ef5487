// Alias information and loop annotations reach LLVM.
// test: build -O0 --emit llvm-ir
// CHECK: call void @llvm.experimental.noalias.scope.decl(metadata [[SCOPES:![0-9]+]])
// CHECK: load i32{{.*}} !tbaa [[TAG:![0-9]+]], !alias.scope [[SCOPES]], !llvm.access.group
// CHECK: store i32{{.*}} !tbaa [[TAG]], !noalias [[SCOPES]]
// CHECK: br i1{{.*}} !llvm.loop
// CHECK-DAG: !{!"int", !{{[0-9]+}}, i64 0}
// CHECK-DAG: !{!"llvm.loop.unroll.disable"}
// CHECK-DAG: !{!"llvm.loop.parallel_accesses", !{{[0-9]+}}}
#root = #llvm.tbaa_root<id = "types">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#group = #llvm.access_group<id = distinct[2]<>>
#loop = #llvm.loop_annotation<unroll = <disable = true>, mustProgress = true, parallelAccesses = #group>
llvm.func @copy(%from: !llvm.ptr, %to: !llvm.ptr, %again: i1) {
  llvm.intr.experimental.noalias.scope.decl #scope
  llvm.br ^loop
^loop:
  %x = llvm.load %from {tbaa = [#tag], alias_scopes = [#scope], access_groups = [#group]} : !llvm.ptr -> i32
  llvm.store %x, %to {tbaa = [#tag], noalias_scopes = [#scope]} : i32, !llvm.ptr
  llvm.cond_br %again, ^loop, ^exit {loop_annotation = #loop}
^exit:
  llvm.return
}
