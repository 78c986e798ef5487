// test: run
// Every float op of math.
// output: ( 2.5, 3, 2, 3, 2, 2 )
// output: ( 1.58114, 0.632456, 1.35721, 12.1825, 5.65685, 11.1825 )
// output: ( 0.916291, 1.32193, 0.39794, 1.25276, 0.999593, 0.000406952 )
// output: ( 0.598472, -0.801144, -0.747022, 6.0502, 6.13229, 0.986614, 1.19029, 1.64723, 1.5668 )
// output: ( -0.25268, 1.82348, -0.255413, -0.247404, 0.968912 )
// output: ( 1.67046, -2.5, 0.795271, 15.625, 1.875, 2.5 )
// output: ( 1, 1, 0, 0 )
// output: ( 0, 0, 1, 0 )
// output: ( 0, 0, 0, 1 )
// output: ( 1, 0, 0, 0 )
func.func @show(%a: f64, %b: f64) {
  %absf = math.absf %a : f64
  %ceil = math.ceil %a : f64
  %floor = math.floor %a : f64
  %round = math.round %a : f64
  %roundeven = math.roundeven %a : f64
  %trunc = math.trunc %a : f64
  %row0 = vector.from_elements %absf, %ceil, %floor, %round, %roundeven, %trunc : vector<6xf64>
  vector.print %row0 : vector<6xf64>
  %sqrt = math.sqrt %a : f64
  %rsqrt = math.rsqrt %a : f64
  %cbrt = math.cbrt %a : f64
  %exp = math.exp %a : f64
  %exp2 = math.exp2 %a : f64
  %expm1 = math.expm1 %a : f64
  %row1 = vector.from_elements %sqrt, %rsqrt, %cbrt, %exp, %exp2, %expm1 : vector<6xf64>
  vector.print %row1 : vector<6xf64>
  %log = math.log %a : f64
  %log2 = math.log2 %a : f64
  %log10 = math.log10 %a : f64
  %log1p = math.log1p %a : f64
  %erf = math.erf %a : f64
  %erfc = math.erfc %a : f64
  %row2 = vector.from_elements %log, %log2, %log10, %log1p, %erf, %erfc : vector<6xf64>
  vector.print %row2 : vector<6xf64>
  %sin = math.sin %a : f64
  %cos = math.cos %a : f64
  %tan = math.tan %a : f64
  %sinh = math.sinh %a : f64
  %cosh = math.cosh %a : f64
  %tanh = math.tanh %a : f64
  %atan = math.atan %a : f64
  %asinh = math.asinh %a : f64
  %acosh = math.acosh %a : f64
  %row3 = vector.from_elements %sin, %cos, %tan, %sinh, %cosh, %tanh, %atan, %asinh, %acosh : vector<9xf64>
  vector.print %row3 : vector<9xf64>
  %asin = math.asin %b : f64
  %acos = math.acos %b : f64
  %atanh = math.atanh %b : f64
  %sine, %cosine = math.sincos %b : f64
  %small = vector.from_elements %asin, %acos, %atanh, %sine, %cosine : vector<5xf64>
  vector.print %small : vector<5xf64>
  %atan2 = math.atan2 %a, %b : f64
  %copysign = math.copysign %a, %b : f64
  %powf = math.powf %a, %b : f64
  %three = arith.constant 3 : i32
  %fpowi = math.fpowi %a, %three : f64, i32
  %fma = math.fma %a, %b, %a : f64
  %clampf = math.clampf %exp to [%b, %a] : f64
  %pairs = vector.from_elements %atan2, %copysign, %powf, %fpowi, %fma, %clampf : vector<6xf64>
  vector.print %pairs : vector<6xf64>
  %kinds = arith.constant dense<[1.0, 0.0, 0x7F800000, 0x7FC00000]> : vector<4xf32>
  %isfinite = math.isfinite %kinds : vector<4xf32>
  vector.print %isfinite : vector<4xi1>
  %isinf = math.isinf %kinds : vector<4xf32>
  vector.print %isinf : vector<4xi1>
  %isnan = math.isnan %kinds : vector<4xf32>
  vector.print %isnan : vector<4xi1>
  %isnormal = math.isnormal %kinds : vector<4xf32>
  vector.print %isnormal : vector<4xi1>
  return
}

func.func @main() {
  %a0 = arith.constant 2.5 : f64
  %b0 = arith.constant -0.25 : f64
  call @show(%a0, %b0) : (f64, f64) -> ()
  return
}
