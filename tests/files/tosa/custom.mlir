// test: build --emit llvm-ir
func.func @f(%x: tensor<2xi32>) -> tensor<2xi32> {
  // expected-error @+1 {{runs the operator "blur", which TOSA does not define}}
  %0 = tosa.custom %x {domain_name = "acme", implementation_attrs = "", operator_name = "blur"} : (tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
