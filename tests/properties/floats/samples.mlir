// Arguments for the `math` functions: each pair of the special values, and then numbers from several ranges in turn.
memref.global "private" constant @specials : memref<24xf64> = dense<[
  0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 3.0, -3.0, 0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8000000000000,
  0x0000000000000001, 0x8000000000000003, 0x7FEFFFFFFFFFFFFF, 0xFFEFFFFFFFFFFFFF, 1.4e-45, 3.4028234e38, -3.4028234e38,
  88.7, 89.4, 709.7, 710.4]>
memref.global "private" constant @ranges : memref<8xf64> = dense<[0.6, 1.0, 1.5, 4.0, 28.0, 150.0, 1100.0, 1.1e6]>

func.func private @sample_f64(%i: index, %salt: i64, %step: index) -> f64 attributes {no_inline} {
  %c13 = arith.constant 13 : index
  %c24 = arith.constant 24 : index
  %c576 = arith.constant 576 : index
  %half_width = arith.constant 32 : i64
  %stir = arith.constant 0x1E3779B97F4A7C15 : i64
  %n = arith.index_cast %i : index to i64
  %seeded = arith.addi %n, %salt : i64
  %stirred = arith.muli %seeded, %stir : i64
  %top = arith.shrui %stirred, %half_width : i64
  %folded = arith.xori %stirred, %top : i64
  %bits = arith.muli %folded, %stir : i64
  %whole = arith.sitofp %bits : i64 to f64
  %to_unit = arith.constant 1.0842021724855044e-19 : f64
  %unit = arith.mulf %whole, %to_unit : f64
  %turn = arith.divui %i, %step : index
  %kind = arith.remui %turn, %c13 : index
  %random = scf.index_switch %kind -> f64
  case 8 {
    %any = arith.bitcast %bits : i64 to f64
    scf.yield %any : f64
  }
  case 9 {
    %low = arith.trunci %bits : i64 to i32
    %single = arith.bitcast %low : i32 to f32
    %any = arith.extf %single : f32 to f64
    scf.yield %any : f64
  }
  case 10 {
    %one = arith.constant 1.0 : f64
    %power = arith.constant 15 : i32
    %little = math.fpowi %unit, %power : f64, i32
    %near_one = arith.addf %one, %little : f64
    scf.yield %near_one : f64
  }
  case 11 {
    %power = arith.constant 5 : i32
    %little = math.fpowi %unit, %power : f64, i32
    scf.yield %little : f64
  }
  case 12 {
    %most = arith.constant 6.0e5 : f64
    %quarter = arith.constant 1.5707963267948966 : f64
    %scaled = arith.mulf %unit, %most : f64
    %quarters = math.floor %scaled : f64
    %near_an_axis = arith.mulf %quarters, %quarter : f64
    scf.yield %near_an_axis : f64
  }
  default {
    %ranges = memref.get_global @ranges : memref<8xf64>
    %range = memref.load %ranges[%kind] : memref<8xf64>
    %scaled = arith.mulf %unit, %range : f64
    scf.yield %scaled : f64
  }
  %specials = memref.get_global @specials : memref<24xf64>
  %which = arith.remui %turn, %c24 : index
  %special = memref.load %specials[%which] : memref<24xf64>
  %is_special = arith.cmpi ult, %i, %c576 : index
  %sample = arith.select %is_special, %special, %random : f64
  return %sample : f64
}

func.func private @sample_f32(%i: index, %salt: i64, %step: index) -> f32 {
  %wide = call @sample_f64(%i, %salt, %step) : (index, i64, index) -> f64
  %sample = arith.truncf %wide : f64 to f32
  return %sample : f32
}

func.func private @fill_f64(%all: memref<?xf64>, %salt: i64, %step: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %count = memref.dim %all, %c0 : memref<?xf64>
  affine.for %i = 0 to %count {
    %sample = func.call @sample_f64(%i, %salt, %step) : (index, i64, index) -> f64
    memref.store %sample, %all[%i] : memref<?xf64>
  }
  return
}

func.func private @fill_f32(%all: memref<?xf32>, %salt: i64, %step: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %count = memref.dim %all, %c0 : memref<?xf32>
  affine.for %i = 0 to %count {
    %sample = func.call @sample_f32(%i, %salt, %step) : (index, i64, index) -> f32
    memref.store %sample, %all[%i] : memref<?xf32>
  }
  return
}
