//! Pads a constant at compile time, so that it can then be packed like any weight.

use mlirc_dialects::Build;
use mlirc_dialects::tensor::Pad;
use mlirc_ir::{Attr, Builder, Dense, Ir, Op, Type};

use super::weights::holders;

/// A constant may grow by this factor; wider padding is cheaper to make than to store.
const MOST_GROWTH: i64 = 2;

pub fn pad_constants(ir: &mut Ir, root: Op) {
    for holders in holders(ir, root) {
        // With any other user the elements would be stored twice.
        if let [constant] = holders[..]
            && let &[value] = ir.results(constant)
            && let &[slot] = ir.uses(value)
            && let Some(pad) = Pad::of(ir, slot.op)
            && let Some(padded) = padded(ir, pad)
        {
            let value = Builder::before(ir, pad.0).literal(Attr::dense(padded));
            ir.replace_op(pad.0, &[value]);
            ir.erase(constant);
        }
    }
}

fn padded(ir: &Ir, pad: Pad) -> Option<Dense> {
    let (source, ty) = (ir.constant(pad.source(ir))?.as_dense()?, ir.ty(pad.result(ir)));
    let low: Vec<i64> = pad.low_padding(ir).into_iter().map(|width| width.known(ir)).collect::<Option<_>>()?;
    let (count, shape) = (ty.element_count()?, source.ty().shape());
    let fits = (0..ty.rank()).all(|dim| (0..=ty.shape()[dim] - shape[dim]).contains(&low[dim]));
    if !fits || count > MOST_GROWTH * source.len() as i64 || pad.nofold(ir).is_some() {
        return None;
    }
    let padding = ir.constant(pad.uniform_value(ir)?).filter(|value| value.ty() == Some(ty.element()))?;
    let size = Dense::element_bytes(ty.element())?;
    let mut bytes = Dense::from_elements(ty, &[padding]).bytes().repeat(count as usize);
    let (strides, row_length) = (Type::row_major_strides(ty.shape()), *shape.last().filter(|&&length| length > 0)?);
    for (number, row) in (0..).zip(source.bytes().chunks_exact(row_length as usize * size)) {
        let (mut rest, mut start) = (number * row_length, 0);
        for dim in (0..ty.rank()).rev() {
            start += (rest % shape[dim] + low[dim]) * strides[dim];
            rest /= shape[dim];
        }
        bytes[start as usize * size..][..row.len()].copy_from_slice(row);
    }
    Some(Dense::new(ty, bytes))
}
