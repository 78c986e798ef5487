//! The part of torch-mlir's `tm_tensor` dialect that exported models hold.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{NO_EFFECT, PURE, RECURSIVE, RETURN_LIKE, SINGLE_BLOCK, TERMINATOR};
use mlirc_ir::{Attr, Dialect, Ir, Op, Registry, Result, Type, check, ops};

use crate::views::may_equal;

const WITH_BODY: u32 = RECURSIVE | SINGLE_BLOCK;
const FLOAT_ATTR: AttrRule = AttrRule::Is(|attr| attr.as_f64().is_some(), "a float");

ops! {
    TmTensor;
    /// The running results of a binary operation along one dimension, and the last of them.
    Scan = "tm_tensor.scan" => (inputs* TENSOR, outputs* TENSOR) -> (results* same("outputs")) [dimension: I64, inclusive: BOOL_ATTR] {
        regions: &["body"], terminator: Yield::def, verify: verify_scan, traits: WITH_BODY,
        syntax: "dimension ( $dimension ) inclusive ( $inclusive ) attr-dict ins ( $inputs : type($inputs) ) \
            outs ( $outputs : type($outputs) ) $body -> type($results)",
    }
    /// Combines each update, in order, with the part of the output that its indices name. The inputs are the updates and the indices.
    Scatter = "tm_tensor.scatter" => (inputs* TENSOR, outputs* TENSOR) -> (results* same("outputs")) [dimension_map: I64S, unique_indices? BOOL_ATTR] {
        regions: &["body"], terminator: Yield::def, verify: verify_scatter, traits: WITH_BODY,
        syntax: "attr-dict (? unique_indices ( $unique_indices ) )? ins ( $inputs : type($inputs) ) \
            outs ( $outputs : type($outputs) ) $body -> type($results)",
    }
    /// Sorts its outputs together. The body takes two elements of each, and yields whether they are in order.
    Sort = "tm_tensor.sort" => (inputs* TENSOR, outputs* TENSOR) -> (results* same("outputs")) [dimension: I64] {
        regions: &["body"], terminator: Yield::def, verify: verify_sort, traits: WITH_BODY,
        syntax: "attr-dict dimension ( $dimension ) (? ins ( $inputs : type($inputs) ) )? \
            outs ( $outputs : type($outputs) ) $body -> type($results)",
    }
    /// The values that go first, in order, and their positions. The outputs hold those to start from.
    TopK = "tm_tensor.topk" => (inputs* TENSOR, outputs* TENSOR) -> (results* same("outputs")) [dimension: I64] {
        regions: &["body"], terminator: Yield::def, verify: verify_top_k, traits: WITH_BODY,
        syntax: "attr-dict dimension ( $dimension ) ins ( $inputs : type($inputs) ) \
            outs ( $outputs : type($outputs) ) $body -> type($results)",
    }
    /// `softmax(scale q kᵀ + mask) v`, of the inputs `q`, `k`, `v` and perhaps `mask`. By default, `scale` is `1 / sqrt(d)`.
    Attention = "tm_tensor.attention" => (inputs* TENSOR, outputs* TENSOR) -> (results* same("outputs")) [scale? FLOAT_ATTR] {
        verify: verify_attention, traits: NO_EFFECT,
        syntax: "attr-dict ins ( $inputs : type($inputs) ) outs ( $outputs : type($outputs) ) -> type($results)",
    }
    /// What the body gives.
    Yield = "tm_tensor.yield" => (value: ANY) -> () [] {
        syntax: "attr-dict $value : type($value)", traits: PURE | TERMINATOR | RETURN_LIKE,
        parents: &["tm_tensor.scan", "tm_tensor.scatter", "tm_tensor.sort", "tm_tensor.topk"],
    }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("tm_tensor", TmTensor::defs()));
}

fn inputs_and_outputs(ir: &Ir, op: Op) -> [Vec<Type>; 2] {
    [0, 1].map(|group| ir.types(ir.operand_group(op, group)))
}

fn dimension(ir: &Ir, op: Op, of: Type) -> Result<usize> {
    let dim = ir.attr(op, "dimension").and_then(Attr::as_i64).unwrap_or(-1) as usize;
    check!(ir, op, dim < of.rank(), "dimension must be below the rank of {of}");
    Ok(dim)
}

fn has_body(ir: &Ir, op: Op, arguments: &[Type], result: Type) -> bool {
    let fits = |body| ir.types(ir.args(body)) == arguments && ir.types(ir.operands(ir.terminator(body))) == [result];
    ir.entry(ir.region(op, 0)).is_some_and(fits)
}

fn verify_scan(ir: &Ir, op: Op) -> Result {
    let [inputs, outputs] = inputs_and_outputs(ir, op);
    let (&[input], &[output, last]) = (&inputs[..], &outputs[..]) else {
        return Err(ir.error(op, "needs one input and two outputs"));
    };
    let (dim, element) = (dimension(ir, op, input)?, input.element());
    check!(ir, op, output.element() == element && last.element() == element, "needs one element type");
    let reduced = input.with_shape(&[&input.shape()[..dim], &input.shape()[dim + 1..]].concat());
    let fits = input.shape_is_compatible(output) && reduced.shape_is_compatible(last);
    check!(ir, op, fits, "needs outputs shaped like {input} and {reduced}");
    check!(ir, op, has_body(ir, op, &[element; 2], element), "region must take two of {element} and yield one");
    Ok(())
}

