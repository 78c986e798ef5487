//! The rules that views of tensors and of memrefs share: slices, rank reduction and reassociation.

use mlirc_ir::constraint::{AttrRule, all_items};
use mlirc_ir::{Attr, DYNAMIC, Ir, Mixed, Op, Result, Type, Value, check};

pub const REASSOCIATION: AttrRule = AttrRule::Is(
    |attr| all_items(attr, |group| all_items(group, |dim| dim.as_i64().is_some())),
    "an array of arrays of dimensions",
);

/// The product of two entries of a shape or a layout.
pub fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

/// The sum of two entries of a shape or a layout.
pub fn plus(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.checked_add(b).unwrap_or(DYNAMIC) }
}

/// Whether two entries of a shape or a layout can be equal at run time.
pub fn may_equal(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// The operand group called `group`, merged into the attribute `statics`.
pub fn mixed_list(ir: &Ir, op: Op, group: &str, statics: &str) -> Vec<Mixed> {
    Mixed::merge(ir.attr(op, statics).map_or(&[], Attr::ints), named_group(ir, op, group))
}

/// Checks that [`mixed_list`] can be read, and has `length` entries.
pub fn verify_mixed_list(ir: &Ir, op: Op, group: &str, statics: &str, length: usize) -> Result {
    let (list, values) = (ir.attr(op, statics).map_or(&[][..], Attr::ints), named_group(ir, op, group).len());
    check!(ir, op, list.len() == length, "needs {length} {group}, but has {}", list.len());
    let dynamic = list.iter().filter(|&&entry| entry == DYNAMIC).count();
    check!(ir, op, dynamic == values, "needs {dynamic} operands for its dynamic {group}, but has {values}");
    Ok(())
}

fn named_group<'ir>(ir: &'ir Ir, op: Op, name: &str) -> &'ir [Value] {
    ir.def(op).operands.iter().position(|group| group.name == name).map_or(&[], |group| ir.operand_group(op, group))
}

/// What an op with the groups `offsets`, `sizes` and `strides` and their `static_` attributes selects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    pub offsets: Vec<Mixed>,
    pub sizes: Vec<Mixed>,
    pub strides: Vec<Mixed>,
}

impl Slice {
    pub fn of(ir: &Ir, op: Op) -> Slice {
        Slice {
            offsets: mixed_list(ir, op, "offsets", "static_offsets"),
            sizes: mixed_list(ir, op, "sizes", "static_sizes"),
            strides: mixed_list(ir, op, "strides", "static_strides"),
        }
    }

    /// With every stride 1.
    pub fn dense(offsets: &[Mixed], sizes: &[Mixed]) -> Slice {
        Slice { offsets: offsets.to_vec(), sizes: sizes.to_vec(), strides: vec![Mixed::Static(1); sizes.len()] }
    }

    /// The operands and the attribute of the offsets, the sizes and the strides.
    pub fn split(&self) -> [(Vec<Value>, Attr); 3] {
        [&self.offsets, &self.sizes, &self.strides].map(|list| Mixed::split(list))
    }

    pub fn shape(&self) -> Vec<i64> {
        Mixed::statics(&self.sizes)
    }
}

/// Checks that `op` takes a slice shaped like `part`, but for dimensions of size 1, from within `whole`.
pub fn verify_slice(ir: &Ir, op: Op, whole: Type, part: Type) -> Result {
    for (group, statics) in [("offsets", "static_offsets"), ("sizes", "static_sizes"), ("strides", "static_strides")] {
        verify_mixed_list(ir, op, group, statics, whole.rank())?;
    }
    let slice = Slice::of(ir, op);
    let (offsets, sizes, strides) = (Mixed::statics(&slice.offsets), slice.shape(), Mixed::statics(&slice.strides));
    let negative = offsets.iter().chain(&sizes).find(|&&entry| entry < 0 && entry != DYNAMIC);
    check!(ir, op, negative.is_none(), "cannot have a negative offset or size");
    check!(ir, op, whole.element() == part.element(), "cannot change the element type: {whole} and {part}");
    let fits = dropped_dims(&sizes, part.shape()).is_some();
    check!(ir, op, fits, "selects {}, with or without its dimensions of size 1, not {part}", whole.with_shape(&sizes));
    for (dim, &extent) in whole.shape().iter().enumerate().filter(|&(dim, &n)| n != DYNAMIC && offsets[dim] != DYNAMIC)
    {
        let (first, size) = (offsets[dim], sizes[dim]);
        let starts_inside = first < extent || (first == extent && may_equal(size, 0));
        check!(ir, op, starts_inside, "is out of bounds: it starts at {first} in dimension {dim}, of size {extent}");
        if size > 0 && strides[dim] != DYNAMIC {
            let last = i128::from(first) + i128::from(size - 1) * i128::from(strides[dim]);
            let ends_inside = (0..extent.into()).contains(&last);
            check!(ir, op, ends_inside, "is out of bounds: it reaches {last} in dimension {dim}, of size {extent}");
        }
    }
    Ok(())
}

