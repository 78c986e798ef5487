// test: run --input -3 --input -1 --input 2
func.func @main(%power: i32, %unit: i32, %base: f32) {
  %fraction = math.fpowi %base, %power : f32, i32
  vector.print %fraction : f32 // output: 0.125
  %sign = math.ipowi %unit, %power : i32
  vector.print %sign : i32 // output: -1
  %nothing = math.ipowi %power, %power : i32
  vector.print %nothing : i32 // output: 0
  %three = math.absi %power : i32
  %cube = math.ipowi %power, %three : i32
  vector.print %cube : i32 // output: -27
  return
}
