//! The part of torch-mlir's `tm_tensor` dialect that exported models hold.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{PURE, RECURSIVE, RETURN_LIKE, SINGLE_BLOCK, TERMINATOR};
use mlirc_ir::{Dialect, Ir, Op, Registry, Result, check, ops};

ops! {
    TmTensor;
    /// The running results of a binary operation along one dimension, and the last of them.
    Scan = "tm_tensor.scan" => (inputs* TENSOR, outputs* TENSOR) -> (results* same("outputs")) [dimension: I64, inclusive: BOOL_ATTR] {
        regions: &["body"], terminator: Yield::def, verify: verify_scan, traits: RECURSIVE | SINGLE_BLOCK,
        syntax: "dimension ( $dimension ) inclusive ( $inclusive ) attr-dict ins ( $inputs : type($inputs) ) \
            outs ( $outputs : type($outputs) ) $body -> type($results)",
    }
    /// The next running result.
    Yield = "tm_tensor.yield" => (value: ANY) -> () []
        { syntax: "attr-dict $value : type($value)", parents: &["tm_tensor.scan"], traits: PURE | TERMINATOR | RETURN_LIKE }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("tm_tensor", TmTensor::defs()));
}

fn verify_scan(ir: &Ir, op: Op) -> Result {
    let scan = Scan(op);
    let (&[input], &[output, last]) = (&ir.types(&scan.inputs(ir))[..], &ir.types(&scan.outputs(ir))[..]) else {
        return Err(ir.error(op, "needs one input and two outputs"));
    };
    let (dim, element) = (scan.dimension(ir).as_i64().unwrap_or(-1) as usize, input.element());
    check!(ir, op, dim < input.rank(), "dimension must be below the rank of {input}");
    check!(ir, op, output.element() == element && last.element() == element, "needs one element type");
    let reduced = input.with_shape(&[&input.shape()[..dim], &input.shape()[dim + 1..]].concat());
    let fits = input.shape_is_compatible(output) && reduced.shape_is_compatible(last);
    check!(ir, op, fits, "needs outputs shaped like {input} and {reduced}");
    let combines =
        |body| ir.types(ir.args(body)) == [element; 2] && ir.types(ir.operands(ir.terminator(body))) == [element];
    check!(ir, op, ir.entry(ir.region(op, 0)).is_some_and(combines), "region must take two of {element} and yield one");
    Ok(())
}
