//! The rules of the `affine` ops.

use mlirc_ir::{AffineMap, DYNAMIC, Ir, Op, Result, Type, check};

use super::*;

fn takes(ir: &Ir, op: Op, map: &AffineMap, operands: usize) -> Result {
    check!(ir, op, map.inputs() == operands, "has {operands} operands for a map that takes {}", map.inputs());
    Ok(())
}

fn has_results(ir: &Ir, op: Op, applied: &Applied) -> Result {
    check!(ir, op, !applied.map.results.is_empty(), "needs a map with at least one result");
    takes(ir, op, &applied.map, applied.operands.len())
}

pub(super) fn apply(ir: &Ir, op: Op) -> Result {
    let applied = Applied::new(Apply(op).map(ir), ir.operands(op));
    check!(ir, op, Apply::of(ir, op).is_none() || applied.map.results.len() == 1, "needs a map with one result");
    has_results(ir, op, &applied)
}

fn block_takes(ir: &Ir, op: Op, region: usize, wanted: &[Type]) -> Result {
    let found = ir.entry(ir.region(op, region)).map(|block| ir.types(ir.args(block)));
    check!(
        ir,
        op,
        found.as_deref() == Some(wanted),
        "region #{region} needs a block of the type {}",
        Type::function(wanted, &[])
    );
    Ok(())
}

pub(super) fn for_loop(ir: &Ir, op: Op) -> Result {
    has_results(ir, op, &For(op).lower(ir))?;
    has_results(ir, op, &For(op).upper(ir))?;
    check!(ir, op, For(op).step_size(ir) > 0, "needs a positive step");
    check!(
        ir,
        op,
        ir.types(&For(op).inits(ir)) == ir.result_types(op),
        "needs a result of the same type for each value that it carries"
    );
    block_takes(ir, op, 0, &[vec![Type::index()], ir.result_types(op)].concat())
}

pub(super) fn if_else(ir: &Ir, op: Op) -> Result {
    If(op).condition(ir).as_set().map_or(Ok(()), |set| takes(ir, op, &set.constraints, ir.operands(op).len()))?;
    block_takes(ir, op, 0, &[])?;
    if ir.entry(ir.region(op, 1)).is_some() {
        return block_takes(ir, op, 1, &[]);
    }
    check!(ir, op, ir.results(op).is_empty(), "needs an else region, since it has results");
    Ok(())
}

pub(super) fn parallel(ir: &Ir, op: Op) -> Result {
    let (grid, mut inputs) = (Parallel(op), 0);
    let steps = grid.step_sizes(ir);
    for (map, groups) in
        [(grid.lowerBoundsMap(ir), grid.lowerBoundsGroups(ir)), (grid.upperBoundsMap(ir), grid.upperBoundsGroups(ir))]
    {
        let (map, groups) = (Applied::new(map, &[]).map, groups.to_ints().unwrap_or_default());
        check!(ir, op, groups.len() == steps.len(), "needs two bounds and a step for each dimension");
        let divides = groups.iter().all(|length| (1..1 << 32).contains(length))
            && groups.iter().sum::<i64>() == map.results.len() as i64;
        check!(ir, op, divides, "needs at least one expression for each bound");
        inputs += map.inputs();
    }
    check!(
        ir,
        op,
        inputs == ir.operands(op).len(),
        "has {} operands for maps that take {inputs}",
        ir.operands(op).len()
    );
    check!(ir, op, steps.iter().all(|&step| step > 0), "needs positive steps");
    check!(ir, op, grid.kinds(ir).len() == ir.results(op).len(), "needs a reduction for each result");
    for (kind, ty) in grid.kinds(ir).into_iter().zip(ir.result_types(op)) {
        let suits = if kind.keyword().ends_with('f') { ty.is_float() } else { ty.is_int() };
        check!(ir, op, suits && kind != AtomicKind::Assign, "cannot reduce {ty} with \"{}\"", kind.keyword());
    }
    block_takes(ir, op, 0, &vec![Type::index(); steps.len()])
}

pub(super) fn yielded(ir: &Ir, op: Op) -> Result {
    let (wanted, found) =
        (ir.parent_op(op).map(|parent| ir.result_types(parent)).unwrap_or_default(), ir.types(ir.operands(op)));
    check!(
        ir,
        op,
        wanted.len() == found.len(),
        "yields {} values, but its parent has {} results",
        found.len(),
        wanted.len()
    );
    for (index, (wanted, found)) in wanted.into_iter().zip(found).enumerate() {
        check!(
            ir,
            op,
            wanted == found,
            "operand #{index} has type {found}, but result #{index} of its parent has type {wanted}"
        );
    }
    Ok(())
}

fn place(ir: &Ir, op: Op, access: &Access) -> Result {
    let (ty, map) = (ir.ty(access.memref), &access.indices.map);
    check!(
        ir,
        op,
        ty.is_memref() && map.results.len() == ty.rank(),
        "needs a memref of rank {}, but has {ty}",
        map.results.len()
    );
    check!(ir, op, access.indices.operands.iter().all(|&index| ir.ty(index).is_index()), "subscripts must be index");
    takes(ir, op, map, access.indices.operands.len())
}

pub(super) fn access(ir: &Ir, op: Op) -> Result {
    let Some(access) = Access::of(ir, op) else { return Ok(()) };
    if let Some(Affine::VectorLoad | Affine::VectorStore) = Affine::of(ir, op) {
        let (vector, memref) = (ir.ty(*ir.results(op).first().unwrap_or(&ir.operand(op, 0))), ir.ty(access.memref));
        check!(ir, op, vector.element() == memref.element(), "needs one element type, but has {memref} and {vector}");
    }
    let locality = Prefetch::of(ir, op).and_then(|prefetch| prefetch.localityHint(ir).as_i64());
    check!(ir, op, locality.is_none_or(|hint| (0..=3).contains(&hint)), "locality must be from 0 to 3");
    place(ir, op, &access)
}

pub(super) fn dma(ir: &Ir, op: Op) -> Result {
    let Some((places, rest)) = Access::of_dma(ir, op) else {
        return Err(ir.error(op, "needs a map and its operands for each memref"));
    };
    let counted = (rest.len() == 1 || rest.len() == places.len()) && rest.iter().all(|&value| ir.ty(value).is_index());
    check!(ir, op, counted, "needs a count, and both or neither of a stride and its length");
    places.iter().try_for_each(|access| place(ir, op, access))
}

pub(super) fn basis(ir: &Ir, op: Op) -> Result {
    let splits = DelinearizeIndex::of(ir, op).is_some();
    let (digits, basis) = (
        if splits { ir.results(op) } else { ir.operand_group(op, 0) },
        ir.attr(op, "static_basis").map_or(&[][..], Attr::ints),
    );
    check!(
        ir,
        op,
        !digits.is_empty() && (basis.len()..=basis.len() + 1).contains(&digits.len()),
        "needs a basis entry for each index, or for all but the first"
    );
    check!(
        ir,
        op,
        basis.iter().filter(|&&size| size == DYNAMIC).count() == ir.operand_group(op, 1).len(),
        "needs an operand for each dynamic basis entry"
    );
    check!(ir, op, !splits || basis.iter().all(|&size| size == DYNAMIC || size > 0), "basis entries must be positive");
    check!(ir, op, digits.iter().all(|&digit| ir.ty(digit) == ir.ty(ir.operand(op, 0))), "needs indices of one type");
    Ok(())
}
