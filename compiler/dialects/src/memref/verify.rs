//! What the `memref` ops demand beyond their table entries.

use mlirc_ir::traits::{NO_EFFECT, PURE, RECURSIVE};
use mlirc_ir::{Attr, AttrKind, DYNAMIC, Ir, Mixed, Op, Result, Symbols, Type, check};

use super::layouts::{self, strided};
use super::{AtomicKind, AtomicRmw, DmaStart, GetGlobal, Global, Prefetch, SubView, Transpose};
use crate::views::{self, Slice};

fn source_and_result(ir: &Ir, op: Op) -> (Type, Type) {
    (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)))
}

/// The types of the source and the result, which must agree in element type and memory space.
fn view_types(ir: &Ir, op: Op) -> Result<(Type, Type)> {
    let (source, result) = source_and_result(ir, op);
    check!(ir, op, source.element() == result.element(), "cannot change the element type: {source} to {result}");
    check!(
        ir,
        op,
        source.memory_space() == result.memory_space(),
        "cannot change the memory space: {source} to {result}"
    );
    Ok((source, result))
}

fn has_identity_layout(ty: Type) -> bool {
    ty.layout().is_none() || (layouts::is_contiguous(ty) && strided(ty).1 == 0)
}

fn result_is(ir: &Ir, op: Op, wanted: Type) -> Result {
    let result = ir.ty(ir.result(op));
    let same = result.shape() == wanted.shape() && (strided(result) == strided(wanted) || layouts::is_empty(result));
    check!(ir, op, same, "gives {wanted}, but its result is {result}");
    Ok(())
}

fn dynamic_sizes(ir: &Ir, op: Op, group: usize) -> Result {
    let (ty, found) = (ir.ty(ir.result(op)), ir.operand_group(op, group).len());
    check!(ir, op, found == ty.dynamic_dims(), "needs {} sizes for {ty}, but has {found}", ty.dynamic_dims());
    Ok(())
}

pub(super) fn allocation(ir: &Ir, op: Op) -> Result {
    dynamic_sizes(ir, op, 0)?;
    let wanted = match ir.ty(ir.result(op)).layout().map(Attr::kind) {
        Some(AttrKind::Map(map)) => map.symbols,
        Some(AttrKind::Strided { strides, offset }) => {
            strides.iter().chain([offset]).filter(|&&entry| entry == DYNAMIC).count()
        }
        _ => 0,
    };
    let found = ir.operand_group(op, 1).len();
    check!(ir, op, found == wanted, "needs {wanted} symbols for its layout, but has {found}");
    Ok(())
}

pub(super) fn realloc(ir: &Ir, op: Op) -> Result {
    let (source, result) = view_types(ir, op)?;
    check!(ir, op, has_identity_layout(source) && has_identity_layout(result), "needs the identity layout");
    dynamic_sizes(ir, op, 1)
}

pub(super) fn alloca_scope(ir: &Ir, op: Op) -> Result {
    check!(ir, op, ir.entry(ir.region(op, 0)).is_some(), "needs a block");
    Ok(())
}

/// Operand group `MEMREF` is the memref, and the next holds its indices.
pub(super) fn indices<const MEMREF: usize>(ir: &Ir, op: Op) -> Result {
    let (ty, found) = (ir.ty(ir.operand(op, MEMREF)), ir.operand_group(op, MEMREF + 1).len());
    check!(ir, op, found == ty.rank(), "needs {} indices for {ty}, but has {found}", ty.rank());
    Ok(())
}

pub(super) fn copy(ir: &Ir, op: Op) -> Result {
    let (source, target) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)));
    let fits = source.element() == target.element() && source.shape_is_compatible(target);
    check!(ir, op, fits, "needs one shape and element type, but copies {source} to {target}");
    Ok(())
}

pub(super) fn atomic(ir: &Ir, op: Op) -> Result {
    let (kind, ty) = (AtomicKind::from_attr(AtomicRmw(op).kind(ir)), ir.ty(ir.result(op)));
    let fits = kind == AtomicKind::Assign || kind.keyword().ends_with('f') == ty.is_float();
    check!(ir, op, fits, "cannot apply '{}' to {ty}", kind.keyword());
    indices::<1>(ir, op)
}

