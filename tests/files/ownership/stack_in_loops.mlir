// test: run
// output: 299999
// output: 3
// Neither a stack buffer that grows, nor the descriptor that a call returns, piles up; a scope in between is harmless.
func.func private @forget_rank(%m: memref<?xindex>) -> memref<*xindex> attributes {no_inline} {
  %any = memref.cast %m : memref<?xindex> to memref<*xindex>
  return %any : memref<*xindex>
}
func.func @count(%trips: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %most = arith.constant 1000 : index
  %few = memref.alloca(%c3) : memref<?xindex>
  %start = call @forget_rank(%few) : (memref<?xindex>) -> memref<*xindex>
  %last, %a, %b = scf.for %i = %c0 to %trips step %c1 iter_args(%seen = %c0, %x = %start, %y = %start)
      -> (index, memref<*xindex>, memref<*xindex>) {
    %at = arith.remui %i, %most : index
    %size = arith.addi %at, %c1 : index
    %row = memref.alloca(%size) : memref<?xindex>
    memref.store %i, %row[%at] : memref<?xindex>
    memref.alloca_scope {
      %inner = memref.alloca(%size) : memref<?xindex>
      memref.store %c0, %inner[%at] : memref<?xindex>
      %unused = func.call @forget_rank(%inner) : (memref<?xindex>) -> memref<*xindex>
    }
    %any = func.call @forget_rank(%row) : (memref<?xindex>) -> memref<*xindex>
    %again = memref.cast %any : memref<*xindex> to memref<?xindex>
    %read = memref.load %again[%at] : memref<?xindex>
    %new = func.call @forget_rank(%few) : (memref<?xindex>) -> memref<*xindex>
    scf.yield %read, %new, %x : index, memref<*xindex>, memref<*xindex>
  }
  vector.print %last : index
  %size = memref.dim %b, %c0 : memref<*xindex>
  vector.print %size : index
  return
}
func.func @main() {
  %trips = arith.constant 300000 : index
  call @count(%trips) : (index) -> ()
  return
}
