// test: run
// Every float op of arith.
// output: ( 92.3, 108.3, -802.4, -12.5375, 4.3 )
// output: ( 100.3, -8, 100.3, -8 )
// output: ( -100.3, 100.5, 100, 156 )
// output: 1120442778
// output: 0
func.func @show(%a: f32, %b: f32) {
  %addf = arith.addf %a, %b : f32
  %subf = arith.subf %a, %b : f32
  %mulf = arith.mulf %a, %b : f32
  %divf = arith.divf %a, %b : f32
  %remf = arith.remf %a, %b : f32
  %row0 = vector.from_elements %addf, %subf, %mulf, %divf, %remf : vector<5xf32>
  vector.print %row0 : vector<5xf32>
  %maximumf = arith.maximumf %a, %b : f32
  %minimumf = arith.minimumf %a, %b : f32
  %maxnumf = arith.maxnumf %a, %b : f32
  %minnumf = arith.minnumf %a, %b : f32
  %row1 = vector.from_elements %maximumf, %minimumf, %maxnumf, %minnumf : vector<4xf32>
  vector.print %row1 : vector<4xf32>
  %negf = arith.negf %a : f32
  %half = arith.truncf %a : f32 to bf16
  %rounded = arith.extf %half : bf16 to f32
  %fptosi = arith.fptosi %negf : f32 to i8
  %fptoui = arith.fptoui %a : f32 to i8
  %sitofp = arith.sitofp %fptoui : i8 to f32
  %uitofp = arith.uitofp %fptosi : i8 to f32
  %casts = vector.from_elements %negf, %rounded, %sitofp, %uitofp : vector<4xf32>
  vector.print %casts : vector<4xf32>
  %bits = arith.bitcast %a : f32 to i32
  vector.print %bits : i32
  %unordered = arith.cmpf ult, %a, %b : f32
  vector.print %unordered : i1
  return
}

func.func @main() {
  %a0 = arith.constant 100.3 : f32
  %b0 = arith.constant -8.0 : f32
  call @show(%a0, %b0) : (f32, f32) -> ()
  return
}
