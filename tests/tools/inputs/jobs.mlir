// Calls `visit`, which the host defines, from a parallel loop and from a task.
func.func private @visit(i64)
func.func private @meanwhile()

func.func @in_loop(%count: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%at) = (%zero) to (%count) step (%one) {
    %number = arith.index_cast %at : index to i64
    func.call @visit(%number) : (i64) -> ()
  }
  return
}

func.func @in_task(%number: i64) {
  %token = async.execute {
    func.call @visit(%number) : (i64) -> ()
    async.yield
  }
  func.call @meanwhile() : () -> ()
  async.await %token : !async.token
  return
}
