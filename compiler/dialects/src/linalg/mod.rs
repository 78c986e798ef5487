//! The `linalg` dialect. A named op is data over one structured op: see [`Structured`].

mod kernel;
mod named;
pub mod relayout;
mod scalar;
mod structured;
mod syntax;

pub use kernel::{Destination, Kernel, KernelKind, KernelYield};
use mlirc_ir::constraint::*;
use mlirc_ir::traits::{EQUAL_GROUPS, NO_EFFECT, PURE, READS, RECURSIVE, SINGLE_BLOCK, TERMINATOR, WRITES};
use mlirc_ir::{Dialect, Ir, Op, Registry, Result, check, ops};
pub use named::*;
pub use structured::{Structured, build_generic};
pub use syntax::{add_named_body, parse_named};

use crate::func::YIELD_SYNTAX;

/// On tensors alone a structured op has only the effects of its body.
const STRUCTURED: u32 = READS | WRITES | RECURSIVE | SINGLE_BLOCK;
const CONTAINER: TypeRule =
    TypeRule::Is(|ty| (ty.is_tensor() || ty.is_memref()) && !ty.is_unranked(), "a ranked tensor or memref");

ops! {
    Linalg;
    /// A loop nest, given by how it indexes each operand and by a scalar body.
    Generic = "linalg.generic" => (inputs* ANY, outputs* CONTAINER) -> (results* TENSOR)
        [indexing_maps: MAPS, iterator_types: ARRAY, doc? STRING, library_call? STRING]
        { regions: &["body"], parse: syntax::parse_generic, print: syntax::print_generic, verify: structured::verify, traits: STRUCTURED }
    /// Applies a scalar body to each element.
    Map = "linalg.map" => (inputs* CONTAINER, outputs: CONTAINER) -> (results* TENSOR) []
        { regions: &["body"], parse: syntax::parse_short, print: syntax::print_short, verify: structured::verify, traits: STRUCTURED }
    /// Combines the elements along some dimensions.
    Reduce = "linalg.reduce" => (inputs* CONTAINER, outputs* CONTAINER) -> (results* TENSOR) [dimensions: I64S]
        { regions: &["body"], parse: syntax::parse_short, print: syntax::print_short, verify: structured::verify, traits: STRUCTURED | EQUAL_GROUPS }
    Transpose = "linalg.transpose" => (inputs: CONTAINER, outputs: CONTAINER) -> (results* TENSOR) [permutation: I64S]
        { regions: &["body"], parse: syntax::parse_short, print: syntax::print_short, verify: structured::verify, traits: STRUCTURED }
    /// Repeats its input along new dimensions.
    Broadcast = "linalg.broadcast" => (inputs: CONTAINER, outputs: CONTAINER) -> (results* TENSOR) [dimensions: I64S]
        { regions: &["body"], parse: syntax::parse_short, print: syntax::print_short, verify: structured::verify, traits: STRUCTURED }
    Yield = "linalg.yield" => (values* ANY) -> () [] { syntax: YIELD_SYNTAX, verify: verify_yield, traits: PURE | TERMINATOR }
    /// The current position along one loop of the structured op around it.
    Index = "linalg.index" => () -> (result: INDEX) [dim: I64] { syntax: "$dim attr-dict : type($result)", verify: verify_index, traits: NO_EFFECT }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("linalg", [Linalg::defs(), NamedOp::defs(), relayout::defs()].concat()));
    registry.add(Dialect::new("mlirc", kernel::Internal::defs()));
}

fn verify_yield(ir: &Ir, op: Op) -> Result {
    let Some(parent) = ir.parent_op(op).and_then(|parent| Structured::of(ir, parent)) else {
        return Err(ir.error(op, "must be directly inside a structured linalg op"));
    };
    let (wanted, found): (Vec<_>, _) =
        (parent.outputs.iter().map(|&output| ir.ty(output).element()).collect(), ir.types(ir.operands(op)));
    check!(ir, op, found == wanted, "yields {found:?}, but the elements of the outputs are {wanted:?}");
    Ok(())
}

fn verify_index(ir: &Ir, op: Op) -> Result {
    let Some(parent) = ir.parent_op(op).and_then(|parent| Structured::of(ir, parent)) else {
        return Err(ir.error(op, "must be directly inside a structured linalg op"));
    };
    check!(
        ir,
        op,
        Index(op).position(ir) < parent.loops(),
        "names a loop that is not among the {} of its parent",
        parent.loops()
    );
    Ok(())
}

impl Index {
    pub fn position(self, ir: &Ir) -> usize {
        self.dim(ir).as_i64().unwrap_or(-1) as usize
    }
}
