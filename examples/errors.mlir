// Errors at run time: a parser raises from deep inside its loop, and its caller carries on.
//
//     mlirc run examples/errors.mlir
//
// test: run
// output: 2024
// output: this is not a digit
// output: the error's code, which is that character: 120
memref.global "private" constant @words : memref<2x4xi8> = dense<[[50, 48, 50, 52], [49, 120, 50, 51]]> // "2024", "1x23"

func.func private @parse(%word: index) -> i32 {
  %zero = arith.constant 0 : i32
  %ten = arith.constant 10 : i32
  %ascii_zero = arith.constant 48 : i32
  %words = memref.get_global @words : memref<2x4xi8>
  %number = affine.for %at = 0 to 4 iter_args(%so_far = %zero) -> i32 {
    %byte = memref.load %words[%word, %at] : memref<2x4xi8>
    %character = arith.extui %byte : i8 to i32
    %digit = arith.subi %character, %ascii_zero : i32
    %is_wrong = arith.cmpi uge, %digit, %ten : i32
    scf.if %is_wrong {
      eh.raise %character, "this is not a digit"
    }
    %shifted = arith.muli %so_far, %ten : i32
    %next = arith.addi %shifted, %digit : i32
    affine.yield %next : i32
  }
  return %number : i32
}

func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  cf.br ^parse(%first : index)

^parse(%word: index):
  %following = arith.addi %word, %one : index
  // Each block gets what the invoke produces, the result or the error, and then what is forwarded.
  eh.invoke @parse(%word) label ^parsed(%following : index) ^failed(%following : index) : (index) -> i32

^parsed(%number: i32, %after_number: index):
  vector.print %number : i32
  cf.br ^next(%after_number : index)

^failed(%error: !eh.error, %after_error: index):
  eh.print %error
  %code = eh.code %error : i32
  vector.print str "the error's code, which is that character: "
  vector.print %code : i32
  cf.br ^next(%after_error : index)

^next(%position: index):
  %is_done = arith.cmpi eq, %position, %count : index
  cf.cond_br %is_done, ^done, ^parse(%position : index)

^done:
  return
}