fn verify_scatter(ir: &Ir, op: Op) -> Result {
    let [inputs, outputs] = inputs_and_outputs(ir, op);
    let (&[updates, indices], &[original]) = (&inputs[..], &outputs[..]) else {
        return Err(ir.error(op, "needs updates and indices as inputs, and one output"));
    };
    let (dims, element) = (Scatter(op).dimension_map(ir).ints(), original.element());
    let are_indices = indices.rank() == 2 && indices.shape()[1] == dims.len() as i64;
    check!(ir, op, are_indices, "needs indices of rank 2, with a column for each entry of dimension_map");
    let is_integer = indices.element().is_signless_int() || indices.element().is_index();
    check!(ir, op, is_integer, "needs indices that are signless integers, but has {indices}");
    let is_own = |(at, dim): (usize, &i64)| (0..original.rank() as i64).contains(dim) && !dims[..at].contains(dim);
    check!(ir, op, dims.iter().enumerate().all(is_own), "dimension_map must name different dimensions of {original}");
    let fits = (1..=original.rank() + 1).contains(&updates.rank()) && may_equal(updates.shape()[0], indices.shape()[0]);
    check!(ir, op, fits, "needs a part of {original} for each row of {indices}, but has {updates}");
    check!(ir, op, updates.element() == element, "needs updates of the output's element type, {element}");
    check!(ir, op, has_body(ir, op, &[element; 2], element), "region must take two of {element} and yield one");
    Ok(())
}

fn verify_sort(ir: &Ir, op: Op) -> Result {
    let [inputs, outputs] = inputs_and_outputs(ir, op);
    check!(ir, op, inputs.is_empty() && !outputs.is_empty(), "needs outputs, and no inputs");
    dimension(ir, op, outputs[0])?;
    check!(ir, op, outputs.iter().all(|ty| ty.shape_is_compatible(outputs[0])), "needs outputs of one shape");
    let pairs: Vec<Type> = outputs.iter().flat_map(|ty| [ty.element(); 2]).collect();
    check!(ir, op, has_body(ir, op, &pairs, Type::i1()), "region must take two elements of each output and yield i1");
    Ok(())
}

fn verify_top_k(ir: &Ir, op: Op) -> Result {
    let [inputs, outputs] = inputs_and_outputs(ir, op);
    let (&[input] | &[input, _], &[values, positions]) = (&inputs[..], &outputs[..]) else {
        return Err(ir.error(op, "needs one or two inputs and two outputs"));
    };
    let (dim, element) = (dimension(ir, op, input)?, input.element());
    let fits = values.rank() == input.rank()
        && values.shape_is_compatible(positions)
        && inputs.iter().all(|ty| ty.shape_is_compatible(input))
        && (0..input.rank()).all(|at| at == dim || may_equal(input.shape()[at], values.shape()[at]));
    check!(ir, op, fits, "needs operands shaped like {input}, but for the outputs' size in dimension {dim}");
    check!(ir, op, values.element() == element, "needs a first output of the input's element type, {element}");
    let are_integers =
        positions.element().is_signless_int() && inputs[1..].iter().all(|ty| ty.element() == positions.element());
    check!(ir, op, are_integers, "needs positions of one signless integer type");
    check!(ir, op, has_body(ir, op, &[element; 2], Type::i1()), "region must take two of {element} and yield i1");
    Ok(())
}

fn verify_attention(ir: &Ir, op: Op) -> Result {
    let [inputs, outputs] = inputs_and_outputs(ir, op);
    let (&[query, key, value] | &[query, key, value, _], &[output]) = (&inputs[..], &outputs[..]) else {
        return Err(ir.error(op, "needs three or four inputs and one output"));
    };
    let rank = query.rank();
    let have_one_rank = rank >= 2 && inputs.iter().chain(&outputs).all(|ty| ty.rank() == rank);
    check!(ir, op, have_one_rank, "needs operands of one rank, which is at least 2");
    check!(ir, op, [query, key, value, output].iter().all(|ty| ty.element().is_float()), "needs floats");
    let shaped = |rows: i64, columns: i64| query.with_shape(&[&query.shape()[..rank - 2], &[rows, columns]].concat());
    let [queries, depth] = [rank - 2, rank - 1].map(|dim| query.shape()[dim]);
    let (keys, width) = (key.shape()[rank - 2], value.shape()[rank - 1]);
    for (own, wanted) in [(key, shaped(keys, depth)), (value, shaped(keys, width)), (output, shaped(queries, width))] {
        check!(ir, op, own.shape_is_compatible(wanted), "has {own} where it needs the shape of {wanted}");
    }
    if let Some(&mask) = inputs.get(3) {
        let scores = shaped(queries, keys);
        let fits = mask.shape().iter().zip(scores.shape()).all(|(&own, &wanted)| own == 1 || may_equal(own, wanted));
        check!(ir, op, fits, "needs a mask shaped like {scores}, but has {mask}");
        check!(ir, op, mask.element().is_float() || mask.element() == Type::i1(), "needs a mask of floats or of i1");
    }
    Ok(())
}
