// test: run
// Small float formats round to nearest even, and overflow as each format says.
// output: ( 1, 1.5, -0.00292969, 320, -0, inf )
// output: ( 57, 59, -126, 121, -128, 127 )
// output: ( 2, 3, -0, 6, -0, 6 )
// output: ( 0, 0, -0, 256, -0, 384 )
func.func @through(%x: vector<6xf32>, %scale: f8E8M0FNU) {
  %a = arith.truncf %x : vector<6xf32> to vector<6xf8E5M2>
  vector.print %a : vector<6xf8E5M2>
  %b = arith.truncf %x : vector<6xf32> to vector<6xf8E4M3FN>
  %bits = arith.bitcast %b : vector<6xf8E4M3FN> to vector<6xi8>
  vector.print %bits : vector<6xi8>
  %c = arith.truncf %x : vector<6xf32> to vector<6xf4E2M1FN>
  %sum = arith.addf %c, %c : vector<6xf4E2M1FN>
  %wide = arith.extf %sum : vector<6xf4E2M1FN> to vector<6xf32>
  vector.print %wide : vector<6xf32>
  %scales = vector.broadcast %scale : f8E8M0FNU to vector<6xf8E8M0FNU>
  %down = arith.scaling_truncf %x, %scales : vector<6xf32>, vector<6xf8E8M0FNU> to vector<6xf4E2M1FN>
  %up = arith.scaling_extf %down, %scale : vector<6xf4E2M1FN>, f8E8M0FNU to vector<6xf32>
  vector.print %up : vector<6xf32>
  return
}

func.func @main() {
  %x = arith.constant dense<[1.125, 1.375, -0.003, 300.0, -0.0, 70000.0]> : vector<6xf32>
  %scale = arith.constant 64.0 : f8E8M0FNU
  call @through(%x, %scale) : (vector<6xf32>, f8E8M0FNU) -> ()
  return
}
