//! The passes on the graph of tensor ops: producer-consumer fusion, layout assignment, weight packing, and grouping
//! into kernels. `pipeline.rs` has their order.
//!
//! They see one structured op, `linalg.generic`, and leave alone a function that has none on tensors.

mod assertions;
mod attention;
mod canonicalize;
mod concats;
mod constants;
mod edit;
mod elementwise;
mod evaluate;
mod fields;
mod fold_constants;
mod gathers;
mod generalize;
mod kernels;
mod layouts;
mod narrow_weights;
mod outputs;
mod padded_constants;
mod pads;
mod phases;
mod powers;
mod reshapes;
mod unit_dims;
mod weights;

pub use attention::fuse_attention;
pub use canonicalize::canonicalize_generics;
pub use concats::split_concatenations;
pub use elementwise::fuse_elementwise;
pub use fold_constants::fold_constants;
pub use generalize::generalize;
pub use kernels::form_kernels;
pub use layouts::move_channels_last;
use mlirc_dialects::linalg::{Generic, Kernel, Structured};
use mlirc_ir::{Ir, Op};
pub use outputs::fuse_outputs;
pub use padded_constants::pad_constants;
pub use pads::fold_pads;
pub use phases::split_phases;
pub use weights::pack_weights;

/// Whether `op` is a `linalg.generic` on tensors.
fn is_tensor_generic(ir: &Ir, op: Op) -> bool {
    Generic::of(ir, op).is_some() && !ir.results(op).is_empty()
}

/// The ops of `root` in source order, without the bodies of the kernels in it, which are final.
fn unfused_ops(ir: &Ir, root: Op) -> Vec<Op> {
    let mut ops = ir.walk(root);
    ops.retain(|&op| !ir.ancestors(op).any(|outer| Kernel::of(ir, outer).is_some()));
    ops
}

/// Those of [`unfused_ops`] that are generics on tensors.
fn generics(ir: &Ir, root: Op) -> Vec<Op> {
    unfused_ops(ir, root).into_iter().filter(|&op| is_tensor_generic(ir, op)).collect()
}

fn as_structured(ir: &Ir, op: Op) -> Structured {
    Structured::of(ir, op).expect("a generic is structured")
}
