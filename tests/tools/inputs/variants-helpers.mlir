// Each part needs a function that the compiler makes after the copies for each CPU.

func.func private @in_threads(%v: vector<8xf32>, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.alloc(%n) : memref<?x8xf32>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    vector.store %v, %rows[%i, %c0] : memref<?x8xf32>, vector<8xf32>
  }
  %row = vector.load %rows[%c1, %c0] : memref<?x8xf32>, vector<8xf32>
  vector.print %row : vector<8xf32>
  memref.dealloc %rows : memref<?x8xf32>
  %token, %value = async.execute -> !async.value<vector<8xf32>> {
    %sum = arith.addf %v, %v : vector<8xf32>
    async.yield %sum : vector<8xf32>
  }
  %twice = async.await %value : !async.value<vector<8xf32>>
  vector.print %twice : vector<8xf32>
  return
}

func.func private @add(%x: vector<8xf32>, %y: vector<8xf32>) -> vector<8xf32> attributes {no_inline} {
  %sum = arith.addf %x, %y : vector<8xf32>
  return %sum : vector<8xf32>
}

// The rows of the view would be padded, so this gets a copy that takes the scalars.
func.func private @add_element(%view: memref<vector<2x7xf32>>, %v: vector<8xf32>) -> vector<8xf32> attributes {no_inline} {
  %all = memref.load %view[] : memref<vector<2x7xf32>>
  %one = vector.extract %all[1, 1] : f32 from vector<2x7xf32>
  %ones = vector.broadcast %one : f32 to vector<8xf32>
  %sum = call @add(%ones, %v) : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  return %sum : vector<8xf32>
}

func.func private @may_fail(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %fits = arith.cmpf oge, %x, %zero : f32
  cf.assert %fits, "negative"
  return %x : f32
}

// C may give it a function, so the call goes through a comparison with those that can fail.
func.func @apply(%f: (f32) -> f32, %v: vector<8xf32>) -> f32 attributes {no_inline} {
  %x = vector.extract %v[1] : f32 from vector<8xf32>
  %y = func.call_indirect %f(%x) : (f32) -> f32
  return %y : f32
}

func.func @main(%one: f32, %n: index) {
  %steps = arith.constant dense<[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]> : vector<8xf32>
  %ones = vector.broadcast %one : f32 to vector<8xf32>
  %v = arith.addf %steps, %ones : vector<8xf32>
  call @in_threads(%v, %n) : (vector<8xf32>, index) -> ()

  %scalars = memref.alloca() : memref<2x7xf32>
  linalg.fill ins(%one : f32) outs(%scalars : memref<2x7xf32>)
  %view = vector.type_cast %scalars : memref<2x7xf32> to memref<vector<2x7xf32>>
  %added = call @add_element(%view, %v) : (memref<vector<2x7xf32>>, vector<8xf32>) -> vector<8xf32>
  vector.print %added : vector<8xf32>

  %f = func.constant @may_fail : (f32) -> f32
  %applied = call @apply(%f, %v) : ((f32) -> f32, vector<8xf32>) -> f32
  vector.print %applied : f32

  // With --strict-fp the product is rounded on every CPU, and then cancels.
  %tenths = arith.constant dense<0.1> : vector<8xf32>
  %x = arith.addf %ones, %tenths : vector<8xf32>
  %start = arith.constant dense<-1.21> : vector<8x8xf32>
  %products = vector.outerproduct %x, %x, %start : vector<8xf32>, vector<8xf32>
  %rest = vector.extract %products[1, 2] : f32 from vector<8x8xf32>
  vector.print %rest : f32
  return
}
