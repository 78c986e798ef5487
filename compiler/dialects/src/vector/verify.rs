//! The rules of the ops that move lanes about and of the plain memory ops, and the types that follow from them.

use mlirc_ir::{DYNAMIC, Ir, Op, Parsed, Parser, Result, Type, Value, bail, check, ensure};

use super::*;

fn source_and_result(ir: &Ir, op: Op) -> Result<(Type, Type)> {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let element = if from.is_vector() { from.element() } else { from };
    check!(ir, op, element == to.element(), "needs one element type, but has {from} and {to}");
    Ok((from, to))
}

pub(super) fn result_is(ir: &Ir, op: Op, wanted: Type) -> Result {
    let found = ir.ty(ir.result(op));
    check!(ir, op, found == wanted, "result must be {wanted}, but is {found}");
    Ok(())
}

pub(super) fn broadcast(ir: &Ir, op: Op) -> Result {
    let (from, to) = source_and_result(ir, op)?;
    check!(ir, op, from.rank() <= to.rank(), "cannot lower the rank of {from} to that of {to}");
    let stretches =
        dims_of(from).into_iter().rev().zip(dims_of(to).into_iter().rev()).all(|(a, b)| a == b || a == (1, false));
    check!(ir, op, stretches, "cannot stretch {from} to {to}: each dimension must match or be 1");
    Ok(())
}

fn part(ir: &Ir, op: Op, whole: Type, part: Type, dynamic: usize) -> Result {
    let position = ir.attr(op, "static_position").map_or(&[][..], Attr::ints);
    check!(
        ir,
        op,
        position.iter().filter(|&&at| at == DYNAMIC).count() == dynamic,
        "needs an operand for each dynamic position"
    );
    check!(ir, op, position.len() <= whole.rank(), "has {} positions, more than the rank of {whole}", position.len());
    for (&at, &size) in position.iter().zip(whole.shape()) {
        check!(
            ir,
            op,
            at == DYNAMIC || (POISON_POSITION..size).contains(&at),
            "position {at} is outside a dimension of size {size}"
        );
    }
    let wanted = part_type(whole, position.len());
    let wraps_scalar =
        Extract::of(ir, op).is_some() && part == Type::vector(&[1], whole.element()) && !wanted.is_vector();
    check!(ir, op, part == wanted || wraps_scalar, "the part of {whole} at this position is {wanted}, not {part}");
    Ok(())
}

pub(super) fn extract(ir: &Ir, op: Op) -> Result {
    part(ir, op, ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)), ir.operands(op).len() - 1)
}

pub(super) fn insert(ir: &Ir, op: Op) -> Result {
    part(ir, op, ir.ty(ir.result(op)), ir.ty(ir.operand(op, 0)), ir.operands(op).len() - 2)
}

pub(super) const SHUFFLE: &str = "$lhs , $rhs $mask attr-dict : type($lhs) , type($rhs)";

fn shuffled(source: Type, length: usize) -> Type {
    Type::vector(&[&[length as i64], source.shape().get(1..).unwrap_or_default()].concat(), source.element())
}

pub(super) fn parse_shuffle(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, SHUFFLE)?;
    let length = parsed.attr("mask").map_or(0, |mask| mask.ints().len());
    ensure!(length > 0, parsed.loc, "'vector.shuffle' needs a mask that is not empty");
    let result = shuffled(parsed.types("lhs")[0], length);
    parsed.types("result").push(result);
    Ok(())
}

pub(super) fn shuffle(ir: &Ir, op: Op) -> Result {
    let (lhs, rhs, mask) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)), Shuffle(op).mask(ir).ints());
    check!(
        ir,
        op,
        lhs.rank() == rhs.rank() && shuffled(lhs, 1) == shuffled(rhs, 1),
        "{lhs} and {rhs} may differ only in their first dimension"
    );
    let length = [lhs, rhs].iter().fold(0i64, |sum, ty| sum.saturating_add(*ty.shape().first().unwrap_or(&1)));
    check!(
        ir,
        op,
        mask.iter().all(|at| (POISON_POSITION..length).contains(at)),
        "mask must pick among {length} positions"
    );
    result_is(ir, op, shuffled(lhs, mask.len()))
}

pub(super) fn doubled(ty: Type) -> Option<Type> {
    let mut dims = dims_of(ty);
    let (size, scalable) = dims.pop().unwrap_or((1, false));
    dims.push((size.checked_mul(2)?, scalable));
    Some(vector_type(&dims, ty.element()))
}

