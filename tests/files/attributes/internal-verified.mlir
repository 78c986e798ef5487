// test: check
func.func @wrong_op(%x: i32) -> i32 {
  // expected-error @+1 {{cannot have the attribute 'mlirc.owned'}}
  %y = arith.addi %x, %x {mlirc.owned} : i32
  return %y : i32
}

// expected-error @+1 {{attribute 'mlirc.tuned' must be a unit attribute}}
func.func private @wrong_type() attributes {mlirc.tuned = 1}

// expected-error @+1 {{has the attribute 'mlirc.tund', which mlirc does not define}}
func.func private @unknown() attributes {mlirc.tund}
