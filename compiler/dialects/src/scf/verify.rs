//! What the `scf` ops demand beyond their table entries and the types along their edges.

use mlirc_ir::{FxHashSet, Ir, Op, Result, Type, check};

use super::{Condition, For, Forall, IndexSwitch, Parallel, Reduce, ReduceReturn, Yield};
use crate::views::verify_mixed_list;

pub(super) fn has_blocks(ir: &Ir, op: Op) -> Result {
    let empty = ir.regions(op).iter().position(|&region| ir.entry(region).is_none());
    empty.map_or(Ok(()), |index| Err(ir.error(op, format!("needs a block in region #{index}"))))
}

fn body_takes(ir: &Ir, op: Op, wanted: &[Type]) -> Result {
    has_blocks(ir, op)?;
    let found = ir.types(ir.args(ir.body(op)));
    check!(ir, op, found == wanted, "needs a body that takes {wanted:?}, but it takes {found:?}");
    Ok(())
}

pub(super) fn for_loop(ir: &Ir, op: Op) -> Result {
    has_blocks(ir, op)?;
    let (wanted, counter) = (ir.ty(For(op).lower(ir)), ir.args(ir.body(op)).first().map(|&counter| ir.ty(counter)));
    check!(ir, op, counter == Some(wanted), "needs a counter of the type of its bounds, {wanted}");
    Ok(())
}

pub(super) fn if_else(ir: &Ir, op: Op) -> Result {
    let has_block = |region| ir.entry(ir.region(op, region)).is_some();
    check!(ir, op, has_block(0), "needs a block in its first region");
    check!(ir, op, has_block(1) || ir.results(op).is_empty(), "has results, so it needs an 'else' region");
    Ok(())
}

pub(super) fn while_loop(ir: &Ir, op: Op) -> Result {
    for (index, wanted) in [Condition::def(), Yield::def()].into_iter().enumerate() {
        let last = ir.entry(ir.region(op, index)).and_then(|block| ir.last_op(block));
        check!(
            ir,
            op,
            last.is_some_and(|last| ir.def(last) == wanted),
            "region #{index} must end in '{}'",
            wanted.name
        );
    }
    Ok(())
}

pub(super) fn switch(ir: &Ir, op: Op) -> Result {
    let (cases, regions) = (IndexSwitch(op).cases(ir).ints(), ir.regions(op).len() - 1);
    check!(ir, op, cases.len() == regions, "has {} case values, but {regions} case regions", cases.len());
    let mut seen = FxHashSet::default();
    for case in cases {
        check!(ir, op, seen.insert(case), "has the case {case} twice");
    }
    has_blocks(ir, op)
}

pub(super) fn parallel(ir: &Ir, op: Op) -> Result {
    let (parallel, steps) = (Parallel(op), Parallel(op).steps(ir));
    check!(ir, op, !steps.is_empty(), "needs at least one dimension");
    let bounded = parallel.lowers(ir).len() == steps.len() && parallel.uppers(ir).len() == steps.len();
    check!(ir, op, bounded, "needs as many lower bounds, upper bounds and steps");
    check!(ir, op, steps.iter().all(|&step| ir.constant_int(step).is_none_or(|step| step > 0)), "needs positive steps");
    body_takes(ir, op, &vec![Type::index(); steps.len()])?;
    let (results, inits) = (ir.result_types(op), ir.types(&parallel.inits(ir)));
    let reduced = ir.types(ir.operands(ir.terminator(ir.body(op))));
    let at_fault = if reduced.len() == results.len() { ir.terminator(ir.body(op)) } else { op };
    check!(ir, at_fault, reduced == results, "reduces {reduced:?}, but the loop has the results {results:?}");
    check!(ir, op, inits == results, "has the results {results:?}, but the initial values {inits:?}");
    Ok(())
}

pub(super) fn reduce(ir: &Ir, op: Op) -> Result {
    let types = ir.types(&Reduce(op).values(ir));
    check!(ir, op, types.len() == ir.regions(op).len(), "needs one region for each of its {} values", types.len());
    has_blocks(ir, op)?;
    for (block, ty) in ir.regions(op).iter().filter_map(|&region| ir.entry(region)).zip(types) {
        let end = ir.terminator(block);
        check!(ir, op, ir.types(ir.args(block)) == [ty, ty], "needs a region that takes two values of type {ty}");
        check!(ir, op, ReduceReturn::of(ir, end).is_some(), "needs its regions to end in 'scf.reduce.return'");
        check!(ir, end, ir.types(ir.operands(end)) == [ty], "must give a value of type {ty}");
    }
    Ok(())
}

pub(super) fn forall(ir: &Ir, op: Op) -> Result {
    let rank = Forall(op).rank(ir);
    for (group, statics) in [
        ("dynamic_lowers", "staticLowerBound"),
        ("dynamic_uppers", "staticUpperBound"),
        ("dynamic_steps", "staticStep"),
    ] {
        verify_mixed_list(ir, op, group, statics, rank)?;
    }
    let mapped = Forall(op).mapping(ir).and_then(|mapping| mapping.as_array()).map_or(0, <[_]>::len);
    check!(ir, op, mapped == 0 || mapped >= rank, "needs a mapping for each of its {rank} dimensions");
    body_takes(ir, op, &[vec![Type::index(); rank], ir.result_types(op)].concat())
}

pub(super) fn in_parallel(ir: &Ir, op: Op) -> Result {
    body_takes(ir, op, &[])?;
    let shared = ir.parent_op(op).map_or(&[][..], |forall| Forall(forall).shared(ir));
    for insert in ir.ops(ir.body(op)).filter(|&insert| ir.def(insert).parents.contains(&ir.name(op))) {
        let destination = ir.operands(insert).get(1);
        check!(
            ir,
            insert,
            destination.is_some_and(|value| shared.contains(value)),
            "must write to one of the loop's shared_outs"
        );
    }
    Ok(())
}
