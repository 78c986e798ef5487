// The mark after a loop must follow a landing pad.
// test: bench --profile --entry f --input 3
llvm.func @__gcc_personality_v0(...) -> i32
llvm.func @getpid() -> i32
llvm.func @step() -> i32 attributes {no_inline} {
  %p = llvm.call @getpid() : () -> i32
  llvm.return %p : i32
}
llvm.func @spin(%n: i32) -> i32 attributes {personality = @__gcc_personality_v0} {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %p = llvm.invoke @step() to ^next unwind ^pad : () -> i32
^next:
  %j = llvm.add %i, %one : i32
  %more = llvm.icmp "slt" %j, %n : i32
  llvm.cond_br %more, ^loop(%j : i32), ^done
^done:
  llvm.return %j : i32
^pad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %e : !llvm.struct<(ptr, i32)>
}
func.func @f(%n: i32) -> i32 {
  %r = llvm.call @spin(%n) : (i32) -> i32
  return %r : i32
}
