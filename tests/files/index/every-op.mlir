// test: run
// Every op of the dialect, on a negative and a positive operand.
// output: ( -5, -9, -14, 0, -5, -5 )
// output: ( -3, -3, -4, -1, 2, -7, -28, -2 )
// output: ( 24, 25, 1, 49, 2, 12 )
// output: ( 1, 0, 1, 1 )
// output: 249
func.func @show(%a: index, %b: index) {
  %add = index.add %a, %b
  %sub = index.sub %a, %b
  %mul = index.mul %a, %b
  %and = index.and %a, %b
  %or = index.or %a, %b
  %xor = index.xor %a, %b
  %row0 = vector.from_elements %add, %sub, %mul, %and, %or, %xor : vector<6xindex>
  %signed0 = arith.index_cast %row0 : vector<6xindex> to vector<6xi32>
  vector.print %signed0 : vector<6xi32>
  %divs = index.divs %a, %b
  %ceildivs = index.ceildivs %a, %b
  %floordivs = index.floordivs %a, %b
  %rems = index.rems %a, %b
  %maxs = index.maxs %a, %b
  %mins = index.mins %a, %b
  %shl = index.shl %a, %b
  %shrs = index.shrs %a, %b
  %row1 = vector.from_elements %divs, %ceildivs, %floordivs, %rems, %maxs, %mins, %shl, %shrs : vector<8xindex>
  %signed1 = arith.index_cast %row1 : vector<8xindex> to vector<8xi32>
  vector.print %signed1 : vector<8xi32>
  %u = index.mul %a, %a
  %divu = index.divu %u, %b
  %ceildivu = index.ceildivu %u, %b
  %remu = index.remu %u, %b
  %maxu = index.maxu %u, %b
  %minu = index.minu %u, %b
  %shru = index.shru %u, %b
  %row2 = vector.from_elements %divu, %ceildivu, %remu, %maxu, %minu, %shru : vector<6xindex>
  %signed2 = arith.index_cast %row2 : vector<6xindex> to vector<6xi32>
  vector.print %signed2 : vector<6xi32>
  %less = index.cmp slt(%a, %b)
  %below = index.cmp ult(%a, %b)
  %true = index.bool.constant true
  %bits = index.sizeof
  %byte = index.constant 8
  %wide = index.cmp ugt(%bits, %byte)
  %flags = vector.from_elements %less, %below, %true, %wide : vector<4xi1>
  vector.print %flags : vector<4xi1>
  %narrow = index.casts %a : index to i8
  %unsigned = index.castu %narrow : i8 to index
  vector.print %unsigned : index
  return
}

func.func @main() {
  %a0 = arith.constant -7 : index
  %b0 = arith.constant 2 : index
  call @show(%a0, %b0) : (index, index) -> ()
  return
}
