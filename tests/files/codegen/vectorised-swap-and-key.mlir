// test: run
// test: run -O3 --cpu native
// LLVM 22 moves the masked load that it makes of this swap past the store, and lets the key's subscript run on.
func.func @swap(%old: memref<?xi32> {llvm.noalias}, %new: memref<?xi32> {llvm.noalias}, %count: index) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to %count {
    %offered = affine.load %new[%i] : memref<?xi32>
    %wanted = arith.cmpi sgt, %offered, %zero : i32
    %kept = scf.if %wanted -> i32 {
      %before = memref.load %old[%i] : memref<?xi32>
      memref.store %offered, %old[%i] : memref<?xi32>
      scf.yield %before : i32
    } else {
      scf.yield %offered : i32
    }
    affine.store %kept, %new[%i] : memref<?xi32>
  }
  return
}

func.func @add_key(%text: memref<?xi32>, %key: memref<?xi32>, %count: index) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %end = scf.while (%i = %zero) : (i32) -> i32 {
    %at = arith.index_castui %i : i32 to index
    %more = arith.cmpi ult, %at, %count : index
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %at = arith.index_castui %i : i32 to index
    %turn = arith.andi %i, %one : i32
    %slot = arith.index_castui %turn : i32 to index
    %pad = memref.load %key[%slot] : memref<?xi32>
    %old = memref.load %text[%at] : memref<?xi32>
    %new = arith.addi %old, %pad : i32
    memref.store %new, %text[%at] : memref<?xi32>
    %next = arith.addi %i, %one : i32
    scf.yield %next : i32
  }
  return
}

func.func private @getpid() -> i32

func.func @main() {
  %c0 = arith.constant 0 : index
  %process = call @getpid() : () -> i32
  %shift = arith.constant 31 : i32
  %unknown_zero = arith.shrui %process, %shift : i32
  %spare = arith.index_cast %unknown_zero : i32 to index
  %count = affine.apply affine_map<()[spare] -> (spare + 128)>()[%spare]
  %old = memref.alloc(%count) : memref<?xi32>
  %new = memref.alloc(%count) : memref<?xi32>
  %seven = arith.constant 7 : i32
  affine.for %i = 0 to %count {
    %number = arith.index_cast %i : index to i32
    affine.store %seven, %old[%i] : memref<?xi32>
    affine.store %number, %new[%i] : memref<?xi32>
  }
  call @swap(%old, %new, %count) : (memref<?xi32>, memref<?xi32>, index) -> ()
  call @add_key(%new, %old, %count) : (memref<?xi32>, memref<?xi32>, index) -> ()
  %first = vector.load %new[%c0] : memref<?xi32>, vector<6xi32>
  // output: ( 7, 8, 14, 8, 14, 8 )
  vector.print %first : vector<6xi32>
  memref.dealloc %old : memref<?xi32>
  memref.dealloc %new : memref<?xi32>
  return
}
