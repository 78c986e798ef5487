// Each thread has its own buffer for a tensor, though an equal one is made outside, and the region is in a loop.
// test: OMP_NUM_THREADS=3 run
// output: 0
// output: ( 64, 128, 192 )
func.func private @omp_get_thread_num() -> i32

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %sums = memref.alloc() : memref<3xi32>
  %outside = tensor.empty() : tensor<64xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%outside : tensor<64xi32>) -> tensor<64xi32>
  scf.for %round = %c0 to %c2 step %c1 {
    omp.parallel {
      %number = func.call @omp_get_thread_num() : () -> i32
      %term = arith.addi %number, %one : i32
      %empty = tensor.empty() : tensor<64xi32>
      %terms = linalg.fill ins(%term : i32) outs(%empty : tensor<64xi32>) -> tensor<64xi32>
      omp.barrier
      %start = arith.constant dense<0> : tensor<i32>
      %total = linalg.reduce { arith.addi } ins(%terms : tensor<64xi32>) outs(%start : tensor<i32>) dimensions = [0]
      %sum = tensor.extract %total[] : tensor<i32>
      %at = arith.index_cast %number : i32 to index
      memref.store %sum, %sums[%at] : memref<3xi32>
      omp.terminator
    }
  }
  %first = tensor.extract %zeros[%c0] : tensor<64xi32>
  vector.print %first : i32
  %all = vector.load %sums[%c0] : memref<3xi32>, vector<3xi32>
  vector.print %all : vector<3xi32>
  memref.dealloc %sums : memref<3xi32>
  return
}
