//! Checks that what is passed along each control-flow edge fits what receives it.

use crate::{Diagnostic, Ir, Op, Point, Result, Type, Value};

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    for (index, &block) in ir.successors(op).iter().enumerate() {
        let Some(edge) = ir.successor_operands(op, index) else { continue };
        let passed = [edge.produced.clone(), ir.types(edge.forwarded(ir))].concat();
        if let Some(fault) = mismatch(ir, op, &passed, edge.produced.len(), ir.args(block), "block argument", 0) {
            return Err(ir.error(op, format!("along the edge to successor #{index}: {fault}")));
        }
    }
    for edge in ir.region_edges(op) {
        let passed = ir.types(&ir.operands(edge.source)[edge.operands]);
        let skipped = ir.point_values(op, edge.to).len() - edge.inputs.len();
        if let Some(fault) = mismatch(
            ir,
            op,
            &passed,
            0,
            &edge.inputs,
            if edge.to == Point::Parent { "result" } else { "argument" },
            skipped,
        ) {
            let name = |point, outside: &str| {
                if let Point::Region(index) = point { format!("region #{index}") } else { outside.to_owned() }
            };
            let error = ir.error(
                op,
                format!(
                    "along the edge from {} to {}: {fault}",
                    name(edge.from, "the parent"),
                    name(edge.to, "the parent's results")
                ),
            );
            return Err((edge.source != op)
                .then_some(edge.source)
                .into_iter()
                .fold(error, |error: Diagnostic, source| error.note(ir.loc(source), "the edge starts here")));
        }
    }
    Ok(())
}

fn mismatch(
    ir: &Ir,
    op: Op,
    passed: &[Type],
    produced: usize,
    inputs: &[Value],
    input: &str,
    first_input: usize,
) -> Option<String> {
    if passed.len() != inputs.len() {
        let of_which = if produced > 0 {
            format!(" ({produced} produced by the op, {} forwarded)", passed.len() - produced)
        } else {
            String::new()
        };
        return Some(format!(
            "{} values are passed{of_which}, but there are {} {input}s to receive them",
            passed.len(),
            inputs.len()
        ));
    }
    let at = (0..passed.len()).find(|&at| !(ir.def(op).are_types_compatible)(passed[at], ir.ty(inputs[at])))?;
    let source = if at < produced { format!("produced value #{at}") } else { format!("operand #{}", at - produced) };
    Some(format!("{source} has type {}, but {input} #{} has type {}", passed[at], first_input + at, ir.ty(inputs[at])))
}
