//! Spells attention out as generic ops, in the form that `fuse-attention` makes one kernel of.

use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::tm_tensor::Attention;
use mlirc_dialects::{Build, linalg};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Mixed, Type, Value};
use mlirc_transform::formula::{Num, share};
use mlirc_transform::tensors::fill;

pub(super) fn attention(builder: &mut Builder<'_>, op: Attention) -> Value {
    let inputs = op.inputs(builder);
    let (query, key, value) = (inputs[0], inputs[1], inputs[2]);
    let result_type = builder.ty(builder.result(op.0)).element();
    let is_wide = builder.types(&inputs).iter().any(|ty| ty.element().bits() > Some(32));
    let element = if is_wide { Type::f64() } else { Type::f32() };

    let mut rows = builder.tensor_sizes(query);
    let depth = rows.pop().expect("a verified rank");
    let rank = rows.len() + 1;
    let [keys, width] = [(key, rank - 2), (value, rank - 1)].map(|(tensor, dim)| builder.tensor_dim(tensor, dim));
    let [score_sizes, result_sizes] = [keys, width].map(|last| [&rows[..], &[last]].concat());
    let (row, column, summed) = (rank - 2, rank - 1, rank);
    let matrix = |dims: [usize; 2]| AffineMap::projection(rank + 1, (0..row).chain(dims));
    let each = || AffineMap::identity(rank);
    let per_row = || AffineMap::projection(rank, 0..column);
    let product = |builder: &mut Builder<'_>, left, right, right_dims, sizes: &[Mixed]| {
        let zeros = filled(builder, sizes, element, 0.0);
        let inputs = [(left, matrix([row, summed])), (right, matrix(right_dims))];
        generic(builder, &inputs, (zeros, matrix([row, column])), |x| {
            x[2] + x[0].convert(element, true) * x[1].convert(element, true)
        })
    };

    let scores = product(builder, query, key, [column, summed], &score_sizes);
    let scale = match op.scale(builder).and_then(Attr::as_f64) {
        Some(given) => builder.float(given, element),
        None => default_scale(builder, depth, element),
    };
    let mut logit_inputs = vec![(scores, each())];
    if let Some(&mask) = inputs.get(3) {
        let index = |(dim, &size)| if size == 1 { AffineExpr::constant(0) } else { AffineExpr::dim(dim) };
        let indices = builder.ty(mask).shape().iter().enumerate().map(index).collect();
        logit_inputs.push((mask, AffineMap::new(rank, 0, indices)));
    }
    let empty = builder.tensor_empty(&score_sizes, element);
    let logits = generic(builder, &logit_inputs, (empty, each()), |x| {
        let scaled = x[0] * x[0].build(|_, _| scale);
        match x {
            [_, mask, _] if mask.ty().is_float() => scaled + mask.convert(element, true),
            [_, is_seen, _] => scaled + scaled.constant(f64::NEG_INFINITY).replace_if(*is_seen, 0.0),
            _ => scaled,
        }
    });

    let lowest = filled(builder, &rows, element, f64::NEG_INFINITY);
    let maximum = generic(builder, &[(logits, each())], (lowest, per_row()), |x| x[1].max(x[0]));
    let powers = generic(builder, &[(logits, each()), (maximum, per_row())], (empty, each()), |x| (x[0] - x[1]).exp());
    let zeros = filled(builder, &rows, element, 0.0);
    let total = generic(builder, &[(powers, each())], (zeros, per_row()), |x| x[1] + x[0]);
    let (yes, flags) = (builder.bool(true), builder.tensor_empty(&rows, Type::i1()));
    let flags = fill(builder, yes, flags);
    let is_masked =
        generic(builder, &[(logits, each())], (flags, per_row()), |x| x[1] & x[0].equals(f64::NEG_INFINITY));
    let inputs = [(powers, each()), (total, per_row()), (is_masked, per_row())];
    let weights = generic(builder, &inputs, (empty, each()), |x| (x[0] / x[1]).replace_if(x[2], 0.0));

    let result = product(builder, weights, value, [summed, column], &result_sizes);
    if result_type == element {
        return result;
    }
    let empty = builder.tensor_empty(&result_sizes, result_type);
    generic(builder, &[(result, each())], (empty, each()), |x| x[0].convert(result_type, true))
}

fn default_scale(builder: &mut Builder<'_>, depth: Mixed, element: Type) -> Value {
    match depth {
        Mixed::Static(depth) => builder.float(1.0 / (depth.max(1) as f64).sqrt(), element),
        Mixed::Dynamic(depth) => {
            let shared = share(builder);
            let root = Num::new(&shared, depth).max(1).convert(element, true).sqrt();
            (root.constant(1.0) / root).value
        }
    }
}

fn filled(builder: &mut Builder<'_>, sizes: &[Mixed], element: Type, value: f64) -> Value {
    let empty = builder.tensor_empty(sizes, element);
    let value = builder.float(value, element);
    fill(builder, value, empty)
}

/// The loops that the output's map leaves out are reductions.
fn generic(
    builder: &mut Builder<'_>,
    inputs: &[(Value, AffineMap)],
    (output, output_map): (Value, AffineMap),
    body: impl for<'a, 'ir> FnOnce(&[Num<'a, 'ir>]) -> Num<'a, 'ir>,
) -> Value {
    let reductions: Vec<bool> = (0..output_map.inputs()).map(|dim| !output_map.uses_dim(dim)).collect();
    let (inputs, mut maps): (Vec<Value>, Vec<AffineMap>) = inputs.iter().cloned().unzip();
    maps.push(output_map);
    let op = linalg::build_generic(builder, &inputs, &[output], maps, &reductions, |builder, elements| {
        let shared = share(builder);
        let elements: Vec<Num<'_, '_>> = elements.iter().map(|&element| Num::new(&shared, element)).collect();
        vec![body(&elements).value]
    });
    builder.result(op)
}
