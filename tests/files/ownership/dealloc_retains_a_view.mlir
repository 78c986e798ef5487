// test: run
// output: 1
// bufferization.dealloc frees nothing of which a retained memref, which may be any view, is an alias; the view then owns it.
func.func @main() {
  %true = arith.constant true
  %shift = arith.constant 8 : index
  %bytes = memref.alloc() : memref<64xi8>
  %view = memref.view %bytes[%shift][] : memref<64xi8> to memref<4xi32>
  %owns = bufferization.dealloc (%bytes : memref<64xi8>) if (%true) retain (%view : memref<4xi32>)
  vector.print %owns : i1
  scf.if %owns {
    memref.dealloc %bytes : memref<64xi8>
  }
  return
}
