//! Array of structures to structure of arrays: transposes an input whose short rows a reduction reads many times.
//!
//! ```text
//! d[i, j] += (p[i, k] - c[j, k])²   =>   t = transpose c; d[i, j] += (p[i, k] - t[k, j])²
//! ```
//!
//! The vectors run along `j`, and would otherwise be shuffled or gathered anew for each `i`.

use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Structured, build_generic};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{AffineMap, Builder, DYNAMIC, Ir, Mixed, Op, Value};
use mlirc_transform::sizes::traced_size;

use super::as_structured;
use super::edit::{operands_of, set_operands_of};
use crate::structure::{Contraction, LARGEST_WINDOW, innermost_loop, is_lane_type, is_regular};

/// A loop of this length fills a vector, or reads an input often enough to pay for a copy.
const LONG_LOOP: i64 = 16;

pub(super) fn separate_fields(ir: &mut Ir, op: Op) {
    let generic = as_structured(ir, op);
    let chosen: Vec<usize> = (0..generic.inputs.len()).filter(|&at| has_reread_fields(ir, &generic, at)).collect();
    if chosen.is_empty() || !is_regular(ir, &generic) || Contraction::matches(ir, &generic) {
        return;
    }
    let (mut inputs, outputs) = operands_of(ir, &generic);
    for at in chosen {
        let rank = inputs[at].map.results.len();
        inputs[at].value = with_last_dims_swapped(&mut Builder::before(ir, op), inputs[at].value);
        inputs[at].map.results.swap(rank - 2, rank - 1);
    }
    set_operands_of(ir, op, &inputs, &outputs);
}

fn has_reread_fields(ir: &Ir, op: &Structured, at: usize) -> bool {
    let Some(dims) = op.maps[at].as_projection() else { return false };
    let [.., along, fields] = dims[..] else { return false };
    let extents = op.static_extents(ir);
    let is_long = |dim: usize| extents[dim] == DYNAMIC || extents[dim] >= LONG_LOOP;
    op.reductions[fields]
        && (2..=LARGEST_WINDOW).contains(&extents[fields])
        && op.output_maps().iter().all(|map| innermost_loop(map) == Some(along))
        && is_long(along)
        && is_lane_type(ir.ty(op.inputs[at]).element())
        && (0..op.loops()).any(|dim| !op.reductions[dim] && !dims.contains(&dim) && is_long(dim))
}

fn with_last_dims_swapped(builder: &mut Builder<'_>, tensor: Value) -> Value {
    let rank = builder.ty(tensor).rank();
    let order: Vec<usize> = (0..rank - 2).chain([rank - 1, rank - 2]).collect();
    let sizes: Vec<Mixed> = order.iter().map(|&dim| traced_size(builder, tensor, dim)).collect();
    let empty = builder.tensor_empty(&sizes, builder.ty(tensor).element());
    let maps = vec![AffineMap::projection(rank, order), AffineMap::identity(rank)];
    let copy = build_generic(builder, &[tensor], &[empty], maps, &vec![false; rank], |_, elements| vec![elements[0]]);
    DISJOINT.mark(builder, copy);
    builder.result(copy)
}
