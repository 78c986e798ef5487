//! Replaces maths functions that may be approximated with range reduction and a polynomial, which vectorise.
//!
//! ```text
//! math.exp %x   =>   n = round(x / ln 2); r = x - n ln 2; polynomial(r) * 2^n
//! ```
//!
//! Each is within 2 ulp, or 3 for `tanh` and `erf`, with or without fused multiply-adds, and keeps NaN, infinities and
//! the sign of zero. `f16` and `bf16` are computed in `f32`.

mod coefficients;
mod error_functions;
mod exponentials;
mod logarithms;
mod pairs;
mod powers;
mod steps;
mod trigonometry;

use mlirc_dialects::arith::Arith;
use mlirc_dialects::linalg::Generic;
use mlirc_dialects::math::Math;
use mlirc_ir::{Attr, Builder, Ir, Op, Result, Target, Type, Value};
use mlirc_transform::conversion::{Conversion, Outcome, Rewriter};
use mlirc_transform::formula::{Num, share};
use mlirc_transform::{Context, FloatMode};

use crate::is_exact;
use steps::Approximations;

const FLAGS: &str = "fastmath";

/// Builds a function from its operands. One that has a single operand is given it twice.
type Formula = for<'a, 'ir> fn(Approximations<'_>, Num<'a, 'ir>, Num<'a, 'ir>) -> Num<'a, 'ir>;

fn formula_of(function: Math) -> Option<Formula> {
    Some(match function {
        Math::Exp => |with, x, _| with.exp(x),
        Math::Exp2 => |with, x, _| with.exp2(x),
        Math::ExpM1 => |with, x, _| with.expm1(x),
        Math::Sinh => |with, x, _| with.sinh_or_cosh(x, Math::Sinh),
        Math::Cosh => |with, x, _| with.sinh_or_cosh(x, Math::Cosh),
        Math::Tanh => |with, x, _| with.tanh(x),
        Math::Log => |with, x, _| with.log(x),
        Math::Log2 => |with, x, _| with.log2(x),
        Math::Log10 => |with, x, _| with.log10(x),
        Math::Log1p => |with, x, _| with.log1p(x),
        Math::Asinh => |with, x, _| with.asinh(x),
        Math::Acosh => |with, x, _| with.acosh(x),
        Math::Atanh => |with, x, _| with.atanh(x),
        Math::Sin => |with, x, _| with.circular(x, Math::Sin),
        Math::Cos => |with, x, _| with.circular(x, Math::Cos),
        Math::Tan => |with, x, _| with.circular(x, Math::Tan),
        Math::Asin => |with, x, _| with.asin_or_acos(x, Math::Asin),
        Math::Acos => |with, x, _| with.asin_or_acos(x, Math::Acos),
        Math::Atan => |with, x, _| with.atan2(x, x.constant(1.0)),
        Math::Atan2 => |with, y, x| with.atan2(y, x),
        Math::Erf => |with, x, _| with.erf(x),
        Math::Erfc => |with, x, _| with.erfc(x),
        Math::PowF => |with, x, y| with.pow(x, y),
        Math::Cbrt => |with, x, _| with.cbrt(x),
        _ => return None,
    })
}

fn has_polynomial(ir: &Ir, op: Op) -> bool {
    Math::of(ir, op).and_then(formula_of).is_some()
        && [Type::f16(), Type::bf16(), Type::f32(), Type::f64()].contains(&ir.ty(ir.result(op)).element())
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
        let formula = Math::of(rewriter, op).and_then(formula_of).expect("`has_polynomial` found it");
        let operands = rewriter.operands(op).to_vec();
        let element = rewriter.ty(operands[0]).element();
        let working = if element == Type::f64() { element } else { Type::f32() };
        let result = {
            let shared = share(rewriter);
            let widened: Vec<Num<'_, '_>> =
                operands.iter().map(|&operand| Num::new(&shared, operand).convert(working, true)).collect();
            formula(functions, widened[0], widened[widened.len() - 1]).convert(element, true).value
        };
        rewriter.replace(op, &[result]);
        Ok(())
    };
    Conversion::new(&is_legal, &[&expand]).run(ir, root)
}
