// Two callees that never run at once share their 4000 bytes. The 7 more are for a block that starts anywhere.
// test: build --arena --emit header --target thumbv7em-none-eabihf
// CHECK-NOT: ciface
// CHECK: int32_t both_try(void *arena, intptr_t arg0, int32_t *result0, mlirc_error *error);
// CHECK: #define both_ARENA_BYTES 4007
// CHECK: Add the stack that these take: fill.
// CHECK: #define both_STACK_BYTES {{[0-9]+}}
func.func private @fill(memref<1000xi32>)

func.func private @first(%at: index) -> i32 {
  %buffer = memref.alloc() : memref<1000xi32>
  func.call @fill(%buffer) : (memref<1000xi32>) -> ()
  %x = memref.load %buffer[%at] : memref<1000xi32>
  memref.dealloc %buffer : memref<1000xi32>
  return %x : i32
}

func.func private @second(%at: index) -> i32 {
  %x = func.call @first(%at) : (index) -> i32
  return %x : i32
}

func.func @both(%at: index) -> i32 {
  %x = func.call @first(%at) : (index) -> i32
  %y = func.call @second(%at) : (index) -> i32
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
