//! Replaces maths functions that may be approximated with range reduction and a polynomial, which vectorise.
//!
//! ```text
//! math.exp %x   =>   n = round(x / ln 2); r = x - n ln 2; polynomial(r) * 2^n
//! ```
//!
//! Each is within 4 ulp, and keeps NaN, infinities and the sign of zero.

mod functions;

use functions::Approximations;

use mlirc_dialects::arith::Arith;
use mlirc_dialects::linalg::Generic;
use mlirc_dialects::math::Math;
use mlirc_ir::{Attr, Builder, Ir, Op, Result, Target, Type, Value};
use mlirc_transform::conversion::{Conversion, Outcome, Rewriter};
use mlirc_transform::formula::{Num, share};
use mlirc_transform::{Context, FloatMode};

use crate::is_exact;

const FLAGS: &str = "fastmath";

fn has_polynomial(ir: &Ir, op: Op) -> bool {
    use Math::{Cos, Erf, Exp, Log, PowF, Sin, Tanh};
    let element = || ir.ty(ir.result(op)).element();
    match Math::of(ir, op) {
        Some(Exp | Log | Tanh) => [Type::f32(), Type::f64()].contains(&element()),
        Some(Erf | Sin | Cos | PowF) => element() == Type::f32(),
        _ => false,
    }
}

/// Whether `op` is to become a polynomial.
pub(super) fn is_approximated(ir: &Ir, op: Op) -> bool {
    has_polynomial(ir, op) && ir.attr(op, FLAGS).is_some_and(|flags| flags.has_flag("afn") || flags.has_flag("fast"))
}

/// `e^x` for an `x` that is not positive, as in a softmax. What would be subnormal may be 0.
pub(crate) fn exp_of_negative(builder: &mut Builder<'_>, x: Value, target: &Target) -> Value {
    let shared = share(builder);
    Approximations { target }.exp_of_negative(Num::new(&shared, x)).value
}

/// Decides for the functions in `linalg` bodies before these are copied, so that vector code, its remainder and
/// plain loops all give the same bits.
pub fn allow_polynomials(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    if context.options.float_mode == FloatMode::Strict {
        return Ok(());
    }
    for op in ir.walk(root) {
        let is_in_body = || ir.ancestors(op).any(|outer| Generic::of(ir, outer).is_some());
        let is_free = !is_exact(ir, op) || context.options.float_mode == FloatMode::Fast;
        if has_polynomial(ir, op) && is_free && is_in_body() {
            ir.set_attr(op, FLAGS, Attr::dialect("arith.fastmath", "afn"));
        }
    }
    Ok(())
}

pub fn approximate(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    match context.options.float_mode {
        FloatMode::Strict => return Ok(()),
        FloatMode::Default => {}
        // NaN and infinity keep their meaning, which masks rely on.
        FloatMode::Fast => {
            for op in ir.walk(root) {
                if (Arith::of(ir, op).is_some() || Math::of(ir, op).is_some())
                    && ir.def(op).attrs.iter().any(|attr| attr.name == FLAGS)
                {
                    ir.set_attr(op, FLAGS, Attr::dialect("arith.fastmath", "reassoc,arcp,contract,afn"));
                }
            }
        }
    }
    let is_legal = |ir: &Ir, op| !is_approximated(ir, op);
    let functions = Approximations { target: context.target };
    let expand = |rewriter: &mut Rewriter<'_>, op: Op| -> Outcome {
        let kind = Math::of(rewriter, op).expect("only `math` ops are approximated");
        let operands = rewriter.operands(op).to_vec();
        let result = {
            let shared = share(rewriter);
            let x = Num::new(&shared, operands[0]);
            let result = match kind {
                Math::Exp => functions.exp(x),
                Math::Log => functions.log(x),
                Math::Tanh => functions.tanh(x),
                Math::Erf => functions.erf(x),
                Math::PowF => functions.pow(x, Num::new(&shared, operands[1])),
                Math::Sin | Math::Cos => functions.sin_or_cos(x, kind),
                _ => unreachable!("`has_polynomial` lists no other function"),
            };
            result.value
        };
        rewriter.replace(op, &[result]);
        Ok(())
    };
    Conversion::new(&is_legal, &[&expand]).run(ir, root)
}
