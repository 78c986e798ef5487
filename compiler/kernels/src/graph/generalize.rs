//! Turns every structured op into a `linalg.generic`, so that later passes see one op.

use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Generic, Structured, build_generic};
use mlirc_ir::{Ir, Mapping, Op, Result};
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Failure, Outcome, Rewriter};

pub fn generalize(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let is_legal = |ir: &Ir, op| Generic::of(ir, op).is_some() || Structured::of(ir, op).is_none();
    Conversion::new(&is_legal, &[&to_generic]).run(ir, root)?;
    for op in ir.walk(root) {
        if Generic::of(ir, op).is_some() && !ir.results(op).is_empty() {
            DISJOINT.mark(ir, op);
        }
    }
    Ok(())
}

fn to_generic(rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
    let named = Structured::of(rewriter, op).ok_or(Failure::GaveUp)?;
    let generic = build_generic(
        rewriter,
        &named.inputs,
        &named.outputs,
        named.maps.clone(),
        &named.reductions,
        |builder, arguments| {
            let mut mapping = Mapping::of(builder.args(named.body), arguments);
            builder.clone_body(named.body, &mut mapping)
        },
    );
    let results = rewriter.results(generic).to_vec();
    rewriter.replace(op, &results);
    Ok(())
}
