//! Checks an op against its table entry.

use crate::constraint::TypeRule;
use crate::op_def::SEGMENTS;
use crate::{Arity, Attr, Group, Ir, Op, Result, Type, Value, check, traits};

/// Checks one op against its table entry alone. It relies on no other check.
pub fn verify_entry(ir: &Ir, op: Op) -> Result {
    let def = ir.def(op);
    for &successor in ir.successors(op) {
        check!(ir, op, ir.region_of(successor) == ir.parent_region(op), "branches to a block of another region");
        check!(ir, op, !ir.is_entry(successor), "branches to the entry block, which cannot have predecessors");
    }
    check!(ir, op, !ends_block(ir, op) || ir.next(op).is_none(), "must be the last op of its block");
    if ir.has_trait(op, traits::UNREGISTERED) {
        return Ok(());
    }
    for attr in def.attrs {
        match ir.attr(op, attr.name) {
            None => check!(ir, op, attr.optional, "needs the attribute '{}'", attr.name),
            Some(value) => {
                if let Some(wanted) = attr.rule.violation(value) {
                    return Err(ir.error(op, format!("attribute '{}' must be {wanted}", attr.name)));
                }
            }
        }
    }
    verify_counts(ir, op)?;
    verify_types(ir, op)?;
    let parent = ir.parent_op(op).map(|parent| ir.def(parent));
    check!(
        ir,
        op,
        def.parents.is_empty() || parent.is_some_and(|parent| def.parents.contains(&parent.name)),
        "must be directly inside '{}'",
        def.parents.join("' or '")
    );
    let in_table = parent.is_none_or(|parent| parent.traits & (traits::SYMBOL_TABLE | traits::UNREGISTERED) != 0);
    check!(
        ir,
        op,
        in_table || !ir.has_trait(op, traits::SYMBOL),
        "defines a symbol, so it must be directly inside a module"
    );
    verify_blocks(ir, op)
}

fn ends_block(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, traits::TERMINATOR) || !ir.successors(op).is_empty()
}

fn verify_counts(ir: &Ir, op: Op) -> Result {
    let def = ir.def(op);
    let allows = |group: &Group, size: i64| match group.arity {
        Arity::One => size == 1,
        Arity::Optional => (0..=1).contains(&size),
        Arity::Many => (0..1 << 32).contains(&size),
    };
    let shared = |what: &str, groups: &[Group], found: usize| -> Result {
        let fixed = groups.iter().filter(|group| group.arity == Arity::One).count();
        let (varying, spare) = (groups.len() - fixed, found.saturating_sub(fixed));
        let even = spare.is_multiple_of(varying)
            && groups.iter().all(|group| group.arity == Arity::One || allows(group, (spare / varying) as i64));
        check!(
            ir,
            op,
            found >= fixed && even,
            "needs {}{fixed} {what}, but has {found}",
            if varying > 0 && found < fixed { "at least " } else { "" }
        );
        Ok(())
    };
    if def.has_segments() {
        let sizes = ir.attr(op, SEGMENTS).map_or(&[][..], Attr::ints);
        let fits = sizes.len() == def.operands.len()
            && def.operands.iter().zip(sizes).all(|(group, &size)| allows(group, size));
        check!(
            ir,
            op,
            fits && sizes.iter().sum::<i64>() == ir.operands(op).len() as i64,
            "needs '{SEGMENTS}' to divide its operands into {} groups",
            def.operands.len()
        );
    } else {
        shared("operands", def.operands, ir.operands(op).len())?;
    }
    shared("results", def.results, ir.results(op).len())?;
    for (what, wanted, variadic, found) in [
        ("regions", def.regions.len(), def.variadic_regions, ir.regions(op).len()),
        ("successors", def.successors.len(), def.variadic_successors, ir.successors(op).len()),
    ] {
        check!(ir, op, found == wanted || (variadic && found + 1 >= wanted), "needs {wanted} {what}, but has {found}");
    }
    Ok(())
}

fn verify_types(ir: &Ir, op: Op) -> Result {
    let def = ir.def(op);
    let groups = || {
        let operands = def.operands.iter().enumerate().map(|(number, group)| (group, ir.operand_group(op, number)));
        operands.chain(def.results.iter().enumerate().map(|(number, group)| (group, ir.result_group(op, number))))
    };
    // Rules that derive a type come second: they may rely on the type that they derive it from.
    for (group, values) in groups() {
        for ty in values.iter().map(|&value| ir.ty(value)) {
            match group.rule {
                TypeRule::Is(test, wanted) => check!(ir, op, test(ty), "{} must be {wanted}, but is {ty}", group.name),
                TypeRule::Exactly(wanted) => {
                    check!(ir, op, ty == wanted(), "{} must be {}, but is {ty}", group.name, wanted())
                }
                TypeRule::From(..) => {}
            }
        }
    }
    for (group, values) in groups() {
        let TypeRule::From(name, derive) = group.rule else { continue };
        let source: Option<(&Group, &[Value])> = groups().find(|other| other.0.name == name);
        let paired = source.filter(|source| source.0.arity == Arity::Many);
        check!(
            ir,
            op,
            paired.is_none_or(|source| source.1.len() == values.len()),
            "needs as many {} as {name}",
            group.name
        );
        for (index, &value) in values.iter().enumerate() {
            let from: Option<Type> = match source {
                Some((_, sources)) => {
                    sources.get(if paired.is_some() { index } else { 0 }).map(|&source| ir.ty(source))
                }
                None => ir.attr(op, name).and_then(Attr::ty),
            };
            let Some(from) = from else { continue };
            let Some(wanted) = derive(from) else { return Err(ir.error(op, format!("{name} cannot be {from}"))) };
            check!(
                ir,
                op,
                ir.ty(value) == wanted,
                "{} must be {wanted}, since {name} is {from}, but is {}",
                group.name,
                ir.ty(value)
            );
        }
    }
    Ok(())
}

fn verify_blocks(ir: &Ir, op: Op) -> Result {
    for (index, &region) in ir.regions(op).iter().enumerate() {
        check!(
            ir,
            op,
            !ir.has_trait(op, traits::SINGLE_BLOCK) || ir.blocks(region).nth(1).is_none(),
            "region #{index} must have at most one block"
        );
        for block in ir.blocks(region).filter(|_| !ir.has_trait(op, traits::GRAPH)) {
            let Some(last) = ir.last_op(block) else {
                return Err(ir.error(op, "has an empty block, which needs a terminator"));
            };
            if let Some(early) = ir.ops(block).find(|&inner| inner != last && ends_block(ir, inner)) {
                return Err(ir.error(early, "must be the last op of its block"));
            }
            check!(
                ir,
                last,
                ir.has_trait(last, traits::TERMINATOR | traits::UNREGISTERED),
                "ends a block, but is not a terminator"
            );
            if let Some(wanted) = ir.def(op).terminator {
                check!(
                    ir,
                    op,
                    ir.def(last) == wanted(),
                    "region #{index} must end in '{}', but ends in '{}'",
                    wanted().name,
                    ir.name(last)
                );
            }
        }
    }
    Ok(())
}
