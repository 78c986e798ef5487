func.func @pick(%x: tensor<3xi64>, %at: index) -> i64 {
  %element = tensor.extract %x[%at] : tensor<3xi64>
  return %element : i64
}