pub(super) fn halved(ty: Type) -> Option<Type> {
    let mut dims = dims_of(ty);
    dims.last_mut().filter(|last| last.0 % 2 == 0)?.0 /= 2;
    Some(vector_type(&dims, ty.element()))
}

pub(super) const TO_ELEMENTS: &str = "$source attr-dict : type($source)";

pub(super) fn parse_to_elements(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, TO_ELEMENTS)?;
    let ty = parsed.types("source")[0];
    let Some(count) = ty.element_count().filter(|&count| count <= mlirc_ir::limits::VECTOR_ELEMENTS) else {
        bail!(parsed.loc, "{ty} has more than the limit of {} elements", mlirc_ir::limits::VECTOR_ELEMENTS)
    };
    parsed.types("elements").resize(count as usize, ty.element());
    Ok(())
}

pub(super) fn element_count(ir: &Ir, op: Op) -> Result {
    let (whole, elements) = match ToElements::of(ir, op) {
        Some(_) => (ir.ty(ir.operand(op, 0)), ir.results(op).len()),
        None => (ir.ty(ir.result(op)), ir.operands(op).len()),
    };
    check!(
        ir,
        op,
        whole.element_count() == Some(elements as i64),
        "has {elements} values, which is not the size of {whole}"
    );
    Ok(())
}

pub(super) fn scalable_part(ir: &Ir, op: Op) -> Result {
    let (from, to) = source_and_result(ir, op)?;
    let length = if ScalableInsert::of(ir, op).is_some() { from } else { to }.shape()[0];
    let position = ir.attr(op, "pos").and_then(Attr::as_i64).unwrap_or(0);
    check!(ir, op, position >= 0 && position % length == 0, "position must be a multiple of {length}");
    Ok(())
}

fn ints(ir: &Ir, op: Op, name: &str) -> Vec<i64> {
    ir.attr(op, name).and_then(Attr::to_ints).unwrap_or_default()
}

fn box_fits(ir: &Ir, op: Op, whole: Type, offsets: &[i64], sizes: &[i64]) -> Result {
    check!(ir, op, ints(ir, op, "strides").iter().all(|&stride| stride == 1), "strides must be 1");
    for (dim, ((&offset, &size), (limit, scalable))) in offsets.iter().zip(sizes).zip(dims_of(whole)).enumerate() {
        let fits = offset >= 0 && size > 0 && offset.saturating_add(size) <= limit;
        check!(ir, op, fits, "offset {offset} and size {size} do not fit in dimension {dim} of {whole}");
        check!(ir, op, !scalable || size == limit, "must take all of the scalable dimension {dim}");
    }
    Ok(())
}

pub(super) fn extract_slice(ir: &Ir, op: Op) -> Result {
    let (whole, _) = source_and_result(ir, op)?;
    let [offsets, sizes, strides] = ["offsets", "sizes", "strides"].map(|name| ints(ir, op, name));
    check!(
        ir,
        op,
        offsets.len() == sizes.len() && sizes.len() == strides.len(),
        "needs as many offsets as sizes and strides"
    );
    check!(ir, op, offsets.len() <= whole.rank(), "has more offsets than the rank of {whole}");
    box_fits(ir, op, whole, &offsets, &sizes)?;
    let mut dims = dims_of(whole);
    dims.iter_mut().zip(sizes).for_each(|(dim, size)| dim.0 = size);
    result_is(ir, op, vector_type(&dims, whole.element()))
}

pub(super) fn insert_slice(ir: &Ir, op: Op) -> Result {
    let ((part, whole), offsets) = (source_and_result(ir, op)?, ints(ir, op, "offsets"));
    check!(ir, op, offsets.len() == whole.rank(), "needs an offset for each dimension of {whole}");
    check!(ir, op, ints(ir, op, "strides").len() == part.rank(), "needs a stride for each dimension of {part}");
    check!(ir, op, whole.scalable_dims().ends_with(part.scalable_dims()), "{part} is not a part of {whole}");
    let leading = whole.rank() - part.rank();
    box_fits(ir, op, whole, &offsets, &[&vec![1; leading], part.shape()].concat())
}

pub(super) fn shape_cast(ir: &Ir, op: Op) -> Result {
    let (from, to) = source_and_result(ir, op)?;
    let size = |ty: Type| (ty.element_count(), ty.scalable_dims().iter().filter(|&&scalable| scalable).count());
    check!(ir, op, size(from) == size(to), "{from} and {to} have different numbers of elements");
    Ok(())
}

