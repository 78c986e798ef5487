// test: run -O2 --remarks
// stderr: the loops around this are blocked
#next = affine_map<(k) -> (k + 1)>
func.func @eliminate(%a: memref<700x700xi32>) {
  affine.for %k = 0 to 699 {
    affine.for %i = #next(%k) to 700 {
      %pivot = affine.load %a[%k, %k] : memref<700x700xi32>
      %old = affine.load %a[%i, %k] : memref<700x700xi32>
      %factor = arith.addi %old, %pivot : i32
      affine.store %factor, %a[%i, %k] : memref<700x700xi32>
    }
    affine.for %i = #next(%k) to 700 {
      affine.for %j = #next(%k) to 700 {
        %left = affine.load %a[%i, %k] : memref<700x700xi32>
        %above = affine.load %a[%k, %j] : memref<700x700xi32>
        %product = arith.muli %left, %above : i32
        %old = affine.load %a[%i, %j] : memref<700x700xi32>
        %new = arith.subi %old, %product : i32
        affine.store %new, %a[%i, %j] : memref<700x700xi32>
      }
    }
  }
  return
}

// The last step of a block would read a pivot whose updates are still waiting.
func.func @look_ahead(%a: memref<700x700xi32>) {
  affine.for %k = 0 to 699 {
    affine.for %i = #next(%k) to 700 {
      %pivot = affine.load %a[%k + 1, %k + 1] : memref<700x700xi32>
      %old = affine.load %a[%i, %k] : memref<700x700xi32>
      %factor = arith.addi %old, %pivot : i32
      affine.store %factor, %a[%i, %k] : memref<700x700xi32>
    }
    affine.for %i = #next(%k) to 700 {
      affine.for %j = #next(%k) to 700 {
        %left = affine.load %a[%i, %k] : memref<700x700xi32>
        %above = affine.load %a[%k, %j] : memref<700x700xi32>
        %product = arith.muli %left, %above : i32
        %old = affine.load %a[%i, %j] : memref<700x700xi32>
        %new = arith.subi %old, %product : i32
        affine.store %new, %a[%i, %j] : memref<700x700xi32>
      }
    }
  }
  return
}

func.func @fill(%a: memref<700x700xi32>) {
  %prime = arith.constant 1009 : index
  affine.for %i = 0 to 700 {
    affine.for %j = 0 to 700 {
      %product = arith.muli %i, %j : index
      %rest = arith.remui %product, %prime : index
      %number = arith.index_cast %rest : index to i32
      affine.store %number, %a[%i, %j] : memref<700x700xi32>
    }
  }
  return
}

func.func @main() {
  %a = memref.alloca() : memref<700x700xi32>
  call @fill(%a) : (memref<700x700xi32>) -> ()
  call @eliminate(%a) : (memref<700x700xi32>) -> ()
  %after_eliminate = affine.load %a[699, 699] : memref<700x700xi32>
  // output: -1080782023
  vector.print %after_eliminate : i32
  call @fill(%a) : (memref<700x700xi32>) -> ()
  call @look_ahead(%a) : (memref<700x700xi32>) -> ()
  %after_look_ahead = affine.load %a[699, 699] : memref<700x700xi32>
  // output: 1385137569
  vector.print %after_look_ahead : i32
  return
}
