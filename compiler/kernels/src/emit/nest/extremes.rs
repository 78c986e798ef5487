//! Running maxima and minima of floats, kept as integers, for targets that have no instruction for IEEE's.
//!
//! A float's key orders as the float does, with -0 below +0, and is rotated so that every NaN lies at the winning end.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, Bitcast};
use mlirc_dialects::vector::CombiningKind;
use mlirc_ir::{Builder, Ir, Type, Value};

use super::{Combiner, Output};
use crate::Tuning;

#[derive(Clone, Copy)]
pub(super) struct Extreme {
    /// What the body offers to it.
    pub term: Value,
    is_maximum: bool,
}

impl Extreme {
    pub fn of(ir: &Ir, output: &Output, tuning: Tuning<'_>) -> Option<Extreme> {
        let combiner = Combiner::of(ir, output.start.value, output.yielded)?;
        let float = ir.ty(output.yielded);
        let is_maximum = combiner.kind == CombiningKind::MaximumF;
        let suits = (is_maximum || combiner.kind == CombiningKind::MinimumF) && float == Type::f32();
        (suits && !tuning.target.has_float_extremes).then_some(Extreme { term: combiner.term, is_maximum })
    }

    /// How keys are combined.
    pub fn kind(self) -> (Arith, CombiningKind) {
        if self.is_maximum { (Arith::MaxSI, CombiningKind::MaxSI) } else { (Arith::MinSI, CombiningKind::MinSI) }
    }

    pub fn key(self, builder: &mut Builder<'_>, value: Value) -> Value {
        let ty = builder.ty(value).with_element(Type::i32());
        let bits = builder.simple(Bitcast::def(), &[value], ty);
        let ordered = mirror_negatives(builder, bits);
        let rotation = self.rotation(builder, ty);
        builder.addi(ordered, rotation)
    }

    pub fn value(self, builder: &mut Builder<'_>, key: Value) -> Value {
        let ty = builder.ty(key);
        let rotation = self.rotation(builder, ty);
        let ordered = builder.subi(key, rotation);
        let bits = mirror_negatives(builder, ordered);
        builder.simple(Bitcast::def(), &[bits], ty.with_element(Type::f32()))
    }

    /// Wraps the NaNs of the losing sign round to the other end.
    fn rotation(self, builder: &mut Builder<'_>, ty: Type) -> Value {
        const NANS_OF_ONE_SIGN: i64 = (1 << 23) - 1;
        builder.int(if self.is_maximum { -NANS_OF_ONE_SIGN } else { NANS_OF_ONE_SIGN }, ty)
    }
}

/// Its own inverse.
fn mirror_negatives(builder: &mut Builder<'_>, bits: Value) -> Value {
    let ty = builder.ty(bits);
    let [top, magnitude] = [31, i32::MAX.into()].map(|number| builder.int(number, ty));
    let sign = builder.binary(Arith::ShrSI.def(), bits, top);
    let flips = builder.andi(sign, magnitude);
    builder.xori(bits, flips)
}
