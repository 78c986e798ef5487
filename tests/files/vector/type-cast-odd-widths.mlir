// Four i24 take as many bytes in a vector as in a memref, but lie elsewhere.
// test: run
// test: run -O0
// output: ( 1, 2, 3, 4 )
// output: ( 1, 2, 3, 4 )
memref.global @g : memref<4xi24> = dense<[1,2,3,4]>
func.func private @show(%v: memref<vector<4xi24>>) {
  %x = memref.load %v[] : memref<vector<4xi24>>
  vector.print %x : vector<4xi24>
  return
}
func.func @main() {
  %g = memref.get_global @g : memref<4xi24>
  %v = vector.type_cast %g : memref<4xi24> to memref<vector<4xi24>>
  %x = memref.load %v[] : memref<vector<4xi24>>
  vector.print %x : vector<4xi24>
  call @show(%v) : (memref<vector<4xi24>>) -> ()
  return
}
