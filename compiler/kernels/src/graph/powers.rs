//! Turns small constant powers in the bodies of generics into multiplications.

use mlirc_dialects::Build;
use mlirc_dialects::math::Math;
use mlirc_ir::{Builder, Ir, Op};

use super::generics;
use crate::{Tuning, is_exact};

pub(super) fn multiply_out(ir: &mut Ir, function: Op, tuning: Tuning<'_>) {
    if !tuning.relaxed {
        return;
    }
    let bodies = generics(ir, function).into_iter().flat_map(|generic| ir.ops(ir.body(generic)));
    for op in bodies.filter(|&op| matches!(Math::of(ir, op), Some(Math::PowF | Math::FPowI))).collect::<Vec<_>>() {
        if is_exact(ir, op) {
            continue;
        }
        let power = ir
            .constant(ir.operand(op, 1))
            .and_then(|power| power.as_f64().or(power.as_i64().map(|power| power as f64)));
        // Each multiplication may add half an ulp.
        let Some(power) = (1..=4).find(|&small| power == Some(f64::from(small))) else { continue };
        let base = ir.operand(op, 0);
        let mut builder = Builder::before(ir, op);
        let result = match power {
            4 => {
                let square = builder.mulf(base, base);
                builder.mulf(square, square)
            }
            _ => (1..power).fold(base, |result, _| builder.mulf(result, base)),
        };
        ir.replace_op(op, &[result]);
    }
}
