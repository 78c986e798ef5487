//! The `complex` dialect. Each op is computed in `f64` and rounded once.

use mlirc_dialects::complex::{self, Complex};
use mlirc_ir::Op;
use num_complex::Complex64;

use crate::machine::{Machine, Step};
use crate::value::{Val, round_to};

pub fn run(m: &mut Machine<'_>, op: Op) -> Step {
    use Complex::*;
    let (kind, ty, operands) =
        (Complex::of(m.ir, op).expect("a complex op"), m.result_type(op), m.get_all(m.ir.operands(op)));
    if let Some(undefined) = operands.iter().find(|operand| operand.is_undefined()) {
        return m.give(op, undefined.clone());
    }
    let number = |at: usize| match operands.get(at) {
        Some(&Val::Complex(re, im)) => Complex64::new(re, im),
        Some(&Val::Float(re)) => re.into(),
        Some(&Val::Int(re)) => (re as f64).into(),
        _ => 0.0.into(),
    };
    let (a, b, i) = (number(0), number(1), Complex64::I);
    let is_function =
        matches!(kind, Cos | Exp | ExpM1 | Log | Log1p | Rsqrt | Sin | Sqrt | Tan | Tanh | Sign | Pow | PowI | Atan2);
    if is_function && (a.is_infinite() || b.is_infinite()) {
        return Err(m.not_covered(op, " of an infinity"));
    }
    let result = match kind {
        Constant => return m.give(op, m.constant(op, complex::Constant(op).value(m.ir))?),
        Equal | NotEqual => return m.give(op, Val::bool((a == b) == (kind == Equal))),
        Bitcast => return Err(m.not_covered(op, "")),
        Create => Complex64::new(a.re, b.re),
        Re => a.re.into(),
        Im => a.im.into(),
        Abs => a.norm().into(),
        Angle => a.arg().into(),
        Conj => a.conj(),
        Cos => a.cos(),
        Exp => a.exp(),
        ExpM1 => a.exp() - 1.0,
        Log => a.ln(),
        Log1p => (a + 1.0).ln(),
        Neg => -a,
        Rsqrt => a.sqrt().inv(),
        Sin => a.sin(),
        Sqrt => a.sqrt(),
        Tan => a.tan(),
        Tanh => a.tanh(),
        Sign => {
            if a.norm() == 0.0 {
                a
            } else {
                a / a.norm()
            }
        }
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        Div => divide(a, b),
        Pow | PowI if a == Complex64::ONE => Complex64::ONE,
        Pow | PowI => a.powc(b),
        Atan2 => {
            let scale = Some(a.l1_norm().max(b.l1_norm())).filter(|scale| scale.is_normal()).unwrap_or(1.0);
            let (a, b) = (a.unscale(scale), b.unscale(scale));
            -i * ((b + i * a) / (a * a + b * b).sqrt()).ln()
        }
    };
    let pair = |part| Val::Complex(round_to(result.re, part), round_to(result.im, part));
    m.give(op, ty.complex_part().map_or_else(|| Val::rounded(result.re, ty), pair))
}

/// Scales first, since the square of the divisor may overflow or vanish.
fn divide(a: Complex64, b: Complex64) -> Complex64 {
    let scale = b.re.abs().max(b.im.abs());
    if scale > 0.0 && scale.is_finite() { a.unscale(scale) / b.unscale(scale) } else { a / b }
}
