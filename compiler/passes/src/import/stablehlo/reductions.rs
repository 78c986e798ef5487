//! `reduce`, as a generic op whose body is the reducer.

use mlirc_dialects::linalg;
use mlirc_dialects::stablehlo::Reduce;
use mlirc_dialects::stablehlo::attributes::{dims, other_dims};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{AffineMap, Builder, Mixed, Value};

use super::Source;
use super::build::{apply, filled, map, scalar, shared_sizes};
use super::elementwise::convert;
use super::signless::signless;

/// Operand number `at` with the element type of result number `result`, which may be wider.
pub(super) fn promoted(builder: &mut Builder<'_>, source: &Source, at: usize, result: usize) -> Value {
    let (operand, from, to) = (source.operands[at], source.operand_elements[at], source.result_elements[result]);
    if signless(from) == signless(to) {
        return operand;
    }
    map(builder, &[operand], signless(to), |builder, x| convert(builder, x[0], from, to))
}

/// The inputs and the initial scalars of a `reduce` or a `reduce_window`.
pub(super) fn inputs_and_inits(builder: &mut Builder<'_>, source: &Source) -> (Vec<Value>, Vec<Value>) {
    let count = source.result_elements.len();
    let inputs = (0..count).map(|at| promoted(builder, source, at, at)).collect();
    let init = |at| {
        let init = promoted(builder, source, count + at, at);
        scalar(builder, init)
    };
    (inputs, (0..count).map(init).collect())
}

/// Combines the elements of `inputs` along `reduced`. `combine` takes the values so far, then the next elements.
pub(super) fn reduce_along(
    builder: &mut Builder<'_>,
    inputs: &[Value],
    inits: &[Value],
    reduced: &[usize],
    combine: impl FnOnce(&mut Builder<'_>, &[Value], &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let sizes = shared_sizes(builder, inputs);
    let (rank, kept) = (sizes.len(), other_dims(sizes.len(), &[reduced]));
    let kept_sizes: Vec<Mixed> = kept.iter().map(|&dim| sizes[dim]).collect();
    // One term needs no accumulator, so the op is elementwise and fuses.
    let has_one_term = reduced.iter().all(|&dim| sizes[dim] == Mixed::Static(1));
    let output = |&init: &Value| {
        if has_one_term {
            builder.tensor_empty(&kept_sizes, builder.ty(init))
        } else {
            filled(builder, init, &kept_sizes)
        }
    };
    let outputs: Vec<Value> = inits.iter().map(output).collect();
    let maps = [vec![AffineMap::identity(rank); inputs.len()], vec![AffineMap::projection(rank, kept); inits.len()]];
    let reductions: Vec<bool> = (0..rank).map(|dim| reduced.contains(&dim)).collect();
    let generic = linalg::build_generic(builder, inputs, &outputs, maps.concat(), &reductions, |builder, elements| {
        let (next, so_far) = elements.split_at(inputs.len());
        combine(builder, if has_one_term { inits } else { so_far }, next)
    });
    builder.results(generic).to_vec()
}

pub(super) fn reduce(builder: &mut Builder<'_>, source: &Source) -> Vec<Value> {
    let (inputs, inits) = inputs_and_inits(builder, source);
    let (reduced, body) = (dims(Reduce(source.op).dimensions(builder)), builder.body(source.op));
    reduce_along(builder, &inputs, &inits, &reduced, |builder, so_far, next| {
        apply(builder, body, &[so_far, next].concat())
    })
}
