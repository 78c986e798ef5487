// test: opt
// stderr: note: this transform script is skipped
// A transform script is passed over, in a module of its own or beside the program.
// CHECK-NOT: transform
// CHECK: func.func @before
// CHECK-NOT: transform
// CHECK: func.func @after
// CHECK-NOT: transform
func.func @before() {
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @declared(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly})
      -> !transform.any_op
  {
    %0 = transform.structured.match ops{["linalg.matmul", "}"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.yield %0 : !transform.any_op
  }
}

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
}

func.func @after() {
  return
}
