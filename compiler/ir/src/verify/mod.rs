//! The verifier. It works in stages, and each may rely on all before it: table entries, the ops' own
//! checks, symbols and dominance, then control-flow edges.

mod edges;
mod table;

pub use table::verify_entry;

use crate::{Diagnostic, Dominance, Ir, Op, Result, Symbols, check, limits, traits};

/// Returns the errors of the first stage that has any, in source order.
pub fn verify(ir: &Ir, root: Op) -> Result<(), Vec<Diagnostic>> {
    // Ops inside a faulty op are passed over, so that a check may rely on the ops around it.
    let stage = |check: &dyn Fn(Op) -> Result| {
        let mut errors = Vec::new();
        ir.visit(root, &mut |op| {
            errors.len() < limits::ERRORS && check(op).map_err(|error| errors.push(error)).is_ok()
        });
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    };
    let own_check = |op| ir.def(op).verify.map_or(Ok(()), |verify| verify(ir, op));
    stage(&|op| verify_entry(ir, op))?;
    stage(&own_check)?;
    let (symbols, dominance) = (Symbols::new(ir, root), Dominance::default());
    stage(&|op| verify_symbols(ir, op, &symbols).and_then(|()| verify_operands_reach(ir, op, &dominance)))?;
    stage(&|op| edges::verify(ir, op))
}

fn verify_symbols(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    if let Some(&(_, first)) = symbols.duplicates.iter().take(limits::ERRORS).find(|pair| pair.0 == op) {
        let message = format!("the symbol @{} is defined twice", ir.symbol_name(op).unwrap_or_default());
        return Err(Diagnostic::error(ir.loc(op), message).note(ir.loc(first), "first here"));
    }
    ir.def(op).verify_symbols.map_or(Ok(()), |verify| verify(ir, op, symbols))
}

fn verify_operands_reach(ir: &Ir, op: Op, dominance: &Dominance) -> Result {
    let block = ir.block_of(op);
    let unreachable = || {
        ir.parent_region(op)
            .zip(block)
            .is_some_and(|(region, block)| dominance.cfg(ir, region).position(block).is_none())
    };
    for (index, &value) in ir.operands(op).iter().enumerate() {
        if !dominance.properly_dominates(ir, value, op) && !unreachable() {
            return Err(ir
                .error(op, format!("operand #{index} is not dominated by its definition"))
                .note(ir.value_loc(value), "it is defined here"));
        }
        if ir.defining_block(value) != block
            && let Some(scope) = ir.enclosing(op, traits::ISOLATED)
        {
            check!(
                ir,
                op,
                ir.is_defined_inside(value, scope),
                "uses a value from outside the isolated '{}'",
                ir.name(scope)
            );
        }
    }
    Ok(())
}
