// test: run
// The ops that few programs use, each with a result that depends on it.
// output: ( 5, 4, 1 )
// output: 0
// output: 36
// output: ( 3, 4 )
// output: 36
// output: 20
// output: 30
memref.global @numbers : memref<2x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> {alignment = 64}

func.func @metadata(%m: memref<2x4xi32>) {
  %corner = memref.subview %m[1, 1] [1, 2] [1, 1] : memref<2x4xi32> to memref<1x2xi32, strided<[4, 1], offset: 5>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %corner
    : memref<1x2xi32, strided<[4, 1], offset: 5>> -> memref<i32>, index, index, index, index, index
  %all = vector.from_elements %offset, %strides#0, %sizes#0 : vector<3xindex>
  vector.print %all : vector<3xindex>
  %aligned = memref.assume_alignment %m, 64 : memref<2x4xi32>
  %address = memref.extract_aligned_pointer_as_index %aligned : memref<2x4xi32> -> index
  %c64 = arith.constant 64 : index
  %excess = arith.remui %address, %c64 : index
  vector.print %excess : index
  return
}

func.func @accesses(%numbers: memref<2x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %bytes = memref.alloca() {alignment = 16} : memref<16xi8>
  %c8 = arith.constant 8 : index
  %view = memref.view %bytes[%c8][] : memref<16xi8> to memref<2xi32>
  %m, %pair = memref.distinct_objects %numbers, %view : memref<2x4xi32>, memref<2xi32>
  memref.prefetch %m[%c1, %c1], write, locality<3>, data : memref<2x4xi32>
  %0 = memref.generic_atomic_rmw %m[%c1, %c1] : memref<2x4xi32> {
  ^bb0(%old: i32):
    %square = arith.muli %old, %old : i32
    memref.atomic_yield %square : i32
  }
  %1 = memref.load %m[%c1, %c1] : memref<2x4xi32>
  vector.print %1 : i32
  %tag = memref.alloca() : memref<1xi32>
  memref.dma_start %m[%c0, %c2], %pair[%c0], %c2, %tag[%c0] : memref<2x4xi32>, memref<2xi32>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c2 : memref<1xi32>
  %2 = vector.load %pair[%c0] : memref<2xi32>, vector<2xi32>
  vector.print %2 : vector<2xi32>
  %elsewhere = memref.memory_space_cast %m : memref<2x4xi32> to memref<2x4xi32, 1>
  %3 = memref.load %elsewhere[%c1, %c1] : memref<2x4xi32, 1>
  vector.print %3 : i32
  return
}

func.func @choose(%flag: i32) {
  %r = scf.execute_region -> i32 {
    %twenty = arith.constant 20 : i32
    %thirty = arith.constant 30 : i32
    cf.switch %flag : i32, [default: ^done(%thirty : i32), 2: ^done(%twenty : i32)]
  ^done(%chosen: i32):
    scf.yield %chosen : i32
  }
  vector.print %r : i32
  return
}

func.func @main() {
  %m = memref.get_global @numbers : memref<2x4xi32>
  call @metadata(%m) : (memref<2x4xi32>) -> ()
  call @accesses(%m) : (memref<2x4xi32>) -> ()
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  call @choose(%two) : (i32) -> ()
  call @choose(%three) : (i32) -> ()
  return
}
