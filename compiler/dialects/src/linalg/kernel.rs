//! Fused kernels, and what bufferization needs to know of them and of structured ops.

use mlirc_ir::constraint::{ANY, AttrRule, I64, TENSOR};
use mlirc_ir::traits::{PURE, SINGLE_BLOCK, TERMINATOR};
use mlirc_ir::{Ir, Op, Result, Value, check, ops};

use super::{CONTAINER, STRUCTURED, Structured};
use crate::func::YIELD_SYNTAX;

crate::keywords!(KernelKind {
    Contraction = "contraction",
    Window = "window",
    Rows = "rows",
    Attention = "attention",
    Single = "single"
});

ops! {
    Internal;
    /// Structured ops that run as a unit, so that the tensors between them never become full buffers.
    /// The body takes a tensor for each operand, also once these are buffers, and yields the outputs.
    ///
    /// Beside pads, and the fills and broadcasts that its sums start from, it holds by `kind`:
    /// - `contraction`: a sum of products for register tiles, and perhaps an elementwise epilogue;
    /// - `window`: a short sum over a sliding window, and its epilogue;
    /// - `rows`: ops that share their first `rows` loops, and run in turn on each row;
    /// - `attention`: a product, a function of its scores, the four ops of a softmax, and a second product;
    /// - `single`: one op.
    Kernel = "mlirc.kernel" => (inputs* CONTAINER, outputs* CONTAINER) -> (results* TENSOR)
        [kind: AttrRule::Keyword(KernelKind::KEYWORDS), rows? I64] {
        regions: &["body"], terminator: KernelYield::def, verify: verify_kernel, traits: STRUCTURED,
        syntax: "$kind (? ins ( $inputs : type($inputs) ) )? outs ( $outputs : type($outputs) ) attr-dict-with-keyword $body arrow($results)",
    }
    KernelYield = "mlirc.yield" => (values* ANY) -> () [] { syntax: YIELD_SYNTAX, parents: &["mlirc.kernel"], traits: PURE | TERMINATOR | SINGLE_BLOCK }
}

fn verify_kernel(ir: &Ir, op: Op) -> Result {
    let Some(body) = ir.entry(ir.region(op, 0)) else { return Err(ir.error(op, "needs a body")) };
    let fits = |inner: &[Value], outer: &[Value]| {
        inner.len() == outer.len()
            && inner.iter().zip(outer).all(|(&inner, &outer)| {
                let (inner, outer) = (ir.ty(inner), ir.ty(outer));
                inner.is_tensor()
                    && !inner.is_unranked()
                    && inner.element() == outer.element()
                    && inner.shape_is_compatible(outer)
            })
    };
    check!(ir, op, fits(ir.args(body), ir.operands(op)), "body must take a tensor like each operand");
    check!(
        ir,
        op,
        fits(ir.operands(ir.terminator(body)), ir.operand_group(op, 1)),
        "body must yield a tensor like each output"
    );
    verify_kind(ir, Kernel(op))
}

fn verify_kind(ir: &Ir, kernel: Kernel) -> Result {
    let op = kernel.0;
    let kind = kernel.kernel_kind(ir);
    let stages: Vec<Structured> = ir.ops(ir.body(op)).filter_map(|inner| Structured::of(ir, inner)).collect();
    check!(ir, op, !stages.is_empty(), "must hold a structured op");
    let has_rows = kernel.rows(ir).is_some();
    check!(ir, op, has_rows == (kind == KernelKind::Rows), "must have 'rows' if its kind is rows, and only then");
    let has_reduction = stages.iter().any(|stage| stage.reductions.contains(&true));
    check!(ir, op, has_reduction || kind == KernelKind::Single, "must hold a reduction, unless its kind is single");
    if let Some(rows) = kernel.rows(ir) {
        let fits = |rows: i64| rows >= 1 && stages.iter().all(|stage| rows <= stage.loops() as i64);
        check!(ir, op, rows.as_i64().is_some_and(fits), "needs 'rows' from 1 to the number of loops of each op in it");
    }
    Ok(())
}

impl Kernel {
    pub fn kernel_kind(self, ir: &Ir) -> KernelKind {
        KernelKind::from_attr(self.kind(ir))
    }

    /// How many leading loops all its ops share: none, unless it runs row by row.
    pub fn row_loops(self, ir: &Ir) -> usize {
        self.rows(ir).map_or(0, |rows| rows.as_i64().expect("the verifier checked it") as usize)
    }
}

/// An op that writes its outputs; on tensors it has a result for each. Its operand groups are the
/// inputs, then the outputs.
pub struct Destination {
    pub op: Op,
    pub inputs: Vec<Value>,
    pub outputs: Vec<Value>,
    structured: Option<Structured>,
}

impl Destination {
    pub fn of(ir: &Ir, op: Op) -> Option<Destination> {
        let structured = Structured::of(ir, op);
        (structured.is_some() || Kernel::of(ir, op).is_some()).then(|| Destination {
            op,
            inputs: ir.operand_group(op, 0).to_vec(),
            outputs: ir.operand_group(op, 1).to_vec(),
            structured,
        })
    }

    /// Whether the result can depend on what an output held before.
    pub fn reads_output(&self, ir: &Ir, output: usize) -> bool {
        match &self.structured {
            Some(structured) => structured.reads_output(ir, output),
            None => ir.is_used(ir.args(ir.body(self.op))[self.inputs.len() + output]),
        }
    }

    /// Whether an input may be the very same buffer as an output: each element is read only by the
    /// one iteration that then writes it.
    pub fn may_share(&self, _ir: &Ir, input: usize, output: usize) -> bool {
        self.structured.as_ref().is_some_and(|structured| {
            let written = &structured.output_maps()[output];
            structured.maps[input] == *written && written.is_permutation()
        })
    }
}
