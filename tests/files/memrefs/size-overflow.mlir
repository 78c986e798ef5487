// A size whose bytes wrap around is a failed allocation, not a small one.
// test: run -O0
// exit: 1
// stderr: memory
func.func @main() {
  %huge = arith.constant 4294967296 : index
  %buffer = memref.alloc(%huge, %huge) : memref<?x?xi8>
  memref.dealloc %buffer : memref<?x?xi8>
  return
}
