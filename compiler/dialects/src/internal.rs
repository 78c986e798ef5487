//! The `mlirc.*` attributes, through which one pass tells a later one what it knows.

/// On a loop whose values are to stay in registers at the cost of any others. LLVM otherwise takes all loops of one
/// depth to be equally busy.
pub const HOT: &str = "mlirc.hot";
/// On a parallel loop: the work of one iteration, if its maker knows that better than an estimate can.
pub const ITERATION_WORK: &str = "mlirc.iteration_work";
/// On a function that holds one structured op or kernel and nothing else.
pub const KERNEL: &str = "mlirc.kernel";
/// Marks a scalar op that gets none of the liberties of `linalg` ops, as when the source did not write it inside one.
pub const EXACT: &str = "mlirc.exact";
/// On a public function: it gets no wrapper.
pub const NO_WRAPPER: &str = "mlirc.no_wrapper";
/// On a function: the positions of the tensors that other code gives, which are the arguments of a definition or
/// the results of a declaration.
pub const FOREIGN_TENSORS: &str = "mlirc.foreign_tensors";
/// On a structured op that began on tensors: an output overlaps no operand but an identical input.
pub const DISJOINT: &str = "mlirc.disjoint";
/// On a structured op or kernel whose results are only returned.
pub const LEAVES: &str = "mlirc.leaves";