/// For each dimension of `full`, whether `reduced` leaves it out; `None` unless only sizes of 1 are.
pub fn dropped_dims(full: &[i64], reduced: &[i64]) -> Option<Vec<bool>> {
    let mut rest = reduced.iter().peekable();
    let dropped = full
        .iter()
        .map(|size| if rest.next_if_eq(&size).is_some() { Some(false) } else { (*size == 1).then_some(true) });
    dropped.collect::<Option<_>>().filter(|_| rest.peek().is_none())
}

/// The entries that are not `dropped`.
pub fn without_dropped<T: Copy>(entries: &[T], dropped: &[bool]) -> Vec<T> {
    entries.iter().zip(dropped).filter(|(_, dropped)| !**dropped).map(|(entry, _)| *entry).collect()
}

/// For each dimension of the collapsed side, its dimensions on the expanded side.
pub fn reassociation(attr: Attr) -> Vec<Vec<usize>> {
    let dims = |group: &Attr| group.to_ints().unwrap_or_default().into_iter().map(|dim| dim as usize).collect();
    attr.as_array().unwrap_or_default().iter().map(dims).collect()
}

pub fn reassociation_attr(groups: &[Vec<usize>]) -> Attr {
    Attr::array(groups.iter().map(|group| Attr::array(group.iter().map(|&dim| Attr::i64(dim as i64)))))
}

pub fn collapsed_shape(expanded: &[i64], groups: &[Vec<usize>]) -> Vec<i64> {
    let size = |group: &Vec<usize>| {
        let sizes = group.iter().map(|&dim| expanded[dim]);
        if sizes.clone().any(|size| size == DYNAMIC) { DYNAMIC } else { sizes.fold(1, times) }
    };
    groups.iter().map(size).collect()
}

/// Checks the `reassociation` attribute of an `expand_shape` or `collapse_shape` against its two shapes.
pub fn verify_reassociation(ir: &Ir, op: Op, expanded: Type, collapsed: Type) -> Result {
    let groups = ir.attr(op, "reassociation").map(reassociation).unwrap_or_default();
    check!(ir, op, expanded.element() == collapsed.element(), "cannot change the element type");
    check!(ir, op, expanded.rank() >= collapsed.rank(), "needs {expanded} to have at least the rank of {collapsed}");
    check!(ir, op, groups.len() == collapsed.rank(), "needs {} groups, but has {}", collapsed.rank(), groups.len());
    if groups.is_empty() {
        check!(ir, op, expanded.shape().iter().all(|&size| size == 1), "needs every size of {expanded} to be 1");
        return Ok(());
    }
    let in_order = groups.iter().all(|group| !group.is_empty()) && groups.concat().into_iter().eq(0..expanded.rank());
    check!(ir, op, in_order, "needs its groups to list the dimensions of {expanded} once each, in order");
    let wanted = collapsed_shape(expanded.shape(), &groups);
    check!(
        ir,
        op,
        wanted == collapsed.shape(),
        "groups {expanded} into {}, not {collapsed}",
        expanded.with_shape(&wanted)
    );
    Ok(())
}

/// Checks the `output_shape` of an `expand_shape` against its result.
pub fn verify_output_shape(ir: &Ir, op: Op) -> Result {
    let result = ir.ty(ir.result(op));
    verify_mixed_list(ir, op, "output_shape", "static_output_shape", result.rank())?;
    let given = ir.attr(op, "static_output_shape").map_or(&[][..], Attr::ints);
    let agrees = result.shape().iter().zip(given).all(|(&size, &given)| size == DYNAMIC || size == given);
    check!(ir, op, agrees, "has an output_shape that is not that of {result}");
    Ok(())
}
