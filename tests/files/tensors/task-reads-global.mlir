// test: run
// A task sees the value that was loaded, although the global is changed before it starts.
// output: 1
func.func private @usleep(i32) -> i32
ml_program.global private mutable @state(dense<1> : tensor<2xi32>) : tensor<2xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %late = async.execute {
    %wait = arith.constant 50000 : i32
    %ignored = func.call @usleep(%wait) : (i32) -> i32
    async.yield
  }
  %t = ml_program.global_load @state : tensor<2xi32>
  %token, %value = async.execute [%late] -> !async.value<i32> {
    %x = tensor.extract %t[%c0] : tensor<2xi32>
    async.yield %x : i32
  }
  %nines = arith.constant dense<9> : tensor<2xi32>
  ml_program.global_store @state = %nines : tensor<2xi32>
  %old = async.await %value : !async.value<i32>
  vector.print %old : i32
  return
}
