// test: opt --passes fold,dce

// CHECK-LABEL: @rounds_and_wraps
// CHECK-DAG: arith.constant -4 : i8
// CHECK-DAG: arith.constant -3 : i8
// CHECK-DAG: arith.constant 124 : i8
// CHECK-NOT: div
func.func @rounds_and_wraps() -> (i8, i8, i8) {
  %a = arith.constant -7 : i8
  %b = arith.constant 2 : i8
  %floor = arith.floordivsi %a, %b : i8
  %ceil = arith.ceildivsi %a, %b : i8
  %unsigned = arith.divui %a, %b : i8
  return %floor, %ceil, %unsigned : i8, i8, i8
}

// CHECK-LABEL: @leaves_what_is_undefined_or_inexact
// CHECK: arith.divsi
// CHECK: arith.shli
// CHECK: arith.addf
func.func @leaves_what_is_undefined_or_inexact(%x: f32) -> (i8, i8, f32) {
  %zero = arith.constant 0 : i8
  %eight = arith.constant 8 : i8
  %plus_zero = arith.constant 0.0 : f32
  %quotient = arith.divsi %eight, %zero : i8
  %shifted = arith.shli %eight, %eight : i8
  %sum = arith.addf %x, %plus_zero : f32
  return %quotient, %shifted, %sum : i8, i8, f32
}

// CHECK-LABEL: @takes_known_branches
// CHECK-NOT: {{scf.if|cond_br|muli}}
func.func @takes_known_branches(%x: i32) -> i32 {
  %no = arith.constant false
  %y = scf.if %no -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  cf.cond_br %no, ^square, ^same
^square:
  %square = arith.muli %y, %y : i32
  return %square : i32
^same:
  return %y : i32
}

// CHECK-LABEL: @wraps_at_the_width_of_index
// CHECK: arith.constant 65536 : i64
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  func.func @wraps_at_the_width_of_index() -> i64 {
    %a = arith.constant 65536 : index
    %b = arith.constant 65537 : index
    %product = arith.muli %a, %b : index
    %wide = arith.index_cast %product : index to i64
    return %wide : i64
  }
}
