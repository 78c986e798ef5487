//! The `scf` dialect: loops and conditions as regions.

mod build;
mod edges;
mod syntax;
mod verify;

pub use build::ScfBuild;
pub use edges::RUNS_ONCE;
use mlirc_ir::constraint::*;
use mlirc_ir::traits::{GRAPH, PARALLEL, PURE, RECURSIVE, RETURN_LIKE, SINGLE_BLOCK, TERMINATOR};
use mlirc_ir::{Dialect, Ir, Mixed, Registry, Value, ops};

use crate::func::YIELD_SYNTAX;
pub use crate::internal::THREADED;

const STRUCTURED: u32 = RECURSIVE | SINGLE_BLOCK;

ops! {
    Scf;
    /// Counts from `lower` up to `upper`, and carries values from one iteration to the next.
    For = "scf.for" => (lower: INT_OR_INDEX, upper: same("lower"), step: same("lower"), inits* ANY) -> (results* ANY) [unsignedCmp? UNIT] {
        regions: &["body"], traits: STRUCTURED, terminator: Yield::def, region_branch: &edges::FOR,
        parse: syntax::parse_for, print: syntax::print_for, verify: verify::for_loop,
    }
    /// Runs one of two regions; the second may be empty if there are no results.
    If = "scf.if" => (condition: BOOL) -> (results* ANY) [] {
        regions: &["then", "else"], traits: STRUCTURED, terminator: Yield::def, region_branch: &edges::IF,
        syntax: "$condition arrow($results) $then (? else $else )? attr-dict", verify: verify::if_else,
    }
    /// Runs `before`, then `after` and `before` again for as long as the condition holds.
    While = "scf.while" => (inits* ANY) -> (results* ANY) [] {
        regions: &["before", "after"], traits: STRUCTURED, region_branch: &edges::WHILE,
        parse: syntax::parse_while, print: syntax::print_while, verify: verify::while_loop,
    }
    /// Passes its values to the loop's second region if the condition holds, and else to its results.
    Condition = "scf.condition" => (condition: BOOL, values* ANY) -> () [] {
        syntax: "( $condition ) attr-dict (? $values : type($values) )?", parents: &["scf.while"], traits: PURE | TERMINATOR,
        passes: |ir, op, _| 1..ir.operands(op).len(),
    }
    /// Runs a region of any number of blocks once.
    ExecuteRegion = "scf.execute_region" => () -> (results* ANY) [no_inline? UNIT] {
        regions: &["body"], traits: RECURSIVE, region_branch: &RUNS_ONCE, verify: verify::has_blocks,
        syntax: "arrow($results) (? no_inline $no_inline )? $body attr-dict",
    }
    /// Runs region `i + 1` if the flag equals case `i`, and else region 0.
    IndexSwitch = "scf.index_switch" => (flag: INDEX) -> (results* ANY) [cases: I64S] {
        regions: &["default", "case_regions"], variadic_regions: true, traits: STRUCTURED, terminator: Yield::def,
        region_branch: &edges::SWITCH, parse: syntax::parse_switch, print: syntax::print_switch, verify: verify::switch,
    }
    /// Ends a region and passes values on.
    Yield = "scf.yield" => (values* ANY) -> () [] {
        syntax: YIELD_SYNTAX, traits: PURE | TERMINATOR | RETURN_LIKE,
        parents: &["scf.for", "scf.if", "scf.while", "scf.execute_region", "scf.index_switch"],
    }
    /// Runs its body for every point of a grid, in any order, and reduces what the iterations give.
    Parallel = "scf.parallel" => (lowers* INDEX, uppers* INDEX, steps* INDEX, inits* ANY) -> (results* ANY) [unsignedCmp? UNIT] {
        regions: &["body"], traits: STRUCTURED | PARALLEL, terminator: Reduce::def,
        parse: syntax::parse_parallel, print: syntax::print_parallel, verify: verify::parallel,
    }
    /// Ends an iteration of `scf.parallel`. Each value has a region that combines two partial results.
    Reduce = "scf.reduce" => (values* ANY) -> () [] {
        regions: &["reductions"], variadic_regions: true, traits: STRUCTURED | TERMINATOR, parents: &["scf.parallel"],
        syntax: "(? ( $values : type($values) ) $reductions )? attr-dict", verify: verify::reduce,
    }
    /// Gives the combination of two partial results.
    ReduceReturn = "scf.reduce.return" => (value: ANY) -> () []
        { syntax: "$value attr-dict : type($value)", parents: &["scf.reduce"], traits: PURE | TERMINATOR | RETURN_LIKE }
    /// Runs its body for every point of a grid, in any order; the iterations fill in slices of shared tensors.
    Forall = "scf.forall" => (dynamic_lowers* INDEX, dynamic_uppers* INDEX, dynamic_steps* INDEX, outputs* TENSOR) -> (results* same("outputs"))
        [staticLowerBound: I64S, staticUpperBound: I64S, staticStep: I64S, mapping? ARRAY] {
        regions: &["body"], traits: STRUCTURED | PARALLEL, terminator: InParallel::def,
        parse: syntax::parse_forall, print: syntax::print_forall, verify: verify::forall,
    }
    /// Ends an iteration of `scf.forall`, and holds its `tensor.parallel_insert_slice` ops.
    InParallel = "scf.forall.in_parallel" => () -> () [] {
        regions: &["body"], traits: STRUCTURED | GRAPH | TERMINATOR, parents: &["scf.forall"], syntax: "$body attr-dict",
        parse: syntax::parse_in_parallel, verify: verify::in_parallel,
    }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("scf", Scf::defs()));
}

impl For {
    pub fn counter(self, ir: &Ir) -> Value {
        ir.args(ir.body(self.0))[0]
    }

    /// The arguments of the body that stand for `inits`.
    pub fn carried(self, ir: &Ir) -> &[Value] {
        &ir.args(ir.body(self.0))[1..]
    }
}

impl Forall {
    pub fn rank(self, ir: &Ir) -> usize {
        self.staticUpperBound(ir).ints().len()
    }

    pub fn lowers(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::merge(self.staticLowerBound(ir).ints(), &self.dynamic_lowers(ir))
    }

    pub fn uppers(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::merge(self.staticUpperBound(ir).ints(), &self.dynamic_uppers(ir))
    }

    pub fn steps(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::merge(self.staticStep(ir).ints(), &self.dynamic_steps(ir))
    }

    pub fn counters(self, ir: &Ir) -> &[Value] {
        &ir.args(ir.body(self.0))[..self.rank(ir)]
    }

    /// The arguments of the body that stand for `outputs`.
    pub fn shared(self, ir: &Ir) -> &[Value] {
        &ir.args(ir.body(self.0))[self.rank(ir)..]
    }
}
