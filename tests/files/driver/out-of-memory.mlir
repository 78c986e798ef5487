// test: run --input 1000000000000000000
// exit: 1
// stderr: out of memory
func.func @main(%size: index) -> memref<?xi8> {
  %buffer = memref.alloc(%size) : memref<?xi8>
  return %buffer : memref<?xi8>
}
