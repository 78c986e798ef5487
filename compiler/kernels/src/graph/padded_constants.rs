//! Pads a constant at compile time, so that it can then be packed like any weight.

use mlirc_dialects::Build;
use mlirc_dialects::tensor::Pad;
use mlirc_ir::{Attr, Builder, Dense, Ir, Op};

use super::constants::{self, ops_by_blob};

/// A constant may grow by this factor; wider padding is cheaper to make than to store.
const MOST_GROWTH: i64 = 2;

pub fn pad_constants(ir: &mut Ir, root: Op) {
    for holders in ops_by_blob(ir, root) {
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
    let source = ir.constant(pad.source(ir))?.as_dense()?;
    let ty = ir.ty(pad.result(ir));
    let count = ty.element_count()?;
    if pad.nofold(ir).is_some() || source.is_empty() || count > MOST_GROWTH * source.len() as i64 {
        return None;
    }
    let low: Vec<i64> = pad.low_padding(ir).into_iter().map(|width| width.known(ir)).collect::<Option<_>>()?;
    let crops = |dim: usize| low[dim] < 0 || low[dim] > ty.shape()[dim] - source.ty().shape()[dim];
    let padding = ir.constant(pad.uniform_value(ir)?)?;
    if (0..ty.rank()).any(crops) || padding.ty() != Some(ty.element()) {
        return None;
    }
    Some(constants::pad(source, ty, &low, padding))
}
