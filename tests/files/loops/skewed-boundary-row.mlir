// test: run
// The last row doubles in each of the ten steps, wherever the last wedge falls.
// output: 1024
func.func @heat(%a: memref<?x?xi32>, %b: memref<?x?xi32>, %n: index, %steps: index) attributes {no_inline} {
  affine.for %t = 0 to %steps {
    affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      affine.for %j = 0 to 64 {
        %up = affine.load %a[%i - 1, %j] : memref<?x?xi32>
        %down = affine.load %a[%i + 1, %j] : memref<?x?xi32>
        %sum = arith.addi %up, %down : i32
        affine.store %sum, %b[%i, %j] : memref<?x?xi32>
      }
    }
    affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      affine.for %j = 0 to 64 {
        %v = affine.load %b[%i, %j] : memref<?x?xi32>
        affine.store %v, %a[%i, %j] : memref<?x?xi32>
      }
    }
    affine.for %j = 0 to 64 {
      %v = affine.load %a[symbol(%n) - 2, %j] : memref<?x?xi32>
      affine.store %v, %a[symbol(%n) - 1, %j] : memref<?x?xi32>
    }
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %from = arith.constant 20 : index
  %to = arith.constant 300 : index
  %w = arith.constant 64 : index
  %steps = arith.constant 10 : index
  %one = arith.constant 1 : i32
  %most = arith.constant 9999 : i32
  %least = scf.for %n = %from to %to step %c1 iter_args(%so_far = %most) -> i32 {
    %a = memref.alloc(%n, %w) : memref<?x?xi32>
    %b = memref.alloc(%n, %w) : memref<?x?xi32>
    linalg.fill ins(%one : i32) outs(%a : memref<?x?xi32>)
    func.call @heat(%a, %b, %n, %steps) : (memref<?x?xi32>, memref<?x?xi32>, index, index) -> ()
    %last = arith.subi %n, %c1 : index
    %v = memref.load %a[%last, %c0] : memref<?x?xi32>
    memref.dealloc %a : memref<?x?xi32>
    memref.dealloc %b : memref<?x?xi32>
    %next = arith.minsi %so_far, %v : i32
    scf.yield %next : i32
  }
  vector.print %least : i32
  return
}
