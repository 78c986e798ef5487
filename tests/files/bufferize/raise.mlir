// test: opt --passes generalize,raise-buffers

// CHECK-LABEL: func.func @chain
// CHECK-NOT: memref.alloc
// CHECK: arith.constant dense<[1, 2, 3, 4]>
// CHECK-COUNT-2: } -> tensor<4xi32>
// CHECK: memref.alloc
// CHECK-NEXT: materialize_in_destination
// CHECK-NEXT: return
func.func @chain(%x: memref<4xi32>) -> memref<4xi32> {
  %weights = memref.get_global @weights : memref<4xi32>
  %a = memref.alloc() : memref<4xi32>
  linalg.add ins(%x, %weights : memref<4xi32>, memref<4xi32>) outs(%a : memref<4xi32>)
  %b = memref.alloc() : memref<4xi32>
  linalg.mul ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%b : memref<4xi32>)
  memref.dealloc %a : memref<4xi32>
  return %b : memref<4xi32>
}
memref.global "private" constant @weights : memref<4xi32> = dense<[1, 2, 3, 4]>

// CHECK-LABEL: func.func @padded
// CHECK: tensor.pad {{.*}} low[1] high[1]
func.func @padded(%x: memref<2xi32>, %value: i32) -> memref<4xi32> {
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%value : i32) outs(%a : memref<4xi32>)
  %inner = memref.subview %a[1] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 1>>
  memref.copy %x, %inner : memref<2xi32> to memref<2xi32, strided<[1], offset: 1>>
  return %a : memref<4xi32>
}

// Each iteration reads what the one before has written.
// CHECK-LABEL: func.func @shifted
// CHECK: linalg.generic {{.*}} outs({{.*}} : memref<3xi32, strided<[1], offset: 1>>)
func.func @shifted(%x: memref<4xi32>) -> memref<4xi32> {
  %a = memref.alloc() : memref<4xi32>
  memref.copy %x, %a : memref<4xi32> to memref<4xi32>
  %low = memref.subview %a[0] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1]>>
  %high = memref.subview %a[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
  linalg.copy ins(%low : memref<3xi32, strided<[1]>>) outs(%high : memref<3xi32, strided<[1], offset: 1>>)
  return %a : memref<4xi32>
}
