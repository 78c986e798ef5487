//! Gathers and scatters.

use mlirc_ir::{DYNAMIC, Ir, Op, Result, Type, check};

use super::regions::require_reducer;
use super::{operand_type, require_dims, require_length, require_result, require_type, share_a_shape};
use crate::stablehlo::attributes::{IndexDims, dim, other_dims};
use crate::stablehlo::{Gather, Scatter, TorchIndexSelect};
use crate::views::may_equal;

/// Checks the dimension numbers, and gives the shape of the slices, whose windows have `sizes` in the operand.
fn slices_shape(ir: &Ir, op: Op, dims: &IndexDims, operand: Type, indices: Type, sizes: &[i64]) -> Result<Vec<i64>> {
    check!(ir, op, dims.vector <= indices.rank(), "index_vector_dim cannot be above the rank of {indices}");
    let length = indices.shape().get(dims.vector).copied().unwrap_or(1);
    check!(
        ir,
        op,
        may_equal(length, dims.indexed.len() as i64),
        "has index vectors of {length} entries, but maps {}",
        dims.indexed.len()
    );
    require_dims(
        ir,
        op,
        "the collapsed and batching dimensions",
        &[&dims.collapsed[..], &dims.operand_batch].concat(),
        operand.rank(),
    )?;
    require_dims(
        ir,
        op,
        "the indexed and batching dimensions",
        &[&dims.indexed[..], &dims.operand_batch].concat(),
        operand.rank(),
    )?;
    require_dims(ir, op, "the batching dimensions of the indices", &dims.indices_batch, indices.rank())?;
    check!(ir, op, !dims.indices_batch.contains(&dims.vector), "index_vector_dim cannot be a batching dimension");
    require_length(ir, op, "batching dimensions of the indices", dims.indices_batch.len(), dims.operand_batch.len())?;
    for (&own, &other) in dims.operand_batch.iter().zip(&dims.indices_batch) {
        check!(
            ir,
            op,
            may_equal(operand.shape()[own], indices.shape()[other]),
            "needs batching dimensions of equal sizes"
        );
    }
    let spanned = dims.spanned(operand.rank());
    require_length(ir, op, "window dimensions", dims.window.len(), spanned.len())?;
    let mut shape: Vec<i64> =
        other_dims(indices.rank(), &[&[dims.vector]]).iter().map(|&dim| indices.shape()[dim]).collect();
    require_dims(ir, op, "the window dimensions", &dims.window, shape.len() + spanned.len())?;
    check!(ir, op, dims.window.is_sorted(), "needs its window dimensions in ascending order");
    dims.window.iter().zip(spanned).for_each(|(&at, dim)| shape.insert(at, sizes[dim]));
    Ok(shape)
}

pub fn gather(ir: &Ir, op: Op) -> Result {
    let (operand, dims) = (operand_type(ir, op, 0), IndexDims::of(ir, op));
    let given = Gather::of(ir, op).map(|gather| gather.slice_sizes(ir).ints());
    let count = given.map_or_else(|| operand_type(ir, op, 2).shape()[0] as usize, <[i64]>::len);
    require_length(ir, op, "slice_sizes", count, operand.rank())?;
    let shape = slices_shape(ir, op, &dims, operand, operand_type(ir, op, 1), given.unwrap_or(&vec![DYNAMIC; count]))?;
    for (dim, (&size, &room)) in given.unwrap_or_default().iter().zip(operand.shape()).enumerate() {
        check!(
            ir,
            op,
            size >= 0 && (room == DYNAMIC || size <= room),
            "cannot take {size} elements of dimension {dim} of {operand}"
        );
        let is_left_out = dims.collapsed.contains(&dim) || dims.operand_batch.contains(&dim);
        check!(ir, op, !is_left_out || size <= 1, "cannot leave out dimension {dim}, whose slice size is {size}");
    }
    require_result(ir, op, &shape)
}

pub fn torch_index_select(ir: &Ir, op: Op) -> Result {
    let (operand, index) = (operand_type(ir, op, 0).shape(), operand_type(ir, op, 1).shape());
    let (along, batch) = TorchIndexSelect(op).dims(ir);
    require_dims(ir, op, "dim", &[along], operand.len())?;
    let shares_batch = batch <= along.min(index.len()) && (0..batch).all(|dim| may_equal(operand[dim], index[dim]));
    check!(ir, op, shares_batch, "needs batch_dims to count leading dimensions that both operands have before dim");
    require_result(ir, op, &[&operand[..along], &index[batch..], &operand[along + 1..]].concat())
}

impl TorchIndexSelect {
    /// `dim` and `batch_dims`, either of which may count from the end.
    pub fn dims(self, ir: &Ir) -> (usize, usize) {
        let from_start = |attr, index| {
            let dim = dim(attr);
            if (dim as i64) < 0 { dim.wrapping_add(operand_type(ir, self.0, index).rank()) } else { dim }
        };
        (from_start(self.dim(ir), 0), from_start(self.batch_dims(ir), 1))
    }
}

pub fn scatter(ir: &Ir, op: Op) -> Result {
    let (scatter, dims) = (Scatter(op), IndexDims::of(ir, op));
    let (inputs, updates) = (ir.types(&scatter.inputs(ir)), ir.types(&scatter.updates(ir)));
    check!(ir, op, !inputs.is_empty(), "needs an input");
    check!(
        ir,
        op,
        share_a_shape(&inputs) && share_a_shape(&updates),
        "needs inputs of one shape, and updates of one shape"
    );
    let indices = ir.ty(scatter.scatter_indices(ir));
    let shape = slices_shape(ir, op, &dims, inputs[0], indices, &vec![DYNAMIC; inputs[0].rank()])?;
    for (input, &update) in inputs.iter().zip(&updates) {
        require_type(ir, op, "updates", update, input.with_shape(&shape))?;
    }
    for (&at, dim) in dims.window.iter().zip(dims.spanned(inputs[0].rank())) {
        let (size, room) = (updates[0].shape()[at], inputs[0].shape()[dim]);
        check!(
            ir,
            op,
            room == DYNAMIC || size <= room,
            "cannot fit a window of {size} in dimension {dim} of {}",
            inputs[0]
        );
    }
    require_reducer(ir, op, 0, &inputs, inputs[0].shape())
}
