// test: run
// Every op of the dialect at an ordinary point.
// output: ( 1.25, 1 )
// output: ( -2.75, 2 )
// output: ( -0.75, 3.375 )
// output: ( -0.529412, 0.617647 )
// output: ( -6.10245, -4.82255 )
// output: ( -0.630799, 0.478977 )
// output: ( 0.75, -1.5 )
// output: ( -0.75, -1.5 )
// output: ( -0.447214, 0.894427 )
// output: ( 0.680827, 1.1016 )
// output: ( 0.405967, -0.656868 )
// output: ( 0.0334139, 0.471183 )
// output: ( -0.966586, 0.471183 )
// output: ( 0.517037, 2.03444 )
// output: ( 0.419165, 1.40565 )
// output: ( -1.60349, 1.55797 )
// output: ( 1.72123, 1.4514 )
// output: ( -0.0983878, 0.988112 )
// output: ( -1.56287, 0.103581 )
// output: ( 4.64062, -0.84375 )
// output: ( 1.67705, 2.03444 )
// output: 0
// output: 1065353216
func.func @print(%z: complex<f64>) {
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  %both = vector.from_elements %re, %im : vector<2xf64>
  vector.print %both : vector<2xf64>
  return
}

func.func @show(%a: complex<f64>, %b: complex<f64>) {
  %add = complex.add %a, %b : complex<f64>
  call @print(%add) : (complex<f64>) -> ()
  %sub = complex.sub %a, %b : complex<f64>
  call @print(%sub) : (complex<f64>) -> ()
  %mul = complex.mul %a, %b : complex<f64>
  call @print(%mul) : (complex<f64>) -> ()
  %div = complex.div %a, %b : complex<f64>
  call @print(%div) : (complex<f64>) -> ()
  %pow = complex.pow %a, %b : complex<f64>
  call @print(%pow) : (complex<f64>) -> ()
  %atan2 = complex.atan2 %a, %b : complex<f64>
  call @print(%atan2) : (complex<f64>) -> ()
  %neg = complex.neg %a : complex<f64>
  call @print(%neg) : (complex<f64>) -> ()
  %conj = complex.conj %a : complex<f64>
  call @print(%conj) : (complex<f64>) -> ()
  %sign = complex.sign %a : complex<f64>
  call @print(%sign) : (complex<f64>) -> ()
  %sqrt = complex.sqrt %a : complex<f64>
  call @print(%sqrt) : (complex<f64>) -> ()
  %rsqrt = complex.rsqrt %a : complex<f64>
  call @print(%rsqrt) : (complex<f64>) -> ()
  %exp = complex.exp %a : complex<f64>
  call @print(%exp) : (complex<f64>) -> ()
  %expm1 = complex.expm1 %a : complex<f64>
  call @print(%expm1) : (complex<f64>) -> ()
  %log = complex.log %a : complex<f64>
  call @print(%log) : (complex<f64>) -> ()
  %log1p = complex.log1p %a : complex<f64>
  call @print(%log1p) : (complex<f64>) -> ()
  %sin = complex.sin %a : complex<f64>
  call @print(%sin) : (complex<f64>) -> ()
  %cos = complex.cos %a : complex<f64>
  call @print(%cos) : (complex<f64>) -> ()
  %tan = complex.tan %a : complex<f64>
  call @print(%tan) : (complex<f64>) -> ()
  %tanh = complex.tanh %a : complex<f64>
  call @print(%tanh) : (complex<f64>) -> ()
  %three = arith.constant 3 : i32
  %powi = complex.powi %a, %three : complex<f64>, i32
  call @print(%powi) : (complex<f64>) -> ()
  %abs = complex.abs %a : complex<f64>
  %angle = complex.angle %a : complex<f64>
  %polar = complex.create %abs, %angle : complex<f64>
  %eq = complex.eq %a, %conj : complex<f64>
  %neq = complex.neq %a, %conj : complex<f64>
  %chosen = arith.select %neq, %polar, %a : complex<f64>
  call @print(%chosen) : (complex<f64>) -> ()
  vector.print %eq : i1
  return
}

func.func @main() {
  %a = complex.constant [-0.75, 1.5] : complex<f64>
  %b = complex.constant [2.0, -0.5] : complex<f64>
  call @show(%a, %b) : (complex<f64>, complex<f64>) -> ()
  %c = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %bits = complex.bitcast %c : complex<f32> to i64
  vector.print %bits : i64
  return
}
