// test: run
// The tokens order the ops, not their place in the text.
// output: 8
ml_program.global private mutable @count(3 : i64) : i64

ml_program.subgraph @main() -> i64 {
  %value, %loaded = ml_program.global_load_graph @count ordering(%stored -> !ml_program.token) : i64
  %start = ml_program.token
  %eight = arith.constant 8 : i64
  %stored = ml_program.global_store_graph @count = %eight ordering(%start -> !ml_program.token) : i64
  ml_program.output %value : i64
}
