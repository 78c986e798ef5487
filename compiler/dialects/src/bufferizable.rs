//! The bufferization interface: what an op does to the buffers of its tensor operands.
//!
//! An op that only passes tensors along control-flow edges needs none of this.

use mlirc_ir::{Ir, Op};

use crate::bufferization::{Bufferization, Materialize};
use crate::linalg::Destination;
use crate::scf::Forall;
use crate::tensor::Tensor;
use crate::{arith, vector};

/// What an op does with one tensor operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Looks at the shape at most.
    Shape,
    Read,
    /// The first result is all or part of the same buffer.
    View,
    /// Computes its next tensor result in this buffer. Unless it `reads`, the old contents do not matter.
    Write {
        reads: bool,
    },
}

/// An op with this among its `interfaces` is bufferized by swapping its tensor operands for buffers
/// and dropping the results of those that it writes. So it must be valid in that form too.
pub struct Bufferizable {
    /// One for each operand. Those of operands that are not tensors are ignored.
    pub accesses: fn(&Ir, Op) -> Vec<Access>,
    /// Whether an operand that is read may be the very same buffer as one that is written.
    pub may_share: fn(&Ir, Op, read: usize, written: usize) -> bool,
}

const UPDATE: Access = Access::Write { reads: true };

const fn unshared(accesses: fn(&Ir, Op) -> Vec<Access>) -> Bufferizable {
    Bufferizable { accesses, may_share: |_, _, _, _| false }
}

fn each(ir: &Ir, op: Op, access: impl Fn(usize) -> Access) -> Vec<Access> {
    (0..ir.operands(op).len()).map(access).collect()
}

static MEASURES: Bufferizable = unshared(|ir, op| each(ir, op, |_| Access::Shape));
static READS: Bufferizable = unshared(|ir, op| each(ir, op, |_| Access::Read));
static VIEWS_FIRST: Bufferizable =
    unshared(|ir, op| each(ir, op, |at| if at == 0 { Access::View } else { Access::Read }));
static VIEWS_ANY: Bufferizable = unshared(|ir, op| each(ir, op, |_| Access::View));
static UPDATES_ALL: Bufferizable = unshared(|ir, op| each(ir, op, |_| UPDATE));
static UPDATES_SECOND: Bufferizable = unshared(|ir, op| each(ir, op, |at| if at == 1 { UPDATE } else { Access::Read }));
static OVERWRITES_SECOND: Bufferizable =
    Bufferizable { accesses: |_, _| vec![Access::Read, Access::Write { reads: false }], may_share: |_, _, _, _| true };
static STRUCTURED: Bufferizable = Bufferizable {
    accesses: |ir, op| {
        let destination = Destination::of(ir, op).expect("a structured op");
        let written = |output| Access::Write { reads: destination.reads_output(ir, output) };
        each(ir, op, |at| at.checked_sub(destination.inputs.len()).map_or(Access::Read, written))
    },
    may_share: |ir, op, read, written| {
        let destination = Destination::of(ir, op).expect("a structured op");
        let inputs = destination.inputs.len();
        read < inputs && destination.may_share(ir, read, written - inputs)
    },
};

/// The op's own answer, or the one that is given here for the ops of upstream's dialects.
pub fn of(ir: &Ir, op: Op) -> Option<&'static Bufferizable> {
    let def = ir.def(op);
    if let Some(kind) = Tensor::of(ir, op) {
        use Tensor::*;
        return match kind {
            Dim | Rank | Empty | FromElements => Some(&MEASURES),
            Extract => Some(&READS),
            Cast | ExtractSlice | Reshape | ExpandShape | CollapseShape => Some(&VIEWS_FIRST),
            Insert | InsertSlice | ParallelInsertSlice => Some(&UPDATES_SECOND),
            // An earlier pass rewrites these in terms of the others.
            Bitcast | Concat | Gather | Generate | Pad | Scatter | Splat | Yield => None,
        };
    }
    match Bufferization::of(ir, op) {
        Some(Bufferization::DeallocTensor) => Some(&MEASURES),
        Some(Bufferization::Materialize) if Materialize(op).result(ir).is_some() => Some(&OVERWRITES_SECOND),
        Some(_) => Some(&READS),
        None if [arith::Constant::def(), vector::TransferRead::def(), vector::Gather::def()].contains(&def) => {
            Some(&READS)
        }
        None if [Forall::def(), vector::TransferWrite::def(), vector::Scatter::def()].contains(&def) => {
            Some(&UPDATES_ALL)
        }
        None if def == arith::Select::def() && !ir.ty(ir.operand(op, 0)).is_shaped() => Some(&VIEWS_ANY),
        None => def.interface().or_else(|| Destination::of(ir, op).map(|_| &STRUCTURED)),
    }
}
