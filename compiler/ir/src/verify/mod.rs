//! The verifier. It works in stages, and each may rely on all before it: table entries, the ops' own
//! checks, symbols and dominance, then control-flow edges.

mod edges;
mod table;

pub use table::verify_entry;

use crate::{Diagnostic, Dominance, FxHashSet, Ir, Op, Result, Symbols, check, limits, traits};

/// Returns the errors of the first stage that has any, in source order. Table entries and the ops' own
/// checks count as one stage.
pub fn verify(ir: &Ir, root: Op) -> Result<(), Vec<Diagnostic>> {
    let reported = |faults: Vec<(Op, Diagnostic)>| {
        let mut errors: Vec<Diagnostic> = faults.into_iter().map(|fault| fault.1).take(limits::ERRORS).collect();
        errors.sort_by_key(|error| error.loc);
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    };
    let mut found =
        faults(ir, root, &|op| verify_entry(ir, op).and_then(|()| verify_attributes(ir, op)).map(|()| true));
    let malformed: Vec<Op> = found.iter().map(|fault| fault.0).collect();
    let doubtful = depending_on(ir, &malformed);
    let own_check = |op| match doubtful.contains(&op) {
        true => Ok(!malformed.contains(&op) && ir.has_trait(op, traits::FUNCTION | traits::SYMBOL_TABLE)),
        false => ir.def(op).verify.map_or(Ok(()), |verify| verify(ir, op)).map(|()| true),
    };
    // At the limit, the rest of the ops have not been held against their entries.
    if found.len() < limits::ERRORS {
        found.extend(faults(ir, root, &own_check));
    }
    reported(found)?;
    let (symbols, dominance) = (Symbols::new(ir, root), Dominance::default());
    reported(faults(ir, root, &|op| {
        verify_symbols(ir, op, &symbols).and_then(|()| verify_operands_reach(ir, op, &dominance)).map(|()| true)
    }))?;
    reported(faults(ir, root, &|op| edges::verify(ir, op).map(|()| true)))
}

/// `check` says whether to go into the op. A faulty op is not entered, so a check may rely on the ops around it.
fn faults(ir: &Ir, root: Op, check: &dyn Fn(Op) -> Result<bool>) -> Vec<(Op, Diagnostic)> {
    let mut found = Vec::new();
    ir.visit(root, &mut |op| {
        found.len() < limits::ERRORS && check(op).map_err(|error| found.push((op, error))) == Ok(true)
    });
    found
}

/// The ops whose own checks could look at one of these: those around them, their users, and so on.
fn depending_on(ir: &Ir, ops: &[Op]) -> FxHashSet<Op> {
    let (mut found, mut pending) = (FxHashSet::default(), ops.to_vec());
    while let Some(op) = pending.pop() {
        if found.insert(op) {
            pending.extend(
                ir.results(op).iter().flat_map(|&result| ir.uses(result)).map(|slot| slot.op).chain(ir.parent_op(op)),
            );
        }
    }
    found
}

fn verify_attributes(ir: &Ir, op: Op) -> Result {
    let Some(verify) = ir.verify_attribute else { return Ok(()) };
    ir.attrs(op).iter().try_for_each(|&(name, value)| verify(ir, op, name, value))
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
