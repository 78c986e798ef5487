// test: opt
// In a function, the ops of its own dialect need no prefix.
// CHECK: async.return
async.func @task() -> !async.token {
  return
}

// CHECK: func.return
func.func @plain() {
  return
}
