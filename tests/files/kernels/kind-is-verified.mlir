// test: check

func.func @rows_are_missing(%x: tensor<4xf32>, %out: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{must have 'rows' if its kind is rows}}
  %result = mlirc.kernel rows ins(%x : tensor<4xf32>) outs(%out : tensor<f32>) {
  ^bb0(%a: tensor<4xf32>, %b: tensor<f32>):
    %c = linalg.reduce { arith.addf } ins(%a : tensor<4xf32>) outs(%b : tensor<f32>) dimensions = [0]
    mlirc.yield %c : tensor<f32>
  } -> tensor<f32>
  return %result : tensor<f32>
}

func.func @too_many_rows(%x: tensor<4xf32>, %out: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{needs 'rows' from 1 to}}
  %result = mlirc.kernel rows ins(%x : tensor<4xf32>) outs(%out : tensor<f32>) attributes {rows = 2} {
  ^bb0(%a: tensor<4xf32>, %b: tensor<f32>):
    %c = linalg.reduce { arith.addf } ins(%a : tensor<4xf32>) outs(%b : tensor<f32>) dimensions = [0]
    mlirc.yield %c : tensor<f32>
  } -> tensor<f32>
  return %result : tensor<f32>
}

func.func @nothing_is_summed(%x: tensor<4xf32>, %out: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{must hold a reduction}}
  %result = mlirc.kernel contraction ins(%x : tensor<4xf32>) outs(%out : tensor<f32>) {
  ^bb0(%a: tensor<4xf32>, %b: tensor<f32>):
    %c = linalg.abs ins(%b : tensor<f32>) outs(%b : tensor<f32>) -> tensor<f32>
    mlirc.yield %c : tensor<f32>
  } -> tensor<f32>
  return %result : tensor<f32>
}
