//! LAPACK's factorisations and solvers, for batches of real or complex matrices, with LAPACK's conventions.
//!
//! Matrices are row-major, so the innermost loops add a multiple of one row to another. Those are vectorised without
//! reordering any sum. The last two dimensions of a tensor are a matrix, and its parts are `f32` or `f64`.

mod blocks;
mod eigen;
mod householder;
mod lu;
mod matrix;
mod rotations;
mod svd;
mod triangular;

pub use eigen::eigen;
pub use householder::{form_q, qr};
pub use lu::{lu, solve_tridiagonal};
use matrix::Matrix;
use mlirc_dialects::Build;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Builder, Mixed, Type, Value};
pub use svd::{Vectors, svd};
pub use triangular::{OtherTriangle, System, cholesky, solve_triangular};

use super::buffer::{Buffer, product};
use super::program::Program;
use super::{call_routine, require_sizes};

/// The shape and type of a tensor of matrices.
struct Batch {
    sizes: Vec<Mixed>,
    rows: Mixed,
    columns: Mixed,
    element: Type,
    /// The type of the elements' parts.
    real: Type,
}

impl Batch {
    fn of(builder: &mut Builder<'_>, matrices: Value) -> Batch {
        let mut sizes = builder.tensor_sizes(matrices);
        let own = sizes.split_off(sizes.len() - 2);
        let element = builder.ty(matrices).element();
        Batch { sizes, rows: own[0], columns: own[1], element, real: element.complex_part().unwrap_or(element) }
    }

    /// The length of the diagonal.
    fn least_side(&self, builder: &mut Builder<'_>) -> Mixed {
        if let (Mixed::Static(rows), Mixed::Static(columns)) = (self.rows, self.columns) {
            return rows.min(columns).into();
        }
        let [rows, columns] = [self.rows, self.columns].map(|size| builder.materialize(size));
        builder.minsi(rows, columns).into()
    }

    /// Tests that `tensor`, an operand of the op called `name`, holds something of these `sizes` for each matrix.
    fn require(&self, builder: &mut Builder<'_>, name: &str, tensor: Value, sizes: &[Mixed]) {
        require_sizes(builder, name, tensor, &[&self.sizes, sizes].concat());
    }

    /// Runs `body` for each matrix. `outputs` has the sizes and the element type of what each result holds for one.
    fn call(
        &self,
        builder: &mut Builder<'_>,
        name: &str,
        inputs: &[Value],
        outputs: &[(&[Mixed], Type)],
        body: impl for<'p> FnOnce(&'p Program<'p>, &[Matrix<'p>], &[Matrix<'p>]),
    ) -> Vec<Value> {
        let empty =
            |&(sizes, element): &(&[Mixed], Type)| builder.tensor_empty(&[&self.sizes, sizes].concat(), element);
        let outputs: Vec<Value> = outputs.iter().map(empty).collect();
        let rank = self.sizes.len();
        call_routine(builder, name, inputs, &outputs, |p, inputs, outputs| {
            let count = product(p, &inputs[0].sizes()[..rank]);
            let stacked: Vec<Buffer<'_>> =
                [inputs, outputs].concat().into_iter().map(|buffer| as_stack(buffer, rank)).collect();
            p.in_parallel(count, |number| {
                let matrices: Vec<Matrix<'_>> = stacked.iter().map(|&buffer| Matrix::of(buffer, number)).collect();
                body(p, &matrices[..inputs.len()], &matrices[inputs.len()..]);
            });
        })
    }
}

/// Gives `buffer` one dimension for the batch and two for a matrix. A vector is one row.
fn as_stack(buffer: Buffer<'_>, batch_rank: usize) -> Buffer<'_> {
    let p = buffer.program;
    let sizes = buffer.sizes();
    let (batch, own) = sizes.split_at(batch_rank);
    buffer.reshape(&[&[product(p, batch)], &vec![p.index(1); 2 - own.len()][..], own].concat())
}
