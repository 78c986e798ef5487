// test: run
// Every integer op of arith and math, where signed and unsigned readings differ.
// output: ( 1, -5, -6, 2, -1, -3, -16, -1, 31 )
// output: ( 0, 84, 0, 85, -1, -2, 2 )
// output: ( 3, -2, -2, 3 )
// output: ( 1, 1, -6, -1, -6, 2, -2, -8 )
// output: ( 2, 0, 1, 7 )
// output: ( -2, 254, -2, 254 )
// output: ( 107, 93, -68, 4, 103, 99, 0, 0, 0 )
// output: ( 14, 14, 15, 15, 14, 2, 2 )
// output: ( 100, 100, 7, 7 )
// output: ( 107, 0, -68, 2, -68, 2, 7, 0 )
// output: ( 100, 1, 2, 3 )
// output: ( 100, 100, 4, 100 )
func.func @show(%a: i8, %b: i8) {
  %addi = arith.addi %a, %b : i8
  %subi = arith.subi %a, %b : i8
  %muli = arith.muli %a, %b : i8
  %andi = arith.andi %a, %b : i8
  %ori = arith.ori %a, %b : i8
  %xori = arith.xori %a, %b : i8
  %shli = arith.shli %a, %b : i8
  %shrsi = arith.shrsi %a, %b : i8
  %shrui = arith.shrui %a, %b : i8
  %row0 = vector.from_elements %addi, %subi, %muli, %andi, %ori, %xori, %shli, %shrsi, %shrui : vector<9xi8>
  vector.print %row0 : vector<9xi8>
  %divsi = arith.divsi %a, %b : i8
  %divui = arith.divui %a, %b : i8
  %ceildivsi = arith.ceildivsi %a, %b : i8
  %ceildivui = arith.ceildivui %a, %b : i8
  %floordivsi = arith.floordivsi %a, %b : i8
  %remsi = arith.remsi %a, %b : i8
  %remui = arith.remui %a, %b : i8
  %row1 = vector.from_elements %divsi, %divui, %ceildivsi, %ceildivui, %floordivsi, %remsi, %remui : vector<7xi8>
  vector.print %row1 : vector<7xi8>
  %maxsi = arith.maxsi %a, %b : i8
  %maxui = arith.maxui %a, %b : i8
  %minsi = arith.minsi %a, %b : i8
  %minui = arith.minui %a, %b : i8
  %row2 = vector.from_elements %maxsi, %maxui, %minsi, %minui : vector<4xi8>
  vector.print %row2 : vector<4xi8>
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  %low, %high = arith.mulsi_extended %a, %b : i8
  %ulow, %uhigh = arith.mului_extended %a, %b : i8
  %less = arith.cmpi slt, %a, %b : i8
  %chosen = arith.select %less, %a, %b : i8
  %carried = arith.extui %carry : i1 to i8
  %power = math.ipowi %a, %b : i8
  %wide = vector.from_elements %sum, %carried, %low, %high, %ulow, %uhigh, %chosen, %power : vector<8xi8>
  vector.print %wide : vector<8xi8>
  %absi = math.absi %a : i8
  %ctlz = math.ctlz %a : i8
  %cttz = math.cttz %a : i8
  %ctpop = math.ctpop %a : i8
  %bits = vector.from_elements %absi, %ctlz, %cttz, %ctpop : vector<4xi8>
  vector.print %bits : vector<4xi8>
  %extsi = arith.extsi %a : i8 to i32
  %extui = arith.extui %a : i8 to i32
  %nibble = arith.trunci %a : i8 to i4
  %trunci = arith.extsi %nibble : i4 to i32
  %index = arith.index_castui %a : i8 to index
  %index_cast = arith.index_cast %index : index to i32
  %casts = vector.from_elements %extsi, %extui, %trunci, %index_cast : vector<4xi32>
  vector.print %casts : vector<4xi32>
  return
}

func.func @main() {
  %a0 = arith.constant -2 : i8
  %b0 = arith.constant 3 : i8
  call @show(%a0, %b0) : (i8, i8) -> ()
  %a1 = arith.constant 100 : i8
  %b1 = arith.constant 7 : i8
  call @show(%a1, %b1) : (i8, i8) -> ()
  return
}
