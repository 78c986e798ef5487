// Each donated argument is tested for overlaps. See two-donated.c.
// test: run two-donated.c --arena
// CHECK: apart: 2 1
// CHECK-NEXT: in place: 2 1
// CHECK-NEXT: argument 0 is overwritten, so it may overlap nothing but the result that updates it
// CHECK-NEXT: argument 1 is overwritten, so it may overlap nothing but the result that updates it
func.func @swap(%a: tensor<1xi32> {bufferization.writable = true}, %b: tensor<1xi32> {bufferization.writable = true}, %unread: tensor<1xi32>)
    -> (tensor<1xi32>, tensor<1xi32>) {
  %c0 = arith.constant 0 : index
  %x = tensor.extract %a[%c0] : tensor<1xi32>
  %y = tensor.extract %b[%c0] : tensor<1xi32>
  %first = tensor.insert %y into %a[%c0] : tensor<1xi32>
  %second = tensor.insert %x into %b[%c0] : tensor<1xi32>
  return %first, %second : tensor<1xi32>, tensor<1xi32>
}