pub(super) fn bitcast(ir: &Ir, op: Op) -> Result {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let leading = |ty: Type| ty.shape().split_last().map(|split| split.1);
    check!(ir, op, leading(from) == leading(to), "{from} and {to} may differ only in their last dimension");
    let bits = |ty: Type| i128::from(*ty.shape().last().unwrap_or(&1)) * i128::from(ty.element().bits().unwrap_or(64));
    check!(ir, op, bits(from) == bits(to), "the last dimensions of {from} and {to} must have as many bits");
    Ok(())
}

pub(super) fn type_cast(ir: &Ir, op: Op) -> Result {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let is_dense = |ty: Type| ty.strides_and_offset() == Some((Type::row_major_strides(ty.shape()), 0));
    check!(
        ir,
        op,
        from.has_static_shape() && is_dense(from) && to.layout().is_none(),
        "needs static memrefs with the identity layout"
    );
    check!(ir, op, from.memory_space() == to.memory_space(), "cannot change the memory space");
    let whole = |ty: Type| ([ty.shape(), ty.element().shape()].concat(), ty.element().element());
    check!(ir, op, whole(from) == whole(to), "{from} and {to} must hold the same scalars in the same shape");
    Ok(())
}

pub(super) fn transpose(ir: &Ir, op: Op) -> Result {
    let ((from, _), permutation) = (source_and_result(ir, op)?, Transpose(op).permutation(ir).ints());
    let complete = permutation.len() == from.rank() && (0..from.rank() as i64).all(|dim| permutation.contains(&dim));
    check!(ir, op, complete, "needs a permutation of the {} dimensions", from.rank());
    let dims = dims_of(from);
    result_is(
        ir,
        op,
        vector_type(&permutation.iter().map(|&dim| dims[dim as usize]).collect::<Vec<_>>(), from.element()),
    )
}

fn one_index_per_dimension(ir: &Ir, op: Op, base: Type, given: usize) -> Result {
    check!(ir, op, given == base.rank(), "needs {} indices, but has {given}", base.rank());
    Ok(())
}

fn plain_access(ir: &Ir, op: Op, vector: Value, base: Value, indices: usize) -> Result {
    let (vector, base) = (ir.ty(vector), ir.ty(base));
    one_index_per_dimension(ir, op, base, indices)?;
    if base.element().is_vector() {
        check!(ir, op, base.element() == vector, "an element of {base} is not a {vector}");
        return Ok(());
    }
    check!(ir, op, base.element() == vector.element(), "needs one element type, but has {base} and {vector}");
    check!(ir, op, vector.rank() <= base.rank(), "{vector} has a higher rank than {base}");
    let adjacent = base.strides_and_offset().is_some_and(|(strides, _)| strides.last().is_none_or(|&last| last == 1));
    let single = vector.element_count() == Some(1) && !is_scalable(vector);
    check!(ir, op, adjacent || single, "needs a stride of 1 in the last dimension of {base}");
    Ok(())
}

pub(super) fn load(ir: &Ir, op: Op) -> Result {
    plain_access(ir, op, ir.result(op), ir.operand(op, 0), ir.operands(op).len() - 1)
}

pub(super) fn store(ir: &Ir, op: Op) -> Result {
    plain_access(ir, op, ir.operand(op, 0), ir.operand(op, 1), ir.operands(op).len() - 2)
}

/// For ops whose operands are a base, indices, maybe offsets, a mask and a vector.
pub(super) fn masked_access(ir: &Ir, op: Op) -> Result {
    let (base, vector) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, ir.operands(op).len() - 1)));
    one_index_per_dimension(ir, op, base, ir.operand_group(op, 1).len())?;
    check!(ir, op, base.element() == vector.element(), "needs one element type, but has {base} and {vector}");
    if let Some(Vector::Gather | Vector::Scatter) = Vector::of(ir, op) {
        let offsets = ir.ty(ir.operand_group(op, 2)[0]);
        check!(ir, op, dims_of(offsets) == dims_of(vector), "{offsets} and {vector} must have one shape");
    }
    if Scatter::of(ir, op).is_some() {
        check!(
            ir,
            op,
            ir.result_types(op) == base.is_tensor().then_some(base).as_slice(),
            "must have a result just when it writes a tensor"
        );
    }
    Ok(())
}

pub(super) fn print(ir: &Ir, op: Op) -> Result {
    let plain =
        ir.operands(op).is_empty() && Print(op).punctuation(ir).is_none_or(|mark| mark == Punctuation::NewLine.attr());
    check!(ir, op, plain || Print(op).stringLiteral(ir).is_none(), "cannot print a value or punctuation with a string");
    Ok(())
}
