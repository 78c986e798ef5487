// Draws the Mandelbrot set, and prints it through the C library.
// test: run
func.func private @putchar(i32) -> i32

memref.global "private" constant @shades : memref<8xi32> = dense<[32, 46, 44, 45, 58, 43, 42, 35]>  // " .,-:+*#"

// How many steps z -> z² + c takes to leave the circle of radius 2, up to 21.
func.func private @escape_time(%c: complex<f64>) -> index {
  %none = arith.constant 0 : index
  %one = arith.constant 1 : index
  %limit = arith.constant 21 : index
  %radius = arith.constant 2.0 : f64
  %last, %steps = scf.while (%z = %c, %n = %none) : (complex<f64>, index) -> (complex<f64>, index) {
    %distance = complex.abs %z : complex<f64>
    %inside = arith.cmpf ole, %distance, %radius : f64
    %patient = arith.cmpi ult, %n, %limit : index
    %again = arith.andi %inside, %patient : i1
    scf.condition(%again) %z, %n : complex<f64>, index
  } do {
  ^step(%z: complex<f64>, %n: index):
    %square = complex.mul %z, %z : complex<f64>
    %next = complex.add %square, %c : complex<f64>
    %more = arith.addi %n, %one : index
    scf.yield %next, %more : complex<f64>, index
  }
  return %steps : index
}

// The coordinate of a pixel that is `offset` pixels from the origin.
func.func private @coordinate(%offset: index, %pixel: f64) -> f64 {
  %whole = arith.index_cast %offset : index to i32
  %real = arith.sitofp %whole : i32 to f64
  %scaled = arith.mulf %real, %pixel : f64
  return %scaled : f64
}

func.func @main() {
  %width = arith.constant 0.046875 : f64
  %height = arith.constant 0.125 : f64
  %newline = arith.constant 10 : i32
  %shades = memref.get_global @shades : memref<8xi32>
  %picture = memref.alloc() : memref<17x60xi32>
  affine.parallel (%y, %x) = (-8, -44) to (9, 16) {
    %re = func.call @coordinate(%x, %width) : (index, f64) -> f64
    %im = func.call @coordinate(%y, %height) : (index, f64) -> f64
    %c = complex.create %re, %im : complex<f64>
    %steps = func.call @escape_time(%c) : (complex<f64>) -> index
    %three = arith.constant 3 : index
    %level = arith.divui %steps, %three : index
    %shade = memref.load %shades[%level] : memref<8xi32>
    affine.store %shade, %picture[%y + 8, %x + 44] : memref<17x60xi32>
  }
  affine.for %y = 0 to 17 {
    affine.for %x = 0 to 60 {
      %shade = affine.load %picture[%y, %x] : memref<17x60xi32>
      func.call @putchar(%shade) : (i32) -> i32
    }
    func.call @putchar(%newline) : (i32) -> i32
  }
  memref.dealloc %picture : memref<17x60xi32>
  return
}

// output:                               ..........,:,-#.....          
// output:                           ............,:-##-,........       
// output:                        ............,,,-######,,........     
// output:                     ..........,+###-##########*#-,---,..    
// output:                 .............,#-+###################,....   
// output:          ........-,,,,:,,,,,,+######################+-,...  
// output:     ............,,:######*:-:########################-..... 
// output:   ..........,,#--###################################+,..... 
// output:   ################################################+-,...... 
// output:   ..........,,#--###################################+,..... 
// output:     ............,,:######*:-:########################-..... 
// output:          ........-,,,,:,,,,,,+######################+-,...  
// output:                 .............,#-+###################,....   
// output:                     ..........,+###-##########*#-,---,..    
// output:                        ............,,,-######,,........     
// output:                           ............,:-##-,........       
// output:                               ..........,:,-#.....          