pub(super) fn generic_atomic(ir: &Ir, op: Op) -> Result {
    let (ty, body) = (ir.ty(ir.result(op)), ir.entry(ir.region(op, 0)));
    check!(ir, op, body.is_some_and(|body| ir.types(ir.args(body)) == [ty]), "needs a body that takes one {ty}");
    let end = ir.terminator(ir.body(op));
    check!(ir, end, ir.types(ir.operands(end)) == [ty], "must give a value of type {ty}");
    for inner in ir.walk(op).into_iter().skip(1) {
        check!(
            ir,
            inner,
            ir.has_trait(inner, PURE | NO_EFFECT | RECURSIVE),
            "has effects, so it cannot be part of an atomic update"
        );
    }
    indices::<0>(ir, op)
}

pub(super) fn prefetch(ir: &Ir, op: Op) -> Result {
    check!(ir, op, matches!(Prefetch(op).localityHint(ir).as_i64(), Some(0..=3)), "needs a locality from 0 to 3");
    indices::<0>(ir, op)
}

pub(super) fn dma_start(ir: &Ir, op: Op) -> Result {
    let is_whole = DmaStart(op).transfer(ir).is_some();
    check!(
        ir,
        op,
        is_whole,
        "needs a source, a target, a count and a tag, each memref with an index for every dimension"
    );
    Ok(())
}

pub(super) fn global(ir: &Ir, op: Op) -> Result {
    let ty = Global(op).memref_type(ir);
    check!(ir, op, ty.is_memref() && ty.has_static_shape(), "must be a memref of static shape, but is {ty}");
    let fits = |given: Type| given.is_shaped() && given.shape() == ty.shape() && given.element() == ty.element();
    let value = Global(op).initial_value(ir).filter(|&value| value != Attr::unit());
    check!(ir, op, value.is_none_or(|value| value.ty().is_some_and(fits)), "needs initial elements that fill {ty}");
    Ok(())
}

pub(super) fn get_global(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let (name, found) = (GetGlobal(op).name(ir), ir.ty(ir.result(op)));
    let Some(global) = symbols.resolve(ir, op, name).and_then(|global| Global::of(ir, global)) else {
        return Err(ir.error(op, format!("names {name}, but there is no memref.global of that name")));
    };
    check!(ir, op, global.memref_type(ir) == found, "has the type {found}, but {name} is {}", global.memref_type(ir));
    Ok(())
}

pub(super) fn dim(ir: &Ir, op: Op) -> Result {
    let ty = ir.ty(ir.operand(op, 0));
    check!(ir, op, ty.is_unranked() || ty.rank() > 0, "needs a memref with dimensions, not {ty}");
    Ok(())
}

pub(super) fn metadata(ir: &Ir, op: Op) -> Result {
    let (source, base) = source_and_result(ir, op);
    check!(ir, op, base == source.with_shape(&[]), "gives the buffer as {}, not {base}", source.with_shape(&[]));
    check!(
        ir,
        op,
        ir.results(op).len() == 2 + 2 * source.rank(),
        "needs {} results for {source}",
        2 + 2 * source.rank()
    );
    Ok(())
}

pub(super) fn assume_alignment(ir: &Ir, op: Op) -> Result {
    let bytes = super::AssumeAlignment(op).alignment(ir).as_i64().unwrap_or(0);
    check!(ir, op, bytes > 0 && bytes.count_ones() == 1, "needs an alignment that is a power of two");
    Ok(())
}

pub(super) fn cast(ir: &Ir, op: Op) -> Result {
    let (source, result) = source_and_result(ir, op);
    check!(ir, op, layouts::can_cast(source, result), "cannot turn {source} into {result}");
    Ok(())
}

pub(super) fn memory_space_cast(ir: &Ir, op: Op) -> Result {
    let (source, result) = source_and_result(ir, op);
    let rest = |ty: Type| (ty.is_unranked(), ty.shape(), ty.element(), ty.layout());
    check!(ir, op, rest(source) == rest(result), "can change only the memory space: {source} to {result}");
    Ok(())
}

pub(super) fn subview(ir: &Ir, op: Op) -> Result {
    let (source, result) = view_types(ir, op)?;
    views::verify_slice(ir, op, source, result)?;
    let full = layouts::subview_type(source, &Slice::of(ir, op), &[]);
    let fits =
        (strided(full).1 == strided(result).1 || layouts::is_empty(source)) && SubView(op).dropped_dims(ir).is_some();
    check!(ir, op, fits, "gives {full}, with or without its dimensions of size 1, but its result is {result}");
    Ok(())
}

pub(super) fn reinterpret_cast(ir: &Ir, op: Op) -> Result {
    let (_, result) = view_types(ir, op)?;
    let (strides, offset) = strided(result);
    for (group, statics, typed) in [
        ("offsets", "static_offsets", &[offset][..]),
        ("sizes", "static_sizes", result.shape()),
        ("strides", "static_strides", &strides),
    ] {
        views::verify_mixed_list(ir, op, group, statics, typed.len())?;
        let given = Mixed::statics(&views::mixed_list(ir, op, group, statics));
        let agree = typed.iter().zip(given).all(|(&typed, given)| typed == DYNAMIC || typed == given);
        check!(ir, op, agree, "has other {group} than its result, {result}");
    }
    Ok(())
}

fn groups(ir: &Ir, op: Op) -> Vec<Vec<usize>> {
    ir.attr(op, "reassociation").map(views::reassociation).unwrap_or_default()
}

pub(super) fn expand_shape(ir: &Ir, op: Op) -> Result {
    let (source, result) = view_types(ir, op)?;
    views::verify_reassociation(ir, op, result, source)?;
    views::verify_output_shape(ir, op)?;
    result_is(ir, op, layouts::expanded_type(source, result.shape(), &groups(ir, op)))
}

pub(super) fn collapse_shape(ir: &Ir, op: Op) -> Result {
    let (source, result) = view_types(ir, op)?;
    views::verify_reassociation(ir, op, source, result)?;
    let Some(wanted) = layouts::collapsed_type(source, &groups(ir, op)) else {
        return Err(ir.error(op, format!("joins dimensions of {source} that are not contiguous")));
    };
    // Releases differ in the stride that they give to a group of sizes 1, and it addresses nothing.
    let ((mut strides, offset), given) = (strided(wanted), strided(result).0);
    (0..strides.len()).filter(|&dim| wanted.shape()[dim] == 1).for_each(|dim| strides[dim] = given[dim]);
    result_is(ir, op, wanted.with_strides(&strides, offset))
}

pub(super) fn reshape(ir: &Ir, op: Op) -> Result {
    let ((source, result), shape) = (view_types(ir, op)?, ir.ty(ir.operand(op, 1)));
    check!(ir, op, shape.element().is_int_or_index(), "needs a shape of integers, not {shape}");
    check!(ir, op, has_identity_layout(source) && has_identity_layout(result), "needs the identity layout");
    check!(
        ir,
        op,
        result.is_unranked() || shape.shape() == [result.rank() as i64],
        "needs a shape of {} entries, not {shape}",
        result.rank()
    );
    Ok(())
}

pub(super) fn transpose(ir: &Ir, op: Op) -> Result {
    let (source, _) = view_types(ir, op)?;
    let map = Transpose(op).permutation(ir).as_map().filter(|map| map.is_permutation() && map.dims == source.rank());
    let Some(order) = map.and_then(|map| map.as_projection()) else {
        return Err(ir.error(op, format!("needs a permutation of the dimensions of {source}")));
    };
    result_is(ir, op, layouts::transposed_type(source, &order))
}

pub(super) fn view(ir: &Ir, op: Op) -> Result {
    let (source, result) = source_and_result(ir, op);
    check!(ir, op, source.element() == Type::i8(), "needs a buffer of i8, not {source}");
    check!(ir, op, has_identity_layout(source) && has_identity_layout(result), "needs the identity layout");
    check!(ir, op, source.memory_space() == result.memory_space(), "cannot change the memory space");
    dynamic_sizes(ir, op, 2)
}
